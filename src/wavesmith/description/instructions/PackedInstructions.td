// VOP3P: arithmetic on pairs of values, mixed precision, and dot products.

//===--- Format -----------------------------------------------------------------------------===//

// Everything but src0.
class PackedWords<Family family, bits<8> op, int size> : Layout<"VOP3P", op, size> {
  bits<8> vdst;
  bits<12> src0;
  bits<12> src1;
  bits<12> src2;
  bits<3> op_sel;
  bits<3> op_sel_hi;
  bits<3> neg_lo;
  bits<3> neg_hi;
  bit clamp;
  bits<96> Inst;
  let Inst{7-0} = vdst;
  let Inst{10-8} = neg_hi;
  let Inst{13-11} = op_sel;
  let Inst{14} = op_sel_hi{2};
  let Inst{15} = clamp;
  let Inst{31-16} = !if(!eq(family, VI), {0b110100111, op{6-0}}, {0b11001100, op});
  let Inst{49-41} = src1{8-0};
  let Inst{58-50} = src2{8-0};
  let Inst{60-59} = op_sel_hi{1-0};
  let Inst{63-61} = neg_lo;
  let Ignored = ["src1", "src2"];

  // Mixed-precision operations write these on their sources.
  bits<64> Shared;
  let Shared{10-8} = {src2{Abs}, src1{Abs}, src0{Abs}};
  let Shared{63-61} = {src2{Neg}, src1{Neg}, src0{Neg}};
}

class VOP3PLayout<Family family, bits<8> op> : PackedWords<family, op, 8> { let Inst{40-32} = src0{8-0}; }

class VOP3PDPPLayout<Family family, bits<8> op> : PackedWords<family, op, 12>, DPPFields {
  let Inst{40-32} = 0xfa;
  let Inst{71-64} = src0{7-0};
  let Inst{80-72} = dpp_ctrl;
  let Inst{83-82} = {bound_ctrl, fi};
  let Inst{95-88} = {row_mask, bank_mask};
  let Inst{87-84, 81} = ?;
}

class VOP3PDPP8Layout<Family family, bits<8> op> : PackedWords<family, op, 12>, DPP8Fields {
  let Inst{40-32} = {0b0111010, fi};
  let Inst{71-64} = src0{7-0};
  let Inst{95-72} = dpp8;
}

// An element for each source.
class PerSource<string keyword, int sources, int settable = -1> : Array<keyword, !range(sources)> {
  let Settable = settable;
}

// The upper result comes from the upper halves unless this says otherwise.
class OpSelHigh<int sources, bit initially = true> : PerSource<"op_sel_hi", sources> {
  let Filler = !and(!shl(7, sources), 7);
  let Default = !if(initially, 7, Filler);
}
def NoOpSelHigh : Hidden<7>;

class Negations<int sources, int low = -1, int high = low> {
  dag ret = (ins Only<When<!ne(low, 0)>, PerSource<"neg_lo", sources, low>>:$neg_lo,
                 Only<When<!ne(high, 0)>, PerSource<"neg_hi", sources, high>>:$neg_hi);
}

class Packed<ValueType result, list<ValueType> sources, Predicate selects = Always, Predicate dpp = Never,
             int negatable = -1, Predicate clamp = Always>
    : Profile<result, !foreach(type, sources, !cast<ValueType>(NoModifiers<type>)), dpp = dpp> {
  defvar count = !size(sources);
  let HasDPP = dpp;
  let LongModifiers = !con((ins Only<selects, PerSource<"op_sel", count>>:$op_sel,
                                Either<selects, OpSelHigh<count>, NoOpSelHigh>:$op_sel_hi),
                           Negations<count, negatable>.ret, (ins Only<clamp, Clamp>:$clamp));
}

class MixedSource<ValueType half, Predicate scalar> : LongSource<WholeRegister<half>, scalar, Never, false>;

// `op_sel_hi` says which sources are 16 bits wide.
class Mixed<ValueType half> : Profile<i32, !listsplat(WholeRegister<half>, 3)> {
  let LongModifiers = (ins PerSource<"op_sel", 3>:$op_sel, OpSelHigh<3, false>:$op_sel_hi, Clamp:$clamp);
  let LongDPPIns = (ins MixedSource<half, Never>:$src0, MixedSource<half, Never>:$src1,
                    MixedSource<half, Always>:$src2);
}

