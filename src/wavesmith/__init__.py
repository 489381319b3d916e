"""Wavesmith: an AMD GPU back end, driven by one TableGen description."""

from wavesmith.diagnostics import (
    AssemblyError,
    CompileError,
    DecodeError,
    DescriptionError,
    EmulationError,
    LaunchError,
    ObjectError,
    TableGenError,
    TargetError,
    WavesmithError,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.api import CodeObject, Kernel, assemble, compile, load, load_all, replace
    from wavesmith.checking import check
    from wavesmith.encoding import Target, target

# Imported on first use, so that a command pays only for what it needs.
_LATE = dict.fromkeys(
    ("CodeObject", "Kernel", "assemble", "compile", "load", "load_all", "replace"), "wavesmith.api"
)
_LATE |= {"check": "wavesmith.checking", "Target": "wavesmith.encoding", "target": "wavesmith.encoding"}

__all__ = [
    "AssemblyError",
    "CodeObject",
    "CompileError",
    "DecodeError",
    "DescriptionError",
    "EmulationError",
    "Kernel",
    "LaunchError",
    "ObjectError",
    "TableGenError",
    "Target",
    "TargetError",
    "WavesmithError",
    "assemble",
    "check",
    "compile",
    "load",
    "load_all",
    "replace",
    "target",
]


def __getattr__(name: str) -> object:
    if name not in _LATE:
        raise AttributeError(f"module 'wavesmith' has no attribute {name!r}")
    from importlib import import_module

    globals()[name] = value = getattr(import_module(_LATE[name]), name)
    return value
