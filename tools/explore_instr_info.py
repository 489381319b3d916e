"""Compare `wavesmith tblgen --gen-instr-info` with llvm-tblgen 21 on the targets of LLVM 21's source tree.

Run it from the project's root. LLVM's answers are kept in ANSWERS_DIR, and computed if they are not there.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.explore.instr_info import parts
from tools.tablegen_targets import target_options


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "llvm", type=Path, metavar="LLVM_DIR", help="the folder with include/ and lib/Target/"
    )
    parser.add_argument("answers", type=Path, metavar="ANSWERS_DIR")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all, if none is named")
    parser.add_argument("--tblgen", default="llvm-tblgen-21")
    parser.add_argument("--compiler", help="also compile each include with this C++ compiler")
    arguments = parser.parse_args()
    arguments.answers.mkdir(parents=True, exist_ok=True)
    faults = 0
    for name, options in target_options(arguments.llvm).items():
        if arguments.targets and name not in arguments.targets:
            continue
        answer = arguments.answers / f"{name}.inc"
        if not answer.exists():
            subprocess.run([arguments.tblgen, *options, "--gen-instr-info", "-o", answer], check=True)
        with tempfile.TemporaryDirectory() as scratch:
            output = Path(scratch, "out.inc")
            subprocess.run(
                [sys.executable, "-m", "wavesmith", "tblgen", *options, "--gen-instr-info", "-o", output],
                check=True,
            )
            theirs, ours = parts(answer.read_text()), parts(output.read_text())
            if arguments.compiler:
                check = [arguments.compiler, "-std=c++17", "-fsyntax-only", "-include", output, "-xc++", "-"]
                faults += subprocess.run(check, input=b"").returncode != 0
        print(
            f"{name:12}",
            ", ".join(f"{len(theirs[key] & ours[key]):,} of {len(theirs[key]):,} {key}" for key in theirs),
            flush=True,
        )
        for key in theirs:
            faults += theirs[key] != ours[key]
            for side, lines in (("LLVM", theirs[key] - ours[key]), ("ours", ours[key] - theirs[key])):
                for line in sorted(lines)[:3]:
                    print(f"  {side}: {line[:300]}")
    print(f"{faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
