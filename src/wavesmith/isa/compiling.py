"""Freezes the compiler's part of the description: opcodes, selection patterns and combine rules.

The patterns of each opcode are packed on their own, in the order in which they are tried.
"""

from __future__ import annotations

import contextlib
import functools
import operator
import os
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from wavesmith.isa import cache
from wavesmith.isa.description import Description
from wavesmith.isa.freezing import Freezer, fault
from wavesmith.isa.sections import pack
from wavesmith.isa.trees import BadTree, Tree, TreeReader, typing_of
from wavesmith.tablegen import Dag, Record, Records

_STAGES = ("prelegalizer-combiner", "postlegalizer-combiner", "regbank-combiner")


def build_compiler_tables(records: Records, freezer: Freezer, tables: dict[str, Any]) -> dict[str, Any]:
    reader = TreeReader(records)
    pseudos = records.instances("Pseudo")
    patterns = _Patterns(records, reader, freezer, tables)
    for pseudo in pseudos:
        for dag in pseudo["Pattern"] if pseudo["Suffix"] in ("", "_e64") else ():
            with _blaming(pseudo, "the pattern"):
                patterns.add_from_instruction(pseudo, dag)
    for record in records.instances("Pat"):
        with _blaming(record, "the pattern"):
            patterns.add(record)
    rules = {}
    for record in records.instances("GICombineRule"):
        with _blaming(record, "the rule"):
            rules[record.name] = (_place(record), *_Rule(reader, record).frozen())
    combiners = records.instances("GICombiner")
    listed = {name for each in combiners for name in _members(each, [], freezer)}
    groups = records.instances("GICombineGroup")
    listed |= {name for group in groups for each in group["Without"] for name in _members(each, [], freezer)}
    for name in rules.keys() - listed:
        raise fault(records[name], f"the rule can never match: no `GICombiner` lists `{name}`")
    return {
        "opcodes": {each.name: _opcode(each, reader) for each in records.instances("GenericInstruction")},
        "mnemonics": pack({pseudo.name: pseudo["Mnemonic"] for pseudo in pseudos}),
        "patterns": patterns.packed(),
        "rules": rules,
        "groups": {each.name: list(_members(each, [], freezer)) for each in records.instances("GICombine")},
        "stages": _stages(records, freezer),
    }


@contextlib.contextmanager
def _blaming(record: Record, what: str) -> Iterator[None]:
    try:
        yield
    except BadTree as problem:
        raise fault(record, f"{what} can never match: {problem}") from None


def _is_ours(record: Record) -> bool:
    return cache.is_ours(record.locations[-1].file)


def _place(record: Record) -> str:
    location = record.locations[-1]
    return f"{os.path.basename(location.file)}:{location.line}"


def _opcode(record: Record, reader: TreeReader) -> tuple[Any, ...]:
    flags = [name for name in record if name[0].islower() and record[name]]
    types = [name for name, _ in reader.signatures[record.name]]
    flags += ["isIntrinsic"] * record.is_a("Intrinsic")
    return types, flags, record["Widening"], record["Intrinsics"], record["ScalarSources"]


def _size(tree: Tree) -> int:
    is_constant = tree.op == "G_CONSTANT"
    own = (1 + (tree.value is not None) if is_constant else 3) if tree.op else 0
    return own + len(tree.tests) + sum(map(_size, tree.args))


def _shape(frozen: tuple[Any, ...], names: dict[str, int]) -> tuple[Any, ...]:
    """A frozen tree, whatever its operands are called."""
    op, type, name, value, tests, args = frozen
    number = names.setdefault(name or str(len(names)), len(names))
    return op, type, number, value, tests, tuple(_shape(arg, names) for arg in args)


