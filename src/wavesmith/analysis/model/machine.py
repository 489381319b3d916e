"""One GPU under one set of assumptions: its rules, the effects of its instructions, and the text of cures."""

from __future__ import annotations

import functools

from wavesmith.analysis.model import registers
from wavesmith.analysis.model.effects import Effect, HardwareRegister, Kind, OperandRegisters, Shape
from wavesmith.analysis.model.rules import GENERIC_FLAT, REPLAY, STRICT, Rules
from wavesmith.analysis.model.sets import Inquiry
from wavesmith.encoding.decoder import LONGEST_INSTRUCTION
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.encoding.syntaxes.counters import Counters
from wavesmith.encoding.syntaxes.registers import RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from wavesmith.analysis.model.rules import Touch, WaitOperand
    from wavesmith.analysis.model.sets import Test
    from wavesmith.encoding import Target
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.plans import Part


def model_of(gpu: Target, *, strict: bool, replay: bool, generic_flat: bool = False) -> Model:
    chosen = {STRICT: strict, REPLAY: replay, GENERIC_FLAT: generic_flat}
    return _model(gpu, frozenset(name for name, holds in chosen.items() if holds))


@functools.cache
def _model(gpu: Target, assumptions: frozenset[str]) -> Model:
    return Model(gpu, assumptions)


