"""Tables that lead from one instruction to related ones: each `InstrMapping`, and from pseudos to reals."""

from __future__ import annotations

from typing import NamedTuple

from wavesmith.explore.model.backend_view import Reader, items, number, text
from wavesmith.memo import Memo
from wavesmith.tablegen.values import Def, String, Value


class Relation(NamedTuple):
    """`rows` maps an instruction to the one in each column, or to None where there is none."""

    name: str
    columns: list[str]
    rows: dict[str, list[str | None]]


def _unquoted(value: Value | None) -> str:
    return value.text if isinstance(value, String) else str(value)


def _words(value: Value | None) -> tuple[str, ...]:
    return tuple(map(_unquoted, items(value)))


def relations(reader: Reader, instructions: list[Def]) -> list[Relation]:
    mappings = sorted(reader.instances("InstrMapping"), key=str)
    return [_relation(reader, mapping, instructions) for mapping in mappings]


def _relation(reader: Reader, mapping: Def, instructions: list[Def]) -> Relation:
    """Instructions that agree in `RowFields` form a row, and `ColFields` says where in it each one stands."""
    row_fields, column_fields = _words(mapping.get("RowFields")), _words(mapping.get("ColFields"))
    key_column, columns = _words(mapping.get("KeyCol")), [*map(_words, items(mapping.get("ValueCols")))]
    words, member_class = Memo(_unquoted), text(mapping, "FilterClass")
    cells: dict[tuple[tuple[Value | None, ...], tuple[str, ...]], list[Def]] = {}
    keys = []
    for instruction in instructions:
        if reader.is_a(instruction, member_class):
            row, column = tuple(map(instruction.get, row_fields)), tuple(map(instruction.get, column_fields))
            if None in row or None in column:
                missing = next(name for name in row_fields + column_fields if instruction.get(name) is None)
                raise reader.fault(instruction, f"there is no field '{missing}', which {mapping} needs")
            heading = tuple(map(words.__getitem__, column))
            cells.setdefault((row, heading), []).append(instruction)
            if heading == key_column:
                keys.append((instruction, row))
    rows: dict[str, list[str | None]] = {}
    for instruction, row in keys:
        found = [cells.get((row, column), []) for column in columns]
        if clash := next((cell for cell in found if len(cell) > 1), None):
            raise reader.fault(mapping, f"both {clash[0]} and {clash[1]} answer to {instruction}")
        if any(found):
            rows[instruction.name] = [cell[0].name if cell else None for cell in found]
    return Relation(mapping.name, ["_".join(column) for column in columns], rows)


def reals_of_pseudos(instructions: list[Def], tables: list[Relation]) -> dict[str, list[str]]:
    """A real names its pseudo in `Operation`, or else a relation leads from the pseudo to it."""
    is_pseudo = {each.name: bool(number(each, "isPseudo")) for each in instructions}
    pairs = [
        (str(each.get("Operation")), each.name)
        for each in instructions
        if isinstance(each.get("Operation"), Def)
    ]
    pairs += [(key, other) for table in tables for key, row in table.rows.items() for other in row if other]
    reals: dict[str, dict[str, None]] = {name: {} for name in is_pseudo if is_pseudo[name]}
    for pseudo, real in pairs:
        if pseudo in reals and not is_pseudo[real]:
            reals[pseudo][real] = None
    return {pseudo: list(found) for pseudo, found in reals.items() if found}
