"""`td diff`."""

import random
import re
import subprocess
import sys

import pytest

from tests.references import ROOT, llvm_tool
from tests.tablegen import random_programs
from wavesmith import TableGenError, explore

SOURCE = """\
def ins;
class Syntax<string method> { string Method = method; }
class Operand<int width = 8> { int Width = width; Syntax Parser = Syntax<"parse">; }
class Marker;
def slc : Operand<1>;
def offset : Operand;
class Pseudo<int latency = 1> {
  dag Ins = (ins slc:$slc, Operand<4>:$x); int Latency = latency; bit Pure = 0;
}
class Helper : Pseudo<3> { let Pure = 1; }
class Real<Pseudo ps, bits<4> op> { dag Ins = ps.Ins; int Latency = ps.Latency; bits<4> Inst = op; }
multiclass Op<bits<4> op> {
  def "" : Pseudo;
  foreach gpu = ["a", "b"] in def _#gpu : Real<!cast<Pseudo>(NAME), op>;
}
defm ADD : Op<1>;
defm SUB : Op<2>;
def DIV : Helper, Marker;
def DIV_a : Real<DIV, 3>;
def NOP : Marker;
class Pat<dag from> { dag From = from; }
def : Pat<(ADD 1)>;
def : Pat<(SUB 2)>;
"""


@pytest.fixture
def diff(tree_of):
    def edited(*replacements, source=SOURCE):
        text = source
        for old, new in replacements:
            text, count = re.subn(old, new, text)
            assert count, old
        return explore.diff(tree_of(source), tree_of(text))

    return edited


def summary(difference):
    """By the new text of each cause: its fields with their records, and the records that came or went."""
    return {
        " | ".join((edit.new or edit.old).text.partition("  //")[0] for edit in cause.edits): (
            {(each.field, *each.records) for each in cause.changes}
            | {"+" + each for each in cause.added}
            | {"-" + each for each in cause.removed}
        )
        for cause in difference.causes
    }


def test_order_layout_and_anonymous_numbers_are_no_change(diff):
    difference = diff(
        (r"(def : Pat<\(ADD 1\)>;)\n(.*)", r"\2 /* moved */\n\n\1"),
        ("def slc", 'defvar unused = Syntax<"first">;\ndef slc'),
        (r"(defm ADD.*)\n(defm SUB.*)", r"\2\n\1"),
        ("(int Latency = latency;) (bit Pure = 0;)", r"\2 \1"),
    )
    assert difference.is_empty and not difference.changes_meaning


def test_renaming_an_operand_is_one_rename(diff):
    difference = diff((r"(?<!\$)slc", "SLC"))
    assert [(each.old, each.new, each.changes) for each in difference.renames] == [("slc", "SLC", [])]
    assert (difference.causes, difference.hierarchy, difference.changes_meaning) == ([], [], False)


def test_a_name_that_values_spell_out_is_still_one_rename_but_changes_them(diff):
    difference = diff((r"(?<!\$)slc", "Scope"), source=SOURCE.replace('"parse"', '"parse" # NAME'))
    (rename,) = difference.renames
    assert [each[:3] for each in rename.changes] == [("Parser.Method", '"parseslc"', '"parseScope"')]
    assert difference.changes_meaning and not difference.causes


def test_renaming_a_defm_is_one_rename(diff):
    (rename,) = diff(("ADD", "PLUS")).renames
    assert (rename.old, rename.new) == ("ADD*", "PLUS*")
    assert rename.records == {"ADD": "PLUS", "ADD_a": "PLUS_a", "ADD_b": "PLUS_b"}


def test_a_rename_may_give_a_nameless_defm_a_name(diff):
    (rename,) = diff(('defm ""', "defm X"), source='multiclass M { def _a; def _b; } defm "" : M;').renames
    assert (rename.old, rename.new) == ("_*", "X_*")


