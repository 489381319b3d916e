"""`!cond`, where LLVM is wrong."""

import pytest

from wavesmith import tablegen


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
    with pytest.raises(tablegen.TableGenError, match="division by zero"):
        tablegen.loads(text)
