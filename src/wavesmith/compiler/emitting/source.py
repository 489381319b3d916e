"""Puts a module together as assembly source: kernels, descriptors, variables and metadata."""

from __future__ import annotations

from typing import Any, NamedTuple

from wavesmith.analysis import insert_waits
from wavesmith.compiler.emitting.listing import Line, real_lines
from wavesmith.compiler.emitting.polishing import pair_up, tidy_branches
from wavesmith.compiler.emitting.reaching import bring_branches_within_reach
from wavesmith.compiler.generic.nodes import Variable, is_plain_symbol
from wavesmith.compiler.machine.code import AGPRS, VCC, Code, local_label, registers_in
from wavesmith.compiler.machine.startup import KEEPS_DENORMALS, Startup
from wavesmith.compiler.machine.target import Machine
from wavesmith.integers import align_up
from wavesmith.objects.resources import extra_sgprs, total_vgprs
from wavesmith.objects.target_id import TargetId

_METADATA_VERSIONS = {4: [1, 1], 5: [1, 2], 6: [1, 2]}
_LITERAL_POSITION = 4


def finish(code: Code, machine: Machine) -> list[str]:
    """The kernel's instructions and labels, with its waits."""
    lines = tidy_branches(real_lines(code, machine), machine)
    if machine.has("dual_issue"):
        lines = pair_up(lines)
    start = Startup(code, machine).lines
    if code.uses_flat or any(line.operation and line.operation.reads_m0 for line in lines):
        start += machine.fixed_code.get("start_lds", [])
    texts = insert_waits(machine.gpu, [*start, *map(Line.__str__, lines)], generic_flat=code.uses_flat)
    texts = bring_branches_within_reach(texts, machine)
    return _relative_to_pc(texts, machine) if any("@" in text for text in texts) else texts


def _relative_to_pc(texts: list[str], machine: Machine) -> list[str]:
    """A relocation counts from its own place, and s_getpc_b64 gives the address of what follows it."""
    getpc, distance, remaining = machine.operations["S_GETPC_B64"].mnemonic, 0, 0
    for position, text in enumerate(texts):
        if text.startswith(getpc):
            distance, remaining = 0, 2
        elif "@" in text:
            texts[position] += f"+{distance + _LITERAL_POSITION}"
            distance, remaining = distance + 2 * _LITERAL_POSITION, remaining - 1
        elif remaining and not text.endswith(":"):
            distance += len(machine.gpu.encode(text))
    return texts


class _Counts(NamedTuple):
    sgprs: int
    vgprs: int
    agprs: int
    uses_vcc: bool


def _count_registers(code: Code, machine: Machine, startup: Startup) -> _Counts:
    written = {register for each in code.instructions() for register in registers_in(each.results)}
    written.update(code.named.values())
    scalars = {register.place for register in written if not register.is_vector}
    vectors = {register.place for register in written if register.is_vector}
    sgprs = max([startup.sgprs, *(place + 1 for place in scalars if place < VCC)])
    vgprs = max([startup.vgprs, *(place + 1 for place in vectors if place < AGPRS)])
    agprs = max([0, *(place + 1 - AGPRS for place in vectors)])
    if machine.has("reads_past_shift_amounts") and vgprs % machine.limits["vgpr_allocation_granule"] == 0:
        shifts = (each for each in code.instructions() if each.operation and each.operation.is_wide_shift)
        amounts = (amount for each in shifts for amount in registers_in(each.sources[:1]))
        vgprs += any(amount.is_vector and amount.place + 1 == vgprs for amount in amounts)
    return _Counts(sgprs, vgprs, agprs, VCC in scalars or VCC + 1 in scalars)


