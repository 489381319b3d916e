"""The differences from LLVM that docs/differences.md explains, so that a comparison can leave them out."""

import re

# We refuse, with this in the message, what LLVM accepts by dropping or cutting a part of it.
LLVM_LOSES_SOMETHING = re.compile(
    r"""does\ not\ fit\ this\ operand's\ field      # src_scc in seven bits
      | is\ -?\d+\ to\ \d+\ here                    # a number that is cut to the field's width
      | expected\ an\ integer,\ not\ a\ floating    # a float's low bits, which are zero
      | is\ too\ (large|small)\ for\ an             # made infinite, or zero
      | is\ not\ an\ inline\ constant               # a literal in a format that has none
      | elements\ here,\ not                        # op_sel beyond the operands
      | `(exec|null)`\ cannot\ be\ used\ here       # read as `off`
      | VGPRs,\ not\ `off`                          # read as v0
      | of\ `op_sel`\ must\ be\ 0
      | `lit64`\ needs\ a\ 64-bit\ operand
      | one\ literal,\ and\ (?P<one>`\w+`)\ and\ (?P=one)\ are    # in two widths
      | an\ instruction\ has\ one\ literal,\ and\ .*lit\(
      | is\ a\ symbol,\ and\ none\ is\ defined
      | not\ `TH_ATOMIC_RETURN`                     # with no register to return to
      | `dlc`\ exists\ on
      | does\ not\ fit\ this\ \d+-bit\ operand
      | cannot\ be\ given\ `(sext|\|)
      | expected\ (`m0`|an\ SGPR,\ not\ `[-\d])  # read as a register's code
      | GPRs[^,]*(,[^,]*)?,\ not\ `(src_|null)       # state as a matrix
      | `src_lds_direct`\ exists\ on
    """,
    re.VERBOSE,
)

# Texts for which the answers may differ in any way: (GPUs, text).
OWN_READING = [
    # LLVM forgets `lit` under a modifier, and does not read it on some operands that it prints it for.
    ("", r"(\||neg\()lit(64)?\(|^v_(pk_fmac_f16|cvt_pk_f32_[bf][pf]8).*lit\("),
    # LLVM gives VOP3 a 64-bit literal, which that format does not have.
    ("gfx125", r"^v_.*lit\("),
    # In DPP, LLVM takes a register of any width.
    ("gfx9[045][a02]|gfx9-4|gfx125", r"_dpp|dpp8|row_|quad_perm", r"expected \d registers? here"),
    # LLVM puts a float's 32 bits where the instruction reads 16.
    ("", r"^s_\w+_f16\w* .*\d\.\d|^s_\w+_f16\w* .*\de-?\d"),
    ("", r"^s_setreg_imm32.*(\d\.\d|\de-?\d)"),
    # LLVM works a modifier into one half of a packed constant.
    ("", r"^v_(dot2\w*c_|pk_fmac).*(neg\(|abs\(|\|)-?\d"),
    # LLVM drops the modifier.
    ("gfx9", r"^buffer_(wbl2|inv).* nt"),
    ("gfx9", r"sext\(-?\d.*(mul|div):"),
    ("gfx9", r"^v_pk_fmac_f16.*op_sel"),
    # LLVM prints these literals as if they were inline constants.
    ("gfx125", r"^v_cvt_pk_[bf][pf]8_f16 \S+ -?\d"),
    # LLVM prints a float's constant with a double's digits.
    ("gfx1[12]", r"^v_wmma.*0\.15915494"),
    # LLVM drops `sc1` from these atomics, or refuses them, when the data is in AGPRs.
    ("gfx9[045][a02]|gfx9-4", r"^(global|flat)_atomic_\w+_f(16|32|64) a.*(sc0|glc)"),
    # LLVM works `neg` into a constant of some operations, where we use VOPD3's bit for it.
    ("gfx125", r"^v_dual.*neg\("),
    # LLVM checks the wrong operands for bank conflicts.
    ("gfx125", r"v_dual_dot2acc"),
]

# We accept what LLVM refuses, though the hardware has it and LLVM prints it.
LLVM_DOES_NOT_READ = [
    ("gfx[67]", r"^v_cvt_f32_f16"),
    ("", r"^image_gather4.* tfe .*d16"),
    ("", r"(_[iub]16|ldexp_f16|alignbyte).*0\.15915494"),
    ("gfx1251", r"_f64.*0x3ff00000.*row_share"),
    ("", r"_bf16.*\de-?\d"),
    ("", r"^v_ldexp_f16.*(sext\(-?\d|0x3c00)"),
    ("gfx1[12]", r"16.*op_sel|^v_mov_b16"),
]


def is_deliberate(gpu, text, ours, theirs):
    """`ours` and `theirs` are bytes, or the reason for a refusal."""
    refusal = ours if isinstance(ours, str) else ""
    if LLVM_LOSES_SOMETHING.search(refusal):
        return True
    rules = OWN_READING + (LLVM_DOES_NOT_READ if isinstance(theirs, str) else [])
    return any(all(map(re.search, rule, (gpu, text, refusal))) for rule in rules)
