"""Where each register is live, as runs of positions. Instruction `i` reads at 2i and writes at 2i + 1.

Within a block, a copy's run has the number of its source's. Two that share a number other than 0 hold one
value, and so may share a place although they overlap.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from typing import Any

from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.compiler.limits import MOST_CROSSINGS
from wavesmith.compiler.machine.code import COPY, Code, Group, MachineBlock, Register, Segment


def joined(segments: list[Segment]) -> list[Segment]:
    """In order, with those that overlap made one."""
    segments.sort()
    runs = segments[:1]
    for segment in segments[1:]:
        start, end, value = runs[-1]
        if segment[0] >= end:
            runs.append(segment)
        else:
            runs[-1] = start, max(end, segment[1]), value if value == segment[2] else 0
    return runs


def spans_of(group: Group) -> list[tuple[int, int, int]]:
    """Each run of positions in which one of its dwords is live, after that dword's offset."""
    spans: list[tuple[int, int, int]] = []
    for offset, lane in enumerate(group.lanes):
        reached = -1
        for start, end, _ in lane:
            spans.append((offset, spans.pop()[1] if start == reached else start, end))
            reached = end
    return spans


def find_lifetimes(code: Code) -> tuple[list[Group], int]:
    """Fills in each group's `lanes`. Gives the groups in the order met, and the last position."""
    segments: dict[Register, list[list[int]]] = defaultdict(list)
    latest: dict[MachineBlock, dict[Register, list[int]]] = {}
    spans: dict[MachineBlock, tuple[int, int]] = {}
    exposed: list[tuple[Register, MachineBlock]] = []
    position, values = 0, itertools.count(1)
    for block in code.blocks:
        start, open_here = position, latest.setdefault(block, {})
        for instruction in block.instructions:
            for operand in instruction.sources:
                # What an early result may not overwrite stays live while that is written.
                end = position + 1 + (instruction.is_early and operand not in instruction.results)
                for part in operand if type(operand) is tuple else ():
                    if part in open_here:
                        open_here[part][1] = end
                    elif type(part) is Register:
                        open_here[part] = segment = [start, end, next(values)]
                        segments[part].append(segment)
                        exposed.append((part, block))
            copied: Any = instruction.sources[0][0] if instruction.pseudo == COPY else None
            original = open_here.get(copied)
            for operand in instruction.results:
                for part in operand if type(operand) is tuple else ():
                    value = original[2] if original else next(values)
                    open_here[part] = segment = [position + 1, position + 2, value]
                    segments[part].append(segment)
            position += 2
        position += 2
        spans[block] = start, position
    _extend_across_blocks(code, exposed, latest, spans, segments)
    for register in (*code.spill_holders, *code.named.values()):
        segments[register] = [[0, position, 0]]
    return _gather(segments), position


def _extend_across_blocks(
    code: Code,
    exposed: list[tuple[Register, MachineBlock]],
    latest: dict[MachineBlock, dict[Register, list[int]]],
    spans: dict[MachineBlock, tuple[int, int]],
    segments: dict[Register, list[list[int]]],
) -> None:
    of_wave: dict[MachineBlock, list[MachineBlock]] = defaultdict(list)
    of_lane: dict[MachineBlock, list[MachineBlock]] = defaultdict(list)
    for block in code.blocks:
        for successor in block.successors:
            of_wave[successor].append(block)
        for successor in block.lane_successors:
            of_lane[successor].append(block)
    room = MOST_CROSSINGS
    while exposed:
        if not (room := room - 1):
            raise Unsupported(f"registers are live into blocks over {MOST_CROSSINGS:,} times", code.line)
        register, block = exposed.pop()
        follows_lane = register.is_vector and not register.is_read_by_other_lanes
        for before in (of_lane if follows_lane else of_wave)[block]:
            segment = latest[before].get(register)
            if segment is None:
                latest[before][register] = segment = [*spans[before], 0]
                segments[register].append(segment)
                exposed.append((register, before))
            segment[1] = spans[before][1]


def _gather(segments: dict[Register, list[list[int]]]) -> list[Group]:
    groups: dict[Group, None] = {}
    for register, own in segments.items():
        group = register.group
        if group not in groups:
            groups[group] = None
            group.lanes, group.hints = [[] for _ in range(group.width)], []
        lane = group.lanes[register.offset]
        lane += [(start, end, value) for start, end, value in own]
    for group in groups:
        group.lanes = [joined(lane) if len(lane) > 1 else lane for lane in group.lanes]
    return list(groups)
