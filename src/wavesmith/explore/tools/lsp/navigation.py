"""Definitions, references and the search for a name. Each gives places in the evaluated text."""

from __future__ import annotations

import os
import re

from wavesmith.explore.index.outline import Role, Use
from wavesmith.explore.tools.lsp.cursor import Cursor, is_global
from wavesmith.explore.tools.lsp.snapshot import Snapshot
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable

_MOST_PLACES = 200


def definitions(cursor: Cursor) -> list[int]:
    """For a record from a multiclass, each `defm` from the outermost in, and then the `def`."""
    if records := cursor.records():
        found = [place for record in records[:_MOST_PLACES] for place in places(record.trail)[::-1]]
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
    for name in names[:_MOST_PLACES]:
        found += [
            (name, each.kind, each.at)
            for each in index.symbols_named(name)
            if is_global(each) and each.kind != "record"
        ]
        found += [(readable(name), "record", places(defs[name].trail)[-1])] if name in defs else []
    return found


def uses_of_word(cursor: Cursor) -> list[Use]:
    index = cursor.index
    of_records = [index.global_symbol(record.name, "record") for record in cursor.records()]
    family = {number for number in of_records if number is not None} or {
        each.number for symbol in cursor.symbols() for each in index.family_of(symbol)
    }
    return sorted({use for number in family for use in index.uses_of(number)})


def references(cursor: Cursor, *, with_definitions: bool) -> list[int]:
    found = {use.at for use in uses_of_word(cursor) if use.role is not Role.DEFINITION}
    return sorted(found.union(definitions(cursor)) if with_definitions else found)
