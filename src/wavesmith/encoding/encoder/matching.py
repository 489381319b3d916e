"""Fits written operands to one form, with every check. This is the definition of what assembles."""

from __future__ import annotations

from wavesmith.encoding.encoder.splitting import Piece
from wavesmith.encoding.fixups import with_fixups
from wavesmith.encoding.rules import Fields, check_rules
from wavesmith.encoding.slots import HALF, TALLY, TALLY_BITS, WHOLE
from wavesmith.encoding.syntaxes.base import (
    HAS_LITERAL,
    NAMES_HALF,
    NAMES_WHOLE,
    WRONG_DETAIL,
    WRONG_KIND,
    Pending,
    Refusal,
)
from wavesmith.encoding.syntaxes.register_names import ACCUMULATOR
from wavesmith.encoding.syntaxes.registers import IS_LITERAL64, LITERAL_SHIFT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.encoder.splitting import Statement
    from wavesmith.encoding.fixups import Unresolved
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.plans import Part
    from wavesmith.expressions import Scope


class UnknownModifier(Refusal):
    """Its message depends on the instruction's other forms, so it is written later."""


class Match:
    """`problems` is empty if the operands fit. With `thorough`, it lists every operand that does not."""

    def __init__(
        self, form: Form, written: list[Statement], scope: Scope | None, thorough: bool = False
    ) -> None:
        self.form = form
        self.problems: list[tuple[Refusal, Piece]] = []
        self.pieces: dict[Part, Piece] = {}
        self.values: dict[str, int] = {}
        self.fits_alone = False
        self._encoded = form.encoded
        self._written = written
        self._assign(written)
        for part, piece in self.pieces.items():
            if self.problems and not thorough:
                return
            try:
                value = self.values[part.name] = part.slot.parse(piece.text, scope)
                self._encoded |= part.slot.encode(value)
            except Refusal as refusal:
                self.problems.append((refusal, piece))
        if not self.problems:
            self.fits_alone = True
            self._complete()

    def result(self) -> bytes | Unresolved:
        data = (self._encoded >> TALLY_BITS).to_bytes(self.form.sizes.of(self._encoded & TALLY), "little")
        values = ((self.values[part.name], piece.start) for part, piece in self.pieces.items())
        return with_fixups(
            data, self.form, [(value, at) for value, at in values if isinstance(value, Pending)]
        )

    def _assign(self, written: list[Statement]) -> None:
        positionals = self.form.plan.positionals
        for half, statement in zip("XY", written, strict=False):
            wanted = (
                [part for part in positionals if part.name[-1] == half] if len(written) > 1 else positionals
            )
            if len(wanted) == 1 and wanted[0].syntax.takes_rest and statement.rest.text:
                self.pieces[wanted[0]] = statement.rest
                continue
            if statement.stray:
                self.problems.append((Refusal("an operand is missing before this comma"), statement.stray))
            self._assign_operands(statement, wanted, takes_modifiers=statement is written[-1])
        for part in self.form.modifiers.required:
            if part not in self.pieces:
                self._report_missing("this instruction needs", part, written[-1])

    def _assign_operands(self, statement: Statement, wanted: list[Part], takes_modifiers: bool) -> None:
        modifiers = self.form.modifiers.by_keyword if takes_modifiers else {}
        least = sum(not part.syntax.is_optional for part in wanted)
        given: list[Piece] = []
        is_past_operands = False
        for piece in statement.operands:
            keyword = piece.keyword
            has_value = keyword != piece.text and keyword.isidentifier()
            is_late = len(given) >= least and (keyword in modifiers or keyword in self.form.plan.absent)
            if not (has_value or is_late or is_past_operands or len(given) == len(wanted)):
                given.append(piece)
                continue
            part = modifiers.get(keyword)
            is_past_operands = is_past_operands or not (part and part.syntax.operand["MayComeEarly"])
            if part is None:
                self.problems.append((UnknownModifier("", WRONG_KIND), piece))
            elif earlier := self._settling(part):
                self.problems.append((Refusal(f"`{earlier.text}` has already settled this"), piece))
            else:
                self.pieces[part] = piece
        if len(given) < len(wanted):
            wanted = [part for part in wanted if not part.syntax.is_optional]
        if len(given) < len(wanted):
            message = f"too few operands: expected {len(wanted)}, and the next is"
            self._report_missing(message, wanted[len(given)], statement)
        self.pieces = dict(zip(wanted, given, strict=False)) | self.pieces

    def _report_missing(self, message: str, part: Part, statement: Statement) -> None:
        refusal = Refusal(lambda: f"{message} {part.syntax.describe()}", WRONG_KIND)
        self.problems.append((refusal, _end_of(statement)))

    def _settling(self, modifier: Part) -> Piece | None:
        """The modifier, among those met so far, that states the same thing."""
        for part, piece in self.pieces.items():
            if part is modifier or part.placement.mask & modifier.placement.mask:
                return piece
        return None

    def _complete(self) -> None:
        form = self.form
        self._encoded |= form.modifiers.defaults(self.pieces) << TALLY_BITS
        if form.sizes[self._encoded & TALLY] > 0:
            return
        for part in form.plan.parts:
            self.values.setdefault(part.name, part.syntax.default)
        fields = Fields(form, 0)
        fields.update(self.values)
        fields.texts = {part.name: piece.text for part, piece in self.pieces.items()}
        culprit = ""
        try:
            self._check_agreement()
            if self._encoded & HALF and self._encoded & WHOLE:
                self._refuse_mixed_halves()
            for part in self.pieces:
                culprit = part.name
                part.syntax.check(self.values[culprit], self.values)
            check_rules(form.rules, fields)
        except Refusal as refusal:
            by_name = {part.name: piece for part, piece in self.pieces.items()}
            self.problems.append(
                (refusal, by_name.get(refusal.operand or culprit, self._written[0].mnemonic))
            )

    def _check_agreement(self) -> None:
        """Operands that state the same bits of the instruction, or both need its literal, must agree."""
        claims: list[tuple[int, int, int, Piece]] = []
        literal: tuple[int, Piece] | None = None
        for part, piece in self.pieces.items():
            value = self.values[part.name]
            if part.placement.mask & self.form.plan.shared:
                mask, bits = part.placement.place(part.syntax.stated(value)), part.placement.place(value)
                for other_mask, other_bits, other_value, other in claims:
                    if (bits ^ other_bits) & mask & other_mask:
                        message = f"`{piece.text}` disagrees with `{other.text}`, whose bits it shares"
                        if (value ^ other_value) & ACCUMULATOR and not part.syntax.is_modifier:
                            message = f"`{piece.text}` and `{other.text}` must both be VGPRs or both be AGPRs"
                        raise Refusal(message, WRONG_DETAIL, part.name)
                claims.append((mask, bits, value, piece))
            if part.syntax.effects(value) & HAS_LITERAL:
                if literal and not _same_literal(value, piece, *literal):
                    message = (
                        f"an instruction has one literal, and `{literal[1].text}` and `{piece.text}` are two"
                    )
                    raise Refusal(message, WRONG_DETAIL, part.name)
                literal = value, piece

    def _refuse_mixed_halves(self) -> None:
        half, whole = (
            [part for part in self.pieces if part.syntax.effects(self.values[part.name]) & spelling]
            for spelling in (NAMES_HALF, NAMES_WHOLE)
        )
        named, bare = self.pieces[half[0]].text, self.pieces[whole[0]].text
        raise Refusal(f"`{bare}` needs `.l` or `.h`, as `{named}` has", WRONG_DETAIL, whole[0].name)


def _same_literal(value: int, piece: Piece, other_value: int, other: Piece) -> bool:
    if isinstance(value, Pending) or isinstance(other_value, Pending):
        return piece.text == other.text
    return not (value ^ other_value) & (-1 << LITERAL_SHIFT | IS_LITERAL64)


def _end_of(statement: Statement) -> Piece:
    last = statement.operands[-1] if statement.operands else statement.mnemonic
    return Piece("", last.start + len(last.text))
