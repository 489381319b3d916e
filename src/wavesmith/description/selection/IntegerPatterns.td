// Selection patterns for integers in VGPRs, and for moving values between lanes.

class Vector1<SDPatternOperator operator, string name> : Sources1<operator, i32, i32, E64<name>.ret>;
class Vector2<SDPatternOperator operator, string name> : Sources2<operator, i32, E64<name>.ret>;
class Vector3<SDPatternOperator operator, string name>
    : Pat<(i32 (operator i32:$a, i32:$b, i32:$c)), (E64<name>.ret $a, $b, $c)>;
// `outer(inner(a, b), c)`
class Fused<SDPatternOperator inner, SDPatternOperator outer, string name>
    : Pat<(i32 (outer (inner i32:$a, i32:$b), i32:$c)), (E64<name>.ret $a, $b, $c)>;
class Reversed<SDPatternOperator operator, ValueType type, string name>
    : Pat<(type (operator type:$a, i32:$b)), (E64<name>.ret $b, $a)>;
class Clamped<SDPatternOperator operator, string name>
    : Pat<(i32 (operator i32:$a, i32:$b)), (E64<name>.ret $a, $b, "clamp")>;

//===--- Arithmetic -------------------------------------------------------------------------===//

def : Vector2<add, "V_ADD_U32">;
def : Vector2<sub, "V_SUB_U32">;
let Predicates = [Before<GFX9>] in {
  def : Vector2<add, "V_ADD_CO_U32">;
  def : Vector2<sub, "V_SUB_CO_U32">;
}
def : Clamped<uaddsat, "V_ADD_U32">;
def : Clamped<usubsat, "V_SUB_U32">;
def : Clamped<saddsat, "V_ADD_I32">;
def : Clamped<ssubsat, "V_SUB_I32">;
let Predicates = [Between<GFX8, GFX9>] in {
  def : Clamped<uaddsat, "V_ADD_CO_U32">;
  def : Clamped<usubsat, "V_SUB_CO_U32">;
}
def : Pat<(i32 (abs i32:$a)), (V_MAX_I32_e64 (V_SUB_U32_e64 0, $a), $a)>;
let Predicates = [Before<GFX9>] in
def : Pat<(i32 (abs i32:$a)), (V_MAX_I32_e64 (V_SUB_CO_U32_e64 0, $a), $a)>;
foreach name = ["U32", "CO_U32", "F16", "F32"] in def : SwappedForm<"V_SUB_" # name, "V_SUBREV_" # name>;
def : SwappedForm<"V_SUBB_CO_U32", "V_SUBBREV_CO_U32">;

def : Fused<add, add, "V_ADD3_U32">;
def : Fused<shl, add, "V_LSHL_ADD_U32">;
def : Fused<add, shl, "V_ADD_LSHL_U32">;
def : Fused<xor, add, "V_XAD_U32">;
// A carry is a way to add a condition.
def : Pat<(i32 (add i32:$a, (select i1:$c, 1, 0))), (V_ADDC_CO_U32_e64 0, $a, $c)> { let AddedComplexity = 1; }

class VectorCarry<Instruction low, Instruction high>
    : CustomInstruction<"vector_carry", [low, high], [!cast<string>(low), !cast<string>(high)]>;
def : Pat<(i64 (add i64:$a, i64:$b)), (VectorCarry<V_ADD_CO_U32_e64, V_ADDC_CO_U32_e64> $a, $b)>;
def : Pat<(i64 (sub i64:$a, i64:$b)), (VectorCarry<V_SUB_CO_U32_e64, V_SUBB_CO_U32_e64> $a, $b)>;
def : Pat<(i64 (add not_literal:$a, not_literal:$b)), (V_LSHL_ADD_U64_e64 $a, 0, $b)>;
let FoldsShared = true in
def : Pat<(i64 (add (shl i64:$a, (i32 ImmIn<0, 4>:$n)), i64:$b)), (V_LSHL_ADD_U64_e64 $a, $n, $b)>;

