"""`frem`, which is exact and so needs a loop: each round takes some bits off the dividend."""

from __future__ import annotations

import math

from wavesmith.compiler.generic.nodes import Node
from wavesmith.compiler.generic.types import OGE, OGT, OLT, S16, S32
from wavesmith.compiler.llvm.environment import Environment

# Few enough that a quotient of this many bits is off by one at most.
_BITS_EACH_ROUND = {32: 20, 64: 49}


def remainder(b: Environment, x: Node, y: Node) -> Node:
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
