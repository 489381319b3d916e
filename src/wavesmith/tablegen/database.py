"""The result of an evaluation, whether it was just computed or read from the cache."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import compress
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic
from wavesmith.memo import Memo
from wavesmith.tablegen.source import DISK, Files, SourceFile, SourceMap
from wavesmith.tablegen.typesystem import Class, lineage
from wavesmith.tablegen.values import Def

# Told now and then what part of the input is done.
Progress = Callable[[float], None] | None


class Request(NamedTuple):
    """What to evaluate. Classes are printed only on request, since their text can be vast.

    `search_path` lists every folder in which includes are looked for; "" is the working directory.
    """

    root: SourceFile
    search_path: list[str]
    defines: list[str]
    with_class_texts: bool = False
    files: Files = DISK


class Database(NamedTuple):
    """`defs` is in the order of definition, and `parents` gives their direct classes in that order.

    `includes` maps each name that was included to its path, and `texts` each path, the root's first, to
    what was read from it. `class_texts` gives the printed form of each class, if that was requested.
    """

    includes: dict[str, str]
    texts: dict[str, str]
    source_map: SourceMap
    classes: dict[str, Class]
    class_texts: Callable[[], dict[str, str]] | None
    defs: Mapping[str, Def]
    parents: Callable[[], Iterable[tuple[Class, ...]]]
    messages: list[Diagnostic]

    def instances(self, class_name: str) -> list[str]:
        """The names of the records that derive from a class, found without unpacking any."""
        is_wanted: Memo[tuple[Class, ...], bool] = Memo(lambda parents: class_name in lineage(parents))
        return list(compress(self.defs, map(is_wanted.__getitem__, self.parents())))
