"""Where a jump through registers may lead: to an address taken from the program counter, plus constants.

Only the low register of a pair is followed, since no section is so long that the high one adds to it.
"""

from __future__ import annotations

from wavesmith.analysis.model.registers import lowest
from wavesmith.integers import signed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model

    # A register, and what is added to it. The register 0 stands for the start of the section.
    Source = tuple[int, int]

# For all the jumps of a function. Those that are left over have unknown targets.
_MOST_STEPS = 2_000_000


class Trace:
    """The offsets that a jump is known to go to, and whether there are no others.

    `moves` leads from the offset of each instruction that makes its address to what it is made from.
    `distances` has, by offset and register, what is still to be added after there to give the target.
    """

    def __init__(self) -> None:
        self.targets: set[int] = set()
        self.is_complete = True
        self.moves: dict[int, list[Source]] = {}
        self.distances: dict[tuple[int, int], int] = {}


class Addresses:
    """`before` gives the offsets of the instructions that may run just before one."""

    def __init__(
        self,
        model: Model,
        reached: Mapping[int, Effect],
        before: Callable[[int], Iterable[int]],
        relocated: Mapping[int, int | None],
    ) -> None:
        self._model = model
        self._reached = reached
        self._before = before
        self._relocated = relocated
        self._steps = 0

    def trace(self, jump: int) -> Trace:
        trace = Trace()
        pending = [(jump, lowest(self._reached[jump].named(("src0",))), 0)]
        distances = trace.distances
        while pending and self._steps < _MOST_STEPS:
            later, register, distance = pending.pop()
            self._steps += 1
            for at in self._before(later):
                is_written = self._reached[at].writes & register
                if (at, register) in distances:
                    trace.is_complete &= distances[at, register] == distance or not is_written
                    continue
                distances[at, register] = distance
                if not is_written:
                    pending.append((at, register, distance))
                elif sources := self._sources(at, register):
                    trace.moves[at] = sources
                    trace.targets.update(distance + added for source, added in sources if not source)
                    pending += [(at, source, distance + added) for source, added in sources if source]
                else:
                    trace.is_complete = False
        trace.is_complete &= bool(trace.targets) and not pending
        return trace

    def _sources(self, at: int, register: int) -> list[Source]:
        """Where the instruction's result may come from. There are none if that is not known."""
        effect, is_in = self._reached[at], self._model.is_in
        if register != lowest(effect.named(("sdst",))):
            return []
        # Where a call leaves the graph, so does the use of its return address.
        if effect.shape.flags & {"readsPC", "isCall"} and not effect.kind.is_call:
            return [(0, at + len(effect.data))]
        first, second = (lowest(effect.named((name,))) for name in ("src0", "src1"))
        if is_in("copies_scalars", effect) and first:
            return [(first, 0)]
        if is_in("selects_scalars", effect) and first and second:
            return [(first, 0), (second, 0)]
        if is_in("adds_scalars", effect) and bool(first) != bool(second):
            return self._offset(at, first or second, "src1" if first else "src0", sign=1)
        if is_in("subtracts_scalars", effect) and first and not second:
            return self._offset(at, first, "src1", sign=-1)
        return []

    def _offset(self, at: int, register: int, constant: str, sign: int) -> list[Source]:
        instruction = self._model.gpu.decode(self._reached[at].data)
        value = instruction[constant].value
        if instruction.literal is not None and at + 4 in self._relocated:
            target = self._relocated[at + 4]
            value = None if target is None else target - (at + 4)
        return [] if value is None else [(register, sign * signed(value, 32))]
