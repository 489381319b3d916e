"""Questions about the source of an evaluated tree: what stands at a place, and where a symbol is used."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from wavesmith.explore.index.outline import NOWHERE, Item, Parent, Role, Statement, Symbol, Use
from wavesmith.memo import Memo
from wavesmith.tablegen.storage import Table

_ROLES = list(Role)


def _by_name(names: list[str]) -> dict[str, list[int]]:
    numbers: dict[str, list[int]] = {}
    for number, name in enumerate(names):
        numbers.setdefault(name, []).append(number)
    return numbers


class Index:
    """Reads what `layout` made. Symbols and statements are unpacked as they are asked for."""

    def __init__(self, packed: dict[str, Any]) -> None:
        self.symbol_names: list[str] = packed["symbol names"]
        self.statement_names: list[str] = packed["statement names"]
        self.is_temporary: bytes = packed["is temporary"]
        self.is_from_def: bytes = packed["is from def"]
        self.variable_values: dict[int, str] = packed["variable values"]
        self.families = array("i", packed["families"])
        self.operand_lists = array("i", packed["operand lists"])
        self._places, self._used, self._roles = [array("i", column) for column in packed["uses"]]
        self._statement_firsts = array("i", packed["statement firsts"])
        self._uses_by_symbol = Table(packed["uses by symbol"])
        self._products, self._holders = Table(packed["products"]), Table(packed["holders"])
        symbol_rows, self._statement_rows = Table(packed["symbols"]), Table(packed["statements"])
        self.symbol = Memo[int, Symbol](lambda number: Symbol(*symbol_rows[number])).__getitem__
        self.statement = Memo(self._unpacked_statement).__getitem__

    def _unpacked_statement(self, number: int) -> Statement:
        *head, parents, items = self._statement_rows[number]
        return Statement._make([*head, tuple(map(Parent._make, parents)), tuple(map(Item._make, items))])

    @cached_property
    def _symbols_by_name(self) -> dict[str, list[int]]:
        return _by_name(self.symbol_names)

    @cached_property
    def _statements_by_name(self) -> dict[str, list[int]]:
        return _by_name(self.statement_names)

    def symbols(self) -> Iterator[Symbol]:
        return map(self.symbol, range(len(self.symbol_names)))

    def symbols_named(self, name: str) -> list[Symbol]:
        return [self.symbol(number) for number in self._symbols_by_name.get(name, ())]

    def global_symbol(self, name: str, kind: str) -> int | None:
        """The number of a class's or a record's. A record that the source never names has none."""
        return next((each.number for each in self.symbols_named(name) if each.kind == kind), None)

    def statements(self, first: int = 0, end: int | None = None) -> Iterator[Statement]:
        """The statements that start in a range, each before those inside it."""
        firsts = self._statement_firsts
        return map(
            self.statement,
            range(bisect_left(firsts, first), len(firsts) if end is None else bisect_left(firsts, end)),
        )

    def statements_named(self, name: str, kind: str) -> list[Statement]:
        return [
            each for each in map(self.statement, self._statements_by_name.get(name, ())) if each.kind == kind
        ]

    def class_statement(self, name: str) -> Statement:
        """The definition, which follows any declaration ahead."""
        return self.statements_named(name, "class")[-1]

    def statement_at(self, place: int) -> Statement | None:
        """The innermost statement around a place."""
        number = bisect_right(self._statement_firsts, place) - 1
        while number != NOWHERE and self.statement(number).end <= place:
            number = self.statement(number).outer
        return None if number == NOWHERE else self.statement(number)

    def around(self, statement: Statement) -> list[Statement]:
        """The statements around one, from the innermost outward."""
        outers = []
        while statement.outer != NOWHERE:
            outers.append(statement := self.statement(statement.outer))
        return outers

    def statements_over(self, place: int) -> list[Statement]:
        """All the statements around a place, from the innermost outward."""
        innermost = self.statement_at(place)
        return [innermost, *self.around(innermost)] if innermost else []

    def _use(self, position: int) -> Use:
        return Use(self._places[position], self._used[position], _ROLES[self._roles[position]])

    def uses_in(self, first: int, end: int) -> list[Use]:
        return [*map(self._use, range(bisect_left(self._places, first), bisect_left(self._places, end)))]

    def uses_of(self, symbol: int) -> list[Use]:
        return [*map(self._use, array("i", self._uses_by_symbol[symbol]))]

    def references_to(self, symbol: int) -> list[Use]:
        return [use for use in self.uses_of(symbol) if use.role is not Role.DEFINITION]

    def family_of(self, symbol: Symbol) -> list[Symbol]:
        """The symbols that must keep the same name as this one."""
        family = self.families[symbol.number]
        return [each for each in self.symbols_named(symbol.name) if self.families[each.number] == family]

    def products(self, statement: Statement) -> Sequence[int]:
        """The rows of the records that came through a `def` or `defm`."""
        return array("i", self._products[statement.number])

    def products_within(self, statement: Statement) -> list[int]:
        """The same, for it and all the statements inside it."""
        return [
            row for each in self.statements(statement.first, statement.end) for row in self.products(each)
        ]

    def holders(self, row: int) -> Sequence[int]:
        """The rows of the records whose fields mention this one."""
        return array("i", self._holders[row])
