"""Values as people like to read them: numbers in one piece, and encodings field by field."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from wavesmith.explore.sequences import shared_length
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.values import ONE, UNSET, ZERO, BitOf, Bits, Dag, Def, List, Value

_COMPOUND = (Dag, List)
_DIGITS: dict[Value, str] = {ZERO: "0", ONE: "1", UNSET: "?"}
_KINDS: dict[Value, tuple[Value, int | None]] = {ZERO: (ZERO, None), ONE: (ZERO, None), UNSET: (UNSET, None)}


class BitRun(NamedTuple):
    """Neighbouring bits of one kind: constant digits, `?`s, or successive bits of one field.

    `label` is the digits, the question marks or the field's name. `field_low` is the bit of the field that
    stands at `low`, and None for the other kinds.
    """

    high: int
    low: int
    label: str
    field_low: int | None = None

    def __str__(self) -> str:
        width = self.high - self.low + 1
        if self.field_low is not None:
            field_high = f"{self.field_low + width - 1}-" if width > 1 else ""
            return f"{self.label}{{{field_high}{self.field_low}}}"
        if width == 1:
            return self.label
        return f"?*{width}" if self.label[0] == "?" else f"0b{self.label}"


def bit_runs(bits: Sequence[Value]) -> list[BitRun]:
    """From the most significant."""
    # Along a field, the bit's index less its position stays the same.
    kinds = [
        (bit.source, bit.index - position) if type(bit) is BitOf else _KINDS.get(bit) or (bit, -position)
        for position, bit in enumerate(bits)
    ]
    runs, low = [], 0
    for (source, shift), group in groupby(kinds):
        end = low + len(list(group))
        if shift is None:
            runs.append(BitRun(end - 1, low, "".join(map(_DIGITS.__getitem__, reversed(bits[low:end])))))
        else:
            runs.append(BitRun(end - 1, low, str(source), low + shift))
        low = end
    return runs[::-1]


def shown_bits(bits: Sequence[Value]) -> str:
    return ", ".join(map(str, bit_runs(bits)))


def bit_ranges(indices: Iterable[int]) -> str:
    """As in `31-26, 7`."""
    spans: list[list[int]] = []
    for index in sorted(indices, reverse=True):
        if spans and spans[-1][1] == index + 1:
            spans[-1][1] = index
        else:
            spans.append([index, index])
    return ", ".join([str(high) if high == low else f"{high}-{low}" for high, low in spans])


def shown(value: Value, name_of: Callable[[Def], str] = str, most: float = math.inf) -> str:
    """The work stops after about `most` characters."""
    if not isinstance(value, _COMPOUND):
        return _shown_alone(value, name_of)
    pieces: list[str] = []
    waiting: list[Value | str] = [value]
    while waiting and most > 0:
        part = waiting.pop()
        if isinstance(part, _COMPOUND):
            waiting += reversed(_with_punctuation(part))
        else:
            pieces.append(part if isinstance(part, str) else _shown_alone(part, name_of))
            most -= len(pieces[-1])
    return "".join(pieces) + ("..." if waiting else "")


def _with_punctuation(value: Dag | List) -> list[Value | str]:
    pieces: list[Value | str]
    if isinstance(value, List):
        pieces = [piece for item in value.items for piece in (", ", item)]
        return ["[", *pieces[1:], "]"]
    pieces, separator = ["(", value.operator], f":${value.name} " if value.name else " "
    for argument, name in zip(value.args, value.names, strict=True):
        pieces += separator, argument
        separator = f":${name}, " if name else ", "
    return [*pieces, separator.rstrip(", ") + ")"]


def _shown_alone(value: Value, name_of: Callable[[Def], str]) -> str:
    if not (isinstance(value, Bits) and value.bits):
        return readable(name_of(value) if isinstance(value, Def) else str(value))
    if value.number is not None:
        return str(value.number) if len(value.bits) < 4 else hex(value.unsigned())
    return "?" if set(value.bits) == {UNSET} else f"{{ {shown_bits(value.bits)} }}"


def shortened(text: str, most: int = 160) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 3]}..."


def shown_briefly(value: Value, most: int = 160) -> str:
    return shortened(shown(value, most=most), most)


def differing_parts(old: str, new: str, most: int = 90) -> tuple[str, str]:
    """Both shortened, and of long texts the start left out, so that their first difference is in sight."""
    start = shared_length(old, new) - most // 3
    if start > most // 3 and max(len(old), len(new)) > most:
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return shortened(old, most), shortened(new, most)


def some_of(names: Sequence[str], most: int | None = 5) -> str:
    rest = len(names) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest else "")
