"""`--print-records`: classes and records as llvm-tblgen prints them, byte for byte."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from wavesmith.memo import Memo
from wavesmith.tablegen import limits
from wavesmith.tablegen.printing import Part, record_parts
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import STRING, Class, Field, Shape, lineage
from wavesmith.tablegen.values import Def, String, TextLengths, Value, speller

if TYPE_CHECKING:
    from wavesmith.tablegen.database import Database
    from wavesmith.tablegen.evaluation.prototypes import Template


def _opening(parents: tuple[Class, ...]) -> str:
    return f" {{\t// {' '.join(lineage(parents))}\n" if parents else " {\n"


class _Printer:
    """Remembers the line of each pair of field and value, since most records repeat most of them."""

    def __init__(self) -> None:
        self._text = speller()
        self._openings = Memo(_opening)
        self._lines: Memo[Field, Memo[Value, str]] = Memo(
            lambda field: Memo(lambda value: f"  {self._declaration(field, value)};\n")
        )
        self._layouts = Memo(self._layout)

    def _declaration(self, field: Field, value: Value) -> str:
        name, declared, is_field = field
        is_code = type(value) is String and value.is_code and declared is STRING
        return f"{'field ' * is_field}{'code' if is_code else declared.name} {name} = {self._text(value)}"

    def _layout(self, shape: Shape) -> tuple[list[Memo[Value, str]], list[int] | None]:
        """The lines of each field, and the order to print them in, if those marked `field` must move up."""
        order = sorted(range(len(shape.fields)), key=lambda position: not shape.fields[position][2])
        return [self._lines[field] for field in shape.fields], None if order == sorted(order) else order

    def body(self, parents: tuple[Class, ...], shape: Shape, values: Sequence[Value]) -> str:
        memos, order = self._layouts[shape]
        lines = list(map(dict.__getitem__, memos, values))
        return f"{self._openings[parents]}{''.join(map(lines.__getitem__, order) if order else lines)}}}\n"

    def template(self, template: Template) -> str:
        name, body = template.name, template.body
        parameters = [
            self._declaration((each.name, each.type, each.is_field), each.default)
            for each in template.ordered
        ]
        heading = f"{name}<{', '.join(parameters)}>" if parameters else name
        return heading + self.body(body.parents, body.shape, body.values)

    def definition(self, record: Def) -> bytes:
        return f"def {record.name}{self.body(record.parents, record.shape, record.values)}".encode("latin-1")


def record_text(record: Def) -> str:
    return record.name + _Printer().body(record.parents, record.shape, record.values)


def check_class_texts(templates: Iterable[Template]) -> None:
    """Expressions share their parts, so classes that are cheap to use can be too long to print."""
    lengths, total = TextLengths(), 0
    for template in templates:
        values = [*template.body.values, *[each.default for each in template.ordered]]
        total += sum(map(lengths.__getitem__, values))
        if total > limits.CLASS_TEXT:
            cause = (
                f"with '{template.name}', the classes take more than {limits.CLASS_TEXT >> 20} MB to print"
            )
            raise Problem(f"{cause}; only --print-records prints them", template.body.trail[0])


def class_texts(templates: Iterable[Template]) -> dict[str, str]:
    printer = _Printer()
    return {template.name: printer.template(template) for template in templates}


def text_parts(database: Database) -> list[Part]:
    def classes() -> Iterator[bytes]:
        assert database.class_texts, "the request must ask for them"
        yield b"------------- Classes -----------------\n"
        for _, text in sorted(database.class_texts().items()):
            yield f"class {text}".encode("latin-1")
        yield b"------------- Defs -----------------\n"

    return [classes, *record_parts(database, sorted(database.defs), _Printer().definition)]
