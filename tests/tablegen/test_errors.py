"""Messages, limits, and the inputs on which LLVM is wrong."""

import gc
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tablegen import random_programs
from wavesmith import tablegen


def failure(text, **options):
    with pytest.raises(tablegen.TableGenError) as caught:
        tablegen.loads(text, **options)
    return caught.value


def test_cond_with_arms_of_different_types():
    records = tablegen.loads(
        "class Enc<bit wide> { int mode = 5; bits<8> w; let w{6-4} = !cond(wide : mode, true : 0b000); }"
        "def E : Enc<1>; def F : Enc<0>;"
    )
    assert "w = { ?, 1, 0, 1, ?, ?, ?, ? }" in records["E"].text()
    assert "w = { ?, 0, 0, 0, ?, ?, ?, ? }" in records["F"].text()


@pytest.mark.parametrize(
    "text",
    [
        "class S<int d> { int q = !cond(!eq(d, 0) : 0, true : !div(48, d)); } def Z : S<0>;",
        "class S<int d> { int q = !cond(!ne(d, 0) : !div(48, d), true : 0); } def Z : S<0>;",
        "class S<int d> { int q = !cond(!eq(d, 0) : 0, !div(48, d) : 1); } def Z : S<0>;",
        "class S<int d> { int e = d; int q = !cond(!eq(e, 0) : 0, true : !div(48, d)); } def Z : S<0>;",
        "class S<list<int> l> { int q = !cond(!empty(l) : 0, true : !head(l)); } def Z : S<[]>;",
        "class D<int d> { int r = !div(1, d); }"
        "class S<int d> { int q = !cond(d : D<d>.r, true : 0); } def Z : S<0>;",
        "def Z { int q = !cond(true : 0, false : !div(48, 0)); }",
        "class S<int d> { int q = !cond(!eq(d, 0) : 0, true : S<!sub(d, 1)>.q); } def Z : S<0>;",
    ],
)
def test_an_arm_of_cond_that_is_not_taken_cannot_fail(text):
    records = tablegen.loads(text)
    assert list(records) == ["Z"]
    assert records["Z"]["q"] == 0


def test_an_arm_of_cond_that_is_taken_late_still_fails():
    text = "class S<int d> { int e = 1; int q = !cond(!eq(e, 0) : 0, true : !div(48, d)); } def Z : S<0>;"
    assert failure(text).message == "division by zero"


def test_a_syntax_error_is_not_blamed_on_the_enclosing_let():
    text = "class Reg { int width = 8; } let width = 16 in { def R = Reg; }"
    error = failure(text)
    assert error.location.column == text.index("= Reg") + 1
    assert "found '='" in error.message


def test_a_report_has_a_caret_the_defm_chain_and_the_include_chain(tmp_path):
    (tmp_path / "inner.td").write_text("multiclass Inner<int n> {\n  def _x { int v = !div(1, n); }\n}\n")
    (tmp_path / "outer.td").write_text(
        'include "inner.td"\nmulticlass Outer<int n> { defm _y : Inner<n>; }\n'
    )
    error = failure('include "outer.td"\ndefm z : Outer<0>;\n', name="root.td", include_dirs=[tmp_path])
    assert error.report().replace(f"{tmp_path}/", "").splitlines() == [
        "inner.td:2:7: error: division by zero",
        "  def _x { int v = !div(1, n); }",
        "      ^~",
        "outer.td:2:37: note: instantiated from this defm",
        "multiclass Outer<int n> { defm _y : Inner<n>; }",
        "                                    ^~~~~",
        "root.td:2:10: note: instantiated from this defm",
        "defm z : Outer<0>;",
        "         ^~~~~",
        "outer.td:1:1: note: included from here",
        'include "inner.td"',
        "^~~~~~~",
        "root.td:1:1: note: included from here",
        'include "outer.td"',
        "^~~~~~~",
    ]


def test_all_failed_assertions_are_reported():
    error = failure('foreach i = 1...3 in assert !eq(i, 2), "not " # i;')
    assert [each.message for each in error.diagnostics] == [
        "assertion failed: not 1",
        "assertion failed: not 3",
    ]


