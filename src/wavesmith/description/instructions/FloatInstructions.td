// Vector floating-point arithmetic.

def F32_MAC : Accumulating<f32, [f32, f32]>;
def F16_MAC : Accumulating<f16, [f16, f16]>;
def F32_MAC_PLAIN : Plain<f32, [f32, f32]>;
def F32_MAD_PLAIN : Plain<f32, [f32, f32, f32]>;
def F32_F32_I32 : Profile<f32, [f32, i32]>;
def F64_F64_I32 : Profile<f64, [f64, i32]>;

// Its literal is the instruction's constant, and so as wide.
class BesideConstant<ValueType type> : ShortSource<NoModifiers<type>, true> { let SharesLiteral = true; }

// a * b + K, and a * K + b.
class AddsConstant<ValueType type> : Plain<type, [type, type]> {
  let ShortIns = (ins BesideConstant<type>:$src0, ShortSource<type, false>:$src1, Literal<type>:$imm);
}
class TimesConstant<ValueType type> : Plain<type, [type, type]> {
  let ShortIns = (ins BesideConstant<type>:$src0, Literal<type>:$imm, ShortSource<type, false>:$src1);
}

//===--- Adding and multiplying -------------------------------------------------------------===//

let Uses = [MODE, EXEC] in {
  let isCommutable = true in {
    defm V_ADD_F16 : VOP2<F16_F16_F16, Op<vi=0x1f, gfx10=0x32>>;
    defm V_ADD_F32 : VOP2<F32_F32_F32, Op<si=0x03, vi=0x01, gfx10=0x03>>;
    defm V_ADD_F64 : VOP2<F64_F64_F64, Op<si=0x164, vi=0x280, gfx10=0x164, gfx11=0x327, gfx12=0x02>>;
    defm V_MUL_F16 : VOP2<F16_F16_F16, Op<vi=0x22, gfx10=0x35>>;
    defm V_MUL_F32 : VOP2<F32_F32_F32, Op<si=0x08, vi=0x05, gfx10=0x08>>;
    defm V_MUL_F64 : VOP2<F64_F64_F64, Op<si=0x165, vi=0x281, gfx10=0x165, gfx11=0x328, gfx12=0x06>>;

    // Zero times anything is zero. gfx90a needed the short opcode for v_fmac_f64.
    let Predicates = [Not<GFX90A>] in
    defm V_MUL_LEGACY_F32 : VOP2<F32_F32_F32, Op<si=0x07, vi=0x04, gfx10=0x07>>;
    let Predicates = [GFX90A] in
    defm V_MUL_LEGACY_F32_gfx90a : LongForms<"v_mul_legacy_f32", F32_F32_F32, Op<vi=0x2a1, gfx10=None>>;
  }
  defm V_SUB_F16 : VOP2<F16_F16_F16, Op<vi=0x20, gfx10=0x33>>;
  defm V_SUB_F32 : VOP2<F32_F32_F32, Op<si=0x04, vi=0x02, gfx10=0x04>>;
  let isReversed = true in {
    defm V_SUBREV_F16 : VOP2<F16_F16_F16, Op<vi=0x21, gfx10=0x34>>;
    defm V_SUBREV_F32 : VOP2<F32_F32_F32, Op<si=0x05, vi=0x03, gfx10=0x05>>;
  }
  defm V_MULLIT_F32 : VOP3<F32_F32_F32_F32, Op<si=0x150, vi=None, gfx10=0x150, gfx11=0x218>>;

  defm V_LDEXP_F16 : VOP2<Profile<f16, [f16, ValueType<1, "f16", isHalf = true>]>, Op<vi=0x33, gfx10=0x3b>>;
  defm V_LDEXP_F32 : VOP2<F32_F32_I32, Op<si=0x2b, vi=0x288, gfx10=0x362, gfx11=0x31c>>;
  defm V_LDEXP_F64 : VOP3<F64_F64_I32, Op<si=0x168, vi=0x284, gfx10=0x168, gfx11=0x32b>>;
}

//===--- Multiply-add: `mad` rounds twice, `fma` once ---------------------------------------===//

