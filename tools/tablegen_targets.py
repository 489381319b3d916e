"""Compare `wavesmith tblgen` with llvm-tblgen-22 on every target of an LLVM source tree.

Both printed forms must be identical byte for byte. LLVM's answers are kept in ANSWERS_DIR and computed only
if they are not there yet: its JSON for AMDGPU takes 17 GB of memory.
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
from pathlib import Path

_BACK_ENDS = {"--print-records": "txt", "--dump-json": "json"}
_ROOT_NAMES = {"PowerPC": "PPC"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "llvm", type=Path, metavar="LLVM_DIR", help="the folder with include/ and lib/Target/"
    )
    parser.add_argument("answers", type=Path, metavar="ANSWERS_DIR")
    arguments = parser.parse_args()
    arguments.answers.mkdir(parents=True, exist_ok=True)
    targets = sorted(path for path in (arguments.llvm / "lib/Target").iterdir() if path.is_dir())
    different = 0
    for target in targets:
        root = target / f"{_ROOT_NAMES.get(target.name, target.name)}.td"
        common = [root, f"-I{arguments.llvm / 'include'}", f"-I{target}", f"-I{target.parent}"]
        for back_end, suffix in _BACK_ENDS.items():
            answer = arguments.answers / f"{target.name}.{suffix}"
            if not answer.exists():
                subprocess.run(["llvm-tblgen-22", *common, back_end, "-o", answer], check=True)
            with tempfile.TemporaryDirectory() as scratch:
                ours = Path(scratch, "out")
                command = [
                    sys.executable,
                    "-m",
                    "wavesmith",
                    "tblgen",
                    "--no-cache",
                    *common,
                    back_end,
                    "-o",
                    ours,
                ]
                is_same = subprocess.run(command).returncode == 0 and filecmp.cmp(ours, answer, shallow=False)
            different += not is_same
            print(f"{target.name:12} {back_end:16} {'identical' if is_same else 'DIFFERENT'}", flush=True)
    print(f"{len(targets)} targets, {different} outputs differ")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
