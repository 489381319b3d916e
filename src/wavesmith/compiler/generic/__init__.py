"""The generic machine IR: typed SSA values, before any instruction of a GPU is chosen."""

HEADER = "generic"  # the first word of its text


def is_generic(text: str) -> bool:
    lines = (line for each in text.split("\n") if (line := each.strip()) and line[0] != ";")
    return next(lines, "").startswith(HEADER + " {")
