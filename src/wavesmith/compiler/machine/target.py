"""One GPU as the compiler sees it. Everything is read from the tables when it is first asked for."""

from __future__ import annotations

import functools
import marshal
from typing import Any, NamedTuple

from wavesmith.compiler.generic.nodes import CONSTANT, CONSTANT_SPACE, GLOBAL, Node
from wavesmith.compiler.generic.opcodes import Opcode
from wavesmith.compiler.generic.types import S1, Type, scalar
from wavesmith.compiler.machine.operations import Operation
from wavesmith.compiler.matching import Tree, thaw
from wavesmith.encoding import Target
from wavesmith.memo import Memo
from wavesmith.objects.resources import limits

SCALAR_UNIT, VECTOR_UNIT = 1, 2


class Pattern(NamedTuple):
    is_vector: bool
    tree: Tree
    output: tuple[Any, ...]
    folds_shared: bool
    clobbers_early: bool
    place: str


def _takes_any_operands(tree: Tree, opcode: Opcode) -> bool:
    """An intrinsic's operands are taken to be what its patterns ask for, as are a target node's constants."""

    def is_open(arg: Tree) -> bool:
        if arg.tests:
            return False
        if not arg.op:
            return arg.value is None or bool(arg.value[1])  # a complex pattern that always matches
        is_ours = opcode.name.startswith("G_AMDGPU")
        return arg.op == CONSTANT and (opcode.is_intrinsic or (is_ours and arg.value is None))

    return (opcode.is_intrinsic or not tree.tests) and all(map(is_open, tree.args[opcode.is_comparison :]))


