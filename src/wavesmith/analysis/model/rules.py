"""The rows of Counters.td and Hazards.td that hold for one GPU, as objects."""

from __future__ import annotations

from wavesmith.analysis.model import registers
from wavesmith.analysis.model.sets import Sets

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.analysis.model.sets import Inquiry, Test
    from wavesmith.encoding import Target
    from wavesmith.isa import Entry

# What a model may be asked to assume. InstructionSets.td says what each means.
STRICT, REPLAY, GENERIC_FLAT = "strict", "replay", "generic-flat"


def hazard_names(gpu: Target) -> set[str]:
    """Those of every GPU."""
    tables = ("Spacing", "Latched", "ReplayedClause", "LDSLoad")
    return {row["Name"] for table in tables for row in gpu.tables.rows(table, everywhere=True)}


class Touch:
    """Some of the registers of some instructions."""

    __slots__ = ("files", "is_unconditional", "operands", "read", "who", "written")

    def __init__(self, entry: Entry, rules: Rules) -> None:
        side = entry["Side"]
        self.who = rules.sets(entry["Who"])
        self.files = rules.files(entry["Files"])
        self.operands = tuple(entry["Operands"])
        self.is_unconditional = side == "issues"
        self.read = self.files if side in ("reads", "both") else 0
        self.written = self.files if side in ("writes", "both") else 0

    def applies(self, inquiry: Inquiry) -> bool:
        shape = inquiry.effect.shape
        is_possible = self.is_unconditional or shape.may_read & self.read or shape.may_write & self.written
        return bool(is_possible) and self.who(inquiry)


class Hazard:
    def __init__(self, entry: Entry) -> None:
        self.name: str = entry["Name"]
        self.source: str = entry["Source"]
        self.severity: str = entry["Severity"]
        self.is_precaution = bool(entry["IsPrecaution"])
        self.cure: str = entry["Cure"]
        self.drains: dict[str, int] = dict.fromkeys(entry["CureByDraining"], 0)


class Spacing(Hazard):
    def __init__(self, entry: Entry, rules: Rules) -> None:
        super().__init__(entry)
        self.first, self.second = rules.touch(entry["First"]), rules.touch(entry["Second"])
        self.distance: int = entry["Distance"]
        self.counting: Test = rules.sets(entry["Counting"])
        self.unit: str = entry["Unit"]
        self.ended_by = rules.sets(entry["EndedBy"])
        self.condition: str = entry["Condition"]


class Latch:
    """`number` is above that of the latch that it comes `after`."""

    def __init__(self, entry: Entry, rules: Rules) -> None:
        self.after = rules.latch(entry["After"]) if entry["After"] else None
        self.number = len(rules.latches)
        self.setter = rules.touch(entry["Setter"])
        self.eraser = rules.touch(entry["Eraser"]) if entry["Eraser"] else None
        self.until = rules.sets(entry["Until"])
        self.takes_over = bool(entry["TakesOver"])
        self.marks_pairs = bool(entry["MarksPairs"])
        self.is_set_by_callers = bool(entry["IsSetByCallers"])


class Latched(Hazard):
    def __init__(self, entry: Entry, rules: Rules) -> None:
        super().__init__(entry)
        self.latch = rules.latch(entry["Mark"])
        self.second = rules.touch(entry["Second"])


class Clause(Hazard):
    def __init__(self, entry: Entry, rules: Rules) -> None:
        super().__init__(entry)
        self.who = rules.sets(entry["Who"])
        self.stores = rules.sets(entry["Stores"])
        self.reach: int = entry["Reach"]


class LDSLoad(Hazard):
    def __init__(self, entry: Entry, rules: Rules) -> None:
        super().__init__(entry)
        self.who = rules.sets(entry["Who"])
        self.counter: str = entry["Counter"]


class Event:
    """A kind of operation in flight. `peers` are the other kinds that it stays in order with."""

    def __init__(self, entry: Entry, rules: Rules) -> None:
        self.counter: str = entry["Counter"]
        self.most = rules.counters[self.counter]
        self.who = rules.sets(entry["Who"])
        self.order: str = entry["Order"]
        self.held = rules.files(entry["HoldsSources"])
        self.may_overwrite = rules.sets(entry["MayOverwrite"])
        self.ends_before: str = entry["EndsBefore"]
        self.ended_by = rules.sets(entry["EndedBy"])
        self.is_left_by_callers: bool = bool(entry["IsLeftByCallers"]) and not self.held
        self.stalls_when_full = bool(entry["StallsWhenFull"]) and STRICT not in rules.assumptions
        self.is_for_replay = bool(entry["IsForReplay"])
        self.peers: list[Event] = []


class WaitOperand:
    def __init__(self, entry: Entry, rules: Rules) -> None:
        self.who = rules.sets(entry["Who"])
        self.operand: str = entry["Operand"]
        self.text: str = entry["Text"]
        self.counters = list(dict.fromkeys(name for name in entry["Counters"] if name in rules.counters))
        self.shifts: list[int] = entry["Shifts"]


class Rules:
    def __init__(self, gpu: Target, assumptions: frozenset[str]) -> None:
        rows = gpu.tables.rows
        self.assumptions = assumptions
        self.has_agprs = gpu.has("mai-insts")
        self.sets = Sets(assumptions, self.has_agprs)
        self.touches: dict[int, Touch] = {}
        self.latches: dict[int, Latch] = {}
        is_empty = self.sets.is_empty

        self.known = {row["Name"]: self.sets(row["Set"]) for row in rows("KnownSet")}
        self.longest_nop: int = rows("LongestNop")[-1]["States"]
        # The greatest value of each.
        self.counters: dict[str, int] = {row["Name"]: (1 << row["Width"]) - 1 for row in rows("WaitCounter")}
        self.wait_operands = [WaitOperand(row, self) for row in rows("WaitOperand")]
        self.events = [Event(row, self) for row in rows("CountedEvent") if not is_empty(row["Who"])]
        for event in self.events:
            stream = event.counter, event.order
            event.peers = [
                each
                for each in self.events
                if each is not event and event.order and (each.counter, each.order) == stream
            ]
        self.spacings = [
            Spacing(row, self)
            for row in rows("Spacing")
            if not is_empty(row["First"]["Who"]) and not is_empty(row["Second"]["Who"])
        ]
        self.latched = [Latched(row, self) for row in rows("Latched") if not is_empty(row["Second"]["Who"])]
        self.clauses = [Clause(row, self) for row in rows("ReplayedClause") if not is_empty(row["Who"])]
        self.lds_loads = [LDSLoad(row, self) for row in rows("LDSLoad")]

        # Every set that a pass may ask a `Kind` about.
        self.tests = {
            *self.known.values(),
            *(test for each in self.events for test in (each.who, each.may_overwrite, each.ended_by)),
            *(test for each in self.spacings for test in (each.counting, each.ended_by)),
            *(each.until for each in self.latches.values()),
            *(each.who for each in self.lds_loads),
            *(test for each in self.clauses for test in (each.who, each.stores)),
        }

    def files(self, names: list[str]) -> int:
        return registers.files(names, self.has_agprs)

    def touch(self, entry: Entry) -> Touch:
        if entry.number not in self.touches:
            self.touches[entry.number] = Touch(entry, self)
        return self.touches[entry.number]

    def latch(self, entry: Entry) -> Latch:
        if entry.number not in self.latches:
            latch = Latch(entry, self)
            self.latches[entry.number] = latch
        return self.latches[entry.number]
