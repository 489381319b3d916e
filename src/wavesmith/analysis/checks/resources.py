"""Whether a kernel asks for the registers, LDS and scratch memory that its code uses."""

from __future__ import annotations

from functools import cache, reduce
from itertools import compress
from operator import attrgetter, or_

from wavesmith.analysis.checks.findings import Finding
from wavesmith.analysis.checks.metadata import stated
from wavesmith.analysis.model import registers
from wavesmith.integers import align_up
from wavesmith.objects.resources import extra_sgprs, limits, total_vgprs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from wavesmith.analysis.checks.findings import Site
    from wavesmith.analysis.checks.functions import Function
    from wavesmith.analysis.flow.graph import Graph
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.encoding import Target
    from wavesmith.objects.kernels import KernelEntry

_SHARED_VGPR_GRANULE = 8
# From gfx8 on the hardware allocates by this many, though a descriptor counts in eights.
_SGPR_GRANULE = 16


class _Usage:
    """What a kernel and the functions that it calls touch."""

    def __init__(self, function: Function) -> None:
        self._functions = function.with_callees()
        self.model = function.model
        graphs = [each.flow.graph for each in self._functions]
        self._kinds = {kind for graph in graphs for kind in graph.kinds}
        # A return is taken to read every register.
        returns = {each.flow.reached[at] for each in self._functions for at in each.flow.returns}
        self._effects: set[Effect] = set().union(*(graph.effects for graph in graphs)) - returns
        reads, writes = (reduce(or_, map(attrgetter(side), self._effects), 0) for side in ("reads", "writes"))
        self.registers: int = reads | writes

    def members(self, known_set: str) -> list[Effect]:
        test = self.model.rules.known[known_set]
        kinds = {kind for kind in self._kinds if test in kind.sets}
        return [effect for effect in self._effects if effect.kind in kinds] if kinds else []

    def first(self, is_wanted: Callable[[Effect], object]) -> Site:
        return next(
            function.site(min(offsets))
            for function in self._functions
            if (offsets := list(_offsets_of(function.flow.graph, is_wanted)))
        )

    def first_touching(self, mask: int) -> Site:
        return self.first(lambda each: each in self._effects and (each.reads | each.writes) & mask)


def _offsets_of(graph: Graph, is_wanted: Callable[[Effect], object]) -> Iterator[int]:
    for block, effects in enumerate(graph.blocks):
        yield from compress(graph.offsets(block), map(is_wanted, effects))