class _Patterns:
    def __init__(
        self, records: Records, reader: TreeReader, freezer: Freezer, tables: dict[str, Any]
    ) -> None:
        self._reader = reader
        self._freezer = freezer
        self._tables = tables
        self._reals = defaultdict(list)
        for real in records.instances("Real"):
            self._reals[real["Operation"]].append(real)
        self._by_opcode: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._needs: list[Record] = []
        self._bound: set[str] = set()

    def add_from_instruction(self, pseudo: Record, dag: Dag) -> None:
        if dag.operator.name == "set":
            if len(dag.args) != 2:
                raise BadTree("`set` takes the result and what it is")
            trees = self._reader.read(dag.args[1], None, {})
            trees = self._reader.applied(dag.args[0], [trees]) if dag.args[0] else trees
        else:
            trees = self._reader.read(dag, None, {})
        sources = [name for operand, name in pseudo["InOperandList"] if not operand["IsModifier"]]
        for tree in trees:
            self._start(tree)
            self._needs.append(pseudo)
            self._append(
                pseudo, tree, ("instruction", pseudo.name, [self._output(None, each) for each in sources])
            )

    def add(self, record: Record) -> None:
        for tree in self._reader.read(record["PatternToMatch"], None, {}):
            self._start(tree)
            self._append(record, tree, self._output(record["ResultInstr"], None))

    def _start(self, tree: Tree) -> None:
        if not tree.op or tree.op == "G_CONSTANT":
            raise BadTree("its root is not an operation")
        self._needs = []
        self._bound = {each.name for each in tree.walk()}

    def _append(self, record: Record, tree: Tree, output: tuple[Any, ...]) -> None:
        if not self._needs:
            raise BadTree("it emits no instruction")
        frozen = self._reader.frozen(tree, checks_kinds=True)
        priority = -_size(tree) - record.get("AddedComplexity", 0), _is_ours(record)
        self._by_opcode[tree.op].append((priority, record, frozen, output, self._needs))

    def _output(self, value: Any, name: str | None) -> tuple[Any, ...]:
        if name:
            if name not in self._bound:
                raise BadTree(f"nothing in it is called ${name}")
            return "operand", name
        if isinstance(value, int | str):
            return "number" if isinstance(value, int) else "modifier", value
        if isinstance(value, Record) and value.is_a("FPImm"):
            return "float", value["Text"]
        head = value.operator if isinstance(value, Dag) else value
        if not (isinstance(value, Dag) and (head.is_a("Pseudo") or head.is_a("SDNodeXForm"))):
            raise BadTree(f"`{getattr(head, 'name', head)}` is not an instruction, and cannot be emitted")
        self._needs += [head] if head.is_a("Pseudo") else head.get("Needs", [])
        args = [self._output(arg, each) for arg, each in value]
        if head.is_a("Pseudo"):
            wanted = sum(
                not (each["IsModifier"] or each["IsOptional"]) for each in head["InOperandList"].args
            )
            if len(args) < wanted:
                raise BadTree(f"{head.name} has {wanted} sources, not {len(args)}")
            # A function may give a modifier or nothing, so those are counted when the pattern is used.
            given = sum(arg[0] not in ("modifier", "call") for arg in args)
            room = sum(not each["IsModifier"] for each in head["InOperandList"].args)
            if given > room + bool(head.get("readsDestination")):
                raise BadTree(f"{head.name} has {room} sources, not {given}")
            return "instruction", head.name, args
        return "call", head["Method"], args, head["Texts"]

    def packed(self) -> dict[str, bytes]:
        freezer = self._freezer
        numbers = {
            record: (freezer.all_of(record["Predicates"]), freezer.all_of([record["EarlyClobber"]]))
            if record.is_a("Pat")
            else (freezer.all_of([]), freezer.conditions["any", ()])
            for patterns in self._by_opcode.values()
            for _, record, *_ in patterns
        }
        so_far: Any = {**self._tables, "conditions": list(freezer.conditions)}
        coverage = _Coverage(Description(so_far), freezer)
        gpus_with = functools.cache(lambda pseudo: coverage.of_forms(pseudo, self._reals[pseudo]))
        packed = {}
        for op, patterns in self._by_opcode.items():
            rows = []
            taken: dict[tuple[Any, ...], int] = defaultdict(int)
            for (_, is_ours), record, tree, output, needs in sorted(patterns, key=operator.itemgetter(0)):
                condition, clobbers = numbers[record]
                gpus = functools.reduce(operator.and_, map(gpus_with, needs), coverage.of(condition))
                is_vector = "exec" in [each["Name"] for each in needs[0]["Uses"]]
                shape = _shape(tree, {}), is_vector, is_ours
                if not gpus & ~taken[shape]:
                    cause = "an equal one comes first on all its GPUs" if gpus else "it holds on no GPU"
                    raise fault(record, f"the pattern can never match: {cause}")
                taken[shape] |= gpus
                names, shared = [each.name for each in needs], bool(record.get("FoldsShared"))
                rows.append((condition, names, is_vector, tree, output, shared, clobbers, _place(record)))
            packed[op] = pack(rows)
        return packed


