"""Which record of the new tree each record of the old one became.

Records with equal fingerprints are set aside unread. Of the rest, named records go by their names, and those
left over are renamed, removed or added. Anonymous records from a `def` go by their meaning, and those left
over by the statement that made them. `Class<...>` values count only as parts of the records that hold them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial
from operator import attrgetter

from wavesmith.explore.model.assignments import Writes
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import pair_off
from wavesmith.explore.tools.diff.edits import EditedSource, edited_sources
from wavesmith.explore.tools.diff.fingerprints import (
    NUMBERED,
    Fingerprints,
    is_anonymous,
    record_fingerprints,
    without_own_numbers,
)
from wavesmith.explore.tools.diff.hierarchy import counted_classes
from wavesmith.memo import Memo
from wavesmith.tablegen.values import Def

Pair = tuple[Def, Def]
OLD, NEW = 0, 1


def stems(old: str, new: str) -> tuple[str, str]:
    """Two names without the words that both start and end with, but with at least one word each."""
    before, after = old.split("_"), new.split("_")
    for end in (0, -1):
        while min(len(before), len(after)) > 1 and before[end] == after[end]:
            del before[end], after[end]
    return "_".join(before), "_".join(after)


def blurring(words: Iterable[str]) -> Callable[[str], str]:
    """What makes texts equal if they differ only in these words, in any case."""
    longest_first = sorted(filter(None, set(words)), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, longest_first)) or "(?!)", re.IGNORECASE)
    return lambda text: pattern.sub("\0", text)


def _unnumbered(text: str) -> str:
    """It takes users' numbers too, so it may suggest which records to compare, but never compare them."""
    return NUMBERED.sub("anonymous_", text)


class Matching:
    """`pairs` holds the records of both trees that may have changed, `renamed` too, in the new tree's order.

    `trees`, `writes`, `sources` and `fingerprints` each have the `OLD` side and the `NEW` one.
    """

    def __init__(self, old: Tree, new: Tree) -> None:
        self.trees = old, new
        self.writes = Writes(old.index), Writes(new.index)
        self.counted_classes = counted_classes(old, new)
        (gone, gone_anonymous), (come, come_anonymous) = _differing_records(old, new)
        self.pairs, self.removed, self.added = pair_off(gone, come, attrgetter("name"))
        self.renamed: list[Pair] = []
        if self.removed and self.added:
            self._find_renames()
        self.fingerprints = self.fingerprints_with(str)
        self._match_anonymous(gone_anonymous, come_anonymous)
        self.pairs = sorted(self.pairs + self.renamed, key=lambda pair: new.rows[pair[NEW].name])

    @cached_property
    def sources(self) -> tuple[EditedSource, EditedSource]:
        return edited_sources(*self.trees)

    @cached_property
    def _new_names(self) -> dict[str, str]:
        return {old.name: new.name for old, new in self.renamed}

    def fingerprints_with(self, text_of: Callable[[str], str]) -> tuple[Fingerprints, Fingerprints]:
        """With renamed records under their new names."""
        return (
            Fingerprints(self.counted_classes, lambda name: self._new_names.get(name, name), text_of),
            Fingerprints(self.counted_classes, str, text_of),
        )

    def _origin(self, side: int, record: Def) -> Hashable:
        """Equal for the records that the same statements made in the same turn of their loops."""
        makers = [each for each in self.writes[side].statements(record) if each.kind != "multiclass"]
        identities = tuple([self.sources[side].identity(each.first) for each in makers])
        if None in identities:
            return None
        name = is_anonymous(record) and without_own_numbers(record.name, record)
        return identities, name, *[_unnumbered(str(value)) for _, value in record.turns]

    def _pair_by_origin(self, gone: list[Def], come: list[Def]) -> tuple[list[Pair], list[Def], list[Def]]:
        return pair_off(gone, come, partial(self._origin, OLD), partial(self._origin, NEW))

    def _find_renames(self) -> None:
        """A rename keeps the statements or else the values. It may show in strings that spell the name."""
        unsettled = {each.name for each in (*self.removed, *self.added)}

        def blurred(words: Iterable[str]) -> Fingerprints:
            return Fingerprints(
                self.counted_classes, lambda name: "" if name in unsettled else name, blurring(words)
            )

        exact, by_stems = blurred([]), Memo[tuple[str, str], Fingerprints](blurred)

        def is_rename(old: Def, new: Def) -> bool:
            if exact.of_fields(old) == exact.of_fields(new) or self._has_same_holders(old, new):
                return True
            loose = by_stems[stems(old.name, new.name)]
            return loose.of_fields(old) == loose.of_fields(new)

        pairs, self.removed, self.added = self._pair_by_origin(self.removed, self.added)
        for old, new in pairs:
            if is_rename(old, new):
                self.renamed.append((old, new))
            else:
                self.removed.append(old)
                self.added.append(new)
        pairs, self.removed, self.added = pair_off(self.removed, self.added, exact.of_content)
        self.renamed += pairs

    def _has_same_holders(self, *records: Def) -> bool:
        before, after = [
            sorted([_unnumbered(tree.names[row]) for row in tree.index.holders(tree.rows[record.name])])
            for tree, record in zip(self.trees, records, strict=True)
        ]
        return bool(before) and before == after

    def _match_anonymous(self, gone: list[Def], come: list[Def]) -> None:
        same, gone, come = pair_off(gone, come, *[each.__getitem__ for each in self.fingerprints])
        edited, gone, come = self._pair_by_origin(gone, come)
        self.pairs += same + edited
        self.removed += gone
        self.added += come


def _differing_records(old: Tree, new: Tree) -> list[tuple[list[Def], list[Def]]]:
    """For each tree, the named and the anonymous records that the other has nothing equal to."""
    before, after = record_fingerprints(old), record_fingerprints(new)
    _, *left = pair_off([*before], [*after], before.__getitem__, after.__getitem__)
    return [
        (
            [tree.database.defs[name] for name in names if not is_anonymous(tree.database.defs[name])],
            [tree.database.defs[name] for name in names if is_anonymous(tree.database.defs[name])],
        )
        for tree, names in zip((old, new), left, strict=True)
    ]
