"""The result of an evaluation, whether it was just computed or read from the cache."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.source import SourceMap
from wavesmith.tablegen.typesystem import Class
from wavesmith.tablegen.values import Def


class Database:
    """`defs` is in the order of definition. `includes` maps each name that was included to its path.

    Classes are kept as their hierarchy and their printed form, which `class_text` gives on demand.
    """

    def __init__(
        self,
        root: str,
        includes: dict[str, str],
        source_map: SourceMap,
        classes: dict[str, Class],
        class_text: Callable[[str], str],
        defs: Mapping[str, Def],
        dumps: list[Problem],
    ) -> None:
        self.root = root
        self.includes = includes
        self.source_map = source_map
        self.classes = classes
        self.class_text = class_text
        self.defs = defs
        self.dumps = dumps
