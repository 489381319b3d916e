"""clang's output is the independent answer: it has every wait and all the spacing that the code needs."""

import re

import pytest

import wavesmith
from tests import kernels
from tests.analysis import mutation, random_kernels, witness
from wavesmith.analysis import insert_waits

_ADDED = ("s_wait", *mutation.SPACING)


@pytest.mark.parametrize("level", ["O0", "O2"])
@pytest.mark.parametrize("gpu", kernels.GPUS)
def test_the_suite_is_clean_and_removals_are_found(gpu, level):
    report = wavesmith.check(kernels.build(gpu, *kernels.cases(gpu), level=level, output="assembly"))
    assert report.instructions > 10_000
    assert not report, str(report)
    tally = mutation.outcomes(mutation.suite(gpu, level), 100)
    assert tally["found"] >= 60
    assert tally["missed"] <= 1


@pytest.mark.parametrize(("gpu", "wave64"), [("gfx1010", False), ("gfx1100", True), ("gfx1250", False)])
def test_linked_objects_for_other_gpus_and_modes_are_clean(gpu, wave64):
    cases = [case for case in kernels.cases(gpu) if "wmma" not in case.name][::2]
    report = wavesmith.check(kernels.build(gpu, *cases, wave64=wave64))
    assert report.functions >= len(cases)
    assert not report, str(report)


@pytest.mark.parametrize("gpu", ["gfx803", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1100", "gfx1201"])
def test_random_kernels_are_clean_and_their_spacing_is_all_needed(gpu):
    functions = list(mutation.functions_in(random_kernels.assembly(gpu, range(8)), gpu))
    assert [each.name for each in functions if each.check()] == []
    tally = mutation.outcomes(functions, 60)
    assert tally["found"] >= 40
    assert tally["missed"] <= 1


@pytest.mark.parametrize("gpu", kernels.GPUS)
def test_insertion_is_safe_and_no_longer_than_llvms(gpu):
    target = wavesmith.target(gpu)
    ours = theirs = 0
    for function in mutation.suite(gpu, "O2"):
        if not function.lines or any(re.match("s_(set|swap)pc", line) for line in function.lines):
            continue
        bare = [line for line in function.lines if not line.startswith((*_ADDED, "s_delay_alu", "s_clause"))]
        lines = insert_waits(target, bare)
        assert [line for line in lines if not line.startswith(_ADDED)] == bare
        assert not witness.races(witness.from_assembly(lines), target.version[0]), function.name
        assert not function.check(lines, strict=True)
        ours += len(lines) - len(bare)
        theirs += sum(line.startswith(_ADDED) for line in function.lines)
    assert 0.8 * theirs < ours < 1.02 * theirs
