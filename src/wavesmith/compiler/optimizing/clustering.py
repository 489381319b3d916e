"""Moves loads up to join earlier ones, so that their waits overlap.

Only what a load's address needs moves with it, and a cluster holds few registers, so pressure stays close to
that of the source's order.
"""

from __future__ import annotations

import itertools

from wavesmith.compiler.generic.nodes import Function, Node
from wavesmith.compiler.machine.target import Machine
from wavesmith.compiler.optimizing.accesses import may_alias, orders_everything

_MOST_VGPRS, _MOST_SGPRS = 16, 40
_FURTHEST = 200
_MOST_STORES_PASSED = 16


def cluster_loads(function: Function, machine: Machine) -> None:
    for block in function.blocks:
        cluster = _Cluster(machine)
        for node in block.nodes:
            cluster.take(node)
        cluster.close()
        block.nodes = cluster.order


class _Cluster:
    def __init__(self, machine: Machine) -> None:
        self._opcodes = machine.opcodes
        self.order: list[Node] = []
        self._loads: list[Node] = []
        self._passed: dict[Node, int] = {}  # what has come since the first load, in order
        self._stuck: set[Node] = set()  # what depends on a load of the cluster, or may not move
        self._stores: list[Node] = []
        self._held = [0, 0]
        self._counter = itertools.count()

    def close(self) -> None:
        self.order += sorted(self._loads, key=lambda load: (load.in_vector, load.value.space))
        self.order += self._passed
        self._loads, self._passed, self._stuck, self._stores, self._held = [], {}, set(), [], [0, 0]

    def take(self, node: Node) -> None:
        opcode = self._opcodes[node.op]
        is_stuck = not self._stuck.isdisjoint(node.args)
        if (opcode.has_effects or opcode.may_load) and orders_everything(node):
            self.close()
            self.order.append(node)
        elif opcode.may_load and not opcode.may_store:
            if is_stuck or not self._has_room_for(node):
                self.close()
            self._pull_up(node)
        elif not self._loads:
            self.order.append(node)
        else:
            self._passed[node] = next(self._counter)
            if is_stuck or not opcode.is_pure:
                self._stuck.add(node)
            if opcode.may_store:
                self._stores.append(node)

    def _has_room_for(self, load: Node) -> bool:
        return (
            self._held[load.in_vector] + load.type.words <= (_MOST_VGPRS if load.in_vector else _MOST_SGPRS)
            and len(self._passed) < _FURTHEST
            and len(self._stores) < _MOST_STORES_PASSED
            and not any(may_alias(load.value, store.value) for store in self._stores)
        )

    def _pull_up(self, load: Node) -> None:
        needed, pending = {}, load.args.copy()
        while pending:
            if (node := pending.pop()) in self._passed:
                needed[node] = self._passed.pop(node)
                pending += node.args
        self.order += sorted(needed, key=needed.__getitem__)
        self._loads.append(load)
        self._stuck.add(load)
        self._held[load.in_vector] += load.type.words
