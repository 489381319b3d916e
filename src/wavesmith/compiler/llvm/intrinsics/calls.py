"""A call of an intrinsic, and how its name leads to an expansion or to an opcode of the description."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from wavesmith.compiler.generic.nodes import (
    BUFFER,
    CONSTANT,
    CONSTANT_SPACE,
    LOCAL,
    Access,
    Node,
    Unsupported,
)
from wavesmith.compiler.generic.types import (
    S32,
    scalar,
)
from wavesmith.compiler.llvm.environment import Environment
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
        return self.value, access._replace(
            is_volatile=is_volatile, is_invariant=access.space == CONSTANT_SPACE
        )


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

# These only inform the optimizer or the debugger, and their arguments are not even read.
_HINTS = ["dbg.", "lifetime.", "assume", "experimental.noalias.scope.decl", "donothing", "sideeffect"]
_HINTS += ["prefetch", "invariant.end", "fake.use", "var.annotation", "pseudoprobe"]
HINTS = tuple(f"@llvm.{name}" for name in [*_HINTS, "amdgcn.iglp.opt", "amdgcn.sched.group.barrier"])


def expands(*names: str) -> Callable[[Expansion], Expansion]:
    def register(expansion: Expansion) -> Expansion:
        _EXPANSIONS.update(dict.fromkeys(names, expansion))
        return expansion

    return register


def _known_name(builder: Environment, full_name: str, call: Call) -> str:
    """A last word is dropped only if it is a type of the call: `fdot2.f32.bf16` is no kind of `fdot2`."""
    declared, name = builder.machine.intrinsics, full_name.removeprefix("llvm.")
    types = [call.result, *call.result.fields, *(argument.type for argument in call.arguments)]
    while name not in _EXPANSIONS and name not in declared:
        name, _, suffix = name.rpartition(".")
        if not name or not (suffix.startswith("sl_") or any(suffix == type.mangled for type in types)):
            raise Unsupported(f"the intrinsic `{full_name}` is not supported")
    specific = f"{name}.{call.result.mangled}"
    return specific if specific in declared else name


def call_intrinsic(reader: ValueReader, full_name: str, call: Call) -> Value:
    builder = reader.builder
    name = _known_name(builder, full_name, call)
    if any(argument.type.is_aggregate for argument in call.arguments):
        raise Unsupported(f"`{full_name}` of an array or a struct is not supported")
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
    for wanted, argument in zip(opcode.types[1:], call.arguments, strict=False):
        is_float = str(wanted).startswith("$fp") and call.name.startswith("amdgcn.")
        if is_float and argument.type.kind != "float":
            raise Unsupported(f"`llvm.{call.name}` of `{argument.type.mangled}` is not supported")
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
