"""Evaluates our description with a user's file after it, and lays any error at the user's own line."""

from __future__ import annotations

import os

from wavesmith import tablegen
from wavesmith.diagnostics import DescriptionError, Diagnostic, TableGenError
from wavesmith.isa.cache import DESCRIPTION_FOLDER, is_ours

_ROOT = "<description>"


def evaluate(extra: str | None) -> tuple[tablegen.Records, list[str]]:
    """The records, and the paths of the user's files."""
    if extra is not None and not os.path.isfile(extra):
        raise DescriptionError(f"there is no description file `{extra}`")
    paths = [os.path.join(DESCRIPTION_FOLDER, "AMDGPU.td"), *([os.path.abspath(extra)] if extra else [])]
    root = "".join(f'include "{_quoted(path)}"\n' for path in paths)
    try:
        records = tablegen.loads(root, name=_ROOT, include_dirs=list(map(os.path.dirname, paths)))
    except TableGenError as error:
        raise TableGenError(*map(_for_the_user, error.diagnostics)) from None
    return records, [os.path.abspath(path) for path in records.files if not _is_ours(path)]


def _quoted(path: str) -> str:
    return path.replace("\\", "\\\\").replace('"', '\\"')


def _is_ours(path: str) -> bool:
    return path == _ROOT or is_ours(path)


def _for_the_user(problem: Diagnostic) -> Diagnostic:
    notes = [note for note in problem.notes if not (note.location and note.location.file == _ROOT)]
    theirs = [note for note in notes if note.location and not _is_ours(note.location.file)]
    if not (problem.location and _is_ours(problem.location.file) and theirs):
        return Diagnostic(problem.message, problem.location, tuple(notes), problem.severity)
    origin = Diagnostic("it arises here, in Wavesmith's description", problem.location, severity="note")
    return Diagnostic(problem.message, theirs[0].location, (*theirs[1:], origin), problem.severity)
