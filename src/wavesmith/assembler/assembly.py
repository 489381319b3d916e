"""One pass over a source: reads each line, and hands it to whatever it is.

Most lines of real code have been seen before, so the loop is one look-up from a line to its bytes. A line is
remembered only for as long as it means the same.
"""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.budget import COST_OF_RECURSION, Budget
from wavesmith.assembler.instructions import Instructions
from wavesmith.assembler.places import Fatal, Frame, Problem, diagnose
from wavesmith.assembler.platform import COUNTERS, Platform, predefined_constants
from wavesmith.assembler.sections import Sections
from wavesmith.assembler.source import NAME
from wavesmith.assembler.symbols import Symbols, number
from wavesmith.assembler.usage import RegisterUsage
from wavesmith.diagnostics import did_you_mean
from wavesmith.encoding.encoder.shortcuts import no_shortcut
from wavesmith.expressions import ExpressionError, compile_expression
from wavesmith.integers import wrapped
from wavesmith.objects.elf import SHT_NOBITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from wavesmith.assembler.macros import Macro
    from wavesmith.assembler.options import Options
    from wavesmith.assembler.places import Place
    from wavesmith.assembler.source import Source
    from wavesmith.diagnostics import Diagnostic
    from wavesmith.encoding.encoder.shortcuts import Shortcut
    from wavesmith.expressions import Deferred, Expression
    from wavesmith.objects.elf import Section

    # A directive that always gives the same bytes returns them rather than writing them.
    Directive = Callable[["Assembly", str], bytes | None]
    # Section, offset, kind (a size in bytes, or an encoder's kind), value and place.
    Hole = tuple[Section, int, int | str, int | Deferred, Place]

DEEPEST_NESTING = 100
LONGEST_OPERANDS = 20_000
_USUAL_ARGUMENT = 80
_MOST_ERRORS_IN_EXPANSIONS = _MOST_REMARKS = 1000

_HEAD = re.compile(rf'\s*(?:({NAME}|\d+)|"([^"]+)")\s*(:|=(?!=))?\s*')


class Finished(Exception):
    """`.end` was reached."""


class LeftMacro(Exception):
    """`.exitm` was reached."""


class Memory:
    """What one pass over a source leaves for the next."""

    def __init__(self) -> None:
        self.files: dict[str, Source] = {}
        # Of those, and of the files that `.incbin` took.
        self.paths: set[str] = set()
        # Sizes that depend on what follows them, in the order in which they are asked for.
        self.sizes: list[int] = []
        # Which holes are branches that need a no-op after them.
        self.padded: set[int] = set()
        self.passes = 0


