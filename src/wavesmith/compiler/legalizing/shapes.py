"""Extensions, truncations, and the nodes that only rename dwords. Most cancel against each other."""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import CONSTANT, UNDEF, Node
from wavesmith.compiler.generic.types import NE, S1, S16, S32
from wavesmith.compiler.legalizing.lowering import Lowerer, normalizes


@normalizes("G_INLINE_ASM", "G_INLINE_ASM_SCALAR")
@normalizes("G_BR", "G_BRCOND", "G_RETURN", "G_KERNEL_INPUT", "G_ASSERT_BITS", "G_SECOND_RESULT")
def _keep(b: Lowerer, node: Node) -> None:
    return None


@normalizes("G_BITCAST")
def _same_scalar(b: Lowerer, node: Node) -> Node:
    return node.args[0]


@normalizes("G_LANE_COPY")
def _lane_copy(b: Lowerer, node: Node) -> Node | None:
    (source,) = node.args
    return source if source.is_floating else None


@normalizes("G_TRUNC", "G_ANYEXT")
def _resize(b: Lowerer, node: Node) -> Node | None:
    (source,), type = node.args, node.type
    if source.op == UNDEF:
        return b.undefined(type)
    if source.type is S1:
        return b.resize(source, type)
    if type is S1:
        return b.compare(NE, b.op("G_AND", b.words(source)[0], 1), 0)
    if source.op in ("G_TRUNC", "G_ANYEXT"):
        return b.resize(source.args[0], type, "G_ANYEXT")
    if type is S16 and source.op == "G_PACK":
        return source.args[0]
    if type is S16 and (whole := upper_half_of(node)) and whole.op == "G_PACK":
        return whole.args[1]
    if type.words == source.type.words:
        return None
    whole = b.extended(source)
    kept = [b.word(whole, index) for index in range(min(type.words, source.type.words))]
    return b.from_words(kept + [b.undefined(S32)] * type.words, type)


@normalizes("G_ZEXT", "G_SEXT")
def _extend(b: Lowerer, node: Node) -> Node:
    (source,), is_signed = node.args, node.op == "G_SEXT"
    if source.type is S1:
        words = [b.select(source, b.dword(-1 if is_signed else 1), 0)]
    else:
        words = b.words(source)
        if bits := source.type.bits % 32:
            words[-1] = (
                b.op("G_SEXT_INREG", words[-1], bits)
                if is_signed
                else b.op("G_AND", words[-1], ~(-1 << bits))
            )
    if len(words) < node.type.words:
        words += [b.shift("G_ASHR", words[-1], 31) if is_signed else b.dword(0)] * node.type.words
    return b.from_words(words, node.type)


@normalizes("G_EXTRACT")
def _extract(b: Lowerer, node: Node) -> Node | None:
    source, index = node.args
    is_known = source.op in ("G_MERGE_VALUES", UNDEF) or source.type is S32
    return b.word(source, index.value) if is_known else None


@normalizes("G_MERGE_VALUES")
def _merge(b: Lowerer, node: Node) -> Node | None:
    first = node.args[0]
    if first.op != "G_EXTRACT" or (whole := first.args[0]).type is not node.type:
        return None
    parts = enumerate(node.args)
    is_whole = all(
        each.op == "G_EXTRACT" and each.args[0] is whole and each.args[1].value == at for at, each in parts
    )
    return whole if is_whole else None


def upper_half_of(half: Node) -> Node | None:
    """The dword whose upper half this is, if there is one."""
    if half.op == "G_TRUNC" and (shift := half.args[0]).op in ("G_LSHR", "G_ASHR"):
        amount = shift.args[1]
        return shift.args[0] if amount.op == CONSTANT and amount.value == 16 else None
    return None


@normalizes("G_PACK")
def _pack(b: Lowerer, node: Node) -> Node | None:
    low, high = node.args
    if high.op == UNDEF or (low.op == "G_TRUNC" and upper_half_of(high) is low.args[0]):
        return b.extended(low)
    if high.op == CONSTANT and not high.value:
        return b.resize(low, S32)
    if low.op == UNDEF or (low.op == CONSTANT and not low.value):
        return b.shift("G_SHL", b.extended(high), 16)
    return None
