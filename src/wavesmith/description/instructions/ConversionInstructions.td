// Conversions between number formats.

// Their source is one register, which DPP can move in any way until gfx90a.
class ToDouble<ValueType source> : Profile<f64, [source]> {
  let HasDPP = AnyOf<[Before<GFX10>, HasDPP64]>;
  let Control = Either<HasDPP64, DPP64Control, DPPControl>;
}
def F64_I32 : ToDouble<i32>;
def F16_I16 : Profile<f16, [i16]>;
def I32_I16 : Profile<i32, [i16]>;
def I16_I32 : Profile<i16, [i32]>;
def I32_F16_F16 : Selecting<i32, [f16, f16]>;
def V2F16_F32_F32 : Profile<v2f16, [f32, f32]>;

//===--- Between integers, halves, floats and doubles ---------------------------------------===//

let Uses = [MODE, EXEC] in {
  defm V_CVT_F32_I32    : VOP1<F32_I32, Op<si=0x05>>;
  defm V_CVT_F32_U32    : VOP1<F32_I32, Op<si=0x06>>;
  defm V_CVT_F64_I32    : VOP1<F64_I32, Op<si=0x04>>;
  defm V_CVT_F64_U32    : VOP1<F64_I32, Op<si=0x16>>;
  defm V_CVT_F16_I16    : VOP1<F16_I16, Op<vi=0x3a, gfx10=0x51>>;
  defm V_CVT_F16_U16    : VOP1<F16_I16, Op<vi=0x39, gfx10=0x50>>;
  defm V_CVT_F32_UBYTE0 : VOP1<F32_I32, Op<si=0x11>>;
  defm V_CVT_F32_UBYTE1 : VOP1<F32_I32, Op<si=0x12>>;
  defm V_CVT_F32_UBYTE2 : VOP1<F32_I32, Op<si=0x13>>;
  defm V_CVT_F32_UBYTE3 : VOP1<F32_I32, Op<si=0x14>>;
  defm V_CVT_OFF_F32_I4 : VOP1<F32_I32, Op<si=0x0e>>;

  defm V_CVT_I32_F32     : VOP1<I32_F32_OMOD, Op<si=0x08>>;
  defm V_CVT_U32_F32     : VOP1<I32_F32_OMOD, Op<si=0x07>>;
  defm V_CVT_I32_F64     : VOP1<I32_F64_OMOD, Op<si=0x03>>;
  defm V_CVT_U32_F64     : VOP1<I32_F64_OMOD, Op<si=0x15>>;
  defm V_CVT_I16_F16     : VOP1<I16_F16_OMOD, Op<vi=0x3c, gfx10=0x53>>;
  defm V_CVT_U16_F16     : VOP1<I16_F16_OMOD, Op<vi=0x3b, gfx10=0x52>>;
  defm V_CVT_RPI_I32_F32 : VOP1<I32_F32, Op<si=0x0c>>;
  defm V_CVT_FLR_I32_F32 : VOP1<I32_F32, Op<si=0x0d>>;

  defm V_CVT_F16_F32 : VOP1<Profile<f16, [f32]>, Op<si=0x0a>>;
  defm V_CVT_F32_F16 : VOP1<Profile<f32, [f16]>, Op<si=0x0b>>;
  defm V_CVT_F32_F64 : VOP1<Profile<f32, [f64]>, Op<si=0x0f>>;
  defm V_CVT_F64_F32 : VOP1<ToDouble<f32>, Op<si=0x10>>;
  defm V_CVT_I32_I16 : VOP1<I32_I16, Op<gfx11=0x6a>>;
  defm V_CVT_U32_U16 : VOP1<I32_I16, Op<gfx11=0x6b>>;
}

//===--- Packing ----------------------------------------------------------------------------===//

def BF16_TO_F32 : Profile<f32, [bf16], clamp = GFX950, omod = GFX950>;

// `sr` rounds stochastically, with random bits from a source.
class Narrowing<ValueType result, list<ValueType> sources, Predicate clamp = Never, Predicate opSel = Always,
                dag extra = (ins)>
    : Profile<result, sources, clamp = clamp, omod = Never, opSel = opSel, extra = extra>;

