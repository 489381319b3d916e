"""Symbolic modifiers of memory instructions: temporal hints, swizzles and buffer formats."""

from __future__ import annotations

from wavesmith.diagnostics import did_you_mean
from wavesmith.encoding.syntaxes.base import (
    NEEDS_CHECK,
    Refusal,
    Syntax,
    Undecodable,
    arguments,
    bounded,
    inside,
    listing,
)
from wavesmith.encoding.syntaxes.modifiers import Integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

_SCOPES_SHIFT = 8
_EVERY_SCOPE = 0b1111


class TemporalHint(Syntax):
    """One value has different names in different scopes, so the parsed value keeps its name's scopes."""

    used = 7
    unstored = _EVERY_SCOPE << _SCOPES_SHIFT

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.hints = {
            hint["Name"]: (hint["Value"], sum(1 << scope for scope in hint["Scopes"]))
            for hint in operand["Hints"]
        }

    def parse(self, text: str, scope: Scope | None) -> int:
        name = self.argument(text)
        if name not in self.hints:
            raise Refusal(lambda: f"expected {self.describe()}, not `{name}`")
        value, scopes = self.hints[name]
        return int(value | (_EVERY_SCOPE & ~scopes) << _SCOPES_SHIFT)

    def effects(self, value: int) -> int:
        return NEEDS_CHECK if value >> _SCOPES_SHIFT else 0

    def check(self, value: int, others: Values) -> None:
        if value >> _SCOPES_SHIFT >> others["scope"] & 1:
            names = self._names(value & 7, others["scope"])
            raise Refusal(
                "this hint does not go with that scope" + "".join(f", but {name} does" for name in names)
            )

    def _names(self, value: int, scope: int) -> list[str]:
        return [
            name for name, (number, scopes) in self.hints.items() if number == value and scopes >> scope & 1
        ]

    def print_plain(self, value: int, others: Values) -> str:
        names = self._names(value, others["scope"]) or self._names(value, 0)
        if not names:
            raise Undecodable(f"this instruction has no temporal hint {value}")
        return self.keyed(names[0])

    def describe(self) -> str:
        return f"`th:` {listing([*self.hints])}"


_QUAD, _ROTATE, _FFT = 0x8000, 0xC000, 0xE000
_LANE = 31
# For each letter of a BITMASK_PERM: its bit in the masks for and, or, and xor.
_MASK_LETTERS = {"0": (0, 0, 0), "1": (0, 1, 0), "p": (1, 0, 0), "i": (1, 0, 1)}
_SWIZZLE_ARGUMENTS = {
    "QUAD_PERM": 4,
    "BITMASK_PERM": 1,
    "BROADCAST": 2,
    "SWAP": 1,
    "REVERSE": 1,
    "FFT": 1,
    "ROTATE": 2,
}


class Swizzle(Integer):
    """ds_swizzle_b32's pattern. Below 0x8000, a lane reads lane `(own & and | or) ^ xor`."""

    def parse(self, text: str, scope: Scope | None) -> int:
        written = self.argument(text)
        called = inside(written, "swizzle")
        if called is None:
            return self.number(written, scope)
        mode, *rest = arguments(called)
        if mode not in _SWIZZLE_ARGUMENTS:
            raise Refusal(f"a swizzle is {listing([*_SWIZZLE_ARGUMENTS])}, not `{mode}`")
        if len(rest) != _SWIZZLE_ARGUMENTS[mode]:
            raise Refusal(f"{mode} takes {_SWIZZLE_ARGUMENTS[mode]} values, not {len(rest)}")
        if mode in ("FFT", "ROTATE") and not self.operand["HasRotations"]:
            raise Refusal(
                f"{mode} exists on {self.tables.where(self.operand.condition_of('HasRotations'))} only"
            )
        return _pattern(mode, rest, scope)

    def print_plain(self, value: int, others: Values) -> str:
        if value >= _ROTATE and self.operand["HasRotations"]:
            if value >= _FFT:
                return self._swizzle("FFT", value & _LANE)
            return self._swizzle("ROTATE", value >> 10 & 1, value >> 5 & _LANE)
        if value >> 8 == _QUAD >> 8:
            return self._swizzle("QUAD_PERM", *(value >> 2 * lane & 3 for lane in range(4)))
        if value >= _QUAD:
            return self.keyed(str(value))
        kept, forced, flipped = value & _LANE, value >> 5 & _LANE, value >> 10
        group = _LANE - kept + 1
        if kept == _LANE and not forced and flipped.bit_count() == 1:
            return self._swizzle("SWAP", flipped)
        if kept == _LANE and not forced and flipped and (flipped + 1).bit_count() == 1:
            return self._swizzle("REVERSE", flipped + 1)
        if group > 1 and group.bit_count() == 1 and forced < group and not flipped:
            return self._swizzle("BROADCAST", group, forced)
        of_zeros, of_ones = forced ^ flipped, (kept | forced) ^ flipped
        letters = ("0pi1"[(of_zeros >> bit & 1) << 1 | of_ones >> bit & 1] for bit in reversed(range(5)))
        return self._swizzle("BITMASK_PERM", f'"{"".join(letters)}"')

    def _swizzle(self, *parts: object) -> str:
        return self.keyed(f"swizzle({','.join(map(str, parts))})")

    def describe(self) -> str:
        return f"`offset:swizzle(mode, ...)` with {listing([*_SWIZZLE_ARGUMENTS])}, or a number"


