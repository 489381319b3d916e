"""The shared instruction tables, scored by their own scorer."""

import subprocess
import sys

import pytest

from tests.references import shared


@pytest.mark.parametrize("generations", ["gfx6 gfx7 gfx8 gfx9", "gfx10", "gfx11", "gfx12"])
def test_every_row_holds(generations):
    command = [sys.executable, shared("conformance/score"), *generations.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
