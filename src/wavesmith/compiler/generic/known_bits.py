"""Which bits of a scalar are certainly zero or one, and how many repeat its sign."""

from __future__ import annotations

import math
from collections.abc import Callable

from wavesmith.compiler.generic.nodes import CONSTANT, NSW, Node
from wavesmith.compiler.generic.types import MANTISSA_BITS, V2S32, float_value

Known = tuple[int, int]  # the zeros and the ones
_NOTHING: Known = (0, 0)
_QUIETING = {"G_FADD", "G_FSUB", "G_FMUL", "G_FMA", "G_FDIV", "G_FSQRT", "G_FLDEXP", "G_FCANONICALIZE"}
_QUIETING |= {"G_FPEXT", "G_FPTRUNC", "G_UITOFP", "G_SITOFP", "G_FMINNUM", "G_FMAXNUM"}
_QUIETING |= {"G_AMDGPU_FMAD_FTZ", "G_AMDGPU_DIV_FIXUP", "G_AMDGPU_RCP", "G_AMDGPU_RSQ", "G_AMDGPU_EXP2"}
# The opcodes that give one of their operands but for its sign, and the first operand that it may be.
_PASSING_ON = {"G_SELECT": 1, "int_amdgcn_ds_bpermute": 1}
_PASSING_ON |= dict.fromkeys(["G_PHI", "G_LANE_COPY", "G_BUILD_VECTOR", "G_FNEG", "G_FABS"], 0)
_MOST_ORIGINS = 32
_DEEPEST = 24
_DEEPEST_FOR_SIGNS = 5


def known_bits(node: Node, depth: int = 0) -> Known:
    known = node.known
    if known is None:
        rule = _RULES.get(node.op)
        if rule is None or node.type.count:
            known = _NOTHING
        elif depth > _DEEPEST:
            return _NOTHING
        else:
            node.known = _NOTHING  # what a cycle through a phi sees
            zeros, ones = rule(node, depth + 1)
            known = zeros & node.type.mask, ones & node.type.mask
        node.known = known
    return known


def largest(node: Node, depth: int = 0) -> int:
    """As an unsigned number. These are also all the bits that may be set."""
    return known_bits(node, depth)[0] ^ node.type.mask


def trailing_zeros(node: Node, depth: int = 0) -> int:
    possible = largest(node, depth)
    return (possible & -possible).bit_length() - 1 if possible else node.type.bits


def is_non_negative(node: Node) -> bool:
    return known_bits(node)[0] >> node.type.bits - 1 == 1


def is_never_signalling(node: Node, follows_phis: bool = True) -> bool:
    """As a float: whether it is a number or a quiet NaN. Phis may be followed once they are complete."""
    origins = [node]
    for each in origins:
        if each.op == "G_EXTRACT" and each.args[0].op == "G_BITCAST":
            pair = each.args[0].args[0]
            if pair.type is not V2S32 or pair.op not in _QUIETING:
                return False
        elif each.op == CONSTANT:
            if each.type.bits not in MANTISSA_BITS or math.isnan(float_value(each.value, each.type.bits)):
                return False
        elif each.op in _PASSING_ON and (follows_phis or each.op != "G_PHI"):
            choices = dict.fromkeys(arg.resolved() for arg in each.args[_PASSING_ON[each.op] :])
            origins += [choice for choice in choices if choice not in origins]
            if len(origins) > _MOST_ORIGINS:
                return False
        elif each.op not in _QUIETING:
            return False
    return True


def at_most(limit: int) -> Known:
    return -1 << limit.bit_length(), 0


def is_sign_of(high: Node, low: Node) -> bool:
    """Whether each bit of one dword is the top bit of the other."""
    if high.op != "G_ASHR" or high.args[1].op != CONSTANT or high.args[1].value != 31:
        return False
    return high.args[0] is low or (low.op == "G_ASHR" and low.args[0] is high.args[0])


