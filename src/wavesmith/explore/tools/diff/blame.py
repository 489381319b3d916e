"""Which edits can have changed a field of a record.

The field's winning assignments are followed back through arguments, variables, other fields and called
classes, and the edits on the way are its suspects. Where the way leads into another record, as `ps.Size`
does, the suspects of that record's changed field are taken over.
"""

from __future__ import annotations

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from wavesmith.explore.display import shared_length
from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import READS, Role
from wavesmith.explore.model.assignments import Write, Writes, surviving_bits, width_of
from wavesmith.explore.model.origins import Origins, Span, variable_sources
from wavesmith.explore.tools.diff.edits import EditedSource, Piece, SourceEdit
from wavesmith.explore.tools.diff.matching import Matching
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.values import Def

Suspects = frozenset[SourceEdit]


class _Reach(NamedTuple):
    """The edits on the way, the fields that it reads from other records, and the records that it names."""

    edits: set[SourceEdit]
    members: set[str]
    records: set[str]

    def add(self, other: _Reach) -> None:
        self.edits.update(other.edits)
        self.members.update(other.members)
        self.records.update(other.records)


class _Tracer:
    """Follows values back in one tree. Records that came through the same statements share the answers."""

    def __init__(self, index: Index, writes: Writes, source: EditedSource) -> None:
        self._index, self._writes, self._source = index, writes, source
        self._origins: dict[Hashable, Origins] = {}
        self._reaches: dict[Hashable, _Reach] = {}
        self._classes: dict[str, _Reach] = {}
        self._uses = Memo(self._uses_in)

    def _origins_of(self, record: Def) -> Origins:
        if record.trail not in self._origins:
            self._origins[record.trail] = Origins(self._index, self._writes, record)
        return self._origins[record.trail]

    def winners(self, record: Def, field: str) -> list[Write]:
        writes = self._writes.of(record, field)
        return [
            each
            for each, kept in zip(writes, surviving_bits(writes, width_of(record, field)), strict=True)
            if kept
        ]

    def winning_pieces(self, record: Def, field: str) -> dict[int | None, Piece]:
        """By the numbers that they share with their counterparts in the other tree."""
        pieces = [self._source.pieces[write.item.first] for write in self.winners(record, field)]
        return {self._source.counterparts.get(piece.first): piece for piece in pieces}

    def of_field(self, record: Def, field: str) -> _Reach:
        key = record.trail, field
        if key not in self._reaches:
            self._reaches[key] = self._follow(self._spans_of(record, field), record)
        return self._reaches[key]

    def of_existence(self, record: Def) -> _Reach:
        """What decides whether the record is made, and under which name."""
        key = record.trail
        if key not in self._reaches:
            heads = [
                (statement.first, statement.head_end) for statement in self._origins_of(record).statements
            ]
            steering = [
                (statement.first, statement.parents[0].at if statement.parents else statement.head_end)
                for statement in self._origins_of(record).statements
                if statement.kind not in ("let", "multiclass", "defset")
            ]
            reach = self._reaches[key] = self._follow(steering, record)
            reach.edits.update(() if reach.edits else self._edits_in(heads))
        return self._reaches[key]

    def in_heads(self, record: Def) -> set[SourceEdit]:
        """The edits to the lists of parents that the record came through."""
        origins = self._origins_of(record)
        statements = (*origins.statements, *origins.classes)
        # The last token of a head stands for it even where its parents were all taken away.
        ends = [
            statement.head_end - (statement.kind == "defm")
            for statement in statements
            if statement.kind != "let"
        ]
        return self._edits_in([(end - 1, end) for end in ends])

    def _edits_in(self, spans: Iterable[Span]) -> set[SourceEdit]:
        return {edit for span in spans for edit in self._source.edits_in(*span)}

    def _spans_of(self, record: Def, field: str) -> list[Span]:
        return [(write.item.first, write.item.end) for write in self.winners(record, field)]

    def _uses_in(self, span: Span) -> set[tuple[int, Role]]:
        wanted = READS | {Role.CALL, Role.PARENT}
        return {(use.symbol, use.role) for use in self._index.uses_in(*span) if use.role in wanted}

    def _follow(self, spans: list[Span], record: Def | None, reach: _Reach | None = None) -> _Reach:
        """With no record, the spans are whole classes, which hold their own fields and arguments."""
        reach, seen = reach or _Reach(set(), set(), set()), set[tuple[int, Role]]()
        for span in spans:
            reach.edits.update(self._source.edits_in(*span))
            uses = self._uses[span] - seen
            seen |= uses
            for number, role in uses:
                symbol = self._index.symbol(number)
                if role is Role.MEMBER:
                    reach.members.add(symbol.name)
                elif symbol.kind == "class":
                    reach.add(self._of_class(symbol.name))
                elif symbol.kind == "record":
                    reach.records.add(symbol.name)
                elif symbol.kind == "field":
                    spans += self._spans_of(record, symbol.name) if record else []
                elif record and symbol.kind == "argument":
                    spans += self._origins_of(record).sources(symbol) or [(symbol.at, symbol.at + 1)]
                elif symbol.kind == "variable":
                    spans += variable_sources(self._index, symbol)
        return reach

    def _of_class(self, name: str) -> _Reach:
        if name not in self._classes:
            # It is entered first, since a class may call itself.
            reach = self._classes[name] = _Reach(set(), set(), set())
            statement = self._index.class_statement(name)
            lets = [(each.first, each.head_end) for each in self._index.around(statement)]
            self._follow([(statement.first, statement.end), *lets], None, reach)
        return self._classes[name]


