"""Addressing modes, and the custom instructions that access memory with them."""

from __future__ import annotations

from typing import Any, NamedTuple

from wavesmith.compiler.generic.builder import split_address
from wavesmith.compiler.generic.known_bits import is_non_negative, largest
from wavesmith.compiler.generic.nodes import CONSTANT, FLAT, LOCAL, PRIVATE, SYSTEM, Access, Node, Unsupported
from wavesmith.compiler.machine.operations import Operation
from wavesmith.compiler.machine.startup import SCRATCH_DESCRIPTOR
from wavesmith.compiler.matching import helper
from wavesmith.compiler.selecting.operands import number_of
from wavesmith.compiler.selecting.selector import Modifier, Selector
from wavesmith.compiler.selecting.sequences import SCOPE_NAMES, await_loads_to_lds

_LOAD, _STORE, _ATOMIC, _RETURNING = range(4)
_VOLATILE_POLICY = 1 << 31
# By whether a buffer's address has an index and an offset in registers.
_BUFFER_MODES = {
    (False, False): ("_OFFSET", ""),
    (False, True): ("_OFFEN", "offen"),
    (True, False): ("_IDXEN", "idxen"),
    (True, True): ("_BOTHEN", "idxen offen"),
}


class Address(NamedTuple):
    """What follows the instruction's name, its address operands by name, and its offset."""

    suffix: str
    operands: dict[str, Any]
    offset: int = 0
    mode: str = ""


@helper
def in_spaces(s: Selector, node: Node, *spaces: int) -> bool:
    return node.value.space in spaces


@helper
def has_size(s: Selector, node: Node, size: int) -> bool:
    return bool(node.value.size == size)


@helper
def is_unused(s: Selector, node: Node) -> bool:
    return node.parts is None


def _split(address: Node, reach: range) -> tuple[Node | None, int]:
    base, offset = split_address(address)
    return (base, offset) if offset in reach else (address, 0)


def _zero_extended(node: Node) -> Node | None:
    return node.args[0] if node.op == "G_MERGE_VALUES" and not largest(node) >> 32 else None


def _scalar_and_dword(address: Node) -> tuple[Node, Node] | None:
    """A base in SGPRs, and the unsigned dword that is added to it."""
    if address.op == "G_PTR_ADD":
        for base, index in (address.args, address.args[::-1]):
            if not base.in_vector and (dword := _zero_extended(index)):
                return base, dword
    return None


