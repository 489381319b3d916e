"""`wavesmith check` on 50,000 instructions beside llvm-objdump-22 listing 500,000: CPU time of processes."""

import argparse
import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import wavesmith
from benchmarks.processes import WAVESMITH, cost, print_heading, print_row

CHECKED, LISTED = 50_000, 500_000


def gather(files, gpu, wanted, folder):
    """Files with at least so many instructions together, and how many they have."""
    paths, total = [], 0
    for code in (code for path in files for code in wavesmith.load_all(path) if code.target_id.name == gpu):
        size = sum(len(kernel.gpu.decoder.split(kernel.code)) for kernel in code.kernels.values())
        if size and total + size <= 1.2 * wanted:
            paths.append(folder / f"{wanted}-{len(paths)}.co")
            code.save(paths[-1])
            total += size
        if total >= wanted:
            break
    return paths, total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path, help="a library such as rocSPARSE, or a folder of .co files")
    parser.add_argument("gpus", metavar="GPU", nargs="+")
    arguments = parser.parse_args()
    files = sorted(arguments.input.rglob("*.co")) if arguments.input.is_dir() else [arguments.input]
    random.Random(0).shuffle(files)
    print_heading()
    for gpu in arguments.gpus:
        # In another process, because a command's peak memory starts from its parent's.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
            few, checked = pool.submit(gather, files, gpu, CHECKED, Path(folder)).result()
            many, listed = pool.submit(gather, files, gpu, LISTED, Path(folder)).result()
            theirs = cost(["llvm-objdump-22", "-d", *many], runs=3)
            # A finding is no failure here.
            command = ["sh", "-c", '"$@" 2>/dev/null; [ $? -le 1 ]', "sh", *WAVESMITH, "check"]
            subject = f"{arguments.input.name}, {gpu}"
            print_row(subject, f"check {checked:,}, list {listed:,}", theirs, cost([*command, *few], runs=3))
            print_row(subject, f"check and list {listed:,}", theirs, cost([*command, *many], runs=3))


if __name__ == "__main__":
    main()
