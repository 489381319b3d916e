"""The table of operators, which the other modules here fill."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from wavesmith.tablegen.evaluation.casting import CAST
from wavesmith.tablegen.evaluation.expressions import Operation, Operator
from wavesmith.tablegen.values import Value

_Fold = TypeVar("_Fold", bound=Callable[..., Value | None])

OPERATORS = {"cast": CAST}


def folds(name: str, node: type[Operation] = Operation, form: str = "") -> Callable[[_Fold], _Fold]:
    """`node` is the kind of expression that the operator waits as, and `form` how that is printed."""

    def register(fold: _Fold) -> _Fold:
        OPERATORS[name] = Operator(name, fold, node, form)
        return fold

    return register
