"""From a path or a text to records, through the cache if that is wanted."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial

from wavesmith.diagnostics import TableGenError
from wavesmith.tablegen.database import Database, Progress, Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.records import Records
from wavesmith.tablegen.source import DISK, Files, SourceFile, normalized

StrPath = str | os.PathLike[str]


def listed(items: StrPath | Iterable[StrPath]) -> list[str]:
    """A lone name or path is one item, not its letters."""
    return [os.fspath(each) for each in ([items] if isinstance(items, str | os.PathLike) else items)]


def load(
    path: StrPath, include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = (), *, cache: bool = True
) -> Records:
    """Evaluate a file, or raise `TableGenError`.

    Includes are looked for in the working directory, in `include_dirs`, and last beside the file.
    """
    path = os.fspath(path)
    directories = ["", *listed(include_dirs), os.path.dirname(path)]
    return Records(database_of(Request(read_root(path), directories, listed(defines)), use_cache=cache))


def loads(
    text: str, name: str = "<string>", include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = ()
) -> Records:
    """Evaluate a text, or raise `TableGenError`. Messages call it `name`."""
    root = SourceFile(name, normalized(text.encode(errors="replace")))
    return Records(database_of(Request(root, ["", *listed(include_dirs)], listed(defines)), use_cache=False))


def read_root(path: str, files: Files = DISK) -> SourceFile:
    """`-` is standard input."""
    if path == "-":
        return SourceFile("<stdin>", normalized(sys.stdin.buffer.read()))
    try:
        return SourceFile(path, files.read(path))
    except OSError as error:
        raise TableGenError(f"cannot read '{path}': {error.strerror}") from None


def database_of(request: Request, *, use_cache: bool) -> Database:
    with room_to_work():
        database, keep = obtain(request, use_cache=use_cache)
        if keep:
            keep()
        return database


def obtain(
    request: Request, *, use_cache: bool, progress: Progress = None
) -> tuple[Database, Callable[[], None] | None]:
    """The database, and if the cache lacks it, what puts it there. Both need `room_to_work`."""
    # Start-up is most of the time of a cached answer or a small file, so each half is imported when needed.
    if use_cache:
        from wavesmith.tablegen import cache

        if found := cache.find(request):
            return found, None
    from wavesmith.tablegen.evaluation import evaluate

    database = evaluate(request, progress)
    return database, partial(cache.keep, request, database) if use_cache else None
