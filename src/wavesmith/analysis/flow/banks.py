"""gfx1250 takes the upper bits of VGPR numbers from a mode. This applies it to a graph."""

from __future__ import annotations

import functools

from wavesmith.analysis.model import registers
from wavesmith.analysis.model.effects import Effect, OperandRegisters, Shape
from wavesmith.analysis.model.sets import Inquiry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.flow.graph import Graph
    from wavesmith.analysis.model.machine import Model

_BANK = 256
# Where the MODE register has the same eight bits, with the destination's first.
_MODE_REGISTER, _FIRST_MODE_BIT = 1, 12


class _Shifted(OperandRegisters):
    def __init__(self, plain: OperandRegisters, distance: int) -> None:
        self._plain = plain
        self._distance = distance
        self.mask, self.possible = plain.mask, plain.possible

    def __missing__(self, word: int) -> int:
        mask = self._plain[word]
        self[word] = shifted = mask << self._distance if mask & registers.VECTORS else mask
        return shifted


def apply_banks(model: Model, graph: Graph) -> None:
    """Where paths with different modes meet, the code must set it anew, so the first path's is kept."""
    if not model.gpu.tables.rows("VGPRBanks"):
        return
    plain = list(graph.blocks)

    def run(block: int, mode: int) -> int:
        effects = []
        for effect in plain[block]:
            effects.append(_banked(model, effect, mode) if mode else effect)
            if model.is_in("sets_banks", effect):
                mode = effect.field("simm16") & 0xFF
            elif effect.writes >> registers.FIRST_HARDWARE_REGISTER + _MODE_REGISTER & 1:
                mode = _after_setreg(model, effect, mode)
        graph.blocks[block] = effects
        return mode

    graph.solve(0, run, lambda first, _: first)


def _after_setreg(model: Model, effect: Effect, mode: int) -> int:
    bits, value = effect.hardware_bits(), model.gpu.decode(effect.data).literal
    if value is None:
        return mode
    register = (mode << 2 | mode >> 6) % 256 << _FIRST_MODE_BIT
    banks = (register & ~bits | value * registers.lowest(bits) & bits) >> _FIRST_MODE_BIT & 0xFF
    return in_operand_order(banks)


def in_operand_order(banks: int) -> int:
    """From the byte as the MODE register holds it, to the byte that `operand_offsets` takes."""
    return (banks >> 2 | banks << 6) % 256


def _banked(model: Model, effect: Effect, mode: int) -> Effect:
    if not (effect.reads | effect.writes) & registers.VECTORS:
        return effect
    banked = Effect(_banked_shape(model, effect.shape, mode), effect.data)
    banked.kind = effect.kind
    return banked


@functools.cache
def operand_offsets(model: Model, shape: Shape, mode: int) -> dict[str, int]:
    """By operand, what the mode adds to the number of a VGPR there."""
    offsets = dict.fromkeys(shape.operands, 0)
    rules = model.gpu.tables.rows("VGPRBanks")
    for half, row in enumerate(shape.form.rows):
        inquiry = Inquiry(Effect(shape, b""), half)
        slots = (rule["Operands"] for rule in rules if model.rules.sets(rule["Who"])(inquiry))
        for slot, names in enumerate(next(slots, ())):
            offsets |= {name + row.half: _BANK * (mode >> 2 * slot & 3) for name in names}
    return offsets


@functools.cache
def _banked_shape(model: Model, plain: Shape, mode: int) -> Shape:
    shape = Shape(plain.form)
    shape.add_implicit(plain.implicit_reads, plain.implicit_writes)
    offsets = operand_offsets(model, plain, mode)
    for name, operand in plain.operands.items():
        shifted = _Shifted(operand, offsets[name]) if offsets[name] else operand
        shape.add(name, shifted, name in plain.read_names, name in plain.written_names)
    return shape
