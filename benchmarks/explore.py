"""`--gen-instr-info` and `wavesmith td` beside llvm-tblgen on LLVM's AMDGPU description: whole processes."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.processes import WAVESMITH, cost, print_heading, print_row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, metavar="LLVM_DIR", help="LLVM 21's folder with include/ and lib/")
    parser.add_argument("--tblgen", default="llvm-tblgen-21", help="for the instruction tables")
    arguments = parser.parse_args()
    root = arguments.llvm / "lib/Target/AMDGPU/AMDGPU.td"
    options = [root, f"-I{arguments.llvm / 'include'}", f"-I{root.parent}"]
    print_heading()
    with tempfile.TemporaryDirectory() as scratch:
        cache = Path(scratch, "cache")
        theirs = cost([arguments.tblgen, *options, "--gen-instr-info"])
        for state in ("cold", "warm"):
            ours = cost([*WAVESMITH, "tblgen", *options, "--gen-instr-info"], cache=cache)
            print_row(root.name, f"`--gen-instr-info`, {state}", theirs, ours)
        shutil.rmtree(cache)
        evaluation = cost(["llvm-tblgen-22", *options, "--null-backend"])

        def compare(job, tool, *more, runs=1):
            ours = cost([*WAVESMITH, "td", tool, *options, *more], runs=runs, cache=cache)
            print_row(root.name, f"{job}, beside `--null-backend`", evaluation, ours)

        compare("`td show`, cold", "show", "V_PK_ADD_I16_gfx10")
        for tool, name in [
            ("show", "V_PK_ADD_I16_gfx10"),
            ("show", "V_PK_ADD_I16_gfx10.Inst"),
            ("refs", "ops"),
            ("refs", "V_ADD_F32_e64"),
            ("refs", "Instruction"),
        ]:
            compare(f"`td {tool} {name}`, warm", tool, name, runs=3)
        edited = shutil.copytree(root.parent, Path(scratch, "edited"))
        for path in edited.glob("*.td"):
            path.write_text(re.sub(r"\bWriteSALU\b", "WriteScalar", path.read_text()))
        compare("`td diff` after a rename, the old tree warm", "diff", edited / root.name)
        compare("`td site`, warm", "site", "-o", Path(scratch, "site"))


if __name__ == "__main__":
    main()
