"""A `.td` tree, evaluated and indexed, through the cache if that is wanted."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any, TypeVar

from wavesmith.cores import spread
from wavesmith.diagnostics import Diagnostic, Location, WavesmithError, did_you_mean
from wavesmith.explore.index.lookup import Index
from wavesmith.explore.index.outline import Statement
from wavesmith.explore.inputs.requests import request_for
from wavesmith.tablegen import cache as disk_cache
from wavesmith.tablegen import storage
from wavesmith.tablegen.database import Database, Progress, Request
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import StrPath
from wavesmith.tablegen.records import Records
from wavesmith.tablegen.source import as_source, readable
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Def

_T = TypeVar("_T")

_CODE_FOLDER = os.path.dirname(os.path.dirname(__file__))


class UnknownNameError(WavesmithError):
    """A question about a record, class or field that the tree does not have."""


class Tree:
    """`records` is what `tablegen.load` gives. The functions of this package ask the rest.

    It can be pickled, so that another process may do the evaluation.
    """

    def __init__(self, request: Request, database: Database, *, cache: bool = False) -> None:
        self.request = request
        self.database = database
        self.records = Records(database)
        self._uses_cache = cache
        self._derived: dict[tuple[str, str], Any] = {}

    def __repr__(self) -> str:
        return f"<Tree: {len(self.records)} records from {self.request.root.path}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Records that the cache holds are not packed again."""
        database, cached = self.database, self._uses_cache and disk_cache.find(self.request)
        if cached and cached.texts == database.texts:
            return _unpickled, (self.request, None, {})
        with room_to_work():
            stored = storage.to_bytes(database), database.includes, database.texts
        return _unpickled, (self.request, stored, self._derived)

    @cached_property
    def index(self) -> Index:
        return Index(self.derived("index", lambda: _watched(self.request, None)[1]()))

    def derived(self, name: str, compute: Callable[[], _T], inputs: str = "") -> _T:
        """Plain data that follows from the tree and `inputs`, computed once and then read from the cache."""
        if (name, inputs) not in self._derived:
            with room_to_work():
                self._derived[name, inputs] = (
                    self._through_cache(name, compute, inputs) if self._uses_cache else compute()
                )
        content: _T = self._derived[name, inputs]
        return content

    def _through_cache(self, name: str, compute: Callable[[], Any], inputs: str) -> Any:
        annex = disk_cache.Annex(self.request, self.database, name, _CODE_FOLDER, inputs)
        if (content := annex.find()) is None:
            annex.keep(content := compute())
        return content

    @cached_property
    def names(self) -> list[str]:
        """The name of the record in each row."""
        return list(self.database.defs)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def subclasses(self) -> dict[str, list[str]]:
        """The classes that derive directly from each one, if any do."""
        found: dict[str, list[str]] = {}
        for name, each in self.database.classes.items():
            for parent in each.parents:
                found.setdefault(parent.name, []).append(name)
        return found

    def names_of(self, rows: Iterable[int]) -> list[str]:
        """As a user reads them, each once, in the order of definition."""
        return [readable(self.names[row]) for row in sorted(set(rows))]

    def record(self, name: str) -> Def:
        record = self.database.defs.get(as_source(name))
        if record is None:
            raise self.unknown("record", name, self.names)
        return record

    def with_ancestors(self, names: Iterable[str]) -> set[str]:
        """Those of the names that are classes, and all that they derive from."""
        classes = self.database.classes
        return set(lineage(tuple([classes[name] for name in names if name in classes])))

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

    def head_text(self, statement: Statement) -> str:
        return self.excerpt(statement.first, statement.head_end).removesuffix(";")

    def token(self, place: int) -> str:
        file, start, end = self.database.source_map.span(place)
        return file.text[start:end]


def load(
    path: StrPath, include_dirs: Iterable[StrPath] = (), defines: Iterable[str] = (), *, cache: bool = True
) -> Tree:
    """Evaluate and index a file, or raise `TableGenError`.

    Includes are looked for beside the file, in `include_dirs`, in the working directory, and last in each
    folder named `include` on the way up from the file.
    """
    return tree_of(request_for(path, include_dirs, defines), cache=cache)


def load_revision(
    revision: str,
    path: StrPath,
    include_dirs: Iterable[StrPath] = (),
    defines: Iterable[str] = (),
    *,
    cache: bool = True,
) -> Tree:
    """As `load`, but with the files of a git revision. Nothing is checked out."""
    from wavesmith.explore.inputs.revisions import Revision

    return tree_of(request_for(path, include_dirs, defines, Revision(revision, os.fspath(path))), cache=cache)


def cached_tree(request: Request) -> Tree | None:
    database = disk_cache.find(request)
    return database and Tree(request, database, cache=True)


def tree_of(request: Request, *, cache: bool = True, progress: Progress = None, cores: int = 1) -> Tree:
    with room_to_work():
        if cache and (tree := cached_tree(request)):
            return tree
        return _new_tree(request, *_watched(request, progress), cache=cache, cores=cores)


def partial_tree(request: Request, *, cache: bool = False) -> tuple[Tree, list[Diagnostic]]:
    """All that can be made of an input that may be broken, and its errors. Only a whole tree is cached."""
    from wavesmith.explore.index.layout import packed_index
    from wavesmith.explore.index.recorder import TolerantIndexer
    from wavesmith.tablegen.evaluation import attempt

    with room_to_work():
        database, errors = attempt(request, None, indexer := TolerantIndexer())
        return _new_tree(
            request, database, partial(packed_index, indexer), cache=cache and not errors
        ), errors


def _watched(request: Request, progress: Progress) -> tuple[Database, Callable[[], Any]]:
    """An evaluation, and what makes its index."""
    # An answer from the cache takes less time than importing the evaluator.
    from wavesmith.explore.index.layout import packed_index
    from wavesmith.explore.index.recorder import Indexer
    from wavesmith.tablegen.evaluation import evaluate

    indexer = Indexer()
    return evaluate(request, progress, indexer), partial(packed_index, indexer)


def _new_tree(
    request: Request, database: Database, make_index: Callable[[], Any], *, cache: bool, cores: int = 1
) -> Tree:
    """For what was just evaluated. A second core fills the cache while the first makes the index."""
    tasks: list[Callable[[], Any]] = [make_index]
    if cache:
        tasks.append(partial(disk_cache.keep, request, database))
    tree, index = Tree(request, database, cache=cache), spread(tasks, cores)[0]
    tree.derived("index", lambda: index)
    return tree


def _unpickled(
    request: Request, stored: tuple[bytes, dict[str, str], dict[str, str]] | None, derived: dict[Any, Any]
) -> Tree:
    tree = Tree(request, storage.from_bytes(*stored)) if stored else tree_of(request)
    tree._derived.update(derived)
    return tree
