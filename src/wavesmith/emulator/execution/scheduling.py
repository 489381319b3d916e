"""Runs one batch of work-groups to its end.

Of the waves that are ready, those at the lowest address run together, until they reach or pass the others.
Waves that took different ways so meet again. Now and then the wave that has waited longest gets a turn
instead, so that one which spins cannot starve the one that it waits for.

An endless loop would take as many times longer to use up the step budget as there are waves. So in a long
run of many waves, one group at times goes ahead alone, as it may on hardware.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.emulator.state.faults import Fault
from wavesmith.emulator.state.waves import Borrowed, Crowded, Disagreement, Registers, Waves

if TYPE_CHECKING:
    from wavesmith.emulator.execution.program import Program
    from wavesmith.emulator.execution.tracing import Tracer
    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.emulator.state.memory import Memory

_NOWHERE = (1 << 63) - 1
_PATIENCE, _TURN = 20_000, 1_000
_TICK = 1_000
# With this many waves, a group goes ahead after this many steps, and again when they have grown eightfold.
_MANY_WAVES, _LONG_RUN = 256, 2_048


class Stopped(Exception):
    """A fault, at the instruction at `pc` and in the batch's wave `row`."""

    def __init__(self, reason: str, pc: int, row: int, lane: int | None = None) -> None:
        super().__init__(reason)
        self.pc = pc
        self.row = row
        self.lane = lane


