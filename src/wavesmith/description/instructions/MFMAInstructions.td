// The matrix cores of gfx908 to gfx950, and their accumulation registers.

//===--- Accumulation registers -------------------------------------------------------------===//

def IntoAgpr : Source<i32, GFX90A, Never, true> { let TakesInline = Always; }
class AgprMove<Operand to, Operand from> : Plain<i32, [i32]> {
  let ShortOuts = (outs to:$vdst);
  let ShortIns = (ins from:$src0);
  let LongOuts = ShortOuts;
  let LongIns = ShortIns;
  let LongModifiers = (ins NoOpSelHigh:$op_sel_hi);
}

let Predicates = [GFX908] in {
  defm V_ACCVGPR_READ_B32  : VOP3P<AgprMove<VReg<1>, AReg<1>>, Op<vi=0x58, gfx10=None>>;
  defm V_ACCVGPR_WRITE_B32 : VOP3P<AgprMove<AReg<1>, IntoAgpr>, Op<vi=0x59, gfx10=None>>;
}
let Predicates = [GFX90A] in
defm V_ACCVGPR_MOV_B32 : VOP1Only<AgprMove<AReg<1>, AReg<1>>, Op<vi=0x52, gfx10=None>>;

//===--- Format -----------------------------------------------------------------------------===//

class MatrixWords<bits<7> op> {
  bits<10> vdst;
  bits<10> src0;
  bits<10> src1;
  bits<10> src2;
  bits<3> cbsz;
  bits<4> abid;
  bits<3> blgp;
  bits<64> Words;
  let Words{7-0} = vdst{7-0};
  let Words{10-8} = cbsz;
  let Words{14-11} = abid;
  let Words{15} = vdst{Acc};
  let Words{22-16} = op;
  let Words{31-23} = 0b110100111;
  let Words{58-32} = {src2{8-0}, src1{8-0}, src0{8-0}};
  let Words{60-59} = {src1{Acc}, src0{Acc}};
  let Words{63-61} = blgp;
}

class MFMALayout<bits<7> op> : Layout<"VOP3P-MAI", op, 8>, MatrixWords<op> {
  bits<64> Inst = Words;
  bits<16> Shared;
  let Shared{15} = src2{Acc};
}

// Two instructions that are written as one: v_mfma_ld_scale_b32, then the product with `abid` 1.
class ScaledMFMALayout<bits<7> op> : Layout<"VOP3P-MAI", op, 16>, MatrixWords<op> {
  bits<9> scale0;
  bits<9> scale1;
  bits<3> op_sel;
  bits<3> op_sel_hi;
  bits<128> Inst;
  let Inst{15-13, 10-0} = ?;
  let Inst{12-11} = op_sel{1-0};
  let Inst{31-16} = 0xd3ac;
  let Inst{49-32} = {scale1, scale0};
  let Inst{63-61, 58-50} = ?;
  let Inst{60-59} = op_sel_hi{1-0};
  let Inst{127-64} = {Words{63-15}, 0b0001, Words{10-0}};
  bits<80> Shared;
  let Shared{79} = src2{Acc};
}

class Factor<int dwords> : VReg<dwords> { let TakesAgpr = Always; }

// gfx908 accumulates in accumulation registers only.
class Accumulator<int dwords> : AReg<dwords> { let TakesVgpr = GFX90A; }
class Addend<int dwords, string constants> : Accumulator<dwords> {
  let Constants = constants;
  let TakesInline = GFX90A;
}

// Its width follows from the number format that another operand names: 8, 6 or 4 bits a value.
class FormattedFactor<int dwords, string format, Predicate agpr> : VReg<dwords> {
  let TakesAgpr = agpr;
  let WidthMethod = "by_number_format";
  let Context = [format];
}

def BroadcastSize : NamedInteger<"cbsz", 3>;
def BroadcastBlock : NamedInteger<"abid", 4>;
def LanePattern : NamedInteger<"blgp", 3>;

