"""A user's instructions, patterns and rules, and the faults in them that are found at their line."""

import functools
import subprocess

import pytest

import wavesmith
from tests.references import ROOT, llvm_tool
from wavesmith import tablegen
from wavesmith.compiler import Compilation
from wavesmith.isa.building import build_tables
from wavesmith.isa.cache import DESCRIPTION_FOLDER
from wavesmith.isa.compiling import _Patterns, _Rule
from wavesmith.isa.freezing import Freezer
from wavesmith.isa.trees import BadTree, TreeReader

EXAMPLE = ROOT / "examples" / "average"


def test_the_example(tmp_path):
    extra = tmp_path / "extra.td"
    extra.write_text(
        EXAMPLE.with_suffix(".td").read_text()
        + "def : Pat<(i32 (xor i32:$a, i32:$b)), (V_NOT_B32_e64 (V_XNOR_B32_e64 $a, $b))>;\n"
        + "def grow : Becomes<(match (G_UDIV $d, $a, $b)), "
        "(apply (G_ADD $n, $a, $b), (G_UDIV $d, $n, $b))>;\n"
        + "def : GICombiner<PreLegalizer, [grow]>;\n"
        + "def : GICombiner<RegBank, [], [mul_to_mul24]>;\n"
    )
    source = EXAMPLE.with_suffix(".ll").read_text()

    def assembly(text, gpu):
        return Compilation(text, gpu, description=extra).assembly()

    assert "v_avg_u32" in assembly(source, "gfx1100")
    assert "v_avg_u32" not in Compilation(source, "gfx1100").assembly()
    assert "v_xnor_b32" in assembly(source, "gfx1030"), "a user's pattern comes before an equal one of ours"
    narrow = source.replace("add i32 %half, %both", "mul i32 %i, %i")
    assert "u24" in Compilation(narrow, "gfx900").assembly()
    assert "u24" not in assembly(narrow, "gfx900")
    with pytest.raises(wavesmith.CompileError, match=r"`grow` \(extra.td:\d+\) never stops"):
        assembly(source.replace("add i32", "udiv i32"), "gfx900")
    root = f'include "AMDGPU.td"\ninclude "{extra}"\n'
    subprocess.run(
        [llvm_tool("llvm-tblgen"), "-I", DESCRIPTION_FOLDER, "--null-backend"],
        input=root.encode(),
        check=True,
    )


BAD = {
    "Pat<(i32 (add i64:$a, $b)), (S_ADD_I32 $a, $b)>": "both s",
    "Pat<(i32 (fadd $a, $b)), (S_ADD_I32 $a, $b)>": "both integer and float",
    "Pat<(i32 (add $a)), (S_NOT_B32 $a)>": "has 2 operands, not 1",
    "Pat<(i32 (sub $a, $b)), (S_ADD_I32 $a, $c)>": r"nothing in it is called \$c",
    "Pat<(i32 (sub $a, $b)), (add $a, $b)>": "not an instruction",
    "Pat<(i32 (sub $a, $b)), (V_ADD3_U32_e64 $a, $b)>": "has 3 sources, not 2",
    "Pat<(i32 (sub $a, $b)), (V_NOT_B32_e64 $a, $b)>": "has 1 sources, not 2",
    "Becomes<(match (G_SUB $d, $a, $b)), (apply (G_ADD $d, $d, $a))>": "cannot use the root",
    "Becomes<(match (G_ADD $x, $a, $b)), (apply (G_SUB $d, $a, $b))>": "defines the root",
    "Becomes<(match (G_ADD $d, $a, $b), (G_MUL $p, $a, "
    "$b)), (apply (G_SUB $d, $a, $b))>": r"does not use \$p",
    "Becomes<(match (G_ADD $d, $a, $b)), (apply (G_SUB $d, $a))>": "cannot be made with 1",
}


@functools.cache
def with_bad_records():
    text = "".join(f"def bad{number} : {record};\n" for number, record in enumerate(BAD))
    return tablegen.loads('include "AMDGPU.td"\n' + text, include_dirs=[DESCRIPTION_FOLDER])


@pytest.mark.parametrize(("number", "message"), list(enumerate(BAD.values())))
def test_malformed_records(number, message):
    records = with_bad_records()
    record, reader = records[f"bad{number}"], TreeReader(records)
    with pytest.raises(BadTree, match=message):
        if record.is_a("Pat"):
            _Patterns(records, reader, Freezer(), {}).add(record)
        else:
            _Rule(reader, record).frozen()


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (
            "\ndef : Pat<(i32 (sub $a, 7)), (V_ADD3_U32_e64 $a, 0, -7)> { let Predicates = [Before<GFX8>]; }",
            "on no GPU",
        ),
        (
            "def : Pat<(i32 (sub $a, 7)), (S_NOT_B32 $a)>;\ndef : Pat<(i32 (sub $x, 7)), (S_MOV_B32 $x)>;",
            "comes first",
        ),
    ],
)
def test_a_pattern_that_can_never_match_is_an_error_at_its_line(records, cause):
    with pytest.raises(wavesmith.DescriptionError, match=f"can never match: .*{cause}") as caught:
        build_tables(tablegen.loads('include "AMDGPU.td"\n' + records, include_dirs=[DESCRIPTION_FOLDER]))
    assert caught.value.location.line == 3