def test_renaming_a_field_is_one_rename(diff):
    source = """
        class A { bits<2> rd; bits<3> Inst = {1, rd}; } def a : A; def b : A { let rd = 1; }
        let rd = 2 in def c : A;
    """
    difference = diff(("rd", "dest"), source=source)
    assert [(each.kind, each.old, each.new, each.used_by) for each in difference.renames] == [
        ("field", "rd", "dest", 3)
    ]
    assert difference.changes_meaning and not difference.causes


def test_swapping_two_records_is_no_rename(diff):
    assert diff((r"ins slc:", "ins offset:")).changes_meaning


@pytest.mark.parametrize("is_deleted", [True, False])
def test_folding_a_class_changes_no_value(diff, is_deleted):
    edits = [("Helper, Marker;", "Pseudo<3>, Marker { let Pure = 1; }"), ("class Helper.*", "")]
    difference = diff(*edits[: 1 + is_deleted])
    assert [(each.name, each.records) for each in difference.hierarchy] == [("Helper", ["DIV"])]
    assert not (difference.causes or difference.changes_meaning)


def test_renaming_a_class_changes_no_value(diff):
    difference = diff(("Operand", "Argument"))
    assert [each.summary for each in difference.hierarchy] == ["class Operand is renamed to Argument"]
    assert not (difference.causes or difference.changes_meaning)


def test_leaving_a_class_that_others_are_in_changes_meaning(diff):
    difference = diff(("Helper, Marker", "Helper"))
    assert [(each.kind, each.records) for each in difference.hierarchy] == [("lost", ["DIV"])]
    assert difference.changes_meaning and not difference.causes


def test_anonymous_records_differ_by_their_class_alone(diff):
    source = (
        "class P { int x = 1; } class All : P; class Any : P; def a { P p = All<>; } def b { P p = Any<>; }"
    )
    assert diff(("p = All", "p = Any"), source=source).changes_meaning


HOLDS_ITSELF = "class N<int n> { int v = n; list<N> l = [!cast<N>(NAME)]; } def : N<1>; def : N<2>;"
HOLD_EACH_OTHER = (
    "class A; class B<A a> { A up = a; } class N<int n> : A { int v = n; A me = !cast<A>(NAME);"
    " B down = B<me>; } def : N<1>; def : N<2>;"
)


@pytest.mark.parametrize("cache", [False, True])
@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ('def X { string s = "load_anonymous_@"; }', 32, 64),
        ('class C; def : C; def : C; def X { string s = "anonymous_@"; }', 0, 1),
        ('def { string s = "anonymous_@"; }', 32, 64),
        ("class C; def anonymous_32 : C; def anonymous_64 : C; def X { C c = anonymous_@; }", 32, 64),
        ("def X { int anonymous_@ = 1; }", 32, 64),
        ("def op; def X { dag d = (op ?:$anonymous_@); }", 32, 64),
        ("multiclass M<int n> { def _anonymous_#n; } defm : M<@>;", 32, 64),
        ("class F<int n> { int v = n; } def X { bit c = ?; field F f = !if(c, F<@>, F<7>); }", 1, 2),
        ("class F<int n> { int v = n; } def X { bit c = ?; field bits<2> b = !if(c, F<@>, F<7>).v; }", 1, 2),
        (HOLDS_ITSELF + 'def X { list<N> l = [!cast<N>("anonymous_@")]; }', 0, 1),
        (HOLD_EACH_OTHER + 'def X { B b = !cast<N>("anonymous_@").down; }', 0, 2),
    ],
)
def test_no_change_hides_behind_an_anonymous_name(source, old, new, cache, tmp_path):
    def tree(number):
        path = tmp_path / f"{number}.td"
        path.write_text(source.replace("@", str(number)))
        explore.load(path, cache=cache)  # the next one reads what this stores
        return explore.load(path, cache=cache)

    assert explore.diff(tree(old), tree(new)).changes_meaning


