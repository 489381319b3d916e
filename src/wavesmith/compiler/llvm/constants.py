"""Reads numbers, and lays out the initial contents of global variables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from wavesmith.compiler.generic.nodes import CONSTANT_SPACE, FLAT, GLOBAL, Unsupported, Variable
from wavesmith.compiler.generic.types import MANTISSA_BITS, float_bits, float_value
from wavesmith.compiler.llvm.module import Module
from wavesmith.compiler.llvm.tokens import Cursor, IRType, plain_name, unescaped

_BLANK = ("zeroinitializer", "undef", "poison")
_WORDS = {"true": 1, "false": 0, "null": 0}
GEP_FLAGS = ("inbounds", "nuw", "nusw")


def number_bits(token: str, type: IRType) -> int:
    if token in _WORDS:
        return _WORDS[token]
    try:
        if type.kind == "int":
            return int(token) & type.low.mask
        if type.kind in ("float", "bfloat"):
            return _float_bits(token, type)
    except (ValueError, OverflowError):
        pass
    raise Unsupported(f"`{token}` is not a value of this type")


def _float_bits(token: str, type: IRType) -> int:
    if token.startswith(("0xH", "0xR")):
        return int(token[3:], 16) & 0xFFFF
    double = int(token, 16) if token.startswith("0x") else float_bits(float(token), 64)
    bits = 32 if type.kind == "bfloat" else type.low.bits
    if double >> 52 & 0x7FF == 0x7FF:
        # Converting a NaN on the host could change its payload.
        mantissa = MANTISSA_BITS[bits]
        pattern = double >> 63 << bits - 1 | double >> 52 - mantissa & (1 << bits - 1) - 1
        pattern |= (1 << bits - 1) - (1 << mantissa)
    else:
        pattern = float_bits(float_value(double, 64), bits)
    return pattern >> bits - type.low.bits


def members(cursor: Cursor, type: IRType) -> Iterator[tuple[int, IRType]]:
    """Steps through a written array, struct or vector. The caller reads each member's value."""
    is_packed = type.kind == "struct" and cursor.accept("<")
    opener, closer = {"struct": ("{", "}"), "array": ("[", "]"), "vector": ("<", ">")}[type.kind]
    cursor.expect(opener)
    for offset, member in type.members():
        cursor.type()
        yield offset, member
        cursor.accept(",")
    cursor.expect(closer)
    if is_packed:
        cursor.expect(">")


def step_into(type: IRType, index: int) -> tuple[int, IRType]:
    """The offset and type of one member."""
    if type.kind != "struct":
        return index * type.element.size, type.element
    if not 0 <= index < len(type.fields):
        raise Unsupported(f"the struct has no field {index}")
    return type.offsets[index], type.fields[index]


class Global:
    """The declaration of a global variable."""

    def __init__(self, module: Module, token: str) -> None:
        self._module = module
        self.name = plain_name(token)
        self.line = module.globals[token]
        self._cursor = cursor = module.cursor(module.tokens(self.line), 1)
        words = []
        while cursor.peek() not in ("global", "constant"):
            words.append(cursor.take())
            if words[-1] in ("alias", "ifunc", "thread_local"):
                raise Unsupported(f"`{token}` is declared `{words[-1]}`, which is not supported")
        self.is_constant = cursor.take() == "constant" and "externally_initialized" not in words
        self.is_external = "external" in words or "extern_weak" in words
        self.is_exported = not {"internal", "private", "appending"} & set(words)
        if not self.is_exported:
            self.name = f".Lvariable{self.line}"
        self.space = int(words[words.index("addrspace") + 2]) if "addrspace" in words else FLAT
        self.type = cursor.type()
        self.align = cursor.after("align", self.type.align)
        self.has_contents = not self.is_external and cursor.peek() not in ("undef", "poison")
        self.references: list[str] = []

    def variable(self) -> Variable:
        """Also finds its `references`, the globals whose addresses it holds."""
        if self.is_external:
            raise Unsupported(f"`@{self.name}` is not defined in this module, and nothing is linked with it")
        pieces: list[tuple[int, Any]] = []
        try:
            self._lay_out(self.type, 0, pieces)
        except Unsupported as refusal:
            raise Unsupported(str(refusal), self.line) from None
        contents: list[Any] = []
        run, end = bytearray(), 0
        for offset, piece in pieces:
            run += bytes(offset - end)
            if isinstance(piece, bytes):
                run += piece
            else:
                contents += [run.hex(), piece]
                run.clear()
            end = offset + (len(piece) if isinstance(piece, bytes) else 8)
        contents = [each for each in (*contents, run.hex()) if each]
        return Variable(self.name, self.type.size, self.align, self.is_constant, self.is_exported, contents)

    def _lay_out(self, type: IRType, offset: int, pieces: list[tuple[int, Any]]) -> None:
        cursor = self._cursor
        token = cursor.peek()
        if token in _BLANK or token == "null":
            cursor.take()
        elif type.kind == "vector" and type.element.low.bits != 8 * type.element.size:
            raise Unsupported("a global vector whose elements are not whole bytes is not supported")
        elif token.startswith('c"'):
            pieces.append((offset, unescaped(cursor.take())))
        elif cursor.accept("splat"):
            cursor.expect("(")
            cursor.type()
            bits = number_bits(cursor.take(), type.element)
            cursor.expect(")")
            pieces.append((offset, bits.to_bytes(type.element.size, "little") * type.count))
        elif type.is_aggregate or type.kind == "vector":
            for distance, member in members(cursor, type):
                self._lay_out(member, offset + distance, pieces)
        elif type.kind == "ptr" or token == "ptrtoint":
            if type.size != 8:
                raise Unsupported("a global can hold only 64-bit addresses")
            pieces.append((offset, list(self._address())))
        else:
            pieces.append((offset, number_bits(cursor.take(), type).to_bytes(type.size, "little")))

    def _address(self) -> tuple[str, int]:
        cursor = self._cursor
        token = cursor.take()
        other = Global(self._module, token) if token in self._module.globals else None
        if other and other.space in (FLAT, GLOBAL, CONSTANT_SPACE):
            self.references.append(token)
            return other.name, 0
        if token not in ("getelementptr", "addrspacecast", "ptrtoint"):
            raise Unsupported(f"the address `{token}` is not supported in the contents of a global")
        while cursor.take() != "(":
            pass
        type = cursor.type()
        if token == "getelementptr":
            cursor.expect(",")
            cursor.type()
        symbol, addend = self._address()
        is_first = True
        while cursor.accept(","):
            cursor.type()
            index = cursor.integer()
            distance, type = (index * type.size, type) if is_first else step_into(type, index)
            addend, is_first = addend + distance, False
        if cursor.accept("to"):
            cursor.type()
        cursor.expect(")")
        return symbol, addend
