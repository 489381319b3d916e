"""A function's blocks, and the two ways in which passes go over them: forward to a fixed point, and back."""

from __future__ import annotations

from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate, chain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Sequence
    from typing import TypeVar

    from wavesmith.analysis.model.effects import Effect, Kind

    # A block's number, and an index in it.
    Place = tuple[int, int]
    State = TypeVar("State")
    Progress = TypeVar("Progress", bound=Hashable)


# Each sweep carries a change out of one loop, and real code is not nested more deeply than this.
_SWEEPS_IN_ORDER = 16


class Graph:
    """Control enters at block 0. A function that `is_called` starts with operations in flight.

    If it was read from a section, `starts` has the offset of each block.
    """

    def __init__(
        self,
        blocks: list[list[Effect]],
        successors: Sequence[Sequence[int]],
        is_called: bool = False,
        starts: Sequence[int] = (),
    ) -> None:
        self.blocks = blocks
        self.successors = successors
        self.is_called = is_called
        self.starts = starts
        self._offsets: dict[int, list[int]] = {}

    def __getitem__(self, place: Place) -> Effect:
        return self.blocks[place[0]][place[1]]

    def offsets(self, block: int) -> list[int]:
        """Of the block's instructions, and then of its end."""
        if block not in self._offsets:
            sizes = [len(effect.data) for effect in self.blocks[block]]
            self._offsets[block] = list(accumulate(sizes, initial=self.starts[block]))
        return self._offsets[block]

    def offset_of(self, place: Place) -> int:
        return self.offsets(place[0])[place[1]]

    @cached_property
    def effects(self) -> set[Effect]:
        return set(chain.from_iterable(self.blocks))

    @cached_property
    def kinds(self) -> set[Kind]:
        return {effect.kind for effect in self.effects}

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
        many edges lead back to one, it is run again only once for all of them. In a deep nest every other
        sweep starts from the far end, and takes those edges at once.
        """
        order, ranks, successors = self.order, self._ranks, self.successors
        states = {0: start}
        changed = {0}
        sweeps = 0
        while changed:
            sweeps += 1
            direction = -1 if sweeps > _SWEEPS_IN_ORDER and sweeps % 2 else 1
            heap = sorted(direction * ranks[block] for block in changed)
            in_sweep = set(changed)
            while heap:
                rank = direction * heappop(heap)
                block = order[rank]
                changed.discard(block)
                after = run(block, states[block])
                for successor in successors[block]:
                    if successor not in states:
                        states[successor] = after
                    elif after == (known := states[successor]) or (merged := merge(known, after)) == known:
                        continue
                    else:
                        states[successor] = merged
                    changed.add(successor)
                    if successor not in in_sweep and (ranks[successor] > rank or direction < 0):
                        in_sweep.add(successor)
                        heappush(heap, direction * ranks[successor])
        return states

    def search_back(
        self,
        start: Place,
        progress: Progress,
        step: Callable[[Progress, Effect, Place], Progress | bool],
        answers: dict[tuple[int, Progress], Place] | None = None,
    ) -> Place | None:
        """The nearest place before `start` at which `step` gives True.

        It gives False to abandon a path, and otherwise the progress with which to go on, which is no bool.
        Searches with the same `step` may share `answers`, so that none goes the whole way again.
        """
        pending = [(*start, progress)]
        seen = set()
        # The blocks that it leaves at their tops, for as long as there is only one way to go.
        left: list[tuple[int, Progress]] = []
        found = None
        for block, end, progress in pending:
            effects = self.blocks[block]
            for index in range(end - 1, -1, -1):
                outcome = step(progress, effects[index], (block, index))
                if isinstance(outcome, bool):
                    found = (block, index) if outcome else None
                    break
                progress = outcome
            else:
                if len(pending) == len(left) + 1:
                    left.append((block, progress))
                found = answers.get((block, progress)) if answers else None
                for earlier in self.predecessors[block]:
                    if (earlier, progress) not in seen:
                        seen.add((earlier, progress))
                        pending.append((earlier, len(self.blocks[earlier]), progress))
            if found:
                break
        if found and answers is not None:
            answers.update(dict.fromkeys(left, found))
        return found
