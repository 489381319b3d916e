"""A decoded instruction, as programs see it."""

from __future__ import annotations

from wavesmith.encoding.syntaxes.images import ImageAddress
from wavesmith.encoding.syntaxes.literals import with_literal
from wavesmith.encoding.syntaxes.modifiers import Branch, Hidden, Word
from wavesmith.encoding.syntaxes.registers import (
    ABS,
    NEG,
    SEXT,
    RegisterOperand,
    TrailingLiteral,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.plans import Part
    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.encoding.syntaxes.register_names import Register


def registers_of(part: Part, values: Values) -> list[Register]:
    if isinstance(part.syntax, ImageAddress):
        return part.syntax.registers(values[part.name], values)
    if isinstance(part.syntax, RegisterOperand) and (
        register := part.syntax.register(values[part.name], values)
    ):
        return [register]
    return []


class Operand:
    """An operand or a modifier.

    `registers` are those that it names: one run as a rule, and several for an image's list of addresses.
    `value` is None for those. For a constant it is the bits that the instruction reads, before `neg`, `abs`
    and `sext`; for anything else, the number that the text stands for.
    """

    __slots__ = ("abs", "is_high_half", "is_result", "name", "neg", "registers", "sext", "text", "value")

    def __init__(self, part: Part, values: Values, literal: int) -> None:
        syntax, field = part.syntax, values[part.name]
        self.name = part.name
        self.is_result = part.is_result
        self.text = syntax.show(field, values)
        self.registers = registers_of(part, values)
        self.value = None if self.registers or isinstance(syntax, Word) else syntax.meaning(field)
        is_source = isinstance(syntax, RegisterOperand) and not isinstance(syntax, ImageAddress)
        self.neg, self.abs, self.sext = (
            is_source and bool(field & modifier) for modifier in (NEG, ABS, SEXT)
        )
        self.is_high_half = is_source and isinstance(syntax, RegisterOperand) and syntax.is_high_half(field)
        if isinstance(syntax, RegisterOperand | TrailingLiteral) and not self.registers:
            self.value = syntax.constants.bits_of.get(field & 0xFF)
            self.text, size = with_literal(self.text, literal)
            if size:
                self.value = literal << 32 if size == 4 and syntax.constants.name == "f64" else literal

    @property
    def register(self) -> Register | None:
        return self.registers[0] if self.registers else None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Operand {self.name}: {self.text or self.value}>"


class Instruction:
    """`str()` gives llvm-objdump's text, and `bytes()` the encoding."""

    __slots__ = ("_all", "_data", "_text", "form")

    def __init__(self, text: str, data: bytes, form: Form) -> None:
        self._text = text
        self._data = data
        self.form = form
        self._all: dict[str, Operand] | None = None

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Instruction {self._text}>"

    def __bytes__(self) -> bytes:
        return self._data

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Instruction) and (self._text, self._data) == (other._text, other._data)

    def __hash__(self) -> int:
        return hash(self._data)

    @property
    def size(self) -> int:
        return len(self._data)

    @property
    def mnemonic(self) -> str:
        """As it is printed, with any suffix. A dual instruction's is that of its first half."""
        return self.form.mnemonic

    @property
    def operation(self) -> str:
        """The name of the description's pseudo record, which is the same on every GPU."""
        return self.form.row.operation

    @property
    def format(self) -> str:
        return self.form.row.format

    @property
    def flags(self) -> frozenset[str]:
        """The description's flags that are set, such as `isBranch` and `mayLoad`."""
        return frozenset(flag for row in self.form.rows for flag in row.flags)

    @property
    def uses(self) -> frozenset[str]:
        """The registers that it reads without naming them."""
        return frozenset(self.form.uses)

    @property
    def defs(self) -> frozenset[str]:
        """The registers that it writes without naming them."""
        return frozenset(name for row in self.form.rows for name in row.defs)

    @property
    def literal(self) -> int | None:
        rest = self._data[self.form.plan.size :]
        return int.from_bytes(rest, "little") if rest else None

    @property
    def operands(self) -> list[Operand]:
        """The comma-separated ones, in the order of the text."""
        return [self[part.name] for part in self.form.plan.positionals]

    @property
    def modifiers(self) -> dict[str, Operand]:
        """By the name of their field, with those that have their default and so have no text."""
        parts = self.form.modifiers.parts
        return {part.name: self[part.name] for part in parts if not isinstance(part.syntax, Hidden)}

    @property
    def branch_offset(self) -> int | None:
        """In bytes, from the end of this instruction."""
        for part in self.form.plan.positionals:
            if isinstance(part.syntax, Branch):
                return 4 * int.from_bytes(self._data[:2], "little", signed=True)
        return None

    def __contains__(self, name: str) -> bool:
        return name in self.form.plan.by_name

    def __getitem__(self, name: str) -> Operand:
        """An operand or modifier by its name, such as `src0`, `offset`, or a dual instruction's `src0X`."""
        if self._all is None:
            word = int.from_bytes(self._data, "little")
            parts = self.form.plan.parts
            values = {part.name: part.slot.read(word) for part in parts}
            self._all = {part.name: Operand(part, values, self.literal or 0) for part in parts}
        return self._all[name]
