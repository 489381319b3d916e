"""What stands between a function and another GPU.

First the instructions that the other GPU does not have as they are written. Where there are none, the code
would assemble, and then it is the waits and spacing that the other GPU needs.
"""

from __future__ import annotations

import functools

from wavesmith.analysis.checks.dependencies import dependency_findings
from wavesmith.analysis.checks.findings import Finding
from wavesmith.analysis.flow.banks import apply_banks
from wavesmith.analysis.flow.graph import Graph
from wavesmith.analysis.model.machine import model_of
from wavesmith.diagnostics import AssemblyError
from wavesmith.encoding import target
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.objects.resources import limits, traits
from wavesmith.objects.target_id import has_both_sizes, with_wave_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model
    from wavesmith.encoding import Target


def porting_findings(function: Function, name: str) -> Iterator[Finding]:
    ours, description, graph = function.model.gpu, function.owner.image.description, function.flow.graph
    gpu = target(name, "", description)
    if has_both_sizes(gpu):
        gpu = target(name, with_wave_size("", ours.wave_size), description)
    replay = (
        gpu.has("xnack-support")
        and gpu.setting("xnack") is not False
        and (function.owner.image.may_use_xnack or bool(gpu.setting("xnack")))
    )
    model = model_of(gpu, strict=function.model.is_strict, replay=replay)
    for message, cure in _launch_faults(function, gpu):
        yield Finding("not-portable", message, function.site(), cure)
    blocks: list[list[Effect]] = []
    faults: dict[int, Finding] = {}
    for block, effects in enumerate(graph.blocks):
        blocks.append([])
        for index, effect in enumerate(effects):
            ported = _ported(ours, model, effect.data)
            if isinstance(ported, tuple):
                site = function.site_of((block, index))
                faults[site.address] = Finding("not-portable", ported[0], site, ported[1])
            else:
                blocks[-1].append(_in_same_role(model, effect, ported))
    yield from faults.values()
    if not faults:
        theirs = Graph(blocks, graph.successors, graph.is_called)
        apply_banks(model, theirs)
        for finding in dependency_findings(function, model, theirs):
            finding.message = f"on {gpu.name}, {finding.message}"
            yield finding


def _launch_faults(function: Function, gpu: Target) -> Iterator[tuple[str, str]]:
    """How the other GPU starts a wave, which no instruction shows. Each is a message and a cure."""
    ours, kernel = function.model.gpu, function.kernel
    if gpu.wave_size != ours.wave_size:
        yield f"this is wave{ours.wave_size} code, and {gpu.name} has only wave{gpu.wave_size}", ""
    if kernel is None:
        return
    if kernel.lds_size > (most := limits(gpu)["lds_per_cu"]):
        yield f"the kernel asks for {kernel.lds_size} bytes of LDS, and {gpu.name} has {most}", ""
    differing = traits(gpu) ^ traits(ours)
    if kernel.descriptor["system_vgpr_workitem_id"] and "packed_thread_ids" in differing:
        place = "10 bits each of v0" if "packed_thread_ids" in traits(gpu) else "v0, v1 and v2"
        yield f"{gpu.name} puts the work-item IDs elsewhere", f"read x, y and z from {place}"
    if kernel.descriptor["system_sgpr_workgroup_id_x"] and "ids_in_ttmps" in differing:
        place = (
            "ttmp9 and the halves of ttmp7" if "ids_in_ttmps" in traits(gpu) else "the SGPRs after the user's"
        )
        yield f"{gpu.name} puts the work-group IDs elsewhere", f"read x, y and z from {place}"


def _in_same_role(model: Model, original: Effect, ported: Effect) -> Effect:
    """The graph knows some calls to be of subroutines, and some jumps to be returns."""
    if ported.kind.is_call and not original.kind.is_call:
        return ported.changed(kind=model.without_call(ported.kind))
    return ported.changed(reads=original.reads) if "isIndirectBranch" in ported.shape.flags else ported


@functools.lru_cache(MOST_REMEMBERED)
def _ported(ours: Target, model: Model, data: bytes) -> Effect | tuple[str, str]:
    """The effect on the other GPU, or why there is none and what to write instead."""
    instruction, gpu = ours.decode(data), model.gpu
    text = str(instruction)
    try:
        return model.effect_of(text)
    except AssemblyError as error:
        message = f"this does not assemble for {gpu.name}: {error.message}"
    operands = text.removeprefix(instruction.mnemonic)
    for name in _names_by_operation(gpu).get(instruction.form.row.mnemonic, ()):
        try:
            return message, f"write `{gpu.decode(gpu.encode(name + operands))}`"
        except AssemblyError:
            continue
    return message, ""


@functools.cache
def _names_by_operation(gpu: Target) -> dict[str, dict[str, None]]:
    """From the description's name for an operation to what the GPU calls it."""
    names: dict[str, dict[str, None]] = {}
    for row in map(gpu.forms.row, filter(gpu.forms.exists, gpu.tables.form_numbers())):
        names.setdefault(row.mnemonic, {})[gpu.tables.names_of(row)[0]] = None
    return names
