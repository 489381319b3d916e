import contextlib
import io
import json
import shutil
import subprocess
import sys

import pytest

from tests.references import ROOT
from wavesmith.cli import main


@pytest.fixture
def td(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples/refactor", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        assert main(["td", *command.split()]) == status
        output = capsys.readouterr()
        return output.out + output.err

    return run


def test_show(td):
    assert "before/Toy.td:16:12: defm ADD" in td("show before/Toy.td -I elsewhere ADD_ri")
    assert td("show before/Toy.td DIV.Latency").splitlines() == [
        "int DIV.Latency = 12",
        "  before/Formats.td:15:7: int Latency = 1  [in class Instruction, overridden]",
        "  before/Toy.td:18:5: let Latency = 12  [wins]",
    ]
    assert td("show before/Toy.td *_rr") == td("show before/Toy.td Commutative") == "ADD_rr\nMUL_rr\n"
    assert json.loads(td("show before/Toy.td M*.Size --class Binary --json")) == {
        "MUL_rr": "2",
        "MUL_ri": "2",
    }
    assert "no record matches" in td("show before/Toy.td X*", 1)
    assert "did you mean `ADD_rr`" in td("show before/Toy.td ADD_rrr", 1)


def test_the_cache_gives_the_same_answers_and_is_never_stale(td, tmp_path):
    questions = [
        "show before/Toy.td ADD_ri --json",
        "refs before/Toy.td op",
        "refs before/Toy.td ADD_rr --json",
    ]
    fresh = [td(f"{each} --no-cache") for each in questions]
    assert [td(each) for each in questions] == [td(each) for each in questions] == fresh
    path = tmp_path / "before/Formats.td"
    path.write_text("\n" + path.read_text())
    assert "Formats.td:16:7" in td("show before/Toy.td DIV.Latency")


def test_files_as_windows_saves_them(td, tmp_path):
    expected = td("refs before/Toy.td Binary")
    for path in tmp_path.glob("before/*.td"):
        path.write_bytes(
            b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n").rstrip() + " // é".encode()
        )
    assert td("refs before/Toy.td Binary").replace(" // é", "") == expected


def test_lint_from_standard_input(td, monkeypatch):
    assert td("lint before/Toy.td") == "0 findings\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"class Idle<int x>;")))
    (finding,) = json.loads(td("lint - --skip unused-argument --json", 1))
    assert (finding["check"], finding["location"]["column"]) == ("unused-class", 7)


def test_lint_explains_a_shadowed_record_that_stops_the_evaluation(td, tmp_path):
    (tmp_path / "a.td").write_text("def ins; def slc; def A { bit slc; dag Ins = (ins slc:$slc); }")
    output = td("lint a.td", 1)
    assert "a.td:1:51: warning: 'slc' is here the field of type bit, not the record" in output
    assert "cannot be worked out" in output


def test_diff_of_files_and_folders(td, tmp_path):
    assert (
        td("diff before after", 1)
        == td("diff before/Toy.td after/Toy.td", 1)
        == td("diff before after -I . Toy.td", 1)
    )
    path = tmp_path / "after/Toy.td"
    path.write_text((tmp_path / "before/Toy.td").read_text().replace("imm", "Imm"))
    assert td("diff before after").endswith("No record's meaning changed: 1 rename.\n")
    assert json.loads(td("diff before after --strict --json", 1))["renames"][0]["records"] == {"imm": "Imm"}


@pytest.mark.parametrize("options", ["-I before/inc -I after/inc", "-I after/inc", "-I inc"])
def test_each_side_of_a_diff_reads_its_own_includes(td, tmp_path, options):
    for size, side in enumerate(["before", "after"]):
        (tmp_path / side / "inc").mkdir()
        (tmp_path / side / "inc/Part.td").write_text(f"def A {{ int Size = {size}; }}")
        (tmp_path / side / "Root.td").write_text('include "Part.td"')
    assert "Size: 0 -> 1" in td(f"diff before/Root.td after/Root.td {options}", 1)


def test_show_takes_a_defm_and_suggests_another_case(td):
    assert td("show before/Toy.td ADD") == "ADD_rr\nADD_ri\n"
    assert "did you mean `ADD_ri`" in td("show before/Toy.td add_ri", 1)


def test_show_takes_a_multiclass_and_points_to_refs_for_other_names(td):
    assert td("show before/Toy.td Arithmetic --class Commutative") == "ADD_rr\nMUL_rr\n"
    assert "the field 'Latency' is no record; `td refs` finds it" in td("show before/Toy.td Latency", 1)


def test_a_folder_stands_for_its_root_and_an_included_file_points_to_it(td, tmp_path):
    (tmp_path / "before/Part.td").write_text('def MORE : Commutative<"more", 9>;')
    assert "several roots (Part.td, Toy.td)" in td("show before ADD", 1)
    with (tmp_path / "before/Toy.td").open("a") as root:
        root.write('include "Part.td"')
    assert "MORE" in td("show before Commutative")
    assert "before/Part.td is included by before/Toy.td" in td("lint before/Part.td", 1)


def test_each_side_finds_the_include_folder_above_it(td, tmp_path):
    for size, side in enumerate(["before", "after"]):
        for name, text in (
            ("include/Part.td", f"def A {{ int Size = {size}; }}"),
            ("lib/Root.td", 'include "Part.td"'),
        ):
            (tmp_path / side / name).parent.mkdir()
            (tmp_path / side / name).write_text(text)
    assert "Size: 0 -> 1" in td("diff before after lib/Root.td", 1)


@pytest.mark.parametrize(("sides", "broken"), [("before after", "new"), ("after before", "old")])
def test_diff_says_which_side_is_broken(td, tmp_path, sides, broken):
    (tmp_path / "after/Formats.td").write_text("class {")
    output = td(f"diff {sides}", 1)
    assert output.startswith("after/Formats.td:1:7: error")
    assert output.endswith(f"note: in the {broken} tree\n")


@pytest.mark.parametrize("damage", [b"", b"junk", None])
def test_a_damaged_or_unusable_cache_changes_no_answer(td, tmp_path, monkeypatch, damage):
    def answers():
        return td("diff before after", 1), td("refs before/Toy.td Binary")

    monkeypatch.setenv("WAVESMITH_CACHE", str(tmp_path / "cache"))
    expected = answers()
    entries = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert entries
    if damage is None:
        monkeypatch.setenv("WAVESMITH_CACHE", str(entries[0]))
    for path in entries:
        whole = path.read_bytes()
        path.write_bytes(whole[: len(whole) // 2] + (damage or b""))
        assert answers() == expected


def test_diff_of_git_revisions(td, tmp_path):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *arguments],
            check=True,
            capture_output=True,
        )

    assert "no git repository" in td("diff HEAD:before/Toy.td before/Toy.td", 1)
    git("init")
    git("add", ".")
    git("commit", "-m", "first")
    path = tmp_path / "before/Formats.td"
    path.write_text(path.read_text().replace("Size = 2", "Size = 4"))
    uncommitted = td("diff HEAD:before/Toy.td before/Toy.td", 1)
    assert "Size: 2 -> 4  in 5 records" in uncommitted
    assert td("diff HEAD before/Toy.td", 1) == td("diff HEAD before", 1) == uncommitted
    assert "cannot read '../gone'" in td("diff ../gone before", 1)
    git("commit", "-am", "second")
    assert td("diff HEAD . before/Toy.td") == "No record's meaning changed.\n"
    with contextlib.chdir("before"):
        assert td("diff HEAD:before/Toy.td Toy.td") == "No record's meaning changed.\n"
    shutil.rmtree(tmp_path / "before")
    assert td("diff HEAD~1 HEAD before/Toy.td", 1) == uncommitted
    assert td("diff HEAD~1..HEAD before/Toy.td --no-cache", 1) == uncommitted
    assert "name the root file" in td("diff HEAD .", 1)
    assert "name the root file" in td("diff HEAD~1 HEAD", 1)
    assert "nor a revision" in td("diff nothing HEAD before/Toy.td", 1)
    assert "has no such file" in td("diff HEAD HEAD Gone.td", 1)


@pytest.mark.parametrize("command", ["", "nothing", "show before/Toy.td", "lint before/Toy.td --only typo"])
def test_wrong_usage_exits_2(td, command):
    with pytest.raises(SystemExit, match="2"):
        td(command)
