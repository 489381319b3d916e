"""Types, the class hierarchy behind record types, and the layout of a record's fields.

Equal types are one object.
"""

from __future__ import annotations

from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.interning import memo_table, table
from wavesmith.tablegen.problems import Problem


class Type:
    """`accepts` holds the types already known to fit this one as they are: a shortcut for `is_a`."""

    __slots__ = ("_list", "accepts", "name")

    def __init__(self, name: str) -> None:
        self.name = name
        self.accepts = {self}
        self._list: ListType | None = None

    def __str__(self) -> str:
        return self.name

    def list_of(self) -> ListType:
        if self._list is None:
            self._list = ListType(self)
        return self._list

    def is_a(self, other: Type) -> bool:
        """Whether a value of this type is also one of the other, with no conversion."""
        return self is other

    def converts_to(self, other: Type) -> bool:
        if self is INT:
            return other is INT or other is BIT or isinstance(other, BitsType)
        if self is BIT:
            return other is BIT or other is INT or other is bits_type[1]
        return self.is_a(other)


class BitsType(Type):
    __slots__ = ("width",)

    def __init__(self, width: int) -> None:
        super().__init__(f"bits<{width}>")
        self.width = width

    def converts_to(self, other: Type) -> bool:
        return other is self or other is INT or (other is BIT and self.width == 1)


class ListType(Type):
    __slots__ = ("element",)

    def __init__(self, element: Type) -> None:
        super().__init__(f"list<{element}>")
        self.element = element

    def is_a(self, other: Type) -> bool:
        return isinstance(other, ListType) and self.element.is_a(other.element)

    def converts_to(self, other: Type) -> bool:
        return isinstance(other, ListType) and self.element.converts_to(other.element)


class RecordType(Type):
    """The records that derive from all of `classes`."""

    __slots__ = ("classes",)

    def __init__(self, classes: tuple[Class, ...]) -> None:
        names = ", ".join(each.name for each in classes)
        super().__init__(names if len(classes) == 1 else f"{{{names}}}")
        self.classes = classes

    def derives_from(self, base: Class) -> bool:
        return base in _ancestors[self.classes]

    def is_a(self, other: Type) -> bool:
        if self in other.accepts:
            return True
        # Only a yes is remembered: a class that was declared ahead may yet gain parents.
        if isinstance(other, RecordType) and all(map(self.derives_from, other.classes)):
            other.accepts.add(self)
            return True
        return False


BIT = Type("bit")
INT = Type("int")
STRING = Type("string")
DAG = Type("dag")
UNTYPED = Type("?")

bits_type = Memo(BitsType)
_sorted_record_type = memo_table(RecordType)
record_type: Memo[tuple[Class, ...], RecordType] = memo_table(
    lambda classes: _sorted_record_type[tuple(sorted(set(classes), key=lambda each: each.name))]
)


def common_type(first: Type, second: Type) -> Type | None:
    """The type that a choice between values of the two has, if there is one."""
    if first is second:
        return first
    if isinstance(first, RecordType) and isinstance(second, RecordType):
        shared, candidates = [], list(first.classes)
        while candidates:
            candidate = candidates.pop()
            if second.derives_from(candidate):
                shared.append(candidate)
            else:
                candidates += candidate.parents
        return record_type[tuple(shared)]
    if first.converts_to(second):
        return second
    if second.converts_to(first):
        return first
    if isinstance(first, ListType) and isinstance(second, ListType):
        element = common_type(first.element, second.element)
        return element and element.list_of()
    return None


class Class:
    """A class as the type system sees it. `ancestors` is the length of its `lineage`."""

    __slots__ = ("ancestors", "name", "parents")
    name: str

    def __init__(self, name: str) -> None:
        self.name = name
        self.parents: tuple[Class, ...] = ()
        self.ancestors = 0

    def derives_from(self, base: Class) -> bool:
        return base in _ancestors[self,]

    def set_parents(self, parents: tuple[Class, ...]) -> None:
        self.parents = parents
        self.ancestors = sum([parent.ancestors + 1 for parent in parents])
        if self.ancestors > limits.ANCESTORS:
            raise Problem(f"a class may have at most {limits.ANCESTORS:,} classes above it")
        if self in _asked_about:
            _ancestors.clear()
            _asked_about.clear()


def _find_ancestors(classes: tuple[Class, ...]) -> frozenset[Class]:
    _asked_about.update(dict.fromkeys(classes))
    return frozenset(classes).union(*[_ancestors[each.parents] for each in classes])


# Some classes, and all that they derive from.
_ancestors: Memo[tuple[Class, ...], frozenset[Class]] = memo_table(_find_ancestors)
_asked_about: dict[Class, None] = table()


def lineage(parents: tuple[Class, ...]) -> list[str]:
    """The names of all classes above a record, each after its own, and once for each way to reach it."""
    return [name for parent in parents for name in (*lineage(parent.parents), parent.name)]


# A name, a type, and whether the keyword `field` was used.
Field = tuple[str, Type, bool]


class Shape:
    """The fields of a record, in order. Records with the same fields share one, and hold only values."""

    __slots__ = ("fields", "index", "types")

    def __init__(self, fields: list[Field]) -> None:
        self.fields = fields
        self.types = [field[1] for field in fields]
        self.index = {field[0]: position for position, field in enumerate(fields)}

    def append(self, field: Field) -> None:
        """Only for a shape that is not shared yet."""
        self.index[field[0]] = len(self.fields)
        self.fields.append(field)
        self.types.append(field[1])

    def shared(self) -> Shape:
        return _shapes.setdefault(tuple(self.fields), self)


_shapes: dict[tuple[Field, ...], Shape] = table()
NO_FIELDS = Shape([])
