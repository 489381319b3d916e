// The matrix products of gfx11 and later, which use the VOP3P layout.

// A matrix is spread over the lanes of the wave, so a wave64 needs half the registers.
class Spread<int dwords> : ByWave<VReg<dwords>, VReg<!if(!gt(dwords, 1), !div(dwords, 2), 1)>>;

class Sum<int dwords, string constants> : Source<ValueType<dwords, constants>, Never, Never, false> {
  let TakesInline = Always;
}
class SpreadSum<int dwords, string constants> : ByWave<Sum<dwords, constants>, Sum<!div(dwords, 2), constants>>;

// What the element types allow: the sources that `neg_lo` and `neg_hi` may name, and `clamp`.
// For integers, `neg_lo` says which factors are signed. On src2, `neg_hi` is an absolute value.
class Elements<int low, int high, bit clamps = false> {
  int Low = low;
  int High = high;
  dag Clamping = !if(clamps, (ins Clamp:$clamp), (ins));
}
def HALVES : Elements<0b111, 0b111>;
def SINGLES : Elements<0b111, 0b100>;
def NARROW_FLOATS : Elements<0b100, 0b100>;
def INTEGERS : Elements<0b011, 0b000, clamps = true>;

def ReuseA : NamedBit<"matrix_a_reuse"> { let Borrows = (ins 2:$op_sel); }
def ReuseB : NamedBit<"matrix_b_reuse"> { let Borrows = (ins 2:$op_sel_hi); }
defvar Reuses = (ins ReuseA:$matrix_a_reuse, ReuseB:$matrix_b_reuse);

class WMMAProfile<Operand result, dag sources, dag modifiers> : Plain<i32, []> {
  let LongOuts = (outs result:$vdst);
  let LongIns = sources;
  let LongModifiers = modifiers;
}

// gfx11 repeats the factors in each group of 16 lanes, and gives a 16-bit result a whole register.
class Dense11<int factors, Elements elements, string constants, bit halfResult>
    : WMMAProfile<Spread<8>, (ins VReg<factors>:$src0, VReg<factors>:$src1, SpreadSum<8, constants>:$src2),
                  !con(!if(halfResult, (ins PerSource<"op_sel", 3>:$op_sel, OpSelHigh<3>:$op_sel_hi),
                                       (ins NoOpSelHigh:$op_sel_hi)),
                       Negations<3>.ret, elements.Clamping)>;

class SelectsFor<bit reuses> {
  dag ret = !if(reuses, !con((ins Hidden<3, 0>:$op_sel_hi), Reuses), (ins Hidden<7, 0>:$op_sel_hi));
}

class Dense<int result, int factors, Elements elements, string constants = "b32", bit reuses = false,
            int sum = result>
    : WMMAProfile<Spread<result>, (ins Spread<factors>:$src0, Spread<factors>:$src1, SpreadSum<sum, constants>:$src2),
                  !con(SelectsFor<reuses>.ret, Negations<3, elements.Low, elements.High>.ret, elements.Clamping)>;

// src2 says where the values of src0 belong, and `index_key` which part of src2 to read.
class IndexKey<int width> : NamedInteger<"index_key", width> {
  let Borrows = !if(!eq(width, 2), (ins 0:$op_sel, 1:$op_sel), (ins 0:$op_sel));
}
class Sparse<int result, int sparse, Elements elements, Operand key, bit reuses = false, int indices = 1>
    : WMMAProfile<Spread<result>,
                  (ins Spread<sparse>:$src0, Spread<!mul(sparse, 2)>:$src1, VReg<indices>:$src2),
                  !con((ins key:$index_key), SelectsFor<reuses>.ret,
                       Negations<3, !and(elements.Low, 3), !and(elements.High, 3)>.ret, elements.Clamping)>;

def KeyByWave : ByWave<IndexKey<1>, IndexKey<2>>;

multiclass EightBitTypes<Profile p, Op first> {
  defvar types = ["_FP8_FP8", "_FP8_BF8", "_BF8_FP8", "_BF8_BF8"];
  foreach i = !range(types) in
    defm types[i] : VOP3P<p, Next<first, i>>;
}

//===--- gfx11 and gfx12 --------------------------------------------------------------------===//

