"""Symbols, and what an expression that uses them comes to.

A constant is an entry of the scope. Any other symbol is a `Name`, which expressions hold on to until it is
known. A `Name` is defined at most once: assigning to a symbol again makes a new one, so what was written
earlier keeps its meaning.
"""

from __future__ import annotations

from collections import defaultdict

from wavesmith.assembler.places import Problem
from wavesmith.expressions import Deferred, ExpressionError, Scope
from wavesmith.expressions.values import Operation, Specified, add, negate, subtract
from wavesmith.integers import wrapped
from wavesmith.objects import elf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.assembler.places import Place
    from wavesmith.assembler.sections import Sections
    from wavesmith.objects.elf import Section


class Name(Deferred):
    """A label has a `section`, and a variable a `value`. The rest are set by directives."""

    __slots__ = ("binding", "name", "offset", "section", "size", "special", "type", "value", "visibility")

    def __init__(self, name: str, section: Section | None = None, offset: int = 0) -> None:
        self.name = name
        self.section = section
        self.offset = offset
        self.value: int | Deferred | None = None
        self.binding: int | None = None
        self.size: tuple[int | Deferred, Place] | None = None
        self.type = self.visibility = self.special = 0

    @property
    def is_defined(self) -> bool:
        return self.section is not None or self.value is not None or self.special != elf.SHN_UNDEF

    @property
    def is_temporary(self) -> bool:
        """Whether it stays out of the symbol table."""
        return self.name.startswith(".L") or self.name == "." or self.name[:1].isdigit()


class Address:
    """The sum of `added` and `constant`, less `subtracted`. A relocation can hold one of each."""

    __slots__ = ("added", "constant", "specifier", "subtracted")

    def __init__(self, added: list[Name], subtracted: list[Name], constant: int, specifier: str = "") -> None:
        self.added = added
        self.subtracted = subtracted
        self.constant = constant
        self.specifier = specifier

    def unknown(self) -> str:
        """Why this is no number."""
        names = self.added + self.subtracted
        missing = next((name for name in names if not name.is_defined), None)
        return f"`{missing.name}` is not defined" if missing else f"`{names[0].name}` is an address"


class Symbols(Scope):
    __slots__ = ("aliases", "computed", "names", "numbered", "sections", "users")

    def __init__(self, sections: Sections) -> None:
        super().__init__()
        self.sections = sections
        self.names: dict[str, Name] = {}
        # Plain names that stand for quoted ones in an instruction.
        self.aliases: dict[str, str] = {}
        # Local labels, by `1b` and `1f`.
        self.numbered: dict[str, Name] = {}
        # Symbols whose value is worked out when it is read.
        self.computed: dict[str, Callable[[], int]] = {}
        # For each constant, the tables and keys of the entries that go stale when it changes.
        self.users: defaultdict[str, list[tuple[dict[str, str], str]]] = defaultdict(list)

    def __missing__(self, text: str) -> int | Deferred:
        name = self.names.get(text)
        if name is not None and name.value is None:
            return name
        if text in self.computed:
            return self.computed[text]()
        if text in self.aliases:
            return self[self.aliases[text]]
        if name is None and text.startswith(".L"):
            name = self.names[text] = Name(text)
            return name
        if text == ".":
            return Name(text, self.sections.current, self.sections.current.size)
        if text[0].isdigit() and text[-1] in "bf" and text[:-1].isdigit():
            if text[-1] == "b" and text not in self.numbered:
                raise ExpressionError(f"there is no label `{text[:-1]}:` before this")
            return self.numbered.setdefault(text, Name(text))
        name = self.name(text)
        value = _constant(name)
        return name if value is None else value

    def name(self, text: str) -> Name:
        name = self.names.get(text)
        if name is None:
            name = self.names[text] = Name(text)
            name.value = self.get(text)
        return name

    def alias(self, text: str) -> str:
        alias = f".Lquoted_{elf.encode_text(text).hex()}"
        self.aliases[alias] = text
        return alias

    def is_defined(self, text: str) -> bool:
        return text in self or text in self.computed or (text in self.names and self.names[text].is_defined)

    def define_label(self, text: str) -> Name:
        if text.isdigit():
            name = self.numbered.pop(f"{int(text)}f", None) or Name(text)
            self.numbered[f"{int(text)}b"] = name
        elif (name := self.name(text)).is_defined:
            raise Problem(f"`{text}` is already defined", text)
        name.section = section = self.sections.current
        name.offset = len(section.data) + section.reserved
        return name

    def would_change(self, text: str, value: int | Deferred) -> bool:
        """Whether something has been worked out from another value of this constant."""
        return text in self.users and self.get(text) != value

    def assign(self, text: str, value: int | Deferred) -> None:
        if self.would_change(text, value):
            for table, key in self.users.pop(text):
                table.pop(key, None)
        if type(value) is int and text not in self.names:
            self[text] = value
            return
        name = self.name(text)
        if name.value is not None:
            old, name = name, Name(text)
            name.binding, name.visibility = old.binding, old.visibility
            name.type, name.size = old.type, old.size
            old.name, old.binding = f".L{text}", None
            self.names[text] = name
        elif name.is_defined:
            raise Problem(f"`{text}` is already defined, and is no variable", text)
        name.value = value
        if type(value) is int:
            self[text] = value
        else:
            self.pop(text, None)


