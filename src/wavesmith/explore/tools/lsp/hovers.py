"""What the editor shows under the mouse: evaluated values, as TableGen text."""

from __future__ import annotations

import re
from collections.abc import Iterator

from wavesmith.diagnostics import counted
from wavesmith.explore.display import shortened, shown_briefly, some_of
from wavesmith.explore.index.outline import Symbol
from wavesmith.explore.model.assignments import Writes
from wavesmith.explore.tools.lsp.cursor import Cursor
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.values import Def

_MOST_FIELDS = 30
_MOST_SAMPLES = 200
_MOST_VALUES = 8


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
    yield f"def {readable(record.name)} : {parents} {{" if parents else f"def {readable(record.name)} {{"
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
        yield f"{declared}  // {symbol.kind}" + (f" of {readable(symbol.owner)}" if symbol.owner else "")
    if symbol.kind == "class":
        yield f"// {counted(len(tree.database.instances(symbol.name)), 'record')}"
    elif symbol.kind == "field":
        yield from _field_values(cursor, symbol)
    elif (value := cursor.index.variable_values.get(symbol.number)) is not None:
        yield f"// = {value}"


def _field_values(cursor: Cursor, field: Symbol) -> Iterator[str]:
    """The values that it ends up with in the records that this very statement reaches."""
    tree, statements = cursor.tree, cursor.statements()
    subject = re.search(r"\b(\w++)\.\Z", cursor.before)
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
    for text, holders in list(by_value.items())[:_MOST_VALUES]:
        yield f"// = {text} in {some_of(holders, 2)}"
    if len(by_value) > _MOST_VALUES or len(names) > _MOST_SAMPLES:
        yield f"// (a sample of {counted(len(names), 'record')})"
