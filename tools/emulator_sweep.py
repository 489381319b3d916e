"""Runs the kernel suite and random programs on many GPUs, at -O0 and -O2, against the host.

From the project's root: `python -m tools.emulator_sweep [gfx942 gfx1100:wave64 ...] [--programs N]`.
"""

import argparse
import functools
import sys

import wavesmith
from tests import kernels
from tests.emulator import random_programs

OTHERS = [
    "gfx906",
    "gfx908",
    "gfx1010",
    "gfx1151",
    "gfx1250",
    "gfx1030:wave64",
    "gfx1100:wave64",
    "gfx1201:wave64",
]


def run_case(code, case):
    arguments = case.arguments()
    code.kernels[case.name].run(*arguments, groups=case.groups, threads=case.threads)
    case.verify(arguments)


def count_passing(label, checks):
    passed = 0
    for name, check in checks.items():
        try:
            check()
            passed += 1
        except (AssertionError, wavesmith.WavesmithError) as error:
            print(f"{label} {name}: {' '.join(str(error).split())[:400]}", file=sys.stderr)
    return passed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpus", nargs="*", default=kernels.GPUS + OTHERS)
    parser.add_argument("--programs", type=int, default=20, help="how many random ones")
    parser.add_argument("--seed", type=int, default=0, help="that of the first")
    parser.add_argument("--level", action="append", help="default: O0 and O2")
    parser.add_argument("--no-suite", action="store_true")
    arguments = parser.parse_args()
    failures = 0
    for spec in arguments.gpus:
        gpu, wave64 = spec.removesuffix(":wave64"), spec.endswith(":wave64")
        for level in arguments.level or ["O0", "O2"]:
            suite = {}
            if not arguments.no_suite:
                cases = kernels.cases(gpu, wave64)
                code = wavesmith.load(kernels.build(gpu, *cases, level=level, wave64=wave64))
                suite = {case.name: functools.partial(run_case, code, case) for case in cases}
            programs = {}
            for seed in range(arguments.seed, arguments.seed + arguments.programs):
                program = random_programs.Program(seed, seed % 3 != 0, with_halves=not gpu.startswith("gfx7"))
                programs[program.name] = functools.partial(
                    random_programs.compare, [program], gpu, level, wave64
                )
            label = f"{spec} -{level}"
            right, random_right = count_passing(label, suite), count_passing(label, programs)
            failures += len(suite) + len(programs) - right - random_right
            print(
                f"{label}: {right} of {len(suite)} kernels, {random_right} of {len(programs)} programs",
                flush=True,
            )
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