def _pattern(mode: str, given: list[str], scope: Scope | None) -> int:
    if mode == "QUAD_PERM":
        return _QUAD | sum(
            bounded(text, scope, "a lane", 0, 3) << 2 * lane for lane, text in enumerate(given)
        )
    if mode == "FFT":
        return _FFT | bounded(given[0], scope, "the FFT swizzle", 0, _LANE)
    if mode == "ROTATE":
        direction = bounded(given[0], scope, "the direction", 0, 1)
        return _ROTATE | direction << 10 | bounded(given[1], scope, "the distance", 0, _LANE) << 5
    if mode == "BITMASK_PERM":
        letters = given[0][1:-1]
        if given[0] != f'"{letters}"' or len(letters) != 5 or set(letters) - set(_MASK_LETTERS):
            raise Refusal('the mask is five of the letters 0, 1, p and i, as in "01pip"')
        return sum(
            flag << 5 * mask + bit
            for bit, letter in enumerate(reversed(letters))
            for mask, flag in enumerate(_MASK_LETTERS[letter])
        )
    group = bounded(given[0], scope, "the size of a group", *((1, 16) if mode == "SWAP" else (2, 32)))
    if group.bit_count() != 1:
        raise Refusal(f"the size of a group is a power of two, not {group}")
    if mode == "BROADCAST":
        return _LANE - group + 1 | bounded(given[1], scope, "the lane", 0, group - 1) << 5
    return _LANE | (group if mode == "SWAP" else group - 1) << 10


class BufferFormat(Integer):
    """A data format and a number format, side by side or, from gfx10 on, as the number of the pair."""

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        data, numbers = operand["DataNames"], operand["NumberNames"]
        self.data = [f"BUF_DATA_FORMAT_{name}" for name in data]
        self.numbers = [f"BUF_NUM_FORMAT_{name}" for name in numbers]
        self.pairs = [(index, number) for index, some in enumerate(operand["Unified"]) for number in some]
        self.unified = [f"BUF_FMT_{data[d]}" + (f"_{numbers[n]}" if d else "") for d, n in self.pairs]

    def parse(self, text: str, scope: Scope | None) -> int:
        written = self.argument(text)
        listed = inside(written, "", "[]")
        if listed is None:
            return self.number(written, scope)
        names = arguments(listed)
        if len(names) == 1 and names[0] in self.unified:
            return self.unified.index(names[0])
        known = self.data + self.numbers + self.unified
        for name in names:
            if name not in known:
                gpu = self.tables.processor.name
                raise Refusal(f"`{name}` is not a buffer format of {gpu}{did_you_mean(name, known)}")
        data = [self.data.index(name) for name in names if name in self.data]
        numbers = [self.numbers.index(name) for name in names if name in self.numbers]
        if len(data) > 1 or len(numbers) > 1 or len(data + numbers) != len(names):
            raise Refusal("a format is at most one data format and one number format")
        pair = data[0] if data else self.default, numbers[0] if numbers else 0
        if not self.pairs:
            return pair[0] | pair[1] << 4
        if pair not in self.pairs:
            data_name, number_name = self.data[pair[0]], self.numbers[pair[1]]
            raise Refusal(f"{self.tables.processor.name} has no format of {data_name} and {number_name}")
        return self.pairs.index(pair)

    def print_plain(self, value: int, others: Values) -> str:
        if self.pairs:
            return self.keyed(f"[{self.unified[value]}]" if value < len(self.unified) else str(value))
        data, number = value & 15, value >> 4
        names = [self.data[data]] * (data != self.default) + [self.numbers[number]] * (number != 0)
        return self.keyed(f"[{','.join(names)}]")

    def describe(self) -> str:
        example = self.unified[-1] if self.pairs else f"{self.data[4]},{self.numbers[-1]}"
        return f"`format:` 0 to 127, or by name as in `format:[{example}]`"
