"""`td show`: what a record holds, how it came to be, and which assignment gave a field its value."""

from __future__ import annotations

import fnmatch
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.display import bit_ranges, shown
from wavesmith.explore.index.outline import Statement
from wavesmith.explore.model.assignments import Write, Writes, bits_of, surviving_bits, width_of, writes_in
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.model.origins import Origins
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Def, Value


class Step(NamedTuple):
    """A statement on the way to a record. `value` is that of a `foreach`'s variable."""

    kind: str
    text: str
    location: Location
    value: str | None = None


class Field(NamedTuple):
    """`set_at` is where the last assignment to it stands."""

    name: str
    type: str
    value: str
    set_at: Location


class Trace(NamedTuple):
    """`steps` lead from the outermost statement in to the `def`."""

    name: str
    classes: list[str]
    steps: list[Step]
    fields: list[Field]


class Argument(NamedTuple):
    """What a template argument or a variable was given, as it is written."""

    name: str
    text: str
    location: Location


class Assignment(NamedTuple):
    """`within` names its class or def, and is empty for a `let ... in`.

    `won` says that the record has its value from this one; if only in part, `kept_bits` names that part.
    `arguments` follow a winner's value back through the template arguments and variables that it reads.
    """

    text: str
    location: Location
    within: str
    won: bool
    kept_bits: str | None
    arguments: list[Argument]


class History(NamedTuple):
    record: str
    field: str
    type: str
    value: str
    assignments: list[Assignment]


def select(tree: Tree, pattern: str = "*", *classes: str) -> list[str]:
    """The names that match a glob, of the records that derive from all of `classes`, as they were defined."""
    names = tree.names
    for name in classes:
        if name not in tree.database.classes:
            raise tree.unknown("class", name, tree.database.classes)
        names = list(filter(set(tree.database.instances(name)).__contains__, names))
    return [name for name in map(readable, names) if fnmatch.fnmatchcase(name, pattern)]


def made_by_defm(tree: Tree, name: str) -> list[str]:
    rows = {
        row
        for statement in tree.index.statements_named(name, "defm")
        for row in tree.index.products(statement)
    }
    return [readable(tree.names[row]) for row in sorted(rows)]


def field_values(tree: Tree, names: Iterable[str], field: str) -> dict[str, str]:
    """The value of a field in each of the named records that has it."""
    records = [*map(tree.record, names)]
    values = {readable(each.name): shown(value) for each in records if (value := each.get(field))}
    if records and not values:
        raise tree.unknown("field of these records", field, records[0].shape.index)
    return values


def trace(tree: Tree, name: str) -> Trace:
    record, writes = tree.record(name), Writes(tree.index)
    layers = writes.layers(record)
    fields = [
        Field(field, type.name, shown(value), tree.location(writes_in(layers, field)[-1].item.at))
        for (field, type, _), value in zip(record.shape.fields, record.values, strict=True)
    ]
    return Trace(name, list(dict.fromkeys(lineage(record.parents))), steps_to(tree, writes, record), fields)


def steps_to(tree: Tree, writes: Writes, record: Def) -> list[Step]:
    steps = [
        Step(statement.kind, head_text(tree, statement), tree.location(place), shown(turn) if turn else None)
        for statement, place, turn in statements_to(tree, writes, record)
    ]
    location = tree.location(record.trail[0])
    return steps or [Step("value", location.text.strip(), location)]


def statements_to(tree: Tree, writes: Writes, record: Def) -> Iterator[tuple[Statement, int, Value | None]]:
    """From the outermost in, each with the place to point at, and for a `foreach` its variable's value."""
    turns = list(record.turns)
    for statement, place in reversed(
        list(zip(writes.statements(record), places(record.trail), strict=False))
    ):
        for each in (*reversed(tree.index.around(statement)), statement):
            turn = next((turn for turn in reversed(turns) if turn[0] == each.at), None)
            if turn:
                turns.remove(turn)
            yield each, place if each is statement else each.first, turn and turn[1]


def head_text(tree: Tree, statement: Statement) -> str:
    return tree.excerpt(statement.first, statement.head_end).removesuffix(";")


def history(tree: Tree, name: str, field: str) -> History:
    """Every declaration of and assignment to a record's field, in the order in which they take effect."""
    record = tree.record(name)
    if field not in record.shape.index:
        raise tree.unknown(f"field of '{name}'", field, record.shape.index)
    all_writes, width = Writes(tree.index), width_of(record, field)
    writes, origins = all_writes.of(record, field), Origins(tree.index, all_writes, record)
    assignments = []
    for write, kept in zip(writes, surviving_bits(writes, width), strict=True):
        is_partial = width and kept not in (0, write.mask & (1 << width) - 1)
        statement = tree.index.statement(write.statement)
        behind = origins.arguments_behind([(write.item.first, write.item.end)] if kept else [])
        assignments.append(
            Assignment(
                write_text(tree, write),
                tree.location(write.item.at),
                "" if statement.kind == "let" else readable(statement.title),
                kept != 0,
                bit_ranges(bits_of(kept)) if is_partial else None,
                [
                    Argument(each.full_name, tree.excerpt(*span), tree.location(span[0]))
                    for each, span in behind
                ],
            )
        )
    position = record.shape.index[field]
    return History(
        name, field, record.shape.types[position].name, shown(record.values[position]), assignments
    )


def write_text(tree: Tree, write: Write) -> str:
    return "let " * (write.item.kind == "let") + tree.excerpt(write.item.first, write.item.end)
