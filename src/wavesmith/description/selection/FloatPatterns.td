// Selection patterns for floating point in VGPRs, and for the matrix cores.

class Float1<SDPatternOperator operator, ValueType result, ValueType source, string name>
    : Pat<(result (operator (VOP3Mods source:$a))), (E64<name>.ret $a)>;
class Float2<SDPatternOperator operator, ValueType type, string name, ValueType result = type>
    : Pat<(result (operator (VOP3Mods type:$a), (VOP3Mods type:$b))), (E64<name>.ret $a, $b)>;
class Float3<SDPatternOperator operator, ValueType type, string name>
    : Pat<(type (operator (VOP3Mods type:$a), (VOP3Mods type:$b), (VOP3Mods type:$c))), (E64<name>.ret $a, $b, $c)>;

foreach type = [f16, f32, f64] in {
  defvar T = "_" # !toupper(!cast<string>(type));
  def : Float2<fadd, type, "V_ADD" # T>;
  def : Float2<fmul, type, "V_MUL" # T>;
  def : Float3<fma, type, "V_FMA" # T>;
  def : Float2<fminnum, type, "V_MIN" # T>;
  def : Float2<fmaxnum, type, "V_MAX" # T>;
  def : Float2<fminimum, type, "V_MINIMUM" # T>;
  def : Float2<fmaximum, type, "V_MAXIMUM" # T>;
  def : Float1<ffloor, type, type, "V_FLOOR" # T>;
  def : Float1<fceil, type, type, "V_CEIL" # T>;
  def : Float1<ftrunc, type, type, "V_TRUNC" # T>;
  def : Float1<frint, type, type, "V_RNDNE" # T>;
  def : Float1<AMDGPUfract, type, type, "V_FRACT" # T>;
  def : Float1<AMDGPUrcp, type, type, "V_RCP" # T>;
  def : Float1<AMDGPUrsq, type, type, "V_RSQ" # T>;
  def : Float1<G_AMDGPU_SQRT, type, type, "V_SQRT" # T>;
  def : Float1<G_FREXP_MANTISSA, type, type, "V_FREXP_MANT" # T>;
  def : Float3<AMDGPUdiv_fixup, type, "V_DIV_FIXUP" # T>;
  def : Pat<(AMDGPUclass (VOP3Mods type:$a), i32:$classes), (E64<"V_CMP_CLASS" # T>.ret $a, $classes)>;

  // Before gfx9, the maximum leaves denormals as they are in every mode.
  def : Pat<(type (fcanonicalize (VOP3Mods type:$a))), (E64<"V_MUL" # T>.ret FPImm<"1.0">, $a)>;
  def : Pat<(type (G_AMDGPU_CLAMP (VOP3Mods type:$a))), (E64<"V_MAX" # T>.ret $a, $a, "clamp")>;
  foreach pair = [["fadd", "V_ADD"], ["fmul", "V_MUL"]] in
    def : Pat<(type (G_AMDGPU_CLAMP (!cast<SDNode>(pair[0]) (VOP3Mods type:$a), (VOP3Mods type:$b)))),
              (E64<pair[1] # T>.ret $a, $b, "clamp")>;
  def : Pat<(type (G_AMDGPU_CLAMP (fma (VOP3Mods type:$a), (VOP3Mods type:$b), (VOP3Mods type:$c)))),
            (E64<"V_FMA" # T>.ret $a, $b, $c, "clamp")>;

  foreach condition = FloatPredicates in {
    defvar name = "V_CMP_" # condition[1] # T;
    def : Pat<(G_FCMP !cast<CondCode>("FCMP_" # condition[0]), (VOP3Mods type:$a), (VOP3Mods type:$b)),
              (E64<name>.ret $a, $b)>;
    def : SwappedForm<name, "V_CMP_" # condition[2] # T>;
  }

  if !ne(type, f64) then {
    def : Float2<fsub, type, "V_SUB" # T>;
    def : Float1<AMDGPUsin, type, type, "V_SIN" # T>;
    def : Float1<AMDGPUcos, type, type, "V_COS" # T>;
    def : Float1<G_AMDGPU_EXP2, type, type, "V_EXP" # T>;
    def : Float1<G_AMDGPU_LOG2, type, type, "V_LOG" # T>;
    def : Float3<AMDGPUfmed3, type, "V_MED3" # T>;
    def : Float3<AMDGPUfmad_ftz, type, "V_MAD" # T>;
    foreach pair = [["fminnum", "V_MIN3"], ["fmaxnum", "V_MAX3"]] in {
      defvar extreme = !cast<SDNode>(pair[0]);
      def : Pat<(type (extreme (extreme (VOP3Mods type:$a), (VOP3Mods type:$b)), (VOP3Mods type:$c))),
                (E64<pair[1] # T>.ret $a, $b, $c)>;
    }
  }

  if !ne(type, f16) then {
    def : Pat<(type (AMDGPUldexp (VOP3Mods type:$a), i32:$n)), (E64<"V_LDEXP" # T>.ret $a, $n)>;
    def : Float1<G_FREXP_EXPONENT, i32, type, "V_FREXP_EXP_I32" # T>;
    def : Float1<AMDGPUrsq_clamp, type, type, "V_RSQ_CLAMP" # T>;
    def : Float1<fp_to_sint, i32, type, "V_CVT_I32" # T>;
    def : Float1<fp_to_uint, i32, type, "V_CVT_U32" # T>;
    def : Float1<G_FPTOSI_SAT, i32, type, "V_CVT_I32" # T>;
    def : Float1<G_FPTOUI_SAT, i32, type, "V_CVT_U32" # T>;
    def : Sources1<sint_to_fp, type, i32, E64<"V_CVT" # T # "_I32">.ret>;
    def : Sources1<uint_to_fp, type, i32, E64<"V_CVT" # T # "_U32">.ret>;
    def : Pat<(type (G_AMDGPU_DIV_SCALE type:$a, type:$b, type:$c)), (E64<"V_DIV_SCALE" # T>.ret $a, $b, $c)>;
    def : Pat<(type (AMDGPUdiv_fmas (VOP3Mods type:$a), (VOP3Mods type:$b), (VOP3Mods type:$c), i1:$scaled)),
              (E64<"V_DIV_FMAS" # T>.ret $a, $b, $c, (InVCC $scaled))>;
  }
}

def : Pat<(f64 (fsub (VOP3Mods f64:$a), (VOP3Mods f64:$b))), (V_ADD_F64_e64 $a, (Negated $b))>;
def : Float3<fma, f16, "V_FMA_LEGACY_F16"> { let Predicates = [Before<GFX9>]; }
def : Float3<AMDGPUdiv_fixup, f16, "V_DIV_FIXUP_LEGACY_F16"> { let Predicates = [Before<GFX9>]; }
def : Float1<G_AMDGPU_RCP_IFLAG, f32, f32, "V_RCP_IFLAG_F32">;
def : Float1<AMDGPUrcp_legacy, f32, f32, "V_RCP_LEGACY_F32">;
def : Float2<AMDGPUfmul_legacy, f32, "V_MUL_LEGACY_F32">;
def : Float2<AMDGPUfmul_legacy, f32, "V_MUL_LEGACY_F32_gfx90a">;
def : Float2<G_AMDGPU_FMIN_LEGACY, f32, "V_MIN_LEGACY_F32">;
def : Float2<G_AMDGPU_FMAX_LEGACY, f32, "V_MAX_LEGACY_F32">;
def : Pat<(G_AMDGPU_DIV_REFINE f32:$numerator, f32:$denominator, f32:$reciprocal, i1:$scaled),
          (CustomInstruction<"refine_quotient", [V_DIV_FMAS_F32_e64]> $numerator, $denominator, $reciprocal, $scaled)>;

foreach name = ["cubeid", "cubesc", "cubetc", "cubema"] in {
  def int_amdgcn_#name : Intrinsic<f32, [f32, f32, f32]>;
  def : Float3<!cast<Intrinsic>("int_amdgcn_" # name), f32, "V_" # !toupper(name) # "_F32">;
}

def int_amdgcn_cvt_pk_u8_f32 : Intrinsic<i32, [f32, i32, i32]>;
def : Pat<(int_amdgcn_cvt_pk_u8_f32 (VOP3Mods f32:$a), i32:$byte, i32:$old), (V_CVT_PK_U8_F32_e64 $a, $byte, $old)>;
def int_amdgcn_trig_preop : Intrinsic<f64, [f64, i32]>;
def : Pat<(int_amdgcn_trig_preop (VOP3Mods f64:$a), i32:$n), (V_TRIG_PREOP_F64_e64 $a, $n)>;

// Where its result and third source are one register, `long` has the shorter spelling `short`.
class AccumulatingForm<string long, string short> : TableRow<"AccumulatingForm"> {
  string Long = long # "_e64";
  string Short = short # "_e32";
}
def : AccumulatingForm<"V_FMA_F32", "V_FMAC_F32">;
def : AccumulatingForm<"V_FMA_F64", "V_FMAC_F64">;
def : AccumulatingForm<"V_MAD_F32", "V_MAC_F32">;

// The instruction as a half of a dual one.
class DualForm<string single, string name> : TableRow<"DualForm"> {
  string Single = single;
  list<string> Halves = ["V_DUAL_" # name # "_X", "V_DUAL_" # name # "_Y"];
}
foreach name = ["MUL_F32", "ADD_F32", "SUB_F32", "SUBREV_F32", "MAX_F32", "MIN_F32", "LSHLREV_B32", "AND_B32"] in
  def : DualForm<"V_" # name # "_e64", name>;
foreach name = ["MOV_B32", "FMAC_F32"] in def : DualForm<"V_" # name # "_e32", name>;
def : DualForm<"V_ADD_U32_e64", "ADD_NC_U32">;

//===--- Signs ------------------------------------------------------------------------------===//

foreach type = [f16, f32] in {
  defvar sign = !if(type.IsHalf, 0x8000, 0x80000000);
  def : Pat<(type (fneg type:$a)), (V_XOR_B32_e64 sign, $a)>;
  def : Pat<(type (fabs type:$a)), (V_AND_B32_e64 !sub(sign, 1), $a)>;
  def : Pat<(type (fneg (fabs type:$a))), (V_OR_B32_e64 sign, $a)>;
  def : Pat<(type (fcopysign type:$a, type:$b)), (V_BFI_B32_e64 !sub(sign, 1), $a, $b)>;
}
def : Pat<(f64 (fneg f64:$a)), (REG_SEQUENCE (Lo $a), (V_XOR_B32_e64 0x80000000, (Hi $a)))>;
def : Pat<(f64 (fabs f64:$a)), (REG_SEQUENCE (Lo $a), (V_AND_B32_e64 0x7fffffff, (Hi $a)))>;
def : Pat<(f64 (fcopysign f64:$a, f64:$b)), (REG_SEQUENCE (Lo $a), (V_BFI_B32_e64 0x7fffffff, (Hi $a), (Hi $b)))>;
def : Pat<(v2f16 (fneg v2f16:$a)), (V_XOR_B32_e64 0x80008000, $a)>;
def : Pat<(v2f16 (fabs v2f16:$a)), (V_AND_B32_e64 0x7fff7fff, $a)>;

//===--- Conversions ------------------------------------------------------------------------===//

def : Float1<fpextend, f32, f16, "V_CVT_F32_F16">;
let FoldsShared = true in
def : Pat<(f32 (fpextend (f16 (high_half i32:$a)))), (V_CVT_F32_F16_sdwa $a, "dst_unused:UNUSED_PAD src0_sel:WORD_1")>;
def : Float1<fpextend, f64, f32, "V_CVT_F64_F32">;
def : Float1<fpround, f16, f32, "V_CVT_F16_F32">;
def : Float1<fpround, f32, f64, "V_CVT_F32_F64">;
def : Pat<(G_FPTRUNC_BF16 (VOP3Mods f32:$a)), (V_CVT_PK_BF16_F32_e64 $a, 0)>;
def : Pat<(G_PACK (G_FPTRUNC_BF16 (VOP3Mods f32:$a)), (G_FPTRUNC_BF16 (VOP3Mods f32:$b))),
          (V_CVT_PK_BF16_F32_e64 $a, $b)>;
foreach byte = 0...3 in
  def : Sources1<!cast<GenericInstruction>("G_AMDGPU_CVT_F32_UBYTE" # byte), f32, i32,
                 E64<"V_CVT_F32_UBYTE" # byte>.ret>;
def : Float2<AMDGPUcvt_pkrtz, f32, "V_CVT_PKRTZ_F16_F32", i32>;
def : Float2<AMDGPUcvt_pknorm_i16, f32, "V_CVT_PKNORM_I16_F32", i32>;
def : Float2<AMDGPUcvt_pknorm_u16, f32, "V_CVT_PKNORM_U16_F32", i32>;

// A byte or a half that is not the lowest is shifted down first, which every GPU with these can do.
foreach format = ["fp8", "bf8"] in {
  defvar F = !toupper(format);
  def int_amdgcn_cvt_f32_#format : Intrinsic<f32, [i32, i32]>;
  def int_amdgcn_cvt_pk_f32_#format : Intrinsic<i64, [i32, i1]>;
  def int_amdgcn_cvt_pk_#format#_f32 : Intrinsic<i32, [f32, f32, i32, i1]>;
  foreach name = ["f32_", "pk_f32_"] in {
    defvar intrinsic = !cast<Intrinsic>("int_amdgcn_cvt_" # name # format);
    defvar convert = E64<"V_CVT_" # !toupper(name) # F>.ret;
    defvar width = !if(!eq(name, "f32_"), "8", "16");
    def : Pat<(intrinsic i32:$a, 0), (convert $a)>;
    def : Pat<(intrinsic i32:$a, imm:$n), (convert (V_LSHRREV_B32_e64 (SDNodeXForm<"times", [width]> $n), $a))>;
  }
  defvar narrow = !cast<Intrinsic>("int_amdgcn_cvt_pk_" # format # "_f32");
  defvar pack = E64<"V_CVT_PK_" # F # "_F32">.ret;
  def : Pat<(narrow f32:$a, f32:$b, i32:$old, imm:$high),
            (V_PERM_B32_e64 (pack $a, $b, (Tied $old)), $old, 0x05040100)>;
  def : Pat<(narrow f32:$a, f32:$b, i32:$old, 0), (V_BFI_B32_e64 0xffff, (pack $a, $b, (Tied $old)), $old)>;
}

// gfx950 converts pairs of narrow floats, and scales them by a power of two.
foreach wide = ["f32", "f16", "bf16"] in
  foreach narrow = ["fp8", "bf8", "fp4"] in {
    defvar isByte = !ne(narrow, "fp4");
    defvar widen = "cvt_scalef32_pk_" # wide # "_" # narrow;
    defvar convert = E64<"V_" # !toupper(widen)>.ret;
    def int_amdgcn_#widen : Intrinsic<!if(!eq(wide, "f32"), i64, i32), [i32, f32, !if(isByte, i1, i32)]>;
    defvar widening = !cast<Intrinsic>("int_amdgcn_" # widen);
    def : Pat<(widening i32:$a, f32:$scale, 0), (convert $a, $scale)>;
    def : Pat<(widening i32:$a, f32:$scale, imm:$n),
              (convert (V_LSHRREV_B32_e64 (SDNodeXForm<"times", [!if(isByte, "16", "8")]> $n), $a), $scale)>;
    if isByte then {
      defvar shrink = "cvt_scalef32_pk_" # narrow # "_" # wide;
      defvar pair = !if(!eq(wide, "f32"), (ops node:$a, node:$b, node:$scale), (ops node:$a, node:$scale));
      defvar types = !if(!eq(wide, "f32"), [f32, f32], [i32]);
      defvar half = BitList<"op_sel">;
      def int_amdgcn_#shrink : Intrinsic<i32, [i32] # types # [f32, i1]>;
      def : Pat<!setdagop(!con((ops node:$old), pair, (ops imm:$high)), !cast<Intrinsic>("int_amdgcn_" # shrink)),
                !setdagop(!con(pair, (ops (Tied $old), !if(!eq(wide, "f32"), (half 0, 0, 0, $high), (half 0, 0, $high)))),
                          E64<"V_" # !toupper(shrink)>.ret)>;
    }
  }

//===--- Pairs ------------------------------------------------------------------------------===//

class PackedFloat<SDPatternOperator operator, ValueType type, Instruction instruction>
    : Pat<(type (operator (VOP3PMods type:$a), (VOP3PMods type:$b))), (instruction $a, $b)>;

foreach type = [v2f16, v2f32] in {
  defvar T = !if(!eq(type, v2f16), "_F16", "_F32");
  defvar sum = !cast<Instruction>("V_PK_ADD" # T);
  def : PackedFloat<fadd, type, sum>;
  def : PackedFloat<fmul, type, !cast<Instruction>("V_PK_MUL" # T)>;
  def : Pat<(type (fsub (VOP3PMods type:$a), (VOP3PMods type:$b))), (sum $a, (Negated $b))>;
  def : Pat<(type (fma (VOP3PMods type:$a), (VOP3PMods type:$b), (VOP3PMods type:$c))),
            (!cast<Instruction>("V_PK_FMA" # T) $a, $b, $c)>;
}
def : Pat<(v2f16 (fcanonicalize (VOP3PMods v2f16:$a))), (V_PK_MAX_F16 $a, $a)>;
def : PackedFloat<fminnum, v2f16, V_PK_MIN_F16>;
def : PackedFloat<fmaxnum, v2f16, V_PK_MAX_F16>;

def mixed_fma : PatFrag<(ops node:$a, node:$b, node:$c), (fma node:$a, node:$b, node:$c),
                        [NodeTest<"has_extended_half">]>;
def : Pat<(f32 (mixed_fma (VOP3PMix f32:$a), (VOP3PMix f32:$b), (VOP3PMix f32:$c))), (V_FMA_MIX_F32 $a, $b, $c)>;
def : Pat<(AMDGPUfdot2 i32:$a, i32:$b, f32:$c, imm:$clamp), (V_DOT2_F32_F16 $a, $b, $c, (Field<"clamp"> $clamp))>;
def int_amdgcn_fdot2_f32_bf16 : Intrinsic<f32, [i32, i32, f32, i1]>;
def : Pat<(int_amdgcn_fdot2_f32_bf16 i32:$a, i32:$b, f32:$c, imm:$clamp),
          (V_DOT2_F32_BF16 $a, $b, $c, (Field<"clamp"> $clamp))>;

//===--- Matrices ---------------------------------------------------------------------------===//

let isConvergent = true, isDivergent = true in
class MatrixIntrinsic<list<ValueType> sources> : Intrinsic<anyT, sources>;

multiclass MFMAIntrinsic<list<string> instructions> {
  def int_amdgcn_mfma_#NAME : MatrixIntrinsic<[anyU, anyU, anyT, i32, i32, i32]> {
    let Intrinsics = ["amdgcn.mfma." # !subst("_", ".", NAME)];
  }
  foreach instruction = instructions in
    let EarlyClobber = Always in
    def : Pat<(!cast<Intrinsic>("int_amdgcn_mfma_" # NAME) node:$a, node:$b, node:$c, imm:$cbsz, imm:$abid, imm:$blgp),
              (!cast<Instruction>("V_MFMA_" # instruction) $a, $b, (Tied $c), (Field<"cbsz"> $cbsz),
                  (Field<"abid"> $abid), (Field<"blgp"> $blgp))>;
}

// The intrinsics keep the names that the instructions had before gfx942.
foreach name = ["F32_32X32X1_2B_F32", "F32_16X16X1_4B_F32", "F32_4X4X1_16B_F32", "F32_32X32X2_F32",
                "F32_16X16X4_F32", "F32_32X32X4_2B_F16", "F32_16X16X4_4B_F16", "F32_4X4X4_16B_F16",
                "F32_32X32X8_F16", "F32_16X16X16_F16", "I32_32X32X4_2B_I8", "I32_16X16X4_4B_I8", "I32_4X4X4_16B_I8",
                "I32_32X32X8I8", "I32_16X16X16I8", "F32_32X32X2BF16", "F32_16X16X2BF16", "F32_4X4X2BF16",
                "F32_32X32X4BF16", "F32_16X16X8BF16", "F64_16X16X4_F64", "F64_4X4X4_4B_F64"] in
  defm !strconcat(ShortName<name>.ret, "") : MFMAIntrinsic<[name]>;
foreach name = ["F32_32X32X4_2B_BF16", "F32_16X16X4_4B_BF16", "F32_4X4X4_16B_BF16", "F32_32X32X8_BF16",
                "F32_16X16X16_BF16"] in
  defm ShortName<name>.ret # "_1k" : MFMAIntrinsic<[name, !toupper(ShortName<name>.ret) # "_1K"]>;
foreach name = ["I32_32X32X16_I8", "I32_16X16X32_I8", "F32_16X16X8_XF32", "F32_32X32X4_XF32", "F32_16X16X32_F16",
                "F32_32X32X16_F16", "F32_16X16X32_BF16", "F32_32X32X16_BF16", "I32_16X16X64_I8", "I32_32X32X32_I8"] in
  defm !tolower(name) : MFMAIntrinsic<[name]>;
defvar EightBitPairs = ["_BF8_BF8", "_BF8_FP8", "_FP8_BF8", "_FP8_FP8"];
foreach shape = ["F32_16X16X32", "F32_32X32X16"] in
  foreach types = EightBitPairs in
    defm !tolower(shape # types) : MFMAIntrinsic<[shape # types]>;

// A factor takes as many dwords as its format needs. Scales that are both the constant 0 stand for none.
def InFormat : SDNodeXForm<"factor_in_format">;
class BitsAt<string keyword, int bit_number> : SDNodeXForm<"bits_at", [keyword, !cast<string>(bit_number)]>;
foreach shape = ["F32_16X16X128_F8F6F4", "F32_32X32X64_F8F6F4"] in {
  def int_amdgcn_mfma_scale_#!tolower(shape) : MatrixIntrinsic<[anyU, anyV, anyT] # !listsplat(i32, 6)>;
  defvar product = !cast<Intrinsic>("int_amdgcn_mfma_scale_" # !tolower(shape));
  let EarlyClobber = Always in {
    def : Pat<(product node:$a, node:$b, node:$c, imm:$fa, imm:$fb, imm, 0, imm, 0),
              (!cast<Instruction>("V_MFMA_" # shape) (InFormat $a, $fa), (InFormat $b, $fb), (Tied $c),
                  (Field<"cbsz"> $fa), (Field<"blgp"> $fb))>;
    def : Pat<(product node:$a, node:$b, node:$c, imm:$fa, imm:$fb, imm:$ba, i32:$sa, imm:$bb, i32:$sb),
              (!cast<Instruction>("V_MFMA_SCALE_" # shape) (InFormat $a, $fa), (InFormat $b, $fb), (Tied $c), $sa, $sb,
                  (BitsAt<"op_sel", 0> $ba, $bb, 0), (BitsAt<"op_sel_hi", 1> $ba, $bb, 0),
                  (Field<"cbsz"> $fa), (Field<"blgp"> $fb))>;
  }
}

defvar SparseEightBits = !foldl([]<string>, ["F32_16X16X64", "F32_32X32X32", "F32_16X16X128", "F32_32X32X64"], names,
                                shape, names # !foreach(types, EightBitPairs, shape # types));
foreach name = ["F32_16X16X32_F16", "F32_32X32X16_F16", "F32_16X16X32_BF16", "F32_32X32X16_BF16", "I32_16X16X64_I8",
                "I32_32X32X32_I8", "F32_16X16X64_F16", "F32_32X32X32_F16", "F32_16X16X64_BF16", "F32_32X32X32_BF16",
                "I32_16X16X128_I8", "I32_32X32X64_I8"] # SparseEightBits in {
  def int_amdgcn_smfmac_#!tolower(name) : MatrixIntrinsic<[anyU, anyV, anyT, i32, i32, i32]>;
  let EarlyClobber = Always in
  def : Pat<(!cast<Intrinsic>("int_amdgcn_smfmac_" # !tolower(name)) node:$a, node:$b, node:$c, i32:$index,
                imm:$cbsz, imm:$abid),
            (!cast<Instruction>("V_SMFMAC_" # name) $a, $b, $index, $c, (Field<"cbsz"> $cbsz), (Field<"abid"> $abid))>;
}

// gfx12 spreads the factors of an instruction that gfx11 has over more lanes, in a form of its own.
multiclass WMMAIntrinsic<list<ValueType> sources, dag matched, dag emitted> {
  def int_amdgcn_wmma_#NAME : MatrixIntrinsic<sources> { let Intrinsics = ["amdgcn.wmma." # !subst("_", ".", NAME)]; }
  foreach suffix = ["", "_spread"] in {
    defvar form = "V_WMMA_" # !toupper(NAME) # suffix;
    if !exists<Instruction>(form) then
      let EarlyClobber = Always in
      def : Pat<!setdagop(matched, !cast<Intrinsic>("int_amdgcn_wmma_" # NAME)),
                !setdagop(emitted, !cast<Instruction>(form))>;
  }
}

foreach name = ["F32_16X16X16_F16", "F32_16X16X16_BF16"] # !foreach(types, EightBitPairs, "F32_16X16X16" # types) in
  defm !tolower(name) : WMMAIntrinsic<[anyU, anyU, anyT], (ops node:$a, node:$b, node:$c), (ops $a, $b, (Tied $c))>;
foreach name = ["F16_16X16X16_F16", "BF16_16X16X16_BF16"] in
  defm !tolower(name) : WMMAIntrinsic<[anyU, anyU, anyT, i1], (ops node:$a, node:$b, node:$c, imm:$high),
                                      (ops $a, $b, (Tied $c), (BitList<"op_sel"> 0, 0, $high))>;
foreach name = ["I32_16X16X16_IU8", "I32_16X16X16_IU4", "I32_16X16X32_IU4"] in
  defm !tolower(name) : WMMAIntrinsic<
      [i1, anyU, i1, anyU, anyT, i1], (ops imm:$sa, node:$a, imm:$sb, node:$b, node:$c, imm:$clamp),
      (ops $a, $b, (Tied $c), (BitList<"neg_lo"> $sa, $sb, 0), (Field<"clamp"> $clamp))>;
