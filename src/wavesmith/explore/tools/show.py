"""`td show`: what a record holds, how it came to be, and which assignment gave a field its value."""

from __future__ import annotations

import fnmatch
import glob
from collections.abc import Iterable
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.display import bit_ranges, shown
from wavesmith.explore.model.assignments import Writes, bits_of, surviving_bits, width_of
from wavesmith.explore.model.backend_view import records_within
from wavesmith.explore.model.evaluated import Tree, UnknownNameError
from wavesmith.explore.model.origins import Origins
from wavesmith.tablegen.limits import room_to_work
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


class Argument(NamedTuple):
    """What is written for a template argument, a variable, a field or an anonymous record."""

    name: str
    text: str
    location: Location


class Trace(NamedTuple):
    """`steps` lead from the outermost statement in to the `def`. `anonymous` explains the numbered
    records in its fields.
    """

    name: str
    classes: list[str]
    steps: list[Step]
    fields: list[Field]
    anonymous: list[Argument]


class Assignment(NamedTuple):
    """`within` names its class or def, and is empty for a `let ... in`.

    `won` says that the record has its value from this one; if only in part, `kept_bits` names that part.
    `arguments` follow a winner's value back through the arguments, variables and fields that it reads.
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
    anonymous: list[Argument]


@room_to_work()
def select(tree: Tree, pattern: str = "*", *classes: str) -> list[str]:
    """The names that match a glob, of the records that derive from all of `classes`, as they were defined."""
    names = tree.names
    for name in classes:
        if name not in tree.database.classes:
            raise tree.unknown("class", name, tree.database.classes)
        names = list(filter(set(tree.database.instances(name)).__contains__, names))
    return [name for name in map(readable, names) if fnmatch.fnmatchcase(name, pattern)]


@room_to_work()
def listed_records(tree: Tree, name: str, *classes: str) -> list[str]:
    """What `td show` lists for a glob, a class, a multiclass or a `defm`. Nothing for a record alone."""
    if name in tree.records and not classes:
        return []
    makers = tree.index.statements_named(name, "defm") + tree.index.statements_named(name, "multiclass")
    if name in tree.records:
        found = select(tree, glob.escape(name), *classes)
    elif name in tree.database.classes:
        found = select(tree, "*", name, *classes)
    elif makers:
        made = set(tree.names_of([row for each in makers for row in tree.index.products_within(each)]))
        found = [each for each in select(tree, "*", *classes) if each in made]
    elif glob.escape(name) != name:
        found = select(tree, name, *classes)
    elif symbols := [each for each in tree.index.symbols_named(name) if each.kind != "record"]:
        raise UnknownNameError(f"the {symbols[0].kind} '{name}' is no record; `td refs` finds it")
    else:
        raise tree.unknown("record", name, [*tree.names, *tree.database.classes])
    if not found:
        raise UnknownNameError(
            f"no record matches '{name}'" + "".join([f" of class {each}" for each in classes])
        )
    return found


def field_values(tree: Tree, names: Iterable[str], field: str) -> dict[str, str]:
    """The value of a field in each of the named records that has it."""
    records = [*map(tree.record, names)]
    values = {readable(each.name): shown(value) for each in records if (value := each.get(field))}
    if records and not values:
        raise tree.unknown("field of these records", field, records[0].shape.index)
    return values


@room_to_work()
def trace(tree: Tree, name: str) -> Trace:
    record, writes = tree.record(name), Writes(tree.index)
    fields = [
        Field(field, type.name, shown(value), tree.location(place))
        for (field, type, _), value, place in zip(
            record.shape.fields, record.values, writes.last_places(record), strict=True
        )
    ]
    steps = [
        Step(statement.kind, tree.head_text(statement), tree.location(place), shown(turn) if turn else None)
        for statement, place, turn in Origins(tree.index, writes).steps(record)
    ]
    if not steps:
        steps = [Step("value", _call_text(tree, record), tree.location(record.trail[0]))]
    classes = list(dict.fromkeys(lineage(record.parents)))
    return Trace(name, classes, steps, fields, _anonymous_in(tree, record.values))


def _anonymous_in(tree: Tree, values: Iterable[Value]) -> list[Argument]:
    held = [each for value in values for each in records_within(value) if each.is_anonymous]
    return [
        Argument(readable(each.name), _call_text(tree, each), tree.location(each.trail[0]))
        for each in dict.fromkeys(held)
    ]


def _call_text(tree: Tree, record: Def) -> str:
    """The `Class<...>` that made a record, or else the head of its `def`."""
    first, statement = record.trail[0], tree.index.statement_at(record.trail[0])
    if statement and statement.defines(record):
        return tree.head_text(statement)
    end, depth = first + 2, 1
    while depth and statement and end < statement.end:
        depth += {"<": 1, ">": -1}.get(tree.token(end), 0)
        end += 1
    return tree.excerpt(first, end)


@room_to_work()
def history(tree: Tree, name: str, field: str) -> History:
    """Every declaration of and assignment to a record's field, in the order in which they take effect."""
    record = tree.record(name)
    if field not in record.shape.index:
        raise tree.unknown(f"field of '{name}'", field, record.shape.index)
    all_writes, width = Writes(tree.index), width_of(record, field)
    writes, origins = all_writes.of(record, field), Origins(tree.index, all_writes)
    assignments = []
    for write, kept in zip(writes, surviving_bits(writes, width), strict=True):
        is_partial = width and kept not in (0, write.mask & (1 << width) - 1)
        statement = tree.index.statement(write.statement)
        arguments = [
            Argument(readable(symbol.full_name), tree.excerpt(*span), tree.location(span[0]))
            for symbol, span in origins.behind(record, [write.span] if kept else [])
        ]
        assignments.append(
            Assignment(
                ("let " if write.item.kind == "let" else "") + tree.excerpt(*write.span),
                tree.location(write.item.at),
                "" if statement.kind == "let" else readable(statement.title),
                kept != 0,
                bit_ranges(bits_of(kept)) if is_partial else None,
                arguments,
            )
        )
    position = record.shape.index[field]
    type, value = record.shape.types[position], record.values[position]
    return History(name, field, type.name, shown(value), assignments, _anonymous_in(tree, [value]))
