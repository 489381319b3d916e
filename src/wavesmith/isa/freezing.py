"""Turns predicates and the records that instructions refer to into plain, numbered data.

A frozen value is a number, a string, None, a list, or a pair `(CONDITION or ENTRY, number)`.
"""

from __future__ import annotations

from typing import Any

from wavesmith.diagnostics import DescriptionError, Diagnostic
from wavesmith.isa.sections import pack
from wavesmith.isa.tables import CONDITION, ENTRY
from wavesmith.tablegen import Dag, Record


def fault(record: Record, message: str) -> DescriptionError:
    """An error at the outermost `defm`, which is the line that its author wrote."""
    return DescriptionError(Diagnostic(message, record.locations[-1]))


class Numbering(dict[Any, int]):
    """Gives each distinct key the next number."""

    def __missing__(self, key: Any) -> int:
        self[key] = len(self)
        return self[key]


class Freezer:
    def __init__(self) -> None:
        self.conditions = Numbering()
        self.entries: list[bytes] = []
        self._numbers: dict[Record, int] = {}

    def condition(self, predicate: Record) -> int:
        if predicate not in self._numbers:
            if predicate.is_a("Feature"):
                number = self.conditions["has", predicate["Name"]]
            elif "Terms" in predicate:
                kind = "any" if predicate.is_a("AnyOf") else "not" if predicate.is_a("Not") else "all"
                number = self.conditions[kind, tuple(map(self.condition, predicate["Terms"]))]
            else:
                raise fault(predicate, "a predicate is a Feature, an AllOf, an AnyOf or a Not")
            self._numbers[predicate] = number
        return self._numbers[predicate]

    def all_of(self, predicates: list[Record]) -> int:
        return self.conditions["all", tuple(sorted(set(map(self.condition, predicates))))]

    def entry(self, record: Record) -> int:
        if record not in self._numbers:
            number = self._numbers[record] = len(self.entries)
            self.entries.append(b"")
            fields = {name: self._value(value) for name, value in record.items() if name != "Predicates"}
            self.entries[number] = pack((self.all_of(record.get("Predicates", [])), fields))
        return self._numbers[record]

    def _value(self, value: Any) -> Any:
        if isinstance(value, Record):
            if value.is_a("Predicate"):
                return CONDITION, self.condition(value)
            return ENTRY, self.entry(value)
        if isinstance(value, Dag):
            return [[self._value(argument), name] for argument, name in value]
        if isinstance(value, list):
            return list(map(self._value, value))
        return value if isinstance(value, int | str) else None
