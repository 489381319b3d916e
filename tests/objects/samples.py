"""Code objects, bundles and libraries for tests to read."""

import functools
import os
import subprocess

import wavesmith
from tests import kernels
from tests.references import ROOT, llvm_tool

SAXPY = (ROOT / "examples/saxpy.s").read_text()


def saxpy(gpu="gfx942", name="saxpy", padding=0):
    source = SAXPY.replace("gfx942", gpu).replace("saxpy", name)
    return wavesmith.assemble(source.replace("s_endpgm", f"s_endpgm\n.zero {padding}"))


@functools.cache
def compiled(gpu, output="code", wave64=False, relocatable=False):
    """Kernels with calls, tables, loops and LDS, as clang builds them."""
    names = ("saxpy", "calls", "lookup_table", "reduce_sum", "switch_cases")
    text = "\n".join((kernels.building.SOURCES / f"{name}.cl").read_text() for name in names)
    options = kernels.clang_options(gpu, output=output, wave64=wave64) + ["-c"] * relocatable
    return kernels.clang(text, options).read_bytes()


def bundler(*arguments, version=3):
    command = [llvm_tool("clang-offload-bundler"), "--type=o", *arguments]
    subprocess.run(command, check=True, env={"COMPRESSED_BUNDLE_FORMAT_VERSION": str(version)})


def bundle_id(code):
    return f"hipv4-amdgcn-amd-amdhsa--{code.target_id}"


def bundled(folder, objects, *options, version=3):
    """The bytes of a bundle that LLVM's own tool has made."""
    inputs = []
    for index, code in enumerate(objects):
        code.save(folder / f"{index}.in")
        inputs.append(f"--input={folder / f'{index}.in'}")
    targets = ",".join(["host-x86_64-unknown-linux-gnu", *map(bundle_id, objects)])
    made = folder / "made.bundle"
    bundler(
        f"--targets={targets}",
        f"--input={os.devnull}",
        *inputs,
        f"--output={made}",
        *options,
        version=version,
    )
    return made.read_bytes()
