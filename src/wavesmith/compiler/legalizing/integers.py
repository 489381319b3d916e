"""Integer operations that the GPU lacks, and those on more bits than it takes at once.

The lowerings for wide numbers see only whole dwords: other sizes are widened first.
"""

from __future__ import annotations

from wavesmith.compiler.generic.known_bits import largest, signed_width
from wavesmith.compiler.generic.nodes import CONSTANT, Node
from wavesmith.compiler.generic.types import (
    EQ,
    EQUAL,
    NE,
    S1,
    S32,
    S64,
    SGT,
    SIGNED,
    SLT,
    UGT,
    ULT,
    scalar,
)
from wavesmith.compiler.legalizing.lowering import Lowerer, lowers

_PICKS_FIRST = {"G_SMIN": SLT, "G_SMAX": SGT, "G_UMIN": ULT, "G_UMAX": UGT}


def _is_odd_sized(node: Node) -> bool:
    return node.type.bits % 32 != 0


def _cut(b: Lowerer, source: Node) -> tuple[Node, Node]:
    """The lower and the upper part of a wide number."""
    words = b.words(source)
    middle = (len(words) + 1) // 2
    return b.merge(words[:middle]), b.merge(words[middle:])


def _join(b: Lowerer, low: Node, high: Node) -> Node:
    return b.merge(b.words(low) + b.words(high))


@lowers("G_AND", "G_OR", "G_XOR")
def _bitwise(b: Lowerer, node: Node) -> Node | None:
    if _is_odd_sized(node):
        return None
    pairs = zip(*map(b.words, node.args), strict=True)
    return b.merge([b.op(node.op, *pair, flags=node.flags) for pair in pairs])


@lowers("G_SELECT")
def _select(b: Lowerer, node: Node) -> Node:
    condition, chosen, otherwise = node.args
    if node.type is not S1:
        pairs = zip(b.words(chosen), b.words(otherwise), strict=True)
        return b.from_words([b.select(condition, *pair) for pair in pairs], node.type)
    if chosen.op == CONSTANT and chosen.value:
        return b.op("G_OR", condition, otherwise)
    if otherwise.op == CONSTANT and otherwise.value:
        return b.op("G_OR", b.invert(condition), chosen)
    if otherwise.op == CONSTANT:
        return b.op("G_AND", condition, chosen)
    return b.op("G_OR", b.op("G_AND", b.invert(condition), otherwise), b.op("G_AND", condition, chosen))


@lowers("G_ADD", "G_PTR_ADD", "G_SUB")
def _add(b: Lowerer, node: Node) -> Node | None:
    if _is_odd_sized(node):
        return None
    (low, high), (other_low, other_high) = (_cut(b, arg) for arg in node.args)
    result = b.op(node.op, low, other_low)
    carry = b.compare(ULT, low, other_low) if node.op == "G_SUB" else b.compare(ULT, result, low)
    return _join(b, result, b.op(node.op, b.op(node.op, high, other_high), b.resize(carry, high.type)))


def _full_product(b: Lowerer, first: list[Node], second: list[Node], count: int) -> list[Node]:
    """The low `count` dwords, by long multiplication. No step overflows 64 bits."""
    zero = b.dword(0)
    total = [zero] * (count + len(second))
    for row, factor in enumerate(first[:count]):
        carry = zero
        for at, other in enumerate(second[: count - row], row):
            if at == count - 1:
                total[at] = b.op("G_ADD", b.op("G_ADD", b.op("G_MUL", factor, other), total[at]), carry)
            else:
                product = b.build("G_UMUL_WIDE", S64, [factor, other])
                total[at], carry = b.halves(
                    b.op("G_ADD", b.op("G_ADD", product, b.pair(total[at], 0)), b.pair(carry, 0))
                )
        total[row + len(second)] = carry
    return total[:count]


@lowers("G_MUL")
def _multiply(b: Lowerer, node: Node) -> Node | None:
    if _is_odd_sized(node):
        return None
    first, second = map(b.words, node.args)
    if node.type is S64 and max(map(signed_width, node.args)) <= 32 and max(map(largest, node.args)) >> 32:
        return b.build("G_SMUL_WIDE", S64, [first[0], second[0]])
    first, second = ([word if largest(word) else b.dword(0) for word in each] for each in (first, second))
    return b.merge(_full_product(b, first, second, node.type.words))


