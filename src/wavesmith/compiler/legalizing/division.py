"""Integer division: by a constant with a multiplication, and otherwise from a floating-point reciprocal.

A quotient and a remainder of the same numbers share their work, since the builder shares equal nodes.
"""

from __future__ import annotations

from wavesmith.compiler.generic.known_bits import is_non_negative, largest, signed_width
from wavesmith.compiler.generic.nodes import CONSTANT, Node
from wavesmith.compiler.generic.types import S32, S64, UGE
from wavesmith.compiler.legalizing.integers import negated_if, sign_of
from wavesmith.compiler.legalizing.lowering import Lowerer, lowers

# A little under 2**32 and 2**64, so that the estimate of a reciprocal is never too large.
_UNDER_2_32, _UNDER_2_64 = float(2**32 - 2**9), float(2**64 - 2**42)


@lowers("G_UDIV", "G_UREM")
def _unsigned(b: Lowerer, node: Node) -> Node | None:
    (x, y), type = node.args, node.type
    if type not in (S32, S64):
        return None
    if type is S64 and not (largest(x) | largest(y)) >> 32:
        return b.pair(b.op(node.op, b.word(x, 0), b.word(y, 0)), 0)
    if y.op == CONSTANT and y.value:
        if node.op == "G_UREM" and y.value.bit_count() == 1:
            return b.op("G_AND", x, y.value - 1)
        quotient = _by_constant(b, x, y.value)
        return quotient if node.op == "G_UDIV" else b.op("G_SUB", x, b.op("G_MUL", quotient, y))
    # Each of Newton's steps doubles the bits that are right. The quotient is then at most 2 too small.
    inverse = _estimate(b, y)
    for _ in range(type.words):
        error = b.op("G_MUL", b.op("G_SUB", 0, y), inverse)
        inverse = b.op("G_ADD", inverse, b.op("G_UMULH", inverse, error))
    quotient = b.op("G_UMULH", x, inverse)
    rest = b.op("G_SUB", x, b.op("G_MUL", quotient, y))
    for _ in range(2):
        is_short, less = b.compare(UGE, rest, y), b.op("G_SUB", rest, y)
        if type is S32 and not node.divergent:
            quotient = b.select(is_short, b.op("G_ADD", quotient, 1), quotient)
        else:
            quotient = b.op("G_ADD", quotient, b.resize(is_short, type))
        rest = b.op("G_UMIN", rest, less) if type is S32 else b.select(is_short, less, rest)
    return quotient if node.op == "G_UDIV" else rest


def _estimate(b: Lowerer, divisor: Node) -> Node:
    floats = [b.cast("G_UITOFP", S32, word) for word in b.words(divisor)]
    if len(floats) == 1:
        parts = [b.op("G_FMUL", b.op("G_AMDGPU_RCP_IFLAG", floats[0]), _UNDER_2_32)]
    else:
        scaled = b.op(
            "G_FMUL", b.op("G_AMDGPU_RCP", b.op("G_FMA", floats[1], 2.0**32, floats[0])), _UNDER_2_64
        )
        high = b.op("G_INTRINSIC_TRUNC", b.op("G_FMUL", scaled, 2.0**-32))
        parts = [b.op("G_FMA", high, -(2.0**32), scaled), high]
    words = [b.cast("G_FPTOUI", S32, part) for part in parts]
    if not divisor.divergent and b.machine.has("scalar_high_products"):
        words = [b.op("G_AMDGPU_TO_SCALAR", word) for word in words]
    return b.merge(words)


def _magic(divisor: int, bits: int, most: int) -> tuple[int, int]:
    """The smallest m and s for which x * m >> bits + s is x // divisor, for every x up to `most`."""
    shift = 0
    while True:
        factor = -(-(1 << bits + shift) // divisor)
        if (factor * divisor - (1 << bits + shift)) * most < 1 << bits + shift:
            return factor, shift
        shift += 1


def _by_constant(b: Lowerer, x: Node, divisor: int) -> Node:
    """After Granlund and Montgomery (PLDI 1994)."""
    bits, zeros = x.type.bits, (divisor & -divisor).bit_length() - 1
    if divisor == 1 << zeros:
        return b.shift("G_LSHR", x, zeros)
    factor, shift = _magic(divisor, bits, largest(x))
    if not factor >> bits:
        return b.shift("G_LSHR", b.op("G_UMULH", x, factor), shift)
    if zeros:
        return _by_constant(b, b.shift("G_LSHR", x, zeros), divisor >> zeros)
    high = b.op("G_UMULH", x, factor)
    return b.shift("G_LSHR", b.op("G_ADD", b.shift("G_LSHR", b.op("G_SUB", x, high), 1), high), shift - 1)


@lowers("G_SDIV", "G_SREM")
def _signed(b: Lowerer, node: Node) -> Node | None:
    (x, y), type = node.args, node.type
    unsigned = "G_UDIV" if node.op == "G_SDIV" else "G_UREM"
    if type not in (S32, S64):
        return None
    if is_non_negative(x) and is_non_negative(y):
        return b.op(unsigned, x, y)
    if type is S64 and signed_width(x) < 32 and signed_width(y) <= 32:
        return b.resize(b.op(node.op, b.word(x, 0), b.word(y, 0)), S64, "G_SEXT")
    if y.op == CONSTANT and y.value:
        quotient = _signed_by_constant(b, x, abs(type.signed(y.value)))
        if node.op == "G_SREM":
            return b.op("G_SUB", x, b.op("G_MUL", quotient, abs(type.signed(y.value))))
        return quotient if is_non_negative(y) else b.op("G_SUB", 0, quotient)
    sign = sign_of(b, x) if node.op == "G_SREM" else sign_of(b, b.op("G_XOR", x, y))
    return negated_if(b, b.op(unsigned, b.op("G_ABS", x), b.op("G_ABS", y)), sign)


def _signed_by_constant(b: Lowerer, x: Node, divisor: int) -> Node:
    bits = x.type.bits
    if divisor == 1:
        return x
    if divisor.bit_count() == 1:
        shift = divisor.bit_length() - 1
        return b.shift("G_ASHR", b.op("G_ADD", x, b.shift("G_LSHR", sign_of(b, x), bits - shift)), shift)
    factor, shift = _magic(divisor, bits, 1 << bits - 1)
    high = b.op("G_SMULH", x, factor)
    if factor >> bits - 1:
        high = b.op("G_ADD", high, x)
    return b.op("G_ADD", b.shift("G_ASHR", high, shift), b.shift("G_LSHR", x, bits - 1))
