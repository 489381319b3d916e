"""What the passes know of an instruction.

An `Effect` is one distinct encoding, with the registers that it reads and writes. Its `Shape` is what it
shares with its form, and its `Kind` what it shares with every instruction that the rules treat alike.
"""

from __future__ import annotations

from wavesmith.analysis.model import registers
from wavesmith.encoding.instruction import registers_of
from wavesmith.encoding.syntaxes.registers import RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Hashable

    from wavesmith.analysis.model.rules import Touch
    from wavesmith.analysis.model.sets import Probe, Test
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.plans import Part

_ANY_SCALAR = registers.run(0, registers.FIRST_VGPR)


class Kind:
    """`waits` has the count that it waits for on each counter, and `states` its length in wait states."""

    __slots__ = ("is_call", "sets", "states", "touches", "waits")

    def __init__(
        self,
        sets: frozenset[Test],
        touches: frozenset[Touch],
        waits: dict[str, int],
        states: int,
        is_call: bool,
    ) -> None:
        self.sets = sets
        self.touches = touches
        self.waits = waits
        self.states = states
        self.is_call = is_call


class OperandRegisters(dict[int, int]):
    """From an instruction's bits under `mask` to the registers that one operand names."""

    __slots__ = ("_context", "_part", "mask", "possible")

    def __init__(self, part: Part, context: list[Part]) -> None:
        self._part = part
        self._context = [part, *context]
        self.mask = 0
        for each in self._context:
            self.mask |= each.placement.mask
        syntax = part.syntax
        assert isinstance(syntax, RegisterOperand)
        self.possible = (
            _ANY_SCALAR * syntax.takes_sgpr
            | registers.VECTORS * syntax.takes_vgpr
            | registers.AGPRS * syntax.takes_agpr
        )

    def __missing__(self, word: int) -> int:
        values = {each.name: each.slot.read(word) for each in self._context}
        mask = 0
        for register in registers_of(self._part, values):
            mask |= registers.mask_of(register)
        self[word] = mask
        return mask


class HardwareRegister(OperandRegisters):
    """The operand of `s_getreg` and `s_setreg`."""

    def __init__(self, part: Part) -> None:
        self._part = part
        self.mask = part.placement.place(0x3F)
        self.possible = registers.run(registers.FIRST_HARDWARE_REGISTER, 64)

    def __missing__(self, word: int) -> int:
        return registers.run(registers.FIRST_HARDWARE_REGISTER + self._part.slot.read(word))


class Shape:
    """Which operands of a form are read and written, and the kinds of its instructions so far."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self.flags = frozenset(form.row.flags)
        # Whether control may go on anywhere but at the next instruction.
        self.steers = bool(self.flags & {"isTerminator", "isCall"})
        self.operands: dict[str, OperandRegisters] = {}
        self.read_names: set[str] = set()
        self.written_names: set[str] = set()
        self.sources: list[tuple[OperandRegisters, int]] = []
        self.results: list[tuple[OperandRegisters, int]] = []
        self.implicit_reads = self.implicit_writes = 0
        self.may_read = self.may_write = 0
        self.probes: dict[Hashable, Probe] = {}
        self.kinds: dict[tuple[int, ...], Kind] = {}

    def add(self, name: str, operand: OperandRegisters, is_read: bool, is_written: bool) -> None:
        self.operands[name] = operand
        if is_read:
            self.read_names.add(name)
            self.sources.append((operand, operand.mask))
            self.may_read |= operand.possible
        if is_written:
            self.written_names.add(name)
            self.results.append((operand, operand.mask))
            self.may_write |= operand.possible

    def add_implicit(self, reads: int, writes: int) -> None:
        self.implicit_reads, self.implicit_writes = reads, writes
        self.may_read |= reads
        self.may_write |= writes

    def answers(self, effect: Effect) -> tuple[int, ...]:
        """The key of its kind."""
        return tuple([probe(effect) for probe in self.probes.values()])


class Effect:
    __slots__ = ("data", "kind", "reads", "shape", "word", "writes")
    kind: Kind

    def __init__(self, shape: Shape, data: bytes) -> None:
        self.shape = shape
        self.data = data
        self.word = word = int.from_bytes(data, "little")
        reads, writes = shape.implicit_reads, shape.implicit_writes
        for operand, mask in shape.sources:
            reads |= operand[word & mask]
        for operand, mask in shape.results:
            writes |= operand[word & mask]
        self.reads, self.writes = reads, writes

    def named(self, names: tuple[str, ...]) -> int:
        """The registers of those of the operands that it has."""
        mask = 0
        for name in names:
            if (operand := self.shape.operands.get(name)) is not None:
                mask |= operand[self.word & operand.mask]
        return mask

    def touched(self, touch: Touch) -> int:
        if touch.is_unconditional:
            return touch.files
        mask = self.reads & touch.read | self.writes & touch.written
        return mask & self.named(touch.operands) if touch.operands and mask else mask

    def field(self, name: str) -> int:
        return self.shape.form.plan.by_name[name].slot.read(self.word)

    def hardware_bits(self) -> int:
        """The bits of its hardware register that `s_getreg` or `s_setreg` names."""
        fields = self.field("simm16")
        return registers.run(fields >> 6 & 31, (fields >> 11) + 1)

    def changed(self, reads: int | None = None, kind: Kind | None = None) -> Effect:
        """The same bytes, in a place where they mean more or less."""
        other = Effect(self.shape, self.data)
        other.reads = self.reads if reads is None else reads
        other.kind = kind or self.kind
        return other
