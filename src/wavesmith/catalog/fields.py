"""What each bit of an instruction is for, in a form or in given bytes."""

from __future__ import annotations

import itertools
from collections import defaultdict
from dataclasses import dataclass

from wavesmith.encoding import Target
from wavesmith.encoding.forms import Form
from wavesmith.encoding.instruction import Instruction
from wavesmith.encoding.plans import Part
from wavesmith.encoding.syntaxes.images import ImageAddress
from wavesmith.encoding.syntaxes.registers import BIT_NAMES, RegisterOperand

FIXED, IGNORED, LITERAL = "fixed", "ignored", "literal"


@dataclass(frozen=True)
class Field:
    """Bits `low` to `high` of an instruction, which lie within one dword.

    `name` is an operand's, with `.neg` and the like for its single bits; or `fixed` for the bits that
    make up the format and the opcode or must be zero, `ignored`, or `literal`.
    `value` is None where it varies.
    """

    name: str
    low: int
    high: int
    value: int | None
    meaning: str = ""

    @property
    def width(self) -> int:
        return self.high - self.low + 1


@dataclass(frozen=True)
class Explanation:
    offset: int
    text: str
    data: bytes
    format: str
    opcode: int
    record: str
    fields: tuple[Field, ...]


def fields_of(form: Form) -> list[Field]:
    owners: dict[int, dict[str, None]] = defaultdict(dict)
    for part in form.plan.parts:
        for bit, position in part.placement.pairs:
            owners[position][_bit_name(part, bit)] = None

    def owner(position: int) -> tuple[str, int]:
        name = FIXED if form.mask >> position & 1 else "/".join(owners[position]) or IGNORED
        return name, position // 32

    fields = []
    for (name, _), run in itertools.groupby(range(8 * form.plan.size), owner):
        positions = list(run)
        value = form.bits >> positions[0] & (1 << len(positions)) - 1 if name == FIXED else None
        fields.append(Field(name, positions[0], positions[-1], value))
    return fields


def _bit_name(part: Part, bit: int) -> str:
    has_flags = isinstance(part.syntax, RegisterOperand) and not isinstance(part.syntax, ImageAddress)
    return f"{part.name}.{BIT_NAMES[1 << bit]}" if has_flags and 1 << bit in BIT_NAMES else part.name


def explain(data: bytes, gpu: Target) -> list[Explanation]:
    """Each instruction in `data`, field by field. Raises `DecodeError`."""
    explanations = []
    offset = 0
    while offset < len(data):
        found = gpu.decode(data, offset)
        records = " :: ".join(row.name for row in found.form.rows)
        fields = tuple(_filled_fields(found))
        explanations.append(
            Explanation(
                offset, str(found), bytes(found), found.format, found.form.row.opcode, records, fields
            )
        )
        offset += found.size
    return explanations


def _filled_fields(found: Instruction) -> list[Field]:
    word = int.from_bytes(bytes(found), "little")
    literal = [Field(LITERAL, 8 * at, 8 * at + 31, None) for at in range(found.form.plan.size, found.size, 4)]
    return [
        Field(
            field.name,
            field.low,
            field.high,
            word >> field.low & (1 << field.width) - 1,
            " ".join(found[name].text for name in field.name.split("/") if name in found).strip(),
        )
        for field in fields_of(found.form) + literal
    ]
