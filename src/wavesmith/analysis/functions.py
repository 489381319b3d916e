"""The pieces of a code object that are checked one at a time: kernels, other functions, and bare code."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property

from wavesmith.analysis.findings import Site
from wavesmith.analysis.flow import Code, Flow
from wavesmith.analysis.model import model_of
from wavesmith.objects import elf
from wavesmith.objects.kernels import find_kernel
from wavesmith.objects.resources import idioms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from wavesmith.analysis.graph import Place
    from wavesmith.analysis.model import Model
    from wavesmith.objects.elf import Section
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import KernelEntry


class Function:
    """`end` is where its symbol says that it ends, or -1. Bare code is neither a kernel nor `is_declared`."""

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
        return Site(
            self.owner.image,
            self.section,
            self.name,
            self.start,
            self.start if offset is None else offset,
            text,
        )

    def site_of(self, place: Place) -> Site:
        return self.site(self.flow.offset_of(place))

    def with_callees(self) -> list[Function]:
        """Itself, and every function that it is known to reach."""
        found = [self]
        for function in found:
            called = (
                self.owner.declared.get((self.section, start)) for start in sorted(function.flow.callees)
            )
            found += [each for each in called if each and each not in found]
        return found


class Functions:
    def __init__(self, image: Image, strict: bool) -> None:
        self.image = image
        self.is_strict = strict
        self._codes: dict[Section, Code] = {}
        self.declared: dict[tuple[Section, int], Function] = {}
        for symbol in image.symbols:
            if symbol.type == elf.STT_FUNC and symbol.section and symbol.section.is_code:
                end = symbol.value + symbol.size if symbol.size else -1
                self.declared[symbol.section, symbol.value] = Function(
                    self, symbol.section, symbol.name, symbol.value, end
                )
        self.kernels = [
            Function(self, each.section, each.name, each.start, -1, each) for each in image.kernel_entries
        ]
        for kernel in self.kernels:
            place = kernel.section, kernel.start
            kernel.end = self.declared[place].end if place in self.declared else -1
            self.declared[place] = kernel

    def code(self, section: Section) -> Code:
        if section not in self._codes:
            starts = {start for owner, start in self.declared if owner is section}
            relocated = self.image.relocations_at.get(section, {}) if self.image.type == elf.ET_REL else {}
            self._codes[section] = Code(bytes(section.data), starts, relocated)
        return self._codes[section]

    def chosen(self, patterns: Sequence[str]) -> Iterator[Function]:
        """The kernels that the patterns name, with what they call; or with no patterns, everything."""
        if patterns:
            patterns = [patterns] if isinstance(patterns, str) else patterns
            wanted = self.image.matching(patterns) or [find_kernel(self.image, patterns[0])]
            kernels = [each for each in self.kernels if each.kernel in wanted]
            yield from dict.fromkeys(each for kernel in kernels for each in kernel.with_callees())
            return
        others = [each for each in self.declared.values() if not each.kernel]
        yield from sorted(self.kernels + others, key=lambda each: (each.section.index, each.start))
        with_functions = {section for section, _ in self.declared}
        for section in self.image.sections:
            if section.is_code and section not in with_functions:
                yield from self._bare(section)

    def _bare(self, section: Section) -> Iterator[Function]:
        """Starts at the top, and again at each label and each instruction that control has not reached."""
        symbols = [
            each for each in self.image.symbols if each.section is section and each.type == elf.STT_NOTYPE
        ]
        labels = sorted({(0, section.name), *((each.value, each.name) for each in symbols)})
        sizes: dict[int, int] = {}
        offset = 0
        while offset < len(section.data):
            if offset not in sizes:
                start, name = labels[bisect_right(labels, offset, key=lambda label: label[0]) - 1]
                function = Function(
                    self, section, name if start == offset else f"{name}{offset - start:+#x}", offset, -1
                )
                yield function
                sizes |= {at: len(effect.data) for at, effect in function.flow.reached.items()}
                if offset not in sizes:  # data, which runs to the next label
                    offset = next((start for start, _ in labels if start > offset), len(section.data))
                    continue
            offset += sizes[offset]
