"""From the syntax of a value to the value: names are looked up, types checked, and constants folded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.evaluation import signatures
from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.casting import CAST, cast
from wavesmith.tablegen.evaluation.expressions import Keys, access, call
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.evaluation.operators.lists import inclusive
from wavesmith.tablegen.evaluation.prototypes import Parameter, Prototype, Signature, Template
from wavesmith.tablegen.evaluation.world import World
from wavesmith.tablegen.parsing import syntax
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import (
    BIT,
    DAG,
    INT,
    STRING,
    BitsType,
    ListType,
    Type,
    bits_type,
    common_type,
    record_type,
)
from wavesmith.tablegen.values import (
    UNSET,
    Bits,
    Def,
    Int,
    Value,
    Variable,
    code_strings,
    constant_bits,
    integers,
    make_bits,
    make_dag,
    make_list,
    strings,
    variables,
)

_SIMPLE_TYPES = {"bit": BIT, "int": INT, "string": STRING, "code": STRING, "dag": DAG}
_POSITIONS: Memo[int, Keys] = Memo(lambda count: tuple(range(count)))


class Scope:
    """A name means, in this order, a `defvar`, a field of `record`, or an argument or loop variable."""

    __slots__ = ("arguments", "outer", "record", "variables")

    def __init__(
        self, outer: Scope | None, record: Prototype | None = None, arguments: dict[str, Value] | None = None
    ) -> None:
        self.outer = outer
        self.record = record
        self.arguments = {} if arguments is None else arguments
        self.variables: dict[str, Value] = {}


class Analyzer:
    """`scope` is None at the top level. `bound` names the variables of the enclosing bang operators."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.scope: Scope | None = None
        self.record_scope: Scope | None = None
        self.own_name: tuple[str, Prototype] | None = None
        self.bound: list[str] = []
        self.type_aliases: dict[str, Type] = {}
        self.bindings = Bindings(world, in_record=False)
        self._analyses: dict[type[syntax.Expression], Callable[[Any, Type | None], Value]] = {
            syntax.Number: self._number,
            syntax.Text: self._text,
            syntax.Question: self._question,
            syntax.Name: self._name,
            syntax.BitsLiteral: self._bits,
            syntax.ListLiteral: self._list,
            syntax.DagLiteral: self._dag,
            syntax.Reference: self._call,
            syntax.Bang: self._bang,
            syntax.BitSelection: self._bit_selection,
            syntax.Slice: self._slice,
            syntax.Member: self._member,
            syntax.Paste: self._paste,
        }

    @contextmanager
    def binding(self, names: dict[str, Value]) -> Iterator[None]:
        """Inside a bang operator that has variables. There, as in LLVM, fields and arguments hide defvars."""
        outer, was_in_record, around = self.scope, self.bindings.in_record, self.record_scope
        self.scope = Scope(outer, around.record, around.arguments) if around else Scope(outer)
        self.scope.variables = names
        self.bound += names
        self.bindings.in_record = True
        try:
            yield
        finally:
            self.scope, self.bindings.in_record = outer, was_in_record
            del self.bound[-len(names) :]

    def type(self, node: syntax.TypeName) -> Type:
        if node.element:
            return self.type(node.element).list_of()
        if node.name == "bits":
            if not 0 <= node.width <= limits.BITS_WIDTH:
                raise Problem(f"the width of bits must be in 0...{limits.BITS_WIDTH}", node.at)
            return bits_type[node.width]
        return _SIMPLE_TYPES.get(node.name) or self.type_aliases.get(node.name) or self.template(node).type

    def template(self, node: syntax.TypeName | syntax.Reference) -> Template:
        template = self.world.classes.get(node.name)
        if template is None:
            raise Problem(f"there is no class named '{node.name}'", node.at)
        return template

    def value(self, node: syntax.Expression, expected: Type | None = None) -> Value:
        """`expected` gives lists their element type. It is for the caller to cast the result."""
        return self._analyses[type(node)](node, expected)

    def arguments(
        self, node: syntax.Reference, signature: Signature, *, are_cast: bool = True
    ) -> tuple[Keys, tuple[Value, ...]]:
        parameters = signature.ordered
        values = []
        named: dict[str, Parameter] = {}
        for position, argument in enumerate(node.arguments):
            if position >= len(parameters):
                most = f"{len(parameters)} template arguments at most"
                raise Problem(f"'{node.name}' takes {most}", argument.at)
            is_in_order = argument.name is None and not named
            parameter = parameters[position] if is_in_order else _named_parameter(node, argument, signature)
            value = self.value(argument.value, parameter.type)
            if are_cast and value.type not in parameter.type.accepts:
                value = _cast_argument(argument, value, parameter)
            if not is_in_order:
                if value is UNSET:
                    raise Problem(f"the named argument '{argument.name}' cannot be '?'", argument.value.at)
                if parameter.name in named or parameter in parameters[: position - len(named)]:
                    raise Problem(f"the template argument '{parameter.name}' is given twice", node.at)
                named[parameter.name] = parameter
            values.append(value)
        in_order = len(values) - len(named)
        for parameter in parameters[in_order:]:
            if parameter.is_required and parameter.name not in named:
                problem = Problem(f"no value is given for the template argument '{parameter.name}'", node.at)
                raise problem.note("it is declared here", parameter.at)
        return (*_POSITIONS[in_order], *named) if named else _POSITIONS[in_order], tuple(values)

    def indices(self, ranges: list[syntax.Range]) -> list[int]:
        """The numbers of a list of constant ranges, as written."""
        result: list[int] = []
        for each in ranges:
            result += self.numbers(each, self.value(each.first))
            limits.check_length(len(result))
        return result

    def numbers(self, node: syntax.Range, first: Value) -> range:
        last = self.value(node.last) if node.last else first
        if not (isinstance(first, Int) and isinstance(last, Int)):
            unknown = last if isinstance(first, Int) else first
            raise Problem(f"a range needs known integers, not {unknown}", node.at)
        if first.number < 0 or last.number < 0:
            raise Problem("a range cannot be negative", node.at)
        if abs(last.number - first.number) >= limits.LIST_LENGTH:
            raise Problem(f"a range may have at most {limits.LIST_LENGTH:,} elements", node.at)
        return inclusive(first.number, last.number)

    def bit_indices(self, ranges: list[syntax.Range]) -> list[int]:
        """The bits that a range list selects, starting at the least significant of the selection."""
        return self.indices(ranges)[::-1]

    def scope_of(self, name: str) -> Scope | None:
        """The scope that gives a name its meaning here, unless that is global."""
        scope = self.scope
        while scope and not (
            name in scope.variables
            or name in scope.arguments
            or (scope.record and name in scope.record.shape.index)
        ):
            scope = scope.outer
        return scope

    def _number(self, node: syntax.Number, expected: Type | None) -> Value:
        return constant_bits[node.value, node.width] if node.width else integers[node.value]

    def _text(self, node: syntax.Text, expected: Type | None) -> Value:
        return (code_strings if node.is_code else strings)[node.value]

    def _question(self, node: syntax.Question, expected: Type | None) -> Value:
        return UNSET

    def _name(self, node: syntax.Name, expected: Type | None) -> Value:
        name = node.name
        if scope := self.scope_of(name):
            if name in scope.variables:
                return scope.variables[name]
            if scope.record and name in (shape := scope.record.shape).index:
                return variables[name, shape.types[shape.index[name]]]
            return scope.arguments[name]
        if node.is_verbatim:
            return strings[name]
        if found := self.world.defs.get(name) or self.world.variables.get(name):
            return found
        if self.own_name and name == self.own_name[0]:
            return CAST.pending(record_type[self.own_name[1].parents], (strings[name],))
        raise Problem(f"'{name}' is not defined", node.at)

    def _bits(self, node: syntax.BitsLiteral, expected: Type | None) -> Value:
        bits: list[Value] = []
        for item in [self.value(each) for each in node.items]:
            if isinstance(item, Bits | Variable) and isinstance(item.type, BitsType):
                bits += map(item.bit, reversed(range(item.type.width)))
            elif bit := cast(item, BIT):
                bits.append(bit)
            else:
                raise Problem(f"{item}, of type '{item.type}', is not a bit", node.at)
            if len(bits) > limits.BITS_WIDTH:
                raise Problem(f"bits may be at most {limits.BITS_WIDTH} wide", node.at)
        return make_bits(tuple(reversed(bits)))

    def _list(self, node: syntax.ListLiteral, expected: Type | None) -> Value:
        if expected is not None and not isinstance(expected, ListType):
            raise Problem(f"expected a value of type '{expected}', found a list", node.at + 1)
        wanted = expected.element if expected else None
        items = tuple([self.value(item, wanted) for item in node.items])
        element: Type | None = None
        for item in items:
            if item.type is not element and item is not UNSET:
                element = common_type(element, item.type) if element else item.type
                if element is None:
                    odd_one = f"{item}, of type '{item.type}'"
                    raise Problem(f"{odd_one}, does not go with the rest of the list", node.end)
        if node.element:
            element = _as_element(element, self.type(node.element), node)
        if wanted and element is not wanted:
            _as_element(element, wanted, node)
        element = element or wanted
        if element is None:
            raise Problem("the type of this list is not known; write it as in []<int>", node.end)
        return make_list(items, element.list_of())

    def _dag(self, node: syntax.DagLiteral, expected: Type | None) -> Value:
        operator = self.value(node.operator)
        return make_dag(operator, node.name, tuple([self.value(arg) for arg in node.args]), tuple(node.names))

    def _call(self, node: syntax.Reference, expected: Type | None) -> Value:
        template = self.template(node)
        return call(self.bindings, template, *self.arguments(node, template), node.at)

    def _bang(self, node: syntax.Bang, expected: Type | None) -> Value:
        return signatures.analyze(self, node, expected)

    def _bit_selection(self, node: syntax.BitSelection, expected: Type | None) -> Value:
        subject = self.value(node.subject, expected)
        indices = self.bit_indices(node.ranges)
        width = 64 if isinstance(subject, Int) else getattr(subject.type, "width", 0)
        if max(indices) >= width:
            raise Problem(f"{subject}, of type '{subject.type}', has no bit {max(indices)}", node.at)
        return make_bits(tuple([subject.bit(index) for index in indices]))

    def _slice(self, node: syntax.Slice, expected: Type | None) -> Value:
        subject = self.value(node.subject, expected)
        if not isinstance(subject.type, ListType):
            raise Problem(f"{subject}, of type '{subject.type}', is not a list", node.at)
        pieces, size = [], 0
        for each in node.ranges:
            pieces.append(self._slice_piece(each))
            limits.check_size(size := size + pieces[-1].size)
        if pieces[0].type is INT and not node.has_comma:
            return OPERATORS["[]"].apply(self.bindings, subject.type.element, subject, pieces[0])
        lists: list[Value] = []
        for is_single, group in groupby(pieces, lambda piece: piece.type is INT):
            run = tuple(group)
            lists += [make_list(run, INT.list_of())] if is_single else run
        indices = lists[0]
        for following in lists[1:]:
            indices = OPERATORS["listconcat"].apply(self.bindings, indices.type, indices, following)
        return OPERATORS["[,]"].apply(self.bindings, subject.type, subject, indices)

    def _slice_piece(self, node: syntax.Range) -> Value:
        ends = [self.value(end) for end in (node.first, node.last) if end]
        for end in ends:
            if end.type is not INT and (node.last or end.type is not INT.list_of()):
                raise Problem(f"{end}, of type '{end.type}', cannot index a list", node.at)
        return OPERATORS["..."].apply(self.bindings, INT.list_of(), *ends) if node.last else ends[0]

    def _member(self, node: syntax.Member, expected: Type | None) -> Value:
        return self._field_of(self.value(node.subject, expected), node)

    def _field_of(self, subject: Value, node: syntax.Member) -> Value:
        has_it = isinstance(subject, Def) and node.name in subject.shape.index
        if not (has_it or self.world.field_type(subject.type, node.name)):
            raise Problem(f"{subject}, of type '{subject.type}', has no field '{node.name}'", node.at)
        return access(self.bindings, subject, node.name)

    def _paste(self, node: syntax.Paste, expected: Type | None) -> Value:
        left = self.value(node.left, expected)
        if isinstance(left.type, ListType):
            if node.right is None:
                return left
            right = self.value(_not_verbatim(node.right), expected)
            return OPERATORS["listconcat"].apply(self.bindings, left.type, left, right)
        left = self._pasted(left, node)
        right = self._pasted(self.value(node.right), node) if node.right else strings[""]
        return self.joined(left, right)

    def joined(self, left: Value, right: Value) -> Value:
        return OPERATORS["strconcat"].apply(self.bindings, STRING, left, right)

    def _pasted(self, operand: Value, node: syntax.Paste) -> Value:
        if operand is UNSET:
            raise Problem("'?' cannot be pasted", node.at)
        return operand if operand.type is STRING else CAST.apply(self.bindings, STRING, operand)


