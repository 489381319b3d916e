"""Control flow, waits and hazards: one model, from which `check` reports and the compiler inserts.

Every pass answers one question, what must be inserted where, and goes on as if it had been. Checking is
asking that of finished code.
"""

from wavesmith.analysis.insertion import insert_waits

__all__ = ["insert_waits"]
