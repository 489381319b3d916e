"""From one instruction's text to its bytes.

There are three ways, each slower and more general than the one before. Text that is spaced as listings
print it takes a `shortcut`. Symbols and other spacing add a little work for each operand.
Whatever those do not settle goes to `matching`, which accepts everything
that they do and gives the same bytes.
"""

from __future__ import annotations

from functools import partial

from wavesmith.encoding.encoder.matching import Match
from wavesmith.encoding.encoder.shortcuts import no_shortcut, shortcut_for
from wavesmith.encoding.encoder.splitting import cut_at_commas, statements
from wavesmith.encoding.fixups import with_fixups
from wavesmith.encoding.forms import DUAL_JOINT
from wavesmith.encoding.rules import keeps_rules
from wavesmith.encoding.slots import REFUSED, TALLY, TALLY_BITS
from wavesmith.encoding.syntaxes.base import Pending, Refusal
from wavesmith.encoding.syntaxes.register_names import register_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.encoding.encoder.shortcuts import Shortcut
    from wavesmith.encoding.encoder.splitting import Statement
    from wavesmith.encoding.fixups import Unresolved
    from wavesmith.encoding.forms import Form, Forms
    from wavesmith.expressions import Scope


class Encoder:
    def __init__(self, forms: Forms) -> None:
        self._forms = forms
        self._candidates: dict[str, list[tuple[int, ...]]] = {}
        # By mnemonic, the forms that have been tried so far. They are always the first of its candidates.
        self._tried: dict[str, list[Form]] = {}
        # The first way alone, through those forms.
        self.shortcuts: dict[str, Shortcut] = {}
        self._pairs: dict[str, Shortcut] = {}

    def encode(self, text: str, scope: Scope | None = None) -> bytes | Unresolved:
        """`scope` holds the symbols that operands may use. Raises `AssemblyError`."""
        return self.quickly(text, scope) or self.match(text, scope).result()

    def quickly(self, text: str, scope: Scope | None = None) -> bytes | Unresolved | None:
        """The first two ways. None does not mean that the instruction is wrong."""
        mnemonic, _, rest = text.strip().partition(" ")
        return self.shortcuts.get(mnemonic, no_shortcut)(rest) or self._operand_by_operand(text, scope)

    def _dual_shortcut(self, mnemonic: str, rest: str) -> bytes | None:
        first, _, second = rest.partition(f" {DUAL_JOINT} ")
        partner, _, second = second.partition(" ")
        return self._pairs.get(mnemonic + DUAL_JOINT + partner, no_shortcut)(first, second)

    def attempt(self, text: str) -> bytes | None:
        """`quickly`, with no symbols."""
        result = self.quickly(text)
        return result if isinstance(result, bytes) else None

    def _operand_by_operand(self, text: str, scope: Scope | None) -> bytes | Unresolved | None:
        mnemonics, pieces, counts, modifiers = cut_at_commas(text)
        for form in self._forms_named(mnemonics):
            if form.takes_rest and pieces:
                pieces, counts, modifiers = [text.strip()[len(mnemonics) :].strip()], (1,), ""
            if form.operand_counts != counts:
                continue
            try:
                encoded = form.encoded | form.modifiers.encode_in(modifiers, scope)
                values = [slot.parse(piece, scope) for slot, piece in zip(form.slots, pieces, strict=True)]
            except Refusal:
                continue
            waiting = []
            for slot, piece, value in zip(form.slots, pieces, values, strict=True):
                known = slot.get(piece, REFUSED)
                encoded |= slot.encode(value) if known & REFUSED else known
                if isinstance(value, Pending):
                    waiting.append((value, text.rfind(piece)))
            size = form.sizes[encoded & TALLY]
            if size < 0 and keeps_rules(form, encoded >> TALLY_BITS, values):
                size = -size
            if size <= 0:
                break
            return with_fixups((encoded >> TALLY_BITS).to_bytes(size, "little"), form, waiting)
        return None

    def match(self, text: str, scope: Scope | None = None) -> Match:
        """The first form that the text fits."""
        written = statements(text, register_names(self._forms.tables))
        for form in self.forms_for(written):
            match = Match(form, written, scope)
            if not match.problems:
                return match
        from wavesmith.encoding.encoder.explaining import explain

        raise explain(text, written, list(self.forms_for(written)), self._forms, scope)

    def forms_for(self, written: list[Statement]) -> Iterator[Form]:
        return self._forms_named(DUAL_JOINT.join([statement.mnemonic.text for statement in written]))

    def _forms_named(self, mnemonics: str) -> Iterator[Form]:
        """Each is made ready only when the ones before it have not fitted."""
        mnemonics = mnemonics.lower()
        candidates = self._candidates.get(mnemonics)
        if candidates is None:
            halves = mnemonics.split(DUAL_JOINT, 1)
            candidates = self._forms.candidates(*halves) if all(halves) else []
            if not candidates:
                return
            self._candidates[mnemonics] = candidates
        tried = self._tried.setdefault(mnemonics, [])
        yield from tried
        for numbers in candidates[len(tried) :]:
            tried.append(self._forms.form(*numbers))
            self._update_shortcut(mnemonics, tried)
            yield tried[-1]

    def _update_shortcut(self, mnemonics: str, forms: list[Form]) -> None:
        first, is_dual, _ = mnemonics.partition(DUAL_JOINT)
        if is_dual:
            self._pairs[mnemonics] = shortcut_for(forms)
        self.shortcuts[first] = partial(self._dual_shortcut, first) if is_dual else shortcut_for(forms)
