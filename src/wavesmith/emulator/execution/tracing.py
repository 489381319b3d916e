"""Shows one wave step by step, while it runs among the others."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.state.waves import SCC, Step, Waves

if TYPE_CHECKING:
    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.encoding.instruction import Instruction

_LEAST_RUN = 4


@dataclass(frozen=True)
class TracedStep:
    """An instruction that has just run. `offset` counts from the kernel's start.

    `exec` is the mask that it ran under. `written` has each register that it wrote: a number for a scalar
    one, and an array with all lanes for a vector one.
    """

    offset: int
    instruction: Instruction
    exec: int
    written: dict[str, int | Array]

    def __str__(self) -> str:
        shown = "  ".join(f"{name}={self._show(value)}" for name, value in self.written.items())
        return f"{self.offset:#06x}  {self.instruction!s:<56}  {shown}".rstrip()

    def _show(self, value: int | Array) -> str:
        if isinstance(value, int):
            return f"{value:#x}"
        lanes = [each if self.exec >> lane & 1 else None for lane, each in enumerate(value.tolist())]
        return f"[{' '.join(_runs(lanes))}]"


def _runs(lanes: list[int | None]) -> Iterator[str]:
    """Repeats as `value*count`, and even steps as `first..last/step`."""
    for is_off, group in itertools.groupby(lanes, lambda value: value is None):
        values = [value or 0 for value in group]
        while values:
            first, step = values[0], values[1] - values[0] if values[1:] else 0
            count = next((i for i, value in enumerate(values) if value != first + i * step), len(values))
            if not step:
                yield ("-" if is_off else hex(first)) + f"*{count}" * (count > 1)
            elif count >= _LEAST_RUN:
                yield f"{first:#x}..{values[count - 1]:#x}" + f"/{step}" * (step != 1)
            else:
                count = 1
                yield hex(first)
            del values[:count]


class _Recording(dict[int, "Array"]):
    """Stands in for the registers during one step, and keeps what is written."""

    def __init__(self, registers: dict[int, Array]) -> None:
        self._registers = registers

    def __missing__(self, code: int) -> Array:
        return self._registers[code]


class Tracer:
    """`row` is the wave's number in the batch, which need not have it."""

    def __init__(self, report: Callable[[TracedStep], object], row: int, start: int) -> None:
        self._report = report
        self._row = row
        self._start = start

    def watcher(self, waves: Waves) -> Callable[[Step, int], bool | None] | None:
        if self._row not in waves.rows:
            return None
        row = int(np.searchsorted(waves.rows, self._row))
        codes, first_agpr = waves.batch.model.codes, waves.batch.program.allocation.first_agpr
        if first_agpr is not None:
            codes = codes | {"a": codes["v"] + first_agpr}

        def watch(step: Step, pc: int) -> bool | None:
            mask = waves.mask(waves.exec_code)
            exec_mask = int.from_bytes(
                np.packbits(np.broadcast_to(mask, waves.shape)[row], bitorder="little").tobytes(), "little"
            )
            registers = waves.registers
            recording = waves.registers = _Recording(registers)
            try:
                must_stop = step(waves)
            finally:
                waves.registers = registers
            registers.update(recording)
            written: dict[str, int | Array] = {}
            for code, value in recording.items():
                lanes = np.broadcast_to(value, waves.shape)[row]
                written[_name(code, codes)] = lanes.copy() if code >= codes["v"] else int(lanes[0])
            self._report(
                TracedStep(pc - self._start, waves.batch.program.instruction(pc), exec_mask, written)
            )
            return must_stop

        return watch


def _name(code: int, codes: dict[str, int]) -> str:
    if code < 0:
        return "scc" if code == SCC else ("flat_scratch_lo", "flat_scratch_hi")[code + 3]
    named = [name for name, known in codes.items() if known == code and name not in ("s", "v", "a", "ttmp")]
    if named:
        return max(named, key=len)
    first, prefix = max(
        (codes[each], each) for each in ("s", "ttmp", "v", "a") if codes.get(each, code + 1) <= code
    )
    return f"{prefix}{code - first}"
