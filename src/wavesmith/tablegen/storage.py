"""A `Database` as bytes, laid out so that reading one record unpacks only what that record needs.

Values are numbered, records first. Each table is cut into compressed pages, which are unpacked when a
row of theirs is first asked for.
"""

from __future__ import annotations

import marshal
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count, islice
from struct import Struct
from typing import Any

import zstandard

from wavesmith.diagnostics import Diagnostic, Location
from wavesmith.memo import Memo
from wavesmith.tablegen.database import Database
from wavesmith.tablegen.source import SourceFile, SourceMap
from wavesmith.tablegen.typesystem import BIT, STRING, UNTYPED, Class, Shape, Type
from wavesmith.tablegen.values import (
    ONE,
    SYMBOLIC,
    UNSET,
    ZERO,
    BitOf,
    Bits,
    Dag,
    Def,
    Int,
    List,
    Speller,
    String,
    Value,
    Variable,
    text_around_records,
)

_ROWS_IN_A_PAGE = 256
_WITHOUT_SHARING = 2  # the last version of `marshal` that does not look for objects that it has met before
_CONSTANTS = (UNSET, ZERO, ONE)


def paged(rows: Iterable[Any]) -> list[bytes]:
    compress, remaining, pages = zstandard.ZstdCompressor(level=1).compress, iter(rows), []
    while page := list(islice(remaining, _ROWS_IN_A_PAGE)):
        pages.append(compress(marshal.dumps(page, _WITHOUT_SHARING)))
    return pages


