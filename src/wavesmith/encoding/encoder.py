"""From one instruction's text to its bytes.

Text that is spaced as the disassembler prints it goes through table look-ups alone. Whatever those do not
settle goes to `matching`, which accepts everything that they do and gives the same bytes.
"""

from __future__ import annotations

from wavesmith.encoding.forms import DUAL_JOINT
from wavesmith.encoding.matching import Match
from wavesmith.encoding.slots import REFUSED, TALLY, TALLY_BITS
from wavesmith.encoding.splitting import statements
from wavesmith.encoding.syntaxes.register_names import register_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.encoding.forms import Form, Forms
    from wavesmith.encoding.matching import Unresolved
    from wavesmith.encoding.splitting import Statement
    from wavesmith.expressions import Scope

_NO_FORMS: list[Form] = []


class Encoder:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._candidates: dict[tuple[str, ...], list[tuple[int, ...]]] = {}
        # By mnemonic, the forms that have been tried so far. They are always the first of its candidates.
        self._tried: dict[str, list[Form]] = {}

    def encode(self, text: str, scope: Scope | None = None) -> bytes | Unresolved:
        """`scope` holds the symbols that operands may use. Raises `AssemblyError`."""
        mnemonic, _, rest = text.strip().partition(" ")
        pieces = rest.split(", ")
        pieces[-1], _, modifiers = pieces[-1].partition(" ")
        count = len(pieces) if rest else 0
        for form in self._tried.get(mnemonic, _NO_FORMS):
            slots = form.slots
            if len(slots) != count:
                continue
            encoded = form.encoded | form.modifiers[modifiers]
            for slot, piece in zip(slots, pieces):  # noqa: B905 (the lengths are equal, and this is the hot loop)
                encoded |= slot[piece]
            if size := form.sizes[encoded & TALLY]:
                return (encoded >> TALLY_BITS).to_bytes(size, "little")
            if not encoded & REFUSED:
                break
        return self.match(text, scope).result()

    def match(self, text: str, scope: Scope | None = None) -> Match:
        """The first form that the text fits."""
        written = statements(text, register_names(self._forms.tables))
        for form in self.forms_for(written):
            match = Match(form, written, scope)
            if not match.problems:
                return match
        from wavesmith.encoding.explaining import explain

        raise explain(text, written, list(self.forms_for(written)), self._forms, scope)

    def forms_for(self, written: list[Statement]) -> Iterator[Form]:
        """Each is made ready only when the ones before it have not fitted."""
        mnemonics = tuple([statement.mnemonic.text.lower() for statement in written])
        candidates = self._candidates.get(mnemonics)
        if candidates is None:
            candidates = self._forms.candidates(*mnemonics) if all(mnemonics) else []
            if not candidates:
                return
            self._candidates[mnemonics] = candidates
        tried = self._tried.setdefault(DUAL_JOINT.join(mnemonics), [])
        yield from tried
        for numbers in candidates[len(tried) :]:
            tried.append(self._forms.form(*numbers))
            yield tried[-1]

    def highest_registers(self, text: str, scope: Scope | None = None) -> tuple[int, int, int]:
        """The highest SGPR, VGPR and AGPR that the instruction names, or -1."""
        from wavesmith.encoding.instruction import registers_of

        match = self.match(text, scope)
        highest = {"s": -1, "v": -1, "a": -1}
        values = {part.name: part.syntax.default for part in match.form.plan.parts} | match.values
        for part in match.pieces:
            for register in registers_of(part, values):
                if register.file in highest:
                    highest[register.file] = max(highest[register.file], register.index + register.count - 1)
        return highest["s"], highest["v"], highest["a"]