class _Coverage:
    """Sets of GPUs, as the bits of a number. Each wave size of a GPU counts on its own."""

    def __init__(self, description: Description, freezer: Freezer) -> None:
        self._description = description
        self._freezer = freezer
        self._variants = [(gpu, each) for gpu in description.processors for each in description.variants(gpu)]
        self.of = functools.cache(self._of)
        self._families: dict[str, int] = defaultdict(int)
        for bit, (gpu, _) in enumerate(self._variants):
            self._families[gpu.family] |= 1 << bit

    def _of(self, condition: int) -> int:
        holds = self._description.holds
        return sum(holds(condition, features) << bit for bit, (_, features) in enumerate(self._variants))

    def of_forms(self, pseudo: Record, reals: list[Record]) -> int:
        gpus = 0
        for real in reals:
            terms = pseudo["Predicates"] + pseudo["Requires"] + real["Predicates"] + real["Requires"]
            gpus |= self.of(self._freezer.all_of(terms)) & self._families[real["EncodingFamily"].name]
        return gpus


class _Rule:
    """Frozen, it is its alternative trees, the helpers that `match` calls, and the steps of `apply`."""

    def __init__(self, reader: TreeReader, record: Record) -> None:
        self._reader = reader
        self._record = record
        roots = [name for kind, name in record["Defs"] if getattr(kind, "name", "") == "root"]
        if len(roots) != 1:
            raise BadTree("`defs` needs one root")
        self._root = roots[0]
        self._data = set(record["Defs"].names) - {self._root}
        self._definitions: dict[str, Dag] = {}
        self._calls: list[tuple[str, list[str], str]] = []
        for dag, name in self._steps("Match"):
            if dag.operator.is_a("Helper"):
                found = dag.names[-1] if dag.names and dag.names[-1] in self._data else ""
                self._calls.append((dag.operator["Method"], [n for n in dag.names if n != found], found))
            else:
                self._definitions[name or (dag.names[0] if dag.names else "")] = dag
        self._reached: list[str] = []

    def _steps(self, field: str) -> list[tuple[Any, Any]]:
        steps = list(self._record[field])
        if not steps or not all(isinstance(dag, Dag) for dag, _ in steps):
            raise BadTree(f"`{field.lower()}` holds instructions and helpers, and no code")
        return steps

    def frozen(self) -> tuple[Any, ...]:
        if self._root not in self._definitions:
            raise BadTree(f"no instruction defines the root ${self._root}")
        trees = self._defined(self._root)
        if stray := set(self._definitions) - set(self._reached):
            raise BadTree(f"the root does not use ${min(stray)}")
        bound = {each.name for each in trees[0].walk()}
        for _, names, found in self._calls:
            self._require(names, bound)
            bound.add(found)
        steps = [self._applied(dag, bound) for dag, _ in self._steps("Apply")]
        return [self._reader.frozen(tree, checks_kinds=False) for tree in trees], self._calls, steps

    def _require(self, names: list[str], bound: set[str]) -> None:
        for name in names:
            if not name or name not in bound:
                raise BadTree(f"nothing in it is called ${name}")

    def _defined(self, name: str) -> list[Tree]:
        self._reached.append(name)
        dag = self._definitions[name]
        if dag.operator.name == "wip_match_opcode":
            if not all(getattr(each, "name", "") in self._reader.signatures for each in dag.args):
                raise BadTree("`wip_match_opcode` lists generic opcodes")
            return [Tree(each.name, name=name) for each in dag.args]
        operands = list(dag)
        tests: tuple[Any, ...] = ()
        if operands and isinstance(flags := operands[-1][0], Dag) and flags.operator.name == "MIFlags":
            operands.pop()
            tests = (("has_flags", tuple(flag["Name"] for flag in flags.args)),)
        type = operands.pop(0)[0] if operands and operands[0][1] == name else None
        args = [
            self._defined(each)
            if each in self._definitions and each not in self._reached
            else self._reader.read(value, each, {})
            for value, each in operands
        ]
        trees = self._reader.applied(dag.operator, args)
        trees = self._reader.applied(type, [trees]) if type else trees
        return [tree._replace(name=name, tests=tree.tests + tests) for tree in trees]

    def _applied(self, dag: Dag, bound: set[str]) -> tuple[Any, ...]:
        """What to do, its result's name and type, and its operands: names, integers and floats."""
        head, operands = dag.operator, list(dag)
        is_helper = head.is_a("Helper")
        type, result = (None, self._root) if is_helper or not operands else operands.pop(0)
        if not is_helper:
            sources = self._reader.signatures.get(head.name, [0, 0] * (head.name == "GIReplaceReg"))
            if len(sources) - 1 != len(operands) and not head.get("isVariadic"):
                raise BadTree(f"`{head.name}` cannot be made with {len(operands)} sources")
        values = [name or self._number(value) for value, name in operands]
        self._require([each for each in values if isinstance(each, str)], bound)
        if not is_helper and self._root in values:
            raise BadTree(f"`apply` cannot use the root ${self._root}, which it replaces")
        bound.add(result or "")
        if dag is self._record["Apply"].args[-1] and result != self._root:
            raise BadTree(f"the last step of `apply` must define the root ${self._root}")
        return (
            is_helper,
            head["Method"] if is_helper else head.name,
            result,
            typing_of(type)[0] if type else "",
            values,
        )

    def _number(self, value: Any) -> int | float:
        (tree,) = self._reader.read(value, None, {})[:1]
        if tree.op != "G_CONSTANT" or tree.value is None:
            raise BadTree("an operand in `apply` is a name or a number")
        return tree.value if isinstance(tree.value, int) else float(tree.value)


def _members(combine: Record, predicates: list[Record], freezer: Freezer) -> dict[str, int]:
    """Its rules in order, each with its condition."""
    predicates = predicates + combine["Predicates"]
    if combine.is_a("GICombineRule"):
        return {combine.name: freezer.all_of(predicates)}
    members: dict[str, int] = {}
    for each in combine["Rules"]:
        members |= _members(each, predicates, freezer)
    left_out = {name for each in combine["Without"] for name in _members(each, [], freezer)}
    return {name: condition for name, condition in members.items() if name not in left_out}


def _stages(records: Records, freezer: Freezer) -> dict[str, dict[str, int]]:
    stages: dict[str, dict[str, int]] = {stage: {} for stage in _STAGES}
    combiners = sorted(records.instances("GICombiner"), key=_is_ours)
    for combiner in combiners:
        if combiner["Stage"] not in stages:
            raise fault(combiner, f"the stage is one of {', '.join(_STAGES)}")
        stages[combiner["Stage"]] |= _members(combiner, [], freezer)
    for combiner in combiners:
        for each in combiner["Without"]:
            for name in _members(each, [], freezer):
                stages[combiner["Stage"]].pop(name, None)
    return stages
