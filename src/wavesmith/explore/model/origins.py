"""The source that a record's values come from: its statements, and what each name in them is given."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import READS, Item, Role, Span, Statement, Symbol
from wavesmith.explore.model.assignments import Writes, route_of
from wavesmith.memo import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.typesystem import Class, lineage
from wavesmith.tablegen.values import Def, Value

# For the symbol of a template argument, what is written for it after some colon.
_Given = dict[int, list[Span]]

_OWN_READS = READS - {Role.MEMBER}
_FOLLOWED_KINDS = ("argument", "variable", "field")


class Origins:
    def __init__(self, index: Index, writes: Writes) -> None:
        self._index, self._writes = index, writes
        self._given_by_route: dict[Hashable, _Given] = {}
        self._given_by_classes: Memo[tuple[Class, ...], _Given] = Memo(
            lambda parents: _given_in(self.classes(parents))
        )

    def statements(self, record: Def) -> list[Statement]:
        """Its `def` and `defm`s, each with all that stand around it."""
        return [each for own in self._writes.statements(record) for each in (own, *self._index.around(own))]

    def steps(self, record: Def) -> Iterator[tuple[Statement, int, Value | None]]:
        """The same from the outermost in, with the place to point at, and for a `foreach` its value."""
        turns = list(record.turns)
        makers = zip(self._writes.statements(record), places(record.trail), strict=False)
        for maker, place in reversed(list(makers)):
            for outer in reversed(self._index.around(maker)):
                turn = next((turn for turn in reversed(turns) if turn[0] == outer.at), None)
                if turn:
                    turns.remove(turn)
                yield outer, outer.first, turn and turn[1]
            yield maker, place, None

    def classes(self, parents: tuple[Class, ...]) -> list[Statement]:
        return [self._index.class_statement(name) for name in dict.fromkeys(lineage(parents))]

    def sources(self, record: Def, symbol: Symbol) -> list[Span]:
        """Where an argument, variable or field gets its value. Empty if that is not written anywhere."""
        if symbol.kind == "variable":
            return variable_sources(self._index, symbol)
        if symbol.kind == "field":
            winners = self._writes.winners(record, symbol.name)
            return [_value_span(write.item) for write in winners if write.item.has_value]
        if (route := route_of(record)) not in self._given_by_route:
            self._given_by_route[route] = _given_in(self.statements(record))
        tables = self._given_by_route[route], self._given_by_classes[record.parents]
        return [span for table in tables for span in table.get(symbol.number, ())] or self._default(symbol)

    def _default(self, argument: Symbol) -> list[Span]:
        owner = self._index.statement_at(argument.at)
        items = owner.items if owner else ()
        return [_value_span(item) for item in items if item.at == argument.at and item.has_value]

    def behind(self, record: Def, spans: Iterable[Span]) -> Iterator[tuple[Symbol, Span]]:
        """The arguments, variables and own fields that some source reads, and those behind them in turn."""
        waiting, seen = list(spans)[::-1] if self._writes.statements(record) else [], set()
        while waiting:
            found = []
            for use in self._index.uses_in(*waiting.pop()):
                symbol = self._index.symbol(use.symbol)
                key = symbol.name if symbol.kind == "field" else symbol.number
                if use.role in _OWN_READS and symbol.kind in _FOLLOWED_KINDS and key not in seen:
                    seen.add(key)
                    found += [(symbol, span) for span in self.sources(record, symbol)]
            yield from found
            waiting += [span for _, span in reversed(found)]


def _given_in(statements: list[Statement]) -> _Given:
    """Of the multiclasses after a colon, only those count that are themselves among the statements."""
    multiclasses = {each.name for each in statements if each.kind == "multiclass"}
    given: _Given = {}
    for statement in statements:
        for parent in statement.parents:
            if parent.is_class or parent.name in multiclasses:
                for symbol, first, end in parent.arguments:
                    given.setdefault(symbol, []).append((first, end))
    return given


def _value_span(item: Item) -> Span:
    """What follows the `=`, or for some bits of a field the whole assignment."""
    return item.at if item.bits else item.at + 2, item.end


def variable_sources(index: Index, variable: Symbol) -> list[Span]:
    """What follows the `=` of its `defvar`, `foreach` or `defset`. That of a bang operator has none."""
    statement = index.statement_at(variable.at)
    if statement is None or statement.at != variable.at:
        return []
    return [(statement.at + 2, statement.end if statement.kind == "defset" else statement.head_end - 1)]
