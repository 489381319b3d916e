"""The cache answers without evaluating, and is never stale."""

import os
import subprocess
import sys

import pytest

from tests.tablegen import random_programs
from wavesmith import tablegen
from wavesmith.tablegen import cache, evaluation
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.loading import database_of, read_root
from wavesmith.tablegen.printing import joined
from wavesmith.tablegen.printing.json import json_parts
from wavesmith.tablegen.printing.text import text_parts


@pytest.fixture
def evaluations(tmp_path, monkeypatch):
    """Sets up a small tree in the working directory, and lists the evaluations that take place."""
    monkeypatch.setenv("WAVESMITH_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    for folder in ("first", "second"):
        (tmp_path / folder).mkdir()
    (tmp_path / "second/part.td").write_text("def d { int v = 1; }")
    (tmp_path / "root.td").write_text('include "part.td"\n#ifdef MORE\ndef more;\n#endif\n')
    seen, evaluate = [], evaluation.evaluate
    monkeypatch.setattr(evaluation, "evaluate", lambda *arguments: seen.append(1) or evaluate(*arguments))
    return seen


def load(*defines):
    return tablegen.load("root.td", ["first", "second"], defines)


def test_a_second_load_does_not_evaluate(evaluations):
    assert load()["d"]["v"] == load()["d"]["v"] == 1
    assert len(evaluations) == 1


def test_an_edit_is_seen_even_with_the_same_size_and_time(evaluations, tmp_path):
    load()
    part = tmp_path / "second/part.td"
    before = part.stat()
    part.write_text("def d { int v = 2; }")
    os.utime(part, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert load()["d"]["v"] == 2


def test_a_new_file_earlier_on_the_path_is_seen(evaluations, tmp_path):
    load()
    (tmp_path / "first/part.td").write_text("def d { int v = 3; }")
    assert load()["d"]["v"] == 3


def test_a_deleted_file_is_missed(evaluations, tmp_path):
    load()
    (tmp_path / "second/part.td").unlink()
    with pytest.raises(tablegen.TableGenError, match="could not find"):
        load()


def test_each_set_of_macros_has_its_own_entry(evaluations):
    assert ["more" in load(*macros) for macros in ([], ["MORE"], [], ["MORE"])] == [False, True, False, True]
    assert len(evaluations) == 2


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-1] + b"\xfe"]
)
def test_a_damaged_entry_is_rebuilt(evaluations, tmp_path, damage):
    load()
    (entry,) = (tmp_path / "cache/tablegen").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert load()["d"]["v"] == load()["d"]["v"] == 1
    assert len(evaluations) == 2


def test_a_cache_that_cannot_be_written_is_no_fault(evaluations, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert load()["d"]["v"] == 1


def test_old_entries_make_room(evaluations, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_ENTRIES", 2)
    for macro in "ABCD":
        load(macro)
    assert len(list((tmp_path / "cache/tablegen").iterdir())) == 2


def test_eight_first_runs_at_once_agree_and_leave_one_entry(evaluations, tmp_path):
    """There are enough records for each run to print on several cores while it stores them."""
    (tmp_path / "root.td").write_text("foreach i = 0...10999 in def r#i { int v = i; }")
    command = [sys.executable, "-m", "wavesmith", "tblgen", "root.td"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(8)]
    outputs = {run.communicate()[0] for run in runs}
    assert outputs == {subprocess.check_output([*command, "--no-cache", "--jobs=1"])}
    assert len(list((tmp_path / "cache/tablegen").iterdir())) == 1
    assert (
        database_of(Request(read_root("root.td"), [""], []), use_cache=True).defs["r7"].get("v").number == 7
    )
    assert not evaluations


def test_cached_records_print_as_evaluated_ones_do(evaluations, tmp_path):
    (tmp_path / "root.td").write_text(
        random_programs.program(3) + "def u { int a; field int b = !add(a, 1); }"
    )
    database_of(Request(read_root("root.td"), [""], []), use_cache=True)
    request = Request(read_root("root.td"), [""], [], with_class_texts=True)
    evaluated, cached = (database_of(request, use_cache=True) for _ in range(2))
    assert len(evaluations) == 2
    for parts in (text_parts, json_parts):
        assert joined(parts(cached)) == joined(parts(evaluated))