class Product<int result, int factors, string constants = "b32", Operand last = LanePattern>
    : Signature<(outs Accumulator<result>:$vdst),
                (ins Factor<factors>:$src0, Factor<factors>:$src1, Addend<result, constants>:$src2,
                     BroadcastSize:$cbsz, BroadcastBlock:$abid, last:$blgp)>;

// From gfx942 on, doubles use the bits of `blgp` to negate their sources.
class DoubleProduct<int result> : Product<result, 2, "f64", Either<GFX940, PerSource<"neg", 3>, LanePattern>>;

// src0 has zeros left out, and src2 says where the others belong.
class SparseProduct<int result, int sparse>
    : Signature<(outs Factor<result>:$vdst), (ins Factor<sparse>:$src0, Factor<!mul(sparse, 2)>:$src1, VReg<1>:$src2,
                                                  BroadcastSize:$cbsz, BroadcastBlock:$abid)>;

class MatrixPseudo<string name, dag results, dag sources, Predicate where>
    : VectorPseudo<name, "_e64", results, sources, [NarrowBus], where> {
  let Uses = [MODE, EXEC];
}

// Until gfx942, a name had no count of blocks and no `_` before the type of the factors.
class ShortName<string name> {
  string ret = !foldl(!tolower(name),
                      [["_2b", ""], ["_4b", ""], ["_16b", ""], ["_bf", "bf"], ["_fp8", "fp8"], ["_xf32", "xf32"],
                       ["_f16", "f16"], ["_i8", "i8"], ["x1_f", "x1f"], ["x2_f", "x2f"], ["x4_f", "x4f"]],
                      text, pair, !subst(pair[0], pair[1], text));
}

// `mark` ended the older name, where gfx908 had taken the plain one.
multiclass MFMA<Signature operands, Op op, string mark = ""> {
  def "" : MatrixPseudo<NAME, operands.Outs, operands.Ins, Always> { let Rules = [AccumulatorWholeOrApart]; }
  def _vi : RealOf<NAME, VI>, MFMALayout<op.In[VI.Index]> { let PrintsSuffix = Never; }

  def : Rename<!tolower(NAME), ShortName<NAME>.ret # mark> { let Where = Not<GFX940>; let KeepsOldName = false; }
  def : MnemonicAlias<ShortName<NAME>.ret, !tolower(NAME)> { let Where = GFX940; }
  if !not(!empty(mark)) then
    def : MnemonicAlias<ShortName<NAME>.ret # mark, !tolower(NAME)>;
}

multiclass SMFMAC<Signature operands, Op op> {
  def "" : MatrixPseudo<NAME, operands.Outs, operands.Ins, Always> { let readsDestination = true; }
  def _vi : RealOf<NAME, VI>, MFMALayout<op.In[VI.Index]> { let PrintsSuffix = Never; }
  def : MnemonicAlias<ShortName<NAME>.ret, !tolower(NAME)>;
}

// Each factor is fp8 or bf8.
multiclass EightBitProducts<Signature operands, Op first, bit sparse = false> {
  foreach i = 0...3 in {
    defvar types = ["_BF8_BF8", "_BF8_FP8", "_FP8_BF8", "_FP8_FP8"][i];
    if sparse then
      defm types : SMFMAC<operands, Next<first, i>>;
    else
      defm types : MFMA<operands, Next<first, i>>;
  }
}

//===--- Dense products ---------------------------------------------------------------------===//

