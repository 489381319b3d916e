"""All the checks, on whole code objects."""

from __future__ import annotations

from wavesmith.analysis.checks.dependencies import dependency_findings, flow_findings
from wavesmith.analysis.checks.findings import KINDS, Finding
from wavesmith.analysis.checks.functions import Functions
from wavesmith.analysis.checks.metadata import metadata_findings, orphan_findings
from wavesmith.analysis.checks.resources import resource_findings
from wavesmith.analysis.checks.startup import startup_findings
from wavesmith.diagnostics import WavesmithError, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.encoding import Target
    from wavesmith.objects.image import Image

_HAZARD_TABLES = ("Spacing", "Latched", "ReplayedClause")


class Report(list[Finding]):
    """Findings, and how many `functions` and `instructions` were looked at."""

    def __init__(self, *, strict: bool = False, ignore: Sequence[str] = ()) -> None:
        self.functions = self.instructions = 0
        self._strict = strict
        self._ignored = frozenset([ignore] if isinstance(ignore, str) else ignore)

    def __str__(self) -> str:
        return "\n".join(map(str, self))

    def examine(
        self, image: Image, kernels: Sequence[str] = (), port_to: str | None = None
    ) -> Iterator[Finding]:
        """Function by function, in the order of their addresses. They are counted, but not kept."""
        for kind in self._ignored - KINDS - {"warning"}:
            if kind not in (known := KINDS | _hazard_names(image.gpu)):
                raise WavesmithError(f"there is no kind of finding `{kind}`{did_you_mean(kind, known)}")
        return (
            each
            for each in self._all(image, kernels, port_to)
            if self._ignored.isdisjoint((each.kind, each.severity))
        )

    def _all(self, image: Image, kernels: Sequence[str], port_to: str | None) -> Iterator[Finding]:
        for function in Functions(image, self._strict).chosen(kernels):
            yield from sorted(_findings(function, port_to), key=lambda finding: finding.address)
            self.functions += 1
            self.instructions += len(function.flow.reached)
            if function.kernel:
                del function.flow  # nothing calls it, and a library has thousands
        if not kernels and not port_to:
            yield from orphan_findings(image)


def _hazard_names(gpu: Target) -> set[str]:
    return {row["Name"] for table in _HAZARD_TABLES for row in gpu.tables.rows(table, everywhere=True)}


def _findings(function: Function, port_to: str | None) -> Iterator[Finding]:
    yield from flow_findings(function)
    if port_to:
        from wavesmith.analysis.checks.porting import porting_findings

        yield from porting_findings(function, port_to)
        return
    yield from dependency_findings(function, function.model, function.flow.graph)
    if function.kernel:
        yield from metadata_findings(function, function.kernel)
        yield from resource_findings(function, function.kernel)
        yield from startup_findings(function, function.kernel)
