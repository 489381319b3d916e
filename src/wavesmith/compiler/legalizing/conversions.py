"""Conversions between numbers that no one instruction does. Each rounds once."""

from __future__ import annotations

from wavesmith.compiler.generic.known_bits import largest, signed_width
from wavesmith.compiler.generic.nodes import Node
from wavesmith.compiler.generic.types import OGE, OGT, ONE, S16, S32, S64, UNO, inverse
from wavesmith.compiler.legalizing.integers import negated_if
from wavesmith.compiler.legalizing.lowering import Lowerer, lowers

_QUIET_BIT = 0x400000


@lowers("G_FPEXT")
def _half_to_double(b: Lowerer, node: Node) -> Node:
    return b.cast("G_FPEXT", S64, b.cast("G_FPEXT", S32, node.args[0]))


@lowers("G_FPTRUNC")
def _double_to_half(b: Lowerer, node: Node) -> Node:
    return b.cast("G_FPTRUNC", S16, b.cast("G_FPTRUNC_ODD", S32, node.args[0]))


@lowers("G_FPTRUNC_ODD")
def _round_to_odd(b: Lowerer, node: Node) -> Node:
    (x,) = node.args
    nearest = b.cast("G_FPTRUNC", S32, x)
    back = b.cast("G_FPEXT", S64, nearest)
    went_outward = b.compare(OGT, b.op("G_FABS", back), b.op("G_FABS", x))
    odd = b.op("G_OR", b.op("G_SUB", nearest, b.resize(went_outward, S32)), 1)
    return b.select(b.compare(ONE, back, x), odd, nearest)


@lowers("G_FPTRUNC_BF16")
def _float_to_bfloat(b: Lowerer, node: Node) -> Node:
    (x,) = node.args
    last_kept = b.op("G_AND", b.shift("G_LSHR", x, 16), 1)
    rounded = b.op("G_ADD", b.op("G_ADD", x, last_kept), 0x7FFF)
    return b.field(b.select(b.compare(UNO, x, x), b.op("G_OR", x, _QUIET_BIT), rounded), 16, S16)


@lowers("G_UITOFP", "G_SITOFP")
def _from_integer(b: Lowerer, node: Node) -> Node | None:
    (x,), op, type = node.args, node.op, node.type
    is_signed = op == "G_SITOFP"
    if x.type.bits % 32:
        return b.cast(op, type, b.extended(x, "G_SEXT" if is_signed else "G_ZEXT"))
    if type is S16:  # a float is exact up to where a half overflows
        return b.cast("G_FPTRUNC", S16, b.cast(op, S32, x))
    if x.type is not S64:
        return None
    low, high = b.halves(x)
    if not largest(x) >> 32 or (is_signed and signed_width(x) <= 32):
        return b.cast(op if largest(x) >> 32 else "G_UITOFP", type, low)
    if type is S64:
        return b.op("G_FMA", b.cast(op, S64, high), 2.0**32, b.cast("G_UITOFP", S64, low))
    # The significant bits move to the upper dword, whose last bit then stands for all that is below it.
    if is_signed:
        most = b.op("G_ADD", b.shift("G_ASHR", b.op("G_XOR", low, high), 31), 32)
        distance = b.op("G_UMIN", b.op("G_ADD", b.op("G_AMDGPU_SFFBH", high), -1), most)
    else:
        distance = b.op("G_UMIN", b.op("G_AMDGPU_FFBH_U32", high), 32)
    low, high = b.halves(b.shift("G_SHL", x, distance))
    rounded = b.cast(op, S32, b.op("G_OR", high, b.op("G_UMIN", low, 1)))
    return b.op("G_FLDEXP", rounded, b.op("G_SUB", 32, distance))


@lowers("G_FPTOUI", "G_FPTOSI")
def _to_integer(b: Lowerer, node: Node) -> Node | None:
    (x,), op, type = node.args, node.op, node.type
    is_signed = op == "G_FPTOSI"
    if x.type is S16:
        narrow = b.cast(op, S32, b.cast("G_FPEXT", S32, x))
        return b.resize(narrow, type, "G_SEXT" if is_signed else "G_ZEXT")
    if type.bits > 64:
        return None
    if type is not S64:
        return b.resize(b.cast(op, S32 if type.bits < 32 else S64, x), type)
    whole = b.op("G_INTRINSIC_TRUNC", x)
    if is_signed and x.type is S32:  # a float cannot hold the lower dword of a negative number
        sign = b.shift("G_ASHR", x, 31)
        return negated_if(b, _whole_to_dwords(b, b.op("G_FABS", whole), "G_FPTOUI"), b.pair(sign, sign))
    return _whole_to_dwords(b, whole, op)


def _whole_to_dwords(b: Lowerer, whole: Node, op: str) -> Node:
    high = b.op("G_FFLOOR", b.op("G_FMUL", whole, 2.0**-32))
    low = b.op("G_FMA", high, -(2.0**32), whole)
    return b.pair(b.cast("G_FPTOUI", S32, low), b.cast(op, S32, high))


@lowers("G_FPTOUI_SAT", "G_FPTOSI_SAT")
def _to_integer_saturating(b: Lowerer, node: Node) -> Node | None:
    (x,), op, type = node.args, node.op, node.type
    is_signed = op == "G_FPTOSI_SAT"
    most = type.mask >> is_signed
    least = ~most if is_signed else 0
    if x.type is S16:
        return b.cast(op, type, b.cast("G_FPEXT", S32, x))
    if type.bits < 32:
        wide = b.cast("G_FPTOSI_SAT", S32, x)
        return b.resize(b.op("G_SMIN", b.op("G_SMAX", wide, least), most), type)
    if type.bits > 64:
        return None
    result = b.cast(op.removesuffix("_SAT"), type, x)
    result = b.select(b.compare(OGE, x, float(most + 1)), most, result)
    result = b.select(b.compare(inverse(OGE), x, float(least)), least, result)
    return b.select(b.compare(UNO, x, x), 0, result) if is_signed else result