// `factors` is their width on gfx12.
multiclass WMMA16<int factors, Elements elements, string constants, int op> {
  defvar halfResult = !ne(constants, "b32");
  defm ""      : VOP3P<Dense11<!mul(factors, 2), elements, constants, halfResult>, Op<gfx11=op, gfx12=None>>;
  defm _spread : PackedForms<NAME, Dense<!if(halfResult, 4, 8), factors, elements, constants>, Op<gfx12=op>>;
}

let Uses = [MODE, EXEC] in {
  defm V_WMMA_F32_16X16X16_F16 : WMMA16<4, HALVES, "b32", 0x40>;
  defm V_WMMA_F32_16X16X16_BF16 : WMMA16<4, HALVES, "b32", 0x41>;
  defm V_WMMA_F16_16X16X16_F16 : WMMA16<4, HALVES, "f16", 0x42>;
  defm V_WMMA_BF16_16X16X16_BF16 : WMMA16<4, HALVES, "i16", 0x43>;
  defm V_WMMA_I32_16X16X16_IU8 : WMMA16<2, INTEGERS, "b32", 0x44>;
  defm V_WMMA_I32_16X16X16_IU4 : WMMA16<1, INTEGERS, "b32", 0x45>;
  defm V_WMMA_I32_16X16X32_IU4 : VOP3P<Dense<8, 2, INTEGERS>, Op<gfx12=0x4a>>;
  defm V_WMMA_F32_16X16X16     : EightBitTypes<Dense<8, 2, NARROW_FLOATS>, Op<gfx12=0x46>>;

  let readsDestination = true in {
    defm V_SWMMAC_F32_16X16X32_F16   : VOP3P<Sparse<8, 4, HALVES, KeyByWave>, Op<gfx12=0x50>>;
    defm V_SWMMAC_F32_16X16X32_BF16  : VOP3P<Sparse<8, 4, HALVES, KeyByWave>, Op<gfx12=0x51>>;
    defm V_SWMMAC_F16_16X16X32_F16   : VOP3P<Sparse<4, 4, HALVES, KeyByWave>, Op<gfx12=0x52>>;
    defm V_SWMMAC_BF16_16X16X32_BF16 : VOP3P<Sparse<4, 4, HALVES, KeyByWave>, Op<gfx12=0x53>>;
    defm V_SWMMAC_I32_16X16X32_IU8   : VOP3P<Sparse<8, 2, INTEGERS, KeyByWave>, Op<gfx12=0x54>>;
    defm V_SWMMAC_I32_16X16X32_IU4   : VOP3P<Sparse<8, 1, INTEGERS, IndexKey<1>>, Op<gfx12=0x55>>;
    defm V_SWMMAC_I32_16X16X64_IU4   : VOP3P<Sparse<8, 2, INTEGERS, Only<Wave64, IndexKey<1>>>, Op<gfx12=0x56>>;
    defm V_SWMMAC_F32_16X16X32       : EightBitTypes<Sparse<8, 2, NARROW_FLOATS, KeyByWave>, Op<gfx12=0x57>>;
  }
}

//===--- gfx1250 ----------------------------------------------------------------------------===//

class Dense1250<int result, int factors, Elements elements, string constants = "b32", int sum = result>
    : Dense<result, factors, elements, constants, true, sum>;
class Sparse1250<int result, Elements elements, int indices>
    : Sparse<result, 8, elements, IndexKey<1>, true, indices>;

