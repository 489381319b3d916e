"""The edits between the sources of two trees.

Source is cut into pieces: the head of a statement, a template argument, a field, a `let`. Pieces are paired
by what they say and what they stand in, never by line or file, so layout, comments and moves are no edits.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from wavesmith.explore.index.outline import NOWHERE, Statement
from wavesmith.explore.model.evaluated import Tree

_T = TypeVar("_T")
_RECORDS = ("class", "multiclass", "def", "defm")


class Piece(NamedTuple):
    """`path` has the titles of the definitions around it. `context` tells equal pieces apart: the whole heads
    around it, or for a block the head of the first statement inside.
    """

    first: int
    end: int
    kind: str
    name: str
    text: tuple[str, ...]
    path: tuple[str, ...]
    context: tuple[Hashable, ...]


class SourceEdit(NamedTuple):
    old: Piece | None
    new: Piece | None


def pair_off(
    old: Sequence[_T], new: Sequence[_T], old_key: Callable[[_T], Hashable], new_key: Callable[[_T], Hashable]
) -> tuple[list[tuple[_T, _T]], list[_T], list[_T]]:
    """The pairs with equal keys, in order, and what is left on each side. A key of None pairs nothing."""
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for position, each in enumerate(new):
        waiting[new_key(each)].append(position)
    waiting.pop(None, None)
    pairs, left, taken = [], [], set()
    for each in old:
        if partners := waiting.get(old_key(each)):
            taken.add(partners[0])
            pairs.append((each, new[partners.popleft()]))
        else:
            left.append(each)
    return pairs, left, [each for position, each in enumerate(new) if position not in taken]


def _pieces(tree: Tree) -> Iterator[Piece]:
    tokens, statements = tuple(tree.database.source_map.tokens()), list(tree.index.statements())
    heads = [tokens[statement.first : _head_end(statement)] for statement in statements]
    paths: dict[int, tuple[str, ...]] = {NOWHERE: ()}
    contexts: dict[int, tuple[Hashable, ...]] = {NOWHERE: ()}
    for statement in statements:
        path, context = paths[statement.outer], contexts[statement.outer]
        if statement.kind in _RECORDS:
            paths[statement.number], contexts[statement.number] = (
                (*path, statement.title),
                (*context, heads[statement.number]),
            )
            own_context = contexts[statement.number]
        else:
            paths[statement.number], contexts[statement.number] = path, context
            inside = (
                heads[each.number]
                for each in tree.index.statements(statement.first, statement.end)
                if each.kind in _RECORDS
            )
            own_context = (*context, next(inside, ()))
        arguments = [item for item in statement.items if item.kind == "argument"]
        if statement.kind != "let":
            # A head goes on after its template arguments, which are pieces of their own.
            first = arguments[-1].end if arguments else statement.first
            text = tokens[first : _head_end(statement)]
            name = statement.name or (statement.parents[0].name if statement.parents else "")
            yield Piece(first, _head_end(statement), statement.kind, name, text, path, own_context)
        for item in statement.items:
            if item.kind in ("argument", "field", "let"):
                text = tokens[item.first : item.end]
                yield Piece(
                    item.first, item.end, item.kind, item.name, text, paths[statement.number], own_context
                )


def _head_end(statement: Statement) -> int:
    """Without the `;` of a `defm`, so that all heads end alike."""
    return statement.head_end - (statement.kind == "defm")


def _without_name(piece: Piece) -> Hashable:
    if piece.kind not in ("def", "defm"):
        return None
    return piece.kind, piece.path, piece.text[piece.text.index(":") :] if ":" in piece.text else ()


_PAIRINGS: tuple[Callable[[Piece], Hashable], ...] = (
    lambda piece: (piece.path, piece.context, piece.name, piece.text),
    lambda piece: (piece.path, piece.context, piece.kind, piece.name),
    lambda piece: (piece.path, piece.name, piece.text),
    lambda piece: (piece.path, piece.kind, piece.name),
    _without_name,
)


class EditedSource:
    """One side's edited pieces. `counterparts` gives each paired piece a number that its partner shares."""

    def __init__(self, edited: list[tuple[Piece, SourceEdit]], counterparts: list[tuple[Piece, int]]) -> None:
        self._edited = sorted(edited, key=lambda each: each[0].first)
        self._firsts = [piece.first for piece, _ in self._edited]
        self._ends = [piece.end for piece, _ in self._edited]
        self.counterparts = {piece.first: number for piece, number in counterparts}
        self.pieces = {piece.first: piece for piece, _ in (*edited, *counterparts)}

    def edits_in(self, first: int, end: int) -> list[SourceEdit]:
        overlapping = self._edited[bisect_right(self._ends, first) : bisect_left(self._firsts, end)]
        return [edit for _, edit in overlapping]


def edited_sources(old: Tree, new: Tree) -> tuple[EditedSource, EditedSource]:
    gone, come, pairs = list(_pieces(old)), list(_pieces(new)), []
    for key in _PAIRINGS:
        found, gone, come = pair_off(gone, come, key, key)
        pairs += found
    edits = [SourceEdit(before, after) for before, after in pairs if before.text != after.text]
    edits += [*(SourceEdit(each, None) for each in gone), *(SourceEdit(None, each) for each in come)]

    def side(which: int) -> EditedSource:
        edited = [(piece, edit) for edit in edits if (piece := edit[which])]
        return EditedSource(edited, [(pair[which], number) for number, pair in enumerate(pairs)])

    return side(0), side(1)
