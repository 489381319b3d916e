"""The divisions that need a loop: `frem`, which is exact, and those of integers beyond 64 bits."""

from __future__ import annotations

import math

from wavesmith.compiler.generic.nodes import Node
from wavesmith.compiler.generic.types import NE, OGE, OGT, OLT, S16, S32, UGE
from wavesmith.compiler.llvm.environment import Environment

# Few enough that a quotient of this many bits is off by one at most.
_BITS_EACH_ROUND = {32: 20, 64: 49}


def remainder(b: Environment, x: Node, y: Node) -> Node:
    """Each round takes some bits off the dividend."""
    type = x.type
    if type.count:
        pairs = zip(b.elements(x), b.elements(y), strict=True)
        return b.build("G_BUILD_VECTOR", type, [remainder(b, *pair) for pair in pairs])
    if type is S16:
        return b.cast("G_FPTRUNC", S16, remainder(b, b.cast("G_FPEXT", S32, x), b.cast("G_FPEXT", S32, y)))
    size, divisor = b.op("G_FABS", x), b.op("G_FABS", y)
    is_defined = b.op("G_AND", b.compare(OLT, size, math.inf), b.compare(OGT, divisor, 0.0))
    start = b.select(is_defined, size, math.nan)
    test, step, after = (b.function.new_block() for _ in range(3))
    b.jump(test)
    b.block = test
    rest = b.phi(type, [start])
    b.jump(step, after, condition=b.compare(OGE, rest, divisor))

    b.block = step
    gap = b.op("G_SUB", *(b.cast("G_FREXP_EXPONENT", S32, each) for each in (rest, divisor)))
    scale = b.op("G_SMAX", b.op("G_ADD", gap, -_BITS_EACH_ROUND[type.bits]), 0)
    scaled = b.build("G_FLDEXP", type, [divisor, scale])
    times = b.op("G_INTRINSIC_TRUNC", b.op("G_FDIV", rest, scaled))
    left = b.op("G_FMA", b.op("G_FNEG", times), scaled, rest)
    rest.args.append(b.select(b.compare(OLT, left, 0.0), b.op("G_FADD", left, scaled), left))
    b.jump(test)

    b.block = after
    return b.op("G_FCOPYSIGN", rest, x)


def long_division(b: Environment, word: str, x: Node, y: Node) -> Node:
    """A bit in each round. The dividend moves out at the top as the quotient moves in at the bottom."""
    type = x.type
    if word[0] == "s":
        sign = b.shift("G_ASHR", x if word == "srem" else b.op("G_XOR", x, y), type.bits - 1)
        size = long_division(b, "u" + word[1:], b.op("G_ABS", x), b.op("G_ABS", y))
        return b.op("G_SUB", b.op("G_XOR", size, sign), sign)
    loop, after = b.function.new_block(), b.function.new_block()
    b.jump(loop)
    b.block = loop
    bits, rest = b.phi(type, [x]), b.phi(type, [b.constant(type, 0)])
    count = b.phi(S32, [b.constant(S32, type.bits)])
    doubled = b.op("G_OR", b.shift("G_SHL", rest, 1), b.shift("G_LSHR", bits, type.bits - 1))
    goes_in = b.compare(UGE, doubled, y)
    rest.args.append(b.select(goes_in, b.op("G_SUB", doubled, y), doubled))
    bits.args.append(b.op("G_OR", b.shift("G_SHL", bits, 1), b.resize(goes_in, type)))
    count.args.append(b.op("G_ADD", count, -1))
    b.jump(loop, after, condition=b.compare(NE, count.args[1], 0))
    b.block = after
    return bits.args[1] if word == "udiv" else rest.args[1]
