"""Symbolic immediates of the control instructions: hardware registers, messages, modes and versions."""

from __future__ import annotations

import re

from wavesmith.encoding.syntaxes.base import Names, Refusal, arguments, bounded, inside, listing
from wavesmith.encoding.syntaxes.modifiers import Integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables


class HardwareRegister(Integer):
    """Six bits of register, five of offset, and five of size less one."""

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.registers = Names(operand["Registers"], tables, "a hardware register")

    def parse(self, text: str, scope: Scope | None) -> int:
        fields = {"id": "", "offset": "0", "size": "32"}
        if (called := inside(text, "hwreg")) is not None:
            parts = arguments(called)
            if len(parts) not in (1, 3):
                raise Refusal("`hwreg` takes a register, or a register, an offset and a size")
            fields.update(zip(fields, parts, strict=False))
        elif (braced := inside(text, "", "{}")) is not None:
            pairs = [[half.strip() for half in part.split(":", 1)] for part in arguments(braced) if braced]
            given = {pair[0]: pair[-1] for pair in pairs if len(pair) == 2 and pair[0] in fields}
            if len(given) != len(pairs):
                raise Refusal("the fields are `id:`, `offset:` and `size:`, each at most once")
            fields |= {"id": "0"} | given
        else:
            return self.number(text, scope)
        named = self.registers.find(fields["id"], scope)
        number = named["Value"] if named else bounded(fields["id"], scope, "a hardware register", 0, 63)
        offset = bounded(fields["offset"], scope, "the offset", 0, 31)
        return int(number) | offset << 6 | bounded(fields["size"], scope, "the size", 1, 32) - 1 << 11

    def print_plain(self, value: int, others: Values) -> str:
        number, offset, size = value & 63, value >> 6 & 31, (value >> 11) + 1
        named = self.registers.by_value.get(number)
        part = "" if (offset, size) == (0, 32) else f", {offset}, {size}"
        return f"hwreg({named['Name'] if named else number}{part})"

    def describe(self) -> str:
        return "`hwreg(register)`, `hwreg(register, offset, size)` or a number"


class Message(Integer):
    """A message, and before gfx11 three bits of operation and two of stream."""

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.messages = Names(operand["Messages"], tables, "a message")
        self.is_wide: bool = operand["HasWideId"]

    def _operations(self, message: Entry | None) -> Names:
        return Names(message["Operations"] if message else [], self.tables, "an operation of this message")

    def parse(self, text: str, scope: Scope | None) -> int:
        called = inside(text, "sendmsg")
        if called is None:
            return self.number(text, scope)
        first, *rest = arguments(called)
        if len(rest) > 2:
            raise Refusal("`sendmsg` takes a message, an operation and a stream")
        named = self.messages.find(first, scope)
        number = (
            named["Value"] if named else bounded(first, scope, "a message", 0, 255 if self.is_wide else 15)
        )
        operations = self._operations(self.messages.by_value.get(number))
        operation = stream = 0
        if rest:
            found = operations.find(rest[0], scope)
            operation = found["Value"] if found else bounded(rest[0], scope, "an operation", 0, 7)
        if len(rest) > 1:
            stream = bounded(rest[1], scope, "a stream", 0, 3)
        # A message given by number may have any operation.
        if named and not operations.by_name and rest:
            raise Refusal(f"{first} has no operations")
        if named and operations.by_name:
            if not rest or operation not in operations.by_value:
                raise Refusal(f"{first} needs an operation: {listing([*operations.by_name])}")
            if len(rest) > 1 and not operations.by_value[operation]["HasStream"]:
                raise Refusal(f"{rest[0]} has no stream")
        return int(number) | operation << 4 | stream << 8

    def print_plain(self, value: int, others: Values) -> str:
        number, operation, stream = (
            (value & 255, 0, 0) if self.is_wide else (value & 15, value >> 4 & 7, value >> 8 & 3)
        )
        if number | operation << 4 | stream << 8 != value:
            return str(value)
        if message := self.messages.by_value.get(number):
            operations = self._operations(message).by_value
            if not operations and not operation and not stream:
                return f"sendmsg({message['Name']})"
            if (named := operations.get(operation)) and (named["HasStream"] or not stream):
                return f"sendmsg({message['Name']}, {named['Name']}{f', {stream}' * named['HasStream']})"
        return f"sendmsg({number}, {operation}, {stream})"

    def describe(self) -> str:
        return "`sendmsg(message)`, `sendmsg(message, operation, stream)` or a number"


class FlagList(Integer):
    def parse(self, text: str, scope: Scope | None) -> int:
        called = inside(text, self.operand["Function"])
        if called is None:
            return self.number(text, scope)
        names = self.operand["Names"]
        given = arguments(called) if called else []
        if len(set(given) & set(names)) != len(given):
            raise Refusal(f"`{self.operand['Function']}` takes {listing(names, 'and')}, each at most once")
        return sum(1 << names.index(name) for name in given)

    def print_plain(self, value: int, others: Values) -> str:
        names = (name for bit, name in enumerate(self.operand["Names"]) if value >> bit & 1)
        return f"{self.operand['Function']}({','.join(names)})"

    def describe(self) -> str:
        return (
            f"`{self.operand['Function']}({','.join(self.operand['Names'])})` with any of those, or a number"
        )


class Version(Integer):
    takes_rest = True

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.versions = {each["Value"]: each["Name"] for each in operand["Versions"]}
        self.flags = {each["Value"]: each["Name"] for each in operand["Flags"]}

    def parse(self, text: str, scope: Scope | None) -> int:
        numbers = {name: str(value) for value, name in (self.versions | self.flags).items()}
        return self.number(re.sub(r"\w+", lambda word: numbers.get(word[0], word[0]), text), scope)

    def print_plain(self, value: int, others: Values) -> str:
        if value & ~(0xFF | sum(self.flags)):
            return hex(value)
        text = self.versions.get(value & 0xFF, str(value & 0xFF))
        for flag in (name for bit, name in self.flags.items() if value & bit):
            text = f"({text})|{flag}" if "|" in text else f"{text}|{flag}"
        return str(text)

    def describe(self) -> str:
        names = listing([*self.versions.values(), *self.flags.values()], "and")
        return f"a number, which may be made of {names}"
