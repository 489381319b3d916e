"""One launch of a kernel, from the caller's arguments to the result or an error with its place."""

from __future__ import annotations

import math
import operator
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wavesmith.diagnostics import Diagnostic, EmulationError, LaunchError, ObjectError, did_you_mean
from wavesmith.emulator.execution.program import Program
from wavesmith.emulator.execution.scheduling import Batch, Stopped
from wavesmith.emulator.execution.tracing import TracedStep, Tracer
from wavesmith.emulator.runtime.arguments import Arguments
from wavesmith.emulator.runtime.dispatch import Dispatch, Extent, allocation_of, coordinates, initial_mode
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.memory import CODE_BASE, UNDEFINED_ADDRESS, Memory
from wavesmith.emulator.steps.meanings import model_of
from wavesmith.objects.elf import STB_WEAK, STT_OBJECT, align_up
from wavesmith.objects.resources import limits

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry

MAX_STEPS = 2_000_000
FILL = 0xCD
_STACK_SIZE = 4096
# Enough lanes to hide the cost of calling NumPy, and few enough for the registers in use to stay in cache.
_BATCH_LANES = 1 << 17
_BATCH_BYTES = 64 << 20
_MOST_BYTES = 2 << 30
_LARGEST_GROUP = 1024


class _Loaded(NamedTuple):
    data: Array
    undefined: str


