"""Operands that hold a register or a constant, with the modifiers written around them.

The value's low sixteen bits are laid out in description/operands/Registers.td. Above them come the
width that was written, the kind of literal, and the literal.
"""

from __future__ import annotations

import re

from wavesmith.diagnostics import DescriptionError
from wavesmith.encoding.syntaxes.base import (
    HAS_LITERAL,
    HAS_LITERAL64,
    NAMES_HALF,
    NAMES_WHOLE,
    NEEDS_CHECK,
    USES_BUS,
    WRONG_KIND,
    Pending,
    Refusal,
    Syntax,
    Undecodable,
    depth,
    inside,
    listing,
)
from wavesmith.encoding.syntaxes.constants import LITERAL64_CODE, LITERAL_CODE, Constants, read_number
from wavesmith.encoding.syntaxes.literals import literal_mark
from wavesmith.encoding.syntaxes.register_names import ACCUMULATOR, CODE, VECTOR, Register, register_names
from wavesmith.encoding.syntaxes.widths import WIDTH_METHODS
from wavesmith.expressions import Deferred

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

NEG, ABS, SEXT, HIGH, SCALAR, STATED = (1 << bit for bit in range(10, 16))
BIT_NAMES = {
    ACCUMULATOR: "acc",
    NEG: "neg",
    ABS: "abs",
    SEXT: "sext",
    HIGH: "h",
    SCALAR: "scalar",
    STATED: "on",
}
WIDTH_SHIFT = 16
IS_LITERAL, IS_LITERAL64, IS_CONSTANT, IS_NAMED = (1 << bit for bit in range(24, 28))
LITERAL_SHIFT = 32

_MODIFIER_NAMES = {NEG: "negated", ABS: "given `|...|`", SEXT: "given `sext`"}
_AMBIGUOUS = "`{}` is only part of a double, so it cannot have modifiers: write a floating-point number"
_constants: dict[tuple[Tables, str, bool], Constants] = {}


def _constants_of(name: str, tables: Tables, has_literal64: bool) -> Constants:
    key = tables, name, has_literal64
    if key not in _constants:
        _constants[key] = Constants(name, tables, has_literal64)
    return _constants[key]


def literal_effects(value: int) -> int:
    return HAS_LITERAL | (HAS_LITERAL64 if value & IS_LITERAL64 else 0)


def _literal_value(code: int, literal: int) -> int:
    return code | IS_LITERAL | (IS_LITERAL64 if code == LITERAL64_CODE else 0) | literal << LITERAL_SHIFT


def _pending_literal(value: Deferred, constants: Constants, text: str) -> Pending:
    if constants.has_literal64:
        return Pending(_literal_value(LITERAL64_CODE, 0), "literal64", value)
    if constants.width == 64:
        raise Refusal(
            f"`{text}` is not known at this point, and this operand is too wide to be filled in later"
        )
    return Pending(_literal_value(LITERAL_CODE, 0), "literal32", value)


def _forced(text: str) -> tuple[str, str]:
    """`lit(1)` asks for a literal where an inline constant would do."""
    for function in ("lit64", "lit") if text.startswith("lit") else ():
        if (inner := _enclosed(text, function)) is not None:
            return function, inner
    return "", text


def _enclosed(text: str, function: str) -> str | None:
    """Like `inside`, but not for `neg(a) + (b)`."""
    inner = inside(text, function)
    if inner is None or (")" in inner and depth(inner[: inner.index(")") + 1]) < 0):
        return None
    return inner


