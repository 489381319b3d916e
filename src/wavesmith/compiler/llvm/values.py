"""Reads operands and the instructions that only compute, which constant expressions share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wavesmith.compiler.generic import nodes
from wavesmith.compiler.generic.nodes import CONSTANT, FLAGS, UNDEF, Node, Unsupported
from wavesmith.compiler.generic.types import (
    FLOAT_CONDITIONS,
    INTEGER_CONDITIONS,
    S1,
    S16,
    S32,
    S64,
    Type,
    float_value,
)
from wavesmith.compiler.limits import MOST_MEMBERS
from wavesmith.compiler.llvm.constants import members, number_bits, step_into
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.remainder import long_division, remainder
from wavesmith.compiler.llvm.tokens import Cursor, IRType, require_shallow

# A node, or for an array or a struct a list of values.
Value = Any
Reader = Callable[["ValueReader", Cursor, str], Value]
READERS: dict[str, Reader] = {}

_FLAG_WORDS = FLAGS | {"fast": nodes.FAST_MATH, "nneg": 0, "samesign": 0, "inbounds": 0, "nusw": 0}
_FLOAT, _LOOSE_ULPS = IRType("float", S32), 2.5
_INTEGER_PROMISES = nodes.NSW | nodes.NUW | nodes.DISJOINT | nodes.EXACT


def reads(*words: str) -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    def register(reader: Callable[..., Value]) -> Callable[..., Value]:
        READERS.update(dict.fromkeys(words, reader))
        return reader

    return register


def read_flags(cursor: Cursor) -> int:
    flags = 0
    while (flag := _FLAG_WORDS.get(cursor.peek())) is not None:
        flags |= flag
        cursor.position += 1
    return flags


def map_value(type: IRType, make: Callable[[IRType, int], Node], offset: int = 0) -> Value:
    """A value of the type, from a node for each number in it and that number's offset."""
    if not type.is_aggregate:
        if not type.low.bits:
            raise Unsupported(f"there are no values of type `{type.kind}`")
        return make(type, offset)
    if type.weight > MOST_MEMBERS:
        raise Unsupported(f"an array or struct that is used as a value has at most {MOST_MEMBERS:,} members")
    return [map_value(member, make, offset + distance) for distance, member in type.members()]


def has_type(value: Value, type: IRType) -> bool:
    if isinstance(value, Node):
        return value.type is type.low
    if not type.is_aggregate or len(value) != (type.count or len(type.fields)):
        return False
    return all(has_type(each, member) for each, (_, member) in zip(value, type.members(), strict=True))


def leaves(value: Value) -> list[Node]:
    return [value] if isinstance(value, Node) else [leaf for member in value for leaf in leaves(member)]


