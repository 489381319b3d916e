"""`asm`, `disasm`, `info` and `assemble` beside LLVM's tools. All write to files; the best run counts."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import wavesmith
from benchmarks import assembly_inputs as inputs

WAVESMITH = [str(Path(sys.executable).with_name("wavesmith"))]
LLVM_MC = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", "-filetype=obj"]
KERNEL = (Path(__file__).resolve().parent.parent / "examples/saxpy.s").read_text()


def measure(commands, output):
    """Wall seconds, CPU seconds and peak megabytes of some commands, one after another."""
    start, seconds, megabytes = time.perf_counter(), 0, 0
    with open(output, "wb") as file:
        for command in commands:
            # `time` starts the command, so that the memory of this process is not counted as its own.
            process = subprocess.Popen(["time", "-f%M", *command], stdout=file, stderr=subprocess.PIPE)
            report = process.stderr.read()
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = status
            if status:
                sys.exit(report.decode()[:2000])
            seconds += usage.ru_utime + usage.ru_stime
            megabytes = max(megabytes, int(report.split()[-1]) >> 10)
    return time.perf_counter() - start, seconds, megabytes


class Bench:
    def __init__(self, folder, runs):
        self.folder = folder
        self.runs = runs
        print("| Input | Job | LLVM | Wavesmith | Speed | By CPU time | Memory |\n" + "|---" * 7 + "|")

    def compare(self, subject, job, theirs, ours, runs=None):
        rounds = [
            [measure(each, self.folder / "output") for each in (theirs, ours)]
            for _ in range(runs or self.runs)
        ]
        llvm, own = (
            [min(figures) for figures in zip(*side, strict=True)] for side in zip(*rounds, strict=True)
        )
        ratios = f"{llvm[0] / own[0]:.2f}x | {llvm[1] / own[1]:.2f}x"
        print(
            f"| {subject} | {job} | {llvm[0]:.3f} s | {own[0]:.3f} s | {ratios} | {own[2]} MB |", flush=True
        )

    def assemble(self, subject, job, source, gpu):
        path, made = self.folder / "input.s", self.folder / "made.o"
        path.write_text(source)
        options = [path, *f"-mcpu={gpu}".split(), "-o", made]
        self.compare(subject, job, [[*LLVM_MC, *options]], [[*WAVESMITH, "asm", "-c", *options]])

    def both_ways(self, subject, make):
        """`make` gives the code object, unless an earlier run has left it in the folder."""
        path = self.folder / (re.sub(r"\W+", "-", subject) + ".co")
        if not path.exists():
            make().save(path)
        code = wavesmith.load(path)
        pieces = inputs.pieces_of(code)
        subject += f": {len(pieces):,} instructions, {len(set(pieces)):,} distinct"
        self.compare(subject, "`disasm`", [["llvm-objdump-22", "-d", path]], [[*WAVESMITH, "disasm", path]])
        source = inputs.source_for_both(code)
        features = "".join(f",{'-+'[on]}{name}" for name, on in code.target_id.settings.items())
        gpu = f"{code.gpu.name} -mattr={features[1:]}" if features else code.gpu.name
        self.assemble("", "`asm`, whole source", source, gpu)
        if code.kernel_entries:
            self.assemble("", "`asm`, instructions only", inputs.instructions_only(source), gpu)

    def small(self):
        self.assemble("100 lines", "`asm`", variant(0, 100), "gfx942")
        sources = [variant(number, 200) for number in range(100)]
        path, made, linked = (self.folder / name for name in ("input.s", "made.o", "made.co"))
        theirs = 0
        for source in sources:
            path.write_text(source)
            start = time.perf_counter()
            subprocess.run([*LLVM_MC, "-mcpu=gfx942", path, "-o", made], check=True)
            subprocess.run(["ld.lld-22", "-shared", made, "-o", linked], check=True)
            theirs += time.perf_counter() - start
        wavesmith.assemble(variant(100, 200))
        start = time.perf_counter()
        for source in sources:
            wavesmith.assemble(source)
        ours = time.perf_counter() - start
        times = f"{theirs:.3f} s | {ours:.3f} s | {theirs / ours:.1f}x"
        print(
            f"| 100 different kernels of 200 lines | `assemble`, beside llvm-mc and lld | {times} | | |",
            flush=True,
        )

    def library(self, path, gpu):
        files = [
            self.folder / f"extracted-{index}.co" for index, _ in enumerate(wavesmith.load_all(path, gpu))
        ]
        for file, code in zip(files, wavesmith.load_all(path, gpu), strict=True):
            code.save(file)
        theirs = [["llvm-objdump-22", "-d", file] for file in files]
        self.compare(
            f"all {gpu} code in {path.name}",
            "`disasm`",
            theirs,
            [[*WAVESMITH, "disasm", path, "--gpu", gpu]],
            1,
        )
        theirs = [["llvm-readelf-22", "--notes", file] for file in files]
        self.compare("", "`info`, beside llvm-readelf", theirs, [[*WAVESMITH, "info", path, "--gpu", gpu]], 1)
        for file in files:
            file.unlink()


def variant(number, lines):
    """The example kernel, made this long with instructions that no other variant has."""
    shapes = ("v_fma_f32 v{}, v{}, v{}, s4", "v_add_u32 v{}, v{}, v{}", "ds_write_b32 v{}, v{} offset:{}")
    count = lines - len(KERNEL.splitlines())
    added = "".join(f"  {shapes[each % 3].format(number, each, each // 2)}\n" for each in range(count))
    return KERNEL.replace("  s_endpgm", f"{added}  s_endpgm")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--library", type=Path, help="a large ROCm library, such as librocsparse.so")
    parser.add_argument("--objects", type=Path, help="a folder of gfx942 code objects, such as AITER's")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the inputs for another run")
    parser.add_argument("--runs", type=int, default=3)
    parts = ["small", "large", "distinct", "compiled", "library"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    arguments = parser.parse_args()
    library, wanted = arguments.library, arguments.only
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(arguments.keep or Path(temporary), arguments.runs)
        if "small" in wanted:
            bench.small()
        for gpu in ("gfx900", "gfx1030") if library and "large" in wanted else ():
            for code in inputs.largest(library, gpu, 2):
                bench.both_ways(Path(code.name).name, lambda code=code: code)
        if arguments.objects and "large" in wanted:
            files = sorted(arguments.objects.rglob("*.co"))
            bench.both_ways("gfx942 objects, joined", lambda: inputs.joined(map(wavesmith.load, files[::10])))
        for gpu in ("gfx942", "gfx1100", "gfx1201") if "compiled" in wanted else ():
            bench.both_ways(f"random kernels for {gpu}", lambda gpu=gpu: inputs.compiled(gpu))
        if library and "distinct" in wanted:
            bench.both_ways(
                "no repeats", lambda: inputs.never_repeating(wavesmith.load_all(library, "gfx1030"))
            )
        if library and "library" in wanted:
            bench.library(library, "gfx900")


if __name__ == "__main__":
    main()
