"""Once a source has been read: settles its symbols, fills in its holes, and makes relocations of the rest."""

from __future__ import annotations

from functools import partial

from wavesmith.assembler.places import Problem, diagnose
from wavesmith.assembler.sections import contents
from wavesmith.assembler.symbols import Address, Name, number, resolve
from wavesmith.diagnostics import did_you_mean
from wavesmith.expressions import ExpressionError
from wavesmith.expressions.values import Operation, Specified, subtract
from wavesmith.objects import elf
from wavesmith.objects.elf import Module, Relocation, Section, Symbol
from wavesmith.objects.linking.linker import branch_field, store
from wavesmith.objects.resources import limits
from wavesmith.objects.target_id import make_identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly
    from wavesmith.assembler.places import Place
    from wavesmith.diagnostics import Diagnostic
    from wavesmith.expressions import Deferred

FAULTS = (Problem, ExpressionError, RecursionError)
_LITERAL_SIZES = {"literal32": 4, "literal64": 8}
# By size, and by whether the value counts from its own place.
_PLAIN_TYPES = {
    (4, False): elf.R_ABS32,
    (4, True): elf.R_REL32,
    (8, False): elf.R_ABS64,
    (8, True): elf.R_REL64,
}
# Graphics drivers patch these with the two halves of the scratch buffer's address.
_SCRATCH_RESOURCE = ("SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1")
_NAME_OF_DEBUG_DATA = ".debug_"
_MOST_NAMES_COMPARED = 5000


