"""The integer expressions of the assembly language, with llvm-mc's operators and precedence.

Arithmetic is signed and wraps at 64 bits. What is not yet a number (a label, a forward reference,
`sym@rel32@lo+4`) comes back as a `Deferred`, which the assembler resolves once every symbol is known.
"""

from __future__ import annotations

from wavesmith.expressions.parser import Expression, compile_expression, compile_prefix
from wavesmith.expressions.values import Deferred, ExpressionError, Scope

__all__ = [
    "Deferred",
    "Expression",
    "ExpressionError",
    "Scope",
    "compile_expression",
    "compile_prefix",
    "evaluate",
]

_NO_SYMBOLS = Scope()


def evaluate(text: str, scope: Scope | None = None) -> int | Deferred:
    """The value of an instruction's operand. With no scope, any symbol is an error."""
    expression = compile_expression(text)
    if expression.is_real:
        raise ExpressionError("expected an integer, not a floating-point number")
    if not expression.names:
        return expression.run(_NO_SYMBOLS)
    if scope is None:
        name = expression.names[0]
        raise ExpressionError(f"`{name}` is a symbol, and none is defined here", max(0, text.find(name)))
    scope.consulted += expression.names
    return expression.run(scope)
