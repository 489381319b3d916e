"""`.if` and its kin. The lines of a branch that is not taken are passed over unread."""

from __future__ import annotations

import operator
import re
from functools import partial

from wavesmith.assembler.directives import operands
from wavesmith.assembler.places import Problem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from wavesmith.assembler.assembly import Assembly, Directive
    from wavesmith.assembler.places import Frame

    Test = Callable[[Assembly, str], bool]

_directive_at = re.compile(r"\s*(\.[\w.$]+)(?![\w.$]|\s*:)").match


def directives_ahead(frame: Frame) -> Iterator[tuple[str, str]]:
    """Pass over lines without acting on them, stopping at each directive with its name and operands."""
    for line in frame.unread:
        if "." in line and (found := _directive_at(line)):
            yield found[1].lower(), line[found.end() :].strip()


def _compare(relation: Callable[[int, int], bool]) -> Test:
    return lambda assembly, text: relation(assembly.number(text), 0)


def _is_defined(assembly: Assembly, text: str) -> bool:
    return assembly.symbols.is_defined(operands.name(text))


def _same_text(_: Assembly, text: str) -> bool:
    first, comma, second = text.partition(",")
    if text.startswith('"') and len(parts := operands.split(text)) == 2:
        first, second = parts
    if not comma:
        raise Problem("expected two texts with a comma between them", text)
    return first.strip() == second.strip()


def _same_string(_: Assembly, text: str) -> bool:
    first, second = map(operands.string, operands.operands(text, 2, 2, "two strings"))
    return first == second


def _opposite(test: Test) -> Test:
    return lambda assembly, text: not test(assembly, text)


_TESTS: dict[str, Test] = {
    ".if": _compare(operator.ne),
    **{f".if{name}": _compare(getattr(operator, name)) for name in ("ne", "eq", "lt", "le", "gt", "ge")},
    ".ifdef": _is_defined,
    ".ifndef": _opposite(_is_defined),
    ".ifnotdef": _opposite(_is_defined),
    ".ifb": lambda _, text: not text,
    ".ifnb": lambda _, text: bool(text),
    ".ifc": _same_text,
    ".ifnc": _opposite(_same_text),
    ".ifeqs": _same_string,
    ".ifnes": _opposite(_same_string),
}


def _if(test: Test, assembly: Assembly, text: str) -> None:
    assembly.conditions.append((assembly.frame.place(), False))
    if not (holds := _attempt(test, assembly, text)):
        _skip(assembly, may_take_branch=holds is not None)


def _attempt(test: Test, assembly: Assembly, text: str) -> bool | None:
    """None if the test is at fault. Then no branch is read, as its errors would only mislead."""
    try:
        return test(assembly, text)
    except Problem as problem:
        assembly.report(problem, assembly.frame.place())
        return None


def _skip(assembly: Assembly, may_take_branch: bool) -> None:
    """Go on after the next branch of the open condition that is taken, or after its end."""
    depth = 0
    for name, text in directives_ahead(assembly.frame):
        if name in _TESTS:
            depth += 1
        elif depth:
            depth -= name == ".endif"
        elif name == ".endif":
            assembly.conditions.pop()
            return
        elif name in (".else", ".elseif"):
            _note_branch(assembly, name)
            if may_take_branch:
                holds = name == ".else" or _attempt(_TESTS[".if"], assembly, text)
                if holds:
                    return
                may_take_branch = holds is not None


def _note_branch(assembly: Assembly, name: str) -> None:
    if not assembly.conditions:
        raise Problem(f"this `{name}` has no `.if` before it")
    place, has_else = assembly.conditions[-1]
    if has_else:
        assembly.report(Problem(f"`{name}` cannot follow `.else`"), assembly.frame.place())
    assembly.conditions[-1] = (place, has_else or name == ".else")


def _other_branch(name: str, assembly: Assembly, _: str) -> None:
    _note_branch(assembly, name)
    _skip(assembly, may_take_branch=False)


def _end_if(assembly: Assembly, text: str) -> None:
    if not assembly.conditions:
        raise Problem("this `.endif` has no `.if` before it")
    assembly.conditions.pop()
    operands.nothing(text)


DIRECTIVES: dict[str, Directive] = {
    **{name: partial(_if, test) for name, test in _TESTS.items()},
    **{name: partial(_other_branch, name) for name in (".else", ".elseif")},
    ".endif": _end_if,
}
