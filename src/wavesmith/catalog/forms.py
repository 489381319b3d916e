"""The forms that an instruction has on one GPU: syntax, operands, rules and bits."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.catalog.fields import Field, fields_of
from wavesmith.encoding import Target
from wavesmith.encoding.forms import Form
from wavesmith.encoding.plans import Part
from wavesmith.encoding.syntaxes.modifiers import Hidden
from wavesmith.encoding.syntaxes.registers import RegisterOperand


@dataclass(frozen=True)
class OperandInfo:
    """`takes` says what may be written, with any range."""

    name: str
    takes: str
    is_result: bool
    is_optional: bool


@dataclass(frozen=True)
class FormInfo:
    """`half` is `X` or `Y` for a half of a dual instruction. `size` is in bytes, without a literal."""

    syntax: str
    record: str
    operation: str
    format: str
    half: str
    opcode: int
    size: int
    operands: tuple[OperandInfo, ...]
    modifiers: tuple[OperandInfo, ...]
    rules: tuple[str, ...]
    flags: tuple[str, ...]
    uses: tuple[str, ...]
    defs: tuple[str, ...]
    fields: tuple[Field, ...]
    place: str


def forms(mnemonic: str, gpu: Target) -> list[FormInfo]:
    """In the order that the assembler tries them. A suffix, such as `_e64`, picks among them."""
    return [_describe(gpu.forms.form(number)) for number in gpu.forms.named(mnemonic.lower())]


def _describe(form: Form) -> FormInfo:
    row = form.row
    modifiers = [part for part in form.modifiers.parts if not isinstance(part.syntax, Hidden)]
    needed = [
        part.syntax.keywords[0]
        for part in modifiers
        if len(part.syntax.keywords) <= 2 and not part.syntax.is_optional
    ]
    operands = "".join(part.separator + part.name for part in form.plan.positionals)
    return FormInfo(
        syntax=" ".join([form.mnemonic + operands, *needed]),
        record=row.name,
        operation=row.operation,
        format=row.format,
        half=row.half,
        opcode=row.opcode,
        size=row.size,
        operands=tuple(map(_operand, form.plan.positionals)),
        modifiers=tuple(map(_operand, modifiers)),
        rules=tuple(rule["Summary"] for rule in form.rules),
        flags=tuple(row.flags),
        uses=tuple(row.uses),
        defs=tuple(row.defs),
        fields=tuple(fields_of(form)),
        place=row.place,
    )


def _operand(part: Part) -> OperandInfo:
    syntax = part.syntax
    details = syntax.details() if isinstance(syntax, RegisterOperand) else []
    return OperandInfo(
        part.name, "; ".join([syntax.describe(), *details]), part.is_result, syntax.is_optional
    )
