"""The CPU time and peak memory of whole processes, for benchmarks that compare commands."""

import os
import subprocess
import sys
from typing import NamedTuple

WAVESMITH = [sys.executable, "-m", "wavesmith"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def cost(command, runs=1, cache=None):
    """The cheapest of some runs. `cache` is the folder that Wavesmith is to use."""
    environment = {**os.environ, "WAVESMITH_CACHE": str(cache)} if cache else None
    costs = []
    for _ in range(runs):
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024))
    return min(costs)


def print_heading():
    print("| Input | Job | LLVM | Wavesmith | Speed |\n|---|---|---|---|---|")


def print_row(subject, job, theirs, ours):
    ratio = f"{theirs.seconds / ours.seconds:.1f}x" if theirs else ""
    print(f"| {subject} | {job} | {theirs or 'not run'} | {ours} | {ratio} |", flush=True)
