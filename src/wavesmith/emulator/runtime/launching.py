"""One launch of a kernel, from the caller's arguments to the result or an error with its place."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from wavesmith.diagnostics import Diagnostic, EmulationError, LaunchError
from wavesmith.emulator.execution.program import Program
from wavesmith.emulator.execution.scheduling import Batch, Stopped
from wavesmith.emulator.execution.tracing import TracedStep, Tracer
from wavesmith.emulator.runtime.arguments import Arguments
from wavesmith.emulator.runtime.dispatch import Dispatch, allocation_of, initial_mode
from wavesmith.emulator.runtime.grid import Extent, Grid, coordinates
from wavesmith.emulator.runtime.loading import module_of
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.memory import CODE_BASE, UNDEFINED_ADDRESS
from wavesmith.emulator.steps.meanings import model_of
from wavesmith.integers import align_up
from wavesmith.objects.resources import limits, traits

if TYPE_CHECKING:
    from wavesmith.objects.kernels import KernelEntry

MAX_STEPS = 2_000_000
FILL = 0xCD
_STACK_SIZE = 4096
_PRELOAD_PROLOGUE = 256

_programs: weakref.WeakKeyDictionary[KernelEntry, Program] = weakref.WeakKeyDictionary()


@dataclass(frozen=True)
class Run:
    """`instructions` counts each instruction once for every wave that ran it."""

    waves: int
    instructions: int


def launch(
    kernel: KernelEntry,
    values: Sequence[Any],
    groups: int | Sequence[int],
    threads: int | Sequence[int],
    *,
    dynamic_lds: int = 0,
    stack_size: int | None = None,
    max_steps: int = MAX_STEPS,
    fill: int = FILL,
    cooperative: bool = False,
    trace: Callable[[TracedStep], object] | bool | None = None,
    trace_group: int | Sequence[int] = 0,
    trace_wave: int = 0,
) -> Run:
    """docs/running.md explains the options."""
    grid, descriptor = Grid(kernel, groups, threads), kernel.descriptor
    if stack_size is None:
        stack_size = _STACK_SIZE * descriptor["uses_dynamic_stack"]
    if min(dynamic_lds, stack_size, max_steps) < 0 or not 0 <= fill <= 0xFF:
        raise LaunchError("sizes and the step budget cannot be negative, and `fill` is one byte")
    program, memory = _program(kernel), module_of(kernel.image).address_space()
    # Dynamic LDS starts where the compiler's symbol for it does, at the end of the fixed part.
    arguments = Arguments(kernel, values, memory, kernel.lds_size + dynamic_lds)
    lds, scratch = arguments.lds_size, align_up(kernel.scratch_size + stack_size, 4)
    if lds > (most := limits(kernel.gpu)["lds_per_cu"]):
        raise LaunchError(f"{kernel.name} would have {lds:,} bytes of LDS; {kernel.gpu.name} has {most:,}")
    at_once, waves = grid.groups_at_once(scratch, lds, cooperative), grid.waves_per_group
    dispatch = Dispatch(kernel, program.model, memory, arguments, grid, scratch)
    report = print if trace is True else trace
    traced = grid.traced_wave(trace_group, trace_wave) if trace else 0
    start, mode = CODE_BASE + kernel.address, initial_mode(descriptor)
    instructions = 0
    _keep_freed_arrays()
    for first in range(0, grid.group_count, at_once):
        count = min(at_once, grid.group_count - first)
        memory.begin_batch(count, waves, program.model.lanes, lds, scratch, fill)
        tracer = Tracer(report, traced - first * waves, start) if report else None
        registers = dispatch.registers(first, count, fill)
        batch = Batch(program, memory, registers, (count, waves), start + _entry_offset(kernel), mode, tracer)
        try:
            with np.errstate(all="ignore"):
                batch.run(max_steps, are_groups_independent=not cooperative)
        except Stopped as stopped:
            raise _error(kernel, batch, stopped, first, grid.groups) from None
        instructions += int(batch.steps.sum())
        del batch, registers  # two batches need not fit in memory together
    arguments.write_back()
    return Run(grid.group_count * waves, instructions)


def _program(kernel: KernelEntry) -> Program:
    if kernel not in _programs:
        _programs[kernel] = Program(kernel.image, model_of(kernel.gpu), allocation_of(kernel.descriptor))
    return _programs[kernel]


def _entry_offset(kernel: KernelEntry) -> int:
    """Firmware that preloads arguments skips the prologue that loads them for firmware that does not."""
    preloads = kernel.descriptor.get("user_sgpr_kernarg_preload_length")
    return _PRELOAD_PROLOGUE if preloads and "skips_preload_prologue" in traits(kernel.gpu) else 0


def _keep_freed_arrays() -> None:
    """Once glibc has freed a large block, it stops returning smaller ones to the system after each use."""
    np.empty(30 << 20, np.uint8)


def _error(
    kernel: KernelEntry, batch: Batch, stopped: Stopped, first_group: int, groups: Extent
) -> EmulationError:
    index, wave = divmod(stopped.row, batch.waves_per_group)
    x, y, z = map(int, coordinates(np.array(first_group + index), groups))
    pc, lane, reason = stopped.pc, stopped.lane, str(stopped)
    if pc == UNDEFINED_ADDRESS:
        pc = batch.previous_pc(stopped.row)
        reason = f"the function that is called is undefined ({module_of(kernel.image).undefined})"
    address = pc - CODE_BASE
    if lane is None:
        lane = _first_active_lane(batch, stopped.row)
    try:
        text = str(batch.program.instruction(pc))
    except Fault:
        text = ""
    distance = address - kernel.address
    place = kernel.name + (
        f"+{distance:#x}" if 0 <= distance <= kernel.size else f", at address {address:#x}"
    )
    place += f": `{text}`" if text else ""
    message = f"{place}: {reason} (group {x},{y},{z}, wave {wave}, lane {lane})"
    error = EmulationError((text and kernel.blame(address, message)) or Diagnostic(message))
    error.kernel, error.address, error.instruction = kernel.name, address, text
    error.group, error.wave, error.lane = (x, y, z), wave, lane
    return error


def _first_active_lane(batch: Batch, row: int) -> int:
    code = batch.model.codes["exec"]
    dwords = [batch.registers[code + i] for i in range(batch.model.lanes // 32)]
    mask = sum(dword.item(row % len(dword)) << 32 * i for i, dword in enumerate(dwords))
    return max((mask & -mask).bit_length() - 1, 0)
