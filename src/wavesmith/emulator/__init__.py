"""Runs kernels with no GPU. It never imports the compiler that it judges.

`runtime` sets up memory and registers, and hands batches of groups to `execution`. Waves that are at the same
instruction run as one `Waves` of `state`, whose registers are NumPy arrays. Each distinct instruction becomes
a step once, from the row of the description that gives its meaning: the builders are in `steps`, and the
arithmetic, which knows nothing of encodings, in `functions` and `numerics`.
"""

from wavesmith.emulator.execution.tracing import TracedStep
from wavesmith.emulator.runtime.arguments import Local
from wavesmith.emulator.runtime.launching import FILL, MAX_STEPS, Run, launch
from wavesmith.emulator.runtime.loading import variable

__all__ = ["FILL", "MAX_STEPS", "Local", "Run", "TracedStep", "launch", "variable"]
