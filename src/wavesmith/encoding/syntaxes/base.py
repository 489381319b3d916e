"""What every operand syntax offers, and the helpers that they share."""

from __future__ import annotations

from wavesmith.diagnostics import DescriptionError, did_you_mean
from wavesmith.expressions import Deferred, ExpressionError, evaluate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

    Values = Mapping[str, int]

# What a value means for the rest of its instruction. An instruction with none of these needs no checks.
USES_BUS, HAS_LITERAL, HAS_LITERAL64, NEEDS_CHECK, NAMES_HALF, NAMES_WHOLE = (1 << bit for bit in range(6))

# How near a refused operand came to fitting, which picks the form whose complaint is shown.
WRONG_KIND, WRONG_DETAIL = range(2)

_SMALL_NUMBERS = {str(number): number for number in range(256)}


class Refusal(Exception):
    """Text that this operand cannot take. Most are never shown, so the message may be a function."""

    def __init__(
        self, message: str | Callable[[], str], nearness: int = WRONG_DETAIL, operand: str = ""
    ) -> None:
        self._message = message
        self.nearness = nearness
        self.operand = operand

    def __str__(self) -> str:
        return self._message if isinstance(self._message, str) else self._message()


class Undecodable(Exception):
    """Bits that this operand cannot have."""


class Pending(int):
    """An operand's value that waits for a symbol."""

    kind: str
    value: Deferred

    def __new__(cls, placeholder: int, kind: str, value: Deferred) -> Pending:
        self = super().__new__(cls, placeholder)
        self.kind, self.value = kind, value
        return self


class Syntax:
    """`parse` and `show` are inverses on all the values that `show` accepts."""

    # The value's bits that the instruction holds. The layout's other bits for this field stay zero.
    used = -1
    # Bits that are 1 when the layout has no room for them.
    implied = 0
    # Bits that `parse` sets for checks alone.
    unstored = 0
    # Bits that have one value only, and so tell this form from others.
    fixed_mask = fixed_bits = 0
    # Whether its text may hold commas and blanks of its own, and so runs to the end of the line.
    takes_rest = False

    def __init__(self, operand: Entry, tables: Tables) -> None:
        self.operand = operand
        # The texts that have been parsed with no help from symbols.
        self.parsed: dict[str, int] = {}
        self.tables = tables
        self.is_modifier: bool = operand["IsModifier"]
        self.is_optional: bool = operand["IsOptional"]
        self.keywords: list[str] = operand["Keywords"]
        self.default: int = operand["Default"]
        self.context: list[str] = operand["Context"]
        self.is_always_printed = not self.is_optional or bool(operand.get("AlwaysPrinted"))
        method = f"print_{operand['PrintMethod']}"
        if not hasattr(self, method):
            raise DescriptionError(f"{type(self).__name__} has no printer `{operand['PrintMethod']}`")
        self._print: Callable[[int, Values], str] = getattr(self, method)

    def parse(self, text: str, scope: Scope | None) -> int:
        raise NotImplementedError

    def show(self, value: int, others: Values) -> str:
        """The text, which is empty for an operand that is left out. `others` holds the `Context`."""
        return self._print(value, others) if self.is_always_printed or value != self.default else ""

    def describe(self) -> str:
        """What may be written, for messages and for look-ups."""
        raise NotImplementedError

    def offered_keywords(self) -> list[str]:
        """The keywords to show a user, without those that only negate or that other GPUs have."""
        return self.keywords[:1]

    def effects(self, value: int) -> int:
        return NEEDS_CHECK if self.context else 0

    def check(self, value: int, others: Values) -> None:
        """Refuse a value that does not go with the other operands."""

    def stated(self, value: int) -> int:
        """The bits of the value that its text decided."""
        return -1

    def meaning(self, value: int) -> int:
        """The number that the text stands for."""
        return value

    def expected(self, text: str) -> Refusal:
        return Refusal(lambda: f"expected {self.describe()}, not `{text}`", WRONG_KIND)

    def argument(self, text: str) -> str:
        """What follows `keyword:`, or for an operand with no keyword the whole text."""
        if not self.is_modifier:
            return text
        keyword, colon, rest = text.partition(":")
        if not colon or not rest.strip():
            raise Refusal(lambda: f"`{keyword}` needs a value: {self.describe()}")
        return rest.strip()

    def keyed(self, text: str) -> str:
        return f"{self.keywords[0]}:{text}" if self.is_modifier else text


def is_plain_integer(text: str) -> bool:
    """Whether Python and the assembly language read it as the same number, as they do most numbers."""
    if text.startswith("0x"):
        return 2 < len(text) < 18 and not text[2:].strip("0123456789abcdefABCDEF")
    return text.isdecimal() and text.isascii() and len(text) < 19 and (text[0] != "0" or text == "0")


def expression(text: str, scope: Scope | None) -> int | Deferred:
    if is_plain_integer(text):
        return int(text, 0)
    try:
        return evaluate(text, scope)
    except ExpressionError as error:
        raise Refusal(error.message, WRONG_KIND) from None


def integer(text: str, scope: Scope | None) -> int:
    if text in _SMALL_NUMBERS:
        return _SMALL_NUMBERS[text]
    value = expression(text.strip(), scope)
    if isinstance(value, Deferred):
        raise Refusal(f"`{text.strip()}` must be a number that is known at this point")
    return value


def bounded(text: str, scope: Scope | None, what: str, least: int, most: int) -> int:
    value = integer(text, scope)
    if not least <= value <= most:
        raise Refusal(f"{what} is {span(least, most)} here, not {value}")
    return value


def span(least: int, most: int) -> str:
    return str(least) if least == most else f"{least} to {most}"


def listing(words: list[str], joint: str = "or") -> str:
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def arguments(text: str) -> list[str]:
    """The text split at the commas outside brackets."""
    parts = text.split(",")
    if "(" in text or "[" in text:
        whole: list[str] = []
        for part in parts:
            if whole and depth(whole[-1]) > 0:
                whole[-1] += "," + part
            else:
                whole.append(part)
        parts = whole
    return [part.strip() for part in parts]


def depth(text: str) -> int:
    return sum(map(text.count, "([{")) - sum(map(text.count, ")]}"))


def inside(text: str, function: str, brackets: str = "()") -> str | None:
    """What `function(...)` holds, or None if the text is not that."""
    if not text.startswith(function) or not text.endswith(brackets[1]):
        return None
    rest = text[len(function) :].lstrip()
    return rest[1:-1].strip() if rest.startswith(brackets[0]) else None


class Names:
    """Named constants, of which only some exist on this GPU."""

    def __init__(self, constants: list[Entry], tables: Tables, what: str) -> None:
        self._all = constants
        self._tables = tables
        self._what = what
        self.by_name = {each["Name"]: each for each in constants if each.is_present}
        self.by_value = {each["Value"]: each for each in reversed(self.by_name.values())}

    def find(self, text: str, scope: Scope | None) -> Entry | None:
        """The constant that `text` names, or None if it is to be read as an expression."""
        if text in self.by_name or not text.isidentifier() or (scope is not None and text in scope):
            return self.by_name.get(text)
        elsewhere = [each.condition for each in self._all if each["Name"] == text]
        if elsewhere:
            raise Refusal(lambda: f"`{text}` exists on {self._tables.where(*elsewhere)} only")
        raise Refusal(lambda: f"`{text}` is not {self._what}{did_you_mean(text, self.by_name)}")
