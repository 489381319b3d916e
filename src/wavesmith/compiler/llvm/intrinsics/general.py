"""The intrinsics of every target that need logic."""

from __future__ import annotations

from wavesmith.compiler.generic.known_bits import is_never_signalling
from wavesmith.compiler.generic.nodes import (
    CONSTANT,
    CONTRACT,
    NNAN,
    Node,
    Unsupported,
)
from wavesmith.compiler.generic.types import (
    EQ,
    FLOAT_CONDITIONS,
    NE,
    S1,
    S32,
    S64,
    SLT,
    ULT,
)
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.intrinsics.calls import Call, expands
from wavesmith.compiler.llvm.values import Value


@expands("expect", "expect.with.probability", "ssa.copy", "arithmetic.fence", "annotation", "ptr.annotation")
@expands("launder.invariant.group", "strip.invariant.group")
def _identity(builder: Environment, call: Call) -> Value:
    return call.args[0]


@expands("is.constant", "invariant.start")
def _nothing_known(builder: Environment, call: Call) -> Node:
    return builder.constant(call.result.low, 0)


@expands("fmuladd")
def _multiply_add(builder: Environment, call: Call) -> Node:
    a, b, c = call.args
    if a.type.element is S64 or builder.machine.has("fast_fma"):
        return builder.op("G_FMA", a, b, c, flags=call.flags)
    flags = call.flags | CONTRACT
    return builder.op("G_FADD", builder.op("G_FMUL", a, b, flags=flags), c, flags=flags)


@expands("minnum", "maxnum")
def _extreme_number(builder: Environment, call: Call) -> Node:
    """In IEEE mode the instructions give a NaN for a signalling one, where the other operand is wanted."""
    args = call.args
    if not call.flags & NNAN and builder.kernel.has_ieee_mode and builder.machine.has("ieee_mode"):
        args = [
            arg if is_never_signalling(arg, follows_phis=False) else builder.op("G_FCANONICALIZE", arg)
            for arg in args
        ]
    return builder.build(builder.machine.intrinsics[call.name], call.result.low, args, None, call.flags)


@expands("ctlz", "cttz")
def _count_zeros(builder: Environment, call: Call) -> Node:
    source, zero_is_poison = call.args
    return builder.op(f"G_{call.name.upper()}{'_ZERO_UNDEF' if zero_is_poison.value else ''}", source)


@expands("scmp", "ucmp")
def _three_way(builder: Environment, call: Call) -> Node:
    a, b = call.args
    less = SLT if call.name == "scmp" else ULT
    is_greater = builder.resize(builder.compare(less, b, a), call.result.low)
    return builder.select(builder.compare(less, a, b), -1, is_greater)


@expands(*(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")))
def _with_overflow(builder: Environment, call: Call) -> Value:
    a, b = call.args
    is_signed, name = call.name[0] == "s", call.name[1:4]
    result = builder.op("G_" + name.upper(), a, b)
    if name == "mul":
        expected = builder.shift("G_ASHR", result, a.type.element.bits - 1) if is_signed else 0
        return [
            result,
            builder.compare(NE, builder.op("G_SMULH" if is_signed else "G_UMULH", a, b), expected),
        ]
    if not is_signed:
        return [result, builder.compare(ULT, result, a) if name == "add" else builder.compare(ULT, a, b)]
    should_fall = builder.compare(SLT, b, 0) if name == "add" else builder.compare(SLT, 0, b)
    return [result, builder.op("G_XOR", builder.compare(SLT, result, a), should_fall)]


_REDUCTIONS = {
    name: "G_" + name.upper()
    for name in ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin", "fadd", "fmul"]
}
_REDUCTIONS |= {"fmax": "G_FMAXNUM", "fmin": "G_FMINNUM", "fmaximum": "G_FMAXIMUM", "fminimum": "G_FMINIMUM"}


@expands(*("vector.reduce." + name for name in _REDUCTIONS))
def _reduce(builder: Environment, call: Call) -> Node:
    total, *rest = *call.args[:-1], *builder.elements(call.args[-1])
    for element in rest:
        total = builder.op(_REDUCTIONS[call.name.rpartition(".")[2]], total, element, flags=call.flags)
    return total


@expands("frexp")
def _split_float(builder: Environment, call: Call) -> Value:
    (source,) = call.args
    exponent = builder.cast("G_FREXP_EXPONENT", source.type.with_element(S32), source)
    return [
        builder.op("G_FREXP_MANTISSA", source),
        builder.resize(exponent, call.result.fields[1].low, "G_SEXT"),
    ]


@expands("ldexp")
def _scale_float(builder: Environment, call: Call) -> Node:
    source, exponent = call.args
    if exponent.type.element.bits > 32:
        exponent = builder.op("G_SMIN", builder.op("G_SMAX", exponent, -0x8000), 0x7FFF)
    exponent = builder.resize(exponent, source.type.with_element(S32), "G_SEXT")
    return builder.build("G_FLDEXP", source.type, [source, exponent], None, call.flags)


@expands("modf")
def _split_fraction(builder: Environment, call: Call) -> Value:
    (source,) = call.args
    whole = builder.op("G_INTRINSIC_TRUNC", source)
    is_infinite = builder.compare(FLOAT_CONDITIONS["oeq"], builder.op("G_FABS", source), float("inf"))
    fraction = builder.select(is_infinite, 0, builder.op("G_FSUB", source, whole))
    return [builder.op("G_FCOPYSIGN", fraction, source), whole]


@expands("sincos")
def _sine_and_cosine(builder: Environment, call: Call) -> Value:
    return [builder.op(op, *call.args, flags=call.flags) for op in ("G_FSIN", "G_FCOS")]


@expands("lround", "llround", "lrint", "llrint")
def _round_to_integer(builder: Environment, call: Call) -> Node:
    rounded = builder.op("G_INTRINSIC_ROUND" if call.name.endswith("round") else "G_FRINT", *call.args)
    return builder.cast("G_FPTOSI", call.result.low, rounded)


@expands("powi")
def _integer_power(builder: Environment, call: Call) -> Node:
    base, exponent = call.args
    if exponent.op != CONSTANT:
        raise Unsupported("`llvm.powi` with an exponent that is not constant is not supported")
    power = exponent.type.signed(exponent.value)
    result = builder.number(base.type, 1.0)
    for bit in f"{abs(power):b}":
        result = builder.op("G_FMUL", result, result, flags=call.flags)
        if bit == "1":
            result = builder.op("G_FMUL", result, base, flags=call.flags)
    return builder.op("G_FDIV", 1.0, result, flags=call.flags) if power < 0 else result


@expands("ushl.sat", "sshl.sat")
def _shift_saturating(builder: Environment, call: Call) -> Node:
    source, amount = call.args
    shifted, most = builder.shift("G_SHL", source, amount), source.type.element.mask
    if call.name == "ushl.sat":
        return builder.select(
            builder.compare(EQ, builder.shift("G_LSHR", shifted, amount), source), shifted, most
        )
    limit = builder.op("G_XOR", builder.shift("G_ASHR", source, most.bit_length() - 1), most >> 1)
    return builder.select(
        builder.compare(EQ, builder.shift("G_ASHR", shifted, amount), source), shifted, limit
    )


@expands("experimental.cttz.elts")
def _count_zero_elements(builder: Environment, call: Call) -> Node:
    elements = builder.elements(call.args[0])
    count = builder.constant(call.result.low, len(elements))
    for index, element in reversed(list(enumerate(elements))):
        count = builder.select(
            element if element.type is S1 else builder.compare(NE, element, 0), index, count
        )
    return count
