"""The reports of `wavesmith td` as text and as JSON. With `in_full`, nothing is cut short."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from wavesmith.diagnostics import Diagnostic, Location, counted
from wavesmith.explore.display import differing_parts, shortened, some_of

if TYPE_CHECKING:
    from wavesmith.explore.tools.diff.changes import FieldChange
    from wavesmith.explore.tools.diff.hierarchy import ClassChange
    from wavesmith.explore.tools.diff.renames import Rename
    from wavesmith.explore.tools.diff.report import Cause, Difference, Edit
    from wavesmith.explore.tools.lint import Finding
    from wavesmith.explore.tools.refs import Meaning
    from wavesmith.explore.tools.show import Argument, History, Trace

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
    yield f"def {record.name} : {', '.join(record.classes)}" if record.classes else f"def {record.name}"
    yield "\nMade by"
    for step in record.steps:
        turn = f"  (now {step.value})" if step.value else ""
        yield f"  {step.location}: {_cut(step.text, in_full)}{turn}"
    yield "\nFields" if record.fields else "\nNo fields"
    for field in record.fields:
        declaration = f"{field.type} {field.name} = {field.value};"
        yield f"  {declaration:58}  // {field.set_at.file.rpartition('/')[2]}:{field.set_at.line}"
    yield from _anonymous(record.anonymous, in_full)


def _anonymous(records: list[Argument], in_full: bool) -> Iterator[str]:
    if records:
        yield "\nAnonymous records"
    yield from (f"  {each.location}: {each.name} = {_cut(each.text, in_full)}" for each in records)


def history(field: History, in_full: bool) -> Iterator[str]:
    yield f"{field.type} {field.record}.{field.field} = {field.value}"
    explained: set[Argument] = set()
    for each in field.assignments:
        outcome = f"wins bits {each.kept_bits}" if each.kept_bits else "wins" if each.won else "overridden"
        within = f"in {each.within}, " if each.within else ""
        yield f"  {each.location}: {_cut(each.text, in_full)}  [{within}{outcome}]"
        for argument in each.arguments:
            if argument in explained and not in_full:
                continue
            explained.add(argument)
            yield f"    {argument.location}: {argument.name} = {_cut(argument.text, in_full)}"
    yield from _anonymous(field.anonymous, in_full)


def field_values(values: dict[str, str], in_full: bool) -> Iterator[str]:
    width = max(map(len, values))
    return (f"{name:{width}}  {value}" for name, value in values.items())


def meanings(found: list[Meaning], in_full: bool) -> Iterator[str]:
    for meaning in found:
        if meaning is not found[0]:
            yield ""
        yield f"{meaning.kind} {meaning.name}"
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
    entries = [_rename(each, in_full) for each in found.renames] + [
        _cause(each, in_full) for each in found.causes
    ]
    if found.hierarchy:
        entries.append(_hierarchy(found.hierarchy, in_full))
    for entry in entries:
        yield from (*entry, "")
    counts = {
        "rename": len(found.renames),
        "cause of changed values": len(found.causes),
        "change of classes": len(found.hierarchy),
    }
    parts = [counted(count, noun) for noun, count in counts.items() if count]
    verdict = "Meaning changed" if found.changes_meaning else "No record's meaning changed"
    yield f"{verdict}: {', '.join(parts)}." if parts else f"{verdict}."


def _records(names: Sequence[str], in_full: bool) -> str:
    return f"{counted(len(names), 'record')}: {_names(names, in_full)}"


def _rename(rename: Rename, in_full: bool) -> Iterator[str]:
    what, where = ("the field ", "") if rename.kind == "field" else ("", "the fields of ")
    yield f"renamed {what}{rename.old} to {rename.new}  ({rename.location})"
    if len(rename.records) > 1:
        yield f"  {_records([*rename.records.values()], in_full)}"
    if rename.used_by:
        yield f"  in {where}{counted(rename.used_by, 'record')}"
    if rename.changes:
        yield "  the name is spelled out in these values:"
        yield from _changes(rename.changes, in_full)


def _hierarchy(changes: list[ClassChange], in_full: bool) -> Iterator[str]:
    yield "class hierarchy"
    for each in changes:
        yield f"  {each.summary} ({_records(each.records, in_full)})" if each.records else f"  {each.summary}"


def _cause(cause: Cause, in_full: bool) -> Iterator[str]:
    changed = cause.records[: len(cause.records) - len(cause.added) - len(cause.removed)]
    for verb, names in ("changed", changed), ("added", cause.added), ("removed", cause.removed):
        if names:
            yield f"{counted(len(names), 'record')} {verb}: {_names(names, in_full)}"
    yield from _first_lines([line for edit in cause.edits for line in _edit(edit, in_full)], "  ", in_full)
    yield from _changes(cause.changes, in_full)


def _edit(edit: Edit, in_full: bool) -> list[str]:
    texts = edit.old.text if edit.old else "", edit.new.text if edit.new else ""
    marks = ("was set at", "now set at") if edit.is_override else ("-", "+")
    return [
        f"{mark} {side.location}: {text}"
        for mark, side, text in zip(
            marks, (edit.old, edit.new), texts if in_full else differing_parts(*texts, most=160), strict=True
        )
        if side
    ]


def _changes(changes: list[FieldChange], in_full: bool) -> Iterator[str]:
    """Unless they are given in full, those that differ in the same way share a line."""
    records: defaultdict[str, list[str]] = defaultdict(list)
    for each in changes:
        whole = f"{each.field}: {each.old or '(no such field)'} -> {each.new or '(no such field)'}"
        records[whole if in_full else each.summary] += each.records
    lines = [
        f"{text}  in {', '.join(names) if in_full or len(names) == 1 else counted(len(names), 'record')}"
        for text, names in sorted(records.items(), key=lambda each: -len(each[1]))
    ]
    return _first_lines(lines, "    ", in_full)