_programs: weakref.WeakKeyDictionary[KernelEntry, Program] = weakref.WeakKeyDictionary()
# A code object's variables keep their values from one launch to the next, as in a loaded module.
_loaded: weakref.WeakKeyDictionary[Image, _Loaded] = weakref.WeakKeyDictionary()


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
    groups, threads = _extent("groups", groups, least=1), _extent("threads", threads, least=1)
    _check_grid(kernel, groups, threads)
    if stack_size is None:
        stack_size = _STACK_SIZE * kernel.descriptor["uses_dynamic_stack"]
    if min(dynamic_lds, stack_size, max_steps) < 0 or not 0 <= fill <= 0xFF:
        raise LaunchError("sizes and the step budget cannot be negative, and `fill` is one byte")
    model, descriptor = model_of(kernel.gpu), kernel.descriptor
    if kernel not in _programs:
        _programs[kernel] = Program(kernel.image, model, allocation_of(descriptor))
    program, memory = _programs[kernel], Memory()
    loaded = _load(kernel.image)
    memory.map("the code object", loaded.data, CODE_BASE)
    memory.map(f"an undefined symbol ({loaded.undefined})", np.empty(0, np.uint8), UNDEFINED_ADDRESS)
    # Dynamic LDS starts where the compiler's symbol for it does, at the end of the fixed part.
    arguments = Arguments(kernel, values, memory, kernel.lds_size + dynamic_lds)
    if arguments.lds_size > (most := limits(kernel.gpu)["lds_per_cu"]):
        raise LaunchError(
            f"{kernel.name} would have {arguments.lds_size:,} bytes of LDS; {kernel.gpu.name} has {most:,}"
        )
    scratch_size = align_up(kernel.scratch_size + stack_size, 4)
    total, per_group = math.prod(groups), -(-math.prod(threads) // model.lanes)
    at_once = _groups_at_once(
        kernel, total, per_group * model.lanes, scratch_size, arguments.lds_size, cooperative
    )
    dispatch = Dispatch(kernel, model, memory, arguments, groups, threads, scratch_size)
    report = print if trace is True else trace
    traced = _traced_wave(dispatch, trace_group, trace_wave) if trace else 0
    instructions = 0
    _keep_freed_arrays()
    for first in range(0, total, at_once):
        count = min(at_once, total - first)
        memory.begin_batch(count, per_group, model.lanes, arguments.lds_size, scratch_size, fill)
        tracer = Tracer(report, traced - first * per_group, CODE_BASE + kernel.address) if report else None
        registers = dispatch.registers(first, count, fill)
        entry = CODE_BASE + kernel.address + _entry_offset(kernel)
        batch = Batch(program, memory, registers, (count, per_group), entry, initial_mode(descriptor), tracer)
        try:
            with np.errstate(all="ignore"):
                batch.run(max_steps)
        except Stopped as stopped:
            raise _error(kernel, batch, stopped, first, groups) from None
        instructions += int(batch.steps.sum())
    arguments.write_back()
    return Run(total * per_group, instructions)


def _load(image: Image) -> _Loaded:
    """An undefined symbol stops only the kernels that use it."""
    if image not in _loaded:
        undefined = [
            each.name
            for each in image.symbols
            if each.name and not each.is_defined and each.binding != STB_WEAK
        ]
        data = image.memory(CODE_BASE, dict.fromkeys(undefined, UNDEFINED_ADDRESS))
        _loaded[image] = _Loaded(
            np.frombuffer(data, np.uint8), ", ".join(f"`{name}`" for name in undefined[:8])
        )
    return _loaded[image]


def variable(code: Image, name: str, dtype: DTypeLike = np.uint8) -> Array:
    """A variable of the code object, as an array that its kernels read and write."""
    symbols = {each.name: each for each in code.symbols if each.section and each.type == STT_OBJECT}
    if name not in symbols:
        raise ObjectError(f"{code.name} has no variable `{name}`{did_you_mean(name, symbols)}")
    start, size = symbols[name].address, symbols[name].size
    if size % np.dtype(dtype).itemsize:
        raise ObjectError(f"`{name}` has {size} bytes, which is no whole number of {np.dtype(dtype)}")
    return _load(code).data[start : start + size].view(dtype)


def _entry_offset(kernel: KernelEntry) -> int:
    """Firmware that preloads arguments skips the prologue that loads them for firmware that does not."""
    has_prologue = "skips_preload_prologue" in model_of(kernel.gpu).traits
    return 256 if has_prologue and kernel.descriptor.get("user_sgpr_kernarg_preload_length") else 0


def _keep_freed_arrays() -> None:
    """Once glibc has freed a large block, it stops returning smaller ones to the system after each use."""
    np.empty(30 << 20, np.uint8)


def _extent(name: str, given: int | Sequence[int], least: int) -> Extent:
    try:
        sizes = [
            operator.index(each) for each in (given if isinstance(given, Sequence | np.ndarray) else [given])
        ]
    except TypeError:
        sizes = []
    if not 1 <= len(sizes) <= 3 or min(sizes) < least:
        raise LaunchError(f"`{name}` is one to three whole numbers of at least {least}, not {given!r}")
    x, y, z, *_ = *sizes, least, least
    return x, y, z


def _check_grid(kernel: KernelEntry, groups: Extent, threads: Extent) -> None:
    largest = min(kernel.largest_group, _LARGEST_GROUP)
    if math.prod(threads) > largest:
        raise LaunchError(f"{kernel.name} allows {largest} threads in a group, not {math.prod(threads)}")
    required = kernel.metadata.get(".reqd_workgroup_size")
    if isinstance(required, list) and any(required) and tuple(required) != threads:
        raise LaunchError(f"{kernel.name} requires groups of {tuple(required)} threads, not {threads}")
    if any(count * size >> 32 for count, size in zip(groups, threads, strict=True)):
        raise LaunchError("a grid has fewer than 2**32 threads along each axis")
    if "ids_in_ttmps" in model_of(kernel.gpu).traits and max(groups[1:]) > 1 << 16:
        raise LaunchError(f"{kernel.gpu.name} has at most 65,536 groups along y and z")


def _groups_at_once(
    kernel: KernelEntry, total: int, lanes: int, scratch: int, lds: int, cooperative: bool
) -> int:
    group_bytes = lanes * (scratch + 4 * kernel.descriptor.vgprs) + lds
    count = total if cooperative else max(1, min(_BATCH_LANES // lanes, _BATCH_BYTES // group_bytes))
    if count * group_bytes > _MOST_BYTES:
        raise LaunchError(
            f"the groups of {kernel.name} that must run together need {count * group_bytes:,} bytes of "
            f"registers, scratch and LDS; the limit is {_MOST_BYTES >> 30} GiB"
        )
    return count


def _traced_wave(dispatch: Dispatch, group: int | Sequence[int], wave: int) -> int:
    x, y, z = place = _extent("trace_group", group, least=0)
    groups, per_group = dispatch.groups, dispatch.waves_per_group
    if any(index >= count for index, count in zip(place, groups, strict=True)) or not 0 <= wave < per_group:
        raise LaunchError(
            f"cannot trace wave {wave} of group {place}: there are {groups} groups of {per_group} waves"
        )
    return ((z * groups[1] + y) * groups[0] + x) * per_group + wave


def _error(
    kernel: KernelEntry, batch: Batch, stopped: Stopped, first_group: int, groups: Extent
) -> EmulationError:
    index, wave = divmod(stopped.row, batch.waves_per_group)
    x, y, z = map(int, coordinates(np.array(first_group + index), groups))
    pc, lane, reason = stopped.pc, stopped.lane, str(stopped)
    if pc == UNDEFINED_ADDRESS:
        pc = batch.previous_pc(stopped.row)
        reason = f"the function that is called is undefined ({_load(kernel.image).undefined})"
    address = pc - CODE_BASE
    if lane is None:
        lane = _first_active_lane(batch, stopped.row)
    try:
        text = str(batch.program.instruction(pc))
    except Fault:
        text = ""
    is_inside = 0 <= address - kernel.address <= kernel.size
    place = (
        f"{kernel.name}+{address - kernel.address:#x}"
        if is_inside
        else f"{kernel.name}, at address {address:#x}"
    )
    message = (
        f"{place}: {f'`{text}`: ' if text else ''}{reason} (group {x},{y},{z}, wave {wave}, lane {lane})"
    )
    error = EmulationError((text and kernel.blame(address, message)) or Diagnostic(message))
    error.kernel, error.address, error.instruction = kernel.name, address, text
    error.group, error.wave, error.lane = (x, y, z), wave, lane
    return error


def _first_active_lane(batch: Batch, row: int) -> int:
    code = batch.model.codes["exec"]
    dwords = [batch.registers[code + i] for i in range(batch.model.lanes // 32)]
    mask = sum(dword.item(row % len(dword)) << 32 * i for i, dword in enumerate(dwords))
    return max((mask & -mask).bit_length() - 1, 0)