def _named_parameter(node: syntax.Reference, argument: syntax.Argument, signature: Signature) -> Parameter:
    if argument.name is None:
        raise Problem("a positional argument cannot follow a named one", argument.at)
    if argument.name not in signature.parameters:
        raise Problem(f"'{node.name}' has no template argument '{argument.name}'", argument.at)
    return signature.parameters[argument.name]


def _cast_argument(argument: syntax.Argument, value: Value, parameter: Parameter) -> Value:
    fit = cast(value, parameter.type)
    if fit is None:
        wanted = f"'{parameter.name}' is of type '{parameter.type}'"
        raise Problem(f"{wanted}, and cannot be {value}, of type '{value.type}'", argument.at)
    return fit


def _as_element(found: Type | None, wanted: Type, node: syntax.ListLiteral) -> Type:
    if found and not found.converts_to(wanted):
        raise Problem(f"the list should have elements of type '{wanted}', not '{found}'", node.end)
    return wanted


def _not_verbatim(node: syntax.Expression) -> syntax.Expression:
    """The right side of a `#` that turned out to join lists, where names keep their usual meaning."""
    first = node
    while isinstance(first, syntax.Member | syntax.Slice | syntax.Paste):
        first = first.left if isinstance(first, syntax.Paste) else first.subject
    if isinstance(first, syntax.Name):
        first.is_verbatim = False
    return node
