"""The site's data, in parts small enough to load at once. `assets/pages.js` reads them.

A place is a file's number and a line. Within a part of the records, all that repeats is stored once, in
`shared`, and known by its position there. In a value's text, a record's name stands between two U+0001.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from typing import Any

from wavesmith.explore.display import bit_runs, shortened, shown
from wavesmith.explore.index.outline import Role, Statement, Symbol
from wavesmith.explore.model.assignments import Layer, Writes
from wavesmith.explore.model.backend_view import Reader, encoding_of
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.refs import selection_patterns
from wavesmith.explore.tools.show import head_text, statements_to
from wavesmith.explore.tools.site.places import Places
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Class, lineage
from wavesmith.tablegen.values import Def, Value

_PART_SIZE = 256
_MOST_HOLDERS = 40
_SEARCHED_KINDS = ("class", "multiclass", "field", "variable", "type")


def _linked(value: Value) -> str:
    return shown(value, lambda record: f"\1{record.name}\1")


class _Shared:
    def __init__(self) -> None:
        self.entries: list[Any] = []

    def numbering(self, describe: Callable[[Any], Any]) -> Callable[[Any], int]:
        def enter(key: Hashable) -> int:
            self.entries.append(describe(key))
            return len(self.entries) - 1

        return Memo(enter).__getitem__


class SiteData:
    def __init__(self, tree: Tree, places: Places) -> None:
        self._tree, self._index, self._places = tree, tree.index, places
        self._writes, self._reader = Writes(tree.index), Reader(tree)
        self._texts = Memo(_linked)
        self._heads: Memo[int, str] = Memo(
            lambda number: shortened(head_text(tree, tree.index.statement(number)), 300)
        )
        self._names = [*map(readable, tree.names)]
        self._symbols = {
            (each.kind, each.name): each.number for each in tree.index.symbols() if not each.owner
        }
        self._derived: dict[str, list[str]] = {}
        for name, each in tree.database.classes.items():
            for parent in each.parents:
                self._derived.setdefault(parent.name, []).append(name)
        self._instances: dict[str, list[str]] = {name: [] for name in tree.database.classes}
        lineages: Memo[tuple[Class, ...], set[str]] = Memo(lambda parents: set(lineage(parents)))
        for name, parents, is_temporary in zip(
            self._names, tree.database.parents(), tree.index.is_temporary, strict=True
        ):
            for class_name in () if is_temporary else lineages[parents]:
                self._instances[class_name].append(name)

    def parts(self) -> Iterator[tuple[str, Any]]:
        tree, index = self._tree, self._index
        kept = [
            name
            for name, is_temporary in zip(tree.names, index.is_temporary, strict=True)
            if not is_temporary
        ]
        # In the order in which JavaScript compares strings.
        kept.sort(key=lambda name: readable(name).encode("utf-16-be"))
        records = [tree.database.defs[name] for name in kept]
        symbols = [each for each in index.symbols() if each.kind in _SEARCHED_KINDS and each.until < 0]
        is_instruction = [self._reader.is_a(each, "Instruction") for each in records]
        yield (
            "site",
            {
                "partSize": _PART_SIZE,
                "files": [*zip(self._places.labels, self._places.pages, strict=True)],
                "firstNames": [*map(readable, kept[::_PART_SIZE])],
                "counts": {
                    "records": len(kept),
                    "instructions": sum(is_instruction),
                    "classes": len(tree.database.classes),
                },
            },
        )
        yield (
            "names",
            {
                "records": [*map(readable, kept)],
                "isInstruction": "".join(["01"[each] for each in is_instruction]),
                "symbols": [(readable(each.full_name), each.kind, each.number) for each in symbols],
            },
        )
        for number, start in enumerate(range(0, len(records), _PART_SIZE)):
            yield f"records-{number}", self._records(records[start : start + _PART_SIZE])
        yield from self._numbered("symbols", [*map(self._symbol, index.symbols())])
        yield from self._numbered("statements", [*map(self._statement, index.statements())])

    @staticmethod
    def _numbered(name: str, entries: list[Any]) -> Iterator[tuple[str, Any]]:
        for number, start in enumerate(range(0, len(entries), _PART_SIZE)):
            yield f"{name}-{number}", entries[start : start + _PART_SIZE]

    def _set_at(self, layer: Layer) -> dict[str, tuple[int, int]]:
        return {field: self._places.of(writes[-1].item.at) for field, writes in layer.items()}

    def _records(self, records: list[Def]) -> dict[str, Any]:
        shared, layers = _Shared(), dict[int, Layer]()
        value = shared.numbering(self._texts.__getitem__)
        shape = shared.numbering(lambda shape: [(name, type.name) for name, type, _ in shape.fields])
        classes = shared.numbering(
            lambda parents: [(name, self._symbols["class", name]) for name in dict.fromkeys(lineage(parents))]
        )
        step = shared.numbering(
            lambda key: (self._heads[key[0]], self._places.of(key[1]), key[2] and shown(key[2]))
        )
        set_at = shared.numbering(lambda key: self._set_at(layers[key]))
        bits = shared.numbering(bit_runs)
        entries = []
        for record in records:
            own_layers = {id(layer): layer for layer in self._writes.layers(record) if layer}
            layers |= own_layers
            holders = self._index.holders(self._tree.rows[record.name])
            steps = statements_to(self._tree, self._writes, record)
            entry = {
                "name": readable(record.name),
                "at": self._places.of(record.trail[0]),
                "classes": classes(record.parents),
                "steps": [step((statement.number, place, turn)) for statement, place, turn in steps],
                "shape": shape(record.shape),
                "values": [*map(value, record.values)],
                "setAt": [*map(set_at, own_layers)],
                "holders": (len(holders), [self._names[row] for row in holders[:_MOST_HOLDERS]]),
                "symbol": self._symbols.get(("record", record.name)),
            }
            if self._reader.is_a(record, "Instruction"):
                patterns = selection_patterns(self._tree, record)
                entry["bits"] = bits(encoding_of(record))
                entry["patterns"] = [(each.record, each.source) for each in patterns]
            entries.append(entry)
        return {"shared": shared.entries, "records": entries}

    def _symbol(self, symbol: Symbol) -> dict[str, Any]:
        uses = [use for use in self._index.uses_of(symbol.number) if use.role is not Role.DEFINITION]
        lines = {self._places.of(use.at): use for use in uses}
        entry: dict[str, Any] = {
            "name": readable(symbol.full_name),
            "kind": symbol.kind,
            "type": symbol.type,
            "at": self._places.of(symbol.at),
            "uses": [
                (at, str(use.role), shortened(self._tree.location(use.at).text, 120))
                for at, use in lines.items()
            ],
        }
        if symbol.kind == "class":
            derived = self._derived.get(symbol.name, ())
            entry["derived"] = [(name, self._symbols["class", name]) for name in derived]
            entry["records"] = self._instances.get(symbol.name)
        return entry

    def _statement(self, statement: Statement) -> dict[str, Any] | None:
        names = [self._names[row] for row in self._index.products(statement)]
        return (
            {"text": self._heads[statement.number], "at": self._places.of(statement.first), "records": names}
            if names
            else None
        )
