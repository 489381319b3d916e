"""What must be inserted where in a graph. Each pass goes on as if its cures were there.

A pass never knows whether `check` or the compiler is asking.
"""

from __future__ import annotations

from wavesmith.analysis.passes.clauses import find_clauses
from wavesmith.analysis.passes.latches import find_latched
from wavesmith.analysis.passes.lds_loads import find_lds_loads
from wavesmith.analysis.passes.spacing import clocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.analysis.flow.graph import Graph
    from wavesmith.analysis.model.machine import Model
    from wavesmith.analysis.passes.needs import Need

    Pass = Callable[[Model, Graph], dict[int, list[Need]]]


def after_waits(model: Model) -> list[Pass]:
    """The passes that follow the waits for registers, in an order in which none makes work for an earlier."""
    return [find_lds_loads, find_latched, *clocks(model), find_clauses]
