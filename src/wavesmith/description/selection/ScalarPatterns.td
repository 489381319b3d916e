// Selection patterns for uniform values, for lane masks, and for control.

class Sources1<SDPatternOperator operator, ValueType result, ValueType source, Instruction instruction>
    : Pat<(result (operator source:$a)), (instruction $a)>;
class Sources2<SDPatternOperator operator, ValueType type, Instruction instruction>
    : Pat<(type (operator type:$a, type:$b)), (instruction $a, $b)>;
class ShiftPat<SDPatternOperator operator, ValueType type, Instruction instruction>
    : Pat<(type (operator type:$a, i32:$b)), (instruction $a, $b)>;

//===--- Integers ---------------------------------------------------------------------------===//

def : Sources2<add, i32, S_ADD_I32>;
def : Sources2<sub, i32, S_SUB_I32>;
def : Sources2<mul, i32, S_MUL_I32>;
def : Sources2<mulhu, i32, S_MUL_HI_U32>;
def : Sources2<mulhs, i32, S_MUL_HI_I32>;
def : Sources2<smin, i32, S_MIN_I32>;
def : Sources2<smax, i32, S_MAX_I32>;
def : Sources2<umin, i32, S_MIN_U32>;
def : Sources2<umax, i32, S_MAX_U32>;
def : Sources1<abs, i32, i32, S_ABS_I32>;
def : Pat<(i32 (usubsat i32:$a, i32:$b)), (S_SUB_I32 (S_MAX_U32 $a, $b), $b)>;
def : Pat<(i32 (uaddsat i32:$a, i32:$b)), (S_ADD_I32 (S_MIN_U32 (S_NOT_B32 $b), $a), $b)>;
foreach n = 1...4 in
  def : Pat<(i32 (add (shl i32:$a, (i32 n)), i32:$b)), (!cast<Instruction>("S_LSHL" # n # "_ADD_U32") $a, $b)>;

class ScalarCarry<Instruction low, Instruction high>
    : CustomInstruction<"scalar_carry", [low, high], [!cast<string>(low), !cast<string>(high)]>;
def : Pat<(i64 (add i64:$a, i64:$b)), (ScalarCarry<S_ADD_U32, S_ADDC_U32> $a, $b)>;
def : Pat<(i64 (sub i64:$a, i64:$b)), (ScalarCarry<S_SUB_U32, S_SUBB_U32> $a, $b)>;
def : Pat<(i64 (add not_literal:$a, not_literal:$b)), (S_ADD_U64 $a, $b)>;
def : Pat<(i64 (sub not_literal:$a, not_literal:$b)), (S_SUB_U64 $a, $b)>;
def : Pat<(G_UMUL_WIDE i32:$a, i32:$b), (REG_SEQUENCE (S_MUL_I32 $a, $b), (S_MUL_HI_U32 $a, $b))>;
def : Pat<(G_SMUL_WIDE i32:$a, i32:$b), (REG_SEQUENCE (S_MUL_I32 $a, $b), (S_MUL_HI_I32 $a, $b))>;

//===--- Bits -------------------------------------------------------------------------------===//

multiclass Logic<ValueType type, string width> {
  def : Sources2<and, type, !cast<Instruction>("S_AND" # width)>;
  def : Sources2<or, type, !cast<Instruction>("S_OR" # width)>;
  def : Sources2<xor, type, !cast<Instruction>("S_XOR" # width)>;
  def : Sources1<not, type, type, !cast<Instruction>("S_NOT" # width)>;
  def : Pat<(type (and type:$a, (not type:$b))), (!cast<Instruction>("S_ANDN2" # width) $a, $b)>;
  def : Pat<(type (or type:$a, (not type:$b))), (!cast<Instruction>("S_ORN2" # width) $a, $b)>;
  def : Pat<(type (not (and type:$a, type:$b))), (!cast<Instruction>("S_NAND" # width) $a, $b)>;
  def : Pat<(type (not (or type:$a, type:$b))), (!cast<Instruction>("S_NOR" # width) $a, $b)>;
  def : Pat<(type (not (xor type:$a, type:$b))), (!cast<Instruction>("S_XNOR" # width) $a, $b)>;
}
defm : Logic<i32, "_B32">;
// Every i1 is a lane mask, whose bits for inactive lanes are arbitrary.
let Predicates = [Wave32] in defm : Logic<i1, "_B32">;
let Predicates = [Wave64] in defm : Logic<i1, "_B64">;

def : ShiftPat<shl, i32, S_LSHL_B32>;
def : ShiftPat<srl, i32, S_LSHR_B32>;
def : ShiftPat<sra, i32, S_ASHR_I32>;
def : ShiftPat<shl, i64, S_LSHL_B64>;
def : ShiftPat<srl, i64, S_LSHR_B64>;
def : ShiftPat<sra, i64, S_ASHR_I64>;
def : Pat<(i32 (fshr i32:$a, i32:$b, i32:$c)), (Lo (S_LSHR_B64 (REG_SEQUENCE $b, $a), (S_AND_B32 $c, 31)))>;
def : Pat<(i32 (fshr i32:$a, i32:$b, ImmIn<0, 31>:$c)), (Lo (S_LSHR_B64 (REG_SEQUENCE $b, $a), $c))>;

def : Sources1<ctpop, i32, i32, S_BCNT1_I32_B32>;
def : Sources1<bitreverse, i32, i32, S_BREV_B32>;
def : Sources1<AMDGPUffbh_u32, i32, i32, S_FLBIT_I32_B32>;
def : Sources1<AMDGPUsffbh, i32, i32, S_FLBIT_I32>;
def : Sources1<AMDGPUffbl_b32, i32, i32, S_FF1_I32_B32>;

def : Pat<(i32 (sext_inreg i32:$a, 8)), (S_SEXT_I32_I8 $a)>;
def : Pat<(i32 (sext_inreg i32:$a, 16)), (S_SEXT_I32_I16 $a)>;
def : Pat<(i32 (sext_inreg i32:$a, i32:$width)), (S_BFE_I32 $a, (FieldOperand 0, $width))>;

// A field that lies wholly within the dword.
def unsigned_field : PatFrag<(ops node:$a, node:$offset, node:$mask), (and (srl node:$a, node:$offset), node:$mask),
                             [NodeTest<"is_unsigned_field">]>;
def signed_field : PatFrags<(ops node:$a, node:$offset, node:$width),
                            [(sext_inreg (srl node:$a, node:$offset), node:$width),
                             (sext_inreg (sra node:$a, node:$offset), node:$width)], [NodeTest<"is_signed_field">]>;
def : Pat<(i32 (unsigned_field i32:$a, (i32 imm:$offset), low_mask:$mask)),
          (S_BFE_U32 $a, (FieldOperand $offset, (CountOnes $mask)))>;
def : Pat<(i32 (signed_field i32:$a, (i32 imm:$offset), imm:$width)), (S_BFE_I32 $a, (FieldOperand $offset, $width))>;

def : Pat<(G_PACK i16:$a, i16:$b), (S_PACK_LL_B32_B16 $a, $b)>;
def : Pat<(G_PACK i16:$a, (high_half i32:$b)), (S_PACK_LH_B32_B16 $a, $b)>;
def : Pat<(G_PACK (i16 (high_half i32:$a)), (high_half i32:$b)), (S_PACK_HH_B32_B16 $a, $b)>;
let Predicates = [Before<GFX9>] in
def : Pat<(G_PACK i16:$a, i16:$b), (S_OR_B32 (S_AND_B32 $a, 0xffff), (S_LSHL_B32 $b, 16))>;

//===--- Conditions -------------------------------------------------------------------------===//

// A comparison leaves its answer in SCC, from where the selector takes it.
class ComparePat<GenericInstruction compare, string condition, ValueType type, string instruction>
    : Pat<(compare !cast<CondCode>(condition), type:$a, type:$b), (!cast<Instruction>(instruction) $a, $b)>;

foreach order = ["GT", "GE", "LT", "LE"] in {
  def : ComparePat<G_ICMP, "ICMP_S" # order, i32, "S_CMP_" # order # "_I32">;
  def : ComparePat<G_ICMP, "ICMP_U" # order, i32, "S_CMP_" # order # "_U32">;
}
foreach type = [i32, i64] in {
  def : ComparePat<G_ICMP, "ICMP_EQ", type, "S_CMP_EQ_U" # !mul(32, type.Dwords)>;
  def : ComparePat<G_ICMP, "ICMP_NE", type, "S_CMP_LG_U" # !mul(32, type.Dwords)>;
}

// Each condition, its name in mnemonics, and the name of the same with its sources swapped.
defvar FloatPredicates = [
  ["OEQ", "EQ", "EQ"], ["OGT", "GT", "LT"], ["OGE", "GE", "LE"], ["OLT", "LT", "GT"], ["OLE", "LE", "GE"],
  ["ONE", "LG", "LG"], ["ORD", "O", "O"], ["UNO", "U", "U"], ["UEQ", "NLG", "NLG"], ["UGT", "NLE", "NGE"],
  ["UGE", "NLT", "NGT"], ["ULT", "NGE", "NLE"], ["ULE", "NGT", "NLT"], ["UNE", "NEQ", "NEQ"]];
foreach condition = FloatPredicates in
  def : ComparePat<G_FCMP, "FCMP_" # condition[0], f32, "S_CMP_" # condition[1] # "_F32">;

def : Pat<(i32 (select i1:$c, i32:$a, i32:$b)), (S_CSELECT_B32 $a, $b, (InSCC $c))>;
def : Pat<(G_AMDGPU_BALLOT i1:$c), (CustomInstruction<"ballot", [S_AND_B64]> $c)>;
def : Pat<(G_AMDGPU_INVERSE_BALLOT node:$mask), (CustomInstruction<"copy", [S_MOV_B32]> (FromFirstLane $mask))>;

//===--- Floating point ---------------------------------------------------------------------===//

def : Pat<(f16 (fneg f16:$a)), (S_XOR_B32 $a, 0x8000)>;
def : Pat<(f32 (fneg f32:$a)), (S_XOR_B32 $a, 0x80000000)>;
def : Pat<(f64 (fneg f64:$a)), (REG_SEQUENCE (Lo $a), (S_XOR_B32 (Hi $a), 0x80000000))>;
def : Pat<(f16 (fabs f16:$a)), (S_AND_B32 $a, 0x7fff)>;
def : Pat<(f32 (fabs f32:$a)), (S_AND_B32 $a, 0x7fffffff)>;
def : Pat<(f64 (fabs f64:$a)), (REG_SEQUENCE (Lo $a), (S_AND_B32 (Hi $a), 0x7fffffff))>;

def : Sources2<fadd, f32, S_ADD_F32>;
def : Sources2<fsub, f32, S_SUB_F32>;
def : Sources2<fmul, f32, S_MUL_F32>;
def : Sources2<fminnum, f32, S_MIN_F32>;
def : Sources2<fmaxnum, f32, S_MAX_F32>;
def : Pat<(f32 (fma f32:$a, f32:$b, f32:$c)), (S_FMAC_F32 $a, $b, $c)>;
def : Sources1<ffloor, f32, f32, S_FLOOR_F32>;
def : Sources1<fceil, f32, f32, S_CEIL_F32>;
def : Sources1<ftrunc, f32, f32, S_TRUNC_F32>;
def : Sources1<frint, f32, f32, S_RNDNE_F32>;
def : Sources1<sint_to_fp, f32, i32, S_CVT_F32_I32>;
def : Sources1<uint_to_fp, f32, i32, S_CVT_F32_U32>;
def : Sources1<fp_to_sint, i32, f32, S_CVT_I32_F32>;
def : Sources1<fp_to_uint, i32, f32, S_CVT_U32_F32>;

//===--- The kernel's surroundings ----------------------------------------------------------===//

def : Pat<(G_GLOBAL_VALUE), (CustomInstruction<"global_address", [S_GETPC_B64]>)>;
foreach move = [S_MOV_B32, V_MOV_B32_e32] in
  def : Pat<(G_KERNEL_INPUT node:$bits), (CustomInstruction<"kernel_input", [move]>)>;
def : Pat<(G_ORDER), (CustomInstruction<"nothing", [S_NOP]>)>;
def : Pat<(G_FENCE), (CustomInstruction<"fence", [S_NOP]>)>;
def : Pat<(G_TRAP), (S_TRAP 2)>;
def : Pat<(G_DEBUGTRAP), (S_TRAP 3)>;

let hasSideEffects = true in {
  def int_amdgcn_s_barrier : Intrinsic<untyped, []>;
  def int_amdgcn_s_barrier_signal : Intrinsic<untyped, [i32]>;
  def int_amdgcn_s_barrier_wait : Intrinsic<untyped, [i16]>;
  def int_amdgcn_s_getreg : Intrinsic<i32, [i32]>;
  def int_amdgcn_endpgm : Intrinsic<untyped, []>;
  def int_amdgcn_s_sleep : Intrinsic<untyped, [i32]>;
  def int_amdgcn_s_nop : Intrinsic<untyped, [i16]>;
  def int_amdgcn_s_setprio : Intrinsic<untyped, [i16]>;
  def int_amdgcn_s_waitcnt : Intrinsic<untyped, [i32]>;
  def int_amdgcn_s_memtime : Intrinsic<i64, []>;
  def int_amdgcn_s_memrealtime : Intrinsic<i64, []>;
}
def int_amdgcn_wave_id : Intrinsic<i32, []>;
let Predicates = [GFX12] in
def : Pat<(int_amdgcn_wave_id), (CustomInstruction<"wave_id", [S_BFE_U32]>)>;
def : Pat<(int_amdgcn_s_barrier), (CustomInstruction<"barrier", [S_NOP]>)>;
def : Pat<(int_amdgcn_s_barrier_signal imm:$barrier), (S_BARRIER_SIGNAL $barrier)>;
def : Pat<(int_amdgcn_s_barrier_wait imm:$barrier), (S_BARRIER_WAIT $barrier)>;
def : Pat<(int_amdgcn_s_getreg imm:$field), (S_GETREG_B32 $field)>;
def : GCNPat<(int_amdgcn_endpgm), (S_ENDPGM 0)>;
def : Pat<(int_amdgcn_s_sleep imm:$time), (S_SLEEP $time)>;
def : Pat<(int_amdgcn_s_nop imm:$time), (S_NOP $time)>;
def : Pat<(int_amdgcn_s_setprio imm:$priority), (S_SETPRIO $priority)>;
let Predicates = [Before<GFX12>] in
def : Pat<(int_amdgcn_s_waitcnt imm:$counts), (S_WAITCNT $counts)>;
def : Pat<(G_READCYCLECOUNTER), (S_MEMTIME)>;
// The 20 bits of the hardware register SHADER_CYCLES.
let Predicates = [Between<GFX11, GFX12>] in
def : Pat<(G_READCYCLECOUNTER), (REG_SEQUENCE (S_GETREG_B32 !or(29, !shl(19, 11))), 0)>;
def : Pat<(int_amdgcn_s_memtime), (S_MEMTIME)>;
def : Pat<(int_amdgcn_s_memrealtime), (S_MEMREALTIME)>;
