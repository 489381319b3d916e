"""Counts the registers that a source's instructions name, for `.amdgcn.next_free_vgpr` and its kin."""

from __future__ import annotations

import re

from wavesmith.expressions import evaluate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.symbols import Symbols
    from wavesmith.expressions import Scope

_REGISTERS = r"(?<![\w.$\"])(v|s|a|acc)(?:(\d+)(?![\w$])|\s*\[(?:[^]:]*:)?([^]]*)\])"


class RegisterUsage:
    """One more than the highest register of each file that instructions have named.

    Few sources ask, so texts are only collected until one does.
    """

    def __init__(self, symbols: Symbols) -> None:
        self.texts: list[str] = []
        self._symbols = symbols
        self._counts = {"s": 0, "v": 0, "a": 0}

    def add_symbolic(self, text: str) -> None:
        """For a text whose registers may depend on what the symbols are now."""
        if "[" in text:
            self._measure(text, self._symbols)
        else:
            self.texts.append(text)

    def count(self, file: str) -> int:
        self._measure(" ".join(set(self.texts)), None)
        self.texts.clear()
        return self._counts[file]

    def restart(self, file: str, count: int) -> None:
        self.count(file)
        self._counts[file] = count

    def _measure(self, text: str, scope: Scope | None) -> None:
        for prefix, digits, last in set(re.findall(_REGISTERS, text)):
            index = int(digits) if digits else evaluate(last.strip(), scope)
            if isinstance(index, int) and index >= self._counts[prefix[0]]:
                self._counts[prefix[0]] = index + 1
