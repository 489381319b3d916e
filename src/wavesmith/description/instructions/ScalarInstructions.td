// Scalar arithmetic and program control.

def S32_S32 : ScalarProfile<i32, [i32]>;
def S64_S64 : ScalarProfile<i64, [i64]>;
def S32_S64 : ScalarProfile<i32, [i64]>;
def S64_S32 : ScalarProfile<i64, [i32]>;
def S32_S32_S32 : ScalarProfile<i32, [i32, i32]>;
def S64_S64_S64 : ScalarProfile<i64, [i64, i64]>;
def S64_S64_S32 : ScalarProfile<i64, [i64, i32]>;
def S16_S16 : ScalarProfile<f16, [scalar_f16_in_b32]>;
def S16_S16_S16 : ScalarProfile<f16, [f16, f16]>;

def NOTHING : Signature<(outs), (ins)>;
def WRITES_S32 : ScalarProfile<i32, []>;
def WRITES_S64 : ScalarProfile<i64, []>;
def READS_S32 : ScalarProfile<untyped, [i32]>;
def READS_S32_S32 : ScalarProfile<untyped, [i32, i32]>;
def READS_S16_S16 : ScalarProfile<untyped, [scalar_f16, scalar_f16]>;
def READS_S64_S32 : ScalarProfile<untyped, [i64, i32]>;
def READS_S64_S64 : ScalarProfile<untyped, [i64, i64]>;
def READS_ADDRESS : Signature<(outs), (ins SReg<2, ["state", "aperture"]>:$src0)>;

//===--- Integer arithmetic -----------------------------------------------------------------===//

let Defs = [SCC] in {
  let isCommutable = true in {
    defm S_ADD_U32     : SOP2<S32_S32_S32, Op<si=0x00>>;
    defm S_ADD_I32     : SOP2<S32_S32_S32, Op<si=0x02>>;
    defm S_MIN_I32     : SOP2<S32_S32_S32, Op<si=0x06, gfx11=0x12>>;
    defm S_MIN_U32     : SOP2<S32_S32_S32, Op<si=0x07, gfx11=0x13>>;
    defm S_MAX_I32     : SOP2<S32_S32_S32, Op<si=0x08, gfx11=0x14>>;
    defm S_MAX_U32     : SOP2<S32_S32_S32, Op<si=0x09, gfx11=0x15>>;
    defm S_ABSDIFF_I32 : SOP2<S32_S32_S32, Op<si=0x2c, vi=0x2a, gfx10=0x2c, gfx11=0x06>>;
  }
  defm S_SUB_U32 : SOP2<S32_S32_S32, Op<si=0x01>>;
  defm S_SUB_I32 : SOP2<S32_S32_S32, Op<si=0x03>>;
  defm S_ABS_I32 : SOP1<S32_S32, Op<si=0x34, vi=0x30, gfx10=0x34, gfx11=0x15>>;

  let Uses = [SCC] in {
    let isCommutable = true in
    defm S_ADDC_U32 : SOP2<S32_S32_S32, Op<si=0x04>>;
    defm S_SUBB_U32 : SOP2<S32_S32_S32, Op<si=0x05>>;
  }

  let Predicates = [GFX9] in {
    defm S_LSHL1_ADD_U32 : SOP2<S32_S32_S32, Op<vi=0x2e, gfx11=0x0e>>;
    defm S_LSHL2_ADD_U32 : SOP2<S32_S32_S32, Op<vi=0x2f, gfx11=0x0f>>;
    defm S_LSHL3_ADD_U32 : SOP2<S32_S32_S32, Op<vi=0x30, gfx11=0x10>>;
    defm S_LSHL4_ADD_U32 : SOP2<S32_S32_S32, Op<vi=0x31, gfx11=0x11>>;
  }
}

