"""Calls of intrinsics. The description declares most; those that need logic are here."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from wavesmith.compiler.generic.known_bits import is_never_signalling
from wavesmith.compiler.generic.nodes import (
    BUFFER,
    CONSTANT,
    CONTRACT,
    LOCAL,
    NNAN,
    PRIVATE,
    Access,
    Node,
    Unsupported,
)
from wavesmith.compiler.generic.types import (
    EQ,
    FLOAT_CONDITIONS,
    INTEGER_CONDITIONS,
    NE,
    S1,
    S16,
    S32,
    S64,
    SLT,
    ULT,
    Type,
    scalar,
    vector,
)
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.memory import transfer
from wavesmith.compiler.llvm.tokens import IRType
from wavesmith.compiler.llvm.values import Value, ValueReader


class Argument(NamedTuple):
    type: IRType
    value: Value
    root: tuple[str, bool] | None
    align: int
    copied: IRType | None  # passed `byval`

    def place(self, is_volatile: bool = False) -> tuple[Node, Access]:
        access = Access(self.type.space, 0, self.align or 1, *(self.root or ("", False)))
        return self.value, access._replace(is_volatile=is_volatile, is_invariant=access.space == 4)


class Call(NamedTuple):
    name: str  # without `llvm.` and the types that end it
    result: IRType
    arguments: list[Argument]
    flags: int

    @property
    def args(self) -> list[Node]:
        return [argument.value for argument in self.arguments]


Expansion = Callable[[Environment, Call], Value]
_EXPANSIONS: dict[str, Expansion] = {}
_LLVM_PREDICATES = list(FLOAT_CONDITIONS.values()) + [None] * 16
_LLVM_PREDICATES += [
    INTEGER_CONDITIONS[name] for name in ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
]

# These only inform the optimizer or the debugger, and their arguments are not even read.
HINTS = (
    *("@llvm.dbg.", "@llvm.lifetime.", "@llvm.assume", "@llvm.experimental.noalias.scope.decl"),
    *("@llvm.donothing", "@llvm.sideeffect", "@llvm.prefetch", "@llvm.invariant.end", "@llvm.fake.use"),
    *(
        "@llvm.var.annotation",
        "@llvm.pseudoprobe",
        "@llvm.amdgcn.iglp.opt",
        "@llvm.amdgcn.sched.group.barrier",
    ),
)


def _expands(*names: str) -> Callable[[Expansion], Expansion]:
    def register(expansion: Expansion) -> Expansion:
        _EXPANSIONS.update(dict.fromkeys(names, expansion))
        return expansion

    return register


def call_intrinsic(reader: ValueReader, full_name: str, call: Call) -> Value:
    builder = reader.builder
    declared = builder.machine.intrinsics
    name = full_name.removeprefix("llvm.")
    while name not in _EXPANSIONS and name not in declared:
        name, _, suffix = name.rpartition(".")
        if not name or not (suffix[-1:].isdigit() or suffix.endswith("s")):
            raise Unsupported(f"the intrinsic `{full_name}` is not supported")
    call = call._replace(name=name)
    expansion = _EXPANSIONS.get(name, _declared)
    kinds = [argument.type.scalar_kind for argument in call.arguments]
    widens = "bfloat" in kinds and not name.startswith("amdgcn.") and name not in ("fabs", "copysign")
    if widens:
        arguments = [
            each._replace(value=reader.widened(each.value)) if kind == "bfloat" else each
            for each, kind in zip(call.arguments, kinds, strict=True)
        ]
        call = call._replace(arguments=arguments)
    narrows = widens and call.result.scalar_kind == "bfloat"
    if narrows:
        call = call._replace(result=IRType("float", call.result.low.with_element(S32)))
    try:
        value = expansion(builder, call)
    except (ValueError, IndexError, TypeError):
        raise Unsupported(f"`{full_name}` is called with the wrong arguments") from None
    return reader.narrowed(value) if narrows else value


def _declared(builder: Environment, call: Call) -> Node:
    op = builder.machine.intrinsics[call.name]
    opcode = builder.machine.opcodes[op]
    args = call.args[: opcode.arity]
    if len(args) != opcode.arity or call.result.is_aggregate:
        raise ValueError
    if not opcode.is_intrinsic:
        return builder.build(op, call.result.low, args, None, call.flags)
    # What a vector's elements are does not matter to the instruction's operands.
    args = [builder.bitcast(arg, scalar(arg.type.bits)) for arg in args]
    type = call.result.low
    access = None
    if opcode.may_load or opcode.may_store:
        size = (type.bits or args[0].type.bits) // 8
        is_volatile = len(args) > 1 and args[-1].op == CONSTANT and args[-1].value >> 31 == 1
        access = Access(
            LOCAL if call.arguments[0].type.space == LOCAL else BUFFER, size, 1, is_volatile=is_volatile
        )
    node = builder.build(op, scalar(type.bits) if type.bits else type, args, access, call.flags)
    return builder.bitcast(node, type)


@_expands("expect", "expect.with.probability", "ssa.copy", "arithmetic.fence", "annotation", "ptr.annotation")
@_expands("launder.invariant.group", "strip.invariant.group")
def _identity(builder: Environment, call: Call) -> Value:
    return call.args[0]


@_expands("is.constant", "invariant.start")
def _nothing_known(builder: Environment, call: Call) -> Node:
    return builder.constant(call.result.low, 0)


@_expands("ptrmask")
def _mask_pointer(builder: Environment, call: Call) -> Node:
    return builder.op("G_AND", *call.args)


@_expands("memcpy", "memcpy.inline", "memmove", "memset", "memset.inline")
def _transfer(builder: Environment, call: Call) -> None:
    target, source, length, volatile = call.arguments
    is_volatile = bool(volatile.value.value)
    origin = source.value if call.name.startswith("memset") else source.place(is_volatile)
    transfer(builder, target.place(is_volatile), origin, length.value, call.name == "memmove")


@_expands("fmuladd")
def _multiply_add(builder: Environment, call: Call) -> Node:
    a, b, c = call.args
    if a.type.element is S64 or builder.machine.has("fast_fma"):
        return builder.op("G_FMA", a, b, c, flags=call.flags)
    flags = call.flags | CONTRACT
    return builder.op("G_FADD", builder.op("G_FMUL", a, b, flags=flags), c, flags=flags)


@_expands("minnum", "maxnum")
def _extreme_number(builder: Environment, call: Call) -> Node:
    """In IEEE mode the instructions give a NaN for a signalling one, where the other operand is wanted."""
    args = call.args
    if not call.flags & NNAN and builder.kernel.has_ieee_mode and builder.machine.has("ieee_mode"):
        args = [
            arg if is_never_signalling(arg, follows_phis=False) else builder.op("G_FCANONICALIZE", arg)
            for arg in args
        ]
    return builder.build(builder.machine.intrinsics[call.name], call.result.low, args, None, call.flags)


@_expands("ctlz", "cttz")
def _count_zeros(builder: Environment, call: Call) -> Node:
    source, zero_is_poison = call.args
    return builder.op(f"G_{call.name.upper()}{'_ZERO_UNDEF' if zero_is_poison.value else ''}", source)


@_expands("scmp", "ucmp")
def _three_way(builder: Environment, call: Call) -> Node:
    a, b = call.args
    less = SLT if call.name == "scmp" else ULT
    is_greater = builder.resize(builder.compare(less, b, a), call.result.low)
    return builder.select(builder.compare(less, a, b), -1, is_greater)


@_expands(*(f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")))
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


@_expands(*("vector.reduce." + name for name in _REDUCTIONS))
def _reduce(builder: Environment, call: Call) -> Node:
    total, *rest = *call.args[:-1], *builder.elements(call.args[-1])
    for element in rest:
        total = builder.op(_REDUCTIONS[call.name.rpartition(".")[2]], total, element, flags=call.flags)
    return total


@_expands("frexp")
def _split_float(builder: Environment, call: Call) -> Value:
    (source,) = call.args
    exponent = builder.cast("G_FREXP_EXPONENT", source.type.with_element(S32), source)
    return [
        builder.op("G_FREXP_MANTISSA", source),
        builder.resize(exponent, call.result.fields[1].low, "G_SEXT"),
    ]


@_expands("ldexp")
def _scale_float(builder: Environment, call: Call) -> Node:
    source, exponent = call.args
    if exponent.type.element.bits > 32:
        exponent = builder.op("G_SMIN", builder.op("G_SMAX", exponent, -0x8000), 0x7FFF)
    exponent = builder.resize(exponent, source.type.with_element(S32), "G_SEXT")
    return builder.build("G_FLDEXP", source.type, [source, exponent], None, call.flags)


@_expands("modf")
def _split_fraction(builder: Environment, call: Call) -> Value:
    (source,) = call.args
    whole = builder.op("G_INTRINSIC_TRUNC", source)
    is_infinite = builder.compare(FLOAT_CONDITIONS["oeq"], builder.op("G_FABS", source), float("inf"))
    fraction = builder.select(is_infinite, 0, builder.op("G_FSUB", source, whole))
    return [builder.op("G_FCOPYSIGN", fraction, source), whole]


@_expands("sincos")
def _sine_and_cosine(builder: Environment, call: Call) -> Value:
    return [builder.op(op, *call.args, flags=call.flags) for op in ("G_FSIN", "G_FCOS")]


@_expands("lround", "llround", "lrint", "llrint")
def _round_to_integer(builder: Environment, call: Call) -> Node:
    rounded = builder.op("G_INTRINSIC_ROUND" if call.name.endswith("round") else "G_FRINT", *call.args)
    return builder.cast("G_FPTOSI", call.result.low, rounded)


@_expands("powi")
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


@_expands(*(f"amdgcn.{kind}.id.{axis}" for kind in ("workitem", "workgroup") for axis in "xyz"))
def _identifier(builder: Environment, call: Call) -> Node:
    axis = call.name[-1]
    return builder.lane_id(axis) if "workitem" in call.name else builder.input(f"workgroup_id_{axis}")


@_expands("amdgcn.dispatch.ptr", "amdgcn.queue.ptr", "amdgcn.dispatch.id")
def _user_register(builder: Environment, call: Call) -> Node:
    name = call.name.removeprefix("amdgcn.").replace(".", "_")
    return builder.input(name, S64, -4 if name.endswith("ptr") else -1)


@_expands("amdgcn.kernarg.segment.ptr")
def _kernarg_pointer(builder: Environment, call: Call) -> Node:
    return builder.kernarg_address(0)


@_expands("amdgcn.implicitarg.ptr")
def _hidden_pointer(builder: Environment, call: Call) -> Node:
    return builder.hidden_address()


@_expands("amdgcn.wavefrontsize")
def _wave_size(builder: Environment, call: Call) -> Node:
    return builder.constant(S32, builder.machine.mask_type.bits)


@_expands("amdgcn.is.shared", "amdgcn.is.private")
def _is_in_segment(builder: Environment, call: Call) -> Node:
    aperture = builder.aperture(LOCAL if call.name.endswith("shared") else PRIVATE)
    return builder.compare(EQ, builder.word(call.args[0], 1), aperture)


@_expands("amdgcn.ballot", "amdgcn.icmp", "amdgcn.fcmp")
def _ballot(builder: Environment, call: Call) -> Node:
    condition = call.args[0]
    if call.name != "amdgcn.ballot":
        predicate = _LLVM_PREDICATES[call.args[2].value]
        if predicate is None:
            raise ValueError
        condition = builder.compare(predicate, *call.args[:2])
    return builder.resize(
        builder.cast("G_AMDGPU_BALLOT", builder.machine.mask_type, condition), call.result.low
    )


@_expands("amdgcn.inverse.ballot")
def _inverse_ballot(builder: Environment, call: Call) -> Node:
    return builder.cast(
        "G_AMDGPU_INVERSE_BALLOT", S1, builder.resize(call.args[0], builder.machine.mask_type)
    )


# The arguments that carry the value, which goes through one dword at a time.
_ACROSS_LANES = {
    "readfirstlane": [0],
    "readlane": [0],
    "writelane": [0, 2],
    "update.dpp": [0, 1],
    "mov.dpp": [0],
}
_ACROSS_LANES |= {"permlane16": [0, 1], "permlanex16": [0, 1], "permlane64": [0], "mov.dpp8": [0]}


@_expands(*("amdgcn." + name for name in _ACROSS_LANES))
def _across_lanes(builder: Environment, call: Call) -> Node:
    type = call.result.low
    words = vector(type.words, S32)
    args = call.args
    split = {}
    for position in _ACROSS_LANES[call.name.removeprefix("amdgcn.")]:
        whole = builder.resize(builder.bitcast(args[position], scalar(type.bits)), scalar(words.bits))
        split[position] = [whole] if words.count == 1 else builder.elements(builder.bitcast(whole, words))
    op = builder.machine.intrinsics[call.name]
    if len(args) != builder.machine.opcodes[op].arity:
        raise ValueError
    results = [
        builder.build(op, S32, [split[at][index] if at in split else arg for at, arg in enumerate(args)])
        for index in range(words.count)
    ]
    whole = results[0] if words.count == 1 else builder.build("G_BUILD_VECTOR", words, results)
    return builder.bitcast(
        builder.resize(builder.bitcast(whole, scalar(words.bits)), scalar(type.bits)), type
    )


_WAVE_REDUCTIONS = {"umin": ("G_UMIN", -1), "umax": ("G_UMAX", 0), "add": ("G_ADD", 0), "and": ("G_AND", -1)}
_WAVE_REDUCTIONS |= {
    "or": ("G_OR", 0),
    "xor": ("G_XOR", 0),
    "min": ("G_SMIN", 2**31 - 1),
    "max": ("G_SMAX", 2**31),
}


@_expands(*("amdgcn.wave.reduce." + name for name in _WAVE_REDUCTIONS))
def _reduce_wave(builder: Environment, call: Call) -> Node:
    """A scalar loop over the active lanes."""
    (op, identity), source, mask = (
        _WAVE_REDUCTIONS[call.name.rpartition(".")[2]],
        call.args[0],
        builder.machine.mask_type,
    )
    if source.type is not S32:
        raise Unsupported(f"`llvm.{call.name}` is supported for `i32` only")
    active = builder.cast("G_AMDGPU_BALLOT", mask, builder.constant(S1, 1))
    loop, after = builder.function.new_block(), builder.function.new_block()
    builder.jump(loop)
    builder.block = loop
    lanes, total = builder.phi(mask, [active]), builder.phi(S32, [builder.constant(S32, identity)])
    lane = builder.resize(builder.op("G_CTTZ_ZERO_UNDEF", lanes), S32)
    total.args.append(builder.op(op, total, builder.op("int_amdgcn_readlane", source, lane)))
    lanes.args.append(builder.op("G_AND", lanes, builder.op("G_ADD", lanes, -1)))
    builder.jump(loop, after, condition=builder.compare(NE, lanes.args[1], 0))
    builder.block = after
    return total.args[1]


@_expands("ushl.sat", "sshl.sat")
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


@_expands("amdgcn.mul.i24", "amdgcn.mul.u24")
def _multiply_24(builder: Environment, call: Call) -> Node:
    words = [builder.op(builder.machine.intrinsics[call.name], *call.args)]
    if call.result.low is S64:
        words.append(builder.op(builder.machine.intrinsics[call.name.replace("mul", "mulhi")], *call.args))
    return builder.merge(words)


@_expands("amdgcn.groupstaticsize")
def _static_lds(builder: Environment, call: Call) -> Node:
    return builder.end_of_static_lds()


@_expands("amdgcn.permlane16.swap", "amdgcn.permlane32.swap")
def _swap_lanes(builder: Environment, call: Call) -> Value:
    return list(builder.halves(builder.build(builder.machine.intrinsics[call.name], S64, call.args)))


@_expands("amdgcn.div.scale")
def _division_scale(builder: Environment, call: Call) -> Value:
    numerator, denominator, picks_numerator = call.args
    chosen = numerator if picks_numerator.value else denominator
    scaled = builder.op("G_AMDGPU_DIV_SCALE", chosen, denominator, numerator)
    return [scaled, builder.cast("G_SECOND_RESULT", S1, scaled)]


@_expands("amdgcn.make.buffer.rsrc")
def _make_resource(builder: Environment, call: Call) -> Node:
    address, stride, count, flags = call.args
    if address.type is not S64 or stride.type is not S16 or builder.machine.gpu.has("gfx1250-insts"):
        raise Unsupported("this form of `llvm.amdgcn.make.buffer.rsrc` is not supported")
    low, high = builder.halves(address)
    high = builder.build("G_PACK", S32, [builder.resize(high, S16), stride])
    return _as(builder, call.result.low, [low, high, builder.resize(count, S32), flags])


def _as(builder: Environment, type: Type, words: list[Node]) -> Node:
    return builder.bitcast(builder.build("G_BUILD_VECTOR", vector(len(words), S32), words), type)
