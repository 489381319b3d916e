"""The helpers with which patterns test nodes, match source modifiers, and work out operands."""

from __future__ import annotations

from typing import Any

from wavesmith.compiler.generic.known_bits import largest, signed_width
from wavesmith.compiler.generic.nodes import CONSTANT, UNDEF, Node, Unsupported
from wavesmith.compiler.generic.types import S16, S32, S64
from wavesmith.compiler.legalizing.shapes import upper_half_of
from wavesmith.compiler.machine.code import VCC, Parts
from wavesmith.compiler.matching import helper
from wavesmith.compiler.selecting.selector import Modifier, Selector, Source, Tied, bit_array, is_vgpr

_INLINE_INTEGERS = range(-16, 65)
_DWORDS_OF_FORMATS = dict(enumerate([8, 8, 6, 6, 4]))  # fp8, bf8, fp6, bf6 and fp4


@helper
def constant_between(s: Selector, node: Node, least: int, most: int) -> bool:
    return least <= node.type.signed(node.value) <= most


@helper
def is_low_mask(s: Selector, node: Node) -> bool:
    return bool(node.value and not node.value & node.value + 1)


@helper
def fits_unsigned(s: Selector, node: Node, bits: int) -> bool:
    return not largest(node) >> bits


@helper
def fits_signed(s: Selector, node: Node, bits: int) -> bool:
    return signed_width(node) <= bits


@helper
def is_not_literal(s: Selector, node: Node) -> bool:
    """Nor a pair that has a constant in it, which would have to be put together first."""
    if node.op == CONSTANT:
        return node.type.signed(node.value) in _INLINE_INTEGERS
    return node.op != "G_MERGE_VALUES" or not any(arg.op == CONSTANT for arg in node.args)


@helper
def is_unsigned_field(s: Selector, node: Node) -> bool:
    offset, mask = node.args[0].args[1], node.args[1]
    return offset.op == mask.op == CONSTANT and 0 < offset.value < 32 and not mask.value << offset.value >> 32


@helper
def is_signed_field(s: Selector, node: Node) -> bool:
    offset, width = node.args[0].args[1], node.args[1]
    return offset.op == CONSTANT and offset.value + width.value <= 32


@helper
def has_extended_half(s: Selector, node: Node) -> bool:
    return any(_signs(arg)[0].op == "G_FPEXT" for arg in node.args)


def _signs(node: Node) -> tuple[Node, bool, bool]:
    is_negated = is_absolute = False
    while node.op == "G_FNEG" or node.op == "G_FABS":
        is_negated ^= node.op == "G_FNEG" and not is_absolute
        is_absolute |= node.op == "G_FABS"
        node = node.args[0]
    return node, is_negated, is_absolute


@helper
def source_modifiers(s: Selector, node: Node) -> Node | Source:
    return Source(*_signs(node)) if node.op == "G_FNEG" or node.op == "G_FABS" else node


@helper
def mixed_modifiers(s: Selector, node: Node) -> Source:
    node, is_negated, is_absolute = _signs(node)
    if node.op != "G_FPEXT":
        # How an inline float reads depends on the half that is chosen, so constants go through a register.
        return Source(_in_register(s, node), is_negated, is_absolute, (0, 0))
    half, is_half_negated, is_half_absolute = _signs(node.args[0])
    whole = upper_half_of(half)
    is_negated ^= is_half_negated and not is_absolute
    return Source(whole or half, is_negated, is_absolute or is_half_absolute, (whole is not None, 1))


def _in_register(s: Selector, node: Node) -> Any:
    if node.op != CONSTANT or not node.value:
        return node
    parts = s.registers(1, False)
    s.deliver(parts, node.parts)
    return parts


def _element(node: Node, takes_signs: bool) -> tuple[Node, int, bool]:
    """What an element of a pair comes from, which half of that it is, and whether it is negated."""
    is_negated = takes_signs and node.op == "G_FNEG"
    node = node.args[0] if is_negated else node
    if node.type is S32:
        is_half = node.op == "G_EXTRACT" and node.args[0].type is S64
        return (node.args[0], node.args[1].value, is_negated) if is_half else (node, 0, is_negated)
    if whole := upper_half_of(node):
        return whole, 1, is_negated
    return node.args[0] if node.op == "G_TRUNC" else node, 0, is_negated


