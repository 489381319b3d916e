"""Whether a kernel starts with the registers that it expects, and keeps within its arguments.

The state is the registers that some path has given a value, and those that on every path still hold the
low half of the address of the arguments.
"""

from __future__ import annotations

import functools
from itertools import chain

from wavesmith.analysis.checks.findings import Finding
from wavesmith.analysis.checks.metadata import stated
from wavesmith.analysis.model import registers
from wavesmith.analysis.model.registers import lowest
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.integers import align_up
from wavesmith.objects.resources import traits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model
    from wavesmith.encoding import Target
    from wavesmith.objects.kernels import KernelEntry

_ARGUMENTS = "user_sgpr_kernarg_segment_ptr"
_GROUP_IDS = [f"system_sgpr_workgroup_id_{axis}" for axis in "xyz"]
_OTHER_SYSTEM_SGPRS = ["system_sgpr_workgroup_info", "system_sgpr_private_segment_wavefront_offset"]
# The runtime aligns the arguments, so a load may be widened to the next multiple of this.
_ARGUMENT_ALIGNMENT = 16


class _Setup:
    """What the hardware puts in registers for a descriptor. `unset` are those that another might fill."""

    def __init__(self, kernel: KernelEntry) -> None:
        descriptor = kernel.descriptor
        self._contents: list[tuple[str, int]] = []
        self.argument_pointer = position = 0
        for name, field in descriptor.layout.fields.items():
            if count := field.user_sgprs and field.user_sgprs * descriptor[name]:
                self.argument_pointer |= registers.run(position) if name == _ARGUMENTS else 0
                self._contents.append((name, registers.run(position, count)))
                position += count
        self.implied_user_sgprs = position
        position = max(position, descriptor["user_sgpr_count"])
        for name in _GROUP_IDS + _OTHER_SYSTEM_SGPRS:
            if descriptor.get(name):
                self._contents.append((name, registers.run(position)))
                position += 1
        ids = registers.run(registers.FIRST_VGPR, 3)
        given = 1 if "packed_thread_ids" in traits(kernel.gpu) else 1 + descriptor["system_vgpr_workitem_id"]
        given_ids = registers.run(registers.FIRST_VGPR, given)
        numbered = registers.run(0, 32)
        self.unset = numbered & -1 << position | ids & ~given_ids

    def __str__(self) -> str:
        places = ((name.split("sgpr_", 1)[1], registers.names(mask, False)) for name, mask in self._contents)
        return ", ".join(f"{name} in {', '.join(where)}" for name, where in places) or "none"


def startup_findings(function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    setup = _Setup(kernel)
    implied, counted = setup.implied_user_sgprs, kernel.descriptor["user_sgpr_count"]
    if implied > counted:
        message = f"the enabled user SGPRs take {implied}, and the descriptor counts {counted}"
        yield Finding("user-sgprs", message, function.site(), f"set `.amdhsa_user_sgpr_count {implied}`")
    unset_reads, loads = _uses(function.model, function.flow.graph, setup)
    reported = 0
    for place, mask in sorted(unset_reads, key=lambda read: function.flow.graph.offset_of(read[0])):
        if mask & ~reported:
            reported |= mask
            yield _unset_finding(function, setup, place, mask)
    yield from _argument_findings(function, kernel, loads)


def _uses(model: Model, graph: Graph, setup: _Setup) -> tuple[list[tuple[Place, int]], list[Place]]:
    """The reads of registers that have no value, with those registers; and the loads of arguments."""
    unset_reads: dict[int, list[tuple[Place, int]]] = {}
    loads: dict[int, list[Place]] = {}

    def run(block: int, state: tuple[int, int]) -> tuple[int, int]:
        unset, pointers = state
        effects, watched = graph.blocks[block], unset | pointers
        unset_reads[block], loads[block] = [], []
        for index, effect in enumerate(effects if watched else ()):
            if not (effect.reads & watched or effect.writes & watched):
                continue
            if effect.reads & unset and (mask := _wholly(effect, unset)):
                unset_reads[block].append(((block, index), mask))
            if model.is_in("loads_scalars", effect) and lowest(effect.named(("sbase",))) & pointers:
                loads[block].append((block, index))
            is_copy = lowest(effect.reads) & pointers and model.is_in("copies_scalars", effect)
            unset &= ~effect.writes
            pointers = pointers & ~effect.writes | (lowest(effect.writes) if is_copy else 0)
            watched = unset | pointers
        return (0, 0) if effects and effects[-1].kind.is_call else (unset, pointers)

    is_indexed = any(model.rules.known["indexes_registers"] in kind.sets for kind in graph.kinds)
    start = 0 if is_indexed else setup.unset, setup.argument_pointer
    graph.solve(start, run, lambda first, second: (first[0] & second[0], first[1] & second[1]))
    return list(chain.from_iterable(unset_reads.values())), list(chain.from_iterable(loads.values()))


def _wholly(effect: Effect, unset: int) -> int:
    """The sources that have no value at all. Compilers leave the parts that do not matter unset."""
    found = 0
    for name in effect.shape.read_names - effect.shape.written_names:
        mask = effect.named((name,))
        found |= 0 if mask & ~unset else mask
    return found


def _unset_finding(function: Function, setup: _Setup, place: Place, mask: int) -> Finding:
    names = ", ".join(registers.names(mask, False))
    if mask & registers.VECTORS:
        cure = "set it first; for a work-item ID, see `.amdhsa_system_vgpr_workitem_id`"
    else:
        cure = f"set it first, or enable it in the descriptor, which has {setup}"
    message = f"{names} is read, and neither the descriptor nor the code has given it a value"
    return Finding("unset-register", message, function.site_of(place), cure, severity="warning")


def _argument_findings(function: Function, kernel: KernelEntry, loads: list[Place]) -> Iterator[Finding]:
    size = stated(kernel, ".kernarg_segment_size")
    # A descriptor may leave it out.
    if size is None and not (size := kernel.descriptor["kernarg_size"]):
        return
    for place in {function.flow.graph.offset_of(place): place for place in loads}.values():
        loaded = _bytes_loaded(function.model.gpu, function.flow.graph[place])
        if loaded and (loaded.start >= size or loaded.stop > align_up(size, _ARGUMENT_ALIGNMENT)):
            message = f"this loads bytes {loaded.start} to {loaded[-1]} of the arguments, which take {size}"
            cure = f"correct it, or set `.kernarg_segment_size` and `.amdhsa_kernarg_size` to {loaded.stop}"
            yield Finding("argument-range", message, function.site_of(place), cure)


@functools.lru_cache(MOST_REMEMBERED)
def _bytes_loaded(gpu: Target, effect: Effect) -> range | None:
    if "offset" not in effect.shape.form.plan.by_name or effect.named(("soffset",)):
        return None
    unit = 4 if "scalar_offsets_in_dwords" in traits(gpu) else 1
    start = unit * (gpu.decode(effect.data)["offset"].value or 0)
    return range(start, start + 4 * effect.writes.bit_count())
