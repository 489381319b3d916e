"""Writes metadata as the YAML of an `.amdgpu_metadata` block."""

from __future__ import annotations

import re

from wavesmith.objects import metadata
from wavesmith.objects.metadata.scalars import TEXT_KEYS, Scalars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Writer:
    """Writes documents that `yaml_reader` reads back unchanged. TypeError for what it cannot."""

    def __init__(self) -> None:
        self._scalars = Scalars()
        self._spellings: dict[str, str] = {}

    def write(self, document: Any) -> str:
        lines: list[str] = []
        self._block(document, "", "", lines)
        return "".join(lines)

    def _block(self, value: Any, first: str, indent: str, lines: list[str]) -> None:
        """`first` starts the first line, and `indent` the others."""
        if len(indent) > 2 * metadata.DEEPEST_NESTING - 2:
            raise TypeError("too deeply nested")
        if type(value) is dict and value:
            if list(value) != sorted(value):
                raise TypeError("keys out of order")
            for key, item in value.items():
                if type(item) in (dict, list) and item and not _is_flat(item):
                    lines.append(f"{first}{self._inline(key)}:\n")
                    self._block(item, f"{indent}  ", f"{indent}  ", lines)
                else:
                    lines.append(f"{first}{self._inline(key)}: {self._inline(item, key in TEXT_KEYS)}\n")
                first = indent
        elif type(value) is list and value:
            for item in value:
                self._block(item, f"{first}- ", f"{indent}  ", lines)
                first = indent
        else:
            lines.append(f"{first}{self._inline(value)}\n")

    def _inline(self, value: Any, as_text: bool = False) -> str:
        kind = type(value)
        if kind is str:
            if value not in self._spellings:
                self._spellings[value] = self._text(value)
            return self._spellings[value]
        if kind is list:
            return f"[{', '.join(map(self._inline, value))}]"
        if as_text or kind not in (int, bool, float, dict, type(None)):
            raise TypeError(kind.__name__)
        return "!nil ''" if value is None else repr(value).lower()

    def _text(self, text: str) -> str:
        tag = "" if text and type(self._scalars[text]) is str else "!str "
        if re.fullmatch(r"(?a)(?!\.\.\.|\.end_)[\w.$](?:[\w.$ -]*[\w.$])?", text):
            return tag + text
        if re.search("[\ud800-\udfff]", text):
            raise TypeError("not UTF-8")
        # Only double quotes hide comment marks from llvm-mc.
        escaped = re.sub(r'[^ -~]|["\\]', _escape, text)
        return f'{tag}"{escaped}"'


def _is_flat(value: Any) -> bool:
    return type(value) is list and all(type(item) is int for item in value)


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if char in '"\\':
        return f"\\{char}"
    return f"\\x{ord(char):02x}" if char.isascii() else f"\\U{ord(char):08x}"
