"""Global variables: their declarations, and the contents of those that a kernel reaches."""

from __future__ import annotations

import functools
from typing import Any

from wavesmith.compiler.generic.nodes import CONSTANT_SPACE, FLAT, GLOBAL, Program, Unsupported, Variable
from wavesmith.compiler.generic.types import S64
from wavesmith.compiler.limits import LARGEST_ALIGNMENT, LARGEST_VARIABLE
from wavesmith.compiler.llvm.constants import members, number_bits, step_into
from wavesmith.compiler.llvm.module import Module
from wavesmith.compiler.llvm.tokens import IRType, plain_name, require_shallow, unescaped

_BLANK = ("zeroinitializer", "undef", "poison", "null")
_ADDRESS_BYTES = 8


class Global:
    """The declaration of a global variable. `cursor` is at its contents."""

    def __init__(self, module: Module, token: str) -> None:
        self.line = module.globals[token]
        self.cursor = cursor = module.cursor(module.tokens(self.line), 1)
        words, self.space = set(), FLAT
        while cursor.peek() not in ("global", "constant"):
            if cursor.peek() in ("alias", "ifunc", "thread_local"):
                raise Unsupported(f"`{token}` is declared `{cursor.peek()}`, which is not supported")
            if cursor.peek() == "addrspace":
                self.space = cursor.address_space()
            else:
                words.add(cursor.take())
        self.is_constant = cursor.take() == "constant" and "externally_initialized" not in words
        self.is_external = "external" in words or "extern_weak" in words
        self.is_exported = words.isdisjoint(("internal", "private", "appending"))
        self.name = plain_name(token) if self.is_exported else f".Lvariable{self.line}"
        self.type = cursor.type()
        self.align = cursor.stated_alignment(self.type.align)
        self.has_contents = not self.is_external and cursor.peek() not in ("undef", "poison")
        self.is_in_memory = self.space in (FLAT, GLOBAL, CONSTANT_SPACE)
        if self.type.size > LARGEST_VARIABLE or self.align > LARGEST_ALIGNMENT:
            raise Unsupported(
                f"a variable has at most {LARGEST_VARIABLE:,} bytes, aligned to {LARGEST_ALIGNMENT:,}",
                self.line,
            )


class Variables:
    """Those of one module, which its kernels share."""

    def __init__(self, module: Module, program: Program) -> None:
        self.module = module
        self.program = program
        self.declared = functools.cache(functools.partial(Global, module))
        self._defined: set[Global] = set()

    def define(self, wanted: Global) -> None:
        """Adds it to the program, with all whose addresses it holds."""
        pending = [wanted]
        for each in pending:
            if each in self._defined:
                continue
            self._defined.add(each)
            if each.is_external:
                raise Unsupported(
                    f"`@{each.name}` is not defined in this module, and nothing is linked with it"
                )
            try:
                layout = _Layout(self, each)
            except Unsupported as refusal:
                raise Unsupported(str(refusal), each.line) from None
            self.program.variables.append(
                Variable(
                    each.name,
                    each.type.size,
                    each.align,
                    each.is_constant,
                    each.is_exported,
                    layout.contents(),
                )
            )
            pending += layout.references


class _Layout:
    """Making one reads the variable's contents."""

    def __init__(self, variables: Variables, declared: Global) -> None:
        self.references: list[Global] = []
        self._variables = variables
        self._cursor = declared.cursor
        self._pieces: list[Any] = []
        self._end = 0
        self._read(declared.type, 0)

    def contents(self) -> list[Any]:
        return [piece.hex() if isinstance(piece, bytearray) else piece for piece in self._pieces]

    def _put(self, offset: int, piece: bytes | list[Any]) -> None:
        if offset > self._end:
            self._pieces.append(offset - self._end)
        if isinstance(piece, list):
            self._pieces.append(piece)
        elif self._pieces and isinstance(self._pieces[-1], bytearray):
            self._pieces[-1] += piece
        else:
            self._pieces.append(bytearray(piece))
        self._end = offset + (_ADDRESS_BYTES if isinstance(piece, list) else len(piece))

    def _read(self, type: IRType, offset: int) -> None:
        cursor = self._cursor
        token = cursor.peek()
        if token in _BLANK:
            cursor.take()
        elif type.kind == "vector" and type.element.low.bits != 8 * type.element.size:
            raise Unsupported("a global vector whose elements are not whole bytes is not supported")
        elif token.startswith('c"'):
            if len(text := unescaped(cursor.take())) != type.size:
                raise Unsupported(f"a string of {len(text)} bytes stands for an array of {type.size}")
            self._put(offset, text)
        elif type.kind == "vector" and cursor.accept("splat"):
            cursor.expect("(")
            cursor.type()
            self._put(offset, self._number(type.element) * type.count)
            cursor.expect(")")
        elif type.is_aggregate or type.kind == "vector":
            for distance, member in members(cursor, type):
                self._read(member, offset + distance)
        elif type.kind == "ptr" or token == "ptrtoint":
            if type.size != _ADDRESS_BYTES:
                raise Unsupported("a global can hold only 64-bit addresses")
            symbol, addend = self._address(0)
            self._put(offset, [symbol, S64.signed(addend & S64.mask)])
        else:
            self._put(offset, self._number(type))

    def _number(self, type: IRType) -> bytes:
        return number_bits(self._cursor.take(), type).to_bytes(type.size, "little")

    def _address(self, depth: int) -> tuple[str, int]:
        require_shallow(depth)
        cursor = self._cursor
        token = cursor.take()
        if (
            token in self._variables.module.globals
            and (other := self._variables.declared(token)).is_in_memory
        ):
            self.references.append(other)
            return other.name, 0
        if token not in ("getelementptr", "addrspacecast", "ptrtoint"):
            raise Unsupported(f"the address `{token}` is not supported in the contents of a global")
        while cursor.take() != "(":
            pass
        type = cursor.type()
        if token == "getelementptr":
            cursor.expect(",")
            cursor.type()
        symbol, addend = self._address(depth + 1)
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
