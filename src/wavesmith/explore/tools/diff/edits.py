"""The edits between the sources of two trees.

The files that differ are cut into pieces: the head of a statement, a template argument, a field, a `let`.
Pieces are paired by what they say and what they stand in, never by line or file, so layout, comments and
moves are no edits.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from wavesmith.explore.index.outline import Statement
from wavesmith.explore.model.assignments import Write
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import pair_off

_DEFINITIONS = ("class", "multiclass", "def", "defm")


class Piece(NamedTuple):
    """`path` has the titles of the definitions around it. `context` tells equal pieces apart: the whole heads
    around it, or for a block the head of the first definition inside.
    """

    first: int
    end: int
    kind: str
    name: str
    text: tuple[str, ...]
    path: tuple[str, ...]
    context: tuple[Hashable, ...]
    bits: tuple[int, ...] = ()


class SourceEdit(NamedTuple):
    """With `is_override`, neither piece was edited, but the new one now wins over the old one."""

    old: Piece | None
    new: Piece | None
    is_override: bool = False


class _File(NamedTuple):
    """`content` is its text with the parts that were read, and `runs` has the places of each part."""

    content: Hashable
    runs: list[range]


def head_end(statement: Statement) -> int:
    """Without the `;` of a `defm`, so that all heads end alike."""
    return statement.head_end - (statement.kind == "defm")


class EditedSource:
    """One tree's side of the edits."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._edits: list[tuple[Piece, SourceEdit]] = []
        self._paired: dict[int, int] = {}
        self._unedited: list[tuple[range, Hashable]] = []

    def edits_in(self, first: int, end: int) -> list[SourceEdit]:
        start = bisect_right(self._edits, first, key=lambda each: each[0].end)
        stop = bisect_left(self._edits, end, start, key=lambda each: each[0].first)
        return [edit for _, edit in self._edits[start:stop]]

    def identity(self, first: int) -> Hashable:
        """For the piece that starts at a place: what it shares with its partner, or None if it has none."""
        at = bisect_right(self._unedited, first, key=_start) - 1
        if at >= 0 and first in self._unedited[at][0]:
            run, number = self._unedited[at]
            return number, first - run.start
        return self._paired.get(first)

    def piece_of(self, write: Write) -> Piece:
        pieces = self._pieces(self._tree.index.statement(write.statement))
        return next(piece for piece in pieces if piece.first == write.item.first)

    def _files(self) -> list[_File]:
        source_map = self._tree.database.source_map
        parts, runs = defaultdict(list), defaultdict(list)
        for (file, start, end), places in zip(
            source_map.stretches, pairwise(source_map.first_tokens), strict=False
        ):
            parts[file.path].append((start, end))
            runs[file.path].append(range(*places))
        return [_File((self._tree.database.texts[path], *parts[path]), runs[path]) for path in runs]

    def _pieces_in(self, files: list[_File]) -> list[Piece]:
        statements = [
            each
            for file in files
            for run in file.runs
            for each in self._tree.index.statements(run.start, run.stop)
        ]
        return [piece for statement in sorted(statements) for piece in self._pieces(statement)]

    @cached_property
    def _tokens(self) -> tuple[str, ...]:
        return tuple(self._tree.database.source_map.tokens())

    def _head(self, statement: Statement) -> tuple[str, ...]:
        return self._tokens[statement.first : head_end(statement)]

    def _pieces(self, statement: Statement) -> Iterator[Piece]:
        index, tokens = self._tree.index, self._tokens
        owners = [each for each in reversed(index.around(statement)) if each.kind in _DEFINITIONS]
        path = tuple([each.title for each in owners])
        inside = index.statements(statement.first, statement.end)
        nearest = next((self._head(each) for each in inside if each.kind in _DEFINITIONS), ())
        context = (*map(self._head, owners), nearest)
        if statement.kind != "let":
            # A head goes on after its template arguments, which are pieces of their own.
            arguments = [item for item in statement.items if item.kind == "argument"]
            first, end = arguments[-1].end if arguments else statement.first, head_end(statement)
            name = statement.name or (statement.parents[0].name if statement.parents else "")
            yield Piece(first, end, statement.kind, name, tokens[first:end], path, context)
        if statement.kind in _DEFINITIONS:
            path = (*path, statement.title)
        for item in statement.items:
            if item.kind in ("argument", "field", "let"):
                text = tokens[item.first : item.end]
                yield Piece(item.first, item.end, item.kind, item.name, text, path, context, item.bits)


def _start(named_run: tuple[range, Hashable]) -> int:
    return named_run[0].start


def _without_name(piece: Piece) -> Hashable:
    if piece.kind not in ("def", "defm"):
        return None
    return piece.kind, piece.path, piece.text[piece.text.index(":") :] if ":" in piece.text else ()


# From the surest to the loosest.
_PAIRINGS: tuple[Callable[[Piece], Hashable], ...] = (
    lambda piece: (piece.path, piece.context, piece.name, piece.text),
    lambda piece: (piece.path, piece.context, piece.kind, piece.name, piece.bits),
    lambda piece: (piece.path, piece.name, piece.text),
    lambda piece: (piece.path, piece.kind, piece.name, piece.bits),
    lambda piece: (piece.path, piece.kind, piece.name),
    _without_name,
)


def edited_sources(old: Tree, new: Tree) -> tuple[EditedSource, EditedSource]:
    sources = before, after = EditedSource(old), EditedSource(new)
    same_files, old_files, new_files = pair_off(before._files(), after._files(), lambda file: file.content)
    gone, come, pairs = before._pieces_in(old_files), after._pieces_in(new_files), []
    for key in _PAIRINGS:
        found, gone, come = pair_off(gone, come, key)
        pairs += found
    edits = [SourceEdit(*pair) for pair in pairs if pair[0].text != pair[1].text]
    edits += [*(SourceEdit(each, None) for each in gone), *(SourceEdit(None, each) for each in come)]
    for side, source in enumerate(sources):
        own = [(piece, edit) for edit in edits if (piece := edit.new if side else edit.old)]
        source._edits = sorted(own, key=lambda each: each[0].first)
        source._paired = {pair[side].first: number for number, pair in enumerate(pairs)}
        runs = [run for files in same_files for run in files[side].runs]
        source._unedited = sorted([(run, number) for number, run in enumerate(runs) if run], key=_start)
    return sources
