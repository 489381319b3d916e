"""The pieces of a code object that are checked one at a time: kernels, other functions, and bare code."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import chain

from wavesmith.analysis.checks.findings import Site
from wavesmith.analysis.flow.following import Code, Flow
from wavesmith.analysis.model.machine import model_of
from wavesmith.objects import elf
from wavesmith.objects.kernels import NoSuchKernel
from wavesmith.objects.resources import idioms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.analysis.flow.graph import Place
    from wavesmith.analysis.model.machine import Model
    from wavesmith.objects.elf import Relocation, Section
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry

_RELATIVE = (elf.R_REL16, elf.R_REL32, elf.R_REL32_LO, elf.R_REL32_HI, elf.R_REL64)


class Function:
    """`end` is where its symbol says that it ends, or -1."""

    def __init__(
        self,
        owner: Functions,
        section: Section,
        name: str,
        start: int,
        end: int,
        kernel: KernelEntry | None = None,
    ) -> None:
        self.owner = owner
        self.section = section
        self.name = name
        self.start = start
        self.end = end
        self.kernel = kernel

    @cached_property
    def model(self) -> Model:
        """A function that is no kernel is taken to have the wave size of the first one."""
        image = self.owner.image
        kernel = self.kernel or next(iter(image.kernel_entries), None)
        gpu = kernel.gpu if kernel else image.gpu
        code = self.owner.code(self.section).data
        span = (self.kernel.start, self.kernel.end) if self.kernel else ()
        allows_replay = all(
            code.find(gpu.encode(text), *span) >= 0 for text in idioms(gpu, "allow_replay_groups")
        )
        return model_of(gpu, strict=self.owner.is_strict, replay=image.may_use_xnack and allows_replay)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.model, self.owner.code(self.section), self.start, self.end, self.kernel is not None)

    def site(self, offset: int | None = None) -> Site:
        """With no offset, the function as a whole."""
        effect = None if offset is None else self.flow.reached.get(offset)
        text = str(self.model.gpu.decode(effect.data)) if effect else ""
        offset = self.start if offset is None else offset
        return Site(self.owner.image, self.section, self.name, self.start, offset, text)

    def site_of(self, place: Place) -> Site:
        return self.site(self.flow.graph.offset_of(place))

    def with_callees(self) -> list[Function]:
        """Itself, and every function that it is known to reach."""
        found, seen, declared = [self], {self.start}, self.owner.declared[self.section]
        for function in found:
            found += [declared[start] for start in sorted(function.flow.callees - seen)]
            seen |= function.flow.callees
        return found


class Functions:
    def __init__(self, image: Image, is_strict: bool) -> None:
        self.image = image
        self.is_strict = is_strict
        self._codes: dict[Section, Code] = {}
        # By section and offset.
        self.declared: dict[Section, dict[int, Function]] = {each: {} for each in image.sections}
        for symbol in image.symbols:
            if symbol.type == elf.STT_FUNC and (section := symbol.section) and section.is_code:
                start, end = symbol.value, symbol.value + symbol.size if symbol.size else -1
                if not 0 <= start <= len(section.data):
                    raise image.damaged(f"the function `{symbol.name}` lies outside its section")
                self.declared[section][start] = Function(self, section, symbol.name, start, end)
        self._aliases = []
        for kernel in image.kernel_entries:
            known = self.declared[kernel.section].get(kernel.start)
            function = Function(
                self, kernel.section, kernel.name, kernel.start, known.end if known else -1, kernel
            )
            if known and known.kernel:  # two descriptors for the same code
                self._aliases.append(function)
            else:
                self.declared[kernel.section][kernel.start] = function

    def code(self, section: Section) -> Code:
        if section not in self._codes:
            relocations = self.image.relocations_at.get(section, {}) if self.image.type == elf.ET_REL else {}
            targets = {offset: _target_of(each, section) for offset, each in relocations.items()}
            self._codes[section] = Code(bytes(section.data), self.declared[section], targets)
        return self._codes[section]

    def chosen(self, patterns: Sequence[str]) -> Iterator[Function]:
        """The functions that the patterns name, with what they call; or with no patterns, everything."""
        every = chain(self._declared_or_bare(), self._aliases)
        if not patterns:
            return every
        from wavesmith.objects.names import matches

        wanted = [each for each in every if any(matches(each.name, pattern) for pattern in patterns)]
        if not wanted:
            raise NoSuchKernel(
                f"no kernel or function in {self.image.name} matches `{'` or `'.join(patterns)}`"
            )
        return iter(dict.fromkeys(each for function in wanted for each in function.with_callees()))

    def _declared_or_bare(self) -> Iterator[Function]:
        for section, functions in self.declared.items():
            if functions:
                yield from (functions[start] for start in sorted(functions))
            elif section.is_code:
                yield from self._bare(section)

    def _bare(self, section: Section) -> Iterator[Function]:
        """Starts at the top, and again at each instruction that control has not reached."""
        symbols = (each for each in self.image.symbols if each.section is section)
        names = {0: section.name} | {each.value: each.name for each in symbols if each.type == elf.STT_NOTYPE}
        labels = sorted(names)
        covered = self.code(section).covered
        offset = 0
        while offset < len(section.data):
            if offset not in covered:
                following = bisect_right(labels, offset)
                start = labels[following - 1]
                name = names[start] + (f"{offset - start:+#x}" if offset != start else "")
                function = Function(self, section, name, offset, -1)
                reached = function.flow.reached
                yield function
                covered |= reached
                if not reached:  # data, which runs to the next label
                    offset = labels[following] if following < len(labels) else len(section.data)
                    continue
            offset += len(covered[offset].data)


def _target_of(relocation: Relocation, section: Section) -> int | None:
    is_known = relocation.type in _RELATIVE and relocation.symbol.section is section
    return relocation.symbol.value + relocation.addend if is_known else None