def _constant(value: int | Deferred | None) -> int | None:
    """The number, if it is known without the place of any label. Only then can it be an inline constant."""
    if isinstance(value, Name):
        number = _constant(value.value)
        if number is not None:
            value.value = number
        return number
    if isinstance(value, Operation):
        operands = []
        for operand in value.operands:
            if (number := _constant(operand)) is None:
                return None
            operands.append(number)
        return _apply(value, operands)
    return value if isinstance(value, int) else None


def _apply(operation: Operation, operands: list[int]) -> int:
    try:
        return operation.operator(*operands)
    except ZeroDivisionError:
        raise ExpressionError("division by zero") from None


def resolve(value: int | Deferred, seen: dict[Name, int | Address | None] | None = None) -> int | Address:
    """All that is known of a value so far. `seen` holds the variables that have been followed."""
    if isinstance(value, int):
        return value
    seen = {} if seen is None else seen
    if isinstance(value, Name):
        if value.value is None or value.section:
            return Address([value], [], 0)
        if value not in seen:
            seen[value] = None
            seen[value] = resolve(value.value, seen)
        if (known := seen[value]) is None:
            raise ExpressionError(f"`{value.name}` is defined in terms of itself")
        return known
    if isinstance(value, Specified):
        inner = _as_address(resolve(value.value, seen))
        return Address(inner.added, inner.subtracted, inner.constant, value.specifier)
    assert isinstance(value, Operation)
    operands = [resolve(operand, seen) for operand in value.operands]
    numbers = [operand for operand in operands if isinstance(operand, int)]
    if len(numbers) == len(operands):
        return _apply(value, numbers)
    if value.operator in (add, subtract, negate):
        left, right = map(_as_address, [0, *operands][-2:])
        if value.operator is not add:
            right = Address(right.subtracted, right.added, -right.constant, right.specifier)
        return _sum(left, right)
    culprit = next(operand for operand in operands if isinstance(operand, Address))
    raise ExpressionError(f"{culprit.unknown()}, so it can only be added to and subtracted from")


def _as_address(value: int | Address) -> Address:
    return Address([], [], value) if isinstance(value, int) else value


def _sum(left: Address, right: Address) -> int | Address:
    added, subtracted = left.added + right.added, left.subtracted + right.subtracted
    constant, specifier = left.constant + right.constant, left.specifier or right.specifier
    for lower in [] if specifier else subtracted.copy():
        for upper in added:
            if upper is lower or (upper.section and upper.section is lower.section):
                constant += upper.offset - lower.offset
                added.remove(upper)
                subtracted.remove(lower)
                break
    if len(added) > 1 or len(subtracted) > 1 or (left.specifier and right.specifier):
        first, second, *_ = max(added, subtracted, key=len) * 2 or [Name("")] * 2
        raise ExpressionError(f"the addresses `{first.name}` and `{second.name}` cannot be added")
    if added or subtracted or specifier:
        return Address(added, subtracted, wrapped(constant), specifier)
    return wrapped(constant)


def number(value: int | Deferred) -> int:
    """The value, which must be a plain number by now."""
    resolved = resolve(value)
    if isinstance(resolved, Address):
        cause = (
            resolved.unknown() if resolved.added or resolved.subtracted else "it has a relocation specifier"
        )
        raise ExpressionError(f"this must be a number that is known here, but {cause}")
    return resolved
