"""Applies one stage's rules to every node, and again to whatever they make."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from wavesmith.compiler.combining import addresses, floats, integers
from wavesmith.compiler.generic.builder import Operand
from wavesmith.compiler.generic.nodes import FAST_MATH, Function, Node, Unsupported
from wavesmith.compiler.generic.types import S32, Type, type_named
from wavesmith.compiler.legalizing.legalizer import Legalizer
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.matching import Matcher, MatcherWriter, Tree, helper_named, thaw
from wavesmith.memo import Memo

# Importing these registers their helpers.
__all__ = ["STAGES", "Combiner", "addresses", "floats", "integers"]

STAGES = PRELEGALIZER, POSTLEGALIZER, REGBANK = (
    "prelegalizer-combiner",
    "postlegalizer-combiner",
    "regbank-combiner",
)
_DEEPEST_REWRITING = 64


class Rule(NamedTuple):
    name: str
    place: str
    matched: list[str]  # the names of the instructions that it looks into
    steps: list[tuple[bool, str, str, str, list[Any]]]


def _inner_names(tree: Tree) -> list[str]:
    return [tree.name] * bool(tree.name and tree.args) + [
        name for arg in tree.args for name in _inner_names(arg)
    ]


def _matchers(machine: Machine, stage: str, disabled: frozenset[str]) -> Memo[str, Matcher | None]:
    holds, rules = machine.gpu.tables.holds, machine.tables["rules"]
    names = [
        name
        for name, where in machine.tables["stages"][stage].items()
        if holds(where) and name not in disabled
    ]

    def write(op: str) -> Matcher | None:
        writer, is_empty = MatcherWriter(machine.opcodes), True
        for name in names:
            place, trees, calls, steps = rules[name]
            for tree in (tree for tree in trees if tree[0] == op):
                rule, is_empty = writer.constant(Rule(name, place, _inner_names(thaw(tree)), steps)), False

                def outcome(bound: dict[str, str], rule: str = rule) -> str:
                    values = ", ".join(f"{writer.constant(key)}: {each}" for key, each in bound.items())
                    return f"{rule}, {{{values}}}"

                writer.add(thaw(tree), place, outcome, calls)
        return None if is_empty else writer.finish()

    return Memo(write)


class Combiner(Legalizer):
    """After legalization, what a rule makes is legalized; after banks are assigned, it is given one."""

    def __init__(
        self,
        function: Function,
        machine: Machine,
        stage: str,
        disabled: frozenset[str],
        trace: Callable[[str, str, Node], None] | None,
    ) -> None:
        super().__init__(function, machine)
        if (stage, disabled) not in machine.derived:
            machine.derived[stage, disabled] = _matchers(machine, stage, disabled)
        self._matchers = machine.derived[stage, disabled]
        self.is_legalized = stage != PRELEGALIZER
        self._has_banks = stage == REGBANK
        self._trace = trace
        self._depth = 0

    def transform(self, node: Node) -> Node | None:
        if self._has_banks:
            node.in_vector = self.machine.needs_vector(node)
        match = self._matchers[node.op]
        if match and (found := match(node, self)):
            return self._apply(node, *found)
        is_suspect = self._depth or node.op == "G_EXTRACT" or node.op == "G_MERGE_VALUES"
        return super().transform(node) if self.is_legalized and is_suspect else None

    def _apply(self, root: Node, rule: Rule, values: dict[str, Any]) -> Node:
        if self._depth > _DEEPEST_REWRITING:
            raise Unsupported(
                f"the rule `{rule.name}` ({rule.place}) never stops: it or another undoes its work"
            )
        if self._trace:
            self._trace(rule.name, rule.place, root)
        self._depth += 1
        for arg in root.args:
            arg.uses -= 1
        result, flags = root, root.flags & FAST_MATH
        for name in rule.matched:
            flags &= values[name].flags
        for is_helper, name, defined, type, operands in rule.steps:
            args = [values[each] if isinstance(each, str) else each for each in operands]
            if is_helper:
                result = helper_named(name, rule.place)(self, *args)
            elif name == "GIReplaceReg":
                result = self.number(root.type, args[0])
            else:
                wanted = type_named(type) if type else values[defined].type if defined in values else None
                result = self._instantiate(rule, name, wanted, args, root, flags)
            values[defined] = result
        self._depth -= 1
        if result.type is not root.type:
            raise Unsupported(f"the rule `{rule.name}` ({rule.place}) turns {root.type} into {result.type}")
        return result

    def _instantiate(
        self, rule: Rule, op: str, wanted: Type | None, args: list[Operand], root: Node, flags: int
    ) -> Node:
        """Each type that the rule does not give follows from the opcode and from the other operands."""
        opcode = self._opcodes[op]
        result, *sources = opcode.types
        sources += sources[-1:] * (len(args) - len(sources))
        bound = {result: wanted} if wanted else {}
        bound |= {
            source: arg.type for source, arg in zip(sources, args, strict=True) if isinstance(arg, Node)
        }
        type = wanted or bound.get(result, root.type if isinstance(result, str) else result)
        # A number whose type nothing fixes is a shift's amount.
        loose = type if type.count else S32
        nodes = [
            self.number(bound.get(source, loose) if isinstance(source, str) else source, arg)
            for source, arg in zip(sources, args, strict=True)
        ]
        if fault := opcode.fault_in(Node(op, type, nodes)):
            raise Unsupported(f"the rule `{rule.name}` ({rule.place}) makes a malformed {op}: {fault}")
        return self.build(op, type, nodes, None, flags)
