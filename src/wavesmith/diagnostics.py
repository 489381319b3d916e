"""Places in source text, the error types, and their caret messages.

Every failure that a user can cause is a `WavesmithError`; any other exception is a bug.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_WIDEST_QUOTE = 200


class Location:
    """A span within one line. `line` and `column` count from 1, and `text` is the whole line."""

    __slots__ = ("column", "file", "length", "line", "text")

    def __init__(self, file: str, line: int, column: int = 1, text: str = "", length: int = 1) -> None:
        self.file = file
        self.line = line
        self.column = column
        self.text = text
        self.length = length

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def __repr__(self) -> str:
        return f"<Location {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Location) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def quote(self) -> str:
        """The line, or the part of a very long one around the span, with a caret below it."""
        start = max(0, self.column - 1 - _WIDEST_QUOTE // 2) if len(self.text) > _WIDEST_QUOTE else 0
        shown = self.text[start : start + _WIDEST_QUOTE].rstrip()
        shown = "".join(char if char.isprintable() or char == "\t" else "?" for char in shown)
        before = self.column - 1 - start
        indent = "".join(char if char == "\t" else " " for char in shown[:before]).ljust(before)
        return f"{shown}\n{indent}^{'~' * (min(self.length, len(shown) - before) - 1)}"


class Diagnostic:
    """One message, with the notes that explain how its place was reached."""

    __slots__ = ("location", "message", "notes", "severity")

    def __init__(
        self,
        message: str,
        location: Location | None = None,
        notes: tuple[Diagnostic, ...] = (),
        severity: str = "error",
    ) -> None:
        self.message = message
        self.location = location
        self.notes = notes
        self.severity = severity

    def __str__(self) -> str:
        place = f"{self.location}: " if self.location else ""
        lines = [f"{place}{self.severity}: {self.message}"]
        if self.location and self.location.text:
            lines.append(self.location.quote())
        return "\n".join([*lines, *map(str, self.notes)])

    def __repr__(self) -> str:
        return f"<Diagnostic {self.severity}: {self.message}>"


class WavesmithError(Exception):
    """Bad input. Holds every problem found; `message` and `location` are those of the first."""

    def __init__(self, *problems: Diagnostic | str) -> None:
        super().__init__(*problems)
        self.diagnostics = [Diagnostic(each) if isinstance(each, str) else each for each in problems]

    @property
    def message(self) -> str:
        return self.diagnostics[0].message

    @property
    def location(self) -> Location | None:
        return self.diagnostics[0].location

    def __str__(self) -> str:
        if len(self.diagnostics) == 1 and self.location is None and not self.diagnostics[0].notes:
            return self.message
        return self.report()

    def report(self) -> str:
        """All problems, as the command line prints them."""
        return "\n".join(map(str, self.diagnostics))


class TableGenError(WavesmithError):
    """A `.td` file breaks a rule of the language."""


class DescriptionError(WavesmithError):
    """Valid TableGen that does not describe a GPU properly."""


class TargetError(WavesmithError):
    """An unknown GPU or feature."""


class AssemblyError(WavesmithError):
    """Assembly text that cannot be encoded exactly."""


class CompileError(WavesmithError):
    """IR that is malformed, or that the compiler does not support."""


class DecodeError(WavesmithError):
    """Bytes that are no instruction of this GPU."""


class ObjectError(WavesmithError):
    """A code object, library or bundle that is damaged, or lacks what was asked for."""


class EmulationError(WavesmithError):
    """A kernel that could not run to its end. The attributes say where it stopped."""

    kernel = ""
    instruction = ""
    address: int | None = None
    group: tuple[int, int, int] | None = None
    wave: int | None = None
    lane: int | None = None


class LaunchError(EmulationError):
    """Arguments or a grid that do not fit the kernel, which therefore never started."""


def counted(number: int, noun: str) -> str:
    """The first word of `noun` takes the plural."""
    word, space, rest = noun.partition(" ")
    return f"{number:,} {word}{'' if number == 1 else 'es' if word.endswith('s') else 's'}{space}{rest}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown `word`: the nearest known one, or nothing."""
    import difflib

    nearest = difflib.get_close_matches(word, list(known), n=1, cutoff=0.7)
    return f"; did you mean `{nearest[0]}`?" if nearest else ""
