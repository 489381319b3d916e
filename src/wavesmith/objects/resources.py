"""A GPU's registers, LDS and wave slots, and how many waves of a kernel fit into them."""

from __future__ import annotations

from functools import cache

from wavesmith.integers import align_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target


@cache
def limits(gpu: Target) -> dict[str, int]:
    """The description's `Limit` rows, by name."""
    return {row["Name"]: row["Value"] for row in gpu.rows("Limit")}


@cache
def traits(gpu: Target) -> frozenset[str]:
    """The names of the description's `Trait`s that hold for the GPU."""
    return frozenset(row["Name"] for row in gpu.tables.rows("Trait"))


@cache
def idioms(gpu: Target, role: str) -> list[str]:
    """The instructions that the description gives this part to play."""
    return [row["Text"] for row in gpu.rows("Idiom") if row["Role"] == role]


def extra_sgprs(gpu: Target, vcc: int, flat_scratch: int, xnack: int) -> int:
    """How many SGPRs a wave needs beyond those that its code names by number."""
    uses = {"vcc": vcc, "flat_scratch": flat_scratch or gpu.has("architected-flat-scratch"), "xnack": xnack}
    return max((limits(gpu)[f"sgprs_with_{name}"] for name, used in uses.items() if used), default=0)


def total_vgprs(gpu: Target, agprs: int, vgprs: int) -> int:
    """From gfx90a on, accumulation registers follow the others in one file."""
    return align_up(vgprs, 4) + agprs if agprs and gpu.has("gfx90a-insts") else max(agprs, vgprs)


def waves_by_vgprs(vgprs: int, granule: int, available: int) -> int:
    return max(1, available // align_up(max(vgprs, 1), granule))


def waves_by_sgprs(gpu: Target, sgprs: int, most: int) -> int:
    return min([most, *(waves for least, waves in _sgpr_steps(gpu) if sgprs > least)])


@cache
def _sgpr_steps(gpu: Target) -> list[tuple[int, int]]:
    return [(row["SGPRs"], row["Waves"]) for row in gpu.rows("SgprOccupancy")]


class Occupancy:
    """At most `waves` of the `most` that a SIMD can hold, because of the resources in `limited_by`."""

    __slots__ = ("limited_by", "most", "waves")

    def __init__(self, bounds: dict[str, int], most: int) -> None:
        self.most = most
        self.waves = min(most, *bounds.values())
        self.limited_by = [name for name, waves in bounds.items() if waves == self.waves < most]

    def __str__(self) -> str:
        cause = f" ({', '.join(self.limited_by)})" if self.limited_by else ""
        return f"{self.waves}/{self.most}{cause}"


def occupancy(
    gpu: Target, *, vgprs: int, sgprs: int, lds: int, wave_size: int, group_size: int, paired_units: bool
) -> Occupancy:
    """For work-groups of `group_size` lanes. `paired_units` is work-group processor mode."""
    limit = limits(gpu)
    most, narrowness, units = limit["waves_per_simd"], 64 // wave_size, 2 if paired_units else 1
    simds = limit["simds_per_cu"] * units
    group_waves = -(-max(group_size, 1) // wave_size)

    def waves_in(groups: int) -> int:
        return -(-groups * group_waves // simds)

    groups = most * simds // group_waves
    if group_waves > 1:  # a group of one wave needs no barrier
        groups = min(groups, limit["barriers_per_cu"] * units)
    granule, available = limit["vgpr_allocation_granule"] * narrowness, limit["vgprs_per_simd"] * narrowness
    bounds = {
        "VGPRs": waves_by_vgprs(vgprs, granule, available),
        "SGPRs": waves_by_sgprs(gpu, sgprs, most),
        "LDS": waves_in(limit["lds_per_cu"] * units // lds) if lds else most,
        "work-group size": waves_in(groups),
    }
    return Occupancy(bounds, most)
