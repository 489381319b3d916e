"""Code object metadata as the YAML of an `.amdgpu_metadata` block.

Scalars are typed as llvm-mc types them, which is not as YAML does: `n` and `yes` are text, quotes do not
stop `"5"` from being a number, and tags such as `!str` are local. Where the schema wants text, it is text.
"""

from __future__ import annotations

import re
from functools import partial

from wavesmith.objects import metadata
from wavesmith.objects.plain_yaml import read_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from wavesmith.objects.metadata import Path

_INTEGER = r"-?(?:0[xX][0-9a-fA-F]+|0[bB][01]+|0o?[0-7]+|0|[1-9][0-9]{0,19})"
_FLOAT = r"(?i)[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf|infinity|nan)"
_BOOLEANS = {"true": True, "false": False}
_LARGEST_FLOAT = 3.4028234663852886e38
_TAGGED_TYPES = {"!int": int, "!bool": bool, "!float": float}
# Keys whose values stay text whatever they look like.
_TEXT_KEYS = frozenset((".name", ".symbol", ".type_name", ".vec_type_hint", ".device_enqueue_symbol"))


class MetadataError(Exception):
    """Every problem found, each as a line and column (from 0, within the block) and a message."""

    def __init__(self, *problems: tuple[int, int, str]) -> None:
        super().__init__(*problems)
        self.problems = problems


class _Scalars(dict[str, "Any"]):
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


def _untagged(scalars: _Scalars, key: str, text: str) -> Any:
    return text if key in _TEXT_KEYS else scalars[text]


def _events(text: str) -> Iterator[Any]:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        yield from iter(loader(text).get_event, None)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        assert mark
        raise MetadataError((mark.line, mark.column, f"invalid YAML: {error.problem}")) from None
    except (yaml.YAMLError, UnicodeError):
        bad = next(
            (index for index, char in enumerate(text) if not (char.isprintable() or char.isspace())), 0
        )
        column = bad - text.rfind("\n", 0, bad) - 1
        raise MetadataError((text.count("\n", 0, bad), column, "YAML cannot hold this character")) from None


def _error(event: Any, message: str) -> MetadataError:
    return MetadataError((event.start_mark.line, event.start_mark.column, message))


def parse(lines: list[str]) -> Any:
    """The document, checked against the schema and with its keys in order."""
    text = "\n".join(lines)
    document = read_plain(lines, partial(_untagged, _Scalars())) or build(text)
    if breaches := list(metadata.violations(document)):
        places = _places(text)
        raise MetadataError(*((*places.get(path, (0, 0)), message) for path, message in breaches))
    return document


def build(text: str) -> Any:
    import yaml

    scalar_event, starts = yaml.ScalarEvent, (yaml.MappingStartEvent, yaml.SequenceStartEvent)
    scalars = _Scalars()
    # The items of each open collection. A mapping's keys and values alternate.
    items: list[Any] = []
    enclosing: list[tuple[list[Any], Any]] = []
    for event in _events(text):
        kind = type(event)
        if kind is scalar_event:
            value = event.value
            if event.tag:
                items.append(_tagged(event, scalars))
            elif not value:
                items.append("" if event.style else [])
            elif len(items) & 1 and type(items[-1]) is str and items[-1] in _TEXT_KEYS:
                items.append(value)
            else:
                items.append(scalars[value])
        elif kind in starts:
            if len(enclosing) == metadata.DEEPEST_NESTING:
                raise _error(event, f"metadata may nest at most {metadata.DEEPEST_NESTING} deep")
            enclosing.append((items, event))
            items = []
        elif kind is yaml.SequenceEndEvent or kind is yaml.MappingEndEvent:
            outer, start = enclosing.pop()
            outer.append(items if kind is yaml.SequenceEndEvent else _mapping(items, start))
            items = outer
        elif kind is yaml.AliasEvent:
            raise _error(event, "metadata cannot use YAML aliases")
        elif kind is yaml.DocumentStartEvent and items:
            raise _error(event, "a block holds one YAML document")
    return items[0] if items else None


