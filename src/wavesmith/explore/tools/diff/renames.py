"""Renames of records and of fields, each with the changed values that it explains."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from wavesmith.diagnostics import Location
from wavesmith.explore.display import shared_length
from wavesmith.explore.tools.diff.changes import Change, FieldChange, field_changes, field_meaning
from wavesmith.explore.tools.diff.edits import pair_off
from wavesmith.explore.tools.diff.matching import Matching, Pair, blurring, stems
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import readable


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


def find_renames(matching: Matching, changes: list[Change]) -> tuple[list[Rename], list[Change]]:
    """The renames, and the changes that none of them explains."""
    renames, tree = [], matching.trees[1]
    groups: defaultdict[tuple[str, str], list[Pair]] = defaultdict(list)
    for old, new in matching.renamed:
        groups[stems(old.name, new.name)].append((old, new))
    for words, pairs in groups.items():
        spelled, changes = _spelling_out(matching, words, changes)
        names = {readable(old.name): readable(new.name) for old, new in pairs}
        holders = {row for _, new in pairs for row in tree.index.holders(tree.rows[new.name])}
        location = tree.location(places(pairs[0][1].trail)[-1])
        globs = _glob([*names]), _glob([*names.values()])
        renames.append(Rename("record", *globs, location, names, len(holders), spelled, bool(spelled)))
    for words, pairs in list(_renamed_fields(matching, changes)):
        own = set(pairs)
        changes = [each for each in changes if not (each.field in words and each.pair in own)]
        spelled, changes = _spelling_out(matching, words, changes)
        location = tree.location(matching.writes[1].of(pairs[0][1], words[1])[0].item.at)
        renames.append(Rename("field", *words, location, {}, len(pairs), spelled, changes_meaning=True))
    return renames, changes


def _spelling_out(
    matching: Matching, words: tuple[str, str], changes: list[Change]
) -> tuple[list[FieldChange], list[Change]]:
    """The changes that only put one word for the other, and the rest."""
    before, after = matching.meanings_with(blurring(words))
    explained, rest = list[Change](), list[Change]()
    for change in changes:
        (old, new), field, _ = change
        is_explained = field_meaning(before, old, field) == field_meaning(after, new, field)
        (explained if is_explained else rest).append(change)
    return field_changes(matching, explained), rest


def _renamed_fields(
    matching: Matching, changes: list[Change]
) -> Iterator[tuple[tuple[str, str], list[Pair]]]:
    """A field is renamed if the very records that lose it gain another, with the same values."""
    lost: defaultdict[str, list[tuple[Pair, Hashable]]] = defaultdict(list)
    gained: defaultdict[str, list[tuple[Pair, Hashable]]] = defaultdict(list)
    for pair, field, _ in changes:
        for side, fields in enumerate((lost, gained)):
            if pair[1 - side].get(field) is None:
                fields[field].append((pair, field_meaning(matching.meanings[side], pair[side], field)))
    renamed, _, _ = pair_off([*lost], [*gained], lambda old: tuple(lost[old]), lambda new: tuple(gained[new]))
    return ((words, [pair for pair, _ in lost[words[0]]]) for words in renamed)


def _glob(names: list[str]) -> str:
    """What the names all start and end with."""
    if len(names) == 1:
        return names[0]
    start = names[0][: shared_length(min(names), max(names))]
    ends = [name[len(start) :][::-1] for name in names]
    return f"{start}*{ends[0][: shared_length(min(ends), max(ends))][::-1]}"
