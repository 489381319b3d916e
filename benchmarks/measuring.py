"""The wall time and peak memory of commands and of calls, each in a process of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

WAVESMITH = str(Path(sys.executable).with_name("wavesmith"))
MOST_RUNS = 5
# No further run is started once a comparison has taken this long.
ENOUGH_SECONDS = 4


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    @property
    def time(self):
        for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
            if (amount := self.seconds * scale) >= 1:
                return f"{amount:.{1 if amount < 10 else 0}f} {unit}"
        return "under 1 µs"


def commands(*lines, cache=None, succeeds=(0,)):
    """Of some commands, one after another. `cache` is the folder that Wavesmith is to use."""
    environment = {**os.environ, "WAVESMITH_CACHE": str(cache)} if cache else None
    start, kilobytes = time.perf_counter(), 0
    for line in lines:
        # `time` starts the command, so that the memory of this process is not counted as its own.
        with open("output", "wb") as output:
            done = subprocess.run(
                ["time", "-f%M", *map(str, line)], stdout=output, stderr=subprocess.PIPE, env=environment
            )
        if done.returncode not in succeeds:
            sys.exit(f"{' '.join(map(str, line))}\n{done.stderr.decode()[:2000]}")
        kilobytes = max(kilobytes, int(done.stderr.split()[-1]))
    return Cost(time.perf_counter() - start, kilobytes / 1024)


def wavesmith(*words, **options):
    return commands([WAVESMITH, *words], **options)


def call(name, warm_up, *arguments, cache=None):
    """Of a function of `calls.py`, after it has been called once on the file `warm_up`."""
    script = Path(__file__).with_name("calls.py")
    whole = commands([sys.executable, "-P", script, name, warm_up, *arguments], cache=cache)
    return Cost(float(Path("output").read_text()), whole.megabytes)


def best(*jobs):
    """The least cost of each job. They take turns, so that a busy moment slows all of them."""
    start, rounds = time.perf_counter(), []
    while len(rounds) < MOST_RUNS and time.perf_counter() - start < ENOUGH_SECONDS:
        rounds.append([job() for job in jobs])
    return [min(costs) for costs in zip(*rounds, strict=True)]


def speed(theirs, ours):
    ratio = theirs.seconds / ours.seconds
    return f"{ratio:,.{2 if ratio < 1 else 1 if ratio < 10 else 0}f}x"


def print_table(title, *headings):
    print(f"\n### {title}\n")
    print_row(*headings)
    print("|---" * len(headings) + "|")


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)