def signed_width(node: Node, depth: int = 0) -> int:
    """The fewest bits that are known to hold it as a signed number."""
    bits, op, args = node.type.bits, node.op, node.args
    zeros, ones = known_bits(node)
    width = min(bits, (zeros ^ node.type.mask).bit_length() + 1, (ones ^ node.type.mask).bit_length() + 1)
    if depth > _DEEPEST_FOR_SIGNS or node.type.count:
        return width
    depth += 1
    if op in ("G_SEXT", "G_TRUNC") or (op == "G_EXTRACT" and not args[1].value):
        bits = signed_width(args[0], depth)
    elif op == "G_SEXT_INREG":
        bits = args[1].value
    elif op == "G_MERGE_VALUES" and len(args) == 2 and is_sign_of(args[1], args[0]):
        bits = signed_width(args[0], depth)
    elif op == "G_SEXTLOAD":
        bits = 8 * node.value.size
    elif op in ("G_ASHR", "G_SHL") and args[1].op == CONSTANT:
        shift = args[1].value % bits
        bits = max(1, signed_width(args[0], depth) + (shift if op == "G_SHL" else -shift))
    elif op in ("G_AND", "G_OR", "G_XOR", "G_SMIN", "G_SMAX", "G_SELECT", "G_ADD", "G_SUB"):
        bits = max(signed_width(args[-2], depth), signed_width(args[-1], depth)) + (op in ("G_ADD", "G_SUB"))
    elif op in ("G_MUL", "G_SMUL_WIDE"):
        bits = signed_width(args[0], depth) + signed_width(args[1], depth)
    return min(width, bits)


def _bounded(node: Node, limit: int, low_zeros: int) -> Known:
    return (at_most(limit)[0] if limit <= node.type.mask else 0) | (1 << low_zeros) - 1, 0


def _keeping_sign(node: Node, limit: int, depth: int) -> int:
    """Without signed overflow, what is made of non-negative numbers is non-negative."""
    half = node.type.mask >> 1
    if node.flags & NSW and all(largest(arg, depth) <= half for arg in node.args):
        return min(limit, half)
    return limit


def _add(node: Node, depth: int) -> Known:
    a, b = node.args
    limit = _keeping_sign(node, largest(a, depth) + largest(b, depth), depth)
    return _bounded(node, limit, min(trailing_zeros(a, depth), trailing_zeros(b, depth)))


def _subtract(node: Node, depth: int) -> Known:
    a, b = node.args
    limit = largest(a, depth) if known_bits(a, depth)[1] >= largest(b, depth) else node.type.mask
    return _bounded(node, limit, min(trailing_zeros(a, depth), trailing_zeros(b, depth)))


def _multiply(node: Node, depth: int) -> Known:
    a, b = node.args
    limit = _keeping_sign(node, largest(a, depth) * largest(b, depth), depth)
    return _bounded(node, limit, trailing_zeros(a, depth) + trailing_zeros(b, depth))


def _and(node: Node, depth: int) -> Known:
    a, b = known_bits(node.args[0], depth), known_bits(node.args[1], depth)
    return a[0] | b[0], a[1] & b[1]


def _or(node: Node, depth: int) -> Known:
    a, b = known_bits(node.args[0], depth), known_bits(node.args[1], depth)
    return a[0] & b[0], a[1] | b[1]


def _xor(node: Node, depth: int) -> Known:
    a, b = known_bits(node.args[0], depth), known_bits(node.args[1], depth)
    return a[0] & b[0] | a[1] & b[1], a[0] & b[1] | a[1] & b[0]


def _shift_left(node: Node, depth: int) -> Known:
    source, amount = node.args
    if amount.op != CONSTANT:
        return (1 << trailing_zeros(source, depth)) - 1, 0
    zeros, ones = known_bits(source, depth)
    shift = amount.value % node.type.bits
    return zeros << shift | (1 << shift) - 1, ones << shift


def _shift_right(node: Node, depth: int) -> Known:
    source, amount = node.args
    zeros, ones = known_bits(source, depth)
    if node.op == "G_ASHR":
        zeros, ones = node.type.signed(zeros), node.type.signed(ones)
    else:
        zeros |= ~node.type.mask
    if amount.op != CONSTANT:
        return at_most(~zeros) if zeros < 0 else _NOTHING
    shift = amount.value % node.type.bits
    return zeros >> shift, ones >> shift


def _zero_extend(node: Node, depth: int) -> Known:
    zeros, ones = known_bits(node.args[0], depth)
    return zeros | ~node.args[0].type.mask, ones


