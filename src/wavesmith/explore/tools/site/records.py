"""The parts of the site's data that hold records.

Within a part, all that repeats is stored once, in `shared`, and known by its position there. A record's
`values` and `setAt` give only where it differs from the last record of its `shape`, as positions and entries
in turn. In a value's text, a record's name stands between two U+0001.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import compress
from operator import is_not
from typing import Any

from wavesmith.explore.display import bit_runs, shown
from wavesmith.explore.model.assignments import Writes
from wavesmith.explore.model.backend_view import Reader, encoding_of
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.model.origins import Origins
from wavesmith.explore.model.patterns import selection_patterns
from wavesmith.explore.tools.site.places import Places
from wavesmith.memo import Memo
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Shape, lineage
from wavesmith.tablegen.values import Value

_MOST_HOLDERS = 40


class _Shared:
    def __init__(self) -> None:
        self.entries: list[Any] = []

    def numbering(self, describe: Callable[[Any], Any]) -> Callable[[Any], int]:
        """What gives the position of a thing's description, which is entered on first sight."""

        def enter(key: Hashable) -> int:
            self.entries.append(describe(key))
            return len(self.entries) - 1

        return Memo(enter).__getitem__


class _Differences:
    """Of one entry for each field, from those of the last record of the same shape."""

    def __init__(self, number_of: Callable[[Any], int]) -> None:
        self._number_of = number_of
        self._last: dict[Shape, Sequence[object]] = {}

    def of(self, shape: Shape, entries: Sequence[object]) -> list[int]:
        last, self._last[shape] = self._last.get(shape) or [None] * len(entries), entries
        changed = compress(range(len(entries)), map(is_not, last, entries))
        return [number for position in changed for number in (position, self._number_of(entries[position]))]


def _linked(value: Value) -> str:
    return shown(value, lambda record: f"\1{record.name}\1")


class RecordParts:
    def __init__(self, tree: Tree, places: Places) -> None:
        self._tree, self._index, self._places = tree, tree.index, places
        self._writes, self._reader = Writes(tree.index), Reader(tree)
        self._origins = Origins(tree.index, self._writes)
        self._texts = Memo(_linked)

    def part(self, names: Sequence[str]) -> dict[str, Any]:
        shared, index, places = _Shared(), self._index, self._places
        values = _Differences(shared.numbering(self._texts.__getitem__))
        set_at = _Differences(shared.numbering(places.of))
        field = shared.numbering(lambda field: (field[0], field[1].name))
        shape = shared.numbering(lambda shape: [*map(field, shape.fields)])
        class_name = shared.numbering(lambda name: (name, index.global_symbol(name, "class")))
        classes = shared.numbering(lambda parents: [*map(class_name, dict.fromkeys(lineage(parents)))])
        step = shared.numbering(
            lambda key: (places.head_of(key[0]), places.of(key[1]), key[2] and shown(key[2]))
        )
        bits = shared.numbering(bit_runs)
        entries = []
        for record in map(self._tree.database.defs.__getitem__, names):
            holders = index.holders(self._tree.rows[record.name])
            entry = {
                "name": readable(record.name),
                "at": places.of(record.trail[0]),
                "classes": classes(record.parents),
                "steps": [
                    step((each.number, place, turn)) for each, place, turn in self._origins.steps(record)
                ],
                "shape": shape(record.shape),
                "values": values.of(record.shape, record.values),
                "setAt": set_at.of(record.shape, self._writes.last_places(record)),
                "holders": (len(holders), self._tree.names_of(holders[:_MOST_HOLDERS])),
                "symbol": index.global_symbol(record.name, "record"),
            }
            if self._reader.is_a(record, "Instruction"):
                entry["bits"] = bits(encoding_of(record))
                entry["patterns"] = [
                    (each.record, each.source) for each in selection_patterns(self._tree, record)
                ]
            entries.append(entry)
        return {"shared": shared.entries, "records": entries}
