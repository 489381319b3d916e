"""A code object in memory. Its variables keep their values from one launch to the next, as in a module."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.diagnostics import ObjectError, did_you_mean
from wavesmith.emulator.state.memory import CODE_BASE, UNDEFINED_ADDRESS, Memory
from wavesmith.objects.elf import STB_WEAK, STT_OBJECT

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.objects.image import Image

_MOST_NAMED = 8


class Module:
    """An undefined symbol stops only the kernels that use it. `undefined` names them for a message."""

    def __init__(self, image: Image) -> None:
        needed = (each for each in image.symbols if each.name and each.binding != STB_WEAK)
        names = [each.name for each in needed if not each.is_defined]
        self.data = np.frombuffer(image.memory(CODE_BASE, dict.fromkeys(names, UNDEFINED_ADDRESS)), np.uint8)
        self.undefined = ", ".join(f"`{name}`" for name in names[:_MOST_NAMED])

    def address_space(self) -> Memory:
        """A new one, with nothing else in it."""
        memory = Memory()
        memory.map("the code object", self.data, CODE_BASE)
        memory.map(f"an undefined symbol ({self.undefined})", np.empty(0, np.uint8), UNDEFINED_ADDRESS)
        return memory


_modules: weakref.WeakKeyDictionary[Image, Module] = weakref.WeakKeyDictionary()


def module_of(image: Image) -> Module:
    if image not in _modules:
        _modules[image] = Module(image)
    return _modules[image]


def variable(code: Image, name: str, dtype: DTypeLike = np.uint8) -> Array:
    """A variable of the code object, as an array that its kernels read and write."""
    symbols = {each.name: each for each in code.symbols if each.section and each.type == STT_OBJECT}
    if name not in symbols:
        raise ObjectError(f"{code.name} has no variable `{name}`{did_you_mean(name, symbols)}")
    start, size = symbols[name].address, symbols[name].size
    if size % np.dtype(dtype).itemsize:
        raise ObjectError(f"`{name}` has {size} bytes, which is no whole number of {np.dtype(dtype)}")
    return module_of(code).data[start : start + size].view(dtype)
