"""`td refs`: everything that a name can mean, with where each is defined and used."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import compress
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.display import shown
from wavesmith.explore.index.outline import Role, Symbol, Use
from wavesmith.explore.model.evaluated import Tree
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import as_source, readable
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Dag, Def, List, Value


class Reference(NamedTuple):
    """`within` names the class, multiclass, def or defm that it stands in, if any."""

    role: str
    location: Location
    within: str


class SelectionPattern(NamedTuple):
    record: str
    source: str
    result: str
    location: Location


class Meaning(NamedTuple):
    """One thing that bears the name. The lists that do not apply to its kind are empty.

    `records` are a class's instances, or what a multiclass or `defm` defines. `used_by` are the records whose
    evaluated fields mention a record, however it got there.
    """

    kind: str
    name: str
    definitions: list[Reference]
    references: list[Reference]
    overrides: list[Reference]
    derived_classes: list[str]
    records: list[str]
    used_by: list[str]
    patterns: list[SelectionPattern]
    same_operands: list[str]


def references(tree: Tree, name: str) -> list[Meaning]:
    """`name` may be qualified, as `Class.field`, `Record.field` or `Class:argument`."""
    meanings = [_record(tree, tree.record(name))] if name in tree.records else []
    meanings += [_symbol(tree, symbol) for symbol in _symbols(tree, name) if symbol.kind != "record"]
    for statement in tree.index.statements_named(name, "defm"):
        made = _names(tree, tree.index.products(statement))
        meanings.append(
            _meaning("defm", name, [_reference(tree, statement.first + 1, "definition")], records=made)
        )
    if not meanings:
        raise tree.unknown("record, class, field or variable", name, {*tree.index.symbol_names, *tree.names})
    return meanings


def _meaning(kind: str, name: str, definitions: list[Reference], **lists: object) -> Meaning:
    return Meaning._make([kind, name, definitions, *(lists.get(field, []) for field in Meaning._fields[3:])])


def _names(tree: Tree, rows: Iterable[int]) -> list[str]:
    return [readable(tree.names[row]) for row in sorted(set(rows))]


def _symbols(tree: Tree, name: str) -> list[Symbol]:
    qualified = re.fullmatch(r"(.+?)(?:\.|::?)(\w+)", name)
    if qualified is None:
        return tree.index.symbols_named(name)
    owner, member = qualified.groups()
    owners = {owner}
    if owner in tree.database.classes:
        owners.update(lineage(tree.database.classes[owner].parents))
    if record := tree.database.defs.get(as_source(owner)):
        statement = tree.index.statement_at(record.trail[0])
        owners.update(lineage(record.parents))
    else:
        statement = None
    return [
        symbol
        for symbol in tree.index.symbols_named(member)
        if symbol.owner == owner
        or (
            symbol.kind == "field"
            and (symbol.owner in owners or (statement and statement.first < symbol.at < statement.end))
        )
    ]


def _reference(tree: Tree, place: int, role: object) -> Reference:
    statement = tree.index.statement_at(place)
    holders = [
        each
        for each in ([statement, *tree.index.around(statement)] if statement else [])
        if each.kind not in _BLOCKS
    ]
    return Reference(str(role), tree.location(place), readable(" in ".join([each.title for each in holders])))


_BLOCKS = ("let", "foreach", "if", "defset")
_OVERRIDES = (Role.ASSIGNMENT, Role.REDECLARATION)


def _all(tree: Tree, uses: list[Use]) -> list[Reference]:
    """A file that is included twice has two places for each token, but is listed once."""
    return list(dict.fromkeys([_reference(tree, use.at, use.role) for use in uses]))


def _symbol(tree: Tree, symbol: Symbol) -> Meaning:
    uses = [use for use in tree.index.uses_of(symbol.number) if use.role is not Role.DEFINITION]
    overrides = [use for use in uses if symbol.kind == "field" and use.role in _OVERRIDES]
    derived, records = [], []
    if symbol.kind == "class":
        derived = [
            name for name, each in tree.database.classes.items() if symbol.name in lineage(each.parents)
        ]
        records = [readable(name) for name in tree.database.instances(symbol.name)]
    elif symbol.kind == "multiclass":
        (statement,) = tree.index.statements_named(symbol.name, "multiclass")
        records = _names(
            tree,
            [
                row
                for each in tree.index.statements(statement.first, statement.end)
                for row in tree.index.products(each)
            ],
        )
    return _meaning(
        symbol.kind,
        readable(symbol.full_name),
        [_reference(tree, symbol.at, "definition")],
        references=_all(tree, [use for use in uses if symbol.kind != "field" or use.role not in _OVERRIDES]),
        overrides=_all(tree, overrides),
        derived_classes=derived,
        records=records,
    )


def _record(tree: Tree, record: Def) -> Meaning:
    index, row = tree.index, tree.rows[record.name]
    own, *outer = places(record.trail)
    symbols = [symbol for symbol in index.symbols_named(record.name) if symbol.kind == "record"]
    uses = [
        use for symbol in symbols for use in index.uses_of(symbol.number) if use.role is not Role.DEFINITION
    ]
    patterns, siblings = [], []
    if "Instruction" in lineage(record.parents):
        patterns = selection_patterns(tree, record)
        first = index.operand_lists[row]
        siblings = [
            each
            for each in compress(range(len(tree.names)), map(first.__eq__, index.operand_lists))
            if each != row
        ]
    return _meaning(
        "record",
        readable(record.name),
        [_reference(tree, own, "definition"), *(_reference(tree, place, "instantiation") for place in outer)],
        references=_all(tree, uses),
        used_by=_names(tree, index.holders(row)),
        patterns=patterns,
        same_operands=_names(tree, siblings),
    )


def selection_patterns(tree: Tree, instruction: Def) -> list[SelectionPattern]:
    """Its own `Pattern`, and each `Pattern` record that has it in its result."""
    found = []
    own = instruction.get("Pattern")
    if isinstance(own, List) and own.items:
        found.append((instruction, ", ".join(map(shown, own.items)), shown(instruction)))
    for row in sorted(tree.index.holders(tree.rows[instruction.name])):
        holder = tree.database.defs[tree.names[row]]
        source, results = holder.get("PatternToMatch"), holder.get("ResultInstrs")
        if source and isinstance(results, List) and _mentions(results, instruction):
            found.append((holder, shown(source), ", ".join(map(shown, results.items))))
    return [
        SelectionPattern(shown(record), source, result, tree.location(places(record.trail)[-1]))
        for record, source, result in found
    ]


def _mentions(value: Value, record: Def) -> bool:
    return value is record or (
        isinstance(value, Dag | List) and any(_mentions(part, record) for part in value.parts())
    )
