"""Where a jump through registers may lead: to an address taken from the program counter, plus constants.

Only the low register of a pair is followed, since no section is so long that the high one adds to it.
"""

from __future__ import annotations

from wavesmith.analysis.model import registers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model

# For all the jumps of a function. Those that are left over have unknown targets.
_MOST_STEPS = 2_000_000


def signed(value: int, width: int) -> int:
    value &= (1 << width) - 1
    return value - (value >> width - 1 << width)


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

    def targets(self, jump: int) -> tuple[set[int], bool]:
        """The offsets that it is known to go to, and whether there are no others."""
        found: set[int] = set()
        is_complete = True
        pending = [(jump, registers.lowest(self._reached[jump].named(("src0",))), 0)]
        distances: dict[tuple[int, int], int] = {}
        while pending and self._steps < _MOST_STEPS:
            later, register, distance = pending.pop()
            self._steps += 1
            for at in self._before(later):
                if (at, register) in distances:
                    is_complete &= (
                        distances[at, register] == distance or not self._reached[at].writes & register
                    )
                    continue
                distances[at, register] = distance
                effect = self._reached[at]
                if not effect.writes & register:
                    pending.append((at, register, distance))
                elif _takes_address(effect) and register == registers.lowest(effect.writes):
                    found.add(at + len(effect.data) + distance)
                elif sources := self._sources(at, effect, register):
                    pending += [(at, source, distance + added) for source, added in sources]
                else:
                    is_complete = False
        return found, is_complete and bool(found) and not pending

    def _sources(self, at: int, effect: Effect, register: int) -> list[tuple[int, int]]:
        """The registers that the result may come from, and what is added to each."""
        is_in = self._model.is_in
        named = [registers.lowest(effect.named((name,))) for name in ("src0", "src1")]
        if register != registers.lowest(effect.named(("sdst",))):
            return []
        if is_in("copies_scalars", effect) or (is_in("selects_scalars", effect) and all(named)):
            return [(each, 0) for each in named if each]
        sign = 1 if is_in("adds_scalars", effect) else -1 if is_in("subtracts_scalars", effect) else 0
        if not sign or named.count(0) != 1 or (sign < 0 and named[1]):
            return []
        instruction = self._model.gpu.decode(effect.data)
        value = instruction["src1" if named[0] else "src0"].value
        if instruction.literal is not None and at + 4 in self._relocated:
            target = self._relocated[at + 4]
            value = None if target is None else target - (at + 4)
        return [] if value is None else [(max(named), sign * signed(value, 32))]


def _takes_address(effect: Effect) -> bool:
    """Where a call leaves the graph, so does the use of its return address."""
    return not effect.kind.is_call and bool(effect.shape.flags & {"readsPC", "isCall"})
