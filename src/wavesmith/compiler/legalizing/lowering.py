"""The builder that lowerings work with, and the tables in which they are registered.

A lowering may build any node at all, which is legalized in turn as it is made.
"""

from __future__ import annotations

from collections.abc import Callable

from wavesmith.compiler.generic.builder import Rewriter
from wavesmith.compiler.generic.nodes import Node
from wavesmith.compiler.generic.types import S32, Type, scalar


class Lowerer(Rewriter):
    def extended(self, source: Node, extension: str = "G_ANYEXT") -> Node:
        """To a whole number of dwords."""
        return self.resize(source, scalar(32 * source.type.words), extension)

    def words(self, source: Node, extension: str = "G_ANYEXT") -> list[Node]:
        whole = self.extended(source, extension)
        return [self.word(whole, index) for index in range(whole.type.words)]

    def from_words(self, words: list[Node], type: Type) -> Node:
        return self.resize(self.merge(words[: type.words]), type)

    def field(self, source: Node, offset: int, type: Type) -> Node:
        """The bits of a scalar from `offset` up."""
        first, shift = divmod(offset, 32)
        whole = self.extended(source)
        words = [self.word(whole, index) for index in range(first, (offset + type.bits + 31) // 32)]
        return self.resize(self.shift("G_LSHR", self.merge(words), shift), type)

    def dword(self, number: int) -> Node:
        return self.constant(S32, number)


Lowering = Callable[[Lowerer, Node], Node | None]
# For nodes that no pattern selects. None leaves the node to be done in a wider type.
LOWERINGS: dict[str, Lowering] = {}
# For nodes whose legality is not up to the patterns. None keeps the node.
NORMALIZERS: dict[str, Lowering] = {}


def _registrar(table: dict[str, Lowering]) -> Callable[..., Callable[[Lowering], Lowering]]:
    def for_opcodes(*ops: str) -> Callable[[Lowering], Lowering]:
        def register(lowering: Lowering) -> Lowering:
            table.update(dict.fromkeys(ops, lowering))
            return lowering

        return register

    return for_opcodes


lowers, normalizes = _registrar(LOWERINGS), _registrar(NORMALIZERS)
