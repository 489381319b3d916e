"""Tidies the branches of finished code, and pairs vector instructions that can be issued together."""

from __future__ import annotations

import re

from wavesmith.compiler.emitting.listing import Line
from wavesmith.compiler.machine.operations import Operation
from wavesmith.compiler.machine.target import Machine

_OPPOSITES = {"S_CBRANCH_SCC0": "S_CBRANCH_SCC1", "S_CBRANCH_EXECZ": "S_CBRANCH_EXECNZ"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
# Running this many instructions for no lane costs less than a branch over them.
_LONGEST_UNSKIPPED = 8
_DUAL_WINDOW = 6
_VGPRS = re.compile(r"\bv\[?(\d+)(?::(\d+))?")


def _label(line: Line) -> str:
    return line.modifiers[:-1] if line.operation is None and line.modifiers.endswith(":") else ""


def _name(line: Line) -> str:
    return line.operation.name if line.operation else ""


def _target(line: Line) -> str:
    return line.operands[0] if line.operation and line.operation.is_branch else ""


def tidy_branches(lines: list[Line], machine: Machine) -> list[Line]:
    if len(lines) > 1 and any(map(_target, lines)):
        lines = _without_unused_labels(_shortened_branches(_threaded(lines), machine))
        lines = _shortened_branches(_without_short_skips(lines), machine)
    return _without_unused_labels(lines)


def _threaded(lines: list[Line]) -> list[Line]:
    """A branch to a jump goes where that does."""
    onward: dict[str, str] = {}
    following = ""
    for line in reversed(lines):
        if not (label := _label(line)):
            following = _target(line) if _name(line) == "S_BRANCH" else ""
        elif following:
            onward[label] = onward.get(following, following)
    return [
        line._replace(operands=[onward[target]]) if (target := _target(line)) in onward else line
        for line in lines
    ]


def _shortened_branches(lines: list[Line], machine: Machine) -> list[Line]:
    """From the end back: drops branches to what follows anyway, and masks that are replaced at once."""
    kept: list[Line] = []
    here: set[str] = set()  # the labels of the next instruction
    beyond: set[str] = set()  # and of the one after it
    following = Line(None, [])
    for line in reversed(lines):
        if label := _label(line):
            here.add(label)
        elif _target(line) in here or (
            _sets_exec(line) and (_sets_exec(following) or _name(following) == "S_ENDPGM")
        ):
            continue
        elif (
            _name(line) in _OPPOSITES
            and _name(following) == "S_BRANCH"
            and not here
            and _target(line) in beyond
        ):
            line = following = Line(machine.operations[_OPPOSITES[_name(line)]], kept.pop().operands)
        else:
            following, here, beyond = line, set(), here
        kept.append(line)
    return kept[::-1]


def _sets_exec(line: Line) -> bool:
    return _name(line).startswith("S_MOV_B") and line.operands[0].startswith("exec")


def _without_short_skips(lines: list[Line]) -> list[Line]:
    def is_needless(position: int) -> bool:
        for line in lines[position + 1 : position + 2 + _LONGEST_UNSKIPPED]:
            if _label(line) == _target(lines[position]):
                return True
            if not _label(line) and not (
                line.operation and line.operation.is_arithmetic and "exec" not in line.operands[0]
            ):
                break
        return False

    return [line for at, line in enumerate(lines) if _name(line) != "S_CBRANCH_EXECZ" or not is_needless(at)]


def _without_unused_labels(lines: list[Line]) -> list[Line]:
    """And without the code that is then unreachable."""
    targets = set(map(_target, lines))
    kept: list[Line] = []
    is_reached = True
    for line in lines:
        label = _label(line)
        is_reached = is_reached or (bool(label) and label in targets)
        if is_reached and (not label or label in targets):
            kept.append(line)
            is_reached = not (line.operation and line.operation.never_falls_through)
    return kept


def _vgprs(operands: list[str]) -> set[int]:
    found = _VGPRS.findall(" ".join(operands))
    return {number for first, last in found for number in range(int(first), int(last or first) + 1)}


def _half(line: Line, side: int) -> Operation | None:
    """Its form as the first or second half of a dual instruction, if its operands allow one."""
    if line.operation is None or line.modifiers or not (half := line.operation.dual[side]):
        return None
    first, rest = line.operands[1], line.operands[2:]
    is_plain = first[0] not in "|n" and first[:2] not in ("-v", "-s", "-|", "-t")
    return half if is_plain and all(_VGPRS.match(each) for each in rest) else None


def _can_pair(first: Line, second: Line) -> bool:
    """The halves read each of their sources, and write their results, through different banks."""
    for position, (one, other) in enumerate(zip(first.operands, second.operands, strict=False)):
        if (
            _VGPRS.match(one)
            and _VGPRS.match(other)
            and (int(one[1:]) - int(other[1:])) % (4 if position else 2) == 0
        ):
            return False
    literals = {line.operands[1] for line in (first, second) if line.operands[1].startswith("0x")}
    return len(literals) < 2


def pair_up(lines: list[Line]) -> list[Line]:
    """A later instruction moves up to its partner, past arithmetic that it has nothing to do with."""
    pending, paired = lines[::-1], []
    while pending:
        line = pending.pop()
        if _half(line, 1) and (partner := _take_partner(line, pending)):
            x, y = (line, partner) if _half(line, 0) else (partner, line)
            halves = (Line(_half(each, side), each.operands) for side, each in enumerate((x, y)))
            line = Line(None, [], " :: ".join(map(str, halves)))
        paired.append(line)
    return paired


def _take_partner(line: Line, pending: list[Line]) -> Line | None:
    written, touched = _vgprs(line.operands[:1]), _vgprs(line.operands)
    passes_scalars = False
    for distance, other in enumerate(pending[: -_DUAL_WINDOW - 1 : -1], 1):
        operation = other.operation
        if (
            operation is None
            or not operation.is_arithmetic
            or operation.changes_exec
            or "exec" in other.operands[0]
        ):
            return None
        own = _vgprs(other.operands)
        reads_scalar = (
            other.operands[-1][0] in "st" or other.operands[1][0] in "st" or "vcc" in other.operands[1]
        )
        is_free = written.isdisjoint(own) and touched.isdisjoint(_vgprs(other.operands[:1]))
        may_move = is_free and not (passes_scalars and reads_scalar)
        if may_move and _half(other, 1 if _half(line, 0) else 0) and _can_pair(line, other):
            return pending.pop(-distance)
        written |= _vgprs(other.operands[:1])
        touched |= own
        passes_scalars |= len(operation.results) != 1 or not operation.results[0].takes_vgpr
    return None
