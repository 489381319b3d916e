"""Finds different instructions that the same bits can mean on one processor.

Forms of one mnemonic differ in their operands, and are no collision. Nor is a special case, which gives one
of another instruction's operand fields a value. To leave that field unset and fill its bits with zeros makes
no special case: that is an instruction with fewer operands, on an opcode that is taken.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from wavesmith.explore.display import some_of
from wavesmith.explore.model.assignments import bits_of, mask_of
from wavesmith.explore.model.backend_view import Reader, encoding_of, number, text
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint.finding import Suspicion
from wavesmith.explore.tools.lint.processors import Processors, predicates_of
from wavesmith.memo import Memo
from wavesmith.tablegen.problems import places
from wavesmith.tablegen.values import ONE, BitOf, Bits, Def, Value

_MNEMONIC = re.compile(r"\s*([^\s$]*)")


class _Encoding(NamedTuple):
    """`ones` are the constant bits that are set, and `processors` is a mask."""

    mask: int
    ones: int
    mnemonic: str
    processors: int


def _constants(bits: tuple[Value, ...]) -> tuple[int, int]:
    known = [position for position, bit in enumerate(bits) if bit.number is not None]
    return mask_of(known), mask_of([position for position in known if bits[position] is ONE])


def _decoding_tables(reader: Reader, processors: Processors) -> list[dict[_Encoding, Def]]:
    """One for each size and namespace. Of the forms that look alike here, the first stands for all."""
    tables: defaultdict[tuple[object, ...], dict[_Encoding, Def]] = defaultdict(dict)
    constants = Memo(_constants)
    for each in reader.instances("Instruction"):
        bits = encoding_of(each)
        if bits and not (number(each, "isCodeGenOnly") or number(each, "isAsmParserOnly")):
            mnemonic = _MNEMONIC.findall(text(each, "AsmString"))[0] or each.name
            table = tables[text(each, "DecoderNamespace"), each.get("EncodingFamily"), len(bits)]
            table.setdefault(_Encoding(*constants[bits], mnemonic, processors.having(each)), each)
    return list(tables.values())


def _overlapping(table: dict[_Encoding, Def]) -> Iterator[tuple[_Encoding, _Encoding]]:
    """The pairs of different mnemonics that agree in all the bits that both fix."""
    by_mask: defaultdict[int, list[_Encoding]] = defaultdict(list)
    for encoding in table:
        by_mask[encoding.mask].append(encoding)
    for first_mask, second_mask in combinations_with_replacement(by_mask, 2):
        by_ones = defaultdict(list)
        for encoding in by_mask[first_mask]:
            by_ones[encoding.ones & second_mask].append(encoding)
        for second in by_mask[second_mask]:
            for first in by_ones.get(second.ones & first_mask, ()):
                if first.mnemonic != second.mnemonic:
                    yield first, second


def _is_special_case(special: Def, general: Def, only_its_own: int) -> bool:
    """`only_its_own` are the bits that `special` fixes and `general` does not."""
    own, others = encoding_of(special), encoding_of(general)
    for position in bits_of(only_its_own):
        bit = others[position]
        field = special.get(str(bit.source)) if isinstance(bit, BitOf) else None
        if own[position] is ONE or not isinstance(field, Bits) or field.number is not None:
            return True
    return False


def encoding_collisions(tree: Tree) -> Iterator[Suspicion]:
    reader = Reader(tree)
    processors, reported = Processors(reader), set()
    for table in _decoding_tables(reader, processors):
        for pair in _overlapping(table):
            first, second = sorted(pair, key=lambda each: tree.rows[table[each].name])
            earlier, later, shared = table[first], table[second], first.processors & second.processors
            if (
                (shared if processors.names else _may_be_together(earlier, later))
                and (first.mnemonic, second.mnemonic) not in reported
                and not _is_special_case(earlier, later, first.mask & ~second.mask)
                and not _is_special_case(later, earlier, second.mask & ~first.mask)
            ):
                reported.add((first.mnemonic, second.mnemonic))
                names = [*dict.fromkeys([processors.names[each] for each in bits_of(shared)])]
                where = f" on {some_of(names)}" if names else ""
                yield Suspicion(
                    f"'{later}' has the same encoding as '{earlier}'{where}",
                    places(later.trail)[-1],
                    ((f"'{earlier}' is defined here", places(earlier.trail)[-1]),),
                )


def _may_be_together(first: Def, second: Def) -> bool:
    """In a description with no processors: wherever one of them exists, the other does."""
    fewer, more = sorted([predicates_of(first), predicates_of(second)], key=len)
    return fewer <= more
