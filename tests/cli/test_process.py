"""What every command does when its process is stopped, or its output or cache is taken away."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from tests.fuzzing.bundles import plain
from tests.objects.samples import saxpy
from tests.references import ROOT, rocrand

# Under a limit on file sizes, Python would leave its own bytecode files cut short.
WAVESMITH = [sys.executable, "-B", "-m", "wavesmith"]
WRITE_FILES = [
    "asm saxpy.s -o old.co",
    "disasm saxpy.co -o old.co",
    "disasm saxpy.co --source -o old.co",
    "bundle extract saxpy.hipfb -o old.co",
    "bundle extract saxpy.hipfb -o folder",
    "bundle replace saxpy.hipfb saxpy.co -o saxpy.hipfb",
    "compile empty.ll --gpu gfx942 -o old.co",
    "run saxpy.co saxpy y.npy y.npy 2.0 64 --threads 64 --out folder",
    "tblgen many.td -o old.co",
    "td site many.td -o folder",
]
PRINT = [
    "asm saxpy.s -o -",
    "disasm saxpy.co",
    "info saxpy.co",
    "bundle list saxpy.hipfb",
    "isa s_nop",
    "check saxpy.co --json",
    "run saxpy.co saxpy y.npy y.npy 2.0 64 --threads 64",
    "compile empty.ll --gpu gfx942 -S",
    "tblgen many.td",
    "td show many.td r7",
]
# Stops the process at the last moment before any output takes its place.
_STOPPED = """
import signal, sys
from wavesmith import cli
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
number = int(sys.argv.pop(1))
sys.addaudithook(lambda event, _: event == "os.rename" and signal.raise_signal(number))
cli.start()
"""


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/saxpy.s", ".")
    saxpy().save("saxpy.co")
    Path("saxpy.hipfb").write_bytes(plain(bytes(saxpy())))
    Path("empty.ll").write_text("define amdgpu_kernel void @k() {\nret void\n}\n")
    Path("many.td").write_text("foreach i = 0...99 in def r#i { int n = i; }\n")
    np.save("y.npy", np.ones(64, np.float32))
    Path("old.co").write_text("old")
    Path("folder").mkdir()


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def finish(command, program=WAVESMITH, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    return subprocess.run([*program, *command.split()], **options)


@pytest.mark.parametrize("command", WRITE_FILES)
def test_a_full_disk_leaves_the_files_as_they_were(command):
    before = contents()
    done = finish(command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)))
    assert (done.returncode, done.stderr.count("\n"), contents()) == (1, 1, before)
    assert "error: File too large" in done.stderr


@pytest.mark.parametrize(
    ("command", "number"),
    [*((each, signal.SIGINT) for each in WRITE_FILES), (WRITE_FILES[0], signal.SIGTERM)],
)
def test_a_signal_leaves_the_files_as_they_were(command, number):
    before = contents()
    done = finish(f"{number:d} {command}", [sys.executable, "-B", "-c", _STOPPED])
    assert (done.returncode, done.stderr, contents()) == (128 + number, "", before)


def test_ctrl_c_stops_the_workers_too():
    before = contents()
    command = [*WAVESMITH, "disasm", rocrand(), "-o", "old.co"]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(command, stderr=subprocess.PIPE, process_group=0, preexec_fn=heed_ctrl_c)
    while process.poll() is None and not any(each.stat().st_size for each in Path().glob(".wavesmith-*")):
        time.sleep(0.001)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode, contents()) == (b"", 130, before)
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)


@pytest.mark.parametrize("command", PRINT)
def test_printing_to_a_full_disk_is_an_error(command):
    with open("/dev/full", "w") as full:
        done = finish(command, stdout=full)
    assert (done.returncode, done.stderr) == (1, "wavesmith: error: No space left on device\n")


@pytest.mark.parametrize("command", PRINT)
def test_a_closed_pipe_ends_the_command_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as pipe:
        done = finish(command, stdout=pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.parametrize("command", ["isa s_nop >&-", "info - <&-"])
def test_a_closed_stream_is_an_error(command):
    done = finish("", ["sh", "-c", f'"$0" -m wavesmith {command}', sys.executable])
    assert (done.returncode, done.stderr) == (1, "wavesmith: error: Bad file descriptor\n")


@pytest.mark.parametrize(
    "command",
    [
        "asm saxpy.s -o ./saxpy.s",
        "asm - -o saxpy.s <saxpy.s",
        "asm saxpy.s --description many.td -o many.td",
        "asm outer.s --gpu gfx942 -o saxpy.s",
        "asm binary.s --gpu gfx942 -o saxpy.co",
        "disasm saxpy.co -o link",
        "bundle extract saxpy.co -o saxpy.co",
        "bundle replace saxpy.hipfb saxpy.co -o saxpy.co",
        "compile empty.ll --gpu gfx942 -o empty.ll",
        "tblgen many.td -o many.td",
    ],
)
def test_no_output_replaces_an_input(command):
    Path("link").symlink_to("saxpy.co")
    Path("outer.s").write_text('.include "saxpy.s"')
    Path("binary.s").write_text('.incbin "saxpy.co"')
    before = contents()
    done = finish("", ["sh", "-c", f'"$0" -m wavesmith {command}', sys.executable])
    assert (done.returncode, contents()) == (2, before)
    assert "would replace the input" in done.stderr


def test_a_file_name_that_is_not_utf8_is_printed_as_it_is():
    os.rename("saxpy.hipfb", b"caf\xe9.hipfb")
    done = finish("bundle extract caf\udce9.hipfb -o folder", text=False, env={"PYTHONIOENCODING": "utf-8"})
    assert done.stdout == b"folder/caf\xe9-0-gfx942.co\n"


def test_eight_first_runs_at_once_then_a_damaged_and_an_unwritable_cache(monkeypatch):
    monkeypatch.setenv("WAVESMITH_CACHE", "cache")
    Path("many.td").write_text("foreach i = 0...9999 in def r#i { int n = i; }\n")
    command = "td show many.td r7"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    runs = [subprocess.Popen([*WAVESMITH, *command.split()], **pipes) for _ in range(8)]
    ((shown, status),) = {(run.communicate()[0], run.returncode) for run in runs}
    assert (status, "r7" in shown) == (0, True)

    stored = [path for path in Path("cache").rglob("*") if path.is_file()]
    assert stored and not any(path.suffix == ".tmp" for path in stored)
    for damage in (lambda data: data[: len(data) // 2], lambda data: data[:99] + data[99:][::-1]):
        for path in stored:
            path.write_bytes(damage(path.read_bytes()))
        assert finish(command, **pipes).stdout == shown
    monkeypatch.setenv("WAVESMITH_CACHE", "old.co/cache")
    assert finish(command, **pipes).stdout == shown
