"""`td site`: a static cross-reference that needs no server.

Source files become HTML pages. Records and symbols are far too many for that, so they are data in small
scripts, and one page loads the script that a link needs. Scripts, unlike `fetch`, work from `file://`.
"""

from __future__ import annotations

import json
import os
import tempfile
from pathlib import Path

import jinja2

from wavesmith.diagnostics import WavesmithError
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.site.data import SiteData
from wavesmith.explore.tools.site.highlighting import highlighted_lines
from wavesmith.explore.tools.site.places import Places
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.loading import StrPath

_HERE = Path(__file__).parent
_MARK = ".td-site"


def write_site(tree: Tree, folder: StrPath) -> None:
    """`folder` must be new, empty or an earlier site, which keeps what else was put at its top."""
    target = Path(os.path.realpath(folder))
    if target.exists() and any(target.iterdir()) and not (target / _MARK).exists():
        raise WavesmithError(
            f"'{os.fspath(folder)}' holds other files, which a site would replace; name a new folder"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".wavesmith-", dir=target.parent) as scratch, room_to_work():
        _write_all(tree, Path(scratch, "new"))
        target.mkdir(exist_ok=True)
        for entry in sorted(Path(scratch, "new").iterdir()):
            if os.path.lexists(target / entry.name):
                (target / entry.name).rename(Path(scratch, entry.name))
            entry.rename(target / entry.name)


def _write_all(tree: Tree, folder: Path) -> None:
    def write(name: str, text: str) -> None:
        (folder / name).write_text(text, encoding="utf-8", errors="replace")

    folder.mkdir()
    for asset in (_HERE / "assets").iterdir():
        write(asset.name, asset.read_text(encoding="utf-8"))
    write(_MARK, "")
    (folder / "data").mkdir()
    (folder / "source").mkdir()
    places, title = Places(tree), os.path.basename(tree.request.root.path)
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(_HERE / "templates"), autoescape=True)
    write("index.html", pages.get_template("index.html").render(title=title, top=""))
    for number, path in enumerate(places.paths):
        lines = highlighted_lines(tree, places, path)
        page = pages.get_template("source.html").render(
            title=title, top="../", name=places.labels[number], lines=lines
        )
        write(places.pages[number], page)
    for name, content in SiteData(tree, places).parts():
        write(
            f"data/{name}.js", f"receive({json.dumps(name)}, {json.dumps(content, separators=(',', ':'))});\n"
        )