class RegisterOperand(Syntax):
    unstored = ~0x3CFF & ~ACCUMULATOR | HIGH

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.is_always_printed = True
        self.names = register_names(tables)
        self.dwords: int = operand["Dwords"]
        self.takes_vgpr: bool = operand["TakesVgpr"]
        self.takes_agpr: bool = operand["TakesAgpr"]
        self.takes_sgpr: bool = operand["TakesSgpr"]
        self.takes_inline: bool = operand["TakesInline"]
        self.takes_literal: bool = operand["TakesLiteral"]
        self.reads_bus: bool = operand["ReadsConstantBus"]
        self.is_aligned: bool = operand["Aligned"]
        self.has_halves: bool = operand["HasHalves"]
        self.half_in_bit7: bool = self.has_halves and operand["HalfInBit7"]
        self.modifiers = NEG * operand["TakesNeg"] | ABS * operand["TakesAbs"] | SEXT * operand["TakesSext"]
        self.excludes: list[str] = operand["Excludes"]
        self.only: str = operand["Implied"]
        method = operand["WidthMethod"]
        if method and method not in WIDTH_METHODS:
            raise DescriptionError(f"there is no width method `{method}`")
        self.width_of = WIDTH_METHODS.get(method)

        is_vector = self.takes_vgpr or self.takes_agpr
        self.used = 0x1FF | self.modifiers
        self.used |= ACCUMULATOR if self.takes_vgpr and self.takes_agpr else 0
        self.used |= SCALAR if self.takes_sgpr else 0
        self.used |= HIGH if self.has_halves and not self.half_in_bit7 else 0
        self.implied = VECTOR * is_vector | ACCUMULATOR * (self.takes_agpr and not self.takes_vgpr)
        if self.only:
            register = self.names.parse(self.only, None)
            assert register
            self.implied = self.default = register.code
            self.used = self.used if operand["StoresImplied"] else 0
        self.constants = _constants_of(
            operand["HalfConstants" if self.has_halves else "Constants"], tables, operand["HasLiteral64"]
        )

    def parse(self, text: str, scope: Scope | None) -> int:
        if text[0].isdigit():
            return self._constant(text, 0, scope)
        modifiers, bare = self._peel(text) if text[0] in "-|" or text[-1] == ")" else (0, text)
        half = bare[-2:] if bare[-2:] in (".l", ".h") else ""
        register = self.names.parse(bare[:-2] if half else bare, scope)
        if register is None:
            if (
                bare != bare.lower()
                and self.names.is_register(bare.lower())
                and not (scope and bare in scope)
            ):
                raise Refusal(f"registers are written in lower case: `{bare.lower()}`")
            return self._constant(bare, modifiers, scope)
        value = self._register(register, bare) | self._allowed(modifiers)
        if half and not (self.has_halves and register.file == "v"):
            raise Refusal(f"expected a whole register, not the half `{bare}`")
        if self.half_in_bit7 and register.file == "v" and register.index > 127:
            raise Refusal(f"`{bare}` is out of reach: this form has v0 to v127 for 16-bit operands")
        high = 128 if self.half_in_bit7 else HIGH
        return value | (high | STATED if half == ".h" else STATED if half else 0)

    def _peel(self, text: str) -> tuple[int, str]:
        if (inner := _enclosed(text, "sext")) is not None:
            return 0 if self.operand["IgnoresSext"] else SEXT, inner
        modifiers = 0
        if (inner := _enclosed(text, "neg")) is not None:
            modifiers, text = NEG, inner
        elif text[:1] == "-":
            rest = text[1:].lstrip()
            if rest[:1] == "-":
                raise Refusal("a negative number is negated with `neg(...)`")
            if rest[:1] in "|[" or _enclosed(rest, "abs") is not None or self.names.is_register(rest):
                modifiers, text = NEG, rest
        if len(text) > 2 and text[0] == text[-1] == "|":
            if re.search(r"[\w)\]]\s*[-+*/%&|^<>]", re.sub(r"\[.*\]|\(.*\)|\d[eE][-+]", "", text[1:-1])):
                raise Refusal("an expression between `|` and `|` needs parentheses")
            return modifiers | ABS, text[1:-1].strip()
        inner = _enclosed(text, "abs")
        return (modifiers, text) if inner is None else (modifiers | ABS, inner)

    def _allowed(self, modifiers: int) -> int:
        for modifier, name in _MODIFIER_NAMES.items() if modifiers else ():
            if modifiers & modifier & ~self.modifiers:
                raise Refusal(f"this operand cannot be {name}")
        return modifiers

    def _register(self, register: Register, text: str) -> int:
        code = register.code
        if code & VECTOR:
            self._require("TakesAgpr" if code & ACCUMULATOR else "TakesVgpr", text)
        elif register.group != "lds_direct" or not self.takes_vgpr:
            self._require("TakesSgpr", text)
        if self.only and self.only != register.name:
            raise self.expected(text)
        if register.group in self.excludes or register.name in self.excludes:
            raise Refusal(f"`{text}` cannot be used here")
        if not self.width_of and self.dwords not in register.widths:
            cause = self.operand["WidthCause"] and f": {self.operand['WidthCause']}"
            raise Refusal(f"expected {_count(self.dwords)} here, and `{text}` is {register.count}{cause}")
        if code & VECTOR and code & 1 and register.count > 1 and self.is_aligned:
            raise Refusal(f"`{text}` must start at an even register on {self.tables.processor.name}")
        width = register.count if self.width_of else self.dwords
        return (
            code
            | width << WIDTH_SHIFT
            | (0 if code & VECTOR else SCALAR)
            | (0 if register.file else IS_NAMED)
        )

    def _require(self, field: str, text: str) -> None:
        if self.operand[field]:
            return

        def message() -> str:
            where = self.tables.where(self.operand.condition_of(field))
            elsewhere = "" if where == "no GPU" else f", which {where} would take"
            return f"expected {self.describe()}, not `{text}`{elsewhere}"

        raise Refusal(message, WRONG_KIND)

    def _constant(self, text: str, modifiers: int, scope: Scope | None) -> int:
        if not self.takes_inline:
            self._require("TakesInline", text)
        forced, text = _forced(text) if text[:1] == "l" else ("", text)
        number = read_number(text, scope)
        constants = self.constants
        if isinstance(number, Deferred):
            self._require_literal(text)
            if modifiers:
                raise Refusal(f"`{text}` is not known at this point, so it cannot have modifiers")
            return _pending_literal(number, constants, text)
        bits = constants.bits(number, text)
        if modifiers and self.operand["FoldsModifiers"] and not modifiers & SEXT:
            if isinstance(number, int) and constants.width == 64:
                raise Refusal(_AMBIGUOUS.format(text))
            sign = 1 << constants.width - 1
            bits = (bits & ~sign if modifiers & ABS else bits) ^ (sign if modifiers & NEG else 0)
            modifiers = 0
        value = (modifiers and self._allowed(modifiers)) | SCALAR | IS_CONSTANT
        code = None if forced else constants.inline_code(number, bits)
        if code:
            return value | code
        self._require_literal(text)
        if modifiers and isinstance(number, int) and constants.width == 64 and not forced:
            raise Refusal(_AMBIGUOUS.format(text))
        as_literal = constants.whole_literal if self.operand["SharesLiteral"] else constants.literal
        return value | _literal_value(*as_literal(number, bits, text, forced))

    def _require_literal(self, text: str) -> None:
        if self.takes_literal:
            return

        def message() -> str:
            where = self.tables.where(self.operand.condition_of("TakesLiteral"))
            only = "no literal" if where == "no GPU" else f"a literal on {where} only"
            return f"`{text}` is not an inline constant, and this operand takes {only}"

        raise Refusal(message)

    def effects(self, value: int) -> int:
        if value & IS_LITERAL:
            return literal_effects(value)
        effects = NEEDS_CHECK if self.width_of and value >> WIDTH_SHIFT & 63 != self.dwords else 0
        if self.has_halves and not value & SCALAR:
            return NAMES_HALF if value & STATED else NAMES_WHOLE
        if self.reads_bus and value & SCALAR and not value & IS_CONSTANT:
            # lds_direct has rules of its own.
            return effects | (NEEDS_CHECK if value & CODE == LITERAL64_CODE else USES_BUS)
        return effects

    def check(self, value: int, others: Values) -> None:
        if self.width_of and not value & IS_CONSTANT:
            wanted = self.width_of(self.operand, others)
            if value >> WIDTH_SHIFT & 63 != wanted:
                cause = listing([f"`{name}`" for name in self.context if name in others], "and")
                raise Refusal(f"expected {_count(wanted)} here" + (f", going by {cause}" if cause else ""))

    def stated(self, value: int) -> int:
        return ~((0 if value & STATED else HIGH) | (0 if value & VECTOR else ACCUMULATOR))

    def register(self, value: int, others: Values) -> Register | None:
        """The register that a value names, or None for a constant."""
        if value & (SCALAR | VECTOR) == VECTOR:
            code = value & (CODE & ~128 if self.half_in_bit7 else CODE)
        else:
            code = value & 0xFF
            if self.takes_inline and (code in self.constants.texts or self._is_literal(code)):
                return None
        return self.names.decode(code, self.width_of(self.operand, others) if self.width_of else self.dwords)

    def _is_literal(self, code: int) -> bool:
        return self.takes_literal and code in self.constants.literal_codes

    def is_high_half(self, value: int) -> bool:
        return bool(value & VECTOR and not value & SCALAR and value & (128 if self.half_in_bit7 else HIGH))

    def print_plain(self, value: int, others: Values) -> str:
        register = self.register(value, others)
        if register is None:
            text = self.constants.texts.get(value & 0xFF) or self._literal_mark(value & 0xFF)
        else:
            try:
                self._register(register, register.name)
            except Refusal as refusal:
                raise Undecodable(refusal) from None
            text = register.name
            is_high = self.is_high_half(value)
            if (
                self.has_halves
                and register.file == "v"
                and (self.operand["PrintsHalves"] or (is_high and self.half_in_bit7))
            ):
                text += ".h" if is_high else ".l"
        if value & SEXT:
            return f"sext({text})"
        if value & ABS:
            return f"-|{text}|" if value & NEG else f"|{text}|"
        if value & NEG:
            return f"neg({text})" if register is None else f"-{text}"
        return text

    def _literal_mark(self, code: int) -> str:
        constants, size = self.constants, 4 if code == LITERAL_CODE else 8
        if self.operand["SharesLiteral"] and constants.width == 64:
            return literal_mark(constants.show_whole_literal, size)
        return literal_mark(constants.show_literal if size == 4 else constants.show_literal64, size)

    def describe(self) -> str:
        if self.only:
            return f"`{self.only}`" + " or an inline constant" * self.takes_inline
        files = {"VGPR": self.takes_vgpr, "AGPR": self.takes_agpr, "SGPR": self.takes_sgpr}
        many = "" if self.width_of else f"{self.dwords} "
        kinds = [
            f"{many}{file}s" if self.dwords != 1 or self.width_of else f"a{'n' * (file != 'VGPR')} {file}"
            for file, is_taken in files.items()
            if is_taken
        ]
        return listing(
            kinds + ["an inline constant"] * self.takes_inline + ["a literal"] * self.takes_literal
        )

    def details(self) -> list[str]:
        """What `describe` leaves out, for look-ups."""
        spellings = {NEG: "`-x`", ABS: "`|x|`", SEXT: "`sext(x)`"}
        around = [spelling for modifier, spelling in spellings.items() if self.modifiers & modifier]
        causes = listing([f"`{name}`" for name in self.context], "and")
        facts = {
            f"as many as {causes} ask for": self.width_of,
            "starts at an even VGPR": self.is_aligned and self.dwords > 1 and self.implied & VECTOR,
            "`.l` or `.h`" + ", up to v127" * self.half_in_bit7: self.has_halves,
            f"may be {listing(around)}": around,
        }
        return [text for text, holds in facts.items() if holds]