let Uses = [MODE, EXEC] in {
  let isCommutable = true in {
    defm V_FMA_F32        : VOP3<F32_F32_F32_F32, Op<si=0x14b, vi=0x1cb, gfx10=0x14b, gfx11=0x213>>;
    defm V_FMA_F64        : VOP3<F64_F64_F64_F64, Op<si=0x14c, vi=0x1cc, gfx10=0x14c, gfx11=0x214>>;
    defm V_MAD_LEGACY_F16 : VOP3<F16_F16_F16_F16, Op<vi=0x1ea, gfx10=None>>;
    defm V_FMA_LEGACY_F16 : VOP3<F16_F16_F16_F16, Op<vi=0x1ee, gfx10=None>>;
    let Predicates = [GFX9] in {
      defm V_MAD_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x203, gfx10=None>>;
      defm V_FMA_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x206, gfx10=0x34b, gfx11=0x248>>;
    }
    let Predicates = [HasMadMac] in {
      defm V_MAD_F32        : VOP3<F32_F32_F32_F32, Op<si=0x141, vi=0x1c1, gfx10=0x141, gfx11=None>>;
      defm V_MAD_LEGACY_F32 : VOP3<F32_F32_F32_F32, Op<si=0x140, vi=0x1c0, gfx10=0x140, gfx11=None>>;
    }
    let Predicates = [GFX1030] in
    defm V_FMA_LEGACY_F32 : VOP3<F32_MAD_PLAIN, Op<gfx10=0x140, gfx11=0x209>>;

    let readsDestination = true in {
      defm V_MAC_F16  : VOP2<F16_MAC, Op<vi=0x23, gfx10=None>>;
      defm V_FMAC_F16 : VOP2<F16_MAC, Op<gfx10=0x36>>;
      let Predicates = [HasMadMac] in {
        defm V_MAC_F32        : VOP2<F32_MAC, Op<si=0x1f, vi=0x16, gfx10=0x1f, gfx11=None>>;
        defm V_MAC_LEGACY_F32 : VOP2<F32_MAC_PLAIN, Op<si=0x06, vi=None, gfx10=0x06, gfx11=None>>;
      }
      let Predicates = [HasDeepLearning] in
      defm V_FMAC_F32 : VOP2<F32_MAC, Op<vi=0x3b, gfx10=0x2b>>;
      let Predicates = [GFX1030] in
      defm V_FMAC_LEGACY_F32 : VOP2<F32_MAC_PLAIN, Op<gfx10=0x06, gfx12=None>>;
      let Predicates = [AnyOf<[GFX90A, GFX1250]>] in
      defm V_FMAC_F64 : VOP2<F64_F64_F64, Op<vi=0x04, gfx10=None, gfx12=0x17>>;
    }
  }

  defm V_MADMK_F16 : VOP2Only<TimesConstant<f16>, Op<vi=0x24, gfx10=None>>;
  defm V_MADAK_F16 : VOP2Only<AddsConstant<f16>, Op<vi=0x25, gfx10=None>>;
  defm V_FMAMK_F16 : VOP2Only<TimesConstant<f16>, Op<gfx10=0x37>>;
  defm V_FMAAK_F16 : VOP2Only<AddsConstant<f16>, Op<gfx10=0x38>>;
  let Predicates = [HasMadMac] in {
    defm V_MADMK_F32 : VOP2Only<TimesConstant<f32>, Op<si=0x20, vi=0x17, gfx10=0x20, gfx11=None>>;
    defm V_MADAK_F32 : VOP2Only<AddsConstant<f32>, Op<si=0x21, vi=0x18, gfx10=0x21, gfx11=None>>;
  }
  let Predicates = [AnyOf<[GFX940, GFX10]>] in {
    defm V_FMAMK_F32 : VOP2Only<TimesConstant<f32>, Op<vi=0x17, gfx10=0x2c>>;
    defm V_FMAAK_F32 : VOP2Only<AddsConstant<f32>, Op<vi=0x18, gfx10=0x2d>>;
  }
  let Predicates = [GFX1250] in {
    defm V_FMAMK_F64 : VOP2Only<TimesConstant<f64>, Op<gfx12=0x23>>;
    defm V_FMAAK_F64 : VOP2Only<AddsConstant<f64>, Op<gfx12=0x24>>;
  }
}

