"""Checks on names: those that hide a record, and those that nothing uses."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from wavesmith.explore.index.outline import Role, is_plain
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint.finding import Suspicion
from wavesmith.tablegen.source import TOKEN

_RECORD_ROLES = (Role.DAG_OPERAND, Role.DAG_OPERATOR)


def shadowed_records(tree: Tree) -> Iterator[Suspicion]:
    """A dag takes any value, so nothing complains when `slc:$slc` gets the encoding bit and not the operand.

    A field that holds a record may well be meant, and so may a number with no `$name`.
    """
    for symbol in tree.index.symbols():
        if symbol.kind not in ("field", "argument", "variable") or not is_plain(symbol.type):
            continue
        if record := tree.database.defs.get(symbol.name):
            message = f"'{symbol.name}' is here the {symbol.kind} of type {symbol.type}, not the record"
            notes = (
                (f"the {symbol.kind} is declared here", symbol.at),
                ("the record is defined here", record.trail[0]),
            )
            uses = [use for use in tree.index.uses_of(symbol.number) if use.role in _RECORD_ROLES]
            yield from (Suspicion(message, use.at, notes) for use in uses)


def _words_of_other_roots(tree: Tree) -> set[str]:
    """In the files beside the root that it does not include, as R600's stand beside AMDGPU's."""
    own = {os.path.realpath(path) for path in tree.database.texts}
    root, words = tree.request.root.path, set[str]()
    for path in Path(root).parent.glob("*.td") if os.path.isfile(root) else ():
        if os.path.realpath(path) not in own:
            with contextlib.suppress(OSError):
                words.update(TOKEN.findall(tree.request.files.read(str(path))))
    return words


def unused_classes(tree: Tree) -> Iterator[Suspicion]:
    elsewhere = _words_of_other_roots(tree)
    for symbol in tree.index.symbols():
        if (
            symbol.kind in ("class", "multiclass")
            and symbol.name not in elsewhere
            and (statement := tree.index.statement_at(symbol.at))
        ):
            uses = [use for use in tree.index.uses_of(symbol.number) if use.role is not Role.REDECLARATION]
            if all(statement.first <= use.at < statement.end for use in uses):
                yield Suspicion(f"{symbol.kind} '{symbol.name}' is never used", symbol.at)


def unused_arguments(tree: Tree) -> Iterator[Suspicion]:
    for symbol in tree.index.symbols():
        if symbol.kind == "argument" and symbol.name != "NAME":
            uses = tree.index.uses_of(symbol.number)
            if all(use.role in (Role.DEFINITION, Role.NAMED_ARGUMENT) for use in uses):
                yield Suspicion(
                    f"the template argument '{symbol.name}' of '{symbol.owner}' is never used", symbol.at
                )
