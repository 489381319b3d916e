"""The result of an evaluation, whether it was just computed or read from the cache."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic
from wavesmith.tablegen.source import SourceFile, SourceMap
from wavesmith.tablegen.typesystem import Class
from wavesmith.tablegen.values import Def


class Request(NamedTuple):
    """What to evaluate. Classes are printed only on request, since their text can be vast."""

    root: SourceFile
    include_dirs: list[str]
    defines: list[str]
    with_class_texts: bool = False


class Database(NamedTuple):
    """`defs` is in the order of definition.

    `includes` maps each name that was included to its path, and `texts` each path, the root's first, to
    what was read from it. `class_texts` gives the printed form of each class, if that was requested.
    """

    includes: dict[str, str]
    texts: dict[str, str]
    source_map: SourceMap
    classes: dict[str, Class]
    class_texts: Callable[[], dict[str, str]] | None
    defs: Mapping[str, Def]
    messages: list[Diagnostic]
