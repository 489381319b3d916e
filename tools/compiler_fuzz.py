"""Feeds damaged LLVM IR to the compiler, which must compile it or raise one of our own errors.

From the project's root: `python -m tools.compiler_fuzz COUNT [--first SEED] [--show]`. It prints the first
seed of each kind of crash. Taking more than a few seconds counts as one.
"""

import argparse
import re
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from functools import cache
from random import Random

import wavesmith
from tests import kernels
from tests.fuzzing import mutated_text

MOST_SECONDS = 8
GPUS = ["gfx803", "gfx942", "gfx1100"]
# Exchanging two words of one class keeps the syntax, and so gets past the parser.
_CLASSES = [
    r"%[\w.]+",
    r"\b(?:i\d+|half|float|double|ptr)\b|<\d+ x \w+>",
    r"(?<![\w%#!.])-?\d+\b",
    r"(?<== )\w+",
    r"@[\w.]+",
]


@cache
def modules(gpu):
    """Each function that calls no other, with the suite's declarations."""
    text = kernels.build(gpu, *kernels.cases(gpu), output="ir").read_text()
    definition = re.compile(r"(?ms)^define .*?^}\n")
    shared = definition.sub("", text)
    bodies = [each for each in definition.findall(text) if "amdgpu_kernel" in each and len(each) < 6000]
    return [(body, shared) for body in bodies if not re.search(r"call .*@(?!llvm)", body)]


def damaged(seed):
    rng = Random(seed)
    body, shared = rng.choice(modules(rng.choice(GPUS)))
    luck, lines = rng.random(), body.splitlines(keepends=True)
    if luck < 0.1:
        return body + mutated_text(shared, rng)
    if luck < 0.3:
        return mutated_text(body, rng) + shared
    if luck < 0.5:
        moved = lines.pop(rng.randrange(len(lines)))
        lines.insert(rng.randrange(len(lines)), moved * rng.randrange(3))
        return "".join(lines) + shared
    words = list(re.finditer(rng.choice(_CLASSES), body))
    old, new = rng.choice(words), rng.choice(words)
    return body[: old.start()] + new[0] + body[old.end() :] + shared


def give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print the inputs instead")
    arguments = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    signal.signal(signal.SIGPROF, give_up)
    totals, seen = Counter(), set()
    for seed in range(arguments.first, arguments.first + arguments.count):
        source = damaged(seed)
        if arguments.show:
            print(source)
            continue
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            wavesmith.compile(source)
            totals["accepted"] += 1
        except wavesmith.WavesmithError as error:
            totals[type(error).__name__] += 1
        except Exception as error:
            totals["crashed"] += 1
            frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, TimeoutError)]
            if (frame.filename, frame.lineno) not in seen:
                seen.add((frame.filename, frame.lineno))
                print(f"{seed}: {frame.filename}:{frame.lineno}: {repr(error)[:200]}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(dict(totals), f"{time.process_time():.0f} s", file=sys.stderr)
    return bool(seen)


if __name__ == "__main__":
    sys.exit(main())
