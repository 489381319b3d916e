"""Scheduling classes: instructions share one when no machine model can tell them apart.

They start out divided by `Itinerary` and `SchedRW`. Each `InstRW`, in the order of the names, then splits
off the instructions that it lists. Classes are numbered as they arise, and one that falls empty stays.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter

from wavesmith.explore.model.backend_view import Reader, operator_name, records_in
from wavesmith.memo import Memo
from wavesmith.tablegen.patterns import natural_order, posix_pattern
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.values import Dag, Def, List, String, Value

_LITERAL_START = re.compile(r"\^?(\w*)(?![*+?{])", re.ASCII)
_INNERMOST_GROUP = re.compile(r"\([^()]*\)")


def scheduling_classes(reader: Reader, instructions: list[Def]) -> tuple[list[int], list[str]]:
    """The class of each instruction, and the name of each class."""
    names = ["NoInstrModel"]
    by_resources: dict[tuple[str, ...], int] = {("",): 0}

    def initial_class(fields: tuple[Value | None, Value | None]) -> int:
        itinerary, resources = fields[0], records_in(fields[1])
        first = itinerary.name if isinstance(itinerary, Def) and itinerary.name != "NoItinerary" else ""
        key = (
            first,
            *[each.name for each in sorted(resources, key=lambda each: not reader.is_a(each, "SchedWrite"))],
        )
        if key not in by_resources:
            by_resources[key] = len(names)
            has_first_name = first or reader.is_a(reader.tree.database.defs[key[1]], "SchedWrite")
            names.append("_".join(filter(None, key) if has_first_name else key))
        return by_resources[key]

    initial = Memo(initial_class)
    classes = {each: initial[each.get("Itinerary"), each.get("SchedRW")] for each in instructions}
    first_listed, sizes, sets = len(names), Counter[int](), _Sets(instructions)
    for override in sorted(reader.instances("InstRW"), key=lambda each: natural_order(each.name)):
        groups: dict[int, list[Def]] = {}
        try:
            for instruction in sets.members(override.get("Instrs")):
                groups.setdefault(classes[instruction], []).append(instruction)
        except Problem as problem:
            raise reader.fault(override, problem.message) from None
        for old, members in groups.items():
            if old < first_listed or sizes[old] != len(members):
                sizes.update({old: -len(members), len(names): len(members)})
                classes.update(dict.fromkeys(members, len(names)))
                names.append("_".join([each.name for each in members]))
    return list(classes.values()), names


class _Sets:
    """The ordered sets of instructions that `(instrs ...)` and `(instregex ...)` stand for."""

    def __init__(self, instructions: list[Def]) -> None:
        self._opcodes = {each: opcode for opcode, each in enumerate(instructions)}
        self._sorted = sorted(instructions, key=str)
        self._names = [each.name for each in self._sorted]
        self._matches = Memo(self._matching)

    def members(self, value: Value | None) -> list[Def]:
        if isinstance(value, Def) and value in self._opcodes:
            return [value]
        operator = operator_name(value) if isinstance(value, Dag) else "instrs"
        if not isinstance(value, Dag | List) or operator not in ("instrs", "instregex", "add", "sub", "and"):
            raise Problem(f"{value} is no set of instructions")
        parts = [
            self._matches[each.text]
            if operator == "instregex" and isinstance(each, String)
            else self.members(each)
            for each in (value.args if isinstance(value, Dag) else value.items)
        ]
        if operator in ("sub", "and") and parts:
            others = set().union(*parts[1:])
            return [each for each in parts[0] if (each in others) == (operator == "and")]
        return list(dict.fromkeys([each for part in parts for each in part]))

    def _matching(self, expression: str) -> list[Def]:
        """An expression need only match the start of a name, which a literal beginning narrows down."""
        outside_groups, count = expression, 1
        while count:
            outside_groups, count = _INNERMOST_GROUP.subn("", outside_groups)
        start = None if "|" in outside_groups else _LITERAL_START.match(expression)
        prefix = start[1] if start else ""
        candidates = self._sorted[
            bisect_left(self._names, prefix) : bisect_left(self._names, prefix + "\u0100")
        ]
        pattern = posix_pattern(expression)
        matches = pattern.search if expression.startswith("^") else pattern.match
        found = sorted([each for each in candidates if matches(each.name)], key=self._opcodes.__getitem__)
        if not found:
            raise Problem(f"no instruction matches '{expression}'")
        return found
