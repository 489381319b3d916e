"""Damage `.td` files at random, and check that only clean errors come. Run it from the project's root:

python -m tools.tablegen_mutate FILE... --count 10000 [--first SEED] [--keep DIR]
"""

import argparse
import signal
import sys
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.tablegen import mutations

_MOST_SECONDS = 20


def _give_up(*_: object) -> None:
    raise TimeoutError(f"still running after {_MOST_SECONDS} s of CPU time")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--tools", type=int, default=4, metavar="N", help="give each Nth input to `td` too")
    parser.add_argument("--keep", type=Path, help="a folder for the first input of each kind of crash")
    arguments = parser.parse_args()
    samples = mutations.samples(arguments.files)
    signal.signal(signal.SIGVTALRM, _give_up)
    tally: Counter[str] = Counter()
    folder = arguments.keep or Path(tempfile.gettempdir())
    for seed in range(arguments.first, arguments.first + arguments.count):
        original, damaged = mutations.mutated(samples, seed)
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
        try:
            tally[mutations.exercise(original, damaged, with_tools=seed % arguments.tools == 0)] += 1
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kind = f"CRASH {type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            tally[kind] += 1
            if tally[kind] == 1:
                (folder / f"{seed}.td").write_text(damaged, encoding="latin-1")
                print(f"{folder / f'{seed}.td'}: {kind}: {str(error)[:200]}", flush=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    print(dict(tally))
    return int(any(kind.startswith("CRASH") for kind in tally))


if __name__ == "__main__":
    sys.exit(main())
