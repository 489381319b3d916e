"""Wavesmith: an AMD GPU back end, driven by one TableGen description."""

from wavesmith.diagnostics import (
    AssemblyError,
    DecodeError,
    DescriptionError,
    ObjectError,
    TableGenError,
    TargetError,
    WavesmithError,
)
from wavesmith.encoding import Target, target

__all__ = [
    "AssemblyError",
    "DecodeError",
    "DescriptionError",
    "ObjectError",
    "TableGenError",
    "Target",
    "TargetError",
    "WavesmithError",
    "target",
]
