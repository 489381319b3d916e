"""Checks real code, and looks in llvm-objdump's listing for a path that bears out each finding.

Run from the project's root: python -m tools.check_findings FILE_OR_FOLDER...
"""

import argparse
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import wavesmith
from tests.analysis import witness


def listing_of(code):
    with tempfile.NamedTemporaryFile() as file:
        code.save(file.name)
        command = ["llvm-objdump-22", "-d", "-z", file.name]
        return witness.from_listing(
            subprocess.run(command, capture_output=True, text=True, check=True).stdout
        )


def verdict(finding, lines, indexes, generation):
    gap = re.search(r"wait states? between them, not (\d+)", finding.message)
    if not gap and finding.kind != "missing-wait":
        return "not examined"
    cause, site = indexes.get(finding.cause and finding.cause.address), indexes.get(finding.address)
    if cause is None or site is None or ".long" in (lines[cause].name, lines[site].name):
        return "not examined"
    if gap:
        is_real = witness.states_between(lines, cause, site) <= int(gap[1])
    else:
        is_real = site in witness.early_uses(lines, cause, generation)
    if not is_real:
        return "not borne out"
    is_straight = cause < site and not any("branch" in line.name for line in lines[cause:site])
    return "borne out with no branch" if is_straight else "borne out across branches"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only each Nth code object")
    arguments = parser.parse_args()
    paths = [path for each in arguments.inputs for path in (sorted(each.rglob("*.co")) or [each])]
    verdicts, objects, instructions = defaultdict(Counter), Counter(), 0
    for number, code in enumerate(code for path in paths for code in wavesmith.load_all(path)):
        if number % arguments.every:
            continue
        report = wavesmith.check(code)
        instructions += report.instructions
        objects.update({"all", *((each.kind, each.severity) for each in report)})
        lines, indexes = listing_of(code) if report else ([], {})
        for finding in report:
            answer = verdict(finding, lines, indexes, code.gpu.version[0])
            counts = verdicts[finding.kind, finding.severity]
            counts[answer] += 1
            if answer.startswith("not") and counts[answer] <= 3:
                print(f"{answer}: {finding}", flush=True)
    print(f"{instructions:,} instructions in {objects['all']:,} code objects")
    for key, counts in sorted(verdicts.items()):
        print(*key, f"in {objects[key]:,} objects:", ", ".join(f"{n:,} {name}" for name, n in counts.items()))


if __name__ == "__main__":
    main()
