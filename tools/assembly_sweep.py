"""Assembles every .s file under a folder, and compares the objects and the time with llvm-mc's and lld's.

    python -m tools.assembly_sweep FOLDER [--every N] [--link] [-I FOLDER] [--defsym NAME=VALUE]

A file with `RUN:` lines, as LLVM's tests have, is tried for each GPU that they name. Any other is tried for
the GPU in its path and then for some common ones, until llvm-mc accepts it.
"""

import argparse
import re
import resource
import sys
import time
from collections import Counter
from pathlib import Path

import wavesmith
from tests.assembler import oracle

COMMON_GPUS = ["gfx908", "gfx90a", "gfx942", "gfx900", "gfx1030", "gfx803"]


def configurations(path, text):
    """Lists of a GPU, features and a code object version; of each list, the first that works is used."""
    runs = [line for line in text.splitlines() if "RUN:" in line and "llvm-mc" in line]
    found = set()
    for line in runs:
        if gpu := re.search(r"-mcpu[= ](\w[\w-]*)", line):
            version = re.search(r"code-object-version=(\d)", line)
            found.add(
                (gpu[1], ",".join(re.findall(r"-mattr=(\S+)", line)), int(version[1]) if version else 6)
            )
    if runs:
        return [[each] for each in sorted(found)]
    named = [gpu.replace("gfx940", "gfx942") for gpu in re.findall(r"gfx\d[0-9a-f]{2,3}", str(path))]
    wide = [(gpu, "+wavefrontsize64", 6) for gpu in ("gfx1030", "gfx1100")]
    return [[(gpu, "", 6) for gpu in dict.fromkeys(named + COMMON_GPUS)] + wide]


def child_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def compare(path, candidates, arguments, totals):
    source, folders = path.read_bytes(), [path.parent, *arguments.include]
    symbols = {name: int(value, 0) for name, value in (each.split("=") for each in arguments.defsym)}
    common = [*(f"-I{folder}" for folder in folders), *(f"--defsym={each}" for each in arguments.defsym)]
    for gpu, features, version in candidates:
        before = child_seconds()
        theirs = oracle.llvm_mc(
            source, gpu, f"-mattr={features}", f"--amdhsa-code-object-version={version}", *common
        )
        if theirs:
            break
    else:
        totals["refused by llvm-mc"] += 1
        return
    totals["seconds for llvm-mc"] += child_seconds() - before
    before = time.process_time()
    try:
        options = {"features": features, "include": folders, "symbols": symbols, "version": version}
        ours = wavesmith.assemble(source, gpu, relocatable=True, name=str(path), **options)
        totals["seconds for wavesmith"] += time.process_time() - before
        found = list(
            oracle.differences(oracle.relocatable_view(bytes(ours)), oracle.relocatable_view(theirs))
        )
        if arguments.link and not found and (linked := oracle.lld(theirs)):
            ours = wavesmith.assemble(source, gpu, **options)
            found = list(oracle.differences(oracle.loadable_view(bytes(ours)), oracle.loadable_view(linked)))
    except wavesmith.WavesmithError as error:
        found = [f"{len(error.diagnostics)} errors: {error.diagnostics[0]}"]
    totals["different" if found else "same"] += 1
    if found:
        print(f"{path} for {gpu} {features}", *found, sep="\n    ", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+", help="folders or files")
    parser.add_argument("--every", type=int, default=1, help="take only every Nth file")
    parser.add_argument("--link", action="store_true", help="compare loadable objects too")
    parser.add_argument("-I", dest="include", action="append", default=[])
    parser.add_argument("--defsym", action="append", default=[])
    arguments = parser.parse_args()
    files = [
        file for path in arguments.paths for file in (sorted(path.rglob("*.s")) if path.is_dir() else [path])
    ]
    totals = Counter()
    for path in files[:: arguments.every]:
        for candidates in configurations(path, path.read_text(errors="replace")):
            compare(path, candidates, arguments, totals)
    print(", ".join(f"{name}: {round(count, 2)}" for name, count in sorted(totals.items())))
    return bool(totals["different"])


if __name__ == "__main__":
    sys.exit(main())
