"""The kernel suite: small programs with seeded inputs and answers that owe nothing to Wavesmith.

for case in kernels.cases("gfx942"):
    arguments = case.arguments()
    run(kernels.build("gfx942", case), *arguments, groups=case.groups, threads=case.threads)
    case.verify(arguments)
"""

from tests.kernels.building import build, clang, clang_options, source_of
from tests.kernels.case import Case
from tests.kernels.catalogue import CASES, GPUS, cases

__all__ = ["CASES", "GPUS", "Case", "build", "cases", "clang", "clang_options", "source_of"]
