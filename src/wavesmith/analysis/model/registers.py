"""Sets of registers as integers. A register's bit is its source code, so a run is a run of bits.

The codes of constants name no register, and stand here for other state that instructions share.
"""

from __future__ import annotations

from wavesmith.diagnostics import DescriptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from wavesmith.encoding.syntaxes.register_names import Register


def run(first: int, count: int = 1) -> int:
    return (1 << count) - 1 << first


FIRST_VGPR, FIRST_AGPR, FIRST_HARDWARE_REGISTER = 256, 768, 128
_FIRST_VCC, _FIRST_TRAP, _FIRST_M0, _FIRST_EXEC = 106, 108, 124, 126

NUMBERED_SGPRS = run(0, _FIRST_VCC)
SGPRS = NUMBERED_SGPRS | run(_FIRST_TRAP, 16)
VCC, EXEC, SCC = run(_FIRST_VCC, 2), run(_FIRST_EXEC, 2), run(253)
M0 = run(_FIRST_M0, 2)  # gfx11 gave it the code of `null`
# What a store to LDS writes and a barrier reads, so that the one is waited for before the other.
LDS = run(FIRST_HARDWARE_REGISTER + 64)
# gfx1250 has 1,024 VGPRs and no AGPRs.
VECTORS = run(FIRST_VGPR, 1024)
AGPRS = run(FIRST_AGPR, 256)
# Under the calling convention, any of these may hold an argument or a result.
SHARED_WITH_CALLERS = NUMBERED_SGPRS | VECTORS

_FILES = {
    "sgpr": SGPRS,
    "vcc": VCC,
    "exec": EXEC,
    "m0": M0,
    "scc": SCC,
    "vccz": run(251),
    "execz": run(252),
    "lds_direct": run(254),
    "hwreg": run(FIRST_HARDWARE_REGISTER, 64),
}
_EVEN = int("01" * 64, 2)


def files(names: Iterable[str], has_agprs: bool) -> int:
    agprs = AGPRS if has_agprs else 0
    known = {**_FILES, "vgpr": VECTORS & ~agprs, "agpr": agprs}
    mask = 0
    for name in names:
        if name not in known:
            raise DescriptionError(f"there is no set of registers `{name}`")
        mask |= known[name]
    return mask


def mask_of(register: Register) -> int:
    if register.group == "null":
        return 0
    if register.group == "m0":
        return M0
    return run(register.code, 1 if register.group == "state" else register.count)


def lowest(mask: int) -> int:
    return mask & -mask


def whole_pairs(scalars: int) -> int:
    return 3 * ((scalars | scalars >> 1) & _EVEN)


def positions(mask: int) -> Iterator[int]:
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def names(mask: int, has_agprs: bool) -> list[str]:
    """The registers as assembly spells them, in runs."""
    agprs = AGPRS if has_agprs else 0
    found = []
    for prefix, first, file in (
        ("v", FIRST_VGPR, VECTORS & ~agprs),
        ("a", FIRST_AGPR, agprs),
        ("s", 0, NUMBERED_SGPRS),
        ("ttmp", _FIRST_TRAP, SGPRS & ~NUMBERED_SGPRS),
    ):
        members = (mask & file) >> first
        starts, ends = positions(members & ~(members << 1)), positions(members & ~(members >> 1))
        for start, end in zip(starts, ends, strict=True):
            found.append(f"{prefix}{start}" if start == end else f"{prefix}[{start}:{end}]")
    return found + [name for name in ("vcc", "exec", "m0", "scc") if mask & _FILES[name]]
