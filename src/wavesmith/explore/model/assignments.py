"""Which statements set a field of a record, in the order in which they take effect.

That order follows from the outline and the record's trail alone, so the evaluator pays nothing for it:
a record's parents, the `let`s around its `def`, and its body; then for each `defm`, outward, the classes
that it adds and the `let`s around it. A class is built in the same way as a `def`.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import Item, Span, Statement
from wavesmith.memo import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import Def

ALL_BITS = -1


class Write(NamedTuple):
    """A declaration or a `let`, the number of its statement, and the bits that it sets."""

    item: Item
    statement: int
    mask: int

    @property
    def span(self) -> Span:
        return self.item.first, self.item.end


# The writes of each field: by a class with its parents, or by one `def` or `defm` with the `let`s around it.
Layer = dict[str, tuple[Write, ...]]


def route_of(record: Def) -> Hashable:
    """Equal for the records that came through the same statements."""
    return record.trail, record.is_anonymous


class Writes:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._statements_at = Memo(index.statement_at)
        self._layers_by = Memo(self._layers_of_statement)
        self._class_layers = Memo(self._class_layer)
        self._layers_by_route: dict[Hashable, list[Layer]] = {}
        self._winners: dict[tuple[int, ...], list[Write]] = {}
        self._last_places: dict[int, dict[str, int]] = {}

    def statements(self, record: Def) -> list[Statement]:
        """The `def`, then each `defm` or multiclass that led to it. None at all for a `Class<...>` value."""
        found = [each for place in places(record.trail) if (each := self._statements_at[place])]
        return found if found and found[0].defines(record) else []

    def layers(self, record: Def) -> list[Layer]:
        """In the order in which they take effect. Records share them."""
        if (route := route_of(record)) not in self._layers_by_route:
            makers = [each for each in self.statements(record) if each.kind != "multiclass"]
            classes = [] if makers else [self._index.class_statement(each.name) for each in record.parents]
            layers = [layer for each in makers for layer in self._layers_by[each.number]]
            self._layers_by_route[route] = layers + [self._class_layers[each.number] for each in classes]
        return self._layers_by_route[route]

    def of(self, record: Def, field: str) -> list[Write]:
        return writes_in(self.layers(record), field)

    def last_places(self, record: Def) -> list[int]:
        """For each field, the place of the last write to it. Where an error hides that, the record's own."""
        found: dict[str, int] = {}
        for layer in self.layers(record):
            if id(layer) not in self._last_places:
                self._last_places[id(layer)] = {name: writes[-1].item.at for name, writes in layer.items()}
            found |= self._last_places[id(layer)]
        return [*map(found.get, record.shape.index, repeat(record.trail[0]))]

    def winners(self, record: Def, field: str, mask: int = ALL_BITS) -> list[Write]:
        """Those that decide some of the bits in `mask`."""
        layers, width = self.layers(record), width_of(record, field)
        # Most classes inherit a field's writes unchanged, as the very same tuple.
        key = mask, width, *[id(layer[field]) for layer in layers if field in layer]
        if key not in self._winners:
            writes = writes_in(layers, field)
            surviving = zip(writes, surviving_bits(writes, width), strict=True)
            self._winners[key] = [write for write, kept in surviving if kept & mask]
        return self._winners[key]

    def _layers_of_statement(self, number: int) -> list[Layer]:
        statement, layers, own = self._index.statement(number), [], Layer()
        for parent in statement.parents:
            # A class that is only declared ahead when it is inherited gives nothing.
            classes = self._index.statements_named(parent.name, "class") if parent.is_class else []
            if earlier := [each for each in classes if each.first < statement.first]:
                layers.append(self._class_layers[earlier[-1].number])
        lets = [each for each in reversed(self._index.around(statement)) if each.kind == "let"]
        for holder in (*lets, statement):
            for item in holder.items:
                if item.kind in ("field", "let"):
                    write = Write(item, holder.number, mask_of(item.bits) or ALL_BITS)
                    own[item.name] = (*own.get(item.name, ()), write)
        return [layer for layer in (*layers, own) if layer]

    def _class_layer(self, number: int) -> Layer:
        merged = Layer()
        for layer in self._layers_by[number]:
            merged |= layer | {name: merged[name] + layer[name] for name in merged.keys() & layer}
        return merged


def writes_in(layers: Iterable[Layer], field: str) -> list[Write]:
    return [write for layer in layers for write in layer.get(field, ())]


def surviving_bits(writes: Sequence[Write], width: int = 0) -> list[int]:
    """For each write, the mask of the bits that no later one sets. `width` is 0 unless the type is `bits`."""
    masks, remaining = [], (1 << width) - 1 if width else ALL_BITS
    for write in reversed(writes):
        masks.append(write.mask & remaining)
        remaining &= ~write.mask
    return masks[::-1]


def width_of(record: Def, field: str) -> int:
    return len(getattr(record.get(field), "bits", ()))


def bits_of(mask: int) -> list[int]:
    return [bit for bit in range(mask.bit_length()) if mask >> bit & 1]


def mask_of(bits: Iterable[int]) -> int:
    return sum({1 << bit for bit in bits})
