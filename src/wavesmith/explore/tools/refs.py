"""`td refs`: everything that a name can mean, with where each is defined and used."""

from __future__ import annotations

import re
from itertools import compress, count
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.index.outline import Role, Statement, Symbol, Use
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.model.patterns import SelectionPattern, selection_patterns
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import as_source, readable
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Def

_BLOCKS = ("let", "foreach", "if", "defset")
_OVERRIDES = (Role.ASSIGNMENT, Role.REDECLARATION)


class Reference(NamedTuple):
    """`within` names the class, multiclass, def or defm that it stands in, if any."""

    role: str
    location: Location
    within: str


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


@room_to_work()
def references(tree: Tree, name: str) -> list[Meaning]:
    """`name` may be qualified, as `Class.field`, `Record.field` or `Class:argument`."""
    meanings = [_of_record(tree, tree.record(name))] if name in tree.records else []
    meanings += [_of_symbol(tree, symbol) for symbol in _symbols(tree, name) if symbol.kind != "record"]
    meanings += [_of_defm(tree, statement) for statement in tree.index.statements_named(name, "defm")]
    if not meanings:
        raise tree.unknown("record, class, field or variable", name, {*tree.index.symbol_names, *tree.names})
    return meanings


def _symbols(tree: Tree, name: str) -> list[Symbol]:
    qualified = re.fullmatch(r"(.+?)(?:\.|::?)(\w+)", name)
    if qualified is None:
        return tree.index.symbols_named(name)
    owner, member = qualified.groups()
    ancestors, body = tree.with_ancestors([owner]), range(0)
    if record := tree.database.defs.get(as_source(owner)):
        ancestors.update(lineage(record.parents))
        if statement := tree.index.statement_at(record.trail[0]):
            body = range(statement.first, statement.end)
    return [
        each
        for each in tree.index.symbols_named(member)
        if each.owner == owner or (each.kind == "field" and (each.owner in ancestors or each.at in body))
    ]


def _reference(tree: Tree, place: int, role: object) -> Reference:
    titles = [each.title for each in tree.index.statements_over(place) if each.kind not in _BLOCKS]
    return Reference(str(role), tree.location(place), readable(" in ".join(titles)))


def _references(tree: Tree, uses: list[Use]) -> list[Reference]:
    """A file that is included twice has two places for each token, but is listed once."""
    return list(dict.fromkeys([_reference(tree, use.at, use.role) for use in uses]))


def _defined_at(tree: Tree, kind: str, name: str, place: int) -> Meaning:
    return Meaning(kind, readable(name), [_reference(tree, place, "definition")], [], [], [], [], [], [], [])


def _of_defm(tree: Tree, defm: Statement) -> Meaning:
    meaning = _defined_at(tree, "defm", defm.name, defm.first + 1)
    meaning.records.extend(tree.names_of(tree.index.products(defm)))
    return meaning


def _of_symbol(tree: Tree, symbol: Symbol) -> Meaning:
    meaning = _defined_at(tree, symbol.kind, symbol.full_name, symbol.at)
    uses, overriding = tree.index.references_to(symbol.number), _OVERRIDES if symbol.kind == "field" else ()
    meaning.references.extend(_references(tree, [use for use in uses if use.role not in overriding]))
    meaning.overrides.extend(_references(tree, [use for use in uses if use.role in overriding]))
    if symbol.kind == "class":
        meaning.derived_classes.extend(_descendants(tree, symbol.name))
        meaning.records.extend(map(readable, tree.database.instances(symbol.name)))
    elif symbol.kind == "multiclass":
        (statement,) = tree.index.statements_named(symbol.name, "multiclass")
        meaning.records.extend(tree.names_of(tree.index.products_within(statement)))
    return meaning


def _descendants(tree: Tree, name: str) -> list[str]:
    found, wave = set[str](), {name}
    while wave := {child for each in wave for child in tree.subclasses.get(each, ())} - found:
        found |= wave
    return list(filter(found.__contains__, tree.database.classes))


def _of_record(tree: Tree, record: Def) -> Meaning:
    index, row = tree.index, tree.rows[record.name]
    own, *outer = places(record.trail)
    meaning = _defined_at(tree, "record", record.name, own)
    meaning.definitions.extend([_reference(tree, place, "instantiation") for place in outer])
    if (symbol := index.global_symbol(record.name, "record")) is not None:
        meaning.references.extend(_references(tree, index.references_to(symbol)))
    meaning.used_by.extend(tree.names_of(index.holders(row)))
    if "Instruction" in lineage(record.parents):
        meaning.patterns.extend(selection_patterns(tree, record))
        alike = compress(count(), map(index.operand_lists[row].__eq__, index.operand_lists))
        meaning.same_operands.extend(tree.names_of(set(alike) - {row}))
    return meaning
