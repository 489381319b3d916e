"""What holds for all GPUs: the processors, the features, and the conditions on them."""

from __future__ import annotations

import os

from wavesmith.diagnostics import TargetError, did_you_mean
from wavesmith.isa.cache import frozen_tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping
    from typing import Any

    from wavesmith.isa.sections import Sections
    from wavesmith.isa.tables import FormRow

    # The packed forms; their numbers by name; the packed decoding groups; the Y halves of dual instructions.
    Family = tuple[list[bytes], dict[str, list[int]], list[bytes], list[int]]

_loaded: dict[str | None, Description] = {}


def load_description(extra: str | os.PathLike[str] | None = None) -> Description:
    """Ours is read once for the process. One with a user's file is checked against that file each time."""
    if extra is None and None in _loaded:
        return _loaded[None]
    path = None if extra is None else os.fspath(extra)
    frozen = frozen_tables(path)
    if path not in _loaded or _loaded[path].frozen.origin != frozen.origin:
        _loaded[path] = Description(frozen)
    return _loaded[path]


class Processor:
    __slots__ = ("code_names", "elf_machine", "family", "features", "generic_version", "name", "version")

    def __init__(self, row: tuple[Any, ...]) -> None:
        self.name: str = row[0]
        self.code_names: list[str] = row[1]
        self.version: tuple[int, int, int] = row[2]
        self.elf_machine: int = row[3]
        self.generic_version: int = row[4]
        self.family: str = row[5]
        self.features: frozenset[str] = frozenset(row[6])


class Description:
    def __init__(self, frozen: Sections) -> None:
        self.frozen = frozen
        self.processors = [Processor(row) for row in frozen["processors"]]
        # By family, the forms that have been unpacked, which all its GPUs share.
        self.rows_read: dict[str, dict[int, FormRow]] = {}
        self._places: dict[int, list[Processor]] = {}

    def processor(self, name: str) -> Processor:
        known = {each: gpu for gpu in self.processors for each in (gpu.name, *gpu.code_names)}
        if name not in known:
            raise TargetError(f"there is no GPU `{name}`{did_you_mean(name.lower(), known)}")
        return known[name]

    def family(self, name: str) -> Family:
        family: Family = self.frozen[f"family {name}"]
        return family

    def has_name(self, mnemonic: str) -> bool:
        """Whether a form of any family goes by this name."""
        families = {processor.family for processor in self.processors}
        return any(mnemonic in self.family(name)[1] for name in families)

    def holds(self, condition: int, features: Collection[str]) -> bool:
        kind, terms = self.frozen["conditions"][condition]
        if kind == "has":
            return terms in features
        answers = (self.holds(term, features) for term in terms)
        return all(answers) if kind == "all" else any(answers) if kind == "any" else not any(answers)

    def features_of(self, processor: Processor, settings: Mapping[str, bool]) -> frozenset[str]:
        """The processor's features once the user's `settings` are made."""
        known = self.frozen["features"]
        features = set(processor.features)
        for name, wanted in settings.items():
            if name not in known:
                raise TargetError(f"there is no feature `{name}`{did_you_mean(name, known)}")
            _, implied, _, opposite = known[name]
            if opposite and settings.get(opposite) is wanted:
                raise TargetError(f"exactly one of `{name}` and `{opposite}` must be on")
            turned_on = name if wanted else opposite
            if turned_on and not self.offers(processor, turned_on):
                raise TargetError(f"{processor.name} does not offer `{turned_on}`")
            features -= {name, opposite}
            features |= set(implied) if wanted else {opposite} - {""}
        return frozenset(features)

    def offers(self, processor: Processor, feature: str) -> bool:
        offered = self.frozen["features"][feature][2]
        return offered is None or self.holds(offered, processor.features)

    def processors_where(self, condition: int) -> list[Processor]:
        """Those on which the condition holds, in some wave size."""
        if condition not in self._places:
            self._places[condition] = [
                processor
                for processor in self.processors
                if any(self.holds(condition, features) for features in self.variants(processor))
            ]
        return self._places[condition]

    def variants(self, processor: Processor) -> Iterable[frozenset[str]]:
        yield processor.features
        for name in processor.features:
            opposite = self.frozen["features"][name][3]
            if opposite and self.offers(processor, opposite):
                yield self.features_of(processor, {opposite: True})

    def summarize(self, processors: Iterable[Processor]) -> str:
        """As in "gfx908, gfx90a and gfx11": most of a generation, or a whole step of one, has one name."""
        chosen = {each for each in processors if not each.generic_version}
        real = [each for each in self.processors if not each.generic_version]
        names = []
        for processor in (each for each in real if each in chosen):
            major, minor, _ = processor.version
            generation = [each for each in real if each.version[0] == major]
            step = [each for each in generation if each.version[1] == minor]
            lacking = [each.name for each in generation if each not in chosen]
            if len(lacking) < len(generation) / 3:
                names.append(f"gfx{major}" + f" (not {', '.join(lacking)})" * bool(lacking))
            else:
                whole = chosen.issuperset(step) and len(step) > 2
                names.append(f"gfx{major}{minor}x" if whole else processor.name)
        *others, last = dict.fromkeys(names) or ["no GPU"]
        return f"{', '.join(others)} and {last}" if others else last
