"""Expands copies and fills of memory: short ones in a row, and others as loops."""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.compiler.generic.nodes import (
    CONSTANT,
    Access,
    Node,
)
from wavesmith.compiler.generic.types import S8, S32, UGT, ULT, Type, scalar, vector
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.memory import load, store

_LONGEST_UNROLLED_COPY = 256
_WIDEST_PIECE = 16


def _piece_type(size: int) -> Type:
    return vector(size // 4, S32) if size > 4 else scalar(8 * size)


def _pieces(start: int, end: int) -> list[tuple[int, Type]]:
    pieces = []
    while start < end:
        size = min(end - start, _WIDEST_PIECE)
        size = size & -4 or min(size, 2)
        pieces.append((start, _piece_type(size)))
        start += size
    return pieces


def _repeat(builder: Environment, end: Node, step: int, body: Callable[[Node], None]) -> None:
    loop, after = builder.function.new_block(), builder.function.new_block()
    builder.jump(loop, after, condition=builder.compare(UGT, end, 0))
    builder.block = loop
    position = builder.phi(end.type, [builder.constant(end.type, 0)])
    body(position)
    position.args.append(builder.op("G_ADD", position, step))
    builder.jump(loop, after, condition=builder.compare(ULT, position.args[1], end))
    builder.block = after


def transfer(
    builder: Environment,
    target: tuple[Node, Access],
    source: tuple[Node, Access] | Node,
    length: Node,
    may_overlap: bool,
) -> None:
    """`memcpy` and `memmove`; or `memset`, if `source` is a byte."""

    def at(place: tuple[Node, Access], position: Node | None, step: int) -> tuple[Node, Access]:
        address, access = place
        if position is None:
            return place
        return builder.op("G_PTR_ADD", address, builder.resize(position, address.type)), access.part(step, 0)

    def move(pieces: list[tuple[int, Type]], position: Node | None = None, step: int = 0) -> None:
        if isinstance(source, Node):
            word = builder.op("G_MUL", builder.resize(source, S32), 0x01010101)
            values = [
                builder.build("G_BUILD_VECTOR", type, [word] * type.count)
                if type.count
                else builder.resize(word, type)
                for _, type in pieces
            ]
        else:
            values = [load(builder, type, *at(source, position, step), offset) for offset, type in pieces]
        for (offset, _), value in zip(pieces, values, strict=True):
            store(builder, value, *at(target, position, step), offset)

    if length.op == CONSTANT and length.value <= _LONGEST_UNROLLED_COPY:
        move(_pieces(0, length.value))
    elif may_overlap and not isinstance(source, Node):
        flat = [
            builder.cast_space(address, access.space, 0) if source[1].space != target[1].space else address
            for address, access in (target, source)
        ]
        is_backward, last = builder.compare(UGT, *flat), builder.op("G_ADD", length, -1)
        _repeat(
            builder,
            length,
            1,
            lambda i: move([(0, S8)], builder.select(is_backward, builder.op("G_SUB", last, i), i), 1),
        )
    elif length.op == CONSTANT:
        bulk = length.value & -_WIDEST_PIECE
        whole = _pieces(0, _WIDEST_PIECE)
        _repeat(
            builder,
            builder.constant(length.type, bulk),
            _WIDEST_PIECE,
            lambda i: move(whole, i, _WIDEST_PIECE),
        )
        move(_pieces(bulk, length.value))
    else:
        bulk_end = builder.op("G_AND", length, -4)
        _repeat(builder, bulk_end, 4, lambda i: move([(0, S32)], i, 4))
        _repeat(
            builder,
            builder.op("G_AND", length, 3),
            1,
            lambda i: move([(0, S8)], builder.op("G_ADD", bulk_end, i), 1),
        )
