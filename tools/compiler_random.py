"""Compiles seeded random kernels, runs them in the emulator, and compares the answers with the host's.

From the project's root: `python -m tools.compiler_random COUNT [--first SEED] [--gpu G]`. Each 25 seeds are
for the next GPU in turn, so a seed always has the same one. `--show` prints the kernels' source.
"""

import argparse
import multiprocessing
import resource
import signal
import sys
from functools import partial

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
        print(HEADER, *(kernel.source for kernel in batch.kernels), flush=True)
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


def report(arguments, seeds):
    resource.setrlimit(resource.RLIMIT_AS, (3 << 30, 3 << 30))
    signal.signal(signal.SIGPROF, give_up)
    build = arguments.gpu or BUILDS[seeds[0] // BATCH % len(BUILDS)]
    return [
        f"{seed} on {build}: {type(error).__name__}: {' '.join(str(error).split())[:300]}\n"
        for seed, error in failures(seeds, build, arguments)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--gpu", help="such as gfx942 or gfx1100:wave64")
    parser.add_argument("--level", default="O2", help="clang's")
    parser.add_argument("--verify-each", action="store_true")
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    first, end, failed = arguments.first, arguments.first + arguments.count, 0
    numbers = range(first // BATCH, -(-end // BATCH))
    batches = [range(max(first, number * BATCH), min(end, (number + 1) * BATCH)) for number in numbers]
    # A process never unloads a batch's host library, which has 32 MB of stacks.
    with multiprocessing.Pool(1, maxtasksperchild=20) as pool:
        for seeds, lines in zip(batches, pool.imap(partial(report, arguments), batches), strict=True):
            failed += len(lines)
            if seeds.stop == end or seeds.stop % (10 * BATCH) == 0:
                lines.append(f"{seeds.stop - first} kernels, {failed} failed\n")
            print(*lines, sep="", end="", flush=True)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
