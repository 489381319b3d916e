"""The fields that differ between matched records, and how each difference is put into words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from wavesmith.explore.display import shown
from wavesmith.explore.tools.diff.matching import Matching, Pair
from wavesmith.explore.tools.diff.meanings import Meanings, field_type, is_anonymous
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.values import Dag, Def, List, Value

_DEEPEST = 12
_Described = Iterator[tuple[str, str | None, str | None]]


class FieldChange(NamedTuple):
    """`old` or `new` is None where the records have no such field. A change inside an anonymous record is
    named by the way to it, as in `InOperandList[1].Width`.
    """

    field: str
    old: str | None
    new: str | None
    records: list[str]


class Change(NamedTuple):
    pair: Pair
    field: str
    values: Hashable


def field_meaning(meanings: Meanings, record: Def, field: str) -> Hashable:
    value = record.get(field)
    return value and (meanings.of(value), meanings.types[record.shape][field])


def _differing_fields(
    meanings: tuple[Meanings, Meanings], old: Def, new: Def
) -> Iterator[tuple[str, Hashable]]:
    for field in {**new.shape.index, **old.shape.index}:
        values = field_meaning(meanings[0], old, field), field_meaning(meanings[1], new, field)
        if values[0] != values[1]:
            yield field, values


def changed_fields(matching: Matching) -> Iterator[Change]:
    meanings = matching.meanings
    for pair in matching.pairs:
        if meanings[0].fields(pair[0]) != meanings[1].fields(pair[1]):
            yield from (Change(pair, *each) for each in _differing_fields(meanings, *pair))


def field_changes(matching: Matching, changes: list[Change]) -> list[FieldChange]:
    """Records whose field changed in the same way are listed together, the largest group first."""
    described: dict[Hashable, list[tuple[str, str | None, str | None]]] = {}
    records: defaultdict[tuple[str, str | None, str | None], list[str]] = defaultdict(list)
    for pair, field, values in changes:
        if (field, values) not in described:
            described[field, values] = list(_innermost(matching.meanings, field, pair, field))
        for key in described[field, values]:
            records[key].append(readable(pair[1].name))
    return sorted(
        [FieldChange(*key, names) for key, names in records.items()], key=lambda each: -len(each.records)
    )


def _innermost(
    meanings: tuple[Meanings, Meanings], path: str, pair: Pair, field: str, depth: int = 0
) -> _Described:
    old, new = pair[0].get(field), pair[1].get(field)
    if old and new and field_type(pair[0].shape, field) == field_type(pair[1].shape, field):
        yield from _inside(meanings, path, old, new, depth)
    else:
        before, after = [
            f"{field_type(record.shape, field)} {shown(value, _described)}" if value else None
            for record, value in zip(pair, (old, new), strict=True)
        ]
        yield path, before, after


def _inside(meanings: tuple[Meanings, Meanings], path: str, old: Value, new: Value, depth: int) -> _Described:
    """Goes into anonymous records, since their numbers would say nothing of what changed."""
    if depth < _DEEPEST and _is_anonymous(old) and _is_anonymous(new):
        assert isinstance(old, Def) and isinstance(new, Def)
        fields = [field for field, _ in _differing_fields(meanings, old, new)]
        if fields and meanings[0].classes[old.parents] == meanings[1].classes[new.parents]:
            for field in fields:
                yield from _innermost(meanings, f"{path}.{field}", (old, new), field, depth + 1)
            return
    before, after = shown(old, _described), shown(new, _described)
    if before == after and isinstance(old, Dag | List) and len(old.parts()) == len(new.parts()):
        names = (None, *old.names) if isinstance(old, Dag) else [None] * len(old.items)
        for position, (name, *parts) in enumerate(
            zip(names, old.parts(), new.parts(), strict=True), -isinstance(old, Dag)
        ):
            if meanings[0].of(parts[0]) != meanings[1].of(parts[1]):
                step = f"${name}" if name else position if position >= 0 else "operator"
                yield from _inside(meanings, f"{path}[{step}]", parts[0], parts[1], depth + 1)
    else:
        yield path, before, after


def _is_anonymous(value: Value) -> bool:
    return isinstance(value, Def) and is_anonymous(value.name)


def _described(record: Def) -> str:
    return f"{', '.join([each.name for each in record.parents])}<...>" if record.is_anonymous else record.name
