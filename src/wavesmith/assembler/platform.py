"""The GPU that a source is for, and the symbols and functions that it gives the source."""

from __future__ import annotations

import re
from functools import cache, partial

from wavesmith.assembler.places import Fatal, Problem
from wavesmith.diagnostics import TargetError
from wavesmith.encoding import target
from wavesmith.objects import resources
from wavesmith.objects.target_id import HSA, TargetId, has_both_sizes, with_wave_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.options import Options
    from wavesmith.assembler.symbols import Symbols
    from wavesmith.assembler.usage import RegisterUsage
    from wavesmith.encoding import Target

DEFAULT_VERSION = 6
# The symbols that count registers, and the file that each counts.
COUNTERS = {".amdgcn.next_free_sgpr": "s", ".amdgcn.next_free_vgpr": "v"}
_GENERATION = (
    ".amdgcn.gfx_generation_number",
    ".amdgcn.gfx_generation_minor",
    ".amdgcn.gfx_generation_stepping",
)
_OLD_GENERATION = tuple(f".option.machine_version_{part}" for part in ("major", "minor", "stepping"))
# The first GPU of each generation, as the `occupancy` function numbers them.
_GENERATIONS = {5: "gfx600", 6: "gfx700", 7: "gfx801", 8: "gfx900"}


class Platform:
    """`gpu` has the wave size that instructions are read for."""

    def __init__(self, options: Options, text: str) -> None:
        self.options = options
        self.version = options.version or DEFAULT_VERSION
        self._text = text
        self._gpu: Target | None = None
        self.target_id = TargetId("", {})
        if options.gpu:
            self._choose(options.gpu)

    @property
    def gpu(self) -> Target:
        if self._gpu is None:
            stated = re.search(r'(?m)^[ \t]*\.amdgcn_target\s+"([^"]*)"', self._text)
            if not stated:
                raise Fatal("no GPU is named: add an `.amdgcn_target` directive, or give one with --gpu")
            try:
                return self._choose(stated[1])
            except TargetError as error:
                raise Fatal(error.message) from None
        return self._gpu

    @property
    def may_use_xnack(self) -> bool:
        gpu = self.gpu  # choosing it settles the target ID
        return self.target_id.allows_xnack(gpu)

    @property
    def padding(self) -> bytes:
        """The instruction that fills a gap in code."""
        return self.gpu.encode(resources.idioms(self.gpu, "padding")[0])

    def _choose(self, name: str) -> Target:
        options = self.options
        self._name = name.rpartition("--")[2]
        gpu = self._gpu = target(self._name, options.features, options.description)
        self.target_id = TargetId.of(gpu)
        # Compilers say that their code is for wave64 only in the descriptors that follow it.
        if has_both_sizes(gpu) and "wavefrontsize" not in options.features:
            stated = re.finditer(r"\.amdhsa_wavefront_size32[ \t]+(\w+)", self._text)
            if {found[1] for found in stated if _starts_line(self._text, found.start())} == {"0"}:
                self.set_wave_size(64)
        return self._gpu

    def set_wave_size(self, lanes: int) -> None:
        features = re.sub(r"[-+]wavefrontsize\d+,?", "", self.options.features).rstrip(",")
        self._gpu = target(self._name, with_wave_size(features, lanes), self.options.description)

    def state_target(self, text: str) -> None:
        """The source may add settings that the caller left open, but not contradict any."""
        try:
            stated = TargetId.parse(text)
            gpu = target(str(stated), "", self.options.description)
            if self._gpu is None:
                self._choose(text)
        except TargetError as error:
            raise Fatal(error.message, text) from None
        stated.name = gpu.name
        if not self.target_id.agrees_with(stated):
            raise Fatal(f"this source is for {stated}, but it is being assembled for {self.target_id}", text)
        self.target_id.settings |= stated.settings

    def provide(self, symbols: Symbols, usage: RegisterUsage) -> None:
        """They are computed, so that no GPU is needed until one of them is read."""
        is_hsa = self.options.system == HSA
        for index, name in enumerate(_GENERATION if is_hsa else _OLD_GENERATION):
            symbols.computed[name] = partial(self._version_part, index)
        if is_hsa:
            symbols.computed |= {name: partial(usage.count, file) for name, file in COUNTERS.items()}
        symbols.functions["extrasgprs"] = lambda *uses: resources.extra_sgprs(self.gpu, *uses)
        symbols.functions["totalnumvgprs"] = lambda *counts: resources.total_vgprs(self.gpu, *counts)
        symbols.functions["occupancy"] = _occupancy

    def _version_part(self, index: int) -> int:
        return self.gpu.version[index]


def _starts_line(text: str, offset: int) -> bool:
    return not text[text.rfind("\n", 0, offset) + 1 : offset].strip()


@cache
def predefined_constants(gpu: Target) -> dict[str, int]:
    return {row["Name"]: row["Value"] for row in gpu.rows("PredefinedSymbol")}


def _occupancy(
    most: int, granule: int, available: int, generation: int, waves: int, sgprs: int, vgprs: int
) -> int:
    if sgprs:
        by_sgprs = most
        if generation <= max(_GENERATIONS):
            by_sgprs = resources.waves_by_sgprs(
                target(_GENERATIONS[max(generation, min(_GENERATIONS))]), sgprs, 10
            )
        waves = min(waves, by_sgprs)
    if vgprs:
        if granule <= 0:
            raise Problem("`occupancy` needs a positive granule")
        waves = min(
            waves, most, resources.waves_by_vgprs(vgprs, granule, available) if vgprs >= granule else most
        )
    return waves
