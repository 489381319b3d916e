"""Cuts an instruction's text into its mnemonic and operands, however it is spaced.

Commas between operands are optional, and an expression may hold blanks, so a blank ends an operand only
where what follows could not continue it.
"""

from __future__ import annotations

import re

from wavesmith.encoding.forms import DUAL_JOINT
from wavesmith.encoding.syntaxes.base import depth

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding.syntaxes.register_names import RegisterNames

_COMMENT = re.compile(r";|//")
_MNEMONIC = re.compile(r"\s*([\w.]*)")
_CHUNK = re.compile(r"'\\?.'|(?:[^\s,']|'\\?.'|')+|,")
_OPERANDS = re.compile(r"(?:[^,:\[]*+(?:\[[^],]*+\][^,:\[]*+)?+,)*+\s*+(?:\[[^]]*+\]|\S)*+")
_BRACKET = re.compile(r"[(\[{]")
_OPERATORS = "+-*/%&|^<>=!"


class Piece:
    """An operand's text, and where it starts in the instruction's."""

    __slots__ = ("start", "text")

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.start = start

    @property
    def keyword(self) -> str:
        return self.text.partition(":")[0].rstrip()


class Statement:
    """`rest` is all that follows the mnemonic. `stray` is a comma that has no operand before it."""

    __slots__ = ("mnemonic", "operands", "rest", "stray")

    def __init__(self, text: str, start: int, end: int, names: RegisterNames) -> None:
        found = _MNEMONIC.match(text, start, end)
        assert found
        self.mnemonic = Piece(found[1], found.start(1))
        rest = text[found.end() : end]
        self.rest = Piece(rest.strip(), end - len(rest.lstrip()))
        self.operands: list[Piece] = []
        self.stray: Piece | None = None
        last: Piece | None = None
        unclosed = 0
        for chunk in _CHUNK.finditer(text, found.end(), end):
            word = chunk[0]
            if last and (unclosed > 0 or (word != "," and _continues(last.text, word, names))):
                last.text = text[last.start : chunk.end()]
            elif word == ",":
                self.stray = self.stray or (None if last else Piece(word, chunk.start()))
                last = None
            else:
                last = Piece(word, chunk.start())
                self.operands.append(last)
            if unclosed > 0 or _BRACKET.search(word):
                unclosed += depth(word)


def statements(text: str, names: RegisterNames) -> list[Statement]:
    """One, or the two halves of a dual instruction."""
    comment = _COMMENT.search(text)
    end = comment.start() if comment else len(text)
    joint = text.find(DUAL_JOINT, 0, end)
    if joint < 0:
        return [Statement(text, 0, end, names)]
    return [Statement(text, 0, joint, names), Statement(text, joint + len(DUAL_JOINT), end, names)]


def cut_at_commas(text: str) -> tuple[str, list[str], tuple[int, ...], str]:
    """The mnemonics, the operands, how many each half has, and the modifiers.

    It is right if commas part all operands, and none holds one.
    """
    first, joint, second = text.partition(DUAL_JOINT)
    if joint:
        mnemonic, pieces, _, early_modifiers = cut_at_commas(first)
        partner, more, _, modifiers = cut_at_commas(second.replace(joint, "\0"))
        counts = () if early_modifiers else (len(pieces), len(more))
        return mnemonic + joint + partner, pieces + more, counts, modifiers
    mnemonic, *rest = text.split(None, 1) or [""]
    if not rest:
        return mnemonic, [], (0,), ""
    found = _OPERANDS.match(rest[0])
    assert found
    pieces = [piece.strip() for piece in found[0].split(",")]
    return mnemonic, pieces, (len(pieces),), rest[0][found.end() :].strip()


def _continues(before: str, after: str, names: RegisterNames) -> bool:
    if before.lstrip("- ").startswith("|"):
        return before.count("|") == 1
    if before[-1] in _OPERATORS + "~:" or after[0] == ":":
        return True
    if after[0] == "[":
        return names.is_register(before.lstrip("-") + "0")
    if after[0] == "(":
        return before.lstrip("-").isidentifier() and not names.is_register(before.lstrip("-"))
    return after[0] in _OPERATORS and not names.is_register(before.lstrip("-")) and before[-1] != "]"
