"""Everything that an evaluation has defined so far, and the step that turns a prototype into a record."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import islice

from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.evaluation.completion import Completion
from wavesmith.tablegen.evaluation.expressions import AnonymousName, Keys, anonymous_names_in
from wavesmith.tablegen.evaluation.prototypes import Check, Prototype, Template, resolve_fields
from wavesmith.tablegen.problems import Problem, Trail
from wavesmith.tablegen.typesystem import RecordType, Type
from wavesmith.tablegen.values import Bits, Def, String, TextLengths, Value, Variable, strings


class World:
    """`messages` holds dumps and warnings, each with its severity.

    `unsettled_answers` counts the questions about records that a later definition could answer otherwise.
    A result is remembered only if it did not rise meanwhile.

    `lookups`, if someone wants it kept, maps each `!cast` of a name to all that it became.
    """

    def __init__(self) -> None:
        self.classes: dict[str, Template] = {}
        self.defs: dict[str, Def] = {}
        self.variables: dict[str, Value] = {}
        self.messages: list[tuple[str, Problem]] = []
        self.failed_assertions: list[Problem] = []
        self.unsettled_answers = 0
        self.lookups: defaultdict[Value, set[Value]] | None = None
        self._instances: dict[Type, tuple[int, list[Def]]] = {}
        self.is_tentative = False
        self.effort = limits.Effort()
        self._anonymous_names = 0
        self._call_depth = 0
        self._text_lengths = TextLengths()

    def field_type(self, type: Type, name: str) -> Type | None:
        if isinstance(type, RecordType):
            for each in type.classes:
                shape = self.classes[each.name].body.shape
                if name in shape.index:
                    return shape.types[shape.index[name]]
        return None

    def instances(self, type: Type) -> list[Def]:
        """The records of a type so far. Each record is looked at once for each type."""
        seen, found = self._instances.get(type, (0, []))
        is_wanted: Memo[Type, bool] = Memo(lambda each: each.is_a(type))
        newest = list(islice(reversed(self.defs.values()), len(self.defs) - seen))
        found += [each for each in reversed(newest) if is_wanted[each.type]]
        self._instances[type] = (len(self.defs), found)
        return found

    def anonymous_name(self) -> AnonymousName:
        self._anonymous_names += 1
        return AnonymousName(f"anonymous_{self._anonymous_names - 1}")

    def instantiate(self, template: Template, keys: Keys, arguments: tuple[Value, ...], at: int) -> Def:
        """The anonymous record for `Class<arguments>`."""
        if self._call_depth >= limits.CALL_DEPTH:
            depth = f"{limits.CALL_DEPTH:,} levels deep"
            raise Problem(f"'{template.name}' is instantiated more than {depth}", at)
        prototype = Prototype(self.anonymous_name(), (at,), is_anonymous=True)
        self._call_depth += 1
        try:
            with self.effort:
                self.effort.take(limits.STEPS_FOR_A_RECORD)
                prototype.inherit(template, template.bind(self, keys, arguments, None), at)
                return self._complete(prototype, {}, must_be_finished=False)
        except Problem as problem:
            raise problem.blame((at,)) from None
        finally:
            self._call_depth -= 1

    def define(self, prototype: Prototype) -> Def:
        """The record for a `def`."""
        renamed: dict[str, Value] = {}
        name = prototype.name
        if type(name) is AnonymousName and name.name in self.defs:
            renamed[name.name] = strings[self.anonymous_name().name]
        try:
            return self._complete(prototype, renamed, must_be_finished=True)
        except Problem as problem:
            raise problem.blame(prototype.trail) from None

    def _complete(self, prototype: Prototype, renamed: dict[str, Value], must_be_finished: bool) -> Def:
        if len(self.defs) >= limits.RECORDS:
            raise Problem(f"there are more than {limits.RECORDS:,} records")
        record, unfinished = Def(prototype), prototype.unfinished()
        name = record.name = self._name_of(record, prototype.name, renamed)
        if type(prototype.name) is AnonymousName:
            record.given_names = (name,)
        elif prototype.name.free:
            record.given_names = tuple(anonymous_names_in[prototype.name])
        earlier = self.defs.get(name)
        if earlier and isinstance(prototype.name, String):
            raise _name_taken(earlier)
        if unfinished or prototype.checks:
            bindings = Completion(self, record, renamed)
            unfinished = resolve_fields(record.shape, record.values, unfinished, bindings)
            checks = [check.resolved(bindings) for check in prototype.checks] if prototype.checks else ()
            for position in unfinished:
                self._require_printable(record, position)
                if must_be_finished:
                    _require_finished(record, position)
            for check in checks:
                self.run_check(check, record.trail)
        if earlier:
            # LLVM does not notice a clash that shows only once an anonymous name is spelled out.
            warning = _name_taken(earlier, ", so this one is dropped").blame(record.trail)
            self.messages.append(("warning", warning))
        else:
            self.defs[name] = record
        return record

    def _require_printable(self, record: Def, position: int) -> None:
        """An expression that stays in a record is written out by whoever reads or stores the record."""
        value, lengths = record.values[position], self._text_lengths
        if type(value) is Bits:  # every encoding comes here, so its bits are not spelled one by one
            length = sum([lengths[run.source] * len(run.bits) for run in value.unknowns.runs])
        else:
            length = lengths[value]
        if length > limits.STRING_LENGTH:
            subject = f"the value of '{record.shape.fields[position][0]}' in '{record}'"
            raise Problem(f"{subject} stays an expression of more than {limits.STRING_LENGTH:,} characters")

    def _name_of(self, record: Def, name: Value, renamed: dict[str, Value]) -> str:
        if type(name) is AnonymousName and not renamed:
            return name.name
        if name.free:
            name = Completion(self, record, renamed).one(name)
        if not isinstance(name, String):
            raise Problem(f"the record's name is not known: {name}")
        return name.text

    def run_check(self, check: Check, trail: Trail = ()) -> None:
        message = check.message.text if isinstance(check.message, String) else None
        if check.condition is None:
            if message is None:
                raise Problem(f"dump needs a string, not {check.message}", check.at)
            self.messages.append(("note", Problem(message, check.at)))
        elif not check.condition.number:
            cause = f"assertion failed: {check.message if message is None else message}"
            if check.condition.number is None:
                cause = f"an assertion needs a known bit, bits or int, not {check.condition}"
            problem = Problem(cause, check.at)
            if trail:
                problem.blame(trail)
            if self.is_tentative:
                raise problem
            self.failed_assertions.append(problem)


def _name_taken(earlier: Def, consequence: str = "") -> Problem:
    problem = Problem(f"there is already a record named '{earlier}'{consequence}")
    return problem.note("it was defined here", earlier.trail[0])


def _require_finished(record: Def, position: int) -> None:
    """Only a `field`, and bits that refer to other fields, may be left unknown."""
    name, _, is_field = record.shape.fields[position]
    value = record.values[position]
    if is_field:
        return
    if isinstance(value, Bits) and all(isinstance(source, Variable) for source in value.parts()):
        return
    cause = str(value)
    if too_wide := re.search(r"!cast<bits<(\d+)>>\((-?\d+)\)", cause):
        cause = f"{too_wide[2]} does not fit {too_wide[1]} bits, in {cause}"
    raise Problem(f"the value of '{name}' in '{record}' cannot be worked out: {cause}")
