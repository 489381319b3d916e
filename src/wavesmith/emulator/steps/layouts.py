"""Where the elements of a matrix lie among a wave's lanes and registers.

CDNA4 manual, 7.1.4 to 7.1.6 and 7.5; RDNA3 manual, 7.9; RDNA4 and CDNA5 manuals, 7.12.2.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wavesmith.emulator.numerics.formats import Array, Type
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.steps.operation import Operation


class Product(NamedTuple):
    """The result is square. `depth` is the full one, with the zeros of a sparse factor."""

    rows: int
    depth: int
    blocks: int
    is_sparse: bool


def _dealt(k: Array, run: int, hands: int) -> tuple[Array, Array]:
    """Runs along the depth are dealt in turn to the groups of lanes. Gives the group and the item."""
    return k // run % hands, k % run + run * (k // (run * hands))


def factor(op: Operation, shape: Product, position: int, type: Type) -> Array:
    """Indexed by block, row (or for B column) and depth. `position` is 0 for A and 1 for B."""
    lanes, rows = op.model.lanes, shape.rows
    packing = 2 if shape.is_sparse and position == 0 else 1
    depth = shape.depth // packing
    block, row, k = np.indices((shape.blocks, rows, depth))
    if op.has("matrix_factors_repeat"):
        return k * lanes + row
    if "cbsz" not in op:
        group, item = _wmma_depth(op, shape, k, packing, type)
        return item * lanes + row + rows * group
    hands = lanes // (rows * shape.blocks)
    # Of bytes, and of a sparse product's B, a lane holds at most four registers in a row.
    is_cut = type.bits == 8 or (shape.is_sparse and position == 1)
    group, item = _dealt(k, min(depth // hands, 128 // type.bits) if is_cut else depth // hands, hands)
    lane = row + rows * (block + shape.blocks * group)
    if not shape.is_sparse and op.meaning["Sources"][0] not in ("any", "f64"):
        lane = _broadcast(op, shape, position, lane)
    return item * lanes + lane


def _wmma_depth(op: Operation, shape: Product, k: Array, packing: int, type: Type) -> tuple[Array, Array]:
    per_lane = shape.depth // 2
    if op.has("wide_wmma_runs"):
        run = {32: 2, 16: 8, 8: 16 if op.meaning["Sources"][0] == "any" else 8}.get(type.bits, 32)
        return _dealt(k, min(run * (2 if shape.is_sparse else 1), per_lane) // packing, 2)
    run = min(per_lane, (128 if shape.is_sparse else 64) // type.bits) // packing
    group, item = _dealt(k, run, 2)
    # A wave64 moves the upper half of each lane's registers to the lane 32 further on.
    kept = max(per_lane // 2 // packing, 32 // type.bits)
    return (group, item) if op.model.lanes == 32 else (group + 2 * (item // kept), item % kept)


def _broadcast(op: Operation, shape: Product, position: int, lane: Array) -> Array:
    if position == 1:
        quarters = [lane % 16 + 16 * quarter for quarter in range(4)]
        return [lane, lane % 32, lane % 32 + 32, (lane + 16) % 64, *quarters][op.value("blgp")]
    sharing, chosen = 1 << op.value("cbsz"), op.value("abid")
    if sharing > shape.blocks or (chosen >= sharing > 1):
        raise Fault(f"`cbsz` and `abid` name blocks beyond the {shape.blocks} that this product has")
    block = lane // shape.rows
    return lane + shape.rows * (chosen % sharing - block % sharing)


def result(op: Operation, shape: Product, type: Type) -> Array:
    """Indexed by block, row and column."""
    lanes, rows = op.model.lanes, shape.rows
    block, row, column = np.indices((shape.blocks, rows, rows))
    if op.has("matrix_factors_repeat"):
        group, item = _dealt(row, 1, lanes // rows)
        item = 2 * item + (op.value("op_sel") >> 2) if type.bits == 16 else item
    elif "cbsz" not in op:
        group, item = _dealt(row, 8, 2)
        group, item = (group, item) if lanes == 32 else (group + 2 * (item // 4), item % 4)
    elif type.bits == 64 and shape.blocks > 1:
        group, item = block + shape.blocks * row, 0 * row
    else:
        group, item = _dealt(row + rows * block, 1 if type.bits == 64 else 4, lanes // rows)
    return item * lanes + column + rows * group
