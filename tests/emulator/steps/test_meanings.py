"""The description's table of meanings, against its instructions."""

import numpy as np
import pytest

import wavesmith
from tests.emulator.snippets import Snippet, kernel_source, samples
from tests.references import rocrand
from tools.emulator_coverage import GPUS, refusals


def test_every_name_in_a_meaning_is_some_instruction():
    gpus = [wavesmith.target(name) for name in ["gfx600", *GPUS]]
    known = {gpu.forms.row(number).mnemonic for gpu in gpus for number in gpu.tables.form_numbers()}
    for row in gpus[0].tables.rows("Meaning", everywhere=True):
        patterns = row["Mnemonics"] + row["PackedMnemonics"]
        assert {each.replace("*", type) for each in patterns for type in row["Types"]} & known, patterns


@pytest.mark.parametrize("name", ["gfx700", "gfx950", "gfx1030", "gfx1250"])
def test_every_meaning_runs_or_stops_with_a_message(name):
    gpu, seen, ran = wavesmith.target(name), set(), 0
    random = np.random.default_rng(0)
    for row, text in samples(gpu):
        if row.mnemonic in seen or ("isCompare" in row.flags and "_lt_" not in text):
            continue
        try:
            snippet = Snippet(name, text, directives={"group_segment_fixed_size": 256, "next_free_vgpr": 256})
        except wavesmith.AssemblyError:
            continue
        seen.add(row.mnemonic)
        snippet.state[:] = random.integers(0, 1 << 32, snippet.state.shape) * ("mayLoad" not in row.flags)
        try:
            snippet.kernel.run(snippet.state, None, threads=snippet.lanes, max_steps=2000)
            ran += 1
        except wavesmith.EmulationError as error:
            assert error.kernel == "k"
    assert ran > 0.6 * len(seen) > 200


def test_a_user_s_instruction_takes_a_meaning_without_python(tmp_path):
    extra = tmp_path / "extra.td"
    extra.write_text(
        """defm V_MUL_XOR_U32 : VOP3<I32_I32_I32_I32, Op<gfx11=0x3f0>>;
        def : OfThree<["multiply", "bit_xor"], ["u32"], ["v_mul_xor_*"]>;"""
    )
    source = kernel_source("gfx1100", "v_mul_xor_u32 v1, v0, 3, 1\ns_endpgm")
    steps = []
    wavesmith.assemble(source, "gfx1100", description=extra).kernels["k"].run(threads=32, trace=steps.append)
    assert steps[0].written["v1"].tolist() == [3 * lane ^ 1 for lane in range(32)]


def test_a_wrong_meaning_is_named(tmp_path):
    extra = tmp_path / "extra.td"
    extra.write_text(
        """def : OfThree<["multiply", "bit_xor"], ["u32"], ["v_and_b32"]>;
        def : OfTwo<["xor"], ["u32"], ["v_xor_b32"]>;"""
    )
    for name, message in ("v_and_b32", "it has 2 sources"), ("v_xor_b32", "did you mean `bit_xor`"):
        source = kernel_source("gfx1100", f"{name} v1, v0, v0")
        with pytest.raises(wavesmith.WavesmithError, match=f"meaning of `{name}`: .*{message}"):
            wavesmith.assemble(source, "gfx1100", description=extra).kernels["k"].run(threads=32)


def test_all_of_rocrand_is_emulated():
    code = wavesmith.load(rocrand(), "gfx90a:xnack-")
    assert not refusals(
        code.gpu, {bytes(each) for kernel in code.kernel_entries for _, each in kernel.instructions()}
    )
