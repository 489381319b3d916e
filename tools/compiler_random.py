"""Compiles seeded random kernels, runs them in the emulator, and compares the answers with the host's.

From the project's root: `python -m tools.compiler_random COUNT [--first SEED] [--gpu G]`. Each 25 seeds are
for the next GPU in turn, so a seed always has the same one. `--show` prints the kernels' source.
"""

import argparse
import resource
import signal
import sys
import time

from tests import kernels
from tests.compiler.random_kernels import HEADER, Batch

BUILDS = [*kernels.GPUS, "gfx1030:wave64", "gfx1100:wave64", "gfx1201:wave64"]
BATCH = 25
MOST_SECONDS = 20


def give_up(*_):
    raise TimeoutError


def failures(seeds, build, arguments):
    batch = Batch(seeds, build.removesuffix(":wave64"), arguments.level, build.endswith(":wave64"))
    if arguments.show:
        print(HEADER, *(kernel.source for kernel in batch.kernels))
    signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
    try:
        code = batch.compile(arguments.verify_each)
    except Exception as error:
        if len(seeds) == 1:
            yield seeds[0], error
        else:
            yield from failures(seeds[: len(seeds) // 2], build, arguments)
            yield from failures(seeds[len(seeds) // 2 :], build, arguments)
        return
    for kernel in batch.kernels:
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            batch.compare(code, kernel)
        except Exception as error:
            yield kernel.seed, error


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--gpu", help="such as gfx942 or gfx1100:wave64")
    parser.add_argument("--level", default="O2", help="clang's")
    parser.add_argument("--verify-each", action="store_true")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    signal.signal(signal.SIGPROF, give_up)
    first, end, failed = arguments.first, arguments.first + arguments.count, 0
    for number in range(first // BATCH, -(-end // BATCH)):
        seeds = range(max(first, number * BATCH), min(end, (number + 1) * BATCH))
        build = arguments.gpu or BUILDS[number % len(BUILDS)]
        for seed, error in failures(seeds, build, arguments):
            failed += 1
            print(
                f"{seed} on {build}: {type(error).__name__}: {' '.join(str(error).split())[:300]}", flush=True
            )
        if seeds.stop == end or number % 10 == 9:
            print(f"{seeds.stop - first} kernels, {failed} failed, {time.process_time():.0f} s", flush=True)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