class Model:
    """`model[data]` is the effect of the instruction in those bytes, or raises `DecodeError`."""

    def __init__(self, gpu: Target, assumptions: frozenset[str]) -> None:
        self.gpu = gpu
        self.is_strict = STRICT in assumptions
        self.rules = Rules(gpu, assumptions)
        # The encodings that are one instruction whatever follows them.
        self.whole: dict[bytes, Effect] = {}
        self._shapes: dict[Form, Shape] = {}
        self._operands: dict[tuple[object, ...], OperandRegisters] = {}
        self._kinds: dict[tuple[object, ...], Kind] = {}
        self._cures: dict[tuple[tuple[str, int], ...], list[str]] = {}
        low_halves = registers.whole_pairs(registers.VCC | registers.EXEC) // 3
        lanes = low_halves if gpu.wave_size == 32 else -1
        self._implicit = {
            "vcc": registers.VCC & lanes,
            "exec": registers.EXEC & lanes,
            "m0": registers.M0,
            "scc": registers.SCC,
        }

    def __getitem__(self, data: bytes) -> Effect:
        return self.whole.get(data) or self.at(data, 0)

    def at(self, code: bytes, offset: int) -> Effect:
        """The effect of the instruction that starts there. Those in `whole` are quicker to look up."""
        if effect := self.whole.get(code[offset : offset + 12]):
            return effect
        window = code[offset : offset + LONGEST_INSTRUCTION]
        found = self.gpu.decoder.read(int.from_bytes(window, "little"))
        if not found or found[1] > len(window):
            self.gpu.decode(window)  # raises the error that says why
        assert found
        _, size, reader = found
        data = window[:size]
        shape = self._shapes.get(reader.form) or self._shape(reader.form, data)
        effect = Effect(shape, data)
        effect.kind = shape.kinds.get(shape.answers(effect)) or self._classify(effect)
        if reader.is_prefix:
            return effect
        if len(self.whole) >= MOST_REMEMBERED:
            self.whole.clear()
        return self.whole.setdefault(data, effect)

    def without_call(self, kind: Kind) -> Kind:
        """For the call of a subroutine whose code is in the graph."""
        return self._kind(kind.sets, kind.touches, kind.waits, kind.states, False)

    def _kind(
        self,
        sets: frozenset[Test],
        touches: frozenset[Touch],
        waits: dict[str, int],
        states: int,
        is_call: bool,
    ) -> Kind:
        key = sets, touches, states, is_call, *waits.items()
        return self._kinds.setdefault(key, Kind(sets, touches, waits, states, is_call))

    def effect_of(self, text: str) -> Effect:
        return self[self.gpu.encode(text)]

    def is_in(self, name: str, effect: Effect) -> bool:
        """Whether it is in the description's `KnownSet` of that name."""
        return self.rules.known[name] in effect.kind.sets

    def _shape(self, form: Form, data: bytes) -> Shape:
        shape = self._shapes[form] = Shape(form)
        inquiry, known = Inquiry(Effect(shape, data)), self.rules.known
        swaps, has_no_result = known["swaps"](inquiry), known["has_no_result"](inquiry)
        for part in form.plan.parts:
            if isinstance(part.syntax, RegisterOperand):
                row = form.rows[-1 if part.name.endswith("Y") else 0]
                is_result = part.is_result and not has_no_result
                accumulates = "readsDestination" in row.flags and not known["merges_late"](inquiry)
                is_read = not is_result or (accumulates and part.name.startswith(("vd", "sd")))
                shape.add(part.name, self._operand(part, form), is_read, is_result or swaps)
        if known["names_hardware_register"](inquiry):
            is_read = bool(shape.results)
            shape.add("simm16", HardwareRegister(form.plan.by_name["simm16"]), is_read, not is_read)
        uses = form.uses - {"m0"} if known["ignores_m0"](inquiry) else form.uses
        shape.add_implicit(
            self._named(uses) | registers.LDS * known["signals_barrier"](inquiry),
            self._named(name for row in form.rows for name in row.defs)
            | registers.LDS * known["stores_to_lds"](inquiry),
        )
        return shape

    def _named(self, names: Iterable[str]) -> int:
        return sum(self._implicit.get(name, 0) for name in set(names))

    def _operand(self, part: Part, form: Form) -> OperandRegisters:
        context = [form.plan.by_name[name] for name in part.syntax.context if name in form.plan.by_name]
        key = tuple([(each.name, each.syntax, each.placement) for each in (part, *context)])
        if key not in self._operands:
            self._operands[key] = OperandRegisters(part, context)
        return self._operands[key]

    def _classify(self, effect: Effect) -> Kind:
        rules, shape, inquiry = self.rules, effect.shape, Inquiry(effect)
        waits = self._waits(inquiry)
        inquiry.waits, inquiry.answers = waits, {}
        states = 1 + inquiry.field("simm16") % rules.longest_nop if rules.known["nop"](inquiry) else 1
        sets = frozenset([test for test in rules.tests if test(inquiry)])
        touches = frozenset([touch for touch in rules.touches.values() if touch.applies(inquiry)])
        kind = self._kind(sets, touches, waits, states, "isCall" in shape.flags)
        if not inquiry.probes.keys() <= shape.probes.keys():
            shape.probes |= inquiry.probes
            shape.kinds.clear()
        shape.kinds[shape.answers(effect)] = kind
        return kind

    def _waits(self, inquiry: Inquiry) -> dict[str, int]:
        most = self.rules.counters
        if self.rules.known["waits_for_everything"](inquiry):
            return dict.fromkeys(most, 0)
        counts: dict[str, int] = {}
        for wait in self.rules.wait_operands:
            if wait.who(inquiry):
                value, syntax = inquiry.field(wait.operand), inquiry.form.plan.by_name[wait.operand].syntax
                if isinstance(syntax, Counters):
                    counts |= syntax.counts(value)
                else:
                    fields = zip(wait.counters, wait.shifts, strict=False)
                    counts |= {name: value >> shift & most[name] for name, shift in fields}
        return {name: count for name, count in counts.items() if count < most.get(name, 0)}

    def waiting(self, counts: dict[str, int]) -> list[str]:
        """The fewest instructions that wait for these counts."""
        key = tuple(counts.items())
        if key not in self._cures:
            left = dict(counts)
            texts = [text for wait in self.rules.wait_operands if (text := _take_wait(wait, left))]
            self._cures[key] = [str(self.gpu.decode(self.gpu.encode(text))) for text in texts]
        return self._cures[key]

    def pausing(self, states: int) -> list[str]:
        """The fewest instructions that take this many wait states."""
        longest = self.rules.longest_nop
        return [f"s_nop {min(left, longest) - 1}" for left in range(states, 0, -longest)]


def _take_wait(wait: WaitOperand, counts: dict[str, int]) -> str | None:
    """The instruction, if it serves. What it waits for is taken out of `counts`."""
    served = [name for name in wait.counters if name in counts]
    if not wait.text or not served or (wait.shifts and served != wait.counters):
        return None
    if wait.shifts:
        fields = zip(served, wait.shifts, strict=True)
        return wait.text + str(sum(counts.pop(name) << shift for name, shift in fields))
    return wait.text + " ".join(f"{name}({counts.pop(name)})" for name in served)