class ValueReader:
    """The named values of one call of one function."""

    def __init__(self, builder: Environment) -> None:
        self.builder = builder
        self.values: dict[str, Value] = {}
        # The object that a pointer derives from, and whether no other name reaches it.
        self.roots: dict[str, tuple[str, bool]] = {}
        self.frozen: set[Node] = set()
        self.root: tuple[str, bool] | None = None  # that of the last pointer read
        self._depth = 0

    def typed(self, cursor: Cursor) -> tuple[IRType, Value]:
        type = cursor.type()
        return type, self.value(cursor, type)

    def operand(self, cursor: Cursor) -> Node:
        node = self.typed(cursor)[1]
        if not isinstance(node, Node):
            raise Unsupported("this operand cannot be an array or a struct")
        return node

    def value(self, cursor: Cursor, type: IRType) -> Value:
        token = cursor.take()
        value = self.values.get(token)
        if value is None:
            self.root = None
            require_shallow(self._depth)
            self._depth += 1
            value = self._constant(cursor, token, type)
            self._depth -= 1
        else:
            self.root = self.roots.get(token)
        if (value.type is not type.low) if isinstance(value, Node) else not has_type(value, type):
            raise Unsupported(f"`{token}` does not have the type that is written before it")
        return value

    def _constant(self, cursor: Cursor, token: str, type: IRType) -> Value:
        builder = self.builder
        if not (type.low.bits or type.is_aggregate):
            raise Unsupported(f"there are no values of type `{type.kind}`")
        if token[0] in "+-0123456789":
            return builder.constant(type.low, number_bits(token, type))
        if token[0] == "%":
            raise Unsupported(f"`{token}` is not defined on every path to this use")
        if token[0] == "@":
            address = builder.global_address(token)
            # All arrays of dynamic LDS start at one place.
            self.root = address.value if address.op == "G_KERNEL_INPUT" else token, True
            return address
        if token in ("undef", "poison"):
            return map_value(type, lambda member, _: builder.undefined(member.low))
        if token == "zeroinitializer":
            return map_value(type, lambda member, _: builder.number(member.low, 0))
        if token == "splat":
            cursor.expect("(")
            element = self.operand(cursor)
            cursor.expect(")")
            return builder.build("G_BUILD_VECTOR", type.low, [element] * type.count)
        if token in ("<", "[", "{") and (type.is_aggregate or type.count):
            cursor.position -= 1
            items = [self.value(cursor, member) for _, member in members(cursor, type)]
            return items if type.is_aggregate else builder.build("G_BUILD_VECTOR", type.low, items)
        if token in _CONSTANT_EXPRESSIONS:
            read_flags(cursor)
            cursor.expect("(")
            value = READERS[token](self, cursor, token)
            cursor.expect(")")
            return value
        return builder.constant(type.low, number_bits(token, type))

    def widened(self, node: Node) -> Node:
        """A bfloat is the upper half of a float."""
        wide = self.builder.cast("G_ANYEXT", node.type.with_element(S32), node)
        return self.builder.shift("G_SHL", wide, 16)

    def narrowed(self, node: Node) -> Node:
        if node.type.element is S64:
            node = self.builder.cast("G_FPTRUNC_ODD", node.type.with_element(S32), node)
        return self.builder.cast("G_FPTRUNC_BF16", node.type.with_element(S16), node)

    def splat(self, node: Node, type: Type) -> Node:
        if node.type.count or not type.count:
            return node
        return self.builder.build("G_BUILD_VECTOR", type.with_element(node.type), [node] * type.count)

    def precision(self, cursor: Cursor) -> int:
        allowed = self.builder.module.metadata(cursor.tokens, "!fpmath")
        is_loose = allowed and float_value(number_bits(allowed[0], _FLOAT), 32) >= _LOOSE_ULPS
        return nodes.LOOSE if is_loose else 0


_CONSTANT_EXPRESSIONS = {"getelementptr", "addrspacecast", "ptrtoint", "inttoptr", "bitcast", "trunc"}
_CONSTANT_EXPRESSIONS |= {"add", "sub", "xor"}


def _two_operands(reader: ValueReader, cursor: Cursor) -> tuple[IRType, Node, Node]:
    type, first = reader.typed(cursor)
    if type.is_aggregate:
        raise Unsupported("this operand cannot be an array or a struct")
    cursor.expect(",")
    if cursor.peek()[:1] == "i" and cursor.at_type():  # a constant expression repeats the type
        cursor.type()
    return type, first, reader.value(cursor, type)


