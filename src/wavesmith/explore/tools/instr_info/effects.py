"""The flags that instructions take from the selection patterns that produce them.

An instruction that leaves `mayLoad`, `mayStore` or `hasSideEffects` unset takes all three from the first
pattern whose result is that instruction alone: its own, or else the first `Pattern` by name. Patterns are
read for their effects only; their types are not inferred.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from wavesmith.explore.model.backend_view import Reader, items, operator_name, records_in, text
from wavesmith.memo import Memo
from wavesmith.tablegen.patterns import natural_order
from wavesmith.tablegen.values import UNSET, Dag, Def, List, Value

LOADS, STORES, SIDE_EFFECTS, BITCAST = 1, 2, 4, 8
_FIELDS = {"mayLoad": LOADS, "mayStore": STORES, "hasSideEffects": SIDE_EFFECTS}
_NODE_PROPERTIES = {"SDNPMayLoad": LOADS, "SDNPMayStore": STORES, "SDNPSideEffect": SIDE_EFFECTS}
# What is left of an intrinsic's effects, which are all three unless it has one of these properties.
_INTRINSIC_LIMITS = {
    "IntrNoMem": 0,
    "IntrReadMem": LOADS,
    "IntrWriteMem": STORES,
    "IntrArgMemOnly": LOADS | STORES,
    "IntrInaccessibleMemOnly": LOADS | STORES,
    "IntrInaccessibleMemOrArgMemOnly": LOADS | STORES,
}


class _Node(NamedTuple):
    """A part of a pattern. Inside a fragment, `given` holds what the fragment's operands stand for."""

    value: Value
    name: str | None = None
    given: dict[str | None, _Node] | None = None

    def children(self) -> list[_Node]:
        dag = self.value
        return (
            [_Node(*each, self.given) for each in zip(dag.args, dag.names, strict=True)]
            if isinstance(dag, Dag)
            else []
        )

    @property
    def operator(self) -> Value:
        return self.value.operator if isinstance(self.value, Dag) else self.value


class _Summary(NamedTuple):
    effects: int
    instructions: tuple[Def, ...]


class _Patterns:
    def __init__(self, reader: Reader) -> None:
        self._is_a = reader.is_a
        self._effects = Memo(self._own_effects)
        self.summaries: Memo[Value, _Summary | None] = Memo(lambda value: self._summary(_Node(value)))
        self.is_disabled = Memo(self._is_disabled)

    def _is_disabled(self, value: Value) -> bool:
        if isinstance(value, Dag | List):
            return any(map(self.is_disabled.__getitem__, value.parts()))
        return isinstance(value, Def) and value.name == "null_frag"

    def _alternatives(self, node: _Node) -> Iterator[_Node]:
        """What stands at the root, seen through type casts, fragments and their operands."""
        value, operator = node.value, node.operator
        if node.given and node.name in node.given and (value is UNSET or str(operator) == "node"):
            yield from self._alternatives(node.given[node.name])
        elif (
            isinstance(value, Dag)
            and value.args
            and (isinstance(operator, List) or self._is_a(operator, "ValueType"))
        ):
            yield from self._alternatives(node.children()[0])
        elif self._is_a(operator, "PatFrags"):
            operands = operator.get("Operands")
            given = dict(
                zip(operands.names if isinstance(operands, Dag) else (), node.children(), strict=False)
            )
            for fragment in items(operator.get("Fragments")):
                yield from self._alternatives(_Node(fragment, None, given))
        else:
            yield node

    def _summary(self, node: _Node) -> _Summary | None:
        """Of the first alternative. A fragment with none makes the pattern void."""
        for root in self._alternatives(node):
            operator, is_leaf = root.operator, not isinstance(root.value, Dag)
            effects = 0
            if self._is_a(operator, "SDNode") or self._is_a(
                operator, "ComplexPattern" if is_leaf else "Intrinsic"
            ):
                effects = self._effects[operator]
            instructions = (operator,) if not is_leaf and self._is_a(operator, "Instruction") else ()
            parts = [
                self._summary(each) if each.given else self.summaries[each.value] for each in root.children()
            ]
            if None not in parts:
                found = _Summary(effects, instructions)
                for part in filter(None, parts):
                    found = _Summary(found.effects | part.effects, found.instructions + part.instructions)
                return found
        return None

    def _own_effects(self, operator: Def) -> int:
        effects = sum({_NODE_PROPERTIES.get(each.name, 0) for each in records_in(operator.get("Properties"))})
        if self._is_a(operator, "Intrinsic"):
            names = [each.name for each in records_in(operator.get("IntrProperties"))]
            allowed = LOADS | STORES | SIDE_EFFECTS
            for name in names:
                allowed &= _INTRINSIC_LIMITS.get(name, allowed)
            effects |= allowed | SIDE_EFFECTS * ("IntrHasSideEffects" in names)
        return effects

    def _only_type(self, operand: Value) -> Value | None:
        if not isinstance(operand, Def) or self._is_a(operand, "ValueType"):
            return operand
        if register_class := operand.get("RegClass"):
            return self._only_type(register_class)
        types = items(operand.get("RegTypes"))
        return types[0] if len(types) == 1 else operand.get("Ty") or operand.get("Type")

    def is_bitcast(self, pattern: Dag) -> bool:
        """A conversion between operands of one type is none."""
        source = _source_of(pattern)
        root = next(self._alternatives(_Node(source)))
        if not self._is_a(root.operator, "SDNode") or text(root.operator, "Opcode") != "ISD::BITCAST":
            return False
        operands = [next(self._alternatives(child)).value for child in root.children()]
        if len(operands) != 1 or isinstance(operands[0], Dag) or self._is_a(operands[0], "SDNode"):
            return False
        type = self._only_type(operands[0])
        return type is None or type is not self._only_type(pattern.args[0])


