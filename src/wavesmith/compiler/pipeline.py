"""The passes in their order, and the one loop that runs, times, prints and verifies them."""

from __future__ import annotations

import functools
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, TextIO

from wavesmith.compiler.allocating.allocation import allocate
from wavesmith.compiler.allocating.auditing import audit
from wavesmith.compiler.allocating.fitting import fit_operands
from wavesmith.compiler.combining.combiner import POSTLEGALIZER, PRELEGALIZER, REGBANK, Combiner
from wavesmith.compiler.emitting import listing
from wavesmith.compiler.emitting.source import finish
from wavesmith.compiler.flow.shaping import arrange, drop_unreachable, find_dominators, simplify
from wavesmith.compiler.flow.uniformity import assign_banks, find_uniformity
from wavesmith.compiler.generic.builder import sweep
from wavesmith.compiler.generic.nodes import Function, Node, Program, Unsupported
from wavesmith.compiler.generic.verifying import check_flow, check_types
from wavesmith.compiler.legalizing.legalizer import legalize
from wavesmith.compiler.machine.code import Code
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.optimizing.accesses import merge_accesses, pair_accesses
from wavesmith.compiler.optimizing.clustering import cluster_loads
from wavesmith.compiler.optimizing.hoisting import hoist_invariants
from wavesmith.compiler.optimizing.sinking import sink_to_users
from wavesmith.compiler.selecting.branching import select
from wavesmith.diagnostics import CompileError, did_you_mean


class Options(NamedTuple):
    """Dumps, traces and timings go to `log`, or to standard error. A rule's name may be a group's."""

    disable_rules: Collection[str] = ()
    only_enable_rules: Collection[str] = ()
    print_after: Collection[str] = ()
    stop_after: str | None = None
    verify_each: bool = False
    time_passes: bool = False
    trace_rules: bool = False
    log: TextIO | None = None


class Unit:
    """One kernel on its way: generic until it has `code`, and finished once it has `lines`."""

    code: Code

    def __init__(self, function: Function, number: int) -> None:
        self.function = function
        self.number = number
        self.lines: list[str] = []


Pass = Callable[["Pipeline", Unit], None]


def _generic(run: Callable[[Function, Machine], None]) -> Pass:
    return lambda pipeline, unit: run(unit.function, pipeline.machine)


def _combiner(stage: str) -> Pass:
    return lambda pipeline, unit: Combiner(
        unit.function, pipeline.machine, stage, pipeline.disabled, pipeline.trace
    ).run()


def _simplify(function: Function, machine: Machine) -> None:
    simplify(function)
    sweep(function, machine)


def _select(pipeline: Pipeline, unit: Unit) -> None:
    unit.code = select(unit.function, pipeline.machine, unit.number, pipeline.trace)


def _finish(pipeline: Pipeline, unit: Unit) -> None:
    unit.lines = finish(unit.code, pipeline.machine)


TRANSLATE = "translate"
PASSES: dict[str, Pass] = {
    TRANSLATE: lambda pipeline, unit: None,
    "simplify-cfg": _generic(_simplify),
    PRELEGALIZER: _combiner(PRELEGALIZER),
    "uniformity": _generic(find_uniformity),
    "merge-accesses": _generic(merge_accesses),
    "legalizer": _generic(legalize),
    POSTLEGALIZER: _combiner(POSTLEGALIZER),
    "pair-accesses": _generic(pair_accesses),
    "hoist-invariants": _generic(hoist_invariants),
    "regbankselect": _generic(assign_banks),
    REGBANK: _combiner(REGBANK),
    "sink-to-users": _generic(sink_to_users),
    "cluster-loads": _generic(cluster_loads),
    "instruction-select": _select,
    "fit-operands": lambda pipeline, unit: fit_operands(unit.code, pipeline.machine),
    "allocate": lambda pipeline, unit: allocate(unit.code, pipeline.machine),
    "insert-waits": _finish,
}
_ORDER = {name: position for position, name in enumerate(PASSES)}


def _known(name: str, names: Collection[str], what: str) -> str:
    if name not in names:
        raise CompileError(f"there is no {what} `{name}`{did_you_mean(name, names)}")
    return name


