"""From addresses to steps. An instruction is decoded when a wave first reaches it, and never again."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from wavesmith.diagnostics import DecodeError
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.memory import CODE_BASE
from wavesmith.emulator.steps import build_step

if TYPE_CHECKING:
    from wavesmith.emulator.state.waves import Step
    from wavesmith.emulator.steps.meanings import Model
    from wavesmith.emulator.steps.operation import Allocation
    from wavesmith.encoding.instruction import Instruction
    from wavesmith.objects.image import Image

_MOST_MODES = 64
_remembered_step = functools.lru_cache(maxsize=1 << 16)(build_step)


class Steps(dict[int, tuple["Step", int]]):
    """In one mode: for each address, the step and the next address."""

    def __init__(self, program: Program, mode: int) -> None:
        self._program = program
        self._mode = mode

    def __missing__(self, pc: int) -> tuple[Step, int]:
        program = self._program
        instruction = program.instruction(pc)
        step = _remembered_step(instruction, program.model, program.allocation, self._mode)
        self[pc] = step, pc + instruction.size
        return self[pc]


class Program:
    def __init__(self, image: Image, model: Model, allocation: Allocation) -> None:
        self.model = model
        self.allocation = allocation
        self._code = [section for section in image.sections if section.is_code]
        self.steps = functools.lru_cache(_MOST_MODES)(functools.partial(Steps, self))

    def instruction(self, pc: int) -> Instruction:
        for section in self._code:
            offset = pc - CODE_BASE - section.address
            if 0 <= offset < len(section.data) and pc % 4 == 0:
                try:
                    return self.model.gpu.decode(section.data, offset)
                except DecodeError as error:
                    raise Fault(error.message) from None
        raise Fault("the wave has left the code: is an `s_endpgm` missing, or a jump wrong?")
