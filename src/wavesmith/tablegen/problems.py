"""Faults as the evaluator raises them, before their places are turned into lines and columns.

A place is the index of a token (see `source`). A trail is the place of a `def` followed by that of each
`defm` that led to it. A `defm` that reached the `def` through a loop is stored as `~place`, because
LLVM's `!locs` leaves those out.
"""

from __future__ import annotations

Trail = tuple[int, ...]

_MOST_NOTES = 12


def places(trail: Trail) -> list[int]:
    return [max(place, ~place) for place in trail]


class Problem(Exception):
    """A broken rule. An operator raises it with no place; the record being built then takes the blame."""

    def __init__(self, message: str, at: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.is_from_evaluation = at is None
        self.notes: list[tuple[str, int]] = []

    def note(self, message: str, at: int) -> Problem:
        if at != self.at and len(self.notes) < _MOST_NOTES and (message, at) not in self.notes:
            self.notes.append((message, at))
        return self

    def blame(self, trail: Trail) -> Problem:
        """Say that this happened while the record with this trail was being built."""
        definition, *instantiations = places(trail)
        if self.at is None:
            self.at = definition
        self.note("while building this record", definition)
        for place in instantiations:
            self.note("instantiated from this defm", place)
        return self
