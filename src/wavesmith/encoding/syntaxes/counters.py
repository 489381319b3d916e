"""`vmcnt(0) lgkmcnt(1)` and its kin: named fields of one immediate."""

from __future__ import annotations

import re

from wavesmith.diagnostics import did_you_mean
from wavesmith.encoding.syntaxes.base import Refusal, bounded, depth, integer, listing, span
from wavesmith.encoding.syntaxes.modifiers import Integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.encoding.syntaxes.base import Values
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

_CALL = re.compile(r"([A-Za-z_]\w*)\s*\(")
_SEPARATOR = re.compile(r"\s*[,&|]?\s*")


class _Counter:
    def __init__(self, entry: Entry) -> None:
        self.name: str = entry["Name"]
        self.names: list[str] = entry["Names"]
        self._positions: list[int] = entry["Positions"]
        self.most = (1 << len(self._positions)) - 1
        self.mask = self.place(self.most)
        self.default = 0 if self.names else self.most

    def place(self, number: int) -> int:
        return sum((number >> index & 1) << position for index, position in enumerate(self._positions))

    def read(self, value: int) -> int:
        return sum((value >> position & 1) << index for index, position in enumerate(self._positions))


class Counters(Integer):
    takes_rest = True

    def __init__(self, operand: Entry, tables: Tables) -> None:
        super().__init__(operand, tables)
        self.counters = {each["Name"]: _Counter(each) for each in operand["Counters"] if each.is_present}
        self._resting = sum(counter.place(counter.default) for counter in self.counters.values())

    def parse(self, text: str, scope: Scope | None) -> int:
        if not _CALL.match(text):
            return self.number(text, scope)
        value = self._resting
        seen = set()
        for name, argument in _calls(text):
            saturates = name.endswith("_sat") and self.operand["Saturates"]
            counter = self._counter(name.removesuffix("_sat") if saturates else name)
            if counter in seen:
                raise Refusal(f"`{counter.name}` is given twice")
            seen.add(counter)
            value = value & ~counter.mask | counter.place(_count(counter, argument, saturates, scope))
        return value

    def _counter(self, name: str) -> _Counter:
        if name in self.counters:
            return self.counters[name]
        elsewhere = [each.condition for each in self.operand["Counters"] if each["Name"] == name]
        if elsewhere:
            raise Refusal(lambda: f"`{name}` exists on {self.tables.where(*elsewhere)} only")
        raise Refusal(
            lambda: f"expected {listing([*self.counters])}, not `{name}`{did_you_mean(name, self.counters)}"
        )

    def counts(self, value: int) -> dict[str, int]:
        return {name: counter.read(value) for name, counter in self.counters.items()}

    def print_plain(self, value: int, others: Values) -> str:
        counters = list(self.counters.values())
        shown = [counter for counter in counters if counter.read(value) != counter.default]
        if not shown and counters[0].names:
            return "0"
        texts = (
            f"{each.name}({each.names[each.read(value)] if each.names else each.read(value)})"
            for each in shown or counters
        )
        return str(self.operand["Separator"].join(texts))

    def print_exact(self, value: int, others: Values) -> str:
        counters = self.counters.values()
        has_stray_bits = value & ~sum(counter.mask for counter in counters)
        if has_stray_bits or any(each.read(value) >= len(each.names) > 0 for each in counters):
            return hex(value)
        return self.print_plain(value, others)

    def describe(self) -> str:
        fields = [
            f"{each.name}({'name' if each.names else span(0, each.most)})" for each in self.counters.values()
        ]
        return f"a number, or any of {listing(fields, 'and')}"


def _calls(text: str) -> Iterator[tuple[str, str]]:
    position = 0
    while True:
        call = _CALL.match(text, position)
        if not call:
            raise Refusal(f"expected a counter such as `name(0)` after `{text[:position].strip()}`")
        end = text.find(")", call.end())
        while end >= 0 and depth(text[call.end() : end]):
            end = text.find(")", end + 1)
        if end < 0:
            raise Refusal(f"`{call[1]}(` is not closed")
        yield call[1], text[call.end() : end].strip()
        if end + 1 == len(text):
            return
        separator = _SEPARATOR.match(text, end + 1)
        assert separator
        position = separator.end()


def _count(counter: _Counter, text: str, saturates: bool, scope: Scope | None) -> int:
    if counter.names:
        if text not in counter.names:
            raise Refusal(f"`{counter.name}` is {listing(counter.names)}, not `{text}`")
        return counter.names.index(text)
    if saturates:
        number = integer(text, scope)
        return number if 0 <= number <= counter.most else counter.most
    return bounded(text, scope, f"`{counter.name}`", 0, counter.most)
