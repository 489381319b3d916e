"""llvm-objdump's listing, and an independent account of what a round trip has changed."""

import io
import subprocess

from elftools.elf.elffile import ELFFile

from tests.assembler import oracle
from tests.references import llvm_tool


def llvm_objdump(data, *options):
    command = [llvm_tool("llvm-objdump"), "-d", *options, "-"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def round_trip_differences(ours, original):
    """Segments and `.dynamic` are left out, as they vary with the version of the linker."""
    is_relocatable = ELFFile(io.BytesIO(original)).header.e_type == "ET_REL"
    views = list(map(oracle.relocatable_view if is_relocatable else oracle.loadable_view, (ours, original)))
    for view in views:
        for part in ("segments", ".dynamic", ".relro_padding"):
            view.pop(part, None)
    return list(oracle.differences(*views))
