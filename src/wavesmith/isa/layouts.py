"""Reads a real record's `Inst` and `Shared` bits: which are constant, and where each field goes."""

from __future__ import annotations

from typing import NamedTuple

from wavesmith.isa.freezing import fault
from wavesmith.tablegen import BitRef, Record

# Each field's pairs of a bit of its own and a bit of the instruction.
Placements = tuple[tuple[str, tuple[tuple[int, int], ...]], ...]


class Layout(NamedTuple):
    constant_mask: int
    placements: Placements
    # The same for `Shared`.
    overlays: Placements
    # The fields that decoding ignores when no operand fills them.
    ignored: tuple[str, ...]


class LayoutReader:
    """Most reals differ from an earlier one in the opcode alone, so each pattern of bits is read once."""

    def __init__(self) -> None:
        self._patterns: dict[tuple[object, ...], tuple[int, Placements]] = {}

    def read(self, real: Record) -> tuple[Layout, int]:
        """The layout, and the values of its constant bits."""
        if "Inst" not in real or "Format" not in real:
            raise fault(real, f"{real.name} needs a layout class, which gives it `Inst`")
        width = 8 * real["Size"]
        if width <= 0 or width % 32:
            raise fault(real, f"the size of {real.name} is not a whole number of dwords")
        inst = real["Inst"]
        if isinstance(inst, int):
            return Layout((1 << width) - 1, (), (), ()), inst
        mask, placements = self._pattern(real, inst[:width])
        shared = real.get("Shared")
        overlays = self._pattern(real, shared[:width])[1] if isinstance(shared, tuple) else ()
        bits = sum(1 << position for position, bit in enumerate(inst[:width]) if bit == 1)
        return Layout(mask, placements, overlays, tuple(real["Ignored"])), bits

    def _pattern(self, real: Record, bits: tuple[object, ...]) -> tuple[int, Placements]:
        key = tuple([0 if bit == 1 else bit for bit in bits])
        if key not in self._patterns:
            mask = 0
            fields: dict[str, list[tuple[int, int]]] = {}
            for position, bit in enumerate(key):
                if isinstance(bit, BitRef):
                    fields.setdefault(bit.field, []).append((bit.index, position))
                elif bit == 0:
                    mask |= 1 << position
                elif bit is not None:
                    raise fault(
                        real, f"bit {position} of {real.name} is neither a constant nor a field's bit"
                    )
            self._patterns[key] = mask, tuple((name, tuple(pairs)) for name, pairs in fields.items())
        return self._patterns[key]
