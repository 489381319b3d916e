"""An instruction's operand lists and `Constraints`, flattened into one entry for each machine operand."""

from __future__ import annotations

import re
from typing import NamedTuple

from wavesmith.explore.model.backend_view import Reader, number, qualified, text
from wavesmith.tablegen.values import Dag, Def, Value

EARLY_CLOBBER = -1

_FLAGS_BY_CLASS = {
    "PredicateOp": "Predicate",
    "OptionalDefOperand": "OptionalDef",
    "BranchTargetOperand": "BranchTarget",
}
OPERAND_FLAGS = ("LookupPtrRegClass", *_FLAGS_BY_CLASS.values())
_OPERAND_CLASSES = (
    "RegisterOperand",
    "Operand",
    "RegisterClass",
    "RegisterClassLike",
    "PointerLikeRegClass",
    "unknown_class",
)


class OperandInfo(NamedTuple):
    """`register_class` is a qualified name, the kind of a pointer class, or None.

    `constraint` is the number of the operand that this one is tied to, `EARLY_CLOBBER`, or None.
    """

    register_class: str | int | None
    flags: tuple[str, ...]
    type: str
    constraint: int | None


class Operands(NamedTuple):
    infos: tuple[OperandInfo, ...]
    definitions: int
    is_variadic: bool


class OperandFault(Exception):
    """Says what is wrong; the caller knows in which instruction."""


def _parts(operand: Value) -> Dag | None:
    """The machine operands of a complex one."""
    parts = operand.get("MIOperandInfo") if isinstance(operand, Def) else None
    return parts if isinstance(parts, Dag) and parts.args else None


def read_operands(reader: Reader, results: Value | None, sources: Value | None, constraints: str) -> Operands:
    if not (isinstance(results, Dag) and isinstance(sources, Dag)):
        raise OperandFault("OutOperandList and InOperandList must both be set")
    infos: list[OperandInfo] = []
    positions: dict[str, int | None] = {}
    definitions, is_variadic = 0, False
    for is_result, dag in ((True, results), (False, sources)):
        for written, name in zip(dag.args, dag.names, strict=True):
            operand = written.operator if isinstance(written, Dag) else written
            if isinstance(operand, Def) and operand.name == "variable_ops":
                is_variadic = True
                continue
            if not (
                isinstance(operand, Def) and any(reader.is_a(operand, each) for each in _OPERAND_CLASSES)
            ):
                raise OperandFault(f"{operand} cannot be an operand")
            if name is None or name in positions:
                raise OperandFault(
                    f"two operands are named ${name}" if name else f"the operand {operand} has no name"
                )
            parts = _parts(operand)
            positions[name] = len(infos) if parts is None or len(parts.args) == 1 else None
            for position, part in enumerate(parts.names if parts else (), len(infos)):
                positions.setdefault(f"{name}.{part}", position)
            for position, alias in enumerate(written.names if isinstance(written, Dag) else (), len(infos)):
                positions[alias or ""] = position
            infos += [_info(reader, operand, part) for part in (parts.args if parts else [operand])]
        definitions = len(infos) if is_result else definitions
    for constraint in filter(str.strip, constraints.split(",")):
        position, value = _constraint(constraint.strip(), positions, definitions)
        if infos[position].constraint is not None:
            raise OperandFault(f"'{constraint.strip()}' is a second constraint on one operand")
        infos[position] = infos[position]._replace(constraint=value)
    return Operands(tuple(infos), definitions, is_variadic)


def _info(reader: Reader, whole: Def, part: Value) -> OperandInfo:
    """The class is the part's own; the type and the flags are those of the whole operand."""
    target = part.get("RegClass") if reader.is_a(part, "RegisterOperand") else part
    flags = [flag for name, flag in _FLAGS_BY_CLASS.items() if reader.is_a(whole, name)]
    register_class: str | int | None = None
    if reader.is_a(target, "RegisterClass") or reader.is_a(target, "RegisterClassLike"):
        register_class = qualified(target)
    elif reader.is_a(target, "PointerLikeRegClass"):
        register_class = number(target, "RegClassKind")
        flags.insert(0, OPERAND_FLAGS[0])
    if reader.is_a(whole, "RegisterOperand") or reader.is_a(whole, "Operand"):
        type = f"{text(whole, 'OperandNamespace', 'MCOI')}::{text(whole, 'OperandType', 'OPERAND_UNKNOWN')}"
    else:
        type = "MCOI::OPERAND_REGISTER" if isinstance(register_class, str) else "MCOI::OPERAND_UNKNOWN"
    return OperandInfo(register_class, tuple(flags), type, None)


def _constraint(constraint: str, positions: dict[str, int | None], definitions: int) -> tuple[int, int]:
    """The operand that it falls on, and its value there."""
    match = re.fullmatch(r"@earlyclobber\s+\$(\S+)|\$(\S+)\s+=\s+\$(\S+)", constraint)
    if match is None:
        raise OperandFault(f"the constraint '{constraint}' is neither '$a = $b' nor '@earlyclobber $a'")
    found = []
    for name in filter(None, match.groups()):
        if (position := positions.get(name)) is None:
            raise OperandFault(f"the constraint '{constraint}' names ${name}, which is no single operand")
        found.append(position)
    if len(found) == 1:
        return found[0], EARLY_CLOBBER
    if not min(found) < definitions <= max(found):
        raise OperandFault(f"the constraint '{constraint}' must tie a result to a source")
    return max(found), min(found)
