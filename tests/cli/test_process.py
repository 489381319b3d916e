"""What any command does when its process is stopped or its output is taken away."""

import signal
import subprocess
import sys

from tests.references import ROOT

_STOPPED_WHILE_WRITING = """
import os, signal, sys
from wavesmith import cli
os.replace = lambda *_: signal.raise_signal(signal.SIGTERM)
sys.exit(cli.start())
"""


def test_a_closed_output_is_an_error():
    script = '"$0" -m wavesmith isa s_nop >&-'
    done = subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "wavesmith: error: Bad file descriptor\n")


def test_termination_leaves_the_old_file_and_no_other(tmp_path):
    output = tmp_path / "saxpy.co"
    output.write_text("old")
    arguments = ["asm", ROOT / "examples/saxpy.s", "-o", output]
    done = subprocess.run([sys.executable, "-c", _STOPPED_WHILE_WRITING, *arguments], capture_output=True)
    assert (done.returncode, done.stderr) == (128 + signal.SIGTERM, b"")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(output, "old")]
