"""Compare the evaluator with llvm-tblgen-22 on seeded random programs. Run it from the project's root:

python -m tools.tablegen_random --count 10000 [--first SEED] [--damaged] [--keep DIR]
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.tablegen import oracle, random_programs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--damaged", action="store_true", help="change one token of each program")
    parser.add_argument("--keep", type=Path, help="a folder for the programs that differ")
    arguments = parser.parse_args()
    generate = random_programs.damaged_program if arguments.damaged else random_programs.program
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(arguments.first, arguments.first + arguments.count):
            path = Path(arguments.keep or scratch, f"{seed}.td")
            path.write_text(generate(seed))
            outcome, difference = oracle.compare(path)
            tally[f"LLVM {outcome}"] += 1
            if difference:
                tally["differ"] += 1
                print(f"seed {seed}: {difference}", flush=True)
            else:
                path.unlink()
    print(dict(tally))
    return 1 if tally["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
