"""Puts into words what the passes find in a function."""

from __future__ import annotations

from wavesmith.analysis.checks.findings import Finding
from wavesmith.analysis.model import registers
from wavesmith.analysis.model.rules import Clause, Event, Latched, LDSLoad, Spacing
from wavesmith.analysis.passes import after_waits
from wavesmith.analysis.passes.waits import find_waits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.analysis.flow.graph import Graph
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.model.rules import Hazard, Touch
    from wavesmith.analysis.passes.needs import Need

_MOST_NAMED = 4


def dependency_findings(function: Function, model: Model, graph: Graph) -> Iterator[Finding]:
    """`graph` is the function's own, or the same instructions as another GPU has them."""
    for find in (find_waits, *after_waits(model)):
        # The copies of a subroutine share their addresses. The strictest need speaks for all that it serves.
        kept: dict[tuple[int, object], tuple[int, Need]] = {}
        for block, needs in find(model, graph).items():
            for need in needs:
                key = function.flow.graph.offset_of((block, need.index)), tuple(need.counts) or need.rule
                if key not in kept or _slack(need) < _slack(kept[key][1]):
                    kept[key] = block, need
        for block, need in kept.values():
            yield _Wording(function, model, graph, block, need).finding()


def _slack(need: Need) -> int:
    return need.gap + sum(need.counts.values())


class _Wording:
    """One need, with what its message is made of."""

    def __init__(self, function: Function, model: Model, graph: Graph, block: int, need: Need) -> None:
        self._function = function
        self._need = need
        self._place = block, need.index
        self._effect = graph[self._place]
        origin = need.cause()
        self._earlier = graph[origin] if origin else None
        self._cause = function.site_of(origin) if origin else None
        self._first = f"`{self._cause.instruction.split()[0]}`" if self._cause else "the caller"
        names = registers.names(need.shared, model.rules.has_agprs)
        self._names = ", ".join(names[:_MOST_NAMED]) + (", ..." if names[_MOST_NAMED:] else "")
        self._replay_severity = "error" if model.gpu.setting("xnack") else "warning"

    def finding(self) -> Finding:
        rule, site = self._need.rule, self._function.site_of(self._place)
        if isinstance(rule, Event):
            kind, message, severity, reference = *self._wait(rule), ""
        else:
            kind, message, reference = rule.name, self._hazard(rule), rule.source
            severity = self._replay_severity if isinstance(rule, Clause) else rule.severity
        cure = self._need.cure
        return Finding(
            kind, message, site, insert=cure, cause=self._cause, reference=reference, severity=severity
        )

    def _wait(self, event: Event) -> tuple[str, str, str]:
        flow, names, first = self._function.flow, self._names, self._first
        if self._need.shared == registers.LDS:
            message = f"other waves may pass this barrier before {first} has reached LDS"
            return "barrier-wait", message, "warning"
        if event.is_for_replay:
            message = f"{names} is overwritten while {first} may still be replayed after a page fault"
            return "replayed-source", message, self._replay_severity
        if self._need.gap == event.most:
            message = f"nothing waits for {first}, unless {event.counter} stalls the wave when it is full"
            return "full-counter", message, "warning"
        if event.held:
            message = f"{names} is overwritten while {first} may still be reading it"
        elif flow.is_called and flow.graph.offset_of(self._place) in flow.returns:
            loaded = names if self._cause else "registers"
            message = f"the function returns while {first} may still be loading {loaded}"
        else:
            use = "read" if self._effect.reads & self._need.shared else "overwritten"
            message = f"{names} is {use} while {first} may still be loading it"
        return "missing-wait", message, "error"

    def _hazard(self, hazard: Hazard) -> str:
        if isinstance(hazard, Spacing):
            needed = f"{hazard.distance} {hazard.unit}{'s' * (hazard.distance != 1)}"
            pair = self._pair(hazard.first, hazard.second)
            return f"{pair}: that takes {needed} between them, not {self._need.gap}"
        if isinstance(hazard, Latched):
            pair = self._pair(hazard.latch.setter, hazard.second)
            return f"{pair}, with nothing between them that makes it safe"
        if isinstance(hazard, LDSLoad):
            return f"LDS is read while {self._first} may still be loading it, and before anything is there"
        spoiled = f"overwrites its own source {self._names}" if self._names else "stores after it has loaded"
        return f"with xnack, a clause that {spoiled} cannot be replayed after a page fault"

    def _pair(self, first: Touch, second: Touch) -> str:
        shared, names = self._need.shared, self._names
        if first.is_unconditional or not names or not self._earlier:
            return f"this follows {self._first}"
        done = "writes" if self._earlier.writes & first.written & shared else "reads"
        if second.is_unconditional:
            return f"this follows {self._first}, which {done} {names}"
        use = "read" if self._effect.reads & second.read & shared else "written"
        return f"{names} is {use} after {self._first} {done} it"
