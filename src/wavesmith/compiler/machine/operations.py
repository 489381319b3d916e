"""What the compiler must know of an instruction: its operands, what each may be, and its other forms."""

from __future__ import annotations

import functools
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.encoding.syntaxes.base import Undecodable
from wavesmith.encoding.syntaxes.registers import ABS, NEG, RegisterOperand

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.plans import Part

_NO_LIMIT = 99
_EFFECTS = {"mayLoad", "mayStore", "hasSideEffects", "isTerminator", "readsPC"}


class Slot:
    """One comma-separated operand. One that is not a register takes a number or a label as it is."""

    def __init__(self, part: Part) -> None:
        syntax: Any = part.syntax
        self.name = part.name
        self.is_register = isinstance(syntax, RegisterOperand)
        self.word: str = syntax.operand.get("Text", "")
        self.dwords: int = syntax.dwords if self.is_register else 1
        self.has_any_width = bool(syntax.operand.get("WidthMethod"))
        self.takes_agpr: bool = self.is_register and syntax.takes_agpr
        self.needs_agpr: bool = self.takes_agpr and not syntax.takes_vgpr
        # Until allocation, an AGPR counts as a VGPR.
        self.takes_vgpr: bool = self.takes_agpr or (self.is_register and syntax.takes_vgpr)
        self.takes_sgpr: bool = self.is_register and syntax.takes_sgpr
        self.takes_inline: bool = self.is_register and syntax.takes_inline
        self.takes_literal: bool = self.is_register and syntax.takes_literal
        self.reads_bus: bool = self.is_register and syntax.reads_bus
        self.takes_signs: bool = self.is_register and syntax.modifiers & (NEG | ABS) == NEG | ABS
        self.half = self.is_register and syntax.has_halves and syntax.operand["PrintsHalves"]
        self._constants = syntax.constants if self.is_register else None
        self.constant = functools.lru_cache(4096)(self._constant)

    def _constant(self, words: tuple[int, ...]) -> tuple[str, bool]:
        """Its text, which is empty if it must be in registers, and whether that is a literal."""
        constants = self._constants
        if constants is None:
            return str(words[0]), False
        if constants.width == 64 and len(words) == 2:
            bits = words[0] | words[1] << 32
            literal = (words[0] == 0 and words[1]) if constants.name == "f64" else (bits < 1 << 31 and bits)
        else:
            bits = words[0] & (1 << constants.width) - 1
            literal = len(words) == 1 and bits
            if len(words) > 1 and any(words) and (len(set(words)) > 1 or not constants.name.endswith("b32")):
                return "", False
        code = constants.inline_code(0.0, bits)
        if code and self.takes_inline:
            return constants.texts[code], False
        is_misread = literal and constants.inline_code(literal, bits)
        return (hex(literal), True) if literal and not is_misread else ("", False)


class Operation:
    """A pseudo instruction on one GPU. The assembler picks the short form wherever the operands allow."""

    def __init__(self, machine: Machine, form: Form) -> None:
        self._machine = machine
        row = form.row
        self.name = row.operation
        self.mnemonic = form.mnemonics[0] + (row.suffix if row.suffix in ("_dpp", "_sdwa") else "")
        self.modifiers: dict[str, Any] = {part.name: part.syntax for part in form.plan.parts}
        slots = [(Slot(part), part.is_result) for part in form.plan.positionals]
        self.results = [slot for slot, is_result in slots if is_result]
        self.sources = [slot for slot, is_result in slots if not is_result and not slot.word]
        # Results come first in the text. What follows them is each source in turn, or a fixed word.
        self.words = [(at, slot.word) for at, (slot, _) in enumerate(slots) if slot.word]
        self.is_vector = "exec" in row.uses
        self.reads_destination = "readsDestination" in row.flags
        self.writes_scc = "scc" in row.defs
        self.reads_m0 = "m0" in row.uses
        # The registers that it reads without naming them, whose values may follow its sources.
        self.implicit_sources = len({"vcc", "scc", "m0"}.intersection(row.uses))
        self.changes_exec = "exec" in row.defs
        self.may_replay = "mayLoad" in row.flags and "mayStore" not in row.flags and not self.reads_m0
        self.is_branch = "isBranch" in row.flags
        self.never_falls_through = "isBarrier" in row.flags
        self.is_wide_shift = "isReversed" in row.flags and self.results[0].dwords == 2
        self.halves = [at for at, slot in enumerate(self.results + self.sources) if slot.half]
        # What must be scalar takes its place on the constant bus first.
        self.fitting_order = sorted(range(len(self.sources)), key=lambda at: self.sources[at].takes_vgpr)
        self.is_arithmetic = row.format.startswith(("VOP", "SOP1", "SOP2")) and not _EFFECTS & set(row.flags)
        # One bit of a memory instruction chooses AGPRs for all its data, which we leave to those with one.
        data = [slot for slot in self.results + self.sources if slot.takes_agpr]
        self.takes_agprs = len(data) == 1 or (bool(data) and row.format.startswith("VOP"))
        self._is_commutative = "isCommutable" in row.flags
        limits = [rule["Limit"] - len(form.implied_by(rule)) for rule in form.rules if rule.get("Limit")]
        self.bus_limit: int = min(limits, default=_NO_LIMIT)

    def __repr__(self) -> str:
        return f"<Operation {self.name}>"

    def modifier(self, name: str, value: int, others: dict[str, int]) -> str:
        """As the disassembler would print it."""
        syntax = self.modifiers.get(name)
        try:
            if syntax is not None and not value & ~syntax.used:
                return str(syntax.show(value, defaultdict(int, others)))
        except Undecodable:
            pass
        if syntax is None and not value:
            return ""
        raise Unsupported(
            f"`{self.mnemonic}` cannot have {value:#x} as its {name} on {self._machine.gpu.name}"
        )

    def _twin(self, name: str | None) -> Operation | None:
        return self._machine.operations[name] if name and self._machine.offers(name) else None

    @functools.cached_property
    def offsets(self) -> range:
        return range(self.modifiers["offset"].least, self.modifiers["offset"].most + 1)

    @functools.cached_property
    def short(self) -> Operation | None:
        return self._twin(self.name.removesuffix("_e64") + "_e32") if self.name.endswith("_e64") else None

    @functools.cached_property
    def swapped(self) -> Operation | None:
        """What gives the same result from the first two sources in the other order."""
        for row in self._machine.rows["SwappedForm"]:
            if row["First"] == self.name:
                return self._twin(row["Second"])
        return self if self._is_commutative else None

    @functools.cached_property
    def dual(self) -> list[Operation | None]:
        rows = self._machine.rows["DualForm"]
        return [
            self._twin(name)
            for name in next((row["Halves"] for row in rows if row["Single"] == self.name), ("", ""))
        ]

    @functools.cached_property
    def accumulating(self) -> Operation | None:
        rows = self._machine.rows["AccumulatingForm"]
        return self._twin(next((row["Short"] for row in rows if row["Long"] == self.name), None))
