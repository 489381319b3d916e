"""What changes between two GPUs, instruction by instruction."""

from __future__ import annotations

import fnmatch
from collections import defaultdict
from dataclasses import dataclass

from wavesmith.encoding import Target
from wavesmith.isa import FormRow


@dataclass(frozen=True)
class Comparison:
    """`renamed` maps the first GPU's names to the second's.

    `changed` says, by the first GPU's name, how an instruction's forms and modifiers differ, and
    `renumbered` lists the instructions whose opcodes do.
    """

    first: str
    second: str
    only_first: tuple[str, ...]
    only_second: tuple[str, ...]
    renamed: dict[str, str]
    changed: dict[str, tuple[str, ...]]
    renumbered: tuple[str, ...]
    in_both: int


class _InstructionSet:
    def __init__(self, gpu: Target) -> None:
        self.gpu = gpu
        self.numbers: dict[str, list[int]] = defaultdict(list)
        # An operation keeps its name in the description when a GPU renames it.
        self.printed_as: dict[str, str] = {}
        for number in filter(gpu.forms.exists, gpu.tables.form_numbers()):
            row = gpu.tables.form(number)
            name = gpu.tables.names_of(row)[0]
            self.numbers[name].append(number)
            self.printed_as[row.mnemonic] = name

    def rows(self, name: str) -> list[FormRow]:
        return list(map(self.gpu.tables.form, self.numbers[name]))

    def counterpart(self, name: str, other: _InstructionSet) -> str | None:
        same = other.printed_as.get(self.rows(name)[0].mnemonic)
        spelled_alike = map(other.gpu.tables.form, other.gpu.forms.named(name))
        return same or next((other.gpu.tables.names_of(row)[0] for row in spelled_alike), None)

    def opcodes(self, name: str) -> set[tuple[str, int]]:
        return {(row.format, row.opcode) for row in self.rows(name)}

    def offers(self, name: str) -> set[str]:
        """The suffixes and the modifiers that the instruction takes."""
        words = set()
        for form in map(self.gpu.forms.form, self.numbers[name]):
            words.add(form.row.suffix)
            for part in form.modifiers.parts:
                words.update(part.syntax.offered_keywords())
        return words - {""}


def compare(first: Target, second: Target, query: str = "*") -> Comparison:
    """`query` is a glob, which limits the comparison to the instructions that it matches."""
    ours, theirs = _InstructionSet(first), _InstructionSet(second)
    pairs = {name: ours.counterpart(name, theirs) for name in sorted(ours.numbers)}

    def matches(*names: str | None) -> bool:
        return any(name and fnmatch.fnmatchcase(name, query.lower()) for name in names)

    shared = {name: other for name, other in pairs.items() if other and matches(name, other)}
    changed = {}
    for name, other in shared.items():
        before, after = ours.offers(name), theirs.offers(other)
        if before != after:
            changed[name] = (
                *(f"-{word}" for word in sorted(before - after)),
                *(f"+{word}" for word in sorted(after - before)),
            )
    return Comparison(
        first.name,
        second.name,
        only_first=tuple(name for name, other in pairs.items() if not other and matches(name)),
        only_second=tuple(filter(matches, sorted(theirs.numbers.keys() - set(pairs.values())))),
        renamed={name: other for name, other in shared.items() if name != other},
        changed=changed,
        renumbered=tuple(
            name for name, other in shared.items() if ours.opcodes(name).isdisjoint(theirs.opcodes(other))
        ),
        in_both=len(shared),
    )
