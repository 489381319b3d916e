"""`td show`. Where a value comes from is checked against the value itself: each literal is written once."""

import random
import re

import pytest

from wavesmith import explore

SOURCE = """\
class Base<int op = 7> {
  int Size = 2;
  bits<8> Inst;
  let Inst{7-4} = op;
  let Inst{3-0} = 0;
}
class Wide { int Size = 8; }
multiclass Forms<int op> {
  foreach width = [16, 32] in
    def _#width : Base<op> { let Inst{1-0} = 3; let Size = 4; }
}
multiclass Both<int op> : Forms<op>;
let Size = 6 in
defm ADD : Both<5>;
defm MUL : Forms<9>, Wide;
def PLAIN : Base;
"""


def test_trace_leads_through_each_statement(tree_of):
    trace = explore.trace(tree_of(SOURCE), "ADD_32")
    assert [(step.kind, step.location.line, step.value) for step in trace.steps] == [
        ("let", 13, None),
        ("defm", 14, None),
        ("multiclass", 12, None),
        ("multiclass", 8, None),
        ("foreach", 9, "32"),
        ("def", 10, None),
    ]
    assert [(each.name, each.value, each.set_at.line) for each in trace.fields] == [
        ("Size", "6", 13),
        ("Inst", "0x53", 10),
    ]


@pytest.mark.parametrize(
    ("record", "lines"), [("ADD_16", [2, 10, 13]), ("MUL_16", [2, 10, 7]), ("PLAIN", [2])]
)
def test_the_last_assignment_wins(tree_of, record, lines):
    assignments = explore.history(tree_of(SOURCE), record, "Size").assignments
    assert [each.location.line for each in assignments] == lines
    assert [each.won for each in assignments] == [line == lines[-1] for line in lines]


def test_bits_are_won_one_by_one_and_followed_to_their_argument(tree_of):
    declared, high, low, lowest = explore.history(tree_of(SOURCE), "ADD_16", "Inst").assignments
    assert (declared.won, high.won, low.kept_bits, lowest.kept_bits) == (False, True, "3-2", None)
    assert [(each.name, each.text, each.location.line) for each in high.arguments] == [
        ("Base:op", "op", 10),
        ("Forms:op", "op", 12),
        ("Both:op", "5", 14),
    ]
    (default,) = explore.history(tree_of(SOURCE), "PLAIN", "Inst").assignments[1].arguments
    assert default.text == "7"


def test_a_value_is_followed_through_other_fields(tree_of):
    tree = tree_of("""
        class Format { bits<4> op; bits<4> rd; bits<8> Inst = {op, rd}; }
        class Add<bits<4> code_> : Format { let op = code_; }
        def A : Add<9>;
    """)
    (winner,) = explore.history(tree, "A", "Inst").assignments
    assert [each[:2] for each in winner.arguments] == [("Format.op", "code_"), ("Add:code_", "9")]


def test_anonymous_records_are_explained(tree_of):
    tree = tree_of("class T<list<int> n>; def A { list<T> Traits = [T<[]<int>>, T<[2]>]; }")
    explained = [("anonymous_0", "T<[]<int>>"), ("anonymous_1", "T<[2]>")]
    assert [each[:2] for each in explore.trace(tree, "A").anonymous] == explained
    assert [each[:2] for each in explore.history(tree, "A", "Traits").anonymous] == explained


def test_a_call_that_names_a_record_is_not_that_record(tree_of):
    text = 'class Name<int n> { string Text = "r" # n; int Spare = 0; } def Name<1>.Text { int x = 1; }'
    tree = tree_of(text)
    assert [each.name for each in explore.trace(tree, "anonymous_0").fields] == ["Text", "Spare"]
    assert [each.kind for each in explore.trace(tree, "r1").steps] == ["def"]
    assert explore.diff(tree, tree_of(text.replace("Spare = 0", "Spare = 1"))).is_empty


def layered_program(seed):
    """Classes, multiclasses and lets that all set `x`, each time to a new number."""
    rng = random.Random(seed)
    text = """
        class C0 { int x = N; } class C1 { int x = N; } class Late { int x = N; }
        LET class C2 : C0 { SET } LET class C3 : C1 { SET } LET class C4 : C2 { SET }
        LET multiclass M0 { LET def a : [C0|C2|C4] [|, C1|, C3] { SET } }
        LET multiclass M1 [: M0;|{ LET defm b : M0; }]
        LET multiclass M2 [: M1;|{ LET defm c : M1; }]
        LET foreach i = 1 in LET defm R : M2 [|, Late];
    """
    text = re.sub(r"\[(.*?)\]", lambda match: rng.choice(match[1].split("|")), text)
    lets = {"LET": "let x = N in", "SET": "let x = N;"}
    text = re.sub("LET|SET", lambda match: lets[match[0]] * (rng.random() < 0.3), text)
    return re.sub(r"\bN\b", lambda match: str(match.start()), text)


def test_the_winner_is_what_the_evaluator_took(tree_of):
    for seed in range(150):
        tree = tree_of(layered_program(seed))
        (name,) = tree.records
        history = explore.history(tree, name, "x")
        (winner,) = [each for each in history.assignments if each.won]
        assert re.search(r"\d+", winner.text)[0] == history.value, seed


def test_globs_and_classes_select_records(tree_of):
    tree = tree_of(SOURCE)
    assert explore.select(tree, "*_16") == ["ADD_16", "MUL_16"]
    assert explore.select(tree, "*", "Base", "Wide") == ["MUL_16", "MUL_32"]
    assert explore.field_values(tree, ["ADD_16", "PLAIN"], "Size") == {"ADD_16": "6", "PLAIN": "2"}


def test_unknown_names_suggest_known_ones(tree_of):
    tree = tree_of(SOURCE)
    with pytest.raises(explore.UnknownNameError, match="did you mean `PLAIN`"):
        explore.trace(tree, "PLAN")
    with pytest.raises(explore.UnknownNameError, match="did you mean `Size`"):
        explore.history(tree, "PLAIN", "Sizes")
