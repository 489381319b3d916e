"""The functions that a `Rule` of the description may name. Each refuses what breaks it."""

from __future__ import annotations

from wavesmith.diagnostics import DescriptionError
from wavesmith.encoding.syntaxes.base import HAS_LITERAL, WRONG_DETAIL, Refusal, listing
from wavesmith.encoding.syntaxes.register_names import VECTOR
from wavesmith.encoding.syntaxes.registers import SCALAR, RegisterOperand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.encoding.matching import Match
    from wavesmith.encoding.syntaxes.register_names import Register
    from wavesmith.isa import Entry

_NUMBER_WORDS = ("no", "one", "two", "three", "four")


def check_rules(match: Match) -> None:
    for rule in match.form.rules:
        if rule["Method"] not in _METHODS:
            raise DescriptionError(f"there is no rule method `{rule['Method']}`")
        _METHODS[rule["Method"]](rule, match)


def _register(match: Match, name: str) -> Register | None:
    part = match.form.plan.by_name.get(name)
    if part is None or not isinstance(part.syntax, RegisterOperand):
        return None
    return part.syntax.register(match.values[name], match.values)


def _broken(rule: Entry, operand: str, detail: str = "") -> Refusal:
    return Refusal(f"{rule['Summary']}{detail}", WRONG_DETAIL, operand)


def _constant_bus(rule: Entry, match: Match) -> None:
    reads: dict[object, str] = {}
    for name in match.form.implied_by(rule):
        reads[name] = f"the implied `{name}`"
    last = ""
    for part, piece in match.pieces.items():
        value, syntax = match.values[part.name], part.syntax
        if syntax.effects(value) & HAS_LITERAL:
            # One literal read at two widths crosses the bus twice.
            read: object = isinstance(syntax, RegisterOperand) and syntax.constants.width == 64
        elif isinstance(syntax, RegisterOperand) and syntax.reads_bus and value & SCALAR:
            register = _register(match, part.name)
            if register is None or register.group in rule["Exempt"]:
                continue
            read = register.name
        else:
            continue
        if read not in reads:
            reads[read], last = f"`{piece.text}`", part.name
    if len(reads) > rule["Limit"]:
        allowed = f"{_NUMBER_WORDS[rule['Limit']]} scalar operand{'s' * (rule['Limit'] > 1)}"
        count = _NUMBER_WORDS[len(reads)] if len(reads) < len(_NUMBER_WORDS) else len(reads)
        message = f"the constant bus allows {allowed}, and {listing([*reads.values()], 'and')} are {count}"
        raise Refusal(message, WRONG_DETAIL, last)


def _lds_direct_unreversed(rule: Entry, match: Match) -> None:
    if "isReversed" in match.form.row.flags:
        first = _register(match, "src0")
        if first and first.group == "lds_direct":
            raise _broken(rule, "src0")


def _scalars_read_low(rule: Entry, match: Match) -> None:
    for index in range(3):
        name = f"src{index}"
        register = _register(match, name)
        selects_high = (match.values["op_sel"] | match.values["op_sel_hi"]) >> index & 1
        if register and not register.code & VECTOR and register.group != "null" and register.file != "ttmp" and selects_high:
            raise _broken(rule, name)


def _accumulator_whole_or_apart(rule: Entry, match: Match) -> None:
    result, addend = _register(match, "vdst"), _register(match, "src2")
    if result and addend and result.count > 4 and result != addend and result.overlaps(addend):
        raise _broken(rule, "src2")


def _dual_banks(rule: Entry, match: Match) -> None:
    first, second = _register(match, "vdstX"), _register(match, "vdstY")
    assert first
    assert second
    if rule["DestinationBanks"] == 2 and (first.index ^ second.index) & 1 == 0:
        raise Refusal(
            f"one result must be even and the other odd, unlike {first} and {second}", operand="vdstY"
        )
    if first.overlaps(second):
        raise Refusal(f"both halves write {second}", operand="vdstY")
    ports = [_ports(match, half) for half in "XY"]
    if rule["MovesReadApart"] and all(len(each) == 1 for each in ports):
        return
    for port, banks in enumerate(rule["SourceBanks"]):
        if port not in ports[0] or port not in ports[1]:
            continue
        first, second = (_register(match, each[port]) for each in ports)
        if not first or not second or not first.code & second.code & VECTOR:
            continue
        if first == second and rule["MayShareRegister"]:
            continue
        if any((first.index + offset - second.index) % banks == 0 for offset in range(first.count)):
            message = f"{first} and {second} are in the same bank: their numbers must differ modulo {banks}"
            raise Refusal(message, operand=ports[1][port])


def _ports(match: Match, half: str) -> dict[int, str]:
    """The operand that each of a half's read ports serves. A constant in the middle takes up a port."""
    sources = [
        part.name for part in match.form.plan.positionals if part.name[-1] == half and not part.is_result
    ]
    if "readsDestination" in match.form.rows["XY".index(half)].flags:
        sources.append("vdst" + half)
    return dict(enumerate(sources))


def _even_data(rule: Entry, match: Match) -> None:
    if match.values["data0"] & 1:
        raise _broken(rule, "data0")


def _channel_mask(rule: Entry, match: Match) -> None:
    if match.values["dmask"] not in rule["WithStatus" if match.values.get("tfe") else "Masks"]:
        raise _broken(rule, "dmask")


def _multisample_only(rule: Entry, match: Match) -> None:
    dimensions = match.form.plan.by_name["dim"].syntax.tables.rows("Dimension")
    if not dimensions[match.values["dim"]]["IsMultisample"]:
        raise _broken(rule, "dim")


_METHODS: dict[str, Callable[[Entry, Match], None]] = {
    "constant_bus": _constant_bus,
    "lds_direct_unreversed": _lds_direct_unreversed,
    "scalars_read_low": _scalars_read_low,
    "accumulator_whole_or_apart": _accumulator_whole_or_apart,
    "dual_banks": _dual_banks,
    "even_data": _even_data,
    "channel_mask": _channel_mask,
    "multisample_only": _multisample_only,
}
