"""Finds each `let` that reaches records and decides no bit of any of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from wavesmith.diagnostics import counted
from wavesmith.explore.model.assignments import (
    Layer,
    Write,
    Writes,
    route_of,
    surviving_bits,
    width_of,
    writes_in,
)
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint.finding import Suspicion
from wavesmith.tablegen.values import Def


class _Loss(NamedTuple):
    """A `let`, the write that overrode it first, and the records in which it lost."""

    write: Write
    winner: Write
    records: dict[Def, None]


class _Contest:
    """Which `let`s have won somewhere, and which have lost, by their places."""

    def __init__(self, tree: Tree) -> None:
        self._writes = Writes(tree.index)
        self.winners: set[int] = set()
        self.losses: dict[int, _Loss] = {}
        self._open_fields: dict[int, list[str]] = {}

    def enter(self, records: list[Def]) -> None:
        """These came through the same statements, so the first stands for all."""
        layers = self._writes.layers(records[0])
        for field in {field for layer in layers for field in self._still_open(layer)}:
            writes = writes_in(layers, field)
            surviving = surviving_bits(writes, width_of(records[0], field))
            for position, (write, kept) in enumerate(zip(writes, surviving, strict=True)):
                if kept:
                    self.winners.add(write.item.at)
                elif self._is_open(write):
                    self._lose(write, writes[position + 1 :], records)

    def _is_open(self, write: Write) -> bool:
        return write.item.kind == "let" and write.item.at not in self.winners

    def _still_open(self, layer: Layer) -> list[str]:
        """Its fields with a `let` that has not yet been seen to win."""
        fields = self._open_fields.get(id(layer), layer)
        self._open_fields[id(layer)] = [field for field in fields if any(map(self._is_open, layer[field]))]
        return self._open_fields[id(layer)]

    def _lose(self, write: Write, later: list[Write], records: list[Def]) -> None:
        # A field with no bits has no later write to blame.
        if winner := next((each for each in reversed(later) if each.mask & write.mask), None):
            self.losses.setdefault(write.item.at, _Loss(write, winner, {})).records.update(
                dict.fromkeys(records)
            )


def overridden_lets(tree: Tree) -> Iterator[Suspicion]:
    contest, by_route = _Contest(tree), defaultdict(list)
    for record in tree.database.defs.values():
        by_route[route_of(record)].append(record)
    for records in by_route.values():
        contest.enter(records)
    for at, (write, winner, losers) in contest.losses.items():
        if at not in contest.winners:
            message = (
                f"this let of '{write.item.name}' is always overridden ({counted(len(losers), 'record')})"
            )
            yield Suspicion(
                message, at, ((f"'{next(iter(losers))}' has its value from here", winner.item.at),)
            )