let Predicates = [GFX908] in {
  defm V_MFMA_F32_32X32X1_2B_F32 : MFMA<Product<32, 1>, Op<vi=0x40, gfx10=None>>;
  defm V_MFMA_F32_16X16X1_4B_F32 : MFMA<Product<16, 1>, Op<vi=0x41, gfx10=None>>;
  defm V_MFMA_F32_4X4X1_16B_F32  : MFMA<Product<4, 1>, Op<vi=0x42, gfx10=None>>;
  defm V_MFMA_F32_32X32X2_F32    : MFMA<Product<16, 1>, Op<vi=0x44, gfx10=None>>;
  defm V_MFMA_F32_16X16X4_F32    : MFMA<Product<4, 1>, Op<vi=0x45, gfx10=None>>;
  defm V_MFMA_F32_32X32X4_2B_F16 : MFMA<Product<32, 2>, Op<vi=0x48, gfx10=None>>;
  defm V_MFMA_F32_16X16X4_4B_F16 : MFMA<Product<16, 2>, Op<vi=0x49, gfx10=None>>;
  defm V_MFMA_F32_4X4X4_16B_F16  : MFMA<Product<4, 2>, Op<vi=0x4a, gfx10=None>>;
  defm V_MFMA_F32_32X32X8_F16    : MFMA<Product<16, 2>, Op<vi=0x4c, gfx10=None>>;
  defm V_MFMA_F32_16X16X16_F16   : MFMA<Product<4, 2>, Op<vi=0x4d, gfx10=None>>;
  defm V_MFMA_I32_32X32X4_2B_I8  : MFMA<Product<32, 1>, Op<vi=0x50, gfx10=None>>;
  defm V_MFMA_I32_16X16X4_4B_I8  : MFMA<Product<16, 1>, Op<vi=0x51, gfx10=None>>;
  defm V_MFMA_I32_4X4X4_16B_I8   : MFMA<Product<4, 1>, Op<vi=0x52, gfx10=None>>;
}

let Predicates = [Between<GFX908, GFX940>] in {
  defm V_MFMA_I32_32X32X8I8   : MFMA<Product<16, 1>, Op<vi=0x54, gfx10=None>>;
  defm V_MFMA_I32_16X16X16I8  : MFMA<Product<4, 1>, Op<vi=0x55, gfx10=None>>;
  defm V_MFMA_F32_32X32X2BF16 : MFMA<Product<32, 1>, Op<vi=0x68, gfx10=None>>;
  defm V_MFMA_F32_16X16X2BF16 : MFMA<Product<16, 1>, Op<vi=0x69, gfx10=None>>;
  defm V_MFMA_F32_4X4X2BF16   : MFMA<Product<4, 1>, Op<vi=0x6b, gfx10=None>>;
  defm V_MFMA_F32_32X32X4BF16 : MFMA<Product<16, 1>, Op<vi=0x6c, gfx10=None>>;
  defm V_MFMA_F32_16X16X8BF16 : MFMA<Product<4, 1>, Op<vi=0x6d, gfx10=None>>;
}

// gfx942 renumbered these.
let Predicates = [Between<GFX90A, GFX940>] in {
  defm V_MFMA_F32_32X32X4BF16_1K  : MFMA<Product<32, 2>, Op<vi=0x63, gfx10=None>>;
  defm V_MFMA_F32_16X16X4BF16_1K  : MFMA<Product<16, 2>, Op<vi=0x64, gfx10=None>>;
  defm V_MFMA_F32_4X4X4BF16_1K    : MFMA<Product<4, 2>, Op<vi=0x65, gfx10=None>>;
  defm V_MFMA_F32_32X32X8BF16_1K  : MFMA<Product<16, 2>, Op<vi=0x66, gfx10=None>>;
  defm V_MFMA_F32_16X16X16BF16_1K : MFMA<Product<4, 2>, Op<vi=0x67, gfx10=None>>;
}

let Predicates = [GFX90A] in {
  defm V_MFMA_F64_16X16X4_F64  : MFMA<DoubleProduct<8>, Op<vi=0x6e, gfx10=None>>;
  defm V_MFMA_F64_4X4X4_4B_F64 : MFMA<DoubleProduct<2>, Op<vi=0x6f, gfx10=None>>;
}

