"""`td site`: a static cross-reference that needs no server.

Source files become HTML pages. Records and symbols are far too many for that, so they are data in small
scripts, and one page loads the script that a link needs. Scripts, unlike `fetch`, work from `file://`.
"""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import jinja2

from wavesmith.cores import spread
from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.site.data import data_parts
from wavesmith.explore.tools.site.highlighting import highlighted_lines
from wavesmith.explore.tools.site.places import Places
from wavesmith.files import write_atomically
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import StrPath

_HERE = Path(__file__).parent
_MARK = ".td-site"
_TEMPLATES = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE / "templates"), autoescape=True)


def write_site(tree: Tree, folder: StrPath, *, cores: int = 1) -> None:
    """`folder` must be new, empty or an earlier site, which keeps what else was put at its top.

    With more `cores`, the process forks.
    """
    target = Path(os.path.realpath(folder))
    if target.exists() and any(target.iterdir()) and not (target / _MARK).exists():
        raise WavesmithError(
            f"'{os.fspath(folder)}' holds other files, which a site would replace; name a new folder"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".wavesmith-", dir=target.parent) as scratch, room_to_work():
        new, old = Path(scratch, "new"), Path(scratch, "old")
        for each in (new / "data", new / "source", old):
            each.mkdir(parents=True)
        spread([partial(_write, new / name, make) for name, make in site_files(tree).items()], cores)
        _move_in(new, target, old)


def _write(path: Path, make: Callable[[], str]) -> None:
    write_atomically(path, [make().encode(errors="replace")])


def _move_in(new: Path, target: Path, old: Path) -> None:
    """All the entries of `new`, or none. What they replace goes to `old`."""
    target.mkdir(exist_ok=True)
    with ExitStack() as undo:
        for name in sorted(os.listdir(new)):
            for source, destination in (target / name, old / name), (new / name, target / name):
                if os.path.lexists(source):
                    source.rename(destination)
                    undo.callback(destination.rename, source)
        undo.pop_all()


def site_files(tree: Tree) -> dict[str, Callable[[], str]]:
    """By its path, what makes the text of each file. Only `Places` puts a user's text in a path."""
    places, title = Places(tree), os.path.basename(tree.request.root.path)

    def source_page(number: int) -> str:
        lines = highlighted_lines(tree, places, places.paths[number])
        template = _TEMPLATES.get_template("source.html")
        return template.render(title=title, top="../", name=places.labels[number], lines=lines)

    def script(name: str, make: Callable[[], object]) -> str:
        return f'receive("{name}", {json.dumps(make(), separators=(",", ":"), check_circular=False)});\n'

    return {
        **{f"data/{name}.js": partial(script, name, make) for name, make in data_parts(tree, places).items()},
        **{page: partial(source_page, number) for number, page in enumerate(places.pages)},
        **{asset.name: partial(asset.read_text, "utf-8") for asset in (_HERE / "assets").iterdir()},
        "index.html": partial(_TEMPLATES.get_template("index.html").render, title=title, top=""),
        _MARK: str,
    }
