"""Says why an instruction does not assemble: the complaint of the form that it came nearest to."""

from __future__ import annotations

import functools

from wavesmith.diagnostics import AssemblyError, Diagnostic, Location, did_you_mean
from wavesmith.encoding.encoder.matching import Match, UnknownModifier
from wavesmith.encoding.forms import DUAL_JOINT, Forms, split_suffix, takes_suffix
from wavesmith.encoding.syntaxes.base import listing
from wavesmith.encoding.syntaxes.register_names import register_names
from wavesmith.isa import Tables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.encoder.splitting import Piece, Statement
    from wavesmith.encoding.forms import Form
    from wavesmith.expressions import Scope
    from wavesmith.isa import Description, Processor

_MOST_LISTED = 8


def explain(
    text: str, written: list[Statement], candidates: list[Form], forms: Forms, scope: Scope | None
) -> AssemblyError:
    if candidates:
        message, piece = _about_operands(written, candidates, forms.tables, scope)
    else:
        message, piece = _about_mnemonics(written, forms)
    if (other := _in_other_wave_size(forms.tables)) and _fits(written, other, scope):
        lanes = 64 if "wavefrontsize64" in other.tables.features else 32
        message += f" (it is valid in a wave{lanes}, with the feature `+wavefrontsize{lanes}`)"
    place = Location("<instruction>", 1, piece.start + 1, text, max(1, len(piece.text)))
    return AssemblyError(Diagnostic(message, place))


def _about_operands(
    written: list[Statement], candidates: list[Form], tables: Tables, scope: Scope | None
) -> tuple[str, Piece]:
    nearest = min((Match(form, written, scope, thorough=True) for form in candidates), key=_distance)
    refusal, piece = min(nearest.problems, key=lambda problem: problem[1].start)
    if isinstance(refusal, UnknownModifier):
        return _about_modifier(piece, nearest, candidates, tables), piece
    return str(refusal), piece


def _distance(match: Match) -> tuple[object, ...]:
    """Among equals, VOP3 takes the most, so its complaint is the one that says what is possible."""
    problems = match.problems
    nearness = sum(refusal.nearness for refusal, _ in problems)
    first = min(piece.start for _, piece in problems)
    return not match.fits_alone, len(problems), -nearness, -first, match.form.row.suffix != "_e64"


def _about_modifier(piece: Piece, nearest: Match, candidates: list[Form], tables: Tables) -> str:
    keyword = piece.keyword
    known = {each: form for form in reversed(candidates) for each in form.modifiers.by_keyword}
    if keyword in known:
        form = known[keyword]
        if form.mnemonic != nearest.form.mnemonic:
            return f"`{keyword}` belongs to {form.mnemonic}, which does not take these operands"
        needs = [part.syntax.describe() for part in form.modifiers.required]
        return f"`{keyword}` does not go with these operands" + (
            f", or without {needs[0]}" if len(needs) > 1 else ""
        )
    parts = (part for form in candidates for part in form.modifiers.parts)
    offered = list(dict.fromkeys(each for part in parts for each in part.syntax.offered_keywords()))
    instead = f"; here there is {listing(offered, 'and')}" if 0 < len(offered) <= _MOST_LISTED else ""
    conditions = [form.plan.absent[keyword] for form in candidates if keyword in form.plan.absent]
    if conditions and (where := tables.where(*conditions)) != "no GPU":
        return f"`{keyword}` exists on {where} only{instead}"
    name, equals, value = piece.text.partition("=")
    if equals and name in known:
        return f"a modifier takes its value after a colon: `{name}:{value}`"
    if not keyword.isidentifier() or register_names(tables).is_register(keyword):
        return f"too many operands: this instruction takes {len(nearest.form.slots)}"
    description, name = tables.description, nearest.form.row.mnemonic
    if owner := _form_with(keyword, name, _usual_forms(description, tables.processor)):
        return f"`{keyword}` belongs to {owner.mnemonic}, not to {nearest.form.mnemonic}"
    having = [
        each for each in description.processors if _form_with(keyword, name, _usual_forms(description, each))
    ]
    if having:
        return f"`{keyword}` exists on {description.summarize(having)} only{instead}"
    hint = did_you_mean(keyword.lower(), offered) or (
        f"; it has {listing(offered, 'and')}" if offered else ""
    )
    return f"`{keyword}` is not a modifier of this instruction{hint}"


