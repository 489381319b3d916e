"""Every job on TableGen, on trees of three sizes. A cold run also fills the cache."""

import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.growth import GrowthTable, once
from benchmarks.measuring import best, call, commands, print_row, print_table, speed, wavesmith

_WARM_UP = Path(__file__).resolve().parent.parent / "examples/refactor/before/Toy.td"
_CACHE = Path("cache")


class Tree:
    """`renamed` is a copy of it in which one name has been changed everywhere."""

    def __init__(self, root, include, record="", name_to_change=""):
        self.title, self.root, self.record = root.stem, root, record
        self.folders = [include, root.parent]
        self.options = [f"-I{folder}" for folder in self.folders]
        if name_to_change:
            copy = shutil.copytree(root.parent, f"renamed-{root.stem}", dirs_exist_ok=True)
            self.renamed = Path(copy, root.name)
            for path in Path(copy).glob("*.td"):
                path.write_text(re.sub(rf"\b{name_to_change}\b", "Renamed", path.read_text()))


def _llvm(job, tree, program="llvm-tblgen-22"):
    return commands([program, tree.root, *tree.options, job])


def _cold(*words):
    with tempfile.TemporaryDirectory() as cache:
        return wavesmith(*words, cache=cache)


def _warm(run):
    """The first run of each command may have to fill the cache."""
    seen = set()

    def job(tree):
        if tree not in seen:
            seen.add(tree)
            run(tree)
        return run(tree)

    return job


def _cold_tblgen(job, tree):
    return _cold("tblgen", tree.root, *tree.options, job)


def _td(tool, tree, *more):
    return wavesmith("td", tool, tree.root, *tree.options, *more, cache=_CACHE, succeeds=(0, 1))


def _diff(tree):
    """The old tree is in the cache, and the new one has just been edited."""
    with tree.renamed.open("a") as file:
        file.write("\n")
    options = [tree.root, tree.renamed, tree.options[0]]
    return wavesmith("td", "diff", *options, cache=_CACHE, succeeds=(0, 1))


def _llvm_diff(tree):
    sides = [(tree.root, "old.txt"), (tree.renamed, "new.txt")]
    printing = [
        ["llvm-tblgen-22", root, f"-I{root.parent}", tree.options[0], "-o", out] for root, out in sides
    ]
    return commands(*printing, ["diff", "old.txt", "new.txt"], succeeds=(0, 1))


def run(llvm, tblgen):
    targets, include = llvm / "lib/Target", llvm / "include"
    trees = [
        Tree(targets / "Lanai/Lanai.td", include, "ADD_R", "GPR"),
        Tree(targets / "AArch64/AArch64.td", include, "ADDWrr", "WriteI"),
        Tree(targets / "AMDGPU/AMDGPU.td", include, "V_PK_ADD_I16_gfx10", "WriteSALU"),
    ]
    add = GrowthTable("TableGen", trees).add
    evaluation = "`--null-backend`", once(partial(_llvm, "--null-backend"))
    add("`tblgen --null-backend`, cold", partial(_cold_tblgen, "--null-backend"), *evaluation)
    printing = "`--print-records`", once(partial(_llvm, "--print-records"))
    add("`tblgen --print-records`, cold", partial(_cold_tblgen, "--print-records"), *printing)
    # LLVM's own JSON of the largest tree takes 17 GB.
    add("`tblgen --dump-json`, cold", partial(_cold_tblgen, "--dump-json"), *printing)
    if tblgen:
        tables = "LLVM 21's", once(partial(_llvm, "--gen-instr-info", program=tblgen))
        add("`tblgen --gen-instr-info`, cold", partial(_cold_tblgen, "--gen-instr-info"), *tables)
        generate = partial(wavesmith, "tblgen", "--gen-instr-info", cache=_CACHE)
        add("The same, warm", _warm(lambda it: generate(it.root, *it.options)), *tables)
    add("`td show`, cold", lambda it: _cold("td", "show", it.root, *it.options, it.record), *evaluation)
    add("The same, warm", _warm(lambda it: _td("show", it, it.record)), *evaluation)
    add("`td refs`, warm", lambda it: _td("refs", it, it.record), *evaluation)
    add("`td lint`, warm", partial(_td, "lint"), *evaluation)
    add("`td site`, warm", lambda it: _td("site", it, "-o", "site"), *printing)
    add("`td diff` after an edit", _diff, "Printing both, and diff", _llvm_diff)
    for title, name in (("`tablegen.load()`, warm", "records"), ("`explore.load()`, warm", "tree")):
        add(
            title,
            _warm(lambda it, name=name: call(name, _WARM_UP, it.root, *it.folders, cache=_CACHE)),
            *evaluation,
        )


def run_other_trees(llvm):
    installed = Path(subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip())
    jobs = "--null-backend", "--print-records"
    print_table("Other trees, cold", "Tree", *(f"`{job}`" for job in jobs))
    for tree in (
        Tree(llvm / "lib/Target/RISCV/RISCV.td", llvm / "include"),
        Tree(llvm / "lib/Target/X86/X86.td", llvm / "include"),
        Tree(installed / "mlir/Dialect/SPIRV/IR/SPIRVOps.td", installed),
    ):
        pairs = [best(partial(_llvm, job, tree), partial(_cold_tblgen, job, tree)) for job in jobs]
        print_row(tree.title, *(f"{ours.time}, {speed(theirs, ours)}" for theirs, ours in pairs))