let Uses = [MODE, EXEC] in {
  defm V_CVT_PKRTZ_F16_F32  : VOP2<V2F16_F32_F32, Op<si=0x2f, vi=0x296, gfx10=0x2f>>;
  defm V_CVT_PKNORM_I16_F32 : VOP2<I32_F32_F32, Op<si=0x2d, vi=0x294, gfx10=0x368, gfx11=0x321>>;
  defm V_CVT_PKNORM_U16_F32 : VOP2<I32_F32_F32, Op<si=0x2e, vi=0x295, gfx10=0x369, gfx11=0x322>>;
  defm V_CVT_PK_I16_I32     : VOP2<I32_I32_I32, Op<si=0x31, vi=0x298, gfx10=0x36b, gfx11=0x324>>;
  defm V_CVT_PK_U16_U32     : VOP2<I32_I32_I32, Op<si=0x30, vi=0x297, gfx10=0x36a, gfx11=0x323>>;
  defm V_CVT_PK_I16_F32     : VOP3<I32_F32_F32, Op<gfx11=0x306>>;
  defm V_CVT_PK_U16_F32     : VOP3<I32_F32_F32, Op<gfx11=0x307>>;
  defm V_CVT_PK_U8_F32      : VOP3<Profile<i32, [f32, i32, i32]>, Op<si=0x15e, vi=0x1dd, gfx10=0x15e, gfx11=0x226>>;
  let readsDestination = true in
  defm V_CVT_PKACCUM_U8_F32 : VOP2<Profile<i32, [f32, i32]>, Op<si=0x2c, vi=0x1f0, gfx10=None>>;

  let Predicates = [GFX9] in {
    defm V_CVT_NORM_I16_F16   : VOP1<I16_F16_OMOD, Op<vi=0x4d, gfx10=0x63>>;
    defm V_CVT_NORM_U16_F16   : VOP1<I16_F16_OMOD, Op<vi=0x4e, gfx10=0x64>>;
    defm V_CVT_PKNORM_I16_F16 : VOP3<I32_F16_F16, Op<vi=0x299, gfx10=0x312>>;
    defm V_CVT_PKNORM_U16_F16 : VOP3<I32_F16_F16, Op<vi=0x29a, gfx10=0x313>>;
    defm V_PACK_B32_F16       : VOP3<I32_F16_F16, Op<vi=0x2a0, gfx10=0x311>>;
    defm V_SAT_PK_U8_I16      : VOP1<I16_I32, Op<vi=0x4f, gfx10=0x62>>;
  }

  let Predicates = [Gfx950Or1250] in {
    defm V_CVT_F32_BF16    : VOP1<BF16_TO_F32, Op<vi=0x5b, gfx10=None, gfx12=0x72>>;
    defm V_CVT_PK_F16_F32  : VOP3<V2F16_F32_F32, Op<vi=0x267, gfx10=None, gfx12=0x36f>>;
    defm V_CVT_PK_BF16_F32 : VOP3<V2F16_F32_F32, Op<vi=0x268, gfx10=None, gfx12=0x36d>>;
  }

  let Predicates = [GFX950], readsDestination = true in {
    defm V_CVT_SR_F16_F32  : VOP3<Narrowing<i32, [f32, i32]>, Op<vi=0x2a6, gfx10=None>>;
    defm V_CVT_SR_BF16_F32 : VOP3<Narrowing<i32, [f32, i32]>, Op<vi=0x2a7, gfx10=None>>;
  }

  let Predicates = [GFX1250] in {
    defm V_CVT_SR_PK_F16_F32  : VOP3<Profile<v2f16, [f32, f32, i32]>, Op<gfx12=0x370>>;
    defm V_CVT_SR_PK_BF16_F32 : VOP3<Profile<v2f16, [f32, f32, i32]>, Op<gfx12=0x36e>>;
    defm V_SAT_PK4_I4_I8      : VOP1<I16_I32, Op<gfx12=0x73>>;
    defm V_SAT_PK4_U4_U8      : VOP1<I16_I32, Op<gfx12=0x74>>;
  }
}

//===--- 8-bit floats -----------------------------------------------------------------------===//

def ByteSource : SDWASource<i32> { let TakesSext = false; }

