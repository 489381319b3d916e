"""What starts where in a section, and the lines that say so: symbols, their sizes, alignment and labels."""

from __future__ import annotations

from wavesmith.disassembler.source.statements import HERE, Mark
from wavesmith.objects import descriptor, elf
from wavesmith.objects.names import demangle, demangle_all

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterator

    from wavesmith.disassembler.source.labels import Labels
    from wavesmith.objects.elf import Section, Symbol
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry

_MOST_DATA_ALIGNMENT = 16
# The order of the marks at one offset.
_END_OF_SYMBOL, _ALIGNMENT, _SYMBOL, _LABEL = range(4)


class Outline:
    """By offset, `entries` has the kernels whose code is here, and `described` those whose descriptor is.

    `chosen` are the kernels that the source is to have.
    """

    def __init__(
        self, image: Image, section: Section, labels: Labels, chosen: Collection[KernelEntry]
    ) -> None:
        self._image = image
        self._section = section
        self._labels = labels
        self.chosen = chosen
        self.symbols = labels.symbols[section]
        kernels = image.kernels_in.get(section, ())
        self.entries = {each.start: each for each in kernels if each.section is section}
        self.described = {each.symbol.value: each for each in kernels if each.symbol.section is section}
        typed = (offset for offset, here in self.symbols.items() if any(each.type for each in here))
        self.function_bounds = {0, *self.entries, *typed, section.size}

    def block_symbol(self, kernel: KernelEntry) -> Symbol | None:
        """The function that `.amdhsa_kernel` must name to give this descriptor, if there is one."""
        here = self._labels.symbols.get(kernel.section, {}).get(kernel.start, ())
        named = (symbol for symbol in here if symbol.name == kernel.name)
        return None if self._image.version is None else next(named, None)

    def alignment(self, offset: int) -> int:
        """What a symbol here should keep, whatever is added before it."""
        if offset in self.entries:
            wanted = descriptor.ENTRY_ALIGNMENT
        elif offset in self.described:
            wanted = descriptor.SIZE
        else:
            is_object = any(symbol.type == elf.STT_OBJECT for symbol in self.symbols.get(offset, ()))
            wanted = _MOST_DATA_ALIGNMENT if is_object else 1
        return min(wanted, self._section.align, offset & -offset or 1)

    def marks(self, is_written: Callable[[int], bool]) -> list[Mark]:
        """In order, for the symbols at the offsets that are written and for all generated labels."""
        written = {offset: here for offset, here in self.symbols.items() if is_written(offset)}
        demangle_all(symbol.name for here in written.values() for symbol in here if symbol.type)
        marks = []
        for offset, here in written.items():
            if (alignment := self.alignment(offset)) > 1:
                marks.append(Mark(offset, _ALIGNMENT, f"\t.p2align {alignment.bit_length() - 1}\n", ""))
            for symbol in here:
                marks += self._symbol_marks(symbol)
        for offset, name in self._labels.wanted[self._section].items():
            marks.append(Mark(offset, _LABEL, f"{name}:\n", f"\t.set {name}, {HERE}\n"))
        return sorted(marks, key=lambda mark: (mark.offset, mark.rank))

    def _symbol_marks(self, symbol: Symbol) -> Iterator[Mark]:
        name, offset = self._labels.name(symbol), symbol.value
        described = self.described.get(offset)
        if described and described.symbol is symbol and self.block_symbol(described):
            yield Mark(offset, _SYMBOL, "\n", "")
            return
        lines = self._labels.attributes(symbol, with_visibility=not self._becomes_protected(symbol))
        if symbol.type:
            lines = f"\n{_demangled_comment(symbol)}{lines}"
        yield Mark(offset, _SYMBOL, f"{lines}{name}:\n", f"{lines}\t.set {name}, {HERE}\n")
        if offset < (end := offset + symbol.size) <= self._section.size:
            yield Mark(end, _END_OF_SYMBOL, f"\t.size {name}, .-{name}\n", f"\t.size {name}, {HERE}-{name}\n")
        elif symbol.size:
            line = f"\t.size {name}, {symbol.size}\n"
            yield Mark(offset, _SYMBOL, line, line)

    def _becomes_protected(self, symbol: Symbol) -> bool:
        """A kernel does so by itself. Saying so first would pass that on to its descriptor."""
        kernel = self.entries.get(symbol.value)
        if kernel is None or kernel not in self.chosen or self.block_symbol(kernel) is not symbol:
            return False
        return symbol.visibility == elf.STV_PROTECTED and not kernel.symbol.visibility


def _demangled_comment(symbol: Symbol) -> str:
    readable = demangle(symbol.name)
    return f"; {readable}\n" if symbol.name.startswith("_Z") and readable.isprintable() else ""
