"""Which memory operations may pass each other, and the passes that join and gather those that may."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from wavesmith.compiler.generic.builder import split_address
from wavesmith.compiler.generic.known_bits import trailing_zeros
from wavesmith.compiler.generic.nodes import (
    AGENT,
    BUFFER,
    CONSTANT_SPACE,
    FLAT,
    GLOBAL,
    LOCAL,
    Access,
    Block,
    Function,
    Node,
)
from wavesmith.compiler.generic.types import S16, S32, VOID, scalar, vector
from wavesmith.compiler.legalizing.lowering import Lowerer
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.optimizing.hoisting import hoist_argument_loads

_IN_GLOBAL_MEMORY = (GLOBAL, CONSTANT_SPACE, BUFFER)
_MOST_OPEN_GROUPS = 32
_WIDEST_VECTOR, _WIDEST_SCALAR = 16, 64
_WIDEST_GAP_IN_ARGUMENTS = 12
_PAIR_REACH = 256  # in elements, or in 64 of them

# An access, and its distance from the base that its group shares.
Member = tuple[int, Node]


def may_alias(first: Access, second: Access) -> bool:
    if first.is_invariant or second.is_invariant:
        return False
    spaces = first.space, second.space
    if (
        first.space != second.space
        and FLAT not in spaces
        and not all(each in _IN_GLOBAL_MEMORY for each in spaces)
    ):
        return False
    if not first.root or not second.root or first.root == second.root:
        return True
    # An argument may point into a variable, unless it is `noalias`.
    is_apart = any(each.is_distinct and each.root[0] == "%" for each in (first, second))
    return not (is_apart or (first.is_distinct and second.is_distinct))


def orders_everything(node: Node) -> bool:
    """For a node that has effects or reads memory."""
    return not isinstance(node.value, Access) or not node.value.is_plain


def _groups(
    block: Block, machine: Machine, is_wanted: Callable[[Node], bool]
) -> Iterator[tuple[Any, list[Member]]]:
    """Loads that could all be done where the first is, and stores where the last is, with their base."""
    open_groups: dict[tuple[Any, ...], list[Member]] = {}
    for node in block.nodes:
        opcode = machine.opcodes[node.op]
        if not (opcode.has_effects or opcode.may_load):
            continue
        access, is_ordered = node.value, orders_everything(node)
        key, offset = None, 0
        if node.op in ("G_LOAD", "G_STORE") and not is_ordered and is_wanted(node):
            base, offset = split_address(node.args[-1])
            key = base, node.op, *access._replace(size=0, align=0, active_bits=0)
        for other, members in list(open_groups.items()):
            model = members[0][1]
            if other == key:
                overlaps = (
                    at < offset + access.size and offset < at + each.value.size for at, each in members
                )
                is_closed = len(members) > _WIDEST_SCALAR or (opcode.may_store and any(overlaps))
            elif is_ordered:
                is_closed = not model.value.is_invariant
            else:
                is_closed = (opcode.may_store or model.op == "G_STORE") and may_alias(access, model.value)
            if is_closed or len(open_groups) > _MOST_OPEN_GROUPS:
                yield other[0], open_groups.pop(other)
        if key:
            open_groups.setdefault(key, []).append((offset, node))
    for key, members in open_groups.items():
        yield key[0], members


def _mark_unclobbered(function: Function, machine: Machine) -> None:
    """Finds the loads of global memory that no store of this kernel can have come before, in any wave."""
    writers: dict[Access, int] = {}  # the first block from which each kind of write may have happened
    fences = []

    def writes_global_memory(node: Node) -> bool:
        return machine.opcodes[node.op].may_store and node.value.space in (FLAT, *_IN_GLOBAL_MEMORY)

    for block in function.blocks:
        loop = block.loop
        while loop and loop.outer:
            loop = loop.outer
        start = loop.header.index if loop else block.index + 1
        for node in block.nodes:
            if node.op == "G_FENCE":
                fences.append((min(start, block.index), node.value.scope))
            elif writes_global_memory(node):
                writers.setdefault(_kind_of(node.value), start)
    if any(scope >= AGENT for _, scope in fences):
        return
    first_fence = min((start for start, _ in fences), default=len(function.blocks))
    for block in function.blocks:
        before = {
            kind for kind, start in writers.items() if start <= block.index or first_fence <= block.index
        }
        for node in block.nodes:
            if writes_global_memory(node):
                before.add(_kind_of(node.value))
            elif (
                node.op == "G_LOAD"
                and not node.divergent
                and node.value.space == GLOBAL
                and not any(may_alias(node.value, each) for each in before)
            ):
                node.value = node.value._replace(is_unclobbered=True)


def _kind_of(access: Access) -> Access:
    return Access(access.space, 0, 1, access.root, access.is_distinct)


class _Joiner(Lowerer):
    """Replaces each run of accesses by one, at its first load or at its last store."""

    def __init__(self, function: Function, machine: Machine) -> None:
        super().__init__(function, machine)
        self._runs: dict[Node, tuple[list[Member], int, int]] = {}
        self._loaded: dict[Node, Node] = {}
        self._stored: set[Node] = set()

    def plan(self, run: list[Member], start: int, end: int) -> None:
        for _, node in run:
            self._runs[node] = run, start, end

    def run_if_planned(self) -> None:
        if self._runs:
            self.run()

    def transform(self, node: Node) -> Node | None:
        if node not in self._runs:
            return None
        run, start, end = self._runs[node]
        base, offset = split_address(node.args[-1])
        own = next(at for at, each in run if each is node)
        place = base, offset - own + start, node.args[-1].type
        if node.op == "G_STORE":
            self._stored.add(node)
            is_last = all(each in self._stored for _, each in run)
            values = (
                [self.bitcast(each.args[0], scalar(each.args[0].type.bits)) for _, each in run]
                if is_last
                else []
            )
            return self.store(run, values, place) if is_last else self.dword(0)
        if run[0][1] not in self._loaded:
            self._loaded[run[0][1]] = self.load(run, place, end - start)
        bits = self.field(self._loaded[run[0][1]], 8 * self.position(run, own, start), scalar(node.type.bits))
        return self.bitcast(bits, node.type)

    def position(self, run: list[Member], own: int, start: int) -> int:
        return own - start

    def address(self, place: tuple[Any, ...]) -> Node:
        base, offset, type = place
        return self.offset(base, offset) if base else self.constant(type, offset)

    def _access(self, run: list[Member], size: int) -> Access:
        start = self._runs[run[0][1]][1]
        align = max(each.value.part(at - start, 0).align for at, each in run)
        access: Access = run[0][1].value
        return access._replace(size=size, align=max(align, 4) if run[0][0] != start else align, active_bits=0)

    def load(self, run: list[Member], place: tuple[Any, ...], size: int) -> Node:
        return self.build("G_LOAD", scalar(8 * size), [self.address(place)], self._access(run, size))

    def store(self, run: list[Member], values: list[Node], place: tuple[Any, ...]) -> Node:
        if values[0].type is S16:
            halves = self.build("G_BUILD_VECTOR", vector(len(values), S16), values)
            whole = self.bitcast(halves, scalar(halves.type.bits))
        else:
            whole = self.merge([word for value in values for word in self.words(value)])
        return self.build(
            "G_STORE", VOID, [whole, self.address(place)], self._access(run, whole.type.bits // 8)
        )


def merge_accesses(function: Function, machine: Machine) -> None:
    """Joins accesses that lie side by side. The legalizer cuts them again if their memory needs it."""
    hoist_argument_loads(function)
    _mark_unclobbered(function, machine)
    joiner = _Joiner(function, machine)
    for block in function.blocks:
        for base, members in _groups(block, machine, _is_mergeable):
            _raise_alignments(base, members)
            members.sort(key=lambda member: member[0])
            for run, start, end in _runs(function, machine, base, members):
                if len(run) > 1 or end - start > run[0][1].value.size:
                    joiner.plan(run, start, end)
    joiner.run_if_planned()


def _is_mergeable(node: Node) -> bool:
    size = node.value.size
    if node.op == "G_STORE":
        return bool((size % 4 == 0 or size == 2) and node.args[0].type.bits == 8 * size)
    return bool(size % 4 == 0 or node.value.align >= size)


def _raise_alignments(base: Node | None, members: list[Member]) -> None:
    """Each member's alignment says something of the others', and so do the known bits of the base."""
    facts = [(0, 1 << min(trailing_zeros(base) if base else 6, 6))]
    facts.append(max(((at, node.value.align) for at, node in members), key=lambda fact: fact[1]))
    for at, node in members:
        align = max(min(known, (at - where) & (where - at) or known) for where, known in facts)
        if align > node.value.align:
            node.value = node.value._replace(align=align)


def _runs(
    function: Function, machine: Machine, base: Node | None, members: list[Member]
) -> Iterator[tuple[list[Member], int, int]]:
    """Each with where it starts and ends. A scalar load takes whole dwords."""
    is_arguments = base is not None and base.value == "kernarg_segment_ptr"
    phase, best = max(members, key=lambda member: member[1].value.align)
    is_base_aligned = base is not None and trailing_zeros(base) >= 2
    phase = 0 if is_base_aligned else phase
    is_scalar = machine.may_use_scalar_cache(best) and (is_base_aligned or best.value.align >= 4)
    widest, gap = _WIDEST_SCALAR if is_scalar else _WIDEST_VECTOR, _WIDEST_GAP_IN_ARGUMENTS * is_arguments
    run: list[Member] = []
    start = end = 0

    def finished() -> tuple[list[Member], int, int]:
        rounded = start + (1 << (end - start - 1).bit_length())
        may_round = is_arguments and rounded <= function.kernel.kernarg_size and rounded - end <= gap
        return run, start, rounded if may_round and not machine.has_scalar_size(end - start) else end

    for at, node in members:
        first, last = at, at + node.value.size
        if is_scalar:
            first, last = first - (first - phase) % 4, last + (phase - last) % 4
        is_placed = is_scalar or (at - start) % min(4, node.value.size) == 0
        is_near = first <= end + gap and last - start <= widest
        if run and not (is_near and is_placed and (is_scalar or _is_worth_joining(run[0][1], node))):
            yield finished()
            run = []
        start, end = (start, max(end, last)) if run else (first, last)
        run.append((at, node))
    yield finished()


def _is_worth_joining(first: Node, node: Node) -> bool:
    """Only global memory takes a dword at any address. Stores of halves are joined with no others."""
    if node.op == "G_STORE" and (first.value.size == 2) != (node.value.size == 2):
        return False
    return bool(node.value.size >= 4 or first.value.align >= 4 or node.value.space in _IN_GLOBAL_MEMORY)


class _Pairer(_Joiner):
    def position(self, run: list[Member], own: int, start: int) -> int:
        return 0 if own == start else int(run[0][1].value.size)

    def _operands(self, run: list[Member], place: tuple[Any, ...]) -> list[Node]:
        base, first, _ = place
        size, distance = run[0][1].value.size, run[1][0] - run[0][0]
        unit = size if distance < size * _PAIR_REACH else 64 * size
        kept = first % (unit * _PAIR_REACH) // unit * unit
        if kept + distance >= unit * _PAIR_REACH:
            kept = 0
        return [self.address((base, first - kept, S32)), self.dword(kept), self.dword(kept + distance)]

    def load(self, run: list[Member], place: tuple[Any, ...], size: int) -> Node:
        access = run[0][1].value._replace(size=size, active_bits=0)
        return self.build(
            "G_AMDGPU_LOAD_PAIR", scalar(16 * run[0][1].value.size), self._operands(run, place), access
        )

    def store(self, run: list[Member], values: list[Node], place: tuple[Any, ...]) -> Node:
        return self.build(
            "G_AMDGPU_STORE_PAIR", VOID, [*values, *self._operands(run, place)], run[0][1].value
        )


def _is_pairable(node: Node) -> bool:
    return node.op in ("G_LOAD", "G_STORE") and node.value.space == LOCAL and node.value.size in (4, 8)


def pair_accesses(function: Function, machine: Machine) -> None:
    """One LDS instruction reads or writes two elements that are not side by side."""
    pairer = _Pairer(function, machine)
    for block in function.blocks:
        for _, members in (
            _groups(block, machine, _is_pairable) if any(map(_is_pairable, block.nodes)) else ()
        ):
            members.sort(key=lambda member: (member[1].value.size, member[0]), reverse=True)
            while len(members) > 1:
                (at, node), (next_at, other) = members.pop(), members[-1]
                size, distance = node.value.size, next_at - at
                units = (size, 64 * size) if other.value.size == size and distance else ()
                if any(distance % unit == 0 and distance < unit * _PAIR_REACH for unit in units):
                    pairer.plan([(at, node), members.pop()], at, next_at + size)
    pairer.run_if_planned()
