"""The compiler's code beside that of `llc -O2` on the kernel suite. Each ratio is our count over llc's.

`python -m benchmarks.code_quality GPU` prints the counts of each kernel.
"""

import statistics
import subprocess
import sys

import wavesmith
from benchmarks.measuring import print_row, print_table
from tests import kernels


def _by_llvm(source, gpu):
    command = ["llc-22", "-O2", f"-mcpu={gpu}", "-filetype=obj", source, "-o", "-"]
    return wavesmith.load(subprocess.run(command, capture_output=True, check=True).stdout).linked()


def _counts(code, case):
    """Static instructions, executed instructions, and waves for each SIMD."""
    kernel = code.kernels[case.name]
    executed = kernel.run(*case.arguments(), groups=case.groups, threads=case.threads).instructions
    return sum(1 for _ in kernel.instructions()), executed, kernel.occupancy().waves


def compare(gpu):
    """Each kernel's name, our counts, and llc's."""
    for case in kernels.cases(gpu):
        source = kernels.build(gpu, case, output="ir")
        yield case.name, _counts(wavesmith.compile(source), case), _counts(_by_llvm(source, gpu), case)


def run():
    print_table("Compiled code", "GPU", "Static", "Executed", "Worst kernel, executed", "As many waves")
    for gpu in kernels.GPUS:
        rows = {name: [a / b for a, b in zip(*counts, strict=True)] for name, *counts in compare(gpu)}
        static, executed, waves = zip(*rows.values(), strict=True)
        print_row(
            gpu,
            *(f"{statistics.geometric_mean(each):.2f}" for each in (static, executed)),
            f"{max(executed):.2f} (`{list(rows)[executed.index(max(executed))]}`)",
            f"{sum(each >= 1 for each in waves)} of {len(rows)}",
        )


if __name__ == "__main__":
    for row in compare(sys.argv[1]):
        print(*row)
