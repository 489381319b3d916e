"""Runs kernels with no GPU. It never imports the compiler that it judges.

`launching` sets up memory and registers as the runtime does, and hands batches of groups to `scheduling`.
Waves that are at the same instruction run as one `Waves`, whose registers are NumPy arrays. `program` turns
each distinct instruction into a step once, from the row of the description that gives its meaning: the
builders are in `steps`, and the arithmetic, which knows nothing of encodings, in `functions`.
"""

from wavesmith.emulator.execution.tracing import TracedStep
from wavesmith.emulator.runtime.arguments import Local
from wavesmith.emulator.runtime.launching import FILL, MAX_STEPS, Run, launch, variable

__all__ = ["FILL", "MAX_STEPS", "Local", "Run", "TracedStep", "launch", "variable"]
