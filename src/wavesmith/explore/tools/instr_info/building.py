"""From records to the instruction table. Each distinct operand list and set of flags is worked out once."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from wavesmith.diagnostics import DescriptionError
from wavesmith.explore.model.backend_view import Reader, number, qualified, records_in, text
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import picker
from wavesmith.explore.tools.instr_info import effects
from wavesmith.explore.tools.instr_info.flags import FLAG_FIELDS
from wavesmith.explore.tools.instr_info.operands import OperandFault, OperandInfo, Operands, read_operands
from wavesmith.explore.tools.instr_info.relations import reals_of_pseudos, relations
from wavesmith.explore.tools.instr_info.scheduling import scheduling_classes
from wavesmith.memo import Memo
from wavesmith.tablegen.typesystem import Shape
from wavesmith.tablegen.values import ONE, Def, Value

_T = TypeVar("_T")

_SHARED_NAMESPACE = "TargetOpcode"
_OWN_VERSION = "TargetSpecializedStandardPseudoInstruction"
_EFFECT_FLAGS = {
    "MayLoad": effects.LOADS,
    "MayStore": effects.STORES,
    "UnmodeledSideEffects": effects.SIDE_EFFECTS,
    "Bitcast": effects.BITCAST,
}
_FLAG_BITS = [*filter(None, FLAG_FIELDS.values()), "isUnpredicable"]


class _SharedLists(Generic[_T]):
    """Distinct lists laid end to end."""

    def __init__(self) -> None:
        self._starts: dict[tuple[_T, ...], int] = {}
        self._size = 0

    def start_of(self, entries: tuple[_T, ...]) -> int:
        if entries not in self._starts:
            self._starts[entries] = self._size
            self._size += len(entries)
        return self._starts[entries]

    def by_start(self) -> dict[int, tuple[_T, ...]]:
        return {start: entries for entries, start in self._starts.items() if entries}


def plain_table(tree: Tree, default_name: str, shared_opcodes: str) -> tuple[Any, ...]:
    """The parts of an `InstructionTable`, in types that the cache takes."""
    reader = Reader(tree)
    instructions = _in_opcode_order(reader, shared_opcodes)
    targets = reader.instances("Target")
    if len(targets) > 1:
        raise reader.fault(targets[1], f"there can be only one Target, and {targets[0]} is one")
    target = targets[0] if targets else None
    options = target and target.get("InstructionSet")
    may_guess = not isinstance(options, Def) or bool(number(options, "guessInstructionProperties", 1))
    rows = _Rows(reader, may_rename=not target or bool(number(target, "AllowRegisterRenaming", 1)))
    classes, class_names = scheduling_classes(reader, instructions)
    inferred = effects.instruction_effects(reader, instructions, may_guess=may_guess)
    descriptors = [
        rows.row(opcode, *each)
        for opcode, each in enumerate(zip(instructions, classes, inferred, strict=True))
    ]
    namespaces = (text(each, "Namespace") for each in instructions if not reader.is_a(each, _OWN_VERSION))
    name = target.name if target else re.sub(r"\W|^(?=\d)", "_", default_name, flags=re.ASCII)
    tables = relations(reader, instructions)
    return (
        name,
        next((each for each in namespaces if each != _SHARED_NAMESPACE), "") or name,
        descriptors,
        {start: [*map(tuple, infos)] for start, infos in rows.operand_lists.by_start().items()},
        rows.implicit_lists.by_start(),
        class_names,
        [*map(tuple, tables)],
        reals_of_pseudos(instructions, tables),
    )


def _in_opcode_order(reader: Reader, shared_opcodes: str) -> list[Def]:
    """Those that all targets share, then the pseudos by name, then the rest by name."""
    instructions = reader.instances("Instruction")
    if not instructions:
        raise DescriptionError(f"no record of {reader.tree.request.root.path} is an Instruction")
    shared = [each for each in instructions if text(each, "Namespace") == _SHARED_NAMESPACE]
    listed = re.findall(r"^HANDLE_TARGET_OPCODE\((\w+)\)", shared_opcodes, re.MULTILINE)
    ranks = {name: rank for rank, name in enumerate(listed)}
    if unlisted := next((each for each in shared if each.name not in ranks), None):
        raise reader.fault(
            unlisted,
            "no llvm/Support/TargetOpcodes.def on the include path gives it an opcode",
        )
    own = [each for each in instructions if text(each, "Namespace") != _SHARED_NAMESPACE]
    # From LLVM 22 on, a target may put its own version in the place of a shared instruction.
    versions = {each.get("Instruction"): each for each in reader.instances(_OWN_VERSION)}
    shared = [versions.get(each, each) for each in sorted(shared, key=lambda each: ranks[each.name])]
    own = [each for each in own if not reader.is_a(each, _OWN_VERSION)]
    return shared + sorted(own, key=lambda each: (not number(each, "isPseudo"), each.name))


class _Rows:
    def __init__(self, reader: Reader, *, may_rename: bool) -> None:
        self._reader = reader
        self._may_rename = may_rename
        self.operand_lists = _SharedLists[OperandInfo]()
        self.implicit_lists = _SharedLists[str]()
        self._operands = Memo(self._read_operands)
        self._registers: Memo[Value | None, tuple[str, ...]] = Memo(
            lambda value: tuple(map(qualified, records_in(value)))
        )
        self._flag_fields = Memo(_flag_fields)
        self._flags = Memo(self._read_flags)

    def _read_operands(
        self, key: tuple[Value | None, Value | None, str]
    ) -> tuple[Operands, int, frozenset[str]]:
        """Also where they start in the shared list, and the flags that they give the instruction."""
        operands = read_operands(self._reader, *key)
        kinds = {flag for info in operands.infos for flag in info.flags}
        given = {
            "Predicable": "Predicate" in kinds,
            "HasOptionalDef": "OptionalDef" in kinds,
            "Variadic": operands.is_variadic,
        }
        return operands, self.operand_lists.start_of(operands.infos), frozenset(filter(given.get, given))

    def _read_flags(
        self, key: tuple[tuple[str, ...], tuple[Value, ...], frozenset[str], int]
    ) -> tuple[str, ...]:
        names, values, from_operands, inferred = key
        fields = {name for name, value in zip(names, values, strict=False) if value is ONE}
        flags = {flag for flag, field in FLAG_FIELDS.items() if field in fields} | from_operands
        flags |= {flag for flag, bit in _EFFECT_FLAGS.items() if inferred & bit}
        if "isUnpredicable" in fields:
            flags.discard("Predicable")
        if not self._may_rename:
            flags |= {"ExtraSrcRegAllocReq", "ExtraDefRegAllocReq"}
        return tuple(filter(flags.__contains__, FLAG_FIELDS))

    def row(self, opcode: int, instruction: Def, sched_class: int, inferred: int) -> tuple[Any, ...]:
        get = instruction.get
        try:
            operands, start, from_operands = self._operands[
                get("OutOperandList"), get("InOperandList"), text(instruction, "Constraints")
            ]
        except OperandFault as fault:
            raise self._reader.fault(instruction, str(fault)) from None
        for field in ("Size", "TSFlags"):
            if (value := get(field)) and value.number is None:
                raise self._reader.fault(instruction, f"{field} is not known: {value}")
        names, read = self._flag_fields[instruction.shape]
        uses, defs = self._registers[get("Uses")], self._registers[get("Defs")]
        return (
            str(get("Instruction") if self._reader.is_a(instruction, _OWN_VERSION) else instruction),
            opcode,
            len(operands.infos),
            operands.definitions,
            number(instruction, "Size"),
            sched_class,
            self._flags[names, read(instruction.values), from_operands, inferred],
            number(instruction, "TSFlags") % (1 << 64),
            uses,
            defs,
            start,
            self.implicit_lists.start_of(uses + defs),
        )


def _flag_fields(shape: Shape) -> tuple[tuple[str, ...], Callable[[list[Value]], tuple[Value, ...]]]:
    """The names of the flags' fields that records of a shape have, and what reads their values at once."""
    names = tuple(filter(shape.index.__contains__, _FLAG_BITS))
    return names, picker([shape.index[name] for name in names])
