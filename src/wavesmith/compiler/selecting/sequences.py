"""Custom instructions: short sequences whose parts are bound by a carry, a mode or a place."""

from __future__ import annotations

from typing import Any

from wavesmith.compiler.generic.nodes import AGENT, GROUP, LOCAL, SYSTEM, Node, Unsupported
from wavesmith.compiler.machine.code import TEXT, TTMP, Instruction, Parts, Register, local_label
from wavesmith.compiler.machine.startup import AXES, KEEPS_DENORMALS
from wavesmith.compiler.matching import helper
from wavesmith.compiler.selecting.operands import field_operand, in_vcc
from wavesmith.compiler.selecting.selector import Modifier, Selector, Source

SCOPE_NAMES = {GROUP: "group", AGENT: "agent", SYSTEM: "system"}
_WIDE_INPUTS = ("dispatch_ptr", "queue_ptr", "kernarg_segment_ptr", "dispatch_id")


def _halves(s: Selector) -> list[Parts]:
    assert s.result is not None
    return [(part,) for part in s.result]


@helper
def nothing(s: Selector) -> None:
    return None


@helper
def copy(s: Selector, operand: Any) -> Parts:
    return s.operand(operand)


@helper
def scalar_carry(s: Selector, low: str, high: str, first: Node, second: Node) -> Parts | None:
    for name, result, a, b in zip((low, high), _halves(s), s.parts(first), s.parts(second), strict=True):
        s.emit(name, (a,), (b,), result=result)
    return s.result


@helper
def vector_carry(s: Selector, low: str, high: str, first: Node, second: Node) -> Parts | None:
    a, b, results, carry = s.parts(first), s.parts(second), _halves(s), s.mask(prefers_vcc=True)
    s.emit(low, a[:1], b[:1], result=results[0], second=carry)
    s.emit(high, a[1:], b[1:], carry, result=results[1])
    return s.result


@helper
def ballot(s: Selector, condition: Node) -> Any:
    """A vector comparison has already cleared the bits of the lanes that are inactive in its block."""
    is_compare = s.machine.opcodes[condition.op].is_comparison and condition.in_vector
    if is_compare and condition.block is s.block:
        return s.parts(condition)
    return s.emit("S_AND" + s.mask_width, condition, s.exec, result=s.result)


@helper
def write_lane(s: Selector, name: str, value: Parts, lane: Parts, old: Node) -> Any:
    """Where only one SGPR may be read, m0 does not count."""
    if s.machine.operations[name].bus_limit > 1 or not isinstance(lane[0], Register):
        return s.emit(
            name, value, lane if isinstance(lane[0], Register) else (lane[0] or 0) & 63, old, result=s.result
        )
    s.emit("S_MOV_B32", lane, result="m0")
    written = s.emit(name, value, "m0", old, result=s.result)
    s.text(s.machine.fixed_code.get("start_lds", []))
    return written


@helper
def swap_lanes(s: Selector, name: str, first: Node, second: Node, *fields: Modifier) -> Parts | None:
    """Both of its operands are read and written."""
    assert s.result is not None
    operation, both = s.machine.operations[name], _halves(s)
    s.deliver(s.result, s.parts(first) + s.parts(second))
    modifiers = " ".join(operation.modifier(field.text, field.value or 0, {}) for field in fields)
    swap = Instruction(None, [*both], [*both], f"{operation.mnemonic} $0, $1 {modifiers}".rstrip(), TEXT)
    swap.operand_results = 2
    s.emitted.append(swap)
    return s.result


@helper
def refine_quotient(
    s: Selector, numerator: Node, denominator: Node, reciprocal: Node, is_scaled: Node
) -> Any:
    kernel = s.function.kernel

    def set_denormals(mode: int) -> None:
        modes = mode | (0 if kernel.flushes_f16_f64 else KEEPS_DENORMALS << 2)
        if kernel.flushes_f32:
            s.text([line.format(mode=mode, modes=modes) for line in s.machine.fixed_code["set_denormals"]])

    def fma(*operands: Any) -> Any:
        return s.emit("V_FMA_F32_e64", *operands)

    negative = Source(denominator, is_negated=True)
    set_denormals(KEEPS_DENORMALS)
    better = fma(fma(negative, reciprocal, 1.0), reciprocal, reciprocal)
    rough = s.emit("V_MUL_F32_e64", numerator, better)
    quotient = fma(fma(negative, rough, numerator), better, rough)
    rest = fma(negative, quotient, numerator)
    set_denormals(0)
    return s.emit("V_DIV_FMAS_F32_e64", rest, better, quotient, in_vcc(s, is_scaled), result=s.result)


