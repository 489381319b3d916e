"""Feeds damaged inputs to the parsers, each with 2 GiB of memory and a few seconds.

From the project's root: python -m tools.fuzz [TARGET...] --count 100000 --jobs 0

It prints the first seed of each kind of fault, then a table of counts. A seed always gives the same input.
"""

import argparse
import faulthandler
import multiprocessing
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from tests import fuzzing
from wavesmith.encoding import target

MOST_BYTES = 2 << 30
SEEDS_IN_A_BATCH = 500
COLUMNS = ("inputs", "accepted", "refused", "faults", "CPU seconds")


class TooSlow(BaseException):
    """Not an `Exception`, so that no handler in the product takes it for bad input."""


def give_up(*_):
    raise TooSlow


def confine():
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    signal.signal(signal.SIGPROF, give_up)
    faulthandler.enable(sys.__stderr__)


def run_batch(name, seconds, seeds):
    """The counts, and the first seed, input and message for each place that failed."""
    counts, faults, start = Counter(inputs=len(seeds)), {}, time.process_time()
    for seed in seeds:
        data, feed = fuzzing.target(name).damaged(Random(seed))
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            counts[fuzzing.outcome(feed)] += 1
        except (Exception, TooSlow) as error:
            counts["faults"] += 1
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TooSlow)]
            faults.setdefault(f"{frame.filename}:{frame.lineno}", (seed, data, repr(error)[:200]))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    counts["CPU seconds"] = time.process_time() - start
    return counts, faults


def run_target(name, pool, arguments):
    seeds = range(arguments.first, arguments.first + arguments.count)
    batches = [seeds[start : start + SEEDS_IN_A_BATCH] for start in range(0, len(seeds), SEEDS_IN_A_BATCH)]
    totals, seen = Counter(), set()
    for counts, faults in pool.map(partial(run_batch, name, arguments.seconds), batches):
        totals.update(counts)
        for place in faults.keys() - seen:
            seed, data, message = faults[place]
            print(f"{name} {seed}: {place}: {message}", flush=True)
            if arguments.keep:
                arguments.keep.mkdir(parents=True, exist_ok=True)
                path = arguments.keep / f"{name}-{seed}{fuzzing.target(name).SUFFIX}"
                path.write_bytes(data.encode("utf-8", "surrogateescape") if isinstance(data, str) else data)
        seen.update(faults)
    return totals


def print_table(rows):
    print(" " * 8, *(f"{column:>12}" for column in COLUMNS))
    for name, counts in rows.items():
        print(f"{name:8}", *(f"{counts[column]:12,.0f}" for column in COLUMNS))


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("targets", metavar="TARGET", nargs="*", help=f"{', '.join(fuzzing.TARGETS)}; default: all")
    add("--count", metavar="N", type=int, default=1000, help="inputs for each target")
    add("--first", metavar="SEED", type=int, default=0)
    add("-j", "--jobs", metavar="N", type=int, default=1, help="processes; 0 is one for each core")
    add("--seconds", type=float, default=8, help="the CPU time that one input may take")
    add("--keep", metavar="DIR", type=Path, help="save the first input of each kind of fault here")
    arguments = parser.parse_args(argv)
    if unknown := set(arguments.targets) - set(fuzzing.TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    target("gfx942")  # builds the tables, if they are not cached, before any clock runs
    with ProcessPoolExecutor(arguments.jobs or None, multiprocessing.get_context("fork"), confine) as pool:
        rows = {name: run_target(name, pool, arguments) for name in arguments.targets or fuzzing.TARGETS}
    rows["all"] = sum(rows.values(), Counter())
    print_table(rows)
    return int(rows["all"]["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