let Predicates = [GFX940] in {
  defm V_MFMA_F32_32X32X4_2B_BF16 : MFMA<Product<32, 2>, Op<vi=0x5d, gfx10=None>, "_1k">;
  defm V_MFMA_F32_16X16X4_4B_BF16 : MFMA<Product<16, 2>, Op<vi=0x5e, gfx10=None>, "_1k">;
  defm V_MFMA_F32_4X4X4_16B_BF16  : MFMA<Product<4, 2>, Op<vi=0x5f, gfx10=None>, "_1k">;
  defm V_MFMA_F32_32X32X8_BF16    : MFMA<Product<16, 2>, Op<vi=0x60, gfx10=None>, "_1k">;
  defm V_MFMA_F32_16X16X16_BF16   : MFMA<Product<4, 2>, Op<vi=0x61, gfx10=None>, "_1k">;
  defm V_MFMA_I32_32X32X16_I8     : MFMA<Product<16, 2>, Op<vi=0x56, gfx10=None>>;
  defm V_MFMA_I32_16X16X32_I8     : MFMA<Product<4, 2>, Op<vi=0x57, gfx10=None>>;
}

let Predicates = [HasXF32] in {
  defm V_MFMA_F32_16X16X8_XF32 : MFMA<Product<4, 2>, Op<vi=0x3e, gfx10=None>>;
  defm V_MFMA_F32_32X32X4_XF32 : MFMA<Product<16, 2>, Op<vi=0x3f, gfx10=None>>;
}

let Predicates = [GFX940, HasFP8] in {
  defm V_MFMA_F32_16X16X32 : EightBitProducts<Product<4, 2>, Op<vi=0x70, gfx10=None>>;
  defm V_MFMA_F32_32X32X16 : EightBitProducts<Product<16, 2>, Op<vi=0x74, gfx10=None>>;
}

let Predicates = [GFX950] in {
  defm V_MFMA_F32_16X16X32_F16  : MFMA<Product<4, 4>, Op<vi=0x54, gfx10=None>>;
  defm V_MFMA_F32_32X32X16_F16  : MFMA<Product<16, 4>, Op<vi=0x55, gfx10=None>>;
  defm V_MFMA_F32_16X16X32_BF16 : MFMA<Product<4, 4>, Op<vi=0x35, gfx10=None>>;
  defm V_MFMA_F32_32X32X16_BF16 : MFMA<Product<16, 4>, Op<vi=0x37, gfx10=None>>;
  defm V_MFMA_I32_16X16X64_I8   : MFMA<Product<4, 4>, Op<vi=0x36, gfx10=None>>;
  defm V_MFMA_I32_32X32X32_I8   : MFMA<Product<16, 4>, Op<vi=0x38, gfx10=None>>;
}

//===--- Products of 8-, 6- and 4-bit floats, with and without scales -----------------------===//

def ScaleHalves : PerSource<"op_sel", 3, 0b011>;
def ScaleBytes : PerSource<"op_sel_hi", 3, 0b011> { let AlwaysPrinted = true; }

// `cbsz` and `blgp` name the formats of the factors.
multiclass NarrowFloatProduct<string shape, int result, int op> {
  defvar results = (outs Accumulator<result>:$vdst);
  defvar sources = (ins FormattedFactor<8, "cbsz", Always>:$src0, FormattedFactor<8, "blgp", Always>:$src1,
                        Addend<result, "b32">:$src2);
  defvar formats = (ins BroadcastSize:$cbsz, LanePattern:$blgp);
  defvar scales = (ins VReg<1>:$scale0, VReg<1>:$scale1, ScaleHalves:$op_sel, ScaleBytes:$op_sel_hi);
  defvar plain = NAME # "_" # shape;
  defvar scaled = NAME # "_SCALE_" # shape;

  def _ # shape : MatrixPseudo<plain, results, !con(sources, formats), GFX950>;
  def _SCALE_ # shape : MatrixPseudo<scaled, results, !con(sources, scales, formats), GFX950>;
  let PrintsSuffix = Never in {
    def _ # shape # _vi : RealOf<plain, VI>, MFMALayout<op>;
    def _SCALE_ # shape # _vi : RealOf<scaled, VI>, ScaledMFMALayout<op>;
  }
}