@functools.lru_cache(maxsize=4096)
def _form_with(keyword: str, mnemonic: str, forms: Forms) -> Form | None:
    numbers = filter(forms.exists, forms.tables.forms_named(mnemonic))
    return next((form for form in map(forms.form, numbers) if keyword in form.modifiers.by_keyword), None)


def _about_mnemonics(written: list[Statement], forms: Forms) -> tuple[str, Piece]:
    for statement in written:
        piece = statement.mnemonic
        if not piece.text:
            return "expected an instruction", piece
        if not forms.named(piece.text.lower()):
            return _about_unknown(piece.text.lower(), forms), piece
    for statement, half in zip(written, "XY", strict=False):
        piece = statement.mnemonic
        halves = {forms.row(number).half for number in forms.named(piece.text.lower())}
        if len(written) == 1:
            return f"{piece.text} is half of a dual instruction, which is written `x {DUAL_JOINT} y`", piece
        if half not in halves:
            which = "first" if half == "X" else "second"
            return f"{piece.text} cannot be the {which} half of a dual instruction", piece
    return f"no format pairs {written[0].mnemonic.text} with {written[1].mnemonic.text}", written[1].mnemonic


@functools.lru_cache(maxsize=4096)
def _about_unknown(mnemonic: str, forms: Forms) -> str:
    tables = forms.tables
    name, suffix = split_suffix(mnemonic, tables)
    if suffix and (others := forms.named(name)):
        suffixes = [*dict.fromkeys(forms.row(number).suffix or "no suffix" for number in others)]
        return f"{name} has no `{suffix}` form on {tables.processor.name}; it has {listing(suffixes, 'and')}"
    description = tables.description
    is_known = description.has_name(name)
    having = [each for each in description.processors if is_known and _has(description, each, name, suffix)]
    if tables.processor in having:
        return f"{mnemonic} does not exist with these features"
    if having:
        renamed = [
            tables.names_of(forms.row(number))[0]
            for number in tables.forms_named(name)
            if forms.exists(number)
        ]
        instead = f"; {tables.processor.name} calls it {renamed[0]}" if renamed else ""
        return f"{mnemonic} exists on {description.summarize(having)} only{instead}"
    # Comparing takes a millisecond, which is too long for each line of a file that is no assembly.
    hint = did_you_mean(name, _mnemonics(forms)) if "_" in name else ""
    return f"`{mnemonic}` is not an instruction{hint}"


def _has(description: Description, processor: Processor, name: str, suffix: str) -> bool:
    forms = _usual_forms(description, processor)
    return any(takes_suffix(forms.row(number), suffix) for number in forms.named(name))


@functools.cache
def _usual_forms(description: Description, processor: Processor) -> Forms:
    return Forms(Tables(description, processor, processor.features))


@functools.cache
def _mnemonics(forms: Forms) -> set[str]:
    tables = forms.tables
    return {tables.names_of(forms.row(number))[0] for number in tables.form_numbers() if forms.exists(number)}


@functools.cache
def _in_other_wave_size(tables: Tables) -> Forms | None:
    description, processor = tables.description, tables.processor
    sizes = {"wavefrontsize32", "wavefrontsize64"}
    if not all(description.offers(processor, size) for size in sizes):
        return None
    return Forms(Tables(description, processor, tables.features ^ sizes))


def _fits(written: list[Statement], forms: Forms, scope: Scope | None) -> bool:
    candidates = forms.candidates(*(statement.mnemonic.text.lower() for statement in written))
    return any(not Match(forms.form(*numbers), written, scope).problems for numbers in candidates)
