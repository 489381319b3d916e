"""The instruction table as the API gives it. It is built once for a tree, and then read from the cache."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.instr_info.operands import OperandInfo
from wavesmith.explore.tools.instr_info.relations import Relation

# LLVM's targets share their first opcodes, which are numbered by this list and not by any `.td` file.
_SHARED_OPCODES = "llvm/Support/TargetOpcodes.def"


class Descriptor(NamedTuple):
    """`operand_list` and `implicit_list` say where its entries start in the lists that all share."""

    name: str
    opcode: int
    num_operands: int
    num_defs: int
    size: int
    sched_class: int
    flags: tuple[str, ...]
    ts_flags: int
    implicit_uses: tuple[str, ...]
    implicit_defs: tuple[str, ...]
    operand_list: int
    implicit_list: int


class InstructionTable(NamedTuple):
    """`instructions` is in the order of the opcodes. The shared lists are keyed by where they start."""

    target: str
    namespace: str
    instructions: list[Descriptor]
    operand_lists: dict[int, tuple[OperandInfo, ...]]
    implicit_lists: dict[int, tuple[str, ...]]
    sched_classes: list[str]
    relations: list[Relation]
    pseudo_to_real: dict[str, list[str]]

    def operands(self, instruction: Descriptor) -> tuple[OperandInfo, ...]:
        return self.operand_lists[instruction.operand_list] if instruction.num_operands else ()


def instruction_table(tree: Tree) -> InstructionTable:
    """Raises `DescriptionError` if the records do not describe instructions properly."""
    files = tree.request.files
    path = files.find(_SHARED_OPCODES, tree.request.search_path)
    shared_opcodes = files.read(path) if path else ""

    def build() -> Any:
        from wavesmith.explore.tools.instr_info.building import plain_table

        return plain_table(
            tree, os.path.splitext(os.path.basename(tree.request.root.path))[0], shared_opcodes
        )

    table = InstructionTable._make(tree.derived("instructions", build, shared_opcodes))
    return table._replace(
        instructions=[*map(Descriptor._make, table.instructions)],
        operand_lists={
            start: tuple(map(OperandInfo._make, infos)) for start, infos in table.operand_lists.items()
        },
        relations=[*map(Relation._make, table.relations)],
    )
