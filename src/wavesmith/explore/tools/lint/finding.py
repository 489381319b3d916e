"""What a check reports."""

from __future__ import annotations

from typing import NamedTuple

from wavesmith.diagnostics import Location


class Note(NamedTuple):
    message: str
    location: Location


class Finding(NamedTuple):
    """One place to mend, with all the `records` in which it shows."""

    check: str
    message: str
    location: Location
    notes: list[Note]
    records: list[str]


class Suspicion(NamedTuple):
    """A finding as a check gives it, with places that are still token numbers."""

    message: str
    at: int
    notes: tuple[tuple[str, int], ...] = ()
    records: tuple[str, ...] = ()
