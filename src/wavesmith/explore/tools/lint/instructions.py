"""Checks on each instruction alone. Records with one cause give one finding."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from wavesmith.explore.display import bit_ranges
from wavesmith.explore.model.assignments import Write, Writes, bits_of, route_of, surviving_bits
from wavesmith.explore.model.backend_view import Reader, encoding_of, operand_names, text
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint.finding import Suspicion
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import UNSET, Def

# `$$` and `\$` are dollar signs, and `${:name}` is no operand.
_OPERAND_IN_TEXT = re.compile(r"\$\$|\\.|\$\{?(\w+)", re.ASCII)


def unknown_operands(tree: Tree) -> Iterator[Suspicion]:
    found: defaultdict[tuple[int, str], list[Def]] = defaultdict(list)
    for instruction in Reader(tree).instances("Instruction"):
        printed = set(_OPERAND_IN_TEXT.findall(text(instruction, "AsmString"))) - {""}
        listed = operand_names(instruction.get("OutOperandList"), instruction.get("InOperandList"))
        for name in sorted(printed - listed):
            found[instruction.trail[0], name].append(instruction)
    for (at, name), records in found.items():
        message = f"{records[0].get('AsmString')} has ${name}, which is in neither operand list"
        notes = [("instantiated from this defm", place) for place in places(records[0].trail)[1:]]
        yield Suspicion(message, at, tuple(notes), tuple(map(str, records)))


def unset_bits(tree: Tree) -> Iterator[Suspicion]:
    """Bits that no assignment covers. To assign `?` says that a bit is meant to be free."""
    writes = Writes(tree.index)
    gaps: dict[Hashable, tuple[int, int]] = {}
    found: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for instruction in Reader(tree).instances("Instruction"):
        bits = encoding_of(instruction)
        if UNSET in bits:
            key = route_of(instruction), len(bits)
            statement, mask = gaps[key] = gaps.get(key) or _gap(writes.of(instruction, "Inst"), len(bits))
            if mask:
                found[tree.index.statement(statement).at, mask].append(instruction.name)
    for (at, mask), records in found.items():
        ranges = bit_ranges(bits_of(mask))
        yield Suspicion(
            f"nothing sets Inst{{{ranges}}}; if these bits are free, assign ? to them", at, (), tuple(records)
        )


def _gap(writes: list[Write], width: int) -> tuple[int, int]:
    """The statement that assigns most of the bits beside the unset ones, and the mask of those."""
    surviving = list(zip(writes, surviving_bits(writes, width), strict=True))
    mask = sum(kept for write, kept in surviving if not write.item.has_value)
    beside = [
        write.statement
        for write, kept in surviving
        if write.item.has_value and kept & (mask << 1 | mask >> 1)
    ]
    return max(beside, key=beside.count, default=writes[-1].statement), mask
