"""One kernel's surroundings while it is translated: its arguments, ABI inputs, and memory for variables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wavesmith.compiler.generic.builder import Builder
from wavesmith.compiler.generic.nodes import (
    CONSTANT,
    CONSTANT_SPACE,
    FLAT,
    GLOBAL,
    LOCAL,
    PRIVATE,
    Access,
    Function,
    Node,
    Unsupported,
)
from wavesmith.compiler.generic.types import EQ, S32, S64, Type
from wavesmith.compiler.generic.verifying import check_types
from wavesmith.compiler.limits import MOST_ARGUMENT_BYTES, MOST_SCRATCH
from wavesmith.compiler.llvm.attributes import describe_kernel
from wavesmith.compiler.llvm.module import Definition
from wavesmith.compiler.llvm.tokens import IRType
from wavesmith.compiler.llvm.variables import Global, Variables
from wavesmith.integers import align_up

if TYPE_CHECKING:
    from wavesmith.compiler.machine.target import Machine

_SPACE_NAMES = {FLAT: "generic", GLOBAL: "global", LOCAL: "local", CONSTANT_SPACE: "constant"}
_KERNARG_ALIGN = 16
_SEGMENT_NULL = -1
# Where the upper halves of the flat addresses of LDS and private memory are, in the queue of version 4.
_QUEUE_APERTURES = {LOCAL: 0x40, PRIVATE: 0x44}
_HIDDEN_APERTURES = {LOCAL: "hidden_shared_base", PRIVATE: "hidden_private_base"}


class Environment(Builder):
    def __init__(self, variables: Variables, definition: Definition, machine: Machine) -> None:
        self.module = module = variables.module
        self._variables = variables
        self._version = variables.program.code_object_version
        self.attributes = module.attributes(definition)
        self.kernel = describe_kernel(module, definition)
        function = Function(self.kernel, definition.line)
        self._entry = function.new_block()
        super().__init__(function, machine)
        self.callers = [definition.name]
        self._inputs: dict[str, Node] = {}
        self._lds_offsets: dict[Global, int] = {}
        self._dynamic_lds: Node | None = None
        self._dynamic_align = 1
        self._uses_hidden = False
        self._hidden = machine.hidden_arguments[self._version]

    def add(self, node: Node) -> Node:
        """Types are checked here, before anything is folded or any pass trusts them."""
        check_types(node, self.machine)
        return super().add(node)

    def input(self, name: str, type: Type = S32, possible: int = -1) -> Node:
        """A value that is in a register when the kernel starts. `possible` has the bits that it may have."""
        if name not in self._inputs:
            node = Node(
                "G_KERNEL_INPUT", type, [self.constant(type, possible)], name, line=self.function.line
            )
            node.block, node.divergent = self._entry, name.startswith("workitem")
            self._entry.nodes.insert(0, node)
            self._inputs[name] = node
        return self._inputs[name]

    def lane_id(self, axis: str) -> Node:
        shape = self.kernel.group_shape
        count = shape["xyz".index(axis)] if shape else self.kernel.most_lanes
        if count == 1:
            return self.constant(S32, 0)
        return self.input(f"workitem_id_{axis}", S32, (1 << (count - 1).bit_length()) - 1)

    def kernarg_address(self, offset: int) -> Node:
        return self.offset(self.input("kernarg_segment_ptr", S64, -_KERNARG_ALIGN), offset)

    def hidden_address(self, offset: int = 0) -> Node:
        self._uses_hidden = True
        return self.kernarg_address(align_up(self.kernel.kernarg_size, 8) + offset)

    def load_constant(self, type: Type, address: Node, offset: int) -> Node:
        align = min(offset & -offset or _KERNARG_ALIGN, _KERNARG_ALIGN)
        access = Access(CONSTANT_SPACE, (type.bits + 7) // 8, align, is_invariant=True)
        return self.build("G_LOAD", type, [address], access)

    def add_argument(self, name: str, type: IRType, pointee: IRType | None, align: int) -> int:
        """Gives it a place in the kernel's arguments, and returns that. `pointee` is one passed `byref`."""
        kernel, stored = self.kernel, pointee or type
        own_align = align if pointee and align else stored.align
        offset = align_up(kernel.kernarg_size, own_align)
        kernel.kernarg_size = offset + stored.size
        kernel.kernarg_align = max(kernel.kernarg_align, own_align)
        if max(kernel.kernarg_size, own_align) > MOST_ARGUMENT_BYTES:
            raise Unsupported(f"a kernel's arguments take at most {MOST_ARGUMENT_BYTES:,} bytes")
        entry: dict[str, Any] = {".offset": offset, ".size": stored.size, ".value_kind": "by_value"}
        if stored.kind == "ptr" and stored.space in _SPACE_NAMES:
            entry[".address_space"] = _SPACE_NAMES[stored.space]
            entry[".value_kind"] = "dynamic_shared_pointer" if stored.space == LOCAL else "global_buffer"
            if stored.space == LOCAL:
                entry[".pointee_align"] = align or 1
        if name and not name.isdecimal():
            entry[".name"] = name
        kernel.arguments.append(entry)
        return offset

    def allocate_private(self, size: int, align: int) -> Node:
        offset = align_up(self.kernel.scratch_size, max(align, 4))
        self.kernel.scratch_size = offset + size
        if offset + size > MOST_SCRATCH:
            raise Unsupported(
                f"the kernel needs more than {MOST_SCRATCH} bytes of private memory for each lane"
            )
        return self.constant(S32, offset)

    def global_address(self, token: str) -> Node:
        if token not in self.module.globals:
            raise Unsupported(f"taking the address of `{token}`, which is not a variable, is not supported")
        declared = self._variables.declared(token)
        if declared.is_in_memory:
            self._variables.define(declared)
            address = self.build("G_GLOBAL_VALUE", S64, [], declared.name)
            return self.op("G_ASSERT_BITS", address, -declared.align)
        if declared.space != LOCAL or declared.has_contents:
            raise Unsupported(f"`{token}` must be in global memory, or in LDS with no initial value")
        if declared.type.size or not declared.is_external:
            return self.constant(S32, self._place_in_lds(declared))
        self._dynamic_align = max(self._dynamic_align, declared.align)
        return self.end_of_static_lds()

    def end_of_static_lds(self) -> Node:
        if self._dynamic_lds is None:
            self._dynamic_lds = self.input("dynamic_lds")
        return self._dynamic_lds

    def _place_in_lds(self, declared: Global) -> int:
        if declared not in self._lds_offsets:
            # Aligning large variables more than they ask lets neighbouring elements be accessed together.
            align = max(declared.align, 16 if declared.type.size >= 16 else 1)
            self._lds_offsets[declared] = offset = align_up(self.kernel.lds_size, align)
            self.kernel.lds_size = offset + declared.type.size
        return self._lds_offsets[declared]

    def aperture(self, space: int) -> Node:
        """The upper half of the flat addresses that lead to LDS or to private memory."""
        if self.machine.has("aperture_registers"):
            return self.input("shared_base" if space == LOCAL else "private_base")
        if self._version < 5:
            offset = _QUEUE_APERTURES[space]
            return self.load_constant(S32, self.offset(self.input("queue_ptr", S64), offset), offset)
        offset = next(row["Offset"] for row in self._hidden if row["Kind"] == _HIDDEN_APERTURES[space])
        return self.load_constant(S32, self.hidden_address(offset), 4)

    def cast_space(self, address: Node, source: int, target: int) -> Node:
        segments = LOCAL, PRIVATE
        if address.type.count:
            raise Unsupported("`addrspacecast` of a vector of pointers is not supported")
        if source in segments and target == FLAT:
            self.kernel.has_flat_scratch |= source == PRIVATE
            flat = self.pair(address, self.aperture(source))
            if address.op == CONSTANT and address.type.signed(address.value) != _SEGMENT_NULL:
                return flat
            return self.select(self.compare(EQ, address, _SEGMENT_NULL), 0, flat)
        if source == FLAT and target in segments:
            return self.select(self.compare(EQ, address, 0), _SEGMENT_NULL, self.resize(address, S32))
        if not {source, target} <= {FLAT, GLOBAL, CONSTANT_SPACE}:
            raise Unsupported(f"`addrspacecast` from address space {source} to {target} is not supported")
        return address

    def finish(self) -> Function:
        kernel = self.kernel
        if self._dynamic_lds is not None:
            kernel.lds_size = align_up(kernel.lds_size, self._dynamic_align)
            self._dynamic_lds.forward = self.constant(S32, kernel.lds_size)
        if kernel.lds_size > (most := self.machine.limits["lds_per_cu"]):
            raise Unsupported(
                f"the kernel needs {kernel.lds_size} bytes of LDS, and has {most}", self.function.line
            )
        if self._uses_hidden:
            start = align_up(kernel.kernarg_size, 8)
            for row in self._hidden:
                kernel.kernarg_size = start + row["Offset"] + row["Size"]
                if row["Kind"] and row["Unless"] not in self.attributes:
                    entry = {
                        ".offset": start + row["Offset"],
                        ".size": row["Size"],
                        ".value_kind": row["Kind"],
                    }
                    kernel.arguments.append(entry)
            kernel.kernarg_align = max(kernel.kernarg_align, 8)
        kernel.kernarg_size = align_up(kernel.kernarg_size, 4)
        return self.function
