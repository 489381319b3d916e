"""Compiles kernels with clang, for a GPU or for the host. Results are kept by the hash of their inputs."""

import ctypes
import functools
import hashlib
import os
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import platformdirs

from tests.references import llvm_tool

HERE = Path(__file__).parent
SOURCES = HERE / "source"
CACHE = platformdirs.user_cache_path("wavesmith-tests")
OUTPUTS = {"ir": ["-S", "-emit-llvm"], "assembly": ["-S"], "code": []}
HOST_OPTIONS = ["-x", "c", "-O2", "-fPIC", "-shared", "-fwrapv", "-ffp-contract=off", "-fno-strict-aliasing"]
HOST_OPTIONS += ["-fexcess-precision=16", "-lm"]


def clang(source, options):
    """The path of what clang makes of the text, which may include `common.h`."""
    program = llvm_tool("clang")
    inputs = source, options, (SOURCES / "common.h").read_text(), os.stat(program).st_mtime
    path = CACHE / hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as folder:
            command = [program, f"-I{SOURCES}", *options, "-", "-o", f"{folder}/out"]
            done = subprocess.run(command, input=source, text=True, capture_output=True)
            assert done.returncode == 0, done.stderr
            os.replace(f"{folder}/out", path)
    return path


def clang_options(gpu, level="O2", output="code", wave64=False):
    """Floating point is as exact as the host's: no contraction, correct rounding, and denormals."""
    return [
        *("-x", "cl", "-cl-std=CL2.0", "-cl-no-stdinc", "-target", "amdgcn-amd-amdhsa", "-nogpulib"),
        *(f"-mcpu={gpu}", f"-{level}", "-ffp-contract=off", "-cl-fp32-correctly-rounded-divide-sqrt"),
        *("-fwrapv", "-Xclang", "-fdenormal-fp-math-f32=ieee"),
        *(["-mwavefrontsize64"] if wave64 else []),
        # At -O0, LLVM 22 reads these GPUs' apertures from hidden arguments that it has not asked for.
        *(["-mcode-object-version=4"] if level == "O0" and re.match("gfx[678]", gpu) else []),
        *OUTPUTS[output],
    ]


def source_of(*cases):
    return "\n".join((SOURCES / f"{case.name}.cl").read_text() for case in cases)


def build(gpu, *cases, level="O2", output="code", wave64=False):
    """The path of one file with these kernels: `ir`, `assembly`, or a linked `code` object."""
    return clang(source_of(*cases), clang_options(gpu, level, output, wave64))


@functools.cache
def host_library(source):
    return ctypes.CDLL(str(clang((HERE / "host.c").read_text() + source, HOST_OPTIONS)))


def run_on_host(source, name, arguments, groups, threads):
    """Runs a kernel as plain C. Arguments are arrays, which it may change, and NumPy scalars."""
    passed = ", ".join(
        f"arguments[{i}]"
        if isinstance(each, np.ndarray)
        else f"*({each.dtype.kind}{8 * each.itemsize} *)arguments[{i}]"
        for i, each in enumerate(arguments)
    )
    library = host_library(f"{source}\nvoid host_kernel(void) {{ {name}({passed}); }}\n")
    arrays = [np.asarray(each) for each in arguments]
    pointers = (ctypes.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
    shapes = [(ctypes.c_uint32 * 3)(*(*np.atleast_1d(shape), 1, 1)[:3]) for shape in (groups, threads)]
    library.host_launch(pointers, *shapes)