// gfx9 picks the source byte with SDWA, and gfx12 with a modifier. On gfx1250, `clamp` makes fp8 E5M3.
class Widening8<ValueType result, ValueType source, Predicate clamp, Predicate opSel, dag extra>
    : Profile<result, [source], clamp = clamp, omod = GFX940, opSel = opSel, extra = extra> {
  let HasSDWA = Always;
  let SDWAIns = (ins ByteSource:$src0);
  let SDWAModifiers = (ins Clamp:$clamp, OutputModifier:$omod, Hidden<6, 7>:$dst_sel, Src0Sel:$src0_sel);
}
class FromByte<Predicate clamp> : Widening8<f32, i32, clamp, Never, (ins SourceByte:$byte_sel)>;
def FROM_TWO_BYTES : Widening8<v2f32, Narrowed<"f16">, GFX940, GFX12, (ins)> {
  let HasDPP = AllOf<[HasDPP64, Before<GFX10>]>;
}
class ToTwoBytes<Predicate clamp> : Narrowing<i16, [f32, f32], clamp>;
class ToByte<Predicate clamp> : Narrowing<i32, [f32, i32], clamp, Never> {
  let LongModifiers = (ins Only<GFX940, Array<"op_sel", [0, 1, 2, 3]>>:$op_sel, ResultByte:$byte_sel,
                           Only<clamp, Clamp>:$clamp);
}
def HALF_FROM_BYTE : Narrowing<f16, [i32]> {
  let LongModifiers = (ins OpSel<1, Always, 0b1000>:$op_sel, SourceByte:$byte_sel);
}
def HALF_TO_BYTE : Narrowing<i32, [f16, i32]> {
  let LongModifiers = (ins OpSel<2, Always, 0b0011>:$op_sel, ResultByte:$byte_sel);
}
def HALVES_FROM_BYTES : Profile<i32, [i16]> { let PrintsSuffix = false; }
def HALVES_TO_BYTES : Narrowing<i16, [ValueType<1, "v2f16_literal", true>], clamp = Always>;

let Uses = [MODE, EXEC] in {
  let Predicates = [HasFP8] in {
    defm V_CVT_F32_FP8    : VOP1<FromByte<AnyOf<[GFX940, GFX1250]>>, Op<vi=0x54, gfx10=None, gfx12=0x6c>>;
    defm V_CVT_F32_BF8    : VOP1<FromByte<GFX940>, Op<vi=0x55, gfx10=None, gfx12=0x6d>>;
    defm V_CVT_PK_F32_FP8 : VOP1<FROM_TWO_BYTES, Op<vi=0x56, gfx10=None, gfx12=0x6e>>;
    defm V_CVT_PK_F32_BF8 : VOP1<FROM_TWO_BYTES, Op<vi=0x57, gfx10=None, gfx12=0x6f>>;
    let readsDestination = true in {
      defm V_CVT_PK_FP8_F32 : VOP3<ToTwoBytes<GFX1250>, Op<vi=0x2a2, gfx10=None, gfx12=0x369>>;
      defm V_CVT_PK_BF8_F32 : VOP3<ToTwoBytes<Never>, Op<vi=0x2a3, gfx10=None, gfx12=0x36a>>;
      defm V_CVT_SR_FP8_F32 : VOP3<ToByte<GFX1250>, Op<vi=0x2a4, gfx10=None, gfx12=0x36b>>;
      defm V_CVT_SR_BF8_F32 : VOP3<ToByte<Never>, Op<vi=0x2a5, gfx10=None, gfx12=0x36c>>;
    }
  }

  let Predicates = [GFX1250] in {
    defm V_CVT_F16_FP8    : VOP1<HALF_FROM_BYTE, Op<gfx12=0x77>>;
    defm V_CVT_F16_BF8    : VOP1<HALF_FROM_BYTE, Op<gfx12=0x78>>;
    defm V_CVT_PK_F16_FP8 : VOP1<HALVES_FROM_BYTES, Op<gfx12=0x75>>;
    defm V_CVT_PK_F16_BF8 : VOP1<HALVES_FROM_BYTES, Op<gfx12=0x76>>;
    defm V_CVT_PK_FP8_F16 : VOP3<HALVES_TO_BYTES, Op<gfx12=0x372>>;
    defm V_CVT_PK_BF8_F16 : VOP3<HALVES_TO_BYTES, Op<gfx12=0x373>>;
    let readsDestination = true in {
      defm V_CVT_SR_FP8_F16 : VOP3<HALF_TO_BYTE, Op<gfx12=0x374>>;
      defm V_CVT_SR_BF8_F16 : VOP3<HALF_TO_BYTE, Op<gfx12=0x375>>;
    }
  }
}

//===--- 8-, 6- and 4-bit floats with a scale, which is the last source ---------------------===//

// One or two values. `op_sel` picks the part of the register; a nibble pair needs two bits for that.
class Scaled<ValueType result, list<ValueType> values, bit twoResultBits = false>
    : Narrowing<result, values # [f32]> {
  let LongModifiers = (ins OpSel<!if(twoResultBits, 3, !add(!size(values), 1)), Always>:$op_sel);
}
def SCALED_WIDEN : Scaled<i32, [i32]>;
def SCALED_WIDEN_PAIR : Scaled<v2f32, [i32]>;

