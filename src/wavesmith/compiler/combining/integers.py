"""The helpers of the rules for integers and conditions. Combines.td states each identity."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.compiler.generic.known_bits import known_bits, largest, signed_width
from wavesmith.compiler.generic.nodes import CONSTANT, DISJOINT, NUW, UNDEF, Node
from wavesmith.compiler.generic.types import EQ, EQUAL, GREATER, LESS, NE, S1, S32, S64, SIGNED, VOID, inverse
from wavesmith.compiler.legalizing.integers import shift_by_words
from wavesmith.compiler.matching import helper

if TYPE_CHECKING:
    from wavesmith.compiler.combining.combiner import Combiner

_SHIFTS = ("G_SHL", "G_LSHR", "G_ASHR")
_LARGEST_INLINE_SHIFT = 6
_CLAMPS = {"G_SMIN": "G_SMAX", "G_SMAX": "G_SMIN", "G_UMIN": "G_UMAX", "G_UMAX": "G_UMIN"}


def constant_operand(node: Node, *ops: str) -> int | None:
    """The constant that is the last operand of a node with one of these opcodes."""
    return node.args[-1].value if node.op in ops and node.args[-1].op == CONSTANT else None


@helper
def has_one_use(b: Combiner, node: Node) -> bool:
    return node.uses <= 1


@helper
def is_in_vector(b: Combiner, node: Node) -> bool:
    return node.in_vector


@helper
def match_select_constant(b: Combiner, node: Node) -> Node | None:
    condition, chosen, otherwise = node.args
    return None if condition.op != CONSTANT else chosen if condition.value else otherwise


@helper
def match_select_undef(b: Combiner, node: Node) -> Node | None:
    condition, chosen, otherwise = node.args
    return otherwise if UNDEF in (condition.op, chosen.op) else chosen if otherwise.op == UNDEF else None


@helper
def match_redundant_and(b: Combiner, node: Node) -> Node | int | None:
    source, mask = node.args
    if mask.op != CONSTANT:
        return None
    possible = largest(source)
    return source if not possible & ~mask.value else None if possible & mask.value else 0


@helper
def match_redundant_sext_inreg(b: Combiner, node: Node) -> Node | None:
    source, width = node.args
    return source if signed_width(source) <= width.value else None


@helper
def match_known_compare(b: Combiner, node: Node) -> int | None:
    condition, source, bound = node.args
    if bound.op != CONSTANT:
        return None
    least, most, limit = known_bits(source)[1], largest(source), bound.value
    if condition.value & SIGNED and (most | limit) >> source.type.bits - 1:
        return None
    possible = LESS * (least < limit) | EQUAL * (least <= limit <= most) | GREATER * (most > limit)
    return 1 if not possible & ~condition.value else None if possible & condition.value else 0


@helper
def match_not_compare(b: Combiner, node: Node) -> Node | None:
    source = node.args[0]
    is_compare = node.type is S1 and source.op in ("G_ICMP", "G_FCMP")
    return source if is_compare and source.uses <= 1 and constant_operand(node, "G_XOR") else None


@helper
def apply_not_compare(b: Combiner, node: Node, compare: Node) -> Node:
    return b.compare(inverse(compare.args[0].value), compare.args[1], compare.args[2])


@helper
def match_compare_of_select(b: Combiner, node: Node) -> bool | None:
    condition, source, bound = node.args
    if condition.value not in (EQ, NE) or bound.op != CONSTANT or source.op != "G_SELECT":
        return None
    _, chosen, otherwise = source.args
    if chosen.op != CONSTANT or otherwise.op != CONSTANT or (chosen is bound) == (otherwise is bound):
        return None
    return bool((chosen is bound) == (condition.value == EQ))


@helper
def apply_compare_of_select(b: Combiner, node: Node, is_same: bool) -> Node:
    condition = node.args[1].args[0]
    return condition if is_same else b.invert(condition)


@helper
def match_invert_branch(b: Combiner, node: Node) -> Node | None:
    return node.args[0].args[0] if constant_operand(node.args[0], "G_XOR") else None


@helper
def apply_invert_branch(b: Combiner, node: Node, condition: Node) -> Node:
    b.block.successors.reverse()
    branch = Node("G_BRCOND", VOID, [condition], line=node.line)
    branch.divergent = node.divergent
    condition.uses += 1
    return b.add(branch)


@helper
def match_constant_chain(b: Combiner, node: Node) -> Node | None:
    inner, second = node.args
    if second.op != CONSTANT or (first := constant_operand(inner, node.op)) is None:
        return None
    if node.op == "G_ASHR":
        return b.dword(min(first % node.type.bits + second.value % node.type.bits, node.type.bits - 1))
    if node.op in _SHIFTS:
        return b.dword(first + second.value) if first + second.value < node.type.bits else None
    return b.op(node.op, inner.args[1], second)


@helper
def apply_constant_chain(b: Combiner, node: Node, constant: Node) -> Node:
    inner = node.args[0]
    return b.build(
        node.op, node.type, [inner.args[0], constant], None, node.flags & inner.flags & (NUW | DISJOINT)
    )


@helper
def match_power_of_two(b: Combiner, node: Node) -> int | None:
    return node.value.bit_length() - 1 if node.op == CONSTANT and node.value.bit_count() == 1 else None


@helper
def match_shifts_to_field(b: Combiner, node: Node) -> int | None:
    right, left = constant_operand(node, "G_ASHR"), constant_operand(node.args[0], "G_SHL")
    is_field = node.type is S32 and right and left and left <= right < 32 and node.args[0].uses <= 1
    return right - left if is_field and right and left else None


@helper
def apply_shifts_to_field(b: Combiner, node: Node, offset: int) -> Node:
    return b.op("G_SEXT_INREG", b.shift("G_LSHR", node.args[0].args[0], offset), 32 - node.args[1].value)


@helper
def keeps_unshifted_bits(b: Combiner, mask: Node, amount: Node) -> bool:
    if mask.op != CONSTANT or amount.op != CONSTANT:
        return False
    return not (~mask.value << amount.value % mask.type.bits) & mask.type.mask


@helper
def match_unread_bits(b: Combiner, node: Node) -> int | None:
    """The position of an operand that is masked or extended for nothing."""
    position, read = (0, (1 << 8 * node.value.size) - 1) if node.op == "G_STORE" else (-1, node.type.bits - 1)
    operand = node.args[position]
    if (width := constant_operand(operand, "G_SEXT_INREG")) is not None:
        return None if read >> width else position
    mask = constant_operand(operand, "G_AND")
    return position if mask is not None and operand.type is S32 and not read & ~mask else None


@helper
def apply_unread_bits(b: Combiner, node: Node, position: int) -> Node:
    args = node.args.copy()
    args[position] = args[position].args[0]
    return b.build(node.op, node.type, args, node.value)


@helper
def match_narrow_shift(b: Combiner, node: Node) -> str | None:
    source, amount = node.args
    if node.type is not S64 or amount.op != CONSTANT or amount.value > 63:
        return None
    if amount.value >= 32 or (node.op == "G_LSHR" and not largest(source) >> 32):
        return "words"
    if node.op != "G_SHL":
        return None
    if not largest(source) << amount.value >> 32:
        return "low"
    if not node.divergent or amount.value > _LARGEST_INLINE_SHIFT:
        return None
    # The product is one instruction together with the sum that it usually goes into.
    return (
        "G_UMUL_WIDE" if not largest(source) >> 32 else "G_SMUL_WIDE" if signed_width(source) <= 32 else None
    )


@helper
def apply_narrow_shift(b: Combiner, node: Node, how: str) -> Node:
    source, amount = node.args
    if how == "words":
        return shift_by_words(b, node.op, source, amount.value)
    if how == "low":
        return b.pair(b.shift("G_SHL", b.word(source, 0), amount), 0)
    return b.build(how, S64, [b.word(source, 0), b.dword(1 << amount.value)])


@helper
def match_narrow_low_dword(b: Combiner, node: Node) -> Node | None:
    source, index = node.args
    if index.value or source.uses > 1 or source.type is not S64:
        return None
    amount = constant_operand(source, *_SHIFTS)
    is_narrow = source.op in ("G_ADD", "G_PTR_ADD", "G_SUB", "G_UMUL_WIDE", "G_SMUL_WIDE")
    return source if is_narrow or (amount is not None and amount < 32 and source.divergent) else None


@helper
def apply_narrow_low_dword(b: Combiner, node: Node, source: Node) -> Node:
    if source.op in ("G_LSHR", "G_ASHR"):
        return b.op("G_FSHR", *reversed(b.halves(source.args[0])), source.args[1])
    return b.op(
        "G_MUL" if source.op.endswith("WIDE") else source.op, *(b.word(arg, 0) for arg in source.args)
    )


@helper
def match_narrow_sum(b: Combiner, node: Node) -> bool | None:
    """Whether the upper dwords need adding."""
    if node.type is not S64:
        return None
    first, second = map(largest, node.args)
    if not first + second >> 32:
        return False
    return True if not first & 0xFFFFFFFF or not second & 0xFFFFFFFF else None


@helper
def apply_narrow_sum(b: Combiner, node: Node, has_upper: bool) -> Node:
    first, second = (
        [
            word if largest(arg) >> 32 * at & 0xFFFFFFFF else b.dword(0)
            for at, word in enumerate(b.halves(arg))
        ]
        for arg in node.args
    )
    return b.pair(b.op("G_ADD", first[0], second[0]), b.op("G_ADD", first[1], second[1]) if has_upper else 0)


@helper
def match_narrow_compare(b: Combiner, node: Node) -> int | None:
    condition, x, y = node.args
    if x.type is not S64:
        return None
    if not (largest(x) | largest(y)) >> 32:
        return int(condition.value & ~SIGNED)
    return condition.value if signed_width(y) <= 32 and signed_width(x) <= 32 else None


@helper
def apply_narrow_compare(b: Combiner, node: Node, condition: int) -> Node:
    return b.compare(condition, b.word(node.args[1], 0), b.word(node.args[2], 0))


@helper
def match_mul_to_mul24(b: Combiner, node: Node) -> str | None:
    if node.type is not S32 or not node.in_vector:
        return None
    if not (largest(node.args[0]) | largest(node.args[1])) >> 24:
        return "G_AMDGPU_MUL_U24"
    return "G_AMDGPU_MUL_I24" if max(map(signed_width, node.args)) <= 24 else None


@helper
def apply_mul_to_mul24(b: Combiner, node: Node, op: str) -> Node:
    return b.op(op, *node.args)


@helper
def match_int_minmax_to_med3(b: Combiner, node: Node) -> list[int] | None:
    outer, inner = constant_operand(node, node.op), constant_operand(node.args[0], _CLAMPS[node.op])
    if outer is None or inner is None or node.type is not S32 or not node.in_vector or node.args[0].uses > 1:
        return None
    bounds = [inner, outer] if node.op.endswith("MIN") else [outer, inner]
    least, most = map(S32.signed, bounds) if node.op.startswith("G_S") else bounds
    return bounds if least <= most else None


@helper
def apply_int_minmax_to_med3(b: Combiner, node: Node, bounds: list[int]) -> Node:
    return b.op(
        "G_AMDGPU_SMED3" if node.op.startswith("G_S") else "G_AMDGPU_UMED3", node.args[0].args[0], *bounds
    )
