"""Tokens of one line of LLVM IR, and its types with their layout in the memory of AMD's GPUs."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Iterator

from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.compiler.generic.types import VOID, Type, scalar, vector
from wavesmith.compiler.limits import DEEPEST_NESTING, LONGEST_VECTOR, WIDEST_INTEGER, WIDEST_VECTOR
from wavesmith.integers import align_up

_TOKEN = re.compile(r'[%@!#$c]?"[^"]*"|[-+]s?nan\(\w+\)|[%@!#$]?[-\w.$+]+|;.*|\S')
_ESCAPE = rb"\\([0-9A-Fa-f]{2}|\\)"
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64}
_POINTER_BITS = {0: 64, 1: 64, 3: 32, 4: 64, 5: 32, 8: 128}
_OTHER_TYPES = ("fp128", "x86_fp80", "ppc_fp128", "token", "target", "x86_amx")
_MANGLED_KINDS = {"int": "i", "float": "f", "bfloat": "bf"}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
END = ""


def tokenize(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    if tokens and tokens[-1][0] == ";":
        tokens.pop()
    return tokens


def unescaped(quoted: str) -> bytes:
    text = quoted[quoted.index('"') + 1 : -1].encode("utf-8", "surrogateescape")
    return re.sub(_ESCAPE, lambda found: b"\\" if found[1] == b"\\" else bytes([int(found[1], 16)]), text)


def plain_name(token: str) -> str:
    """Without its sigil and quotes."""
    return unescaped(token).decode(errors="replace") if len(token) > 1 and token.endswith('"') else token[1:]


class IRType:
    """`kind` is int, float, bfloat, ptr, vector, array, struct, void, metadata or label.

    `low` is the type of its values in the machine IR, which keeps an array or a struct as a list.
    """

    __slots__ = (
        "align",
        "count",
        "depth",
        "element",
        "fields",
        "kind",
        "low",
        "offsets",
        "size",
        "space",
        "weight",
    )

    def __init__(self, kind: str, low: Type = VOID) -> None:
        self.kind = kind
        self.low = low
        self.element = self
        self.count = self.space = self.depth = 0
        self.weight = 0  # how many members it has, at all depths
        self.fields: list[IRType] = []
        self.offsets: list[int] = []
        stored = max(1, (low.bits + 7) // 8)
        self.align = 1 << (stored - 1).bit_length()
        if kind == "int":
            self.align = min(self.align, 8)
        self.size = align_up(stored, self.align)

    @property
    def is_aggregate(self) -> bool:
        return self.kind in ("array", "struct")

    @property
    def scalar_kind(self) -> str:
        return self.element.kind if self.kind == "vector" else self.kind

    @property
    def mangled(self) -> str:
        """As it ends the name of an overloaded intrinsic."""
        if self.kind == "vector":
            return f"v{self.count}{self.element.mangled}"
        if self.kind == "ptr":
            return f"p{self.space}"
        return _MANGLED_KINDS.get(self.kind, "") + str(self.low.bits)

    def members(self) -> Iterator[tuple[int, IRType]]:
        """Each member's offset and type."""
        if self.kind == "struct":
            return zip(self.offsets, self.fields, strict=True)
        return ((index * self.element.size, self.element) for index in range(self.count))


@functools.lru_cache(4096)
def _simple_type(token: str) -> IRType | None:
    if token in _FLOAT_BITS:
        return IRType("bfloat" if token == "bfloat" else "float", scalar(_FLOAT_BITS[token]))
    if token in ("void", "metadata", "label"):
        return IRType(token)
    if token[:1] == "i" and token[1:].isdecimal():
        if len(token) > 9 or not 0 < int(token[1:]) <= WIDEST_INTEGER:
            raise Unsupported(f"`{token}` is not supported: an integer has at most {WIDEST_INTEGER} bits")
        return IRType("int", scalar(int(token[1:])))
    if token in _OTHER_TYPES:
        raise Unsupported(f"the type `{token}` is not supported")
    return None


@functools.cache
def pointer_type(space: int) -> IRType:
    if space not in _POINTER_BITS:
        raise Unsupported(f"pointers to address space {space} are not supported")
    type = IRType("ptr", scalar(_POINTER_BITS[space]))
    type.space = space
    return type


def require_shallow(depth: int) -> None:
    if depth > DEEPEST_NESTING:
        raise Unsupported(f"a type or a constant is nested more than {DEEPEST_NESTING} deep")


def _aggregate(kind: str, members: list[IRType]) -> IRType:
    if not all(member.low.bits or member.is_aggregate for member in members):
        raise Unsupported("an array or a struct holds only values")
    type = IRType(kind)
    type.depth = 1 + max((member.depth for member in members), default=0)
    require_shallow(type.depth)
    return type


