"""Finds instructions by name or glob, with their opcodes and the GPUs that have them."""

from __future__ import annotations

import fnmatch
import functools
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from wavesmith.diagnostics import TargetError, did_you_mean
from wavesmith.encoding import Target
from wavesmith.encoding.forms import split_suffix
from wavesmith.isa import Description, FormRow, Processor, Tables, load_description


@dataclass(frozen=True)
class Encoding:
    """An opcode in one format, and the GPUs that use it under the name `mnemonic`."""

    format: str
    opcode: int
    mnemonic: str
    gpus: tuple[str, ...]
    gpus_in_words: str


@dataclass(frozen=True)
class InstructionInfo:
    """All that `name` stands for, on every GPU. `places` are the `file:line` of its definitions."""

    name: str
    other_names: tuple[str, ...]
    gpus: tuple[str, ...]
    gpus_in_words: str
    encodings: tuple[Encoding, ...]
    places: tuple[str, ...]


def find(
    query: str, gpu: Target | None = None, description: str | os.PathLike[str] | None = None
) -> list[InstructionInfo]:
    """The instructions that a mnemonic or a glob matches; with `gpu`, those that it has.

    A mnemonic may be an alias, and have a suffix. A glob matches the names that are printed.
    """
    book = gpu.tables.description if gpu else load_description(description)
    everywhere = _tables_of(book)
    families = {tables.processor.family: tables for tables in everywhere}.values()
    known = {name for tables in families for name in tables.names()}
    query = query.lower()
    is_glob = any(mark in query for mark in "*?[")
    if not is_glob and query not in known:
        query = min((split_suffix(query, tables)[0] for tables in families), key=len)
    names = sorted(fnmatch.filter(known, query))
    if not names:
        raise TargetError(f"no instruction matches `{query}`{did_you_mean(query, known)}")
    infos = [
        _describe(name, everywhere)
        for name in names
        if any(
            not is_glob or tables.names_of(row)[0] == name
            for tables in ([gpu.tables] if gpu else everywhere)
            for row in _rows_named(name, tables)
        )
    ]
    if not infos:
        where = f"{gpu.name} has no" if gpu else "there is no"
        elsewhere = "" if is_glob else f"; it exists on {_describe(query, everywhere).gpus_in_words}"
        raise TargetError(f"{where} instruction that matches `{query}`{elsewhere}")
    return infos


@functools.cache
def _tables_of(description: Description) -> list[Tables]:
    return [Tables(description, processor, processor.features) for processor in description.processors]


def _rows_named(name: str, tables: Tables) -> Iterator[FormRow]:
    for row in map(tables.form, tables.forms_named(name)):
        if tables.holds(row.condition) and name in tables.names_of(row):
            yield row


def _describe(name: str, everywhere: list[Tables]) -> InstructionInfo:
    users: dict[tuple[str, int, str], dict[Processor, None]] = defaultdict(dict)
    names: dict[str, None] = {}
    places: dict[str, None] = {}
    for tables in everywhere:
        for row in _rows_named(name, tables):
            spellings = tables.names_of(row)
            users[row.format, row.opcode, spellings[0]][tables.processor] = None
            names.update(dict.fromkeys(spellings))
            places[row.place] = None
    description = everywhere[0].description
    having = [
        tables.processor for tables in everywhere if any(tables.processor in some for some in users.values())
    ]
    return InstructionInfo(
        name,
        tuple(each for each in names if each != name),
        tuple(processor.name for processor in having),
        description.summarize(having),
        tuple(
            Encoding(*key, tuple(processor.name for processor in some), description.summarize(some))
            for key, some in users.items()
        ),
        tuple(places),
    )
