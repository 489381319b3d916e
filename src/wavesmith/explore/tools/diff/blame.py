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

from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import READS, Role, Span
from wavesmith.explore.model.assignments import ALL_BITS, Write, Writes, mask_of, route_of
from wavesmith.explore.model.origins import Origins, variable_sources
from wavesmith.explore.sequences import shared_length
from wavesmith.explore.tools.diff.changes import Change, FieldComparison
from wavesmith.explore.tools.diff.edits import EditedSource, SourceEdit, head_end
from wavesmith.explore.tools.diff.matching import NEW, OLD, Matching, Pair
from wavesmith.memo import Memo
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
        self._origins = Origins(index, writes)
        self._reaches: dict[Hashable, _Reach] = {}
        self._classes: dict[str, _Reach] = {}
        self._uses = Memo(self._uses_in)

    def winners(self, record: Def, field: str, mask: int) -> dict[Hashable, Write]:
        """By the identities that they share with their partners in the other tree."""
        winners = self._writes.winners(record, field, mask)
        return {self._source.identity(write.item.first): write for write in winners}

    def of_field(self, record: Def, field: str, mask: int) -> _Reach:
        key = route_of(record), field, mask
        if key not in self._reaches:
            self._reaches[key] = self._follow(self._spans_of(record, field, mask), record)
        return self._reaches[key]

    def of_existence(self, record: Def) -> _Reach:
        """What decides whether the record is made, and under which name."""
        if (route := route_of(record)) not in self._reaches:
            statements = self._origins.statements(record)
            steering = [
                (each.first, each.parents[0].at if each.parents else each.head_end)
                for each in statements
                if each.kind not in ("let", "multiclass", "defset")
            ]
            reach = self._reaches[route] = self._follow(steering, record)
            if not reach.edits:
                reach.edits.update(self._edits_in([(each.first, each.head_end) for each in statements]))
        return self._reaches[route]

    def in_heads(self, record: Def) -> set[SourceEdit]:
        """The edits to the lists of parents that the record came through."""
        statements = self._origins.statements(record) + self._origins.classes(record.parents)
        # The last token of a head stands for it even where its parents were all taken away.
        ends = [head_end(each) for each in statements if each.kind != "let"]
        return self._edits_in([(end - 1, end) for end in ends])

    def _edits_in(self, spans: Iterable[Span]) -> set[SourceEdit]:
        return {edit for span in spans for edit in self._source.edits_in(*span)}

    def _spans_of(self, record: Def, field: str, mask: int = ALL_BITS) -> list[Span]:
        return [write.span for write in self._writes.winners(record, field, mask)]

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
                    spans += self._origins.sources(record, symbol) or [(symbol.at, symbol.at + 1)]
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

    def __init__(self, matching: Matching, comparison: FieldComparison) -> None:
        self._sources, self._comparison = matching.sources, comparison
        self._tracers = [
            _Tracer(tree.index, writes, source)
            for tree, writes, source in zip(matching.trees, matching.writes, matching.sources, strict=True)
        ]
        self._masks: dict[Hashable, int] = {}
        self._changed: defaultdict[str, dict[Suspects, list[str]]] = defaultdict(dict)
        self._by_values: defaultdict[tuple[str, Hashable], set[Suspects]] = defaultdict(set)
        self._by_record: dict[tuple[str, str], Suspects] = {}

    def for_record(self, side: int, record: Def) -> Suspects:
        """For one that only this side has."""
        reach = self._tracers[side].of_existence(record)
        return frozenset(reach.edits) or self._inherited(reach, record.name, None, must_find=True)

    def for_field(self, change: Change) -> Suspects:
        pair, field, values = change
        if values not in self._masks:
            self._masks[values] = mask_of(
                self._comparison.differing_bits(*[each.get(field) for each in pair])
            )
        reach, name, mask = _Reach(set(), set(), set()), pair[NEW].name, self._masks[values] or ALL_BITS
        for tracer, record in zip(self._tracers, pair, strict=True):
            reach.add(tracer.of_field(record, field, mask))
        suspects = frozenset(reach.edits) or self._other_winner(pair, field, mask)
        suspects |= self._inherited(reach, name, values, must_find=not suspects)
        suspects = suspects or self._in_heads(pair)
        insort(self._changed[field].setdefault(suspects, []), name)
        self._by_values[field, values].add(suspects)
        self._by_record[name, field] = suspects
        return suspects

    def _in_heads(self, pair: Pair) -> Suspects:
        return frozenset().union(*map(_Tracer.in_heads, self._tracers, pair))

    def _other_winner(self, pair: Pair, field: str, mask: int) -> Suspects:
        """With no assignment edited, others may win: the record has new parents, or is in another `let`."""
        before, after = [self._tracers[side].winners(pair[side], field, mask) for side in (OLD, NEW)]
        if before.keys() == after.keys():
            return frozenset()
        lost, gained = [
            next((source.piece_of(write) for identity, write in own.items() if identity not in other), None)
            for source, own, other in zip(self._sources, (before, after), (after, before), strict=True)
        ]
        return self._in_heads(pair) or frozenset([SourceEdit(lost, gained, is_override=True)])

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


def causes_of(all_suspects: Iterable[Suspects]) -> dict[Suspects, Suspects]:
    """For each set of suspects, the edits under which its changes are reported.

    An edit that alone explains some change is known to matter, and clears the suspects beside it. Sets that
    differ only in what was deleted are joined: many statements gave way to one, as to a `foreach`.
    """
    distinct = set(all_suspects)
    proven = {edit for suspects in distinct if len(suspects) == 1 for edit in suspects}
    cleared = {suspects: suspects & proven or suspects for suspects in distinct}

    def present(edits: Suspects) -> Suspects:
        return frozenset([edit for edit in edits if edit.new]) or edits

    joined: defaultdict[Suspects, set[SourceEdit]] = defaultdict(set)
    for edits in cleared.values():
        joined[present(edits)] |= edits
    causes = {key: frozenset(edits) for key, edits in joined.items()}
    return {suspects: causes[present(edits)] for suspects, edits in cleared.items()}
