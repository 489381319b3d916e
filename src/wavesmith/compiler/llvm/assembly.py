"""Calls of inline assembly: straight-line instructions on operands that the compiler places.

The node's value is JSON: the lines, each result's constraint and size, each source's constraint, and the
registers that it spoils.
"""

from __future__ import annotations

import re

from wavesmith.compiler.generic.nodes import CONSTANT, Node, Unsupported
from wavesmith.compiler.generic.types import S32, VOID, scalar
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.tokens import IRType
from wavesmith.compiler.llvm.values import Value

_NUMBERED = r"[vsa](?:\d{1,3}|\[\d{1,3}(?::\d{1,3})?\])"
_REGISTERS = rf"[vsa]|\{{{_NUMBERED}\}}"
_CLOBBER = rf"~\{{(?:memory|s?cc|(?:vcc|exec)(?:_lo|_hi)?|m0|{_NUMBERED})\}}"


def _require(constraint: str, pattern: str) -> None:
    if not re.fullmatch(pattern, constraint):
        raise Unsupported(f"the constraint `{constraint}` of inline assembly is not supported here")


def call_assembly(
    b: Environment, text: str, constraints: list[str], result: IRType, args: list[Value]
) -> Value:
    import json

    lines = [line for each in text.split("\n") if (line := re.sub("(;|//).*", "", each).strip())]
    types = result.fields if result.kind == "struct" else [result] * (result.kind != "void")
    outputs, inputs = constraints[: len(types)], constraints[len(types) : len(types) + len(args)]
    clobbers = constraints[len(types) + len(args) :]
    sizes = [type.low.bits for type in types] + [
        arg.type.bits if isinstance(arg, Node) else 0 for arg in args
    ]
    if len(constraints) < len(sizes) or min(sizes, default=2) < 2:
        raise Unsupported("inline assembly needs a constraint for each operand, and no `i1`, array or struct")
    for constraint in outputs:
        _require(constraint, f"=&?(?:{_REGISTERS})")
    for constraint, arg in zip(inputs, args, strict=True):
        ties, numbers = map(str, range(len(types))), ["[in]"] * (arg.op == CONSTANT)
        _require(constraint, "|".join([_REGISTERS, r"\{m0\}", *ties, *numbers]))
    for constraint in clobbers:
        _require(constraint, _CLOBBER)
    in_sgprs = {constraint.lstrip("=&{")[0] == "s" for constraint in outputs}
    if len(in_sgprs) > 1:
        raise Unsupported("inline assembly with results in both SGPRs and VGPRs is not supported")

    results = [
        [each.lstrip("=&"), type.low.words, "&" in each] for each, type in zip(outputs, types, strict=True)
    ]
    words = sum(type.low.words for type in types)
    node = b.build(
        "G_INLINE_ASM_SCALAR" if True in in_sgprs else "G_INLINE_ASM",
        scalar(32 * words) if words else VOID,
        [b.bitcast(arg, scalar(arg.type.bits)) for arg in args],
        json.dumps([lines, results, inputs, " ".join(each[2:-1] for each in clobbers)]),
    )
    remaining = iter([b.word(node, index) for index in range(words)] if node.type is not S32 else [node])
    values = []
    for type in types:
        whole = b.merge([next(remaining) for _ in range(type.low.words)])
        values.append(b.bitcast(b.resize(whole, scalar(type.low.bits)), type.low))
    return values if result.kind == "struct" else values[0] if values else None