class Blame:
    """Changes must be given in the order of definition, so that a value's source comes before its copies."""

    def __init__(self, matching: Matching) -> None:
        self._tracers = [
            _Tracer(tree.index, writes, source)
            for tree, writes, source in zip(matching.trees, matching.writes, matching.sources, strict=True)
        ]
        self._changed: defaultdict[str, dict[Suspects, list[str]]] = defaultdict(dict)
        self._by_values: defaultdict[tuple[str, Hashable], set[Suspects]] = defaultdict(set)
        self._by_record: dict[tuple[str, str], Suspects] = {}

    def for_record(self, side: int, record: Def) -> Suspects:
        """For one that only the old side, 0, or the new side has."""
        reach = self._tracers[side].of_existence(record)
        return frozenset(reach.edits) or self._inherited(reach, record.name, None, must_find=True)

    def for_field(self, pair: tuple[Def, Def], field: str, values: Hashable) -> Suspects:
        reach = _Reach(set(), set(), set())
        for tracer, record in zip(self._tracers, pair, strict=True):
            reach.add(tracer.of_field(record, field))
        name = pair[1].name
        suspects = frozenset(reach.edits) or self._other_winner(pair, field)
        suspects |= self._inherited(reach, name, values, must_find=not suspects)
        suspects = suspects or self._in_heads(pair)
        insort(self._changed[field].setdefault(suspects, []), name)
        self._by_values[field, values].add(suspects)
        self._by_record[name, field] = suspects
        return suspects

    def _in_heads(self, pair: tuple[Def, Def]) -> Suspects:
        return frozenset(self._tracers[0].in_heads(pair[0]) | self._tracers[1].in_heads(pair[1]))

    def _other_winner(self, pair: tuple[Def, Def], field: str) -> Suspects:
        """With no assignment edited, others may win: the record has new parents, or is in another `let`."""
        before, after = [
            tracer.winning_pieces(record, field) for tracer, record in zip(self._tracers, pair, strict=True)
        ]
        if before.keys() == after.keys():
            return frozenset()
        lost, gained = [
            next((piece for number, piece in own.items() if number not in other), None)
            for own, other in ((before, after), (after, before))
        ]
        return self._in_heads(pair) or frozenset([SourceEdit(lost, gained)])

    def _inherited(self, reach: _Reach, name: str, values: Hashable, *, must_find: bool) -> Suspects:
        """Which record was read is not known. Those that are named come first, then those that changed in the
        same way, then those with the most similar name.
        """
        fields = reach.members & self._changed.keys()
        named = [
            self._by_record[key]
            for field in fields
            for each in reach.records
            if (key := (each, field)) in self._by_record
        ]
        if named:
            return frozenset().union(*named)
        alike = [
            (field, suspects) for field in fields for suspects in self._by_values.get((field, values), ())
        ]
        any_other = [(field, suspects) for field in fields for suspects in self._changed[field]]
        scores: dict[Suspects, int] = {}
        for field, suspects in alike or any_other:
            names = self._changed[field][suspects]
            at = bisect_left(names, name)
            shared = max(shared_length(name, each) for each in names[max(at - 1, 0) : at + 1])
            if alike or must_find or any(name.startswith(each) for each in names[max(at - 1, 0) : at]):
                scores[suspects] = max(shared, scores.get(suspects, 0))
        best = max(scores.values(), default=0)
        return frozenset().union(*[suspects for suspects, score in scores.items() if score == best])


def settled(all_suspects: Iterable[Suspects]) -> dict[Suspects, Suspects]:
    """An edit that alone explains some change is known to matter, and clears the suspects beside it."""
    distinct = set(all_suspects)
    proven = {edit for suspects in distinct if len(suspects) == 1 for edit in suspects}
    return {suspects: suspects & proven or suspects for suspects in distinct}
