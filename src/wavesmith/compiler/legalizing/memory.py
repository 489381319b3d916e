"""Cuts loads and stores into pieces that their memory takes, and brings their offsets within reach."""

from __future__ import annotations

from wavesmith.compiler.generic.builder import split_address
from wavesmith.compiler.generic.nodes import CONSTANT_SPACE, FLAT, GLOBAL, LOCAL, PRIVATE, Access, Node
from wavesmith.compiler.generic.types import S32, VOID, scalar
from wavesmith.compiler.legalizing.lowering import Lowerer, normalizes

_SIZES = (16, 12, 8, 4, 2, 1)
_SCALAR_SIZES = (64, 32, 16, 12, 8, 4)


def _is_allowed(b: Lowerer, space: int, size: int, align: int) -> bool:
    if space in (GLOBAL, CONSTANT_SPACE):
        return True
    if space == LOCAL:
        return align >= size
    if align < min(size, 4):
        return False
    return size <= 4 or b.machine.has("wide_private_accesses" if space == PRIVATE else "wide_flat_accesses")


def _pieces(b: Lowerer, node: Node) -> list[tuple[int, Access]]:
    access: Access = node.value
    if access.ordering or b.machine.is_scalar_load(node):
        return [(0, access)]
    is_scalar = b.machine.reads_scalars(node)
    pieces, offset = [], 0
    while rest := access.size - offset:
        align = access.part(offset, rest).align
        if is_scalar and rest >= 4:
            size = next(each for each in _SCALAR_SIZES if each <= rest and b.machine.has_scalar_size(each))
        else:
            size = next(each for each in _SIZES if each <= rest and _is_allowed(b, access.space, each, align))
        pieces.append((offset, access if size == access.size else access.part(offset, size)))
        offset += size
    return pieces


def _within_reach(b: Lowerer, node: Node, address: Node) -> Node:
    """Neighbouring accesses get one base, from which their instructions' offsets reach them.

    The scalar unit adds the distance to that base, where part of the address is uniform.
    """
    if node.value.space in (FLAT, LOCAL, PRIVATE) or not b.machine.has("global_instructions"):
        return address
    base, offset = split_address(address)
    reach = b.machine.global_offsets
    if base is None or offset in reach or b.machine.is_scalar_load(node):
        return address
    near = offset % reach.stop
    if base.op == "G_PTR_ADD":
        for shared, own in (base.args, base.args[::-1]):
            if own.divergent and not shared.divergent:
                return b.offset(b.op("G_PTR_ADD", b.offset(shared, offset - near), own), near)
    return b.op("G_PTR_ADD", b.op("G_PTR_ADD", base, offset - near), near) if near else address


@normalizes("G_ZEXTLOAD", "G_SEXTLOAD", "G_AMDGPU_LOAD_PAIR", "G_AMDGPU_STORE_PAIR")
def _keep(b: Lowerer, node: Node) -> None:
    return None


@normalizes("G_LOAD")
def _load(b: Lowerer, node: Node) -> Node | None:
    (address,), pieces = node.args, _pieces(b, node)
    if len(pieces) == 1 and node.type.bits == 8 * node.value.size >= 32:
        node.args = [_within_reach(b, node, address)]
        return None
    words: list[Node] = []
    for offset, access in pieces:
        place = b.offset(address, offset)
        if access.size >= 4:
            words += b.words(b.build("G_LOAD", scalar(8 * access.size), [place], access))
            continue
        piece = b.build("G_ZEXTLOAD", S32, [_within_reach(b, node, place)], access)
        if offset % 4:
            piece = b.op("G_OR", b.shift("G_SHL", piece, 8 * (offset % 4)), words.pop())
        words.append(piece)
    return b.from_words(words, node.type)


@normalizes("G_STORE")
def _store(b: Lowerer, node: Node) -> Node | None:
    (value, address), pieces = node.args, _pieces(b, node)
    if len(pieces) == 1 and not value.type.bits % 32:
        node.args = [value, _within_reach(b, node, address)]
        return None
    whole = b.extended(value, "G_ZEXT" if value.type.bits % 8 else "G_ANYEXT")
    for offset, access in pieces:
        piece = b.extended(b.field(whole, 8 * offset, scalar(8 * access.size)))
        last = b.build("G_STORE", VOID, [piece, b.offset(address, offset)], access)
    return last


_UPDATES = ["XCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "UINC_WRAP", "UDEC_WRAP"]
_UPDATES += ["FADD", "FMIN", "FMAX", "FADD_V2F16", "FADD_V2BF16"]


@normalizes("G_ATOMIC_CMPXCHG", *(f"G_ATOMICRMW_{name}" for name in _UPDATES))
def _atomic(b: Lowerer, node: Node) -> None:
    node.args = [_within_reach(b, node, node.args[0]), *node.args[1:]]
