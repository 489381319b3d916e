"""Directives that decide which lines are read: macros, loops, includes and messages."""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.assembly import Finished, LeftMacro
from wavesmith.assembler.budget import MOST_EXPANDED_LINES
from wavesmith.assembler.directives import operands
from wavesmith.assembler.directives.conditions import directives_ahead
from wavesmith.assembler.macros import Macro, Parameter, read_arguments, read_parameters
from wavesmith.assembler.places import Fatal, Frame, Problem, line_index
from wavesmith.assembler.sections import LARGEST_CONTENTS
from wavesmith.assembler.source import NAME, Source
from wavesmith.diagnostics import AssemblyError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection

    from wavesmith.assembler.assembly import Assembly, Directive
    from wavesmith.assembler.places import Place

    # Lines, their source, and the index there of the first.
    Body = tuple[list[str], Source, int]

_LOOPS = (".rept", ".rep", ".irp", ".irpc")
_MACRO_ENDS = (".endm", ".endmacro")
# A loop that is on course for this many lines is refused without waiting for it to reach the limit.
_SURE_RUNAWAY = 2 * MOST_EXPANDED_LINES


def _body(assembly: Assembly, openers: Collection[str], closers: Collection[str]) -> Body:
    """The lines up to the directive that closes this one."""
    frame, depth = assembly.frame, 1
    place = frame.place()
    for name, _ in directives_ahead(frame):
        depth += (name in openers) - (name in closers)
        if not depth:
            start = line_index(place) + 1
            return frame.lines[start : line_index(frame.place())], frame.source, frame.first + start
    assembly.report(Fatal(f"this has no `{next(iter(closers))}`"), place)
    raise Finished


def _block(
    openers: Collection[str], closers: Collection[str], act: Callable[[Assembly, str, Place, Body], None]
) -> Directive:
    """A directive with a body. Its faults belong to its first line, though its last has been read."""

    def directive(assembly: Assembly, text: str) -> None:
        place = assembly.frame.place()
        try:
            act(assembly, text, place, _body(assembly, openers, closers))
        except Problem as problem:
            assembly.report(problem, place)

    return directive


def _define_macro(assembly: Assembly, text: str, _: Place, body: Body) -> None:
    head = re.match(rf"({NAME})\s*,?\s*", text)
    if not head:
        raise Problem("expected the macro's name", text)
    name = head[1]
    if name in assembly.macros:
        raise Problem(f"the macro `{name}` is already defined; `.purgem` removes one", name)
    assembly.macros[name] = Macro(name, read_parameters(text[head.end() :]), *body)
    assembly.forget_lines()


def _purge_macro(assembly: Assembly, text: str) -> None:
    if assembly.macros.pop(operands.name(text), None) is None:
        raise Problem(f"there is no macro `{text}`", text)


def _exit_macro(assembly: Assembly, text: str) -> None:
    operands.nothing(text)
    frame = assembly.frame
    while frame.caller and frame.lines is frame.source.lines:
        frame = frame.caller[0]
    if not frame.caller:
        raise Problem("this is not inside a macro or loop")
    raise LeftMacro


def _loop(assembly: Assembly, place: Place, body: Macro, rounds: list[list[str]], directive: str) -> None:
    is_fixed = not body.parameters and not any("\\" in line for line in body.lines)
    may_end_early = any(".exitm" in line for line in body.lines)
    if is_fixed:
        assembly.budget.spend(characters=len(rounds) * sum(map(len, body.lines)))
    try:
        for count, arguments in enumerate(rounds, 1):
            reason, before = f"in round {count} of this `{directive}`", assembly.budget.lines
            if is_fixed:
                assembly.enter(Frame(body.source, body.lines, body.first, place, reason))
            else:
                assembly.expand(body, arguments, assembly.macro_uses, place, reason)
            forecast = (assembly.budget.lines - before) * len(rounds)
            if count == 2 and not may_end_early and forecast > _SURE_RUNAWAY:
                assembly.budget.spend(lines=_SURE_RUNAWAY)
    except LeftMacro:
        pass


def _repeat(assembly: Assembly, text: str, place: Place, body: Body) -> None:
    count = assembly.number(text)
    if count < 0:
        raise Problem(f"a count cannot be negative, and this is {count}", text)
    assembly.budget.spend(lines=count * (len(body[0]) + 1))
    _loop(assembly, place, Macro("", [], *body), [[]] * count if body[0] else [], ".rept")


def _for_each(by_character: bool, assembly: Assembly, text: str, place: Place, body: Body) -> None:
    head = re.match(rf"({NAME})\s*(?:,\s*|$)", text)
    if not head:
        raise Problem("expected a name, a comma and the values", text)
    values = read_arguments(text[head.end() :], assembly.calculate if assembly.is_alternate else None)
    if by_character:
        if len(values) != 1:
            raise Problem("expected one word or string, whose characters are the values", text)
        values = list(values[0])
    loop = Macro("", [Parameter(head[1])], *body)
    _loop(assembly, place, loop, [[value] for value in values], ".irpc" if by_character else ".irp")


def _include(assembly: Assembly, text: str) -> None:
    try:
        path, files = operands.find_file(assembly, text), assembly.memory.files
        if path not in files:
            files[path] = Source(operands.read_file(path, LARGEST_CONTENTS), path)
        else:
            assembly.budget.spend(
                expansions=5, lines=len(files[path].lines), characters=len(files[path].text)
            )
        frame = Frame(files[path], files[path].lines, 0, assembly.frame.place(), "in the file included here")
    except Problem as problem:
        # Without the file's macros and symbols, most lines that follow would be blamed for nothing.
        raise Fatal(problem.message, text) from None
    except AssemblyError as error:
        raise Fatal(str(error), text) from None
    assembly.enter(frame)


def _set_alternate(is_on: bool, assembly: Assembly, text: str) -> None:
    operands.nothing(text)
    assembly.is_alternate = is_on


def _error(_: Assembly, text: str) -> None:
    raise Problem(operands.text_string(text) if text else "the source asks to fail here")


def _remark(severity: str, assembly: Assembly, text: str) -> None:
    message = operands.text_string(text) if text else "the source warns of this line"
    assembly.remark(message, assembly.frame.place(), severity)


def _abort(_: Assembly, text: str) -> None:
    raise Fatal(f"the source asks to stop here{': ' if text else ''}{text}")


def _end(assembly: Assembly, _: str) -> None:
    # What follows is unread, so after an error its labels would be missed for nothing.
    assembly.has_failed = bool(assembly.errors)
    raise Finished


def _unopened(opener: str, _: Assembly, __: str) -> None:
    raise Problem(f"this has no `{opener}` before it")


DIRECTIVES: dict[str, Directive] = {
    ".macro": _block((".macro",), _MACRO_ENDS, _define_macro),
    ".purgem": _purge_macro,
    ".exitm": _exit_macro,
    ".altmacro": partial(_set_alternate, True),
    ".noaltmacro": partial(_set_alternate, False),
    **dict.fromkeys((".rept", ".rep"), _block(_LOOPS, (".endr",), _repeat)),
    ".irp": _block(_LOOPS, (".endr",), partial(_for_each, False)),
    ".irpc": _block(_LOOPS, (".endr",), partial(_for_each, True)),
    **dict.fromkeys(_MACRO_ENDS, partial(_unopened, ".macro")),
    ".endr": partial(_unopened, ".rept"),
    ".include": _include,
    **dict.fromkeys((".error", ".err"), _error),
    ".warning": partial(_remark, "warning"),
    ".print": partial(_remark, "note"),
    ".abort": _abort,
    ".end": _end,
}
