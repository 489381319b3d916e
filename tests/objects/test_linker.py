"""What a loader finds in a loadable object."""

import io
import struct

import pytest
from elftools.elf.elffile import ELFFile

import wavesmith

NAMES = [
    f"_ZN9namespace{index}kernel{'Ii' * index}E{suffix}" for index in range(40) for suffix in ("", ".kd")
]


@pytest.mark.parametrize("table", [".hash", ".gnu.hash"])
def test_each_hash_table_leads_to_every_symbol(table):
    source = "".join(f".globl {name}\n{name}: s_endpgm\n" for name in NAMES) + ".data\n.quad undefined"
    code = wavesmith.assemble(source, "gfx900")
    find = ELFFile(io.BytesIO(bytes(code))).get_section_by_name(table).get_symbol
    start = code.section(".text").address
    assert [find(name)["st_value"] for name in NAMES] == list(range(start, start + 4 * len(NAMES), 4))
    assert find("absent") is None


def test_pointers_hold_addresses_once_loaded():
    code = wavesmith.assemble(".data\nhere: .quad here + 8, outside + 1", "gfx900")
    address = code.section(".data").address
    memory = code.memory(1 << 32, {"outside": 500})
    assert struct.unpack_from("<2Q", memory, address) == ((1 << 32) + address + 8, 501)
    with pytest.raises(wavesmith.ObjectError, match="needs the symbol `outside`"):
        code.memory()


def test_a_common_symbol_with_no_alignment_is_given_room():
    code = wavesmith.assemble(".comm shared, 24, 3", "gfx900", relocatable=True)
    unaligned = bytes(code).replace(struct.pack("<2Q", 8, 24), struct.pack("<2Q", 0, 24), 1)
    assert wavesmith.load(unaligned).symbols[0].value == 0
    assert wavesmith.load(unaligned).linked().section(".bss").size == 24


def test_common_symbols_cannot_outgrow_the_addresses():
    source = "".join(f".comm c{number}, 1 << 62\n" for number in range(5))
    with pytest.raises(wavesmith.ObjectError, match="the limit is 1 TiB"):
        wavesmith.assemble(source, "gfx900")


def test_a_relocation_that_runs_past_its_section_is_not_linked():
    code = wavesmith.assemble(".data\nhere: .quad here", "gfx900", relocatable=True)
    damaged = bytearray(bytes(code))
    damaged[code.section(".rela.data").offset] = 4
    with pytest.raises(wavesmith.ObjectError, match=r"beyond the contents of \.data"):
        wavesmith.load(damaged).linked()