def _count(dwords: int) -> str:
    return "1 register" if dwords == 1 else f"{dwords} registers"


class SDWAResult(RegisterOperand):
    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.used = 0x7F | STATED
        usual = self.names.parse(operand["Usual"], None)
        assert usual
        self._usual = usual.code

    def parse(self, text: str, scope: Scope | None) -> int:
        value = super().parse(text, scope)
        return 0 if value & CODE == self._usual else value | STATED

    def register(self, value: int, others: Values) -> Register | None:
        return super().register(value if value & STATED else self._usual, others)


class DualResult(RegisterOperand):
    unstored = RegisterOperand.unstored | 1

    def register(self, value: int, others: Values) -> Register | None:
        # Only decoding lacks the low bit, and with it the width.
        return super().register(
            value if value >> WIDTH_SHIFT else value | ~others[self.context[0]] & 1, others
        )


class TrailingLiteral(Syntax):
    """A constant that is always in the literal, and has no bits of its own."""

    used = 0
    unstored = -1

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.constants = _constants_of(operand["Constants"], tables, has_literal64=True)

    def parse(self, text: str, scope: Scope | None) -> int:
        forced, text = _forced(text)
        if register_names(self.tables).is_register(text):
            raise self.expected(text)
        number = read_number(text, scope)
        if isinstance(number, Deferred):
            return _pending_literal(number, self.constants, text)
        bits = self.constants.bits(number, text)
        return _literal_value(*self.constants.whole_literal(number, bits, text, forced))

    def effects(self, value: int) -> int:
        return literal_effects(value)

    def print_plain(self, value: int, others: Values) -> str:
        return literal_mark(self._show_literal, 8 if self.constants.width == 64 else 4)

    print_short = print_plain

    def _show_literal(self, literal: int) -> str:
        if self.constants.width == 64:
            is_upper_dword = literal >> 32 and not literal & 0xFFFFFFFF
            return hex(literal >> 32) if is_upper_dword else self.constants.show_whole_literal(literal)
        signed = literal - (literal >> 31 << 32)
        if self.operand["PrintMethod"] == "short" and -16 <= signed <= 64:
            return str(signed)
        return hex(literal)

    def describe(self) -> str:
        return f"a {self.constants.width}-bit constant"