@helper
def scalar_address(s: Selector, address: Node) -> Address:
    base, offset = split_address(address)
    unit = 4 if s.machine.has("scalar_offsets_in_dwords") else 1
    if base is None or offset < 0 or offset % 4 or offset >> 31:
        base, offset = address, 0
    if not offset and (found := _scalar_and_dword(base)):
        return _by_register(s, *found)
    if offset // unit in s.machine.operations["S_LOAD_DWORD_IMM"].offsets:
        return Address("_IMM", {"sbase": base, "offset": hex(offset // unit)})
    return _by_register(s, base, offset)


def _by_register(s: Selector, base: Node, offset: Node | int) -> Address:
    """gfx12 has only the form that takes an immediate as well."""
    form = "_SGPR" if s.machine.offers("S_LOAD_DWORD_SGPR") else "_SGPR_IMM"
    return Address(form, {"sbase": base, "soffset": offset})


@helper
def flat_address(s: Selector, address: Node) -> Address:
    """Which memory it reaches is decided without the offset, so none is used."""
    return Address("", {"vaddr": address})


@helper
def global_segment_address(s: Selector, address: Node) -> Address:
    base, offset = _split(address, s.machine.global_offsets) if address.op != CONSTANT else (address, 0)
    assert base is not None
    if not base.in_vector:
        return Address("_SADDR", {"saddr": base, "vaddr": 0}, offset)
    if found := _scalar_and_dword(base):
        return Address("_SADDR", {"saddr": found[0], "vaddr": found[1]}, offset)
    return Address("", {"vaddr": base}, offset)


def _private(s: Selector, address: Node, operation: str) -> tuple[Node | None, int]:
    base, offset = _split(address, range(s.machine.operations[operation].offsets.stop))
    if base is None or is_non_negative(base) or s.machine.has("negative_private_bases"):
        return base, offset
    return address, 0


@helper
def scratch_address(s: Selector, address: Node) -> Address:
    base, offset = _private(s, address, "SCRATCH_LOAD_DWORD")
    if base is None:
        return Address("_ST", {}, offset)
    return (
        Address("", {"vaddr": base}, offset) if base.in_vector else Address("_SADDR", {"saddr": base}, offset)
    )


@helper
def stack_address(s: Selector, address: Node) -> Address:
    base, offset = _private(s, address, "BUFFER_LOAD_DWORD_OFFSET")
    operands = {"srsrc": SCRATCH_DESCRIPTOR, "soffset": 0, "vaddr": base}
    return Address("_OFFEN", operands, offset, "offen") if base else Address("_OFFSET", operands, offset)


@helper
def lds_address(s: Selector, address: Node) -> Address:
    base, offset = _split(address, s.machine.operations["DS_READ_B32"].offsets)
    return Address("", {"addr": base or 0}, offset)


def _policy(s: Selector, access: Access, operation: Operation) -> str:
    opcode = s.machine.opcodes[s.node.op]
    if access.space == LOCAL or not operation.is_vector:
        return ""
    if opcode.may_load and opcode.may_store:
        kind = _RETURNING if operation.results else _ATOMIC
    else:
        kind = _LOAD if opcode.may_load else _STORE
    if access.ordering:
        name = SCOPE_NAMES.get(access.scope, "plain")
    else:
        name = "volatile" if access.is_volatile else "nontemporal" if access.is_nontemporal else "plain"
    return s.machine.access_policies[name][kind]


def _access(s: Selector, name: str, address: Address, data: tuple[Any, ...], *modifiers: Modifier) -> Any:
    """The data fills the operands that the address does not."""
    remaining = list(data)
    operands = [
        address.operands[slot.name] if slot.name in address.operands else remaining.pop(0)
        for slot in s.machine.operations[name].sources
    ]
    offset = Modifier(f"offset:{address.offset}" if address.offset else "")
    return s.emit(name, *operands, *remaining, Modifier(address.mode), offset, *modifiers, result=s.result)


@helper
def memory(s: Selector, head: str, tail: str, address: Address, *data: Any) -> Any:
    access, name, fixed = s.node.value, head + address.suffix + tail, s.machine.fixed_code
    s.code.uses_flat |= access.space == FLAT
    if access.space in (LOCAL, FLAT):
        await_loads_to_lds(s)
    if s.node.op == "G_STORE" and not access.is_plain and access.scope == SYSTEM and access.space != PRIVATE:
        s.text(fixed.get("before_system_store", []))
    made = _access(s, name, address, data, Modifier(_policy(s, access, s.machine.operations[name])))
    if access.is_volatile and not access.ordering and access.space != LOCAL:
        s.text(fixed["after_volatile"])
    return made


@helper
def lds_pair(
    s: Selector, near: str, far: str, size: int, base: Node, first: Node, second: Node, *data: Node
) -> Any:
    await_loads_to_lds(s)
    is_near = second.value // size <= s.machine.operations[near].modifiers["offset1"].most
    unit = size if is_near else 64 * size
    offsets = Modifier("offset0", first.value // unit), Modifier("offset1", second.value // unit)
    return s.emit(near if is_near else far, base, *data, *offsets, result=s.result)


def _buffer_offset(offset: Node, reach: range) -> tuple[Node | None, int]:
    """The range check is on the sum, which must therefore not wrap."""
    if offset.op == CONSTANT:
        return (None, offset.value) if offset.value in reach else (offset, 0)
    if offset.op == "G_ADD" and offset.args[1].op == CONSTANT:
        base, constant = offset.args
        if constant.value in reach and is_non_negative(base):
            return base, constant.value
    return offset, 0


def _buffer_address(s: Selector, operands: list[Node], reach: range) -> Address:
    resource, *index, offset, base = operands
    register, constant = _buffer_offset(offset, reach)
    vaddr = tuple(part for node in (*index, register) if node for part in s.parts(node))
    suffix, mode = _BUFFER_MODES[bool(index), register is not None]
    is_null = base.op == CONSTANT and not base.value and s.machine.has("null_register")
    return Address(
        suffix, {"vaddr": vaddr, "srsrc": resource, "soffset": "null" if is_null else base}, constant, mode
    )


@helper
def buffer(s: Selector, name: str, *operands: Node) -> Any:
    """A compare-and-swap has two values as its data, and gives back as many."""
    operation, count = s.machine.operations[name + "_OFFEN"], s.machine.opcodes[s.node.op].scalar_sources[0]
    address = _buffer_address(s, list(operands[count:-1]), operation.offsets)
    data = tuple(part for node in operands[:count] for part in s.parts(node))
    # The lowest bit makes an atomic return.
    modifiers = _policy_fields(s, number_of(operands[-1]) | operation.reads_destination)
    made = _access(s, name + address.suffix, address, (data,) if data else (), *modifiers)
    return made[: s.node.type.words] if count > 1 else made


def _policy_fields(s: Selector, policy: int) -> list[Modifier]:
    bits, modifiers = policy & ~_VOLATILE_POLICY, []
    for row in s.machine.rows["PolicyBits"]:
        mask = (1 << row["Width"]) - 1
        modifiers.append(Modifier(row["OperandName"], bits >> row["Shift"] & mask))
        bits &= ~(mask << row["Shift"])
    if bits:
        raise Unsupported(f"the cache policy {policy:#x} is not supported on {s.machine.gpu.name}")
    return modifiers


def _send_to_lds(s: Selector, name: str, address: Address, target: Any, offset: Node, policy: Node) -> None:
    operation, distance = s.machine.operations[name], offset.type.signed(offset.value)
    if distance not in operation.offsets:
        raise Unsupported(f"the offset {distance} is beyond the reach of `{operation.mnemonic}`")
    s.emit("S_MOV_B32", target, result="m0")
    marks = _policy_fields(s, policy.value) + [Modifier("lds", 1)] * ("lds" in operation.modifiers)
    _access(s, name, address._replace(offset=distance), (), *marks)
    s.text(s.machine.fixed_code.get("start_lds", []))


@helper
def load_to_lds(s: Selector, name: str, source: Node, target: Any, offset: Node, policy: Node) -> None:
    _send_to_lds(s, name, Address("", {"vaddr": source}), target, offset, policy)


@helper
def buffer_to_lds(s: Selector, name: str, target: Any, *operands: Node) -> None:
    """The instruction's offset moves the place in LDS too, so no constant is folded into it."""
    address = _buffer_address(s, list(operands[:-2]), range(1))
    _send_to_lds(s, name + address.suffix, address, target, *operands[-2:])
