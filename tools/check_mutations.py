"""Removes each wait and `s_nop` from clang's output for the kernel suite, and counts what `check` finds.

Run from the project's root: python -m tools.check_mutations [GPU...]
"""

import argparse
from collections import Counter

from tests import kernels
from tests.analysis import mutation


def row(subject, tally):
    needed = tally["found"] + tally["missed"]
    print(
        f"| {subject} | {tally.total():,} | {needed:,} | {tally['found']:,} | {tally['found'] / needed:.2%} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gpus", metavar="GPU", nargs="*", default=kernels.GPUS)
    parser.add_argument("--count", type=int, default=1000, help="removals for each GPU and level")
    arguments = parser.parse_args()
    print("| Code | Removed | Needed | Found | Share |\n|---|---|---|---|---|")
    total = Counter()
    for gpu in arguments.gpus:
        for level in ("O0", "O2"):
            tally = mutation.outcomes(mutation.suite(gpu, level), arguments.count)
            row(f"{gpu} -{level}", tally)
            total += tally
    row("all", total)
    for reason in sorted(total.keys() - {"found", "missed"}):
        print(f"not needed: {total[reason]:,} times {reason}")


if __name__ == "__main__":
    main()
