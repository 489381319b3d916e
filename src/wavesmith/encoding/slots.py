"""An operand at its place in an instruction, which remembers each text and each pattern of bits it has met.

Real code repeats its operands, so nearly all encoding and decoding is look-ups in these two tables.
An encoded operand is one integer: its bits, already in place, above a *tally* of what it means for the
rest of the instruction. Or-ing the operands gives the instruction and the tally of all.
"""

from __future__ import annotations

from wavesmith.encoding.syntaxes.base import (
    HAS_LITERAL,
    HAS_LITERAL64,
    NAMES_HALF,
    NAMES_WHOLE,
    NEEDS_CHECK,
    USES_BUS,
    Pending,
    Refusal,
)
from wavesmith.encoding.syntaxes.registers import LITERAL_SHIFT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from wavesmith.encoding.syntaxes import Syntax
    from wavesmith.expressions import Scope

# A tally has a bit for each operand that is a scalar register, and one for each that is a literal.
MOST_POSITIONS = 8
SCALARS = (1 << MOST_POSITIONS) - 1
LITERALS = SCALARS << MOST_POSITIONS
# Above those come an operand's other effects, in their own order.
_FLAGS_SHIFT = 2 * MOST_POSITIONS
LITERAL64, CHECK, HALF, WHOLE = (
    effect >> 2 << _FLAGS_SHIFT for effect in (HAS_LITERAL64, NEEDS_CHECK, NAMES_HALF, NAMES_WHOLE)
)
REFUSED = WHOLE << 1
# Last, for each bit of the instruction that several operands place: that one says 1, and that one says 0.
MOST_SHARED = 4
_ONES_SHIFT = REFUSED.bit_length()
_ZEROS_SHIFT = _ONES_SHIFT + MOST_SHARED
TALLY_BITS = _ZEROS_SHIFT + MOST_SHARED
TALLY = (1 << TALLY_BITS) - 1

# Literals and offsets need not repeat, so a table that reaches this size starts again.
MOST_REMEMBERED = 1 << 17


def is_doubtful(tally: int) -> bool:
    """Whether an operand is refused, or it takes more than the tally to know that they go together."""
    disagreement = tally >> _ONES_SHIFT & tally >> _ZEROS_SHIFT
    return bool(tally & (CHECK | REFUSED) or disagreement or (tally & HALF and tally & WHOLE))


class Placement:
    """Where the bits of a value lie in an instruction."""

    __slots__ = ("_runs", "mask", "pairs", "placed")

    def __init__(self, pairs: Iterable[tuple[int, int]]) -> None:
        self.pairs = tuple(sorted(pairs))
        self.placed = self.mask = 0
        by_distance: dict[int, int] = {}
        for bit, position in self.pairs:
            self.placed |= 1 << bit
            self.mask |= 1 << position
            by_distance[position - bit] = by_distance.get(position - bit, 0) | 1 << bit
        self._runs = [(bits, max(distance, 0), max(-distance, 0)) for distance, bits in by_distance.items()]

    def place(self, value: int) -> int:
        word = 0
        for bits, up, down in self._runs:
            word |= (value & bits) << up >> down
        return word

    def read(self, word: int) -> int:
        value = 0
        for bits, up, down in self._runs:
            value |= word >> up << down & bits
        return value


class Encodings(dict[str, int]):
    """From text to its encoding, which is `REFUSED` for text that does not fit or needs symbols."""

    __slots__ = ()

    def encode_afresh(self, text: str, scope: Scope | None) -> int:
        raise NotImplementedError

    def __missing__(self, text: str) -> int:
        try:
            encoded = self.encode_afresh(text, None)
        except Refusal:
            encoded = REFUSED
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        self[text] = encoded
        return encoded

    def encode_in(self, text: str, scope: Scope | None) -> int:
        """With the symbols of `scope`. Raises `Refusal`."""
        known = self[text]
        return self.encode_afresh(text, scope) if known & REFUSED else known


class Slot(Encodings):
    __slots__ = (
        "_literal_shift",
        "_parsed",
        "_position",
        "_shared",
        "_unheld",
        "contested",
        "placement",
        "syntax",
    )

    def __init__(
        self, syntax: Syntax, placement: Placement, position: int, size: int, contested: int, shared: int
    ) -> None:
        """Among the instruction's bits, `contested` are those where a 1 from this operand needs a closer
        look, and `shared` those that the tally keeps track of.
        """
        self._shared = [1 << bit for bit in range(shared.bit_length()) if shared >> bit & 1]
        self.syntax = syntax
        self.placement = placement
        self.contested = contested
        self._parsed = syntax.parsed
        self._unheld = ~(placement.placed | syntax.unstored | syntax.implied)
        self._literal_shift = 8 * size
        self._position = position

    def encode_afresh(self, text: str, scope: Scope | None) -> int:
        return self.encode(self.parse(text, scope))

    def parse(self, text: str, scope: Scope | None) -> int:
        value = self._parsed.get(text)
        if value is None:
            if not text:
                raise self.syntax.expected(text)
            consulted = 0 if scope is None else len(scope.consulted)
            value = self.syntax.parse(text, scope)
            if (scope is None or len(scope.consulted) == consulted) and not isinstance(value, Pending):
                if len(self._parsed) >= MOST_REMEMBERED:
                    self._parsed.clear()
                self._parsed[text] = value
        if value & self._unheld:
            raise Refusal(f"`{text}` does not fit this operand's field")
        return value

    def encode(self, value: int) -> int:
        word = self.placement.place(value)
        tally = CHECK if word & self.contested or (self.contested and self.syntax.is_modifier) else 0
        if self._shared:
            stated = self.placement.place(self.syntax.stated(value))
            for index, bit in enumerate(self._shared):
                if stated & bit:
                    tally |= 1 << index + (_ONES_SHIFT if word & bit else _ZEROS_SHIFT)
        if effects := self.syntax.effects(value):
            tally |= (effects & USES_BUS) << self._position | effects >> 2 << _FLAGS_SHIFT
            if effects & HAS_LITERAL:
                tally |= 1 << MOST_POSITIONS + self._position
                word |= value >> LITERAL_SHIFT << self._literal_shift
        return word << TALLY_BITS | tally

    def read(self, word: int) -> int:
        return self.placement.read(word) | self.syntax.implied & ~self.placement.placed


class Printer(dict[int, str]):
    """From an instruction's bits under `mask` to the text of some operands, each after its separator."""

    __slots__ = ("_context", "_parts", "mask")

    def __init__(self, parts: Sequence[tuple[str, Slot]], context: dict[str, Slot]) -> None:
        self._parts = parts
        self._context = context
        self.mask = 0
        for slot in (*(slot for _, slot in parts), *context.values()):
            self.mask |= slot.placement.mask

    def __missing__(self, word: int) -> str:
        others = {name: slot.read(word) for name, slot in self._context.items()} if self._context else {}
        text = ""
        for separator, slot in self._parts:
            if shown := slot.syntax.show(slot.read(word), others):
                text += separator + shown
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        self[word] = text
        return text
