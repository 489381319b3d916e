"""The forms of one GPU's instructions, each made ready the first time that it is needed."""

from __future__ import annotations

from wavesmith.encoding.plans import Planner
from wavesmith.encoding.slots import LITERAL64, LITERALS, SCALARS, TALLY_BITS, is_doubtful
from wavesmith.isa.tables import SUFFIXES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.plans import Plan
    from wavesmith.isa import Entry, FormRow, Tables

DUAL_JOINT = "::"


class Sizes(dict[int, int]):
    """From a tally to the instruction's size, or to 0 if the tally alone does not show that it is valid.

    The size is negated where it stands only if the rules that check every use are kept too.
    """

    def __init__(self, size: int, scalars_allowed: int, has_more_rules: bool) -> None:
        self._size = size
        self._sign = -1 if has_more_rules else 1
        self._scalars_allowed = scalars_allowed

    def of(self, tally: int) -> int:
        return self._size + (8 if tally & LITERAL64 else 4 if tally & LITERALS else 0)

    def __missing__(self, tally: int) -> int:
        literals = (tally & LITERALS).bit_count()
        is_plain = literals <= 1 and literals + (tally & SCALARS).bit_count() <= self._scalars_allowed
        self[tally] = self._sign * self.of(tally) if is_plain and not is_doubtful(tally) else 0
        return self[tally]


class Form:
    """One encoding of one operation; or, with two `rows`, of a dual instruction."""

    def __init__(self, rows: list[FormRow], plan: Plan, tables: Tables) -> None:
        self.rows = rows
        self.row = row = rows[0]
        self.plan = plan
        self.mnemonics = [tables.names_of(each)[0] for each in rows]
        self.mnemonic = self.mnemonics[0] + (row.suffix if tables.holds(row.prints_suffix) else "")
        self.mask = plan.mask
        self.bits = plan.bits | row.bits | rows[-1].bits
        self.uses = {name for each in rows for name in each.uses}
        self.rules: list[Entry] = [
            rule
            for rule in map(tables.entry, row.rules)
            if rule.is_present and rule["OnlyWith"] in ("", *row.flags)
        ]
        self.slots = plan.slots
        self.modifiers = plan.modifiers
        self.encoded = (row.bits | rows[-1].bits) << TALLY_BITS
        self.every_use_rules = [rule for rule in self.rules if rule["ChecksEveryUse"]]
        scalars_allowed = min(map(self._scalars_allowed, self.rules), default=len(plan.slots))
        self.sizes = Sizes(plan.size, scalars_allowed, bool(self.every_use_rules))
        self.positional_names = [part.name for part in plan.positionals]
        self.operand_counts = (
            tuple(sum(name[-1] == half for name in self.positional_names) for half in "XY")
            if len(rows) > 1
            else (len(self.slots),)
        )
        self.takes_rest = len(plan.slots) == 1 and plan.slots[0].syntax.takes_rest
        self.ports = [self._ports(half) for half in "XY"] if len(rows) > 1 else []

    def _ports(self, half: str) -> list[str]:
        """The operand that each of a half's read ports serves. A constant in the middle takes up a port."""
        sources = [
            part.name for part in self.plan.positionals if part.name[-1] == half and not part.is_result
        ]
        return sources + ["vdst" + half] * ("readsDestination" in self.rows["XY".index(half)].flags)

    def _scalars_allowed(self, rule: Entry) -> int:
        return int(rule.get("Limit", len(self.slots))) - len(self.implied_by(rule))

    def implied_by(self, rule: Entry) -> list[str]:
        """The registers that the form reads without naming them, of those that `rule` counts."""
        return [register["Name"] for register in rule.get("Implied", []) if register["Name"] in self.uses]


class Forms:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._planner = Planner(tables)
        self.row = tables.form
        self._forms: dict[tuple[int, ...], Form] = {}

    def exists(self, number: int) -> bool:
        return self.tables.holds(self.row(number).condition)

    def form(self, *numbers: int) -> Form:
        if numbers not in self._forms:
            rows = list(map(self.row, numbers))
            plan = self._planner.plan(rows[0])
            if len(rows) == 2:
                joint = f" {DUAL_JOINT} {self.tables.names_of(rows[1])[0]} "
                plan = self._planner.pair(plan, self._planner.plan(rows[1]), joint)
            self._forms[numbers] = Form(rows, plan, self.tables)
        return self._forms[numbers]

    def named(self, mnemonic: str) -> list[int]:
        """The forms that a lower-case mnemonic, with or without a suffix, may mean."""
        name, suffix = split_suffix(mnemonic, self.tables)
        return [
            number
            for number in self.tables.forms_named(name)
            if self.exists(number)
            and takes_suffix(self.row(number), suffix)
            and name in self.tables.names_of(self.row(number))
        ]

    def candidates(self, mnemonic: str, partner: str = "") -> list[tuple[int, ...]]:
        """What `form` takes, for each form of the instruction. `partner` is a dual one's second half."""
        firsts = self.named(mnemonic)
        if not partner:
            return [(number,) for number in firsts if not self.row(number).half]
        return [
            (first, second)
            for first in firsts
            for second in self.named(partner)
            if (self.row(first).half, self.row(second).half) == ("X", "Y")
            and self.row(first).format == self.row(second).format
        ]


def split_suffix(mnemonic: str, tables: Tables) -> tuple[str, str]:
    if not tables.forms_named(mnemonic):
        for suffix in reversed(SUFFIXES):
            if suffix and mnemonic.endswith(suffix):
                return mnemonic.removesuffix(suffix), suffix
    return mnemonic, ""


def takes_suffix(row: FormRow, suffix: str) -> bool:
    """`_e32` may also be added where there is no choice of forms."""
    return suffix in ("", row.suffix) or (suffix == SUFFIXES[0] and not row.suffix)
