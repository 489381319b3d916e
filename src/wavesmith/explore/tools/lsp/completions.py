"""The names that can stand at the cursor."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from wavesmith.explore.index.outline import Symbol
from wavesmith.explore.tools.lsp.cursor import Cursor, is_global
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.parsing.value_parser import KEYWORDS, is_identifier

MOST_COMPLETIONS = 300
_AFTER_COLON = re.compile(
    r"\b(class|multiclass|def|defm)\b[^;{}:]*+:(?:[^;{}<>]++|<(?:[^<>;]++|<[^<>;]*+>)*+>)*+\Z"
)
_AFTER_LET = re.compile(r"\blet\s+(?:[^;{}]*,\s*)?\Z")


class Completion(NamedTuple):
    name: str
    kind: str
    detail: str = ""


def completions(cursor: Cursor) -> list[Completion]:
    """The best first: those that start with what was typed, and locals before globals."""
    if not cursor.is_in_code or cursor.before.endswith("$"):
        return []
    typed = cursor.typed.lower()
    best: dict[str, Completion] = {}
    for each in sorted(_candidates(cursor, typed), key=lambda each: not each.name.lower().startswith(typed)):
        if is_identifier(each.name) or each.kind in ("keyword", "operator"):
            best.setdefault(each.name, each)
        if len(best) == MOST_COMPLETIONS:
            break
    return list(best.values())


def _candidates(cursor: Cursor, typed: str) -> list[Completion]:
    """Those that contain what was typed, of the kinds that the code before the cursor allows."""
    if cursor.before.endswith("!"):
        return [Completion(name, "operator") for name in OPERATORS if typed in name and name.isalpha()]
    index = cursor.index
    symbols = [
        index.symbol(number) for number, name in enumerate(index.symbol_names) if typed in name.lower()
    ]
    if cursor.before.endswith("."):
        return _offered(cursor.among_members(symbols))
    if _AFTER_LET.search(cursor.before):
        fields = [each for each in symbols if each.kind == "field"]
        return _offered(cursor.among_locals(fields) or fields)
    if head := _AFTER_COLON.search(cursor.before):
        kinds = {"multiclass": ["multiclass"], "defm": ["multiclass", "class"]}.get(head[1], ["class"])
        return _offered([each for each in symbols if each.kind in kinds])
    return [
        *_offered(cursor.among_locals(symbols)),
        *_offered([each for each in symbols if is_global(each) and each.kind != "record"]),
        *[Completion(word, "keyword") for word in sorted(KEYWORDS) if typed in word],
        *[Completion(name, "record") for name in _record_names(cursor.tree.names, typed)],
    ]


def _offered(symbols: list[Symbol]) -> list[Completion]:
    return [Completion(each.name, each.kind, each.type) for each in symbols]


def _record_names(names: list[str], typed: str) -> Iterator[str]:
    """As many as can be offered of those that start with what was typed, and of those that contain it."""
    for matches in (str.startswith, str.__contains__):
        found = (name for name in names if matches(name.lower(), typed) and not name.startswith("anonymous_"))
        yield from islice(found, MOST_COMPLETIONS)
