"""What the description says that each instruction means, and how one GPU differs from another."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING, Any, NamedTuple

from wavesmith.diagnostics import DescriptionError
from wavesmith.emulator.numerics.formats import Type, type_named
from wavesmith.objects.resources import traits

if TYPE_CHECKING:
    from wavesmith.encoding import Target
    from wavesmith.isa import Entry

_SHAPE = re.compile(r"(?:(\d+)x)?([a-z]+\d*)(?:\.(\d))?(?::(\w+))?")


class Shape(NamedTuple):
    """A source or result, written `[count x]type[.part][:wide]`. Meanings.td explains the notation."""

    type: Type
    elements: int | None
    part: int | None
    wide: Type | None

    @property
    def bits(self) -> int:
        return self.type.bits * (self.elements or 1)


class Meaning:
    """A row of the table, with one of its types in place of `*`."""

    __slots__ = ("_row", "_type", "is_packed")

    def __init__(self, row: Entry, type: str, is_packed: bool) -> None:
        self._row = row
        self._type = type
        self.is_packed = is_packed

    def __getitem__(self, field: str) -> Any:
        value = self._row[field]
        if isinstance(value, list):
            return [each.replace("*", self._type) if isinstance(each, str) else each for each in value]
        return value.replace("*", self._type) if isinstance(value, str) else value


class Model:
    """One GPU in one wave size. `traits` has the names of the description's `Trait`s that hold for it."""

    def __init__(self, gpu: Target) -> None:
        self.gpu = gpu
        self.lanes = gpu.wave_size
        tables = gpu.tables
        self.traits = traits(gpu)
        self.codes: dict[str, int] = {row["Names"][0]: row["Code"] for row in tables.rows("NamedRegister")}
        self.codes |= {row["Prefixes"][0]: row["FirstCode"] for row in tables.rows("RegisterFile")}
        self.resource_fields: dict[str, tuple[int, int]] = {
            row["Name"]: (row["FirstBit"], row["Width"]) for row in tables.rows("ResourceField")
        }
        # By the mnemonic of the pseudo record, which is the same on every GPU.
        self.meanings = {
            pattern.replace("*", type): Meaning(row, type, is_packed)
            for row in tables.rows("Meaning")
            for type in row["Types"]
            for is_packed, field in ((False, "Mnemonics"), (True, "PackedMnemonics"))
            for pattern in row[field]
        }

    def shape(self, text: str) -> Shape:
        found = _SHAPE.fullmatch(text)
        if not found:
            raise DescriptionError(f"`{text}` is not a type that a meaning can have")
        count, name, part, wide = found.groups()
        return Shape(
            self.type(name),
            int(count) if count else None,
            int(part) if part else None,
            self.type(wide) if wide else None,
        )

    def type(self, name: str) -> Type:
        is_fnuz = name in ("fp8", "bf8") and "fnuz_floats" in self.traits
        try:
            return type_named(name + "_fnuz" * is_fnuz)
        except KeyError:
            raise DescriptionError(f"`{name}` is not a type that a meaning can have") from None


@functools.cache
def model_of(gpu: Target) -> Model:
    return Model(gpu)
