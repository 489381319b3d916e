"""Functions, blocks and nodes. A node is an instruction and its one result.

Constants belong to no block, and a function has one node for each. A phi's arguments are in the order of
its block's predecessors, and no two edges join the same pair of blocks.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from wavesmith.compiler.generic.types import Type

_SYMBOL = re.compile(r"(?a)(?!\.(?!Lvariable))[A-Za-z_.][\w.$]*")

CONSTANT, UNDEF = "G_CONSTANT", "G_IMPLICIT_DEF"

_INTEGER_FLAGS = ("nsw", "nuw", "disjoint", "exact")
_FLOAT_FLAGS = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "loose")
FLAGS = {name: 1 << bit for bit, name in enumerate(_INTEGER_FLAGS + _FLOAT_FLAGS)}
# `loose` is ours: the source allows an error of 2.5 units in the last place.
NSW, NUW, DISJOINT, EXACT, NNAN, NINF, NSZ, ARCP, CONTRACT, AFN, REASSOC, LOOSE = FLAGS.values()
FAST_MATH = NNAN | NINF | NSZ | ARCP | CONTRACT | AFN | REASSOC

FLAT, GLOBAL, LOCAL, CONSTANT_SPACE, PRIVATE, BUFFER = 0, 1, 3, 4, 5, 8
THREAD, WAVE, GROUP, AGENT, SYSTEM = range(5)


def is_plain_symbol(name: str) -> bool:
    return _SYMBOL.fullmatch(name) is not None


class Access(NamedTuple):
    """What is known of a memory operation, or of a fence."""

    space: int
    size: int
    align: int
    # The variable or argument that the address derives from, and whether no other name reaches it.
    root: str = ""
    is_distinct: bool = False
    is_invariant: bool = False
    is_unclobbered: bool = False  # nothing in the kernel has written here yet
    is_volatile: bool = False
    is_nontemporal: bool = False
    ordering: str = ""
    scope: int = SYSTEM
    active_bits: int = 0  # if not 0, the value has no more bits than these

    @property
    def is_plain(self) -> bool:
        return not (self.is_volatile or self.ordering)

    def part(self, offset: int, size: int) -> Access:
        align = min(self.align, offset & -offset) if offset else self.align
        return self._replace(size=size, align=align, active_bits=0)


class Node:
    """`value` is a constant's bits, a memory operation's `Access`, or a name.

    A node that has been replaced points `forward` to its replacement until the end of that pass. `uses` is
    exact between passes and an estimate within one, so it may decide what is worthwhile but never what is
    right.
    """

    __slots__ = (
        "args", "block", "divergent", "flags", "forward", "in_vector", "known", "line", "op", "parts", "type",
        "uses", "value",
    )  # fmt: skip

    block: Block
    parts: Any  # for each dword its register, its bits, or None if they do not matter

    def __init__(
        self, op: str, type: Type, args: list[Node], value: Any = None, flags: int = 0, line: int = 0
    ) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.value = value
        self.flags = flags
        self.line = line
        self.uses = 0
        self.parts = None
        self.forward: Node | None = None
        self.known: tuple[int, int] | None = None
        self.divergent = self.in_vector = False

    def __repr__(self) -> str:
        return f"<{self.op} {self.type}{'' if self.value is None else f' {self.value}'}>"

    @property
    def is_floating(self) -> bool:
        """Whether it belongs to no block."""
        return self.op == CONSTANT or self.op == UNDEF

    def resolved(self) -> Node:
        node = self
        while node.forward is not None:
            node = node.forward
        return node


class Block:
    """`nodes` ends with the terminator. A conditional branch takes `successors[0]` on true."""

    __slots__ = (
        "index", "last", "loop", "nodes", "parent", "phis", "predecessors", "successors",
    )  # fmt: skip

    def __init__(self) -> None:
        self.phis: list[Node] = []
        self.nodes: list[Node] = []
        self.predecessors: list[Block] = []
        self.successors: list[Block] = []
        self.index = 0
        # The nearest dominator that is in no loop without it. Its descendants run from `index` to `last`.
        self.parent: Block | None = None
        self.last = -1
        self.loop: Loop | None = None

    def __repr__(self) -> str:
        return f"bb.{self.index}"

    def reaches_with_values(self, other: Block) -> bool:
        """Whether `other` may reuse its values: it is dominated, and leaves no loop to get there."""
        return self is other or self.index < other.index <= self.last

    def link(self, successor: Block) -> None:
        self.successors.append(successor)
        successor.predecessors.append(self)

    def forget_predecessor(self, predecessor: Block) -> None:
        position = self.predecessors.index(predecessor)
        del self.predecessors[position]
        for phi in self.phis:
            del phi.args[position]


class Loop:
    """Its blocks are the header and the header's descendants. The last is the only one that jumps back."""

    __slots__ = ("depth", "header", "is_divergent", "outer")

    def __init__(self, header: Block) -> None:
        self.header = header
        self.outer: Loop | None = None
        self.depth = 1
        self.is_divergent = False  # some lanes may leave while others go round again

    @property
    def before(self) -> Block:
        """Where to put what does not change in it. Loops that follow one another may share that block."""
        assert self.header.parent is not None
        return self.header.parent

    def holds(self, block: Block) -> bool:
        return self.header.index <= block.index <= self.header.last