class Finisher:
    """`is_stable` is false if this pass went by a size that has turned out wrong."""

    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self.is_stable = True
        self._symbols: dict[Name, Symbol] = {}
        self._resolved: dict[Name, int | Address | None] = {}
        self._faulty_branch = limits(assembly.platform.gpu).get("faulty_branch_offset")
        self._sections = {
            section: None
            for section in assembly.sections.all.values()
            if not section.name.startswith(_NAME_OF_DEBUG_DATA)
        }

    def module(self) -> Module:
        assembly, platform = self.assembly, self.assembly.platform
        self._settle_variables()
        self._check_guesses()
        for action, place in assembly.postponed:
            try:
                action()
            except FAULTS as error:
                assembly.report(error, place)
        self._fill_holes()
        for section, where, kind, value, place in assembly.requested:
            try:
                self._add_requested(section, where, kind, value, place)
            except FAULTS as error:
                assembly.report(error, place)
        for section in self._sections:
            if section.type == elf.SHT_NOBITS:
                section.data, section.reserved = b"", section.size
        identity = make_identity(
            platform.gpu, platform.target_id.settings, assembly.options.system, platform.version
        )
        return Module(identity, list(self._sections), self._symbol_table())

    def _settle_variables(self) -> None:
        """A variable that stands for a place becomes a label there."""
        names = self.assembly.symbols.names
        for section in self._sections:
            if section.name in names and not (label := names[section.name]).is_defined:
                label.section, label.type = section, elf.STT_SECTION
        for text, place in self.assembly.assigned_at.items():
            name = names.get(text)
            if name is None or name.value is None:
                continue
            try:
                value = resolve(name, self._resolved)
            except FAULTS as error:
                # A compiler counts the registers of functions that other files define. That is no fault
                # until something needs the count.
                if "is not defined" not in str(error):
                    self.assembly.report(error, place)
                self._resolved.clear()
                continue
            if isinstance(value, int):
                name.value = value
            elif value.added and value.added[0].section and not (value.subtracted or value.specifier):
                base = value.added[0]
                name.section, name.offset = base.section, base.offset + value.constant
                name.type, name.size = name.type or base.type, name.size or base.size

    def _check_guesses(self) -> None:
        sizes = []
        for actual, place in self.assembly.guessed:
            try:
                sizes.append(actual())
            except FAULTS as error:
                self.assembly.report(error, place)
        if sizes != self.assembly.memory.sizes:
            self.assembly.memory.sizes, self.is_stable = sizes, False

    def _fill_holes(self) -> None:
        for index, (section, offset, kind, value, place) in enumerate(self.assembly.holes):
            try:
                if kind == "branch":
                    self._fill_branch(index, section, offset, value, place)
                elif section in self._sections:
                    self._fill(section, offset, kind, value, place)
            except FAULTS as error:
                self.assembly.report(error, place)

    def _fill_branch(
        self, index: int, section: Section, offset: int, value: int | Deferred, place: Place
    ) -> None:
        if type(value) is Name and value.section is section and not value.binding:
            distance = value.offset - offset
        else:
            target = resolve(value, self._resolved)
            if isinstance(target, int):
                raise Problem(
                    "a branch's target must be a label, or a number that is known before the branch"
                )
            if len(target.added) != 1 or target.subtracted or target.specifier:
                raise Problem("a branch's target must be a label, give or take a number")
            label = target.added[0]
            if not label.is_defined:
                raise self._undefined(label)
            if label.section is not section or label.binding:
                self._relocate(section, offset, elf.R_REL16, label, target.constant, place)
                self._pad_branch(index)
                store(contents(section), offset, 2, branch_field(0))
                return
            distance = label.offset + target.constant - offset
        try:
            field = branch_field(distance)
        except ValueError as error:
            raise Problem(str(error)) from None
        if field == self._faulty_branch:
            self._pad_branch(index)
        contents(section)[offset : offset + 2] = field.to_bytes(2, "little", signed=True)

    def _pad_branch(self, index: int) -> None:
        """For a branch that has, or once linked may have, the offset that this GPU gets wrong."""
        padded = self.assembly.memory.padded
        if self._faulty_branch is not None and index not in padded:
            padded.add(index)
            self.is_stable = False

    def _fill(
        self, section: Section, offset: int, kind: int | str, value: int | Deferred, place: Place
    ) -> None:
        size = kind if isinstance(kind, int) else _LITERAL_SIZES[kind]
        target = resolve(value, self._resolved)
        if isinstance(target, Address) and not target.added:
            target = _absolute(target)
        if isinstance(target, int):
            if not -(1 << 8 * size - 1) <= target < 1 << 8 * size:
                raise Problem(f"the value is {target}, which does not fit in {8 * size} bits")
            store(contents(section), offset, size, target)
            return
        name, addend = target.added[0], target.constant
        is_relative = isinstance(kind, str) and _counts_from_here(value)
        if target.subtracted:
            origin = target.subtracted[0]
            if origin.section is not section:
                cause = "is in another section" if origin.is_defined else "is not defined"
                raise Problem(f"`{origin.name}` cannot be subtracted here: it {cause}", origin.name)
            is_relative, addend = True, addend + offset - origin.offset
        if is_relative and not target.specifier and name.section is section and not name.binding:
            store(contents(section), offset, size, name.offset + addend - offset)
            return
        if size < 4:
            raise Problem(f"{target.unknown()}, and an address takes 4 or 8 bytes")
        relocation_type = elf.RELOCATION_SPECIFIERS.get(target.specifier) or _PLAIN_TYPES[size, is_relative]
        if size == 4 and relocation_type in (elf.R_ABS64, elf.R_REL64):
            raise Problem(f"`@{target.specifier}` takes 8 bytes, and there are 4 here")
        if name.name in _SCRATCH_RESOURCE:
            relocation_type = elf.R_ABS32_LO
        self._relocate(section, offset, relocation_type, name, addend, place)

    def _add_requested(
        self, section: Section, where: int | Deferred, kind: int, value: int | Deferred, place: Place
    ) -> None:
        offset, target = resolve(where), resolve(value)
        if isinstance(offset, Address):
            label = offset.added[0] if offset.added and not offset.subtracted else Name("")
            section, offset = (
                label.section or section,
                label.offset + offset.constant if label.section else -1,
            )
        if not 0 <= offset <= section.size - elf.relocation_size(kind):
            raise Problem("a relocation must lie within a section of this file")
        if isinstance(target, int):
            section.relocations.append(
                Relocation(offset, kind, elf.NO_SYMBOL, target, partial(_blame, place, ""))
            )
        elif len(target.added) != 1 or target.subtracted:
            raise Problem("a relocation's value must be a symbol, give or take a number")
        else:
            self._relocate(section, offset, kind, target.added[0], target.constant, place)

    def _relocate(
        self, section: Section, offset: int, kind: int, name: Name, addend: int, place: Place
    ) -> None:
        if name.is_temporary and not name.is_defined:
            raise self._undefined(name)
        if name.section and name.section not in self._sections:
            raise Problem(f"`{name.name}` is in {name.section.name}, and debug data is left out", name.name)
        blame = partial(_blame, place, name.name)
        section.relocations.append(Relocation(offset, kind, self._symbol(name), addend, blame))

    def _undefined(self, name: Name) -> Problem:
        if name.name[0].isdigit():
            return Problem(f"there is no label `{name.name[:-1]}:` after this", name.name)
        names, hint = self.assembly.symbols.names, ""
        if len(names) * (len(self.assembly.errors) + 1) < _MOST_NAMES_COMPARED:
            hint = did_you_mean(name.name, (each.name for each in names.values() if each.section))
        return Problem(f"the label `{name.name}` is not defined{hint}", name.name)

    def _symbol(self, name: Name) -> Symbol:
        if name in self._symbols:
            return self._symbols[name]
        is_local = name.is_defined and not name.special
        binding = (elf.STB_LOCAL if is_local else elf.STB_GLOBAL) if name.binding is None else name.binding
        symbol = Symbol(
            name.name, name.section, name.offset, 0, binding, name.type, name.visibility, name.special
        )
        if isinstance(name.value, int):
            symbol.value, symbol.special = name.value, elf.SHN_ABS
        if name.size:
            try:
                symbol.size = number(name.size[0])
            except FAULTS as error:
                self.assembly.report(error, name.size[1])
        self._symbols[name] = symbol
        return symbol

    def _symbol_table(self) -> list[Symbol]:
        scope = self.assembly.symbols
        constants = {text: value for text, value in scope.items() if text not in scope.names}
        constants |= {text: scope[text] for text in scope.computed if text in self.assembly.assigned_at}
        table = [
            Symbol(text, None, value, special=elf.SHN_ABS)
            for text, value in constants.items()
            if isinstance(value, int) and not text.startswith(".L")
        ]
        for name in scope.names.values():
            is_left_out = name.is_temporary or name.name.startswith(_NAME_OF_DEBUG_DATA)
            if (is_left_out and not name.binding) or name.type == elf.STT_SECTION:
                continue
            if name.special == elf.SHN_AMDGPU_LDS and name.binding is None and name not in self._symbols:
                continue  # nothing uses it
            if (
                name.section in self._sections
                if name.section
                else not isinstance(name.value, Operation | Name | Specified)
            ):
                table.append(self._symbol(name))
        return table


def _blame(place: Place, fragment: str, message: str) -> Diagnostic:
    return diagnose(place, Problem(message, fragment))


def _absolute(value: Address) -> int:
    """A number that was given a relocation specifier before it was known to be one."""
    if value.subtracted:
        raise Problem(f"{value.unknown()}, so it can be subtracted only from another address")
    if not value.specifier.startswith("abs"):
        raise Problem(f"`@{value.specifier}` applies to an address, but this is a number")
    half = value.constant >> 32 * value.specifier.endswith("@hi")
    return half if value.specifier == "abs64" else half & 0xFFFFFFFF


def _counts_from_here(value: int | Deferred) -> bool:
    """In an instruction's literal, an address with no specifier is relative, unless it is in a difference."""
    if isinstance(value, Operation):
        return value.operator is not subtract and any(map(_counts_from_here, value.operands))
    return isinstance(value, Name | Specified)
