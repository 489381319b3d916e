"""The evaluator prints what llvm-tblgen-22 prints, and refuses what it refuses, at the same line."""

import re
import subprocess
from pathlib import Path

import pytest

from tests.references import llvm_tool, missing, shared
from tests.tablegen import oracle, random_programs

_, *_PIECES = re.split(
    r"^//--- (.*)\n", Path(__file__).with_name("corners.td").read_text(), flags=re.MULTILINE
)
CORNERS = dict(zip(_PIECES[::2], _PIECES[1::2], strict=True))
PARTS = 8


def assert_agreement(cases):
    """Each case is the arguments of `oracle.compare`. Returns how many LLVM accepted."""
    verdicts = {str(case): oracle.compare(*case) for case in cases}
    assert {case: each.difference for case, each in verdicts.items() if each.difference} == {}
    return sum(each.outcome == "accepted" for each in verdicts.values())


def written(folder, name, text):
    path = folder / f"{name}.td"
    path.write_text(text)
    return path


@pytest.mark.parametrize("name", CORNERS)
def test_corner(name, tmp_path):
    outcome, difference = oracle.compare(written(tmp_path, "corner", CORNERS[name]))
    assert outcome != "crashed"
    assert difference == ""


def test_shared_language_tests():
    folder = shared("conformance/tablegen")
    cases = [(path, [folder], macros) for path in folder.glob("*.td") for macros in oracle.macro_sets(path)]
    assert assert_agreement(cases) > 100


@pytest.mark.parametrize("part", range(PARTS))
def test_installed_llvm_and_mlir_files(part):
    answer = subprocess.run(
        [llvm_tool("llvm-config"), "--includedir"], capture_output=True, text=True, check=True
    )
    include = Path(answer.stdout.strip())
    if not (include / "mlir/IR/OpBase.td").exists() or not (include / "llvm/IR/Intrinsics.td").exists():
        missing("llvm-22-dev and libmlir-22-dev are not installed")
    paths = sorted(path for project in ("llvm", "mlir") for path in (include / project).rglob("*.td"))
    assert assert_agreement([(path, [include, path.parent]) for path in paths[part::PARTS]]) > 30


def test_random_programs(tmp_path):
    paths = [written(tmp_path, seed, random_programs.program(seed)) for seed in range(400)]
    assert assert_agreement([(path,) for path in paths]) > 350