def _tagged(event: Any, scalars: _Scalars) -> Any:
    if event.tag in ("!str", "tag:yaml.org,2002:str"):
        return event.value
    if event.tag == "!nil":
        return None
    value = scalars[event.value]
    if event.tag == "!float" and type(value) is int:
        return float(value)
    if type(value) is not _TAGGED_TYPES.get(event.tag):
        raise _error(
            event, f"`{event.value}` is no `{event.tag}`; the tags are !str, !int, !bool, !float and !nil"
        )
    return value


def _mapping(items: list[Any], start: Any) -> dict[Any, Any]:
    keys = items[::2]
    try:
        values = dict(zip(keys, items[1::2], strict=True))
    except TypeError:
        raise _error(start, "a key in this mapping is not a scalar") from None
    if len(values) < len(keys):
        seen: set[Any] = set()
        repeated = next(key for key in keys if key in seen or seen.add(key))  # type: ignore[func-returns-value]
        raise _error(start, f"this mapping has `{repeated}` twice")
    try:
        keys.sort()
    except TypeError:
        keys.sort(key=metadata.key_order)
    return {key: values[key] for key in keys}


def _places(text: str) -> dict[Path, tuple[int, int]]:
    """Where each value starts. Only a faulty document pays for this second reading."""
    import yaml

    places: dict[Path, tuple[int, int]] = {}

    def visit(node: Any, path: Path) -> None:
        places[path] = (node.start_mark.line, node.start_mark.column)
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                visit(value, (*path, key.value))
        elif isinstance(node, yaml.SequenceNode):
            for index, value in enumerate(node.value):
                visit(value, (*path, index))

    if root := yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        visit(root, ())
    return places


class Writer:
    """Writes documents that `parse` reads back unchanged. TypeError for what it cannot."""

    def __init__(self) -> None:
        self._scalars = _Scalars()
        self._spellings: dict[str, str] = {}

    def write(self, document: Any) -> str:
        lines: list[str] = []
        self._block(document, "", "", lines)
        return "".join(lines)

    def _block(self, value: Any, first: str, indent: str, lines: list[str]) -> None:
        """`first` starts the first line, and `indent` the others."""
        if len(indent) > 2 * metadata.DEEPEST_NESTING - 2:
            raise TypeError("too deeply nested")
        if type(value) is dict and value:
            if list(value) != sorted(value):
                raise TypeError("keys out of order")
            for key, item in value.items():
                if type(item) in (dict, list) and item and not _is_flat(item):
                    lines.append(f"{first}{self._inline(key)}:\n")
                    self._block(item, f"{indent}  ", f"{indent}  ", lines)
                else:
                    lines.append(f"{first}{self._inline(key)}: {self._inline(item, key in _TEXT_KEYS)}\n")
                first = indent
        elif type(value) is list and value:
            for item in value:
                self._block(item, f"{first}- ", f"{indent}  ", lines)
                first = indent
        else:
            lines.append(f"{first}{self._inline(value)}\n")

    def _inline(self, value: Any, as_text: bool = False) -> str:
        kind = type(value)
        if kind is str:
            if value not in self._spellings:
                self._spellings[value] = self._text(value)
            return self._spellings[value]
        if kind is list:
            return f"[{', '.join(map(self._inline, value))}]"
        if as_text or kind not in (int, bool, float, dict, type(None)):
            raise TypeError(kind.__name__)
        return "!nil ''" if value is None else repr(value).lower()

    def _text(self, text: str) -> str:
        tag = "" if text and type(self._scalars[text]) is str else "!str "
        if re.fullmatch(r"(?a)(?!\.\.\.|\.end_)[\w.$](?:[\w.$ -]*[\w.$])?", text):
            return tag + text
        if re.search("[\ud800-\udfff]", text):
            raise TypeError("not UTF-8")
        # Only double quotes hide comment marks from llvm-mc.
        escaped = re.sub(r'[^ -~]|["\\]', _escape, text)
        return f'{tag}"{escaped}"'


def _is_flat(value: Any) -> bool:
    return type(value) is list and all(type(item) is int for item in value)


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if char in '"\\':
        return f"\\{char}"
    return f"\\x{ord(char):02x}" if char.isascii() else f"\\U{ord(char):08x}"
