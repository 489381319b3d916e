"""Checks our JSON against LLVM's `--print-records`, one record at a time.

It is for inputs whose JSON LLVM cannot make in the memory at hand, and covers all but `!locs`, `!anonymous`
and `!instanceof`.
"""

import json
import mmap
import re
from itertools import pairwise
from pathlib import Path

_DECLARATION = re.compile(r"  (field )?(?:\S+|\S*\{.*?\}\S*) (\w+) = ")


def _after(text: str, at: int, expected: str) -> int:
    if not text.startswith(expected, at):
        raise ValueError(f"the JSON has {expected[:80]!r} where LLVM prints {text[at : at + 80]!r}")
    return at + len(expected)


def _after_value(text: str, at: int, value: object) -> int:
    if isinstance(value, str):
        return _after(text, at, f"[{{{value}}}]" if text[at] == "[" else f'"{value}"')
    if isinstance(value, dict):
        return _after(text, at, value["printable"])
    if not isinstance(value, list):
        return _after(text, at, "?" if value is None else str(value))
    opener, closer, items = ("{ ", " }", value[::-1]) if text[at] == "{" else ("[", "]", value)
    at = _after(text, at, opener)
    for position, item in enumerate(items):
        at = _after_value(text, _after(text, at, ", " * bool(position)), item)
    return _after(text, at, closer)


def _check_record(record: dict, text: str) -> None:
    classes, marked = record["!superclasses"], []
    at = _after(text, 0, f"def {record['!name']} {{" + f"\t// {' '.join(classes)}" * bool(classes) + "\n")
    fields = {name: value for name, value in record.items() if not name.startswith("!")}
    while match := _DECLARATION.match(text, at):
        marked += [match[2]] * bool(match[1])
        at = _after(text, _after_value(text, match.end(), fields.pop(match[2])), ";\n")
    if fields or marked != record["!fields"] or text[at:] != "}\n":
        raise ValueError(f"the fields of {record['!name']} differ")


def _mapped(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def compare_json_with_text(json_path: Path, text_path: Path) -> str:
    ours, theirs = _mapped(json_path), _mapped(text_path)
    first = theirs.find(b"------------- Defs")
    texts = [match.start() + 1 for match in re.compile(rb"\ndef ").finditer(theirs, first)] + [len(theirs)]
    starts = [match.start() for match in re.finditer(rb'\{"!anonymous":', ours)] + [len(ours)]
    decoder = json.JSONDecoder()
    try:
        for (start, end), (text_start, text_end) in zip(pairwise(starts), pairwise(texts), strict=True):
            _check_record(
                decoder.raw_decode(ours[start:end].decode())[0], theirs[text_start:text_end].decode()
            )
    except (ValueError, KeyError) as difference:
        return f"DIFFERENT: {difference!r}"
    return f"{len(starts) - 1:,} records equal to LLVM's --print-records"
