"""What operations compute, each written once for all GPUs, encodings and widths.

A function takes a `Context` and arrays of values, and changes none of them. The description names it.
"""

from wavesmith.emulator.functions import bits, conversions, division, floats, integers  # noqa: F401
from wavesmith.emulator.functions.registry import Context, chain

__all__ = ["Context", "chain"]