//===--- Least, greatest and median: `minimum` passes a NaN on, `min` does not --------------===//

let Uses = [MODE, EXEC] in {
  defm V_MIN_LEGACY_F32 : VOP2<F32_F32_F32, Op<si=0x0d, vi=None>>;
  defm V_MAX_LEGACY_F32 : VOP2<F32_F32_F32, Op<si=0x0e, vi=None>>;

  let isCommutable = true in {
    defm V_MIN_F16     : VOP2<F16_F16_F16, Op<vi=0x2e, gfx10=0x3a, gfx12=0x30>>;
    defm V_MAX_F16     : VOP2<F16_F16_F16, Op<vi=0x2d, gfx10=0x39, gfx12=0x31>>;
    defm V_MIN_F32     : VOP2<F32_F32_F32, Op<si=0x0f, vi=0x0a, gfx10=0x0f, gfx12=0x15>>;
    defm V_MAX_F32     : VOP2<F32_F32_F32, Op<si=0x10, vi=0x0b, gfx10=0x10, gfx12=0x16>>;
    defm V_MIN_F64     : VOP2<F64_F64_F64, Op<si=0x166, vi=0x282, gfx10=0x166, gfx11=0x329, gfx12=0x0d>>;
    defm V_MAX_F64     : VOP2<F64_F64_F64, Op<si=0x167, vi=0x283, gfx10=0x167, gfx11=0x32a, gfx12=0x0e>>;
    defm V_MINIMUM_F16 : VOP3<F16_F16_F16, Op<gfx12=0x367>>;
    defm V_MAXIMUM_F16 : VOP3<F16_F16_F16, Op<gfx12=0x368>>;
    defm V_MINIMUM_F32 : VOP3<F32_F32_F32, Op<gfx12=0x365>>;
    defm V_MAXIMUM_F32 : VOP3<F32_F32_F32, Op<gfx12=0x366>>;
    defm V_MINIMUM_F64 : VOP3<F64_F64_F64, Op<gfx12=0x341>>;
    defm V_MAXIMUM_F64 : VOP3<F64_F64_F64, Op<gfx12=0x342>>;

    defm V_MIN3_F32 : VOP3<F32_F32_F32_F32, Op<si=0x151, vi=0x1d0, gfx10=0x151, gfx11=0x219, gfx12=0x229>>;
    defm V_MAX3_F32 : VOP3<F32_F32_F32_F32, Op<si=0x154, vi=0x1d3, gfx10=0x154, gfx11=0x21c, gfx12=0x22a>>;
    defm V_MED3_F32 : VOP3<F32_F32_F32_F32, Op<si=0x157, vi=0x1d6, gfx10=0x157, gfx11=0x21f, gfx12=0x231>>;
    let Predicates = [GFX9] in {
      defm V_MIN3_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x1f4, gfx10=0x351, gfx11=0x249, gfx12=0x22b>>;
      defm V_MAX3_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x1f7, gfx10=0x354, gfx11=0x24c, gfx12=0x22c>>;
      defm V_MED3_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x1fa, gfx10=0x357, gfx11=0x24f, gfx12=0x232>>;
    }
    let Predicates = [AnyOf<[GFX950, GFX12]>] in {
      defm V_MINIMUM3_F32 : VOP3<F32_F32_F32_F32, Op<vi=0x2a8, gfx10=None, gfx12=0x22d>>;
      defm V_MAXIMUM3_F32 : VOP3<F32_F32_F32_F32, Op<vi=0x2a9, gfx10=None, gfx12=0x22e>>;
    }
    defm V_MINIMUM3_F16       : VOP3<F16_F16_F16_F16, Op<gfx12=0x22f>>;
    defm V_MAXIMUM3_F16       : VOP3<F16_F16_F16_F16, Op<gfx12=0x230>>;
    defm V_MINMAX_F16         : VOP3<F16_F16_F16_F16, Op<gfx11=0x261, gfx12=0x26a>>;
    defm V_MAXMIN_F16         : VOP3<F16_F16_F16_F16, Op<gfx11=0x260, gfx12=0x26b>>;
    defm V_MINMAX_F32         : VOP3<F32_F32_F32_F32, Op<gfx11=0x25f, gfx12=0x268>>;
    defm V_MAXMIN_F32         : VOP3<F32_F32_F32_F32, Op<gfx11=0x25e, gfx12=0x269>>;
    defm V_MINIMUMMAXIMUM_F16 : VOP3<F16_F16_F16_F16, Op<gfx12=0x26e>>;
    defm V_MAXIMUMMINIMUM_F16 : VOP3<F16_F16_F16_F16, Op<gfx12=0x26f>>;
    defm V_MINIMUMMAXIMUM_F32 : VOP3<F32_F32_F32_F32, Op<gfx12=0x26c>>;
    defm V_MAXIMUMMINIMUM_F32 : VOP3<F32_F32_F32_F32, Op<gfx12=0x26d>>;
  }
}