let isCommutable = true in {
  defm S_MUL_I32 : SOP2<S32_S32_S32, Op<si=0x26, vi=0x24, gfx10=0x26, gfx11=0x2c>>;
  defm S_MUL_U64 : SOP2<S64_S64_S64, Op<gfx12=0x55>>;
  defm S_ADD_U64 : SOP2<S64_S64_S64, Op<gfx12=0x53>>;
  let Predicates = [GFX9] in {
    defm S_MUL_HI_U32 : SOP2<S32_S32_S32, Op<vi=0x2c, gfx10=0x35, gfx11=0x2d>>;
    defm S_MUL_HI_I32 : SOP2<S32_S32_S32, Op<vi=0x2d, gfx10=0x36, gfx11=0x2e>>;
  }
}
defm S_SUB_U64      : SOP2<S64_S64_S64, Op<gfx12=0x54>>;
defm S_SEXT_I32_I8  : SOP1<S32_S32, Op<si=0x19, vi=0x16, gfx10=0x19, gfx11=0x0e>>;
defm S_SEXT_I32_I16 : SOP1<S32_S32, Op<si=0x1a, vi=0x17, gfx10=0x1a, gfx11=0x0f>>;

//===--- Bits -------------------------------------------------------------------------------===//

// The 64-bit twin of these has the next opcode.
class Next<Op op, int step = 1> : Op {
  let In = !foreach(number, op.In, !if(!eq(number, None), None, !add(number, step)));
}

multiclass Binary32And64<Op op> {
  defm _B32 : SOP2<S32_S32_S32, op>;
  defm _B64 : SOP2<S64_S64_S64, Next<op>>;
}

multiclass Unary32And64<Op op, Signature wide = S64_S64> {
  defm _B32 : SOP1<S32_S32, op>;
  defm _B64 : SOP1<wide, Next<op>>;
}

let Defs = [SCC] in {
  let isCommutable = true in {
    defm S_AND  : Binary32And64<Op<si=0x0e, vi=0x0c, gfx10=0x0e, gfx11=0x16>>;
    defm S_OR   : Binary32And64<Op<si=0x10, vi=0x0e, gfx10=0x10, gfx11=0x18>>;
    defm S_XOR  : Binary32And64<Op<si=0x12, vi=0x10, gfx10=0x12, gfx11=0x1a>>;
    defm S_NAND : Binary32And64<Op<si=0x18, vi=0x16, gfx10=0x18, gfx11=0x1c>>;
    defm S_NOR  : Binary32And64<Op<si=0x1a, vi=0x18, gfx10=0x1a, gfx11=0x1e>>;
    defm S_XNOR : Binary32And64<Op<si=0x1c, vi=0x1a, gfx10=0x1c, gfx11=0x20>>;
  }
  defm S_ANDN2 : Binary32And64<Op<si=0x14, vi=0x12, gfx10=0x14, gfx11=0x22>>;
  defm S_ORN2  : Binary32And64<Op<si=0x16, vi=0x14, gfx10=0x16, gfx11=0x24>>;

  defm S_NOT       : Unary32And64<Op<si=0x07, vi=0x04, gfx10=0x07, gfx11=0x1e>>;
  defm S_WQM       : Unary32And64<Op<si=0x09, vi=0x06, gfx10=0x09, gfx11=0x1c>>;
  defm S_QUADMASK  : Unary32And64<Op<si=0x2c, vi=0x28, gfx10=0x2c, gfx11=0x1a>>;
  defm S_BCNT0_I32 : Unary32And64<Op<si=0x0d, vi=0x0a, gfx10=0x0d, gfx11=0x16>, S32_S64>;
  defm S_BCNT1_I32 : Unary32And64<Op<si=0x0f, vi=0x0c, gfx10=0x0f, gfx11=0x18>, S32_S64>;

  defm S_LSHL_B32 : SOP2<S32_S32_S32, Op<si=0x1e, vi=0x1c, gfx10=0x1e, gfx11=0x08>>;
  defm S_LSHL_B64 : SOP2<S64_S64_S32, Op<si=0x1f, vi=0x1d, gfx10=0x1f, gfx11=0x09>>;
  defm S_LSHR_B32 : SOP2<S32_S32_S32, Op<si=0x20, vi=0x1e, gfx10=0x20, gfx11=0x0a>>;
  defm S_LSHR_B64 : SOP2<S64_S64_S32, Op<si=0x21, vi=0x1f, gfx10=0x21, gfx11=0x0b>>;
  defm S_ASHR_I32 : SOP2<S32_S32_S32, Op<si=0x22, vi=0x20, gfx10=0x22, gfx11=0x0c>>;
  defm S_ASHR_I64 : SOP2<S64_S64_S32, Op<si=0x23, vi=0x21, gfx10=0x23, gfx11=0x0d>>;
  defm S_BFE_U32  : SOP2<S32_S32_S32, Op<si=0x27, vi=0x25, gfx10=0x27, gfx11=0x26>>;
  defm S_BFE_I32  : SOP2<S32_S32_S32, Op<si=0x28, vi=0x26, gfx10=0x28, gfx11=0x27>>;
  defm S_BFE_U64  : SOP2<S64_S64_S32, Op<si=0x29, vi=0x27, gfx10=0x29, gfx11=0x28>>;
  defm S_BFE_I64  : SOP2<S64_S64_S32, Op<si=0x2a, vi=0x28, gfx10=0x2a, gfx11=0x29>>;
}

