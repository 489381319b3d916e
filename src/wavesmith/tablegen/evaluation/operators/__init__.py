"""What each bang operator computes. `signatures` checks their operands' types.

A fold returns None while its operands are not known well enough, and the operator then waits. Slices are
operators too, named `[]`, `[,]` and `...`.
"""

from wavesmith.tablegen.evaluation.operators import (
    choices,
    dags,
    iterations,
    lists,
    numbers,
    queries,
    strings,
)
from wavesmith.tablegen.evaluation.operators.registry import OPERATORS

__all__ = ["OPERATORS", "choices", "dags", "iterations", "lists", "numbers", "queries", "strings"]