class Assembly:
    """With `trace`, every statement that adds bytes is recorded with its section, span and place."""

    def __init__(
        self,
        source: Source,
        options: Options,
        directives: Mapping[str, Directive],
        memory: Memory,
        trace: bool,
    ) -> None:
        self.options = options
        self.memory = memory
        self.directives = directives
        self.platform = Platform(options, source.text)
        self.sections = Sections()
        self.symbols = Symbols(self.sections)
        self.usage = RegisterUsage(self.symbols)
        self.platform.provide(self.symbols, self.usage)
        for name, value in options.symbols.items():
            self.symbols.assign(name, wrapped(value))
        self.frame = Frame(source, source.lines)
        self.macros: dict[str, Macro] = {}
        self.is_alternate = False
        # For each open `.if` of the current frame: its place, and whether `.else` has been met.
        self.conditions: list[tuple[Place, bool]] = []
        self.holes: list[Hole] = []
        # What `.reloc` asked for: section, offset, type, value and place.
        self.requested: list[tuple[Section, int | Deferred, int, int | Deferred, Place]] = []
        self.guessed: list[tuple[Callable[[], int], Place]] = []
        # What is left to do once every symbol is known.
        self.postponed: list[tuple[Callable[[], None], Place]] = []
        self.assigned_at: dict[str, Place] = {}
        self.errors: dict[tuple[object, ...], Diagnostic] = {}
        # Whether reading was given up before the end.
        self.has_failed = False
        self.remarks: list[Diagnostic] = []
        self.trace: list[tuple[Section, int, int, Place, bool]] | None = [] if trace else None
        self.budget = Budget()
        self.macro_uses = self._depth = self._nested_errors = 0
        self._known: dict[str, bytes] = {}
        # Those of the known lines that hold only until a constant changes.
        self._with_constants: set[str] = set()
        # The lines of descriptors that set a field to a plain number, with its name and that number.
        self.descriptor_lines: dict[str, tuple[str, int | Deferred]] = {}
        self._mnemonics: set[str] = set()
        # The mnemonics whose latest use had no symbols, with the encoder's quickest way to try the next.
        self._plain: dict[str, Shortcut] = {}
        self._instructions: Instructions | None = None

    def read(self) -> None:
        try:
            if self.options.gpu:
                self.instructions()
            self._run(self.frame)
        except Finished:
            pass

    def enter(self, frame: Frame) -> None:
        """Read an included file or an expansion."""
        if self._depth == DEEPEST_NESTING:
            raise Fatal(f"macros, loops and includes may nest at most {DEEPEST_NESTING} deep")
        outer, conditions = self.frame, self.conditions
        self.frame, self.conditions = frame, []
        self._depth += 1
        try:
            self._run(frame)
        finally:
            self.frame, self.conditions = outer, conditions
            self._depth -= 1

    def _run(self, frame: Frame) -> None:
        known, sections = self._known.get, self.sections
        statement = self._statement if self.trace is None else self._traced_statement
        data, plain = sections.data, self._plain
        for line in frame.unread:
            piece = known(line)
            if piece is not None:
                data += piece
                continue
            if plain:
                mnemonic, _, rest = line.strip().partition(" ")
                if mnemonic in plain and (piece := plain[mnemonic](rest)):
                    self._known[line] = piece
                    self.usage.texts.append(rest)
                    data += piece
                    continue
            try:
                statement(line)
            except (Problem, ExpressionError, RecursionError) as error:
                self.report(error, frame.place())
            data = sections.data
        for place, _ in self.conditions:
            self.report(Problem("this has no `.endif`"), place)

    def report(self, error: Exception, place: Place) -> None:
        if isinstance(error, RecursionError):
            error = Problem("a symbol here is defined in terms of itself, or through too many others")
        problem = error if isinstance(error, Problem) else Problem(str(error))
        frame = place[0]
        key = (frame.source, frame.first + len(frame.lines) - place[1], problem.message)
        if key not in self.errors:
            self.errors[key] = diagnose(place, problem)
        self._nested_errors += frame.lines is not frame.source.lines
        if isinstance(problem, Fatal) or self._nested_errors > _MOST_ERRORS_IN_EXPANSIONS:
            self.has_failed = True
            raise Finished

    def remark(self, message: str, place: Place, severity: str = "warning") -> None:
        if len(self.remarks) < _MOST_REMARKS:
            self.remarks.append(diagnose(place, Problem(message), severity))

    def _traced_statement(self, line: str) -> None:
        assert self.trace is not None
        section, count, place = self.sections.current, len(self.trace), self.frame.place()
        start, stored, holes = section.size, len(section.data), len(self.holes)
        is_instruction = self._statement(line)
        self.forget_lines()
        if section.type == SHT_NOBITS and self._has_contents(section, stored, holes):
            cure = "put `.text` or `.data` before this"
            raise Fatal(f"{section.name} is not stored in the file, so it can hold only zeros: {cure}")
        if len(self.trace) == count and section.size > start:
            self.trace.append((section, start, section.size, place, is_instruction))

    def _has_contents(self, section: Section, offset: int = 0, first_hole: int = 0) -> bool:
        return any(section.data[offset:]) or any(hole[0] is section for hole in self.holes[first_hole:])

    def would_lose_bytes(self) -> bool:
        """Whether a section such as `.bss` has contents. Only a traced pass can tell from which line."""
        return any(
            each.type == SHT_NOBITS and self._has_contents(each) for each in self.sections.all.values()
        )

    def _statement(self, line: str) -> bool:
        """Whether it was an instruction."""
        words = line.split()
        if not words:
            self._known[line] = b""
            return False
        if words[0] in self._mnemonics and (len(words) == 1 or words[1][0] not in "=:"):
            self._instruction(line, words)
            return True
        if line[-1] == ":" and line[:2] == ".L" and line[2:-1].replace("_", "").isalnum():
            self.symbols.define_label(line[:-1])
            return False
        head = _HEAD.match(line)
        if head is None:
            if words[0][0] != "#":
                raise Problem(_cannot_start(words[0][0]), words[0][0])
            return False
        if head[3] == ":":
            return self._labelled(line, head)
        name, rest = head[1] or head[2], line[head.end() :].rstrip()
        if head[3]:
            self.assign(name, rest)
        elif name in self.macros:
            self._use_macro(self.macros[name], rest)
        elif name[0] == ".":
            directive = self.directives.get(name) or self._other_directive(name)
            if (piece := directive(self, rest)) is not None:
                self._known[line] = piece
                self.sections.data += piece
        elif self.macros and (macro := self._macro_meant(name)):
            raise Problem(f"`{name}` is no instruction or macro; did you mean the macro `{macro}`?", name)
        else:
            self._instruction(line, words)
            if name == words[0]:
                self._mnemonics.add(name)
            return True
        return False

    def _labelled(self, line: str, head: re.Match[str] | None) -> bool:
        """A line may have any number of labels before its statement."""
        end = 0
        while head and head[3] == ":":
            self.symbols.define_label(head[1] or head[2])
            end = head.end()
            head = _HEAD.match(line, end)
        return end < len(line) and self._statement(line[end:].rstrip())

    def _macro_meant(self, name: str) -> str | None:
        """Unlike an instruction's name, a macro's must be written in its own case."""
        if self.platform.gpu.forms.named(name.lower()):
            return None
        return next((each for each in self.macros if each.lower() == name.lower()), None)

    def _other_directive(self, name: str) -> Directive:
        lowered = name.lower()
        directive = self.directives.get(lowered) or self.directives.get(lowered.partition("_")[0] + "_*")
        if directive is None:
            hint = did_you_mean(name, [*self.directives, *self.macros])
            raise Problem(f"`{name}` is no directive or macro{hint}", name)
        return directive

    def instructions(self) -> Instructions:
        if self._instructions is None:
            gpu = self.platform.gpu
            for name, value in predefined_constants(gpu).items():
                if name in self.symbols:
                    raise Fatal(f"`{name}` has been set, but {gpu.name} predefines it")
                self.symbols.computed[name] = partial(int, value)
            self._instructions = Instructions(gpu, self.symbols, self.usage)
        return self._instructions

    def forget_lines(self, gpu_changed: bool = False) -> None:
        """For when a line that has been seen may now mean something else."""
        self._known.clear()
        self._with_constants.clear()
        self._mnemonics.clear()
        self._plain.clear()
        if gpu_changed:
            self._instructions = None

    def _instruction(self, line: str, words: list[str]) -> None:
        instructions, sections = self._instructions or self.instructions(), self.sections
        if len(words) == 2 and (branch := instructions.branch(words[0], words[1])):
            self.holes.append((sections.current, len(sections.data), "branch", branch[1], self.frame.place()))
            sections.data += branch[0]
        elif len(line) > LONGEST_OPERANDS and sum(map(len, words)) > LONGEST_OPERANDS:
            raise Fatal(f"an instruction may have at most {LONGEST_OPERANDS:,} characters")
        else:
            result = instructions.encode(line.strip(), words)
            if isinstance(result, bytes):
                sections.data += result
                if instructions.was_literal:
                    self._known[line] = result
                    self._plain[words[0]] = instructions.shortcuts.get(words[0], no_shortcut)
                    return
                if instructions.was_constant:
                    self._known[line] = result
                    self._with_constants.add(line)
                self._plain.pop(words[0], None)
                return
            self._plain.pop(words[0], None)
            for fixup in result.fixups:
                self.leave_hole(fixup.offset, fixup.kind, fixup.value)
                if fixup.kind == "literal32" and "@" not in line:
                    check = partial(instructions.check_width, result.data, fixup.value)
                    self.postponed.append((check, self.frame.place()))
            sections.data += result.data
        if len(self.holes) - 1 in self.memory.padded:
            sections.data += self.platform.padding

    def leave_hole(
        self, offset: int, kind: int | str, value: int | Deferred, place: Place | None = None
    ) -> None:
        """Have `value` filled in later, `offset` bytes from here."""
        sections = self.sections
        self.holes.append(
            (sections.current, len(sections.data) + offset, kind, value, place or self.frame.place())
        )

    def _use_macro(self, macro: Macro, text: str) -> None:
        if len(text) > LONGEST_OPERANDS:
            raise Fatal(f"a macro's arguments may have at most {LONGEST_OPERANDS:,} characters")
        arguments = macro.bind(text, self.calculate if self.is_alternate else None)
        self.macro_uses += 1
        reason = f"in the macro `{macro.name}`, used here"
        self.budget.spend(expansions=COST_OF_RECURSION if macro.open_uses else 1)
        macro.open_uses += 1
        try:
            self.expand(macro, arguments, self.macro_uses - 1, self.frame.place(), reason)
        except LeftMacro:
            pass
        finally:
            macro.open_uses -= 1

    def expand(self, macro: Macro, arguments: list[str], serial: int, place: Place, reason: str) -> None:
        """Read the body with these arguments. `serial` is the value of `\\@`."""
        template = macro.template(self.is_alternate)
        longest = max(map(len, arguments), default=0)
        growth = longest * template.count("{") if longest > _USUAL_ARGUMENT else 0
        self.budget.spend(lines=len(macro.lines) + 1, characters=len(template) + growth)
        lines = template.format(serial, macro.uses, *arguments).split("\n") if macro.lines else []
        macro.uses += 1
        self.enter(Frame(macro.source, lines, macro.first, place, reason))

    def calculate(self, expression: Expression) -> int:
        return number(expression.run(self.symbols))

    def value(self, text: str) -> int | Deferred:
        try:
            return compile_expression(text).run(self.symbols)
        except ExpressionError as error:
            raise Problem(error.message, text, error.offset) from None

    def number(self, text: str) -> int:
        """The value of an expression that must be known here."""
        value = self.value(text)
        try:
            return value if type(value) is int else number(value)
        except ExpressionError as error:
            raise Problem(error.message, text) from None

    def guess(self, value: int | Deferred) -> int:
        """A number that decides how many bytes to write. If it is not known yet, another pass will tell."""
        try:
            return number(value)
        except ExpressionError:
            self.guessed.append((partial(number, value), self.frame.place()))
            sizes = self.memory.sizes
            return sizes[len(self.guessed) - 1] if len(self.guessed) <= len(sizes) else 0

    def assign(self, name: str, text: str) -> None:
        if name == ".":
            self.directives[".org"](self, text)
        elif name in COUNTERS and name in self.symbols.computed:
            self.usage.restart(COUNTERS[name], self.number(text))
            self.assigned_at[name] = self.frame.place()
            self.forget_lines()
        elif self._instructions and name in predefined_constants(self.platform.gpu):
            raise Problem(f"`{name}` is predefined, and is no variable", name)
        else:
            value = self.value(text)
            if type(value) is not int:
                self.assigned_at[name] = self.frame.place()
            if self._with_constants and self.symbols.would_change(name, value):
                for line in self._with_constants:
                    del self._known[line]
                self._with_constants.clear()
            self.symbols.assign(name, value)


def _cannot_start(char: str) -> str:
    if char == "\\":
        return "this `\\` names no parameter of a macro that is being expanded"
    shown = f"`{char}`" if char.isascii() and char.isprintable() else f"the character U+{ord(char):04X}"
    return f"a statement cannot start with {shown}"
