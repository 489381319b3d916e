"""The generic syntaxes: numbers, named bits, enumerations, arrays and selections."""

from __future__ import annotations

from wavesmith.diagnostics import did_you_mean
from wavesmith.encoding.syntaxes.base import (
    Pending,
    Refusal,
    Syntax,
    Undecodable,
    arguments,
    bounded,
    expression,
    inside,
    integer,
    listing,
    span,
)
from wavesmith.encoding.syntaxes.register_names import register_names
from wavesmith.expressions import Deferred

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables


class Word(Syntax):
    unstored = -1

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.fixed_mask, self.fixed_bits = ~operand["IgnoredBits"], self.default

    def parse(self, text: str, scope: Scope | None) -> int:
        if text != self.operand["Text"]:
            raise self.expected(text)
        return self.default

    def print_plain(self, value: int, others: Values) -> str:
        return str(self.operand["Text"])

    def describe(self) -> str:
        return f"`{self.operand['Text']}`"


class Hidden(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.used = self.default | operand["IgnoredBits"]
        self.fixed_mask, self.fixed_bits = self.used & ~operand["IgnoredBits"], self.default

    def print_plain(self, value: int, others: Values) -> str:
        return ""


class Integer(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.least: int = operand["Min"]
        self.most: int = operand["Max"]
        self.used = (1 << operand["Width"]) - 1
        self.what = f"`{self.keywords[0]}`" if self.is_modifier else "this operand"

    def parse(self, text: str, scope: Scope | None) -> int:
        return self.number(self.argument(text), scope)

    def number(self, text: str, scope: Scope | None) -> int:
        if text[:1].isalpha() and register_names(self.tables).is_register(text):
            raise self.expected(text)
        return bounded(text, scope, self.what, self.least, self.most) & self.used

    def meaning(self, value: int) -> int:
        return value - self.used - 1 if value > self.most and self.least < 0 else value

    def _in_range(self, value: int) -> int:
        number = self.meaning(value)
        if not self.least <= number <= self.most:
            raise Undecodable(f"{self.what} is {span(self.least, self.most)}, not {number}")
        return number

    def print_decimal(self, value: int, others: Values) -> str:
        return self.keyed(str(self._in_range(value)))

    def print_hex(self, value: int, others: Values) -> str:
        return self.keyed(hex(self._in_range(value)))

    def print_small(self, value: int, others: Values) -> str:
        return self.print_decimal(value, others) if value <= 64 else self.print_hex(value, others)

    def print_digit(self, value: int, others: Values) -> str:
        return self.print_decimal(value, others) if value <= 10 else self.print_hex(value, others)

    def print_never(self, value: int, others: Values) -> str:
        return ""

    def describe(self) -> str:
        numbers = span(self.least, self.most)
        return f"`{self.keywords[0]}:` {numbers}" if self.is_modifier else f"a number, {numbers}"


class Branch(Integer):
    def parse(self, text: str, scope: Scope | None) -> int:
        if not register_names(self.tables).is_register(text):
            target = expression(text, scope)
            if isinstance(target, Deferred):
                return Pending(0, "branch", target)
        return self.number(text, scope)

    def describe(self) -> str:
        return "a label, or a distance in dwords"


class NamedBit(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.fixed_mask = self.fixed_bits = not self.is_optional
        self.unstored = operand["IsInert"]
        self.used = 1 - self.unstored

    def parse(self, text: str, scope: Scope | None) -> int:
        if text not in self.keywords:
            raise Refusal(f"`{self.keywords[0]}` takes no value")
        if text != self.keywords[0] and not self.is_optional:
            raise self.expected(text)
        return int(text == self.keywords[0])

    def print_plain(self, value: int, others: Values) -> str:
        return self.keywords[not value]

    def describe(self) -> str:
        return f"`{self.keywords[0]}`"


class Enumeration(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.names: list[str] = operand["Names"]
        self.prefix: str = operand["Prefix"]

    def parse(self, text: str, scope: Scope | None) -> int:
        written = self.argument(text)
        name = written.removeprefix(self.prefix)
        if name and name in self.names:
            return self.names.index(name)
        is_number = not written.isidentifier() or (scope is not None and written in scope)
        if not self.is_modifier:
            raise self.expected(text)
        if self.prefix or not is_number:
            raise Refusal(
                lambda: f"expected {self.describe()}, not `{written}`{did_you_mean(name, self.names)}"
            )
        return bounded(written, scope, f"`{self.keywords[0]}`", 0, len(self.names) - 1)

    def print_plain(self, value: int, others: Values) -> str:
        if value >= len(self.names) or not self.names[value]:
            raise Undecodable(f"{value} is none of {self.describe()}")
        return self.keyed(self.prefix + self.names[value])

    def describe(self) -> str:
        return (f"`{self.keywords[0]}:` " if self.is_modifier else "") + listing([*filter(None, self.names)])


def _elements(text: str, keyword: str) -> list[str]:
    elements = inside(text, "", "[]")
    if not elements:
        raise Refusal(f"`{keyword}` takes a list, as in `{keyword}:[0,1]`")
    return arguments(elements)


class Array(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.positions: list[int] = operand["Positions"]
        self.most = (1 << operand["ElementWidth"]) - 1
        self.filler: int = operand["Filler"]
        self.used = (
            sum(self.most << position for position in self.positions) & operand["Settable"] | self.filler
        )

    def parse(self, text: str, scope: Scope | None) -> int:
        keyword = self.keywords[0]
        elements = _elements(self.argument(text), keyword)
        numbers = [bounded(each, scope, f"an element of `{keyword}`", 0, self.most) for each in elements]
        # A list of bits may leave out its last elements, or run on with zeros to four.
        count = len(self.positions)
        if any(numbers[count:]) or len(numbers) > max(count, 4) or (self.most > 1 and len(numbers) < count):
            raise Refusal(f"`{keyword}` has {count} elements here, not {len(numbers)}")
        value = self.filler
        repeating = self.operand["RepeatsLast"]
        if repeating >= 0 and len(numbers) == count and numbers[repeating] == numbers[-1]:
            numbers[repeating] = 0
        for index, (number, position) in enumerate(zip(numbers, self.positions, strict=False)):
            if number << position & ~self.used:
                raise Refusal(f"element {index} of `{keyword}` must be 0 for this instruction")
            value |= number << position
        return value

    def show(self, value: int, others: Values) -> str:
        return super().show(value | self.filler, others)

    def print_plain(self, value: int, others: Values) -> str:
        return self.keyed(f"[{','.join(str(value >> position & self.most) for position in self.positions)}]")

    def describe(self) -> str:
        elements = (f"0-{self.most}" if self.used >> position & 1 else "0" for position in self.positions)
        return f"`{self.keywords[0]}:[{','.join(elements)}]`"


class Selection(Syntax):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self._all: list[Entry] = operand["Choices"]
        self.choices = [choice for choice in self._all if choice.is_present]

    def parse(self, text: str, scope: Scope | None) -> int:
        keyword, colon, _ = text.partition(":")
        keyword = keyword.strip()
        choices = [choice for choice in self.choices if choice["Keyword"] == keyword]
        if not choices:
            elsewhere = [choice.condition for choice in self._all if choice["Keyword"] == keyword]
            raise Refusal(lambda: f"`{keyword}` exists on {self.tables.where(*elsewhere)} only")
        if choices[0]["First"] < 0:
            if colon:
                raise Refusal(f"`{keyword}` takes no value")
            return int(choices[0]["Value"])
        number = self._number(self.argument(text), choices[0], scope)
        for choice in choices:
            if choice["First"] <= number <= choice["Last"]:
                return int(choice["Value"] + number - choice["First"])
        raise Refusal(f"`{keyword}` is {_numbers(choices)}, not {number}")

    def _number(self, text: str, choice: Entry, scope: Scope | None) -> int:
        if not choice["Lanes"]:
            return integer(text, scope)
        lanes = _elements(text, choice["Keyword"])
        if len(lanes) != choice["Lanes"]:
            raise Refusal(f"`{choice['Keyword']}` has {choice['Lanes']} elements, not {len(lanes)}")
        return sum(bounded(lane, scope, "a lane", 0, 3) << 2 * index for index, lane in enumerate(lanes))

    def print_plain(self, value: int, others: Values) -> str:
        for choice in self.choices:
            keyword, number = choice["Keyword"], value - choice["Value"] + choice["First"]
            if choice["First"] <= number <= choice["Last"]:
                if choice["Lanes"]:
                    return f"{keyword}:[{','.join(str(number >> 2 * i & 3) for i in range(choice['Lanes']))}]"
                return f"{keyword}:{number}" if number >= 0 else str(keyword)
        raise Undecodable(f"{value:#x} is none of {self.describe()}")

    def offered_keywords(self) -> list[str]:
        return list(dict.fromkeys(choice["Keyword"] for choice in self.choices))

    def describe(self) -> str:
        texts = []
        for keyword in self.offered_keywords():
            choices = [choice for choice in self.choices if choice["Keyword"] == keyword]
            if choices[0]["Lanes"]:
                texts.append(f"`{keyword}:[{','.join(['0-3'] * choices[0]['Lanes'])}]`")
            else:
                texts.append(
                    f"`{keyword}:` {_numbers(choices)}" if choices[0]["First"] >= 0 else f"`{keyword}`"
                )
        return "; ".join(texts)


def _numbers(choices: list[Entry]) -> str:
    ranges = sorted((choice["First"], choice["Last"]) for choice in choices)
    pairs = ([str(first), str(last)] if last == first + 1 else [span(first, last)] for first, last in ranges)
    return listing([text for pair in pairs for text in pair])
