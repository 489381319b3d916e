"""`asm` and `disasm` on the largest objects of several GPUs, and jobs on a whole library."""

from functools import partial
from pathlib import Path

import wavesmith as api
from benchmarks import objects
from benchmarks.measuring import best, commands, print_row, print_table, speed, wavesmith


def _both_ways(title, code):
    code.save("large.co")
    source, pieces = objects.source_for_both(code), objects.pieces_of(code)
    pairs = [
        best(
            partial(commands, ["llvm-objdump-22", "-d", "large.co"]), partial(wavesmith, "disasm", "large.co")
        )
    ]
    for text in (source, objects.instructions_only(source)):
        Path("large.s").write_text(text)
        program, *options = [*objects.llvm_mc(code), "large.s", "-o", "made.o"]
        pairs.append(best(partial(commands, [program, *options]), partial(wavesmith, "asm", *options)))
    print_row(
        f"{title}, {code.gpu.name}",
        f"{round(len(pieces), -3):,} ({len(set(pieces)) / len(pieces):.0%})",
        *(speed(*pair) for pair in pairs),
        f"{max(ours.megabytes for _, ours in pairs):.0f} MB",
    )


def run(library, folder):
    headings = "Instructions (distinct)", "`disasm`", "`asm`, whole source", "`asm`, code only", "Memory"
    print_table("Large objects", "Input", *headings)
    for gpu in ("gfx900", "gfx1030"):
        for code in objects.largest(library, gpu, 2):
            _both_ways("Shipped", code)
    if folder:
        _both_ways("Shipped, joined", objects.joined(map(api.load, sorted(folder.rglob("*.co"))[::10])))
    for gpu in ("gfx942", "gfx1100", "gfx1201"):
        _both_ways("Compiled random kernels", objects.compiled(gpu))
    _both_ways("No instruction repeats", objects.never_repeating(api.load_all(library, "gfx1030")))


def run_others(library, gpu="gfx900"):
    print_table("Other jobs", "Job", "Peer", "Its time", "Ours", "Speed")

    def add(title, ours, peer_title, *lines):
        theirs, own = best(partial(commands, *lines), partial(wavesmith, *ours))
        print_row(title, peer_title, theirs.time, own.time, speed(theirs, own))

    files = []
    for code in api.load_all(library, gpu):
        files.append(f"extracted{len(files)}.co")
        code.save(files[-1])
    for command, peer in (("disasm", ["llvm-objdump-22", "-d"]), ("info", ["llvm-readelf-22", "--notes"])):
        add(
            f"`{command}` of all {gpu} code in the library",
            [command, library, "--gpu", gpu],
            f"{peer[0].removesuffix('-22')} on each object",
            *([*peer, file] for file in files),
        )
    Path("one.s").write_text("v_pk_add_i16 v0, v1, v2\n")
    encoding = ["llvm-mc-22", "-triple=amdgcn", "-mcpu=gfx1100", "-show-encoding", "one.s"]
    add("`isa` of one mnemonic", ["isa", "v_pk_add_i16", "--gpu=gfx1100"], "llvm-mc on one line", encoding)
