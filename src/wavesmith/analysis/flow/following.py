"""From bytes to a graph, by following control from an entry point. What it cannot reach is never decoded.

A call or jump to the start of another function leaves the graph, under the calling convention. Any other
call is to a subroutine, which is part of the graph.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import count, pairwise

from wavesmith.analysis.flow.addresses import Addresses
from wavesmith.analysis.flow.banks import apply_banks
from wavesmith.analysis.flow.copies import by_addresses
from wavesmith.analysis.flow.graph import Graph
from wavesmith.analysis.model import registers
from wavesmith.diagnostics import DecodeError
from wavesmith.encoding.decoder import LONGEST_INSTRUCTION
from wavesmith.integers import signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from wavesmith.analysis.flow.addresses import Trace
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model


class Code:
    """A section's bytes, and the offsets at which its functions start.

    `relocated` has the offsets that relocations will change, each with its target if that is in the section.
    """

    def __init__(self, data: bytes, starts: Collection[int], relocated: Mapping[int, int | None]) -> None:
        self.data = data
        self.starts = starts
        self.relocated = relocated
        # In code with no functions, what has been followed from another start.
        self.covered: dict[int, Effect] = {}
        self._bounds = [*sorted(starts), len(data)]

    def bound_after(self, offset: int) -> int:
        """Where the next function starts, or else the section ends."""
        return self._bounds[bisect_right(self._bounds, offset, hi=len(self._bounds) - 1)]


class Flow:
    """One function. `faults` leads from the offset and kind of each fault in its control to the cause."""

    def __init__(self, model: Model, code: Code, start: int, end: int, is_kernel: bool) -> None:
        self._model = model
        self._code = code
        self._start = start
        self._end = end
        # By offset. Those that follow each other in a block also do so here.
        self.reached: dict[int, Effect] = {}
        self.faults: dict[tuple[int, str], str] = {}
        # The offsets of the instructions after which control runs out of the function.
        self.last_instructions: list[int] = []
        # The functions that it calls, where they are known.
        self.callees: set[int] = set()
        # Each is the offset of an instruction, and one that control goes on to from there.
        self._pending = [(start, start)]
        self._leaders = {start}
        self._exits: dict[int, list[int]] = {}
        self._entries: dict[int, list[int]] = {}
        self._after_calls: set[int] = set()
        self._indirect: list[int] = []
        self._traces: dict[int, Trace] = {}
        self._leaving: set[int] = set()

        self._explore()
        # The jumps that leave it for somewhere unknown, or for another function.
        self.returns = self._leaving | {
            at
            for at, trace in self._traces.items()
            if not trace.is_complete and "isCall" not in self.reached[at].shape.flags
        }
        self.is_called = not is_kernel and bool(self.returns)
        for offset in self.returns if self.is_called else ():
            effect = self.reached[offset]
            self.reached[offset] = effect.changed(reads=effect.reads | registers.SHARED_WITH_CALLERS)
        self.graph = self._graph()
        if forks := [trace for trace in self._traces.values() if len(trace.targets) > 1]:
            self.graph = by_addresses(self.graph, forks)
        apply_banks(model, self.graph)

    def _explore(self) -> None:
        addresses = Addresses(self._model, self.reached, self._before, self._code.relocated)
        traced = 0
        while self._pending:
            while self._pending:
                self._follow(*self._pending.pop())
            for at in self._indirect[traced:]:
                self._resolve(at, addresses)
            traced = len(self._indirect)
            # Code that is newly reached may bring more addresses to an earlier jump.
            for at in () if self._pending else self._indirect:
                self._resolve(at, addresses)

    def _follow(self, last: int, at: int) -> None:
        """Reads straight on, until an instruction steers or control meets what has been read."""
        code, reached, known = self._code, self.reached, self._model.whole.get
        data, covered = code.data, code.covered
        bound = code.bound_after(at - 1 if reached else at)
        bound = min(bound, self._end) if at <= self._end else bound
        while at not in reached:
            if at >= bound or (covered and at in covered):
                self.last_instructions.append(last)
                return
            try:
                effect = known(data[at : at + 4]) or known(data[at : at + 8]) or self._model.at(data, at)
            except DecodeError as error:
                self.faults[at, "invalid-instruction"] = error.message
                return
            reached[at] = effect
            if effect.shape.steers:
                self._steer(last, at, effect)
                return
            last = at
            at += len(effect.data)
        self._leaders.add(at)

    def _steer(self, last: int, at: int, effect: Effect) -> None:
        flags, relocated, after = effect.shape.flags, self._code.relocated, at + len(effect.data)
        is_call = "isCall" in flags
        self._exits[at] = []
        if is_call or "isBarrier" not in flags:
            self._go(at, after)
        if not is_call and "isBranch" not in flags:
            if "isReturn" not in flags:
                self.last_instructions.append(last)
        elif "simm16" in effect.shape.form.plan.by_name:
            if (target := relocated.get(at, after + 4 * signed(effect.word, 16))) is not None:
                self._lead(at, target, may_leave=is_call)
        elif effect.named(("src0",)):
            self._indirect.append(at)
        elif at + 4 not in relocated and (value := self._constant(effect)) is not None:
            self._lead(at, after + value, may_leave=True)
        elif not is_call:
            self._leaving.add(at)

    def _constant(self, effect: Effect) -> int | None:
        value = self._model.gpu.decode(effect.data)["src0"].value
        return None if value is None else signed(value, 8 * max(4, len(effect.data) - 4))

    def _resolve(self, at: int, addresses: Addresses) -> None:
        trace = self._traces[at] = addresses.trace(at)
        for target in sorted(trace.targets.difference(self._exits[at])):
            self._lead(at, target, may_leave=True)

    def _go(self, at: int, target: int) -> None:
        self._exits[at].append(target)
        self._leaders.add(target)
        self._pending.append((at, target))

    def _lead(self, at: int, target: int, may_leave: bool) -> None:
        effect = self.reached[at]
        is_call = "isCall" in effect.shape.flags
        if may_leave and target in self._code.starts and (is_call or target != self._start):
            self.callees.add(target)
            if not is_call:
                self._leaving.add(at)
        elif not 0 <= target <= len(self._code.data) or target % 4:
            self.faults[at, "bad-branch"] = "it leaves the section of code"
        else:
            if effect.kind.is_call:
                self.reached[at] = effect.changed(kind=self._model.without_call(effect.kind))
                self._after_calls.add(self._exits[at].pop())
            self._go(at, target)
            # Seen from a caller, a subroutine is one step.
            if target not in self._after_calls or "isIndirectBranch" not in effect.shape.flags:
                self._entries.setdefault(target, []).append(at)

    def _reaching(self, at: int) -> list[int]:
        """The instructions that start before an offset and end at it or later. There is one, as a rule."""
        reached = self.reached
        nearby = range(at - LONGEST_INSTRUCTION, at, 4)
        return [start for start in nearby if start in reached and start + len(reached[start].data) >= at]

    def _before(self, at: int) -> list[int]:
        return self._entries.get(at, []) + [
            start
            for start in self._reaching(at)
            if start + len(self.reached[start].data) == at
            and (at in self._after_calls or "isBarrier" not in self.reached[start].shape.flags)
        ]

    def _graph(self) -> Graph:
        offsets, effects = list(self.reached), list(self.reached.values())
        if not effects:
            return Graph([[]], [[]], starts=[self._start])
        positions = dict(zip(offsets, count()))
        cuts = sorted(positions[leader] for leader in self._leaders if leader in positions)
        starts = [offsets[cut] for cut in cuts]
        numbers = dict(zip(starts, count()))
        blocks, successors = [], []
        for first, end in pairwise([*cuts, len(effects)]):
            blocks.append(effects[first:end])
            last = offsets[end - 1]
            targets = self._exits[last] if last in self._exits else [last + len(effects[end - 1].data)]
            successors.append([numbers[target] for target in dict.fromkeys(targets) if target in numbers])
        for target, sources in self._entries.items():
            if any(start + len(self.reached[start].data) > target for start in self._reaching(target)):
                cause = "it lands in the middle of an instruction"
                self.faults.update({(source, "bad-branch"): cause for source in sources})
        return Graph(blocks, successors, self.is_called, starts)
