"""The state in which a kernel starts: which registers the hardware is asked to set, and where they are."""

from __future__ import annotations

from wavesmith.compiler.machine.code import Code
from wavesmith.compiler.machine.target import Machine

AXES = "xyz"
KEEPS_DENORMALS = 3  # a denormal mode
SCRATCH_DESCRIPTOR = "s[0:3]"


class Startup:
    """Making one places the code's inputs. `directives` go in the descriptor, and `lines` before the code."""

    def __init__(self, code: Code, machine: Machine) -> None:
        kernel, inputs = code.kernel, code.inputs
        has_scratch = kernel.scratch_size > 0
        sets_up_scratch = has_scratch and not machine.has("scratch_instructions")
        wanted = set(inputs)
        if sets_up_scratch:
            wanted |= {"private_segment_buffer", *["flat_scratch_init"] * kernel.has_flat_scratch}
        self.uses_flat_scratch = "flat_scratch_init" in wanted
        self.reserved_sgprs = 4 if sets_up_scratch else 0
        self.directives: dict[str, int] = {}
        places: dict[str, int] = {}
        self.sgprs = 0
        for name, count in machine.user_sgprs:
            if name in wanted:
                self.directives["user_sgpr_" + name] = 1
                places[name] = self.sgprs
                self.sgprs += count
        for axis in AXES:
            name = f"workgroup_id_{axis}"
            # The hardware's packing of y and z has a place for y whether it is wanted or not.
            is_wanted = name in wanted or (
                axis == "y" and machine.has("group_ids_in_ttmps") and "workgroup_id_z" in wanted
            )
            self.directives["system_sgpr_" + name] = int(is_wanted)
            if is_wanted and not machine.has("group_ids_in_ttmps"):
                places[name] = self.sgprs
                self.sgprs += 1
        last_axis = max((at for at, axis in enumerate(AXES) if f"workitem_id_{axis}" in wanted), default=0)
        self.directives["system_vgpr_workitem_id"] = last_axis
        self.vgprs = 1 if machine.has("packed_lane_ids") else last_axis + 1
        for name in places.keys() & inputs.keys():
            inputs[name][0].group.base = places[name]

        self.lines = []
        if sets_up_scratch:
            self.directives["system_sgpr_private_segment_wavefront_offset"] = 1
            first = places.get("flat_scratch_init", 0)
            lines = (
                machine.fixed_code["start_scratch"]
                + machine.fixed_code["start_flat_scratch"] * self.uses_flat_scratch
            )
            self.lines = [
                line.format(wave=f"s{self.sgprs}", low=f"s{first}", high=f"s{first + 1}") for line in lines
            ]
            self.sgprs += 1
        elif has_scratch:
            self.directives["enable_private_segment"] = 1