class Batch:
    """The waves of a group are consecutive rows. `steps` counts the instructions that each has run."""

    def __init__(
        self,
        program: Program,
        memory: Memory,
        registers: Registers,
        shape: tuple[int, int],
        pc: int,
        mode: int,
        tracer: Tracer | None,
    ) -> None:
        self.program = program
        self.model = program.model
        self.memory = memory
        self.registers = registers
        self.groups, self.waves_per_group = shape
        self.size = size = self.groups * self.waves_per_group
        self.steps = np.zeros(size, np.int64)
        self._tracer = tracer
        self._pcs = np.full(size, pc, np.int64)
        self._modes = np.full(size, mode, np.int64)
        self._is_live = np.ones(size, np.bool_)
        self._signals = np.zeros(size, np.int64)
        self._waits = np.zeros(size, np.int64)
        self._last_pcs = self._pcs.copy()
        self._last_turns = np.zeros(size, np.int64)
        self._clock = self._ticks = 0
        # Set by an atomic outside LDS, with which one group can wait for another.
        self.may_hold_locks = False

    def previous_pc(self, row: int) -> int:
        return int(self._last_pcs[row])

    def tick(self) -> int:
        self._ticks += _TICK
        return self._ticks

    def end(self, waves: Waves) -> None:
        self._is_live[waves.rows] = False

    def signal(self, waves: Waves) -> Array:
        """Arrives at the group's barrier, and says which waves are the first of their group to do so."""
        before = self._signals.reshape(self.groups, -1).max(axis=1)
        self._signals[waves.rows] += 1
        groups = waves.rows // self.waves_per_group
        return (self._signals[waves.rows] > before[groups]) & (np.diff(groups, prepend=-1) != 0)

    def wait(self, waves: Waves) -> bool:
        """Waits at the barrier, and says whether any of the waves is held there."""
        self._waits[waves.rows] += 1
        return not self._ready()[waves.rows].all()

    def _ready(self) -> Array:
        # A wave that has ended no longer counts towards a barrier.
        signals = np.where(self._is_live, self._signals, _NOWHERE).reshape(self.groups, -1)
        return self._is_live & (self._waits <= signals.min(axis=1).repeat(self.waves_per_group))

    def run(self, max_steps: int, are_groups_independent: bool) -> None:
        """Independent groups wait for no later ones, unless through a lock."""
        until = _LONG_RUN if are_groups_independent and self.size >= _MANY_WAVES else _NOWHERE
        everyone = np.ones(self.size, np.bool_)
        while self._is_live.any():
            self._run_among(everyone, max_steps, min(self._clock + until, _NOWHERE))
            if self._is_live.any():
                group = np.arange(self.size) // self.waves_per_group
                self._run_among(group == group[self._is_live.argmax()], max_steps, _NOWHERE, is_alone=True)
            until *= 8

    def _run_among(self, chosen: Array, max_steps: int, until: int, is_alone: bool = False) -> None:
        """Runs the chosen waves until they end, or the clock shows `until`."""
        patience = min(_PATIENCE, max_steps // 8 + 1)
        next_check = self._clock + patience
        while (live := self._is_live & chosen).any() and self._clock < until:
            if is_alone and self.may_hold_locks:
                return
            ready = self._ready() & chosen
            if not ready.any():
                row = int(live.argmax())
                reason = "every wave of the group waits, and not all have signalled"
                raise Stopped(f"the barrier cannot complete: {reason}", self.previous_pc(row), row)
            pcs = np.where(ready, self._pcs, _NOWHERE)
            leader, length = int(pcs.argmin()), next_check - self._clock
            is_out_of_turn = False
            if length <= 0:
                turns = np.where(ready, self._last_turns, _NOWHERE)
                is_out_of_turn = bool(turns.min() <= self._clock - patience)
                if is_out_of_turn:
                    leader, length = int(turns.argmin()), min(_TURN, patience // 2 + 1)
                else:
                    next_check, length = self._clock + patience, patience
            pc = pcs[leader]
            rows = np.flatnonzero((pcs == pc) & (self._modes == self._modes[leader]))
            limit = _NOWHERE if is_out_of_turn else int(pcs.min(where=pcs > pc, initial=_NOWHERE))
            allowed = max_steps - int(self.steps[rows].max())
            if allowed <= 0:
                raise self._exhausted(int(rows[self.steps[rows].argmax()]), ready, max_steps)
            self._advance(rows, limit, min(length, allowed, until - self._clock))

    def _advance(self, rows: Array, limit: int, length: int) -> None:
        """Runs up to `length` instructions below `limit`, with fewer waves if a step asks for that."""
        while True:
            start = self._clock
            try:
                return self._run_together(rows, limit, length)
            except Disagreement as disagreement:
                rows, length = rows[disagreement.agreeing], 1
            except Crowded as crowded:
                longest_waiting = np.argsort(self._last_turns[rows], kind="stable")
                rows = np.sort(rows[longest_waiting[: math.ceil(len(rows) * crowded.share)]])
                limit, length = _NOWHERE, length - (self._clock - start)

    def _run_together(self, rows: Array, limit: int, length: int) -> None:
        pc = last_pc = int(self._pcs[rows[0]])
        waves = Waves(self, rows, pc, int(self._modes[rows[0]]))
        if waves.is_whole_batch:
            self.registers.private.clear()
        watch = self._tracer.watcher(waves) if self._tracer else None
        done = 0
        try:
            while done < length and pc < limit:
                step, waves.pc = waves.steps[pc]
                must_stop = watch(step, pc) if watch else step(waves)
                done += 1
                last_pc, pc = pc, waves.pc
                if must_stop:
                    break
        except Fault as fault:
            raise Stopped(str(fault), pc, int(rows[fault.row]), fault.lane) from None
        finally:
            if isinstance(waves.registers, Borrowed):
                waves.registers.give_back()
            if done:
                self._clock += done
                self.steps[rows] += done
                self._pcs[rows] = pc if waves.targets is None else waves.targets
                self._modes[rows] = waves.mode
                self._last_pcs[rows] = last_pc
                self._last_turns[rows] = self._clock

    def _exhausted(self, row: int, ready: Array, max_steps: int) -> Stopped:
        reason = f"the step budget of {max_steps:,} instructions for each wave (--max-steps) is exhausted"
        first = row - row % self.waves_per_group
        if held := np.count_nonzero((self._is_live & ~ready)[first : first + self.waves_per_group]):
            reason += (
                f", and a barrier that holds {held} of the group's waves cannot complete without this one"
            )
        return Stopped(reason, int(self._pcs[row]), row)
