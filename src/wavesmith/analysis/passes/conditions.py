"""The functions that a `Spacing`'s `Condition` may name. Each says whether a meeting is a hazard."""

from __future__ import annotations

from wavesmith.analysis.model import registers
from wavesmith.diagnostics import DescriptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.analysis.flow.graph import Graph, Place
    from wavesmith.analysis.model.effects import Effect
    from wavesmith.analysis.model.machine import Model

_VSKIP_BIT = 28
# Of the forwarding hazard: VALU instructions after the later write, and between the two writes.
_MOST_AFTER, _MOST_BETWEEN = 4, 2
# No distance in the description is longer.
_LONGEST_DISTANCE = 32


class Meeting:
    """Two instructions `gap` apart, with the registers of each that the hazard is about."""

    __slots__ = ("earlier", "gap", "graph", "later", "model", "ours", "theirs")

    def __init__(
        self, model: Model, graph: Graph, earlier: Place, later: Place, ours: int, theirs: int, gap: int
    ) -> None:
        self.model = model
        self.graph = graph
        self.earlier = earlier
        self.later = later
        self.ours = ours
        self.theirs = theirs
        self.gap = gap

    def has_path(self, known_set: str, accepts: Callable[[int], bool], farthest: int) -> bool:
        """Whether the number of the set's members between the two is accepted on some path.

        The path holds at most `farthest` VALU instructions.
        """
        is_in = self.model.is_in

        def step(counts: tuple[int, int], effect: Effect, place: Place) -> tuple[int, int] | bool:
            if place == self.earlier:
                return accepts(counts[0])
            members, valus = counts[0] + is_in(known_set, effect), counts[1] + is_in("valu", effect)
            return valus <= farthest and (members, valus)

        return self.graph.search_back(self.later, (0, 0), step) is not None

    def survives(self, replaced: Callable[[Effect], int]) -> bool:
        """Whether on some path no instruction between the two has `replaced` the registers at stake."""
        if not self.gap or self.model.is_strict:
            return True
        shared = self.ours & self.theirs

        def step(left: int, effect: Effect, place: Place) -> int | bool:
            return place == self.earlier or (bool(left and shared & ~replaced(effect)) and left - 1)

        return self.graph.search_back(self.later, _LONGEST_DISTANCE, step) is not None


def _operation(effect: Effect) -> str:
    return effect.shape.form.row.mnemonic


def _not_rewritten(meeting: Meeting) -> bool:
    """The scalar unit waits for its sources, so what it makes of them is safe to read. LLVM ignores that."""
    is_in = meeting.model.is_in
    return meeting.survives(lambda effect: 0 if is_in("valu", effect) else effect.reads & effect.writes)


def _not_superseded(meeting: Meeting) -> bool:
    """A later product in the same registers ends later, so only the distance from that one counts."""
    return meeting.survives(lambda effect: effect.writes if meeting.model.is_in("mfma", effect) else 0)


def _sets_vskip(meeting: Meeting) -> bool:
    return bool(meeting.graph[meeting.earlier].hardware_bits() >> _VSKIP_BIT & 1)


def _co_executes(meeting: Meeting) -> bool:
    """A wave stalls during its own product, unless its code or a caller's has turned that off."""
    graph, turns_off = meeting.graph, meeting.model.rules.known["may_end_matrix_stall"]
    return graph.is_called or any(turns_off in kind.sets for kind in graph.kinds)


def _dgemm_between(meeting: Meeting) -> bool:
    return meeting.gap > 0 and meeting.has_path("dgemm", bool, meeting.gap)


def _accumulator_move_between(meeting: Meeting) -> bool:
    return meeting.gap > 0 and meeting.has_path("accumulator_move", bool, meeting.gap)


def _few_transcendentals_between(meeting: Meeting) -> bool:
    return meeting.has_path("transcendental", lambda count: count < 2, meeting.gap)


def _outlasts_own_wait(meeting: Meeting) -> bool:
    """The load waits until so many VALU results are left. Transcendentals overtake, and spoil the count."""
    left = meeting.graph[meeting.later].kind.waits.get("depctr_va_vdst", _LONGEST_DISTANCE)
    return (
        left > meeting.gap
        or meeting.model.is_in("transcendental", meeting.graph[meeting.earlier])
        or meeting.has_path("transcendental", bool, meeting.gap)
    )


def _forwards_across_exec(meeting: Meeting) -> bool:
    """Two sources were written shortly before, one on each side of the write to exec."""
    reader, is_in = meeting.graph[meeting.later], meeting.model.is_in
    named = {operand[reader.word & mask] & registers.VECTORS for operand, mask in reader.shape.sources}
    sources = frozenset(named - {0})

    # The sources whose writes are not met yet, VALU instructions in this stage, and whether exec is passed.
    def step(
        progress: tuple[frozenset[int], int, bool], effect: Effect, place: Place
    ) -> tuple[frozenset[int], int, bool] | bool:
        unmet, valus, is_past_exec = progress
        if place == meeting.earlier:
            return unmet != sources and (unmet, valus, True)
        if is_in("lands_valu_results", effect):
            return False
        if not is_in("valu", effect):
            return progress
        left = frozenset(mask for mask in unmet if not mask & effect.writes)
        if left != unmet and is_past_exec:
            return True
        if left != unmet == sources:
            return left, 0, False
        most = _MOST_AFTER if unmet == sources else _MOST_BETWEEN
        return valus < most and (left, valus + 1, is_past_exec)

    return len(sources) > 1 and bool(meeting.graph.search_back(meeting.later, (sources, 0, False), step))


# These depend only on the two instructions and the registers of each, so their answers can be remembered.
PAIR_CONDITIONS: dict[str, Callable[[Effect, Effect, int, int], bool]] = {
    "overlaps_in_part": lambda first, second, ours, theirs: ours != theirs,
    "overlaps_exactly": lambda first, second, ours, theirs: ours == theirs,
    "operations_differ": lambda first, second, *_: _operation(first) != _operation(second),
}
_CONDITIONS: dict[str, Callable[[Meeting], bool]] = {
    "not_rewritten": _not_rewritten,
    "not_superseded": _not_superseded,
    "sets_vskip": _sets_vskip,
    "co_executes": _co_executes,
    "dgemm_between": _dgemm_between,
    "accumulator_move_between": _accumulator_move_between,
    "few_transcendentals_between": _few_transcendentals_between,
    "outlasts_own_wait": _outlasts_own_wait,
    "forwards_across_exec": _forwards_across_exec,
}


def condition_named(name: str) -> Callable[[Meeting], bool]:
    if name not in _CONDITIONS:
        raise DescriptionError(f"there is no hazard condition `{name}`")
    return _CONDITIONS[name]
