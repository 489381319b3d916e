"""Takes code objects to source and back, and checks that nothing that the loader reads has changed.

    python -m tools.round_trip_sweep PATH... [--every N] [--listing]

A path is a library, a bundle, a code object, or a folder of code objects. With --listing, the listing is
compared with llvm-objdump's as well, and its lines are assembled by us and by llvm-mc.
"""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from itertools import islice, zip_longest
from pathlib import Path

import wavesmith
from tests.assembler import oracle
from tests.disassembler.oracle import llvm_objdump, round_trip_differences
from wavesmith.disassembler.source import Source
from wavesmith.disassembler.source.spelling import RAW

SUFFIXES = (".co", ".hsaco", ".o")
SEEN = defaultdict(set)


def code_objects(paths):
    for path in paths:
        files = (
            sorted(each for each in path.rglob("*") if each.suffix in SUFFIXES) if path.is_dir() else [path]
        )
        for file in files:
            yield from wavesmith.load_all(file)


def check(code, compares_listing, totals):
    source = Source(code)
    text = "".join(source.text())
    again = wavesmith.assemble(text, relocatable=code.is_relocatable)
    lines = source.instructions
    totals.update(
        instructions=len(lines),
        raw=sum(line.startswith(RAW) for line in lines),
        warnings=len(source.warnings),
    )
    found = round_trip_differences(bytes(again), bytes(code))
    return found + (compare_with_llvm(code, totals) if compares_listing else [])


def compare_with_llvm(code, totals):
    """The listing, and the bytes that both assemblers give for its lines that no earlier object had."""
    ours, theirs = (each.partition("elf64-amdgpu")[2] for each in (code.listing(), llvm_objdump(bytes(code))))
    if ours != theirs:
        pairs = zip_longest(ours.splitlines(), theirs.splitlines())
        return ["listing: we have {} and LLVM {}".format(*next(pair for pair in pairs if pair[0] != pair[1]))]
    texts = set(re.findall(r"\n\t([a-z][^/]*)//", ours)) - SEEN[code.gpu.name]
    SEEN[code.gpu.name] |= texts
    # Zero padding is listed as an instruction that breaks the constant bus limit.
    lines = "\n".join(text for text in texts if not text.startswith("v_cndmask_b32_e32 v0, s0, v0, vcc "))
    totals["distinct lines"] += len(texts)
    made = wavesmith.assemble(lines, code.gpu.name, relocatable=True), oracle.llvm_mc(lines, code.gpu.name)
    return list(oracle.differences(*(oracle.relocatable_view(bytes(each)) for each in made)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth object")
    parser.add_argument("--listing", action="store_true")
    arguments = parser.parse_args()
    by_gpu = defaultdict(Counter)
    for code in islice(code_objects(arguments.paths), 0, None, arguments.every):
        totals = by_gpu[code.gpu.name]
        try:
            found = check(code, arguments.listing, totals)
        except wavesmith.WavesmithError as error:
            found = [f"{len(error.diagnostics)} errors: {error.diagnostics[0]}"]
        print(code.name, end="\r", file=sys.stderr)
        totals["different" if found else "same"] += 1
        if found:
            print(code.name, *found, sep="\n    ", flush=True)
    for gpu, totals in sorted(by_gpu.items()):
        print(gpu, ", ".join(f"{name}: {count:,}" for name, count in sorted(totals.items())))
    print(f"{time.process_time():.0f} s")
    return any(totals["different"] for totals in by_gpu.values())


if __name__ == "__main__":
    sys.exit(main())
