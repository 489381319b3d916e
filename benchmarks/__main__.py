"""Prints the tables of docs/performance.md. Those whose inputs are not given are left out."""

import argparse
import contextlib
import tempfile
from pathlib import Path

from benchmarks import binaries, code_quality, compiling, descriptions, emulating, large

# Each table's function, the options that it needs, and those that it may be given too.
TABLES = {
    "objects": (binaries.run, ["library"], []),
    "large": (large.run, ["library"], ["objects"]),
    "others": (large.run_others, ["library"], []),
    "emulating": (emulating.run, [], ["tinygrad"]),
    "compiling": (compiling.run, [], []),
    "quality": (code_quality.run, [], []),
    "tablegen": (descriptions.run, ["llvm"], ["tblgen"]),
    "trees": (descriptions.run_other_trees, ["llvm"], []),
}
INPUTS = {
    "library": "a large ROCm library, such as librocsparse.so",
    "objects": "a folder of gfx942 code objects, such as AITER's",
    "llvm": "LLVM 21's folder with include/ and lib/Target/",
    "tblgen": "LLVM 21's llvm-tblgen",
    "tinygrad": "a checkout of tinygrad",
}


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TABLES, default=list(TABLES))
    for name, meaning in INPUTS.items():
        parser.add_argument(
            f"--{name}", type=lambda text: Path(text).absolute(), metavar="PATH", help=meaning
        )
    given = vars(parser.parse_args())
    for run, needed, optional in map(TABLES.get, given["only"]):
        if all(map(given.get, needed)):
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
                run(*map(given.get, needed + optional))


if __name__ == "__main__":
    main()
