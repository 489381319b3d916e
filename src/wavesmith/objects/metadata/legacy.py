"""The YAML metadata of code object version 2, in the shape that later versions have."""

from __future__ import annotations

import re

from wavesmith.diagnostics import ObjectError
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.metadata import yaml_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Other keys and words differ only in their spelling: `ValueKind` is `.value_kind`.
_RENAMED = {
    "AddrSpaceQual": ".address_space",
    "AccQual": ".access",
    "NumSGPRs": ".sgpr_count",
    "NumVGPRs": ".vgpr_count",
    "MaxFlatWorkGroupSize": ".max_flat_workgroup_size",
    "ReqdWorkGroupSize": ".reqd_workgroup_size",
}
_WORDS = (".value_kind", ".address_space", ".access")


def read(contents: bytes, file: str) -> dict[str, Any]:
    try:
        document = yaml_reader.build(elf.decode_text(contents).rstrip("\0"))
        return {"amdhsa.kernels": list(map(_kernel, document.get("Kernels", [])))}
    except (yaml_reader.MetadataError, AttributeError, KeyError, TypeError, ZeroDivisionError):
        raise ObjectError(f"{file} is damaged: its metadata is not that of code object version 2") from None


def _kernel(old: dict[str, Any]) -> dict[str, Any]:
    kernel = _respelled({"Name": old["Name"], **old.get("Attrs", {}), **old.get("CodeProps", {})})
    arguments, offset = list(map(_respelled, old.get("Args", []))), 0
    for argument in arguments:
        argument[".offset"] = align_up(offset, argument.pop(".align"))
        offset = argument[".offset"] + argument[".size"]
    return kernel | {".symbol": old["Name"], ".args": arguments}


def _respelled(old: dict[str, Any]) -> dict[str, Any]:
    new = {_RENAMED.get(key) or f".{_lowered(key)}": value for key, value in old.items()}
    return new | {key: _lowered(new[key]) for key in _WORDS if key in new}


def _lowered(word: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", word).lower()
