"""Messages, and their places."""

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
    assert failure('class "é";').location.length == 3


def test_a_record_that_llvm_drops_in_silence_gets_a_warning():
    records = tablegen.loads("multiclass M { def _x; } foreach i = 0...1 in defm : M;")
    assert [message.severity for message in records.messages] == ["warning"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("class A; class B : A; class A : B;", "derive from itself"),
        ("defvar v = " + "9" * 5_000 + ";", "64 bits"),
        ('defvar v = !subst("", "a", "b");', "empty string"),
        ("def d { code c = [{ x; }", "never closed"),
        ('def d { string s = "a\\";\n}', "not closed on its line"),
        ("defvar s = " + '"\\' * 200_000, "not closed on its line"),
        ("def\N{NO-BREAK SPACE}d;", "U+00A0"),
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
