"""Runs statements, in the order of the source, against a `World`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import Any

from wavesmith.tablegen.database import Progress
from wavesmith.tablegen.evaluation.analysis import Analyzer, Scope
from wavesmith.tablegen.evaluation.casting import fitted
from wavesmith.tablegen.evaluation.expansion import (
    Entry,
    Expansion,
    Loop,
    Multiclass,
    check_size,
    prototypes_in,
    size_of,
)
from wavesmith.tablegen.evaluation.expressions import Operation, names_in
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.evaluation.operators.lists import integer_list
from wavesmith.tablegen.evaluation.prototypes import (
    Check,
    Parameter,
    Prototype,
    Signature,
    Template,
    mismatch,
)
from wavesmith.tablegen.evaluation.world import World
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.parsing.lexer import TokenStream
from wavesmith.tablegen.parsing.parser import parse
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import BIT, STRING, BitsType, ListType, RecordType, Type, bits_type
from wavesmith.tablegen.values import (
    ONE,
    UNSET,
    Bits,
    Def,
    List,
    String,
    Value,
    make_list,
    strings,
    variables,
)


class Interpreter(Analyzer):
    """A subclass may watch any step by extending its method."""

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._multiclasses: dict[str, Multiclass] = {}
        self._multiclass: Multiclass | None = None
        self._loops: list[Loop] = []
        self._lets: list[tuple[str, list[int], Value, int]] = []
        self._defsets: list[tuple[syntax.Defset, Type, list[Value]]] = []
        self._statements: dict[type[syntax.Statement], Callable[[Any], None]] = {
            syntax.Assert: self._check_statement,
            syntax.Class: self._class,
            syntax.Def: self._def,
            syntax.Defm: self._defm,
            syntax.Defset: self._defset,
            syntax.Deftype: self._deftype,
            syntax.Defvar: self._defvar,
            syntax.Dump: self._check_statement,
            syntax.Fault: _raise_fault,
            syntax.Foreach: self._foreach,
            syntax.If: self._if,
            syntax.Let: self._let,
            syntax.Multiclass: self._multiclass_statement,
        }

    def run_all(self, stream: TokenStream, progress: Progress, problems: list[Problem]) -> None:
        """Run the input up to its first fault, which is added to `problems`."""
        try:
            for statement in parse(stream):
                self.run(statement)
                if progress:
                    progress(statement.at / len(stream.tokens))
        except Problem as problem:
            problems.append(problem)

    def run(self, statement: syntax.Statement) -> None:
        try:
            self._statements[type(statement)](statement)
        except Problem as problem:
            if problem.at is None:
                problem.at = statement.at
            raise
        except RecursionError:
            raise Problem("this is nested too deeply", statement.at) from None

    def _run_in(self, scope: Scope | None, body: list[syntax.Statement]) -> None:
        outer, self.scope = self.scope, scope
        for statement in body:
            self.run(statement)
        self.scope = outer

    def _add(self, entry: Entry) -> None:
        """Hand an entry to the loop or multiclass that is being read, or else carry it out."""
        if self._loops:
            self._loops[-1].entries.append(entry)
        elif isinstance(entry, Loop):
            check_size(size_of(entry), entry.at)
            is_outermost = self._multiclass is None
            emit = self._multiclass.append if self._multiclass else self._add
            expansion = Expansion(self.world, emit, is_final=is_outermost, is_immediate=is_outermost)
            expansion.expand([entry], {}, ())
        elif self._multiclass:
            self._multiclass.append(entry)
        elif isinstance(entry, Check):
            self.world.run_check(entry)
        else:
            self._collect(self.world.define(entry))

    def _collect(self, record: Def) -> None:
        for node, element, members in self._defsets:
            if not record.type.is_a(element):
                problem = Problem(f"'{record}' is of type '{record.type}', but the defset holds '{element}'")
                raise problem.blame(record.trail).note("the defset is here", node.at)
            members.append(record)

    # Records and classes

    def _class(self, node: syntax.Class) -> None:
        self._require_outermost("class", node)
        template = self.world.classes.get(node.name)
        if template and (template.parameters or template.body.values or template.body.parents):
            problem = Problem(f"there is already a class named '{node.name}'", node.at)
            raise problem.note("it was defined here", template.body.trail[0])
        if node.name in self.type_aliases:
            raise Problem(f"there is already a type named '{node.name}'", node.at)
        if template is None:
            template = Template(node.name, Prototype(strings[node.name], (node.at,)))
            self.world.classes[node.name] = template
        template.body.trail = (node.at,)
        scope = self._enter_record(template.body)
        self._parameters(template, node.parameters, scope)
        self._record_body(template.body, scope.arguments["NAME"], node, template)

    def _def(self, node: syntax.Def) -> None:
        name = self._record_name(node)
        prototype = Prototype(name or self.world.anonymous_name(), (node.at,), is_anonymous=name is None)
        if isinstance(name, String) and not self._multiclass:
            self.own_name = (name.text, prototype)
        self._enter_record(prototype)
        self._record_body(prototype, prototype.name, node, None)
        self._add(prototype)

    def _record_name(self, node: syntax.Def | syntax.Defm) -> Value | None:
        name = self.value(node.name, STRING) if node.name else UNSET
        if name is UNSET:
            return None
        if self._multiclass and self._multiclass.own_name not in names_in[name]:
            return self.joined(variables[self._multiclass.own_name, STRING], name)
        if name.type is not STRING and isinstance(node, syntax.Def):
            raise Problem(f"a record's name must be a string, not {name}, of type '{name.type}'", node.at)
        return name

    def _enter_record(self, prototype: Prototype) -> Scope:
        self.scope = self.record_scope = Scope(self.scope, prototype)
        self.bindings.in_record = True
        return self.scope

    def _record_body(
        self, prototype: Prototype, name: Value, node: syntax.Class | syntax.Def, own: Template | None
    ) -> None:
        """Builds the record whose scope was just entered, and leaves that scope."""
        for reference in node.parents:
            template = self.template(reference)
            if own and template.cls.derives_from(own.cls):
                raise Problem(f"'{own.name}' cannot derive from itself", reference.at)
            bindings = template.bind(self.world, *self.arguments(reference, template), name)
            prototype.inherit(template, bindings, reference.at)
            if own:
                own.cls.set_parents(prototype.parents)
                for parameter in own.parameters.values():
                    parameter.default = self.bindings.one(parameter.default)
        self._apply_lets(prototype)
        for item in node.body:
            if isinstance(item, syntax.Assignment):
                self._assignment(prototype, item)
            elif isinstance(item, syntax.Declaration):
                self._field(prototype, item)
            elif isinstance(item, syntax.Assert | syntax.Dump):
                prototype.checks += (self._check(item),)
            else:
                self._statements[type(item)](item)
        self.scope = self.scope and self.scope.outer
        self._leave_record()

    def _leave_record(self) -> None:
        self.record_scope = self.own_name = None
        self.bindings.in_record = False

    def _apply_lets(self, prototype: Prototype) -> None:
        for let in self._lets:
            prototype.assign(*let)

    def _declared_type(self, node: syntax.Declaration) -> Type:
        type = self.type(node.type)
        if node.name == "NAME":
            raise Problem("'NAME' is reserved for the name of the record", node.at)
        return type

    def _parameters(self, signature: Signature, nodes: list[syntax.Declaration], scope: Scope) -> None:
        scope.arguments["NAME"] = variables[signature.own_name, STRING]
        for node in nodes:
            full_name = signature.prefix + node.name
            parameter = Parameter(full_name, self._declared_type(node), node.at, node.is_field)
            if node.name in signature.parameters:
                raise Problem(f"there is already a template argument named '{node.name}'", node.at)
            if node.value:
                value = self.value(node.value, parameter.type)
                default = fitted[value, parameter.type]
                if default is None:
                    raise mismatch((node.name, parameter.type, False), value, syntax.start(node.value))
                parameter.default = default
            parameter.is_required = _is_no_default(parameter.default)
            signature.add(node.name, parameter)
            scope.arguments[node.name] = variables[parameter.name, parameter.type]

    def _field(self, prototype: Prototype, node: syntax.Declaration) -> None:
        type = self._declared_type(node)
        if self.scope and node.name in self.scope.variables:
            raise Problem(f"there is already a variable named '{node.name}'", node.at)
        prototype.declare((node.name, type, node.is_field), node.at)
        if node.value:
            prototype.assign(node.name, [], self.value(node.value, type), syntax.start(node.value))

    def _assignment(self, prototype: Prototype, node: syntax.Assignment) -> None:
        indices = self.bit_indices(node.ranges) if node.ranges else []
        type = prototype.shape.types[prototype.position(node.name, node.at)]
        if indices and isinstance(type, BitsType):
            type = bits_type[len(indices)]
        prototype.assign(node.name, indices, self.value(node.value, type), node.at)

    def _check(self, node: syntax.Assert | syntax.Dump) -> Check:
        if isinstance(node, syntax.Assert):
            return Check(node.at, self.value(node.condition), self.value(node.message))
        message = self.value(node.message)
        if isinstance(message, Def):
            message = OPERATORS["repr"].apply(self.bindings, STRING, message)
        if self.record_scope is None:
            message = self.bindings.made_final().one(message)
        return Check(node.at, None, message)

    def _check_statement(self, node: syntax.Assert | syntax.Dump) -> None:
        self._add(self._check(node))

    # Multiclasses

    def _require_outermost(self, keyword: str, node: syntax.Statement) -> None:
        if self._multiclass or (self._loops and keyword != "defset"):
            place = "a multiclass" if self._multiclass else "a foreach or an if"
            raise Problem(f"a {keyword} cannot be defined inside {place}", node.at)

    def _multiclass_statement(self, node: syntax.Multiclass) -> None:
        self._require_outermost("multiclass", node)
        if node.name in self._multiclasses:
            raise Problem(f"there is already a multiclass named '{node.name}'", node.at)
        multiclass = self._multiclass = self._multiclasses[node.name] = Multiclass(node.name)
        outer = self.scope
        self.scope = Scope(outer)
        self._parameters(multiclass, node.parameters, self.scope)
        for reference in node.parents:
            for entry in self._expanded(reference, self.scope.arguments["NAME"], is_parent=True):
                multiclass.append(entry)
        self._run_in(self.scope, node.body)
        self.scope, self._multiclass = outer, None

    def _expanded(self, reference: syntax.Reference, name: Value, *, is_parent: bool = False) -> list[Entry]:
        multiclass = self._multiclasses.get(reference.name)
        if multiclass is None:
            raise Problem(f"there is no multiclass named '{reference.name}'", reference.at)
        # LLVM neither casts the arguments of a multiclass's parent, nor counts it among a record's places.
        given = multiclass.given(*self.arguments(reference, multiclass, are_cast=not is_parent), name)
        site = ~reference.at if is_parent else reference.at
        check_size(multiclass.size + (self._multiclass.size if self._multiclass else 0), reference.at)
        entries: list[Entry] = []
        is_final = not self._multiclass and not self._loops
        Expansion(self.world, entries.append, is_final=is_final).expand(multiclass.entries, given, (site,))
        return entries

    def _defm(self, node: syntax.Defm) -> None:
        name = self._record_name(node)
        if name is None:
            name = self.world.anonymous_name()
            if self._multiclass:
                name = self.joined(variables[self._multiclass.own_name, STRING], name)
        entries: list[Entry] = []
        multiclasses = [node.parents[0], *takewhile(self._is_no_class, node.parents[1:])]
        for reference in multiclasses:
            entries += self._expanded(reference, name)
        for reference in node.parents[len(multiclasses) :]:
            self._add_parent(entries, reference)
        for entry in entries:
            for prototype in prototypes_in([entry]) if self._lets else ():
                self._apply_lets(prototype)
            self._add(entry)

    def _is_no_class(self, reference: syntax.Reference) -> bool:
        return reference.name not in self.world.classes

    def _add_parent(self, entries: list[Entry], reference: syntax.Reference) -> None:
        template = self.template(reference)
        keys, arguments = self.arguments(reference, template)
        for prototype in prototypes_in(entries):
            try:
                bindings = template.bind(self.world, keys, arguments, prototype.name)
                prototype.inherit(template, bindings, reference.at)
            except Problem as problem:
                raise problem.blame(prototype.trail) from None

    # Other statements

    def _require_new_global(self, node: syntax.Defvar | syntax.Defset) -> None:
        if node.name in self.world.defs or node.name in self.world.variables:
            raise Problem(f"there is already a record or global variable named '{node.name}'", node.at)

    def _defvar(self, node: syntax.Defvar) -> None:
        scope = self.scope
        if scope is None:
            self._require_new_global(node)
        elif node.name in scope.variables:
            raise Problem(f"there is already a variable named '{node.name}'", node.at)
        elif scope.record and node.name in scope.record.shape.index:
            raise Problem(f"there is already a field named '{node.name}'", node.at)
        (scope or self.world).variables[node.name] = self.value(node.value)

    def _defset(self, node: syntax.Defset) -> None:
        self._require_outermost("defset", node)
        type = self.type(node.type)
        if not isinstance(type, ListType):
            raise Problem(f"a defset must be a list, not '{type}'", node.type.at)
        self._require_new_global(node)
        self._defsets.append((node, type.element, []))
        self._run_in(self.scope, node.body)
        self.world.variables[node.name] = make_list(tuple(self._defsets.pop()[2]), type)

    def _deftype(self, node: syntax.Deftype) -> None:
        if node.name in self.type_aliases or node.name in self.world.classes:
            raise Problem(f"there is already a type named '{node.name}'", node.at)
        type = self.type(node.type)
        if isinstance(type, RecordType):
            raise Problem(f"the class '{type}' cannot have an alias", node.type.at)
        self.type_aliases[node.name] = type

    def _let(self, node: syntax.Let) -> None:
        lets = [
            (each.name, self.bit_indices(each.ranges), self.value(each.value), each.at)
            for each in node.assignments
        ]
        self._lets += lets
        self._run_in(Scope(self.scope) if node.has_braces else self.scope, node.body)
        del self._lets[-len(lets) :]

    def _foreach(self, node: syntax.Foreach) -> None:
        items = self._loop_items(node)
        assert isinstance(items.type, ListType)
        scope = Scope(self.scope, arguments={node.name: variables[node.name, items.type.element]})
        self._loop(Loop(node.at, node.name, items), scope, node.body)

    def _loop_items(self, node: syntax.Foreach) -> Value:
        if node.has_braces:
            numbers = self.indices(node.ranges)
        else:
            (only,) = node.ranges
            first = self.value(only.first)
            if isinstance(first.type, ListType) and only.last is None:
                return first
            numbers = list(self.numbers(only, first))
        return integer_list(numbers)

    def _if(self, node: syntax.If) -> None:
        condition, type = self.value(node.condition), BIT.list_of()
        once, never = make_list((ONE,), type), make_list((), type)
        for body, arms in ((node.then, (once, never)), (node.otherwise, (never, once))):
            if body or body is node.then:
                items = OPERATORS["if"].apply(self.bindings, type, condition, *arms)
                self._loop(Loop(node.at, None, items), Scope(self.scope), body)

    def _loop(self, loop: Loop, scope: Scope, body: list[syntax.Statement]) -> None:
        self._loops.append(loop)
        self._run_in(scope, body)
        self._add(self._loops.pop())


def _raise_fault(node: syntax.Fault) -> None:
    raise node.problem


def _is_no_default(value: Value) -> bool:
    """LLVM takes a default for none if it shows a `?`, or one of a few operators that are still waiting."""
    parts: Sequence[Value] = ()
    if isinstance(value, Bits | List):
        parts = value.bits if isinstance(value, Bits) else value.items
    elif isinstance(value, Operation):
        if value.operator.name in ("exists", "foldl", "instances", "isa"):
            return True
        parts = value.operands if len(value.operands) == 3 or value.operator.name == "cond" else ()
    return value is UNSET or any(map(_is_no_default, parts))
