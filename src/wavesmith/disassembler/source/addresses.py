"""Finds the literals that code adds to the program counter, and so the addresses that it works out.

Compilers add the halves of an offset to the registers that `s_getpc_b64` wrote. Kernel generators first
put the offset in a register of its own, and subtract its magnitude to go backwards. The description names
the instructions that play each part.
"""

from __future__ import annotations

from functools import cache

from wavesmith.diagnostics import DecodeError
from wavesmith.integers import signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.encoding import Target
    from wavesmith.encoding.instruction import Instruction, Operand

FARTHEST_FROM_PC = 32
LOW, HIGH, WHOLE = "low", "high", "whole"


class Sum:
    """`literals` gives the index of each instruction that holds part of the `distance`, and which part.

    The code adds `bias` to the literal on its own account. With no literals, the distance is unknown.
    """

    __slots__ = ("bias", "distance", "is_magnitude", "literals")

    def __init__(self, distance: int, literals: dict[int, str], bias: int = 0) -> None:
        self.distance = distance
        self.literals = literals
        self.bias = bias
        self.is_magnitude = False


class _Step:
    """An instruction with its part in an idiom. `read` and `written` hold the codes of registers."""

    def __init__(self, instruction: Instruction, index: int, role: str | None) -> None:
        self.instruction = instruction
        self.index = index
        self.role = role
        self.sources = [each for each in instruction.operands if not each.is_result]
        self.read = _codes(self.sources)
        self.written = _codes([each for each in instruction.operands if each.is_result])
        self.passes_on_what_it_reads = bool(self.written or instruction.flags & {"mayLoad", "mayStore"})


@cache
def _roles(gpu: Target) -> dict[str, str]:
    return {row["Text"]: row["Role"] for row in gpu.rows("Idiom")}


def sums_after(gpu: Target, pieces: Sequence[bytes], first: int) -> Iterator[Sum]:
    """What is added to the program counter that the instruction at `first` reads."""
    counter = gpu.decode(pieces[first]).operands[0].register
    if counter is None:
        return
    # By register: the offset that it holds, for later adding.
    offsets: dict[int, Sum] = {}
    lacks_high: Sum | None = None
    holds_counter = True
    for step in _steps_after(gpu, pieces, first):
        literal = step.instruction.literal
        if step.role == HIGH and lacks_high and step.read == {counter.code + 1}:
            if literal is not None:
                lacks_high.distance = signed(literal << 32 | lacks_high.distance & 0xFFFFFFFF, 64)
                lacks_high.literals[step.index] = HIGH
            yield lacks_high
            lacks_high = None
        elif holds_counter and counter.code in step.read and step.passes_on_what_it_reads:
            found = _sum(step, [offsets.get(code) for code in step.read - {counter.code}])
            if step.role == LOW and step.index in found.literals:
                lacks_high = found
            else:
                yield found
        _note_offsets(step, offsets)
        holds_counter &= counter.code not in step.written
        if not (holds_counter or lacks_high):
            break
    if lacks_high:
        yield lacks_high


def _steps_after(gpu: Target, pieces: Sequence[bytes], first: int) -> Iterator[_Step]:
    """The instructions that follow closely and are sure to be reached in order."""
    for index in range(first + 1, min(first + FARTHEST_FROM_PC, len(pieces))):
        try:
            instruction = gpu.decode(pieces[index])
        except DecodeError:
            return
        yield _Step(instruction, index, _roles(gpu).get(instruction.mnemonic))
        if "isBarrier" in instruction.flags:
            return


def _note_offsets(step: _Step, offsets: dict[int, Sum]) -> None:
    literal = step.instruction.literal
    if step.role == "offset" and not step.read and literal is not None:
        total = sum(signed(each.value or 0, 32) for each in step.sources)
        offsets |= dict.fromkeys(step.written, Sum(total, {step.index: LOW}, total - signed(literal, 32)))
    elif step.role == "magnitude" and step.read == step.written and step.read <= offsets.keys():
        offsets[min(step.read)].is_magnitude = True
    else:
        for code in step.written:
            offsets.pop(code, None)


def _sum(step: _Step, others: list[Sum | None]) -> Sum:
    instruction, index, role = step.instruction, step.index, step.role
    if instruction.literal is not None and role == LOW:
        return Sum(signed(instruction.literal, 32), {index: LOW})
    if instruction.literal is not None and role == WHOLE:
        return literal_distance(instruction, index)
    if len(others) == 1 and others[0] and (role == LOW or (role == "backwards" and others[0].is_magnitude)):
        return others[0]
    return Sum(0, {})


def literal_distance(instruction: Instruction, index: int) -> Sum:
    """For an instruction whose 64-bit operand is a literal of either size."""
    is_long = instruction.size - instruction.form.plan.size == 8
    return Sum(signed(instruction.literal or 0, 64 if is_long else 32), {index: WHOLE if is_long else LOW})


def _codes(operands: list[Operand]) -> set[int]:
    return {
        each.code + step for operand in operands for each in operand.registers for step in range(each.count)
    }
