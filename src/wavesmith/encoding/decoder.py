"""From bytes to instructions.

The top bits of the first dword pick a group, the group's mask picks the opcode, and of the few forms with
that opcode the first whose constant bits and operands fit is the instruction.
"""

from __future__ import annotations

from functools import cache

from wavesmith.diagnostics import DecodeError
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.encoding.syntaxes.base import Undecodable
from wavesmith.encoding.syntaxes.literals import MARK, with_literal
from wavesmith.encoding.syntaxes.modifiers import Branch
from wavesmith.isa.tables import GROUP_SHIFT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from wavesmith.encoding.forms import Form, Forms
    from wavesmith.encoding.instruction import Instruction

    # The text, the size and the form.
    Reading = tuple[str, int, "Reader"]

LONGEST_INSTRUCTION = 20
_DWORD = 0xFFFFFFFF
_TOP_BITS = _DWORD >> GROUP_SHIFT << GROUP_SHIFT
_from_bytes = int.from_bytes


@cache
def _joiner(count: int) -> Callable[..., Callable[[int], str]]:
    """Makes functions that join a mnemonic and `count` printers' texts, twice as fast as a loop would."""
    parameters = "".join(f", text{index}, mask{index}" for index in range(count))
    fields = "".join(f"{{text{index}(word & mask{index})}}" for index in range(count))
    maker: Callable[..., Callable[[int], str]] = eval(
        f"lambda mnemonic{parameters}: lambda word: f'{{mnemonic}}{fields}'"
    )
    return maker


class Reader:
    """Prints the instructions of one form."""

    __slots__ = ("bits", "form", "is_branch", "is_prefix", "mask", "show", "size")

    def __init__(self, form: Form) -> None:
        self.form = form
        self.mask = form.mask
        self.bits = form.bits
        self.size = form.plan.size
        self.show: Callable[[int], str] = self._show_first
        self.is_branch = any(isinstance(part.syntax, Branch) for part in form.plan.positionals)
        # Whether a longer instruction starts with this one.
        self.is_prefix = False

    def _show_first(self, word: int) -> str:
        printers = self.form.plan.printers()
        arguments = [each for printer in printers for each in (printer.__getitem__, printer.mask)]
        self.show = _joiner(len(printers))(self.form.mnemonic, *arguments)
        return self.show(word)


class _Group:
    """The forms that start with the same top bits. A first dword's bits under `mask` are its opcode."""

    def __init__(self, forms: Forms, top_bits: int) -> None:
        self._forms = forms
        self.mask, self._numbers = forms.tables.group(top_bits)
        self._halves = {
            opcode: [number for number in numbers if forms.row(number).half and forms.exists(number)]
            for opcode, numbers in self._numbers.items()
            if forms.row(numbers[0]).half
        }
        self._opcode_mask = self.mask
        if self._halves:
            # The second half's opcode is part of the key.
            format = forms.row(next(iter(self._numbers.values()))[0]).format
            seconds = filter(forms.exists, forms.tables.second_halves)
            self._partners = [number for number in seconds if forms.row(number).format == format]
            for number in self._partners:
                self.mask |= forms.tables.layout(forms.row(number).layout)[0] & _DWORD

    def readers(self, first: int) -> list[Reader]:
        """Those with the opcode of this first dword, the most particular first."""
        forms, key = self._forms, first & self.mask
        opcode = key & self._opcode_mask
        if opcode in self._halves:
            chosen = [
                forms.form(first, second)
                for first in self._halves[opcode]
                for second in self._partners
                if (forms.row(first).bits | forms.row(second).bits) & _DWORD == key
            ]
        else:
            chosen = [forms.form(number) for number in self._numbers.get(opcode, ()) if forms.exists(number)]
        readers = sorted(map(Reader, chosen), key=lambda reader: -reader.mask.bit_count())
        for reader in readers:
            reader.is_prefix = any(other.bits >> 8 * reader.size for other in readers)
        return readers