multiclass PackedForms<string name, Profile p, Op op> {
  def "" : VectorPseudo<name, "_e64", p.LongOuts, !con(p.LongIns, p.LongModifiers)>;
  foreach family = op.Families in
    def family.Suffix : RealOf<NAME, family>, VOP3PLayout<family, op.In[family.Index]> {
      let PrintsSuffix = Never;
    }

  if !ne(p.HasDPP, Never) then {
    defvar sources = !con(p.LongDPPIns, p.LongModifiers);
    def _dpp : VectorPseudo<name, "_e64_dpp", p.LongOuts, !con(sources, DPPModifiers<DPPControl>.ret)>;
    def _dpp8 : VectorPseudo<name, "_e64_dpp", p.LongOuts, !con(sources, DPP8Modifiers)>;
    foreach family = Since<op, RDNA3>.ret in {
      def _dpp # family.Suffix : RealOf<NAME # "_dpp", family>, VOP3PDPPLayout<family, op.In[family.Index]>;
      def _dpp8 # family.Suffix : RealOf<NAME # "_dpp8", family>, VOP3PDPP8Layout<family, op.In[family.Index]>;
    }
  }
}

multiclass VOP3P<Profile p, Op op> { defm "" : PackedForms<NAME, p, op>; }

//===--- Pairs of 16-bit integers -----------------------------------------------------------===//

def PK_I16 : Packed<v2i16, [v2i16, v2i16]>;
def PK_I16_THREE : Packed<v2i16, [v2i16, v2i16, v2i16]>;
def PK_I16_THREE_PLAIN : Packed<v2i16, [v2i16, v2i16, v2i16], negatable = 0>;

let Predicates = [GFX9] in {
  let isCommutable = true in {
    defm V_PK_ADD_I16    : VOP3P<PK_I16, Op<vi=0x02>>;
    defm V_PK_ADD_U16    : VOP3P<PK_I16, Op<vi=0x0a>>;
    defm V_PK_MUL_LO_U16 : VOP3P<PK_I16, Op<vi=0x01>>;
    defm V_PK_MAD_I16    : VOP3P<PK_I16_THREE, Op<vi=0x00>>;
    defm V_PK_MAD_U16    : VOP3P<PK_I16_THREE, Op<vi=0x09>>;
    defm V_PK_MIN_I16    : VOP3P<PK_I16, Op<vi=0x08>>;
    defm V_PK_MAX_I16    : VOP3P<PK_I16, Op<vi=0x07>>;
    defm V_PK_MIN_U16    : VOP3P<PK_I16, Op<vi=0x0d>>;
    defm V_PK_MAX_U16    : VOP3P<PK_I16, Op<vi=0x0c>>;
  }
  defm V_PK_SUB_I16 : VOP3P<PK_I16, Op<vi=0x03>>;
  defm V_PK_SUB_U16 : VOP3P<PK_I16, Op<vi=0x0b>>;
  let isReversed = true in {
    defm V_PK_LSHLREV_B16 : VOP3P<PK_I16, Op<vi=0x04>>;
    defm V_PK_LSHRREV_B16 : VOP3P<PK_I16, Op<vi=0x05>>;
    defm V_PK_ASHRREV_I16 : VOP3P<PK_I16, Op<vi=0x06>>;
  }
}

let Predicates = [GFX1250], isCommutable = true in {
  defm V_PK_ADD_MAX_I16 : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x14>>;
  defm V_PK_ADD_MAX_U16 : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x15>>;
  defm V_PK_ADD_MIN_I16 : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x2d>>;
  defm V_PK_ADD_MIN_U16 : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x2e>>;
  defm V_PK_MAX3_I16    : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x2f>>;
  defm V_PK_MAX3_U16    : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x30>>;
  defm V_PK_MIN3_I16    : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x31>>;
  defm V_PK_MIN3_U16    : VOP3P<PK_I16_THREE_PLAIN, Op<gfx12=0x32>>;
}

//===--- Pairs of floats --------------------------------------------------------------------===//

def PK_F16 : Packed<v2f16, [v2f16, v2f16]>;
def PK_F16_THREE : Packed<v2f16, [v2f16, v2f16, v2f16]>;
def PK_BF16 : Packed<v2bf16, [v2bf16, v2bf16]>;
def PK_BF16_THREE : Packed<v2bf16, [v2bf16, v2bf16, v2bf16]>;
def PK_F32 : Packed<v2f32, [v2f32, v2f32]>;
def PK_F32_THREE : Packed<v2f32, [v2f32, v2f32, v2f32]>;

// `sext` may be written, and means nothing for a pair of floats.
def PackedSDWASource : SDWASource<v2f16> { let IgnoresSext = true; }
def PK_FMAC : Selecting<v2f16, [v2f16, v2f16]> { let SDWAIns = Sources<[PackedSDWASource, PackedSDWASource]>.ret; }
def PK_FMAC_SHORT : Profile<v2f16, [v2f16, v2f16], dpp = Before<GFX11>, sdwa = Never> {
  let ShortIns = (ins Either<GFX11, ShortSource<splat_v2f16, true>, ShortSource<v2f16, true>>:$src0,
                      ShortSource<v2f16, false>:$src1);
}

