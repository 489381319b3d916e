"""Which record of the new tree each record of the old one became.

Named records go by their names, and those left over are renamed, removed or added. Anonymous records from a
`def` go by their meaning, and those left over by the statement that made them. `Class<...>` values are not
matched: they count only as parts of the records that hold them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from itertools import compress

from wavesmith.explore.model.assignments import Writes
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.diff.edits import EditedSource, edited_sources, pair_off
from wavesmith.explore.tools.diff.hierarchy import counted_classes
from wavesmith.explore.tools.diff.meanings import Meanings, is_anonymous, new_numbering, unnumbered
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.values import Def

Pair = tuple[Def, Def]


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
    return lambda text: pattern.sub("\0", unnumbered(text))


class Matching:
    """`pairs` holds all records that are in both trees, `renamed` too, in the order of the new one."""

    def __init__(self, old: Tree, new: Tree) -> None:
        self.trees = old, new
        self.writes = Writes(old.index), Writes(new.index)
        self.counted_classes = counted_classes(old, new)
        before, after = old.database.defs, new.database.defs
        self.pairs = [
            (before[name], after[name]) for name in after if name in before and not is_anonymous(name)
        ]
        self.removed = [before[name] for name in before if name not in after and not is_anonymous(name)]
        self.added = [after[name] for name in after if name not in before and not is_anonymous(name)]
        self.renamed: list[Pair] = []
        if self.removed and self.added:
            self._find_renames()
        self.meanings = self.meanings_with(unnumbered)
        self._match_anonymous()
        self.pairs = sorted(self.pairs + self.renamed, key=lambda pair: new.rows[pair[1].name])

    @cached_property
    def sources(self) -> tuple[EditedSource, EditedSource]:
        return edited_sources(*self.trees)

    def meanings_with(self, text_of: Callable[[str], str]) -> tuple[Meanings, Meanings]:
        """For the old tree and the new, with renamed records under their new names."""
        numbering, names = new_numbering(), {old.name: new.name for old, new in self.renamed}
        return (
            Meanings(numbering, self.counted_classes, lambda name: names.get(name, name), text_of),
            Meanings(numbering, self.counted_classes, str, text_of),
        )

    def _origin(self, side: int, record: Def) -> Hashable:
        """Equal for the records that the same statements made in the same turn of their loops."""
        counterparts = self.sources[side].counterparts
        statements = [
            statement for statement in self.writes[side].statements(record) if statement.kind != "multiclass"
        ]
        numbers = tuple([counterparts.get(statement.first) for statement in statements])
        return None if None in numbers else (numbers, *[unnumbered(str(value)) for _, value in record.turns])

    def _find_renames(self) -> None:
        """A rename keeps the statements or else the values. It may show in strings that spell the name."""
        unsettled = {each.name for each in (*self.removed, *self.added)}
        numbering = new_numbering()

        def blurred(words: Iterable[str]) -> Meanings:
            return Meanings(
                numbering,
                self.counted_classes,
                lambda name: "" if name in unsettled else name,
                blurring(words),
            )

        exact, by_stems = blurred([]), Memo[tuple[str, str], Meanings](blurred)

        def is_rename(old: Def, new: Def) -> bool:
            meanings = by_stems[stems(old.name, new.name)]
            return meanings.fields(old) == meanings.fields(new) or self._has_same_holders(old, new)

        pairs, self.removed, self.added = pair_off(
            self.removed, self.added, lambda each: self._origin(0, each), lambda each: self._origin(1, each)
        )
        for old, new in pairs:
            if is_rename(old, new):
                self.renamed.append((old, new))
            else:
                self.removed.append(old)
                self.added.append(new)

        def content(record: Def) -> Hashable:
            return exact.classes[record.parents], exact.fields(record)

        pairs, self.removed, self.added = pair_off(self.removed, self.added, content, content)
        self.renamed += pairs

    def _has_same_holders(self, *records: Def) -> bool:
        before, after = [
            sorted([unnumbered(tree.names[row]) for row in tree.index.holders(tree.rows[record.name])])
            for tree, record in zip(self.trees, records, strict=True)
        ]
        return bool(before) and before == after

    def _match_anonymous(self) -> None:
        gone, come = [
            [
                tree.database.defs[name]
                for name in compress(tree.names, tree.index.is_from_def)
                if is_anonymous(name)
            ]
            for tree in self.trees
        ]
        same, gone, come = pair_off(gone, come, self.meanings[0].of, self.meanings[1].of)
        edited, gone, come = pair_off(
            gone, come, lambda each: self._origin(0, each), lambda each: self._origin(1, each)
        )
        self.pairs += same + edited
        self.removed += gone
        self.added += come