def S64_S32_S32 : ScalarProfile<i64, [i32, i32]>;
defm S_BFM_B32 : SOP2<S32_S32_S32, Op<si=0x24, vi=0x22, gfx10=0x24, gfx11=0x2a>>;
defm S_BFM_B64 : SOP2<S64_S32_S32, Op<si=0x25, vi=0x23, gfx10=0x25, gfx11=0x2b>>;

defm S_BREV      : Unary32And64<Op<si=0x0b, vi=0x08, gfx10=0x0b, gfx11=0x04>>;
defm S_FF0_I32   : Unary32And64<Op<si=0x11, vi=0x0e, gfx10=0x11, gfx11=None>, S32_S64>;
defm S_FF1_I32   : Unary32And64<Op<si=0x13, vi=0x10, gfx10=0x13, gfx11=0x08>, S32_S64>;
defm S_FLBIT_I32 : Unary32And64<Op<si=0x15, vi=0x12, gfx10=0x15, gfx11=0x0a>, S32_S64>;
let readsDestination = true in {
  defm S_BITSET0 : Unary32And64<Op<si=0x1b, vi=0x18, gfx10=0x1b, gfx11=0x10>, S64_S32>;
  defm S_BITSET1 : Unary32And64<Op<si=0x1d, vi=0x1a, gfx10=0x1d, gfx11=0x12>, S64_S32>;
}
defm S_FLBIT_I32     : SOP1<S32_S32, Op<si=0x17, vi=0x14, gfx10=0x17, gfx11=0x0c>>;
defm S_FLBIT_I32_I64 : SOP1<S32_S64, Op<si=0x18, vi=0x15, gfx10=0x18, gfx11=0x0d>>;

let Predicates = [GFX9] in {
  defm S_BITREPLICATE_B64_B32 : SOP1<S64_S32, Op<vi=0x37, gfx10=0x3b, gfx11=0x14>>;
  defm S_PACK_LL_B32_B16      : SOP2<S32_S32_S32, Op<vi=0x32>>;
  defm S_PACK_LH_B32_B16      : SOP2<S32_S32_S32, Op<vi=0x33>>;
  defm S_PACK_HH_B32_B16      : SOP2<S32_S32_S32, Op<vi=0x34>>;
  defm S_PACK_HL_B32_B16      : SOP2<S32_S32_S32, Op<gfx11=0x35>>;
}

//===--- Moves ------------------------------------------------------------------------------===//

defm S_MOV : Unary32And64<Op<si=0x03, vi=0x00, gfx10=0x03, gfx11=0x00>>;
let Uses = [SCC] in {
  defm S_CSELECT : Binary32And64<Op<si=0x0a, gfx11=0x30>>;
  let readsDestination = true in
  defm S_CMOV : Unary32And64<Op<si=0x05, vi=0x02, gfx10=0x05, gfx11=0x02>>;
}