@pytest.mark.parametrize(
    "source",
    [
        HOLDS_ITSELF,
        HOLD_EACH_OTHER,
        "class C { string s = NAME; } def : C; multiclass M { def _a : C; } defm : M;",
        "class F<int n> { int v = n; } def X { bit c = ?; field F f = !if(c, F<1>, F<7>); }",
    ],
)
def test_renumbering_is_no_change(diff, source):
    assert diff(("Unused;", "Unused; defvar unused = Unused<>;"), source="class Unused;" + source).is_empty


def test_the_order_of_parents_and_the_quotes_of_a_string_are_no_change(diff):
    assert diff(("Helper, Marker", "Marker, Helper"), ('"parse"', "[{parse}]")).is_empty


EDITS = [
    (("Op<2>", "Op<9>"), {"defm SUB : Op<9>": {("Inst", "SUB_a", "SUB_b")}}),
    (
        ("latency = 1", "latency = 2"),
        {"int latency = 2": {("Latency", "ADD", "ADD_a", "ADD_b", "SUB", "SUB_a", "SUB_b")}},
    ),
    (("Pseudo<3>", "Pseudo<5>"), {"class Helper : Pseudo<5>": {("Latency", "DIV", "DIV_a")}}),
    (("width = 8", "width = 9"), {"int width = 9": {("Width", "offset")}}),
    (("def NOP", "def HALT { int x = 1; }\ndef NOP"), {"def HALT": {"+HALT"}}),
    ((r"\(SUB 2\)", "(SUB 3)"), {"def : Pat<(SUB 3)>": {("From", "anonymous_3")}}),
]


@pytest.mark.parametrize(("edit", "expected"), EDITS)
def test_one_edit_is_one_cause(diff, edit, expected):
    assert summary(diff(edit)) == expected


def test_edits_made_together_keep_their_own_effects(diff):
    assert summary(diff(*(edit for edit, _ in EDITS))) == {
        key: value for _, each in EDITS for key, value in each.items()
    }


def test_a_change_inside_an_anonymous_operand_is_named_by_its_path(diff):
    (cause,) = diff(("Operand<4>", "Operand<5>")).causes
    assert [each[:3] for each in cause.changes] == [("Ins[$x].Width", "4", "5")]
    assert len(cause.records) == 8


def test_a_loop_and_a_moved_record_are_causes(diff):
    assert summary(diff(('"a", "b"', '"a"'))) == {'foreach gpu = ["a"] in': {"-ADD_b", "-SUB_b"}}
    source = "class A { int x = 0; } let x = 1 in { def a : A; def b : A; }"
    assert summary(diff(("def b : A; }", "} def b : A;"), source=source)) == {"int x = 0": {("x", "b")}}


def test_a_new_parent_is_the_cause_of_what_it_brings(diff):
    source = (
        "class A { int x = 0; } class B { int x = 1; } multiclass M { def a : A; } defm r : M; def s : A;"
    )
    difference = diff(("r : M", "r : M, B"), ("s : A", "s : B"), source=source)
    assert summary(difference) == {"defm r : M, B": {("x", "ra")}, "def s : B": {("x", "s")}}


def test_many_statements_that_gave_way_to_one_loop_are_one_cause(diff):
    source = "class R<int n> { int N = n; }\ndef r1 : R<1>; def r2 : R<2>; def r3 : R<3>;"
    (cause,) = diff(("def r1.*", "foreach i = 1...3 in def r#i : R<!sub(i, 1)>;"), source=source).causes
    assert cause.records == ["r1", "r2", "r3"]
    assert [bool(each.new) for each in cause.edits] == [True, True, False, False, False]


def test_a_split_class_is_blamed_only_for_the_bits_that_changed(diff):
    source = "class A { bits<8> Inst; let Inst{7-4} = 1; let Inst{3-0} = 2; } def a : A;"
    split = "class B { bits<8> Inst; let Inst{7-4} = 1; } class A : B { let Inst{3-0} = 3; }"
    assert summary(diff(("class A.* = 2; }", split), source=source)) == {"let Inst{3-0} = 3": {("Inst", "a")}}


