"""On which processors an instruction exists, in LLVM's vocabulary of predicates or in a prelude like ours.

A predicate that says nothing about features, such as C++ for the selector alone, is taken to hold.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_, or_

from wavesmith.explore.model.assignments import mask_of
from wavesmith.explore.model.backend_view import Reader, items, number, operator_name, records_in, text
from wavesmith.memo import Memo
from wavesmith.tablegen.values import Dag, Def, Value

_CONNECTIVES = {"AllOf": "all_of", "AnyOf": "any_of", "Not": "not"}


def _with_implied(features: list[Def]) -> set[Def]:
    found = set(features)
    while features:
        features = [
            each for feature in features for each in records_in(feature.get("Implies")) if each not in found
        ]
        found.update(features)
    return found


class Processors:
    """A set of processors is a mask over `names`, which has each again for each `Mode` that it offers."""

    def __init__(self, reader: Reader) -> None:
        self._is_a = reader.is_a
        self._configurations = [
            (each, _with_implied(records_in(each.get("Features")))) for each in reader.instances("Processor")
        ]
        self._where = Memo(self._holds)
        self._configurations += list(self._switched(reader.instances("Mode")))
        self._where.clear()
        self.names = [text(each, "Name", each.name) for each, _ in self._configurations]
        self._families = Memo(self._in_family)

    def _switched(self, modes: list[Def]) -> Iterator[tuple[Def, set[Def]]]:
        for mode in modes:
            offered = self._where[mode.get("Offered")]
            for position, (processor, features) in enumerate(self._configurations):
                if offered >> position & 1 and mode not in features:
                    kept = {each for each in features if text(each, "Name") != text(mode, "Opposite")}
                    yield processor, kept | {mode}

    def _in_family(self, family: Value | None) -> int:
        return self._mask(lambda processor, _: family in (None, processor.get("EncodingFamily")))

    def _mask(self, has: Callable[[Def, set[Def]], bool]) -> int:
        return mask_of([position for position, each in enumerate(self._configurations) if has(*each)])

    def _holds(self, value: Value | None) -> int:
        everywhere = (1 << len(self._configurations)) - 1
        if self._is_a(value, "SubtargetFeature") or self._is_a(value, "Feature"):
            return self._mask(lambda _, features: value in features)
        if isinstance(value, Def) and number(value, "AssemblerMatcherPredicate"):
            return self._where[value.get("AssemblerCondDag")]
        if isinstance(value, Dag):
            connective, terms = operator_name(value), value.args
        else:
            connective = next((word for name, word in _CONNECTIVES.items() if self._is_a(value, name)), "")
            terms = items(value.get("Terms")) if isinstance(value, Def) else ()
        masks = map(self._where.__getitem__, terms)
        if connective in ("any_of", "not"):
            return reduce(or_, masks, 0) ^ (everywhere if connective == "not" else 0)
        return reduce(and_, masks, everywhere)

    def having(self, instruction: Def) -> int:
        """A real instruction is also bound by the predicates of its `Operation`."""
        mask = self._families[instruction.get("EncodingFamily")]
        for predicate in predicates_of(instruction):
            mask &= self._where[predicate]
        return mask


def predicates_of(instruction: Def) -> set[Def]:
    holders = [each for each in (instruction, instruction.get("Operation")) if isinstance(each, Def)]
    return {
        each
        for holder in holders
        for field in ("Predicates", "Requires")
        for each in records_in(holder.get(field))
    }
