"""The `llvm.amdgcn.*` intrinsics that need logic."""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import (
    LOCAL,
    PRIVATE,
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
    scalar,
    vector,
)
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.intrinsics.calls import Call, expands
from wavesmith.compiler.llvm.values import Value

# By LLVM's numbers for them.
_PREDICATES = dict(enumerate(FLOAT_CONDITIONS.values()))
_INTEGER_PREDICATES = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"]
_PREDICATES |= {number: INTEGER_CONDITIONS[name] for number, name in enumerate(_INTEGER_PREDICATES, 32)}


@expands(*(f"amdgcn.{kind}.id.{axis}" for kind in ("workitem", "workgroup") for axis in "xyz"))
def _identifier(builder: Environment, call: Call) -> Node:
    axis = call.name[-1]
    return builder.lane_id(axis) if "workitem" in call.name else builder.input(f"workgroup_id_{axis}")


@expands("amdgcn.dispatch.ptr", "amdgcn.queue.ptr", "amdgcn.dispatch.id")
def _user_register(builder: Environment, call: Call) -> Node:
    name = call.name.removeprefix("amdgcn.").replace(".", "_")
    return builder.input(name, S64, -4 if name.endswith("ptr") else -1)


@expands("amdgcn.kernarg.segment.ptr")
def _kernarg_pointer(builder: Environment, call: Call) -> Node:
    return builder.kernarg_address(0)


@expands("amdgcn.implicitarg.ptr")
def _hidden_pointer(builder: Environment, call: Call) -> Node:
    return builder.hidden_address()


@expands("amdgcn.wavefrontsize")
def _wave_size(builder: Environment, call: Call) -> Node:
    return builder.constant(S32, builder.machine.mask_type.bits)


@expands("amdgcn.is.shared", "amdgcn.is.private")
def _is_in_segment(builder: Environment, call: Call) -> Node:
    aperture = builder.aperture(LOCAL if call.name.endswith("shared") else PRIVATE)
    return builder.compare(EQ, builder.word(call.args[0], 1), aperture)


@expands("amdgcn.ballot", "amdgcn.icmp", "amdgcn.fcmp")
def _ballot(builder: Environment, call: Call) -> Node:
    condition = call.args[0]
    if call.name != "amdgcn.ballot":
        predicate = _PREDICATES.get(call.args[2].value)
        if predicate is None:
            raise ValueError
        condition = builder.compare(predicate, *call.args[:2])
    return builder.resize(
        builder.cast("G_AMDGPU_BALLOT", builder.machine.mask_type, condition), call.result.low
    )


@expands("amdgcn.inverse.ballot")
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


@expands(*("amdgcn." + name for name in _ACROSS_LANES))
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
_WAVE_REDUCTIONS |= {"or": ("G_OR", 0), "xor": ("G_XOR", 0)}
_WAVE_REDUCTIONS |= {"min": ("G_SMIN", 2**31 - 1), "max": ("G_SMAX", 2**31)}


@expands(*("amdgcn.wave.reduce." + name for name in _WAVE_REDUCTIONS))
def _reduce_wave(builder: Environment, call: Call) -> Node:
    """A scalar loop over the active lanes."""
    op, identity = _WAVE_REDUCTIONS[call.name.rpartition(".")[2]]
    source, mask = call.args[0], builder.machine.mask_type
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


@expands("amdgcn.mul.i24", "amdgcn.mul.u24")
def _multiply_24(builder: Environment, call: Call) -> Node:
    words = [builder.op(builder.machine.intrinsics[call.name], *call.args)]
    if call.result.low is S64:
        words.append(builder.op(builder.machine.intrinsics[call.name.replace("mul", "mulhi")], *call.args))
    return builder.merge(words)


@expands("amdgcn.groupstaticsize")
def _static_lds(builder: Environment, call: Call) -> Node:
    return builder.end_of_static_lds()


@expands("amdgcn.permlane16.swap", "amdgcn.permlane32.swap")
def _swap_lanes(builder: Environment, call: Call) -> Value:
    return list(builder.halves(builder.build(builder.machine.intrinsics[call.name], S64, call.args)))


@expands("amdgcn.div.scale")
def _division_scale(builder: Environment, call: Call) -> Value:
    numerator, denominator, picks_numerator = call.args
    chosen = numerator if picks_numerator.value else denominator
    scaled = builder.op("G_AMDGPU_DIV_SCALE", chosen, denominator, numerator)
    return [scaled, builder.cast("G_SECOND_RESULT", S1, scaled)]


@expands("amdgcn.make.buffer.rsrc")
def _make_resource(builder: Environment, call: Call) -> Node:
    address, stride, count, flags = call.args
    if address.type is not S64 or stride.type is not S16:
        raise Unsupported("this form of `llvm.amdgcn.make.buffer.rsrc` is not supported")
    low, high = builder.halves(address)
    high = builder.build("G_PACK", S32, [builder.resize(high, S16), stride])
    words = [low, high, builder.resize(count, S32), flags]
    return builder.bitcast(builder.build("G_BUILD_VECTOR", vector(4, S32), words), call.result.low)
