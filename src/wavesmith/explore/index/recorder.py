"""An interpreter that notes what each name means as it evaluates.

It only watches: the records are those of the plain interpreter, and names are resolved by that one's own
scopes, so the index cannot disagree with the evaluation.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from wavesmith.explore.index.outline import NOWHERE, Item, Parent, Role, Statement, Symbol
from wavesmith.tablegen.database import Progress
from wavesmith.tablegen.evaluation.analysis import Scope
from wavesmith.tablegen.evaluation.expansion import Entry, Loop
from wavesmith.tablegen.evaluation.expressions import Keys
from wavesmith.tablegen.evaluation.prototypes import Prototype, Signature, Template
from wavesmith.tablegen.evaluation.statements import Interpreter
from wavesmith.tablegen.evaluation.world import World
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.parsing.lexer import TokenStream
from wavesmith.tablegen.parsing.parser import parse
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import STRING, Class, RecordType, Type
from wavesmith.tablegen.values import UNSET, Def, Value

_ITEM_KINDS = {syntax.Declaration: "field", syntax.Assignment: "let", syntax.Defvar: "defvar"}


class Indexer(Interpreter):
    """`casts` maps each `!cast` of a name, or the record that it found at once, to where it is written."""

    def __init__(self) -> None:
        super().__init__(World())
        self.world.lookups = defaultdict(set)
        self.symbols: list[Symbol] = []
        self.uses: set[tuple[int, int, int]] = set()
        self.statements: list[Statement] = []
        self.casts: defaultdict[Value, list[int]] = defaultdict(list)
        self.variable_values: dict[int, Value] = {}
        self._tokens: list[str] = []
        self._open: list[tuple[int, syntax.Statement]] = []
        self._globals: dict[tuple[str, str], int] = {}
        # The tables of scopes are kept with their symbols, so that their `id`s stay their own.
        self._locals: dict[tuple[int, str], tuple[int, object]] = {}
        self._arguments: dict[str, int] = {}
        self._declared: dict[tuple[int, str], int] = {}
        self._inherited: dict[tuple[tuple[Class, ...], str], frozenset[int]] = {}
        self._lets_applied: set[tuple[int, int, tuple[Class, ...]]] = set()
        # What an outer node knows of the token at a place, for when that token is reached.
        self._roles: dict[int, Role] = {}
        self._parents: dict[int, Parent] = {}
        self._selected_bits: dict[int, tuple[int, ...]] = {}
        self._bangs: list[syntax.Bang] = []
        self._last_value: Value = UNSET

    # Symbols

    def _new_symbol(
        self, kind: str, name: str, at: int, owner: str = "", type: object = "", until: int = NOWHERE
    ) -> int:
        self.symbols.append(Symbol(len(self.symbols), kind, name, at, owner, str(type), until))
        return len(self.symbols) - 1

    def _define(
        self, kind: str, name: str, at: int, owner: str = "", type: object = "", until: int = NOWHERE
    ) -> int:
        symbol = self._new_symbol(kind, name, at, owner, type, until)
        self.uses.add((at, symbol, Role.DEFINITION))
        return symbol

    def global_symbol(self, kind: str, name: str, at: int, type: object = "") -> int:
        if (kind, name) not in self._globals:
            self._globals[kind, name] = self._new_symbol(kind, name, at, type=type)
        return self._globals[kind, name]

    def _define_global(self, kind: str, name: str, at: int, type: object = "") -> None:
        symbol = self.global_symbol(kind, name, at, type)
        earlier = self.symbols[symbol].at
        if kind == "class" and earlier != at:
            self.uses.discard((earlier, symbol, Role.DEFINITION))
            self.uses.add((earlier, symbol, Role.REDECLARATION))
            self.symbols[symbol] = self.symbols[symbol]._replace(at=at)
        self.uses.add((at, symbol, Role.DEFINITION))

    def _define_global_variable(self, node: syntax.Defvar | syntax.Defset) -> None:
        value = self.world.variables[node.name]
        self._define_global("variable", node.name, node.at, value.type)
        self.variable_values[self._globals["variable", node.name]] = value

    def _define_variable(self, table: dict[str, Value], name: str, at: int, until: int) -> None:
        symbol = self._define("variable", name, at, "", table[name].type, until)
        self._locals[id(table), name] = symbol, table
        self.variable_values[symbol] = table[name]

    def inherited_fields(self, parents: tuple[Class, ...], name: str) -> frozenset[int]:
        """The declarations that a field comes from: several, if unrelated parents each have it."""
        if not self._inherited.get((parents, name)):
            bodies = [self.world.classes[parent.name].body for parent in parents]
            found = [self._fields(body, name) for body in bodies if name in body.shape.index]
            self._inherited[parents, name] = frozenset().union(*found)
        return self._inherited[parents, name]

    def _fields(self, record: Prototype | Def, name: str) -> frozenset[int]:
        own = self._declared.get((record.trail[0], name))
        inherited = self.inherited_fields(record.parents, name)
        return inherited if own is None else inherited | {own}

    def _use_fields(self, at: int, symbols: frozenset[int], role: Role) -> None:
        for symbol in symbols:
            self.uses.add((at, symbol, role))

    # Statements

    def run_all(self, stream: TokenStream, progress: Progress, problems: list[Problem]) -> None:
        self._tokens = stream.tokens
        super().run_all(stream, progress, problems)

    def run(self, statement: syntax.Statement) -> None:
        number, outer = len(self.statements), self._open[-1][0] if self._open else NOWHERE
        kind, name = self._tokens[statement.first], syntax.written_name(statement, self._tokens)
        extent = statement.at, statement.first, statement.head_end, statement.end
        self.statements.append(Statement(number, kind, name, *extent, outer, (), ()))
        self._open.append((number, statement))
        try:
            super().run(statement)
        finally:
            self._open.pop()
            parents = [self._parents.pop(each.at, None) for each in getattr(statement, "parents", ())]
            self.statements[number] = Statement(
                number, kind, name, *extent, outer, tuple(filter(None, parents)), self._items(statement)
            )

    def _items(self, statement: syntax.Statement) -> tuple[Item, ...]:
        items = [self._item(each, "argument") for each in getattr(statement, "parameters", ())]
        if isinstance(statement, syntax.Class | syntax.Def):
            items += [self._item(each, _ITEM_KINDS.get(type(each), "check")) for each in statement.body]
        elif isinstance(statement, syntax.Let):
            items += [self._item(each, "let") for each in statement.assignments]
        return tuple(items)

    def _item(self, node: syntax.Statement, kind: str) -> Item:
        ranges = node.ranges if isinstance(node, syntax.Assignment) else None
        bits = self._selected_bits.get(ranges[0].at, ()) if ranges else ()
        has_value = getattr(node, "value", None) is not None
        return Item(kind, getattr(node, "name", ""), node.at, node.first, node.end, bits, has_value)

    def bit_indices(self, ranges: list[syntax.Range]) -> list[int]:
        indices = super().bit_indices(ranges)
        if ranges:
            self._selected_bits[ranges[0].at] = tuple(indices)
        return indices

    def _class(self, node: syntax.Class) -> None:
        self._define_global("class", node.name, node.at)
        super()._class(node)

    def _multiclass_statement(self, node: syntax.Multiclass) -> None:
        self._define_global("multiclass", node.name, node.at)
        super()._multiclass_statement(node)

    def _def(self, node: syntax.Def) -> None:
        if isinstance(node.name, syntax.Name) and not self._multiclass and not self.scope_of(node.name.name):
            self._define_global("record", node.name.name, node.name.at)
        super()._def(node)

    def _deftype(self, node: syntax.Deftype) -> None:
        super()._deftype(node)
        self._define_global("type", node.name, node.at, self.type_aliases[node.name])

    def _defset(self, node: syntax.Defset) -> None:
        super()._defset(node)
        self._define_global_variable(node)

    def _defvar(self, node: syntax.Defvar) -> None:
        super()._defvar(node)
        if self.scope is None:
            self._define_global_variable(node)
        else:
            around = next(each for _, each in reversed(self._open) if each is not node)
            self._define_variable(self.scope.variables, node.name, node.at, around.end)

    def _loop(self, loop: Loop, scope: Scope, body: list[syntax.Statement]) -> None:
        if loop.variable is not None:
            self._define_variable(scope.arguments, loop.variable, loop.at, self._open[-1][1].end)
        super()._loop(loop, scope, body)

    def _parameters(self, signature: Signature, nodes: list[syntax.Declaration], scope: Scope) -> None:
        table, owner = scope.arguments, self._open[-1][1]
        own_name = self._new_symbol("argument", "NAME", owner.at, signature.name, STRING, owner.end)
        self._locals[id(table), "NAME"] = own_name, table
        for node in nodes:
            symbol = self._define(
                "argument", node.name, node.at, signature.name, self.type(node.type), owner.end
            )
            self._locals[id(table), node.name] = symbol, table
            self._arguments[signature.prefix + node.name] = symbol
        super()._parameters(signature, nodes, scope)

    def _field(self, prototype: Prototype, node: syntax.Declaration) -> None:
        if node.name in prototype.shape.index:
            self._use_fields(node.at, self._fields(prototype, node.name), Role.REDECLARATION)
        else:
            owner = self.statements[self._open[-1][0]].name
            symbol = self._define("field", node.name, node.at, owner, self.type(node.type))
            self._declared[prototype.trail[0], node.name] = symbol
        super()._field(prototype, node)

    def _assignment(self, prototype: Prototype, node: syntax.Assignment) -> None:
        self._use_fields(node.at, self._fields(prototype, node.name), Role.ASSIGNMENT)
        super()._assignment(prototype, node)

    def _apply_lets(self, prototype: Prototype) -> None:
        if (
            self._lets
            and (key := (self._lets[-1][3], prototype.trail[0], prototype.parents)) not in self._lets_applied
        ):
            self._lets_applied.add(key)
            for name, _, _, at in self._lets:
                self._use_fields(at, self._fields(prototype, name), Role.ASSIGNMENT)
        super()._apply_lets(prototype)

    def _expanded(self, reference: syntax.Reference, name: Value, *, is_parent: bool = False) -> list[Entry]:
        if ("multiclass", reference.name) in self._globals:
            self.uses.add((reference.at, self._globals["multiclass", reference.name], Role.PARENT))
        return super()._expanded(reference, name, is_parent=is_parent)

    # Types and values

    def type(self, node: syntax.TypeName) -> Type:
        if node.name in self.type_aliases:
            self.uses.add((node.at, self._globals["type", node.name], Role.TYPE))
        return super().type(node)

    def template(self, node: syntax.TypeName | syntax.Reference) -> Template:
        template = super().template(node)
        role = Role.TYPE if isinstance(node, syntax.TypeName) else self._roles.get(node.at, Role.PARENT)
        self.uses.add((node.at, self._globals["class", node.name], role))
        return template

    def arguments(
        self, node: syntax.Reference, signature: Signature, *, are_cast: bool = True
    ) -> tuple[Keys, tuple[Value, ...]]:
        given = []
        for argument, by_position in zip(node.arguments, signature.parameters, strict=False):
            symbol = self._arguments.get(signature.prefix + (argument.name or by_position))
            if symbol is not None:
                given.append((symbol, argument.at, argument.end))
                if argument.name:
                    self.uses.add((argument.at, symbol, Role.NAMED_ARGUMENT))
        if node.at not in self._roles:
            is_class = isinstance(signature, Template)
            self._parents[node.at] = Parent(node.name, node.at, node.end, is_class, tuple(given))
        return super().arguments(node, signature, are_cast=are_cast)

    def value(self, node: syntax.Expression, expected: Type | None = None) -> Value:
        self._last_value = super().value(node, expected)
        return self._last_value

    def _call(self, node: syntax.Reference, expected: Type | None) -> Value:
        self._roles[node.at] = Role.CALL
        return super()._call(node, expected)

    def _dag(self, node: syntax.DagLiteral, expected: Type | None) -> Value:
        self._roles[node.operator.at] = Role.DAG_OPERATOR
        for argument, name in zip(node.args, node.names, strict=True):
            self._roles[argument.at] = Role.DAG_OPERAND if name else Role.DAG_ARGUMENT
        return super()._dag(node, expected)

    def _name(self, node: syntax.Name, expected: Type | None) -> Value:
        value, name = super()._name(node, expected), node.name
        role = self._roles.pop(node.at, Role.VALUE)
        if scope := self.scope_of(name):
            if name not in scope.variables and scope.record and name in scope.record.shape.index:
                self._use_fields(node.at, self._fields(scope.record, name), role)
            else:
                table = scope.variables if name in scope.variables else scope.arguments
                self.uses.add((node.at, self._locals[id(table), name][0], role))
        elif not node.is_verbatim:
            record = self.world.defs.get(name)
            kind = "variable" if record is None and name in self.world.variables else "record"
            self.uses.add(
                (node.at, self.global_symbol(kind, name, record.trail[0] if record else node.at), role)
            )
        return value

    def _field_of(self, subject: Value, node: syntax.Member) -> Value:
        if isinstance(subject, Def):
            self._use_fields(node.at, self._fields(subject, node.name), Role.MEMBER)
        elif isinstance(subject.type, RecordType):
            self._use_fields(node.at, self.inherited_fields(subject.type.classes, node.name), Role.MEMBER)
        return super()._field_of(subject, node)

    def _bang(self, node: syntax.Bang, expected: Type | None) -> Value:
        self._bangs.append(node)
        try:
            value = super()._bang(node, expected)
        finally:
            self._bangs.pop()
        if node.name == "cast" and self._last_value.type is STRING and isinstance(value.type, RecordType):
            self.casts[value].append(node.at)
        return value

    @contextmanager
    def binding(self, names: dict[str, Value]) -> Iterator[None]:
        bang = self._bangs[-1]
        for operand in bang.operands[2:4] if bang.name == "foldl" else bang.operands[:1]:
            assert isinstance(operand, syntax.Name)
            self._define_variable(names, operand.name, operand.at, bang.end)
        with super().binding(names):
            yield


class TolerantIndexer(Indexer):
    """Goes on after a fault, so that an editor knows as much as can be known of a broken file.

    Only the first fault is reported, since later ones mostly follow from it.
    """

    def __init__(self) -> None:
        super().__init__()
        self._faults: list[Problem] = []

    def run_all(self, stream: TokenStream, progress: Progress, problems: list[Problem]) -> None:
        self._tokens = stream.tokens
        for statement in parse(stream):
            self.run(statement)
        problems += self._faults[:1]

    def run(self, statement: syntax.Statement) -> None:
        scope, multiclass = self.scope, self._multiclass
        depths = len(self._loops), len(self._lets), len(self._defsets)
        try:
            super().run(statement)
        except Problem as problem:
            self._faults.append(problem)
            self.scope, self._multiclass = scope, multiclass
            del self._loops[depths[0] :], self._lets[depths[1] :], self._defsets[depths[2] :]
            self._leave_record()
