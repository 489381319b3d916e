"""How a step stops. The scheduler knows where the waves are, and makes a message of it."""

from __future__ import annotations


class Fault(Exception):
    """The run cannot go on. `row` counts among the running waves; with no `lane`, all lanes are to blame."""

    def __init__(self, reason: str, row: int = 0, lane: int | None = None) -> None:
        super().__init__(reason)
        self.row = row
        self.lane = lane


class NotEmulated(Fault):
    def __init__(self, what: str = "this instruction") -> None:
        super().__init__(f"{what} is not emulated")