def await_loads_to_lds(s: Selector) -> None:
    """No register shows that they are needed, so whatever may look at LDS waits for them."""
    if s.loads_to_lds:
        s.text(s.machine.fixed_code["after_loads"])


@helper
def fence(s: Selector) -> None:
    access = s.node.value
    await_loads_to_lds(s)
    if access.scope in SCOPE_NAMES and access.space == LOCAL:
        s.text(s.machine.fixed_code["fence.lds"])
    elif access.scope in SCOPE_NAMES:
        s.text(s.machine.fixed_code[f"{access.ordering}.{SCOPE_NAMES[access.scope]}"])


@helper
def fixed_code(s: Selector, name: str) -> None:
    s.text(s.machine.fixed_code[name])


@helper
def wave_id(s: Selector) -> Any:
    return s.emit("S_BFE_U32", "ttmp8", field_operand(s, 25, 5), result=s.result)


@helper
def barrier(s: Selector) -> None:
    await_loads_to_lds(s)
    s.text(s.machine.fixed_code["barrier"])


@helper
def global_address(s: Selector) -> Parts | None:
    """The distance to the program counter is added to each symbol once the waits are in."""
    low, high = s.emit("S_GETPC_B64")
    upper = s.emit("S_SEXT_I32_I16", (high,)) if s.machine.has("unextended_pc") else (high,)
    results = _halves(s)
    s.emit("S_ADD_U32", (low,), f"{local_label(s.node.value)}@rel32@lo", result=results[0])
    s.emit("S_ADDC_U32", upper, f"{local_label(s.node.value)}@rel32@hi", result=results[1])
    return s.result


def _input(s: Selector, name: str, count: int = 1, is_vector: bool = False, place: int = -1) -> Parts:
    """The places of SGPRs are settled with the rest of the kernel's start."""
    if name not in s.code.inputs:
        s.code.inputs[name] = s.code.fixed(count, is_vector, place)
    return s.code.inputs[name]


def _input_names(s: Selector) -> set[str]:
    return {node.value for node in s.function.blocks[0].nodes if node.op == "G_KERNEL_INPUT"}


def ready_input(s: Selector, node: Node) -> Parts | None:
    """The register that holds an input as it is, if one does."""
    name, machine = node.value, s.machine
    kind, _, axis = str(name).rpartition("_")
    if name in _WIDE_INPUTS and node.type.words == 2:
        return _input(s, name, 2)
    if node.type.words != 1 or not (name in ("shared_base", "private_base") or (axis and axis in AXES)):
        raise Unsupported(f"a kernel has no input `{name}` of this type", node.line)
    if kind == "workitem_id":
        is_packed = machine.has("packed_lane_ids") and {"workitem_id_y", "workitem_id_z"} & _input_names(s)
        return None if is_packed else _input(s, name, 1, True, AXES.index(axis))
    if kind == "workgroup_id" and not machine.has("group_ids_in_ttmps"):
        return _input(s, name)
    return _input(s, name, place=TTMP + 9) if name == "workgroup_id_x" else None


@helper
def kernel_input(s: Selector) -> Any:
    kind, _, axis = s.node.value.rpartition("_")
    if axis == "base":
        return s.emit("S_MOV_B64", f"src_{kind}_base")[1:]
    if kind == "workitem_id":
        packed = _input(s, "workitem_id_x", 1, True, 0)
        s.code.inputs.setdefault(s.node.value, ())
        if axis == "x":
            return s.emit("V_AND_B32_e64", 0x3FF, packed, result=s.result)
        return s.emit("V_BFE_U32_e64", packed, 10 * AXES.index(axis), 10, result=s.result)
    s.code.inputs[s.node.value] = ()
    if axis == "y":
        return s.emit("S_AND_B32", "ttmp7", 0xFFFF, result=s.result)
    return s.emit("S_LSHR_B32", "ttmp7", 16, result=s.result)
