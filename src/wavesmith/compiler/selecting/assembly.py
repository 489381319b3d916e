"""Gives inline assembly its registers. It is assembled once here, so that a fault is found at its line."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING

from wavesmith.compiler.emitting.listing import filled, register_name
from wavesmith.compiler.generic.nodes import Node, Unsupported
from wavesmith.compiler.machine.code import TEXT, VCC, Instruction, MachineOperand, Parts
from wavesmith.diagnostics import AssemblyError

if TYPE_CHECKING:
    from wavesmith.compiler.selecting.selector import Selector


_NUMBERED_REGISTER = re.compile(r"(?<![\w$])[vsa](\d+\b|\[)")


def select_assembly(s: Selector, node: Node) -> None:
    try:
        lines, outputs, inputs, spoils_vcc = json.loads(node.value)
        results = [s.registers(count, bank == "v") for bank, count, _ in outputs]
        sources = [_source(s, kind, arg, results) for kind, arg in zip(inputs, node.args, strict=True)]
        _try_out(s, lines, [*results, *sources])
    except (ValueError, TypeError, IndexError):
        raise Unsupported("the operands of this inline assembly do not fit its text") from None
    instruction = Instruction(None, [*results], sources, "\n".join(lines), TEXT)
    instruction.is_early = len(lines) > 1 or any(is_early for *_, is_early in outputs)
    instruction.operand_results = len(results)
    if spoils_vcc or "vcc" in instruction.modifiers:
        instruction.results.append(s.code.fixed(s.mask_words, False, VCC))
        instruction.is_early = True
    s.emitted.append(instruction)
    s.code.uses_flat |= bool(lines)
    if node.parts:
        s.deliver(node.parts, tuple(part for parts in results for part in parts))


def _source(s: Selector, kind: str, arg: Node, results: list[Parts]) -> MachineOperand:
    if kind in ("i", "n"):
        return str(arg.type.signed(arg.value))
    parts = s.registers(arg.type.words, kind == "v") if kind in ("v", "s") else results[int(kind)]
    s.deliver(parts, s.parts(arg))
    return parts


def _try_out(s: Selector, lines: list[str], operands: list[MachineOperand]) -> None:
    names, next_free = [], [0, 0]
    for operand in operands:
        if isinstance(operand, str):
            names.append(operand)
        else:
            is_vector = operand[0].is_vector
            names.append(register_name(is_vector, next_free[is_vector], len(operand)))
            next_free[is_vector] += len(operand) + -len(operand) % 4
    for line in lines:
        if _NUMBERED_REGISTER.search(line):
            raise Unsupported(f"inline assembly that names a register itself is not supported: `{line}`")
        try:
            instruction = s.machine.gpu.decode(s.machine.gpu.encode(filled(line, names)))
        except AssemblyError as error:
            raise Unsupported(f"in the inline assembly `{line}`: {error.message}") from None
        if "isTerminator" in instruction.form.row.flags:
            raise Unsupported(f"inline assembly that branches is not supported: `{line}`")
