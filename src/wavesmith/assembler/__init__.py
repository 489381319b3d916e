"""Whole source files, in the language that llvm-mc takes, to code objects.

A source is read once. It is read again only if a size depends on what follows it, and to tell which line
an address came from, when that is first asked.
"""

from __future__ import annotations

from wavesmith.assembler.assembly import Assembly, Finished, Memory
from wavesmith.assembler.condensing import Condensed
from wavesmith.assembler.condensing.stretches import OutOfOrder
from wavesmith.assembler.directives import DIRECTIVES
from wavesmith.assembler.directives.metadata import add_metadata
from wavesmith.assembler.finishing import Finisher
from wavesmith.assembler.options import Options
from wavesmith.assembler.places import Fatal
from wavesmith.assembler.source import Source
from wavesmith.diagnostics import AssemblyError
from wavesmith.objects.elf.writer import write_relocatable
from wavesmith.objects.linking.linker import link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Directive
    from wavesmith.diagnostics import Diagnostic
    from wavesmith.objects.elf import Module

__all__ = ["Options", "Program"]

_MOST_PASSES = 50


class Program:
    """An assembled source. Making one raises `AssemblyError`, with every bad line.

    `remarks` holds warnings, and what `.print` had to say. `included` has the files that it read.
    `cores` is how many a long source may use.
    """

    def __init__(
        self,
        text: str | bytes | memoryview,
        options: Options,
        name: str = "<source>",
        cores: int = 1,
    ) -> None:
        self._source = Source(text, name)
        self._options = options
        self._memory = Memory()
        self._is_condensed = False
        assembly, module = self._assemble_on(cores) or self.assemble(trace=False)
        self._module: Module | None = module
        self.remarks: list[Diagnostic] = assembly.remarks
        self.included = assembly.memory.paths
        self.target_id = assembly.platform.target_id

    def _assemble_on(self, cores: int) -> tuple[Assembly, Module] | None:
        """None if the source has to be read in order, to give its bytes or to place a message."""
        try:
            short = Condensed(self._source, self._options, cores)
            assembly, module = self._settle(short.source, DIRECTIVES | short.directives, Memory(), False)
        except (OutOfOrder, AssemblyError):
            return None
        self._is_condensed = not assembly.remarks
        return (assembly, module) if self._is_condensed else None

    def loadable(self) -> bytes:
        module, self._module = self._module or self.assemble(trace=False)[1], None
        try:
            return link(module)
        except AssemblyError:
            if not self._is_condensed:
                raise
        return link(self.assemble(trace=False)[1])

    def relocatable(self) -> bytes:
        return write_relocatable(self._module or self.assemble(trace=False)[1])

    def assemble(self, trace: bool) -> tuple[Assembly, Module]:
        return self._settle(self._source, DIRECTIVES, self._memory, trace)

    def _settle(
        self, source: Source, directives: dict[str, Directive], memory: Memory, trace: bool
    ) -> tuple[Assembly, Module]:
        for _ in range(_MOST_PASSES):
            assembly = Assembly(source, self._options, directives, memory, trace)
            assembly.read()
            if not trace and assembly.would_lose_bytes():
                return self._settle(source, directives, memory, trace=True)
            try:
                if assembly.has_failed:
                    raise Finished
                if self._options.metadata is not None:
                    add_metadata(assembly, self._options.metadata)
                finisher = Finisher(assembly)
                module = finisher.module()
            except Fatal as error:
                raise AssemblyError(f"{source.name}: {error.message}") from None
            except Finished:
                raise AssemblyError(*assembly.errors.values()) from None
            if assembly.errors and (finisher.is_stable or not assembly.guessed or memory.passes):
                raise AssemblyError(*assembly.errors.values())
            memory.passes += 1
            if finisher.is_stable:
                return assembly, module
        raise AssemblyError(f"{source.name}: the sizes here depend on themselves, and never settle")
