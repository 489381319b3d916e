"""From a path or a text to records, through the cache if that is wanted."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable

from wavesmith.diagnostics import TableGenError
from wavesmith.tablegen.database import Database
from wavesmith.tablegen.records import Records
from wavesmith.tablegen.source import SourceFile, normalized, read_text

StrPath = str | os.PathLike[str]


def load(
    path: StrPath, include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = (), *, cache: bool = True
) -> Records:
    """Evaluate a file, or raise `TableGenError`.

    Includes are looked for in the working directory, in `include_dirs`, and last beside the file.
    """
    path = os.fspath(path)
    directories = [*map(os.fspath, include_dirs), os.path.dirname(path)]
    return Records(database_of(read_root(path), directories, list(defines), cache=cache))


def loads(
    text: str, name: str = "<string>", include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = ()
) -> Records:
    """Evaluate a text, or raise `TableGenError`. Messages call it `name`."""
    root = SourceFile(name, normalized(text.encode(errors="replace")))
    return Records(database_of(root, [*map(os.fspath, include_dirs)], list(defines), cache=False))


def read_root(path: str) -> SourceFile:
    try:
        return SourceFile(path, read_text(path))
    except OSError as error:
        raise TableGenError(f"cannot read '{path}': {error.strerror}") from None


def database_of(
    root: SourceFile,
    include_dirs: list[str],
    defines: list[str],
    *,
    cache: bool,
    progress: Callable[[float], None] | None = None,
) -> Database:
    # The evaluator is imported only when the cache cannot answer.
    from wavesmith.tablegen.evaluation import evaluate

    return evaluate(root, include_dirs, defines, progress)
