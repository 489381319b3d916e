"""The functions by name, and what they may know of the instruction that calls them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from wavesmith.diagnostics import DescriptionError, did_you_mean
from wavesmith.emulator.numerics.formats import F16, F32, Array, Float, Type
from wavesmith.emulator.numerics.rounding import NEAREST, narrow
from wavesmith.emulator.state.mode import IEEE, ROUNDING_SHIFT, SATURATES_HALVES

Function = TypeVar("Function", bound=Callable[..., Array])
_FUNCTIONS: dict[str, Callable[..., Array]] = {}


def function(definition: Function) -> Function:
    _FUNCTIONS[definition.__name__] = definition
    return definition


@dataclass(frozen=True)
class Context:
    """`type` is that of the first source. `fixed_rounding`, if set, overrides the mode."""

    type: Type
    result: Type
    mode: int
    fixed_rounding: int | None = None

    @functools.cached_property
    def format(self) -> Float:
        assert isinstance(self.type, Float)
        return self.type

    @property
    def is_ieee(self) -> bool:
        return bool(self.mode & IEEE)

    def rounding_of(self, type: Type) -> int:
        if self.fixed_rounding is not None:
            return self.fixed_rounding
        return self.mode >> ROUNDING_SHIFT + (0 if type is F32 else 2) & 3

    @functools.cached_property
    def rounding(self) -> int:
        return self.rounding_of(self.type)

    @functools.cached_property
    def is_like_host(self) -> bool:
        """Whether NumPy's own arithmetic on the type rounds as is wanted."""
        return self.format.is_native and self.rounding == NEAREST and not self.saturates(self.format)

    def saturates(self, type: Float) -> bool:
        return bool(self.mode & SATURATES_HALVES) and (type is F16 or type.bits == 8)

    def round(self, exact: Array, type: Float | None = None) -> Array:
        type = type or self.format
        return narrow(exact, type, self.rounding_of(type), self.saturates(type))


def chain(names: Sequence[str], context: Context) -> Callable[..., Array]:
    """Each function after the first takes the result so far, and as many of the next sources as it needs."""
    for name in names:
        if name not in _FUNCTIONS:
            longer = (f"; did you mean `{each}`?" for each in _FUNCTIONS if name in each.split("_"))
            advice = did_you_mean(name, _FUNCTIONS) or next(longer, "")
            raise DescriptionError(f"the emulator has no function `{name}`{advice}")
    if len(names) == 1:
        return functools.partial(_FUNCTIONS[names[0]], context)
    links = [(_FUNCTIONS[name], _FUNCTIONS[name].__code__.co_argcount - 2) for name in names]

    def apply(result: Array, *rest: Array) -> Array:
        for link, count in links:
            result, rest = link(context, result, *rest[:count]), rest[count:]
        return result

    return apply
