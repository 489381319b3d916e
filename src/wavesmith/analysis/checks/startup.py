"""Whether a kernel starts with the registers that it expects, and keeps within its arguments.

The state is the registers that some path has given a value, and those that on every path still hold the
low half of the address of the arguments.
"""

from __future__ import annotations

import functools

from wavesmith.analysis.checks.findings import Finding
from wavesmith.analysis.checks.metadata import stated
from wavesmith.analysis.model import registers
from wavesmith.analysis.model.registers import lowest
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.objects.elf import align_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.analysis.flow.graph import Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.encoding import Target
    from wavesmith.objects.kernels import KernelEntry

_ARGUMENTS = "user_sgpr_kernarg_segment_ptr"
_GROUP_IDS = [f"system_sgpr_workgroup_id_{axis}" for axis in "xyz"]
_OTHER_SYSTEM_SGPRS = ["system_sgpr_workgroup_info", "system_sgpr_private_segment_wavefront_offset"]
# The runtime aligns the arguments, so a load may be widened to the next multiple of this.
_ARGUMENT_ALIGNMENT = 16


def packs_item_ids(gpu: Target) -> bool:
    """Whether all three work-item IDs are in v0."""
    return gpu.has("gfx90a-insts") or gpu.has("gfx11-insts")


class _Setup:
    """What the hardware puts in registers for a descriptor. `suspect` are those that another might fill."""

    def __init__(self, kernel: KernelEntry) -> None:
        descriptor, gpu = kernel.descriptor, kernel.gpu
        self.contents: list[str] = []
        self.argument_pointer = position = 0
        for name, field in descriptor.layout.fields.items():
            if count := field.user_sgprs and field.user_sgprs * descriptor[name]:
                self.argument_pointer |= registers.run(position) if name == _ARGUMENTS else 0
                self._note(name, position, count)
                position += count
        self.implied_user_sgprs = position
        position = max(position, descriptor["user_sgpr_count"])
        for name in _GROUP_IDS + _OTHER_SYSTEM_SGPRS:
            if descriptor.get(name):
                self._note(name, position, 1)
                position += 1
        ids = registers.run(registers.FIRST_VGPR, 3)
        given = 1 if packs_item_ids(gpu) else 1 + descriptor["system_vgpr_workitem_id"]
        given_ids = registers.run(registers.FIRST_VGPR, given)
        numbered = registers.run(0, 32)
        self.unset = numbered & -1 << position | ids & ~given_ids

    def _note(self, name: str, position: int, count: int) -> None:
        where = registers.names(registers.run(position, count), False)[0]
        self.contents.append(f"{name.split('sgpr_', 1)[1]} in {where}")


def startup_findings(function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    setup, model, graph = _Setup(kernel), function.model, function.flow.graph
    if setup.implied_user_sgprs > (counted := kernel.descriptor["user_sgpr_count"]):
        message = (
            f"the enabled user SGPRs take {setup.implied_user_sgprs}, and the descriptor counts {counted}"
        )
        yield Finding(
            "user-sgprs",
            message,
            function.site(),
            f"set `.amdhsa_user_sgpr_count {setup.implied_user_sgprs}`",
        )
    known = model.rules.known
    unset_reads: dict[int, list[tuple[int, int]]] = {}
    loads: dict[int, list[int]] = {}

    def run(block: int, state: tuple[int, int]) -> tuple[int, int]:
        unset, pointers = state
        unset_reads[block], loads[block] = [], []
        for index, effect in enumerate(graph.blocks[block] if unset or pointers else ()):
            if effect.reads & unset and (mask := _wholly(effect, unset)):
                unset_reads[block].append((index, mask))
            copied = 0
            if effect.reads & pointers:
                if known["loads_scalars"] in effect.kind.sets and lowest(effect.named(("sbase",))) & pointers:
                    loads[block].append(index)
                elif known["copies_scalars"] in effect.kind.sets and lowest(effect.reads) & pointers:
                    copied = lowest(effect.writes)
            if effect.writes & (unset | pointers) or copied:
                unset &= ~effect.writes
                pointers = pointers & ~effect.writes | copied
            if effect.shape.steers and effect.kind.is_call:
                unset = pointers = 0
        return unset, pointers

    is_indexed = any(known["indexes_registers"] in kind.sets for kind in graph.kinds)
    start = 0 if is_indexed else setup.unset, setup.argument_pointer
    graph.solve(start, run, lambda first, second: (first[0] & second[0], first[1] & second[1]))

    reported = 0
    for block, reads in sorted(unset_reads.items()):
        for index, mask in reads:
            if mask & ~reported:
                reported |= mask
                yield _unset_finding(function, setup, (block, index), mask)
    yield from _argument_findings(
        function, kernel, [(block, index) for block in loads for index in loads[block]]
    )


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
        cure = (
            f"set it first, or enable it in the descriptor, which has {', '.join(setup.contents) or 'none'}"
        )
    message = f"{names} is read, and neither the descriptor nor the code has given it a value"
    return Finding("unset-register", message, function.site_of(place), cure, severity="warning")


def _argument_findings(function: Function, kernel: KernelEntry, loads: list[Place]) -> Iterator[Finding]:
    size = stated(kernel, ".kernarg_segment_size")
    # A descriptor may leave it out.
    if size is None and not (size := kernel.descriptor["kernarg_size"]):
        return
    for place in {function.flow.offset_of(place): place for place in loads}.values():
        loaded = _bytes_loaded(function.model.gpu, function.flow.graph[place])
        if loaded and (loaded.start >= size or loaded.stop > align_up(size, _ARGUMENT_ALIGNMENT)):
            message = f"this loads bytes {loaded.start} to {loaded[-1]} of the arguments, which take {size}"
            cure = f"correct it, or set `.kernarg_segment_size` and `.amdhsa_kernarg_size` to {loaded.stop}"
            yield Finding("argument-range", message, function.site_of(place), cure)


@functools.lru_cache(MOST_REMEMBERED)
def _bytes_loaded(gpu: Target, effect: Effect) -> range | None:
    if "offset" not in effect.shape.form.plan.by_name or effect.named(("soffset",)):
        return None
    unit = 1 if gpu.has("gfx8-insts") else 4
    start = unit * (gpu.decode(effect.data)["offset"].value or 0)
    return range(start, start + 4 * effect.writes.bit_count())
