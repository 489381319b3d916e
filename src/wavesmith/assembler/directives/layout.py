"""Directives that choose the section, and move on within it."""

from __future__ import annotations

import re
from functools import partial

from wavesmith.assembler.directives import operands
from wavesmith.assembler.places import Problem
from wavesmith.assembler.sections import new_section
from wavesmith.assembler.symbols import Address, resolve
from wavesmith.objects import elf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly, Directive

LARGEST_ALIGNMENT = 1 << 24
_FLAG_WORDS = {"#alloc": "a", "#write": "w", "#execinstr": "x", "#exclude": "e"}


def _subsection(assembly: Assembly, text: str) -> None:
    if text and assembly.number(text):
        raise Problem("subsections are not supported; use a section such as `.text.late`", text)


def _named_section(name: str, assembly: Assembly, text: str) -> None:
    _subsection(assembly, text)
    assembly.sections.switch(assembly.sections.get(name))


def _section(assembly: Assembly, text: str) -> None:
    parts = operands.split(text)
    if not parts or not parts[0]:
        raise Problem("expected the section's name")
    name, unique = parts.pop(0).strip('"'), None
    if parts[-2:-1] == ["unique"]:
        unique, parts = assembly.number(parts[-1]), parts[:-2]
    described = _described(assembly, name, parts.copy())
    section = assembly.sections.all.setdefault((name, described.group, unique), described)
    assembly.sections.switch(section)
    if parts and section.flags != described.flags:
        raise Problem(f"{name} already exists, with other flags", name)


def _described(assembly: Assembly, name: str, parts: list[str]) -> elf.Section:
    """From its flags, type, entry size and group, of which the later ones may be left out."""
    section = new_section(name)
    if parts and parts[0].startswith("#"):
        parts = ['"' + "".join(_FLAG_WORDS.get(word, "?") for word in parts) + '"']
    if parts:
        section.flags |= _flags(parts.pop(0))
    if parts:
        section.type = _type(assembly, parts.pop(0))
    if section.flags & elf.SHF_MERGE:
        section.entry_size = assembly.number(_next(parts, 'the size of an entry, which the "M" flag needs'))
        if not 0 <= section.entry_size < 1 << 32:
            raise Problem(f"an entry cannot have {section.entry_size} bytes")
    if section.flags & elf.SHF_GROUP:
        section.group = operands.name(_next(parts, 'the group, which the "G" flag needs'))
        section.comdat = parts == ["comdat"]
    if parts and not section.comdat:
        raise Problem(f"unexpected `{parts[0]}`", parts[0])
    return section


def _next(parts: list[str], what: str) -> str:
    if not parts:
        raise Problem(f"expected {what}")
    return parts.pop(0)


def _flags(text: str) -> int:
    letters = operands.text_string(text)
    if re.fullmatch(r"0x[0-9a-fA-F]{1,8}|[1-9][0-9]{0,8}", letters):
        return int(letters, 0)
    if unknown := [letter for letter in letters if letter not in elf.SECTION_FLAGS]:
        raise Problem(f"`{unknown[0]}` is no section flag; there are {', '.join(elf.SECTION_FLAGS)}", text)
    return sum({elf.SECTION_FLAGS[letter] for letter in letters})


def _type(assembly: Assembly, text: str) -> int:
    word = text.strip('"').lstrip("@%")
    if word[:1].isdigit():
        return assembly.number(word) & 0xFFFFFFFF
    if word not in elf.SECTION_TYPES:
        raise Problem(f"`{text}` is no section type; there are @{', @'.join(elf.SECTION_TYPES)}", text)
    return elf.SECTION_TYPES[word]


def _push_section(assembly: Assembly, text: str) -> None:
    sections = assembly.sections
    sections.stack.append((sections.current, sections.previous))
    _section(assembly, text)


def _pop_section(assembly: Assembly, text: str) -> None:
    operands.nothing(text)
    sections = assembly.sections
    if not sections.stack:
        raise Problem("this has no `.pushsection` before it")
    current, previous = sections.stack.pop()
    sections.switch(current)
    sections.previous = previous


def _previous_section(assembly: Assembly, text: str) -> None:
    operands.nothing(text)
    if assembly.sections.previous is None:
        raise Problem("there has been no other section yet")
    assembly.sections.switch(assembly.sections.previous)


def alignment(assembly: Assembly, text: str, is_power: bool = False) -> int:
    value = assembly.number(text)
    size = (1 << value if 0 <= value < 64 else -1) if is_power else value or 1
    if not 0 < size <= LARGEST_ALIGNMENT or size & (size - 1):
        most = LARGEST_ALIGNMENT.bit_length() - 1
        rule = f"0 to {most}" if is_power else f"a power of two, up to 2**{most}"
        raise Problem(f"this alignment must be {rule}, not {value}", text)
    return size


def _align(is_power: bool, width: int, assembly: Assembly, text: str) -> None:
    amount, fill, most = operands.operands(text, 1, 3, "an alignment, and perhaps a filler and a limit")
    size, sections = alignment(assembly, amount, is_power), assembly.sections
    section = sections.current
    section.align = max(section.align, size)
    gap = -section.size % size
    if most and 0 < assembly.number(most) < gap:
        return
    if section.is_code and not fill:
        if gap:
            sections.fill(b"\0", gap % 4)
            sections.fill(assembly.platform.padding, gap // 4)
        return
    if gap % width:
        raise Problem(f"the gap here is {gap} bytes, which {width}-byte values cannot fill")
    value = assembly.number(fill) if fill else 0
    sections.fill((value & (1 << 8 * width) - 1).to_bytes(width, "little"), gap // width)


def _origin(assembly: Assembly, text: str) -> None:
    where, fill = operands.operands(text, 1, 2, "an offset, and perhaps a byte to fill with")
    section, target = assembly.sections.current, resolve(assembly.value(where))
    if isinstance(target, Address):
        if target.subtracted or [name.section for name in target.added] != [section]:
            raise Problem("this must be a number, or a place in this section that is known here", where)
        target = target.added[0].offset + target.constant
    if target < section.size:
        raise Problem(f"the section is at {section.size} already, and cannot go back to {target}", where)
    assembly.sections.fill(bytes([assembly.number(fill) & 255 if fill else 0]), target - section.size)


DIRECTIVES: dict[str, Directive] = {
    **{name: partial(_named_section, name) for name in (".text", ".rodata", ".data", ".bss")},
    ".section": _section,
    ".subsection": _subsection,
    ".pushsection": _push_section,
    ".popsection": _pop_section,
    ".previous": _previous_section,
    ".align": partial(_align, False, 1),
    ".align32": partial(_align, False, 4),
    **{
        f".{stem}{suffix}": partial(_align, stem == "p2align", width)
        for stem in ("balign", "p2align")
        for suffix, width in (("", 1), ("w", 2), ("l", 4))
    },
    ".org": _origin,
}
