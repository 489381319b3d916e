"""POSIX extended regular expressions, and the order in which `!instances` lists names."""

from __future__ import annotations

import re

from wavesmith.tablegen.problems import Problem

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_PIECE = re.compile(r"\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\\(.)|(\(\?|[*+?}][*+?])|\$|\{(?!\d)", re.DOTALL)
_BRACKET_PIECE = re.compile(r"\[:(\w+):\]|[^-]", re.DOTALL)


def posix_pattern(text: str) -> re.Pattern[str]:
    try:
        if not text:
            raise re.error("it is empty")
        return re.compile(_PIECE.sub(_translated, text), re.DOTALL)
    except (re.error, OverflowError) as error:
        raise Problem(f"'{text}' is not a valid regular expression: {error}") from None


def _translated(piece: re.Match[str]) -> str:
    negation, members, escaped, extension = piece.groups()
    if extension:
        raise re.error(f"POSIX has no '{extension}'")
    if escaped:
        return piece[0] if escaped in "123456789" else re.escape(escaped)
    if members is not None:
        return f"[{negation}{_BRACKET_PIECE.sub(_translated_member, members)}]"
    return r"\Z" if piece[0] == "$" else r"\{"


def _translated_member(member: re.Match[str]) -> str:
    if member[1] and member[1] not in _CLASSES:
        raise re.error(f"there is no class {member[0]}")
    return _CLASSES[member[1]] if member[1] else re.escape(member[0])


def natural_order(name: str) -> str:
    """A sort key under which a longer run of digits is the greater: R2 comes before R10."""
    return re.sub("[0-9]+", lambda digits: f"0{chr(len(digits[0]))}{digits[0]}", name)
