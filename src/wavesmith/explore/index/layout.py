"""What an `Indexer` saw, laid out as plain data from which `Index` answers without unpacking much.

Records are known by their row, which is their position in the order of definition.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from wavesmith.explore.display import shortened, shown
from wavesmith.explore.index.outline import NOWHERE, Role, Statement
from wavesmith.explore.index.recorder import Indexer
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.storage import paged
from wavesmith.tablegen.values import Dag, Def, List, Value


def packed_index(indexer: Indexer) -> dict[str, Any]:
    records = list(indexer.world.defs.values())
    _note_lookups(indexer)
    uses = sorted(indexer.uses)
    by_symbol: list[list[int]] = [[] for _ in indexer.symbols]
    for position, (_, symbol, _) in enumerate(uses):
        by_symbol[symbol].append(position)
    products = _products(indexer.statements, records)
    defined = sorted(
        {
            row
            for statement in indexer.statements
            if statement.kind == "def"
            for row in products[statement.number]
        }
    )
    holders, kept = _holders(records, defined)
    return {
        "symbol names": [symbol.name for symbol in indexer.symbols],
        "symbols": paged([tuple(symbol) for symbol in indexer.symbols]),
        "families": _numbers(_field_families(indexer)),
        "uses": [_numbers([use[column] for use in uses]) for column in range(3)],
        "uses by symbol": paged([_numbers(each) for each in by_symbol]),
        "statement firsts": _numbers([statement.first for statement in indexer.statements]),
        "statement names": [statement.name for statement in indexer.statements],
        "statements": paged(
            [
                (*statement[:-2], [*map(tuple, statement.parents)], [*map(tuple, statement.items)])
                for statement in indexer.statements
            ]
        ),
        "products": paged([_numbers(rows) for rows in products]),
        "holders": paged([_numbers(holders.get(record, ())) for record in records]),
        "is temporary": bytes([row not in kept for row in range(len(records))]),
        "is from def": bytes(map(set(defined).__contains__, range(len(records)))),
        "variable values": {
            symbol: shortened(shown(value), 400)
            for symbol, value in indexer.variable_values.items()
            if not value.free
        },
        "operand lists": _numbers(_operand_lists(records)),
    }


def _numbers(numbers: Iterable[int]) -> bytes:
    return array("i", numbers).tobytes()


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
    by_place = {
        statement.at: products[statement.number] for statement in statements if statement.kind == "def"
    }
    by_place |= {
        each.at: products[statement.number]
        for statement in statements
        for each in statement.parents
        if not each.is_class
    }
    for row, record in enumerate(records):
        for place in places(record.trail):
            if place in by_place:
                by_place[place].append(row)
    return products


def _holders(records: list[Def], defined: list[int]) -> tuple[dict[Value, list[int]], set[int]]:
    """For each record the rows of those whose fields mention it, and the rows that outlast the evaluation.

    Those are the ones from a `def`, and the `Class<...>` values that they hold. The other anonymous
    records only served to compute something.
    """

    def mentions(value: Value) -> frozenset[Value]:
        if isinstance(value, Dag | List):
            return frozenset().union(*map(mentioned.__getitem__, value.parts()))
        return frozenset([value] if isinstance(value, Def) else ())

    mentioned = Memo(mentions)
    rows: dict[Value, int] = {record: row for row, record in enumerate(records)}
    holders: defaultdict[Value, list[int]] = defaultdict(list)
    kept: set[int] = set()
    wave = defined
    while wave:
        kept.update(wave)
        for row in wave:
            for held in set(chain.from_iterable(map(mentioned.__getitem__, set(records[row].values)))):
                holders[held].append(row)
        wave = sorted({rows[held] for held in holders if held in rows} - kept)
    return holders, kept


def _field_families(indexer: Indexer) -> list[int]:
    """For each symbol, the least one that it is bound to: fields of unrelated classes are one and the same
    in a record that derives from both, and one `let` may set the fields of unrelated records.
    """
    families = list(range(len(indexer.symbols)))

    def root(symbol: int) -> int:
        while families[symbol] != symbol:
            families[symbol] = families[families[symbol]]
            symbol = families[symbol]
        return symbol

    sharing: defaultdict[int, list[int]] = defaultdict(list)
    for at, symbol, role in indexer.uses:
        if role != Role.LOOKUP:
            sharing[at].append(symbol)
    groups: list[Iterable[int]] = [group for group in sharing.values() if len(group) > 1]
    classes = indexer.world.classes
    lineups = {each.parents for each in indexer.world.defs.values()}
    for parents in lineups | {each.body.parents for each in classes.values()}:
        seen: set[str] = set()
        for parent in parents if len(parents) > 1 else ():
            names = classes[parent.name].body.shape.index.keys()
            groups += [indexer.inherited_fields(parents, name) for name in seen & names]
            seen |= names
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
