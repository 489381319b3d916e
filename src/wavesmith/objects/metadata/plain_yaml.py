"""Reads the YAML that nearly all metadata is written in, ten times as fast as PyYAML's events can be had.

That is one `key: value` or `- value` on a line, where a value may be a flat `[...]` or `{...}`. Lines repeat,
so each distinct one is taken apart once. Anything else, and any mistake, is left to PyYAML.
"""

from __future__ import annotations

import re

from wavesmith.objects.metadata import DEEPEST_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # From a key and the text of its scalar to the value.
    Typer = Callable[[str, str], Any]
    # The columns of the dash (or -1) and of what follows it, the key (or ""), and the value.
    Line = tuple[int, int, str, Any]

_KEY = r"(?:\.[a-z]|[a-z]+\.)[\w.]{0,200}"
_SCALAR = r"""[\w.$](?:[\w.$*+-]|:(?=[\w+-])| +(?=[\w.$*]))*+|'[ -&(-~]+'|"[ !#-\[\]-~]+\""""
_LINE = rf"(?a)( *)(- +)?(?:({_KEY}):(?: +|$))?(?:({_SCALAR})|\[([^][]*)\]|\{{([^{{}}]*)\}})?(?: +#[ -~]*)? *"
_NOTHING = object()
_BLANK: Line = (-1, -1, "", _NOTHING)


class _NotPlain(Exception):
    pass


class _Lines(dict[str, "Line"]):
    def __init__(self, typed: Typer) -> None:
        self._typed = typed
        self._match = re.compile(_LINE).fullmatch

    def __missing__(self, text: str) -> Line:
        found = self._match(text)
        if not found or text.startswith("..."):
            raise _NotPlain
        indent, dash, key, scalar, items, pairs = found.groups()
        key, value = key or "", _NOTHING
        if scalar:
            value = self._scalar(key, scalar)
        elif items is not None:
            value = [self._scalar("", each) for each in _flow_items(items, _SCALAR)]
        elif pairs is not None:
            entries = [each.split(": ", 1) for each in _flow_items(pairs, f"{_KEY}: +(?:{_SCALAR})")]
            value = {name: self._scalar(name, each.lstrip(" ")) for name, each in sorted(entries)}
            if len(value) < len(entries):
                raise _NotPlain
        if key or (dash and value is not _NOTHING):
            self[text] = len(indent) if dash else -1, len(indent) + len(dash or ""), key, value
        elif dash or value is not _NOTHING:
            raise _NotPlain
        return self.setdefault(text, _BLANK)

    def _scalar(self, key: str, text: str) -> Any:
        return self._typed(key, text[1:-1] if text[0] in "'\"" else text)


def _flow_items(text: str, pattern: str) -> list[str]:
    items = [each.strip(" ") for each in text.split(",")] if text.strip(" ") else []
    if not all(map(re.compile(pattern, re.ASCII).fullmatch, items)):
        raise _NotPlain
    return items


def read_plain(lines: list[str], typed: Typer) -> dict[str, Any] | None:
    """The document with its keys in order, or None if it is not plain. Equal lines share their values."""
    first, last = 0, len(lines)
    while first < last and not lines[first].strip(" "):
        first += 1
    while first < last and not lines[last - 1].strip(" "):
        last -= 1
    if first < last:
        first += lines[first].rstrip(" ") == "---"
        last -= lines[last - 1].rstrip(" ") == "..."
    try:
        return _document(
            [line for line in map(_Lines(typed).__getitem__, lines[first:last]) if line is not _BLANK]
        )
    except _NotPlain:
        return None


def _document(lines: list[Line]) -> dict[str, Any]:
    if not lines:
        raise _NotPlain
    root: dict[str, Any] = {}
    mappings = [root]
    # The open collections, innermost last. A list counts as half a column deeper than its dashes, as it may
    # have them in the column of its key.
    stack: list[tuple[float, Any]] = []
    depth: float = lines[0][1]
    top: Any = root
    waiting = ""
    for dash, column, key, value in lines:
        wanted = column if dash < 0 else dash + 0.5
        if waiting:
            if wanted <= depth or len(stack) > DEEPEST_NESTING - 4:
                raise _NotPlain
            stack.append((depth, top))
            top[waiting] = top = {} if dash < 0 else []
            depth, waiting = wanted, ""
            if dash < 0:
                mappings.append(top)
        while wanted != depth:
            if wanted > depth or not stack:
                raise _NotPlain
            depth, top = stack.pop()
        if dash >= 0:
            if not key:
                top.append(value)
                continue
            stack.append((depth, top))
            top.append(top := {})
            mappings.append(top)
            depth = column
        if key in top:
            raise _NotPlain
        top[key] = value
        if value is _NOTHING:
            waiting = key
    if waiting:
        raise _NotPlain
    for mapping in mappings:
        if (keys := sorted(mapping)) != list(mapping):
            for key in keys:
                mapping[key] = mapping.pop(key)
    return root
