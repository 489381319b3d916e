"""The builders of steps, by the name that a meaning's `Step` gives."""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.emulator.operation import Operation
from wavesmith.emulator.waves import Step

Builder = Callable[[Operation], Step]
BUILDERS: dict[str, Builder] = {}


def builder(definition: Builder) -> Builder:
    BUILDERS[definition.__name__] = definition
    return definition
