"""Takes waits and spacing out of clang's output, one at a time."""

import re
from dataclasses import dataclass

import wavesmith
from tests import kernels
from tests.analysis import witness

_FUNCTION = re.compile(r"(?ms)^([A-Za-z_]\w*):.*?$(.*?)^(?:\s*\.section|\.Lfunc_end)")
SPACING = ("s_nop", "v_nop", "s_waitcnt_depctr", "s_wait_alu")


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

    def needs(self, index):
        """LLVM is taken at its word for spacing. A wait is needed if without it a result is used early."""
        if self.lines[index].startswith(SPACING):
            return True
        return witness.races(
            witness.from_assembly(self.without(index)), wavesmith.target(self.gpu).version[0]
        )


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
