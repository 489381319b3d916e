"""Reads records as a back end does. A field that a description does not have takes its usual default, so the
same code serves LLVM's `Target.td` and smaller preludes.
"""

from __future__ import annotations

from typing import TypeGuard

from wavesmith.diagnostics import DescriptionError, Diagnostic
from wavesmith.explore.model.evaluated import Tree
from wavesmith.memo import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Class, lineage
from wavesmith.tablegen.values import UNSET, Bits, Dag, Def, List, String, Value


class Reader:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._lineages: Memo[tuple[Class, ...], frozenset[str]] = Memo(
            lambda parents: frozenset(lineage(parents))
        )

    def instances(self, class_name: str) -> list[Def]:
        database = self.tree.database
        return [database.defs[name] for name in database.instances(class_name)]

    def is_a(self, value: Value | None, class_name: str) -> TypeGuard[Def]:
        return isinstance(value, Def) and class_name in self._lineages[value.parents]

    def fault(self, record: Def, message: str) -> DescriptionError:
        own, *outer = map(self.tree.location, places(record.trail))
        notes = tuple([Diagnostic("instantiated from this defm", each, severity="note") for each in outer])
        return DescriptionError(Diagnostic(readable(f"{record.name}: {message}"), own, notes))


def text(record: Def, field: str, default: str = "") -> str:
    value = record.get(field)
    return value.text if isinstance(value, String) else default


def number(record: Def, field: str, default: int = 0) -> int:
    value = record.get(field)
    return default if value is None or value.number is None else value.number


def items(value: Value | None) -> tuple[Value, ...]:
    return value.items if isinstance(value, List) else ()


def records_in(value: Value | None) -> list[Def]:
    return [item for item in items(value) if isinstance(item, Def)]


def records_within(value: Value) -> list[Def]:
    """At any depth of lists and dags, each once. A part that stands many times is entered once."""
    found, seen, waiting = [], set(), [value]
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            if isinstance(part, Def):
                found.append(part)
            elif isinstance(part, Dag | List):
                waiting += reversed(part.parts())
    return found


def operator_name(dag: Dag) -> str:
    return dag.operator.name if isinstance(dag.operator, Def) else ""


def qualified(record: Def) -> str:
    namespace = text(record, "Namespace")
    return f"{namespace}::{record.name}" if namespace else record.name


def operand_names(results: Value | None, sources: Value | None) -> set[str]:
    """All names that an assembly string or an encoding may use."""
    names: set[str | None] = set()
    for dag in (results, sources):
        if isinstance(dag, Dag):
            names.update(dag.names, *(each.names for each in dag.args if isinstance(each, Dag)))
    return {name for name in names if name}


def encoding_of(instruction: Def) -> tuple[Value, ...]:
    """The bits of `Inst` within the instruction's size. A pseudo has none."""
    bits = instruction.get("Inst")
    if not isinstance(bits, Bits) or number(instruction, "isPseudo") or set(bits.bits) == {UNSET}:
        return ()
    return bits.bits[: 8 * max(number(instruction, "Size"), 0) or None]
