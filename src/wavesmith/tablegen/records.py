"""Records as users of the API see them: read-only views that give Python values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from wavesmith.diagnostics import Diagnostic, Location
from wavesmith.memo import Memo
from wavesmith.tablegen import values
from wavesmith.tablegen.database import Database
from wavesmith.tablegen.printing.text import record_text
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.source import as_source, readable
from wavesmith.tablegen.typesystem import BIT, Class, lineage


class BitRef(NamedTuple):
    """A bit that stands for a bit of another field, as an encoding's bits do for its operands."""

    field: str
    index: int  # type: ignore[assignment]


class Unresolved(NamedTuple):
    """An expression whose value never became known, as a `field` may hold."""

    text: str


class Bits(tuple[int | BitRef | Unresolved | None, ...]):
    """Bits that are not all known, from bit 0 upward. Each is 0, 1, None for `?`, or a `BitRef`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Bits({list(self)})"


class Dag:
    """`(operator:$name args[0]:$names[0], ...)`. Iterating gives each argument with its name."""

    __slots__ = ("_source", "args", "name", "names", "operator")

    def __init__(self, source: values.Dag, records: Records) -> None:
        self._source = source
        self.operator: Any = records._python(source.operator)
        self.name = source.name
        self.args: tuple[Any, ...] = tuple([records._python(arg) for arg in source.args])
        self.names = source.names

    def __iter__(self) -> Iterator[tuple[Any, str | None]]:
        return zip(self.args, self.names, strict=True)

    def __getitem__(self, key: int | str) -> Any:
        """An argument, by its position or its name."""
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"{self} has no argument named '{key}'")
        return self.args[self.names.index(key) if isinstance(key, str) else key]

    def walk(self) -> Iterator[Dag]:
        """This dag and all that are nested in its arguments, each before its own."""
        yield self
        for arg in self.args:
            if isinstance(arg, Dag):
                yield from arg.walk()

    def __str__(self) -> str:
        return readable(str(self._source))

    def __repr__(self) -> str:
        return f"<Dag {self}>"


class Record:
    """One `def`. There is one such object for it, so records compare and hash by identity."""

    __slots__ = ("_records", "_source", "name")

    def __init__(self, source: values.Def, records: Records) -> None:
        self._source = source
        self._records = records
        self.name = readable(source.name)

    def __getitem__(self, field: str) -> Any:
        source = self._source
        try:
            value = source.values[source.shape.index[field]]
        except KeyError:
            raise KeyError(f"'{self.name}' has no field '{field}'") from None
        if type(value) is values.List:
            return self._records._python(value)
        return self._records._immutable[value]

    def __contains__(self, field: object) -> bool:
        return field in self._source.shape.index

    def __iter__(self) -> Iterator[str]:
        return iter(self._source.shape.index)

    def get(self, field: str, default: Any = None) -> Any:
        """`default` stands in for a field that is missing, not for one that is `?`."""
        return self[field] if field in self._source.shape.index else default

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self)

    def items(self) -> Iterator[tuple[str, Any]]:
        return ((field, self[field]) for field in self)

    def type_of(self, field: str) -> str:
        """The declared type, such as `bits<32>` or `list<Register>`."""
        shape = self._source.shape
        return shape.types[shape.index[field]].name

    @property
    def is_anonymous(self) -> bool:
        return self._source.is_anonymous

    @property
    def classes(self) -> tuple[str, ...]:
        """All classes that it derives from, each after its own parents."""
        return tuple(self._records._lineages[self._source.parents])

    def is_a(self, class_name: str) -> bool:
        return class_name in self._records._lineages[self._source.parents]

    @property
    def location(self) -> Location:
        return self._records._database.source_map.location(self._source.trail[0])

    @property
    def locations(self) -> list[Location]:
        """The `def`, then each `defm` that led to it, outward."""
        return [self._records._database.source_map.location(place) for place in places(self._source.trail)]

    def text(self) -> str:
        """The record as `--print-records` shows it."""
        return readable(f"def {record_text(self._source)}")

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Record {self.name}>"


class Records(Mapping[str, Record]):
    """All records of a file, by name, in the order of their definition."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._immutable: Memo[values.Value, Any] = Memo(self._convert)
        self._lineages: Memo[tuple[Class, ...], dict[str, None]] = Memo(
            lambda parents: dict.fromkeys(lineage(parents))
        )

    def __getitem__(self, name: str) -> Record:
        source = self._database.defs.get(as_source(name))
        if source is None:
            raise KeyError(f"there is no record named '{name}'")
        record: Record = self._immutable[source]
        return record

    def __iter__(self) -> Iterator[str]:
        return map(readable, self._database.defs)

    def __len__(self) -> int:
        return len(self._database.defs)

    def __repr__(self) -> str:
        return f"<Records: {len(self)} from {self.files[0]}>"

    @property
    def files(self) -> list[str]:
        """The paths of all files that were read, the root first."""
        return list(self._database.texts)

    @property
    def classes(self) -> list[str]:
        return list(self._database.classes)

    @property
    def messages(self) -> list[Diagnostic]:
        """What the `dump` statements said, and any warnings."""
        return list(self._database.messages)

    def instances(self, class_name: str) -> list[Record]:
        """The records that derive from a class, in the order of their definition."""
        if class_name not in self._database.classes:
            raise KeyError(f"there is no class named '{class_name}'")
        views, defs = self._immutable, self._database.defs
        return [views[defs[name]] for name in self._database.instances(class_name)]

    def _python(self, value: values.Value) -> Any:
        # Each reader gets its own list, which it may change.
        if isinstance(value, values.List):
            return [self._python(item) for item in value.items]
        return self._immutable[value]

    def _convert(self, value: values.Value) -> Any:
        if isinstance(value, values.Bits):
            if value.number is not None:
                return value.unsigned()
            return Bits(map(self._immutable.__getitem__, value.bits))
        if isinstance(value, values.String):
            return readable(value.text)
        if isinstance(value, values.Def):
            return Record(value, self)
        if isinstance(value, values.Dag):
            return Dag(value, self)
        if isinstance(value, values.BitOf) and isinstance(value.source, values.Variable):
            return BitRef(value.source.name, value.index)
        if isinstance(value, values.Variable) and value.type is BIT:
            return BitRef(value.name, 0)
        return Unresolved(readable(str(value))) if value.free else value.number
