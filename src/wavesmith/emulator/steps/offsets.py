"""64-bit shifts and sums that make addresses, which are much of what a simple kernel does.

All lanes mostly share the high dword of an address. As long as they do, only the low one is computed.
"""

from __future__ import annotations

from wavesmith.emulator.numerics.formats import constant
from wavesmith.emulator.state.waves import ZERO, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.arithmetic import compute
from wavesmith.emulator.steps.operation import Operation
from wavesmith.emulator.steps.registry import builder

# Every GPU supports counts up to this one.
_LONGEST_SHIFT = 4
_DWORD = 0xFFFFFFFF


@builder
def shift_and_add(op: Operation) -> Step:
    """As `compute`, for a meaning that shifts left and then adds its third source, if it has one."""
    general = compute(op)
    value, amount = op.sources[:2][:: -1 if op.meaning["IsSwapped"] else 1]
    terms = [value, *op.sources[2:]]
    is_plain = "dpp_ctrl" not in op and all(each.text[:2] in ("v[", "s[") for each in terms)
    if not is_plain or amount.value is None or not 0 <= amount.value <= _LONGEST_SHIFT:
        return general
    shift, write = amount.value, operands.run_writer(op, op.results[0])
    readers = [operands.run_reader(op, each) for each in terms] + [lambda waves: [ZERO, ZERO]]

    def step(waves: Waves) -> bool | None:
        (low, high), (added_low, added_high) = readers[0](waves), readers[1](waves)
        if high.size > 1 or added_high.size > 1:
            return general(waves)
        # The low half of a buffer's address is zero.
        if not shift and low.size == 1 and not low.item():
            low = added_low
        elif (int(low.max()) << shift) + int(added_low.max()) > _DWORD:
            return general(waves)
        else:
            low = low << shift if shift else low
            low = low + added_low if added_low.size > 1 or added_low.item() else low
        write(waves, [low, constant((high.item() << shift) + added_high.item() & _DWORD)])
        return None

    return step
