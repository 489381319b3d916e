"""Renames of records and of fields, each with the changed values that it explains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable
from functools import cached_property
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.sequences import pair_off, shared_length
from wavesmith.explore.tools.diff.changes import Change, FieldChange, FieldComparison
from wavesmith.explore.tools.diff.matching import NEW, OLD, Matching, Pair, blurring, stems
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable

_Words = tuple[str, str]


class Rename(NamedTuple):
    """`kind` is record or field. `records` maps old names to new ones: several, if a `defm` was renamed.

    `used_by` counts the records that hold the renamed ones or have the field. `changes` are the values that
    changed because they spell the name out.
    """

    kind: str
    old: str
    new: str
    location: Location
    records: dict[str, str]
    used_by: int
    changes: list[FieldChange]
    changes_meaning: bool


def find_renames(
    matching: Matching, comparison: FieldComparison, changes: list[Change]
) -> tuple[list[Rename], list[Change]]:
    """The renames, and the changes that none of them explains."""
    renames, tree, unexplained = [], matching.trees[NEW], _Unexplained(matching, comparison, changes)
    groups: defaultdict[_Words, list[Pair]] = defaultdict(list)
    for old, new in matching.renamed:
        groups[stems(old.name, new.name)].append((old, new))
    for words, pairs in groups.items():
        spelled = unexplained.take_spellings(words)
        names = {readable(old.name): readable(new.name) for old, new in pairs}
        holders = {row for _, new in pairs for row in tree.index.holders(tree.rows[new.name])}
        location = tree.location(places(pairs[0][NEW].trail)[-1])
        globs = _glob([*names]), _glob([*names.values()])
        renames.append(Rename("record", *globs, location, names, len(holders), spelled, bool(spelled)))
    renamed_fields = _renamed_fields(matching, changes)
    for _, lost, gained in renamed_fields:
        unexplained.taken.update(lost, gained)
    for words, _, gained in renamed_fields:
        spelled = unexplained.take_spellings(words)
        location = tree.location(matching.writes[NEW].of(gained[0].pair[NEW], words[NEW])[0].item.at)
        renames.append(Rename("field", *words, location, {}, len(gained), spelled, changes_meaning=True))
    return renames, unexplained.rest()


class _Unexplained:
    """Changes from one value to the same other one are judged once."""

    def __init__(self, matching: Matching, comparison: FieldComparison, changes: list[Change]) -> None:
        self._matching, self._comparison, self._changes = matching, comparison, changes
        self.taken: set[Change] = set()

    @cached_property
    def _groups(self) -> list[tuple[str, list[Change]]]:
        """Each with all its words, which rule out most renames at a glance."""
        alike: defaultdict[Hashable, list[Change]] = defaultdict(list)
        for change in self.rest():
            alike[change.field, change.values].append(change)
        return [(self._words_of(changes[0]), changes) for changes in alike.values()]

    def _words_of(self, change: Change) -> str:
        return " ".join(
            [f"{path} {old} {new}" for path, old, new, _ in self._comparison.wordings(change)]
        ).lower()

    def take_spellings(self, words: _Words) -> list[FieldChange]:
        """The changes that only put one word for the other."""
        before, after = self._matching.fingerprints_with(blurring(words))
        old_word, new_word, found = readable(words[OLD]).lower(), readable(words[NEW]).lower(), []
        for text, changes in self._groups:
            if old_word in text or new_word in text:
                (old, new), field, _ = changes[0]
                if before.of_field(old, field) == after.of_field(new, field):
                    found += [each for each in changes if each not in self.taken]
        self.taken.update(found)
        return self._comparison.grouped(found)

    def rest(self) -> list[Change]:
        return [each for each in self._changes if each not in self.taken]


def _renamed_fields(
    matching: Matching, changes: list[Change]
) -> list[tuple[_Words, list[Change], list[Change]]]:
    """A field is renamed if the very records that lose it gain another, with the same values."""
    lost, gained = defaultdict(list), defaultdict(list)
    for change in changes:
        if change.pair[NEW].get(change.field) is None:
            lost[change.field].append(change)
        elif change.pair[OLD].get(change.field) is None:
            gained[change.field].append(change)

    def content(side: int, own: list[Change]) -> Hashable:
        return tuple(
            [(pair, matching.fingerprints[side].of_field(pair[side], field)) for pair, field, _ in own]
        )

    renamed, _, _ = pair_off(
        [*lost], [*gained], lambda field: content(OLD, lost[field]), lambda field: content(NEW, gained[field])
    )
    return [((old, new), lost[old], gained[new]) for old, new in renamed]


def _glob(names: list[str]) -> str:
    """What the names all start and end with."""
    if len(names) == 1:
        return names[0]
    start = names[0][: shared_length(min(names), max(names))]
    ends = [name[len(start) :][::-1] for name in names]
    return f"{start}*{ends[0][: shared_length(min(ends), max(ends))][::-1]}"
