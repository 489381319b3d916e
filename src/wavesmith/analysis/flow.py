"""From bytes to a graph, by following control from an entry point. What it cannot reach is never decoded.

A call or jump to the start of another function leaves the graph, under the calling convention. Any other
call is to a subroutine, which is part of the graph and returns to every place that calls it.
"""

from __future__ import annotations

from itertools import accumulate

from wavesmith.analysis import registers
from wavesmith.analysis.banks import apply_banks
from wavesmith.analysis.graph import Graph
from wavesmith.analysis.subroutines import with_copies
from wavesmith.diagnostics import DecodeError
from wavesmith.objects.resources import idioms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Mapping

    from wavesmith.analysis.effects import Effect
    from wavesmith.analysis.graph import Place
    from wavesmith.analysis.model import Model

# How many instructions may lie between `s_getpc_b64` and the jump that it is for.
_FARTHEST_FROM_PC = 64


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
    """One function. `faults` has the offset, kind and cause of each place where control goes wrong."""

    def __init__(self, model: Model, code: Code, start: int, end: int, is_kernel: bool) -> None:
        self.model = model
        self.code = code
        self.start = start
        self.reached: dict[int, Effect] = {}
        self.faults: list[tuple[int, str, str]] = []
        # The offsets of the instructions after which control runs out of the function.
        self.last_instructions: list[int] = []
        # The functions that it calls, where they are known.
        self.callees: set[int] = set()
        # The jumps that leave it for somewhere unknown, or for another function.
        self.returns: list[int] = []
        self._end = end
        self._previous: dict[int, int] = {}
        self._exits: dict[int, list[int]] = {}
        # From each call of a subroutine to its target.
        self._calls: dict[int, int] = {}
        self._follow()
        self._link_returns()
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
        starts, covered, pending = self.code.starts, self.code.covered, [(self.start, self.start)]
        while pending:
            last, at = pending.pop()
            while at not in reached:
                if at >= len(data) or ((at == self._end or at in starts or at in covered) and reached):
                    self.last_instructions.append(last)
                    break
                try:
                    effect = known(data[at : at + 4]) or known(data[at : at + 8]) or self.model.at(data, at)
                except DecodeError as error:
                    self.faults.append((at, "invalid-instruction", error.message))
                    break
                reached[at] = effect
                last = at
                at += len(effect.data)
                previous[at] = last
                if effect.shape.steers:
                    self._exits[last] = exits = self._exits_of(last, at, effect)
                    pending += [(last, each) for each in exits]
                    if effect.kind.is_call:
                        pending.append((last, at))
                    break

    def _exits_of(self, at: int, after: int, effect: Effect) -> list[int]:
        flags = effect.shape.flags
        onward = [] if "isBarrier" in flags else [after]
        if not flags & {"isBranch", "isCall"}:
            if "isReturn" not in flags:
                self.last_instructions.append(self._previous.get(at, at))
            return onward
        target = self._target(at, after, effect)
        is_indirect = "simm16" not in effect.shape.form.plan.by_name
        is_function = target is not None and target in self.code.starts
        if "isCall" in flags:
            if target is None or is_function:
                self.callees |= {target} if target is not None else set()
                return onward
            self.reached[at] = effect.changed(kind=self.model.without_call(effect.kind))
            self._calls[at] = target
            onward = []
        elif is_indirect and (target is None or (is_function and target != self.start)):
            self.callees |= {target} if target is not None else set()
            self.returns += [] if onward else [at]
            return onward
        if target is None:
            return onward
        if not 0 <= target <= len(self.code.data) or target % 4:
            self.faults.append((at, "bad-branch", "it leaves the section of code"))
            return onward
        return [*onward, target]

    def _link_returns(self) -> None:
        resumptions: dict[int, list[int]] = {}
        for call, target in self._calls.items():
            resumptions.setdefault(target, []).append(call + len(self.reached[call].data))
        jumps = set(self.returns)
        links = [(at, after) for entry, after in resumptions.items() for at in self._body(entry) & jumps]
        for at, after in links:
            self._exits[at] += after
        self._subroutine_returns = {at for at, _ in links}
        self.returns = [at for at in self.returns if at not in self._subroutine_returns]

    def _body(self, entry: int) -> set[int]:
        """The offsets of a subroutine's instructions, without those of the ones that it calls."""
        body, pending = set(), [entry]
        while pending:
            at = pending.pop()
            if at in self.reached and at not in body:
                body.add(at)
                goes_on = at in self._calls or at not in self._exits
                pending += [at + len(self.reached[at].data)] if goes_on else self._exits[at]
        return body

    def _target(self, at: int, after: int, effect: Effect) -> int | None:
        if "simm16" in effect.shape.form.plan.by_name:
            distance = int.from_bytes(effect.data[:2], "little", signed=True)
            return self.code.relocated.get(at, after + 4 * distance)
        instruction = self.model.gpu.decode(effect.data)
        if (value := instruction["src0"].value) is not None:
            is_known = at + 4 not in self.code.relocated
            return after + _signed(value, 8 * max(4, instruction.size - 4)) if is_known else None
        return self._address_in(effect.named(("src0",)), at)

    def _address_in(self, pair: int, at: int) -> int | None:
        """What a pair of registers holds, if it is the program counter and constants, just added up."""
        gpu, distance = self.model.gpu, 0
        for _ in range(_FARTHEST_FROM_PC):
            after, at = at, self._previous.get(at, -1)
            if at < 0 or "isBarrier" in self.reached[at].shape.flags:
                return None
            effect = self.reached[at]
            if not effect.writes & pair:
                continue
            if "readsPC" in effect.shape.flags:
                return after + distance
            instruction = gpu.decode(effect.data)
            if instruction.mnemonic in idioms(gpu, "extend"):
                continue
            values = [each.value for each in instruction.operands if each.value is not None]
            if len(values) != 1 or not effect.reads & effect.writes & pair:
                return None
            if instruction.literal is not None and at + 4 in self.code.relocated:
                if (target := self.code.relocated[at + 4]) is None:
                    return None
                values = [target - (at + 4)]
            if instruction.mnemonic in idioms(gpu, "low") + idioms(gpu, "whole"):
                distance += _signed(values[0], 32)  # no section is so long that the upper half adds to this
            elif instruction.mnemonic not in idioms(gpu, "high"):
                return None
        return None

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
                        self.faults.append((source, "bad-branch", "it lands in the middle of an instruction"))
        return Graph(blocks, successors, self.is_called)

    def _copy_subroutines(self) -> None:
        numbers = {start: number for number, start in enumerate(self._block_starts)}
        calls, returns = {}, set()
        for block in numbers.values():
            last, after = self.offsets(block)[-2:]
            if last in self._calls and after in numbers:
                calls[block] = numbers[after]
            elif last in self._subroutine_returns:
                returns.add(block)
        self.graph, originals = with_copies(self.graph, calls, returns)
        self._block_starts = [self._block_starts[block] for block in originals]
        self._offsets.clear()


def _signed(value: int, width: int) -> int:
    value &= (1 << width) - 1
    return value - (value >> width - 1 << width)