@pytest.mark.parametrize(
    ("type", "old", "new", "words"),
    [
        ("bits<4>", "{0, 1, r}", "{1, 1, r}", "x{3}: 0 -> 1"),
        ("bits<64>", "0x100", "0x81", "x{8-7, 0}: 0b100 -> 0b011"),
        ("bits<8>", "3", "5", "x: 0x3 -> 0x5"),
        ("list<int>", "[1, 2, 3]", "[1, 3]", "x: loses 2"),
        ("list<int>", "[]", "[1, 3]", "x: gains 1, 3"),
        ("list<int>", "[1, 2]", "[2, 1]", "x: has the same items in another order"),
        ("dag", "(op 1:$a, 2:$b)", "(op 1:$a, 2:$c)", "x: has 2:$c in place of 2:$b"),
        ("string", '"a b"', '"a  b"', "x: differs only in white space"),
    ],
)
def test_a_summary_gives_only_what_differs(tree_of, type, old, new, words):
    trees = [tree_of(f"def op; def A {{ bits<2> r; {type} x = {value}; }}") for value in (old, new)]
    (cause,) = explore.diff(*trees).causes
    assert [each.summary for each in cause.changes] == [words]


def test_a_record_of_an_unedited_file_that_falls_under_another_let(tmp_path):
    def tree(name, text):
        (tmp_path / name).write_text(f"class A {{ int x = 0; }}\n{text}")
        return explore.load(tmp_path / name, cache=False)

    (tmp_path / "Part.td").write_text("def a : A;")
    old = tree("Old.td", 'let x = 1 in { def b : A; }\ninclude "Part.td"')
    new = tree("New.td", 'let x = 1 in { def b : A;\ninclude "Part.td"\n}')
    (cause,) = explore.diff(old, new).causes
    ((was, now, is_override),) = cause.edits
    assert (cause.records, was.location.line, now.text, is_override) == (["a"], 1, "let x = 1", True)


def named_records(path):
    """By LLVM: the text of the records that neither are anonymous nor mention one."""
    output = subprocess.run([llvm_tool("llvm-tblgen"), path], capture_output=True, text=True).stdout
    texts = output.partition("Defs -----------------")[2].split("\ndef ")[1:]
    return {text.split()[0]: text.partition("\n")[2].strip() for text in texts if "anonymous_" not in text}


def is_renumbered_text(cause):
    """A string that spells out another record's number changes with it, although no edit leads there."""
    spelled = [re.search(r'"[^"]*anonymous_\d', each.new or "") for each in cause.changes]
    return not cause.edits and bool(spelled) and all(spelled)


def test_the_changed_records_are_those_that_llvm_prints_differently(tree_of):
    compared = 0
    for seed in range(120):
        text = random_programs.program(seed)
        number = random.Random(seed).choice(list(re.finditer(r"(?<=[ (\[])\d+\b", text)))
        try:
            old, new = (
                tree_of(text),
                tree_of(f"{text[: number.start()]}{int(number[0]) + 1}{text[number.end() :]}"),
            )
        except TableGenError:
            continue
        before, after = named_records(old.request.root.path), named_records(new.request.root.path)
        both = before.keys() & after.keys()
        causes = explore.diff(old, new).causes
        assert {name for cause in causes for name in cause.records} & both == {
            name for name in both if before[name] != after[name]
        }, seed
        causes = [cause for cause in causes if not is_renumbered_text(cause)]
        assert [len(cause.edits) for cause in causes] in ([], [1]), seed
        compared += len(causes)
    assert compared > 20


def test_the_example():
    command = [sys.executable, "review.py", "before/Toy.td", "after/Toy.td"]
    done = subprocess.run(command, cwd=ROOT / "examples/refactor", capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "fine: imm is now UImm4",
        "fine: class Commutative is removed",
        "CHECK: isCommutable went from 0 to 1 in ADD_ri, MUL_ri",
        "  after/Toy.td:8:7: let isCommutable = true  // in multiclass Arithmetic",
    ]