class MatrixFormat<string keyword, dag borrows>
    : Enumeration<keyword, !foreach(name, ["FP8", "BF8", "FP6", "BF6", "FP4"], "MATRIX_FMT_" # name)> {
  let Borrows = borrows;
}
class ScaleRow<string keyword> : Enumeration<keyword, ["MATRIX_SCALE_ROW0", "MATRIX_SCALE_ROW1"]>;
class ScaleFormat<string keyword>
    : Enumeration<keyword, !foreach(name, ["E8", "E5M3", "E4M3"], "MATRIX_SCALE_FMT_" # name)>;

def ANY_FORMAT : WMMAProfile<
    VReg<8>,
    (ins FormattedFactor<16, "matrix_a_fmt", Never>:$src0, FormattedFactor<16, "matrix_b_fmt", Never>:$src1,
         Sum<8, "b32">:$src2),
    (ins MatrixFormat<"matrix_a_fmt", (ins 0:$op_sel, 1:$op_sel, 2:$op_sel)>:$matrix_a_fmt,
         MatrixFormat<"matrix_b_fmt", (ins 0:$op_sel_hi, 1:$op_sel_hi, 2:$op_sel_hi)>:$matrix_b_fmt)>;
def FOUR_BIT : WMMAProfile<VReg<16>, (ins VReg<16>:$src0, VReg<8>:$src1, Sum<16, "b32">:$src2),
                           (ins Hidden<7, 4>:$op_sel_hi)>;

// The instruction that loads the scales of the next product.
class ScaleWords<bits<8> op> {
  bits<9> scale0;
  bits<9> scale1;
  bit matrix_a_scale;
  bit matrix_b_scale;
  bits<2> matrix_a_scale_fmt;
  bits<2> matrix_b_scale_fmt;
  bit reuse_a;
  bit reuse_b;
  bit unread_source;  // LLVM names v0 as the third source, and AMD's assembler s0
  bits<64> Scales;
  let Scales{15-0} = {0, reuse_b, reuse_a, 0, matrix_a_scale, 0, matrix_b_scale_fmt, ?, ?, ?, ?, ?, ?, ?, ?};
  let Scales{31-16} = {0b11001100, op};
  let Scales{58-32} = {unread_source, 0b00000000, scale1, scale0};
  let Scales{63-59} = {0, matrix_a_scale_fmt, 0, matrix_b_scale};
}

class ScaleLoadLayout<bits<8> op> : Layout<"VOP3P", op, 8>, ScaleWords<op> { bits<64> Inst = Scales; }

// Both instructions, written as one.
class ScaledWMMALayout<bits<8> scaleOp, bits<8> op> : Layout<"VOP3P", op, 16>, ScaleWords<scaleOp> {
  bits<8> vdst;
  bits<9> src0;
  bits<9> src1;
  bits<9> src2;
  bits<3> op_sel;
  bits<3> op_sel_hi;
  bits<3> neg_lo;
  bits<3> neg_hi;
  bits<128> Inst;
  let Inst{63-0} = Scales;
  let Inst{95-64} = {0b11001100, op, 0, op_sel_hi{2}, op_sel, neg_hi, vdst};
  let Inst{127-96} = {neg_lo, op_sel_hi{1-0}, src2, src1, src0};
}

class ScaleOperands<ValueType type> {
  dag Sources = (ins Source<type, Always, Never, false>:$scale0, Source<type, Always, Never, false>:$scale1);
  dag Modifiers = (ins ScaleRow<"matrix_a_scale">:$matrix_a_scale, ScaleRow<"matrix_b_scale">:$matrix_b_scale,
                       ScaleFormat<"matrix_a_scale_fmt">:$matrix_a_scale_fmt,
                       ScaleFormat<"matrix_b_scale_fmt">:$matrix_b_scale_fmt,
                       NamedBit<"matrix_a_reuse">:$reuse_a, NamedBit<"matrix_b_reuse">:$reuse_b,
                       Hidden<1>:$unread_source);
}

multiclass ScaleLoad<ScaleOperands scales, int op> {
  def "" : VectorPseudo<NAME, "_e64", (outs), !con(scales.Sources, scales.Modifiers)>;
  def _gfx12 : RealOf<NAME, RDNA4>, ScaleLoadLayout<op> { let PrintsSuffix = Never; }
}

multiclass Scalable<string shape, WMMAProfile p, int op> {
  defvar negations = Negations<3, 0b100>.ret;
  defm _ # shape : VOP3P<WMMAProfile<!getdagarg<Operand>(p.LongOuts, 0), p.LongIns,
                                     !con(p.LongModifiers, negations)>, Op<gfx12=op>>;
  foreach wide = [false, true] in {
    defvar tail = !if(wide, "_SCALE16_", "_SCALE_") # shape;
    defvar scales = ScaleOperands<!if(wide, i64, i32)>;
    def tail : VectorPseudo<NAME # tail, "_e64", p.LongOuts,
                            !con(p.LongIns, scales.Sources, p.LongModifiers, scales.Modifiers, negations)>;
    def tail # _gfx12 : RealOf<NAME # tail, RDNA4>, ScaledWMMALayout<!if(wide, 0x3a, 0x35), op> {
      let PrintsSuffix = Never;
    }
  }
}

