from pathlib import Path

import pytest

from tests.explore.installed import TARGET, include_dir
from wavesmith import explore


@pytest.fixture
def tree_of(tmp_path):
    """Loads a text as `Root.td`, each time in a new folder."""

    def load(text):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        folder.mkdir()
        (folder / "Root.td").write_text(text)
        return explore.load(folder / "Root.td", cache=False)

    return load


@pytest.fixture(scope="session")
def target():
    return explore.load(TARGET, [include_dir()])


@pytest.fixture(scope="session")
def description():
    return explore.load(Path(explore.__file__).parent.parent / "description/AMDGPU.td")