//===--- Rounding, and the parts of a number ------------------------------------------------===//

let Uses = [MODE, EXEC] in {
  defm V_TRUNC_F16 : VOP1<F16_F16, Op<vi=0x46, gfx10=0x5d>>;
  defm V_CEIL_F16  : VOP1<F16_F16, Op<vi=0x45, gfx10=0x5c>>;
  defm V_RNDNE_F16 : VOP1<F16_F16, Op<vi=0x47, gfx10=0x5e>>;
  defm V_FLOOR_F16 : VOP1<F16_F16, Op<vi=0x44, gfx10=0x5b>>;
  defm V_TRUNC_F32 : VOP1<F32_F32, Op<si=0x21, vi=0x1c, gfx10=0x21>>;
  defm V_CEIL_F32  : VOP1<F32_F32, Op<si=0x22, vi=0x1d, gfx10=0x22>>;
  defm V_RNDNE_F32 : VOP1<F32_F32, Op<si=0x23, vi=0x1e, gfx10=0x23>>;
  defm V_FLOOR_F32 : VOP1<F32_F32, Op<si=0x24, vi=0x1f, gfx10=0x24>>;
  let Predicates = [GFX7] in {
    defm V_TRUNC_F64 : VOP1<F64_F64, Op<si=0x17>>;
    defm V_CEIL_F64  : VOP1<F64_F64, Op<si=0x18>>;
    defm V_RNDNE_F64 : VOP1<F64_F64, Op<si=0x19>>;
    defm V_FLOOR_F64 : VOP1<F64_F64, Op<si=0x1a>>;
  }

  defm V_FRACT_F16         : VOP1<F16_F16, Op<vi=0x48, gfx10=0x5f>>;
  defm V_FRACT_F32         : VOP1<F32_F32, Op<si=0x20, vi=0x1b, gfx10=0x20>>;
  defm V_FRACT_F64         : VOP1<F64_F64, Op<si=0x3e, vi=0x32, gfx10=0x3e>>;
  defm V_FREXP_MANT_F16    : VOP1<F16_F16, Op<vi=0x42, gfx10=0x59>>;
  defm V_FREXP_MANT_F32    : VOP1<F32_F32, Op<si=0x40, vi=0x34, gfx10=0x40>>;
  defm V_FREXP_MANT_F64    : VOP1<F64_F64, Op<si=0x3d, vi=0x31, gfx10=0x3d>>;
  defm V_FREXP_EXP_I16_F16 : VOP1<I16_F16_OMOD, Op<vi=0x43, gfx10=0x5a>>;
  defm V_FREXP_EXP_I32_F32 : VOP1<I32_F32, Op<si=0x3f, vi=0x33, gfx10=0x3f>>;
  defm V_FREXP_EXP_I32_F64 : VOP1<I32_F64_OMOD, Op<si=0x3c, vi=0x30, gfx10=0x3c>>;
}

//===--- Transcendental functions -----------------------------------------------------------===//

def F64_FUNCTION : Profile<f64, [f64], dpp = Before<GFX10>>;

// The vector unit computes these for scalar code.
class OnScalars<ValueType type> : Plain<InSgpr<type>, [WholeRegister<type>]> {
  let LongOuts = (outs SReg<1, ["exec", "aperture"]>:$vdst);
}
multiclass ScalarFunction<Op op> {
  defm _F32 : VOP3<OnScalars<f32>, op>;
  defm _F16 : VOP3<OnScalars<f16>, Next<op>>;
}

