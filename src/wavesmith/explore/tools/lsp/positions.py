"""Between an editor's positions, which count the units of its encoding, and ours, which count bytes."""

from __future__ import annotations

import re
from functools import lru_cache

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from wavesmith.explore.tools.lsp.snapshot import Spot
from wavesmith.tablegen.source import readable

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


@lru_cache(maxsize=64)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def line_of(text: str, number: int) -> str:
    """Empty past the end."""
    return "".join(_lines(text)[number : number + 1])


def range_of(spot: Spot, text: str, codec: PositionCodec) -> lsp.Range:
    line, columns = line_of(text, spot.line), [spot.start, spot.end]
    if not line.isascii():
        columns = [codec.client_num_units(readable(line[:each])) for each in columns]
    return lsp.Range(*[lsp.Position(spot.line, each) for each in columns])


def _before(position: lsp.Position, line: str, codec: PositionCodec) -> str:
    return line[
        : codec.position_from_client_units([f"{line}\n"], lsp.Position(0, position.character)).character
    ]


def column_of(position: lsp.Position, text: str, codec: PositionCodec) -> int:
    return len(_before(position, readable(line_of(text, position.line)), codec).encode())


def edited(source: str, change: lsp.TextDocumentContentChangeEvent, codec: PositionCodec) -> str:
    if isinstance(change, lsp.TextDocumentContentChangeWholeDocument):
        return change.text
    lines = list(_LINE.finditer(source))

    def offset(position: lsp.Position) -> int:
        if position.line >= len(lines):
            return len(source)
        return lines[position.line].start() + len(_before(position, lines[position.line][1], codec))

    return source[: offset(change.range.start)] + change.text + source[offset(change.range.end) :]
