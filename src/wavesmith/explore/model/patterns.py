"""The patterns that select an instruction."""

from __future__ import annotations

from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.display import shown
from wavesmith.explore.model.backend_view import records_within
from wavesmith.explore.model.evaluated import Tree
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import Def, List


class SelectionPattern(NamedTuple):
    record: str
    source: str
    result: str
    location: Location


def selection_patterns(tree: Tree, instruction: Def) -> list[SelectionPattern]:
    """Its own `Pattern`, and each `Pattern` record that has it in its result."""
    found = []
    own = instruction.get("Pattern")
    if isinstance(own, List) and own.items:
        found.append((instruction, ", ".join(map(shown, own.items)), shown(instruction)))
    for row in sorted(tree.index.holders(tree.rows[instruction.name])):
        holder = tree.database.defs[tree.names[row]]
        source, results = holder.get("PatternToMatch"), holder.get("ResultInstrs")
        if source and isinstance(results, List) and instruction in records_within(results):
            found.append((holder, shown(source), ", ".join(map(shown, results.items))))
    return [
        SelectionPattern(shown(record), source, result, tree.location(places(record.trail)[-1]))
        for record, source, result in found
    ]
