"""The generic machine IR as text, which `parse` reads back.

    kernel {"name": "double", ...}
    bb.0:
      %0:s32 = divergent G_KERNEL_INPUT s32 1023 ! "workitem_id_x"
      %1:s32 = nuw G_SHL %0, s32 1
      G_BR -> bb.1

What follows `!` is JSON: a name, or what is known of a memory access.
"""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

from wavesmith.compiler.generic import HEADER
from wavesmith.compiler.generic.nodes import (
    CONSTANT,
    FLAGS,
    UNDEF,
    Access,
    Block,
    Function,
    Kernel,
    Node,
    Program,
    Unsupported,
    Variable,
)
from wavesmith.compiler.generic.types import (
    CONDITION,
    FLOAT_CONDITIONS,
    INTEGER_CONDITIONS,
    VOID,
    type_named,
)
from wavesmith.compiler.generic.verifying import check_types
from wavesmith.objects.target_id import WRITTEN_VERSIONS

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

_CONDITIONS = {f"floatpred({name})": code for name, code in FLOAT_CONDITIONS.items()}
_CONDITIONS |= {f"intpred({name})": code for name, code in INTEGER_CONDITIONS.items()}
_CONDITION_NAMES = {code: name for name, code in _CONDITIONS.items()}
_TYPE = r"s[1-9]\d{0,3}|<[1-9]\d{0,3} x s[1-9]\d{0,3}>"
_NODE = re.compile(
    rf"(?:(%\w+):({_TYPE}) = )?((?:[a-z]+ )*?)((?:G|int)_\w+) ?([^!]*?)(?: ?-> ([\w., ]+?))?(?: ?! (.*))?"
)
_CONSTANT = re.compile(rf"({_TYPE}) (undef|-?\d+|0x[0-9a-f]+)")


def show(program: Program, facts: dict[str, Any]) -> str:
    """`facts` go in the first line."""
    lines = [f"{HEADER} {json.dumps({**facts, 'version': program.code_object_version})}"]
    lines += [f"variable {json.dumps(each._asdict())}" for each in program.variables]
    for function in program.functions:
        lines.append(f"kernel {json.dumps(vars(function.kernel))}")
        names = {node: f"%{at}" for at, node in enumerate(n for n in function.all_nodes() if n.type.bits)}
        labels = {block: f"bb.{at}" for at, block in enumerate(function.blocks)}
        for block in function.blocks:
            lines.append(f"{labels[block]}:")
            lines += ["  " + _show_node(node, block, names, labels) for node in (*block.phis, *block.nodes)]
    return "\n".join(lines) + "\n"


def _show_operand(node: Node, names: dict[Node, str]) -> str:
    if node.op == UNDEF:
        return f"{node.type} undef"
    if node.op != CONSTANT:
        return names[node]
    if node.type is CONDITION:
        return _CONDITION_NAMES[node.value]
    number = node.type.signed(node.value) if node.type.bits > 1 else node.value
    return f"{node.type} {number if abs(number) < 0x10000 else hex(node.value)}"


def _show_node(node: Node, block: Block, names: dict[Node, str], labels: dict[Block, str]) -> str:
    words = [f"{names[node]}:{node.type} ="] if node.type.bits else []
    words += ["divergent"] * node.divergent + ["vgpr"] * node.in_vector
    words += [name for name, flag in FLAGS.items() if node.flags & flag]
    operands = [_show_operand(arg, names) for arg in node.args]
    if node.op == "G_PHI":
        operands = [
            f"{each} from {labels[edge]}" for each, edge in zip(operands, block.predecessors, strict=True)
        ]
    words += [node.op, ", ".join(operands)]
    if block.nodes and node is block.nodes[-1] and block.successors:
        words.append("-> " + ", ".join(labels[each] for each in block.successors))
    if isinstance(value := node.value, Access):
        usual = Access._field_defaults
        value = {
            name: each for name, each in value._asdict().items() if name not in usual or each != usual[name]
        }
    return " ".join(filter(None, [*words, "" if value is None else f"! {json.dumps(value)}"]))


def read_facts(text: str) -> dict[str, Any]:
    number, line = next(each for each in enumerate(text.split("\n"), 1) if each[1].strip().startswith(HEADER))
    try:
        return _fields(
            line.strip().removeprefix(HEADER), {"gpu": "", "features": "", "after": "", "version": 6}
        )
    except ValueError as error:
        raise Unsupported(f"this line is malformed: {error}", number) from None


def _integer(text: str) -> int:
    if not -(1 << 63) <= int(text) < 1 << 63:
        raise ValueError(f"{text} has more than 64 bits")
    return int(text)


def _loaded(text: str) -> Any:
    try:
        return json.loads(text, parse_int=_integer)
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None


