"""The way from a line that is being read back to its place in a file, and faults at such places.

Nothing is recorded for a line while it is read: a place is worked out from how many lines its frame has left.
"""

from __future__ import annotations

from wavesmith.diagnostics import Diagnostic, Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.assembler.source import Source

    # A frame, and how many of its lines follow.
    Place = tuple["Frame", int]

_MOST_NOTES = 12


class Problem(Exception):
    """A fault in the current statement, in its part `fragment`: all of that, or `length` from `offset`."""

    def __init__(self, message: str, fragment: str = "", offset: int | None = None, length: int = 1) -> None:
        self.message = message
        self.fragment = fragment
        self.offset = offset
        self.length = length


class Fatal(Problem):
    """A fault after which reading on would be of no use."""


class Frame:
    """Lines that are being read: a file's, or a block's after expansion, which starts at line `first`.

    `caller` is the line that asked for them, and `reason` is the note to show there.
    """

    __slots__ = ("caller", "first", "lines", "reason", "source", "unread")

    def __init__(
        self, source: Source, lines: list[str], first: int = 0, caller: Place | None = None, reason: str = ""
    ) -> None:
        self.source = source
        self.lines = lines
        self.first = first
        self.caller = caller
        self.reason = reason
        self.unread: Iterator[str] = iter(lines)

    def place(self) -> Place:
        """Of the line that was read last."""
        return self, self.unread.__length_hint__()  # type: ignore[attr-defined]


def line_index(place: Place) -> int:
    """Within the frame."""
    return len(place[0].lines) - place[1] - 1


def locate(place: Place, fragment: str = "", offset: int | None = None, length: int = 1) -> Location:
    frame, index = place[0], line_index(place)
    line, source, number = frame.lines[index], frame.source, frame.first + index
    fragment = fragment.strip() or line.strip()
    # An operand may also be part of the word that starts the line.
    after_first_word = len(line) - len("".join(line.split(None, 1)[1:]))
    start = line.find(fragment, after_first_word)
    start = max(line.find(fragment), 0) if start < 0 else start
    if line == source.lines[number] and source.original(number).startswith(line[:start]):
        line = source.original(number) if fragment in source.original(number) else line
    length = len(fragment) if offset is None else length
    return Location(source.name, number + 1, start + (offset or 0) + 1, line, length)


def diagnose(place: Place, problem: Problem, severity: str = "error") -> Diagnostic:
    """The message at its place, with a note for each macro, loop and include that led there."""
    notes, frame = [], place[0]
    while frame.caller:
        notes.append((frame.reason, frame.caller))
        frame = frame.caller[0]
    left_out = len(notes) - _MOST_NOTES
    if left_out > 0:
        del notes[_MOST_NOTES // 2 : -_MOST_NOTES // 2]
    shown = [Diagnostic(reason, locate(caller), severity="note") for reason, caller in notes]
    if left_out > 0:
        shown.insert(_MOST_NOTES // 2, Diagnostic(f"and so on, {left_out} more times", severity="note"))
    location = locate(place, problem.fragment, problem.offset, problem.length)
    return Diagnostic(problem.message, location, tuple(shown), severity)
