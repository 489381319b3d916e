"""What the description says of each generic opcode, and the types that a node of it may have."""

from __future__ import annotations

from typing import Any

from wavesmith.compiler.generic.nodes import CONSTANT, FLAT, PRIVATE, Access, Node
from wavesmith.compiler.generic.types import CONDITION, S32, Type, type_named

_FLOAT_WIDTHS = (16, 32, 64)
_WIDENS, _NARROWS = ("G_ZEXT", "G_SEXT", "G_ANYEXT", "G_FPEXT"), ("G_TRUNC", "G_FPTRUNC")
_ENDS_IN_CONSTANT = ("G_EXTRACT", "G_SEXT_INREG", "G_KERNEL_INPUT", "G_ASSERT_BITS")
_CHANGES_SHAPE = ("G_BITCAST", "G_BUILD_VECTOR", "G_EXTRACT_VECTOR_ELT", "G_INSERT_VECTOR_ELT", "G_STORE")


def _fits(node: Node, access: Access) -> bool:
    if node.op == "G_FENCE":
        return access.ordering in ("acquire", "release")
    if access.size < 1 or access.align < 1 or access.align.bit_count() != 1:
        return False
    if node.op == "G_STORE":
        return 8 * access.size < node.args[0].type.bits + 8
    return node.op != "G_LOAD" or access.size == (node.type.bits + 7) // 8


class Opcode:
    """`types` has the result's and then each source's: a type, or the name of a variable."""

    def __init__(
        self,
        name: str,
        types: list[str],
        flags: list[str],
        widening: str,
        intrinsics: list[str],
        scalar_sources: list[int],
    ) -> None:
        self.name = name
        self.types: list[Any] = [each if each[0] == "$" else type_named(each) for each in types]
        self.arity = len(types) - 1
        self.widening = widening
        self.intrinsics = intrinsics
        self.scalar_sources = scalar_sources
        self.is_variadic = "isVariadic" in flags
        self.is_commutative = "isCommutable" in flags
        self.is_intrinsic = "isIntrinsic" in flags
        self.is_assembly = name.startswith("G_INLINE_ASM")
        self.is_free = "isFree" in flags
        self.is_divergent = "isDivergent" in flags
        self.is_uniform = "isUniform" in flags
        self.is_convergent = "isConvergent" in flags
        self.reads_other_lanes = "readsOtherLanes" in flags
        self.loads_to_lds = "loadsToLDS" in flags
        self.may_load = "mayLoad" in flags
        self.may_store = "mayStore" in flags
        self.has_effects = self.may_store or "hasSideEffects" in flags
        self.is_pure = not (self.has_effects or self.may_load or self.is_convergent)
        self.is_comparison = CONDITION in self.types[1:2]
        # The first source whose type the result's does not give, as in a conversion.
        others = [at for at, each in enumerate(types[1:]) if each[0] == "$" and each != types[0]]
        self.source = others[0] if others else None
        self._sound: set[tuple[Type, ...]] = set()

    def is_needed(self, node: Node) -> bool:
        """Even with no user."""
        return self.has_effects or (self.may_load and not node.value.is_plain)

    def diverges(self, node: Node) -> bool:
        """Whether lanes may disagree on its value. A branch keeps what the analysis found."""
        if self.is_uniform:
            return False
        for arg in node.args:
            if arg.divergent:
                return node.op != "G_BRCOND" or node.divergent
        if self.may_load and node.value.space in (FLAT, PRIVATE):
            return True
        return self.is_divergent or (node.divergent and node.op in ("G_BRCOND", "G_KERNEL_INPUT"))

    def fault_in(self, node: Node) -> str:
        """Why the node is malformed, or nothing."""
        args = node.args
        if self.is_assembly:
            is_flat = not any(each.type.count for each in (node, *args)) and all(
                arg.type.bits for arg in args
            )
            return "" if is_flat and isinstance(node.value, str) else "it needs its text, and scalar operands"
        if len(args) != self.arity and not (self.is_variadic and len(args) > self.arity):
            return f"it has {self.arity} operands, not {len(args)}"
        if (self.may_load or self.may_store or node.op == "G_FENCE") != isinstance(node.value, Access):
            return "memory operations, and only they, have an access"
        if isinstance(node.value, Access) and not _fits(node, node.value):
            return "its access does not fit it"
        types = (node.type, *[arg.type for arg in args])
        if types not in self._sound:
            if fault := self._fault_in_types(node):
                return fault
            self._sound.add(types)
        return "" if self._has_right_sizes(node) else f"it cannot give {node.type} from these operands"

    def _fault_in_types(self, node: Node) -> str:
        bound: dict[str, Type] = {}
        count = node.type.count
        keeps_shape = not self.is_intrinsic and node.op not in _CHANGES_SHAPE and not self.may_load
        for position, each in enumerate((node, *node.args)):
            wanted, found = self.types[min(position, self.arity)], each.type
            if position and not found.bits:
                return "an operand has no value"
            if type(wanted) is str:
                is_float = wanted.startswith("$fp")
                if bound.setdefault(wanted, found) is not found or not found.bits or found is CONDITION:
                    return f"{found} does not go with {bound[wanted]}"
                if (is_float and found.element.bits not in _FLOAT_WIDTHS) or (
                    keeps_shape and found.count != count
                ):
                    return f"it cannot take {found}"
            elif found is not wanted and not (
                keeps_shape and count and found is node.type.with_element(wanted)
            ):
                return f"it needs {wanted}, not {found}"
        return ""

    def _has_right_sizes(self, node: Node) -> bool:
        op, type, args = node.op, node.type, node.args
        if op in _WIDENS:
            return type.bits > args[0].type.bits
        if op in _NARROWS:
            return type.bits < args[0].type.bits
        if op in _ENDS_IN_CONSTANT or self.is_comparison:
            constant = args[0] if self.is_comparison else args[-1]
            return constant.op == CONSTANT and (op != "G_EXTRACT" or constant.value < args[0].type.words)
        if op in ("G_BITCAST", "G_BUILD_VECTOR", "G_MERGE_VALUES", "G_PACK"):
            is_shaped = op != "G_BUILD_VECTOR" or type.count == len(args)
            return is_shaped and type.bits == sum(arg.type.bits for arg in args)
        if op == "G_EXTRACT_VECTOR_ELT":
            return bool(args[0].type.count) and args[0].type.element is type
        if op == "G_INSERT_VECTOR_ELT":
            return bool(type.count) and args[1].type is type.element
        if op in ("G_SHL", "G_LSHR", "G_ASHR"):
            return args[1].type is (type if type.count else S32)
        return True