class Kernel:
    """What the runtime must know of a kernel, as plain data."""

    kernarg_size: int = 0
    kernarg_align: int = 4
    lds_size: int = 0
    scratch_size: int = 0
    most_lanes: int = 1024
    group_shape: list[int] | None = None
    least_waves: int = 1
    most_sgprs: int = 0  # if not 0, a limit that the source sets
    most_vgprs: int = 0
    has_ieee_mode: bool = True
    flushes_f32: bool = False
    flushes_f16_f64: bool = False
    has_flat_scratch: bool = False  # a flat pointer may lead to private memory
    has_uniform_groups: bool = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.arguments: list[dict[str, Any]] = []
        self.remarks: dict[str, Any] = {}  # metadata that makes no difference to the code


class Variable(NamedTuple):
    """A global's contents: runs of bytes in hexadecimal, counts of zeros, and [symbol, addend] addresses."""

    name: str
    size: int
    align: int
    is_constant: bool
    is_exported: bool
    contents: list[Any]


class Function:
    def __init__(self, kernel: Kernel, line: int = 0) -> None:
        self.kernel = kernel
        self.line = line
        self.blocks: list[Block] = []
        self.knows_uniformity = False
        self.loops: list[Loop] = []
        self._constants: dict[tuple[Type, int | None], Node] = {}

    def constant(self, type: Type, value: int) -> Node:
        key = type, value & type.mask
        node = self._constants.get(key)
        if node is None:
            node = self._constants[key] = Node(CONSTANT, type, [], key[1])
            node.known = key[1] ^ type.mask, key[1]
            node.parts = tuple([key[1] >> shift & 0xFFFFFFFF for shift in range(0, type.bits, 32)])
            if type.bits == 1 and key[1]:
                node.parts = (0xFFFFFFFF,)
        return node

    def undefined(self, type: Type) -> Node:
        node = self._constants.get((type, None))
        if node is None:
            node = self._constants[type, None] = Node(UNDEF, type, [])
            node.parts = (None,) * type.words
        return node

    def new_block(self) -> Block:
        block = Block()
        block.index = len(self.blocks)
        self.blocks.append(block)
        return block

    def all_nodes(self) -> Iterator[Node]:
        for block in self.blocks:
            yield from block.phis
            yield from block.nodes


class Program(NamedTuple):
    functions: list[Function]
    variables: list[Variable]
    code_object_version: int = 6

    def check_names(self) -> None:
        """They become symbols in assembly source, where they must be nothing else."""
        names = [(each.kernel.name, each.line, False) for each in self.functions]
        names += [(each.name, 0, True) for each in self.variables]
        seen = set()
        for name, line, may_be_quoted in names:
            if not (is_plain_symbol(name) or (may_be_quoted and name.isidentifier())) or name in seen:
                raise Unsupported(f"`{name}` cannot be the name of a symbol, or is that of two", line)
            seen.add(name)


class Unsupported(Exception):
    """Refuses the program. Without a `line`, the place is that of the node being worked on."""

    def __init__(self, message: str, line: int = 0) -> None:
        super().__init__(message)
        self.line = line
