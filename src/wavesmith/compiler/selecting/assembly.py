"""Gives inline assembly its registers. It is assembled once here, so that a fault is found at its line.

A register that a text or a constraint names is kept from all other use throughout the kernel, so it holds its
value from one piece of assembly to the next.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from wavesmith.compiler.emitting.listing import filled, register_name
from wavesmith.compiler.generic.nodes import Node, Unsupported
from wavesmith.compiler.machine.code import (
    AGPRS,
    TEXT,
    TTMP,
    VCC,
    Code,
    Instruction,
    MachineOperand,
    Parts,
    copies,
)
from wavesmith.diagnostics import AssemblyError
from wavesmith.integers import align_up

if TYPE_CHECKING:
    from wavesmith.compiler.selecting.selector import Selector

_NAMED = r"(?ai)(?<![\w$])([vsa])(?:(\d+)\b|\s*\[(?:\s*(\d+)\s*(?::\s*(\d+)\s*)?\])?)"
_BANK_SIZES = {"s": VCC, "v": AGPRS, "a": AGPRS}


def select_assembly(s: Selector, node: Node) -> None:
    try:
        instruction = _instruction(s, node)
    except (ValueError, TypeError, LookupError, AttributeError):
        raise Unsupported("the operands of this inline assembly do not fit its text", node.line) from None
    except Unsupported as refusal:
        raise Unsupported(str(refusal), node.line) from None
    if node.parts:
        results = instruction.results[: instruction.operand_results]
        s.deliver(node.parts, tuple(part for parts in results for part in parts))


def _instruction(s: Selector, node: Node) -> Instruction:
    import json

    lines, outputs, inputs, spoilt = json.loads(node.value)
    if any(count < 1 for _, count, _ in outputs) or sum(each[1] for each in outputs) != node.type.words:
        raise ValueError
    kinds = [kind for kind, _, _ in outputs]
    results = [_registers(s, kind, count) for kind, count, _ in outputs]
    sources = [_source(s, kind, arg, results) for kind, arg in zip(inputs, node.args, strict=True)]
    kinds += [kinds[int(kind)] if kind.isdecimal() else kind for kind in inputs]
    _try_out(s, lines, [*results, *sources], kinds)
    instruction = Instruction(None, [*results], sources, "\n".join(lines), TEXT)
    instruction.is_early = len(lines) > 1 or any(is_early for *_, is_early in outputs)
    instruction.operand_results = len(results)
    touched = f"{instruction.modifiers} {spoilt}"
    for found in re.finditer(_NAMED, touched):
        _named(s.code, found)
    if "vcc" in touched.lower():
        instruction.results.append(s.code.fixed(s.mask_words, False, VCC))
        instruction.is_early = True
        kinds.insert(len(results), "s")
    instruction.agpr_operands = [position for position, kind in enumerate(kinds) if _bank(kind) == "a"]
    s.emitted.append(instruction)
    if "m0" in spoilt or "{m0}" in inputs:
        s.text(s.machine.fixed_code.get("start_lds", []))
    s.code.needs_agprs |= bool(instruction.agpr_operands)
    s.code.uses_flat |= bool(lines)
    return instruction


def _bank(constraint: str) -> str:
    return constraint.lstrip("{")[0]


def _named(code: Code, found: re.Match[str], count: int = 0) -> Parts:
    """A single register stands for `count` that start there."""
    bank, single, first, last = found[1].lower(), *found.groups()[1:]
    if not (single or first):
        raise Unsupported("inline assembly must name a register by plain numbers")
    start = int(single or first)
    numbers = range(start, int(last) + 1 if last else start + max(count, 1))
    if not numbers or numbers.stop > _BANK_SIZES[bank] or count not in (0, len(numbers)):
        raise Unsupported(f"the registers `{found[0]}` do not exist, or do not fit their operand")
    code.needs_agprs |= bank == "a"
    keys = [(bank != "s", number + AGPRS * (bank == "a")) for number in numbers]
    code.named |= {key: code.fixed(1, *key)[0] for key in keys if key not in code.named}
    return tuple(code.named[key] for key in keys)


def _registers(s: Selector, kind: str, count: int) -> Parts:
    found = re.search(_NAMED, kind)
    return _named(s.code, found, count) if found else s.registers(count, kind != "s")


def _source(s: Selector, kind: str, arg: Node, results: list[Parts]) -> MachineOperand:
    if kind in ("i", "n"):
        return str(arg.type.signed(arg.value))
    if kind == "{m0}":
        s.deliver(first_lane := s.registers(1, False), s.parts(arg))
        s.emit("S_MOV_B32", first_lane, result="m0")
        return "m0"
    parts = results[int(kind)] if kind.isdecimal() else _registers(s, kind, arg.type.words)
    s.deliver(parts, s.parts(arg))
    return parts


def _try_out(s: Selector, lines: list[str], operands: list[MachineOperand], kinds: list[str]) -> None:
    names, next_free = [], {"s": 0, "v": 0, "a": AGPRS}
    for operand, bank in zip(operands, map(_bank, kinds), strict=True):
        if isinstance(operand, str):
            names.append(operand)
        elif operand[0].group.is_fixed:
            names.append(register_name(bank != "s", operand[0].place, len(operand)))
        else:
            names.append(register_name(bank != "s", next_free[bank], len(operand)))
            next_free[bank] += align_up(len(operand), 4)
    for line in lines:
        try:
            instruction = s.machine.gpu.decode(s.machine.gpu.encode(filled(line, names)))
        except AssemblyError as error:
            raise Unsupported(f"in the inline assembly `{line}`: {error.message}") from None
        if "isTerminator" in instruction.form.row.flags:
            raise Unsupported(f"inline assembly that branches is not supported: `{line}`")


def move_inputs_aside(code: Code) -> list[Instruction]:
    """The copies with which a kernel starts if it names registers, since its inputs may arrive in those."""
    moves = []
    for name, parts in code.inputs.items() if code.named else ():
        if parts and parts[0].place < TTMP:
            group = parts[0].group
            code.inputs[name] = arrived = code.fixed(len(parts), group.is_vector, group.base)
            group.is_fixed, group.base = False, -1
            moves += copies(parts, arrived)
    return moves
