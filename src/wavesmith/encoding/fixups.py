"""Instructions with a field that waits for a symbol."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.forms import Form
    from wavesmith.encoding.syntaxes.base import Pending
    from wavesmith.expressions import Deferred


class Fixup:
    """A field that waits for `value`, `offset` bytes into its instruction."""

    __slots__ = ("column", "kind", "offset", "value")

    def __init__(self, offset: int, kind: str, value: Deferred, column: int) -> None:
        self.offset = offset
        self.kind = kind
        self.value = value
        self.column = column


class Unresolved:
    """An instruction with fields that are still zero."""

    __slots__ = ("data", "fixups")

    def __init__(self, data: bytes, fixups: list[Fixup]) -> None:
        self.data = data
        self.fixups = fixups


def with_fixups(data: bytes, form: Form, waiting: list[tuple[Pending, int]]) -> bytes | Unresolved:
    """`waiting` has the operands that are not known yet, and where each starts. They share one field."""
    if not waiting:
        return data
    pending, start = waiting[0]
    offset = 0 if pending.kind == "branch" else form.plan.size
    return Unresolved(data, [Fixup(offset, pending.kind, pending.value, start + 1)])
