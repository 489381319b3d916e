import wavesmith


def decoded(gpu, text):
    gpu = wavesmith.target(gpu)
    return gpu.decode(gpu.encode(text))


def test_operands_and_modifiers():
    found = decoded("gfx1030", "v_fma_f32 v0, -|v1|, 0x40490fdb, s2 clamp")
    assert (found.mnemonic, found.operation, found.format, found.size) == (
        "v_fma_f32",
        "V_FMA_F32_e64",
        "VOP3",
        12,
    )
    assert list(map(str, found.operands)) == ["v0", "-|v1|", "0x40490fdb", "s2"]
    result, first, second, third = found.operands
    assert (result.is_result, first.is_result) == (True, False)
    assert (first.neg, first.abs, first.register.index) == (True, True, 1)
    assert (second.value, found.literal, third.register.file) == (0x40490FDB, 0x40490FDB, "s")
    assert {name: each.value for name, each in found.modifiers.items()} == {"clamp": 1, "omod": 0}


def test_constants_have_the_bits_that_the_instruction_reads():
    assert decoded("gfx900", "v_add_f16 v0, 1.0, v1")["src0"].value == 0x3C00
    assert decoded("gfx900", "v_rcp_f64 v[0:1], 2.5")["src0"].value == 0x4004_0000_0000_0000
    assert decoded("gfx900", "global_load_dword v0, v[0:1], off offset:-8")["offset"].value == -8


def test_implicit_registers_flags_and_branches():
    branch = decoded("gfx900", "s_cbranch_scc1 -3")
    assert (branch.branch_offset, branch.uses) == (-12, {"scc"})
    assert "isBranch" in branch.flags
    assert decoded("gfx900", "s_add_u32 s0, s1, s2").defs == {"scc"}
    assert {"mayLoad", "mayStore", "isAtomic"} <= decoded("gfx900", "global_atomic_add v[0:1], v2, off").flags


def test_the_halves_of_a_dual_instruction():
    found = decoded("gfx1100", "v_dual_mov_b32 v0, 1 :: v_dual_add_f32 v3, v5, v7")
    assert [found[name].text for name in ("vdstX", "src0X", "vdstY", "src1Y")] == ["v0", "1", "v3", "v7"]


def test_a_64_bit_literal_on_a_narrower_operand_is_part_of_the_instruction():
    found = wavesmith.target("gfx1250").decode(bytes.fromhex("fe 3c 06 7e 44 33 22 11 88 77 66 55"))
    assert (str(found), found.size) == ("v_tanh_f32_e32 v3, lit64(0x5566778811223344)", 12)


def test_an_opcode_that_differs_by_family():
    text = "image_gather4h v[8:11], v[4:5], s[16:23], s[24:27] dmask:0x2"
    assert wavesmith.target("gfx900").encode(text) == bytes.fromhex("00 02 08 f1 04 08 c4 00")
