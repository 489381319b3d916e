"""The description's `InstructionSet`s, as functions.

Most of what they ask depends only on an instruction's form. Whatever depends on its operands is asked
through a *probe*, so that two instructions of one form whose probes agree are known to be in the same sets.
"""

from __future__ import annotations

import fnmatch
import re

from wavesmith.analysis.model import registers
from wavesmith.diagnostics import DescriptionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable

    from wavesmith.analysis.model.effects import Effect
    from wavesmith.isa import Entry

    Probe = Callable[[Effect], int]
    Test = Callable[["Inquiry"], bool]


class Inquiry:
    """The questions about one instruction, and the probes that answering them took.

    Of a dual instruction, `half` is the one whose name, format and flags count.
    """

    def __init__(self, effect: Effect, half: int = 0) -> None:
        self.effect = effect
        self.form = effect.shape.form
        self.row = self.form.rows[half]
        self.probes: dict[Hashable, Probe] = {}
        self.answers: dict[int, bool] = {}
        self.waits: dict[str, int] = {}

    def probe(self, key: Hashable, probe: Probe) -> int:
        self.probes[key] = probe
        return probe(self.effect)

    def field(self, name: str) -> int:
        read = self.form.plan.by_name[name].slot.read
        return self.probe(name, lambda effect: read(effect.word))


def _never(inquiry: Inquiry) -> bool:
    return False


def _always(inquiry: Inquiry) -> bool:
    return True


class Sets:
    """Compiles each set once. The method that a `Test` names takes its record."""

    def __init__(self, assumptions: frozenset[str], has_agprs: bool) -> None:
        self._assumptions = assumptions
        self._has_agprs = has_agprs
        self._compiled: dict[int, Test] = {}

    def __call__(self, entry: Entry) -> Test:
        if entry.number not in self._compiled:
            build = getattr(self, f"_test_{entry['Test']}", None)
            if build is None:
                raise DescriptionError(f"there is no test `{entry['Test']}` for a set of instructions")
            self._compiled[entry.number] = build(entry) if entry.is_present else _never
        return self._compiled[entry.number]

    def is_empty(self, entry: Entry) -> bool:
        return self(entry) is _never

    def _combination(self, entry: Entry, decisive: bool) -> Test:
        """The first member whose answer is `decisive` gives it to the whole."""
        deciding, neutral = (_always, _never) if decisive else (_never, _always)
        tests = [test for test in map(self, entry["Sets"]) if test is not neutral]
        if deciding in tests:
            return deciding
        if len(tests) < 2:
            return tests[0] if tests else neutral
        number = entry.number

        def combined(inquiry: Inquiry) -> bool:
            answer = inquiry.answers.get(number)
            if answer is None:
                answer = not decisive
                for test in tests:
                    if test(inquiry) == decisive:
                        answer = decisive
                        break
                inquiry.answers[number] = answer
            return answer

        return combined

    def _test_every(self, entry: Entry) -> Test:
        return self._combination(entry, False)

    def _test_some(self, entry: Entry) -> Test:
        return self._combination(entry, True)

    def _test_except(self, entry: Entry) -> Test:
        test = self(entry["Set"])
        opposites: dict[Test, Test] = {_never: _always, _always: _never}
        return opposites.get(test) or (lambda inquiry: not test(inquiry))

    def _test_assumption(self, entry: Entry) -> Test:
        return _always if entry["Name"] in self._assumptions else _never

    def _test_format(self, entry: Entry) -> Test:
        formats = frozenset(entry["Formats"])
        return lambda inquiry: inquiry.row.format in formats

    def _test_mnemonic(self, entry: Entry) -> Test:
        patterns = entry["Patterns"]
        # Most forms are told apart by how their names start, and then no expression need be compiled.
        starts = tuple(re.split(r"[*?\[]", pattern)[0] for pattern in patterns)

        def test(inquiry: Inquiry) -> bool:
            name = inquiry.row.mnemonic
            return name.startswith(starts) and any(
                name.startswith(start)
                and (name == pattern or (start != pattern and fnmatch.fnmatchcase(name, pattern)))
                for start, pattern in zip(starts, patterns, strict=True)
            )

        return test

    def _test_flag(self, entry: Entry) -> Test:
        flag = entry["Flag"]
        return lambda inquiry: flag in inquiry.row.flags

    def _test_has_field(self, entry: Entry) -> Test:
        name = entry["Field"]
        return lambda inquiry: name in inquiry.form.plan.by_name

    def _test_has_result(self, entry: Entry) -> Test:
        return lambda inquiry: any(part.is_result for part in inquiry.form.plan.positionals)

    def _test_size(self, entry: Entry) -> Test:
        size = entry["Size"]
        return lambda inquiry: inquiry.form.plan.size >= size

    def _test_literal(self, entry: Entry) -> Test:
        def probe(effect: Effect) -> int:
            return len(effect.data) > effect.shape.form.plan.size

        return lambda inquiry: bool(inquiry.probe(probe, probe))

    def _test_field(self, entry: Entry) -> Test:
        name, values, mask = entry["Field"], frozenset(entry["Values"]), entry["Mask"]

        def test(inquiry: Inquiry) -> bool:
            part = inquiry.form.plan.by_name.get(name)
            if part is None:
                return False
            read = part.slot.read
            return bool(inquiry.probe(test, lambda effect: read(effect.word) & mask in values))

        return test

    def _test_spans(self, entry: Entry) -> Test:
        names = (entry["Field"],)
        dwords: int = entry["Dwords"]

        def probe(effect: Effect) -> int:
            return effect.named(names).bit_count() >= dwords

        return lambda inquiry: names[0] in inquiry.form.plan.by_name and bool(inquiry.probe(probe, probe))

    def _test_drains(self, entry: Entry) -> Test:
        counter = entry["Counter"]
        return lambda inquiry: inquiry.waits.get(counter) == 0

    def _test_reads(self, entry: Entry) -> Test:
        files = registers.files(entry["Files"], self._has_agprs)

        def probe(effect: Effect) -> int:
            return effect.reads & files != 0

        return lambda inquiry: bool(inquiry.effect.shape.may_read & files and inquiry.probe(probe, probe))

    def _test_writes(self, entry: Entry) -> Test:
        files = registers.files(entry["Files"], self._has_agprs)

        def probe(effect: Effect) -> int:
            return effect.writes & files != 0

        return lambda inquiry: bool(inquiry.effect.shape.may_write & files and inquiry.probe(probe, probe))
