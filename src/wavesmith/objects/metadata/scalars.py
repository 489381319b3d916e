"""The types of YAML scalars, as llvm-mc decides them, which is not as YAML does.

`n` and `yes` are text, quotes do not stop `"5"` from being a number, and tags such as `!str` are local. Where
the schema wants text, it is text.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_INTEGER = r"-?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0o?[0-7]+|0|[1-9][0-9]{0,19})"
_FLOAT = r"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity|nan)"
_BOOLEANS = {"true": True, "false": False}
_LARGEST_FLOAT = 3.4028234663852886e38
# Keys whose values stay text whatever they look like.
TEXT_KEYS = frozenset((".name", ".symbol", ".type_name", ".vec_type_hint", ".device_enqueue_symbol"))


class Scalars(dict[str, "Any"]):
    """The value of each distinct untagged scalar."""

    def __missing__(self, text: str) -> Any:
        value: Any = _BOOLEANS.get(text, text)
        if re.fullmatch(_INTEGER, text):
            value = int(text, 8 if re.match(r"-?0[0-7]", text) else 0)
            if not -(1 << 63) <= value < 1 << 64:
                value = float(value)
        elif re.fullmatch(_FLOAT, text) and not _LARGEST_FLOAT < abs(float(text)) < float("inf"):
            value = float(text)
        self[text] = value
        return value

    def under(self, key: str, text: str) -> Any:
        return text if key in TEXT_KEYS else self[text]
