"""An operand list bound to a layout on one GPU. Instructions that differ only in opcode share one plan."""

from __future__ import annotations

from wavesmith.diagnostics import DescriptionError
from wavesmith.encoding.slots import (
    MOST_POSITIONS,
    MOST_SHARED,
    TALLY_BITS,
    Encodings,
    Placement,
    Printer,
    Slot,
)
from wavesmith.encoding.syntaxes import Refusal, syntax_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from wavesmith.encoding.syntaxes import Syntax
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, FormRow, Tables

# Modifiers are printed together while their bits have no more combinations than this many bits have.
_MOST_BITS_PRINTED_TOGETHER = 13


class Part:
    """One operand of a plan."""

    __slots__ = ("is_result", "name", "placement", "separator", "slot", "syntax")

    def __init__(
        self, name: str, syntax: Syntax, placement: Placement, separator: str, is_result: bool
    ) -> None:
        self.name = name
        self.syntax = syntax
        self.placement = placement
        self.separator = separator
        self.is_result = is_result
        self.slot: Slot


class Modifiers(Encodings):
    """From all the text after the last operand to the encoded modifiers, with the defaults of the others."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.by_keyword = {keyword: part for part in parts for keyword in part.syntax.keywords}
        self.required = [part for part in parts if not part.syntax.is_optional]
        self._defaults = 0
        for part in parts:
            self._defaults |= part.placement.place(part.syntax.default)

    def defaults(self, given: Iterable[Part]) -> int:
        """A default yields to any modifier that was given the same bits."""
        word = self._defaults
        for part in given if word else ():
            word &= ~part.placement.mask
        return word

    def encode_afresh(self, text: str, scope: Scope | None) -> int:
        """Its refusals have no message: `matching` finds the cause."""
        encoded = 0
        given: list[Part] = []
        for word in text.split():
            part = self.by_keyword.get(word.partition(":")[0])
            if part is None or part in given:
                raise Refusal("")
            given.append(part)
            encoded |= part.slot.encode_in(word, scope)
        for part in self.required:
            if part not in given:
                raise Refusal("")
        return encoded | self.defaults(given) << TALLY_BITS


class Plan:
    def __init__(
        self, parts: list[Part], size: int, mask: int, absent: dict[str, int], planner: Planner
    ) -> None:
        """`mask` holds the bits that no operand may set; `absent`, the modifiers that other GPUs have."""
        self.parts = parts
        self.size = size
        self.absent = absent
        self.by_name = {part.name: part for part in parts}
        self.positionals = [part for part in parts if not part.syntax.is_modifier]
        if len(self.positionals) > MOST_POSITIONS:
            raise DescriptionError(f"an instruction has at most {MOST_POSITIONS} comma-separated operands")
        self.unused_mask = self.mask = mask
        self.bits = 0
        # The bits that more than one operand places.
        self.shared = placed = 0
        for part in parts:
            self.shared |= placed & part.placement.mask
            placed |= part.placement.mask
        self._tallies_shared = self.shared.bit_count() <= MOST_SHARED
        self._context = {name for part in self.positionals for name in part.syntax.context}
        for part in parts:
            if part.syntax.fixed_mask:
                self.mask |= part.placement.place(part.syntax.fixed_mask)
                self.bits |= part.placement.place(part.syntax.fixed_bits & part.syntax.fixed_mask)
            position = 0 if part.syntax.is_modifier else self.positionals.index(part)
            tallied = self.shared if self._tallies_shared and part.placement.mask & self.shared else 0
            part.slot = planner.slot(part, position, size, self._contested(part), tallied)
        self.slots = [part.slot for part in self.positionals]
        self.modifiers = planner.modifiers([part for part in parts if part.syntax.is_modifier])
        self._planner = planner
        self._printers: list[Printer] = []

    def _contested(self, part: Part) -> int:
        """A contested modifier is looked at whenever it is written, so operands need not watch for it."""
        is_modifier = part.syntax.is_modifier
        mask = part.placement.mask if is_modifier and part.name in self._context else 0
        for other in self.parts if part.placement.mask & self.shared else ():
            if other is not part and (is_modifier if other.syntax.is_modifier else not self._tallies_shared):
                mask |= part.placement.mask & other.placement.mask
        return mask

    def printers(self) -> list[Printer]:
        self._printers = self._printers or self._grouped_printers()
        return self._printers

    def _grouped_printers(self) -> list[Printer]:
        groups: list[list[Part]] = []
        for part in self.parts:
            joined = [*groups[-1], part] if groups else [part]
            bits = sum(each.placement.mask.bit_count() for each in joined)
            if (
                groups
                and all(each.syntax.is_modifier for each in joined)
                and bits <= _MOST_BITS_PRINTED_TOGETHER
            ):
                groups[-1] = joined
            else:
                groups.append([part])
        return [self._planner.printer(group, self.by_name) for group in groups]


class Planner:
    """Makes one GPU's plans, and sees that they share every table that they can."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._plans: dict[tuple[int, int, int], Plan] = {}
        self._syntaxes: dict[int, Syntax] = {}
        self._placements: dict[tuple[tuple[int, int], ...], Placement] = {}
        self._slots: dict[tuple[object, ...], Slot] = {}
        self._modifiers: dict[tuple[object, ...], Modifiers] = {}
        self._printers: dict[tuple[object, ...], Printer] = {}

    def plan(self, row: FormRow) -> Plan:
        key = row.signature, row.layout, row.size
        if key not in self._plans:
            self._plans[key] = self._bind(row)
        return self._plans[key]

    def pair(self, first: Plan, second: Plan, joint: str) -> Plan:
        """The two halves of a dual instruction. `joint` goes between their operands."""
        parts = [
            Part(part.name + half, part.syntax, part.placement, part.separator, part.is_result)
            for plan, half in ((first, "X"), (second, "Y"))
            for part in plan.parts
        ]
        parts[len(first.parts)].separator = joint
        return Plan(parts, first.size, first.unused_mask | second.unused_mask, {}, self)

    def _bind(self, row: FormRow) -> Plan:
        constant_mask, placements, overlays, ignored = self.tables.layout(row.layout)
        own, shared = dict(placements), dict(overlays)
        parts: list[Part] = []
        absent: dict[str, int] = {}
        for name, number, separator, is_result in self.tables.signature(row.signature):
            operand, failed = _chosen(self.tables.entry(number))
            if failed is not None:
                absent |= dict.fromkeys(operand["Keywords"], failed)
                continue
            syntax = self._syntax(operand)
            if borrows := operand["Borrows"]:
                pairs = [
                    (bit, position)
                    for bit, (wanted, field) in enumerate(borrows)
                    for index, position in own.get(field, ())
                    if index == wanted
                ]
            else:
                pairs = [*own.get(name, ()), *shared.get(name, ())]
            placement = self._placement(tuple([pair for pair in pairs if syntax.used >> pair[0] & 1]))
            separator = (
                " " if syntax.is_modifier or all(part.syntax.is_modifier for part in parts) else separator
            )
            parts.append(Part(name, syntax, placement, separator, is_result))
        ignored = set(ignored) - {part.name for part in parts}
        unused = sum(1 << position for name in own if name not in ignored for _, position in own[name])
        for part in parts:
            unused &= ~part.placement.mask
        return Plan(parts, row.size, constant_mask | unused, absent, self)

    def _syntax(self, operand: Entry) -> Syntax:
        if operand.number not in self._syntaxes:
            self._syntaxes[operand.number] = syntax_of(operand, self.tables)
        return self._syntaxes[operand.number]

    def _placement(self, pairs: tuple[tuple[int, int], ...]) -> Placement:
        if pairs not in self._placements:
            self._placements[pairs] = Placement(pairs)
        return self._placements[pairs]

    def slot(self, part: Part, position: int, size: int, contested: int, shared: int) -> Slot:
        key = part.syntax, part.placement, position, size, contested, shared
        if key not in self._slots:
            self._slots[key] = Slot(*key)
        return self._slots[key]

    def modifiers(self, parts: list[Part]) -> Modifiers:
        key = tuple([(part.name, id(part.slot)) for part in parts])
        if key not in self._modifiers:
            self._modifiers[key] = Modifiers(parts)
        return self._modifiers[key]

    def printer(self, group: list[Part], everyone: dict[str, Part]) -> Printer:
        parts = [(part.separator, part.slot) for part in group]
        context = {
            name: everyone[name].slot for part in group for name in part.syntax.context if name in everyone
        }
        key = tuple([(label, slot.syntax, slot.placement) for label, slot in (*parts, *context.items())])
        if key not in self._printers:
            self._printers[key] = Printer(parts, context)
        return self._printers[key]


def _chosen(operand: Entry) -> tuple[Entry, int | None]:
    """The operand that an `Either` stands for here, and the first condition that it fails, if any."""
    failed = None
    while True:
        if failed is None and not operand.is_present:
            failed = operand.condition
        if operand.get("Chosen") is None:
            return operand, failed
        operand = operand["Chosen" if operand["Condition"] else "Otherwise"]
