"""What a pass gives: for each block, the instructions that must be put into it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.analysis.flow.graph import Place
    from wavesmith.analysis.model.rules import Event, Hazard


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
