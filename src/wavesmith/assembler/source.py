"""Source text as lines without comments. Each keeps its number and, up to its comment, its columns."""

from __future__ import annotations

import re
from functools import cached_property

from wavesmith.diagnostics import AssemblyError, Diagnostic, Location

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
NAME = r"[A-Za-z_.$][\w.$?]*"
is_name = re.compile(NAME).fullmatch

_LEXEME = rf"{STRING}|'\\?.'|;|//|/\*|\n"
# Only a line with one of these has to be read token by token.
_DELICATE = ('"', "/*", "';'")
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")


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
