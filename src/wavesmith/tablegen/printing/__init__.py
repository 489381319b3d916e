"""The printed forms of a database, as llvm-tblgen writes them.

A form is a list of parts. Each can be made apart from the others, so several cores can share them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from wavesmith.tablegen.database import Database
from wavesmith.tablegen.values import Def

Part = Callable[[], Iterable[bytes]]

_RECORDS_IN_A_PART = 512


def record_parts(database: Database, names: list[str], printed: Callable[[Def], bytes]) -> list[Part]:
    def part(start: int) -> list[bytes]:
        records = map(database.defs.__getitem__, names[start : start + _RECORDS_IN_A_PART])
        return [b"".join(map(printed, records))]

    return [partial(part, start) for start in range(0, len(names), _RECORDS_IN_A_PART)]


def joined(parts: list[Part]) -> bytes:
    return b"".join([chunk for part in parts for chunk in part()])
