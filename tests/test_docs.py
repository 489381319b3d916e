"""Runs the commands and programs that the docs show.

Each page runs from top to bottom in a folder of its own, which starts with the files of `examples/` and with
`librocrand.so` as a shipped library.

- A block whose first line is a comment such as `// extra.td: ...` is saved under that name.
- `sh` blocks run in bash and must succeed. A line that ends in `# exits 1` must fail that way.
- A page's `python` blocks share their variables.
- A block that follows `<!-- not run: why -->` is left out.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.references import ROOT, llvm_tool, missing

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_BLOCK = re.compile(r"^(<!-- not run: .*? -->\n+)?```(\w*)\n((?s:.*?))^```$", re.MULTILINE)
_FILE_NAME = re.compile(r"(?://|;|#) ([\w-]+\.\w+)(?::|\n)")


def _prepare(folder, text):
    shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
    if "librocrand.so" in text:
        found = sorted(Path(os.environ.get("WAVESMITH_ROCM", "/opt/rocm")).rglob("librocrand.so.*"))
        shutil.copy(
            found[-1] if found else missing("set WAVESMITH_ROCM to rocRAND's folder"),
            folder / "librocrand.so",
        )
    for tool in re.findall(r"([\w.-]+)-22\b", text):
        llvm_tool(tool)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page, tmp_path, monkeypatch):
    blocks = [(kind, text) for skipped, kind, text in _BLOCK.findall(page.read_text()) if not skipped]
    _prepare(tmp_path, "".join(text for kind, text in blocks if kind in ("sh", "python")))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    variables = {"__name__": "__main__"}
    for kind, text in blocks:
        if named := _FILE_NAME.match(text):
            (tmp_path / named[1]).write_text(text)
        elif kind == "python":
            exec(compile(text, page.name, "exec"), variables)
        elif kind == "sh":
            script = re.sub(r"(?m)^(.*?) +# exits (\d)$", r"s=0; \1 || s=$?; test $s = \2", text)
            done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True)
            assert done.returncode == 0, text + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
