"""The functions that a `Rule` of the description may name. Each refuses what breaks it."""

from __future__ import annotations

from wavesmith.diagnostics import DescriptionError
from wavesmith.encoding.syntaxes.base import HAS_LITERAL, WRONG_DETAIL, Refusal, listing
from wavesmith.encoding.syntaxes.register_names import VECTOR
from wavesmith.encoding.syntaxes.registers import SCALAR, RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.syntaxes.register_names import Register
    from wavesmith.isa import Entry

_NUMBER_WORDS = ("no", "one", "two", "three", "four")


class Fields(dict[str, int]):
    """An instruction's values by operand name. Those of modifiers are read from its bits when asked for."""

    def __init__(self, form: Form, word: int, positionals: Iterable[int] = ()) -> None:
        self.update(zip(form.positional_names, positionals, strict=False))
        self.form = form
        # How the operands were written, where that is known and a message may quote it.
        self.texts: dict[str, str] = {}
        self._word = word

    def __missing__(self, name: str) -> int:
        part = self.form.plan.by_name.get(name)
        return part.slot.read(self._word) if part else 0

    def register(self, name: str) -> Register | None:
        part = self.form.plan.by_name.get(name)
        if part is None or not isinstance(part.syntax, RegisterOperand):
            return None
        return part.syntax.register(self[name], self)


def check_rules(rules: list[Entry], fields: Fields) -> None:
    for rule in rules:
        if rule["Method"] not in _METHODS:
            raise DescriptionError(f"there is no rule method `{rule['Method']}`")
        _METHODS[rule["Method"]](rule, fields)


def keeps_rules(form: Form, word: int, positionals: Iterable[int]) -> bool:
    """Of the rules that check every use."""
    try:
        check_rules(form.every_use_rules, Fields(form, word, positionals))
    except Refusal:
        return False
    return True


def _broken(rule: Entry, operand: str) -> Refusal:
    return Refusal(rule["Summary"], WRONG_DETAIL, operand)


def _constant_bus(rule: Entry, fields: Fields) -> None:
    reads: dict[object, str] = {name: f"the implied `{name}`" for name in fields.form.implied_by(rule)}
    last = ""
    for name, text in fields.texts.items():
        value, syntax = fields[name], fields.form.plan.by_name[name].syntax
        if syntax.effects(value) & HAS_LITERAL:
            # One literal read at two widths crosses the bus twice.
            read: object = isinstance(syntax, RegisterOperand) and syntax.constants.width == 64
        elif isinstance(syntax, RegisterOperand) and syntax.reads_bus and value & SCALAR:
            register = fields.register(name)
            exempt = rule["Exempt"] + (rule["ExemptInSrc1"] if name == "src1" else [])
            if register is None or register.group in exempt:
                continue
            read = register.name
        else:
            continue
        if read not in reads:
            reads[read], last = f"`{text}`", name
    if len(reads) > rule["Limit"]:
        allowed = f"{_NUMBER_WORDS[rule['Limit']]} scalar operand{'s' * (rule['Limit'] > 1)}"
        count = _NUMBER_WORDS[len(reads)] if len(reads) < len(_NUMBER_WORDS) else len(reads)
        message = f"the constant bus allows {allowed}, and {listing([*reads.values()], 'and')} are {count}"
        raise Refusal(message, WRONG_DETAIL, last)


def _no_lds_direct(rule: Entry, fields: Fields) -> None:
    first = fields.register("src0")
    if first and first.group == "lds_direct":
        raise _broken(rule, "src0")


def _scalars_read_low(rule: Entry, fields: Fields) -> None:
    for index in range(3):
        name = f"src{index}"
        register = fields.register(name)
        is_scalar = (
            register
            and not register.code & VECTOR
            and {register.file, register.group}.isdisjoint(rule["Exempt"])
        )
        if is_scalar and (fields["op_sel"] | fields["op_sel_hi"]) >> index & 1:
            raise _broken(rule, name)


def _accumulator_whole_or_apart(rule: Entry, fields: Fields) -> None:
    result, addend = fields.register("vdst"), fields.register("src2")
    if result and addend and result.count > 4 and result != addend and result.overlaps(addend):
        raise _broken(rule, "src2")


def _dual_banks(rule: Entry, fields: Fields) -> None:
    first, second = fields.register("vdstX"), fields.register("vdstY")
    assert first
    assert second
    if rule["DestinationBanks"] == 2 and (first.index ^ second.index) & 1 == 0:
        message = f"one result must be even and the other odd, unlike {first} and {second}"
        raise Refusal(message, operand="vdstY")
    if first.overlaps(second):
        raise Refusal(f"both halves write {second}", operand="vdstY")
    of_x, of_y = fields.form.ports
    if rule["MovesReadApart"] and len(of_x) == len(of_y) == 1:
        return
    for banks, name, other in zip(rule["SourceBanks"], of_x, of_y, strict=False):
        if not fields[name] & fields[other] & VECTOR:
            continue
        first, second = fields.register(name), fields.register(other)
        if first and second and (second.index - first.index) % banks < first.count:
            if first == second and rule["MayShareRegister"]:
                continue
            message = f"{first} and {second} are in the same bank: their numbers must differ modulo {banks}"
            raise Refusal(message, operand=other)


def _even_data(rule: Entry, fields: Fields) -> None:
    if fields["data0"] & 1:
        raise _broken(rule, "data0")


def _channel_mask(rule: Entry, fields: Fields) -> None:
    if fields["dmask"] not in rule["WithStatus" if fields["tfe"] else "Masks"]:
        raise _broken(rule, "dmask")


def _multisample_only(rule: Entry, fields: Fields) -> None:
    dimensions = fields.form.plan.by_name["dim"].syntax.tables.rows("Dimension")
    if not dimensions[fields["dim"]]["IsMultisample"]:
        raise _broken(rule, "dim")


_METHODS: dict[str, Callable[[Entry, Fields], None]] = {
    "constant_bus": _constant_bus,
    "no_lds_direct": _no_lds_direct,
    "scalars_read_low": _scalars_read_low,
    "accumulator_whole_or_apart": _accumulator_whole_or_apart,
    "dual_banks": _dual_banks,
    "even_data": _even_data,
    "channel_mask": _channel_mask,
    "multisample_only": _multisample_only,
}
