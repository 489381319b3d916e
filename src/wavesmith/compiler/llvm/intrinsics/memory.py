"""The intrinsics that access memory: copies, fills and masked vectors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wavesmith.compiler.generic.nodes import (
    Node,
)
from wavesmith.compiler.generic.types import (
    S1,
)
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.intrinsics.calls import Call, expands
from wavesmith.compiler.llvm.memory import load, store
from wavesmith.compiler.llvm.transfers import transfer
from wavesmith.compiler.llvm.values import Value


@expands("ptrmask")
def _mask_pointer(builder: Environment, call: Call) -> Node:
    return builder.op("G_AND", *call.args)


@expands("memcpy", "memcpy.inline", "memmove", "memset", "memset.inline")
def _transfer(builder: Environment, call: Call) -> None:
    target, source, length, volatile = call.arguments
    is_volatile = bool(volatile.value.value)
    origin = source.value if call.name.startswith("memset") else source.place(is_volatile)
    transfer(builder, target.place(is_volatile), origin, length.value, call.name == "memmove")


def _only_if(builder: Environment, condition: Node, otherwise: Node | None, work: Callable[[], Any]) -> Any:
    taken, after = builder.function.new_block(), builder.function.new_block()
    builder.jump(taken, after, condition=condition)
    builder.block = taken
    value = work()
    builder.jump(after)
    builder.block = after
    return otherwise and builder.phi(otherwise.type, [otherwise, value])


def _uniform_element(mask: Node) -> Node | None:
    return mask.args[0] if mask.op == "G_BUILD_VECTOR" and len(set(mask.args)) == 1 else None


@expands("masked.load", "masked.gather", "masked.store", "masked.scatter")
def _masked(builder: Environment, call: Call) -> Value:
    """Before LLVM 22, the alignment followed the address as an argument."""
    is_load, arguments = call.result.kind != "void", call.arguments.copy()
    align = arguments.pop(1 if is_load else 2).value.value if len(arguments) == 4 else None
    pointer, mask, data = arguments if is_load else (*arguments[1:], arguments[0])
    address, access = pointer._replace(align=align or pointer.align).place()
    type, element = data.type.low, data.type.element
    is_contiguous = pointer.type.kind == "ptr"
    is_shaped = mask.type.low is type.with_element(S1) and pointer.type.count in (0, type.count)
    if not (type.count and is_shaped and element.low.bits == 8 * element.size):
        raise ValueError

    def move(condition: Node, value: Node, address: Node, offset: int) -> Any:
        if is_load:
            return _only_if(
                builder, condition, value, lambda: load(builder, value.type, address, access, offset)
            )
        return _only_if(builder, condition, None, lambda: store(builder, value, address, access, offset))

    if is_contiguous and (condition := _uniform_element(mask.value)):
        return move(condition, data.value, address, 0)
    addresses = [address] * type.count if is_contiguous else builder.elements(address)
    offsets = [index * element.size * is_contiguous for index in range(type.count)]
    moved = list(map(move, builder.elements(mask.value), builder.elements(data.value), addresses, offsets))
    return builder.build("G_BUILD_VECTOR", type, moved) if is_load else None
