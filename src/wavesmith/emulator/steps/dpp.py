"""DPP: the first source comes from another lane, and some lanes do not write."""

from __future__ import annotations

import re

import numpy as np

from wavesmith.emulator.numerics.formats import Array
from wavesmith.emulator.state.faults import NotEmulated
from wavesmith.emulator.state.waves import Reader, Step, Waves
from wavesmith.emulator.steps import operands
from wavesmith.emulator.steps.operation import Operation

_FETCHES_INACTIVE_IN_DPP8 = 2


def from_lanes(value: Array, lanes: Array) -> Array:
    """Each lane takes the value of another. `lanes` is one pattern, or has a row for each wave."""
    if value.shape[1] == 1:
        return value
    if lanes.ndim == 1 or len(lanes) == 1:
        return value.take(lanes.reshape(-1), axis=1)
    return value.take(lanes + np.arange(0, value.size, value.shape[1]).reshape(-1, 1))


def _pattern(op: Operation) -> tuple[Array, Array]:
    """For each lane, the one that it reads, and whether there is such a lane."""
    count = op.model.lanes
    lane = np.arange(count)
    if "dpp8" in op:
        return lane & ~7 | op.value("dpp8") >> 3 * (lane & 7) & 7, lane >= 0
    keyword, _, argument = op["dpp_ctrl"].text.partition(":")
    numbers = [int(each) for each in re.findall(r"\d+", argument)]
    row, column, amount = lane & ~15, lane & 15, numbers[0] if numbers else 0
    patterns = {
        "quad_perm": lane & ~3 | np.resize(numbers or [0], count),
        "row_shl": np.where(column + amount < 16, lane + amount, -1),
        "row_shr": np.where(column >= amount, lane - amount, -1),
        "row_ror": row | column - amount & 15,
        "wave_shl": np.where(lane + 1 < count, lane + 1, -1),
        "wave_rol": (lane + 1) % count,
        "wave_shr": lane - 1,
        "wave_ror": (lane - 1) % count,
        "row_mirror": lane ^ 15,
        "row_half_mirror": lane ^ 7,
        "row_bcast": (lane & ~amount) - 1,
        "row_share": row | amount,
        "row_newbcast": row | amount,
        "row_xmask": lane ^ amount,
    }
    if keyword not in patterns:
        raise NotEmulated(f"the DPP control `{op['dpp_ctrl'].text}`")
    return np.maximum(patterns[keyword], 0), patterns[keyword] >= 0


def _validity(op: Operation) -> Reader:
    lanes, exists = _pattern(op)
    exists = exists.reshape(1, -1)
    if op.value("fi") == (_FETCHES_INACTIVE_IN_DPP8 if "dpp8" in op else 1):
        return operands.Fixed(exists)
    return lambda waves: from_lanes(waves.mask(waves.exec_code), lanes) & exists


def source(op: Operation) -> Reader | None:
    """The bits of src0 as they arrive, which are zero from a lane that is missing or off."""
    if "dpp_ctrl" not in op and "dpp8" not in op:
        return None
    read = operands.bits_reader(op, op["src0"], is_wide=op["src0"].registers[0].count == 2)
    lanes, is_valid = _pattern(op)[0], _validity(op)
    return lambda waves: from_lanes(read(waves), lanes) * is_valid(waves)


def restricted(op: Operation, step: Step) -> Step:
    """Without `bound_ctrl`, a lane whose source is missing or off does not write either."""
    if "dpp_ctrl" not in op:
        return step
    lane = np.arange(op.model.lanes).reshape(1, -1)
    enabled = op.value("row_mask") >> (lane >> 4) & op.value("bank_mask") >> (lane >> 2 & 3) & 1 != 0
    is_valid = None if op.value("bound_ctrl") else _validity(op)
    if is_valid is None and enabled.all():
        return step

    def restricted_step(waves: Waves) -> None:
        waves.run_in(enabled & is_valid(waves) if is_valid else enabled, step)

    return restricted_step
