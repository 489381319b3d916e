"""Reads the YAML of an `.amdgpu_metadata` block, and places its faults."""

from __future__ import annotations

from wavesmith.objects import metadata
from wavesmith.objects.metadata.plain_yaml import read_plain
from wavesmith.objects.metadata.scalars import TEXT_KEYS, Scalars

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from wavesmith.objects.metadata import Path

_TAGGED_TYPES = {"!int": int, "!bool": bool, "!float": float}


class MetadataError(Exception):
    """Every problem found, each as a line and column (from 0, within the block) and a message."""

    def __init__(self, *problems: tuple[int, int, str]) -> None:
        super().__init__(*problems)
        self.problems = problems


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
    document = read_plain(lines, Scalars().under) or build(text)
    if breaches := list(metadata.violations(document)):
        places = _places(text)
        raise MetadataError(*((*places.get(path, (0, 0)), message) for path, message in breaches))
    return document


def build(text: str) -> Any:
    import yaml

    scalar_event, starts = yaml.ScalarEvent, (yaml.MappingStartEvent, yaml.SequenceStartEvent)
    scalars = Scalars()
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
            elif len(items) & 1 and type(items[-1]) is str and items[-1] in TEXT_KEYS:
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


def _tagged(event: Any, scalars: Scalars) -> Any:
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
