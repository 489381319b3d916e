"""Values as people like to read them: numbers in one piece, and encodings field by field."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from wavesmith.tablegen.source import readable
from wavesmith.tablegen.values import UNSET, BitOf, Bits, Dag, Def, List, Value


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
            return f"{self.label}{{{bit_ranges(range(self.field_low, self.field_low + width))}}}"
        if width == 1:
            return self.label
        return f"?*{width}" if self.label[0] == "?" else f"0b{self.label}"


def bit_runs(bits: Sequence[Value]) -> list[BitRun]:
    """From the most significant."""
    runs: list[BitRun] = []
    for position, bit in enumerate(bits):
        last = runs[-1] if runs else None
        if bit is UNSET or bit.number is not None:
            digit = str(bit)
            if last and last.field_low is None and (last.label[0] == "?") == (bit is UNSET):
                runs[-1] = BitRun(position, last.low, digit + last.label)
            else:
                runs.append(BitRun(position, position, digit))
        else:
            label, index = (str(bit.source), bit.index) if isinstance(bit, BitOf) else (str(bit), 0)
            if last and last.label == label and last.field_low == index - (position - last.low):
                runs[-1] = last._replace(high=position)
            else:
                runs.append(BitRun(position, position, label, index))
    return runs[::-1]


def bit_ranges(indices: Iterable[int]) -> str:
    """As in `31-26, 7`."""
    spans: list[list[int]] = []
    for index in sorted(indices, reverse=True):
        if spans and spans[-1][1] == index + 1:
            spans[-1][1] = index
        else:
            spans.append([index, index])
    return ", ".join([str(high) if high == low else f"{high}-{low}" for high, low in spans])


def shown(value: Value, name_of: Callable[[Def], str] = str) -> str:
    if isinstance(value, Bits) and value.bits:
        if value.number is not None:
            return str(value.number) if len(value.bits) < 4 else hex(value.unsigned())
        return "?" if set(value.bits) == {UNSET} else f"{{ {', '.join(map(str, bit_runs(value.bits)))} }}"
    if isinstance(value, List):
        return f"[{', '.join([shown(item, name_of) for item in value.items])}]"
    if isinstance(value, Dag):
        parts = zip(value.parts(), (value.name, *value.names), strict=True)
        operator, *args = [shown(part, name_of) + (f":${name}" if name else "") for part, name in parts]
        return f"({operator} {', '.join(args)})" if args else f"({operator})"
    return readable(name_of(value) if isinstance(value, Def) else str(value))


def shortened(text: str, most: int = 160) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most - 3]}..."


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Of the start that both have."""
    unequal = (at for at, (one, other) in enumerate(zip(first, second, strict=False)) if one != other)
    return next(unequal, min(len(first), len(second)))


def counted(number: int, noun: str) -> str:
    """The first word of `noun` takes the plural."""
    word, space, rest = noun.partition(" ")
    return f"{number:,} {word}{'' if number == 1 else 'es' if word.endswith('s') else 's'}{space}{rest}"


def some_of(names: Sequence[str], most: int | None = 5) -> str:
    rest = len(names) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest else "")
