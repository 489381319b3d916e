"""Checks a register allocation without using its lifetimes: by following the code forward.

A virtual register is spoilt from when another is written to its place until it is written again itself.
No instruction may read one that is spoilt on any path.
"""

from __future__ import annotations

from collections import defaultdict

from wavesmith.compiler.machine.code import (
    COPY,
    DEFINE,
    KEEP,
    Code,
    Instruction,
    MachineBlock,
    Register,
    registers_in,
)


def audit(code: Code) -> list[str]:
    """The faults, each with the label of its block."""
    faults = [
        f"{block.label}: the registers of an operand are not in a row"
        for block in code.blocks
        for instruction in block.instructions
        for operand in instruction.sources + instruction.results
        if (parts := registers_in([operand]))
        and any(each.place != parts[0].place + at for at, each in enumerate(parts))
    ]
    return faults + _spoilt_reads(code, is_vector=False) + _spoilt_reads(code, is_vector=True)


def _repeated_copies(block: MachineBlock) -> set[Instruction]:
    """Those that write to a place what it holds already."""
    held: dict[tuple[bool, int], object] = defaultdict(object)
    found = set()
    for instruction in block.instructions:
        copied = registers_in(instruction.sources) if instruction.pseudo == COPY else []
        for target in registers_in(instruction.results):
            value = held[copied[0].is_vector, copied[0].place] if copied else object()
            if held[target.is_vector, target.place] is value:
                found.add(instruction)
            held[target.is_vector, target.place] = value
    return found


def _spoilt_reads(code: Code, is_vector: bool) -> list[str]:
    bits: dict[Register, int] = {}
    sharing: dict[int, int] = defaultdict(int)
    for instruction in code.instructions():
        for register in registers_in(instruction.sources + instruction.results):
            if register.is_vector == is_vector:
                sharing[register.place] |= bits.setdefault(register, 1 << len(bits))

    harmless = {each for block in code.blocks for each in _repeated_copies(block)}

    def written(instruction: Instruction, spoilt: int) -> int:
        for register in registers_in(instruction.results):
            if register in bits:
                others = (
                    0 if instruction.pseudo == DEFINE or instruction in harmless else sharing[register.place]
                )
                spoilt = (spoilt | others) & ~bits[register]
        return spoilt

    faults: dict[str, None] = {}
    at_start: dict[MachineBlock, int] = {code.blocks[0]: 0}
    is_changed = True
    while is_changed:
        is_changed = False
        for block in (each for each in code.blocks if each in at_start):
            spoilt = at_start[block]
            for number, instruction in enumerate(block.instructions):
                read = [
                    each
                    for each in registers_in(instruction.sources)
                    if each in bits and instruction.pseudo != KEEP
                ]
                after = written(instruction, spoilt)
                for register in read:
                    if (spoilt | after * instruction.is_early) & bits[register]:
                        name = f"{'sv'[is_vector]}{register.place}"
                        faults[
                            f"{block.label}: instruction {number} reads {name} after it was overwritten"
                        ] = None
                spoilt = after
            for successor in block.lane_successors if is_vector else block.successors:
                if successor not in at_start or spoilt & ~at_start[successor]:
                    at_start[successor] = at_start.get(successor, 0) | spoilt
                    is_changed = True
    return list(faults)
