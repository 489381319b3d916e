"""Digests of values that are equal, in any tree or process, exactly when the values mean the same.

A named record means its name. An anonymous one means its fields and classes, whatever its number.
Where it is in doubt whether two values mean the same, their digests differ.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Sequence, Set
from hashlib import sha256
from itertools import compress

from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.sequences import picker
from wavesmith.memo import Memo
from wavesmith.tablegen.typesystem import Class, Shape, lineage
from wavesmith.tablegen.values import BitOf, Bits, Dag, Def, List, String, Value, text_around_records

_LENGTH = 16
NUMBERED = re.compile(r"anonymous_\d+")
_CLASS_NAME = re.compile(r"\{.*\}|\b(?!(?:bit|bits|dag|int|list|string|\d+)\b)\w+")


def is_anonymous(record: Def) -> bool:
    """Also true for the records of an anonymous `defm`, whose names only contain its number."""
    # The name is asked first, since that unpacks nothing from the cache.
    return "anonymous_" in record.name and bool(record.given_names)


def without_own_numbers(text: str, record: Def) -> str:
    """What stands for a number is in no source, since those are read as Latin-1."""
    return NUMBERED.sub(lambda found: "\uffff" if found[0] in record.given_names else found[0], text)


def _of_text(text: str) -> bytes:
    return sha256(f"text {text}".encode()).digest()[:_LENGTH]


def _of_parts(heading: bytes, parts: Iterable[bytes]) -> bytes:
    return sha256(b"parts" + heading + b"".join(parts)).digest()[:_LENGTH]


_LIST, _BITS = map(_of_text, ("list", "bits"))
# Which class a field demands of its record is a check on the source, and no part of the value.
_plain_types: Memo[str, str] = Memo(lambda name: _CLASS_NAME.sub("record", name))


def field_type(shape: Shape, name: str) -> str:
    _, type, is_marked = shape.fields[shape.index[name]]
    return "field " * is_marked + _plain_types[type.name]


def _without_own_name(string: String, record: Def) -> String:
    """For a field that spells out the `NAME` of its anonymous record."""
    return String(without_own_numbers(string.text, record)) if "anonymous_" in string.text else string


class Fingerprints(dict[Value, bytes]):
    """`fingerprints[value]` is computed once. Only the `counted_classes` are part of a meaning.

    `name_of` and `text_of` give the names of records and the strings as they are to be compared.
    """

    def __init__(
        self,
        counted_classes: Set[str],
        name_of: Callable[[str], str] = str,
        text_of: Callable[[str], str] = str,
    ) -> None:
        self._name_of, self._text_of = name_of, text_of
        # The anonymous records being digested, each with its depth and the digests that hold only inside it.
        self._open: dict[Def, tuple[int, dict[Value, tuple[bytes, float]]]] = {}
        self._outermost_met = math.inf  # the least depth of an open record that the current value leads to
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
        values = in_order(record.values)
        if record.given_names:
            values = [_without_own_name(each, record) if type(each) is String else each for each in values]
        return _of_parts(heading, map(self.__getitem__, values))

    def of_content(self, record: Def) -> bytes:
        """Of its fields and classes."""
        return self._classes[record.parents] + self.of_fields(record)

    def of_field(self, record: Def, field: str) -> tuple[bytes, str] | None:
        value = record.get(field)
        return None if value is None else (self[value], field_type(record.shape, field))

    def of_classes(self, record: Def) -> bytes:
        return self._classes[record.parents]

    def __missing__(self, value: Value) -> bytes:
        """A digest that leads back to an open record says how far out that is, so it is true only there."""
        if not self._open:
            found = self[value] = self._digest(value)
            return found
        depth, local = next(reversed(self._open.values()))
        met_before, self._outermost_met = self._outermost_met, math.inf
        found, met = local.get(value) or (self._digest(value), self._outermost_met)
        if met <= depth:
            local[value] = found, met
        else:
            self[value] = found
        self._outermost_met = min(met, met_before)
        return found

    def _digest(self, value: Value) -> bytes:
        if isinstance(value, Dag):
            heading = self._dag_headings[(value.name, *value.names)]
            return _of_parts(heading, map(self.__getitem__, value.parts()))
        if isinstance(value, String):
            return _of_text(f"string {self._text_of(value.text)}")
        if isinstance(value, List):
            return _of_parts(_LIST, map(self.__getitem__, value.items))
        if isinstance(value, Bits):
            return _of_parts(_BITS, map(self.__getitem__, value.bits))
        if isinstance(value, Def):
            return self._of_reference(value)
        if isinstance(value, BitOf):
            return _of_parts(_of_text(f"bit {value.index}"), [self[value.source]])
        if not value.free:
            return _of_text(f"value {value}")
        pieces, records = text_around_records(value)
        heading = _of_text(f"expression {[*map(self._text_of, pieces)]}")
        return _of_parts(heading, map(self.__getitem__, records))

    def _of_reference(self, record: Def) -> bytes:
        if not is_anonymous(record):
            return _of_text(f"record {self._name_of(record.name)}")
        if record in self._open:
            self._outermost_met = depth = self._open[record][0]
            return _of_text(f"itself {len(self._open) - depth}")
        self._open[record] = len(self._open), {}
        content = self.of_content(record)
        del self._open[record]
        name = self._text_of(without_own_numbers(record.name, record))
        return _of_parts(_of_text(f"anonymous {name}"), [content])


def record_fingerprints(tree: Tree) -> dict[str, bytes]:
    """For each record that a `def` made, of all that it is. The cache keeps them, so that a comparison
    unpacks only the records that changed.
    """

    def compute() -> dict[str, bytes]:
        defs, fingerprints = tree.database.defs, Fingerprints(set(tree.database.classes))
        return {
            name: fingerprints[defs[name]]
            if is_anonymous(defs[name])
            else _of_parts(_of_text(name), [fingerprints.of_content(defs[name])])
            for name in compress(defs, tree.index.is_from_def)
        }

    return tree.derived("fingerprints", compute)
