"""Floating-point operations that take several instructions.

Division and square roots are correctly rounded unless the source allows less. Exponentials, logarithms,
powers and sines have the accuracy of the hardware's instructions, as with LLVM.
"""

from __future__ import annotations

import math

from wavesmith.compiler.generic.nodes import AFN, ARCP, CONSTANT, LOOSE, Node
from wavesmith.compiler.generic.types import (
    OEQ,
    OGE,
    OGT,
    OLE,
    OLT,
    ONE,
    ORD,
    S1,
    S16,
    S32,
    S64,
    ULE,
    UNO,
    float_bits,
    float_value,
)
from wavesmith.compiler.legalizing.lowering import Lowerer, lowers
from wavesmith.compiler.matching import is_float

_ZERO_OR_INFINITY, _FINITE_AND_NEGATIVE = 0x260, 0x18
_LEAST_NORMAL = 2.0**-126
_BASES = {"G_FEXP": math.e, "G_FEXP10": 10.0, "G_FLOG": math.e, "G_FLOG10": 10.0}
# The patterns of the halves in each class, from the signalling NaNs up. A negative class has the sign set.
_HALF_CLASSES = [(0x7C01, 0x7DFF), (0x7E00, 0x7FFF), (0xFC00, 0xFC00), (0x8400, 0xFBFF), (0x8001, 0x83FF)]
_HALF_CLASSES += [(0x8000, 0x8000), (0, 0), (1, 0x3FF), (0x400, 0x7BFF), (0x7C00, 0x7C00)]


def _minus_product(b: Lowerer, x: Node, y: Node, addend: Node | float) -> Node:
    return b.op("G_FMA", b.op("G_FNEG", x), y, addend)


def _scaled(b: Lowerer, x: Node, condition: Node, exponent: int) -> Node:
    return b.build("G_FLDEXP", x.type, [x, b.select(condition, b.dword(exponent), 0)])


@lowers("G_FDIV")
def _divide(b: Lowerer, node: Node) -> Node | None:
    (x, y), type = node.args, node.type
    if not b.machine.can("G_AMDGPU_RCP", type):
        return None
    if type is not S64 and (node.flags & AFN or (type is S16 and node.flags & ARCP)):
        reciprocal = b.op("G_AMDGPU_RCP", y, flags=node.flags)
        return reciprocal if is_float(x, 1.0) else b.op("G_FMUL", x, reciprocal, flags=node.flags)
    if type is S32 and node.flags & LOOSE:
        ratio = b.op("G_FMUL", b.op("G_FREXP_MANTISSA", x), b.op("G_AMDGPU_RCP", b.op("G_FREXP_MANTISSA", y)))
        return b.op(
            "G_FLDEXP", ratio, b.op("G_SUB", b.op("G_FREXP_EXPONENT", x), b.op("G_FREXP_EXPONENT", y))
        )
    if type is S16:
        numerator, denominator = b.cast("G_FPEXT", S32, x), b.cast("G_FPEXT", S32, y)
        reciprocal = b.op("G_AMDGPU_RCP", denominator)
        rough = b.op("G_FMUL", numerator, reciprocal)
        quotient = b.op("G_FMA", _minus_product(b, denominator, rough, numerator), reciprocal, rough)
        return b.op("G_AMDGPU_DIV_FIXUP", b.cast("G_FPTRUNC", S16, quotient), y, x)
    denominator, numerator = b.op("G_AMDGPU_DIV_SCALE", y, y, x), b.op("G_AMDGPU_DIV_SCALE", x, y, x)
    is_scaled, reciprocal = b.cast("G_SECOND_RESULT", S1, numerator), b.op("G_AMDGPU_RCP", denominator)
    if type is S32:
        quotient = b.build("G_AMDGPU_DIV_REFINE", S32, [numerator, denominator, reciprocal, is_scaled])
    else:
        for _ in range(2):
            reciprocal = b.op(
                "G_FMA", reciprocal, _minus_product(b, denominator, reciprocal, 1.0), reciprocal
            )
        rough = b.op("G_FMUL", numerator, reciprocal)
        rest = _minus_product(b, denominator, rough, numerator)
        quotient = b.build("G_AMDGPU_DIV_FMAS", type, [rest, reciprocal, rough, is_scaled])
    return b.op("G_AMDGPU_DIV_FIXUP", quotient, y, x)