@lowers("G_UMULH", "G_SMULH")
def _high_product(b: Lowerer, node: Node) -> Node:
    (x, y), type = node.args, node.type
    if _is_odd_sized(node):
        extension = "G_ZEXT" if node.op == "G_UMULH" else "G_SEXT"
        product = b.op(
            "G_MUL", *(b.resize(arg, scalar(32 * ((type.bits + 15) // 16)), extension) for arg in (x, y))
        )
        return b.resize(b.shift("G_LSHR", product, type.bits), type)
    high = b.merge(_full_product(b, b.words(x), b.words(y), 2 * type.words)[type.words :])
    for one, other in ((x, y), (y, x)) if node.op == "G_SMULH" else ():
        high = b.op("G_SUB", high, b.op("G_AND", b.shift("G_ASHR", one, type.bits - 1), other))
    return high


def shift_by_words(b: Lowerer, op: str, source: Node, amount: int) -> Node:
    words = b.words(source)
    count, (skipped, bits) = len(words), divmod(amount, 32)
    if op == "G_SHL":
        padded = [b.dword(0)] * (skipped + 1) + words
        return b.merge([_funnel(b, padded[at + 1], padded[at], 32 - bits) for at in range(count)])
    fill = b.shift("G_ASHR", words[-1], 31) if op == "G_ASHR" else b.dword(0)
    kept = words[skipped:]
    lower = [_funnel(b, kept[at + 1], kept[at], bits) for at in range(len(kept) - 1)]
    return b.merge([*lower, b.shift(op, kept[-1], bits), *[fill] * skipped])


def _funnel(b: Lowerer, high: Node, low: Node, right: int) -> Node:
    if right in (0, 32):
        return high if right else low
    if not largest(low):
        return b.shift("G_SHL", high, 32 - right)
    return b.op("G_FSHR", high, low, right) if largest(high) else b.shift("G_LSHR", low, right)


@lowers("G_SHL", "G_LSHR", "G_ASHR")
def _shift(b: Lowerer, node: Node) -> Node | None:
    source, amount = node.args
    if _is_odd_sized(node):
        return None
    if amount.op == CONSTANT:
        return shift_by_words(b, node.op, source, amount.value % node.type.bits)
    for bit in range((node.type.bits - 1).bit_length()):
        is_set = b.compare(NE, b.op("G_AND", amount, 1 << bit), 0)
        source = b.select(is_set, shift_by_words(b, node.op, source, 1 << bit), source)
    return source


@lowers("G_ICMP")
def _compare(b: Lowerer, node: Node) -> Node:
    condition, x, y = node.args[0].value, *node.args[1:]
    if _is_odd_sized(x):
        return b.compare(
            condition, *(b.extended(each, "G_SEXT" if condition & SIGNED else "G_ZEXT") for each in (x, y))
        )
    (low, high), (other_low, other_high) = _cut(b, x), _cut(b, y)
    by_low = b.compare(condition & ~SIGNED, low, other_low)
    if condition in (EQ, NE):
        return b.op("G_AND" if condition == EQ else "G_OR", by_low, b.compare(condition, high, other_high))
    is_tied = b.op("G_AND", b.compare(EQ, high, other_high), by_low)
    return b.op("G_OR", b.compare(condition & ~EQUAL, high, other_high), is_tied)


@lowers(*_PICKS_FIRST)
def _extreme(b: Lowerer, node: Node) -> Node | None:
    return None if _is_odd_sized(node) else b.select(b.compare(_PICKS_FIRST[node.op], *node.args), *node.args)


def sign_of(b: Lowerer, source: Node) -> Node:
    return b.merge([b.shift("G_ASHR", b.words(source)[-1], 31)] * source.type.words)


def negated_if(b: Lowerer, source: Node, sign: Node) -> Node:
    return b.op("G_SUB", b.op("G_XOR", source, sign), sign)


@lowers("G_ABS")
def _absolute(b: Lowerer, node: Node) -> Node | None:
    return None if _is_odd_sized(node) else negated_if(b, node.args[0], sign_of(b, node.args[0]))


@lowers("G_UADDSAT", "G_USUBSAT")
def _saturate_unsigned(b: Lowerer, node: Node) -> Node:
    x, y = node.args
    if node.op == "G_USUBSAT":
        return b.op("G_SUB", b.op("G_UMAX", x, y), y)
    return b.op("G_ADD", b.op("G_UMIN", x, b.invert(y)), y)


@lowers("G_SADDSAT", "G_SSUBSAT")
def _saturate_signed(b: Lowerer, node: Node) -> Node:
    (x, y), most = node.args, node.type.mask >> 1
    op = "G_ADD" if node.op == "G_SADDSAT" else "G_SUB"
    if _is_odd_sized(node):
        exact = b.op(op, b.extended(x, "G_SEXT"), b.extended(y, "G_SEXT"))
        return b.resize(b.op("G_SMIN", b.op("G_SMAX", exact, ~most), most), node.type)
    result = b.op(op, x, y)
    has_overflowed = b.op("G_XOR", b.compare(SLT if op == "G_ADD" else SGT, y, 0), b.compare(SLT, result, x))
    return b.select(has_overflowed, b.op("G_XOR", sign_of(b, result), ~most), result)


@lowers("G_CTPOP")
def _count_ones(b: Lowerer, node: Node) -> Node:
    total = b.dword(0)
    for word in b.words(node.args[0], "G_ZEXT"):
        total = b.op("G_ADD", b.op("G_CTPOP", word), total)
    return b.resize(total, node.type)


@lowers("G_CTLZ", "G_CTTZ", "G_CTLZ_ZERO_UNDEF", "G_CTTZ_ZERO_UNDEF")
def _count_zeros(b: Lowerer, node: Node) -> Node:
    """The instructions give -1 for a dword with no bit set, which an `or` keeps and a minimum ignores."""
    (source,), bits = node.args, node.type.bits
    if node.op.startswith("G_CTLZ"):
        op, words = "G_AMDGPU_FFBH_U32", b.words(b.shift("G_SHL", b.extended(source), -bits % 32))[::-1]
    else:
        op, words = "G_AMDGPU_FFBL_B32", b.words(source)
    count = b.op(op, words[0])
    for index, word in enumerate(words[1:], 1):
        count = b.op("G_UMIN", count, b.op("G_OR", b.op(op, word), 32 * index))
    return b.resize(count if node.op.endswith("UNDEF") else b.op("G_UMIN", count, bits), node.type)


@lowers("G_BSWAP", "G_BITREVERSE")
def _reverse(b: Lowerer, node: Node) -> Node:
    whole = b.merge([b.op(node.op, word) for word in reversed(b.words(node.args[0]))])
    return b.resize(b.shift("G_LSHR", whole, -node.type.bits % 32), node.type)


@lowers("G_FSHL", "G_FSHR")
def _funnel_shift(b: Lowerer, node: Node) -> Node:
    (high, low, amount), bits = node.args, node.type.bits
    is_left = node.op == "G_FSHL"
    if amount.op == CONSTANT and not amount.value % bits:
        return high if is_left else low
    if node.type is S32:
        if amount.op == CONSTANT or high is low:
            return b.op("G_FSHR", high, low, b.op("G_SUB", 0, amount) if high is low else -amount.value % 32)
        return b.op("G_FSHR", b.shift("G_LSHR", high, 1), b.op("G_FSHR", high, low, 1), b.invert(amount))
    if bits == 1:
        return high if is_left else low
    amount = b.resize(b.op("G_UREM", amount, bits), S32)
    rest = b.op("G_SUB", bits - 1, amount)
    if is_left:
        return b.op(
            "G_OR", b.shift("G_SHL", high, amount), b.shift("G_LSHR", b.shift("G_LSHR", low, 1), rest)
        )
    return b.op("G_OR", b.shift("G_SHL", b.shift("G_SHL", high, 1), rest), b.shift("G_LSHR", low, amount))