class Table:
    """The rows that were given to `paged`."""

    def __init__(self, pages: list[bytes]) -> None:
        self._pages: Memo[int, list[Any]] = Memo(
            lambda page: marshal.loads(zstandard.decompress(pages[page]))
        )

    def __getitem__(self, row: int) -> Any:
        return self._pages[row // _ROWS_IN_A_PAGE][row % _ROWS_IN_A_PAGE]


class _Packer:
    """A value is numbered when it is first mentioned, and gets its row later, so nothing here recurses."""

    def __init__(self, defs: list[Def]) -> None:
        self._numbers: defaultdict[Value, int] = defaultdict(count().__next__)
        self._number = self._numbers.__getitem__
        self._formats: Memo[int, Callable[..., bytes]] = Memo(lambda length: Struct(f"{length}I").pack)
        self._packed([*defs, *_CONSTANTS])
        self._done = len(self._numbers)
        self.shapes: defaultdict[Shape, int] = defaultdict(count().__next__)

    def _packed(self, values: Sequence[Value]) -> bytes:
        return self._formats[len(values)](*map(self._number, values))

    def record_row(self, record: Def) -> tuple[Any, ...]:
        turns = record.turns and [(at, self._number(item)) for at, item in record.turns]
        return (
            self.shapes[record.shape],
            self._packed(record.values),
            record.trail,
            record.is_anonymous,
            record.given_names,
            turns,
        )

    def value_rows(self) -> Iterator[tuple[Any, ...]]:
        """Those of all values mentioned so far, and of their parts."""
        while new := list(islice(reversed(self._numbers), len(self._numbers) - self._done)):
            self._done += len(new)
            yield from map(self._value_row, reversed(new))

    def _value_row(self, value: Value) -> tuple[Any, ...]:
        if type(value) is String:
            return "string", value.text, value.is_code
        if type(value) is Dag:
            return "dag", self._number(value.operator), value.name, self._packed(value.args), value.names
        if type(value) is List:
            return "list", self._packed(value.items)
        if type(value) is Bits:
            return "bits", self._packed(value.bits), value.number
        if type(value) is Int:
            return "int", value.number
        if type(value) is BitOf:
            return "bit", self._number(value.source), value.index
        if type(value) is Variable:
            return "variable", value.name, value.type.name
        pieces, records = text_around_records(value)
        return "expression", pieces, self._packed(records)


def to_bytes(database: Database) -> bytes:
    defs = list(database.defs.values())
    packer = _Packer(defs)
    parents: defaultdict[tuple[Class, ...], int] = defaultdict(count().__next__)
    # Each entry may number things that a later one lists.
    stored = {
        "names": list(database.defs),
        "parents of defs": array("I", map(parents.__getitem__, database.parents())).tobytes(),
        "parents": [_names(each) for each in parents],
        "classes": {name: _names(each.parents) for name, each in database.classes.items()},
        "class texts": database.class_texts and zstandard.compress(marshal.dumps(database.class_texts()), 1),
        "records": paged(map(packer.record_row, defs)),
        "values": paged(packer.value_rows()),
        "shapes": paged(
            [(name, type.name, mark) for name, type, mark in each.fields] for each in packer.shapes
        ),
        "messages": [_diagnostic_row(message) for message in database.messages],
        "source map": _source_map_rows(database.source_map),
    }
    return marshal.dumps(stored, _WITHOUT_SHARING)


def _names(classes: tuple[Class, ...]) -> list[str]:
    return [each.name for each in classes]


def _source_map_rows(source_map: SourceMap) -> list[tuple[int, str, int, int]]:
    pairs = zip(source_map.first_tokens, source_map.stretches, strict=True)
    return [(first, file.path, start, end) for first, (file, start, end) in pairs]


def _diagnostic_row(diagnostic: Diagnostic) -> tuple[Any, ...]:
    at = diagnostic.location
    place = at and (at.file, at.line, at.column, at.text, at.length)
    return (
        diagnostic.message,
        place,
        [_diagnostic_row(note) for note in diagnostic.notes],
        diagnostic.severity,
    )


def _diagnostic(message: str, place: Any, notes: list[Any], severity: str) -> Diagnostic:
    return Diagnostic(
        message, place and Location(*place), tuple([_diagnostic(*row) for row in notes]), severity
    )


def from_bytes(data: bytes, includes: dict[str, str], texts: dict[str, str]) -> Database:
    stored = marshal.loads(data)
    classes = {name: Class(name) for name in stored["classes"]}
    for name, parents in stored["classes"].items():
        classes[name].parents = tuple([classes[parent] for parent in parents])
    files = {path: SourceFile(path, text) for path, text in texts.items()}
    source_map = SourceMap()
    for first, path, start, end in stored["source map"]:
        source_map.add(first, files[path], start, end)
    packed_texts = stored["class texts"]
    class_texts = (lambda: marshal.loads(zstandard.decompress(packed_texts))) if packed_texts else None
    messages = [_diagnostic(*row) for row in stored["messages"]]
    defs = _StoredDefs(stored, classes)
    return Database(includes, texts, source_map, classes, class_texts, defs, defs.parents, messages)


class _Printed(Value):
    """An expression that never became known, of which only the text and the records in it are kept."""

    __slots__ = ("_pieces", "_records")

    def __init__(self, pieces: list[str], records: tuple[Value, ...]) -> None:
        super().__init__(UNTYPED, SYMBOLIC)
        self._pieces, self._records = pieces, records

    def spelled(self, text: Speller) -> str:
        names = [*map(text, self._records), ""]
        return "".join([piece + name for piece, name in zip(self._pieces, names, strict=True)])


class _StoredDef(Def):
    """Its fields are unpacked when one of them is first read."""

    __slots__ = ("_row", "_store")

    def __init__(self, store: _StoredDefs, row: int, name: str, parents: tuple[Class, ...]) -> None:
        Value.__init__(self, UNTYPED)
        self._store, self._row, self.name, self.parents = store, row, name, parents

    def __getattr__(self, name: str) -> Any:
        if name in Def.__slots__:
            self._store.unpack(self, self._row)
        return object.__getattribute__(self, name)


class _StoredDefs(Mapping[str, Def]):
    def __init__(self, stored: dict[str, Any], classes: dict[str, Class]) -> None:
        self._names: list[str] = stored["names"]
        self._rows = {name: row for row, name in enumerate(self._names)}
        self._parents = [tuple([classes[name] for name in names]) for names in stored["parents"]]
        self._parents_of_defs = array("I", stored["parents of defs"])
        self._records, self._value_rows = Table(stored["records"]), Table(stored["values"])
        self._values = Memo(self._value)
        self._values.update(enumerate(_CONSTANTS, len(self._names)))
        self._types = Memo(Type)
        self._types.update({BIT.name: BIT, STRING.name: STRING})
        shape_rows = Table(stored["shapes"])
        self._shapes: Memo[int, Shape] = Memo(
            lambda row: Shape([(name, self._types[type], mark) for name, type, mark in shape_rows[row]])
        )

    def __getitem__(self, name: str) -> Def:
        record = self._values[self._rows[name]]
        assert isinstance(record, Def)
        return record

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, name: object) -> bool:
        return name in self._rows

    def parents(self) -> Iterator[tuple[Class, ...]]:
        return map(self._parents.__getitem__, self._parents_of_defs)

    def unpack(self, record: Def, row: int) -> None:
        shape, values, record.trail, record.is_anonymous, record.given_names, turns = self._records[row]
        record.turns = tuple([(at, self._values[item]) for at, item in turns]) if turns else ()
        record.shape, record.values = self._shapes[shape], list(self._unpacked(values))

    def _unpacked(self, numbers: bytes) -> tuple[Value, ...]:
        return tuple(map(self._values.__getitem__, array("I", numbers)))

    def _value(self, number: int) -> Value:
        if number < len(self._names):
            return _StoredDef(self, number, self._names[number], self._parents[self._parents_of_defs[number]])
        match self._value_rows[number - len(self._names) - len(_CONSTANTS)]:
            case "string", text, is_code:
                return String(text, is_code)
            case "dag", operator, name, args, names:
                return Dag(self._values[operator], name, self._unpacked(args), names)
            case "list", items:
                return List(self._unpacked(items), UNTYPED.list_of())
            case "bits", bits, known:
                return Bits.restored(self._unpacked(bits), known)
            case "int", known:
                return Int(UNTYPED, 0, known)
            case "bit", source, index:
                return BitOf(self._values[source], index)
            case "variable", name, type:
                return Variable(name, self._types[type])
            case row:
                return _Printed(row[1], self._unpacked(row[2]))
