"""The site's data, in parts small enough to load at once. `assets/pages.js` reads them.

A place is a file's number and a line. Each part is made apart from the others, so any core can make it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

from wavesmith.explore.index.outline import NOWHERE, Symbol
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.site.places import Places
from wavesmith.explore.tools.site.records import RecordParts
from wavesmith.memo import Memo
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Class, lineage

_T = TypeVar("_T")

_PART_SIZE = 256
_SEARCHED_KINDS = ("class", "multiclass", "field", "variable", "type")


def data_parts(tree: Tree, places: Places) -> dict[str, Callable[[], object]]:
    """By its name, what makes each part."""
    data = _SiteData(tree, places)
    return {
        **_numbered("records", data.record_names, RecordParts(tree, places).part),
        **_numbered("symbols", range(len(tree.index.symbol_names)), data.symbols),
        **_numbered("statements", range(len(tree.index.statement_names)), data.statements),
        "site": data.overview,
        "names": data.searched_names,
    }


def _numbered(
    kind: str, subjects: Sequence[_T], make: Callable[[Sequence[_T]], object]
) -> dict[str, Callable[[], object]]:
    return {
        f"{kind}-{start // _PART_SIZE}": partial(make, subjects[start : start + _PART_SIZE])
        for start in range(0, len(subjects), _PART_SIZE)
    }


class _SiteData:
    def __init__(self, tree: Tree, places: Places) -> None:
        self._tree, self._index, self._places = tree, tree.index, places
        records = zip(tree.names, tree.database.parents(), tree.index.is_temporary, strict=True)
        self._parents = {name: parents for name, parents, is_temporary in records if not is_temporary}
        # In the order in which JavaScript compares strings.
        self.record_names = sorted(self._parents, key=lambda name: readable(name).encode("utf-16-be"))

    @cached_property
    def _instances(self) -> dict[str, list[str]]:
        instances = defaultdict(list)
        lineages: Memo[tuple[Class, ...], set[str]] = Memo(lambda parents: set(lineage(parents)))
        for name, parents in zip(map(readable, self._parents), self._parents.values(), strict=True):
            for class_name in lineages[parents]:
                instances[class_name].append(name)
        return instances

    def overview(self) -> dict[str, Any]:
        return {
            "partSize": _PART_SIZE,
            "files": [*zip(self._places.labels, self._places.pages, strict=True)],
            "firstNames": [*map(readable, self.record_names[::_PART_SIZE])],
            "counts": {
                "records": len(self.record_names),
                "instructions": len(self._instances["Instruction"]),
                "classes": len(self._tree.database.classes),
            },
        }

    def searched_names(self) -> dict[str, Any]:
        names, instructions = [*map(readable, self.record_names)], set(self._instances["Instruction"])
        return {
            "records": names,
            "isInstruction": "".join(["1" if name in instructions else "0" for name in names]),
            "symbols": [
                (readable(each.full_name), each.kind, each.number)
                for each in self._index.symbols()
                if each.kind in _SEARCHED_KINDS and each.until == NOWHERE
            ],
        }

    def symbols(self, numbers: Sequence[int]) -> list[dict[str, Any]]:
        return [self._symbol(self._index.symbol(number)) for number in numbers]

    def _symbol(self, symbol: Symbol) -> dict[str, Any]:
        roles = {self._places.of(use.at): use.role for use in self._index.references_to(symbol.number)}
        entry: dict[str, Any] = {
            "name": readable(symbol.full_name),
            "kind": symbol.kind,
            "type": symbol.type,
            "at": self._places.of(symbol.at),
            "uses": [(place, str(role), self._places.line_at(place)) for place, role in roles.items()],
        }
        if symbol.kind == "class":
            derived = self._tree.subclasses.get(symbol.name, ())
            entry["derived"] = [(name, self._index.global_symbol(name, "class")) for name in derived]
            entry["records"] = self._instances[symbol.name]
        return entry

    def statements(self, numbers: Sequence[int]) -> list[dict[str, Any] | None]:
        """Those that make no record have no page."""
        return [
            {"text": self._places.head_of(each.number), "at": self._places.of(each.first), "records": names}
            if (names := self._tree.names_of(self._index.products(each)))
            else None
            for each in map(self._index.statement, numbers)
        ]
