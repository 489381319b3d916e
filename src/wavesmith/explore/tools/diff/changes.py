"""The fields that differ between matched records, and how each difference is put into words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from wavesmith.explore.display import bit_ranges, differing_parts, shortened, shown, shown_bits
from wavesmith.explore.sequences import picker, shared_ends
from wavesmith.explore.tools.diff.fingerprints import field_type, is_anonymous
from wavesmith.explore.tools.diff.matching import NEW, Matching, Pair
from wavesmith.memo import Memo
from wavesmith.tablegen.source import readable
from wavesmith.tablegen.typesystem import Shape
from wavesmith.tablegen.values import Bits, Dag, Def, List, String, Value, text_around_records

_DEEPEST = 12
_WIDEST_NUMBER = 16


class FieldChange(NamedTuple):
    """`old` or `new` is None where the records have no such field. A change inside an anonymous record is
    named by the way to it, as in `InOperandList[1].Width`.

    `summary` gives only what differs, as in `Inst{24}: 0 -> 1`, so changes of unlike values may share it.
    """

    field: str
    old: str | None
    new: str | None
    records: list[str]
    summary: str


class Change(NamedTuple):
    """`values` is equal for the changes from one value to the same other one."""

    pair: Pair
    field: str
    values: Hashable


class Wording(NamedTuple):
    path: str
    old: str | None
    new: str | None
    summary: str


class _Alignment(NamedTuple):
    """Of two shapes: the fields of one type in both, what picks their values, and all the other fields."""

    shared: list[str]
    pickers: list[Callable[[Sequence[Value]], Sequence[Value]]]
    others: list[str]


def _alignment(shapes: tuple[Shape, Shape]) -> _Alignment:
    before, after = [{name: field_type(shape, name) for name in shape.index} for shape in shapes]
    shared = [name for name in after if before.get(name) == after[name]]
    others = [name for name in after | before if before.get(name) != after.get(name)]
    return _Alignment(shared, [picker([shape.index[name] for name in shared]) for shape in shapes], others)


class FieldComparison:
    def __init__(self, matching: Matching) -> None:
        self._pairs = matching.pairs
        self._old, self._new = matching.fingerprints
        self._alignments = Memo(_alignment)
        self._wordings: dict[Hashable, list[Wording]] = {}

    def changes(self) -> list[Change]:
        return [
            Change((old, new), field, (self._old.of_field(old, field), self._new.of_field(new, field)))
            for old, new in self._pairs
            for field in self._differing_fields(old, new)
        ]

    def _differing_fields(self, old: Def, new: Def) -> list[str]:
        shared, (pick_old, pick_new), others = self._alignments[old.shape, new.shape]
        return [*compress(shared, self._differ(pick_old(old.values), pick_new(new.values))), *others]

    def _differ(self, old: Sequence[Value], new: Sequence[Value]) -> Iterator[bool]:
        return map(ne, map(self._old.__getitem__, old), map(self._new.__getitem__, new))

    def differing_bits(self, old: Value | None, new: Value | None) -> list[int]:
        """None are given unless both are `bits` of one width."""
        if isinstance(old, Bits) and isinstance(new, Bits) and len(old.bits) == len(new.bits):
            return list(compress(range(len(old.bits)), self._differ(old.bits, new.bits)))
        return []

    def grouped(self, changes: list[Change]) -> list[FieldChange]:
        """Records whose field changed in the same way are listed together, the largest group first."""
        records: defaultdict[Wording, list[str]] = defaultdict(list)
        for change in changes:
            for wording in self.wordings(change):
                records[wording].append(readable(change.pair[NEW].name))
        found = [
            FieldChange(path, old, new, names, text) for (path, old, new, text), names in records.items()
        ]
        return sorted(found, key=lambda each: -len(each.records))

    def wordings(self, change: Change) -> list[Wording]:
        pair, field, values = change
        if (field, values) not in self._wordings:
            self._wordings[field, values] = list(self._in_field(field, pair, field, 0))
        return self._wordings[field, values]

    def _in_field(self, path: str, pair: Pair, field: str, depth: int) -> Iterator[Wording]:
        old, new = [record.get(field) for record in pair]
        old_type, new_type = [record.get(field) and field_type(record.shape, field) for record in pair]
        if old and new and old_type == new_type:
            yield from self._in_value(path, old, new, depth)
        else:
            before = f"{old_type} {_text(old)}" if old else None
            after = f"{new_type} {_text(new)}" if new else None
            summary = _from_to(path, before or "(no such field)", after or "(no such field)")
            yield Wording(path, before, after, summary)

    def _in_value(self, path: str, old: Value, new: Value, depth: int) -> Iterator[Wording]:
        """Goes into anonymous records, since their numbers would say nothing of what changed."""
        if isinstance(old, Def) and isinstance(new, Def) and depth < _DEEPEST and self._are_akin(old, new):
            for field in self._differing_fields(old, new):
                yield from self._in_field(f"{path}.{field}", (old, new), field, depth + 1)
            return
        before, after = _text(old), _text(new)
        if before == after and isinstance(old, Dag | List) and len(old.parts()) == len(new.parts()):
            parts = zip(_steps(old), old.parts(), new.parts(), strict=True)
            for step, old_part, new_part in compress(parts, self._differ(old.parts(), new.parts())):
                yield from self._in_value(f"{path}[{step}]", old_part, new_part, depth + 1)
        elif before == after and (held := self._differing_records(old, new)):
            for old_record, new_record in held:
                yield from self._in_value(path, old_record, new_record, depth + 1)
        else:
            yield Wording(path, before, after, self._summary(path, old, new) or _from_to(path, before, after))

    def _differing_records(self, old: Value, new: Value) -> list[Pair]:
        """Those at the same places in two expressions."""
        if not (old.free and new.free):
            return []
        pairs = zip(text_around_records(old)[1], text_around_records(new)[1], strict=False)
        return [pair for pair in dict.fromkeys(pairs) if self._old[pair[0]] != self._new[pair[1]]]

    def _are_akin(self, old: Def, new: Def) -> bool:
        """Both are anonymous, and they differ in their fields and not in their classes."""
        return (
            is_anonymous(old)
            and is_anonymous(new)
            and self._old.of_classes(old) == self._new.of_classes(new)
            and self._old.of_fields(old) != self._new.of_fields(new)
        )

    def _summary(self, path: str, old: Value, new: Value) -> str | None:
        """For the kinds of value in which a small difference is easily overlooked."""
        if isinstance(old, Bits) and isinstance(new, Bits):
            if None in (old.number, new.number) or len(old.bits) > _WIDEST_NUMBER:
                positions = self.differing_bits(old, new)
                before, after = [shown_bits([each.bits[at] for at in positions]) for each in (old, new)]
                return _from_to(f"{path}{{{bit_ranges(positions)}}}", before, after)
        elif isinstance(old, String) and isinstance(new, String):
            if old.text.split() == new.text.split():
                return f"{path}: differs only in white space"
        elif isinstance(old, Dag | List) and isinstance(new, Dag | List):
            return self._summary_of_items(path, old, new)
        return None

    def _summary_of_items(self, path: str, old: Dag | List, new: Dag | List) -> str | None:
        old_items, new_items = _named_parts(old), _named_parts(new)
        before = [(self._old[value], name) for value, name in old_items]
        after = [(self._new[value], name) for value, name in new_items]
        if sorted(before) == sorted(after):
            return f"{path}: has the same items in another order"
        head, tail = shared_ends(before, after)
        lost, gained = [
            ", ".join([_text(value) + name for value, name in items[head : len(items) - tail]])
            for items in (old_items, new_items)
        ]
        if not (lost and gained):
            return f"{path}: {'loses' if lost else 'gains'} {shortened(lost or gained)}"
        if head or tail:
            lost, gained = differing_parts(lost, gained)
            return f"{path}: has {gained} in place of {lost}"
        return None


def _named_parts(value: Dag | List) -> list[tuple[Value, str]]:
    names = (value.name, *value.names) if isinstance(value, Dag) else [None] * len(value.items)
    return [(part, f":${name}" if name else "") for part, name in zip(value.parts(), names, strict=True)]


def _steps(value: Dag | List) -> Sequence[object]:
    """What a path calls each part."""
    if isinstance(value, List):
        return range(len(value.items))
    return ["operator", *(f"${name}" if name else position for position, name in enumerate(value.names))]


def _from_to(path: str, old: str, new: str) -> str:
    return f"{path}: {' -> '.join(differing_parts(old, new))}"


def _text(value: Value) -> str:
    return shown(value, _without_number)


def _without_number(record: Def) -> str:
    return f"{', '.join([each.name for each in record.parents])}<...>" if record.is_anonymous else record.name
