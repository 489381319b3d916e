"""An image instruction's address: one run of VGPRs, or a list of them.

The value has a byte for the first register of each run. Above those, for checks, it has each run's length.
"""

from __future__ import annotations

from wavesmith.encoding.syntaxes.base import (
    NEEDS_CHECK,
    WRONG_KIND,
    Refusal,
    Undecodable,
    arguments,
    inside,
    listing,
)
from wavesmith.encoding.syntaxes.register_names import VECTOR, Register
from wavesmith.encoding.syntaxes.registers import RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

_LENGTHS_SHIFT = 128
# The longest run that has a register class of its own size; past it, runs are 16 long.
_LONGEST_EXACT_RUN = 12


class ImageAddress(RegisterOperand):
    unstored = -1 << _LENGTHS_SHIFT

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.least: int = operand["Least"]
        self.room: int = operand["Room"]
        self.used = (1 << 8 * self.room) - 1
        self.implied = 0
        self.dimensions = tables.rows("Dimension")

    def parse(self, text: str, scope: Scope | None) -> int:
        listed = inside(text, "", "[]") if self.operand["HasLists"] else None
        parts = [text] if listed is None else arguments(listed)
        if not self.least <= len(parts) <= self.room:
            raise self.expected(text)
        value = 0
        for index, part in enumerate(parts):
            register = self.names.parse(part, scope)
            if not register or register.file != "v":
                raise Refusal(f"expected VGPRs for the address, not `{part}`", WRONG_KIND)
            if register.count > 1 and register.index & 1 and self.is_aligned:
                raise Refusal(f"`{part}` must start at an even register on {self.tables.processor.name}")
            value |= (register.index | min(register.count, 255) << _LENGTHS_SHIFT) << 8 * index
        return value

    def effects(self, value: int) -> int:
        return NEEDS_CHECK

    def stated(self, value: int) -> int:
        return -1

    def check(self, value: int, others: Values) -> None:
        lengths = list((value >> _LENGTHS_SHIFT).to_bytes(self.room, "little").rstrip(b"\0"))
        allowed = self._shapes(others)
        most = self.operand["Contents"]["Most"]
        is_padded = lengths == [1 << (most - 1).bit_length()]
        if lengths in allowed and not self.operand["Runs"] and sum(lengths) > most and not is_padded:
            raise Refusal("this instruction cannot address an image of that `dim`")
        if lengths not in allowed:
            cause = ", going by `dim` and `a16`," if "dim" in others else ","
            totals = listing([*dict.fromkeys(str(sum(shape)) for shape in allowed)])
            if sum(lengths) in map(sum, allowed):
                raise Refusal(
                    f"the address is named in runs of {listing([*map(str, allowed[0])], 'and')} here"
                )
            raise Refusal(f"the address has {totals} registers{cause} not {sum(lengths)}")

    def _shapes(self, others: Values) -> list[list[int]]:
        """The lengths of the runs, in each way that the address may be written. The first is printed."""
        runs: list[int] = self.operand["HalfRuns" if others.get("a16") else "Runs"]
        if runs and self.room > 1 and self.operand["EndsInRun"]:
            return [runs]
        totals = [sum(runs)] if runs else self._totals(others)
        if self.room == 1:
            padded = [16 if total > _LONGEST_EXACT_RUN else total for total in totals]
            return [[total] for total in padded + [8] * (not runs and any(4 < total < 8 for total in totals))]
        beyond = totals[0] - self.room
        if beyond > 0 and self.operand["EndsInRun"]:
            return [[1] * (self.room - 1) + [beyond + 1]]
        return [[1] * totals[0]]

    def _totals(self, others: Values) -> list[int]:
        holds = self.operand["Contents"]
        if "dim" not in others:
            # Before gfx10 the descriptor alone knows the dimensions.
            least = holds["Extras"] + holds["HasGradients"] + 1
            padded = (run for run in (4, 8, 16) if holds["Most"] > run // 2)
            return sorted({*range(least, holds["Most"] + 1), *(run for run in padded if run >= least)})
        dimension = self.dimensions[others["dim"]]
        components = dimension["Coordinates"] * holds["HasCoordinates"] + holds["HasLast"]
        gradients = dimension["Gradients"] * holds["HasGradients"]
        if holds["HasHalfGradients"]:
            # Those along x and those along y each fill whole registers.
            gradients = (gradients // 2 + 1) // 2 * 2
        return [holds["Extras"] + gradients + ((components + 1) // 2 if others.get("a16") else components)]

    def registers(self, value: int, others: Values) -> list[Register]:
        lengths = self._shapes(others)[0]
        if not self.least <= len(lengths) <= self.room:
            raise Undecodable(f"an address of {sum(lengths)} registers does not have this many dwords")
        return [self.names.decode(VECTOR | value >> 8 * i & 255, length) for i, length in enumerate(lengths)]

    def print_plain(self, value: int, others: Values) -> str:
        names = [register.name for register in self.registers(value, others)]
        return names[0] if len(names) == 1 else f"[{', '.join(names)}]"

    def describe(self) -> str:
        return (
            "a run of VGPRs"
            if self.room == 1
            else f"a list of {self.least} to {self.room} VGPRs, as in `[v0, v2]`"
        )