@lowers("G_FSQRT")
def _square_root(b: Lowerer, node: Node) -> Node | None:
    (x,), type = node.args, node.type
    if type is S64:
        return _double_square_root(b, x)
    if type is S16 or node.flags & AFN or (node.flags & LOOSE and b.function.kernel.flushes_f32):
        return b.op("G_AMDGPU_SQRT", x, flags=node.flags) if b.machine.can("G_AMDGPU_SQRT", type) else None
    # Scaling keeps the source and the residuals below out of the denormals.
    is_small = b.compare(OLT, x, 2.0**-64)
    x = _scaled(b, x, is_small, 64)
    root = b.op("G_AMDGPU_SQRT", x)
    if not node.flags & LOOSE:
        below, above = b.op("G_ADD", root, -1), b.op("G_ADD", root, 1)
        is_high = b.compare(OLE, _minus_product(b, below, root, x), 0.0)
        is_low = b.compare(OGT, _minus_product(b, above, root, x), 0.0)
        root = b.select(is_low, above, b.select(is_high, below, root))
    return _scaled(b, root, is_small, -32)


def _double_square_root(b: Lowerer, x: Node) -> Node:
    """Goldschmidt's iteration."""
    is_small = b.compare(OLT, x, 2.0**-767)
    x = _scaled(b, x, is_small, 256)
    inverse = b.op("G_AMDGPU_RSQ", x)
    root, half = b.op("G_FMUL", x, inverse), b.op("G_FMUL", inverse, 0.5)
    error = _minus_product(b, half, root, 0.5)
    root, half = b.op("G_FMA", root, error, root), b.op("G_FMA", half, error, half)
    for _ in range(2):
        root = b.op("G_FMA", _minus_product(b, root, root, x), half, root)
    is_own_root = b.build("G_IS_FPCLASS", S1, [x, b.dword(_ZERO_OR_INFINITY)])
    return b.select(is_own_root, x, _scaled(b, root, is_small, -128))


@lowers("G_FMA")
def _half_fma(b: Lowerer, node: Node) -> Node:
    """A double holds every bit that could decide the rounding of a half."""
    return b.cast("G_FPTRUNC", S16, b.op("G_FMA", *(b.cast("G_FPEXT", S64, arg) for arg in node.args)))


@lowers("G_INTRINSIC_ROUND")
def _round(b: Lowerer, node: Node) -> Node:
    (x,) = node.args
    whole = b.op("G_INTRINSIC_TRUNC", x)
    is_far = b.compare(OGE, b.op("G_FABS", b.op("G_FSUB", x, whole)), 0.5)
    return b.op("G_FADD", whole, b.op("G_FCOPYSIGN", b.select(is_far, b.number(x.type, 1.0), 0.0), x))


@lowers("G_FMINIMUM", "G_FMAXIMUM")
def _extreme_or_nan(b: Lowerer, node: Node) -> Node:
    extreme = b.op(node.op.replace("IMUM", "NUM"), *node.args)
    return b.select(b.compare(UNO, *node.args), math.nan, extreme)


@lowers("G_FMINIMUMNUM", "G_FMAXIMUMNUM")
def _extreme_number(b: Lowerer, node: Node) -> Node:
    return b.op(node.op.replace("IMUM", ""), *(b.op("G_FCANONICALIZE", arg) for arg in node.args))


@lowers("G_IS_FPCLASS")
def _half_class(b: Lowerer, node: Node) -> Node | None:
    x, classes = node.args
    if classes.op != CONSTANT:
        return None
    found = b.constant(S1, 0)
    for bit, (first, last) in enumerate(_HALF_CLASSES):
        if classes.value >> bit & 1:
            pattern = b.op("G_AND", b.extended(x), 0x7FFF if bit < 2 else 0xFFFF)
            found = b.op("G_OR", b.compare(ULE, b.op("G_ADD", pattern, -first), last - first), found)
    return found


@lowers("G_AMDGPU_RSQ_CLAMP", "int_amdgcn_rsq_clamp")
def _clamped_rsq(b: Lowerer, node: Node) -> Node:
    most = float_value(float_bits(math.inf, node.type.bits) - 1, node.type.bits)
    return b.op("G_FMAXNUM", b.op("G_FMINNUM", b.op("G_AMDGPU_RSQ", *node.args), most), -most)


@lowers("G_AMDGPU_LDEXP", "int_amdgcn_ldexp")
def _half_ldexp(b: Lowerer, node: Node) -> Node:
    return b.build("G_FLDEXP", node.type, node.args)


def _keeps_denormals(b: Lowerer, node: Node) -> bool:
    """The transcendental instructions flush them in every mode."""
    return not (b.function.kernel.flushes_f32 or node.flags & AFN)


def _in_two_parts(number: float) -> tuple[float, float]:
    head = float_value(float_bits(number, 32), 32)
    return head, number - head