let Uses = [MODE, EXEC], Predicates = [GFX1250] in {
  defm V_WMMA_F32_16X16X4_F32       : VOP3P<Dense1250<8, 2, SINGLES>, Op<gfx12=0x5d>>;
  defm V_WMMA_F32_16X16X32_F16      : VOP3P<Dense1250<8, 8, HALVES>, Op<gfx12=0x60>>;
  defm V_WMMA_F32_16X16X32_BF16     : VOP3P<Dense1250<8, 8, HALVES>, Op<gfx12=0x62>>;
  defm V_WMMA_F16_16X16X32_F16      : VOP3P<Dense1250<4, 8, HALVES, "f16">, Op<gfx12=0x61>>;
  defm V_WMMA_BF16_16X16X32_BF16    : VOP3P<Dense1250<4, 8, HALVES, "bf16">, Op<gfx12=0x63>>;
  defm V_WMMA_BF16F32_16X16X32_BF16 : VOP3P<Dense1250<4, 8, HALVES, sum = 8>, Op<gfx12=0x64>>;
  defm V_WMMA_I32_16X16X64_IU8      : VOP3P<Dense1250<8, 8, INTEGERS>, Op<gfx12=0x72>>;
  defm V_WMMA_F32_16X16X64          : EightBitTypes<Dense1250<8, 8, NARROW_FLOATS>, Op<gfx12=0x6a>>;
  defm V_WMMA_F16_16X16X64          : EightBitTypes<Dense1250<4, 8, NARROW_FLOATS, "f16">, Op<gfx12=0x6e>>;
  defm V_WMMA_F32_16X16X128         : EightBitTypes<Dense1250<8, 16, NARROW_FLOATS>, Op<gfx12=0x80>>;
  defm V_WMMA_F16_16X16X128         : EightBitTypes<Dense1250<4, 16, NARROW_FLOATS, "f16">, Op<gfx12=0x84>>;

  defm V_WMMA : Scalable<"F32_16X16X128_F8F6F4", ANY_FORMAT, 0x33>;
  defm V_WMMA : Scalable<"F32_32X16X128_F4", FOUR_BIT, 0x88>;
  let hasSideEffects = true in {
    defm V_WMMA_LD_SCALE_PAIRED_B32 : ScaleLoad<ScaleOperands<i32>, 0x35>;
    defm V_WMMA_LD_SCALE16_PAIRED_B64 : ScaleLoad<ScaleOperands<i64>, 0x3a>;
  }

  let readsDestination = true in {
    defm V_SWMMAC_F32_16X16X64_F16      : VOP3P<Sparse1250<8, HALVES, 1>, Op<gfx12=0x65>>;
    defm V_SWMMAC_F32_16X16X64_BF16     : VOP3P<Sparse1250<8, HALVES, 1>, Op<gfx12=0x66>>;
    defm V_SWMMAC_F16_16X16X64_F16      : VOP3P<Sparse1250<4, HALVES, 1>, Op<gfx12=0x67>>;
    defm V_SWMMAC_BF16_16X16X64_BF16    : VOP3P<Sparse1250<4, HALVES, 1>, Op<gfx12=0x68>>;
    defm V_SWMMAC_BF16F32_16X16X64_BF16 : VOP3P<Sparse1250<8, HALVES, 1>, Op<gfx12=0x69>>;
    defm V_SWMMAC_I32_16X16X128_IU8     : VOP3P<Sparse1250<8, INTEGERS, 2>, Op<gfx12=0x7b>>;
    defm V_SWMMAC_F32_16X16X128         : EightBitTypes<Sparse1250<8, NARROW_FLOATS, 2>, Op<gfx12=0x73>>;
    defm V_SWMMAC_F16_16X16X128         : EightBitTypes<Sparse1250<4, NARROW_FLOATS, 2>, Op<gfx12=0x77>>;
  }
}
