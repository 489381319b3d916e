"""The description as a reference book: look instructions up, compare GPUs, and explain bytes."""

from wavesmith.catalog.comparing import Comparison, compare
from wavesmith.catalog.fields import Explanation, Field, explain
from wavesmith.catalog.forms import FormInfo, OperandInfo, forms
from wavesmith.catalog.searching import Encoding, InstructionInfo, find

__all__ = [
    "Comparison",
    "Encoding",
    "Explanation",
    "Field",
    "FormInfo",
    "InstructionInfo",
    "OperandInfo",
    "compare",
    "explain",
    "find",
    "forms",
]
