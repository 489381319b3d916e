"""Finds each `let` that reaches records and decides no bit of any of them."""

from __future__ import annotations

from collections.abc import Iterator

from wavesmith.explore.display import counted
from wavesmith.explore.model.assignments import Layer, Write, Writes, surviving_bits, width_of, writes_in
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint.finding import Suspicion
from wavesmith.tablegen.values import Def


def overridden_lets(tree: Tree) -> Iterator[Suspicion]:
    """Records that came through the same statements are alike, so one of them stands for all."""
    writes = Writes(tree.index)
    alike: dict[tuple[int, ...], list[Def]] = {}
    for record in tree.database.defs.values():
        alike.setdefault(record.trail, []).append(record)
    winners: set[int] = set()
    losses: dict[int, tuple[Write, Write, dict[Def, None]]] = {}
    # For each layer, the fields with a `let` that has not yet been seen to win.
    undecided: dict[int, list[str]] = {}

    def open_fields(layer: Layer) -> list[str]:
        undecided[id(layer)] = [
            field
            for field in undecided.get(id(layer), layer)
            if any(each.item.kind == "let" and each.item.at not in winners for each in layer[field])
        ]
        return undecided[id(layer)]

    for records in alike.values():
        layers = writes.layers(records[0])
        for field in {field for layer in layers for field in open_fields(layer)}:
            own = writes_in(layers, field)
            for position, kept in enumerate(surviving_bits(own, width_of(records[0], field))):
                write = own[position]
                if kept:
                    winners.add(write.item.at)
                elif write.item.kind == "let" and write.item.at not in winners:
                    # A field with no bits has no later write to blame.
                    later = next(
                        (each for each in reversed(own[position + 1 :]) if each.mask & write.mask), None
                    )
                    if later:
                        losses.setdefault(write.item.at, (write, later, {}))[2].update(dict.fromkeys(records))
    for at, (write, later, reached) in losses.items():
        if at not in winners:
            yield Suspicion(
                f"this let of '{write.item.name}' is always overridden ({counted(len(reached), 'record')})",
                at,
                ((f"'{next(iter(reached))}' has its value from here", later.item.at),),
            )
