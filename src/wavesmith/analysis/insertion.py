"""The waits and spacing that a compiler must add to its instructions."""

from __future__ import annotations

from wavesmith.analysis import registers
from wavesmith.analysis.clauses import find_clauses
from wavesmith.analysis.graph import Graph
from wavesmith.analysis.latches import find_latched
from wavesmith.analysis.model import NO_INSTRUCTION, model_of
from wavesmith.analysis.spacing import clocks
from wavesmith.analysis.waits import find_waits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from wavesmith.analysis.effects import Effect, Kind
    from wavesmith.analysis.graph import Need
    from wavesmith.analysis.model import Model
    from wavesmith.encoding import Target

    Pass = Callable[[Model, Graph], dict[int, list[Need]]]


class Fence:
    """Stands among instructions, where the earlier accesses of some kinds must be over. It is no instruction."""

    __slots__ = ("memory",)

    def __init__(self, *, loads: bool = False, stores: bool = False, lds: bool = False) -> None:
        chosen = {"load": loads, "store": stores, "lds": lds}
        self.memory = sum(registers.MEMORY[name] for name, is_chosen in chosen.items() if is_chosen)


def passes(model: Model) -> list[Pass]:
    """In an order in which no cure makes work for an earlier pass."""
    return [find_waits, find_latched, *clocks(model), find_clauses]


def insertions(
    gpu: Target,
    blocks: Sequence[Sequence[bytes | str | Fence]],
    successors: Sequence[Sequence[int]],
    *,
    generic_flat: bool = True,
) -> list[list[tuple[int, str]]]:
    """For each block, what to insert, in order: the index of the instruction that it goes before, and its text.

    An instruction is its bytes or its text; branch offsets and literals do not matter. The kernel starts at
    block 0, and `successors` has the blocks that may follow each. Without `generic_flat`, the flat
    instructions of gfx7 and gfx8 are taken never to reach LDS.
    """
    replay = gpu.has("xnack-support") and gpu.setting("xnack") is not False
    model = model_of(gpu, strict=True, replay=replay, generic_flat=generic_flat)
    pieces = _Pieces(model, blocks, successors)
    graph = Graph(pieces.effects, pieces.successors)
    for find in passes(model) if blocks else ():
        for piece, needs in find(model, graph).items():
            if needs:
                graph.kinds.update(pieces.insert(piece, needs))
    return pieces.result()


def _effect(model: Model, item: bytes | str | Fence) -> Effect:
    if isinstance(item, Fence):
        return model.effect_of("s_nop 0").reading(item.memory, NO_INSTRUCTION)
    return model.effect_of(item) if isinstance(item, str) else model[item]


class _Pieces:
    """The blocks, cut after each branch, so that no path is taken to run instructions that it jumps over.

    A block's first piece has the block's number.
    """

    def __init__(
        self,
        model: Model,
        blocks: Sequence[Sequence[bytes | str | Fence]],
        successors: Sequence[Sequence[int]],
    ) -> None:
        self._model = model
        self.effects = [
            [model[item] if item.__class__ is bytes else _effect(model, item) for item in block]
            for block in blocks
        ]
        self.successors = list(map(list, successors))
        self._count = len(blocks)
        # Of each piece: its block, and where in it the piece starts.
        self._origins = [(block, 0) for block in range(len(blocks))]
        # For the pieces that have been added to: the text of each instruction that is new, or None.
        self._added: dict[int, list[str | None]] = {}
        for piece, effects in enumerate(self.effects):
            cut = next((at for at, each in enumerate(effects[:-1], 1) if "isBranch" in each.shape.flags), 0)
            if cut:
                block, start = self._origins[piece]
                self._origins.append((block, start + cut))
                self.successors.append(list(successors[block]))
                self.successors[piece].append(len(self.effects))
                self.effects.append(effects[cut:])
                del effects[cut:]

    def insert(self, piece: int, needs: list[Need]) -> set[Kind]:
        """Gives the kinds of the new instructions."""
        effects = self.effects[piece]
        added = self._added.setdefault(piece, [None] * len(effects))
        kinds = set()
        for need in reversed(needs):
            cures = list(map(self._model.effect_of, need.cure))
            effects[need.index : need.index] = cures
            added[need.index : need.index] = need.cure
            kinds |= {cure.kind for cure in cures}
        return kinds

    def result(self) -> list[list[tuple[int, str]]]:
        found: list[list[tuple[int, str]]] = [[] for _ in range(self._count)]
        for piece, added in sorted(self._added.items()):
            block, index = self._origins[piece]
            for text in added:
                if text is None:
                    index += 1
                else:
                    found[block].append((index, text))
        return found
