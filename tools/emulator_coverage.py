"""What share of each GPU's instructions is emulated, and whether all those in some files are.

From the project's root: `python -m tools.emulator_coverage [FILE ...] [--missing]`. An instruction of a file
counts as emulated if its step can be built, with the operands and modifiers that it has there. Instructions
that differ only in register numbers, constants and offsets are of one kind, and one of them is tried.
"""

import argparse
import collections
import re

import wavesmith
from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.steps import build_step
from wavesmith.emulator.steps.meanings import model_of
from wavesmith.emulator.steps.operation import Allocation

GPUS = ["gfx700", "gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950"]
GPUS += ["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201", "gfx1250"]
_NUMBERS = re.compile(
    r"(?<=\b[vsa])(\d+|\[[\d:]+\])|(?<=[ ,])-?(0x[0-9a-f]+|[\d.]+)|(?<=offset:)-?\w+|(?<=offset[01]:)\d+"
)
GRAPHICS_FORMATS = {"MIMG", "VIMAGE", "VSAMPLE", "EXP", "VINTRP", "VINTERP", "LDSDIR"}


def report_gpu(name, lists_missing):
    gpu = wavesmith.target(name)
    rows = [gpu.forms.row(number) for number in gpu.tables.form_numbers() if gpu.forms.exists(number)]
    everything = {row.mnemonic for row in rows}
    compute = {row.mnemonic for row in rows if row.format not in GRAPHICS_FORMATS}
    emulated = everything & set(model_of(gpu).meanings)
    shares = [
        f"{len(emulated & each)} of {len(each)} ({len(emulated & each) / len(each):.1%})"
        for each in (everything, compute)
    ]
    print(f"| {name} | {' | '.join(shares)} |")
    if lists_missing:
        print(*sorted(compute - emulated))


def refusals(gpu, pieces):
    """How many of these instructions are not emulated, for each reason."""
    refused = collections.Counter()
    for piece in pieces:
        try:
            instruction = gpu.decode(piece)
            build_step(instruction, model_of(gpu), Allocation(1024, 256), mode=0x3F0)
        except wavesmith.DecodeError:
            refused["bytes that are no instruction"] += 1
        except Fault as fault:
            refused[f"{instruction.mnemonic}: {fault}"] += 1
    return refused


def report_files(paths):
    seen = collections.defaultdict(set)
    for code in (code for path in paths for code in wavesmith.load_all(path)):
        for kernel in code.kernel_entries[:1]:
            gpu = wavesmith.target(kernel.gpu.name, f"+wavefrontsize{kernel.gpu.wave_size}")
            for section in (each for each in code.sections if each.is_code):
                seen[gpu].update(gpu.decoder.split(bytes(section.data)))
    for gpu, pieces in seen.items():
        kinds = {_NUMBERS.sub("", gpu.decoder.text(piece) or ""): piece for piece in pieces}
        refused, names = refusals(gpu, kinds.values()), {text.partition(" ")[0] for text in kinds}
        emulated = f"{len(kinds) - refused.total():,} of {len(kinds):,} kinds of instruction"
        print(f"{gpu.name}: {emulated}, with {len(names)} mnemonics", flush=True)
        for reason, count in sorted(refused.items()):
            print(f"  {reason} ({count:,})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", metavar="FILE", nargs="*", help="libraries or code objects")
    parser.add_argument("--missing", action="store_true", help="list what is left, apart from graphics")
    arguments = parser.parse_args()
    report_files(arguments.files)
    if not arguments.files:
        print("| GPU | Instructions emulated | Without images and graphics |\n|---|---|---|")
        for name in GPUS:
            report_gpu(name, arguments.missing)


if __name__ == "__main__":
    main()
