"""What one file says by itself, at once and with no evaluation: its outline and its first bad syntax."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic
from wavesmith.explore.tools.lsp.snapshot import Spot, spot_in
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.parsing.lexer import TokenStream
from wavesmith.tablegen.parsing.parser import parse
from wavesmith.tablegen.source import Files, SourceFile

# The outline goes to the editor as nested JSON.
_DEEPEST_ENTRY = 30


class Entry(NamedTuple):
    """`first` and `last` are its outermost tokens."""

    kind: str
    name: str
    at: Spot
    first: Spot
    last: Spot
    children: list[Entry]


class _EmptyFiles(Files):
    def find(self, name: str, search_path: Sequence[str]) -> str:
        return "<included>"

    def read(self, path: str) -> str:
        return ""


class Document:
    def __init__(self, path: str, text: str, defines: list[str]) -> None:
        self.faults: list[Diagnostic] = []
        with room_to_work():
            self._stream = TokenStream(Request(SourceFile(path, text), [], defines, files=_EmptyFiles()))
            self.entries = list(self._entries(list(parse(self._stream)), 0))

    def _spot(self, place: int) -> Spot:
        return spot_in(*self._stream.map.span(place))

    def _entries(self, statements: list[syntax.Statement], depth: int) -> Iterator[Entry]:
        for node in statements:
            if isinstance(node, syntax.Fault):
                self.faults.append(self._stream.map.diagnostic(node.problem))
                continue
            inner = [each for part in ("body", "then", "otherwise") for each in getattr(node, part, ())]
            if depth < _DEEPEST_ENTRY and (heading := self._heading(node)):
                kind, name, at = heading
                first, last = self._spot(node.first), self._spot(node.end - 1)
                yield Entry(kind, name, self._spot(at), first, last, list(self._entries(inner, depth + 1)))
            else:
                yield from self._entries(inner, depth)

    def _heading(self, node: syntax.Statement) -> tuple[str, str, int] | None:
        """The kind, the name and its place, if the statement defines something."""
        tokens = self._stream.tokens
        kind = "field" if isinstance(node, syntax.Declaration) else tokens[node.first]
        if isinstance(node, syntax.Def | syntax.Defm):
            anonymous = f"anonymous {node.parents[0].name if node.parents else 'record'}"
            return kind, syntax.written_name(node, tokens) or anonymous, node.first + bool(node.name)
        if isinstance(node, syntax.Foreach | syntax.Assignment) or not hasattr(node, "name"):
            return None
        return kind, node.name, node.at