def _packed(s: Selector, node: Node, takes_signs: bool) -> Source:
    is_negated = takes_signs and node.op == "G_FNEG"
    node = node.args[0] if is_negated else node
    bits, element = node.args[0] if node.op == "G_BITCAST" else node, node.type.element
    if bits.op == CONSTANT and bits.value & element.mask == bits.value >> element.bits:
        return Source((bits.value & element.mask,) * node.type.words, is_negated, False, (0, 0), is_negated)
    if bits.op != ("G_PACK" if element is S16 else "G_MERGE_VALUES"):
        return Source(node, is_negated, False, (0, 1), is_negated)
    first, second = bits.args
    (low, low_half, low_sign), (high, high_half, high_sign) = (
        _element(each, takes_signs) for each in (first, first if second.op == UNDEF else second)
    )
    signs = is_negated ^ low_sign, is_negated ^ high_sign
    if low is high:
        parts = (*s.parts(low), None)[: node.type.words]
        return Source(parts, signs[0], False, (low_half, high_half), signs[1])
    if element is S16:
        return Source(node, is_negated, False, (0, 1), is_negated)
    return Source((s.parts(low)[low_half], s.parts(high)[high_half]), signs[0], False, (0, 1), signs[1])


@helper
def packed_modifiers(s: Selector, node: Node) -> Source:
    return _packed(s, node, takes_signs=True)


@helper
def packed_selects(s: Selector, node: Node) -> Source:
    return _packed(s, node, takes_signs=False)


@helper
def negated(s: Selector, operand: Any) -> Source:
    source = operand if isinstance(operand, Source) else Source(operand)
    high = None if source.is_high_negated is None else not source.is_high_negated
    return source._replace(is_negated=not source.is_negated, is_high_negated=high)


def number_of(operand: Node | int) -> int:
    if isinstance(operand, int):
        return operand
    if operand.op != CONSTANT:
        raise Unsupported("this operand must be a constant")
    return int(operand.value)


@helper
def sequence(s: Selector, *operands: Any) -> Parts:
    return tuple(part for operand in operands for part in s.operand(operand))


@helper
def low_dword(s: Selector, operand: Any) -> Parts:
    return s.operand(operand)[:1]


@helper
def high_dword(s: Selector, operand: Any) -> Parts:
    return s.operand(operand)[1:2]


@helper
def tied(s: Selector, operand: Any) -> Tied:
    return Tied(operand)


@helper
def in_scc(s: Selector, condition: Node) -> None:
    """A scalar comparison is made again wherever it is wanted. `fitting` drops the repeats."""
    if s.machine.opcodes[condition.op].is_comparison and not condition.in_vector:
        s.select(condition, None)
    else:
        s.emit(
            "S_AND" + s.mask_width,
            condition,
            s.exec,
            result="null" if s.machine.has("null_register") else None,
        )


@helper
def in_vcc(s: Selector, condition: Any) -> Parts:
    vcc = s.code.fixed(s.mask_words, False, VCC)
    s.deliver(vcc, s.operand(condition))
    return vcc


@helper
def from_first_lane(s: Selector, operand: Any) -> Parts:
    parts = s.operand(operand)
    if not any(map(is_vgpr, parts)):
        return parts
    scalars = s.registers(len(parts), False)
    s.deliver(scalars, parts)
    return scalars


@helper
def count_ones(s: Selector, operand: Node) -> int:
    return number_of(operand).bit_count()


@helper
def times(s: Selector, factor: str, operand: Node) -> int:
    return int(factor) * number_of(operand)


@helper
def field_operand(s: Selector, offset: Node | int, width: Node | int) -> int:
    return number_of(offset) | number_of(width) << 16


@helper
def modifier_field(s: Selector, name: str, operand: Node | int) -> Modifier:
    return Modifier(name, number_of(operand))


@helper
def bit_list(s: Selector, name: str, *operands: Node | int) -> Modifier:
    bits = tuple(map(number_of, operands))
    return Modifier(bit_array(name, bits) if any(bits) else "")


@helper
def bits_at(s: Selector, name: str, position: str, *operands: Node | int) -> Modifier:
    return Modifier(bit_array(name, tuple(number_of(each) >> int(position) & 1 for each in operands)))


@helper
def factor_in_format(s: Selector, factor: Node, format: Node) -> Parts:
    dwords = _DWORDS_OF_FORMATS.get(format.value)
    if dwords is None or dwords > factor.type.words:
        raise Unsupported(f"a factor of {factor.type.words} dwords cannot have the format {format.value}")
    return s.parts(factor)[:dwords]
