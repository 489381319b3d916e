"""Takes waits and spacing out of clang's output, one at a time."""

import random
import re
from collections import Counter
from dataclasses import dataclass

import wavesmith
from tests import kernels
from tests.analysis import witness

_FUNCTION = re.compile(r"(?ms)^([A-Za-z_]\w*):.*?$(.*?)^(?:\s*\.section|\.Lfunc_end)")
SPACING = ("s_nop", "v_nop", "s_waitcnt_depctr", "s_wait_alu")
# LLVM is taken at its word for spacing, but for these. Each comes from its own bookkeeping.
_IDLE_NOPS = {
    "v_writelane_b32 s_nop v_writelane_b32": "a spill that LLVM takes for a write to the SGPRs",
    r"buffer_store_dword s_nop buffer_store_dword": "a spill that LLVM takes for a write to the VGPRs",
    r"v_pk_\w+ s_nop": "an op_sel_hi that LLVM takes for a shifted result",
}


@dataclass
class Function:
    gpu: str
    name: str
    lines: list[str]
    features: str

    def check(self, lines=None, **options):
        source = "\n".join(self.lines if lines is None else lines)
        source = f".type {self.name},@function\n{self.name}:\n{source}\n"
        return wavesmith.check(source, self.gpu, features=self.features, **options)

    def without(self, index):
        return self.lines[:index] + self.lines[index + 1 :]

    def removable(self):
        return [index for index, line in enumerate(self.lines) if line.startswith(("s_wait", *SPACING))]

    def excuse(self, index):
        """Why no register depends on the line, or None if it is needed."""
        line = self.lines[index]
        if line.startswith("s_nop"):
            around = " ".join(each.split()[0] for each in self.lines[max(0, index - 1) : index + 2])
            return next((why for pattern, why in _IDLE_NOPS.items() if re.match(pattern, around)), None)
        generation = wavesmith.target(self.gpu).version[0]
        if line.startswith(SPACING) or witness.races(witness.from_assembly(self.without(index)), generation):
            return None
        return "a wait that no register depends on"


def functions_in(assembly, gpu, features=""):
    for name, body in _FUNCTION.findall(assembly):
        lines = [line.partition(";")[0].strip() for line in body.splitlines()]
        yield Function(
            gpu, name, [line for line in lines if line and (line[0] != "." or line[-1] == ":")], features
        )


def suite(gpu, level):
    """Each function of the kernel suite, as clang compiles it."""
    path = kernels.build(gpu, *kernels.cases(gpu), level=level, output="assembly")
    return list(functions_in(path.read_text(), gpu))


def outcomes(functions, count, seed=0):
    """Of a sample of removals, how many were `found`, `missed`, or excused for each reason."""
    removals = [(function, index) for function in functions for index in function.removable()]
    tally = Counter()
    for function, index in random.Random(seed).sample(removals, min(count, len(removals))):
        tally["found" if function.check(function.without(index)) else function.excuse(index) or "missed"] += 1
    return tally
