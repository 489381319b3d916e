"""The reports of `wavesmith td` as text and as JSON. With `in_full`, nothing is cut short."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wavesmith.diagnostics import Diagnostic, Location
from wavesmith.explore.display import counted, shared_length, shortened, some_of

if TYPE_CHECKING:
    from wavesmith.explore.tools.diff.changes import FieldChange
    from wavesmith.explore.tools.diff.report import Cause, Difference
    from wavesmith.explore.tools.lint import Finding
    from wavesmith.explore.tools.refs import Meaning
    from wavesmith.explore.tools.show import History, Trace

_MOST_LINES = 8


def as_json(result: Any) -> str:
    import json

    return json.dumps(_plain(result))


def _plain(value: Any) -> Any:
    if isinstance(value, Location):
        return {"file": value.file, "line": value.line, "column": value.column}
    if hasattr(value, "_asdict"):
        return {name: _plain(part) for name, part in value._asdict().items()}
    return [*map(_plain, value)] if isinstance(value, list | tuple) else value


def _cut(text: str, in_full: bool) -> str:
    return text if in_full else shortened(text)


def _names(names: Sequence[str], in_full: bool) -> str:
    return some_of(names, None if in_full else 5)


def _first_lines(lines: list[str], indent: str, in_full: bool) -> Iterator[str]:
    kept = lines if in_full or len(lines) <= _MOST_LINES + 1 else lines[:_MOST_LINES]
    yield from (indent + line for line in kept)
    if len(kept) < len(lines):
        yield f"{indent}and {len(lines) - len(kept):,} more; --all lists them"


def trace(record: Trace, in_full: bool) -> Iterator[str]:
    yield f"def {record.name}" + f" : {', '.join(record.classes)}" * bool(record.classes)
    yield "\nMade by"
    for step in record.steps:
        turn = f"  (now {step.value})" if step.value else ""
        yield f"  {step.location}: {_cut(step.text, in_full)}{turn}"
    yield "\nFields" if record.fields else "\nNo fields"
    for field in record.fields:
        declaration = f"{field.type} {field.name} = {field.value};"
        yield f"  {declaration:58}  // {field.set_at.file.rpartition('/')[2]}:{field.set_at.line}"


def history(field: History, in_full: bool) -> Iterator[str]:
    yield f"{field.type} {field.record}.{field.field} = {field.value}"
    for each in field.assignments:
        outcome = f"wins bits {each.kept_bits}" if each.kept_bits else "wins" if each.won else "overridden"
        within = f"in {each.within}, " * bool(each.within)
        yield f"  {each.location}: {_cut(each.text, in_full)}  [{within}{outcome}]"
        for argument in each.arguments:
            yield f"    {argument.location}: {argument.name} = {_cut(argument.text, in_full)}"


def field_values(values: dict[str, str], in_full: bool) -> Iterator[str]:
    width = max(map(len, values))
    return (f"{name:{width}}  {value}" for name, value in values.items())


def meanings(found: list[Meaning], in_full: bool) -> Iterator[str]:
    for meaning in found:
        yield "\n" * (meaning is not found[0]) + f"{meaning.kind} {meaning.name}"
        for each in (*meaning.definitions, *meaning.overrides, *meaning.references):
            where = f"{each.role} in {each.within}" if each.within else each.role
            yield f"  {each.location}: {_cut(each.location.text.strip(), in_full)}  [{where}]"
        for pattern in meaning.patterns:
            yield f"  {pattern.location}: selected by {_cut(pattern.source, in_full)}"
        lists = {
            "derived classes": meaning.derived_classes,
            "records": meaning.records,
            "in the fields of": meaning.used_by,
            "same operands": meaning.same_operands,
        }
        for title, names in lists.items():
            if names:
                yield f"  {title} ({len(names):,}): {_names(names, in_full)}"


def findings(found: list[Finding], in_full: bool) -> Iterator[str]:
    for each in found:
        notes = [Diagnostic(note.message, note.location, severity="note") for note in each.notes]
        if each.records:
            notes.append(Diagnostic(f"in {_names(each.records, in_full)}", severity="note"))
        yield str(Diagnostic(f"{each.message} [{each.check}]", each.location, tuple(notes), "warning"))
    yield counted(len(found), "finding")


def difference(found: Difference, in_full: bool) -> Iterator[str]:
    for rename in found.renames:
        is_field = rename.kind == "field"
        yield f"renamed {'the field ' * is_field}{rename.old} to {rename.new}  ({rename.location})"
        if len(rename.records) > 1:
            yield f"  {counted(len(rename.records), 'record')}: {_names([*rename.records.values()], in_full)}"
        if rename.used_by:
            yield f"  in {'' if is_field else 'the fields of '}{counted(rename.used_by, 'record')}"
        if rename.changes:
            yield "  the name is spelled out in these values:"
            yield from _first_lines([_change(each, in_full) for each in rename.changes], "    ", in_full)
        yield ""
    for cause in found.causes:
        yield from _cause(cause, in_full)
        yield ""
    if found.hierarchy:
        yield "class hierarchy"
        for change in found.hierarchy:
            records = f"{counted(len(change.records), 'record')}: {_names(change.records, in_full)}"
            yield f"  {change.summary}" + f" ({records})" * bool(change.records)
        yield ""
    counts = {
        "rename": len(found.renames),
        "cause of changed values": len(found.causes),
        "change of classes": len(found.hierarchy),
    }
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    verdict = "Meaning changed" if found.changes_meaning else "No record's meaning changed"
    yield verdict + f": {', '.join(parts)}" * bool(parts) + "."


def _cause(cause: Cause, in_full: bool) -> Iterator[str]:
    records = cause.records
    yield f"{counted(len(records), 'record')} changed: {_names(records, in_full)}"
    lines = [
        f"{sign} {side.location}: {_cut(side.text, in_full)}"
        for edit in cause.edits
        for sign, side in (("-", edit.old), ("+", edit.new))
        if side
    ]
    yield from _first_lines(lines, "  ", in_full)
    for title, names in (("added", cause.added), ("removed", cause.removed)):
        if names:
            yield f"    {title}: {_names(names, in_full)}"
    yield from _first_lines([_change(each, in_full) for each in cause.changes], "    ", in_full)


def _change(change: FieldChange, in_full: bool) -> str:
    old, new = change.old or "(no such field)", change.new or "(no such field)"
    if not in_full:
        old, new = _differing_parts(old, new)
    where = change.records[0] if len(change.records) == 1 else counted(len(change.records), "record")
    return f"{change.field}: {old} -> {new}  in {_names(change.records, True) if in_full else where}"


def _differing_parts(old: str, new: str, width: int = 90) -> tuple[str, str]:
    """Long values are shown from just before their first difference."""
    start = max(0, shared_length(old, new) - width // 3) if max(len(old), len(new)) > width else 0
    return shortened("..." * bool(start) + old[start:], width), shortened(
        "..." * bool(start) + new[start:], width
    )
