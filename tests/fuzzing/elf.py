"""Damaged code objects, loadable and relocatable."""

import warnings
from functools import cache
from itertools import accumulate

import wavesmith
from tests import fuzzing
from tests.fuzzing.assembly import SOURCES
from tests.fuzzing.mutating import mutate_field, mutated_bytes
from tests.objects.samples import SAXPY, saxpy
from wavesmith.objects import elf

SUFFIX = ".co"
# The widths of the fields of each kind of record.
_SECTION_HEADER = (4, 4, 8, 8, 8, 8, 4, 4, 8, 8)
_SYMBOL = (4, 1, 1, 2, 8, 8)
_RECORDS = {elf.SHT_SYMTAB: _SYMBOL, elf.SHT_DYNSYM: _SYMBOL, elf.SHT_RELA: (8, 4, 4, 8), elf.SHT_GROUP: (4,)}


@cache
def samples():
    made = [saxpy(), wavesmith.assemble(SAXPY, relocatable=True)]
    made += [wavesmith.assemble(SOURCES / f"{name}.s", "gfx90a") for name in ("linking", "data")]
    made += [
        wavesmith.assemble(SOURCES / f"{name}.s", "gfx1100", relocatable=True)
        for name in ("linking", "relocations")
    ]
    return list(map(bytes, made))


@cache
def _columns(sample):
    """For each field of each table, its width and its offset in every record."""
    sections = wavesmith.load(sample).sections
    headers_size = len(sections) * sum(_SECTION_HEADER)
    tables = [(len(sample) - headers_size, headers_size, _SECTION_HEADER)]
    tables += [(each.offset, each.size, _RECORDS[each.type]) for each in sections if each.type in _RECORDS]
    return [
        (width, range(start + offset, start + size, sum(widths)))
        for start, size, widths in tables
        for width, offset in zip(widths, accumulate(widths, initial=0), strict=False)
    ]


def _with_mutated_records(sample, rng):
    """A value from another record is valid by itself, and so gets past the reader."""
    data = bytearray(sample)
    for _ in range(rng.choice([1, 2, 3, 6])):
        width, offsets = rng.choice(_columns(sample))
        at, other = rng.choice(offsets), rng.choice(offsets)
        if rng.random() < 0.4:
            data[at : at + width] = sample[other : other + width]
        else:
            mutate_field(data, at, width, rng)
    return bytes(data)


def damaged(rng):
    sample = rng.choice(samples())
    data = _with_mutated_records(sample, rng) if rng.random() < 0.7 else mutated_bytes(sample, rng)
    return data, lambda: read_everything(data)


def read_everything(data):
    """Each use is tried, also if another has been refused."""
    code = wavesmith.load(data)
    uses = [
        lambda: [(each.demangled_name, each.occupancy(), each.arguments) for each in code.kernels.values()],
        lambda: [list(each.instructions()) for each in code.kernels.values()],
        lambda: code.listing(demangle=True),
        code.source,
        lambda: list(map(code.source, code.kernels)),
        lambda: code.linked().memory(1 << 32),
    ]
    with warnings.catch_warnings(action="ignore"):
        if "refused" in list(map(fuzzing.outcome, uses)):
            raise wavesmith.ObjectError("a use was refused")
