"""Whether control stays within a function's instructions, and reaches an end."""

from __future__ import annotations

from wavesmith.analysis.checks.findings import Finding
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function


def control_findings(function: Function) -> Iterator[Finding]:
    for (offset, kind), cause in function.flow.faults.items():
        site = function.site(offset)
        if kind == "bad-branch":
            yield Finding(kind, f"this branch is wrong: {cause}", site, "branch to a label")
        else:
            yield Finding(kind, f"control reaches bytes that are no instruction: {cause}", site)
    if function.kernel:
        yield from _loose_ends(function)
    if faulty := limits(function.model.gpu).get("faulty_branch_offset"):
        yield from _stray_branches(function, faulty)


def _loose_ends(function: Function) -> Iterator[Finding]:
    flow = function.flow
    for offset in dict.fromkeys(flow.last_instructions):
        effect = flow.reached.get(offset)
        if effect and not (effect.kind.is_call or function.model.is_in("may_not_go_on", effect)):
            message = "control runs past the end of the kernel"
            yield Finding("missing-end", message, function.site(offset), "end the path with `s_endpgm`")
    message = "the target of this jump is not known, so the code that it leads to was not checked from here"
    for offset in flow.returns:
        yield Finding("unknown-jump", message, function.site(offset), severity="warning")


def _stray_branches(function: Function, faulty: int) -> Iterator[Finding]:
    gpu = function.model.gpu
    for offset, effect in function.flow.reached.items():
        if "isBranch" in effect.shape.flags and gpu.decode(effect.data).branch_offset == 4 * faulty:
            message = f"a branch over {faulty:#x} dwords goes astray on {gpu.name}"
            yield Finding("branch-offset", message, function.site(offset), "put `s_nop 0` after it")