def _sign_extend(node: Node, depth: int) -> Known:
    width = node.args[1].value if node.op == "G_SEXT_INREG" else node.args[0].type.bits
    sign = 1 << width - 1
    zeros, ones = ((each & 2 * sign - 1 ^ sign) - sign for each in known_bits(node.args[0], depth))
    return zeros, ones


def _common(choices: list[Node], depth: int) -> Known:
    zeros = ones = -1
    for choice in choices:
        known = known_bits(choice, depth)
        zeros &= known[0]
        ones &= known[1]
        if not zeros | ones:
            break
    return zeros, ones


def _joined(node: Node, depth: int) -> Known:
    zeros = ones = 0
    for piece in reversed(node.args):
        known = known_bits(piece, depth)
        zeros, ones = zeros << piece.type.bits | known[0], ones << piece.type.bits | known[1]
    return zeros, ones


def _word(node: Node, depth: int) -> Known:
    zeros, ones = known_bits(node.args[0], depth)
    return zeros >> 32 * node.args[1].value, ones >> 32 * node.args[1].value


def _loaded(node: Node, depth: int) -> Known:
    return -1 << (node.value.active_bits or 8 * node.value.size), 0


def _signed_maximum(node: Node, depth: int) -> Known:
    zeros, ones = _common(node.args, depth)
    sign = 1 << node.type.bits - 1
    return zeros | (known_bits(node.args[0], depth)[0] | known_bits(node.args[1], depth)[0]) & sign, ones


_RULES: dict[str, Callable[[Node, int], Known]] = {
    "G_ADD": _add,
    "G_PTR_ADD": _add,
    "G_SUB": _subtract,
    "G_MUL": _multiply,
    "G_UMUL_WIDE": _multiply,
    "G_UMULH": lambda n, d: at_most(largest(n.args[0], d) * largest(n.args[1], d) >> n.type.bits),
    "G_AND": _and,
    "G_OR": _or,
    "G_XOR": _xor,
    "G_SHL": _shift_left,
    "G_LSHR": _shift_right,
    "G_ASHR": _shift_right,
    "G_ZEXT": _zero_extend,
    "G_SEXT": _sign_extend,
    "G_SEXT_INREG": _sign_extend,
    "G_TRUNC": lambda n, d: known_bits(n.args[0], d),
    "G_ANYEXT": lambda n, d: known_bits(n.args[0], d),
    "G_LANE_COPY": lambda n, d: known_bits(n.args[0], d),
    "G_EXTRACT": _word,
    "G_MERGE_VALUES": _joined,
    "G_PACK": _joined,
    "G_SELECT": lambda n, d: _common(n.args[1:], d),
    "G_PHI": lambda n, d: _common(n.args, d),
    "G_UMAX": lambda n, d: _common(n.args, d),
    "G_SMIN": lambda n, d: _common(n.args, d),
    "G_SMAX": _signed_maximum,
    "G_UMIN": lambda n, d: at_most(min(largest(n.args[0], d), largest(n.args[1], d))),
    "G_UDIV": lambda n, d: at_most(largest(n.args[0], d)),
    "G_UREM": lambda n, d: at_most(min(largest(n.args[0], d), largest(n.args[1], d))),
    "G_CTPOP": lambda n, d: at_most(n.args[0].type.bits),
    "G_CTLZ": lambda n, d: at_most(n.args[0].type.bits),
    "G_CTTZ": lambda n, d: at_most(n.args[0].type.bits),
    "G_AMDGPU_MUL_U24": lambda n, d: _multiply(n, d) if max(map(largest, n.args)) >> 24 == 0 else _NOTHING,
    "G_BITCAST": lambda n, d: known_bits(n.args[0], d),
    "int_amdgcn_mbcnt_lo": lambda n, d: at_most(largest(n.args[1], d) + 32),
    "int_amdgcn_mbcnt_hi": lambda n, d: at_most(largest(n.args[1], d) + 32),
    "G_LOAD": _loaded,
    "G_ZEXTLOAD": _loaded,
    "G_KERNEL_INPUT": lambda n, d: (~n.args[0].value, 0),
    "G_ASSERT_BITS": lambda n, d: (known_bits(n.args[0], d)[0] | ~n.args[1].value, 0),
}
