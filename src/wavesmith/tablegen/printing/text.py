"""`--print-records`: classes and records as llvm-tblgen prints them, byte for byte."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import getitem
from typing import TYPE_CHECKING

from wavesmith.tablegen.interning import Memo
from wavesmith.tablegen.typesystem import STRING, Class, Field, Shape, lineage
from wavesmith.tablegen.values import Def, String, Value

if TYPE_CHECKING:
    from wavesmith.tablegen.database import Database
    from wavesmith.tablegen.evaluation.prototypes import Template


def _declaration(field: Field, value: Value) -> str:
    name, type, is_field = field
    is_code = type is STRING and isinstance(value, String) and value.is_code
    return f"{'field ' * is_field}{'code' if is_code else type} {name} = {value}"


def _opening(parents: tuple[Class, ...]) -> str:
    return f" {{\t// {' '.join(lineage(parents))}\n" if parents else " {\n"


class _Printer:
    """Remembers the line of each pair of field and value, since most records repeat most of them."""

    def __init__(self) -> None:
        self._openings = Memo(_opening)
        self._lines: Memo[Field, Memo[Value, str]] = Memo(
            lambda field: Memo(lambda value: f"  {_declaration(field, value)};\n")
        )
        self._layouts = Memo(self._layout)

    def _layout(self, shape: Shape) -> tuple[list[Memo[Value, str]], list[int] | None]:
        """The lines of each field, and the order to print them in, if those marked `field` must move up."""
        order = sorted(range(len(shape.fields)), key=lambda position: not shape.fields[position][2])
        return [self._lines[field] for field in shape.fields], None if order == sorted(order) else order

    def body(self, parents: tuple[Class, ...], shape: Shape, values: Sequence[Value]) -> str:
        memos, order = self._layouts[shape]
        lines = list(map(getitem, memos, values))
        return f"{self._openings[parents]}{''.join(map(lines.__getitem__, order) if order else lines)}}}\n"


def record_text(record: Def) -> str:
    return record.name + _Printer().body(record.parents, record.shape, record.values)


def class_text(template: Template) -> str:
    parameters = [
        _declaration((each.name, each.type, each.is_field), each.default)
        for each in template.parameters.values()
    ]
    heading = f"{template.name}<{', '.join(parameters)}>" if parameters else template.name
    return heading + _Printer().body(template.body.parents, template.body.shape, template.body.values)


def text_chunks(database: Database) -> Iterator[bytes]:
    yield b"------------- Classes -----------------\n"
    assert database.class_texts, "the request must ask for them"
    for _, text in sorted(database.class_texts().items()):
        yield f"class {text}".encode("latin-1")
    yield b"------------- Defs -----------------\n"
    printer = _Printer()
    for name in sorted(database.defs):
        record = database.defs[name]
        yield f"def {name}{printer.body(record.parents, record.shape, record.values)}".encode("latin-1")
