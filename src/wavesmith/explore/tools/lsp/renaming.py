"""Renaming by meaning. It refuses wherever the tree might mean something else afterwards."""

from __future__ import annotations

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.index.outline import NOWHERE, Role, Symbol
from wavesmith.explore.tools.lsp.cursor import Cursor
from wavesmith.explore.tools.lsp.navigation import uses_of_word
from wavesmith.tablegen.parsing.value_parser import is_identifier


class RenameError(WavesmithError):
    """A rename that might change what the tree means."""


def renamed_places(cursor: Cursor) -> list[int]:
    """Every token that must change with the word, or `RenameError` if the name is also made in other ways."""
    uses, name, tree = uses_of_word(cursor), cursor.word, cursor.tree
    if not cursor.symbols():
        raise RenameError("only a class, multiclass, record, field, argument or variable can be renamed")
    if not any(use.role is Role.DEFINITION for use in uses):
        raise RenameError(f"'{name}' is not written out where it is defined")
    if lookup := next((use for use in uses if use.role is Role.LOOKUP), None):
        raise RenameError(f"'{name}' is also found from a string, by the !cast at {tree.location(lookup.at)}")
    return [use.at for use in uses]


def check_new_name(cursor: Cursor, new_name: str) -> None:
    if not is_identifier(new_name):
        raise RenameError(f"'{new_name}' cannot be a name")
    if new_name != cursor.word and any(_is_taken(cursor, each, new_name) for each in cursor.symbols()):
        raise RenameError(f"'{new_name}' is already in use")


def _is_taken(cursor: Cursor, symbol: Symbol, name: str) -> bool:
    """A local's new name must be new in its scope, and any other name new in the whole tree."""
    if name == "NAME":
        return True
    namesakes = cursor.index.symbols_named(name)
    if symbol.until == NOWHERE:
        return bool(namesakes) or name in cursor.tree.database.defs
    statement = cursor.index.statement_at(symbol.at)
    scope = range(statement.first if statement else symbol.at, symbol.until)
    return name in map(cursor.tree.token, scope) or bool(cursor.among_locals(namesakes))