class Pipeline:
    def __init__(self, machine: Machine, options: Options, facts: dict[str, Any], file: str) -> None:
        """`facts` head a dump of the generic IR, so that it can be compiled further."""
        self.machine: Machine = machine
        self.times: dict[str, float] = defaultdict(float)
        self._options = options
        self._facts = facts
        self._file = file
        self._pass = ""
        self.trace: Callable[[str, str, Node], None] | None = self._trace if options.trace_rules else None
        for name in filter(None, (*options.print_after, options.stop_after)):
            _known(name, [*PASSES, "all"], "pass")
        self.disabled: frozenset[str] = self._rules(options.disable_rules)
        if options.only_enable_rules:
            self.disabled |= machine.tables["rules"].keys() - self._rules(options.only_enable_rules)

    def _rules(self, names: Collection[str]) -> frozenset[str]:
        groups = self.machine.tables["groups"]
        return frozenset(rule for name in names for rule in groups[_known(name, groups, "rule or group")])

    def _trace(self, name: str, place: str, node: Node) -> None:
        self.log(f"{self._file}:{node.line}: {self._pass}: {name} ({place}) on {node.op}\n")

    def log(self, message: str) -> None:
        print(message, end="", file=self._options.log or sys.stderr)

    def timed(self, name: str, job: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        outcome = job()
        self.times[name] += time.perf_counter() - start
        return outcome

    def run(self, program: Program, done: str | None) -> list[Unit] | str:
        """From after the pass `done`. If it is to stop early, it gives the program's text at that point."""
        options = self._options
        units = [Unit(function, number) for number, function in enumerate(program.functions)]
        resumed = (
            _ORDER[_known(done, list(PASSES)[: _ORDER["instruction-select"]], "generic pass")] if done else -1
        )
        for unit in units:
            self.timed("verify", functools.partial(self._accept, unit.function, resumed))
        for self._pass, run in list(PASSES.items())[resumed + 1 :]:
            for unit in units:
                self.timed(self._pass, functools.partial(run, self, unit))
                if options.verify_each:
                    self.timed("verify", functools.partial(self._verify, unit))
            if self._pass in options.print_after or "all" in options.print_after:
                self.log(f"; After {self._pass}\n{self._show(program, units)}")
            if self._pass == options.stop_after:
                return self._show(program, units)
        return units

    def _accept(self, function: Function, resumed: int) -> None:
        """The passes trust their input. Its types were checked as it was read."""
        if function.blocks[0].predecessors:
            raise Unsupported("nothing may branch to a kernel's first block", function.line)
        drop_unreachable(function)
        check_flow(function, self.machine, find_dominators(function.blocks))
        if resumed > _ORDER[TRANSLATE]:
            arrange(function)
            sweep(function, self.machine)
        function.knows_uniformity = resumed >= _ORDER["uniformity"]

    def _verify(self, unit: Unit) -> None:
        if _ORDER[TRANSLATE] < _ORDER[self._pass] < _ORDER["instruction-select"]:
            try:
                for node in unit.function.all_nodes():
                    check_types(node, self.machine)
                check_flow(unit.function, self.machine, find_dominators(unit.function.blocks))
            except Unsupported as fault:
                raise Unsupported(f"after {self._pass}, {fault}", fault.line) from None
        elif self._pass == "allocate" and (faults := audit(unit.code)):
            raise Unsupported(f"after {self._pass}, {faults[0]}", unit.function.line)

    def _show(self, program: Program, units: list[Unit]) -> str:
        if _ORDER[self._pass] < _ORDER["instruction-select"]:
            from wavesmith.compiler.generic import text

            if self._pass == TRANSLATE:
                for function in program.functions:
                    sweep(function, self.machine)
            return text.show(program, {**self._facts, "after": self._pass})
        return "".join(
            "\n".join([*unit.lines, ""]) if unit.lines else listing.show(unit.code) for unit in units
        )

    def report_times(self) -> None:
        total = sum(self.times.values())
        for name, seconds in (*self.times.items(), ("total", total)):
            self.log(f"{1000 * seconds:9.2f} ms {seconds / total:6.1%}  {name}\n")
