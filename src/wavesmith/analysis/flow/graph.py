"""A function's blocks, and the two ways in which passes go over them: forward to a fixed point, and back."""

from __future__ import annotations

from functools import cached_property
from heapq import heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import TypeVar

    from wavesmith.analysis.model.effects import Effect, Kind
    from wavesmith.analysis.model.rules import Event, Hazard

    # A block's number, and an index in it.
    Place = tuple[int, int]
    State = TypeVar("State")
    Progress = TypeVar("Progress", bound=Hashable)


class Need:
    """Instructions that must go before the one at `index` of a block.

    `rule` asks for them, and a wait has `counts`. `shared` are the registers at stake, and `gap` how far back
    `cause` is: for a wait, in operations. `cause` is a function, since few callers need to look for it.
    """

    __slots__ = ("cause", "counts", "cure", "gap", "index", "rule", "shared")

    def __init__(
        self,
        index: int,
        cure: list[str],
        shared: int,
        cause: Callable[[], Place | None],
        rule: Event | Hazard,
        counts: dict[str, int] | None = None,
        gap: int = 0,
    ) -> None:
        self.index = index
        self.cure = cure
        self.shared = shared
        self.cause = cause
        self.rule = rule
        self.counts = counts or {}
        self.gap = gap


class Graph:
    """Control enters at block 0. A function that `is_called` starts with operations in flight."""

    def __init__(
        self, blocks: list[list[Effect]], successors: Sequence[Sequence[int]], is_called: bool = False
    ) -> None:
        self.blocks = blocks
        self.successors = successors
        self.is_called = is_called

    def __getitem__(self, place: Place) -> Effect:
        return self.blocks[place[0]][place[1]]

    @cached_property
    def kinds(self) -> set[Kind]:
        return {effect.kind for block in self.blocks for effect in block}

    @cached_property
    def order(self) -> list[int]:
        """The blocks that can be reached, each before its successors but for loops."""
        finished = []
        seen = {0}
        stack = [(0, iter(self.successors[0]))]
        while stack:
            for successor in stack[-1][1]:
                if successor not in seen:
                    seen.add(successor)
                    stack.append((successor, iter(self.successors[successor])))
                    break
            else:
                finished.append(stack.pop()[0])
        return finished[::-1]

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {block: rank for rank, block in enumerate(self.order)}

    @cached_property
    def predecessors(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.blocks]
        for block in self.order:
            for successor in self.successors[block]:
                found[successor].append(block)
        return found

    def solve(
        self, start: State, run: Callable[[int, State], State], merge: Callable[[State, State], State]
    ) -> dict[int, State]:
        """The state at the start of each block. `run` is called last for a block with that state.

        Neither function may change a state that it is given. Blocks are taken in sweeps, so that however
        many edges lead back to one, it is run again only once for all of them.
        """
        order, ranks, successors = self.order, self._ranks, self.successors
        states = {0: start}
        sweep: list[int] = [0]
        next_sweep: list[int] = []
        queued = {0}
        while sweep:
            rank = heappop(sweep)
            block = order[rank]
            queued.discard(block)
            after = run(block, states[block])
            for successor in successors[block]:
                if successor in states:
                    known = states[successor]
                    if after == known or (merged := merge(known, after)) == known:
                        continue
                    states[successor] = merged
                else:
                    states[successor] = after
                if successor not in queued:
                    queued.add(successor)
                    heappush(sweep if ranks[successor] > rank else next_sweep, ranks[successor])
            if not sweep:
                sweep, next_sweep = next_sweep, sweep
        return states

    def search_back(
        self, start: Place, progress: Progress, step: Callable[[Progress, Effect, Place], Progress | bool]
    ) -> Place | None:
        """The nearest place before `start` at which `step` gives True.

        It gives False to abandon a path, and otherwise the progress with which to go on, which is no bool.
        """
        pending = [(start[0], start[1], progress)]
        seen = set()
        for block, end, progress in pending:
            effects = self.blocks[block]
            for index in range(end - 1, -1, -1):
                outcome = step(progress, effects[index], (block, index))
                if isinstance(outcome, bool):
                    if outcome:
                        return block, index
                    break
                progress = outcome
            else:
                for earlier in self.predecessors[block]:
                    if (earlier, progress) not in seen:
                        seen.add((earlier, progress))
                        pending.append((earlier, len(self.blocks[earlier]), progress))
        return None
