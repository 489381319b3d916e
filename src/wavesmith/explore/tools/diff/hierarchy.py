"""Changes to the classes of a tree, apart from what they do to values."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import pair_off
from wavesmith.memo import Memo
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Class, lineage
from wavesmith.tablegen.values import Def


class ClassChange(NamedTuple):
    """`kind` is added, removed, renamed, parents, gained or lost; the last two list their `records`."""

    kind: str
    name: str
    summary: str
    records: list[str]
    changes_meaning: bool = False


def _record_counts(tree: Tree) -> Counter[str]:
    counts = Counter[str]()
    for parents, count in Counter(tree.database.parents()).items():
        counts.update(dict.fromkeys(lineage(parents), count))
    return counts


def counted_classes(old: Tree, new: Tree) -> set[str]:
    """The classes that a back end could ask for in both trees, so that being in one is part of a meaning.

    A class that brings fields and has lost all its records was folded away, even if its text was left behind.
    """
    emptied = _record_counts(old).keys() - _record_counts(new).keys()
    folded = {
        name
        for name in emptied
        if old.index.class_statement(name).items or old.database.classes[name].parents
    }
    return (old.database.classes.keys() & new.database.classes.keys()) - folded


def class_changes(
    old: Tree, new: Tree, pairs: Iterable[tuple[Def, Def]], counted: set[str]
) -> list[ClassChange]:
    before, after = old.database.classes, new.database.classes
    members = _changed_members(pairs)
    renamed, removed, added = pair_off(
        [name for name in before if name not in after],
        [name for name in after if name not in before],
        _definitions(old),
        _definitions(new),
    )
    new_names = dict(renamed)
    changes = [ClassChange("renamed", to, f"class {name} is renamed to {to}", []) for name, to in renamed]
    changes += [
        ClassChange("removed", name, f"class {name} is removed", members["lost", name]) for name in removed
    ]
    changes += [
        ClassChange("added", name, f"class {name} is added", members["gained", name]) for name in added
    ]
    for name in filter(after.__contains__, before):
        was = [new_names.get(each.name, each.name) for each in before[name].parents]
        now = [each.name for each in after[name].parents]
        if was != now:
            lists = [", ".join(each) or "nothing" for each in (now, was)]
            changes.append(
                ClassChange("parents", name, f"class {name} derives from {lists[0]}, not {lists[1]}", [])
            )
        for kind in ("lost", "gained"):
            if records := members.get((kind, name)):
                changes.append(
                    ClassChange(kind, name, f"class {name} {kind} records", records, name in counted)
                )
    return changes


def _definitions(tree: Tree) -> Callable[[str], Hashable]:
    """What a new name leaves alone in a class: the counts of parents and records, and the items' names."""
    counts = _record_counts(tree)

    def definition(name: str) -> Hashable:
        statement = tree.index.class_statement(name)
        return len(statement.parents), counts[name], *[item.name for item in statement.items]

    return definition


def _changed_members(pairs: Iterable[tuple[Def, Def]]) -> defaultdict[tuple[str, str], list[str]]:
    def differences(parents: tuple[tuple[Class, ...], tuple[Class, ...]]) -> list[tuple[str, str]]:
        was, now = set(lineage(parents[0])), set(lineage(parents[1]))
        return [*(("lost", name) for name in was - now), *(("gained", name) for name in now - was)]

    known, members = Memo(differences), defaultdict[tuple[str, str], list[str]](list)
    for before, after in pairs:
        for key in known[before.parents, after.parents]:
            members[key].append(readable(after.name))
    return members
