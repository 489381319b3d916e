"""Translates kernels block by block, and the functions that they call in place of each call."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

from wavesmith.compiler.flow.shaping import reverse_postorder
from wavesmith.compiler.generic.nodes import (
    CONSTANT_SPACE,
    Access,
    Block,
    Function,
    Node,
    Program,
    Unsupported,
)
from wavesmith.compiler.generic.types import EQ, S1, SLT, ULE, VOID
from wavesmith.compiler.limits import DEEPEST_CALLS, MOST_INSTRUCTIONS
from wavesmith.compiler.llvm import memory
from wavesmith.compiler.llvm.assembly import call_assembly
from wavesmith.compiler.llvm.attributes import describe_arguments
from wavesmith.compiler.llvm.constants import number_bits
from wavesmith.compiler.llvm.environment import Environment
from wavesmith.compiler.llvm.intrinsics import HINTS, Argument, Call, call_intrinsic
from wavesmith.compiler.llvm.module import Definition, Line, Module
from wavesmith.compiler.llvm.tokens import Cursor, IRType, plain_name
from wavesmith.compiler.llvm.transfers import transfer
from wavesmith.compiler.llvm.values import (
    READERS,
    Value,
    ValueReader,
    has_type,
    leaves,
    map_value,
    read_flags,
    reads,
)
from wavesmith.compiler.llvm.variables import Variables

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

_TERMINATORS = ("br", "switch", "ret", "unreachable")
_LONGEST_CHAIN_OF_CASES = 6
_VALUE_WORDS = ("true", "false", "null", "undef", "poison", "zeroinitializer", "splat", "blockaddress")


def translate(module: Module, machine: Machine) -> Program:
    version = module.flag("amdhsa_code_object_version") or "600"
    if version not in ("400", "500", "600"):
        raise Unsupported(f"code object version {version} is not supported")
    program = Program([], [], int(version) // 100)
    variables = Variables(module, program)
    for definition in module.kernels:
        try:
            if module.inlined_size(definition) > MOST_INSTRUCTIONS:
                raise Unsupported(f"with its calls inlined, the kernel has over {MOST_INSTRUCTIONS:,} lines")
            program.functions.append(
                _translate_kernel(Environment(variables, definition, machine), definition)
            )
        except Unsupported as refusal:
            refusal.line = refusal.line or definition.line
            raise
    return program


def _translate_kernel(builder: Environment, definition: Definition) -> Function:
    frame = _Frame(builder, definition)

    def load_argument(type: IRType, offset: int) -> Node:
        access = Access(CONSTANT_SPACE, 0, 16, is_invariant=True)
        return memory.load(builder, type.low, builder.kernarg_address(0), access, offset)

    for name, type, words, align, pointee in frame.parameters:
        offset = builder.add_argument(plain_name(name), type, pointee, align)
        if pointee:
            frame.values[name] = builder.kernarg_address(offset)
            continue
        frame.values[name] = map_value(type, load_argument, offset)
        frame.roots[name] = name, "noalias" in words
    describe_arguments(builder.module, definition, builder.kernel, [each.words for each in frame.parameters])
    frame.translate_body()
    builder.build("G_RETURN", VOID, [])
    return builder.finish()


def _parameter_attributes(cursor: Cursor) -> tuple[list[str], int, IRType | None]:
    """Their names, the alignment, and the type that `byval` or `byref` gives."""
    words, align, pointee = [], 0, None
    while (word := cursor.peek())[:1].isalpha() and word not in _VALUE_WORDS and word not in READERS:
        words.append(cursor.take())
        if word == "align":
            align = cursor.alignment()
        elif word in ("byval", "byref") and cursor.accept("("):
            pointee = cursor.type()
            cursor.expect(")")
        elif cursor.peek() == "(":
            cursor.skip()
    return words, align, pointee


class _Parameter(NamedTuple):
    name: str
    type: IRType
    words: list[str]
    align: int
    pointee: IRType | None


class _Frame(ValueReader):
    def __init__(self, builder: Environment, definition: Definition) -> None:
        super().__init__(builder)
        self.parameters: list[_Parameter] = []
        cursor = builder.module.cursor(definition.header, definition.header.index(definition.name) + 1)
        cursor.expect("(")
        unnamed = 0
        while not cursor.accept(")"):
            if cursor.peek() == "...":
                raise Unsupported(
                    f"`{definition.name}` takes a variable number of arguments, which is not supported"
                )
            type = cursor.type()
            attributes = _parameter_attributes(cursor)
            name = cursor.take() if cursor.peek()[:1] == "%" else f"%{unnamed}"
            unnamed = int(name[1:]) + 1 if name[1:].isdecimal() and len(name) < 20 else unnamed
            self.parameters.append(_Parameter(name, type, *attributes))
            cursor.accept(",")
        self._body = builder.module.body(definition, f"%{unnamed}")
        self._blocks: dict[str, Block] = {}
        self._labels: dict[Block, str] = {}  # for the blocks that end a block of the source
        self._label = ""
        self._phis: list[tuple[int, Cursor, IRType, list[Node]]] = []
        self._exit = Block()
        self._returned: list[Value] = []
        self._result_type: IRType | None = None

    def translate_body(self) -> Value:
        """Starts in the builder's block, and leaves the builder in the block after the function."""
        builder = self.builder
        order = self._reachable_labels()
        self._blocks = {label: builder.function.new_block() for label in order}
        self._exit = builder.function.new_block()
        builder.jump(self._blocks[order[0]])
        try:
            for self._label in order:
                builder.block = self._blocks[self._label]
                self._translate_block(self._body[self._label])
            for builder.line, cursor, type, phis in self._phis:
                self._complete_phi(cursor, type, phis)
        except Unsupported as refusal:
            refusal.line = refusal.line or builder.line
            raise
        builder.block = self._exit
        if self._result_type is None:
            return None
        type = self._result_type
        if not all(value is None or has_type(value, type) for value in self._returned):
            raise Unsupported("the function returns values of different types", builder.line)
        absent = leaves(map_value(type, lambda member, _: builder.undefined(member.low)))
        columns = zip(*(absent if value is None else leaves(value) for value in self._returned), strict=True)
        return map_value(type, lambda member, _: builder.phi(member.low, list(next(columns))))

    def _reachable_labels(self) -> list[str]:
        """In reverse postorder, so that each value is met before its uses."""

        def successors(label: str) -> list[str]:
            line, tokens = self._body[label][-1]
            targets = [tokens[at + 1] for at, token in enumerate(tokens) if token == "label"]
            if unknown := [target for target in targets if target not in self._body]:
                raise Unsupported(f"there is no block `{unknown[0]}`", line)
            return targets

        return reverse_postorder(next(iter(self._body)), successors)

    def _translate_block(self, lines: list[Line]) -> None:
        builder = self.builder
        cursor_for, last = builder.module.cursor, lines[-1][1]
        for builder.line, tokens in lines:
            start = 2 if tokens[1] == "=" else 0
            word = tokens[start]
            read = READERS.get(word)
            if read is None:
                raise Unsupported(f"the instruction `{word}` is not supported")
            if (word in _TERMINATORS) != (tokens is last):
                raise Unsupported("a block ends with its one `br`, `switch`, `ret` or `unreachable`")
            value = read(self, cursor_for(tokens, start + 1), word)
            if start:
                if tokens[0] in self.values:
                    raise Unsupported(f"`{tokens[0]}` is defined twice")
                self.values[tokens[0]] = value
                if self.root and word in ("getelementptr", "alloca", "addrspacecast"):
                    self.roots[tokens[0]] = self.root

    def _jump(self, *targets: Block, condition: Node | None = None) -> None:
        self._labels[self.builder.block] = self._label
        self.builder.jump(*targets, condition=condition)

    def _target(self, cursor: Cursor) -> Block:
        cursor.accept(",")
        cursor.expect("label")
        return self._blocks[cursor.take()]

    @reads("br")
    def _branch(self, cursor: Cursor, word: str) -> None:
        if cursor.peek() == "label":
            self._jump(self._target(cursor))
            return
        condition = self.operand(cursor)
        if condition.type is not S1:
            raise Unsupported("the condition of a branch is an `i1`")
        self._jump(self._target(cursor), self._target(cursor), condition=condition)

    @reads("switch")
    def _switch(self, cursor: Cursor, word: str) -> None:
        selector = self.operand(cursor)
        if selector.type.count:
            raise Unsupported("a `switch` is on an integer")
        default = self._target(cursor)
        cursor.expect("[")
        cases = []
        while not cursor.accept("]"):
            type = cursor.type()
            number = number_bits(cursor.take(), type)
            cases.append((selector.type.signed(number & selector.type.mask), self._target(cursor)))
        runs: list[tuple[int, int, Block]] = []
        for number, target in sorted(cases, key=lambda case: case[0]):
            if runs and runs[-1][1:] == (number - 1, target):
                runs[-1] = runs[-1][0], number, target
            elif target is not default:
                runs.append((number, number, target))
        self._dispatch(selector, runs, default)

    def _dispatch(self, selector: Node, runs: list[tuple[int, int, Block]], default: Block) -> None:
        builder = self.builder
        by_target = defaultdict(list)
        for first, last, target in runs:
            by_target[target].append((first, last))
        if len(by_target) > _LONGEST_CHAIN_OF_CASES:
            middle = len(runs) // 2
            sides = builder.function.new_block(), builder.function.new_block()
            self._jump(*sides, condition=builder.compare(SLT, selector, runs[middle][0]))
            for builder.block, some in zip(sides, (runs[:middle], runs[middle:]), strict=True):
                self._dispatch(selector, some, default)
            return
        for target, ranges in by_target.items():
            is_taken = builder.constant(S1, 0)
            for first, last in ranges:
                if first == last:
                    is_inside = builder.compare(EQ, selector, first)
                else:
                    is_inside = builder.compare(ULE, builder.op("G_ADD", selector, -first), last - first)
                is_taken = builder.op("G_OR", is_inside, is_taken)
            otherwise = builder.function.new_block()
            self._jump(target, otherwise, condition=is_taken)
            builder.block = otherwise
        self._jump(default)

    @reads("ret", "unreachable")
    def _return(self, cursor: Cursor, word: str) -> None:
        value = None
        if word == "ret" and not cursor.accept("void"):
            self._result_type, value = self.typed(cursor)
        self._returned.append(value)
        self._jump(self._exit)

    @reads("phi")
    def _phi(self, cursor: Cursor, word: str) -> Value:
        read_flags(cursor)
        type = cursor.type()
        value = map_value(type, lambda member, _: self.builder.phi(member.low, []))
        self._phis.append((self.builder.line, cursor, type, leaves(value)))
        return value

    def _complete_phi(self, cursor: Cursor, type: IRType, phis: list[Node]) -> None:
        builder = self.builder
        starts = {}
        while cursor.peek() == "[":
            start = cursor.position
            cursor.skip()
            starts[cursor.tokens[cursor.position - 2]] = start + 1
            cursor.accept(",")
        for builder.block in phis[0].block.predecessors if phis else ():
            label = self._labels.get(builder.block)
            if label not in starts:
                raise Unsupported(f"the phi has no value for the edge from `{label}`")
            cursor.position = starts[label]
            terminator = builder.block.nodes.pop()
            for phi, node in zip(phis, leaves(self.value(cursor, type)), strict=True):
                phi.args.append(node)
            builder.block.nodes.append(terminator)

    @reads("call", "tail", "musttail", "notail")
    def _call(self, cursor: Cursor, word: str) -> Value:
        cursor.accept("call")
        flags = read_flags(cursor) | self.precision(cursor)
        while not cursor.at_type():
            if cursor.take() in ("align", "cc") or cursor.peek() == "(":
                cursor.skip()
        result = cursor.type()
        if cursor.peek() == "(":
            cursor.skip()
        callee = cursor.take()
        if callee.startswith(HINTS):
            return None
        if callee == "asm":
            return self._inline_assembly(cursor, result)
        if callee[0] != "@":
            raise Unsupported("indirect calls are not supported")
        definition = self.builder.module.functions.get(callee)
        if definition is None and not callee.startswith("@llvm."):
            raise Unsupported(
                f"`{callee}` is called, but is not defined in this module; link its IR in first"
            )
        arguments = self._arguments(cursor)
        if definition is None:
            return call_intrinsic(self, callee[1:], Call("", result, arguments, flags))
        value = self._inline(definition, arguments)
        if value is None and result.kind != "void":
            return map_value(result, lambda member, _: self.builder.undefined(member.low))
        return value

    def _arguments(self, cursor: Cursor) -> list[Argument]:
        arguments = []
        cursor.expect("(")
        while not cursor.accept(")"):
            type = cursor.type()
            if type.kind == "metadata":
                raise Unsupported(f"`{cursor.tokens[cursor.tokens.index('(') - 1][1:]}` is not supported")
            words, align, pointee = _parameter_attributes(cursor)
            value = self.value(cursor, type)
            arguments.append(Argument(type, value, self.root, align, pointee if "byval" in words else None))
            cursor.accept(",")
        return arguments

    def _inline_assembly(self, cursor: Cursor, result: IRType) -> Value:
        while not cursor.peek().startswith('"'):
            cursor.take()
        text = plain_name(cursor.take())
        cursor.expect(",")
        constraints = list(filter(None, plain_name(cursor.take()).split(",")))
        args = [argument.value for argument in self._arguments(cursor)]
        return call_assembly(self.builder, text, constraints, result, args)

    def _inline(self, definition: Definition, arguments: list[Argument]) -> Value:
        builder = self.builder
        if definition.name in builder.callers:
            raise Unsupported(f"`{definition.name}` is recursive, and recursion is not supported")
        if len(builder.callers) > DEEPEST_CALLS:
            raise Unsupported(f"calls are nested more than {DEEPEST_CALLS} deep")
        frame = _Frame(builder, definition)
        if len(arguments) != len(frame.parameters):
            raise Unsupported(f"`{definition.name}` takes {len(frame.parameters)} arguments")
        for (name, *_), argument in zip(frame.parameters, arguments, strict=True):
            if argument.copied and argument.type.kind == "ptr":
                size, align = argument.copied.size, max(argument.align, argument.copied.align)
                copy = argument._replace(value=builder.allocate_private(size, align), root=None, align=align)
                transfer(
                    builder, copy.place(), argument.place(), builder.constant(copy.value.type, size), False
                )
                argument = copy
            frame.values[name] = argument.value
            if argument.root:
                frame.roots[name] = argument.root
        builder.callers.append(definition.name)
        line = builder.line
        value = frame.translate_body()
        builder.line = line
        builder.callers.pop()
        return value