def : Vector2<mul, "V_MUL_LO_U32">;
def : Vector2<mulhu, "V_MUL_HI_U32">;
def : Vector2<mulhs, "V_MUL_HI_I32">;
def : Vector2<AMDGPUmul_u24, "V_MUL_U32_U24">;
def : Vector2<AMDGPUmul_i24, "V_MUL_I32_I24">;
def : Vector2<AMDGPUmulhi_u24, "V_MUL_HI_U32_U24">;
def : Vector2<AMDGPUmulhi_i24, "V_MUL_HI_I32_I24">;
def : Fused<AMDGPUmul_u24, add, "V_MAD_U32_U24"> { let AddedComplexity = 1; }
def : Fused<AMDGPUmul_i24, add, "V_MAD_I32_I24"> { let AddedComplexity = 1; }
foreach n = 1...5 in
  def : Pat<(i32 (mul i32:$a, !add(!shl(1, n), 1))), (V_LSHL_ADD_U32_e64 $a, n, $a)>;

// On gfx11 these may read a source after they have begun to write.
let EarlyClobber = Between<GFX11, GFX1150> in {
  foreach signed = [false, true] in {
    defvar product = !if(signed, G_SMUL_WIDE, G_UMUL_WIDE);
    defvar mad = !if(signed, V_MAD_I64_I32_e64, V_MAD_U64_U32_e64);
    def : Pat<(product i32:$a, i32:$b), (mad $a, $b, 0)>;
    def : Pat<(i64 (add (product i32:$a, i32:$b), i64:$c)), (mad $a, $b, $c)> { let FoldsShared = true; }
  }
}

