"""A run of instructions as statements, with labels wherever it depends on an address."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate, compress, count

from wavesmith.disassembler.source.addresses import HIGH, LOW, WHOLE, Sum, literal_distance, sums_after
from wavesmith.disassembler.source.data import relocation_line
from wavesmith.disassembler.source.labels import plus
from wavesmith.disassembler.source.spelling import speller_for
from wavesmith.disassembler.source.statements import Statements
from wavesmith.integers import signed
from wavesmith.objects import elf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.disassembler.source.labels import Labels
    from wavesmith.encoding import Target
    from wavesmith.objects.elf import Relocation, Section

_SPECIFIERS = {kind: name for name, kind in elf.RELOCATION_SPECIFIERS.items()}
_FROM_COUNTER = {LOW: "rel32@lo", HIGH: "rel32@hi", WHOLE: "rel64"}
_WITHIN_SECTION = {LOW: "({})&0xffffffff", HIGH: "({})>>32", WHOLE: "{}"}
FIXED_OFFSET = "the use of this address is not understood: any offset added to it will be wrong if code moves"


class Code(Statements):
    """`fixed` has the offsets of instructions that read the program counter for a use that is not known."""

    def __init__(
        self,
        section: Section,
        start: int,
        end: int,
        gpu: Target,
        labels: Labels,
        relocations: list[Relocation],
    ) -> None:
        self._section = section
        self._labels = labels
        self._speller = speller = speller_for(gpu)
        self._relocations = {each.offset: each for each in relocations}
        self._pieces = pieces = speller.split(bytes(section.data[start:end]))
        super().__init__(
            list(accumulate(map(len, pieces), initial=start)), list(map(speller.__getitem__, pieces))
        )
        self.fixed: list[int] = []
        for index in compress(count(), map(speller.notable.__contains__, pieces)):
            self._follow(index)
        for relocation in list(self._relocations.values()):
            self._relocate(relocation)
        del self._pieces

    def _follow(self, index: int) -> None:
        gpu, piece, after = self._speller.gpu, self._pieces[index], self.offsets[index + 1]
        if gpu.decoder.is_branch(piece):
            target = after + 4 * signed(int.from_bytes(piece[:2], "little"), 16)
            if 0 <= target <= self._section.size and self.offsets[index] not in self._relocations:
                self.lines[index] = self._speller.branch(
                    piece, self._labels.branch_target(self._section, target)
                )
            return
        instruction = gpu.decode(piece)
        is_read = "readsPC" in instruction.flags
        sums = (
            list(sums_after(gpu, self._pieces, index)) if is_read else [literal_distance(instruction, index)]
        )
        # The label shares the instruction's line, so that nothing can be inserted between them.
        anchor = self._labels.anchor(self._section, self.offsets[index])
        for found in sums:
            self._spell(found, after, f"({anchor}+{len(piece)})")
        if any(found.literals for found in sums):
            self.lines[index] = f"{anchor}:{self.lines[index]}"
        if not all(found.literals for found in sums):
            self.fixed.append(self.offsets[index])
            self.lines[index] = f"\t; warning: {FIXED_OFFSET}\n{self.lines[index]}"

    def _spell(self, found: Sum, counter: int, origin: str) -> None:
        """Write each literal as a distance from `origin`, the expression for the offset `counter`."""
        labels, section = self._labels, self._section
        for index, part in found.literals.items():
            size = 8 if part == WHOLE else 4
            offset = self.offsets[index + 1] - size
            if relocation := self._relocations.get(offset):
                specifier = _SPECIFIERS.get(relocation.type, "abs")
                if specifier.startswith("abs") or elf.relocation_size(relocation.type) != size:
                    continue
                del self._relocations[offset]
                name, addend = labels.target(section, relocation, offset - counter)
                expression = f"{name}@{specifier}{plus(addend)}-{origin}"
            else:
                home, target = labels.locate(section.address + counter + found.distance, section)
                name, addend = labels.place(home, target)
                rest = f"{plus(addend - found.bias)}-{origin}"
                if home is section:
                    expression = _WITHIN_SECTION[part].format(name + rest)
                else:
                    expression = f"{name}@{_FROM_COUNTER[part]}{rest}"
            self.lines[index] = self._speller.with_literal(self._pieces[index], size, expression)

    def _relocate(self, relocation: Relocation) -> None:
        index = bisect_right(self.offsets, relocation.offset) - 1
        piece, size = self._pieces[index], elf.relocation_size(relocation.type)
        start, end = self.offsets[index : index + 2]
        is_literal = start < relocation.offset == end - size and not any(piece[-size:])
        if is_literal and relocation.type in _SPECIFIERS and relocation.symbol.special != elf.SHN_ABS:
            name, addend = self._labels.target(self._section, relocation)
            expression = f"{name}@{_SPECIFIERS[relocation.type]}{plus(addend)}"
            self.lines[index] = self._speller.with_literal(piece, size, expression)
        else:
            self.lines[index] = (
                relocation_line(self._section, relocation, start, self._labels) + self.lines[index]
            )

    def trailing_run(self, data: elf.Bytes, fillers: set[bytes], first: int) -> int:
        """Drop the equal dwords of filler that end the code, back to offset `first`. Gives the new end."""
        end = self.offsets[-1]
        last = bytes(data[end - 4 : end])
        if last in fillers:
            least = bisect_left(self.offsets, first)
            while len(self.lines) > least and data[self.offsets[-2] : self.offsets[-1]] == last:
                self.offsets.pop()
                self.lines.pop()
        return self.offsets[-1]
