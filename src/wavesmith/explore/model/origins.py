"""The source that a record's values come from: its statements, and what each template argument is given."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import Role, Symbol
from wavesmith.explore.model.assignments import Writes
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Def

# From the place of a first token up to that after the last.
Span = tuple[int, int]


class Origins:
    """`statements` are the record's `def` and `defm`s with all around them, and `classes` its ancestors."""

    def __init__(self, index: Index, writes: Writes, record: Def) -> None:
        self._index = index
        self.statements = [
            each for statement in writes.statements(record) for each in (statement, *index.around(statement))
        ]
        self.classes = [index.class_statement(name) for name in dict.fromkeys(lineage(record.parents))]
        multiclasses = {statement.name for statement in self.statements if statement.kind == "multiclass"}
        self._given: dict[int, list[Span]] = {}
        for statement in (*self.statements, *self.classes):
            for parent in statement.parents:
                if parent.is_class or parent.name in multiclasses:
                    for symbol, first, end in parent.arguments:
                        self._given.setdefault(symbol, []).append((first, end))

    def sources(self, symbol: Symbol) -> list[Span]:
        """Where an argument or variable gets its value. Empty if that is not written anywhere."""
        if symbol.kind == "variable":
            return variable_sources(self._index, symbol)
        if symbol.number in self._given:
            return self._given[symbol.number]
        statement = self._index.statement_at(symbol.at)
        defaults = [
            item for item in (statement.items if statement else ()) if item.at == symbol.at and item.has_value
        ]
        return [(item.at + 2, item.end) for item in defaults]

    def arguments_behind(self, spans: Iterable[Span]) -> Iterator[tuple[Symbol, Span]]:
        """The arguments and variables that some source reads, and those that they read in turn."""
        waiting, seen = list(spans)[::-1] if self.statements else [], set()
        while waiting:
            found = []
            for use in self._index.uses_in(*waiting.pop()):
                symbol = self._index.symbol(use.symbol)
                is_read = use.role not in (Role.DEFINITION, Role.NAMED_ARGUMENT)
                if is_read and symbol.kind in ("argument", "variable") and symbol not in seen:
                    seen.add(symbol)
                    found += [(symbol, span) for span in self.sources(symbol)]
            yield from found
            waiting += [span for _, span in reversed(found)]


def variable_sources(index: Index, variable: Symbol) -> list[Span]:
    """What follows the `=` of its `defvar`, `foreach` or `defset`. That of a bang operator has none."""
    statement = index.statement_at(variable.at)
    if statement is None or statement.at != variable.at:
        return []
    return [(statement.at + 2, statement.end if statement.kind == "defset" else statement.head_end - 1)]
