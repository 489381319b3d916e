import json

import numpy as np
import pytest

from tests.references import ROOT
from wavesmith.cli import main

SOURCE = str(ROOT / "examples/saxpy.s")
GRID = ["--groups", "2", "--threads", "64"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("y.npy", np.ones((10, 10), np.float32))
    np.save("x.npy", np.asfortranarray(np.arange(100, dtype=np.float32).reshape(10, 10)))
    assert main(["asm", SOURCE, "-o", "k.co"]) == 0
    return tmp_path


@pytest.mark.parametrize(
    "values", [["y.npy", "x.npy", "-2e0", "0x64"], ["y=y.npy", "x=x.npy", "n=u32:100", "a=-2"]]
)
def test_buffers_come_back_by_position(folder, values):
    assert main(["run", "k.co", "saxpy", *values, *GRID, "--out", "out"]) == 0
    assert sorted(path.name for path in (folder / "out").iterdir()) == ["0.npy", "1.npy"]
    np.testing.assert_array_equal(np.load("out/0.npy"), 1 - 2 * np.load("x.npy"))
    assert (np.load("y.npy") == 1).all()


@pytest.mark.parametrize(("x", "count"), [(np.ones(100, ">f4"), 100), (np.ones(0, "f4"), 0)])
def test_big_endian_and_empty_arrays(x, count):
    np.save("x.npy", x)
    assert main(["run", "k.co", "saxpy", "y.npy", "x.npy", "2", str(count), *GRID, "--out", "out"]) == 0
    assert np.load("out/0.npy").sum() == 100 + 2 * count


def test_trace_and_summary_of_a_source_file(capsys):
    assert main(["run", SOURCE, "sax*", *GRID, "y.npy", "x.npy", "2", "100", "--trace", "--json"]) == 0
    captured = capsys.readouterr()
    assert json.loads(captured.out) == {"kernel": "saxpy", "waves": 2, "instructions": 24, "changed": [0]}
    assert captured.err.splitlines()[1].endswith("s8=0x40000000  s9=0x64")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (["y.npy", "x.npy", "2", "101"], "(group 1,0,0, wave 0, lane 36)"),
        (["y.npy", "absent.npy", "2", "1"], "absent.npy: error: No such file"),
        (["y.npy", "k.co", "2", "1"], "k.co is not a .npy file"),
        (["y.npy", "short.npy", "2", "1"], "short.npy is not a .npy file"),
        (["y.npy", "objects.npy", "2", "1"], "objects.npy is not a .npy file"),
        (["y.npy", "huge.npy", "2", "1"], "huge.npy is not a .npy file"),
        (["y.npy", "null", "2", "1"], "no buffer is near that address"),
        (["y.npy", "x.npy", "2.0f", "1"], "`2.0f` is neither a number nor a file"),
        (["y.npy"], "takes 4 arguments"),
    ],
)
def test_bad_input_writes_nothing(folder, capsys, values, message):
    (folder / "short.npy").write_bytes((folder / "y.npy").read_bytes()[:-1])
    (folder / "huge.npy").write_bytes((folder / "y.npy").read_bytes().replace(b"10, 10", b"9" * 14 + b","))
    np.save("objects.npy", np.array([None]))
    assert main(["run", "k.co", "saxpy", *values, *GRID, "--out", "out"]) == 1
    assert message in capsys.readouterr().err
    assert not (folder / "out").exists()


@pytest.mark.parametrize(
    "words", [["--threads", "0"], ["--threads", "1,1,1,1"], ["u8:256", *GRID], ["a=1", "2", *GRID], []]
)
def test_wrong_usage(words):
    with pytest.raises(SystemExit) as caught:
        main(["run", "k.co", "saxpy", *words])
    assert caught.value.code == 2
