"""Code objects and kernels as programs use them.

This is the top layer. Its classes add to those of `objects` whatever needs a higher package, and import
that package only when it is used.
"""

from __future__ import annotations

from functools import cached_property

from wavesmith import collector
from wavesmith.diagnostics import WavesmithError
from wavesmith.encoding import Target
from wavesmith.files import read_file, write_atomically
from wavesmith.objects import elf
from wavesmith.objects.containers import Container
from wavesmith.objects.image import Image
from wavesmith.objects.kernels import KernelEntry, find_kernel
from wavesmith.objects.target_id import TargetId

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any, TypeAlias

    from wavesmith.diagnostics import Diagnostic
    from wavesmith.emulator import Run
    from wavesmith.objects.containers import Entry

    Path = str | os.PathLike[str]
    Input = Path | bytes | bytearray | memoryview
    # Kernels, or their names or globs.
    Choice: TypeAlias = "str | Kernel | Sequence[str | Kernel] | None"


class Kernel(KernelEntry):
    """A kernel of a `CodeObject`."""

    image: CodeObject

    def run(
        self, *arguments: Any, groups: int | Sequence[int] = 1, threads: int | Sequence[int], **options: Any
    ) -> Run:
        """Emulates a launch, and changes the NumPy arrays among the arguments in place.

        Raises `LaunchError` for arguments that do not fit, and `EmulationError` if the kernel goes wrong.
        The options are those of `wavesmith.emulator.launch`.
        """
        from wavesmith.emulator import launch

        return launch(self._loadable, arguments, groups, threads, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return _kernel_of, (self.image, self.name)

    @cached_property
    def _loadable(self) -> Kernel:
        return self.image.linked().kernels[self.name]


def _kernel_of(code: CodeObject, name: str) -> Kernel:
    return code.kernels[name]


class Kernels(dict[str, Kernel]):
    """By symbol. Looking one up also takes a demangled name, or a glob that matches only one."""

    def __init__(self, code: CodeObject) -> None:
        super().__init__((each.name, each) for each in code.kernel_entries if isinstance(each, Kernel))
        self._code = code

    def __missing__(self, pattern: str) -> Kernel:
        return self[find_kernel(self._code, pattern).name]


class CodeObject(Image):
    """One ELF file of GPU code. `bytes(code)` is what `hipModuleLoadData` takes."""

    kernel_type = Kernel
    # The assembler's warnings, and what the source's `.print` directives said.
    remarks: Sequence[Diagnostic] = ()

    @cached_property
    def kernels(self) -> Kernels:
        return Kernels(self)

    def linked(self) -> CodeObject:
        """Itself if it is loadable already."""
        if not self.is_relocatable:
            return self
        from wavesmith.objects.linking.loading import link_relocatable

        data = memoryview(link_relocatable(self.data, self.name))
        return CodeObject(data, self.name, self.features, self.description)

    def listing(self, kernel: Choice = None, demangle: bool = False) -> str:
        """The instructions with their addresses and dwords, as `wavesmith disasm` prints them."""
        from wavesmith.disassembler.listing import extents_of, text_of

        return elf.decode_text(b"".join(text_of(extents_of(lambda: self, self._patterns(kernel), demangle))))

    def source(self, kernel: Choice = None) -> str:
        """Text that `assemble` turns back into this object, or into one with only that kernel."""
        import warnings

        from wavesmith.disassembler.source import Source

        source = Source(self, self._patterns(kernel))
        for each in source.warnings:
            warnings.warn(each.message, stacklevel=2)
        return "".join(source.text())

    def _patterns(self, choice: Choice) -> list[str]:
        chosen = [choice] if isinstance(choice, str | Kernel) else choice or []
        names = [each.name if isinstance(each, Kernel) else each for each in chosen if each]
        return [name if self.matching([name]) else self.kernels[name].name for name in names]

    def save(self, path: Path) -> None:
        write_atomically(path, [bytes(self)])


def assemble(
    source: str | bytes | os.PathLike[str],
    gpu: str | Target | None = None,
    *,
    features: str = "",
    include: Path | Sequence[Path] = (),
    symbols: Mapping[str, int] | None = None,
    metadata: dict[str, Any] | None = None,
    version: int | None = None,
    relocatable: bool = False,
    name: str = "<source>",
    description: Path | None = None,
) -> CodeObject:
    """Assemble source text, or the file at a `pathlib.Path`. Raises `AssemblyError`, with every bad line.

    With no `gpu`, the source's `.amdgcn_target` names it. `symbols` are constants to start with, `include`
    the folders for `.include`, and `metadata` stands for an `.amdgpu_metadata` block.
    """
    from wavesmith.assembler import Options, Program
    from wavesmith.assembler.tracing import SourceMap

    name, source = _text_of(source, name)
    if isinstance(gpu, Target):
        gpu, features, description = gpu.request_with(features, description)
    options = Options(gpu, features, description, include, symbols, version, metadata=metadata)
    with collector.paused(is_kept=True):
        program = Program(source, options, name)
        data = program.relocatable() if relocatable else program.loadable()
    code = CodeObject(memoryview(data), name, features, description)
    code.source_map = SourceMap(program, is_linked=not relocatable)
    code.remarks = program.remarks
    return code


def compile(
    source: str | bytes | os.PathLike[str],
    gpu: str | Target | None = None,
    *,
    features: str = "",
    description: Path | None = None,
    name: str = "<source>",
    disable_rules: Sequence[str] = (),
    only_enable_rules: Sequence[str] = (),
    verify_each: bool = False,
) -> CodeObject:
    """Compile LLVM IR as text, or the file at a `pathlib.Path`. Raises `CompileError`.

    With no `gpu`, the IR's `target-cpu` names it. `wavesmith.compiler.Compilation` also gives assembly source
    and the state after any pass.
    """
    from wavesmith.compiler import Compilation, Options

    name, source = _text_of(source, name)
    if isinstance(gpu, Target):
        gpu, features, description = gpu.request_with(features, description)
    options = Options(disable_rules, only_enable_rules, verify_each=verify_each)
    done = Compilation(source, gpu, features, description, options, name)
    return CodeObject(memoryview(done.code_object()), name, done.features, description)


def load(
    source: Input,
    gpu: str | Target | None = None,
    *,
    kernel: str | None = None,
    index: int | None = None,
    features: str = "",
    description: Path | None = None,
) -> CodeObject:
    """The one code object in a file, or in its bytes, that is for `gpu` and has `kernel`."""
    container = _container(source, features, description)
    entries = container.select(gpu_name(gpu), [kernel] if kernel else [], index)
    return code_object_of(container.only(entries, "choose with gpu=, kernel= or index=, or use load_all"))


def load_all(
    source: Input,
    gpu: str | Target | None = None,
    *,
    kernel: str | None = None,
    features: str = "",
    description: Path | None = None,
) -> Iterator[CodeObject]:
    """Every such code object. Each is read when it is reached, so a large library takes little memory."""
    entries = _container(source, features, description).select(gpu_name(gpu), [kernel] if kernel else [])
    return map(code_object_of, entries)


def replace(
    source: Input,
    code: CodeObject | Input,
    output: Path,
    *,
    gpu: str | Target | None = None,
    index: int | None = None,
    force: bool = False,
) -> None:
    """Write a copy of a library or bundle with `code` in place of the object with its GPU and kernels."""
    from wavesmith.objects.containers import replacing

    code = code if isinstance(code, CodeObject) else load(code)
    container = _container(source, code.features, code.description)
    entries = container.select(gpu_name(gpu), index=index)
    _, pieces = replacing.replace(container, entries, code, force, "choose with gpu= or index=")
    write_atomically(output, pieces)


def _text_of(source: str | bytes | os.PathLike[str], name: str) -> tuple[str, str | bytes]:
    if isinstance(source, str) and source.endswith((".s", ".ll")) and len(source.split()) == 1:
        raise WavesmithError(
            f"`{source}` looks like a path, and a `str` is source text: pass a `pathlib.Path`"
        )
    return (name, source) if isinstance(source, str | bytes) else (str(source), bytes(read_file(source)))


def gpu_name(gpu: str | Target | None) -> str | None:
    return str(TargetId.of(gpu)) if isinstance(gpu, Target) else gpu


def _container(source: Input, features: str, description: Path | None) -> Container:
    if isinstance(source, bytes | bytearray | memoryview):
        return Container(memoryview(bytes(source)), "<bytes>", features, description)
    return Container(read_file(source), str(source), features, description)


def code_object_of(entry: Entry) -> CodeObject:
    container = entry.container
    return CodeObject(
        entry.data(), entry.name, container.features, container.description, container.assumed_gpu
    )
