"""Gives each virtual register a place: joins those that copies connect, then packs them from the bottom.

Wide groups go first, since single registers fit into the gaps that they leave. If some group finds no
place, others move to AGPRs or are spilled, and it all starts again.
"""

from __future__ import annotations

import itertools
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from wavesmith.compiler.allocating.accumulators import fit_accumulators, move_to_agprs
from wavesmith.compiler.allocating.liveness import find_lifetimes, joined, spans_of
from wavesmith.compiler.allocating.spilling import spill
from wavesmith.compiler.emitting.listing import register_name
from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.compiler.machine.code import AGPRS, COPY, VCC, Code, Group, Register, Segment, ends_of
from wavesmith.compiler.machine.startup import Startup
from wavesmith.compiler.machine.target import Machine

_MOST_ROUNDS = 32
# VGPRs for the temporaries through which instructions reach AGPRs, and for the gaps between wide groups.
_SPARE_BESIDE_AGPRS = 16


class Limits(NamedTuple):
    sgprs: int
    vgprs: int
    agprs: int


def register_limits(code: Code, machine: Machine) -> Limits:
    """Those that leave room for a work-group, and for the waves that were asked for."""
    limits, kernel, wave = machine.limits, code.kernel, machine.gpu.wave_size
    simds = limits["simds_per_cu"] * (2 if machine.has("paired_units") else 1)
    waves = max(min(kernel.least_waves, limits["waves_per_simd"]), -(-kernel.most_lanes // (wave * simds)))
    granule = limits["vgpr_allocation_granule"] * 64 // wave
    total = limits["vgprs_per_simd"] * 64 // wave // waves // granule * granule
    total = min(total, kernel.most_vgprs or total)
    sgprs = min(limits["numbered_sgprs"], limits["total_sgprs"] - limits["sgprs_with_flat_scratch"])
    vgprs = min(total, AGPRS)
    if not machine.has("agprs_follow_vgprs"):
        agprs = vgprs if machine.has("agprs") else 0
    else:
        vgprs = min(vgprs, total // 8 * 4) if code.needs_agprs else vgprs
        agprs = total - vgprs
    return Limits(min(sgprs, kernel.most_sgprs or sgprs), vgprs, agprs)


def allocate(code: Code, machine: Machine) -> None:
    limits, uses_agprs = register_limits(code, machine), code.needs_agprs
    for attempt in range(_MOST_ROUNDS):
        first_sgpr = Startup(code, machine).reserved_sgprs
        banks = range(first_sgpr, limits.sgprs), range(limits.vgprs), range(AGPRS, AGPRS + limits.agprs)
        _check_named(code, banks)
        groups, end = find_lifetimes(code)
        _coalesce(code)
        if uses_agprs and fit_accumulators(code, machine):
            continue
        sgprs = [group for group in groups if group.members and not group.is_vector]
        vectors = [group for group in groups if group.members and group.is_vector]
        vgprs = [group for group in vectors if not group.in_agprs]
        agprs = [group for group in vectors if group.in_agprs]
        spare = 2 * attempt + 2
        if not _assign(sgprs, banks[0], end):
            spill(code, machine, sgprs, len(banks[0]) - spare, end)
        elif not _assign(vgprs, banks[1], end):
            rooms = limits.vgprs - spare - min(_SPARE_BESIDE_AGPRS, limits.vgprs // 8), limits.agprs
            if limits.agprs and move_to_agprs(code, machine, vectors, rooms, end):
                uses_agprs = True
                fit_accumulators(code, machine)
            else:
                spill(code, machine, vgprs, limits.vgprs - spare, end)
        elif not _assign(agprs, banks[2], end):
            spill(code, machine, agprs, limits.agprs - spare, end)
        else:
            return
    raise Unsupported(
        f"the kernel does not fit into {limits.sgprs} SGPRs and {limits.vgprs} VGPRs", code.line
    )


def _check_named(code: Code, banks: tuple[range, range, range]) -> None:
    for is_vector, place in code.named:
        if place not in banks[is_vector + (place >= AGPRS)]:
            name = register_name(is_vector, place, 1)
            raise Unsupported(f"inline assembly names `{name}`, which this kernel cannot have", code.line)


def _coalesce(code: Code) -> None:
    """Copies in the deepest loops go first. One that must stay still makes its ends prefer one place."""
    copies: list[tuple[int, Register, Register]] = []
    for block in code.blocks:
        for instruction in block.instructions:
            if instruction.pseudo == COPY:
                target, source = ends_of(instruction)
                if type(source) is Register and source.is_vector == target.is_vector:
                    copies.append((block.loop_depth, target, source))
    copies.sort(key=lambda each: -each[0])
    for _, target, source in [each for each in copies if not _join(each[1], each[2])]:
        target.group.hints.append((target, source))
        source.group.hints.append((source, target))


def _overlap(few: list[Segment], many: list[Segment]) -> bool:
    if len(few) > len(many):
        few, many = many, few
    for start, end, value in few:
        before = bisect_left(many, (end,))
        while before and many[before := before - 1][1] > start:
            if not value or many[before][2] != value:
                return True
    return False


def _add(segment: Segment, lane: list[Segment]) -> None:
    start, end, _ = segment
    first = last = bisect_left(lane, (end,))
    while first and lane[first - 1][1] > start:
        first -= 1
    lane[first:last] = joined([*lane[first:last], segment]) if first < last else [segment]


def _join(one: Register, other: Register) -> bool:
    """The narrower group goes into the wider one, which does not grow."""
    if (one.group.width, len(one.group.members)) < (other.group.width, len(other.group.members)):
        one, other = other, one
    wide, narrow, shift = one.group, other.group, one.offset - other.offset
    if wide is narrow:
        return not shift
    if wide.is_fixed or narrow.is_fixed or wide.is_temporary or narrow.is_temporary:
        return False
    if wide.in_agprs != narrow.in_agprs:
        return False
    if not 0 <= shift <= wide.width - narrow.width or any(map(_overlap, narrow.lanes, wide.lanes[shift:])):
        return False
    if not wide.require(shift, narrow.modulus, narrow.residue):
        return False
    for lane, segments in zip(wide.lanes[shift:], narrow.lanes, strict=False):
        for segment in segments:
            _add(segment, lane)
    for member in narrow.members:
        member.group, member.offset = wide, member.offset + shift
    wide.members += narrow.members
    wide.prefers_vcc = wide.prefers_vcc or (narrow.prefers_vcc and narrow.width == wide.width)
    narrow.members = []
    return True


def _assign(groups: list[Group], bank: range, end: int) -> bool:
    # For each place, a byte for each position that says whether it is taken there.
    taken: dict[int, bytearray] = defaultdict(lambda: bytearray(end))
    ones = memoryview(b"\1" * end)

    def first_free(bases: Iterable[int], runs: list[tuple[int, int, int]]) -> int:
        for base in bases:
            for offset, start, stop in runs:
                if taken[base + offset].find(1, start, stop) >= 0:
                    break
            else:
                return base
        return -1

    for group in groups:
        group.base = group.base if group.is_fixed else -1
    for group in sorted(groups, key=lambda group: (not group.is_fixed, -group.width)):
        runs = spans_of(group)
        if not group.is_fixed:
            first = bank.start + (group.residue - bank.start) % group.modulus
            places = range(first, bank.stop - group.width + 1, group.modulus)
            wanted = [VCC] if group.prefers_vcc else []
            for own, other in group.hints:
                if other.group.base >= 0 and other.place - own.offset in places:
                    wanted.append(other.place - own.offset)
            group.base = first_free(itertools.chain(wanted, places), runs)
            if group.base < 0:
                return False
        for offset, start, stop in runs:
            taken[group.base + offset][start:stop] = ones[: stop - start]
    return True
