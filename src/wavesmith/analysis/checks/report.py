"""All the checks on a code object, in parts that can be done in any order, or in other processes."""

from __future__ import annotations

from functools import partial

from wavesmith.analysis.checks.control import control_findings
from wavesmith.analysis.checks.dependencies import dependency_findings
from wavesmith.analysis.checks.findings import KINDS, Finding
from wavesmith.analysis.checks.functions import Functions
from wavesmith.analysis.checks.metadata import metadata_findings, orphan_findings
from wavesmith.analysis.checks.resources import resource_findings
from wavesmith.analysis.checks.startup import startup_findings
from wavesmith.analysis.flow.comparisons import are_joined, by_comparisons
from wavesmith.analysis.model.rules import hazard_names
from wavesmith.diagnostics import WavesmithError, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.objects.image import Image

    Part = Callable[[], "Report"]


class Report(list[Finding]):
    """Findings, and how many `functions` and `instructions` were looked at."""

    def __init__(self, findings: Iterable[Finding] = (), functions: int = 0, instructions: int = 0) -> None:
        super().__init__(findings)
        self.functions = functions
        self.instructions = instructions

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def add(self, other: Report) -> None:
        self.extend(other)
        self.functions += other.functions
        self.instructions += other.instructions


class Checker:
    """What to look for. `ignore` has kinds of finding, or `warning`."""

    def __init__(self, kernels: Sequence[str], strict: bool, ignore: Sequence[str]) -> None:
        self._kernels = kernels
        self._strict = strict
        self._ignored = frozenset(ignore)

    def parts(self, image: Image, port_to: str | None) -> Iterator[Part]:
        """One for each function, in the order of their addresses, and one for the rest."""
        for kind in self._ignored - KINDS - {"warning"}:
            if kind not in (known := KINDS | hazard_names(image.gpu)):
                raise WavesmithError(f"there is no kind of finding `{kind}`{did_you_mean(kind, known)}")
        for function in Functions(image, self._strict).chosen(self._kernels):
            yield partial(self._examine, function, port_to)
        if not self._kernels and not port_to:
            yield lambda: Report(self._wanted(orphan_findings(image)))

    def _examine(self, function: Function, port_to: str | None) -> Report:
        findings = sorted(self._wanted(_findings(function, port_to)), key=lambda finding: finding.address)
        report = Report(findings, 1, len(function.flow.reached))
        if function.kernel:
            del function.flow  # nothing calls it, and a library has thousands
        return report

    def _wanted(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        return (each for each in findings if self._ignored.isdisjoint((each.kind, each.severity)))


def _findings(function: Function, port_to: str | None) -> Iterator[Finding]:
    yield from control_findings(function)
    if port_to:
        from wavesmith.analysis.checks.porting import porting_findings

        yield from porting_findings(function, port_to)
        return
    yield from _on_possible_paths(function)
    if function.kernel:
        yield from metadata_findings(function, function.kernel)
        yield from resource_findings(function, function.kernel)
        yield from startup_findings(function, function.kernel)


def _on_possible_paths(function: Function) -> list[Finding]:
    """Telling paths apart copies much of the code, so the passes go over that only if it clears a finding."""
    model, flow, base = function.model, function.flow, function.section.address
    findings = list(dependency_findings(function, model, flow.graph))
    pairs = [(each.cause.address - base, each.address - base) for each in findings if each.cause]
    if pairs and not are_joined(finer := by_comparisons(model, flow.graph), pairs):
        plain, flow.graph = flow.graph, finer
        findings = list(dependency_findings(function, model, finer))
        flow.graph = plain
    return findings
