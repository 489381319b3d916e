"""Operands of interpolation and export."""

from __future__ import annotations

import re

from wavesmith.encoding.syntaxes.base import Names, Refusal, Syntax, Undecodable
from wavesmith.encoding.syntaxes.registers import STATED, RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.encoding.syntaxes.register_names import Register
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

_CHANNELS = "xyzw"
_ATTRIBUTE = re.compile(r"attr([0-9]{1,9})\.([xyzw])")


class Attribute(Syntax):
    used = 0xFF

    def parse(self, text: str, scope: Scope | None) -> int:
        found = _ATTRIBUTE.fullmatch(text)
        if not found:
            raise self.expected(text)
        if int(found[1]) > self.operand["Last"]:
            raise Refusal(f"the last attribute is attr{self.operand['Last']}")
        return int(found[1]) | _CHANNELS.index(found[2]) << 6

    def print_plain(self, value: int, others: Values) -> str:
        if value & 63 > self.operand["Last"]:
            raise Undecodable(f"there is no attr{value & 63}")
        return f"attr{value & 63}.{_CHANNELS[value >> 6]}"

    def describe(self) -> str:
        return f"an attribute, attr0.x to attr{self.operand['Last']}.w"


class ExportTarget(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.targets = Names(operand["Targets"], tables, "an export target")

    def parse(self, text: str, scope: Scope | None) -> int:
        found = self.targets.find(text, None)
        if not found:
            raise self.expected(text)
        return int(found["Value"])

    def print_plain(self, value: int, others: Values) -> str:
        if value not in self.targets.by_value:
            raise Undecodable(f"there is no export target {value}")
        return str(self.targets.by_value[value]["Name"])

    def describe(self) -> str:
        return "an export target such as `mrt0` or `pos0`"


class ExportSource(RegisterOperand):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.used |= STATED

    def parse(self, text: str, scope: Scope | None) -> int:
        return 0 if text == "off" else super().parse(text, scope) | STATED

    def stated(self, value: int) -> int:
        return -1 if value & STATED else 0 if self.operand["Repeats"] else STATED

    def register(self, value: int, others: Values) -> Register | None:
        return super().register(value, others) if value & STATED else None

    def print_plain(self, value: int, others: Values) -> str:
        return super().print_plain(value, others) if value & STATED else "off"

    def describe(self) -> str:
        return "a VGPR or `off`"
