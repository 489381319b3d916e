"""Each limit refuses its input with a place and a cause, in a process that has 2 GiB of memory."""

import resource
import subprocess
import sys

import pytest

from wavesmith import tablegen


def doubled(first, step, times=60):
    """`step` makes `NEW` out of `OLD`."""
    return first + "".join(step.replace("OLD", f"v{n}").replace("NEW", f"v{n + 1}") for n in range(times))


def long_string(times):
    return doubled('defvar v0 = "x";', "defvar NEW = !strconcat(OLD, OLD);", times)


def shared_sum(times):
    """The start of a class, in which each `vN` is an expression that holds the one before it twice."""
    return doubled("class A<int v0> {", "defvar NEW = !add(OLD, OLD);", times)


PAST_A_LIMIT = {
    "1,048,576 elements": [
        "foreach i = 0...9999999999 in def r#i;",
        "defvar l = !range(0x7fffffffffffffff);",
        "defvar l = !listsplat(0, 99999999999);",
        "defvar l = [1][0...99999999999];",
        "def d { bits<8> b; let b{" + "0...999999, " * 500 + "1} = 1; }",
        doubled("defvar v0 = [1];", "defvar NEW = !listconcat(OLD, OLD);"),
        doubled("def op; defvar v0 = (op 1);", "defvar NEW = !con(OLD, OLD);"),
    ],
    "65536": [
        "def d { bits<99999999999> b; }",
        "class A<bits<65536> b> { int i = {" + "b, " * 9999 + "b}; }",
    ],
    "67,108,864 characters": [
        long_string(60),
        long_string(22) + 'defvar s = !subst("x", v22, v22);',
        long_string(22) + "defvar s = !interleave(!range(9999), v22);",
        long_string(24) + "class A<string s> { string t = !strconcat(" + "s, " * 200 + "s); } def : A<v24>;",
    ],
    "16,777,216 parts": [
        doubled("def op; defvar v0 = (op);", "defvar NEW = (op OLD, OLD);"),
        doubled("defvar v0 = [1];", "defvar NEW = [OLD, OLD];"),
        doubled("class A<int v0> {", "defvar NEW = [OLD, OLD];") + "}",
        long_string(22) + "defvar l = !listsplat(v22, 999999);",
    ],
    "256 MB to print": [shared_sum(60) + "int r = v60; }", shared_sum(60) + "bits<2> r = v60; }"],
    "stays an expression of more than": [
        doubled("def d { int v0 = ?;", "defvar NEW = !add(OLD, OLD);") + field + "}"
        for field in ("field int r = v60;", "int r = v60;", "field bits<2> r = v60;")
    ],
    "too long to print": [shared_sum(60) + "string r = v60; }"],
    "1024 MB in all": [
        "defvar l = !foldl([]<int>, !range(999999), all, i, !listconcat(all, [i]));",
        'defvar s = !foldl("", !range(999999), text, i, !strconcat(text, "0123456789"));',
        "foreach i = 0...999 in def { list<int> l = !range(!shl(i, 20), !shl(!add(i, 1), 20)); }",
    ],
    "8,388,608 steps": [
        "class Tree<int depth, int n> { int r = !if(depth, !add(Tree<!sub(depth, 1), !mul(n, 2)>.r,"
        " Tree<!sub(depth, 1), !add(!mul(n, 2), 1)>.r), 1); } def : Tree<50, 1>;",
        "class Scan<list<int> l, int n> { list<int> r = !filter(x, l, x); }"
        "defvar l = !listsplat(0, 999999); defvar m = !foreach(n, !range(9999), !size(Scan<l, n>.r));",
        doubled(
            "class A<list<int> v0> {",
            "defvar NEW = !listconcat(!foreach(aOLD, v0, !size(OLD)), !foreach(bOLD, v0, !size(OLD)));",
        )
        + "list<int> r = v60; } def : A<[1]>;",
    ],
    "2,000 levels deep": [
        "class R<int n> { int r = R<!add(n, 1)>.r; } def d : R<0>;",
        "class R<int n> { int r = R<n>.r; } def d : R<0>;",
    ],
    "2,097,152 records": ["foreach i = 0...99999 in foreach j = 0...99999 in def r#i#_#j;"],
    "131,072 records": [
        doubled("multiclass v0 { def a; }", "multiclass NEW { defm a : OLD; defm b : OLD; }")
    ],
    "4,096 classes": [doubled("class v0;", "class aOLD : OLD; class bOLD : OLD; class NEW : aOLD, bOLD;")],
    "nested too deeply": [
        "defvar v = " + "[" * 50_000,
        doubled("class A<int v0> {", "defvar NEW = !add(OLD, 1);", 14_000) + "string s = v14000; }",
        "let a = 1 in " * 50_000 + "def d { int a; }",
        "class A<int x> { int y = !foldl(x, !range(50000), sum, i, !add(sum, i)); } def d : A<1>;",
    ],
}


def refusal(folder, text):
    (folder / "root.td").write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "wavesmith", "tblgen", "root.td"],
        cwd=folder,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
    )
    assert done.returncode == 1
    return done.stderr.partition("\n")[0]


@pytest.mark.parametrize(
    ("cause", "text"),
    [(cause, text) for cause, texts in PAST_A_LIMIT.items() for text in texts],
    ids=lambda each: each[:30],
)
def test_an_input_past_a_limit_is_refused(cause, text, tmp_path):
    message = refusal(tmp_path, text)
    assert message.startswith("root.td:1:")
    assert cause in message


@pytest.mark.parametrize(
    ("levels", "branches", "leaf", "cause"),
    [
        (300, 1, "", "more than 200 deep"),
        (30, 2, "", "100,000 includes"),
        (30, 2, ";" * 100_000, "20,000,000 tokens"),
    ],
    ids=["deep", "many", "long"],
)
def test_runaway_includes_are_refused(levels, branches, leaf, cause, tmp_path):
    for level in range(levels):
        (tmp_path / f"{level}.td").write_text(f'include "{level + 1}.td"\n' * branches)
    (tmp_path / f"{levels}.td").write_text(leaf)
    assert cause in refusal(tmp_path, 'include "0.td"')


@pytest.mark.parametrize(
    "text",
    [
        "def op; def d { dag x = !foldl((op), !range(50000), inner, i, (op inner)); }",
        "def op; class C { dag x = !foldl((op), !range(50000), inner, i, (op inner)); }",
        doubled("def d { int v0 = ?;", "defvar NEW = !add(OLD, 1);", 14_000) + "field int r = v14000; }",
    ],
    ids=["record", "class", "expression"],
)
def test_a_value_too_deep_to_print_is_refused(text, tmp_path):
    assert "nested too deeply to print" in refusal(tmp_path, text)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (
            "class S<int n> { int r = !if(n, !add(n, S<!sub(n, 1)>.r), 0); } def d : S<1500>;",
            sum(range(1501)),
        ),
        ("class S<int n> { int r = " + "!add(1, " * 2000 + "n" + ")" * 2000 + "; } def d : S<5>;", 2005),
        ("def d { int r = !foldl(0, !range(200000), sum, i, !add(sum, i)); }", sum(range(200000))),
        (shared_sum(60) + "int r = v60; } def d : A<1>;", 1 << 60),
        ("def d { int r = !size(!foldl([]<int>, !range(12000), all, i, !listconcat(all, [i]))); }", 12000),
    ],
    ids=["calls", "operators", "steps", "shared parts", "growing list"],
)
def test_much_work_within_the_limits_is_done(text, result):
    assert tablegen.loads(text)["d"]["r"] == result
