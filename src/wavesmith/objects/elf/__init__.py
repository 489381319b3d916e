"""ELF64 as AMD GPUs use it: the layouts and constants, and the model that reading and writing share."""

from __future__ import annotations

from struct import Struct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.diagnostics import Diagnostic

    Bytes = bytes | bytearray | memoryview

MAGIC = b"\x7fELF"
# magic, class, byte order, version, OS ABI, ABI version; type, machine, version, entry, program headers,
# section headers, flags, header size; size and count of each kind of header; the section of section names
FILE_HEADER = Struct("<4s5B7xHHIQQQI6H")
PROGRAM_HEADER = Struct("<IIQQQQQQ")  # type, flags, offset, address twice, size in file and memory, alignment
# name, type, flags, address, offset, size, link, info, alignment, entry size
SECTION_HEADER = Struct("<IIQQQQIIQQ")
SYMBOL = Struct("<IBBHQQ")  # name, binding and type, visibility, section, value, size
RELOCATION = Struct("<QIIq")  # offset, type, symbol, addend
NOTE_HEADER = Struct("<III")  # size of the owner's name, size of the contents, type

# For sections that take no room in the file. It keeps every address far within 64 bits.
LARGEST_RESERVATION = 1 << 40

ET_REL, ET_DYN = 1, 3
EM_AMDGPU = 224

SHT_PROGBITS, SHT_SYMTAB, SHT_STRTAB, SHT_RELA, SHT_HASH, SHT_DYNAMIC, SHT_NOTE, SHT_NOBITS = range(1, 9)
SHT_DYNSYM, SHT_INIT_ARRAY, SHT_FINI_ARRAY, SHT_GROUP, SHT_GNU_HASH = 11, 14, 15, 17, 0x6FFFFFF6

SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR, SHF_MERGE, SHF_STRINGS, SHF_INFO_LINK = 1, 2, 4, 0x10, 0x20, 0x40
SHF_GROUP, SHF_GNU_RETAIN, SHF_EXCLUDE = 0x200, 0x200000, 0x80000000

SHN_UNDEF, SHN_AMDGPU_LDS, SHN_ABS, SHN_COMMON = 0, 0xFF00, 0xFFF1, 0xFFF2
SHN_LORESERVE = 0xFF00

STB_LOCAL, STB_GLOBAL, STB_WEAK = range(3)
STT_NOTYPE, STT_OBJECT, STT_FUNC, STT_SECTION, STT_FILE = range(5)
STT_AMDGPU_HSA_KERNEL = 10
STV_DEFAULT, STV_INTERNAL, STV_HIDDEN, STV_PROTECTED = range(4)

R_ABS32_LO, R_ABS32_HI, R_ABS64, R_REL32, R_REL64, R_ABS32 = range(1, 7)
R_GOTPCREL, R_GOTPCREL32_LO, R_GOTPCREL32_HI, R_REL32_LO, R_REL32_HI = range(7, 12)
R_NONE, R_RELATIVE64, R_REL16 = 0, 13, 14
_RELOCATION_SIZES = {R_NONE: 0, R_REL16: 2, R_ABS64: 8, R_REL64: 8, R_RELATIVE64: 8}

# How assembly source spells these.
RELOCATION_SPECIFIERS = {
    "abs32@lo": R_ABS32_LO,
    "abs32@hi": R_ABS32_HI,
    "abs64": R_ABS64,
    "rel32@lo": R_REL32_LO,
    "rel32@hi": R_REL32_HI,
    "rel64": R_REL64,
    "gotpcrel": R_GOTPCREL,
    "gotpcrel32@lo": R_GOTPCREL32_LO,
    "gotpcrel32@hi": R_GOTPCREL32_HI,
}
RELOCATION_NAMES = {
    **{
        f"R_AMDGPU_{name}": number
        for number, name in enumerate(("NONE", "ABS32_LO", "ABS32_HI", "ABS64", "REL32", "REL64", "ABS32"))
    },
    **{
        f"R_AMDGPU_{name.upper().replace('@', '_')}": number for name, number in RELOCATION_SPECIFIERS.items()
    },
    "R_AMDGPU_RELATIVE64": R_RELATIVE64,
    "R_AMDGPU_REL16": R_REL16,
    "BFD_RELOC_NONE": R_NONE,
    "BFD_RELOC_32": R_ABS32,
    "BFD_RELOC_64": R_ABS64,
}
SECTION_TYPES = {
    "progbits": SHT_PROGBITS,
    "nobits": SHT_NOBITS,
    "note": SHT_NOTE,
    "init_array": SHT_INIT_ARRAY,
    "fini_array": SHT_FINI_ARRAY,
}
SECTION_FLAGS = {
    "a": SHF_ALLOC,
    "w": SHF_WRITE,
    "x": SHF_EXECINSTR,
    "M": SHF_MERGE,
    "S": SHF_STRINGS,
    "G": SHF_GROUP,
    "R": SHF_GNU_RETAIN,
    "e": SHF_EXCLUDE,
}
SYMBOL_TYPES = {"notype": STT_NOTYPE, "object": STT_OBJECT, "function": STT_FUNC}
VISIBILITIES = {"internal": STV_INTERNAL, "hidden": STV_HIDDEN, "protected": STV_PROTECTED}


