"""Selects instructions from the last node to the first, so that a node is known to be needed when it is met.

A node is needed once a user has asked for its registers. Operands are left as they come; `fitting` makes
them legal afterwards.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

from wavesmith.compiler.generic.nodes import Block, Function, Node, Unsupported
from wavesmith.compiler.generic.types import S1, Type, float_bits
from wavesmith.compiler.machine.code import (
    TEXT,
    Code,
    Instruction,
    MachineOperand,
    Parts,
    Register,
    copies,
    registers_in,
)
from wavesmith.compiler.machine.operations import Operation, Slot
from wavesmith.compiler.machine.target import Machine, Pattern
from wavesmith.compiler.matching import Matcher, MatcherWriter, helper_named
from wavesmith.compiler.selecting.assembly import select_assembly
from wavesmith.memo import Memo


class Modifier(NamedTuple):
    """Text, or with a `value` the name of an operand of the instruction."""

    text: str
    value: int | None = None


class Tied(NamedTuple):
    operand: Any


class Source(NamedTuple):
    """An operand with its modifiers. A packed or mixed one has `selects`: op_sel and op_sel_hi."""

    operand: Any
    is_negated: bool = False
    is_absolute: bool = False
    selects: tuple[int, int] | None = None
    is_high_negated: bool | None = None


def _matchers(machine: Machine) -> Memo[tuple[str, Type, bool], Matcher]:
    def write(key: tuple[str, Type, bool]) -> Matcher:
        op, type, in_vector = key
        writer = MatcherWriter(machine.opcodes)
        for pattern in machine.patterns[op]:
            if pattern.tree.type in ("", type.name) and (
                pattern.is_vector == in_vector or machine.opcodes[op].is_uniform
            ):

                def outcome(bound: dict[str, str], pattern: Pattern = pattern) -> str:
                    emit = _expression(writer, pattern.output, bound, pattern.place, is_root=True)
                    return f"context.start({writer.constant(pattern)}) or {emit} or ()"

                writer.add(pattern.tree._replace(type=""), pattern.place, outcome, None, pattern.folds_shared)
        return writer.finish()

    return Memo(write)


def _expression(
    writer: MatcherWriter, output: Any, bound: dict[str, str], place: str, is_root: bool = False
) -> str:
    kind, value = output[:2]
    if kind == "operand":
        return bound[value]
    if kind in ("number", "float", "modifier"):
        return writer.constant({"number": int, "float": float, "modifier": Modifier}[kind](value))
    args = [_expression(writer, each, bound, place) for each in output[2]]
    if kind == "instruction":
        result = ["result=context.result"] * is_root
        return f"context.emit({', '.join([writer.constant(value), *args, *result])})"
    texts = map(writer.constant, output[3])
    return f"{writer.constant(helper_named(value, place))}({', '.join(['context', *texts, *args])})"


class Selector:
    """While a node is selected, `result` has the registers that its users read."""

    def __init__(
        self, function: Function, machine: Machine, trace: Callable[[str, str, Node], None] | None
    ) -> None:
        self.function = function
        self.machine = machine
        self.code = Code(function.kernel, function.line, machine.has("aligned_vgprs"))
        self.mask_words = machine.mask_type.words
        self.mask_width = f"_B{machine.mask_type.bits}"
        self.exec = "exec" if self.mask_words == 2 else "exec_lo"
        self.emitted: list[Instruction] = []
        self.block: Block = function.blocks[0]
        self.node = self.block.nodes[-1]
        self.result: Parts | None = None
        self.input_for: Callable[[Node], Parts | None] = lambda node: None
        self._trace = trace
        self._is_early = False
        self._second_results: dict[Node, Parts] = {}
        if "selector" not in machine.derived:
            machine.derived["selector"] = _matchers(machine)
        self._matchers = machine.derived["selector"]

    @functools.cached_property
    def loads_to_lds(self) -> bool:
        """Whether LDS is also written by loads, which the counter for LDS does not see."""
        return any(self.machine.opcodes[node.op].loads_to_lds for node in self.function.all_nodes())

    def registers(self, count: int, is_vector: bool) -> Parts:
        return self.code.registers(count, is_vector, self.block.index)

    def mask(self, prefers_vcc: bool = False) -> Parts:
        parts = self.registers(self.mask_words, False)
        parts[0].group.prefers_vcc = prefers_vcc
        return parts

    def parts(self, node: Node) -> Parts:
        if node.parts is None:
            node.parts = self._renamed(node) or self._fresh(node)
        parts: Parts = node.parts
        return parts if node.type is not S1 or len(parts) == self.mask_words else parts * self.mask_words

    def _fresh(self, node: Node) -> Parts:
        if node.type is S1:
            parts = self.code.registers(self.mask_words, False, node.block.index)
            parts[0].group.prefers_vcc = node.in_vector
            return parts
        return self.code.registers(node.type.words, node.in_vector, node.block.index)

    def _renamed(self, node: Node) -> Parts | None:
        """The registers of a node that needs no instruction."""
        op, args = node.op, node.args
        if op == "G_KERNEL_INPUT":
            return self.input_for(node)
        if op == "G_EXTRACT":
            return (self.parts(args[0])[args[1].value],)
        if op == "G_MERGE_VALUES":
            return tuple([self.parts(arg)[0] for arg in args])
        if op == "G_SECOND_RESULT":
            self.parts(args[0])
            return self._second_results.setdefault(args[0], self.mask(prefers_vcc=True))
        if op == "G_LANE_COPY":
            parts = self.parts(args[0])
            return parts if all(each.is_vector for each in registers_in([parts])) else None
        if self.machine.opcodes[op].is_free:
            return (self.parts(args[0]) + (None,) * node.type.words)[: node.type.words]
        return None

    def select_nodes(self, block: Block) -> list[Instruction]:
        opcodes, pieces = self.machine.opcodes, []
        for node in block.nodes[-2::-1]:
            opcode = opcodes[node.op]
            if opcode.is_free or (node.parts is None and not opcode.is_needed(node)):
                continue
            self.emitted = []
            pieces.append(self.emitted)
            if opcode.is_assembly:
                select_assembly(self, node)
            elif node.op == "G_LANE_COPY":
                self.deliver(node.parts, self.parts(node.args[0]))
            elif node.op != "G_KERNEL_INPUT" or not node.parts[0].group.is_fixed:
                self.select(node, node.parts)
        return [instruction for piece in reversed(pieces) for instruction in piece]

    def select(self, node: Node, result: Parts | None) -> None:
        """With no `result`, a scalar comparison leaves its answer in SCC alone."""
        outer = self.node, self.result, self._is_early
        self.node, self.result = node, result
        try:
            made = self._matchers[node.op, node.type, node.in_vector](node, self)
            if made is None:
                name, gpu = self.machine.spelling(node.op), self.machine.gpu.name
                raise Unsupported(f"{gpu} has no instruction for {name} with these operands")
            if result and made is not result:
                self._complete(result, made)
        except Unsupported as refusal:
            refusal.line = refusal.line or node.line
            raise
        self.node, self.result, self._is_early = outer

    def _complete(self, result: Parts, made: Parts) -> None:
        if made:
            self.deliver(result, made)
        elif self.node.type is S1:
            self.emit("S_CSELECT" + self.mask_width, -1, 0, result=result)
        else:
            raise Unsupported(f"the pattern for {self.machine.spelling(self.node.op)} gives no result")

    def start(self, pattern: Pattern) -> None:
        self._is_early = pattern.clobbers_early
        if self._trace:
            self._trace("pattern", pattern.place, self.node)

    def deliver(self, targets: Parts, sources: Parts) -> None:
        if len(targets) != len(sources):
            raise Unsupported(f"a result of {len(sources)} dwords stands for a value of {len(targets)}")
        self.emitted += copies(targets, sources)

    def text(self, lines: list[str], results: tuple[Parts, ...] = ()) -> None:
        self.emitted += [Instruction(None, list(results), [], line, TEXT) for line in lines]

    def operand(self, value: Any, dwords: int = 1) -> Parts:
        """From a node, a number, or the parts themselves."""
        if type(value) is Node:
            return self.parts(value)
        if type(value) is float:
            value = float_bits(value, self.node.type.bits)
        if type(value) is int:
            return tuple([value >> 32 * index & 0xFFFFFFFF for index in range(dwords)])
        if type(value) is not tuple:
            raise Unsupported("the pattern uses an operand with modifiers where there can be none")
        return value

    def emit(
        self, name: str, *operands: Any, result: MachineOperand | None = None, second: Parts | None = None
    ) -> Any:
        """Gives the first result, or () if there is none. An operand that is None is left out."""
        operation = self.machine.operations[name]
        instruction = Instruction(operation, [], [])
        slots, sources, modifiers, decorated = operation.sources, instruction.sources, [], {}
        for operand in operands:
            kind = type(operand)
            if kind is Modifier:
                modifiers.append(
                    operand.text if operand.value is None else _shown(operation, operand, operands)
                )
            elif operand is not None:
                if kind is Tied:
                    instruction.tied, operand = len(sources), operand.operand
                elif kind is Source:
                    decorated[len(sources)] = operand
                    operand = operand.operand
                slot = slots[len(sources)] if len(sources) < len(slots) else None
                sources.append(operand if kind is str else self._source(operation, slot, operand))
        if operation.reads_destination:
            instruction.tied = len(slots)
        wanted = max(len(slots), instruction.tied + 1)
        if not wanted <= len(sources) <= wanted + operation.implicit_sources:
            raise Unsupported(
                f"the pattern gives `{operation.mnemonic}` {len(sources)} sources, not {wanted}"
            )
        if decorated:
            _write_signs(instruction, operation, decorated)
            modifiers = _packed_modifiers(list(decorated.values())) + modifiers
        instruction.modifiers = " ".join(filter(None, modifiers)) if modifiers else ""
        self.emitted.append(instruction)
        return self._add_results(instruction, operation, result, second) if operation.results else ()

    def _source(self, operation: Operation, slot: Slot | None, operand: Any) -> Parts:
        parts = self.operand(operand, slot.dwords if slot else 1)
        if slot is None:
            return parts
        if len(parts) != slot.dwords and not slot.has_any_width:
            raise Unsupported(
                f"`{operation.mnemonic}` takes {slot.dwords} dwords as {slot.name}, not {len(parts)}"
            )
        if not slot.takes_vgpr and type(operand) is Node and operand.divergent and operand.type is not S1:
            raise Unsupported(f"`{operation.mnemonic}` needs its {slot.name} to be the same in every lane")
        if self.machine.opcodes[self.node.op].reads_other_lanes:
            for register in registers_in([parts]):
                register.is_read_by_other_lanes = True
        return parts

    def _add_results(
        self, instruction: Instruction, operation: Operation, result: Any, second: Parts | None
    ) -> Any:
        first = operation.results[0]
        if type(result) is not str and not (
            result and len(result) == first.dwords and result[0].is_vector == first.takes_vgpr
        ):
            result = self.registers(first.dwords, first.takes_vgpr)
        instruction.results.append(result)
        self.code.needs_agprs |= first.needs_agpr
        instruction.is_early = self._is_early
        if len(operation.results) > 1:
            unused = "null" if self.machine.has("null_register") else None
            instruction.results.append(
                second or self._second_results.get(self.node) or unused or self.mask(True)
            )
        return result


def _write_signs(instruction: Instruction, operation: Operation, decorated: dict[int, Source]) -> None:
    """A packed source's signs are in the instruction's modifiers instead."""
    for position, source in decorated.items():
        if source.is_high_negated is None and (source.is_negated or source.is_absolute):
            if not operation.sources[position].takes_signs:
                raise Unsupported(f"`{operation.mnemonic}` takes no source modifiers")
            sign = "-" * source.is_negated + ("|{}|" if source.is_absolute else "{}")
            instruction.signs = {**(instruction.signs or {}), position: sign}


def _packed_modifiers(sources: list[Source]) -> list[str]:
    """Those that differ from their defaults. A mixed instruction always says which sources are halves."""
    if sources[0].selects is None:
        return []
    lows, highs = zip(*(source.selects or (0, 0) for source in sources), strict=True)
    is_packed = sources[0].is_high_negated is not None
    arrays = [("op_sel", lows, any(lows)), ("op_sel_hi", highs, not (is_packed and all(highs)))]
    if is_packed:
        low_signs = tuple(source.is_negated for source in sources)
        high_signs = tuple(source.is_high_negated for source in sources)
        arrays += [("neg_lo", low_signs, any(low_signs)), ("neg_hi", high_signs, any(high_signs))]
    return [bit_array(name, bits) for name, bits, is_written in arrays if is_written]


def _shown(operation: Operation, modifier: Modifier, operands: tuple[Any, ...]) -> str:
    others = {each.text: each.value or 0 for each in operands if type(each) is Modifier}
    return operation.modifier(modifier.text, modifier.value or 0, others)


def bit_array(name: str, bits: tuple[Any, ...]) -> str:
    return f"{name}:[{','.join(str(int(bit)) for bit in bits)}]"


def is_vgpr(part: Any) -> bool:
    return type(part) is Register and part.is_vector