// On gfx9 these have every form; later they are short only.
multiclass ShortLater<Profile p, int vi, Op later = Op<>, Profile laterProfile = p> {
  defm "" : VOP2<p, Op<vi=vi, gfx10=None>>;
  if !not(!empty(later.Families)) then
    defm _short : ShortForms<NAME, "VOP2", laterProfile, later, Never>;
}

let Uses = [MODE, EXEC], isCommutable = true in {
  let Predicates = [GFX9] in {
    defm V_PK_ADD_F16 : VOP3P<PK_F16, Op<vi=0x0f>>;
    defm V_PK_MUL_F16 : VOP3P<PK_F16, Op<vi=0x10>>;
    defm V_PK_FMA_F16 : VOP3P<PK_F16_THREE, Op<vi=0x0e>>;
    defm V_PK_MIN_F16 : VOP3P<PK_F16, Op<vi=0x11, gfx12=0x1b>>;
    defm V_PK_MAX_F16 : VOP3P<PK_F16, Op<vi=0x12, gfx12=0x1c>>;
  }
  defm V_PK_MINIMUM_F16 : VOP3P<PK_F16, Op<gfx12=0x1d>>;
  defm V_PK_MAXIMUM_F16 : VOP3P<PK_F16, Op<gfx12=0x1e>>;

  let Predicates = [AnyOf<[GFX908, GFX10]>], readsDestination = true in
  defm V_PK_FMAC_F16 : ShortLater<PK_FMAC, 0x3c, Op<gfx10=0x3c>, PK_FMAC_SHORT>;

  let Predicates = [AnyOf<[GFX90A, GFX1250]>], Rules = [ScalarPairsSplat] in {
    defm V_PK_ADD_F32 : VOP3P<PK_F32, Op<vi=0x32, gfx10=None, gfx12=0x29>>;
    defm V_PK_MUL_F32 : VOP3P<PK_F32, Op<vi=0x31, gfx10=None, gfx12=0x28>>;
    defm V_PK_FMA_F32 : VOP3P<PK_F32_THREE, Op<vi=0x30, gfx10=None, gfx12=0x1f>>;
  }
  let Predicates = [Gfx950Or1250] in {
    defm V_PK_MINIMUM3_F16 : VOP3P<PK_F16_THREE, Op<vi=0x1b, gfx10=None, gfx12=0x36>>;
    defm V_PK_MAXIMUM3_F16 : VOP3P<PK_F16_THREE, Op<vi=0x1c, gfx10=None, gfx12=0x37>>;
  }
  let Predicates = [GFX1250] in {
    defm V_PK_MIN3_NUM_F16 : VOP3P<PK_F16_THREE, Op<gfx12=0x38>>;
    defm V_PK_MAX3_NUM_F16 : VOP3P<PK_F16_THREE, Op<gfx12=0x39>>;
    defm V_PK_ADD_BF16     : VOP3P<PK_BF16, Op<gfx12=0x23>>;
    defm V_PK_MUL_BF16     : VOP3P<PK_BF16, Op<gfx12=0x2a>>;
    defm V_PK_FMA_BF16     : VOP3P<PK_BF16_THREE, Op<gfx12=0x11>>;
    defm V_PK_MIN_NUM_BF16 : VOP3P<PK_BF16, Op<gfx12=0x2b>>;
    defm V_PK_MAX_NUM_BF16 : VOP3P<PK_BF16, Op<gfx12=0x2c>>;
  }
}

let Predicates = [GFX90A] in
defm V_PK_MOV_B32 : VOP3P<PK_F32, Op<vi=0x33, gfx10=None>>;

//===--- Mixed precision --------------------------------------------------------------------===//

// The result is a float, or the lower or upper half of its register.
multiclass MixedResults<string whole, string half, ValueType type, Op first> {
  let Uses = [MODE, EXEC], isCommutable = true in {
    defm _ # whole : VOP3P<Mixed<type>, first>;
    let readsDestination = true in {
      defm LO_ # half : VOP3P<Mixed<type>, Next<first>>;
      defm HI_ # half : VOP3P<Mixed<type>, Next<first, 2>>;
    }
  }
}

let Predicates = [HasMadMix] in
defm V_MAD_MIX : MixedResults<"F32", "F16", f16, Op<vi=0x20, gfx10=None>>;
let Predicates = [HasFmaMix] in
defm V_FMA_MIX : MixedResults<"F32", "F16", f16, Op<vi=0x20>>;
let Predicates = [GFX1250] in
defm V_FMA_MIX : MixedResults<"F32_BF16", "BF16", bf16, Op<gfx12=0x3d>>;

