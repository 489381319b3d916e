"""`wavesmith tblgen` beside llvm-tblgen-22: CPU time and peak memory of whole processes."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import WAVESMITH, cost, print_heading, print_row

_READ_ONE = """
import sys
from wavesmith import tablegen
print(dict(tablegen.load(sys.argv[2], sys.argv[3:])[sys.argv[1]].items()))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "llvm", type=Path, metavar="LLVM_DIR", help="the folder with include/ and lib/Target/"
    )
    parser.add_argument(
        "--llvm-json", action="store_true", help="also run LLVM's --dump-json, which takes up to 17 GB"
    )
    arguments = parser.parse_args()
    installed = Path(subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip())
    targets, include = arguments.llvm / "lib/Target", arguments.llvm / "include"
    inputs = [
        (targets / "AMDGPU/AMDGPU.td", include, "V_PK_ADD_I16_gfx10"),
        (targets / "RISCV/RISCV.td", include, "ADDI"),
        (targets / "X86/X86.td", include, "ADD32rr"),
        (installed / "mlir/Dialect/SPIRV/IR/SPIRVOps.td", installed, "SPIRV_IAddOp"),
    ]
    print_heading()
    for root, include_dir, record in inputs:
        options = [root, f"-I{include_dir}", f"-I{root.parent}"]
        costs = {}
        for job in ("--null-backend", "--print-records", "--dump-json"):
            if job != "--dump-json" or arguments.llvm_json:
                costs[job] = cost(["llvm-tblgen-22", *options, job, "--no-warn-on-unused-template-args"])
            with tempfile.TemporaryDirectory() as cache:
                ours = cost([*WAVESMITH, "tblgen", *options, job], cache=cache)
            print_row(root.name, f"`{job}`, filling the cache", costs.get(job), ours)
        with tempfile.TemporaryDirectory() as cache:
            warm = cost([sys.executable, "-c", _READ_ONE, record, root, include_dir], runs=4, cache=cache)
        print_row(
            root.name, "one record from the cache, beside `--null-backend`", costs["--null-backend"], warm
        )


if __name__ == "__main__":
    main()
