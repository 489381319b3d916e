"""Reads loads, stores, atomics and fences, and expands those that need a loop."""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.compiler.generic.nodes import (
    AGENT,
    BUFFER,
    CONSTANT,
    CONSTANT_SPACE,
    FLAT,
    GROUP,
    LOCAL,
    PRIVATE,
    SYSTEM,
    THREAD,
    WAVE,
    Access,
    Node,
    Unsupported,
)
from wavesmith.compiler.generic.types import EQ, S32, UGE, V2S16, VOID, Type, scalar
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.tokens import Cursor, IRType, plain_name
from wavesmith.compiler.llvm.values import Value, ValueReader, leaves, map_value, reads

_SCOPES = {
    "singlethread": THREAD,
    "wavefront": WAVE,
    "workgroup": GROUP,
    "agent": AGENT,
    "cluster": AGENT,
    "": SYSTEM,
}
_ORDERINGS = ("seq_cst", "acq_rel", "release", "acquire", "monotonic", "unordered")

_UPDATES: dict[str, Callable[[Environment, Node, Node], Node]] = {
    "xchg": lambda b, old, new: new,
    "nand": lambda b, old, new: b.invert(b.op("G_AND", old, new)),
    "uinc_wrap": lambda b, old, new: b.select(b.compare(UGE, old, new), 0, b.op("G_ADD", old, 1)),
    "udec_wrap": lambda b, old, new: b.op("G_UMIN", b.op("G_ADD", old, -1), new),
    "usub_cond": lambda b, old, new: b.select(b.compare(UGE, old, new), b.op("G_SUB", old, new), old),
}
_PLAIN_UPDATES = {
    name: "G_" + name.upper() for name in ["add", "sub", "and", "or", "xor", "umax", "umin", "fadd", "fsub"]
}
_PLAIN_UPDATES |= {"max": "G_SMAX", "min": "G_SMIN", "fmax": "G_FMAXNUM", "fmin": "G_FMINNUM"}
_PLAIN_UPDATES |= {"fmaximum": "G_FMAXIMUM", "fminimum": "G_FMINIMUM", "usub_sat": "G_USUBSAT"}


def _synchronization(cursor: Cursor) -> tuple[str, int]:
    tokens = cursor.tokens
    orderings = [each for each in _ORDERINGS if each in tokens]
    if not orderings:
        raise Unsupported("an atomic operation needs an ordering")
    scoped = cursor.later("syncscope", "(")
    name = plain_name(scoped.take()) if scoped else ""
    scope = _SCOPES.get(name.removesuffix("one-as").removesuffix("-"))
    if scope is None:
        raise Unsupported(f"the scope `{name}` is not supported")
    return "acq_rel" if orderings[:2] == ["release", "acquire"] else orderings[0], scope


def _pointer(reader: ValueReader, cursor: Cursor) -> tuple[Node, Access]:
    pointer, address = reader.typed(cursor)
    if pointer.kind != "ptr" or pointer.space == BUFFER:
        raise Unsupported("memory is accessed through a pointer to address space 0, 1, 3, 4 or 5")
    tokens = cursor.tokens
    root, is_distinct = reader.root or ("", False)
    is_volatile = "volatile" in tokens
    access = Access(
        pointer.space,
        0,
        cursor.stated_alignment(0),
        root,
        is_distinct,
        not is_volatile and (pointer.space == CONSTANT_SPACE or "!invariant.load" in tokens),
        "!amdgpu.noclobber" in tokens,
        is_volatile,
        "!nontemporal" in tokens,
    )
    reader.root = None
    return address, access


def _completed(access: Access, type: IRType, cursor: Cursor, is_atomic: bool) -> Access:
    if not access.align:
        access = access._replace(align=type.align)
    if not is_atomic or (access.space == PRIVATE and type.low.bits):
        return access
    if type.low.bits not in (8, 16, 32, 64) or type.size > access.align:
        raise Unsupported("an atomic access has 1, 2, 4 or 8 bytes, and is aligned to its size")
    ordering, scope = _synchronization(cursor)
    return access._replace(ordering=ordering, scope=min(scope, GROUP) if access.space == LOCAL else scope)


def _fence(builder: Environment, access: Access, kind: str, space: int = FLAT) -> None:
    """Whatever an access's ordering asks of its neighbours becomes a fence beside it."""
    if access.ordering in (kind, "acq_rel", "seq_cst"):
        builder.build("G_FENCE", VOID, [], Access(space, 0, 1, ordering=kind, scope=access.scope))


