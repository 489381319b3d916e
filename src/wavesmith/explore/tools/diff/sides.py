"""The two sides of a comparison: the ways in which a user may name them, and their evaluation at once."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path

from wavesmith import cores
from wavesmith.diagnostics import Diagnostic, TableGenError, WavesmithError
from wavesmith.explore.inputs.requests import request_for
from wavesmith.explore.inputs.revisions import Revision
from wavesmith.explore.inputs.root_files import root_at
from wavesmith.explore.model.evaluated import Tree, tree_of
from wavesmith.explore.tools.diff.fingerprints import record_fingerprints
from wavesmith.tablegen.database import Progress, Request
from wavesmith.tablegen.source import DISK, Files


def side_requests(
    old: str, new: str, root: str | None, include_dirs: list[str], defines: list[str]
) -> list[Request]:
    """Without `root`, a side is a folder, a file or `REVISION:FILE`; with it, a folder or a revision.

    As in `git diff`, `REVISION FILE` compares with the working tree, and `OLD..NEW FILE` two revisions.
    """
    if root is None and _is_revision_alone(old):
        if not (os.path.exists(new) or new.endswith(".td")):
            raise WavesmithError(
                f"neither '{old}' nor '{new}' is on the disk; after two revisions, name the root file"
            )
        old, is_range, last = old.partition("..")
        old, new, root = old or "HEAD", (last or "HEAD") if is_range else os.curdir, new
    sides = [_side(each, root) for each in (old, new)]
    tops = _tops(*[path for path, _ in sides])
    return [
        request_for(path, _own_include_dirs(include_dirs, own, other), defines, files)
        for (path, files), own, other in zip(sides, tops, tops[::-1], strict=True)
    ]


def evaluated_sides(old: Request, new: Request, *, cache: bool, progress: Progress) -> list[Tree]:
    """Each on a core of its own, where there are two."""

    def prepared(name: str, request: Request, progress: Progress) -> Tree | TableGenError:
        try:
            tree = tree_of(request, cache=cache, progress=progress, cores=cores.usable() // 2)
        except TableGenError as error:
            # Raised here, it would have both sides evaluated again.
            revision = f", revision {request.files.name}" if isinstance(request.files, Revision) else ""
            return TableGenError(
                *error.diagnostics, Diagnostic(f"in the {name} tree{revision}", severity="note")
            )
        record_fingerprints(tree)
        return tree

    # The first task stays in this process, and the new tree is the less likely to be cached.
    tasks = [partial(prepared, "new", new, progress), partial(prepared, "old", old, None)]
    trees = []
    for outcome in reversed(cores.spread(tasks, cores.usable())):
        if isinstance(outcome, TableGenError):
            raise outcome
        trees.append(outcome)
    return trees


def _is_revision_alone(side: str) -> bool:
    is_path = os.path.exists(side) or side.endswith(".td") or side.startswith(("./", "../", "/", "-"))
    return not is_path and ":" not in side


def _side(side: str, root: str | None) -> tuple[str, Files]:
    if os.path.isdir(side):
        return root_at(os.path.normpath(os.path.join(side, root or ""))), DISK
    if root and os.path.isfile(side):
        raise WavesmithError(f"'{side}' is a file; with a root named, each side is a folder or a revision")
    if root:
        return root_at(root), Revision(side, root_at(root))
    revision, colon, path = side.partition(":")
    if os.path.exists(side) or not colon:
        return side, DISK
    files = Revision(revision, path)
    # In git's own spelling, the path starts at the top of the repository.
    from_top = os.path.relpath(os.path.join(files.top, path))
    return from_top if files.exists(from_top) and not files.exists(path) else path, files


def _tops(old_root: str, new_root: str) -> list[Path]:
    """The folders in which two trees part: what is left of the roots' folders without their common ending."""
    old, new = [Path(os.path.realpath(each)).parent for each in (old_root, new_root)]
    while old != new and old.name == new.name:
        old, new = old.parent, new.parent
    return [old, new]


def _own_include_dirs(include_dirs: list[str], own: Path, other: Path) -> list[str]:
    """A side that read the other's files would hide their changes. So it takes its own copy of each folder
    where it has one, and looks in the other's tree last.
    """

    def is_foreign(folder: str) -> bool:
        parents = Path(os.path.realpath(folder), "any").parents
        return own != other and next((each for each in parents if each in (own, other)), None) == other

    def own_copy(folder: str) -> str:
        copy = own / (os.path.relpath(os.path.realpath(folder), other) if is_foreign(folder) else folder)
        return os.path.relpath(copy) if own != other and copy.is_dir() else folder

    return sorted(map(own_copy, include_dirs), key=is_foreign)
