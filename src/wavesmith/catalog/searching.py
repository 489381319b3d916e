"""Finds instructions by name or glob, with their opcodes and the GPUs that have them."""

from __future__ import annotations

import fnmatch
import functools
import glob
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wavesmith.diagnostics import TargetError, did_you_mean
from wavesmith.encoding import Target, target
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
    is_glob = glob.escape(query) != query
    if not is_glob and query not in known:
        query = min((split_suffix(query, tables)[0] for tables in families), key=len)
    names = sorted(fnmatch.filter(known, query))
    if not names:
        raise TargetError(f"no instruction matches `{query}`{_advice(query, known)}")

    def is_wanted(name: str, tables: Tables) -> bool:
        return any(not is_glob or spellings[0] == name for _, spellings in _rows_named(name, tables))

    searched = [gpu.tables] if gpu else everywhere
    infos = [_describe(name, everywhere) for name in names if any(is_wanted(name, each) for each in searched)]
    if not infos:
        where = f"{gpu.name} has no" if gpu else "there is no"
        elsewhere = "" if is_glob else f"; it exists on {_describe(query, everywhere).gpus_in_words}"
        raise TargetError(f"{where} instruction that matches `{query}`{elsewhere}")
    return infos


def _advice(query: str, known: set[str]) -> str:
    containing = len(fnmatch.filter(known, f"*{query}*"))
    return did_you_mean(query, known) or (
        f"; the glob `*{query}*` matches {containing}" if containing else ""
    )


def newest_gpu_with(
    mnemonic: str, info: InstructionInfo, features: str, description: str | os.PathLike[str] | None
) -> Target:
    """Of the GPUs in `info`, the newest that offers the features and has the form that a suffix asks for."""
    book, refusal = load_description(description), None
    real = [name for name in info.gpus if not book.processor(name).generic_version]
    for name in reversed(real or info.gpus):
        try:
            gpu = target(name, features, description)
        except TargetError as error:
            refusal = refusal or error
        else:
            if gpu.forms.named(mnemonic.lower()):
                return gpu
            refusal = TargetError(f"no GPU has `{mnemonic}`" + (f" with {features}" if features else ""))
    raise refusal or TargetError(f"no GPU has `{mnemonic}`")


@functools.cache
def _tables_of(description: Description) -> list[Tables]:
    return [Tables(description, processor, processor.features) for processor in description.processors]


_in_words = functools.cache(Description.summarize)


def _rows_named(name: str, tables: Tables) -> list[tuple[FormRow, list[str]]]:
    """Each with all the names that this GPU has for it, the printed one first."""
    rows = [row for row in map(tables.form, tables.forms_named(name)) if tables.holds(row.condition)]
    return [(row, spellings) for row in rows if name in (spellings := tables.names_of(row))]


def _describe(name: str, everywhere: list[Tables]) -> InstructionInfo:
    found = [(tables.processor, rows) for tables in everywhere if (rows := _rows_named(name, tables))]
    users: dict[tuple[str, int, str], dict[Processor, None]] = defaultdict(dict)
    for processor, rows in found:
        for row, spellings in rows:
            users[row.format, row.opcode, spellings[0]][processor] = None

    def gpus(processors: Iterable[Processor]) -> tuple[tuple[str, ...], str]:
        chosen = tuple(processors)
        return tuple([each.name for each in chosen]), _in_words(everywhere[0].description, chosen)

    every_row = [each for _, rows in found for each in rows]
    names = dict.fromkeys([each for _, spellings in every_row for each in spellings if each != name])
    return InstructionInfo(
        name,
        tuple(names),
        *gpus(processor for processor, _ in found),
        tuple([Encoding(*key, *gpus(processors)) for key, processors in users.items()]),
        tuple(dict.fromkeys([row.place for row, _ in every_row])),
    )
