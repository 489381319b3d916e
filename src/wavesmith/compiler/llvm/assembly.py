"""Calls of inline assembly: straight-line instructions on operands that the compiler places.

The node's value is JSON: the lines, each result's and each source's constraint, and whether VCC is spoilt.
"""

from __future__ import annotations

import json
import re

from wavesmith.compiler.generic.nodes import CONSTANT, Node, Unsupported
from wavesmith.compiler.generic.types import S32, VOID, scalar
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.tokens import IRType
from wavesmith.compiler.llvm.values import Value

_RESULT = re.compile(r"=(&?)([vs])")
_COMMENT = re.compile(r"(;|//).*")
_HARMLESS_CLOBBERS = ("~{memory}", "~{scc}", "~{cc}", "~{vcc}")


def call_assembly(
    b: Environment, text: str, constraints: list[str], result: IRType, args: list[Value]
) -> Value:
    lines = [line for each in text.split("\n") if (line := _COMMENT.sub("", each).strip())]
    types = result.fields if result.kind == "struct" else [result] * (result.kind != "void")
    outputs, inputs = constraints[: len(types)], constraints[len(types) : len(types) + len(args)]
    clobbers = constraints[len(types) + len(args) :]
    if len(inputs) != len(args) or not all(isinstance(arg, Node) and arg.type.bits > 1 for arg in args):
        raise Unsupported("inline assembly needs a constraint for each operand, and no `i1`, array or struct")
    banks = [_RESULT.fullmatch(each) for each in outputs]
    ties = [str(number) for number in range(len(types))]
    refused = [each for each, bank in zip(outputs, banks, strict=True) if not bank]
    refused += [each for each in clobbers if each not in _HARMLESS_CLOBBERS]
    for each, arg in zip(inputs, args, strict=True):
        refused += [each] * (
            each not in ("v", "s", *ties) and not (each in ("i", "n") and arg.op == CONSTANT)
        )
    if refused or len(outputs) < len(types) or any(type.low.bits < 2 for type in types):
        raise Unsupported(f"the constraint `{(*refused, '=')[0]}` of inline assembly is not supported here")
    if len({bank[2] for bank in banks if bank}) > 1:
        raise Unsupported("inline assembly with results in both SGPRs and VGPRs is not supported")

    results = [[each[-1], type.low.words, "&" in each] for each, type in zip(outputs, types, strict=True)]
    words = sum(type.low.words for type in types)
    op = "G_INLINE_ASM_SCALAR" if outputs and outputs[0][-1] == "s" else "G_INLINE_ASM"
    sources = [b.bitcast(arg, scalar(arg.type.bits)) for arg in args]
    value = json.dumps([lines, results, inputs, "~{vcc}" in clobbers])
    node = b.build(op, scalar(32 * words) if words else VOID, sources, value)
    remaining = iter([b.word(node, index) for index in range(words)] if node.type is not S32 else [node])
    values = [
        b.bitcast(
            b.resize(b.merge([next(remaining) for _ in range(type.low.words)]), scalar(type.low.bits)),
            type.low,
        )
        for type in types
    ]
    return values if result.kind == "struct" else values[0] if values else None