def load(builder: Environment, type: Type, address: Node, access: Access, offset: int = 0) -> Node:
    part = access.part(offset, (type.bits + 7) // 8)
    if access.active_bits:
        part = part._replace(active_bits=access.active_bits)
    return builder.build("G_LOAD", type, [builder.offset(address, offset)], part)


def store(builder: Environment, value: Node, address: Node, access: Access, offset: int = 0) -> None:
    if access.space == CONSTANT_SPACE:
        raise Unsupported("constant memory cannot be written")
    part = access.part(offset, (value.type.bits + 7) // 8)
    builder.build("G_STORE", VOID, [value, builder.offset(address, offset)], part)


@reads("load")
def _load(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    builder = reader.builder
    is_atomic = cursor.accept("atomic")
    cursor.accept("volatile")
    type = cursor.type()
    cursor.expect(",")
    address, access = _pointer(reader, cursor)
    access = _completed(access, type, cursor, is_atomic)
    bounds = builder.module.metadata(cursor.tokens, "!range") if type.kind == "int" else []
    if (
        len(bounds) == 2
        and all(each.isdecimal() and len(each) < 40 for each in bounds)
        and int(bounds[0]) < int(bounds[1])
    ):
        access = access._replace(active_bits=(int(bounds[1]) - 1).bit_length())
    if access.ordering == "seq_cst":
        _fence(builder, access, "release")
    value = map_value(type, lambda member, offset: load(builder, member.low, address, access, offset))
    _fence(builder, access, "acquire")
    return value


@reads("store")
def _store(reader: ValueReader, cursor: Cursor, word: str) -> None:
    is_atomic = cursor.accept("atomic")
    cursor.accept("volatile")
    type, value = reader.typed(cursor)
    cursor.expect(",")
    address, access = _pointer(reader, cursor)
    access = _completed(access, type, cursor, is_atomic)
    _fence(reader.builder, access, "release")
    remaining = iter(leaves(value))

    def store_next(member: IRType, offset: int) -> Node:
        store(reader.builder, next(remaining), address, access, offset)
        return address

    map_value(type, store_next)


@reads("fence")
def _read_fence(reader: ValueReader, cursor: Cursor, word: str) -> None:
    ordering, scope = _synchronization(cursor)
    tag = list(map(plain_name, reader.builder.module.metadata(cursor.tokens, "!mmra")))
    space = LOCAL if tag in (["amdgpu-synchronize-as", "local"], ["amdgpu-as", "local"]) else FLAT
    for kind in ("release", "acquire"):
        _fence(reader.builder, Access(FLAT, 0, 1, ordering=ordering, scope=scope), kind, space)


@reads("alloca")
def _alloca(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    builder = reader.builder
    type, count = cursor.type(), 1
    if cursor.accept(",") and cursor.at_type():
        length = reader.operand(cursor)
        if length.op != CONSTANT:
            raise Unsupported("`alloca` with a size that is not constant is not supported")
        count = length.value
    space = cursor.later("addrspace", "(")
    if space is None or space.integer() != PRIVATE:
        raise Unsupported("`alloca` must be in address space 5")
    address = builder.allocate_private(type.size * count, cursor.stated_alignment(type.align))
    reader.root = f"private+{address.value}", True
    return address


def _is_native(builder: Environment, op: str, type: Type, access: Access, tokens: list[str]) -> bool:
    machine = builder.machine
    if not machine.selects_access(op, access.space, type):
        return False
    if access.space == LOCAL:
        return True
    is_coarse = "!amdgpu.no.fine.grained.memory" in tokens
    is_reached = is_coarse or (access.scope < SYSTEM and machine.has("fine_grained_atomics"))
    if not op.startswith("G_ATOMICRMW_F"):
        # The bus to another device's memory carries only these two.
        is_near = is_reached or "!amdgpu.no.remote.memory" in tokens
        return is_near or op in ("G_ATOMICRMW_ADD", "G_ATOMICRMW_XCHG")
    may_flush = builder.kernel.flushes_f32 or "!amdgpu.ignore.denormal.mode" in tokens
    if op == "G_ATOMICRMW_FADD" and type is S32 and not (may_flush or machine.has("denormal_atomic_add")):
        return False
    return is_reached


@reads("atomicrmw")
def _read_modify_write(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    builder = reader.builder
    cursor.accept("volatile")
    name = cursor.take()
    if name not in _UPDATES and name not in _PLAIN_UPDATES:
        raise Unsupported(f"`atomicrmw {name}` is not supported")
    address, access = _pointer(reader, cursor)
    cursor.expect(",")
    type, operand = reader.typed(cursor)
    access = _completed(access, type, cursor, True)._replace(size=type.size, is_unclobbered=False)
    is_bfloat = type.scalar_kind == "bfloat" and name != "xchg"

    def update(old: Node) -> Node:
        if name in _UPDATES:
            return _UPDATES[name](builder, old, operand)
        if is_bfloat:
            return reader.narrowed(builder.op(_PLAIN_UPDATES[name], *map(reader.widened, (old, operand))))
        return builder.op(_PLAIN_UPDATES[name], old, operand)

    _fence(builder, access, "release")
    op = "G_ATOMICRMW_" + name.upper()
    if type.low is V2S16 and _is_native(
        builder, paired := f"{op}_{type.mangled.upper()}", S32, access, cursor.tokens
    ):
        old = builder.bitcast(
            builder.build(paired, S32, [address, builder.bitcast(operand, S32)], access), V2S16
        )
    elif not is_bfloat and _is_native(builder, op, type.low, access, cursor.tokens):
        old = builder.build(op, type.low, [address, operand], access)
    elif name == "sub" and _is_native(builder, "G_ATOMICRMW_ADD", type.low, access, cursor.tokens):
        old = builder.build("G_ATOMICRMW_ADD", type.low, [address, builder.op("G_SUB", 0, operand)], access)
    else:
        old = _update_by_loop(builder, type.low, address, access, update)
    _fence(builder, access, "acquire")
    reader.root = None
    return old


def _update_by_loop(
    builder: Environment, type: Type, address: Node, access: Access, update: Callable[[Node], Node]
) -> Node:
    """Compare and exchange, on the whole dword if the value is narrower, until no one else has interfered."""
    if access.space == PRIVATE:
        old = load(builder, type, address, access)
        store(builder, update(old), address, access)
        return old
    bits, whole = scalar(type.bits), scalar(max(32, type.bits))
    position: Node | int = 0
    if access.align < 4:
        position = builder.shift("G_SHL", builder.op("G_AND", builder.resize(address, S32), 3), 3)
        address = builder.op("G_AND", address, -4)
    access = access._replace(size=whole.bits // 8, align=whole.bits // 8)
    guess = load(builder, whole, address, access._replace(ordering=""))
    loop, after = builder.function.new_block(), builder.function.new_block()
    builder.jump(loop)
    builder.block = loop
    expected = builder.phi(whole, [guess])
    old = builder.bitcast(builder.resize(builder.shift("G_LSHR", expected, position), bits), type)
    new = builder.resize(builder.bitcast(update(old), bits), whole)
    if bits is not whole:
        others = builder.invert(builder.shift("G_SHL", builder.constant(S32, bits.mask), position))
        new = builder.op("G_OR", builder.op("G_AND", expected, others), builder.shift("G_SHL", new, position))
    found = builder.build("G_ATOMIC_CMPXCHG", whole, [address, expected, new], access)
    expected.args.append(found)
    builder.jump(after, loop, condition=builder.compare(EQ, found, expected))
    builder.block = after
    return builder.bitcast(builder.resize(builder.shift("G_LSHR", found, position), bits), type)


@reads("cmpxchg")
def _compare_exchange(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    builder = reader.builder
    cursor.accept("weak")
    cursor.accept("volatile")
    address, access = _pointer(reader, cursor)
    cursor.expect(",")
    type, expected = reader.typed(cursor)
    cursor.expect(",")
    new = reader.operand(cursor)
    access = _completed(access, type, cursor, True)._replace(size=type.size, is_unclobbered=False)
    _fence(builder, access, "release")
    if type.size >= 4 and access.space != PRIVATE:
        old = builder.build("G_ATOMIC_CMPXCHG", type.low, [address, expected, new], access)
    else:
        old = _update_by_loop(
            builder,
            type.low,
            address,
            access,
            lambda old: builder.select(builder.compare(EQ, old, expected), new, old),
        )
    _fence(builder, access, "acquire")
    reader.root = None
    return [old, builder.compare(EQ, old, expected)]
