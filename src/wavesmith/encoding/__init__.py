"""One instruction at a time: parse, check and encode it; decode and print it."""

from wavesmith.encoding.fixups import Fixup, Unresolved
from wavesmith.encoding.targets import Target, gpu_names, target, target_for_elf_machine

__all__ = ["Fixup", "Target", "Unresolved", "gpu_names", "target", "target_for_elf_machine"]