def _array(count: int, element: IRType) -> IRType:
    if count < 0:
        raise Unsupported("an array cannot have a negative length")
    type = _aggregate("array", [element])
    type.count, type.element, type.weight = count, element, count * (1 + element.weight)
    type.size, type.align = count * element.size, element.align
    return type


@functools.cache
def _vector(count: int, element: IRType) -> IRType:
    if not (0 < count <= LONGEST_VECTOR and 0 < count * element.low.bits <= WIDEST_VECTOR) or element.count:
        raise Unsupported(
            f"a vector has 1 to {LONGEST_VECTOR:,} numbers or pointers, in at most {WIDEST_VECTOR:,} bits"
        )
    type = IRType("vector", vector(count, element.low))
    type.count, type.element, type.space = count, element, element.space
    return type


def _struct(fields: list[IRType], is_packed: bool) -> IRType:
    type = _aggregate("struct", fields)
    type.fields, end = fields, 0
    for field in fields:
        align = 1 if is_packed else field.align
        type.offsets.append(align_up(end, align))
        end = type.offsets[-1] + field.size
        type.align = max(type.align, align)
        type.weight += 1 + field.weight
    type.size = align_up(end, type.align)
    return type


class Cursor:
    """Reads a list of tokens, which ends with `END`."""

    __slots__ = ("_named_type", "position", "tokens")

    def __init__(
        self, tokens: list[str], named_type: Callable[[str, int], IRType], position: int = 0
    ) -> None:
        self.tokens = tokens
        self.position = position
        self._named_type = named_type

    def peek(self) -> str:
        return self.tokens[self.position]

    def take(self) -> str:
        token = self.tokens[self.position]
        if not token:
            raise Unsupported("the line ends too early")
        self.position += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.position] == token:
            self.position += 1
            return True
        return False

    def expect(self, token: str) -> None:
        if self.tokens[self.position] != token:
            raise self.unexpected(f"`{token}`")
        self.position += 1

    def unexpected(self, wanted: str) -> Unsupported:
        found = self.tokens[self.position]
        return Unsupported(f"expected {wanted}, but found {f'`{found}`' if found else 'the end of the line'}")

    def integer(self) -> int:
        token = self.tokens[self.position]
        if not (token.removeprefix("-").isdecimal() and len(token) < WIDEST_INTEGER):
            raise self.unexpected("an integer")
        self.position += 1
        return int(token)

    def alignment(self) -> int:
        align = self.integer()
        if not 0 < align <= 1 << 32 or align.bit_count() != 1:
            raise Unsupported("an alignment is a power of two, and at most 2**32")
        return align

    def later(self, *words: str) -> Cursor | None:
        """A cursor after these words, if the first of them is anywhere in the rest of the line."""
        if words[0] not in self.tokens[self.position :]:
            return None
        cursor = Cursor(self.tokens, self._named_type, self.tokens.index(words[0], self.position))
        for word in words:
            cursor.expect(word)
        return cursor

    def stated_alignment(self, default: int) -> int:
        cursor = self.later("align")
        return cursor.alignment() if cursor else default

    def address_space(self) -> int:
        """From `addrspace(N)`, which may be left out."""
        if not self.accept("addrspace"):
            return 0
        self.expect("(")
        space = self.integer()
        self.expect(")")
        return space

    def skip(self) -> None:
        """One token, or a whole bracketed group."""
        closers: list[str] = []
        while True:
            if closer := _CLOSERS.get(token := self.take()):
                closers.append(closer)
            elif closers and token == closers[-1]:
                closers.pop()
            if not closers:
                return

    def at_type(self) -> bool:
        token = self.tokens[self.position]
        return token in ("ptr", "<", "[", "{") or token[:1] == "%" or _simple_type(token) is not None

    def type(self, depth: int = 0) -> IRType:
        token = self.tokens[self.position]
        self.position += 1
        if simple := _simple_type(token):
            return simple
        if token == "ptr":
            return pointer_type(self.address_space())
        require_shallow(depth)
        if token == "{":
            return _struct(self._fields(depth), False)
        if token == "<" and self.accept("{"):
            type = _struct(self._fields(depth), True)
            self.expect(">")
            return type
        if token in ("<", "["):
            count = self.integer()
            self.expect("x")
            element = self.type(depth + 1)
            self.expect(_CLOSERS[token])
            return _vector(count, element) if token == "<" else _array(count, element)
        if token[:1] == "%":
            return self._named_type(token, depth)
        self.position -= 1
        raise self.unexpected("a type")

    def _fields(self, depth: int) -> list[IRType]:
        fields = []
        while not self.accept("}"):
            fields.append(self.type(depth + 1))
            self.accept(",")
        return fields
