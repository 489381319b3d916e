"""Definitions, references, hovers, completions and renames. Each gives places in the evaluated text."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.display import counted, shortened, shown_briefly, some_of
from wavesmith.explore.index.outline import Role, Symbol, Use
from wavesmith.explore.model.assignments import Writes
from wavesmith.explore.tools.lsp.cursor import Cursor, is_global
from wavesmith.explore.tools.lsp.snapshot import Snapshot
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.parsing.value_parser import KEYWORDS, is_identifier
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.values import Def

MOST_COMPLETIONS = 300
_MOST_FIELDS = 30
_MOST_SAMPLES = 200
_AFTER_COLON = re.compile(r"\b(class|multiclass|def|defm)\b[^;{}:]*:(?:[^;{}<>]|<(?:[^<>;]|<[^<>;]*>)*>)*\Z")
_AFTER_LET = re.compile(r"\blet\s+(?:[^;{}]*,\s*)?\Z")


class RenameError(WavesmithError):
    """A rename that might change what the tree means."""


class Completion(NamedTuple):
    name: str
    kind: str
    detail: str = ""


def definitions(cursor: Cursor) -> list[int]:
    """For a record from a multiclass, each `defm` from the outermost in, and then the `def`."""
    if records := cursor.records():
        found = [place for record in records[:_MOST_SAMPLES] for place in places(record.trail)[::-1]]
    else:
        found = [symbol.at for symbol in cursor.symbols()]
    return list(dict.fromkeys(found))


def included_path(cursor: Cursor) -> str | None:
    """On the line of an `include`, the file that it reads."""
    name = re.match(r'\s*include\s*"(.*?)"', readable(cursor.line))
    path = name and cursor.tree.database.includes.get(name[1])
    return os.path.realpath(path) if path else None


def search(snapshot: Snapshot, query: str) -> list[tuple[str, str, int]]:
    """The name, kind and place of each global that has the query in its name, the shortest first."""
    index, defs, query = snapshot.index, snapshot.tree.database.defs, query.lower()
    names = sorted(
        {name for name in (*index.symbol_names, *defs) if query in name.lower()},
        key=lambda name: (len(name), name),
    )
    found = []
    for name in names[:_MOST_SAMPLES]:
        found += [
            (name, each.kind, each.at)
            for each in index.symbols_named(name)
            if is_global(each) and each.kind != "record"
        ]
        found += [(readable(name), "record", places(defs[name].trail)[-1])] if name in defs else []
    return found


def _uses(cursor: Cursor) -> list[Use]:
    index = cursor.index
    of_records = {index.global_symbol(record.name, "record") for record in cursor.records()} - {None}
    family = of_records or {each.number for symbol in cursor.symbols() for each in index.family_of(symbol)}
    return sorted({use for number in family if number is not None for use in index.uses_of(number)})


def references(cursor: Cursor, *, with_definitions: bool) -> list[int]:
    found = {use.at for use in _uses(cursor) if use.role is not Role.DEFINITION}
    return sorted(found.union(definitions(cursor)) if with_definitions else found)


def hover(cursor: Cursor) -> str:
    """TableGen text, or nothing."""
    records, symbols = cursor.records(), cursor.symbols()
    if len(records) == 1:
        return "\n".join(_record_lines(cursor, records[0]))
    if records:
        names = [readable(each.name) for each in records]
        return f"// makes {counted(len(names), 'record')}: {some_of(names, 12)}"
    return "\n".join(_symbol_lines(cursor, symbols[0])) if symbols else ""


def _record_lines(cursor: Cursor, record: Def) -> Iterator[str]:
    """Of a large record, the fields that were set last, since the others mostly hold defaults."""
    by_place = sorted(zip(Writes(cursor.index).last_places(record), record.shape.index, strict=True))
    chosen = {name for _, name in by_place[-_MOST_FIELDS:]}
    parents = ", ".join([each.name for each in record.parents])
    yield f"def {readable(record.name)}{f' : {parents}' * bool(parents)} {{"
    for (name, type, _), value in zip(record.shape.fields, record.values, strict=True):
        if name in chosen:
            yield f"  {type} {name} = {shown_briefly(value, 300)};"
    if rest := len(record.values) - len(chosen):
        yield f"  // and {rest:,} more"
    yield "}"


def _symbol_lines(cursor: Cursor, symbol: Symbol) -> Iterator[str]:
    tree, statement = cursor.tree, cursor.index.statement_at(symbol.at)
    if statement and statement.at == symbol.at and symbol.name != "NAME":
        yield shortened(tree.head_text(statement), 400)
    else:
        items = [item for item in (statement.items if statement else ()) if item.at == symbol.at]
        declared = (
            shortened(tree.excerpt(items[0].first, items[0].end)) if items else f"{symbol.type} {symbol.name}"
        )
        yield f"{declared}  // {symbol.kind}" + f" of {symbol.owner}" * bool(symbol.owner)
    if symbol.kind == "class":
        yield f"// {counted(len(tree.database.instances(symbol.name)), 'record')}"
    elif symbol.kind == "field":
        yield from _field_values(cursor, symbol)
    elif (value := cursor.index.variable_values.get(symbol.number)) is not None:
        yield f"// = {value}"


def _field_values(cursor: Cursor, field: Symbol) -> Iterator[str]:
    """The values that it ends up with in the records that this very statement reaches."""
    tree, statements = cursor.tree, cursor.statements()
    subject = re.search(r"(\w+)\.\Z", cursor.before)
    if subject:
        names = [subject[1]] if subject[1] in tree.database.defs else []
    elif statements and statements[0].kind == "class":
        names = tree.database.instances(statements[0].name)
    else:
        names = [tree.names[row] for each in statements[:1] for row in cursor.index.products_within(each)]
    by_value: dict[str, list[str]] = {}
    for name in names[:_MOST_SAMPLES]:
        if value := tree.database.defs[name].get(field.name):
            by_value.setdefault(shown_briefly(value), []).append(readable(name))
    for text, holders in list(by_value.items())[:8]:
        yield f"// = {text} in {some_of(holders, 2)}"
    if len(by_value) > 8 or len(names) > _MOST_SAMPLES:
        yield f"// (a sample of {counted(len(names), 'record')})"


def completions(cursor: Cursor) -> list[Completion]:
    """The best first: those that start with what was typed, and locals before globals."""
    if not cursor.is_in_code or cursor.before.endswith("$"):
        return []
    typed, index = cursor.typed.lower(), cursor.index

    symbols = [
        index.symbol(number) for number, name in enumerate(index.symbol_names) if typed in name.lower()
    ]
    words: list[Completion] = []
    if cursor.before.endswith("!"):
        symbols, words = (
            [],
            [Completion(name, "operator") for name in OPERATORS if typed in name and name.isalpha()],
        )
    elif cursor.before.endswith("."):
        symbols = cursor.among_members(symbols)
    elif _AFTER_LET.search(cursor.before):
        fields = [each for each in symbols if each.kind == "field"]
        symbols = cursor.among_locals(fields) or fields
    elif head := _AFTER_COLON.search(cursor.before):
        kinds = {"multiclass": ["multiclass"], "defm": ["multiclass", "class"]}.get(head[1], ["class"])
        symbols = [each for each in symbols if each.kind in kinds]
    else:
        symbols = cursor.among_locals(symbols) + [
            each for each in symbols if is_global(each) and each.kind != "record"
        ]
        words = [Completion(word, "keyword") for word in sorted(KEYWORDS) if typed in word]
        words += [Completion(name, "record") for name in _record_names(cursor.tree.names, typed)]
    found = [Completion(each.name, each.kind, each.type) for each in symbols] + words
    best: dict[str, Completion] = {}
    for each in sorted(found, key=lambda each: not each.name.lower().startswith(typed)):
        if is_identifier(each.name) or each.kind in ("keyword", "operator"):
            best.setdefault(each.name, each)
        if len(best) == MOST_COMPLETIONS:
            break
    return list(best.values())


def _record_names(names: list[str], typed: str) -> Iterator[str]:
    """As many as can be offered of those that start with what was typed, and of those that contain it."""
    for matches in (str.startswith, str.__contains__):
        found = (name for name in names if matches(name.lower(), typed) and not name.startswith("anonymous_"))
        yield from islice(found, MOST_COMPLETIONS)


def renamed_places(cursor: Cursor) -> list[int]:
    """Every token that must change with the word, or `RenameError` if the name is also made in other ways."""
    uses, name, tree = _uses(cursor), cursor.word, cursor.tree
    if not cursor.symbols():
        raise RenameError("only a class, multiclass, record, field, argument or variable can be renamed")
    if not any(use.role is Role.DEFINITION for use in uses):
        raise RenameError(f"'{name}' is not written out where it is defined")
    if lookup := next((use for use in uses if use.role is Role.LOOKUP), None):
        raise RenameError(f"'{name}' is also found from a string, by the !cast at {tree.location(lookup.at)}")
    return [use.at for use in uses]


def check_new_name(cursor: Cursor, new_name: str) -> None:
    """A local's new name must be new in its scope, and any other name new in the whole tree."""
    if not is_identifier(new_name):
        raise RenameError(f"'{new_name}' cannot be a name")
    for symbol in cursor.symbols() if new_name != cursor.word else ():
        if symbol.until > symbol.at:
            is_taken = new_name in map(cursor.tree.token, range(_scope_start(cursor, symbol), symbol.until))
            is_taken = is_taken or bool(cursor.among_locals(cursor.index.symbols_named(new_name)))
        else:
            is_taken = bool(cursor.index.symbols_named(new_name)) or new_name in cursor.tree.database.defs
        if is_taken or new_name == "NAME":
            raise RenameError(f"'{new_name}' is already in use")


def _scope_start(cursor: Cursor, symbol: Symbol) -> int:
    statement = cursor.index.statement_at(symbol.at)
    return statement.first if statement else symbol.at
