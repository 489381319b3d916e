"""Digests of values that are equal, in any tree or process, exactly when the values mean the same.

A named record means its name. An anonymous one means its fields and classes, whatever its number.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence, Set
from hashlib import sha256
from itertools import compress

from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import picker
from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.typesystem import Class, Shape, lineage
from wavesmith.tablegen.values import BitOf, Bits, Dag, Def, List, String, Value

_LENGTH = 16
_NUMBERED = re.compile(r"(?<=anonymous_)\d+")
_CLASS_NAME = re.compile(r"\{.*\}|\b(?!(?:bit|bits|dag|int|list|string|\d+)\b)\w+")


def is_anonymous(name: str) -> bool:
    """Also true for the records of an anonymous `defm`, whose names only contain its number."""
    return "anonymous_" in name and _NUMBERED.search(name) is not None


def unnumbered(text: str) -> str:
    return _NUMBERED.sub("", text) if "anonymous_" in text else text


def _of_text(text: str) -> bytes:
    return sha256(f"text {text}".encode()).digest()[:_LENGTH]


def _of_parts(heading: bytes, parts: Iterable[bytes]) -> bytes:
    return sha256(b"parts" + heading + b"".join(parts)).digest()[:_LENGTH]


_LIST, _BITS, _ITSELF = map(_of_text, ("list", "bits", "itself"))
# Which class a field demands of its record is a check on the source, and no part of the value.
_plain_types: Memo[str, str] = Memo(lambda name: _CLASS_NAME.sub("record", name))


def field_type(shape: Shape, name: str) -> str:
    _, type, is_marked = shape.fields[shape.index[name]]
    return "field " * is_marked + _plain_types[type.name]


class Fingerprints(dict[Value, bytes]):
    """`fingerprints[value]` is computed once. Only the `counted_classes` are part of a meaning.

    `name_of` and `text_of` give the names of records and the strings as they are to be compared.
    """

    def __init__(
        self,
        counted_classes: Set[str],
        name_of: Callable[[str], str] = str,
        text_of: Callable[[str], str] = unnumbered,
    ) -> None:
        self._name_of, self._text_of = name_of, text_of
        self._unfinished: set[Def] = set()
        self._layouts = Memo(self._layout)
        self._dag_headings: Memo[tuple[str | None, ...], bytes] = Memo(
            lambda names: _of_text(f"dag {[name and text_of(name) for name in names]}")
        )
        self._classes: Memo[tuple[Class, ...], bytes] = Memo(
            lambda parents: _of_text(f"classes {sorted(counted_classes & set(lineage(parents)))}")
        )

    def _layout(self, shape: Shape) -> tuple[bytes, Callable[[Sequence[Value]], Sequence[Value]]]:
        """The fingerprint of the fields' names and types, and what puts values in the order of the names."""
        fields = sorted([(self._text_of(name), field_type(shape, name), name) for name in shape.index])
        heading = _of_text(f"fields {' '.join([f'{name}:{type}' for name, type, _ in fields])}")
        return heading, picker([shape.index[name] for _, _, name in fields])

    def of_fields(self, record: Def) -> bytes:
        heading, in_order = self._layouts[record.shape]
        return _of_parts(heading, map(self.__getitem__, in_order(record.values)))

    def of_content(self, record: Def) -> bytes:
        """Of its fields and classes."""
        return self._classes[record.parents] + self.of_fields(record)

    def of_field(self, record: Def, field: str) -> tuple[bytes, str] | None:
        value = record.get(field)
        return None if value is None else (self[value], field_type(record.shape, field))

    def of_classes(self, record: Def) -> bytes:
        return self._classes[record.parents]

    def __missing__(self, value: Value) -> bytes:
        if isinstance(value, Dag):
            heading = self._dag_headings[(value.name, *value.names)]
            found = _of_parts(heading, map(self.__getitem__, value.parts()))
        elif isinstance(value, String):
            found = _of_text(f"string {self._text_of(value.text)}")
        elif isinstance(value, List):
            found = _of_parts(_LIST, map(self.__getitem__, value.items))
        elif isinstance(value, Bits):
            found = _of_parts(_BITS, map(self.__getitem__, value.bits))
        elif isinstance(value, Def):
            found = self._of_reference(value)
        elif isinstance(value, BitOf):
            found = _of_parts(_of_text(f"bit {value.index}"), [self[value.source]])
        else:
            found = _of_text(f"value {self._text_of(str(value)) if value.free else value}")
        self[value] = found
        return found

    def _of_reference(self, record: Def) -> bytes:
        if not is_anonymous(record.name):
            return _of_text(f"record {self._name_of(record.name)}")
        if record in self._unfinished:
            return _ITSELF
        self._unfinished.add(record)
        found = _of_parts(_of_text(f"anonymous {self._text_of(record.name)}"), [self.of_content(record)])
        self._unfinished.remove(record)
        return found


def record_fingerprints(tree: Tree) -> dict[str, bytes]:
    """For each record that a `def` made, of all that it is. The cache keeps them, so that a comparison
    unpacks only the records that changed.
    """

    def compute() -> dict[str, bytes]:
        defs, fingerprints = tree.database.defs, Fingerprints(set(tree.database.classes))
        return {
            name: fingerprints[defs[name]]
            if is_anonymous(name)
            else _of_parts(_of_text(name), [fingerprints.of_content(defs[name])])
            for name in compress(defs, tree.index.is_from_def)
        }

    return tree.derived("fingerprints", compute)
