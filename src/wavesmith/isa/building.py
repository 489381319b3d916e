"""Builds the frozen tables from the description's records.

Whatever a run may not need is packed on its own, so that loading unpacks only what is asked for.
"""

from __future__ import annotations

import functools
import itertools
import operator
import os
import re
from collections import defaultdict
from typing import TYPE_CHECKING, Any, cast

from wavesmith.isa.cache import is_ours
from wavesmith.isa.compiling import build_compiler_tables
from wavesmith.isa.description import Description
from wavesmith.isa.freezing import Freezer, Numbering, fault
from wavesmith.isa.layouts import Layout, LayoutReader
from wavesmith.isa.sections import pack
from wavesmith.isa.tables import FORM_FIELDS, GROUP_SHIFT, SUFFIXES
from wavesmith.tablegen import Record, Records

if TYPE_CHECKING:
    from collections.abc import Iterable

    from wavesmith.isa.description import Family
    from wavesmith.isa.sections import Sections

_OPERAND_IN_SYNTAX = re.compile(r"([^$]*)\$(\w+)")


def build_tables(records: Records) -> dict[str, Any]:
    freezer = Freezer()
    forms = _FormBuilder(records, freezer)
    families: dict[str, list[Record]] = {family.name: [] for family in records.instances("Family")}
    for real in records.instances("Real"):
        families[real["EncodingFamily"].name].append(real)
    rows = defaultdict(list)
    for row in records.instances("TableRow"):
        rows[row["Table"]].append(freezer.entry(row))
    tables = {
        **{f"family {name}": forms.family(reals) for name, reals in families.items()},
        "processors": list(map(_processor, records.instances("Processor"))),
        "features": {each["Name"]: _feature(each, freezer) for each in records.instances("Feature")},
        "rows": dict(rows),
        "signatures": list(map(pack, forms.signatures)),
        "layouts": [pack(tuple(layout)) for layout in forms.layouts],
        "entries": freezer.entries,
    }
    tables["compiler"] = build_compiler_tables(records, freezer, tables)
    tables["conditions"] = list(freezer.conditions)
    _check_opcodes_are_free(forms.alike.values(), Description(cast("Sections", tables)))
    return tables


def _processor(record: Record) -> tuple[Any, ...]:
    return (
        record["Name"],
        record["CodeNames"],
        tuple(record["Version"]),
        record["ElfMachine"],
        record["GenericVersion"],
        record["EncodingFamily"].name,
        sorted(_with_implied(record["Features"])),
    )


def _with_implied(features: list[Record]) -> set[str]:
    return {name for each in features for name in (each["Name"], *_with_implied(each["Implies"]))}


def _feature(record: Record, freezer: Freezer) -> tuple[Any, ...]:
    offered = freezer.condition(record["Offered"]) if record.is_a("Mode") else None
    return record["Summary"], sorted(_with_implied([record])), offered, record.get("Opposite", "")


