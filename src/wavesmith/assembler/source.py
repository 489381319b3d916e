"""Source text as lines without comments, and the way from a line back to its place in a file.

Taking comments out keeps every line's number and, up to its comment, its columns. Nothing is recorded for
a line while it is read: a place is worked out from how many lines its frame has left.
"""

from __future__ import annotations

import re
from functools import cached_property

from wavesmith.diagnostics import AssemblyError, Diagnostic, Location

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    # A frame, and how many of its lines follow.
    Place = tuple["Frame", int]

STRING = r'"(?:[^"\\\n]|\\.)*"'
NAME = r"[A-Za-z_.$][\w.$?]*"

_LEXEME = rf"{STRING}|'\\?.'|;|//|/\*|\n"
# Only a line with one of these has to be read token by token.
_DELICATE = ('"', "/*", "';'")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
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


class Source:
    def __init__(self, text: str | bytes | memoryview, name: str) -> None:
        self.name = name
        if not isinstance(text, str):
            text = _decode(text, name)
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        self.text = text.removeprefix("\ufeff")
        self._originals: list[str] = []

    @cached_property
    def lines(self) -> list[str]:
        return self._without_comments().split("\n")

    def original(self, index: int) -> str:
        self._originals = self._originals or self.text.split("\n")
        return self._originals[index]

    def _without_comments(self) -> str:
        text, parts, position = self.text, [], 0
        # Looking for one character is many times as fast as looking for two.
        upcoming = {mark: -1 if mark[0] in text else len(text) for mark in _DELICATE}
        while True:
            for mark, found in upcoming.items():
                if found < position:
                    upcoming[mark] = text.find(mark, position) % (len(text) + 1)
            nearest = min(upcoming.values())
            start = (
                nearest if nearest == len(text) else max(text.rfind("\n", position, nearest) + 1, position)
            )
            plain = text[position:start]
            for mark in (";", "//"):
                if mark[0] in plain:
                    plain = re.sub(f"{mark}.*", "", plain)
            parts.append(plain)
            if start == len(text):
                return "".join(parts)
            position = self._delicate_line(start, parts)

    def _delicate_line(self, position: int, parts: list[str]) -> int:
        """Add one statement to `parts`, and give the start of the next line."""
        text, search = self.text, re.compile(_LEXEME).search
        swallowed = 0
        if not re.compile(r"[ \t]*#").match(text, position):
            while (found := search(text, position)) and found[0] not in (";", "//", "\n"):
                end = found.end()
                if found[0] == "/*":
                    end = text.find("*/", end) + 2
                    if end == 1:
                        raise self._unclosed_comment(found.start())
                    # The statement goes on after the comment, so the lines that it spans are put after that.
                    swallowed += text.count("\n", position, end)
                    comment = text[found.start() : end].rpartition("\n")[2]
                    parts += (text[position : found.start()], " " * len(comment))
                else:
                    parts.append(text[position:end])
                position = end
            parts.append(text[position : found.start() if found else None])
        end = text.find("\n", position)
        parts.append("\n" * (swallowed + (end >= 0)))
        return end + 1 if end >= 0 else len(text)

    def _unclosed_comment(self, offset: int) -> AssemblyError:
        index, column = self.text.count("\n", 0, offset), offset - self.text.rfind("\n", 0, offset)
        location = Location(self.name, index + 1, column, self.original(index), 2)
        return AssemblyError(Diagnostic("this comment has no `*/`", location))


def _decode(data: bytes | memoryview, name: str) -> str:
    if data[:2] in _UTF16_MARKS:
        return str(data, "utf-16", "replace")
    if 0 in bytes(data[:4096]):
        cure = "`wavesmith disasm --source` turns a code object into source"
        raise AssemblyError(f"{name} is not text in UTF-8: it has zero bytes; {cure}")
    return str(data, "utf-8", "surrogateescape")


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
