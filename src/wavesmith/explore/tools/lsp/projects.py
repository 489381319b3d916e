"""Which root each open file belongs to, and the latest evaluation of each root.

Questions are answered from the last evaluation while the next one runs. Paths here are real and absolute.
"""

from __future__ import annotations

import asyncio
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wavesmith.diagnostics import Diagnostic, TableGenError
from wavesmith.explore.inputs.root_files import root_of
from wavesmith.explore.tools.lsp import worker
from wavesmith.explore.tools.lsp.snapshot import Snapshot

_PAUSE_IN_TYPING = 0.3


class Settings(NamedTuple):
    roots: list[str]
    include_dirs: list[str]
    defines: list[str]
    uses_cache: bool = True


class Project:
    """One root. `snapshot` is the best evaluation so far, and `diagnostics` are those of the latest."""

    def __init__(self, root: str, workspace: Workspace) -> None:
        self.root = root
        self.snapshot: Snapshot | None = None
        self.diagnostics: list[Diagnostic] = []
        self._workspace = workspace
        self._evaluation = asyncio.create_task(self._evaluate(0))

    def has(self, path: str) -> bool:
        return path == self.root or bool(self.snapshot and path in self.snapshot.texts)

    @property
    def has_errors(self) -> bool:
        return any(each.severity == "error" for each in self.diagnostics)

    def refresh(self) -> None:
        """An evaluation under way is given up, unless it is the first: until that ends, nothing is known."""
        first = self._evaluation if self.snapshot is None else None
        if first is None:
            self._evaluation.cancel()
        self._evaluation = asyncio.create_task(self._evaluate(_PAUSE_IN_TYPING, first))

    def close(self) -> asyncio.Task[None]:
        """The task ends when its process has."""
        self._evaluation.cancel()
        return self._evaluation

    async def known(self) -> Snapshot | None:
        """Waits only if there has been no evaluation yet."""
        while self.snapshot is None and not self._evaluation.done():
            await asyncio.wait([self._evaluation], timeout=_PAUSE_IN_TYPING)
        return self.snapshot

    async def current(self) -> Snapshot | None:
        """Waits until all edits are evaluated. None if they have an error."""
        while not self._evaluation.done():
            await asyncio.wait([self._evaluation])
        return None if self.has_errors else self.snapshot

    async def _evaluate(self, pause: float, after: asyncio.Task[None] | None = None) -> None:
        if after:
            await after
        await asyncio.sleep(pause)
        settings, buffers = self._workspace.settings, worker.Buffers(dict(self._workspace.buffers.texts))
        # Some trees name their own files from one folder further up.
        include_dirs = [*settings.include_dirs, *map(str, Path(self.root).parents[1:2])]
        job = worker.Job(self.root, include_dirs, settings.defines, buffers, settings.uses_cache)
        tree, self.diagnostics = await _run(job)
        # An unclosed comment or a missing include hides all after it; the last whole tree then knows more.
        if tree and not (
            self.has_errors and self.snapshot and len(tree.names) < len(self.snapshot.tree.names)
        ):
            self.snapshot = Snapshot(tree)
        self._workspace.on_evaluated()


async def _run(job: worker.Job) -> worker.Answer:
    pipe, program = asyncio.subprocess.PIPE, f"from {worker.__name__} import main; main()"
    # -P keeps the modules of the folder that is being edited from being imported.
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-c", program, stdin=pipe, stdout=pipe
    )
    try:
        output, _ = await process.communicate(pickle.dumps(job))
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if process.returncode:
        return None, [Diagnostic(f"the evaluation of {job.root} ended with no answer")]
    try:
        answer: worker.Answer = pickle.loads(output)
    except TableGenError as error:
        # The tree was to come through the cache, and its files have changed since.
        return None, error.diagnostics
    return answer


class Workspace:
    def __init__(self, settings: Settings, on_evaluated: Callable[[], None]) -> None:
        self.settings = settings
        self.on_evaluated = on_evaluated
        self.buffers = worker.Buffers({})
        self.projects: dict[str, Project] = {}
        self._roots: dict[str, str] = {}

    def _project(self, root: str) -> Project:
        if root not in self.projects:
            self.projects[root] = Project(root, self)
        return self.projects[root]

    async def project_of(self, path: str) -> Project:
        """A root that was named or is in use, if it includes the file; or else one found near the file."""
        for root in self.settings.roots:
            await self._project(os.path.realpath(root)).known()
        for project in self.projects.values():
            if project.has(path):
                return project
        if path not in self._roots:
            self._roots[path] = root_of(path, self.buffers)
        project = self._project(self._roots[path])
        await project.known()
        # The include that pointed here may be switched off, or mean another file of this name.
        return project if project.has(path) or project.has_errors else self._project(path)

    def changed(self, path: str) -> None:
        """A broken project may be waiting for any file."""
        self._roots.clear()
        for project in self.projects.values():
            if project.has(path) or project.has_errors or project.snapshot is None:
                project.refresh()

    def drop_unused(self) -> None:
        for root, project in list(self.projects.items()):
            if not any(map(project.has, self.buffers.texts)) and (project.snapshot or not self.buffers.texts):
                self.projects.pop(root).close()
