"""What LLVM makes of a source, and views of ELF files in which two tools' outputs can be compared.

The views come from pyelftools, so that they owe nothing to our own reader.
"""

import io
import subprocess
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from tests.references import llvm_tool

# Sections that only debuggers and linkers' optimizations read, which we do not write.
LEFT_OUT = (".debug_", ".eh_frame", ".llvm_addrsig", ".llvm.call-graph")


def llvm_mc(source, gpu, *options):
    """The relocatable object, or None if llvm-mc refuses the source."""
    command = [llvm_tool("llvm-mc"), "-triple=amdgcn-amd-amdhsa", f"-mcpu={gpu}", "-filetype=obj", *options]
    data = source.encode() if isinstance(source, str) else source
    result = subprocess.run(command, input=data, capture_output=True, timeout=120)
    return None if result.returncode else result.stdout


def lld(relocatable):
    """The loadable object, or None if lld refuses."""
    with tempfile.TemporaryDirectory() as folder:
        given, made = Path(folder, "in.o"), Path(folder, "out.so")
        given.write_bytes(relocatable)
        result = subprocess.run([llvm_tool("ld.lld"), "-shared", given, "-o", made], capture_output=True)
        return None if result.returncode else made.read_bytes()


def _header(file):
    ident = file.header.e_ident
    return ident.EI_OSABI, ident.EI_ABIVERSION, file.header.e_type, file.header.e_machine, file.header.e_flags


def _symbols(table, sections):
    def describe(symbol):
        index = symbol["st_shndx"]
        where = sections[index].name if isinstance(index, int) and index < len(sections) else str(index)
        kind = (str(symbol["st_info"].type), symbol["st_info"].bind, symbol["st_other"].visibility)
        return symbol.name or where, where, symbol["st_value"], symbol["st_size"], *kind

    return [describe(symbol) for symbol in table.iter_symbols()]


def _relocations(section, symbols):
    rows = section.iter_relocations()
    return sorted(
        (row["r_offset"], row["r_info_type"], symbols[row["r_info_sym"]], row["r_addend"]) for row in rows
    )


def relocatable_view(data):
    file = ELFFile(io.BytesIO(data))
    sections = list(file.iter_sections())
    symbols = _symbols(file.get_section_by_name(".symtab"), sections)
    listed = [each for each in symbols if each[4] != "STT_SECTION" and not each[1].startswith(LEFT_OUT)]
    view = {"header": _header(file), "symbols": sorted(listed)}
    for section in sections:
        kind = section["sh_type"]
        if section.name.removeprefix(".rela").startswith(LEFT_OUT) or kind in ("SHT_SYMTAB", "SHT_STRTAB"):
            continue
        if kind == "SHT_RELA":
            contents = _relocations(section, symbols)
        else:
            contents = b"" if kind in ("SHT_NOBITS", "SHT_GROUP") else section.data()
        shape = (
            kind,
            section["sh_flags"],
            section["sh_addralign"],
            section["sh_entsize"],
            section["sh_size"],
        )
        view.setdefault(section.name, []).append((shape, contents))
    return view


def loadable_view(data):
    """All that the loader reads: the header, segments, loaded sections, dynamic symbols and relocations."""
    file = ELFFile(io.BytesIO(data))
    sections = list(file.iter_sections())
    symbols = _symbols(file.get_section_by_name(".dynsym"), sections)
    view = {"header": _header(file), "symbols": sorted(symbols)}
    view["segments"] = [dict(segment.header) for segment in file.iter_segments()]
    for section in sections:
        kind = section["sh_type"]
        if not section["sh_flags"] & 2:
            continue
        if kind == "SHT_RELA":
            contents = _relocations(section, symbols)
        elif kind in ("SHT_HASH", "SHT_GNU_HASH", "SHT_DYNSYM", "SHT_STRTAB", "SHT_NOBITS"):
            contents = None  # these depend on the order of symbols, which means nothing
        else:
            contents = section.data()
        view[section.name] = [
            ((kind, section["sh_flags"] & 7, section["sh_addr"], section["sh_size"]), contents)
        ]
    return view


def differences(ours, theirs):
    """A short account of each part in which two views differ."""
    for key in dict.fromkeys([*ours, *theirs]):
        left, right = ours.get(key), theirs.get(key)
        if left != right:
            yield f"{key}: {_first_difference(left, right)}"


def _first_difference(left, right):
    if type(left) is type(right) is bytes:
        at = (
            next(
                (index for index, pair in enumerate(zip(left, right, strict=False)) if pair[0] != pair[1]), 0
            )
            & ~3
        )
        return (
            f"at {at:#x} we have {left[at : at + 12].hex(' ', 4)} and LLVM {right[at : at + 12].hex(' ', 4)}"
        )
    if type(left) is type(right) is list:
        only_left, only_right = (
            [each for each in a if each not in b] for a, b in ((left, right), (right, left))
        )
        if len(only_left) == len(only_right) == 1 and len(only_left[0]) == 2:
            parts = zip(only_left[0], only_right[0], strict=True)
            return "; ".join(_first_difference(*pair) for pair in parts if pair[0] != pair[1])
        left, right = only_left, only_right
    return f"we have {str(left)[:300]} and LLVM {str(right)[:300]}"