@reads("add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "and", "or", "xor", "shl", "lshr", "ashr")
def _integer_arithmetic(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    flags = read_flags(cursor)
    type, first, second = _two_operands(reader, cursor)
    if type.scalar_kind != "int":
        raise Unsupported(f"`{word}` needs an integer type")
    if word[1:] in ("div", "rem") and type.kind == "int" and type.low.bits > 64:
        return long_division(reader.builder, word, first, second)
    if word in ("shl", "lshr", "ashr"):
        return reader.builder.shift("G_" + word.upper(), first, second, flags)
    return reader.builder.build("G_" + word.upper(), type.low, [first, second], None, flags)


@reads("fadd", "fsub", "fmul", "fdiv", "frem")
def _float_arithmetic(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    flags = read_flags(cursor) | reader.precision(cursor)
    type, first, second = _two_operands(reader, cursor)
    op = "G_" + word.upper()
    if word == "frem" and type.scalar_kind == "float":
        return remainder(reader.builder, first, second)
    if type.scalar_kind == "bfloat":
        return reader.narrowed(
            reader.builder.op(op, reader.widened(first), reader.widened(second), flags=flags)
        )
    return reader.builder.build(op, _floating(type), [first, second], None, flags)


def _floating(type: IRType) -> Type:
    if type.scalar_kind not in ("float", "bfloat"):
        raise Unsupported("this operation needs a floating-point type")
    return type.low


@reads("fneg")
def _negate(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    flags = read_flags(cursor)
    type, source = reader.typed(cursor)
    return reader.builder.cast("G_FNEG", _floating(type), source, flags)


@reads("icmp", "fcmp")
def _compare(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    flags = read_flags(cursor)
    condition = (INTEGER_CONDITIONS if word == "icmp" else FLOAT_CONDITIONS).get(cursor.peek())
    if condition is None:
        raise cursor.unexpected("a condition")
    cursor.take()
    type, first, second = _two_operands(reader, cursor)
    if word == "fcmp" and condition in (0, 15):
        return reader.builder.number(_floating(type).with_element(S1), condition & 1)
    if type.scalar_kind == "bfloat":
        first, second = reader.widened(first), reader.widened(second)
    return reader.builder.compare(condition, first, second, flags=flags)


@reads("select")
def _select(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    flags = read_flags(cursor)
    condition = reader.operand(cursor)
    cursor.expect(",")
    type, chosen = reader.typed(cursor)
    cursor.expect(",")
    cursor.type()
    pairs = zip(leaves(chosen), leaves(reader.value(cursor, type)), strict=True)
    reader.root = None
    return map_value(type, lambda *_: reader.builder.select(condition, *next(pairs), flags=flags))


def _withdraw_promises(node: Node, seen: set[Node]) -> None:
    """A frozen value is a real number even where a promise on the way to it was broken."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            node.flags &= ~_INTEGER_PROMISES
            pending += node.args if node.value is None else ()


@reads("freeze")
def _freeze(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    type, source = reader.typed(cursor)
    frozen = []
    for node in leaves(source):
        _withdraw_promises(node, reader.frozen)
        frozen.append(reader.builder.number(node.type, 0) if node.op == UNDEF else node)
    remaining = iter(frozen)
    return map_value(type, lambda *_: next(remaining))


@reads("trunc", "zext", "sext", "ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast")
@reads("fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp")
def _convert(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    builder = reader.builder
    flags = read_flags(cursor) & nodes.FAST_MATH
    source_type, source = reader.typed(cursor)
    cursor.expect("to")
    type = cursor.type()
    if not (type.low.bits and source_type.low.bits) or (
        word != "bitcast" and type.count != source_type.count
    ):
        raise Unsupported(f"`{word}` cannot convert between these types")
    if word == "addrspacecast":
        return builder.cast_space(source, source_type.space, type.space)
    reader.root = None
    if word == "bitcast":
        if source.type.bits != type.low.bits:
            raise Unsupported("`bitcast` needs two types of one size")
        return builder.bitcast(source, type.low)
    if word[0] != "f" and "fp" not in word:
        return builder.resize(source, type.low, "G_SEXT" if word == "sext" else "G_ZEXT")
    if source_type.scalar_kind == "bfloat":
        source = reader.widened(source)
        if word == "fpext" and source.type is type.low:
            return source
    if type.scalar_kind == "bfloat":
        if word != "fptrunc":
            exact = S32 if source.type.element.bits <= 24 else S64
            source = builder.cast("G_" + word.upper(), type.low.with_element(exact), source)
        return reader.narrowed(source)
    return builder.cast("G_" + word.upper(), type.low, source, flags)


@reads("getelementptr")
def _element_address(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    builder = reader.builder
    read_flags(cursor)
    type = cursor.type()
    cursor.expect(",")
    address = reader.operand(cursor)
    root, constant, is_first = reader.root, 0, True
    while cursor.peek() == "," and cursor.tokens[cursor.position + 1][:1] != "!":
        cursor.take()
        index = reader.operand(cursor)
        if index.op == CONSTANT:
            number = index.type.signed(index.value)
            distance, type = (number * type.size, type) if is_first else step_into(type, number)
            constant += distance
        elif type.kind == "struct" and not is_first:
            raise Unsupported("the index of a struct's field must be a constant")
        else:
            type = type if is_first else type.element
            address = reader.splat(address, index.type)
            index = builder.resize(reader.splat(index, address.type), address.type, "G_SEXT")
            address = builder.op("G_PTR_ADD", address, _scaled(builder, index, type.size))
        is_first = False
    reader.root = root
    return builder.op("G_PTR_ADD", address, constant) if constant else address


def _scaled(builder: Environment, index: Node, size: int) -> Node:
    if size.bit_count() == 1:
        return builder.shift("G_SHL", index, size.bit_length() - 1)
    return builder.op("G_MUL", index, size)


def _vector(reader: ValueReader, cursor: Cursor) -> Node:
    source = reader.operand(cursor)
    if not source.type.count:
        raise Unsupported("this operand must be a vector")
    cursor.accept(",")
    return source


@reads("extractelement")
def _extract_element(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    source = _vector(reader, cursor)
    index = reader.builder.resize(reader.operand(cursor), S32)
    reader.root = None
    return reader.builder.build("G_EXTRACT_VECTOR_ELT", source.type.element, [source, index])


@reads("insertelement")
def _insert_element(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    source = _vector(reader, cursor)
    element = reader.operand(cursor)
    cursor.expect(",")
    index = reader.builder.resize(reader.operand(cursor), S32)
    return reader.builder.build("G_INSERT_VECTOR_ELT", source.type, [source, element, index])


@reads("shufflevector")
def _shuffle(reader: ValueReader, cursor: Cursor, word: str) -> Node:
    builder = reader.builder
    sources = _vector(reader, cursor), _vector(reader, cursor)
    mask = _vector(reader, cursor)
    if sources[0].type is not sources[1].type or not (mask.op == UNDEF or mask.op == "G_BUILD_VECTOR"):
        raise Unsupported("`shufflevector` takes two vectors of one type, and a constant one")
    element, count = sources[0].type.element, sources[0].type.count

    def pick(index: Node) -> Node:
        if index.op != CONSTANT or index.value >= 2 * count:
            return builder.undefined(element)
        source, position = sources[index.value // count], builder.constant(S32, index.value % count)
        if source.op == "G_INSERT_VECTOR_ELT" and source.args[2] is position:
            return source.args[1]
        return builder.build("G_EXTRACT_VECTOR_ELT", element, [source, position])

    type = mask.type.with_element(element)
    return (
        builder.build("G_BUILD_VECTOR", type, list(map(pick, mask.args)))
        if mask.args
        else builder.undefined(type)
    )


def _path(cursor: Cursor) -> list[int]:
    path = []
    while cursor.accept(",") and cursor.peek()[:1] != "!":
        path.append(cursor.integer())
    return path


def _member(aggregate: Value, index: int) -> Value:
    if not (isinstance(aggregate, list) and 0 <= index < len(aggregate)):
        raise Unsupported(f"the value has no member {index}")
    return aggregate[index]


@reads("extractvalue")
def _extract_value(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    value = reader.typed(cursor)[1]
    for index in _path(cursor):
        value = _member(value, index)
    return value


@reads("insertvalue")
def _insert_value(reader: ValueReader, cursor: Cursor, word: str) -> Value:
    aggregate = reader.typed(cursor)[1]
    cursor.expect(",")
    member = reader.typed(cursor)[1]
    reader.root = None

    def replaced(value: Value, path: list[int]) -> Value:
        if not path:
            return member
        inner = replaced(_member(value, path[0]), path[1:])
        return [*value[: path[0]], inner, *value[path[0] + 1 :]]

    return replaced(aggregate, _path(cursor))