class Section:
    """`reserved` is the size of a section that takes no room in the file, such as `.bss`."""

    __slots__ = (
        "address",
        "align",
        "comdat",
        "data",
        "entry_size",
        "flags",
        "group",
        "index",
        "info",
        "link",
        "name",
        "offset",
        "relocations",
        "reserved",
        "type",
    )

    def __init__(
        self, name: str, type: int, flags: int = 0, align: int = 1, entry_size: int = 0, data: Bytes = b""
    ) -> None:
        self.name = name
        self.type = type
        self.flags = flags
        self.align = align
        self.entry_size = entry_size
        self.data = data
        self.reserved = self.address = self.offset = self.index = self.link = self.info = 0
        self.group = ""
        self.comdat = False
        self.relocations: list[Relocation] = []

    @property
    def size(self) -> int:
        return len(self.data) + self.reserved

    @property
    def is_code(self) -> bool:
        return bool(self.flags & SHF_EXECINSTR)

    def __repr__(self) -> str:
        return f"<Section {self.name}>"


class Symbol:
    """`value` is an offset into `section`. With no section, `special` says what the symbol is."""

    __slots__ = ("binding", "name", "section", "size", "special", "type", "value", "visibility")

    def __init__(
        self,
        name: str,
        section: Section | None = None,
        value: int = 0,
        size: int = 0,
        binding: int = STB_LOCAL,
        type: int = STT_NOTYPE,
        visibility: int = STV_DEFAULT,
        special: int = SHN_UNDEF,
    ) -> None:
        self.name = name
        self.section = section
        self.value = value
        self.size = size
        self.binding = binding
        self.type = type
        self.visibility = visibility
        self.special = special

    @property
    def address(self) -> int:
        return self.value + self.section.address if self.section else self.value

    @property
    def is_defined(self) -> bool:
        return self.section is not None or self.special != SHN_UNDEF

    def __repr__(self) -> str:
        return f"<Symbol {self.name}>"


# What a relocation that is only its addend refers to.
NO_SYMBOL = Symbol("", special=SHN_ABS)


def relocation_size(kind: int) -> int:
    """How many bytes it changes."""
    return _RELOCATION_SIZES.get(kind, 4)


class Relocation:
    """`offset` is within its section. `blame` places a message at the source line that asked for it."""

    __slots__ = ("addend", "blame", "offset", "symbol", "type")

    def __init__(
        self,
        offset: int,
        type: int,
        symbol: Symbol,
        addend: int,
        blame: Callable[[str], Diagnostic] | None = None,
    ) -> None:
        self.offset = offset
        self.type = type
        self.symbol = symbol
        self.addend = addend
        self.blame = blame


class Identity:
    """The fields of the file header that say which GPU and runtime the code is for."""

    __slots__ = ("abi_version", "flags", "os_abi")

    def __init__(self, os_abi: int, abi_version: int, flags: int) -> None:
        self.os_abi = os_abi
        self.abi_version = abi_version
        self.flags = flags


class Module:
    """One assembled file, ready to be written as a relocatable object or linked into a loadable one."""

    __slots__ = ("identity", "sections", "symbols")

    def __init__(self, identity: Identity, sections: list[Section], symbols: list[Symbol]) -> None:
        self.identity = identity
        self.sections = sections
        self.symbols = symbols


def encode_text(text: str) -> bytes:
    """Names and strings are bytes of no fixed encoding, so those that are not UTF-8 pass through intact."""
    return text.encode("utf-8", "surrogateescape")


def decode_text(data: Bytes) -> str:
    return str(data, "utf-8", "surrogateescape")


def printable(text: str) -> str:
    """Names from inside a file must not steer the terminal."""
    return text if text.isprintable() else text.encode("unicode_escape").decode()


def pack_note(owner: str, type: int, contents: bytes) -> bytes:
    name = encode_text(owner) + b"\0"
    header = NOTE_HEADER.pack(len(name), len(contents), type)
    return b"".join((header, name, bytes(-len(name) % 4), contents, bytes(-len(contents) % 4)))