let Uses = [MODE, EXEC] in {
  defm V_RCP_F16  : VOP1<F16_F16, Op<vi=0x3d, gfx10=0x54>>;
  defm V_RSQ_F16  : VOP1<F16_F16, Op<vi=0x3f, gfx10=0x56>>;
  defm V_SQRT_F16 : VOP1<F16_F16, Op<vi=0x3e, gfx10=0x55>>;
  defm V_LOG_F16  : VOP1<F16_F16, Op<vi=0x40, gfx10=0x57>>;
  defm V_EXP_F16  : VOP1<F16_F16, Op<vi=0x41, gfx10=0x58>>;
  defm V_SIN_F16  : VOP1<F16_F16, Op<vi=0x49, gfx10=0x60>>;
  defm V_COS_F16  : VOP1<F16_F16, Op<vi=0x4a, gfx10=0x61>>;

  defm V_RCP_F32       : VOP1<F32_F32, Op<si=0x2a, vi=0x22, gfx10=0x2a>>;
  defm V_RCP_IFLAG_F32 : VOP1<F32_F32, Op<si=0x2b, vi=0x23, gfx10=0x2b>>;
  defm V_RSQ_F32       : VOP1<F32_F32, Op<si=0x2e, vi=0x24, gfx10=0x2e>>;
  defm V_SQRT_F32      : VOP1<F32_F32, Op<si=0x33, vi=0x27, gfx10=0x33>>;
  defm V_LOG_F32       : VOP1<F32_F32, Op<si=0x27, vi=0x21, gfx10=0x27>>;
  defm V_EXP_F32       : VOP1<F32_F32, Op<si=0x25, vi=0x20, gfx10=0x25>>;
  defm V_SIN_F32       : VOP1<F32_F32, Op<si=0x35, vi=0x29, gfx10=0x35>>;
  defm V_COS_F32       : VOP1<F32_F32, Op<si=0x36, vi=0x2a, gfx10=0x36>>;

  defm V_RCP_F64        : VOP1<F64_FUNCTION, Op<si=0x2f, vi=0x25, gfx10=0x2f>>;
  defm V_RSQ_F64        : VOP1<F64_FUNCTION, Op<si=0x31, vi=0x26, gfx10=0x31>>;
  defm V_SQRT_F64       : VOP1<F64_FUNCTION, Op<si=0x34, vi=0x28, gfx10=0x34>>;
  defm V_TRIG_PREOP_F64 : VOP3<Plain<f64, [f64, i32]>, Op<si=0x174, vi=0x292, gfx10=0x174, gfx11=0x32f>>;

  defm V_LOG_CLAMP_F32  : VOP1<F32_F32, Op<si=0x26, vi=None>>;
  defm V_RCP_CLAMP_F32  : VOP1<F32_F32, Op<si=0x28, vi=None>>;
  defm V_RCP_LEGACY_F32 : VOP1<F32_F32, Op<si=0x29, vi=None>>;
  defm V_RSQ_CLAMP_F32  : VOP1<F32_F32, Op<si=0x2c, vi=None>>;
  defm V_RSQ_LEGACY_F32 : VOP1<F32_F32, Op<si=0x2d, vi=None>>;
  defm V_RCP_CLAMP_F64  : VOP1<F64_F64, Op<si=0x30, vi=None>>;
  defm V_RSQ_CLAMP_F64  : VOP1<F64_F64, Op<si=0x32, vi=None>>;
  let Predicates = [GFX7] in {
    defm V_LOG_LEGACY_F32 : VOP1<F32_F32, Op<si=0x45, vi=0x4c, gfx10=None>>;
    defm V_EXP_LEGACY_F32 : VOP1<F32_F32, Op<si=0x46, vi=0x4b, gfx10=None>>;
  }

  let Predicates = [GFX1250] in {
    defm V_TANH_F16  : VOP1<F16_F16, Op<gfx12=0x1f>>;
    defm V_TANH_F32  : VOP1<F32_F32, Op<gfx12=0x1e>>;
    defm V_TANH_BF16 : VOP1<BF16_BF16, Op<gfx12=0x4a>>;
    defm V_RCP_BF16  : VOP1<BF16_BF16, Op<gfx12=0x79>>;
    defm V_RSQ_BF16  : VOP1<BF16_BF16, Op<gfx12=0x7b>>;
    defm V_SQRT_BF16 : VOP1<BF16_BF16, Op<gfx12=0x7a>>;
    defm V_LOG_BF16  : VOP1<BF16_BF16, Op<gfx12=0x7c>>;
    defm V_EXP_BF16  : VOP1<BF16_BF16, Op<gfx12=0x7d>>;
    defm V_SIN_BF16  : VOP1<BF16_BF16, Op<gfx12=0x7e>>;
    defm V_COS_BF16  : VOP1<BF16_BF16, Op<gfx12=0x7f>>;
  }

  defm V_S_EXP  : ScalarFunction<Op<gfx12=0x280>>;
  defm V_S_LOG  : ScalarFunction<Op<gfx12=0x282>>;
  defm V_S_RCP  : ScalarFunction<Op<gfx12=0x284>>;
  defm V_S_RSQ  : ScalarFunction<Op<gfx12=0x286>>;
  defm V_S_SQRT : ScalarFunction<Op<gfx12=0x288>>;
}

