"""`check`: from source or binaries to the code objects to check, and the GPU to port them to."""

from __future__ import annotations

import os
import re

from wavesmith.analysis.checks.report import Checker, Report
from wavesmith.api import CodeObject, Kernel, assemble, gpu_name
from wavesmith.collector import paused
from wavesmith.diagnostics import ObjectError
from wavesmith.encoding import Target, target
from wavesmith.files import read_file
from wavesmith.objects import elf
from wavesmith.objects.containers import Container
from wavesmith.objects.containers.bundles import is_bundle
from wavesmith.objects.target_id import TargetId

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from wavesmith.api import Input, Path
    from wavesmith.objects.image import Image

_STATED_TARGET = re.compile(rb'(?m)^(?:\xef\xbb\xbf)?[ \t]*\.amdgcn_target\s+"[^"]*?-(gfx[^":]*)')


def check(
    source: Input | CodeObject | Kernel,
    gpu: str | Target | None = None,
    *,
    kernels: Sequence[str] = (),
    port_to: str | Target | None = None,
    strict: bool = False,
    ignore: Sequence[str] = (),
    features: str = "",
    include: Sequence[Path] = (),
    symbols: Mapping[str, int] | None = None,
    description: Path | None = None,
) -> Report:
    """The findings in source, a code object, a bundle or a library. A `str` is a path unless it has lines.

    `gpu` is what source is assembled for, or which of a file's code objects are wanted. If the input is for
    other GPUs only, it stands for `port_to`: the findings are then what keeps the code from running there.
    `strict` adds the precautions that LLVM takes though no manual asks for them.
    """
    kernels, ignore = ([each] if isinstance(each, str) else each for each in (kernels, ignore))
    if isinstance(gpu, Target):
        gpu, features, description = gpu.request_with(features, description)
    port_to = gpu_name(port_to)
    if isinstance(source, Kernel):
        source, kernels = source.image, [source.name]
    if isinstance(source, CodeObject):
        data, name = source.data, source.name
    elif isinstance(source, str) and "\n" in source:
        data, name = memoryview(source.encode("utf-8", "surrogateescape")), "<source>"
    elif isinstance(source, str | os.PathLike):
        data, name = read_file(source), str(source)
    else:
        data, name = memoryview(bytes(source)), "<bytes>"
    subject = Subject(source if isinstance(source, CodeObject) else data, name, gpu, features, description)
    checker, report = Checker(kernels, strict, ignore), Report()
    for image in subject.images(kernels, include, symbols):
        with paused():
            for part in checker.parts(image, port_to or subject.other_gpu):
                report.add(part())
    return report


class Subject:
    """One input. If it has no code for the GPU that was named, that is `other_gpu`."""

    def __init__(
        self, content: memoryview | Image, name: str, gpu: str | None, features: str, description: Path | None
    ) -> None:
        self._content = content
        self._name = name
        self._features = features
        self._description = description
        self._container = None
        if not isinstance(content, memoryview):
            present = {content.target_id.name}
        elif content[:4] == elf.MAGIC or is_bundle(content):
            self._container = Container(content, name, features, description)
            present = {entry.target_id.name for entry in self._container.entries} - {""}
        else:
            present = {each.decode(errors="replace") for each in _STATED_TARGET.findall(content)}
        is_other = gpu and present and not self._is_among(gpu, present)
        self._gpu: str | None = None if is_other else gpu
        self.other_gpu: str | None = gpu if is_other else None

    def _is_among(self, gpu: str, names: set[str]) -> bool:
        name = TargetId.parse(gpu).name
        return name in names or target(name, "", self._description).name in names

    def images(
        self,
        kernels: Sequence[str],
        include: Sequence[Path],
        symbols: Mapping[str, int] | None,
        index: int | None = None,
    ) -> Iterator[Image]:
        """Each is read when it is reached, so that a large library takes little memory."""
        if self._container:
            yield from (entry.image() for entry in self._container.select(self._gpu, kernels, index))
        elif isinstance(self._content, memoryview):
            # Relocatable, because source may call what other files define.
            code = assemble(
                bytes(self._content),
                self._gpu,
                features=self._features,
                include=include,
                symbols=symbols,
                relocatable=True,
                name=self._name,
                description=self._description,
            )
            if not any(section.is_code and section.data for section in code.sections):
                raise ObjectError(f"{self._name} has no instructions to check")
            yield code
        else:
            yield self._content
