"""Source files, the search for included ones, and the way back from a token to its line.

Text is held as Latin-1, one character for each byte, because TableGen's strings are bytes: `!size` and
`!substr` count them, and output repeats them exactly. `readable` turns it into what the user wrote.

A place in the source is the index of a token in the stream of all files. It costs nothing to keep; the
few that are ever shown are found by scanning their stretch of text again.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Sequence

from wavesmith.diagnostics import Diagnostic, Location
from wavesmith.tablegen.problems import Problem

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
CODE = r"\[\{[^}]*+(?:\}(?!\])[^}]*+)*+\}\]"
# A string or code that is never closed is one token too, and so is a character of several bytes.
TOKEN = re.compile(
    rf"""\s*+ (?://.*+\s*+)*+
    ( [,;<>():=\]}}\#] | [A-Za-z_]\w*+ | {STRING} | ".*+ | [$!]\w++
    | 0x[0-9a-fA-F]++ | 0b[01]++ | \d++(?=x[0-9a-fA-F]|b[01]) | \d++[A-Za-z_]\w*+ | [-+]?\d++
    | {CODE} | \[\{{(?s:.*) | \.\.\. | [\xc2-\xf4][\x80-\xbf]{{1,3}}+ | \S | \Z )""",
    re.VERBOSE | re.ASCII,
)

_LONGEST_ERROR = 2_000


def readable(text: str) -> str:
    return text if text.isascii() else text.encode("latin-1").decode("utf-8", "replace")


def as_source(text: str) -> str:
    """The reverse of `readable`."""
    return text if text.isascii() else text.encode("utf-8", "surrogateescape").decode("latin-1")


def read_text(path: str) -> str:
    with open(path, "rb") as file:
        return normalized(file.read())


def normalized(data: bytes) -> str:
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").replace(b"\r", b"\n").decode("latin-1")


class Files:
    """Where text comes from: the disk, or in a subclass an editor's buffers or a git revision.

    Files with another `label` have other entries in the cache, so two revisions do not evict each other.
    """

    label = ""

    def exists(self, path: str) -> bool:
        return os.path.isfile(path)

    def read(self, path: str) -> str:
        return read_text(path)

    def find(self, name: str, search_path: Sequence[str]) -> str | None:
        return next(filter(self.exists, (os.path.join(directory, name) for directory in search_path)), None)


DISK = Files()


class SourceFile:
    """One inclusion of a file. `included_at` is the file and offset of the `include` that asked for it."""

    __slots__ = ("_line_starts", "included_at", "path", "text")

    def __init__(self, path: str, text: str, included_at: tuple[SourceFile, int] | None = None) -> None:
        self.path = path
        self.text = text
        self.included_at = included_at
        self._line_starts: list[int] = []

    def _starts(self) -> list[int]:
        if not self._line_starts:
            self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        return self._line_starts

    def line_number(self, offset: int) -> int:
        return bisect_right(self._starts(), offset)

    def line_start(self, number: int) -> int:
        return self._starts()[number - 1] if number <= len(self._starts()) else len(self.text)

    def location(self, offset: int, length: int = 1) -> Location:
        number = self.line_number(offset)
        start = self.line_start(number)
        end = self.text.find("\n", offset)
        line = self.text[start : end if end >= 0 else None]
        column = len(readable(line[: offset - start])) + 1
        characters = len(readable(self.text[offset : offset + length]))
        return Location(self.path, number, column, readable(line), max(characters, 1))

    def include_chain(self) -> list[Diagnostic]:
        if self.included_at is None:
            return []
        parent, offset = self.included_at
        here = Diagnostic("included from here", parent.location(offset, len("include")), severity="note")
        return [here, *parent.include_chain()]


class SourceMap:
    """Which stretch of which file each run of tokens came from."""

    def __init__(self) -> None:
        self.first_tokens: list[int] = []
        self.stretches: list[tuple[SourceFile, int, int]] = []
        self._spans: dict[int, list[tuple[int, int]]] = {}

    def add(self, first_token: int, file: SourceFile, start: int, end: int) -> None:
        self.first_tokens.append(first_token)
        self.stretches.append((file, start, end))

    def tokens(self) -> list[str]:
        """The text of every token, by its place."""
        tokens: list[str] = []
        for first, (file, start, end) in zip(self.first_tokens, self.stretches, strict=True):
            tokens[first:] = TOKEN.findall(file.text, start, end)
        return tokens

    def ranges_of(self, path: str) -> list[tuple[int, int]]:
        """The runs of tokens that came from a file, each from its first place up to that of the next run."""
        ends = [*self.first_tokens[1:], self.first_tokens[-1]]
        runs = zip(self.first_tokens, ends, self.stretches, strict=True)
        return [(first, end) for first, end, (file, _, _) in runs if file.path == path]

    def spans_of(self, stretch: int) -> list[tuple[int, int]]:
        """The offsets at which each token of a stretch starts and ends, and then some empty spans."""
        if stretch not in self._spans:
            file, start, end = self.stretches[stretch]
            self._spans[stretch] = [match.span(1) for match in TOKEN.finditer(file.text, start, end)]
        return self._spans[stretch]

    def span(self, place: int) -> tuple[SourceFile, int, int]:
        """The file, and the offsets at which the token starts and ends."""
        index = bisect_right(self.first_tokens, place) - 1
        return self.stretches[index][0], *self.spans_of(index)[place - self.first_tokens[index]]

    def excerpt(self, first: int, end: int) -> str:
        """The tokens from `first` up to `end` as they were written, but on one line and with no comments."""
        pieces, previous_end = [], None
        for place in range(first, end):
            file, start, stop = self.span(place)
            pieces.append(" " * (previous_end not in (None, start)) + file.text[start:stop])
            previous_end = stop
        return readable(" ".join("".join(pieces).split("\n")))

    def location(self, place: int) -> Location:
        file, start, end = self.span(place)
        return file.location(start, end - start)

    def diagnostic(self, problem: Problem, severity: str = "error") -> Diagnostic:
        message = readable(problem.message)
        if severity == "error" and len(message) > _LONGEST_ERROR:
            message = f"{message[: _LONGEST_ERROR // 2]} ... {message[-_LONGEST_ERROR // 2 :]}"
        if problem.at is None:
            return Diagnostic(message, severity=severity)
        notes = [Diagnostic(readable(text), self.location(at), severity="note") for text, at in problem.notes]
        if severity == "error":
            notes += self.span(problem.at)[0].include_chain()
        return Diagnostic(message, self.location(problem.at), tuple(notes), severity)
