"""The helpers of the rules for floating point. Combines.td states each identity."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.compiler.combining.integers import constant_operand
from wavesmith.compiler.generic.known_bits import is_never_signalling, largest
from wavesmith.compiler.generic.nodes import CONSTANT, NNAN, NSZ, Node
from wavesmith.compiler.generic.types import (
    EQUAL,
    GREATER,
    LESS,
    S32,
    S64,
    UNORDERED,
    float_value,
    inverse,
    swapped,
)
from wavesmith.compiler.matching import helper, is_float

if TYPE_CHECKING:
    from wavesmith.compiler.combining.combiner import Combiner

_BYTE_CONVERSION = "G_AMDGPU_CVT_F32_UBYTE"


def _flushes(b: Combiner, node: Node) -> bool:
    kernel = b.function.kernel
    return kernel.flushes_f32 if node.type.element is S32 else kernel.flushes_f16_f64


@helper
def flushes_denormals(b: Combiner, node: Node) -> bool:
    return _flushes(b, node)


@helper
def is_canonical(b: Combiner, node: Node) -> bool:
    return not _flushes(b, node) and is_never_signalling(node)


@helper
def has_fast_fma(b: Combiner, node: Node) -> bool:
    return node.type.element is S64 or b.machine.has("fast_fma")


@helper
def has_rsq(b: Combiner, node: Node) -> bool:
    """The instruction for doubles is only an estimate."""
    return node.type.element is not S64 and bool(b.machine.can("G_AMDGPU_RSQ", node.type.element))


@helper
def match_fcmp_select_to_fmin_fmax_legacy(b: Combiner, node: Node) -> tuple[str, Node, Node] | None:
    """The instructions give their second source for a NaN. For equal ones, the minimum gives its second
    source and the maximum its first, which shows only when they are zeros of different signs."""
    compare, chosen, otherwise = node.args
    if compare.op != "G_FCMP" or node.type is not S32 or compare.uses > 1 or _flushes(b, node):
        return None
    condition, x, y = compare.args[0].value, *compare.args[1:]
    if (y, x) == (chosen, otherwise):
        condition = swapped(condition)
    elif (x, y) != (chosen, otherwise):
        return None
    if condition & UNORDERED:
        condition, chosen, otherwise = swapped(inverse(condition)), otherwise, chosen
    ignores_zeros = (node.flags | compare.flags) & NSZ or (y.op == CONSTANT and y.value & 0x7FFFFFFF)
    if condition == LESS or (ignores_zeros and condition == LESS | EQUAL):
        return "G_AMDGPU_FMIN_LEGACY", chosen, otherwise
    if condition == GREATER | EQUAL or (ignores_zeros and condition == GREATER):
        return "G_AMDGPU_FMAX_LEGACY", chosen, otherwise
    return None


@helper
def apply_fcmp_select_to_fmin_fmax_legacy(b: Combiner, node: Node, found: tuple[str, Node, Node]) -> Node:
    return b.op(*found)


@helper
def is_byte(b: Combiner, node: Node) -> bool:
    return largest(node) < 256


@helper
def match_cvt_f32_ubyteN(b: Combiner, node: Node) -> int | None:
    """The byte to take from the source's own source."""
    (source,), byte = node.args, int(node.op[-1])
    if (mask := constant_operand(source, "G_AND")) is not None:
        return byte if mask >> 8 * byte & 0xFF == 0xFF else None
    amount = constant_operand(source, "G_LSHR", "G_ASHR", "G_SHL")
    if amount is None or amount % 8 or amount > 24:
        return None
    byte += -amount // 8 if source.op == "G_SHL" else amount // 8
    return byte if 0 <= byte < 4 else None


@helper
def apply_cvt_f32_ubyteN(b: Combiner, node: Node, byte: int) -> Node:
    return b.op(f"{_BYTE_CONVERSION}{byte}", node.args[0].args[0])


def _bounded(node: Node) -> tuple[Node, Node, Node] | None:
    """The value and bounds of min(max(x, a), b), or of the other nesting where x is no NaN.

    Such a minimum gives `a` for a quiet NaN, as a median and a clamp do, but `b` for a signalling one.
    """
    is_minimum = node.op == "G_FMINNUM"
    inner = node.args[0]
    if not node.in_vector or inner.uses > 1 or node.type.count or constant_operand(node, node.op) is None:
        return None
    if constant_operand(inner, "G_FMAXNUM" if is_minimum else "G_FMINNUM") is None:
        return None
    x = inner.args[0]
    if not (inner.flags & NNAN or (is_minimum and is_never_signalling(x))):
        return None
    least, most = (inner.args[1], node.args[1]) if is_minimum else (node.args[1], inner.args[1])
    bits = node.type.bits
    return (x, least, most) if float_value(least.value, bits) < float_value(most.value, bits) else None


@helper
def match_clamp(b: Combiner, node: Node) -> Node | None:
    if node.op in ("G_FMINNUM", "G_FMAXNUM"):
        found = _bounded(node)
    else:
        x, least, most = node.args
        found = (x, least, most) if is_never_signalling(x) or node.flags & NNAN else None
    return found[0] if found and is_float(found[1], 0.0) and is_float(found[2], 1.0) else None


@helper
def match_fp_minmax_to_med3(b: Combiner, node: Node) -> tuple[Node, Node, Node] | None:
    return _bounded(node) if b.machine.can("G_AMDGPU_FMED3", node.type) else None


@helper
def apply_fp_minmax_to_med3(b: Combiner, node: Node, found: tuple[Node, Node, Node]) -> Node:
    return b.op("G_AMDGPU_FMED3", *found)
