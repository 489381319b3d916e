"""`td lint`. In each case, the lines that end in `// !` are the ones to be reported."""

import os
from pathlib import Path

import pytest

from wavesmith import explore

INSTRUCTIONS = """\
def ins; def Reg;
class Instruction {
  dag OutOperandList = (ins); dag InOperandList = (ins Reg:$a); string AsmString = NAME;
  int Size = 1; bit isPseudo = 0; list<Predicate> Predicates = [];
}
class Coded<bits<4> op> : Instruction { bits<4> a; bits<8> Inst = {op, a}; }
""".replace("def ins;", "class Predicate; def ins;")

LLVM_PROCESSORS = """\
def all_of; def any_of; def not;
class SubtargetFeature<list<SubtargetFeature> implies = []> { list<SubtargetFeature> Implies = implies; }
def Old : SubtargetFeature; def New : SubtargetFeature; def Newer : SubtargetFeature<[New]>;
class Processor<list<SubtargetFeature> features> { list<SubtargetFeature> Features = features; }
def p1 : Processor<[Old]>; def p2 : Processor<[Newer]>;
class If<dag condition> : Predicate { bit AssemblerMatcherPredicate = 1; dag AssemblerCondDag = condition; }
"""

CASES = {
    "shadowed-record": """
        def ins; def slc; def glc;
        class Encoded { bit slc = 0; bit nv = 0; }
        def A : Encoded { dag Ins = (ins slc:$slc); } // !
        def B : Encoded { dag Ins = (ins glc:$glc, nv:$nv); bit copy = slc; }
        class C<bit glc> { dag Ins = (ins glc:$glc); } // !
        def D { dag Ins = (ins slc:$slc); bit slc; }
    """,
    "unused-class": """
        class Parent; class AsType; class Called { int ret = 1; } class Ahead;
        class Idle; // !
        class Recursive<int n> { int ret = !if(n, Recursive<0>.ret, 0); } // !
        multiclass Unused { def a; } // !
        class Allowed; // td-lint: allow unused-class
        class Ahead { int x; }
        def A : Parent, Ahead { AsType t; int x = Called<>.ret; }
    """,
    "unused-argument": """
        class A<int used, int inDefault, int last = inDefault,
                int idle = 0> { int x = !add(used, last); } // !
        multiclass M<int idle> { def a : A<1, 2, idle = 3>; } // !
    """,
    "overridden-let": """
        class Base { int x = 0; bits<4> b; }
        class Sometimes : Base { let x = 1; let b{3-0} = 1; }
        class Always : Base { let x = 2; } // !
        class NoRecords : Base { let x = 2; }
        def A : Sometimes { let b{1-0} = 0; }
        def B : Sometimes { let x = 3; let b = 0; }
        let x = 4 in // !
        def C : Always { let x = 5; }
        multiclass M { def a : Base { let x = 6; } } // !
        let x = 7 in defm D : M;
    """,
    "unknown-operand": INSTRUCTIONS
    + r"""
        let AsmString = "a $a, ${a:hex} $$1 \\$x ${:comment}" in def A : Instruction;
        let AsmString = "b $a, $b" in def B : Instruction; // !
        let AsmString = "c $part", InOperandList = (ins (Reg $part):$whole) in def C : Instruction;
    """,
    "unset-bits": INSTRUCTIONS
    + """
        class Gap : Instruction { bits<16> Inst; let Inst{7-4} = 1; let Inst{2-0} = 0; } // !
        def A : Gap; def B : Gap;
        def Free : Gap { let Inst{3} = ?; }
        let isPseudo = 1 in def P : Gap;
    """,
    "encoding-collision": INSTRUCTIONS
    + LLVM_PROCESSORS
    + """
        let Predicates = [If<(all_of Old)>] in def A : Coded<1>;
        let Predicates = [If<(all_of (not Old))>] in def B : Coded<1>;
        let Predicates = [If<(any_of New)>] in def C : Coded<1>; // !
        def D : Coded<2>;
        def SpecialCase : Coded<2> { let a = 0; }
        let AsmString = "D $a" in def OtherForm : Coded<2>;
        def E : Coded<3>;
        def WithoutOperand : Coded<3> { let Inst{3-0} = 0; } // !
    """,
}


@pytest.mark.parametrize("check", CASES)
def test_check(tree_of, check):
    marked = [number for number, line in enumerate(CASES[check].split("\n"), 1) if line.endswith("// !")]
    assert [each.location.line for each in explore.lint(tree_of(CASES[check]), [check])] == marked


def test_a_collision_names_both_instructions_and_the_processor(tree_of):
    finding, _ = explore.lint(tree_of(CASES["encoding-collision"]), ["encoding-collision"])
    assert finding.message == "'C' has the same encoding as 'B' on p2"


def test_a_class_that_a_neighbouring_root_uses_is_not_unused(tree_of):
    tree = tree_of("class Shared; class Idle;")
    Path(tree.request.root.path).with_name("Other.td").write_text('include "Root.td" def A : Shared; // Idle')
    assert [each.message for each in explore.lint(tree)] == ["class 'Idle' is never used"]


def test_libraries_are_left_out_unless_asked_for(target):
    assert explore.lint(target, ["unused-class"]) == []
    assert len(explore.lint(target, ["unused-class"], libraries=True)) > 10


def test_our_description_is_clean(description):
    assert [f"{each.location}: {each.message}" for each in explore.lint(description)] == []


def test_a_taken_opcode_is_found_in_our_vocabulary(description, tmp_path):
    (tmp_path / "Extra.td").write_text(
        'include "AMDGPU.td"\n'
        "let Predicates = [GFX950] in defm S_CLASH : SOP2<S32_S32_S32, Op<vi=0x2e, gfx10=None>>;\n"
        "let Predicates = [Before<GFX9>] in defm S_APART : SOP2<S32_S32_S32, Op<vi=0x2f, gfx10=None>>;\n"
    )
    tree = explore.load(tmp_path / "Extra.td", [os.path.dirname(description.request.root.path)], cache=False)
    (finding,) = explore.lint(tree, ["encoding-collision"])
    assert finding.message == "'S_CLASH_vi' has the same encoding as 'S_LSHL1_ADD_U32_vi' on gfx950"