//===--- The steps of a division ------------------------------------------------------------===//

// Before gfx8, the carry takes the place of `clamp` too.
def InertClamp : NamedBit<"clamp"> { let IsInert = true; }
class DivisionScale<ValueType type> : WithCarryOut<type, [type, type, type], clamp = GFX8> {
  let HasDPP = !if(IsWide, AllOf<[HasDPP64, GFX12]>, Never);
  let LongModifiers = (ins Either<GFX8, Clamp, InertClamp>:$clamp, OutputModifier:$omod);
}

let Uses = [MODE, EXEC] in {
  defm V_DIV_SCALE_F32 : VOP3<DivisionScale<f32>, Op<si=0x16d, vi=0x1e0, gfx10=0x16d, gfx11=0x2fc>>;
  defm V_DIV_SCALE_F64 : VOP3<DivisionScale<f64>, Op<si=0x16e, vi=0x1e1, gfx10=0x16e, gfx11=0x2fd>>;
  let Uses = [MODE, VCC, EXEC] in {
    defm V_DIV_FMAS_F32 : VOP3<F32_MAD_PLAIN, Op<si=0x16f, vi=0x1e2, gfx10=0x16f, gfx11=0x237>>;
    defm V_DIV_FMAS_F64 : VOP3<F64_F64_F64_F64, Op<si=0x170, vi=0x1e3, gfx10=0x170, gfx11=0x238>>;
  }
  defm V_DIV_FIXUP_F32        : VOP3<F32_MAD_PLAIN, Op<si=0x15f, vi=0x1de, gfx10=0x15f, gfx11=0x227>>;
  defm V_DIV_FIXUP_F64        : VOP3<F64_F64_F64_F64, Op<si=0x160, vi=0x1df, gfx10=0x160, gfx11=0x228>>;
  defm V_DIV_FIXUP_LEGACY_F16 : VOP3<F16_F16_F16_F16, Op<vi=0x1ef, gfx10=None>>;
  let Predicates = [GFX9] in
  defm V_DIV_FIXUP_F16 : VOP3<F16_F16_F16_F16_SEL, Op<vi=0x207, gfx10=0x35f, gfx11=0x254>>;
}

//===--- Cube maps --------------------------------------------------------------------------===//

let Uses = [MODE, EXEC] in {
  defm V_CUBEID_F32 : VOP3<F32_F32_F32_F32, Op<si=0x144, vi=0x1c4, gfx10=0x144, gfx11=0x20c>>;
  defm V_CUBESC_F32 : VOP3<F32_F32_F32_F32, Op<si=0x145, vi=0x1c5, gfx10=0x145, gfx11=0x20d>>;
  defm V_CUBETC_F32 : VOP3<F32_F32_F32_F32, Op<si=0x146, vi=0x1c6, gfx10=0x146, gfx11=0x20e>>;
  defm V_CUBEMA_F32 : VOP3<F32_F32_F32_F32, Op<si=0x147, vi=0x1c7, gfx10=0x147, gfx11=0x20f>>;
}
