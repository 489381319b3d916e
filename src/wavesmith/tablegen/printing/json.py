"""`--dump-json`: records in version 1 of LLVM's JSON format, written one at a time.

The text of each distinct value, and of each pair of field and value, is made once.
"""

from __future__ import annotations

import os
from json.encoder import encode_basestring

from wavesmith.memo import Memo
from wavesmith.tablegen.database import Database
from wavesmith.tablegen.printing import Part, record_parts
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Class, Shape, lineage
from wavesmith.tablegen.values import UNSET, BitOf, Bits, Dag, Def, List, String, Value, Variable, speller


def _quoted(text: str | None) -> str:
    return "null" if text is None else encode_basestring(readable(text))


def _names(names: list[str]) -> str:
    return f"[{','.join(map(_quoted, names))}]"


class _Writer:
    def __init__(self, database: Database) -> None:
        self._source_map = database.source_map
        self._text = speller()
        self._values = Memo(self._value)
        self._members: Memo[str, Memo[Value, str]] = Memo(
            lambda name: Memo(lambda value: f',"{name}":{self._values[value]}')
        )
        self._layouts = Memo(self._layout)
        self._places = Memo(self._place)
        self._superclasses: Memo[tuple[Class, ...], str] = Memo(lambda parents: _names(lineage(parents)))

    def _value(self, value: Value) -> str:
        known = self._values.__getitem__
        if value is UNSET:
            return "null"
        if isinstance(value, String):
            return _quoted(value.text)
        if isinstance(value, Bits | List):
            return f"[{','.join(map(known, value.bits if isinstance(value, Bits) else value.items))}]"
        if value.number is not None:
            return str(value.number)
        printable = f'"printable":{_quoted(self._text(value))}'
        if isinstance(value, Def):
            return f'{{"def":{_quoted(value.name)},"kind":"def",{printable}}}'
        if isinstance(value, Dag):
            args = ",".join(
                [f"[{known(arg)},{_quoted(name)}]" for arg, name in zip(value.args, value.names, strict=True)]
            )
            name = "" if value.name is None else f'"name":{_quoted(value.name)},'
            return f'{{"args":[{args}],"kind":"dag",{name}"operator":{known(value.operator)},{printable}}}'
        if isinstance(value, Variable):
            return f'{{"kind":"var",{printable},"var":"{value.name}"}}'
        if isinstance(value, BitOf) and isinstance(value.source, Variable):
            return f'{{"index":{value.index},"kind":"varbit",{printable},"var":"{value.source.name}"}}'
        return f'{{"kind":"complex",{printable}}}'

    def _layout(self, shape: Shape) -> tuple[str, list[Memo[Value, str]], list[int]]:
        """The list of those marked `field`, and then the members and positions of all, sorted by name."""
        marked = [name for name, _, is_field in shape.fields if is_field]
        names = sorted(shape.index)
        return _names(marked), [self._members[name] for name in names], [shape.index[name] for name in names]

    def _place(self, place: int) -> str:
        file, offset, _ = self._source_map.span(place)
        return encode_basestring(f"{os.path.basename(file.path)}:{file.line_number(offset)}")

    def record(self, record: Def) -> bytes:
        name = _quoted(record.name)
        marked, members, order = self._layouts[record.shape]
        places = ",".join([self._places[place] for place in record.trail if place >= 0])
        return (
            f',{name}:{{"!anonymous":{"true" if record.is_anonymous else "false"},"!fields":{marked},'
            f'"!locs":[{places}],"!name":{name},"!superclasses":{self._superclasses[record.parents]}'
            f"{''.join(map(dict.__getitem__, members, map(record.values.__getitem__, order)))}}}"
        ).encode(errors="replace")


def _opening(database: Database) -> bytes:
    instances: dict[str, list[str]] = {name: [] for name in sorted(database.classes)}
    lists: Memo[tuple[Class, ...], list[list[str]]] = Memo(
        lambda parents: [instances[name] for name in lineage(parents)]
    )
    for name, parents in sorted(zip(database.defs, database.parents(), strict=True)):
        quoted = _quoted(name)
        for each in lists[parents]:
            each.append(quoted)
    members = ",".join([f'"{name}":[{",".join(names)}]' for name, names in instances.items()])
    return f'{{"!instanceof":{{{members}}},"!tablegen_json_version":1'.encode()


def json_parts(database: Database) -> list[Part]:
    records = record_parts(database, sorted(database.defs), _Writer(database).record)
    return [lambda: [_opening(database)], *records, lambda: [b"}\n"]]
