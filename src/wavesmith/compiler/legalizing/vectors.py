"""Splits vectors into elements, or into the pairs that packed instructions take.

While this runs, a vector is a list of elements, a scalar's bits, or the result of a packed operation. Every
user looks through the first two, so they are left with none.
"""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import CONSTANT, UNDEF, Node
from wavesmith.compiler.generic.types import EQ, S16, S32, Type, scalar, vector
from wavesmith.compiler.legalizing.lowering import Lowerer

_BITWISE = ("G_AND", "G_OR", "G_XOR")


def split(b: Lowerer, node: Node) -> Node | None:
    op, type, args = node.op, node.type, node.args
    if op == "G_BUILD_VECTOR":
        return None
    if op == "G_BITCAST":
        if args[0].op in ("G_BUILD_VECTOR", "G_BITCAST", UNDEF, CONSTANT) and args[0].type.count:
            return b.bitcast(_bits(b, args[0]), type)
        return b.cast(op, type, _bits(b, args[0])) if type.count and args[0].type.count else None
    if op == "G_EXTRACT_VECTOR_ELT":
        return _extract(b, *args)
    if op == "G_INSERT_VECTOR_ELT":
        return _insert(b, *args)
    opcode = b.machine.opcodes[op]
    is_bitwise = op in _BITWISE and type.element.bits in (8, 16)
    is_whole_select = op == "G_SELECT" and not args[0].type.count
    if is_bitwise or is_whole_select or op == "G_LANE_COPY" or not opcode.is_pure:
        whole = [_bits(b, arg) if arg.type.count else arg for arg in args]
        return b.bitcast(b.build(op, scalar(type.bits) if type.count else type, whole, node.value), type)
    pair = vector(2, type.element)
    if (
        type.count > 1
        and all(arg.type is type for arg in args)
        and b.machine.can(op, pair, _source(b, op, pair))
    ):
        return _in_pairs(b, node, pair)
    return _each(b, node, range(type.count), type)


def _source(b: Lowerer, op: str, pair: Type) -> Type | None:
    return None if b.machine.opcodes[op].source is None else pair


def _each(b: Lowerer, node: Node, indices: range, type: Type) -> Node:
    results = []
    for index in indices:
        args = [_element(b, arg, index) if arg.type.count else arg for arg in node.args]
        if node.op in ("G_SHL", "G_LSHR", "G_ASHR"):
            args[1] = b.resize(args[1], S32)
        results.append(b.build(node.op, type.element, args, None, node.flags))
    return b.build("G_BUILD_VECTOR", type, results)


def _in_pairs(b: Lowerer, node: Node, pair: Type) -> Node | None:
    if node.type is pair:
        if not any(arg.op == "G_BUILD_VECTOR" or arg.is_floating for arg in node.args):
            return None
        args = [b.cast("G_BITCAST", pair, _bits(b, arg)) for arg in node.args]
        return b.build(node.op, pair, args, None, node.flags)
    results, count = [], node.type.count
    for index in range(0, count - 1, 2):
        args = [
            b.build("G_BUILD_VECTOR", pair, [_element(b, arg, index), _element(b, arg, index + 1)])
            for arg in node.args
        ]
        both = b.build(node.op, pair, args, None, node.flags)
        results += [_element(b, both, 0), _element(b, both, 1)]
    if count % 2:
        results += _each(b, node, range(count - 1, count), vector(1, pair.element)).args
    return b.build("G_BUILD_VECTOR", node.type, results)


def _element(b: Lowerer, source: Node, index: int) -> Node:
    element = source.type.element
    if source.op == UNDEF or index >= source.type.count:
        return b.undefined(element)
    if source.op == "G_BUILD_VECTOR":
        return source.args[index]
    return b.field(_bits(b, source), index * element.bits, element)


