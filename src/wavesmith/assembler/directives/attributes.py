"""Directives that define symbols or say what they are, and those for debuggers, which are passed over."""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.directives import operands
from wavesmith.assembler.directives.layout import alignment
from wavesmith.assembler.places import Problem
from wavesmith.assembler.sections import contents, reserve
from wavesmith.assembler.symbols import Name
from wavesmith.integers import align_up
from wavesmith.objects import elf
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly, Directive

_TYPES = elf.SYMBOL_TYPES | {
    "STT_NOTYPE": elf.STT_NOTYPE,
    "STT_OBJECT": elf.STT_OBJECT,
    "STT_FUNC": elf.STT_FUNC,
}
_BINDINGS = {
    ".globl": elf.STB_GLOBAL,
    ".global": elf.STB_GLOBAL,
    ".weak": elf.STB_WEAK,
    ".local": elf.STB_LOCAL,
}
_IGNORED = (
    ".file",
    ".loc",
    ".loc_label",
    ".cfi_*",
    ".addrsig",
    ".addrsig_sym",
    ".cg_profile",
    ".extern",
    ".line",
)


def _name(assembly: Assembly, text: str) -> Name:
    return assembly.symbols.name(operands.name(text))


def _set(assembly: Assembly, text: str) -> None:
    name, comma, value = text.partition(",")
    if not comma:
        raise Problem("expected a name, a comma and a value", text)
    assembly.assign(operands.name(name.rstrip()), value.lstrip())


def _set_once(assembly: Assembly, text: str) -> None:
    name = operands.name(text.partition(",")[0].rstrip())
    if assembly.symbols.is_defined(name):
        raise Problem(f"`{name}` is already defined", name)
    _set(assembly, text)


def _mark(attribute: str, value: int, assembly: Assembly, text: str) -> None:
    for part in operands.split(text):
        setattr(_name(assembly, part), attribute, value)


def _type(assembly: Assembly, text: str) -> None:
    found = re.fullmatch(r'("[^"]+"|[^\s,]+)\s*,?\s*[@%#"]?(\w+)"?', text)
    if not found or found[2] not in _TYPES:
        raise Problem("expected a symbol and @function, @object or @notype", found[2] if found else text)
    name = _name(assembly, found[1])
    name.type = max(name.type, _TYPES[found[2]])


def _size(assembly: Assembly, text: str) -> None:
    symbol, size = operands.operands(text, 2, 2, "a symbol and its size")
    _name(assembly, symbol).size = (assembly.value(size), assembly.frame.place())


def _storage(assembly: Assembly, text: str, is_lds: bool) -> tuple[Name, int, int]:
    symbol, size_text, align = operands.operands(text, 2, 3, "a symbol, its size and perhaps its alignment")
    name, size = _name(assembly, symbol), assembly.number(size_text)
    if size < 0:
        raise Problem(f"a size cannot be negative, and this is {size}", size_text)
    # For this target, llvm-mc takes the alignment of a common symbol as a power of two.
    boundary = alignment(assembly, align or ("4" if is_lds else "0"), is_power=not is_lds)
    is_repeated = name.special and name.size and (name.size[0], name.offset) == (size, boundary)
    if name.is_defined and not is_repeated:
        raise Problem(f"`{name.name}` is already defined", symbol)
    name.type, name.size = elf.STT_OBJECT, (size, assembly.frame.place())
    return name, size, boundary


def _common(is_local: bool, assembly: Assembly, text: str) -> None:
    name, size, boundary = _storage(assembly, text, is_lds=False)
    if not is_local and name.binding != elf.STB_LOCAL:
        name.special, name.offset = elf.SHN_COMMON, boundary
        return
    name.section = section = assembly.sections.get(".bss")
    name.offset = align_up(section.size, boundary)
    section.align = max(section.align, boundary)
    reserve(section, name.offset + size - section.size)


def _lds(assembly: Assembly, text: str) -> None:
    name, size, boundary = _storage(assembly, text, is_lds=True)
    name.special, name.offset = elf.SHN_AMDGPU_LDS, boundary
    gpu = assembly.platform.gpu
    paired = gpu.has("gfx10-insts") and not gpu.has("cumode")
    if size > (most := limits(gpu)["lds_per_cu"] * (2 if paired else 1)):
        raise Problem(f"{gpu.name} has {most:,} bytes of LDS, and this asks for {size:,}")


def _ident(assembly: Assembly, text: str) -> None:
    section = assembly.sections.get(".comment")
    section.flags, section.entry_size = elf.SHF_MERGE | elf.SHF_STRINGS, 1
    contents(section).extend(bytes(not section.data) + operands.string(text) + b"\0")


def _relocation(assembly: Assembly, text: str) -> None:
    where, kind, value = operands.operands(text, 2, 3, "an offset, a relocation type and perhaps a value")
    if kind not in elf.RELOCATION_NAMES:
        raise Problem(f"`{kind}` is no relocation type", kind)
    request = (assembly.value(where), elf.RELOCATION_NAMES[kind], assembly.value(value or "0"))
    assembly.requested.append((assembly.sections.current, *request, assembly.frame.place()))


DIRECTIVES: dict[str, Directive] = {
    **dict.fromkeys((".set", ".equ"), _set),
    ".equiv": _set_once,
    **{name: partial(_mark, "binding", binding) for name, binding in _BINDINGS.items()},
    **{f".{name}": partial(_mark, "visibility", code) for name, code in elf.VISIBILITIES.items()},
    ".type": _type,
    ".size": _size,
    **dict.fromkeys((".comm", ".common"), partial(_common, False)),
    ".lcomm": partial(_common, True),
    ".amdgpu_lds": _lds,
    ".ident": _ident,
    ".reloc": _relocation,
    **dict.fromkeys(_IGNORED, lambda _, __: b""),
}
