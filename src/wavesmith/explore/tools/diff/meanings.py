"""Numbers that stand for values, equal in two trees exactly when the values mean the same.

A named record means its name. An anonymous one means its fields and classes, whatever its number.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable

from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.typesystem import Class, Shape, lineage
from wavesmith.tablegen.values import BitOf, Bits, Dag, Def, List, String, Value

_NUMBERED = re.compile(r"(?<=anonymous_)\d+")
_CLASS_NAME = re.compile(r"\{.*\}|\b(?!(?:bit|bits|dag|int|list|string|\d+)\b)\w+")


def is_anonymous(name: str) -> bool:
    """Also true for the records of an anonymous `defm`, whose names only contain its number."""
    return "anonymous_" in name and _NUMBERED.search(name) is not None


def unnumbered(text: str) -> str:
    return _NUMBERED.sub("", text) if "anonymous_" in text else text


def field_type(shape: Shape, name: str) -> str:
    """Which class a field demands of its record is a check on the source, and no part of the value."""
    _, type, is_marked = shape.fields[shape.index[name]]
    return "field " * is_marked + _CLASS_NAME.sub("record", type.name)


def new_numbering() -> Memo[Hashable, int]:
    numbering: Memo[Hashable, int] = Memo(lambda _: len(numbering))
    return numbering


class Meanings:
    """Two trees share one `numbering`. Only the classes in `counted_classes` are part of a meaning.

    `name_of` and `text_of` give the names of records and the strings as they are to be compared.
    """

    def __init__(
        self,
        numbering: Memo[Hashable, int],
        counted_classes: set[str],
        name_of: Callable[[str], str] = str,
        text_of: Callable[[str], str] = unnumbered,
    ) -> None:
        self._numbering, self._name_of, self._text_of = numbering, name_of, text_of
        self.of = Memo(self._meaning).__getitem__
        self._open: list[Def] = []
        self.types: Memo[Shape, dict[str, str]] = Memo(
            lambda shape: {name: field_type(shape, name) for name in shape.index}
        )
        self._layouts = Memo(self._layout)
        self.classes: Memo[tuple[Class, ...], frozenset[str]] = Memo(
            lambda parents: frozenset(counted_classes.intersection(lineage(parents)))
        )

    def _layout(self, shape: Shape) -> tuple[int, list[int]]:
        """A number for the fields and their types, and their positions in the order of the names."""
        fields = sorted((self._text_of(name), type, name) for name, type in self.types[shape].items())
        return self._numbering[tuple([each[:2] for each in fields])], [
            shape.index[each[2]] for each in fields
        ]

    def fields(self, record: Def) -> tuple[int, ...]:
        layout, order = self._layouts[record.shape]
        return layout, *map(self.of, map(record.values.__getitem__, order))

    def _meaning(self, value: Value) -> int:
        key: Hashable
        if isinstance(value, Def):
            key = (
                self._anonymous(value) if is_anonymous(value.name) else ("record", self._name_of(value.name))
            )
        elif isinstance(value, String):
            key = "string", self._text_of(value.text)
        elif isinstance(value, Dag):
            names = [name and self._text_of(name) for name in (value.name, *value.names)]
            key = "dag", *names, *map(self.of, value.parts())
        elif isinstance(value, List):
            key = "list", *map(self.of, value.items)
        elif isinstance(value, Bits):
            key = "bits", *map(self.of, value.bits)
        elif isinstance(value, BitOf):
            key = "bit", self.of(value.source), value.index
        else:
            key = self._text_of(str(value)) if value.free else str(value)
        return self._numbering[key]

    def _anonymous(self, record: Def) -> Hashable:
        if record in self._open:
            return "itself"
        self._open.append(record)
        try:
            return self._text_of(record.name), self.classes[record.parents], self.fields(record)
        finally:
            self._open.pop()
