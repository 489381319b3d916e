"""One instruction, or one half of a dual one, with all that a step is built from."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, NamedTuple

from wavesmith.emulator.state.faults import Fault

if TYPE_CHECKING:
    from wavesmith.emulator.steps.meanings import Meaning, Model
    from wavesmith.encoding.instruction import Instruction, Operand


class Allocation(NamedTuple):
    """How many registers the kernel's descriptor asks for.

    Where both kinds share one file, `first_agpr` is the VGPR that is also `a0`.
    """

    vgprs: int
    agprs: int
    first_agpr: int | None = None


class Operation:
    """A step is built for one value of the mode register, so `mode` is a constant.

    `offsets` are added to the numbers of the registers that operands name, by the operand's name.
    """

    def __init__(
        self,
        instruction: Instruction,
        half: int,
        meaning: Meaning,
        model: Model,
        allocation: Allocation,
        mode: int,
    ) -> None:
        self.instruction = instruction
        self.meaning = meaning
        self.model = model
        self.allocation = allocation
        self.mode = mode
        self.offsets: dict[str, int] = {}
        self.row = row = instruction.form.rows[half]
        self._suffix = row.half
        operands = [each for each in instruction.operands if each.name.endswith(row.half)]
        self.results = [each for each in operands if each.is_result]
        self.sources = [each for each in operands if not each.is_result]

    def displaced(self, offsets: dict[str, int]) -> Operation:
        other = copy.copy(self)
        other.offsets = offsets
        return other

    def __contains__(self, name: str) -> bool:
        return name + self._suffix in self.instruction

    def __getitem__(self, name: str) -> Operand:
        return self.instruction[name + self._suffix]

    def value(self, name: str, default: int = 0) -> int:
        """Of a modifier or an immediate, which the instruction may lack."""
        value = self[name].value if name in self else None
        return default if value is None else value

    def names_register(self, name: str) -> bool:
        return name in self and self[name].register is not None and self[name].text != "null"

    def has(self, trait: str) -> bool:
        return trait in self.model.traits

    def code(self, operand: Operand, count: int | None = None) -> int:
        """Of the operand's first register. It must have `count` in range, or else all that it names."""
        register = operand.register
        assert register
        offset = self.offsets.get(operand.name, 0)
        limit = {"v": self.allocation.vgprs, "a": self.allocation.agprs}.get(register.file)
        end = register.index + offset + (register.count if count is None else count)
        if limit is not None and end > limit:
            raise Fault(
                f"{register.file}{end - 1} is out of range: the kernel's descriptor allocates "
                f"{limit} {register.file.upper()}GPRs"
            )
        if limit is None and offset and register.code + offset + register.count > self.model.codes["vcc"]:
            raise Fault(f"{register} with the index {offset} is past the last SGPR")
        if register.file == "a" and self.allocation.first_agpr is not None:
            return self.model.codes["v"] + self.allocation.first_agpr + register.index + offset
        return register.code + offset
