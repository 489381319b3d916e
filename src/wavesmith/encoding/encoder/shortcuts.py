"""The quickest way from operands to bytes: look-ups alone, for text that is spaced as listings print it.

A shortcut gives None for whatever it cannot settle, which does not mean that the instruction is wrong. Its
function is generated for each number of operands, since a loop over them takes half as long again.
"""

from __future__ import annotations

from functools import cache

from wavesmith.encoding.rules import keeps_rules
from wavesmith.encoding.slots import REFUSED, TALLY, TALLY_BITS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from wavesmith.encoding.forms import Form

    # From what follows the mnemonic. That of a dual instruction takes the text of each half.
    Shortcut = Callable[..., bytes | None]

_TEMPLATE = """
def bind(form, next_form):
    [{slots}], constant, modifiers, sizes = form.slots, form.encoded, form.modifiers, form.sizes

    def shortcut({halves}):
        try:
            {splits}
        except ValueError:
            return next_form({halves})
        {last}, _, tail = {last}.partition(" ")
        encoded = constant | modifiers[tail] | {look_ups}
        size = sizes[encoded & {TALLY}]
        if size > 0:
            return (encoded >> {TALLY_BITS}).to_bytes(size, "little")
        if encoded & {REFUSED}:
            return next_form({halves})
        return checked(form, encoded, -size, [{pieces}]) if size else None

    return shortcut
"""


def no_shortcut(*_: str) -> None:
    return None


def shortcut_for(forms: Sequence[Form]) -> Shortcut:
    """It takes the first of the forms that the text fits."""
    shortcut: Shortcut = no_shortcut
    for form in reversed(forms):
        if form.slots:
            shortcut = _binder(form.operand_counts)(form, shortcut)
    return shortcut


@cache
def _binder(counts: tuple[int, ...]) -> Callable[[Form, Shortcut], Shortcut]:
    halves = {f"half{half}": [f"text{half}_{each}" for each in range(n)] for half, n in enumerate(counts)}
    pieces = [piece for some in halves.values() for piece in some]
    source = _TEMPLATE.format(
        halves=", ".join(halves),
        splits="; ".join(f"[{', '.join(some)}] = {half}.split(', ')" for half, some in halves.items()),
        slots=", ".join(f"slot_of_{piece}" for piece in pieces),
        look_ups=" | ".join(f"slot_of_{piece}[{piece}]" for piece in pieces),
        pieces=", ".join(pieces),
        last=pieces[-1],
        TALLY=TALLY,
        TALLY_BITS=TALLY_BITS,
        REFUSED=REFUSED,
    )
    names: dict[str, Any] = {"checked": _checked}
    exec(source, names)
    bind: Callable[[Form, Shortcut], Shortcut] = names["bind"]
    return bind


def _checked(form: Form, encoded: int, size: int, pieces: list[str]) -> bytes | None:
    word = encoded >> TALLY_BITS
    values = [slot.parse(piece, None) for slot, piece in zip(form.slots, pieces, strict=True)]
    return word.to_bytes(size, "little") if keeps_rules(form, word, values) else None
