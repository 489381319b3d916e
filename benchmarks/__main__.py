"""Every benchmark in turn, for docs/performance.md. Those whose inputs are not given are left out."""

import argparse
import subprocess
import sys


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--library", metavar="FILE", help="librocsparse.so")
    parser.add_argument("--objects", metavar="DIR", help="a folder of gfx942 code objects, such as AITER's")
    parser.add_argument("--llvm", metavar="DIR", help="LLVM 21's folder with include/ and lib/Target/")
    parser.add_argument("--tblgen", metavar="FILE", help="LLVM 21's llvm-tblgen")
    parser.add_argument("--tinygrad", metavar="DIR", help="a checkout of tinygrad")
    given = vars(parser.parse_args())

    def options(*names):
        return [f"--{name}={given[name]}" for name in names if given[name]]

    commands = {
        "assembly": options("library", "objects"),
        "checker": [given["library"], "gfx90a", "gfx1030"],
        "emulator": options("tinygrad"),
        "compiler": [],
        "tablegen": [given["llvm"]],
        "explore": [given["llvm"], *options("tblgen")],
    }
    for name, arguments in commands.items():
        if None not in arguments:
            print(f"\n## {name}\n", flush=True)
            subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