class Decoder:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._groups: dict[int, _Group] = {}
        # By a first dword's top bits, the mask of its key in `_readers`. Plain tables are the quickest.
        self._masks = [_DWORD] * (_DWORD + 1 >> GROUP_SHIFT)
        self._readers: dict[int, list[Reader]] = {}
        # The instructions that `split` has met, which are the same whatever follows them.
        self._known: dict[bytes, Reading] = {}
        self._instructions: dict[bytes, Instruction] = {}

    def read(self, word: int) -> Reading | None:
        """The instruction that `word` starts with."""
        first = word & _DWORD
        for reader in self._readers.get(first & self._masks[first >> GROUP_SHIFT]) or self._readers_of(first):
            if word & reader.mask == reader.bits:
                try:
                    text = reader.show(word)
                    if MARK not in text:
                        return text, reader.size, reader
                    text, more = with_literal(text, word >> 8 * reader.size)
                except Undecodable:
                    continue
                return text, reader.size + more, reader
        return None

    def _readers_of(self, first: int) -> list[Reader]:
        top_bits = first >> GROUP_SHIFT
        if top_bits not in self._groups:
            self._groups[top_bits] = _Group(self._forms, top_bits)
            self._masks[top_bits] = self._groups[top_bits].mask | _TOP_BITS
        key = first & self._masks[top_bits]
        if key not in self._readers:
            self._readers[key] = self._groups[top_bits].readers(first)
        return self._readers[key]

    def decode(self, data: bytes | bytearray | memoryview, offset: int = 0) -> Instruction:
        window = bytes(data[offset : offset + LONGEST_INSTRUCTION])
        word = int.from_bytes(window, "little")
        found = self.read(word) if len(window) >= 4 else None
        if found is None:
            raise self._failure(window, word)
        text, size, reader = found
        if size > len(window):
            raise _cut_short(reader.form.mnemonic, size, len(window))
        return self._instructions.get(window[:size]) or self._new_instruction(text, window[:size], reader)

    def _new_instruction(self, text: str, piece: bytes, reader: Reader) -> Instruction:
        if len(self._instructions) > MOST_REMEMBERED:
            self._instructions.clear()
        instruction = self._instructions[piece] = _instruction_type()(text, piece, reader.form)
        return instruction

    def decode_all(self, code: bytes, address: int, name: str) -> Iterator[tuple[int, Instruction]]:
        """Each with its address. Raises `DecodeError` on reaching bytes that are no instruction."""
        offset, made = 0, self._instructions.get
        for piece in self.split(code):
            instruction = made(piece)
            if instruction is None and (found := self.exactly(piece)):
                instruction = self._new_instruction(found[0], piece, found[2])
            elif instruction is None:
                try:
                    instruction = self.decode(code, offset)
                except DecodeError as error:
                    raise DecodeError(f"{name}+{offset:#x}: {error.message}") from None
            yield address + offset, instruction
            offset += len(piece)

    def _failure(self, window: bytes, word: int) -> DecodeError:
        if len(window) < 4:
            return _cut_short("any instruction", 4, len(window))
        readers = self._readers_of(word & _DWORD)
        gpu = self._forms.tables.processor.name
        if not readers:
            return DecodeError(
                f"{word & _DWORD:#010x} starts no instruction of {gpu}: its opcode is not in use"
            )
        present = (1 << 8 * len(window)) - 1
        reader = min(readers, key=lambda each: ((word ^ each.bits) & each.mask & present).bit_count())
        if reader.size > len(window):
            return _cut_short(reader.form.mnemonic, reader.size, len(window))
        stray = (word ^ reader.bits) & reader.mask
        cause = f"bit {(stray & -stray).bit_length() - 1} has a value that it cannot have"
        try:
            if not stray:
                with_literal(reader.show(word), word >> 8 * reader.size)
        except Undecodable as error:
            cause = str(error)
        return DecodeError(
            f"{window[: reader.size].hex(' ')} is no valid {reader.form.mnemonic} on {gpu}: {cause}"
        )

    def split(self, code: bytes) -> list[bytes]:
        """All of the code in pieces, each an instruction, a dword that starts none, or a ragged tail."""
        known = self._known
        if len(known) > 2 * MOST_REMEMBERED:
            known.clear()
        pieces: list[bytes] = []
        position, end = 0, len(code)
        while position < end:
            piece = code[position : position + 4]
            if piece not in known:
                piece = code[position : position + 8]
                if piece not in known:
                    piece = self._first_piece(code[position : position + LONGEST_INSTRUCTION])
            pieces.append(piece)
            position += len(piece)
        return pieces

    def _first_piece(self, window: bytes) -> bytes:
        if (piece := window[:12]) in self._known:
            return piece
        found = self.read(_from_bytes(window, "little"))
        if found is None or found[1] > len(window):
            return window[:4]
        piece = window[: found[1]]
        if not found[2].is_prefix:
            self._known[piece] = found
        return piece

    def exactly(self, piece: bytes) -> Reading | None:
        """The instruction that is all of `piece`."""
        found = self._known.get(piece) or self.read(_from_bytes(piece, "little"))
        return found if found and found[1] == len(piece) else None

    def text(self, piece: bytes) -> str | None:
        found = self.exactly(piece)
        return found[0] if found else None

    def is_branch(self, piece: bytes) -> bool:
        """Whether the low 16 bits are a distance in dwords from the next instruction."""
        found = self.exactly(piece)
        return found is not None and found[2].is_branch


@cache
def _instruction_type() -> type[Instruction]:
    """A listing does not need it, and an import statement is slow even when it has nothing to do."""
    from wavesmith.encoding.instruction import Instruction

    return Instruction


def _cut_short(what: str, size: int, available: int) -> DecodeError:
    return DecodeError(f"the input is cut short: {what} needs {size} bytes here, and {available} are left")