def _bits(b: Lowerer, source: Node) -> Node:
    type = scalar(source.type.bits)
    if source.is_floating:
        return b.undefined(type) if source.op == UNDEF else b.constant(type, source.value)
    if source.op != "G_BUILD_VECTOR":
        return b.bitcast(source, type)
    elements, element = source.args, source.type.element
    if len(elements) == 1:
        return elements[0]
    if element.bits % 32 == 0:
        return b.merge([word for each in elements for word in b.words(each)])
    if element is S16:
        padded = [*elements, b.undefined(S16)]
        return b.from_words(
            [b.build("G_PACK", S32, padded[at : at + 2]) for at in range(0, len(elements), 2)], type
        )
    if 32 % element.bits:
        return _joined(b, elements, type)
    step = 32 // element.bits
    return b.from_words(
        [_joined(b, elements[at : at + step], S32) for at in range(0, len(elements), step)], type
    )


def _joined(b: Lowerer, elements: list[Node], type: Type) -> Node:
    bits = elements[0].type.bits
    if (whole := _only_source(elements)) is not None and whole.type is type:
        return whole
    total = b.constant(type, 0)
    for index, element in enumerate(elements):
        if element.op != UNDEF:
            total = b.op("G_OR", b.shift("G_SHL", b.resize(element, type), index * bits), total)
    return total


def _only_source(elements: list[Node]) -> Node | None:
    """The value that they were all cut from, if each is back in its place."""
    if any(element.op != "G_TRUNC" for element in elements):
        return None
    whole = elements[0].args[0]
    for index, element in enumerate(elements[1:], 1):
        shift = element.args[0]
        if (
            shift.op != "G_LSHR"
            or shift.args[0] is not whole
            or shift.args[1].value != index * element.type.bits
        ):
            return None
    return whole


def _is_within_dwords(type: Type) -> bool:
    return type.element.bits in (8, 16)


def _place(b: Lowerer, index: Node, element: Type) -> tuple[Node, Node]:
    """The dword that a narrow element is in, and its first bit there."""
    bit = b.shift("G_SHL", index, element.bits.bit_length() - 1)
    return b.shift("G_LSHR", bit, 5), b.op("G_AND", bit, 31)


def _pick(b: Lowerer, choices: list[Node], index: Node) -> Node:
    found = choices[0]
    for position, choice in enumerate(choices[1:], 1):
        found = b.select(b.compare(EQ, index, position), choice, found)
    return found


def _extract(b: Lowerer, source: Node, index: Node) -> Node:
    if index.op == CONSTANT:
        return _element(b, source, index.value)
    if _is_within_dwords(source.type):
        dword, bit = _place(b, index, source.type.element)
        return b.resize(
            b.shift("G_LSHR", _pick(b, b.words(_bits(b, source)), dword), bit), source.type.element
        )
    return _pick(b, [_element(b, source, position) for position in range(source.type.count)], index)


def _insert(b: Lowerer, source: Node, new: Node, index: Node) -> Node:
    type = source.type
    if index.op != CONSTANT and _is_within_dwords(type):
        dword, bit = _place(b, index, type.element)
        words, mask = b.words(_bits(b, source)), b.shift("G_SHL", b.dword(type.element.mask), bit)
        old = _pick(b, words, dword)
        changed = b.op(
            "G_XOR", b.op("G_AND", b.op("G_XOR", b.shift("G_SHL", b.extended(new), bit), old), mask), old
        )
        words = [b.select(b.compare(EQ, dword, at), changed, word) for at, word in enumerate(words)]
        return b.bitcast(b.from_words(words, scalar(type.bits)), type)
    elements = [_element(b, source, position) for position in range(type.count)]
    if index.op == CONSTANT:
        elements = [new if at == index.value else old for at, old in enumerate(elements)]
    else:
        elements = [b.select(b.compare(EQ, index, at), new, old) for at, old in enumerate(elements)]
    return b.build("G_BUILD_VECTOR", type, elements)
