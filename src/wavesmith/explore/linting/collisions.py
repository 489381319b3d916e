"""Finds different instructions with the same constant bits on one processor, which no decoder can tell apart.

One that fixes more bits than another is a special case of it, and forms of one mnemonic differ in their
operands, so neither is a collision.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator

from wavesmith.explore.display import some_of
from wavesmith.explore.linting.finding import Suspicion
from wavesmith.explore.linting.processors import Processors, predicates_of
from wavesmith.explore.reading import Reader, encoding_of, number, text
from wavesmith.explore.tree import Tree
from wavesmith.explore.writes import bits_of
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import ONE, ZERO, Def, Value

_CONSTANTS: dict[Value, int] = {ZERO: 0, ONE: 1}
_MNEMONIC = re.compile(r"\s*([^\s$]*)")


def _mnemonic(instruction: Def) -> str:
    return _MNEMONIC.findall(text(instruction, "AsmString"))[0] or instruction.name


def encoding_collisions(tree: Tree) -> Iterator[Suspicion]:
    reader = Reader(tree)
    by_pattern: defaultdict[Hashable, list[Def]] = defaultdict(list)
    for each in reader.instances("Instruction"):
        if not (number(each, "isCodeGenOnly") or number(each, "isAsmParserOnly")) and (
            bits := encoding_of(each)
        ):
            by_pattern[text(each, "DecoderNamespace"), *map(_CONSTANTS.get, bits)].append(each)
    processors, reported = Processors(reader), set()
    for group in by_pattern.values():
        earlier: dict[tuple[str, int], Def] = {}
        for instruction in group if len(group) > 1 else ():
            mnemonic, where = _mnemonic(instruction), processors.having(instruction)
            for (other_mnemonic, others_where), other in earlier.items():
                shared = [*dict.fromkeys([processors.names[each] for each in bits_of(where & others_where)])]
                is_together = shared if processors.names else _may_be_together(instruction, other)
                if is_together and mnemonic != other_mnemonic and (mnemonic, other_mnemonic) not in reported:
                    reported.add((mnemonic, other_mnemonic))
                    yield Suspicion(
                        f"'{instruction}' has the same encoding as '{other}'"
                        + f" on {some_of(shared)}" * bool(shared),
                        places(instruction.trail)[-1],
                        ((f"'{other}' is defined here", places(other.trail)[-1]),),
                    )
            earlier.setdefault((mnemonic, where), instruction)


def _may_be_together(first: Def, second: Def) -> bool:
    """In a description with no processors: wherever one of them exists, the other does."""
    predicates = sorted([predicates_of(first), predicates_of(second)], key=len)
    return first.get("EncodingFamily") is second.get("EncodingFamily") and predicates[0] <= predicates[1]
