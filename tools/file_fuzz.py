"""Feeds damaged sources, code objects, bundles and metadata to Wavesmith, with 2 GiB of memory.

    python -m tools.file_fuzz TARGET COUNT [--first SEED]

It prints the first seed of each kind of crash. Taking more than a few seconds counts as one.
"""

import argparse
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from random import Random

from tests import fuzzing

MOST_SECONDS = 8


def give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("target", choices=fuzzing.TARGETS)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    signal.signal(signal.SIGPROF, give_up)
    totals, seen = Counter(), set()
    for seed in range(arguments.first, arguments.first + arguments.count):
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            totals["accepted" if fuzzing.is_accepted(arguments.target, Random(seed)) else "refused"] += 1
        except Exception as error:
            totals["crashed"] += 1
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TimeoutError)]
            if (frame.filename, frame.lineno) not in seen:
                seen.add((frame.filename, frame.lineno))
                print(f"{seed}: {frame.filename}:{frame.lineno}: {repr(error)[:200]}", flush=True)
    print(arguments.target, dict(totals), f"{time.process_time():.0f} s")
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main())
