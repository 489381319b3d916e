"""Puts into words what the passes find in a function, and what goes wrong with its control flow."""

from __future__ import annotations

from wavesmith.analysis import registers
from wavesmith.analysis.findings import Finding
from wavesmith.analysis.insertion import passes
from wavesmith.analysis.rules import Latched, Spacing
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.effects import Effect
    from wavesmith.analysis.functions import Function
    from wavesmith.analysis.graph import Graph, Need
    from wavesmith.analysis.model import Model
    from wavesmith.analysis.rules import Touch

_MOST_NAMED = 4


def dependency_findings(function: Function, model: Model, graph: Graph) -> Iterator[Finding]:
    """`graph` is the function's own, or the same instructions as another GPU has them."""
    for find in passes(model):
        for block, needs in find(model, graph).items():
            for need in needs:
                yield _finding(function, model, graph, block, need)


def _finding(function: Function, model: Model, graph: Graph, block: int, need: Need) -> Finding:
    hazard, effect, place = need.hazard, graph[block, need.index], need.cause()
    site, cause = function.site_of((block, need.index)), place and function.site_of(place)
    first = f"`{cause.instruction.split()[0]}`" if cause else "the caller"
    shared = registers.names(need.shared, model.rules.has_agprs)
    names = ", ".join(shared[:_MOST_NAMED]) + (", ..." if shared[_MOST_NAMED:] else "")
    if hazard is None and need.shared == registers.LDS:
        message = f"other waves may pass this barrier before {first} has reached LDS"
        return Finding("barrier-wait", message, site, insert=need.cure, cause=cause, severity="warning")
    if hazard is None:
        is_source = place is not None and not graph[place].writes & need.shared
        use = "read" if effect.reads & need.shared and not is_source else "overwritten"
        message = f"{names} is {use} while {first} may still be {'reading' if is_source else 'loading'} it"
        if function.flow.offset_of((block, need.index)) in function.flow.returns and function.flow.is_called:
            message = (
                f"the function returns while {first} may still be loading {names if cause else 'registers'}"
            )
        return Finding("missing-wait", message, site, insert=need.cure, cause=cause)
    severity = hazard.severity
    if isinstance(hazard, Spacing):
        message = _pair(
            graph[place] if place else effect, hazard.first, effect, hazard.second, need.shared, first, names
        )
        unit = hazard.unit + "s" * (hazard.distance != 1)
        message += f": that takes {hazard.distance} {unit} between them, not {need.gap}"
    elif isinstance(hazard, Latched):
        message = _pair(
            graph[place] if place else effect,
            hazard.latch.setter,
            effect,
            hazard.second,
            need.shared,
            first,
            names,
        )
        message += ", with nothing between them that makes it safe"
    else:
        spoiled = f"overwrites its own source {names}" if names else "stores after it has loaded"
        message = f"with xnack, a clause that {spoiled} cannot be replayed after a page fault"
        severity = "error" if function.owner.image.target_id.settings.get("xnack") else "warning"
    return Finding(
        hazard.name, message, site, insert=need.cure, cause=cause, reference=hazard.source, severity=severity
    )


def _pair(
    earlier: Effect, first: Touch, later: Effect, second: Touch, shared: int, cause: str, names: str
) -> str:
    if first.is_unconditional or not names:
        return f"this follows {cause}"
    done = "writes" if earlier.writes & first.written & shared else "reads"
    if second.is_unconditional:
        return f"this follows {cause}, which {done} {names}"
    return f"{names} is {'read' if later.reads & second.read & shared else 'written'} after {cause} {done} it"


def flow_findings(function: Function) -> Iterator[Finding]:
    flow, model = function.flow, function.model
    for offset, kind, cause in flow.faults:
        if kind == "bad-branch":
            yield Finding(kind, f"this branch is wrong: {cause}", function.site(offset), "branch to a label")
        else:
            yield Finding(
                kind, f"control reaches bytes that are no instruction: {cause}", function.site(offset)
            )
    if function.kernel:
        for offset in dict.fromkeys(flow.last_instructions):
            effect = flow.reached.get(offset)
            if effect and not (effect.kind.is_call or model.is_in("may_not_go_on", effect)):
                message = "control runs past the end of the kernel"
                yield Finding("missing-end", message, function.site(offset), "end the path with `s_endpgm`")
    for offset in flow.returns if flow.has_unknown_jumps else ():
        message = (
            "the target of this jump is not known, so the code that it leads to was not checked from here"
        )
        yield Finding("unknown-jump", message, function.site(offset), severity="warning")
    if faulty := limits(model.gpu).get("faulty_branch_offset"):
        for offset, effect in flow.reached.items():
            if "isBranch" in effect.shape.flags and model.gpu.decode(effect.data).branch_offset == 4 * faulty:
                message = f"a branch over {faulty:#x} dwords goes astray on {model.gpu.name}"
                yield Finding("branch-offset", message, function.site(offset), "put `s_nop 0` after it")