//===--- Dot products -----------------------------------------------------------------------===//

def DOT2_F16 : Packed<f32, [v2f16, v2f16, f32], selects = Not<GFX940>, dpp = Always>;
def DOT2_BF16 : Packed<f32, [v2bf16, v2bf16, f32], selects = Not<GFX940>, dpp = Always>;
def DOT2_I16 : Packed<i32, [v2i16, v2i16, i32], selects = Not<GFX940>>;
def DOT_BYTES : Packed<i32, [i32, i32, i32], selects = Never>;
def DOT4_FP8 : Packed<f32, [i32, i32, f32], selects = Never, dpp = Always, negatable = 4, clamp = Never> {
  let LongDPPIns = Sources<!listsplat(VReg<1>, 3)>.ret;
}
def DOT_ACCUMULATE : Profile<i32, [i32, i32], clamp = Always, sdwa = Never>;
class DotToHalf<ValueType half, ValueType pair> : Profile<half, [pair, pair, half]> {
  let LongModifiers = (ins OpSel<3, Always, 0b1100>:$op_sel);
}

let isCommutable = true in {
  let Predicates = [HasDotProducts, Before<GFX1250>] in {
    defm V_DOT2_F32_F16     : VOP3P<DOT2_F16, Op<vi=0x23, gfx10=0x13>>;
    defm V_DOT2_I32_I16     : VOP3P<DOT2_I16, Op<vi=0x26, gfx10=0x14, gfx11=None>>;
    defm V_DOT2_U32_U16     : VOP3P<DOT2_I16, Op<vi=0x27, gfx10=0x15, gfx11=None>>;
    defm V_DOT2_F16_F16     : VOP3<DotToHalf<f16, v2f16>, Op<gfx11=0x266>>;
    defm V_DOT2_BF16_BF16   : VOP3<DotToHalf<bf16, v2bf16>, Op<gfx11=0x267>>;
    defm V_DOT4_F32_FP8_FP8 : VOP3P<DOT4_FP8, Op<gfx12=0x26>>;
    defm V_DOT4_F32_BF8_BF8 : VOP3P<DOT4_FP8, Op<gfx12=0x27>>;
  }
  let Predicates = [AnyOf<[GFX950, Between<GFX11, GFX1250>]>] in
  defm V_DOT2_F32_BF16 : VOP3P<DOT2_BF16, Op<vi=0x1a, gfx10=None, gfx11=0x1a>>;

  let Predicates = [HasDotProducts] in {
    defm V_DOT4_I32_I8 : VOP3P<DOT_BYTES, Op<vi=0x28, gfx10=0x16, gfx11=None>>;
    defm V_DOT4_U32_U8 : VOP3P<DOT_BYTES, Op<vi=0x29, gfx10=0x17>>;
    defm V_DOT8_I32_I4 : VOP3P<DOT_BYTES, Op<vi=0x2a, gfx10=0x18, gfx11=None>>;
    defm V_DOT8_U32_U4 : VOP3P<DOT_BYTES, Op<vi=0x2b, gfx10=0x19>>;
  }

  let readsDestination = true in {
    let Predicates = [HasDotProducts, AnyOf<[GFX908, GFX10]>] in {
      defm V_DOT2C_F32_F16 : ShortLater<Accumulating<f32, [v2f16, v2f16]>, 0x37, Op<gfx10=0x02, gfx12=None>>;
      defm V_DOT2C_I32_I16 : ShortLater<DOT_ACCUMULATE, 0x38>;
      defm V_DOT4C_I32_I8 : ShortLater<DOT_ACCUMULATE, 0x39, Op<gfx10=0x0d, gfx11=None>>;
      defm V_DOT8C_I32_I4 : ShortLater<DOT_ACCUMULATE, 0x3a>;
    }
    let Predicates = [GFX950] in
    defm V_DOT2C_F32_BF16 : VOP2<Accumulating<f32, [v2bf16, v2bf16]>, Op<vi=0x16, gfx10=None>>;
  }
}

// `neg_lo` says which sources are signed.
defm V_DOT4_I32_IU8 : VOP3P<DOT_BYTES, Op<gfx11=0x16>>;
defm V_DOT8_I32_IU4 : VOP3P<DOT_BYTES, Op<gfx11=0x18>>;
let Predicates = [Before<GFX1250>] in {
  defm V_DOT4_F32_FP8_BF8 : VOP3P<DOT4_FP8, Op<gfx12=0x24>>;
  defm V_DOT4_F32_BF8_FP8 : VOP3P<DOT4_FP8, Op<gfx12=0x25>>;
}