@lowers("G_FEXP2")
def _power_of_two(b: Lowerer, node: Node) -> Node | None:
    (x,) = node.args
    if node.type is not S32 or not _keeps_denormals(b, node):
        return b.op("G_AMDGPU_EXP2", x) if b.machine.can("G_AMDGPU_EXP2", node.type) else None
    is_small = b.compare(OLT, x, -126.0)
    raised = b.op("G_FADD", x, b.select(is_small, b.number(S32, 64.0), 0.0))
    return _scaled(b, b.op("G_AMDGPU_EXP2", raised), is_small, -64)


@lowers("G_FEXP", "G_FEXP10")
def _exponential(b: Lowerer, node: Node) -> Node | None:
    (x,), scale = node.args, math.log2(_BASES[node.op])
    if node.type is not S32:
        return None
    head, tail = _in_two_parts(scale)
    product = b.op("G_FMUL", x, head)
    if node.flags & AFN:
        return b.op("G_FEXP2", product, flags=node.flags)
    lost = b.op("G_FMA", x, tail, b.op("G_FMA", x, head, b.op("G_FNEG", product)))
    whole = b.op("G_FRINT", product)
    power = b.op("G_AMDGPU_EXP2", b.op("G_FADD", b.op("G_FSUB", product, whole), lost))
    result = b.op("G_FLDEXP", power, b.cast("G_FPTOSI", S32, whole))
    result = b.select(b.compare(OLT, x, -151 / scale), 0.0, result)
    return b.select(b.compare(OGT, x, 129 / scale), math.inf, result)


@lowers("G_FLOG2")
def _binary_logarithm(b: Lowerer, node: Node) -> Node | None:
    (x,) = node.args
    if node.type is not S32 or not _keeps_denormals(b, node):
        return b.op("G_AMDGPU_LOG2", x) if b.machine.can("G_AMDGPU_LOG2", node.type) else None
    is_small = b.compare(OLT, x, _LEAST_NORMAL)
    logarithm = b.op("G_AMDGPU_LOG2", _scaled(b, x, is_small, 32))
    return b.op("G_FSUB", logarithm, b.select(is_small, b.number(S32, 32.0), 0.0))


@lowers("G_FLOG", "G_FLOG10")
def _logarithm(b: Lowerer, node: Node) -> Node | None:
    if node.type is not S32:
        return None
    head, tail = _in_two_parts(math.log(2, _BASES[node.op]))
    binary = b.op("G_FLOG2", *node.args, flags=node.flags)
    if node.flags & AFN:
        return b.op("G_FMUL", binary, head)
    precise = b.op("G_FMA", binary, head, b.op("G_FMUL", binary, tail))
    return b.select(b.compare(OLT, b.op("G_FABS", binary), math.inf), precise, binary)


@lowers("G_FPOW")
def _power(b: Lowerer, node: Node) -> Node | None:
    if node.type is not S32:
        return None
    base, exponent = node.args
    size, half = b.op("G_FABS", base), b.op("G_FMUL", exponent, 0.5)
    product = b.op("G_FMUL", b.op("G_FLOG2", size, flags=node.flags), exponent)
    is_one = b.op("G_OR", b.compare(OEQ, size, 1.0), b.compare(OEQ, exponent, 0.0))
    is_one = b.op(
        "G_AND", is_one, b.op("G_OR", b.compare(ORD, exponent, exponent), b.compare(OEQ, base, 1.0))
    )
    power = b.select(is_one, 1.0, b.op("G_FEXP2", product, flags=node.flags))
    is_fraction = b.compare(ONE, b.op("G_INTRINSIC_TRUNC", exponent), exponent)
    is_odd = b.op("G_AND", b.invert(is_fraction), b.compare(ONE, b.op("G_INTRINSIC_TRUNC", half), half))
    is_negative = b.build("G_IS_FPCLASS", S1, [base, b.dword(_FINITE_AND_NEGATIVE)])
    power = b.select(is_odd, b.op("G_FCOPYSIGN", power, base), power)
    return b.select(b.op("G_AND", is_negative, is_fraction), math.nan, power)


@lowers("G_FSIN", "G_FCOS")
def _sine(b: Lowerer, node: Node) -> Node | None:
    if node.type is not S32:
        return None
    turns = b.op("G_FMUL", node.args[0], 0.5 / math.pi)
    if not b.machine.has("reduces_angles"):
        turns = b.op("G_AMDGPU_FRACT", turns)
    return b.op("G_AMDGPU_SIN" if node.op == "G_FSIN" else "G_AMDGPU_COS", turns)