foreach kind = [["s", "I32"], ["u", "U32"]] in {
  defvar least = !cast<SDNode>(kind[0] # "min");
  defvar most = !cast<SDNode>(kind[0] # "max");
  def : Vector2<least, "V_MIN_" # kind[1]>;
  def : Vector2<most, "V_MAX_" # kind[1]>;
  def : Fused<least, least, "V_MIN3_" # kind[1]>;
  def : Fused<most, most, "V_MAX3_" # kind[1]>;
  def : Fused<least, most, "V_MINMAX_" # kind[1]>;
  def : Fused<most, least, "V_MAXMIN_" # kind[1]>;
}
def : Vector3<G_AMDGPU_SMED3, "V_MED3_I32">;
def : Vector3<G_AMDGPU_UMED3, "V_MED3_U32">;

//===--- Bits -------------------------------------------------------------------------------===//

def : Vector2<and, "V_AND_B32">;
def : Vector2<or, "V_OR_B32">;
def : Vector2<xor, "V_XOR_B32">;
def : Vector1<not, "V_NOT_B32">;
def : Pat<(i32 (not (xor i32:$a, i32:$b))), (V_XNOR_B32_e64 $a, $b)>;
def : Fused<or, or, "V_OR3_B32">;
def : Fused<xor, xor, "V_XOR3_B32">;
def : Fused<and, or, "V_AND_OR_B32">;
def : Fused<shl, or, "V_LSHL_OR_B32"> { let AddedComplexity = 1; }
def : Pat<(i32 (and i32:$a, (not i32:$b))), (V_BFI_B32_e64 $b, 0, $a)>;
def : Pat<(i32 (or (and i32:$m, i32:$a), (and (not i32:$m), i32:$b))), (V_BFI_B32_e64 $m, $a, $b)>;
def : Pat<(i32 (xor (and (xor i32:$a, i32:$b), i32:$m), i32:$b)), (V_BFI_B32_e64 $m, $a, $b)>;

def : Reversed<shl, i32, "V_LSHLREV_B32">;
def : Reversed<srl, i32, "V_LSHRREV_B32">;
def : Reversed<sra, i32, "V_ASHRREV_I32">;
def : Reversed<shl, i64, "V_LSHLREV_B64">;
def : Reversed<srl, i64, "V_LSHRREV_B64">;
def : Reversed<sra, i64, "V_ASHRREV_I64">;
def : ShiftPat<shl, i64, V_LSHL_B64_e64>;
def : ShiftPat<srl, i64, V_LSHR_B64_e64>;
def : ShiftPat<sra, i64, V_ASHR_I64_e64>;
def : Vector3<fshr, "V_ALIGNBIT_B32">;

def : Pat<(i32 (ctpop i32:$a)), (V_BCNT_U32_B32_e64 $a, 0)>;
def : Pat<(i32 (add (ctpop i32:$a), i32:$b)), (V_BCNT_U32_B32_e64 $a, $b)> { let AddedComplexity = 1; }
def : Vector1<bitreverse, "V_BFREV_B32">;
def : Vector1<AMDGPUffbh_u32, "V_FFBH_U32">;
def : Vector1<AMDGPUsffbh, "V_FFBH_I32">;
def : Vector1<AMDGPUffbl_b32, "V_FFBL_B32">;
def : Vector3<AMDGPUperm, "V_PERM_B32">;
def : Pat<(i32 (bswap i32:$a)), (V_PERM_B32_e64 0, $a, 0x00010203)>;
let Predicates = [Before<GFX8>] in
def : Pat<(i32 (bswap i32:$a)),
          (V_BFI_B32_e64 0x00ff00ff, (V_ALIGNBIT_B32_e64 $a, $a, 24), (V_ALIGNBIT_B32_e64 $a, $a, 8))>;

def : Vector3<AMDGPUubfe, "V_BFE_U32">;
def : Vector3<AMDGPUsbfe, "V_BFE_I32">;
def : Pat<(i32 (sext_inreg i32:$a, i32:$width)), (V_BFE_I32_e64 $a, 0, $width)>;
def : Pat<(i32 (unsigned_field i32:$a, (i32 imm:$offset), low_mask:$mask)),
          (V_BFE_U32_e64 $a, $offset, (CountOnes $mask))>;
def : Pat<(i32 (signed_field i32:$a, (i32 imm:$offset), imm:$width)), (V_BFE_I32_e64 $a, $offset, $width)>;

def : Pat<(G_PACK i16:$a, i16:$b), (V_PERM_B32_e64 $b, $a, 0x05040100)>;
let FoldsShared = true in {
  def : Pat<(G_PACK i16:$a, (high_half i32:$b)), (V_BFI_B32_e64 0xffff, $a, $b)>;
  def : Pat<(G_PACK (high_half i32:$a), i16:$b), (V_ALIGNBIT_B32_e64 $b, $a, 16)>;
  def : Pat<(G_PACK (i16 (high_half i32:$a)), (high_half i32:$b)), (V_PERM_B32_e64 $b, $a, 0x07060302)>;
}
let Predicates = [Before<GFX8>] in
def : Pat<(G_PACK i16:$a, i16:$b), (V_ALIGNBIT_B32_e64 $b, (V_LSHLREV_B32_e64 16, $a), 16)>;

//===--- Conditions -------------------------------------------------------------------------===//

foreach type = [i32, i64] in {
  defvar width = !mul(32, type.Dwords);
  foreach order = [["GT", "LT"], ["GE", "LE"], ["LT", "GT"], ["LE", "GE"]] in
    foreach kind = [["S", "_I"], ["U", "_U"]] in {
      defvar name = "V_CMP_" # order[0] # kind[1] # width;
      def : ComparePat<G_ICMP, "ICMP_" # kind[0] # order[0], type, name # "_e64">;
      def : SwappedForm<name, "V_CMP_" # order[1] # kind[1] # width>;
    }
  foreach condition = ["EQ", "NE"] in {
    defvar name = "V_CMP_" # condition # "_U" # width;
    def : ComparePat<G_ICMP, "ICMP_" # condition, type, name # "_e64">;
    def : SwappedForm<name, name>;
  }
}

def : Pat<(i32 (select i1:$c, (VOP3Mods i32:$a), (VOP3Mods i32:$b))), (V_CNDMASK_B32_e64 $b, $a, $c)>;

//===--- Pairs of 16 bits -------------------------------------------------------------------===//

class PackedPat<SDPatternOperator operator, Instruction instruction, string modifier = "">
    : Pat<(v2i16 (operator (VOP3PSelects v2i16:$a), (VOP3PSelects v2i16:$b))), (instruction $a, $b, modifier)>;
class PackedShift<SDPatternOperator operator, Instruction instruction>
    : Pat<(v2i16 (operator (VOP3PSelects v2i16:$a), (VOP3PSelects v2i16:$b))), (instruction $b, $a)>;

def : PackedPat<G_ADD, V_PK_ADD_U16>;
def : PackedPat<sub, V_PK_SUB_I16>;
def : PackedPat<mul, V_PK_MUL_LO_U16>;
def : PackedPat<smin, V_PK_MIN_I16>;
def : PackedPat<smax, V_PK_MAX_I16>;
def : PackedPat<umin, V_PK_MIN_U16>;
def : PackedPat<umax, V_PK_MAX_U16>;
def : PackedPat<uaddsat, V_PK_ADD_U16, "clamp">;
def : PackedPat<usubsat, V_PK_SUB_U16, "clamp">;
def : PackedPat<saddsat, V_PK_ADD_I16, "clamp">;
def : PackedPat<ssubsat, V_PK_SUB_I16, "clamp">;
def : PackedShift<shl, V_PK_LSHLREV_B16>;
def : PackedShift<srl, V_PK_LSHRREV_B16>;
def : PackedShift<sra, V_PK_ASHRREV_I16>;
def : Pat<(v2i16 (G_ADD (mul (VOP3PSelects v2i16:$a), (VOP3PSelects v2i16:$b)), (VOP3PSelects v2i16:$c))),
          (V_PK_MAD_U16 $a, $b, $c)>;

def : Vector2<AMDGPUcvt_pk_i16, "V_CVT_PK_I16_I32">;
def : Vector2<AMDGPUcvt_pk_u16, "V_CVT_PK_U16_U32">;

//===--- Intrinsics that are one instruction ------------------------------------------------===//

foreach pair = [["alignbyte", "V_ALIGNBYTE_B32"], ["lerp", "V_LERP_U8"], ["sad_u8", "V_SAD_U8"],
                ["sad_hi_u8", "V_SAD_HI_U8"], ["sad_u16", "V_SAD_U16"], ["msad_u8", "V_MSAD_U8"]] in {
  def int_amdgcn_#pair[0] : Intrinsic<i32, [i32, i32, i32]>;
  def : Vector3<!cast<Intrinsic>("int_amdgcn_" # pair[0]), pair[1]>;
}

foreach pair = [["sdot2", "V_DOT2_I32_I16"], ["udot2", "V_DOT2_U32_U16"], ["sdot4", "V_DOT4_I32_I8"],
                ["udot4", "V_DOT4_U32_U8"], ["sdot8", "V_DOT8_I32_I4"], ["udot8", "V_DOT8_U32_U4"]] in {
  def int_amdgcn_#pair[0] : Intrinsic<i32, [i32, i32, i32, i1]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # pair[0]) i32:$a, i32:$b, i32:$c, imm:$clamp),
            (!cast<Instruction>(pair[1]) $a, $b, $c, (Field<"clamp"> $clamp))>;
}
foreach pair = [["4", "V_DOT4_I32_IU8"], ["8", "V_DOT8_I32_IU4"]] in {
  defvar dot = !cast<Instruction>(pair[1]);
  def int_amdgcn_sudot#pair[0] : Intrinsic<i32, [i1, i32, i1, i32, i32, i1]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_sudot" # pair[0]) imm:$sa, i32:$a, imm:$sb, i32:$b, i32:$c, imm:$clamp),
            (dot $a, $b, $c, (BitList<"neg_lo"> $sa, $sb, 0), (Field<"clamp"> $clamp))>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_sdot" # pair[0]) i32:$a, i32:$b, i32:$c, imm:$clamp),
            (dot $a, $b, $c, "neg_lo:[1,1,0]", (Field<"clamp"> $clamp))>;
}

def int_amdgcn_bitop3 : Intrinsic<i32, [i32, i32, i32, i32]>;
def : Pat<(int_amdgcn_bitop3 i32:$a, i32:$b, i32:$c, imm:$table), (V_BITOP3_B32_e64 $a, $b, $c, (Field<"bitop3"> $table))>;

//===--- Across lanes -----------------------------------------------------------------------===//

let isDivergent = true in {
  def int_amdgcn_mbcnt_lo : Intrinsic<i32, [i32, i32]>;
  def int_amdgcn_mbcnt_hi : Intrinsic<i32, [i32, i32]>;
}
def : Vector2<int_amdgcn_mbcnt_lo, "V_MBCNT_LO_U32_B32">;
def : Vector2<int_amdgcn_mbcnt_hi, "V_MBCNT_HI_U32_B32">;

let isConvergent = true, readsOtherLanes = true in {
  def int_amdgcn_readlane : Intrinsic<i32, [i32, i32]> { let isUniform = true; }
  let isDivergent = true in {
    def int_amdgcn_writelane : Intrinsic<i32, [i32, i32, i32]>;
    def int_amdgcn_ds_swizzle : Intrinsic<i32, [i32, i32]>;
    def int_amdgcn_ds_permute : Intrinsic<i32, [i32, i32]>;
    def int_amdgcn_ds_bpermute : Intrinsic<i32, [i32, i32]>;
    def int_amdgcn_update_dpp : Intrinsic<i32, [i32, i32, i32, i32, i32, i1]>;
    def int_amdgcn_mov_dpp : Intrinsic<i32, [i32, i32, i32, i32, i1]>;
    def int_amdgcn_mov_dpp8 : Intrinsic<i32, [i32, i32]>;
    def int_amdgcn_permlane16 : Intrinsic<i32, [i32, i32, i32, i32, i1, i1]>;
    def int_amdgcn_permlanex16 : Intrinsic<i32, [i32, i32, i32, i32, i1, i1]>;
    def int_amdgcn_permlane64 : Intrinsic<i32, [i32]>;
  }
}

def : Pat<(EitherOf<[G_AMDGPU_READFIRSTLANE, G_AMDGPU_TO_SCALAR], 1> i32:$a),
          (CustomInstruction<"copy", [S_MOV_B32]> (FromFirstLane $a))>;
foreach suffix = ["_e32", "_e64"] in {
  defvar where = [!if(!eq(suffix, "_e32"), Before<GFX8>, GFX8)];
  defvar write = "V_WRITELANE_B32" # suffix;
  let Predicates = where in {
    def : Pat<(int_amdgcn_readlane i32:$a, i32:$lane),
              (!cast<Instruction>("V_READLANE_B32" # suffix) $a, (FromFirstLane $lane))>;
    def : Pat<(int_amdgcn_writelane i32:$a, i32:$lane, i32:$old),
              (CustomInstruction<"write_lane", [!cast<Instruction>(write)], [write]>
                  (FromFirstLane $a), (FromFirstLane $lane), $old)>;
  }
}
def : Pat<(int_amdgcn_ds_swizzle i32:$a, imm:$how), (DS_SWIZZLE_B32 $a, (Field<"offset"> $how))>;
def : Pat<(int_amdgcn_ds_permute i32:$lane, i32:$a), (DS_PERMUTE_B32 $lane, $a)>;
def : Pat<(int_amdgcn_ds_bpermute i32:$lane, i32:$a), (DS_BPERMUTE_B32 $lane, $a)>;
def : Pat<(int_amdgcn_permlane64 i32:$a), (V_PERMLANE64_B32_e32 $a)>;
foreach name = ["permlane16", "permlanex16"] in
  def : Pat<(!cast<Intrinsic>("int_amdgcn_" # name) i32:$old, i32:$a, i32:$low, i32:$high, imm:$fi, imm:$bound),
            (E64<"V_" # !toupper(name) # "_B32">.ret $a, (FromFirstLane $low), (FromFirstLane $high), (Tied $old),
                (BitList<"op_sel"> $fi, $bound))>;

foreach rows = ["16", "32"] in {
  defvar swap = "V_PERMLANE" # rows # "_SWAP_B32_e64";
  let isConvergent = true, readsOtherLanes = true, isDivergent = true in
  def int_amdgcn_permlane#rows#_swap : Intrinsic<i64, [i32, i32, i1, i1]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_permlane" # rows # "_swap") i32:$a, i32:$b, imm:$fi, imm:$bound),
            (CustomInstruction<"swap_lanes", [!cast<Instruction>(swap)], [swap]> $a, $b,
                (Field<"bound_ctrl"> $bound), (Field<"fi"> $fi))>;
}

defvar LaneControls = (V_MOV_B32_dpp (Field<"dpp_ctrl"> $how), (Field<"row_mask"> $rows), (Field<"bank_mask"> $banks),
                                     (Field<"bound_ctrl"> $bound));
def : Pat<(int_amdgcn_update_dpp i32:$old, i32:$a, imm:$how, imm:$rows, imm:$banks, imm:$bound),
          !con((V_MOV_B32_dpp $a, (Tied $old)), LaneControls)>;
// With every row and bank on, a lane that has no source is all that could keep the old value.
defvar ZeroingMove = (V_MOV_B32_dpp $a, (Field<"dpp_ctrl"> $how), (Field<"row_mask"> 15), (Field<"bank_mask"> 15),
                                    (Field<"bound_ctrl"> 1));
def : Pat<(int_amdgcn_update_dpp i32:$old, i32:$a, imm:$how, 15, 15, 1), ZeroingMove>;
def : Pat<(int_amdgcn_update_dpp 0, i32:$a, imm:$how, 15, 15, 0), ZeroingMove>;
def : Pat<(int_amdgcn_mov_dpp i32:$a, imm:$how, imm:$rows, imm:$banks, imm:$bound),
          !con((V_MOV_B32_dpp $a, (Tied $a)), LaneControls)>;
def : Pat<(int_amdgcn_mov_dpp8 i32:$a, imm:$lanes), (V_MOV_B32_dpp8 $a, (Field<"dpp8"> $lanes))>;