def _source_of(pattern: Dag) -> Value:
    return pattern.args[-1] if operator_name(pattern) == "set" and pattern.args else pattern


class _Inference:
    """`effects` starts with what each instruction states. Its first pattern settles its unset fields."""

    def __init__(self, reader: Reader, instructions: list[Def]) -> None:
        self._reader, self._patterns = reader, _Patterns(reader)
        self.effects = {each: _bits_where(each, lambda value: value.number) for each in instructions}
        self.unset = {each: _bits_where(each, lambda value: value is UNSET) for each in instructions}
        self.settled: set[Def] = set()

    def from_own_pattern(self, instruction: Def) -> None:
        own = instruction.get("Pattern")
        if not (isinstance(own, List) and own.items) or self._patterns.is_disabled[own]:
            return
        if isinstance(first := own.items[0], Dag):
            self._infer(instruction, _source_of(first), instruction)
            summary = self._patterns.summaries[_source_of(first)]
            if summary and not summary.effects and self._patterns.is_bitcast(first):
                self.effects[instruction] |= BITCAST

    def from_pattern(self, pattern: Def) -> None:
        source, results = pattern.get("PatternToMatch"), items(pattern.get("ResultInstrs"))
        result = self._patterns.summaries[results[0]] if results else None
        if source and result and len(result.instructions) == 1 and not self._patterns.is_disabled[source]:
            self._infer(result.instructions[0], source, pattern)

    def _infer(self, instruction: Def, source: Value, pattern: Def) -> None:
        summary = None if instruction in self.settled else self._patterns.summaries[source]
        if summary is None:
            return
        stated, undecided = self.effects[instruction], self.unset[instruction]
        # To state a load or a side effect that the pattern lacks is allowed; to state a store is not.
        if wrong := (summary.effects & ~stated | stated & ~summary.effects & STORES) & ~undecided:
            field, bit = next(each for each in _FIELDS.items() if each[1] & wrong)
            message = f"the pattern contradicts {field} = {int(stated & bit > 0)} of {instruction}"
            raise self._reader.fault(pattern, message)
        self.effects[instruction] |= summary.effects
        if undecided:
            self.settled.add(instruction)


def _bits_where(instruction: Def, holds: Callable[[Value], object]) -> int:
    return sum([bit for field, bit in _FIELDS.items() if (value := instruction.get(field)) and holds(value)])


def instruction_effects(reader: Reader, instructions: list[Def], *, may_guess: bool) -> list[int]:
    """With `may_guess`, one that no pattern produces has side effects unless it says otherwise."""
    inference = _Inference(reader, instructions)
    for instruction in instructions:
        inference.from_own_pattern(instruction)
    for pattern in sorted(reader.instances("Pattern"), key=lambda each: natural_order(each.name)):
        inference.from_pattern(pattern)
    for instruction, unset in inference.unset.items():
        if unset and instruction not in inference.settled:
            if not may_guess:
                fields = ", ".join([field for field, bit in _FIELDS.items() if bit & unset])
                raise reader.fault(instruction, f"no pattern tells {fields}, and the target forbids guessing")
            inference.effects[instruction] |= unset & SIDE_EFFECTS
    return [inference.effects[instruction] for instruction in instructions]
