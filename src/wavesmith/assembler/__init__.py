"""Whole source files, in the language that llvm-mc takes, to code objects.

A source is read once. It is read again only if a size depends on what follows it, and to tell which line
an address came from, when that is first asked.
"""

from __future__ import annotations

from wavesmith.assembler.assembly import Assembly, Finished, Memory
from wavesmith.assembler.directives import DIRECTIVES
from wavesmith.assembler.directives.kernels import add_metadata
from wavesmith.assembler.finishing import Finisher
from wavesmith.assembler.options import Options
from wavesmith.assembler.source import Fatal, Source
from wavesmith.diagnostics import AssemblyError
from wavesmith.objects.elf_writer import write_relocatable
from wavesmith.objects.linker import link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.diagnostics import Diagnostic
    from wavesmith.objects.elf import Module

__all__ = ["Options", "Program"]

_MOST_PASSES = 50


class Program:
    """An assembled source. Making one raises `AssemblyError`, with every bad line.

    `remarks` holds what `.warning` and `.print` had to say.
    """

    def __init__(self, text: str | bytes, options: Options, name: str = "<source>") -> None:
        self._source = Source(text, name)
        self._options = options
        self._memory = Memory()
        assembly, module = self.assemble(trace=False)
        self._module: Module | None = module
        self.remarks: list[Diagnostic] = assembly.remarks
        self.target_id = assembly.platform.target_id

    def loadable(self) -> bytes:
        module, self._module = self._module or self.assemble(trace=False)[1], None
        return link(module)

    def relocatable(self) -> bytes:
        return write_relocatable(self._module or self.assemble(trace=False)[1])

    def assemble(self, trace: bool) -> tuple[Assembly, Module]:
        for _ in range(_MOST_PASSES):
            assembly = Assembly(self._source, self._options, DIRECTIVES, self._memory, trace)
            assembly.read()
            try:
                if assembly.has_failed:
                    raise Finished
                if self._options.metadata is not None:
                    add_metadata(assembly, self._options.metadata)
                finisher = Finisher(assembly)
                module = finisher.module()
            except Fatal as error:
                raise AssemblyError(f"{self._source.name}: {error.message}") from None
            except Finished:
                raise AssemblyError(*assembly.errors.values()) from None
            if assembly.errors and (finisher.is_stable or not assembly.guessed or self._memory.passes):
                raise AssemblyError(*assembly.errors.values())
            self._memory.passes += 1
            if finisher.is_stable:
                return assembly, module
        raise AssemblyError(f"{self._source.name}: the sizes here depend on themselves, and never settle")
