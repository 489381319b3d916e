"""The values of the language. They are immutable and interned: equal means identical.

A value may contain parts that are not known yet (see `expressions`). `free` says in a few bits what it
still waits for, and is 0 for a finished value. Whoever resolves a value tests `free & bindings.mask`
first, so finished parts, and those that wait for something else, are never visited. The idiom is

    (bindings.memo.get(value) or value.resolve(bindings)) if value.free & bindings.mask else value

and it is written out where time counts. `resolve` puts its result in the memo.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from wavesmith.integers import wrapped
from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.interning import memo_table, room, table
from wavesmith.tablegen.problems import Problem, Trail
from wavesmith.tablegen.typesystem import (
    BIT,
    DAG,
    INT,
    STRING,
    UNTYPED,
    Class,
    ListType,
    Shape,
    Type,
    bits_type,
    record_type,
)

if TYPE_CHECKING:
    from wavesmith.tablegen.evaluation.bindings import Bindings
    from wavesmith.tablegen.evaluation.prototypes import Prototype

SYMBOLIC = 1  # any part that is not finished
LOOKUP = 2  # looks for records by name, and tries again when its record is completed
RESTLESS = 4  # changes under any bindings at all, as `!and(0, x)` does
CALL = 8  # would create an anonymous record
QUERY = 16  # asks which records exist, so the same question may get another answer later
ANONYMOUS = 32  # the name of an anonymous record, which may yet change
CLASS_PARAMETER = 64
MULTICLASS_PARAMETER = 128
FIRST_LOCAL = 256  # fields and loop variables share the remaining bits, several names to a bit
LOCAL_BITS = 22  # as many as keep `free` within one digit of a Python integer
LOCALS = FIRST_LOCAL * ((1 << LOCAL_BITS) - 1)
VARIABLES = ANONYMOUS | CLASS_PARAMETER | MULTICLASS_PARAMETER | LOCALS

Speller = Callable[["Value"], str]
_LONGEST_KEPT_TEXT = 1 << 22
_MARK = "\uffff"  # in no text, since sources are read as Latin-1

free_of = attrgetter("free")
number_of = attrgetter("number")


def combined(values: Iterable[Value]) -> int:
    free = 0
    for value in values:
        free |= value.free
    return free


def _admit(length: int, size: int) -> None:
    """Checks a large list, dag or vector of bits."""
    limits.check_length(length)
    limits.check_size(size)
    room.take(length)


class Value:
    """`number` is the value as an `int`, if it is a known `bit`, `bits` or `int`.

    `size` counts its parts, a shared one as often as it occurs. Eight characters make a part. So does
    a whole expression, which costs no more than its distinct parts until it is printed: see `TextLengths`.
    """

    __slots__ = ("free", "number", "type")

    free: int
    number: int | None
    size = 1
    type: Type

    def __init__(self, type: Type, free: int = 0, number: int | None = None) -> None:
        self.type = type
        self.free = free
        self.number = number

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self}>"

    def __str__(self) -> str:
        if not self.free:
            return self.spelled(str)
        return "(an expression too long to print)" if is_too_long(self) else speller()(self)

    def spelled(self, text: Speller) -> str:
        """As LLVM prints it, given the text of its parts."""
        raise NotImplementedError

    def parts(self) -> Sequence[Value]:
        return ()

    def resolve(self, bindings: Bindings) -> Value:
        return self

    def bit(self, index: int) -> Value:
        # A value of the wrong type gets here as an argument of a multiclass's parent, which is not cast.
        if self.type is not BIT and self is not UNSET:
            raise Problem(f"{self}, of type '{self.type}', has no bit {index}")
        return self

    def converted(self, type: Type) -> Value | None:
        """This value as one of the type, if that takes no `!cast` to wait for."""
        if self.type.is_a(type):
            return self
        return make_bits((self,)) if self.type is BIT and type is bits_type[1] else None


def _outline(value: Value) -> tuple[int, list[Value]]:
    """The length of its text without its parts, and those parts."""
    parts: list[Value] = []

    def left_out(part: Value) -> str:
        parts.append(part)
        return ""

    return len(value.spelled(left_out)), parts


class TextLengths(dict[Value, int]):
    """`lengths[value]` is the length of its text, found without writing that out, and without recursion."""

    def __missing__(self, value: Value) -> int:
        waiting = [value]
        while waiting:
            if (each := waiting.pop()) not in self:
                length, parts = _outline(each)
                if unknown := [part for part in parts if part not in self]:
                    waiting += each, *unknown
                else:
                    self[each] = length + sum(map(self.__getitem__, parts))
        return self[value]


def is_too_long(value: Value) -> bool:
    """Whether it is unfinished, and would print as more than a string may hold."""
    return bool(value.free) and TextLengths()[value] > limits.STRING_LENGTH


def text_around_records(value: Value) -> tuple[list[str], list[Def]]:
    """The text of a value, cut at each record that it mentions, and those records."""
    if is_too_long(value):
        return [str(value)], []
    records: list[Def] = []

    def marked(record: Def) -> str:
        records.append(record)
        return f"{_MARK}{len(records) - 1}{_MARK}"

    pieces = _Texts(marked)[value].split(_MARK)
    return pieces[::2], [records[int(position)] for position in pieces[1::2]]


class _Texts(dict[Value, str]):
    """Long ones are not kept, or each level of a long text would hold a copy of it."""

    def __init__(self, name_of: Callable[[Def], str]) -> None:
        self._name_of = name_of

    def __missing__(self, value: Value) -> str:
        text = self._spelled(value)
        if len(text) <= _LONGEST_KEPT_TEXT:
            self[value] = text
        return text

    def _spelled(self, value: Value) -> str:
        # With this third frame for each level, Python's limit on recursion comes before the C stack's end.
        return self._name_of(value) if isinstance(value, Def) else value.spelled(self.__getitem__)


def speller() -> Speller:
    """Like `str`, but it spells each distinct value once, wherever that occurs."""
    return _Texts(attrgetter("name")).__getitem__


class Unset(Value):
    __slots__ = ()

    def spelled(self, text: Speller) -> str:
        return "?"

    def converted(self, type: Type) -> Value:
        return self


class Bit(Value):
    __slots__ = ()
    number: int

    def spelled(self, text: Speller) -> str:
        return str(self.number)

    def converted(self, type: Type) -> Value | None:
        return integers[self.number] if type is INT else super().converted(type)


UNSET = Unset(UNTYPED)
ZERO = Bit(BIT, 0, 0)
ONE = Bit(BIT, 0, 1)
TRUTH = (ZERO, ONE)


class Int(Value):
    __slots__ = ()
    number: int

    def spelled(self, text: Speller) -> str:
        return str(self.number)

    def bit(self, index: int) -> Value:
        return TRUTH[index < 64 and self.number >> index & 1]

    def converted(self, type: Type) -> Value | None:
        if type is INT:
            return self
        if type is BIT:
            return TRUTH[self.number] if 0 <= self.number <= 1 else None
        width = getattr(type, "width", None)
        if width is None or not -((1 << width) >> 1) <= self.number < 1 << width:
            return None
        return constant_bits[self.number, width]


class String(Value):
    __slots__ = ("is_code", "size", "text")

    def __init__(self, text: str, is_code: bool = False) -> None:
        self.type, self.free, self.number, self.size = STRING, 0, None, len(text) // 8 + 1
        if self.size > limits.LARGE_VALUE:
            limits.check_characters(len(text))
            room.take(self.size)
        self.text = text
        self.is_code = is_code

    def spelled(self, text: Speller) -> str:
        return f"[{{{self.text}}}]" if self.is_code else f'"{self.text}"'


integers: Memo[int, Int] = memo_table(lambda number: Int(INT, 0, number))
strings: Memo[str, String] = memo_table(String)
code_strings: Memo[str, String] = memo_table(lambda text: String(text, is_code=True))


# For each `foreach` that a record came through: the place of its variable, and that variable's value.
Turns = tuple[tuple[int, Value], ...]


class Def(Value):
    """A record. It is the one value that is built in place, and equal only to itself.

    `given_names` are the `anonymous_N` that the evaluator put in its name, for a `def` or `defm` without one.
    """

    __slots__ = ("given_names", "is_anonymous", "name", "parents", "shape", "trail", "turns", "values")

    name: str
    given_names: tuple[str, ...]
    parents: tuple[Class, ...]
    shape: Shape
    values: list[Value]
    trail: Trail
    turns: Turns
    is_anonymous: bool

    def __init__(self, prototype: Prototype) -> None:
        self.type, self.free, self.number = record_type[prototype.parents], 0, None
        self.name, self.given_names = "", ()
        self.parents = prototype.parents
        self.shape = prototype.shared_shape()
        self.values = prototype.values
        self.trail = prototype.trail
        self.turns = prototype.turns
        self.is_anonymous = prototype.is_anonymous

    def spelled(self, text: Speller) -> str:
        return self.name

    def get(self, field: str) -> Value | None:
        position = self.shape.index.get(field)
        return None if position is None else self.values[position]


class List(Value):
    __slots__ = ("items", "size")
    type: ListType

    def __init__(self, items: tuple[Value, ...], type: ListType) -> None:
        free, size = 0, 1
        for item in items:
            free |= item.free
            size += item.size
        if size > limits.LARGE_VALUE:
            _admit(len(items), size)
        self.type, self.free, self.number, self.size = type, free, None, size
        self.items = items

    def spelled(self, text: Speller) -> str:
        return f"[{', '.join(map(text, self.items))}]"

    def parts(self) -> Sequence[Value]:
        return self.items

    def resolve(self, bindings: Bindings) -> Value:
        result = bindings.memo[self] = make_list(bindings.each(self.items), self.type)
        return result

    def converted(self, type: Type) -> Value | None:
        if not isinstance(type, ListType):
            return None
        if type is self.type:
            return self
        items = tuple(filter(None, [item.converted(type.element) for item in self.items]))
        if len(items) < len(self.items):
            return None
        return self if items == self.items else make_list(items, type)


_lists: dict[tuple[tuple[Value, ...], ListType], List] = table()


def make_list(items: tuple[Value, ...], type: ListType) -> List:
    key = (items, type)
    return _lists.get(key) or _lists.setdefault(key, List(items, type))


Names = tuple[str | None, ...]


class Dag(Value):
    __slots__ = ("args", "name", "names", "operator", "size")

    def __init__(self, operator: Value, name: str | None, args: tuple[Value, ...], names: Names) -> None:
        free, size = operator.free, operator.size
        for arg in args:
            free |= arg.free
            size += arg.size
        if size > limits.LARGE_VALUE:
            _admit(len(args), size)
        self.type, self.free, self.number, self.size = DAG, free, None, size
        self.operator = operator
        self.name = name
        self.args = args
        self.names = names

    def spelled(self, text: Speller) -> str:
        operator = text(self.operator) if self.name is None else f"{text(self.operator)}:${self.name}"
        args = list(map(text, self.args))
        for position, name in enumerate(self.names):
            if name is not None:
                args[position] += f":${name}"
        return f"({operator} {', '.join(args)})" if args else f"({operator})"

    def parts(self) -> Sequence[Value]:
        return (self.operator, *self.args)

    def resolve(self, bindings: Bindings) -> Value:
        args = bindings.each(self.args)
        operator = self.operator
        if operator.free & bindings.mask:
            operator = bindings.memo.get(operator) or operator.resolve(bindings)
        result = bindings.memo[self] = make_dag(operator, self.name, args, self.names)
        return result


_dags: dict[tuple[Value, str | None, tuple[Value, ...], Names], Dag] = table()


def make_dag(operator: Value, name: str | None, args: tuple[Value, ...], names: Names) -> Dag:
    key = (operator, name, args, names)
    return _dags.get(key) or _dags.setdefault(key, Dag(operator, name, args, names))


class Symbolic(Value):
    """A value that is not known yet."""

    __slots__ = ()

    def bit(self, index: int) -> Value:
        return self if self.type is BIT else bit_of[self, index]


def _new_flag(name: str) -> int:
    if ":" in name:
        return MULTICLASS_PARAMETER if "::" in name else CLASS_PARAMETER
    return FIRST_LOCAL << len(flag_of) % LOCAL_BITS


# The bit of `free` that stands for a variable.
flag_of: Memo[str, int] = memo_table(_new_flag)


class Variable(Symbolic):
    """A field, template argument or loop variable. Bindings know it by its name alone."""

    __slots__ = ("name",)

    def __init__(self, name: str, type: Type) -> None:
        super().__init__(type, SYMBOLIC | flag_of[name])
        self.name = name

    def spelled(self, text: Speller) -> str:
        return self.name

    def resolve(self, bindings: Bindings) -> Value:
        result = bindings.memo[self] = bindings.lookup(self.name) or self
        return result


variables: Memo[tuple[str, Type], Variable] = memo_table(lambda key: Variable(*key))


class BitOf(Symbolic):
    __slots__ = ("index", "source")

    def __init__(self, source: Value, index: int) -> None:
        self.type, self.free, self.number = BIT, source.free, None
        self.source = source
        self.index = index

    def spelled(self, text: Speller) -> str:
        return f"{text(self.source)}{{{self.index}}}"

    def parts(self) -> Sequence[Value]:
        return (self.source,)

    def resolve(self, bindings: Bindings) -> Value:
        source = bindings.one(self.source)
        result = bindings.memo[self] = self if source is self.source else source.bit(self.index)
        return result


bit_of: Memo[tuple[Value, int], BitOf] = memo_table(lambda key: BitOf(*key))


class _Run:
    """The unknown bits of a vector that come from one source, and what each value of it makes of them."""

    __slots__ = ("bits", "free", "indices", "outcomes", "source")

    def __init__(self, bits: tuple[Value, ...]) -> None:
        self.bits = bits
        self.indices = [bit.index if type(bit) is BitOf else 0 for bit in bits]
        self.source = bits[0].source if type(bits[0]) is BitOf else bits[0]
        self.free = self.source.free | (0 if bits[0].bit(0) is bits[0] else RESTLESS)
        self.outcomes: tuple[dict[Value, dict[Value, Value]], ...] = ({}, {})

    def outcome(self, source: Value, keeps_references: bool) -> dict[Value, Value]:
        kept = UNSET if keeps_references else None
        new_bits = map(source.bit, self.indices)
        pairs = zip(self.bits, new_bits, strict=True)
        changes = {old: new for old, new in pairs if new is not old and new is not kept}
        if len(changes) > limits.LARGE_VALUE:
            room.take(len(changes) * 8)  # an entry of a dictionary takes about as much as eight elements
        self.outcomes[keeps_references][source] = changes
        return changes


class Unknowns:
    """The unknown bits of a vector, by source. Encodings that differ only in their constants share one."""

    __slots__ = ("free", "runs")

    def __init__(self, bits: tuple[Value, ...]) -> None:
        by_source: dict[Value, list[Value]] = defaultdict(list)
        for bit in bits:
            by_source[bit.source if type(bit) is BitOf else bit].append(bit)
        self.runs = [_runs[tuple(run)] for run in by_source.values()]
        self.free = 0
        for run in self.runs:
            self.free |= run.free

    def changes(self, bindings: Bindings) -> dict[Value, Value]:
        """What each bit becomes, for those that change."""
        mask, known, keeps = bindings.mask, bindings.memo.get, bindings.keeps_references
        changes: dict[Value, Value] = {}
        for run in self.runs:
            if run.free & mask:
                source = run.source
                if source.free & mask:
                    source = known(source) or source.resolve(bindings)
                outcome = run.outcomes[keeps].get(source)
                changes |= run.outcome(source, keeps) if outcome is None else outcome
        return changes


_runs = memo_table(_Run)
_unknowns = memo_table(Unknowns)
_copies: dict[tuple[Bits, Value, bool], Bits] = table()
_DIGITS: dict[Value, str] = {ZERO: "0", ONE: "1"}


class Bits(Value):
    """`bits` starts at the least significant."""

    __slots__ = ("bits", "size", "unknowns")

    def __init__(self, bits: tuple[Value, ...]) -> None:
        self.type = bits_type[len(bits)]
        self.bits = bits
        self.unknowns = _unknowns[tuple(filter(free_of, bits))]
        self.free, self.number, self.size = self.unknowns.free, None, len(bits)
        if self.size > limits.LARGE_VALUE:
            _admit(len(bits), self.size)
        if not self.free and UNSET not in bits:
            rest, self.number = self.unsigned(), 0
            # LLVM folds the bits past the 64th back onto the first.
            while rest:
                self.number, rest = self.number | wrapped(rest), rest >> 64

    @classmethod
    def restored(cls, bits: tuple[Value, ...], number: int | None) -> Bits:
        """Bits to be read but never resolved, made without the tables of an evaluation."""
        result = cls.__new__(cls)
        result.type, result.free, result.number, result.size = bits_type[len(bits)], 0, number, len(bits)
        result.bits = bits
        return result

    def unsigned(self) -> int:
        return int("0" + "".join(map(_DIGITS.__getitem__, reversed(self.bits))), 2)

    def spelled(self, text: Speller) -> str:
        return f"{{ {', '.join(map(text, reversed(self.bits)))} }}"

    def parts(self) -> Sequence[Value]:
        return [run.source for run in self.unknowns.runs]

    def resolve(self, bindings: Bindings) -> Value:
        runs = self.unknowns.runs
        if len(runs) == 1:
            # Most vectors copy one value, which others have often had before.
            key = (self, bindings.one(runs[0].source), bindings.keeps_references)
            result = _copies.get(key) or _copies.setdefault(
                key, self.changed(self.unknowns.changes(bindings))
            )
        else:
            result = self.changed(self.unknowns.changes(bindings))
        bindings.memo[self] = result
        return result

    def changed(self, changes: dict[Value, Value]) -> Bits:
        return make_bits(tuple(map(changes.get, self.bits, self.bits))) if changes else self

    def bit(self, index: int) -> Value:
        return self.bits[index] if index < len(self.bits) else super().bit(index)

    def converted(self, type: Type) -> Value | None:
        if type is INT:
            return None if self.number is None else integers[self.number]
        if type is BIT:
            return self.bits[0] if len(self.bits) == 1 else None
        return self if type is self.type else None


make_bits = memo_table(Bits).__getitem__
constant_bits: Memo[tuple[int, int], Bits] = memo_table(
    lambda key: make_bits(tuple(map(integers[key[0]].bit, range(key[1]))))
)