def _describe(code: Code, machine: Machine, version: int) -> tuple[dict[str, int], dict[str, Any]]:
    """The descriptor's directives, and the kernel's metadata."""
    kernel, gpu, startup = code.kernel, machine.gpu, Startup(code, machine)
    sgprs, vgprs, agprs, uses_vcc = _count_registers(code, machine, startup)
    directives = {
        "group_segment_fixed_size": kernel.lds_size,
        "private_segment_fixed_size": align_up(kernel.scratch_size, 4),
        "kernarg_size": kernel.kernarg_size,
        **startup.directives,
        "wavefront_size32": int(gpu.wave_size == 32),
        "next_free_vgpr": total_vgprs(gpu, agprs, vgprs),
        "next_free_sgpr": sgprs,
        "accum_offset": align_up(vgprs, 4),
        "reserve_vcc": int(uses_vcc),
        "reserve_flat_scratch": int(startup.uses_flat_scratch),
        "ieee_mode": int(kernel.has_ieee_mode),
        "float_denorm_mode_32": 0 if kernel.flushes_f32 else KEEPS_DENORMALS,
        "float_denorm_mode_16_64": 0 if kernel.flushes_f16_f64 else KEEPS_DENORMALS,
    }
    has_unit_modes = gpu.has("gfx10-insts") and version >= 5
    metadata = {
        ".agpr_count": agprs if gpu.has("mai-insts") else None,
        ".args": [dict(sorted(each.items())) for each in kernel.arguments],
        ".group_segment_fixed_size": kernel.lds_size,
        ".kernarg_segment_align": kernel.kernarg_align,
        ".kernarg_segment_size": kernel.kernarg_size,
        ".max_flat_workgroup_size": kernel.most_lanes,
        ".name": kernel.name,
        ".private_segment_fixed_size": directives["private_segment_fixed_size"],
        ".reqd_workgroup_size": kernel.group_shape,
        ".sgpr_count": sgprs + extra_sgprs(gpu, uses_vcc, startup.uses_flat_scratch, machine.replays_loads),
        ".sgpr_spill_count": code.spilled[False],
        ".symbol": kernel.name + ".kd",
        ".uniform_work_group_size": 1 if kernel.has_uniform_groups and version >= 5 else None,
        ".uses_dynamic_stack": False if version >= 5 else None,
        ".vgpr_count": directives["next_free_vgpr"],
        ".vgpr_spill_count": code.spilled[True],
        ".wavefront_size": gpu.wave_size,
        ".workgroup_processor_mode": int(machine.has("paired_units")) if has_unit_modes else None,
    }
    return (
        {name: value for name, value in directives.items() if name in machine.descriptor_fields},
        {key: value for key, value in sorted((kernel.remarks | metadata).items()) if value is not None},
    )


def _variable(variable: Variable) -> list[str]:
    name = variable.name if is_plain_symbol(variable.name) else f'"{variable.name}"'
    has_addresses = any(isinstance(piece, list) for piece in variable.contents)
    is_read_only = variable.is_constant and not has_addresses
    lines = [".rodata" if is_read_only else ".data" if variable.contents else ".bss"]
    lines += [f".protected {name}", f".globl {name}"] * variable.is_exported
    lines += [
        f".type {name},@object",
        f".balign {variable.align}",
        f"{name}:",
        f"{local_label(variable.name)}:",
    ]
    written = 0
    for piece in variable.contents:
        if isinstance(piece, str):
            data = bytes.fromhex(piece)
            lines += [".byte " + ",".join(map(str, data[at : at + 32])) for at in range(0, len(data), 32)]
            written += len(data)
        elif isinstance(piece, int):
            lines.append(f".zero {piece}")
            written += piece
        else:
            symbol, addend = piece
            lines.append(f".quad {local_label(symbol)}+{addend}")
            written += 8
    # A scalar load takes the whole of the last dword.
    return [*lines, f".zero {align_up(variable.size, 4) - written}", f".size {name}, {variable.size}"]


def module_source(
    kernels: list[tuple[Code, list[str]]], variables: list[Variable], machine: Machine, version: int
) -> tuple[str, dict[str, Any]]:
    """The source, and the metadata that is still to be added to it."""
    target = f"amdgcn-amd-amdhsa--{TargetId.of(machine.gpu)}"
    lines = [f'.amdgcn_target "{target}"', f".amdhsa_code_object_version {version}", ".text"]
    descriptors, entries = [".rodata"], []
    for number, (code, body) in enumerate(kernels):
        name, end = code.kernel.name, f".Lfunc_end{number}"
        lines += [f".protected {name}", f".globl {name}", ".p2align 8", f".type {name},@function", f"{name}:"]
        lines += [*body, f"{end}:", f".size {name}, {end}-{name}"]
        directives, entry = _describe(code, machine, version)
        descriptors += [".p2align 6", f".amdhsa_kernel {name}"]
        descriptors += [
            *(f"  .amdhsa_{key} {value}" for key, value in directives.items()),
            ".end_amdhsa_kernel",
        ]
        entries.append(entry)
    lines += machine.fixed_code.get("end_of_code", []) + descriptors
    for variable in variables:
        lines += _variable(variable)
    source = "".join([f"{line}\n" if line[-1] == ":" else f"\t{line}\n" for line in lines])
    return source, {
        "amdhsa.kernels": entries,
        "amdhsa.target": target,
        "amdhsa.version": _METADATA_VERSIONS[version],
    }
