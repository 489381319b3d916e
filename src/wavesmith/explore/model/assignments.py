"""Which statements set a field of a record, in the order in which they take effect.

That order follows from the outline and the record's trail alone, so the evaluator pays nothing for it:
a record's parents, the `let`s around its `def`, and its body; then for each `defm`, outward, the classes
that it adds and the `let`s around it. A class is built in the same way as a `def`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import Item, Statement
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import Def

ALL_BITS = -1


class Write(NamedTuple):
    """A declaration or a `let`, the number of its statement, and the bits that it sets."""

    item: Item
    statement: int
    mask: int


# The writes of each field by one statement, with those of its parents.
Layer = dict[str, tuple[Write, ...]]


class Writes:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._layers = Memo(self._layer)
        self._class_layers: Memo[str, Layer] = Memo(
            lambda name: self._layers[index.class_statement(name).number]
        )
        self._statements_at = Memo(index.statement_at)

    def statements(self, record: Def) -> list[Statement]:
        """The `def`, then each `defm` or multiclass that led to it. None at all for a `Class<...>` value."""
        statements = [
            statement for place in places(record.trail) if (statement := self._statements_at[place])
        ]
        return (
            statements
            if statements and statements[0].kind == "def" and statements[0].at == record.trail[0]
            else []
        )

    def layers(self, record: Def) -> list[Layer]:
        if statements := self.statements(record):
            return [
                self._layers[statement.number] for statement in statements if statement.kind != "multiclass"
            ]
        return [self._class_layers[parent.name] for parent in record.parents]

    def of(self, record: Def, field: str) -> list[Write]:
        return writes_in(self.layers(record), field)

    def _layer(self, number: int) -> Layer:
        statement, layer = self._index.statement(number), Layer()
        for parent in statement.parents:
            if parent.is_class:
                # A class that is only declared ahead when it is inherited gives nothing.
                known = [
                    each
                    for each in self._index.statements_named(parent.name, "class")
                    if each.first < statement.first
                ]
                inherited = self._layers[known[-1].number] if known else {}
                layer |= inherited | {
                    name: layer[name] + inherited[name] for name in layer.keys() & inherited
                }
        lets = [each for each in reversed(self._index.around(statement)) if each.kind == "let"]
        for holder in (*lets, statement):
            for item in holder.items:
                if item.kind in ("field", "let"):
                    mask = sum(1 << bit for bit in item.bits) or ALL_BITS
                    layer[item.name] = (*layer.get(item.name, ()), Write(item, holder.number, mask))
        return layer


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
