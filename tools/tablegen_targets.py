"""Compare `wavesmith tblgen` with llvm-tblgen-22 on every target of an LLVM source tree.

Both printed forms must be identical byte for byte. LLVM builds its JSON in memory, 17 GB of it for AMDGPU,
so for the largest targets our JSON is compared with LLVM's `--print-records` instead, value by value.
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.tablegen.json_against_text import compare_json_with_text

_ROOT_NAMES = {"PowerPC": "PPC"}
# LLVM's JSON takes up to this many bytes of memory for each byte of its --print-records.
_MEMORY_FOR_A_BYTE = 70


def target_options(llvm: Path) -> dict[str, list[str]]:
    """For each target, its root file and its include options."""
    folders = sorted(path for path in (llvm / "lib/Target").iterdir() if path.is_dir())
    return {
        folder.name: [
            str(folder / f"{_ROOT_NAMES.get(folder.name, folder.name)}.td"),
            *(f"-I{each}" for each in (llvm / "include", folder, folder.parent)),
        ]
        for folder in folders
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, metavar="LLVM_DIR", help="holds include/ and lib/Target/")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help="all, if none is named")
    parser.add_argument("--gigabytes", type=float, default=4, help="the memory that LLVM's JSON may take")
    arguments = parser.parse_args()
    different = 0
    for name, options in target_options(arguments.llvm).items():
        if arguments.targets and name not in arguments.targets:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
            environment = ["env", f"WAVESMITH_CACHE={scratch}"]
            for job in ("--print-records", "--dump-json"):
                command = [*environment, sys.executable, "-m", "wavesmith", "tblgen", *options, job]
                subprocess.run([*command, "-o", ours], check=True)
                if theirs.exists() and theirs.stat().st_size * _MEMORY_FOR_A_BYTE > arguments.gigabytes * 1e9:
                    verdict = compare_json_with_text(ours, theirs)
                else:
                    subprocess.run(["llvm-tblgen-22", *options, job, "-o", theirs], check=True)
                    verdict = "identical" if filecmp.cmp(ours, theirs, shallow=False) else "DIFFERENT"
                different += verdict.startswith("DIFFERENT")
                print(f"{name:12} {job:16} {ours.stat().st_size:>14,} bytes  {verdict}", flush=True)
    print(f"{different} outputs differ")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