def test_columns_count_characters():
    assert failure('def d { string s = "é" # 1 1; }').location.column == 28


def test_a_record_that_llvm_drops_in_silence_gets_a_warning():
    records = tablegen.loads("multiclass M { def _x; } foreach i = 0...1 in defm : M;")
    assert [message.severity for message in records.messages] == ["warning"]


DOUBLINGS = "".join(f"defvar v{n + 1} = !{{op}}(v{n}, v{n});" for n in range(60))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class R<int n> { int r = R<!add(n, 1)>.r; } def d : R<0>;", "levels deep"),
        ("class R<int n> { int r = R<n>.r; } def d : R<0>;", "levels deep"),
        ("class A; class B : A; class A : B;", "derive from itself"),
        ("foreach i = 0...9999999999 in def r#i;", "at most"),
        ("foreach i = 0...99999 in foreach j = 0...99999 in def r#i#_#j;", "expands to more"),
        ("defvar l = !range(0x7fffffffffffffff);", "at most"),
        ("defvar l = !listsplat(0, 99999999999);", "at most"),
        ("defvar l = [1][0...99999999999];", "at most"),
        ("def d { bits<99999999999> b; }", "width"),
        ('defvar v0 = "x";' + DOUBLINGS.format(op="strconcat"), "at most"),
        ("defvar v0 = [1];" + DOUBLINGS.format(op="listconcat"), "at most"),
        ("defvar v = " + "[" * 50_000, "nested too deeply"),
        ("defvar v = " + "9" * 5_000 + ";", "64 bits"),
        ('defvar v = !subst("", "a", "b");', "empty string"),
        ("def d { code c = [{ x; }", "never closed"),
        ("/* /* */", "never closed"),
        ('include "nowhere.td"', "could not find"),
        ("def d\x00;", "0x00"),
    ],
    ids=lambda each: each[:40],
)
def test_refusals_name_their_cause(text, cause):
    error = failure(text)
    assert cause in error.message
    assert error.location.line == 1


def test_self_inclusion_is_refused_unless_it_is_guarded(tmp_path):
    path = tmp_path / "self.td"
    path.write_text('include "self.td"\ninclude "self.td"\n')
    with pytest.raises(tablegen.TableGenError, match="includes itself"):
        tablegen.load(path)
    path.write_text('#ifndef SELF\n#define SELF\ninclude "self.td"\ndef d;\n#endif\n')
    assert list(tablegen.load(path)) == ["d"]


def test_deep_recursion_within_the_limit_works():
    text = "class Sum<int n> { int r = !if(n, !add(n, Sum<!sub(n, 1)>.r), 0); } def d : Sum<1500>;"
    assert tablegen.loads(text)["d"]["r"] == sum(range(1501))


def test_a_failure_leaves_the_interpreter_as_it_was():
    before = (gc.isenabled(), sys.getrecursionlimit())
    failure("def")
    assert (gc.isenabled(), sys.getrecursionlimit()) == before


@settings(max_examples=400)
@given(st.integers(0, 1 << 32))
def test_a_damaged_program_gives_records_or_a_placed_error(seed):
    try:
        assert "op" in tablegen.loads(random_programs.damaged_program(seed))
    except tablegen.TableGenError as error:
        assert error.location is not None


@pytest.mark.parametrize("argument", ["(?)", '"text"', "0b01"])
def test_an_unfit_argument_for_a_multiclass_parent_has_no_bits(argument):
    text = f"multiclass A<bits<4> op> {{ def a {{ bits<5> b = {{1, op}}; }} }} multiclass B : A<{argument}>;"
    with pytest.raises(tablegen.TableGenError, match="has no bit"):
        tablegen.loads(text)


def test_records_have_no_order_even_as_arguments_of_a_multiclass_parent():
    text = "def r; multiclass A<int p> { def a { bit b = !lt(p, p); } } multiclass B : A<r>; defm z : B;"
    with pytest.raises(tablegen.TableGenError, match="cannot be worked out"):
        tablegen.loads(text)
