"""The frozen tables as one GPU, with its features, sees them."""

from __future__ import annotations

import marshal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from wavesmith.isa.description import Description, Processor

    # For each operand: its name, its entry, the text before it, and whether it is a result.
    Signature = tuple[tuple[str, int, str, bool], ...]

# The two kinds of reference in a frozen record.
CONDITION, ENTRY = range(2)
# The bits of a first dword from here up pick its group of forms.
GROUP_SHIFT = 23
# What may end a mnemonic to pick a form, in the order that the assembler prefers the forms.
SUFFIXES = ("_e32", "", "_e64", "_sdwa", "_dpp", "_e64_dpp")


class Entry:
    """An operand, a rule or a row. A predicate reads as a bool, and a record as another `Entry`."""

    __slots__ = ("_fields", "_tables", "_thawed", "condition", "number")

    def __init__(self, tables: Tables, number: int) -> None:
        self._tables = tables
        self.number = number
        self.condition: int
        self._fields: dict[str, Any]
        self.condition, self._fields = marshal.loads(tables.description.frozen["entries"][number])
        self._thawed: dict[str, Any] = {}

    def __getitem__(self, field: str) -> Any:
        if field not in self._thawed:
            self._thawed[field] = self._thaw(self._fields[field])
        return self._thawed[field]

    def get(self, field: str, default: Any = None) -> Any:
        return self[field] if field in self._fields else default

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    @property
    def is_present(self) -> bool:
        """Whether its `Predicates` hold."""
        return self._tables.holds(self.condition)

    def condition_of(self, field: str) -> int:
        condition: int = self._fields[field][1]
        return condition

    def _thaw(self, value: Any) -> Any:
        if isinstance(value, list):
            return list(map(self._thaw, value))
        if isinstance(value, tuple):
            return self._tables.holds(value[1]) if value[0] == CONDITION else self._tables.entry(value[1])
        return value


class FormRow:
    """One real record, with what it takes from its pseudo."""

    name: str
    operation: str
    mnemonic: str
    suffix: str
    spellings: list[tuple[int, str, str, bool | None]]
    condition: int
    prints_suffix: int
    format: str
    opcode: int
    size: int
    half: str
    signature: int
    layout: int
    bits: int
    rules: list[int]
    uses: list[str]
    defs: list[str]
    flags: list[str]
    place: str

    def __init__(self, packed: bytes) -> None:
        self.__dict__ = dict(zip(FORM_FIELDS, marshal.loads(packed), strict=True))


FORM_FIELDS = tuple(FormRow.__annotations__)


class Tables:
    def __init__(self, description: Description, processor: Processor, features: frozenset[str]) -> None:
        self.description = description
        self.processor = processor
        self.features = features
        self._forms, self._names, self._groups, self.second_halves = description.family(processor.family)
        self._rows = description.rows_read.setdefault(processor.family, {})
        self._answers: dict[int, bool] = {}
        self._entries: dict[int, Entry] = {}

    def holds(self, condition: int) -> bool:
        if condition not in self._answers:
            self._answers[condition] = self.description.holds(condition, self.features)
        return self._answers[condition]

    def entry(self, number: int) -> Entry:
        if number not in self._entries:
            self._entries[number] = Entry(self, number)
        return self._entries[number]

    def rows(self, table: str, everywhere: bool = False) -> list[Entry]:
        """A table's rows for this GPU, or with `everywhere` for all."""
        rows = map(self.entry, self.description.frozen["rows"].get(table, ()))
        return [row for row in rows if everywhere or row.is_present]

    def where(self, *conditions: int) -> str:
        """The GPUs on which one of the conditions holds, in words."""
        places = (self.description.processors_where(condition) for condition in conditions)
        return self.description.summarize(processor for some in places for processor in some)

    def form(self, number: int) -> FormRow:
        if number not in self._rows:
            self._rows[number] = FormRow(self._forms[number])
        return self._rows[number]

    def form_numbers(self) -> range:
        return range(len(self._forms))

    def names(self) -> Iterable[str]:
        """Every name that a form has on some GPU of the family."""
        return self._names

    def forms_named(self, name: str) -> list[int]:
        """The forms that go by `name` on some GPU of the family."""
        return self._names.get(name, [])

    def names_of(self, row: FormRow) -> list[str]:
        """What this GPU calls the form: the name it prints, then the others it accepts."""
        names = [row.mnemonic]
        spellings = [spelling[1:] for spelling in row.spellings if self.holds(spelling[0])]
        for new, _, keeps_old in spellings:
            if keeps_old is not None:
                names = [new, *names] if keeps_old else [new]
        return names + [new for new, old, keeps_old in spellings if keeps_old is None and old in names]

    def group(self, top_bits: int) -> tuple[int, dict[int, list[int]]]:
        """The mask of a first dword's opcode, and the forms for each value under that mask."""
        group: tuple[int, dict[int, list[int]]] = marshal.loads(self._groups[top_bits])
        return group

    def signature(self, number: int) -> Signature:
        signature: Signature = marshal.loads(self.description.frozen["signatures"][number])
        return signature

    def layout(self, number: int) -> Any:
        return marshal.loads(self.description.frozen["layouts"][number])
