"""The difference between two trees as the API gives it.

The evaluated values alone decide whether anything changed. The source serves only to group the changes.
"""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.diff.blame import Blame, Suspects, causes_of
from wavesmith.explore.tools.diff.changes import Change, FieldChange, FieldComparison
from wavesmith.explore.tools.diff.edits import Piece, SourceEdit
from wavesmith.explore.tools.diff.hierarchy import ClassChange, class_changes
from wavesmith.explore.tools.diff.matching import NEW, OLD, Matching
from wavesmith.explore.tools.diff.renames import Rename, find_renames
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.source import readable


class Excerpt(NamedTuple):
    text: str
    location: Location


class Edit(NamedTuple):
    """With `is_override`, neither text was edited: the records moved, so `new` decides in place of `old`."""

    old: Excerpt | None
    new: Excerpt | None
    is_override: bool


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
        comparison = FieldComparison(matching)
        renames, changes = find_renames(matching, comparison, comparison.changes())
        causes = _causes(matching, comparison, changes)
        hierarchy = class_changes(old, new, matching.pairs, matching.counted_classes)
    verdicts = [each.changes_meaning for each in renames] + [each.changes_meaning for each in hierarchy]
    return Difference(bool(causes) or any(verdicts), renames, causes, hierarchy)


class _Effects(NamedTuple):
    changes: list[Change]
    added: list[str]
    removed: list[str]


def _causes(matching: Matching, comparison: FieldComparison, changes: list[Change]) -> list[Cause]:
    if not (changes or matching.added or matching.removed):
        return []
    blame = Blame(matching, comparison)
    of_changes = [blame.for_field(change) for change in changes]
    of_removed = [blame.for_record(OLD, record) for record in matching.removed]
    of_added = [blame.for_record(NEW, record) for record in matching.added]
    cause_of = causes_of([*of_changes, *of_removed, *of_added])
    effects: defaultdict[Suspects, _Effects] = defaultdict(lambda: _Effects([], [], []))
    for suspects, change in zip(of_changes, changes, strict=True):
        effects[cause_of[suspects]].changes.append(change)
    for suspects, record in zip(of_added, matching.added, strict=True):
        effects[cause_of[suspects]].added.append(readable(record.name))
    for suspects, record in zip(of_removed, matching.removed, strict=True):
        effects[cause_of[suspects]].removed.append(readable(record.name))
    return [
        Cause(
            [_edit(matching, edit) for edit in sorted(edits, key=_order)],
            [*dict.fromkeys([readable(each.pair[NEW].name) for each in own]), *added, *removed],
            comparison.grouped(own),
            added,
            removed,
        )
        for edits, (own, added, removed) in effects.items()
    ]


def _order(edit: SourceEdit) -> list[float]:
    """That of the new source, and then what was deleted."""
    return [piece.first if piece else math.inf for piece in (edit.new, edit.old)]


def _edit(matching: Matching, edit: SourceEdit) -> Edit:
    old, new = matching.trees
    return Edit(_excerpt(old, edit.old), _excerpt(new, edit.new), edit.is_override)


def _excerpt(tree: Tree, piece: Piece | None) -> Excerpt | None:
    if piece is None:
        return None
    # A head that goes on after template arguments is shown whole.
    head, first = tree.index.statement_at(piece.first - 1), piece.first
    if head and head.kind == piece.kind != "let" and head.first < first < head.head_end:
        first = head.first
    keyword = "let " if piece.kind == "let" else ""
    owner = f"  // in {readable(piece.path[-1])}" if piece.path else ""
    return Excerpt(keyword + tree.excerpt(first, piece.end) + owner, tree.location(first))
