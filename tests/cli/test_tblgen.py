import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.references import llvm_tool
from wavesmith.cli import main, progress


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lib").mkdir()
    Path("lib/b.td").write_text("class C<int n> { int v = n; }\n")
    Path("lib/a.td").write_text("#ifdef BIG\ndef d : C<9>;\n#else\ndef d : C<1>;\n#endif\n")
    Path("root.td").write_text('include "b.td"\ninclude "a.td"\n')


@pytest.mark.parametrize(
    "options",
    [
        "-I lib",
        "-Ilib -DBIG -print-records",
        "-I=lib -D=BIG --print-records",
        "--I lib --D BIG -dump-json",
        "-I lib --dump-json -write-if-changed",
        "-I lib -null-backend --no-warn-on-unused-template-args",
    ],
)
def test_llvms_spellings_give_llvms_files(options):
    arguments = ["root.td", *options.split(), "-o", "out", "-d=deps"]
    subprocess.run([llvm_tool("llvm-tblgen"), *arguments], check=True)
    expected = {path: path.read_bytes() for path in (Path("out"), Path("deps"))}
    for path in expected:
        path.write_text("old")
    assert main(["tblgen", *arguments]) == 0
    assert {path: path.read_bytes() for path in expected} == expected


def test_standard_input_and_output(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b'def d { int v = 3; }\ndump "hello";')))
    assert main(["tblgen", "--dump-json"]) == 0
    output, messages = capsys.readouterr()
    assert json.loads(output)["d"]["!locs"] == ["<stdin>:1"]
    assert messages.startswith("<stdin>:2:1: note: hello\n")


def test_write_if_changed_keeps_an_equal_file():
    arguments = ["tblgen", "root.td", "-Ilib", "-o", "out", "--write-if-changed"]
    main(arguments)
    os.utime("out", (1, 1))
    main(arguments)
    assert Path("out").stat().st_mtime == 1
    main([*arguments, "-DBIG"])
    assert "v = 9" in Path("out").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["root.td"], "root.td:1:1: error: could not find include file 'b.td'"),
        (["absent.td"], "error: cannot read 'absent.td'"),
        (["root.td", "-Ilib", "-DA=1"], "error: 'A=1' cannot be the name of a macro"),
    ],
)
def test_bad_input_exits_1_and_leaves_the_output(arguments, message, capsys):
    Path("out").write_text("old")
    assert main(["tblgen", *arguments, "-o", "out"]) == 1
    assert capsys.readouterr().err.startswith(message)
    assert Path("out").read_text() == "old"


@pytest.mark.parametrize("options", [["-d", "deps"], ["--dump-json", "--null-backend"], ["--nothing"]])
def test_wrong_usage_exits_2(options):
    with pytest.raises(SystemExit) as caught:
        main(["tblgen", "root.td", *options])
    assert caught.value.code == 2


@pytest.mark.parametrize("flag", ["--gen-register-info", "-gen-dag-isel", "--print-enums"])
def test_a_missing_back_end_is_named_beside_those_that_exist(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["tblgen", flag, "root.td", "-Ilib"])
    assert f"there is no back end {flag}; there are --print-records, --dump-json" in capsys.readouterr().err


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_a_terminal(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_PROGRESS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert main(["tblgen", "root.td", "-Ilib", "--null-backend", "--no-cache"]) == 0
    assert ("root.td" in capsys.readouterr().err) == is_terminal


@pytest.mark.parametrize("options", [["-o", "root.td"], ["-o", "out", "-d", "./root.td"]])
def test_an_input_is_never_overwritten(options):
    before = Path("root.td").read_bytes()
    with pytest.raises(SystemExit, match="2"):
        main(["tblgen", "root.td", "-Ilib", *options])
    assert Path("root.td").read_bytes() == before
