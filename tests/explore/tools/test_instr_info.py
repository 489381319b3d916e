"""`tblgen --gen-instr-info`."""

import json
import re
import subprocess

import pytest

from tests.explore.installed import TARGET, include_dir
from tests.explore.instr_info import parts
from tests.references import llvm_tool
from wavesmith import DescriptionError, explore
from wavesmith.explore.tools.instr_info.printing import cpp_lines, json_lines


def compile_with(table, assertions, folder):
    (folder / "table.inc").write_text("".join(cpp_lines(table)))
    (folder / "main.cpp").write_text(f'#include "table.inc"\nusing namespace wavesmith;\n{assertions}')
    options = ["-std=c++17", "-fsyntax-only", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([llvm_tool("clang++"), *options, folder / "main.cpp"], check=True)


def test_rows_are_llvms(target):
    command = [llvm_tool("llvm-tblgen"), TARGET, f"-I{include_dir()}", "--gen-instr-info"]
    texts = subprocess.check_output(command, text=True), "".join(cpp_lines(explore.instruction_table(target)))
    # LLVM 22 spells the offsets and the comments otherwise than LLVM 21.
    theirs, ours = [parts(re.sub(r"\w+Base \+ |(?<=ULL },  // ).*", "", text)) for text in texts]
    assert len(theirs["descriptors"]) > 300
    for part in theirs:
        assert ours[part] == theirs[part] != set(), part


def test_the_include_answers_in_cpp(target, tmp_path):
    assertions = """
        using namespace ToyInstrInfo;
        static_assert(Toy::getReal(Toy::ADD_P) == Toy::ADD && Toy::getReal(Toy::LOAD) == -1);
        static_assert(Descs[Toy::LOAD].Flags >> wavesmith::MCID::MayLoad & 1);
        static_assert(ImplicitOps[Descs[Toy::ADD].ImplicitOffset] == Toy::FLAGS);
        static_assert(OperandInfos[Descs[Toy::ACC].OpInfoOffset + 2].Constraints == MCOI_TIED_TO(0));
    """
    compile_with(explore.instruction_table(target), assertions, tmp_path)


def test_our_description(description, tmp_path):
    table = explore.instruction_table(description)
    assert {"V_PK_ADD_I16_vi", "V_PK_ADD_I16_gfx10"} <= set(table.pseudo_to_real["V_PK_ADD_I16"])
    compile_with(
        table,
        "static_assert(AMDGPUInstrInfo::Descs[AMDGPUInstrInfo::AMDGPU::S_ADD_U32_vi].Size == 4);",
        tmp_path,
    )


def test_json_and_the_cache_give_the_same_table(target):
    table = explore.instruction_table(target)
    assert explore.instruction_table(explore.load(TARGET, [include_dir()])) == table
    document = json.loads("".join(json_lines(table)))
    (pseudo,) = [each for each in document["instructions"] if each["name"] == "ADD_P"]
    assert (pseudo["ts_flags"], pseudo["num_defs"], pseudo["flags"][0]) == (0x8000000000000005, 1, "Pseudo")
    assert len(document["operand_lists"][str(pseudo["operand_list"])]) == pseudo["num_operands"] == 3
    assert document["pseudo_to_real"] == {"ADD_P": ["ADD"]}


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ("def A : Instruction<(ins R:$a, R:$a)>;", r"two operands are named \$a"),
        ("def A : Instruction<(ins 1:$a)>;", "1 cannot be an operand"),
        ('def A : Instruction<(ins R:$a), "$a = $b">;', r"names \$b"),
        ('def "a; b" : Instruction<(ins)>;', "cannot be a name in C"),
        ("", "is an Instruction"),
    ],
)
def test_bad_instructions_are_refused(tree_of, record, message):
    tree = tree_of(
        'def ins; class Operand; def R : Operand; class Instruction<dag i, string c = ""> '
        f"{{ dag OutOperandList = (ins); dag InOperandList = i; string Constraints = c; }} {record}"
    )
    with pytest.raises(DescriptionError, match=message):
        list(cpp_lines(explore.instruction_table(tree)))
