"""What an `Indexer` saw, laid out as plain data from which `Index` answers without unpacking much.

Records are known by their row, which is their position in the order of definition.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, islice, pairwise
from operator import itemgetter
from typing import Any

from wavesmith.explore.display import shown_briefly
from wavesmith.explore.index.outline import NOWHERE, Role, Statement, is_plain
from wavesmith.explore.index.recorder import Indexer
from wavesmith.explore.sequences import picker
from wavesmith.memo import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.storage import paged
from wavesmith.tablegen.typesystem import Class, Shape
from wavesmith.tablegen.values import Dag, Def, List, Value

_NONE = frozenset[Value]()


def packed_index(indexer: Indexer) -> dict[str, Any]:
    records = list(indexer.world.defs.values())
    _note_lookups(indexer)
    uses = sorted(indexer.uses)
    by_symbol: list[list[int]] = [[] for _ in indexer.symbols]
    for position, (_, symbol, _) in enumerate(uses):
        by_symbol[symbol].append(position)
    products = _products(indexer.statements, records)
    defined = {row for each in indexer.statements if each.kind == "def" for row in products[each.number]}
    holders, kept = _holders(records, defined)
    return {
        "symbol names": [symbol.name for symbol in indexer.symbols],
        "symbols": paged([*map(tuple, indexer.symbols)]),
        "families": _numbers(_field_families(indexer, uses)),
        "uses": [_numbers(map(itemgetter(column), uses)) for column in range(3)],
        "uses by symbol": paged([*map(_numbers, by_symbol)]),
        "statement firsts": _numbers([each.first for each in indexer.statements]),
        "statement names": [each.name for each in indexer.statements],
        "statements": paged(
            [
                (*each[:-2], [*map(tuple, each.parents)], [*map(tuple, each.items)])
                for each in indexer.statements
            ]
        ),
        "products": paged([*map(_numbers, products)]),
        "holders": paged([_numbers(holders[record]) if record in holders else b"" for record in records]),
        "is temporary": bytes([row not in kept for row in range(len(records))]),
        "is from def": bytes([row in defined for row in range(len(records))]),
        "variable values": {
            symbol: shown_briefly(value, 400)
            for symbol, value in indexer.variable_values.items()
            if not value.free
        },
        "operand lists": _numbers(_operand_lists(records)),
    }


def _numbers(numbers: Iterable[int]) -> bytes:
    return array("i", list(numbers)).tobytes()


def _note_lookups(indexer: Indexer) -> None:
    """Follow each `!cast` of a name through all that it became, to the records that it found."""
    steps = indexer.world.lookups
    assert steps is not None
    for cast, written_at in indexer.casts.items():
        seen, waiting = {cast}, [cast]
        while waiting:
            value = waiting.pop()
            if isinstance(value, Def):
                symbol = indexer.global_symbol("record", value.name, value.trail[0])
                indexer.uses.update([(at, symbol, Role.LOOKUP) for at in written_at])
            elif value in steps:
                waiting += steps[value] - seen
                seen |= steps[value]


def _products(statements: list[Statement], records: list[Def]) -> list[list[int]]:
    """For each `def`, `defm` and multiclass with parents, the records that came through it."""
    products: list[list[int]] = [[] for _ in statements]
    defs = {each.at: each for each in statements if each.kind == "def"}
    by_multiclass = {
        parent.at: products[each.number]
        for each in statements
        for parent in each.parents
        if not parent.is_class
    }
    for row, record in enumerate(records):
        if (own := defs.get(record.trail[0])) and own.defines(record):
            products[own.number].append(row)
            for place in places(record.trail[1:]):
                if place in by_multiclass:
                    by_multiclass[place].append(row)
    return products


class _Mentions(dict[Value, frozenset[Value]]):
    """The records in a value, at any depth of lists and dags."""

    def __missing__(self, value: Value) -> frozenset[Value]:
        if isinstance(value, Dag | List):
            found = _NONE.union(*map(self.__getitem__, value.parts()))
        else:
            found = frozenset([value]) if isinstance(value, Def) else _NONE
        self[value] = found
        return found


def _holders(records: list[Def], defined: set[int]) -> tuple[dict[Value, list[int]], set[int]]:
    """For each record the rows of those whose fields mention it, and the rows that outlast the evaluation.

    Those are the ones from a `def`, and the `Class<...>` values that they hold. The other anonymous
    records only served to compute something.
    """
    mentions = _Mentions().__getitem__
    compound_values: Memo[Shape, Callable[[Sequence[Value]], Sequence[Value]]] = Memo(
        lambda shape: picker([at for at, type in enumerate(shape.types) if not is_plain(type.name)])
    )
    rows: dict[Value, int] = {record: row for row, record in enumerate(records)}
    holders: defaultdict[Value, list[int]] = defaultdict(list)
    kept: set[int] = set()
    wave = sorted(defined)
    while wave:
        kept.update(wave)
        known = len(holders)
        for row in wave:
            record = records[row]
            for held in _NONE.union(*map(mentions, compound_values[record.shape](record.values))):
                holders[held].append(row)
        newly_held = islice(reversed(holders), len(holders) - known)
        wave = sorted({rows[held] for held in newly_held if held in rows} - kept)
    return holders, kept


def _field_families(indexer: Indexer, uses: list[tuple[int, int, int]]) -> list[int]:
    """For each symbol, the least one that it is bound to: fields of unrelated classes are one and the same
    in a record that derives from both, and one `let` may set the fields of unrelated records.
    """
    families = list(range(len(indexer.symbols)))

    def root(symbol: int) -> int:
        while families[symbol] != symbol:
            families[symbol] = families[families[symbol]]
            symbol = families[symbol]
        return symbol

    groups: list[Iterable[int]] = [
        (symbol, other)
        for (at, symbol, role), (other_at, other, _) in pairwise(uses)
        if at == other_at and role != Role.LOOKUP
    ]
    classes = indexer.world.classes
    shared_names: Memo[tuple[Class, Class], set[str]] = Memo(
        lambda pair: classes[pair[0].name].body.shape.index.keys() & classes[pair[1].name].body.shape.index
    )
    lineups = {each.parents for each in indexer.world.defs.values()}
    for parents in lineups | {each.body.parents for each in classes.values()}:
        names = set[str]().union(*map(shared_names.__getitem__, combinations(parents, 2)))
        groups += [indexer.inherited_fields(parents, name) for name in names]
    for group in groups:
        least, *others = sorted({root(symbol) for symbol in group})
        for other in others:
            families[other] = least
    return [root(symbol) for symbol in range(len(families))]


def _operand_lists(records: list[Def]) -> Iterable[int]:
    """For each instruction, the row of the first one with the same operands."""
    firsts: dict[tuple[Value, Value], int] = {}
    for row, record in enumerate(records):
        results, sources = record.shape.index.get("OutOperandList"), record.shape.index.get("InOperandList")
        if results is None or sources is None:
            yield NOWHERE
        else:
            yield firsts.setdefault((record.values[results], record.values[sources]), row)
