"""Takes code objects to source and back, and checks that nothing that the loader reads has changed.

    python -m tools.round_trip_sweep PATH... [--every N] [--listing]

A path is a library, a bundle, a code object, or a folder of code objects. With --listing, the listing is
compared with llvm-objdump's as well.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path

import wavesmith
from tests.assembler import oracle
from tests.disassembler.oracle import llvm_objdump, round_trip_differences
from wavesmith.disassembler.source import Source

SUFFIXES = (".co", ".hsaco", ".o")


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
    totals.update(instructions=source.instruction_count, raw=source.raw_count, warnings=len(source.warnings))
    found = round_trip_differences(bytes(again), bytes(code))
    if compares_listing:
        ours, theirs = (
            each.partition("elf64-amdgpu")[2] for each in (code.listing(), llvm_objdump(bytes(code)))
        )
        if ours != theirs:
            found += oracle.differences(
                {"listing": ours.splitlines()[:5000]}, {"listing": theirs.splitlines()[:5000]}
            )
            found.append("the listings differ")
    return found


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
        totals["different" if found else "same"] += 1
        if found:
            print(code.name, *found, sep="\n    ", flush=True)
    for gpu, totals in sorted(by_gpu.items()):
        print(gpu, ", ".join(f"{name}: {count:,}" for name, count in sorted(totals.items())))
    print(f"{time.process_time():.0f} s")
    return any(totals["different"] for totals in by_gpu.values())


if __name__ == "__main__":
    sys.exit(main())
