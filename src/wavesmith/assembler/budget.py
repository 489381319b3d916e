"""How much text macros, loops and includes may make, so that a runaway stops within seconds."""

from __future__ import annotations

from wavesmith.assembler.places import Fatal

MOST_EXPANSIONS = 500_000
MOST_EXPANDED_LINES = 5_000_000
MOST_EXPANDED_TEXT = 200_000_000
# A use of a macro within itself counts as this many, since that is how most runaways start.
COST_OF_RECURSION = 20


class Budget:
    """What one pass has spent."""

    def __init__(self) -> None:
        self.expansions = self.lines = self.characters = 0

    def spend(self, *, expansions: int = 0, lines: int = 0, characters: int = 0) -> None:
        """For text that is about to be made."""
        self.expansions += expansions
        self.lines += lines
        self.characters += characters
        if self.expansions > MOST_EXPANSIONS:
            most = f"{MOST_EXPANSIONS:,} times, or {MOST_EXPANSIONS // COST_OF_RECURSION:,} within themselves"
            raise Fatal(f"macros and includes may be expanded at most {most}")
        if self.lines > MOST_EXPANDED_LINES:
            raise Fatal(f"macros, loops and includes may expand to at most {MOST_EXPANDED_LINES:,} lines")
        if self.characters > MOST_EXPANDED_TEXT:
            raise Fatal(f"macros and loops may expand to at most {MOST_EXPANDED_TEXT:,} characters")