class Machine:
    def __init__(self, gpu: Target) -> None:
        self.gpu = gpu
        self.tables = tables = gpu.tables.description.frozen["compiler"]
        self.limits = limits(gpu)
        self.mask_type = scalar(gpu.wave_size)
        self.opcodes = Memo[str, Opcode](lambda name: Opcode(name, *tables["opcodes"][name]))
        self.intrinsics = {each: name for name, row in tables["opcodes"].items() for each in row[3]}
        self.rows = Memo[str, list[dict[str, Any]]](gpu.rows)
        self.hidden_arguments = Memo(self._hidden_arguments)
        self.patterns = Memo(self._patterns)
        self.operations = Memo(self._operation)
        self.fixed_code: dict[str, list[str]] = {row["Name"]: row["Lines"] for row in self.rows["FixedCode"]}
        self.access_policies: dict[str, list[str]] = {
            row["Name"]: row["Modifiers"] for row in self.rows["AccessPolicy"]
        }
        fields = [row for row in gpu.tables.rows("DescriptorField") if row["Available"]]
        self.descriptor_fields = {row["Name"] for row in fields}
        self.user_sgprs = [
            (row["Name"].removeprefix("user_sgpr_"), row["UserSGPRs"]) for row in fields if row["UserSGPRs"]
        ]
        self.replays_loads = gpu.has("xnack-support") and gpu.setting("xnack") is not False
        self._traits = {row["Name"] for row in self.rows["CompilerTrait"]}
        self._mnemonics: dict[str, str] = marshal.loads(tables["mnemonics"])
        self._units = Memo(self._find_units)
        self._form_numbers = Memo(self._form_number)
        # For the passes to keep what they derive from the tables.
        self.derived: dict[Any, Any] = {}

    def has(self, trait: str) -> bool:
        return trait in self._traits

    def spelling(self, op: str) -> str:
        """For a message about the source."""
        names = self.opcodes[op].intrinsics
        return f"`llvm.{names[0]}`" if names else f"`{op.removeprefix('G_').lower()}`"

    def _hidden_arguments(self, version: int) -> list[dict[str, Any]]:
        rows = [row for row in self.rows["HiddenArgument"] if version in row["Versions"]]
        return sorted(rows, key=lambda row: row["Offset"])

    def _form_number(self, name: str) -> int | None:
        forms = self.gpu.forms
        numbers = forms.tables.forms_named(self._mnemonics.get(name, ""))
        return next(
            (each for each in numbers if forms.row(each).operation == name and forms.exists(each)), None
        )

    def offers(self, name: str) -> bool:
        """Whether the GPU has this pseudo instruction."""
        return self._form_numbers[name] is not None

    def _operation(self, name: str) -> Operation:
        number = self._form_numbers[name]
        if number is None:
            raise KeyError(name)
        return Operation(self, self.gpu.forms.form(number))

    def _patterns(self, op: str) -> list[Pattern]:
        packed, holds = self.tables["patterns"].get(op), self.gpu.tables.holds
        return [
            Pattern(is_vector, thaw(tree), output, shared, holds(clobbers), place)
            for condition, needs, is_vector, tree, output, shared, clobbers, place in (
                marshal.loads(packed) if packed else ()
            )
            if holds(condition) and all(map(self.offers, needs))
        ]

    def units(self, node: Node) -> int:
        """Those that can do a node of this opcode and these types, whatever its operands are."""
        opcode, args = self.opcodes[node.op], node.args
        if opcode.source is None:
            return self._units[node.op, node.type, None, None]
        return self._units[
            node.op, node.type, args[opcode.source].type, args[0].value if opcode.is_comparison else None
        ]

    def can(self, op: str, type: Type, source: Type | None = None) -> int:
        """The same, before there is a node."""
        return self._units[op, type, source, None]

    def _find_units(self, key: tuple[str, Type, Type | None, int | None]) -> int:
        op, type, source, condition = key
        opcode, units = self.opcodes[op], 0
        for pattern in self.patterns[op]:
            tree = pattern.tree
            if (
                _takes_any_operands(tree, opcode)
                and tree.type in ("", type.name)
                and (opcode.source is None or tree.args[opcode.source].type in ("", str(source)))
                and (condition is None or tree.args[0].value in (None, condition))
            ):
                units |= VECTOR_UNIT if pattern.is_vector else SCALAR_UNIT
        return units

    def selects_access(self, op: str, space: int, type: Type) -> bool:
        """Whether some pattern takes any such memory operation."""
        key = "access", op, space, type
        if key not in self.derived:
            self.derived[key] = any(
                pattern.tree.type in ("", str(type))
                and all(method == "in_spaces" and space in values for method, values in pattern.tree.tests)
                for pattern in self.patterns[op]
            )
        return bool(self.derived[key])

    def needs_vector(self, node: Node) -> bool:
        """For a condition, whether the vector unit makes its lane mask."""
        opcode = self.opcodes[node.op]
        if opcode.is_uniform:
            return False
        if opcode.may_load or opcode.may_store:
            return not self.is_scalar_load(node) or node.args[0].in_vector
        if opcode.is_free or node.op == "G_KERNEL_INPUT":
            return node.divergent or any(arg.in_vector for arg in node.args)
        units = self.units(node)
        if units != SCALAR_UNIT | VECTOR_UNIT:
            return units == VECTOR_UNIT or (not units and opcode.is_divergent)
        return node.divergent or any(arg.in_vector and arg.type is not S1 for arg in node.args)

    def reads_scalars(self, node: Node) -> bool:
        return self.may_use_scalar_cache(node) and node.value.align >= 4

    def may_use_scalar_cache(self, node: Node) -> bool:
        """It does not see this kernel's stores."""
        access = node.value
        return bool(
            node.op == "G_LOAD"
            and not node.divergent
            and access.space in (GLOBAL, CONSTANT_SPACE)
            and (access.is_invariant or access.is_unclobbered)
            and access.is_plain
        )

    def is_scalar_load(self, node: Node) -> bool:
        return self.reads_scalars(node) and self.has_scalar_size(node.value.size)

    def has_scalar_size(self, size: int) -> bool:
        return size in self._scalar_sizes

    @functools.cached_property
    def _scalar_sizes(self) -> set[int]:
        tests = (
            test
            for pattern in self.patterns["G_LOAD"]
            if not pattern.is_vector
            for test in pattern.tree.tests
        )
        return {values[0] for method, values in tests if method == "has_size"}

    @functools.cached_property
    def wide_moves(self) -> list[Operation | None]:
        """Of SGPRs and of VGPRs."""
        return [
            self.operations[name] if self.offers(name) else None for name in ("S_MOV_B64", "V_MOV_B64_e32")
        ]

    @functools.cached_property
    def global_offsets(self) -> range:
        return self.operations["GLOBAL_LOAD_DWORD"].offsets


machine_for = functools.cache(Machine)