// Whole runs of registers, with random bits if `stochastic`.
class Block<int to, int from, bit stochastic = false>
    : Plain<Vgprs<to>, [Vgprs<from>] # !if(stochastic, [i32], []<ValueType>) # [i32]>;
def TWO_BLOCKS : Plain<Vgprs<6>, [Vgprs<16>, Vgprs<16>, i32]>;
class Unblock<int to, int from> : Plain<Vgprs<to>, [Vgprs<from>, i32], extra = (ins ScaleSelect:$scale_sel)>;

let Uses = [MODE, EXEC] in {
  let Predicates = [GFX950] in {
    defm V_CVT_SCALEF32_F32_FP8     : VOP3<SCALED_WIDEN, Op<vi=0x23b, gfx10=None>>;
    defm V_CVT_SCALEF32_F32_BF8     : VOP3<SCALED_WIDEN, Op<vi=0x23c, gfx10=None>>;
    defm V_CVT_SCALEF32_F16_FP8     : VOP3<SCALED_WIDEN, Op<vi=0x24a, gfx10=None>>;
    defm V_CVT_SCALEF32_F16_BF8     : VOP3<SCALED_WIDEN, Op<vi=0x24b, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F16_FP8  : VOP3<SCALED_WIDEN, Op<vi=0x248, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F16_BF8  : VOP3<SCALED_WIDEN, Op<vi=0x249, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F16_FP4  : VOP3<SCALED_WIDEN, Op<vi=0x250, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_BF16_FP8 : VOP3<SCALED_WIDEN, Op<vi=0x269, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_BF16_BF8 : VOP3<SCALED_WIDEN, Op<vi=0x26a, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_BF16_FP4 : VOP3<SCALED_WIDEN, Op<vi=0x251, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F32_FP8  : VOP3<SCALED_WIDEN_PAIR, Op<vi=0x239, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F32_BF8  : VOP3<SCALED_WIDEN_PAIR, Op<vi=0x23a, gfx10=None>>;
    defm V_CVT_SCALEF32_PK_F32_FP4  : VOP3<SCALED_WIDEN_PAIR, Op<vi=0x23f, gfx10=None>>;

    let readsDestination = true in {
      defm V_CVT_SCALEF32_PK_FP8_F32     : VOP3<Scaled<i32, [f32, f32]>, Op<vi=0x235, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_BF8_F32     : VOP3<Scaled<i32, [f32, f32]>, Op<vi=0x236, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_FP4_F32     : VOP3<Scaled<i32, [f32, f32]>, Op<vi=0x23d, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_FP8_F16     : VOP3<Scaled<i32, [v2f16]>, Op<vi=0x240, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_BF8_F16     : VOP3<Scaled<i32, [v2f16]>, Op<vi=0x241, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_FP4_F16     : VOP3<Scaled<i32, [v2f16], true>, Op<vi=0x24c, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_FP8_BF16    : VOP3<Scaled<i32, [v2bf16]>, Op<vi=0x244, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_BF8_BF16    : VOP3<Scaled<i32, [v2bf16]>, Op<vi=0x245, gfx10=None>>;
      defm V_CVT_SCALEF32_PK_FP4_BF16    : VOP3<Scaled<i32, [v2bf16], true>, Op<vi=0x24d, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_FP8_F32     : VOP3<Scaled<i32, [f32, i32]>, Op<vi=0x237, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_BF8_F32     : VOP3<Scaled<i32, [f32, i32]>, Op<vi=0x238, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_FP8_F16     : VOP3<Scaled<i32, [f16, i32]>, Op<vi=0x242, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_BF8_F16     : VOP3<Scaled<i32, [f16, i32]>, Op<vi=0x243, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_FP8_BF16    : VOP3<Scaled<i32, [bf16, i32]>, Op<vi=0x246, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_BF8_BF16    : VOP3<Scaled<i32, [bf16, i32]>, Op<vi=0x247, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_PK_FP4_F32  : VOP3<Scaled<i32, [InVgpr<v2f32>, i32]>, Op<vi=0x23e, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_PK_FP4_F16  : VOP3<Scaled<i32, [v2f16, i32]>, Op<vi=0x24e, gfx10=None>>;
      defm V_CVT_SCALEF32_SR_PK_FP4_BF16 : VOP3<Scaled<i32, [v2bf16, i32]>, Op<vi=0x24f, gfx10=None>>;
    }

    defm V_CVT_SCALEF32_2XPK16_FP6_F32   : VOP3<TWO_BLOCKS, Op<vi=0x252, gfx10=None>>;
    defm V_CVT_SCALEF32_2XPK16_BF6_F32   : VOP3<TWO_BLOCKS, Op<vi=0x253, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_F32_FP6     : VOP3<Block<32, 6>, Op<vi=0x256, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_F32_BF6     : VOP3<Block<32, 6>, Op<vi=0x257, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_F16_FP6     : VOP3<Block<16, 6>, Op<vi=0x260, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_F16_BF6     : VOP3<Block<16, 6>, Op<vi=0x262, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_BF16_FP6    : VOP3<Block<16, 6>, Op<vi=0x261, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_BF16_BF6    : VOP3<Block<16, 6>, Op<vi=0x263, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_FP6_F16     : VOP3<Block<6, 16>, Op<vi=0x258, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_BF6_F16     : VOP3<Block<6, 16>, Op<vi=0x25a, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_FP6_BF16    : VOP3<Block<6, 16>, Op<vi=0x259, gfx10=None>>;
    defm V_CVT_SCALEF32_PK32_BF6_BF16    : VOP3<Block<6, 16>, Op<vi=0x25b, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_FP6_F32  : VOP3<Block<6, 32, true>, Op<vi=0x254, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_BF6_F32  : VOP3<Block<6, 32, true>, Op<vi=0x255, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_FP6_F16  : VOP3<Block<6, 16, true>, Op<vi=0x25c, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_BF6_F16  : VOP3<Block<6, 16, true>, Op<vi=0x25e, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_FP6_BF16 : VOP3<Block<6, 16, true>, Op<vi=0x25d, gfx10=None>>;
    defm V_CVT_SCALEF32_SR_PK32_BF6_BF16 : VOP3<Block<6, 16, true>, Op<vi=0x25f, gfx10=None>>;
  }

  let Predicates = [GFX1250] in {
    defm V_CVT_SCALE_PK8_F32_FP8   : VOP3<Unblock<8, 2>, Op<gfx12=0x2aa>>;
    defm V_CVT_SCALE_PK8_F32_BF8   : VOP3<Unblock<8, 2>, Op<gfx12=0x2ad>>;
    defm V_CVT_SCALE_PK8_F32_FP4   : VOP3<Unblock<8, 1>, Op<gfx12=0x2a1>>;
    defm V_CVT_SCALE_PK16_F32_FP6  : VOP3<Unblock<16, 3>, Op<gfx12=0x2c9>>;
    defm V_CVT_SCALE_PK16_F32_BF6  : VOP3<Unblock<16, 3>, Op<gfx12=0x2cc>>;
    defm V_CVT_SCALE_PK8_F16_FP8   : VOP3<Unblock<4, 2>, Op<gfx12=0x2a8>>;
    defm V_CVT_SCALE_PK8_F16_BF8   : VOP3<Unblock<4, 2>, Op<gfx12=0x2ab>>;
    defm V_CVT_SCALE_PK8_F16_FP4   : VOP3<Unblock<4, 1>, Op<gfx12=0x29f>>;
    defm V_CVT_SCALE_PK16_F16_FP6  : VOP3<Unblock<8, 3>, Op<gfx12=0x2c7>>;
    defm V_CVT_SCALE_PK16_F16_BF6  : VOP3<Unblock<8, 3>, Op<gfx12=0x2ca>>;
    defm V_CVT_SCALE_PK8_BF16_FP8  : VOP3<Unblock<4, 2>, Op<gfx12=0x2a9>>;
    defm V_CVT_SCALE_PK8_BF16_BF8  : VOP3<Unblock<4, 2>, Op<gfx12=0x2ac>>;
    defm V_CVT_SCALE_PK8_BF16_FP4  : VOP3<Unblock<4, 1>, Op<gfx12=0x2a0>>;
    defm V_CVT_SCALE_PK16_BF16_FP6 : VOP3<Unblock<8, 3>, Op<gfx12=0x2c8>>;
    defm V_CVT_SCALE_PK16_BF16_BF6 : VOP3<Unblock<8, 3>, Op<gfx12=0x2cb>>;

    defm V_CVT_SCALEF32_PK8_FP8_F32   : VOP3<Block<2, 8>, Op<gfx12=0x2c3>>;
    defm V_CVT_SCALEF32_PK8_BF8_F32   : VOP3<Block<2, 8>, Op<gfx12=0x2c5>>;
    defm V_CVT_SCALEF32_PK8_FP4_F32   : VOP3<Block<1, 8>, Op<gfx12=0x2b0>>;
    defm V_CVT_SCALEF32_PK16_FP6_F32  : VOP3<Block<3, 16>, Op<gfx12=0x2cd>>;
    defm V_CVT_SCALEF32_PK16_BF6_F32  : VOP3<Block<3, 16>, Op<gfx12=0x2ce>>;
    defm V_CVT_SCALEF32_PK8_FP8_F16   : VOP3<Block<2, 4>, Op<gfx12=0x2c4>>;
    defm V_CVT_SCALEF32_PK8_BF8_F16   : VOP3<Block<2, 4>, Op<gfx12=0x2c6>>;
    defm V_CVT_SCALEF32_PK8_FP4_F16   : VOP3<Block<1, 4>, Op<gfx12=0x2b3>>;
    defm V_CVT_SCALEF32_PK16_FP6_F16  : VOP3<Block<3, 8>, Op<gfx12=0x2cf>>;
    defm V_CVT_SCALEF32_PK16_BF6_F16  : VOP3<Block<3, 8>, Op<gfx12=0x2d0>>;
    defm V_CVT_SCALEF32_PK8_FP8_BF16  : VOP3<Block<2, 4>, Op<gfx12=0x2b4>>;
    defm V_CVT_SCALEF32_PK8_BF8_BF16  : VOP3<Block<2, 4>, Op<gfx12=0x2b5>>;
    defm V_CVT_SCALEF32_PK8_FP4_BF16  : VOP3<Block<1, 4>, Op<gfx12=0x2b8>>;
    defm V_CVT_SCALEF32_PK16_FP6_BF16 : VOP3<Block<3, 8>, Op<gfx12=0x2d1>>;
    defm V_CVT_SCALEF32_PK16_BF6_BF16 : VOP3<Block<3, 8>, Op<gfx12=0x2d2>>;

    defm V_CVT_SCALEF32_SR_PK8_FP8_F32   : VOP3<Block<2, 8, true>, Op<gfx12=0x298>>;
    defm V_CVT_SCALEF32_SR_PK8_BF8_F32   : VOP3<Block<2, 8, true>, Op<gfx12=0x299>>;
    defm V_CVT_SCALEF32_SR_PK8_FP4_F32   : VOP3<Block<1, 8, true>, Op<gfx12=0x297>>;
    defm V_CVT_SCALEF32_SR_PK16_FP6_F32  : VOP3<Block<3, 16, true>, Op<gfx12=0x2d3>>;
    defm V_CVT_SCALEF32_SR_PK16_BF6_F32  : VOP3<Block<3, 16, true>, Op<gfx12=0x2d4>>;
    defm V_CVT_SCALEF32_SR_PK8_FP8_F16   : VOP3<Block<2, 4, true>, Op<gfx12=0x2bf>>;
    defm V_CVT_SCALEF32_SR_PK8_BF8_F16   : VOP3<Block<2, 4, true>, Op<gfx12=0x2c1>>;
    defm V_CVT_SCALEF32_SR_PK8_FP4_F16   : VOP3<Block<1, 4, true>, Op<gfx12=0x2b9>>;
    defm V_CVT_SCALEF32_SR_PK16_FP6_F16  : VOP3<Block<3, 8, true>, Op<gfx12=0x2d5>>;
    defm V_CVT_SCALEF32_SR_PK16_BF6_F16  : VOP3<Block<3, 8, true>, Op<gfx12=0x2d6>>;
    defm V_CVT_SCALEF32_SR_PK8_FP8_BF16  : VOP3<Block<2, 4, true>, Op<gfx12=0x2c0>>;
    defm V_CVT_SCALEF32_SR_PK8_BF8_BF16  : VOP3<Block<2, 4, true>, Op<gfx12=0x2c2>>;
    defm V_CVT_SCALEF32_SR_PK8_FP4_BF16  : VOP3<Block<1, 4, true>, Op<gfx12=0x2bc>>;
    defm V_CVT_SCALEF32_SR_PK16_FP6_BF16 : VOP3<Block<3, 8, true>, Op<gfx12=0x2d7>>;
    defm V_CVT_SCALEF32_SR_PK16_BF6_BF16 : VOP3<Block<3, 8, true>, Op<gfx12=0x2d8>>;
  }
}
