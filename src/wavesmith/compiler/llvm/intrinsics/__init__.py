"""Calls of intrinsics. The description declares most; those that need logic are expanded here."""

from wavesmith.compiler.llvm.intrinsics import amdgcn, general, memory
from wavesmith.compiler.llvm.intrinsics.calls import HINTS, Argument, Call, call_intrinsic

# Importing the modules registers their expansions.
__all__ = ["HINTS", "Argument", "Call", "amdgcn", "call_intrinsic", "general", "memory"]
