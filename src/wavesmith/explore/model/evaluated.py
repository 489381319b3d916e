"""A `.td` tree, evaluated and indexed, through the cache if that is wanted."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from wavesmith.diagnostics import Diagnostic, Location, WavesmithError, did_you_mean
from wavesmith.explore.index.lookup import Index
from wavesmith.tablegen import cache as disk_cache
from wavesmith.tablegen.database import Database, Progress, Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import StrPath, listed, read_root
from wavesmith.tablegen.records import Records
from wavesmith.tablegen.source import DISK, Files, as_source, readable
from wavesmith.tablegen.values import Def

_CODE_FOLDER = os.path.dirname(os.path.dirname(__file__))


class UnknownNameError(WavesmithError):
    """A question about a record, class or field that the tree does not have."""


class Tree:
    """`records` is what `tablegen.load` gives. The functions of this package ask the rest."""

    def __init__(
        self, request: Request, database: Database, index: Index | None = None, *, cache: bool = False
    ) -> None:
        self.request = request
        self.database = database
        self.records = Records(database)
        self._index = index
        self._uses_cache = cache

    def __repr__(self) -> str:
        return f"<Tree: {len(self.records)} records from {self.request.root.path}>"

    @property
    def index(self) -> Index:
        if self._index is None:
            self._index = Index(self.derived("index", lambda: _indexed(self.request, None)[1]))
        return self._index

    def derived(self, name: str, compute: Callable[[], Any], inputs: str = "") -> Any:
        """Plain data that follows from the tree and `inputs`, computed once and then read from the cache."""
        annex = disk_cache.Annex(self.request, self.database, name, _CODE_FOLDER, inputs)
        content = annex.find() if self._uses_cache else None
        if content is None:
            with room_to_work():
                content = compute()
            if self._uses_cache:
                annex.keep(content)
        return content

    @cached_property
    def names(self) -> list[str]:
        """The name of the record in each row."""
        return list(self.database.defs)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def record(self, name: str) -> Def:
        record = self.database.defs.get(as_source(name))
        if record is None:
            raise self.unknown("record", name, self.names)
        return record

    def unknown(self, what: str, name: str, known: Iterable[str]) -> UnknownNameError:
        # Comparing with each of 100,000 names would take longer than all the rest.
        start = name[:3].lower()
        known = list(known)
        near = [readable(each) for each in known if len(known) < 5_000 or each[:3].lower() == start]
        in_other_case = next((each for each in near if each.lower() == name.lower()), name)
        return UnknownNameError(f"there is no {what} named '{name}'{did_you_mean(in_other_case, near)}")

    def location(self, place: int) -> Location:
        return self.database.source_map.location(place)

    def excerpt(self, first: int, end: int) -> str:
        return self.database.source_map.excerpt(first, end)


def request_for(
    path: str, include_dirs: Iterable[str], defines: Iterable[str], files: Files = DISK
) -> Request:
    """The root's folder comes first, so that a copy of a tree never reads its original's files."""
    return Request(
        read_root(path, files), [os.path.dirname(path), *include_dirs, ""], list(defines), files=files
    )


def load(
    path: StrPath, include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = (), *, cache: bool = True
) -> Tree:
    """Evaluate and index a file, or raise `TableGenError`.

    Includes are looked for beside the file, in `include_dirs`, and last in the working directory.
    """
    return tree_of(request_for(os.fspath(path), listed(include_dirs), listed(defines)), cache=cache)


def tree_of(request: Request, *, cache: bool = True, progress: Progress = None) -> Tree:
    with room_to_work():
        if cache and (found := disk_cache.find(request)):
            return Tree(request, found, cache=cache)
        return _new_tree(request, *_indexed(request, progress), cache=cache)


def partial_tree(request: Request, *, cache: bool = False) -> tuple[Tree, list[Diagnostic]]:
    """All that can be made of an input that may be broken, and its errors. Only a whole tree is cached."""
    from wavesmith.explore.index.layout import packed_index
    from wavesmith.explore.index.recorder import TolerantIndexer
    from wavesmith.tablegen.evaluation import attempt

    with room_to_work():
        database, errors = attempt(request, None, indexer := TolerantIndexer())
        return _new_tree(request, database, packed_index(indexer), cache=cache and not errors), errors


def _new_tree(request: Request, database: Database, packed_index: dict[str, Any], *, cache: bool) -> Tree:
    """For what was just evaluated, which the cache then keeps."""
    if cache:
        disk_cache.keep(request, database)
    tree = Tree(request, database, Index(packed_index), cache=cache)
    tree.derived("index", lambda: packed_index)
    return tree


def _indexed(request: Request, progress: Progress) -> tuple[Database, dict[str, Any]]:
    # An answer from the cache takes less time than importing the evaluator.
    from wavesmith.explore.index.layout import packed_index
    from wavesmith.explore.index.recorder import Indexer
    from wavesmith.tablegen.evaluation import evaluate

    indexer = Indexer()
    return evaluate(request, progress, indexer), packed_index(indexer)
