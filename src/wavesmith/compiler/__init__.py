"""From LLVM IR, or from the generic machine IR's own text, to a code object.

`llvm` reads the source into `generic` nodes. The passes of `pipeline` then come from `flow`, `combining`,
`legalizing` and `optimizing`; `selecting` makes `machine` instructions of the nodes, `allocating` gives those
registers, and `emitting` writes them as assembly source.
"""

from __future__ import annotations

import contextlib
import functools
import os
from collections.abc import Callable, Iterator

from wavesmith import collector
from wavesmith.compiler.emitting.source import module_source
from wavesmith.compiler.generic import is_generic
from wavesmith.compiler.generic.nodes import Program, Unsupported
from wavesmith.compiler.llvm.module import Module
from wavesmith.compiler.llvm.translator import translate
from wavesmith.compiler.machine.target import Machine, machine_for
from wavesmith.compiler.pipeline import PASSES, TRANSLATE, Options, Pipeline
from wavesmith.diagnostics import AssemblyError, CompileError, Diagnostic, Location
from wavesmith.encoding import target

__all__ = ["PASSES", "Compilation", "Options"]

_BITCODE = "BC\udcc0\udcde"
_SIZES = ("wavefrontsize32", "wavefrontsize64")
_MODES = ("xnack", "sramecc", "cumode", "tgsplit")


class Compilation:
    """Making one compiles the source, or raises `CompileError`.

    With `stop_after`, `stopped` has the program's text at that point, and there is nothing else to ask for.
    """

    def __init__(
        self,
        source: str | bytes,
        gpu: str | None = None,
        features: str = "",
        description: str | os.PathLike[str] | None = None,
        options: Options | None = None,
        name: str = "<source>",
    ) -> None:
        self._text = _decoded(source, name)
        self._name = name
        self._description = description
        self._options = options or Options()
        self.features = features
        self.stopped: str | None = None
        with self._blaming_source(), collector.paused():
            self._compile(gpu)

    @contextlib.contextmanager
    def _blaming_source(self) -> Iterator[None]:
        try:
            yield
        except Unsupported as refusal:
            line = max(refusal.line, 1)
            text = self._text.split("\n")[line - 1]
            place = Location(self._name, line, len(text) - len(text.lstrip()) + 1, text, len(text.strip()))
            raise CompileError(Diagnostic(str(refusal), place)) from None

    def _compile(self, gpu: str | None) -> None:
        facts, read = _opened(self._text)
        machine = self._choose_machine(gpu or facts.get("gpu"), facts.get("features", ""))
        pipeline = Pipeline(machine, self._options, {"gpu": self.gpu, "features": self.features}, self._name)
        program = pipeline.timed(TRANSLATE, lambda: read(machine))
        program.check_names()
        outcome = pipeline.run(program, facts.get("after"))
        if isinstance(outcome, str):
            self.stopped = outcome
        else:
            kernels = [(unit.code, unit.lines) for unit in outcome]
            self._source, self._metadata = module_source(
                kernels, program.variables, machine, program.code_object_version
            )
        if self._options.time_passes:
            pipeline.report_times()

    def _choose_machine(self, name: str | None, written: str) -> Machine:
        """The modes that the source names hold, unless the user's say otherwise."""
        if not name:
            raise CompileError(f"{self._name}: the IR has no `target-cpu`, so a GPU must be named")
        chosen = target(name, self.features, self._description)

        def is_open(feature: str) -> bool:
            mode = feature[1:]
            if mode in _SIZES:
                is_new = feature[0] == "+" and "wavefrontsize" not in self.features and not chosen.has(mode)
            else:
                is_new = mode in _MODES and feature[0] in "+-" and chosen.setting(mode) is None
            return is_new and chosen.tables.description.offers(chosen.tables.processor, mode)

        modes = filter(is_open, written.split(","))
        self.gpu, self.features = name, ",".join(filter(None, [*modes, self.features]))
        machine = machine_for(target(name, self.features, self._description))
        if not machine.has("supported"):
            what = "the mode `tgsplit`" if machine.gpu.has("tgsplit") else name
            raise CompileError(f"the compiler does not support {what}; it is for gfx7 to gfx120x")
        return machine

    def assembly(self) -> str:
        from wavesmith.objects.metadata.yaml_writer import Writer

        document = Writer().write(self._metadata)
        return f"{self._source}\t.amdgpu_metadata\n---\n{document}...\n\t.end_amdgpu_metadata\n"

    def code_object(self) -> bytes:
        from wavesmith import assembler

        options = assembler.Options(self.gpu, self.features, self._description, metadata=self._metadata)
        try:
            with collector.paused():
                return assembler.Program(self._source, options, f"{self._name} (compiled)").loadable()
        except AssemblyError as error:
            raise CompileError(*error.diagnostics) from None


def _opened(text: str) -> tuple[dict[str, str], Callable[[Machine], Program]]:
    """What the text says of its target, and how to read the rest once that is chosen."""
    if is_generic(text):
        from wavesmith.compiler.generic.text import parse, read_facts

        return read_facts(text), functools.partial(parse, text)
    module = Module(text)
    return module.target(), functools.partial(translate, module)


def _decoded(source: str | bytes, name: str) -> str:
    if isinstance(source, bytes):
        is_wide = source[:2] in (b"\xff\xfe", b"\xfe\xff")
        source = source.decode("utf-16", "replace") if is_wide else source.decode("utf-8", "surrogateescape")
    if source.startswith(_BITCODE):
        raise CompileError(
            f"{name}: this is bitcode; write it as text with `clang -S -emit-llvm` or `llvm-dis`"
        )
    return source.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