// `m0` is added to a register's number.
class RelativeSource<int dwords>
    : Signature<(outs SReg<dwords>:$sdst), (ins SReg<dwords, ["aperture"] # !if(!eq(dwords, 2), ["state"], [])>:$src0)>;
let Uses = [M0] in {
  defm S_MOVRELS_B32    : SOP1<RelativeSource<1>, Op<si=0x2e, vi=0x2a, gfx10=0x2e, gfx11=0x40>>;
  defm S_MOVRELS_B64    : SOP1<RelativeSource<2>, Op<si=0x2f, vi=0x2b, gfx10=0x2f, gfx11=0x41>>;
  defm S_MOVRELD_B32    : SOP1<S32_S32, Op<si=0x30, vi=0x2c, gfx10=0x30, gfx11=0x42>>;
  defm S_MOVRELD_B64    : SOP1<S64_S64, Op<si=0x31, vi=0x2d, gfx10=0x31, gfx11=0x43>>;
  defm S_MOVRELSD_2_B32 : SOP1<S32_S32, Op<gfx10=0x49, gfx11=0x44>>;
}

def WRITES_K : Signature<(outs SReg<1>:$sdst), (ins Imm16<"hex">:$simm16)>;
defm S_MOVK_I32 : SOPK<WRITES_K, Op<si=0x00>>;
let readsDestination = true in {
  let Uses = [SCC] in
  defm S_CMOVK_I32 : SOPK<WRITES_K, Op<si=0x02, vi=0x01, gfx10=0x02>>;
  let Defs = [SCC] in
  defm S_ADDK_I32 : SOPK<WRITES_K, Op<si=0x0f, vi=0x0e, gfx10=0x0f>>;
  defm S_MULK_I32 : SOPK<WRITES_K, Op<si=0x10, vi=0x0f, gfx10=0x10>>;
}

//===--- Floating point ---------------------------------------------------------------------===//

def S_ADDS_K : Signature<S32_S32.Outs, !con(S32_S32_S32.Ins, (ins Literal<f32>:$imm))>;
def S_TIMES_K : Signature<S32_S32.Outs, (ins SSrc<f32>:$src0, Literal<f32>:$imm, SSrc<f32>:$src1)>;

let Predicates = [GFX1150], Uses = [MODE] in {
  let isCommutable = true in {
    defm S_ADD_F32     : SOP2<S32_S32_S32, Op<gfx11=0x40>>;
    defm S_MUL_F32     : SOP2<S32_S32_S32, Op<gfx11=0x44>>;
    defm S_MIN_F32     : SOP2<S32_S32_S32, Op<gfx11=0x42>>;
    defm S_MAX_F32     : SOP2<S32_S32_S32, Op<gfx11=0x43>>;
    defm S_MINIMUM_F32 : SOP2<S32_S32_S32, Op<gfx12=0x4f>>;
    defm S_MAXIMUM_F32 : SOP2<S32_S32_S32, Op<gfx12=0x50>>;
    defm S_ADD_F16     : SOP2<S16_S16_S16, Op<gfx11=0x49>>;
    defm S_MUL_F16     : SOP2<S16_S16_S16, Op<gfx11=0x4d>>;
    defm S_MIN_F16     : SOP2<S16_S16_S16, Op<gfx11=0x4b>>;
    defm S_MAX_F16     : SOP2<S16_S16_S16, Op<gfx11=0x4c>>;
    defm S_MINIMUM_F16 : SOP2<S16_S16_S16, Op<gfx12=0x51>>;
    defm S_MAXIMUM_F16 : SOP2<S16_S16_S16, Op<gfx12=0x52>>;
    defm S_FMAAK_F32   : SOP2<S_ADDS_K, Op<gfx11=0x45>>;
    let readsDestination = true in {
      defm S_FMAC_F32 : SOP2<S32_S32_S32, Op<gfx11=0x47>>;
      defm S_FMAC_F16 : SOP2<S16_S16_S16, Op<gfx11=0x4e>>;
    }
  }
  defm S_SUB_F32            : SOP2<S32_S32_S32, Op<gfx11=0x41>>;
  defm S_SUB_F16            : SOP2<S16_S16_S16, Op<gfx11=0x4a>>;
  defm S_FMAMK_F32          : SOP2<S_TIMES_K, Op<gfx11=0x46>>;
  defm S_CVT_PK_RTZ_F16_F32 : SOP2<S32_S32_S32, Op<gfx11=0x48>>;

  defm S_CEIL_F32       : SOP1<S32_S32, Op<gfx11=0x60>>;
  defm S_FLOOR_F32      : SOP1<S32_S32, Op<gfx11=0x61>>;
  defm S_TRUNC_F32      : SOP1<S32_S32, Op<gfx11=0x62>>;
  defm S_RNDNE_F32      : SOP1<S32_S32, Op<gfx11=0x63>>;
  defm S_CEIL_F16       : SOP1<S16_S16, Op<gfx11=0x6b>>;
  defm S_FLOOR_F16      : SOP1<S16_S16, Op<gfx11=0x6c>>;
  defm S_TRUNC_F16      : SOP1<S16_S16, Op<gfx11=0x6d>>;
  defm S_RNDNE_F16      : SOP1<S16_S16, Op<gfx11=0x6e>>;
  defm S_CVT_F32_I32    : SOP1<S32_S32, Op<gfx11=0x64>>;
  defm S_CVT_F32_U32    : SOP1<S32_S32, Op<gfx11=0x65>>;
  defm S_CVT_I32_F32    : SOP1<S32_S32, Op<gfx11=0x66>>;
  defm S_CVT_U32_F32    : SOP1<S32_S32, Op<gfx11=0x67>>;
  defm S_CVT_F16_F32    : SOP1<S32_S32, Op<gfx11=0x68>>;
  defm S_CVT_F32_F16    : SOP1<S32_S32, Op<gfx11=0x69>>;
  defm S_CVT_HI_F32_F16 : SOP1<S32_S32, Op<gfx11=0x6a>>;
}

//===--- Compares ---------------------------------------------------------------------------===//

multiclass ScalarCompares<string type, list<string> conditions, Signature operands, Op first> {
  foreach i = !range(conditions) in
    defm _ # conditions[i] # _ # type : SOPC<operands, Next<first, i>>;
}

multiclass ImmediateCompares<string type, list<string> conditions, Operand immediate, Op first> {
  foreach i = !range(conditions) in
    defm _ # conditions[i] # _ # type
        : SOPK<Signature<(outs), (ins SReg<1>:$sdst, immediate:$simm16)>, Next<first, i>>;
}

defvar Orderings = ["EQ", "LG", "GT", "GE", "LT", "LE"];
// In opcode order, which vector compares share.
defvar FloatConditions = ["LT", "EQ", "LE", "GT", "LG", "GE", "O", "U", "NGE", "NLG", "NGT", "NLE", "NEQ", "NLT"];

let Defs = [SCC], isCompare = true in {
  defm S_CMP : ScalarCompares<"I32", Orderings, READS_S32_S32, Op<si=0x00>>;
  defm S_CMP : ScalarCompares<"U32", Orderings, READS_S32_S32, Op<si=0x06>>;
  defm S_CMP : ScalarCompares<"U64", ["EQ", "LG"], READS_S64_S64, Op<vi=0x12, gfx11=0x10>>;
  let Predicates = [GFX1150] in {
    defm S_CMP : ScalarCompares<"F32", FloatConditions, READS_S32_S32, Op<gfx11=0x41>>;
    defm S_CMP : ScalarCompares<"F16", FloatConditions, READS_S16_S16, Op<gfx11=0x51>>;
  }
  defm S_CMPK : ImmediateCompares<"I32", Orderings, Imm16<"hex">, Op<si=0x03, vi=0x02, gfx10=0x03, gfx12=None>>;
  defm S_CMPK : ImmediateCompares<"U32", Orderings, Immediate<16, "hex">, Op<si=0x09, vi=0x08, gfx10=0x09, gfx12=None>>;

  defm S_BITCMP0_B32 : SOPC<READS_S32_S32, Op<si=0x0c>>;
  defm S_BITCMP1_B32 : SOPC<READS_S32_S32, Op<si=0x0d>>;
  defm S_BITCMP0_B64 : SOPC<READS_S64_S32, Op<si=0x0e>>;
  defm S_BITCMP1_B64 : SOPC<READS_S64_S32, Op<si=0x0f>>;
}

//===--- The exec mask ----------------------------------------------------------------------===//

let Uses = [EXEC], Defs = [EXEC, SCC], hasSideEffects = true in {
  defm S_AND_SAVEEXEC_B64   : SOP1<S64_S64, Op<si=0x24, vi=0x20, gfx10=0x24, gfx11=0x21>>;
  defm S_OR_SAVEEXEC_B64    : SOP1<S64_S64, Op<si=0x25, vi=0x21, gfx10=0x25, gfx11=0x23>>;
  defm S_XOR_SAVEEXEC_B64   : SOP1<S64_S64, Op<si=0x26, vi=0x22, gfx10=0x26, gfx11=0x25>>;
  defm S_ANDN2_SAVEEXEC_B64 : SOP1<S64_S64, Op<si=0x27, vi=0x23, gfx10=0x27, gfx11=0x31>>;
  defm S_ORN2_SAVEEXEC_B64  : SOP1<S64_S64, Op<si=0x28, vi=0x24, gfx10=0x28, gfx11=0x33>>;
  defm S_NAND_SAVEEXEC_B64  : SOP1<S64_S64, Op<si=0x29, vi=0x25, gfx10=0x29, gfx11=0x27>>;
  defm S_NOR_SAVEEXEC_B64   : SOP1<S64_S64, Op<si=0x2a, vi=0x26, gfx10=0x2a, gfx11=0x29>>;
  defm S_XNOR_SAVEEXEC_B64  : SOP1<S64_S64, Op<si=0x2b, vi=0x27, gfx10=0x2b>>;
  let Predicates = [GFX9] in {
    defm S_ANDN1_SAVEEXEC_B64 : SOP1<S64_S64, Op<vi=0x33, gfx10=0x37, gfx11=0x2d>>;
    defm S_ORN1_SAVEEXEC_B64  : SOP1<S64_S64, Op<vi=0x34, gfx10=0x38, gfx11=0x2f>>;
    defm S_ANDN1_WREXEC_B64   : SOP1<S64_S64, Op<vi=0x35, gfx10=0x39, gfx11=0x35>>;
    defm S_ANDN2_WREXEC_B64   : SOP1<S64_S64, Op<vi=0x36, gfx10=0x3a, gfx11=0x37>>;
  }

  defm S_AND_SAVEEXEC_B32   : SOP1<S32_S32, Op<gfx10=0x3c, gfx11=0x20>>;
  defm S_OR_SAVEEXEC_B32    : SOP1<S32_S32, Op<gfx10=0x3d, gfx11=0x22>>;
  defm S_XOR_SAVEEXEC_B32   : SOP1<S32_S32, Op<gfx10=0x3e, gfx11=0x24>>;
  defm S_ANDN2_SAVEEXEC_B32 : SOP1<S32_S32, Op<gfx10=0x3f, gfx11=0x30>>;
  defm S_ORN2_SAVEEXEC_B32  : SOP1<S32_S32, Op<gfx10=0x40, gfx11=0x32>>;
  defm S_NAND_SAVEEXEC_B32  : SOP1<S32_S32, Op<gfx10=0x41, gfx11=0x26>>;
  defm S_NOR_SAVEEXEC_B32   : SOP1<S32_S32, Op<gfx10=0x42, gfx11=0x28>>;
  defm S_XNOR_SAVEEXEC_B32  : SOP1<S32_S32, Op<gfx10=0x43, gfx11=0x2a>>;
  defm S_ANDN1_SAVEEXEC_B32 : SOP1<S32_S32, Op<gfx10=0x44, gfx11=0x2c>>;
  defm S_ORN1_SAVEEXEC_B32  : SOP1<S32_S32, Op<gfx10=0x45, gfx11=0x2e>>;
  defm S_ANDN1_WREXEC_B32   : SOP1<S32_S32, Op<gfx10=0x46, gfx11=0x34>>;
  defm S_ANDN2_WREXEC_B32   : SOP1<S32_S32, Op<gfx10=0x47, gfx11=0x36>>;
}