defm V_MFMA : NarrowFloatProduct<"F32_16X16X128_F8F6F4", 4, 0x2d>;
defm V_MFMA : NarrowFloatProduct<"F32_32X32X64_F8F6F4", 16, 0x2e>;

def LOAD_SCALES : Packed<untyped, [i32, i32], negatable = 0, clamp = Never>;
let Predicates = [GFX950], hasSideEffects = true in
defm V_MFMA_LD_SCALE_B32 : VOP3P<LOAD_SCALES, Op<vi=0x2c, gfx10=None>>;

//===--- Sparse products --------------------------------------------------------------------===//

let Predicates = [GFX940] in {
  defm V_SMFMAC_F32_16X16X32_F16  : SMFMAC<SparseProduct<4, 2>, Op<vi=0x62, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X16_F16  : SMFMAC<SparseProduct<16, 2>, Op<vi=0x64, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X32_BF16 : SMFMAC<SparseProduct<4, 2>, Op<vi=0x66, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X16_BF16 : SMFMAC<SparseProduct<16, 2>, Op<vi=0x68, gfx10=None>>;
  defm V_SMFMAC_I32_16X16X64_I8   : SMFMAC<SparseProduct<4, 2>, Op<vi=0x6a, gfx10=None>>;
  defm V_SMFMAC_I32_32X32X32_I8   : SMFMAC<SparseProduct<16, 2>, Op<vi=0x6c, gfx10=None>>;
}

let Predicates = [GFX940, HasFP8] in {
  defm V_SMFMAC_F32_16X16X64 : EightBitProducts<SparseProduct<4, 2>, Op<vi=0x78, gfx10=None>, true>;
  defm V_SMFMAC_F32_32X32X32 : EightBitProducts<SparseProduct<16, 2>, Op<vi=0x7c, gfx10=None>, true>;
}

let Predicates = [GFX950] in {
  defm V_SMFMAC_F32_16X16X64_F16      : SMFMAC<SparseProduct<4, 4>, Op<vi=0x5a, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X32_F16      : SMFMAC<SparseProduct<16, 4>, Op<vi=0x5b, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X64_BF16     : SMFMAC<SparseProduct<4, 4>, Op<vi=0x39, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X32_BF16     : SMFMAC<SparseProduct<16, 4>, Op<vi=0x46, gfx10=None>>;
  defm V_SMFMAC_I32_16X16X128_I8      : SMFMAC<SparseProduct<4, 4>, Op<vi=0x3a, gfx10=None>>;
  defm V_SMFMAC_I32_32X32X64_I8       : SMFMAC<SparseProduct<16, 4>, Op<vi=0x47, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X128_BF8_BF8 : SMFMAC<SparseProduct<4, 4>, Op<vi=0x3b, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X128_BF8_FP8 : SMFMAC<SparseProduct<4, 4>, Op<vi=0x3c, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X128_FP8_BF8 : SMFMAC<SparseProduct<4, 4>, Op<vi=0x3d, gfx10=None>>;
  defm V_SMFMAC_F32_16X16X128_FP8_FP8 : SMFMAC<SparseProduct<4, 4>, Op<vi=0x43, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X64_BF8_BF8  : SMFMAC<SparseProduct<16, 4>, Op<vi=0x4b, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X64_BF8_FP8  : SMFMAC<SparseProduct<16, 4>, Op<vi=0x4e, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X64_FP8_BF8  : SMFMAC<SparseProduct<16, 4>, Op<vi=0x4f, gfx10=None>>;
  defm V_SMFMAC_F32_32X32X64_FP8_FP8  : SMFMAC<SparseProduct<16, 4>, Op<vi=0x53, gfx10=None>>;
}
