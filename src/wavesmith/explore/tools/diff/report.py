"""The difference between two trees as the API gives it.

The evaluated values alone decide whether anything changed. The source serves only to group the changes.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.diff.blame import Blame, Suspects, settled
from wavesmith.explore.tools.diff.changes import (
    Change,
    FieldChange,
    changed_fields,
    field_changes,
)
from wavesmith.explore.tools.diff.edits import Piece, SourceEdit
from wavesmith.explore.tools.diff.hierarchy import ClassChange, class_changes
from wavesmith.explore.tools.diff.matching import Matching
from wavesmith.explore.tools.diff.renames import Rename, find_renames
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.source import readable


class Excerpt(NamedTuple):
    text: str
    location: Location


class Edit(NamedTuple):
    old: Excerpt | None
    new: Excerpt | None


class Cause(NamedTuple):
    """One edit and all that it did; or several, if their effects cannot be told apart."""

    edits: list[Edit]
    records: list[str]
    changes: list[FieldChange]
    added: list[str]
    removed: list[str]


class Difference(NamedTuple):
    """`changes_meaning` is false if all records kept their values, and the classes that both trees have."""

    changes_meaning: bool
    renames: list[Rename]
    causes: list[Cause]
    hierarchy: list[ClassChange]

    @property
    def is_empty(self) -> bool:
        return not (self.renames or self.causes or self.hierarchy)


def diff(old: Tree, new: Tree) -> Difference:
    with room_to_work():
        matching = Matching(old, new)
        renames, changes = find_renames(matching, list(changed_fields(matching)))
        causes = _causes(matching, changes) if changes or matching.added or matching.removed else []
        hierarchy = class_changes(old, new, matching.pairs, matching.counted_classes)
    is_changed = bool(causes) or any(
        [each.changes_meaning for each in renames] + [each.changes_meaning for each in hierarchy]
    )
    return Difference(is_changed, renames, causes, hierarchy)


def _causes(matching: Matching, changes: list[Change]) -> list[Cause]:
    blame = Blame(matching)
    of_changes = [blame.for_field(*change) for change in changes]
    of_removed = [blame.for_record(0, record) for record in matching.removed]
    of_added = [blame.for_record(1, record) for record in matching.added]
    verdicts = settled([*of_changes, *of_removed, *of_added])
    groups: defaultdict[Suspects, tuple[list[Change], list[str], list[str]]] = defaultdict(
        lambda: ([], [], [])
    )
    for suspects, change in zip(of_changes, changes, strict=True):
        groups[verdicts[suspects]][0].append(change)
    for suspects, record in zip(of_added, matching.added, strict=True):
        groups[verdicts[suspects]][1].append(readable(record.name))
    for suspects, record in zip(of_removed, matching.removed, strict=True):
        groups[verdicts[suspects]][2].append(readable(record.name))
    return [
        Cause(
            [_edit(matching, edit) for edit in sorted(edits, key=_order)],
            [*dict.fromkeys([readable(each.pair[1].name) for each in own]), *added, *removed],
            field_changes(matching, own),
            added,
            removed,
        )
        for edits, (own, added, removed) in groups.items()
    ]


def _order(edit: SourceEdit) -> list[int]:
    return [piece.first if piece else -1 for piece in reversed(edit)]


def _edit(matching: Matching, edit: SourceEdit) -> Edit:
    def excerpt(tree: Tree, piece: Piece | None) -> Excerpt | None:
        if piece is None:
            return None
        statement, first = tree.index.statement_at(piece.first - 1), piece.first
        if (
            statement
            and statement.kind == piece.kind != "let"
            and statement.first < first < statement.head_end
        ):
            first = statement.first
        owner = f"  // in {piece.path[-1]}" if piece.path else ""
        return Excerpt(
            "let " * (piece.kind == "let") + tree.excerpt(first, piece.end) + owner, tree.location(first)
        )

    return Edit(excerpt(matching.trees[0], edit.old), excerpt(matching.trees[1], edit.new))
