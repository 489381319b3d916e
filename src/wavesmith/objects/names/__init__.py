"""Kernel names as C++ programmers know them, and choosing kernels by name."""

from __future__ import annotations

from fnmatch import fnmatchcase
from functools import lru_cache

from wavesmith.objects.names.demangling import demangle, demangle_all

__all__ = ["demangle", "demangle_all", "matches"]


@lru_cache(maxsize=1 << 14)
def spellings(name: str) -> tuple[str, ...]:
    """For `void ns::f<int>(float*)`: the symbol, that, `ns::f<int>`, `ns::f`, `f<int>` and `f`."""
    full = demangle(name)
    if full == name:
        return (name,)
    # Blank out whatever is in brackets, so that the marks which remain belong to the name itself.
    depth, outline = 0, []
    for char in full.replace("(anonymous namespace)", "_" * 21):
        depth -= char in ">)"
        outline.append("_" if depth else char)
        depth += char in "<("
    head = "".join(outline).partition("(")[0]
    starts = (head.rfind(" ") + 1, max(head.rfind(" "), head.rfind(":")) + 1)
    ends = (len(head), head.rfind("<") if head.endswith(">") else len(head))
    return (name, full, *(full[start:end] for start in starts for end in ends))


def matches(name: str, pattern: str) -> bool:
    """Whether the pattern is one of the name's spellings, or a glob for one."""
    if name == pattern or pattern in spellings(name):
        return True
    # A signature is full of `*`, but they mean pointers.
    return "(" not in pattern and any(fnmatchcase(each, pattern) for each in spellings(name))
