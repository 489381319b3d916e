"""The waits and spacing that a compiler must add to its instructions."""

from __future__ import annotations

import functools
import re

from wavesmith.analysis.flow.graph import Graph
from wavesmith.analysis.model.machine import model_of
from wavesmith.analysis.passes import after_waits
from wavesmith.analysis.passes.waits import fewest_waits
from wavesmith.diagnostics import AssemblyError
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.expressions import Scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model
    from wavesmith.encoding import Target

_RELOCATION = re.compile(r"@\w+")


def insert_waits(gpu: Target, lines: Iterable[str], *, generic_flat: bool = True) -> list[str]:
    """One kernel's lines, with the waits and spacing that it needs. A line is `label:` or an instruction.

    Waits for memory that are among the lines lose the counters that have nothing in flight, and are joined
    with their neighbours. Without `generic_flat`, the flat instructions of gfx7 and gfx8 never reach LDS.
    """
    replay = gpu.has("xnack-support") and gpu.setting("xnack") is not False
    model = model_of(gpu, strict=True, replay=replay, generic_flat=generic_flat)
    code = _Code(model, lines)
    graph = code.graph
    for block, edits in fewest_waits(model, graph).items():
        for start, end, cure in reversed(edits):
            code.replace(block, start, end, cure)
    for find in after_waits(model):
        for block, needs in find(model, graph).items():
            for need in reversed(needs):
                code.replace(block, need.index, need.index, need.cure)
    return [line for labels, texts in zip(code.labels, code.texts, strict=True) for line in labels + texts]


class _AnySymbol(Scope):
    """Where a symbol lies makes no difference to waits."""

    def __missing__(self, name: str) -> int:
        return 0x100


class _Lines(dict[str, "Effect"]):
    def __init__(self, model: Model) -> None:
        self._model = model
        self._encode = model.gpu.encoder.encode

    def __missing__(self, line: str) -> Effect:
        data = self._encode(_RELOCATION.sub("", line) if "@" in line else line, _AnySymbol())
        assert isinstance(data, bytes), "every symbol has a value"
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        effect = self[line] = self._model[data]
        return effect


_lines_of = functools.cache(_Lines)


class _Code:
    """The lines in blocks: the labels of each, and its instructions both as text and as effects."""

    def __init__(self, model: Model, lines: Iterable[str]) -> None:
        self._effects = effect_of = _lines_of(model)
        self.labels: list[list[str]] = [[]]
        self.texts: list[list[str]] = [[]]
        blocks: list[list[Effect]] = [[]]
        is_ended = False
        for line in lines:
            is_label = line[-1:] == ":"
            if is_ended or (is_label and blocks[-1]):
                self.labels.append([])
                self.texts.append([])
                blocks.append([])
                is_ended = False
            if is_label:
                self.labels[-1].append(line)
            else:
                effect = effect_of[line]
                self.texts[-1].append(line)
                blocks[-1].append(effect)
                is_ended = "isTerminator" in effect.shape.flags
        self._starts = {label[:-1].strip(): block for block, some in enumerate(self.labels) for label in some}
        self.graph = Graph(blocks, [self._successors(block, effects) for block, effects in enumerate(blocks)])

    def _successors(self, block: int, effects: list[Effect]) -> list[int]:
        flags = effects[-1].shape.flags if effects else frozenset()
        found = [block + 1] if "isBarrier" not in flags and block + 1 < len(self.texts) else []
        if "isIndirectBranch" in flags:
            return [*found, *self._starts.values()]
        if "isBranch" in flags:
            line = self.texts[block][-1]
            label = line.split()[-1]
            if label not in self._starts:
                raise AssemblyError(f"`{line.strip()}` goes to no label of the kernel")
            found.append(self._starts[label])
        return found

    def replace(self, block: int, start: int, end: int, texts: list[str]) -> None:
        effects = [self._effects[text] for text in texts]
        self.texts[block][start:end] = texts
        self.graph.blocks[block][start:end] = effects
        self.graph.kinds.update(effect.kind for effect in effects)
