"""From bytes to a graph, by following control from an entry point. What it cannot reach is never decoded.

A call or jump to the start of another function leaves the graph, under the calling convention. Any other
call is to a subroutine, which is part of the graph and returns to every place that calls it.
"""

from __future__ import annotations

from itertools import accumulate

from wavesmith.analysis.flow.addresses import Addresses, signed
from wavesmith.analysis.flow.banks import apply_banks
from wavesmith.analysis.flow.graph import Graph
from wavesmith.analysis.flow.subroutines import with_copies
from wavesmith.analysis.model import registers
from wavesmith.diagnostics import DecodeError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping

    from wavesmith.analysis.flow.graph import Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model


class Code:
    """A section's bytes, and the offsets at which its functions start.

    `relocated` has the offsets that relocations will change, each with its target if that is in the section.
    """

    def __init__(self, data: bytes, starts: Container[int], relocated: Mapping[int, int | None]) -> None:
        self.data = data
        self.starts = starts
        self.relocated = relocated
        # In code with no functions, what has been followed from another start.
        self.covered: dict[int, Effect] = {}


class Flow:
    """One function. `faults` leads from the offset and kind of each fault in its control to the cause."""

    def __init__(self, model: Model, code: Code, start: int, end: int, is_kernel: bool) -> None:
        self.model = model
        self.code = code
        self.start = start
        self.reached: dict[int, Effect] = {}
        self.faults: dict[tuple[int, str], str] = {}
        # The offsets of the instructions after which control runs out of the function.
        self.last_instructions: list[int] = []
        # The functions that it calls, where they are known.
        self.callees: set[int] = set()
        self._end = end
        self._pending = [(start, start)]
        self._previous: dict[int, int] = {}
        self._exits: dict[int, list[int]] = {}
        self._entries: dict[int, list[int]] = {}
        # From the instruction after each call of a subroutine to the call.
        self._calls: dict[int, int] = {}
        self._indirect: list[int] = []
        self._unknown: set[int] = set()
        self._leaving: set[int] = set()
        addresses = Addresses(model, self.reached, self._before, code.relocated)
        while self._pending:
            self._follow()
            self._resolve(addresses)
        # The jumps that leave it for somewhere unknown, or for another function.
        self.returns = sorted(self._unknown | self._leaving)
        self.is_called = not is_kernel and bool(self.returns)
        for offset in self.returns if self.is_called else ():
            effect = self.reached[offset]
            self.reached[offset] = effect.changed(reads=effect.reads | registers.SHARED_WITH_CALLERS)
        self.graph = self._graph()
        if self._calls:
            self._copy_subroutines()
        apply_banks(model, self.graph)

    def offset_of(self, place: Place) -> int:
        return self.offsets(place[0])[place[1]]

    def offsets(self, block: int) -> list[int]:
        if block not in self._offsets:
            sizes = [len(effect.data) for effect in self.graph.blocks[block]]
            self._offsets[block] = list(accumulate(sizes, initial=self._block_starts[block]))
        return self._offsets[block]

    def _follow(self) -> None:
        data, reached, previous, known = self.code.data, self.reached, self._previous, self.model.whole.get
        starts, covered, pending = self.code.starts, self.code.covered, self._pending
        while pending:
            last, at = pending.pop()
            while at not in reached:
                if at >= len(data) or ((at == self._end or at in starts or at in covered) and reached):
                    self.last_instructions.append(last)
                    break
                try:
                    effect = known(data[at : at + 4]) or known(data[at : at + 8]) or self.model.at(data, at)
                except DecodeError as error:
                    self.faults[at, "invalid-instruction"] = error.message
                    break
                reached[at] = effect
                last = at
                at += len(effect.data)
                previous[at] = last
                if effect.shape.steers:
                    self._steer(last, at, effect)
                    break

    def _steer(self, at: int, after: int, effect: Effect) -> None:
        flags, relocated = effect.shape.flags, self.code.relocated
        self._exits[at] = []
        if "isBarrier" not in flags or "isCall" in flags:
            self._pending.append((at, after))
            self._exits[at].append(after)
        if not flags & {"isBranch", "isCall"}:
            if "isReturn" not in flags:
                self.last_instructions.append(self._previous.get(at, at))
        elif "simm16" in effect.shape.form.plan.by_name:
            target = relocated.get(at, after + 4 * signed(effect.word, 16))
            if target is not None:
                self._lead(at, target, may_leave="isCall" in flags)
        elif effect.named(("src0",)):
            self._indirect.append(at)
        elif (
            at + 4 not in relocated
            and (value := self.model.gpu.decode(effect.data)["src0"].value) is not None
        ):
            self._lead(at, after + signed(value, 8 * max(4, len(effect.data) - 4)), may_leave=True)
        elif "isCall" not in flags:
            self._leaving.add(at)

    def _resolve(self, addresses: Addresses) -> None:
        """Code that is newly reached may bring more addresses to a jump, so each is asked about again."""
        for at in self._indirect:
            targets, is_complete = addresses.targets(at)
            for target in sorted(targets.difference(self._exits[at])):
                self._lead(at, target, may_leave=True)
            if not is_complete and "isCall" not in self.reached[at].shape.flags:
                self._unknown.add(at)
            else:
                self._unknown.discard(at)

    def _lead(self, at: int, target: int, may_leave: bool) -> None:
        effect = self.reached[at]
        is_call = "isCall" in effect.shape.flags
        if may_leave and target in self.code.starts and (is_call or target != self.start):
            self.callees.add(target)
            if not is_call:
                self._leaving.add(at)
        elif not 0 <= target <= len(self.code.data) or target % 4:
            self.faults[at, "bad-branch"] = "it leaves the section of code"
        else:
            if effect.kind.is_call:
                self.reached[at] = effect.changed(kind=self.model.without_call(effect.kind))
                self._calls[self._exits[at].pop()] = at
            self._exits[at].append(target)
            self._pending.append((at, target))
            # Seen from a caller, a subroutine is one step.
            if "isIndirectBranch" not in effect.shape.flags or target not in self._calls:
                self._entries.setdefault(target, []).append(at)

    def _before(self, at: int) -> list[int]:
        entries, previous = self._entries.get(at, []), self._previous.get(at)
        if previous is None or ("isBarrier" in self.reached[previous].shape.flags and at not in self._calls):
            return entries
        return [*entries, previous]

    def _graph(self) -> Graph:
        reached, exits = self.reached, self._exits
        leaders = {target for targets in exits.values() for target in targets if target in reached}
        self._block_starts = [self.start, *sorted(leaders - {self.start})]
        self._offsets: dict[int, list[int]] = {}
        numbers = {start: number for number, start in enumerate(self._block_starts)}
        blocks, successors = [], []
        for at in self._block_starts:
            effects: list[Effect] = []
            targets: list[int] = []
            while at in reached:
                effect = reached[at]
                effects.append(effect)
                if effect.shape.steers:
                    targets = exits[at]
                    break
                at += len(effect.data)
                if at in numbers:
                    targets = [at]
                    break
            blocks.append(effects)
            successors.append([numbers[target] for target in dict.fromkeys(targets) if target in numbers])
        for source, targets in exits.items():
            for target in targets:
                for start in range(target - 16, target, 4):
                    if start in reached and start + len(reached[start].data) > target:
                        self.faults[source, "bad-branch"] = "it lands in the middle of an instruction"
        return Graph(blocks, successors, self.is_called)

    def _copy_subroutines(self) -> None:
        numbers = {start: number for number, start in enumerate(self._block_starts)}
        calls, returns, indirect = {}, set(), set(self._indirect)
        for block in numbers.values():
            last, after = self.offsets(block)[-2:]
            if self._calls.get(after) == last and after in numbers:
                calls[block] = numbers[after]
            elif last in indirect and self._calls.keys() >= set(self._exits[last]):
                returns.add(block)
        self.graph, originals = with_copies(self.graph, calls, returns)
        self._block_starts = [self._block_starts[block] for block in originals]
        self._offsets.clear()
