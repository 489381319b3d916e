"""Machine instructions as text: with virtual registers for people, and with real ones for the assembler."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import NamedTuple

from wavesmith.compiler.machine.code import (
    AGPRS,
    COPY,
    TEXT,
    TTMP,
    VCC,
    Code,
    Instruction,
    Parts,
    Register,
    ends_of,
)
from wavesmith.compiler.machine.operations import Operation
from wavesmith.compiler.machine.target import Machine

_OPERAND = re.compile(r"\$(?:(\d+)|\{(\d+)\})")


class Line(NamedTuple):
    """An instruction with its operands spelled out. With no operation, `modifiers` is a label or any text."""

    operation: Operation | None
    operands: list[str]
    modifiers: str = ""

    def __str__(self) -> str:
        if self.operation is None:
            return self.modifiers
        return f"{self.operation.mnemonic} {', '.join(self.operands)} {self.modifiers}".rstrip()


@functools.cache
def register_name(is_vector: bool, place: int, count: int) -> str:
    if not is_vector and place >= TTMP:
        return f"ttmp{place - TTMP}"
    if not is_vector and place >= VCC:
        return "vcc" if count == 2 else ("vcc_lo", "vcc_hi")[place - VCC]
    letter, first = ("a", place - AGPRS) if place >= AGPRS else ("sv"[is_vector], place)
    return letter + (str(first) if count == 1 else f"[{first}:{first + count - 1}]")


def _real_name(parts: Parts) -> str:
    first = parts[0]
    if type(first) is not Register:
        return str(first)
    return register_name(first.is_vector, first.group.base + first.offset, len(parts))


def _line(instruction: Instruction, operation: Operation, name: Callable[[Parts], str]) -> Line:
    operands = instruction.results + instruction.sources[: len(operation.sources)]
    texts = [each if isinstance(each, str) else name(each) for each in operands]
    for position in operation.halves:
        texts[position] += ".l" * (texts[position][0] == "v" and texts[position][1] != "c")
    for position, sign in instruction.signs.items() if instruction.signs else ():
        text = texts[at := len(instruction.results) + position]
        texts[at] = f"neg({text})" if sign == "-{}" and text[0] in "-0123456789" else sign.format(text)
    for position, word in operation.words:
        texts.insert(position, word)
    return Line(operation, texts, instruction.modifiers)


def show(code: Code) -> str:
    """Before allocation, a register is `%s3` or `%v3`."""
    numbers: dict[Register, int] = {}

    def name(parts: Parts) -> str:
        if all(type(part) is Register and part.group.base >= 0 for part in parts):
            return _real_name(parts)
        words = [
            f"%{'sv'[part.is_vector]}{numbers.setdefault(part, len(numbers))}"
            if type(part) is Register
            else str(part)
            for part in parts
        ]
        return words[0] if len(words) == 1 else f"[{' '.join(words)}]"

    lines = [f"{code.kernel.name}:"]
    for block in code.blocks:
        lines.append(f"{block.label}:")
        for each in block.instructions + block.ending:
            if each.operation:
                lines.append(f"  {_line(each, each.operation, name)}")
            else:
                operands = ", ".join(name(tuple(parts)) for parts in each.results + each.sources if parts)
                lines.append(f"  {each.modifiers or f'{each.pseudo} {operands}'}")
    return "\n".join(lines) + "\n"


def real_lines(code: Code, machine: Machine) -> list[Line]:
    lines: list[Line] = []
    for block in code.blocks:
        lines.append(Line(None, [], block.label + ":"))
        copies: list[tuple[Register, Register | int]] = []
        for instruction in block.instructions:
            operation = instruction.operation
            if instruction.pseudo == COPY:
                copies.append(ends_of(instruction))
                continue
            if copies:
                lines += _moves(copies, machine)
                copies = []
            if operation:
                lines.append(_shortened(_line(instruction, operation, _real_name), operation, instruction))
            elif instruction.pseudo == TEXT:
                lines += _text_lines(instruction)
        lines += _moves(copies, machine)
    return lines


def filled(text: str, operands: list[str]) -> str:
    return _OPERAND.sub(lambda found: operands[int(found[1] or found[2])], text)


def _text_lines(instruction: Instruction) -> list[Line]:
    operands = instruction.results[: instruction.operand_results] + instruction.sources
    names = [each if isinstance(each, str) else _real_name(each) for each in operands]
    return [Line(None, [], line) for line in filled(instruction.modifiers, names).splitlines()]


def _shortened(line: Line, operation: Operation, instruction: Instruction) -> Line:
    short = operation.accumulating
    if short is None or instruction.signs or line.modifiers or line.operands[0] != line.operands[3]:
        return line
    result, first, second, _ = line.operands
    for a, b in ((first, second), (second, first)):
        if b[0] == "v" and b[1] != "c":
            return Line(short, [result, a, b])
    return line


def _moves(copies: list[tuple[Register, Register | int]], machine: Machine) -> list[Line]:
    lines = []
    needed = [
        (target, source)
        for target, source in copies
        if isinstance(source, int) or source.is_vector != target.is_vector or source.place != target.place
    ]
    needed.reverse()
    while needed:
        target, source = needed.pop()
        if needed and (line := _wide_move(target, source, *needed[-1], machine)):
            needed.pop()
        else:
            line = _move(target, source, machine)
        lines.append(line)
    return lines


def _move(target: Register, source: Register | int, machine: Machine) -> Line:
    is_from_lane = not isinstance(source, int) and source.is_vector
    is_from_agpr = not isinstance(source, int) and source.group.in_agprs
    if target.group.in_agprs:
        name = "V_ACCVGPR_MOV_B32_e32" if is_from_agpr else "V_ACCVGPR_WRITE_B32"
    elif target.is_vector:
        name = "V_ACCVGPR_READ_B32" if is_from_agpr else "V_MOV_B32_e32"
    else:
        name = "V_READFIRSTLANE_B32_e32" if is_from_lane else "S_MOV_B32"
    operation = machine.operations[name]
    text = operation.sources[0].constant((source,))[0] if isinstance(source, int) else _real_name((source,))
    return Line(operation, [_real_name((target,)), text])


def _wide_move(
    low: Register, first: Register | int, high: Register, second: Register | int, machine: Machine
) -> Line | None:
    operation = machine.wide_moves[low.is_vector]
    if operation is None or low.is_vector != high.is_vector or low.place % 2 or high.place != low.place + 1:
        return None
    if low.group.in_agprs or (not isinstance(first, int) and first.group.in_agprs):
        return None
    if isinstance(first, int) and isinstance(second, int):
        text = operation.sources[0].constant((first, second))[0]
    elif isinstance(first, int) or isinstance(second, int) or first.is_vector != second.is_vector:
        return None
    else:
        is_pair = (
            first.place % 2 == 0 and second.place == first.place + 1 and first.is_vector <= low.is_vector
        )
        text = _real_name((first, second)) if is_pair else ""
    return Line(operation, [_real_name((low, high)), text]) if text else None
