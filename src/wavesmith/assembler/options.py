"""What the caller says about a source, beside its text."""

from __future__ import annotations

import operator
import os

from wavesmith.diagnostics import AssemblyError
from wavesmith.objects.target_id import WRITTEN_VERSIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Path = str | os.PathLike[str]


class Options:
    """With no `gpu` or `version`, the source's directives decide. `system` is the OS of a target triple.

    `metadata` is the document of an `.amdgpu_metadata` block, for callers that have it as data.
    """

    def __init__(
        self,
        gpu: str | None = None,
        features: str = "",
        description: Path | None = None,
        include: Path | Sequence[Path] = (),
        symbols: Mapping[str, int] | None = None,
        version: int | None = None,
        system: str = "amdhsa",
        metadata: dict[str, Any] | None = None,
    ) -> None:
        if version not in (None, *WRITTEN_VERSIONS):
            raise AssemblyError(f"the code object versions that can be written are 4, 5 and 6, not {version}")
        self.gpu = gpu
        self.features = features
        self.description = description
        self.include = [include] if isinstance(include, str | os.PathLike) else include
        self.symbols = {name: _integer(name, value) for name, value in (symbols or {}).items()}
        self.version = version
        self.system = system
        self.metadata = metadata


def _integer(name: str, value: int) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise AssemblyError(f"the symbol `{name}` must be an integer, not {value!r}") from None