class _FormBuilder:
    def __init__(self, records: Records, freezer: Freezer) -> None:
        self.signatures = Numbering()
        self.layouts = Numbering()
        self._freezer = freezer
        self._reader = LayoutReader()
        self._aliases = defaultdict(list)
        for order, alias in enumerate(records.instances("MnemonicAlias")):
            self._aliases[alias["ToMnemonic"]].append((order, alias))
        self._operation = functools.cache(self._read_operation)
        self._signature = functools.cache(self._read_signature)
        self._checked: set[tuple[int, int]] = set()
        # The forms that have the same constant bits, each with its condition.
        self.alike: dict[tuple[object, ...], list[tuple[Record, int]]] = defaultdict(list)
        self._home = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep

    def family(self, reals: list[Record]) -> Family:
        # The assembler takes the first form that fits, so the shortest come first.
        reals.sort(key=self._preference)
        forms = []
        names = defaultdict(list)
        patterns = []
        second_halves = []
        for number, real in enumerate(reals):
            layout, bits = self._reader.read(real)
            form = self._form(real, layout, bits)
            key = real["EncodingFamily"], bits, form["size"], form["half"]
            self.alike[key].append((real, form["condition"]))
            forms.append(pack(tuple([form[field] for field in FORM_FIELDS])))
            for name in {form["mnemonic"], *(spelling[1] for spelling in form["spellings"])}:
                names[name].append(number)
            if form["half"] == "Y":
                second_halves.append(number)
            else:
                patterns.append((layout.constant_mask & 0xFFFFFFFF, bits & 0xFFFFFFFF, number))
        return forms, dict(names), _decoding_groups(patterns), second_halves

    def _preference(self, real: Record) -> int:
        suffix = real["Operation"]["Suffix"]
        if suffix not in SUFFIXES:
            raise fault(real, f"`{suffix}` is not one of the suffixes {', '.join(filter(None, SUFFIXES))}")
        return SUFFIXES.index(suffix)

    def _form(self, real: Record, layout: Layout, bits: int) -> dict[str, Any]:
        pseudo = real["Operation"]
        predicates = pseudo["Predicates"] + pseudo["Requires"] + real["Predicates"] + real["Requires"]
        shared = self._operation(pseudo)
        layout_number = self.layouts[layout]
        if (shared["signature"], layout_number) not in self._checked:
            self._checked.add((shared["signature"], layout_number))
            _check_operands_have_fields(real, layout)
        return {
            **shared,
            "name": real.name,
            "condition": self._freezer.all_of(predicates),
            "prints_suffix": self._freezer.condition(real["PrintsSuffix"]),
            "format": real["Format"],
            "opcode": real["Opcode"],
            "size": real["Size"],
            "half": real.get("Half", ""),
            "layout": layout_number,
            "bits": bits,
        }

    def _read_operation(self, pseudo: Record) -> dict[str, Any]:
        place = pseudo.locations[-1]
        syntax = pseudo["AsmString"].removeprefix(pseudo["Mnemonic"])
        return {
            "operation": pseudo.name,
            "mnemonic": pseudo["Mnemonic"],
            "suffix": pseudo["Suffix"],
            "spellings": self._spellings(pseudo["Mnemonic"], pseudo["Suffix"]),
            "signature": self._signature_of(pseudo, syntax),
            "rules": [self._freezer.entry(rule) for rule in pseudo["FormatRules"] + pseudo["Rules"]],
            "uses": [register["Name"] for register in pseudo["Uses"]],
            "defs": [register["Name"] for register in pseudo["Defs"]],
            "flags": [
                name for name in pseudo if name[0].islower() and name != "isPseudo" and pseudo[name] == 1
            ],
            "place": f"{os.path.abspath(place.file).removeprefix(self._home)}:{place.line}",
        }

    def _spellings(self, mnemonic: str, suffix: str) -> list[tuple[int, str, str, bool | None]]:
        """Each other name: where it holds, what it stands for, and if a renaming keeps the old one."""
        direct = self._aliases.get(mnemonic, [])
        of_new_names = [each for _, alias in direct for each in self._aliases.get(alias["FromMnemonic"], [])]
        chosen = dict(direct + [each for each in of_new_names if not each[1].is_a("Rename")])
        return [
            (
                self._freezer.all_of([*alias["Predicates"], alias["Where"]]),
                alias["FromMnemonic"],
                alias["ToMnemonic"],
                bool(alias["KeepsOldName"]) if alias.is_a("Rename") else None,
            )
            for _, alias in sorted(chosen.items())
            if alias["OnlySuffix"] in ("", suffix)
        ]

    def _signature_of(self, pseudo: Record, syntax: str) -> int:
        try:
            return self._signature(pseudo["OutOperandList"], pseudo["InOperandList"], syntax)
        except ValueError as error:
            raise fault(pseudo, f"in {pseudo.name}, {error}") from None

    def _read_signature(self, results: Any, sources: Any, syntax: str) -> int:
        """In the order of the text: each operand's name, record, separator, and whether it is a result."""
        operands = {name: record for record, name in (*results, *sources)}
        written = _OPERAND_IN_SYNTAX.findall(syntax)
        if sorted(name for _, name in written) != sorted(results.names + sources.names):
            raise ValueError("the assembly string does not name each operand once")
        for name, record in operands.items():
            if not (isinstance(record, Record) and record.is_a("Operand")):
                raise ValueError(f"${name} is not an Operand")
        return self.signatures[
            tuple(
                (name, self._freezer.entry(operands[name]), separator, name in results.names)
                for separator, name in written
            )
        ]


def _check_opcodes_are_free(alike: Iterable[list[tuple[Record, int]]], description: Description) -> None:
    """An added instruction may not have the bits of another one. `td lint` sees to our own."""
    for forms in alike:
        for (other, where), (added, condition) in itertools.permutations(forms, 2):
            name, owner = (real["Operation"]["Mnemonic"] for real in (added, other))
            if name == owner or is_ours(added.locations[-1].file):
                continue
            both = set(description.processors_where(condition)) & set(description.processors_where(where))
            if gpus := [each for each in both if each.family == added["EncodingFamily"].name]:
                opcode = f"{added['Format']} opcode {added['Opcode']:#x}"
                raise fault(added, f"{name} has {owner}'s {opcode} on {description.summarize(gpus)}")


def _check_operands_have_fields(real: Record, layout: Layout) -> None:
    """An operand that is always there and has no bits would be read, and then lost."""
    fields = {name for name, _ in layout.placements + layout.overlays}
    pseudo = real["Operation"]
    for operand, name in (*pseudo["OutOperandList"], *pseudo["InOperandList"]):
        needs_bits = not (
            operand["Predicates"]
            or operand["Borrows"].args
            or operand.get("Implied")
            or any(map(operand.is_a, ("Either", "Literal", "Word", "Hidden")))
        )
        if needs_bits and name not in fields:
            raise fault(real, f"no bits of {real.name} hold its operand ${name}")


def _decoding_groups(patterns: list[tuple[int, int, int]]) -> list[bytes]:
    """For each value of a first dword's top bits: the mask of the opcode, and the forms for each opcode."""
    by_top = defaultdict(list)
    for pattern in patterns:
        by_top[pattern[0] >> GROUP_SHIFT, pattern[1] >> GROUP_SHIFT].append(pattern)
    groups = []
    for top in range(1 << (32 - GROUP_SHIFT)):
        members = [each for (mask, bits), some in by_top.items() if top & mask == bits for each in some]
        common = functools.reduce(operator.and_, (mask for mask, _, _ in members), 0xFFFFFFFF)
        forms = defaultdict(list)
        for _, bits, number in members:
            forms[bits & common].append(number)
        groups.append(pack((common if members else 0, dict(forms))))
    return groups
