"""The compiler against `llc -O2` on the kernel suite: instructions, occupancy and compile time.

    python -m benchmarks.compiler [quality] [speed] [scaling] [--gpu G]... [--each]

Instructions are counted twice: all of them, and without the hints (s_delay_alu, s_clause and so on) that llc
adds on RDNA and we do not. Each ratio is ours over llc's, as a geometric mean over the kernels.
"""

import argparse
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import wavesmith
from tests import kernels
from tests.references import llvm_tool

HINTS = ("s_delay_alu", "s_clause", "s_inst_prefetch", "s_set_inst_prefetch_distance", "s_sendmsg")


def by_llvm(source, folder):
    """The code object, and the CPU seconds that the two tools took."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [llvm_tool("llc"), "-O2", f"-mcpu={gpu_of(source)}", "-filetype=obj", source, "-o", folder / "k.o"],
        check=True,
    )
    subprocess.run([llvm_tool("ld.lld"), "-shared", folder / "k.o", "-o", folder / "k.co"], check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return wavesmith.load((folder / "k.co").read_bytes()), seconds


def gpu_of(source):
    return source.read_text().partition('"target-cpu"="')[2].partition('"')[0]


def measure(code, case):
    """Static instructions, those that are not hints, executed instructions, and waves for each SIMD."""
    kernel = code.kernels[case.name]
    mnemonics = [instruction.mnemonic for _, instruction in kernel.instructions()]
    executed = kernel.run(*case.arguments(), groups=case.groups, threads=case.threads).instructions
    return len(mnemonics), sum(each not in HINTS for each in mnemonics), executed, kernel.occupancy().waves


def quality(gpus, folder, shows_each):
    print("| GPU | Kernels | Static | No hints | Executed | Worst static | Worst executed | As many waves |")
    print("|---|---|---|---|---|---|---|---|")
    for gpu in gpus:
        rows = {}
        for case in kernels.cases(gpu):
            source = kernels.build(gpu, case, output="ir")
            ours, theirs = measure(wavesmith.compile(source), case), measure(by_llvm(source, folder)[0], case)
            rows[case.name] = [one / other for one, other in zip(ours, theirs, strict=True)]
            if shows_each:
                print(gpu, case.name, ours, theirs)
        static, bare, executed, waves = zip(*rows.values(), strict=True)
        means = [f"{statistics.geometric_mean(each):.2f}x" for each in (static, bare, executed)]
        worst = [f"{max(each):.2f}x ({list(rows)[each.index(max(each))]})" for each in (static, executed)]
        print(
            "|",
            " | ".join([gpu, str(len(rows)), *means, *worst, str(sum(each >= 1 for each in waves))]),
            "|",
            flush=True,
        )


def our_seconds(source):
    start = time.process_time()
    wavesmith.compile(source)
    return time.process_time() - start


def speed(gpus, folder):
    """Medians. Each kernel is timed the first time that this process meets it, after one other kernel."""
    print("| GPU | llc and ld.lld | wavesmith.compile | Speed | Slowest |\n|---|---|---|---|---|")
    for gpu in gpus:
        first, *sources = [kernels.build(gpu, case, output="ir") for case in kernels.cases(gpu)]
        our_seconds(first)
        ours, theirs = [our_seconds(each) for each in sources], [by_llvm(each, folder)[1] for each in sources]
        ratios = [other / one for one, other in zip(ours, theirs, strict=True)]
        times = [f"{1000 * statistics.median(each):.1f} ms" for each in (theirs, ours)]
        print(
            f"| {gpu} | {' | '.join(times)} | {statistics.median(ratios):.1f}x | {min(ratios):.1f}x |",
            flush=True,
        )


def long_kernel(steps):
    """Arithmetic on eight live values, with a divergent branch, a load and a store in each step."""
    lines = ['#include "common.h"', "KERNEL long_kernel(GLOBAL u32 *data) {", "u32 i = INDEX(x);"]
    lines += [f"u32 x{k} = data[i + {k}];" for k in range(8)]
    for step in range(steps):
        a, b, c = (f"x{(step + k) % 8}" for k in (0, 3, 5))
        lines.append(f"{a} = ({a} ^ {b} >> {step % 13 + 1}) * {2 * step + 3}u + {c};")
        lines.append(f"if ({a} & {1 << step % 7}) {{ {b} += data[{c} & 1023]; data[i + {step}] = {b}; }}")
    return "\n".join([*lines, "data[i] = " + " + ".join(f"x{k}" for k in range(8)) + ";}"])


def scaling(gpu, folder):
    print("| Instructions | llc and ld.lld | wavesmith.compile | For each instruction |\n|---|---|---|---|")
    for steps in (60, 120, 240, 480, 960, 1200):
        source = kernels.clang(long_kernel(steps), kernels.clang_options(gpu, output="ir"))
        ours, theirs = our_seconds(source), by_llvm(source, folder)[1]
        count = sum(1 for _ in wavesmith.compile(source).kernels["long_kernel"].instructions())
        print(f"| {count:,} | {theirs:.2f} s | {ours:.2f} s | {1e6 * ours / count:.0f} µs |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["speed", "scaling", "quality"])
    parser.add_argument("--gpu", action="append")
    parser.add_argument("--each", action="store_true", help="also print each kernel's counts")
    arguments = parser.parse_args()
    gpus = arguments.gpu or kernels.GPUS
    with tempfile.TemporaryDirectory() as folder:
        if "speed" in arguments.parts:
            speed(gpus, Path(folder))
        if "scaling" in arguments.parts:
            scaling(gpus[-1], Path(folder))
        if "quality" in arguments.parts:
            quality(gpus, Path(folder), arguments.each)


if __name__ == "__main__":
    main()
