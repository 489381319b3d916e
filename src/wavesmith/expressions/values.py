"""What an expression can evaluate to, and what its operators mean."""

from __future__ import annotations

from wavesmith.integers import align_up, wrapped

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    Operator = Callable[..., int]

_SIGN = 1 << 63
_ALL_BITS = (1 << 64) - 1

SPECIFIERS = (
    "abs32@lo",
    "abs32@hi",
    "abs64",
    "rel32@lo",
    "rel32@hi",
    "rel64",
    "gotpcrel",
    "gotpcrel32@lo",
    "gotpcrel32@hi",
)


class ExpressionError(Exception):
    """A fault at `offset` in an expression's text. The caller knows where that text is."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message, offset)
        self.message = message
        self.offset = offset

    def __str__(self) -> str:
        return self.message


class Deferred:
    """A value that is not yet an absolute number. The assembler's symbols are the leaves."""

    __slots__ = ()


class Operation(Deferred):
    __slots__ = ("operands", "operator")

    def __init__(self, operator: Operator, operands: Sequence[int | Deferred]) -> None:
        self.operator = operator
        self.operands = operands


class Specified(Deferred):
    """`value@specifier`: asks for one kind of relocation."""

    __slots__ = ("specifier", "value")

    def __init__(self, value: Deferred, specifier: str) -> None:
        self.value = value
        self.specifier = specifier


class Scope(dict[str, "int | Deferred"]):
    """Symbols by name. It holds the constants; a subclass's `__missing__` answers for all others.

    `.` and local labels such as `1b` are asked for by those names. `consulted` collects the names that
    `evaluate` has read, which tells the assembler what an instruction's bytes depend on.
    """

    __slots__ = ("consulted", "functions")

    def __init__(self) -> None:
        super().__init__()
        self.consulted: list[str] = []
        self.functions: dict[str, Operator] = {
            "max": lambda *values: max(values),
            "or": _or_all,
            "alignto": _align_to,
        }

    def __missing__(self, name: str) -> int | Deferred:
        raise ExpressionError(f"`{name}` is not defined")


def add(left: int, right: int) -> int:
    return ((left + right + _SIGN) & _ALL_BITS) - _SIGN


def subtract(left: int, right: int) -> int:
    return ((left - right + _SIGN) & _ALL_BITS) - _SIGN


def negate(value: int) -> int:
    return wrapped(-value)


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return wrapped(quotient if (left < 0) == (right < 0) else -quotient)


def _or_all(*values: int) -> int:
    result = 0
    for value in values:
        result |= value
    return result


def _align_to(value: int, alignment: int) -> int:
    return wrapped(align_up(value, alignment))


UNARY: dict[str, Operator] = {"-": negate, "~": int.__invert__, "!": lambda value: int(not value)}

# Each with its precedence, which is not C's. A true comparison is -1, and `>>` shifts in zeros.
BINARY: dict[str, tuple[int, Operator]] = {
    "||": (1, lambda left, right: int(bool(left or right))),
    "&&": (2, lambda left, right: int(bool(left and right))),
    "==": (3, lambda left, right: -(left == right)),
    "!=": (3, lambda left, right: -(left != right)),
    "<>": (3, lambda left, right: -(left != right)),
    "<": (3, lambda left, right: -(left < right)),
    "<=": (3, lambda left, right: -(left <= right)),
    ">": (3, lambda left, right: -(left > right)),
    ">=": (3, lambda left, right: -(left >= right)),
    "+": (4, add),
    "-": (4, subtract),
    "|": (5, int.__or__),
    "^": (5, int.__xor__),
    "&": (5, int.__and__),
    "!": (5, lambda left, right: left | ~right),
    "*": (6, lambda left, right: wrapped(left * right)),
    "/": (6, _divide),
    "%": (6, lambda left, right: wrapped(left - _divide(left, right) * right)),
    "<<": (6, lambda left, right: wrapped(left << (right & 63))),
    ">>": (6, lambda left, right: wrapped((left & _ALL_BITS) >> (right & 63))),
}
