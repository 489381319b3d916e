"""Names for places in a code object, and the lines that define them and its symbols."""

from __future__ import annotations

import re
from bisect import bisect_right

from wavesmith.diagnostics import ObjectError
from wavesmith.encoding.syntaxes.register_names import register_names
from wavesmith.objects import elf
from wavesmith.objects.linking.dynamic_tables import can_be_overridden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.objects.elf import Relocation, Section, Symbol
    from wavesmith.objects.image import Image

    Place = tuple[Section, int]

_is_plain = re.compile(r"(?a)[A-Za-z_.$][\w.$]+|[A-Za-z_]").fullmatch
_label_prefix = re.compile(r"\.L_*").match
_BINDINGS = {elf.STB_GLOBAL: ".globl", elf.STB_WEAK: ".weak"}
_TYPES = {number: name for name, number in elf.SYMBOL_TYPES.items() if number}
_VISIBILITIES = {number: name for name, number in elf.VISIBILITIES.items()}


def plus(number: int) -> str:
    return f"{number:+d}" if number else ""


def quoted(data: bytes) -> str:
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], data)
    return f'"{escaped.decode()}"'


class Labels:
    """`wanted` holds the generated labels by section and offset. `reached` collects every place named."""

    def __init__(
        self, image: Image, sections: list[Section], symbols: dict[Section, dict[int, list[Symbol]]]
    ) -> None:
        self._image = image
        self._sections = sections
        self.symbols = {section: symbols.get(section, {}) for section in sections}
        self.wanted: dict[Section, dict[int, str]] = {section: {} for section in sections}
        self.reached: list[Place] = []
        self.used: set[str] = set()
        self._is_register = register_names(image.gpu.tables).is_register
        self._starts = {section: list(here) for section, here in self.symbols.items()}
        self._renamed = _unique_names(image.symbols)
        # No symbol starts with it.
        taken = (found.end() for each in image.symbols if (found := _label_prefix(each.name)))
        self._prefix = ".L".ljust(max(taken, default=0) + 1, "_")

    def name(self, symbol: Symbol) -> str:
        name = self._renamed.get(symbol, symbol.name)
        if _is_plain(name):
            return name
        if not _can_be_quoted(name):
            raise ObjectError(f"{self._image.name} has a symbol that source cannot spell: {name[:100]!r}")
        return f'"{name}"'

    def label(self, section: Section, offset: int) -> str:
        """A generated label, which is named after the address that it had."""
        if not 0 <= offset <= section.size:
            within = min(max(offset, 0), section.size)
            return self.label(section, within) + plus(offset - within)
        self.reached.append((section, offset))
        wanted = self.wanted[section]
        if offset not in wanted:
            wanted[offset] = self._prefix + _place_name(section, offset)
        return wanted[offset]

    def anchor(self, section: Section, offset: int) -> str:
        """A label for an instruction that reads the program counter. The caller defines it."""
        return f"{self._prefix}pc{_place_name(section, offset)}"

    def branch_target(self, section: Section, offset: int) -> str:
        """Only a local symbol will do, as a branch to any other is left to the linker."""
        for symbol in self.symbols[section].get(offset, ()):
            if (
                symbol.binding == elf.STB_LOCAL
                and _is_plain(symbol.name)
                and not self._is_register(symbol.name)
            ):
                self.reached.append((section, offset))
                return self.name(symbol)
        return self.label(section, offset)

    def place(self, section: Section, offset: int, may_be_global: bool = True) -> tuple[str, int]:
        """A symbol and an offset: the function that starts there, the object that holds it, or a label."""
        starts = self._starts[section]
        index = bisect_right(starts, offset) - 1
        for symbol in self.symbols[section][starts[index]] if index >= 0 else ():
            reach = symbol.size if symbol.type == elf.STT_OBJECT else 0
            is_fit = (may_be_global or not can_be_overridden(symbol)) and not self._is_register(symbol.name)
            if is_fit and offset - symbol.value < max(reach, 1):
                self.reached.append((section, offset))
                return self.name(symbol), offset - symbol.value
        within = min(max(offset, 0), section.size)
        return self.label(section, within), offset - within

    def locate(self, address: int, near: Section) -> Place:
        """The section that holds an address or is nearest to it, and the offset from its start."""
        if self._image.type == elf.ET_REL:
            return near, address

        def distance(section: Section) -> int:
            return max(2 * (section.address - address), 2 * (address - section.address - section.size) + 1, 0)

        section = min(
            (each for each in self._sections if each.flags & elf.SHF_ALLOC), key=distance, default=near
        )
        return section, address - section.address

    def target(self, section: Section, relocation: Relocation, bias: int = 0) -> tuple[str, int]:
        """What a relocation refers to, once `bias` has been taken from its addend."""
        symbol, addend = relocation.symbol, relocation.addend - bias
        if relocation.type == elf.R_RELATIVE64:
            return self.place(*self.locate(addend, section), may_be_global=False)
        if symbol.section and symbol.section not in self.symbols:
            raise ObjectError(f"{self._image.name} refers to {symbol.section.name}, which source cannot hold")
        if symbol.section and (symbol.type == elf.STT_SECTION or not symbol.name):
            return self.place(symbol.section, symbol.value + addend, may_be_global=False)
        if not symbol.name:
            return "0", symbol.value + addend
        if symbol.section:
            self.reached.append((symbol.section, symbol.value))
        self.used.add(symbol.name)
        name = self.name(symbol)
        return f'"{name}"' if self._is_register(name) else name, addend

    def attributes(self, symbol: Symbol, with_visibility: bool = True) -> str:
        name, lines = self.name(symbol), ""
        if symbol.binding != elf.STB_LOCAL:
            lines += f"\t{_BINDINGS.get(symbol.binding, '.globl')} {name}\n"
        if symbol.visibility and with_visibility:
            lines += f"\t.{_VISIBILITIES[symbol.visibility]} {name}\n"
        if symbol.type in _TYPES:
            lines += f"\t.type {name},@{_TYPES[symbol.type]}\n"
        return lines

    def without_section(self, symbol: Symbol) -> str:
        """The lines for a constant, or a symbol that is for a linker to place or find."""
        name, lines = self.name(symbol), self.attributes(symbol)
        if symbol.special == elf.SHN_ABS:
            lines += f"\t.set {name}, {symbol.value if symbol.value < 1 << 16 else hex(symbol.value)}\n"
        elif symbol.special == elf.SHN_COMMON:
            return f"{lines}\t.comm {name}, {symbol.size}, {(symbol.value >> 1).bit_length()}\n"
        elif symbol.special == elf.SHN_AMDGPU_LDS:
            return f"{lines}\t.amdgpu_lds {name}, {symbol.size}, {symbol.value}\n"
        return lines + (f"\t.size {name}, {symbol.size}\n" if symbol.size else "")


def _place_name(section: Section, offset: int) -> str:
    is_unique = section.address and offset < section.size
    return f"{section.address + offset:x}" if is_unique else f"{section.index}_{offset:x}"


def _can_be_quoted(name: str) -> bool:
    return name.isprintable() and not re.search(r'["\\,]|^\d|^\.?$', name)


def _unique_names(symbols: list[Symbol]) -> dict[Symbol, str]:
    """New names for the local symbols that need one, as those of different files may be the same."""
    everyone = {symbol.name for symbol in symbols}
    taken = {symbol.name for symbol in symbols if symbol.binding != elf.STB_LOCAL}
    renamed = {}
    for number, symbol in enumerate(symbols):
        if symbol.binding != elf.STB_LOCAL or symbol.type in (elf.STT_FILE, elf.STT_SECTION):
            continue
        if symbol.name in taken or not _can_be_quoted(symbol.name):
            name = re.sub(r"(?a)[^\w.$]|^\d", "_", symbol.name)
            while (name := f"{name}.{number}") in everyone:
                continue
            renamed[symbol] = name
        taken.add(symbol.name)
    return renamed
