"""All the checks, on a whole code object."""

from __future__ import annotations

from wavesmith.analysis.dependencies import dependency_findings, flow_findings
from wavesmith.analysis.functions import Functions
from wavesmith.analysis.metadata import metadata_findings, orphan_findings
from wavesmith.analysis.resources import resource_findings
from wavesmith.analysis.startup import startup_findings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.analysis.findings import Finding
    from wavesmith.analysis.functions import Function
    from wavesmith.objects.image import Image


class Report:
    """The findings of one code object, function by function in the order of their addresses."""

    def __init__(
        self, image: Image, *, kernels: Sequence[str] = (), strict: bool = False, port_to: str | None = None
    ) -> None:
        self.findings: list[Finding] = []
        self.functions = self.instructions = 0
        for function in Functions(image, strict).chosen(kernels):
            self.findings += sorted(_findings(function, port_to), key=lambda finding: finding.address)
            self.functions += 1
            self.instructions += len(function.flow.reached)
        if not kernels and not port_to:
            self.findings += orphan_findings(image)


def _findings(function: Function, port_to: str | None) -> Iterator[Finding]:
    yield from flow_findings(function)
    if port_to:
        from wavesmith.analysis.porting import porting_findings

        yield from porting_findings(function, port_to)
        return
    yield from dependency_findings(function, function.model, function.flow.graph)
    if function.kernel:
        yield from metadata_findings(function, function.kernel)
        yield from resource_findings(function, function.kernel)
        yield from startup_findings(function, function.kernel)
