"""The builders of steps, by the name that a meaning's `Step` gives."""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.emulator.state.waves import Step
from wavesmith.emulator.steps.operation import Operation

Builder = Callable[[Operation], Step]
BUILDERS: dict[str, Builder] = {}


def builder(definition: Builder) -> Builder:
    BUILDERS[definition.__name__] = definition
    return definition