def _fields(text: str, model: dict[str, Any]) -> dict[str, Any]:
    """A JSON object, each of whose values has the type that it has in the model."""
    fields = _loaded(text)
    if not isinstance(fields, dict):
        raise ValueError("expected a JSON object")
    for name, value in fields.items():
        if name not in model or not (model[name] is None or type(value) is type(model[name])):
            raise ValueError(f"`{name}` cannot be {json.dumps(value)}")
    return fields


def _kernel(text: str) -> Kernel:
    kernel = Kernel("")
    model = {name: getattr(kernel, name) for name in (*vars(kernel), *Kernel.__annotations__)}
    vars(kernel).update(_fields(text, model))
    return kernel


def _variable(text: str) -> Variable:
    variable = Variable(**_fields(text, Variable("", 0, 0, False, False, [])._asdict()))
    for piece in variable.contents:
        if isinstance(piece, str):
            bytes.fromhex(piece)
        elif type(piece) is not int and list(map(type, piece)) != [str, int]:
            raise ValueError("an address is a symbol and a number")
    return variable


def parse(text: str, machine: Machine) -> Program:
    program = Program([], [], read_facts(text).get("version", 6))
    if program.code_object_version not in WRITTEN_VERSIONS:
        raise Unsupported(f"code object version {program.code_object_version} is not supported")
    readers: list[_FunctionReader] = []
    for number, line in enumerate(text.split("\n"), 1):
        word, _, rest = (line := line.strip()).partition(" ")
        try:
            if word == "kernel":
                readers.append(_FunctionReader(Function(_kernel(rest), number), machine))
            elif word == "variable":
                program.variables.append(_variable(rest))
            elif line and line[0] != ";" and word != HEADER:
                if not readers:
                    raise ValueError("expected `kernel`")
                readers[-1].read(line, number)
        except (ValueError, TypeError) as error:
            raise Unsupported(f"this line is malformed: {error}", number) from None
    program.functions.extend(reader.finish() for reader in readers)
    return program


class _FunctionReader:
    def __init__(self, function: Function, machine: Machine) -> None:
        self._function = function
        self._machine = machine
        self._blocks: dict[str, Block] = {}
        self._values: dict[str, Node] = {}
        self._pending: list[tuple[Node, str, str]] = []

    def read(self, line: str, number: int) -> None:
        if line.endswith(":"):
            self._blocks[line[:-1]] = self._function.new_block()
            return
        found = _NODE.fullmatch(line)
        if not found or not self._blocks:
            raise ValueError("expected a label, or an instruction after one")
        name, type, words, op, operands, targets, value = found.groups("")
        marks = set(words.split())
        if (
            op not in self._machine.tables["opcodes"]
            or marks - {"divergent", "vgpr", *FLAGS}
            or name in self._values
        ):
            raise ValueError("it has an unknown opcode or flag, or defines a name again")
        node = Node(op, type_named(type) if type else VOID, [], line=number)
        node.flags = sum(FLAGS.get(mark, 0) for mark in marks)
        node.divergent, node.in_vector = "divergent" in marks, "vgpr" in marks
        if value.startswith("{"):
            node.value = Access(**_fields(value, Access(0, 0, 0)._asdict()))
        elif value:
            node.value = str(_loaded(value))
        node.block = block = self._function.blocks[-1]
        (block.phis if op == "G_PHI" else block.nodes).append(node)
        if name:
            self._values[name] = node
        self._pending.append((node, operands, targets))

    def finish(self) -> Function:
        if not self._blocks or not all(block.nodes for block in self._function.blocks):
            raise Unsupported(
                "a kernel needs blocks, and each of them a last instruction", self._function.line
            )
        node = self._pending[0][0]
        try:
            for node, _, targets in self._pending:
                for label in dict.fromkeys(filter(None, targets.split(", "))):
                    node.block.link(self._blocks[label])
            for node, text, _ in self._pending:
                operands = text.split(", ") if text else []
                if node.op == "G_PHI":
                    edges = {
                        self._blocks[each.rpartition(" ")[2]]: each.partition(" from")[0] for each in operands
                    }
                    operands = [edges[edge] for edge in node.block.predecessors]
                node.args = list(map(self._operand, operands))
        except KeyError as missing:
            raise Unsupported(f"`{missing.args[0]}` is missing or not defined", node.line) from None
        for node in self._function.all_nodes():
            check_types(node, self._machine)
        return self._function

    def _operand(self, text: str) -> Node:
        if text in _CONDITIONS:
            return self._function.constant(CONDITION, _CONDITIONS[text])
        if found := _CONSTANT.fullmatch(text):
            type = type_named(found[1])
            if found[2] == "undef":
                return self._function.undefined(type)
            return self._function.constant(type, int(found[2], 16 if "x" in found[2] else 10))
        return self._values[text]
