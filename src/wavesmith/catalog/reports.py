"""The catalog's answers as text for a terminal."""

from __future__ import annotations

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from wavesmith.catalog.comparing import Comparison
from wavesmith.catalog.fields import FIXED, IGNORED, Explanation, Field
from wavesmith.catalog.forms import FormInfo
from wavesmith.catalog.searching import InstructionInfo

_WIDTH = 110


def _table(rows: Sequence[Sequence[str]], indent: str = "  ") -> Iterator[str]:
    """Aligned columns, of which the last wraps."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    for *cells, last in rows:
        start = indent + "".join(cell.ljust(width + 2) for cell, width in zip(cells, widths, strict=True))
        yield from _wrapped(last, start, " " * len(start)) or [start.rstrip()]


def _wrapped(text: str, first: str = "  ", others: str = "  ") -> list[str]:
    width = max(_WIDTH, len(others) + 40)
    return textwrap.wrap(
        text,
        width,
        initial_indent=first,
        subsequent_indent=others,
        break_long_words=False,
        break_on_hyphens=False,
    )


def index(infos: list[InstructionInfo]) -> Iterator[str]:
    rows = [
        (info.name, " ".join(dict.fromkeys(each.format for each in info.encodings)), info.gpus_in_words)
        for info in infos
    ]
    return _table(rows, "")


def overview(info: InstructionInfo) -> Iterator[str]:
    yield info.name
    facts = (
        ("GPUs", info.gpus_in_words),
        ("other names", ", ".join(info.other_names)),
        ("defined at", ", ".join(info.places)),
    )
    yield from _table([fact for fact in facts if fact[1]])
    yield "\nOpcodes"
    by_gpus = defaultdict(list)
    for each in info.encodings:
        renamed = "" if each.mnemonic == info.name else f"as {each.mnemonic}, "
        by_gpus[renamed + each.gpus_in_words].append(f"{each.format} {each.opcode:#x}")
    yield from _table([(", ".join(opcodes), gpus) for gpus, opcodes in by_gpus.items()])


def form(info: FormInfo) -> Iterator[str]:
    yield f"\n{info.syntax}"
    yield f"  {info.format}{info.half} {info.opcode:#x}, {info.size} bytes, record {info.record}"
    rows = [(each.name, each.takes + " (result)" * each.is_result) for each in info.operands]
    rows += [("modifier" if each.is_optional else "needs", each.takes) for each in info.modifiers]
    rows += [("rule", rule) for rule in info.rules]
    named = ("also reads", info.uses), ("also writes", info.defs), ("flags", info.flags)
    rows += [(label, ", ".join(names)) for label, names in named if names]
    yield from _table(rows)
    yield from diagram(info.fields)


def diagram(fields: Iterable[Field]) -> Iterator[str]:
    """A row of boxes for each dword, the highest bit first."""
    dwords: dict[int, list[Field]] = defaultdict(list)
    for field in fields:
        dwords[field.low // 32].insert(0, field)
    for some in dwords.values():
        numbers, labels, edges = [], [], []
        for field in some:
            label = {FIXED: _binary(field), IGNORED: "-"}.get(field.name, field.name)
            high, low = str(field.high), str(field.low) * (field.width > 1)
            width = max(len(label), len(high) + len(low) + bool(low), field.width)
            numbers.append(high + low.rjust(width - len(high)))
            labels.append(label.center(width))
            edges.append("-" * width)
        yield f"   {' '.join(numbers)}".rstrip()
        edge = f"  +{'+'.join(edges)}+"
        yield from (edge, f"  |{'|'.join(labels)}|", edge)


def _binary(field: Field) -> str:
    return f"{field.value or 0:0{field.width}b}"


def explanation(found: Explanation) -> Iterator[str]:
    yield f"{found.offset:#06x}: {found.text}"
    yield f"  {found.data.hex(' ')}: {found.format} {found.opcode:#x}, record {found.record}"
    rows = [
        (
            f"{field.high}:{field.low}" if field.width > 1 else str(field.low),
            field.name,
            _binary(field) if field.name == FIXED or field.width <= 4 else hex(field.value or 0),
            field.meaning,
        )
        for field in found.fields
    ]
    yield from _table([("bits", "field", "value", "means"), *rows])


def comparison(found: Comparison) -> Iterator[str]:
    yield (
        f"{found.first} and {found.second} share {found.in_both} instructions, "
        f"{len(found.renumbered)} of them with other opcodes."
    )
    for gpu, names in (found.first, found.only_first), (found.second, found.only_second):
        if names:
            yield f"\nOnly on {gpu} ({len(names)})"
            yield from _wrapped(" ".join(names))
    if found.renamed:
        yield f"\nRenamed on {found.second} ({len(found.renamed)})"
        yield from _table(list(found.renamed.items()))
    by_change = defaultdict(list)
    for name, change in found.changed.items():
        by_change[" ".join(change)].append(name)
    if by_change:
        yield f"\nForms and modifiers that {found.second} adds (+) or lacks (-)"
    for words, affected in by_change.items():
        yield from _wrapped(words) + _wrapped(" ".join(affected), " " * 6, " " * 6)