def resource_findings(function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    usage = _Usage(function)
    for check in (_vector_registers, _shift_amounts, _scalar_registers, _lds, _scratch, _wave_size):
        yield from check(usage, function, kernel)


def _vector_registers(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    gpu, descriptor, rules = kernel.gpu, kernel.descriptor, usage.model.rules
    vgpr_file, agpr_file = rules.files(["vgpr"]), rules.files(["agpr"])
    vgprs = ((usage.registers & vgpr_file) >> registers.FIRST_VGPR).bit_length()
    agprs = ((usage.registers & agpr_file) >> registers.FIRST_AGPR).bit_length()
    vgpr_room = agpr_room = total = _allocated_vgprs(kernel)
    cure = f"set `.amdhsa_next_free_vgpr {total_vgprs(gpu, agprs, vgprs)}`"
    if "accum_offset" in descriptor.layout.fields:
        offset = 4 * descriptor["accum_offset"] + 4
        vgpr_room, agpr_room = min(offset, total), max(0, total - offset)
        cure += f" and `.amdhsa_accum_offset {align_up(max(vgprs, 1), 4)}`"
    for prefix, first, file, count, room in (
        ("v", registers.FIRST_VGPR, vgpr_file, vgprs, vgpr_room),
        ("a", registers.FIRST_AGPR, agpr_file, agprs, agpr_room),
    ):
        if count > room:
            message = (
                f"the code uses up to {prefix}{count - 1}, and the descriptor gives it {_span(prefix, room)}"
            )
            # VGPRs past the offset are the AGPRs under another name, which does no harm if those lie idle.
            severity = "warning" if not agprs and count <= total else "error"
            site = usage.first_touching(file & -1 << first + room)
            yield Finding("vgpr-count", message, site, cure, severity=severity)
    if vgprs <= vgpr_room and agprs <= agpr_room:
        yield from _understated(function, kernel, ".vgpr_count", max(vgprs, agprs))
        yield from _understated(function, kernel, ".agpr_count", agprs)


def _allocated_vgprs(kernel: KernelEntry) -> int:
    return kernel.descriptor.vgprs + _SHARED_VGPR_GRANULE * kernel.descriptor.get("shared_vgpr_count")


def _shift_amounts(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    total = _allocated_vgprs(kernel)
    last = registers.run(registers.FIRST_VGPR + total - 1)
    if shifts := {each for each in usage.members("reads_past_amount") if each.named(("src0",)) == last}:
        message = f"on {kernel.gpu.name}, the amount of a 64-bit shift cannot be in the wave's last VGPR"
        cure = f"use another register, or set `.amdhsa_next_free_vgpr {total + 1}`"
        site = usage.first(shifts.__contains__)
        yield Finding("shift-amount", message, site, cure, reference="LLVM's code generator")


def _span(prefix: str, count: int) -> str:
    return f"{prefix}0 to {prefix}{count - 1}" if count else "none"


def _understated(function: Function, kernel: KernelEntry, key: str, used: int) -> Iterator[Finding]:
    count = stated(kernel, key)
    if count is not None and count < used:
        message = f"`{key}` is {count} in the metadata, and the code uses {used}"
        yield Finding(
            "register-metadata", message, function.site(), f"set `{key}: {used}`", severity="warning"
        )


@cache
def _scalar_file(gpu: Target) -> int:
    return registers.run(0, next(row["Count"] for row in gpu.rows("RegisterFile") if "s" in row["Prefixes"]))


def _scalar_registers(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    gpu, allocated = kernel.gpu, kernel.descriptor.sgprs
    file = _scalar_file(gpu)
    count = (usage.registers & file).bit_length()
    # What follows the numbered registers is flat_scratch and xnack_mask.
    reserved = extra_sgprs(
        gpu,
        usage.registers & registers.VCC,
        usage.registers & registers.NUMBERED_SGPRS & ~file,
        kernel.image.may_use_xnack,
    )
    if allocated is not None and count + reserved > allocated:
        room = max(0, allocated - reserved)
        message = f"the code uses up to s{count - 1}, and the descriptor gives it {_span('s', room)}"
        message += f" beside {reserved} reserved ones" if reserved else ""
        is_given = gpu.has("gfx8-insts") and count + reserved <= align_up(allocated, _SGPR_GRANULE)
        site, cure = usage.first_touching(file & -1 << room), f"set `.amdhsa_next_free_sgpr {count}`"
        yield Finding("sgpr-count", message, site, cure, severity="warning" if is_given else "error")
    else:
        yield from _understated(function, kernel, ".sgpr_count", count)


def _lds(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    size, most = kernel.lds_size, limits(kernel.gpu)["lds_per_cu"]
    if size > most:
        message = f"the kernel asks for {size} bytes of LDS, and {kernel.gpu.name} has {most}"
        yield Finding("lds-size", message, function.site(), "lower `.amdhsa_group_segment_fixed_size`")
    if _may_have_dynamic_lds(kernel) or not (accesses := usage.members("accesses_lds")):
        return
    ends = {effect: _least_end(effect) for effect in accesses}
    if (end := max(ends.values())) > size:
        message = f"this needs at least {end} bytes of LDS, and the descriptor asks for {size}"
        cure = "raise `.amdhsa_group_segment_fixed_size`, unless each launch adds the rest"
        yield Finding(
            "lds-size", message, usage.first(lambda each: ends.get(each) == end), cure, severity="warning"
        )


def _may_have_dynamic_lds(kernel: KernelEntry) -> bool:
    """Before version 5, a compiler had no way to say that a launch adds LDS, unless through an argument.

    Nor has it for a kernel with no hidden arguments, such as Triton's, whose LDS all comes with the launch.
    """
    if any(each.kind in ("dynamic_shared_pointer", "hidden_dynamic_lds_size") for each in kernel.arguments):
        return True
    is_compiled = ".vgpr_spill_count" in kernel.metadata and ".language" not in kernel.metadata
    if is_compiled and not kernel.lds_size and not any(each.is_hidden for each in kernel.arguments):
        return True
    return (kernel.image.version or 0) < 5 and (".language" in kernel.metadata or not kernel.metadata)


def _least_end(effect: Effect) -> int:
    """Of an access to LDS, whatever its address register holds."""
    has_offset = "addr" in effect.shape.operands and "offset" in effect.shape.form.plan.by_name
    return 1 + (effect.field("offset") if has_offset else 0)


def _scratch(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    descriptor, accesses = kernel.descriptor, set(usage.members("accesses_scratch"))
    if not accesses:
        return
    site = usage.first(accesses.__contains__)
    if not kernel.scratch_size and not descriptor["uses_dynamic_stack"]:
        message = "this uses scratch memory, and the descriptor asks for none"
        yield Finding("scratch-size", message, site, "set `.amdhsa_private_segment_fixed_size`")
    elif not descriptor.get("enable_private_segment", 1):
        message = "this uses scratch memory, which the descriptor does not enable"
        yield Finding("scratch-size", message, site, "set `.amdhsa_enable_private_segment 1`")
    elif not descriptor["uses_dynamic_stack"]:
        fixed = {each: each.field("offset") for each in accesses if not each.named(("vaddr", "saddr"))}
        if fixed and (offset := max(fixed.values())) >= kernel.scratch_size:
            message = f"this is at byte {offset} of scratch memory, which has {kernel.scratch_size}"
            cure = "raise `.amdhsa_private_segment_fixed_size`"
            yield Finding("scratch-size", message, usage.first(lambda each: fixed.get(each) == offset), cure)


def _wave_size(usage: _Usage, function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    """A wave32 ignores the upper half of a mask, but with narrow masks a wave64 runs too many lanes."""
    narrow = set(usage.members("masks_32_lanes"))
    if kernel.descriptor.wave_size == 64 and narrow and not usage.members("masks_64_lanes"):
        message = "the code masks 32 lanes, and the descriptor asks for waves of 64"
        yield Finding(
            "wave-size", message, usage.first(narrow.__contains__), "set `.amdhsa_wavefront_size32 1`"
        )
