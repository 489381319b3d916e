// Vector integer arithmetic, bit operations, moves, and the operations across lanes.

//===--- Adding -----------------------------------------------------------------------------===//

def CARRY_OUT : WithCarryOut<i32, [i32, i32]>;
def CARRY_IN_OUT : WithMask<CARRY_OUT, optional = GFX10>;
def I16_I16_I16_SAT : Profile<i16, [i16, i16], clamp = Always, opSel = GFX10>;
def I64_I64_I64_SAT : Saturating<i64, [i64, i64]>;

let isCommutable = true in {
  defm V_ADD_CO_U32  : VOP2<CARRY_OUT, Op<si=0x25, vi=0x19, gfx10=0x30f, gfx11=0x300>>;
  defm V_ADDC_CO_U32 : VOP2<CARRY_IN_OUT, Op<si=0x28, vi=0x1c, gfx10=0x28, gfx11=0x20>>;
  defm V_ADD_U16     : VOP2<I16_I16_I16_SAT, Op<vi=0x26, gfx10=0x303>>;
}
defm V_SUB_CO_U32  : VOP2<CARRY_OUT, Op<si=0x26, vi=0x1a, gfx10=0x310, gfx11=0x301>>;
defm V_SUBB_CO_U32 : VOP2<CARRY_IN_OUT, Op<si=0x29, vi=0x1d, gfx10=0x29, gfx11=0x21>>;
defm V_SUB_U16     : VOP2<I16_I16_I16_SAT, Op<vi=0x27, gfx10=0x304>>;
let isReversed = true in {
  defm V_SUBREV_CO_U32  : VOP2<CARRY_OUT, Op<si=0x27, vi=0x1b, gfx10=0x319, gfx11=0x302>>;
  defm V_SUBBREV_CO_U32 : VOP2<CARRY_IN_OUT, Op<si=0x2a, vi=0x1e, gfx10=0x2a, gfx11=0x22>>;
  defm V_SUBREV_U16     : VOP2<I16_I16_I16_SAT, Op<vi=0x28, gfx10=None>>;
}

let Predicates = [GFX9] in {
  let isCommutable = true in {
    defm V_ADD_U32      : VOP2<I32_I32_I32_SAT, Op<vi=0x34, gfx10=0x25>>;
    defm V_ADD_I32      : VOP3<I32_I32_I32_SAT, Op<vi=0x29c, gfx10=0x37f, gfx11=0x326>>;
    defm V_ADD_I16      : VOP3<I16_I16_I16_SEL, Op<vi=0x29e, gfx10=0x30d>>;
    defm V_ADD3_U32     : VOP3<I32_I32_I32_I32, Op<vi=0x1ff, gfx10=0x36d, gfx11=0x255>>;
    defm V_XAD_U32      : VOP3<I32_I32_I32_I32, Op<vi=0x1f3, gfx10=0x345, gfx11=0x245>>;
    defm V_ADD_LSHL_U32 : VOP3<I32_I32_I32_I32, Op<vi=0x1fe, gfx10=0x347, gfx11=0x247>>;
  }
  defm V_SUB_U32      : VOP2<I32_I32_I32_SAT, Op<vi=0x35, gfx10=0x26>>;
  defm V_SUB_I32      : VOP3<I32_I32_I32_SAT, Op<vi=0x29d, gfx10=0x376, gfx11=0x325>>;
  defm V_SUB_I16      : VOP3<I16_I16_I16_SEL, Op<vi=0x29f, gfx10=0x30e>>;
  defm V_LSHL_ADD_U32 : VOP3<I32_I32_I32_I32, Op<vi=0x1fd, gfx10=0x346, gfx11=0x246>>;
  let isReversed = true in
  defm V_SUBREV_U32 : VOP2<I32_I32_I32_SAT, Op<vi=0x36, gfx10=0x27>>;
}

defvar Has64BitMoves = AnyOf<[GFX940, GFX1250]>;
let Predicates = [Has64BitMoves] in
defm V_LSHL_ADD_U64 : VOP3<Profile<i64, [i64, i32, i64]>, Op<vi=0x208, gfx10=None, gfx12=0x252>>;

let Predicates = [GFX1250] in {
  defm V_SUB_NC_U64 : VOP2<I64_I64_I64_SAT, Op<gfx12=0x29>>;
  let isCommutable = true in {
    defm V_ADD_NC_U64  : VOP2<I64_I64_I64_SAT, Op<gfx12=0x28>>;
    defm V_ADD_MAX_I32 : VOP3<I32_I32_I32_I32_SAT, Op<gfx12=0x25e>>;
    defm V_ADD_MAX_U32 : VOP3<I32_I32_I32_I32_SAT, Op<gfx12=0x25f>>;
    defm V_ADD_MIN_I32 : VOP3<I32_I32_I32_I32_SAT, Op<gfx12=0x260>>;
    defm V_ADD_MIN_U32 : VOP3<I32_I32_I32_I32_SAT, Op<gfx12=0x261>>;
  }
}

//===--- Multiplying ------------------------------------------------------------------------===//

def I32_MULTIPLY : Profile<i32, [i32, i32], dpp = Never>;
def I16_LEGACY_MAD : Saturating<i16, [i16, i16, i16]>;
def I32_I16_I16_I32 : Selecting<i32, [i16, i16, i32]>;
def WIDENING_MAD : WithCarryOut<i64, [i32, i32, i64]>;
def FULL_MAD : Profile<i32, [i32, i32, i32], dpp = HasDPP64> { let IsWide = true; }
def I64_I32_I32_I64 : Saturating<i64, [i32, i32, i64]>;

let isCommutable = true in {
  defm V_MUL_I32_I24    : VOP2<I32_I32_I32_SAT, Op<si=0x09, vi=0x06, gfx10=0x09>>;
  defm V_MUL_U32_U24    : VOP2<I32_I32_I32_SAT, Op<si=0x0b, vi=0x08, gfx10=0x0b>>;
  defm V_MUL_HI_I32_I24 : VOP2<I32_I32_I32, Op<si=0x0a, vi=0x07, gfx10=0x0a>>;
  defm V_MUL_HI_U32_U24 : VOP2<I32_I32_I32, Op<si=0x0c, vi=0x09, gfx10=0x0c>>;
  defm V_MUL_LO_U16     : VOP2<I16_I16_I16, Op<vi=0x29, gfx10=0x305>>;
  defm V_MUL_LO_U32     : VOP3<I32_MULTIPLY, Op<si=0x169, vi=0x285, gfx10=0x169, gfx11=0x32c>>;
  defm V_MUL_HI_U32     : VOP3<I32_MULTIPLY, Op<si=0x16a, vi=0x286, gfx10=0x16a, gfx11=0x32d>>;
  defm V_MUL_HI_I32     : VOP3<I32_MULTIPLY, Op<si=0x16c, vi=0x287, gfx10=0x16c, gfx11=0x32e>>;
  let Predicates = [Before<GFX1030>] in
  defm V_MUL_LO_I32 : VOP3<I32_MULTIPLY, Op<si=0x16b, vi=None, gfx10=0x16b, gfx11=None>>;

  defm V_MAD_I32_I24    : VOP3<I32_I32_I32_I32_SAT, Op<si=0x142, vi=0x1c2, gfx10=0x142, gfx11=0x20a>>;
  defm V_MAD_U32_U24    : VOP3<I32_I32_I32_I32_SAT, Op<si=0x143, vi=0x1c3, gfx10=0x143, gfx11=0x20b>>;
  defm V_MAD_LEGACY_U16 : VOP3<I16_LEGACY_MAD, Op<vi=0x1eb, gfx10=None>>;
  defm V_MAD_LEGACY_I16 : VOP3<I16_LEGACY_MAD, Op<vi=0x1ec, gfx10=None>>;

  let Predicates = [GFX7] in {
    defm V_MAD_U64_U32 : VOP3<WIDENING_MAD, Op<si=0x176, vi=0x1e8, gfx10=0x176, gfx11=0x2fe>>;
    defm V_MAD_I64_I32 : VOP3<WIDENING_MAD, Op<si=0x177, vi=0x1e9, gfx10=0x177, gfx11=0x2ff>>;
  }
  let Predicates = [GFX9] in {
    defm V_MAD_U16     : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x204, gfx10=0x340, gfx11=0x241>>;
    defm V_MAD_I16     : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x205, gfx10=0x35e, gfx11=0x253>>;
    defm V_MAD_U32_U16 : VOP3<I32_I16_I16_I32, Op<vi=0x1f1, gfx10=0x373, gfx11=0x259>>;
    defm V_MAD_I32_I16 : VOP3<I32_I16_I16_I32, Op<vi=0x1f2, gfx10=0x375, gfx11=0x25a>>;
  }
  let Predicates = [GFX1250] in {
    defm V_MUL_U64        : VOP2<Profile<i64, [i64, i64], dpp = Never>, Op<gfx12=0x2a>>;
    defm V_MAD_U32        : VOP3<FULL_MAD, Op<gfx12=0x235>>;
    defm V_MAD_NC_U64_U32 : VOP3<I64_I32_I32_I64, Op<gfx12=0x2fa>>;
    defm V_MAD_NC_I64_I32 : VOP3<I64_I32_I32_I64, Op<gfx12=0x2fb>>;
  }
}

//===--- Least, greatest and median ---------------------------------------------------------===//

let isCommutable = true in {
  defm V_MIN_I32 : VOP2<I32_I32_I32, Op<si=0x11, vi=0x0c, gfx10=0x11>>;
  defm V_MAX_I32 : VOP2<I32_I32_I32, Op<si=0x12, vi=0x0d, gfx10=0x12>>;
  defm V_MIN_U32 : VOP2<I32_I32_I32, Op<si=0x13, vi=0x0e, gfx10=0x13>>;
  defm V_MAX_U32 : VOP2<I32_I32_I32, Op<si=0x14, vi=0x0f, gfx10=0x14>>;
  defm V_MIN_I16 : VOP2<I16_I16_I16, Op<vi=0x32, gfx10=0x30c>>;
  defm V_MAX_I16 : VOP2<I16_I16_I16, Op<vi=0x30, gfx10=0x30a>>;
  defm V_MIN_U16 : VOP2<I16_I16_I16, Op<vi=0x31, gfx10=0x30b>>;
  defm V_MAX_U16 : VOP2<I16_I16_I16, Op<vi=0x2f, gfx10=0x309>>;

  defm V_MIN3_I32   : VOP3<I32_I32_I32_I32, Op<si=0x152, vi=0x1d1, gfx10=0x152, gfx11=0x21a>>;
  defm V_MIN3_U32   : VOP3<I32_I32_I32_I32, Op<si=0x153, vi=0x1d2, gfx10=0x153, gfx11=0x21b>>;
  defm V_MAX3_I32   : VOP3<I32_I32_I32_I32, Op<si=0x155, vi=0x1d4, gfx10=0x155, gfx11=0x21d>>;
  defm V_MAX3_U32   : VOP3<I32_I32_I32_I32, Op<si=0x156, vi=0x1d5, gfx10=0x156, gfx11=0x21e>>;
  defm V_MED3_I32   : VOP3<I32_I32_I32_I32, Op<si=0x158, vi=0x1d7, gfx10=0x158, gfx11=0x220>>;
  defm V_MED3_U32   : VOP3<I32_I32_I32_I32, Op<si=0x159, vi=0x1d8, gfx10=0x159, gfx11=0x221>>;
  defm V_MAXMIN_I32 : VOP3<I32_I32_I32_I32, Op<gfx11=0x264>>;
  defm V_MAXMIN_U32 : VOP3<I32_I32_I32_I32, Op<gfx11=0x262>>;
  defm V_MINMAX_I32 : VOP3<I32_I32_I32_I32, Op<gfx11=0x265>>;
  defm V_MINMAX_U32 : VOP3<I32_I32_I32_I32, Op<gfx11=0x263>>;

  let Predicates = [GFX9] in {
    defm V_MIN3_I16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1f5, gfx10=0x352, gfx11=0x24a>>;
    defm V_MIN3_U16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1f6, gfx10=0x353, gfx11=0x24b>>;
    defm V_MAX3_I16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1f8, gfx10=0x355, gfx11=0x24d>>;
    defm V_MAX3_U16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1f9, gfx10=0x356, gfx11=0x24e>>;
    defm V_MED3_I16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1fb, gfx10=0x358, gfx11=0x250>>;
    defm V_MED3_U16 : VOP3<I16_I16_I16_I16_SEL, Op<vi=0x1fc, gfx10=0x359, gfx11=0x251>>;
  }
  let Predicates = [GFX1250] in {
    defm V_MIN_I64 : VOP3<I64_I64_I64, Op<gfx12=0x31a>>;
    defm V_MAX_I64 : VOP3<I64_I64_I64, Op<gfx12=0x31b>>;
    defm V_MIN_U64 : VOP3<I64_I64_I64, Op<gfx12=0x318>>;
    defm V_MAX_U64 : VOP3<I64_I64_I64, Op<gfx12=0x319>>;
  }
}

//===--- Sums of absolute differences -------------------------------------------------------===//

def QUAD_SAD : Profile<i64, [i64, i32, i64], clamp = GFX8, dpp = Never>;

defm V_LERP_U8   : VOP3<I32_I32_I32_I32, Op<si=0x14d, vi=0x1cd, gfx10=0x14d, gfx11=0x215>>;
defm V_SAD_U8    : VOP3<I32_I32_I32_I32_SAT, Op<si=0x15a, vi=0x1d9, gfx10=0x15a, gfx11=0x222>>;
defm V_SAD_HI_U8 : VOP3<I32_I32_I32_I32_SAT, Op<si=0x15b, vi=0x1da, gfx10=0x15b, gfx11=0x223>>;
defm V_SAD_U16   : VOP3<I32_I32_I32_I32_SAT, Op<si=0x15c, vi=0x1db, gfx10=0x15c, gfx11=0x224>>;
defm V_SAD_U32   : VOP3<I32_I32_I32_I32_SAT, Op<si=0x15d, vi=0x1dc, gfx10=0x15d, gfx11=0x225>>;
defm V_MSAD_U8   : VOP3<I32_I32_I32_I32_SAT, Op<si=0x171, vi=0x1e4, gfx10=0x171, gfx11=0x239>>;
defm V_MQSAD_PK_U16_U8 : VOP3<QUAD_SAD, Op<si=0x173, vi=0x1e6, gfx10=0x173, gfx11=0x23b>>;
let Predicates = [GFX7] in {
  defm V_QSAD_PK_U16_U8 : VOP3<QUAD_SAD, Op<si=0x172, vi=0x1e5, gfx10=0x172, gfx11=0x23a>>;
  defm V_MQSAD_U32_U8 : VOP3<Profile<Vgprs<4>, [i64, i32, Vgprs<4>], clamp = GFX8, dpp = Never>,
                             Op<si=0x175, vi=0x1e7, gfx10=0x175, gfx11=0x23d>>;
}

//===--- Logic and shifts -------------------------------------------------------------------===//

let isCommutable = true in {
  defm V_AND_B32  : VOP2<I32_I32_I32, Op<si=0x1b, vi=0x13, gfx10=0x1b>>;
  defm V_OR_B32   : VOP2<I32_I32_I32, Op<si=0x1c, vi=0x14, gfx10=0x1c>>;
  defm V_XOR_B32  : VOP2<I32_I32_I32, Op<si=0x1d, vi=0x15, gfx10=0x1d>>;
  defm V_AND_B16  : VOP3<I16_I16_I16, Op<gfx11=0x362>>;
  defm V_OR_B16   : VOP3<I16_I16_I16, Op<gfx11=0x363>>;
  defm V_XOR_B16  : VOP3<I16_I16_I16, Op<gfx11=0x364>>;
  defm V_XOR3_B32 : VOP3<I32_I32_I32_I32, Op<gfx10=0x178, gfx11=0x240>>;
  let Predicates = [HasDeepLearning] in
  defm V_XNOR_B32 : VOP2<I32_I32_I32, Op<vi=0x3d, gfx10=0x1e>>;
  let Predicates = [GFX9] in {
    defm V_AND_OR_B32 : VOP3<I32_I32_I32_I32, Op<vi=0x201, gfx10=0x371, gfx11=0x257>>;
    defm V_OR3_B32    : VOP3<I32_I32_I32_I32, Op<vi=0x202, gfx10=0x372, gfx11=0x258>>;
  }
}
defm V_NOT_B32 : VOP1<I32_I32, Op<si=0x37, vi=0x2b, gfx10=0x37>>;
defm V_NOT_B16 : VOP1<I16_I16, Op<gfx11=0x69>>;

defvar Gfx950Or1250 = AnyOf<[GFX950, GFX1250]>;
def BITOP32 : Profile<i32, [i32, i32, i32], extra = (ins TruthTable:$bitop3)>;
def BITOP16 : Profile<i16, [i16, i16, i16], opSel = Always, extra = (ins TruthTable:$bitop3)>;
def SHIFT_AND_PACK : Profile<i32, [i32, i32, i32], opSel = Always>;
let Predicates = [Gfx950Or1250] in {
  defm V_BITOP3_B32     : VOP3<BITOP32, Op<vi=0x234, gfx10=None, gfx12=0x234>>;
  defm V_BITOP3_B16     : VOP3<BITOP16, Op<vi=0x233, gfx10=None, gfx12=0x233>>;
  defm V_ASHR_PK_I8_I32 : VOP3<SHIFT_AND_PACK, Op<vi=0x265, gfx10=None, gfx12=0x290>>;
  defm V_ASHR_PK_U8_I32 : VOP3<SHIFT_AND_PACK, Op<vi=0x266, gfx10=None, gfx12=0x291>>;
  defm V_PRNG_B32       : VOP1<I32_I32, Op<vi=0x58, gfx10=None, gfx12=0x4b>>;
}

def SHIFT64 : Profile<i64, [i64, i32]>;
class Shift64Reversed<Predicate narrow> : Profile<i64, [i32, i64]> {
  let BusRules = [NarrowBus, ShiftBus<narrow>, WideBus];
}
def SHIFT64_LEFT : Shift64Reversed<GFX10>;
def SHIFT64_RIGHT : Shift64Reversed<Between<GFX10, GFX1250>>;

defm V_LSHR_B32 : VOP2<I32_I32_I32, Op<si=0x15, vi=None>>;
defm V_ASHR_I32 : VOP2<I32_I32_I32, Op<si=0x17, vi=None>>;
defm V_LSHL_B32 : VOP2<I32_I32_I32, Op<si=0x19, vi=None>>;
defm V_LSHL_B64 : VOP3<SHIFT64, Op<si=0x161, vi=None>>;
defm V_LSHR_B64 : VOP3<SHIFT64, Op<si=0x162, vi=None>>;
defm V_ASHR_I64 : VOP3<SHIFT64, Op<si=0x163, vi=None>>;
let isReversed = true in {
  defm V_LSHLREV_B32 : VOP2<I32_I32_I32, Op<si=0x1a, vi=0x12, gfx10=0x1a, gfx11=0x18>>;
  defm V_LSHRREV_B32 : VOP2<I32_I32_I32, Op<si=0x16, vi=0x10, gfx10=0x16, gfx11=0x19>>;
  defm V_ASHRREV_I32 : VOP2<I32_I32_I32, Op<si=0x18, vi=0x11, gfx10=0x18, gfx11=0x1a>>;
  defm V_LSHLREV_B16 : VOP2<I16_I16_I16, Op<vi=0x2a, gfx10=0x314, gfx11=0x338>>;
  defm V_LSHRREV_B16 : VOP2<I16_I16_I16, Op<vi=0x2b, gfx10=0x307, gfx11=0x339>>;
  defm V_ASHRREV_I16 : VOP2<I16_I16_I16, Op<vi=0x2c, gfx10=0x308, gfx11=0x33a>>;
  defm V_LSHLREV_B64 : VOP2<SHIFT64_LEFT, Op<vi=0x28f, gfx10=0x2ff, gfx11=0x33c, gfx12=0x1f>>;
  defm V_LSHRREV_B64 : VOP3<SHIFT64_RIGHT, Op<vi=0x290, gfx10=0x300, gfx11=0x33d>>;
  defm V_ASHRREV_I64 : VOP3<SHIFT64_RIGHT, Op<vi=0x291, gfx10=0x301, gfx11=0x33e>>;
}
let Predicates = [GFX9] in
defm V_LSHL_OR_B32 : VOP3<I32_I32_I32_I32, Op<vi=0x200, gfx10=0x36f, gfx11=0x256>>;

//===--- Bit fields and counts --------------------------------------------------------------===//

def ALIGN : Profile<i32, [i32, i32, Narrowed<"i16">], clamp = GFX9, opSel = GFX9>;

defm V_BFE_U32          : VOP3<I32_I32_I32_I32, Op<si=0x148, vi=0x1c8, gfx10=0x148, gfx11=0x210>>;
defm V_BFE_I32          : VOP3<I32_I32_I32_I32, Op<si=0x149, vi=0x1c9, gfx10=0x149, gfx11=0x211>>;
defm V_BFI_B32          : VOP3<I32_I32_I32_I32, Op<si=0x14a, vi=0x1ca, gfx10=0x14a, gfx11=0x212>>;
defm V_PERM_B32         : VOP3<I32_I32_I32_I32, Op<vi=0x1ed, gfx10=0x344, gfx11=0x244>>;
defm V_ALIGNBIT_B32     : VOP3<ALIGN, Op<si=0x14e, vi=0x1ce, gfx10=0x14e, gfx11=0x216>>;
defm V_ALIGNBYTE_B32    : VOP3<ALIGN, Op<si=0x14f, vi=0x1cf, gfx10=0x14f, gfx11=0x217>>;
defm V_BFM_B32          : VOP2<I32_I32_I32, Op<si=0x1e, vi=0x293, gfx10=0x363, gfx11=0x31d>>;
defm V_BCNT_U32_B32     : VOP2<I32_I32_I32, Op<si=0x22, vi=0x28b, gfx10=0x364, gfx11=0x31e>>;
defm V_MBCNT_LO_U32_B32 : VOP2<I32_I32_I32, Op<si=0x23, vi=0x28c, gfx10=0x365, gfx11=0x31f>>;
defm V_MBCNT_HI_U32_B32 : VOP2<I32_I32_I32, Op<si=0x24, vi=0x28d, gfx10=0x366, gfx11=0x320>>;
defm V_BFREV_B32        : VOP1<I32_I32, Op<si=0x38, vi=0x2c, gfx10=0x38>>;
defm V_FFBH_U32         : VOP1<I32_I32, Op<si=0x39, vi=0x2d, gfx10=0x39>>;
defm V_FFBH_I32         : VOP1<I32_I32, Op<si=0x3b, vi=0x2f, gfx10=0x3b>>;
defm V_FFBL_B32         : VOP1<I32_I32, Op<si=0x3a, vi=0x2e, gfx10=0x3a>>;

let Predicates = [GFX9] in
defm V_SCREEN_PARTITION_4SE_B32 : VOP1<I32_I32, Op<vi=0x37, gfx10=None>>;

let Predicates = [GFX1250] in {
  defm V_PERM_PK16_B4_U4 : VOP3<Profile<Vgprs<2>, [i32, i32, v2i32], dpp = Never>, Op<gfx12=0x23f>>;
  defm V_PERM_PK16_B6_U4 : VOP3<Profile<Vgprs<3>, [i32, i64, v2i32], dpp = Never>, Op<gfx12=0x242>>;
  defm V_PERM_PK16_B8_U4 : VOP3<Profile<Vgprs<4>, [i64, i64, v2i32], dpp = Never>, Op<gfx12=0x243>>;
}

//===--- Moves ------------------------------------------------------------------------------===//

class Plain<ValueType result, list<ValueType> sources, Predicate opSel = Never, dag extra = (ins)>
    : Profile<result, sources, opSel = opSel, dpp = Never, sdwa = Never, extra = extra>;

def NOTHING_AT_ALL : Plain<untyped, []> { let PrintsSuffix = false; }
def IDLE : Profile<untyped, [], dpp = Before<GFX11>> { let PrintsSuffix = false; }
def VGPR_TO_VGPR : Plain<i32, [InVgpr<i32>]> { let ShortIns = (ins VReg<1>:$src0); }
def SELECT32 : WithMask<Profile<i32, [f32, f32], clamp = Never>, optional = Always>;
// The halves are shown on the registers alone.
def HalvesOnly : OpSel<3, Not<True16>>;
def SELECT16 : WithMask<Profile<i16, [WithModifiers<i16>, WithModifiers<i16>], clamp = Never>, optional = Always> {
  let LongModifiers = (ins HalvesOnly:$op_sel);
}

defm V_MOV_B32 : VOP1<I32_I32, Op<si=0x01>>;
defm V_MOV_B16 : VOP1<Profile<i16, [i16]>, Op<gfx11=0x1c>>;
let Predicates = [Has64BitMoves] in
defm V_MOV_B64     : VOP1<Profile<i64, [i64]>, Op<vi=0x38, gfx10=None, gfx12=0x1d>>;
defm V_CNDMASK_B32 : VOP2<SELECT32, Op<si=0x00, gfx10=0x01>>;
defm V_CNDMASK_B16 : VOP3<SELECT16, Op<gfx11=0x25d>>;

let readsDestination = true, Predicates = [GFX9] in {
  defm V_SWAP_B32 : VOP1Only<VGPR_TO_VGPR, Op<vi=0x51, gfx10=0x65>>;
  defm V_SWAP_B16 : VOP1Only<Plain<i16, [InVgpr<i16>]>, Op<gfx11=0x66>>;
}

// `m0` is added to a register's number.
def RELATIVE_RESULT : Profile<i32, [i32], dpp = GFX10, sdwa = GFX10>;
def RELATIVE_SOURCE : Profile<i32, [InVgpr<i32>], dpp = GFX10, sdwa = GFX10> {
  let ShortIns = (ins VReg<1>:$src0);
  let LongIns = ShortIns;
}
let Uses = [M0, EXEC], Predicates = [AnyOf<[Before<GFX9>, GFX10]>] in {
  defm V_MOVRELD_B32    : VOP1<RELATIVE_RESULT, Op<si=0x42, vi=0x36, gfx10=0x42>>;
  defm V_MOVRELS_B32    : VOP1<RELATIVE_SOURCE, Op<si=0x43, vi=0x37, gfx10=0x43>>;
  defm V_MOVRELSD_B32   : VOP1<RELATIVE_SOURCE, Op<si=0x44, vi=0x38, gfx10=0x44>>;
  defm V_MOVRELSD_2_B32 : VOP1<RELATIVE_SOURCE, Op<gfx10=0x48>>;
  let readsDestination = true in
  defm V_SWAPREL_B32 : VOP1Only<VGPR_TO_VGPR, Op<gfx10=0x68>>;
}

let hasSideEffects = true in {
  defm V_NOP       : VOP1<IDLE, Op<si=0x00>>;
  defm V_CLREXCP   : VOP1<NOTHING_AT_ALL, Op<si=0x41, vi=0x35, gfx10=0x41, gfx11=None>>;
  defm V_PIPEFLUSH : VOP1<NOTHING_AT_ALL, Op<gfx10=0x1b>>;
  // All zeros, so that running into padding traps.
  defm V_ILLEGAL : VOP2Only<NOTHING_AT_ALL, Op<gfx10=0x00>>;
}

//===--- Across lanes -----------------------------------------------------------------------===//

// A lane's number is never a literal. gfx6 and gfx7 keep it in VOP2's field for a VGPR.
def LaneNumber : Source<InSgpr<i32>, Always, Never, false>;
class ByLane<ValueType result, ValueType source> : Plain<result, [source, InSgpr<i32>]> {
  let ShortIns = (ins ShortSource<source, true>:$src0, LaneNumber:$src1);
  let LongIns = (ins Either<GFX10, LongSource<source, Always, GFX10, true>,
                                  LongSource<source, Always, GFX10, source.InVector>>:$src0, LaneNumber:$src1);
}
defvar LaneValue = (outs SReg<1, ["m0", "aperture"]>:$vdst);
let ShortOuts = LaneValue, LongOuts = LaneValue in {
  def READ_LANE : ByLane<InSgpr<i32>, InVgpr<i32>>;
  def READ_FIRST_LANE : Plain<InSgpr<i32>, [InVgpr<i32>]>;
}
def WRITE_LANE : ByLane<i32, InSgpr<i32>> { let BusRules = [LaneSelectBus, WideBus]; }

multiclass LaneAccess<Profile p, int si, Op op> {
  defm "" : VOP2Only<p, Op<si=si, vi=None>>;
  defm "" : VOP3<p, op>;
}

defm V_READFIRSTLANE_B32 : VOP1Only<READ_FIRST_LANE, Op<si=0x02>>;
defm V_READLANE_B32      : LaneAccess<READ_LANE, 0x01, Op<vi=0x289, gfx10=0x360>>;
let readsDestination = true in
defm V_WRITELANE_B32 : LaneAccess<WRITE_LANE, 0x02, Op<vi=0x28a, gfx10=0x361>>;

// The first two bits of `op_sel` are `fi` and `bound_ctrl`.
class Permute<list<ValueType> selectors> : Plain<i32, [InVgpr<i32>] # selectors> {
  let LongIns = Sources<!foreach(type, SourceTypes, !cast<Operand>(LongSource<type, Always, GFX10, false>))>.ret;
  let LongModifiers = (ins Array<"op_sel", [0, 1]>:$op_sel);
}
def PERMUTE_BY_SGPRS : Permute<[InSgpr<i32>, InSgpr<i32>]>;
def PERMUTE_BY_VGPR : Permute<[InVgpr<i32>]>;
def SWAP_ROWS : Plain<i32, [InVgpr<i32>], extra = (ins LaneBoundControl:$bound_ctrl, LaneFetchInactive:$fi)>;
def PERMUTE_GROUPS : Plain<i32, [InVgpr<i32>, InSgpr<i32>, InSgpr<i32>]>;

let readsDestination = true in {
  defm V_PERMLANE16_B32      : VOP3<PERMUTE_BY_SGPRS, Op<gfx10=0x377, gfx11=0x25b>>;
  defm V_PERMLANEX16_B32     : VOP3<PERMUTE_BY_SGPRS, Op<gfx10=0x378, gfx11=0x25c>>;
  defm V_PERMLANE16_VAR_B32  : VOP3<PERMUTE_BY_VGPR, Op<gfx12=0x30f>>;
  defm V_PERMLANEX16_VAR_B32 : VOP3<PERMUTE_BY_VGPR, Op<gfx12=0x310>>;
  let Predicates = [Gfx950Or1250] in {
    defm V_PERMLANE16_SWAP_B32 : VOP1<SWAP_ROWS, Op<vi=0x59, gfx10=None, gfx12=0x49>>;
    defm V_PERMLANE32_SWAP_B32 : VOP1<SWAP_ROWS, Op<vi=0x5a, gfx10=None>>;
  }
}
defm V_PERMLANE64_B32 : VOP1Only<VGPR_TO_VGPR, Op<gfx11=0x67>>;

let Predicates = [GFX1250] in {
  defm V_PERMLANE_BCAST_B32   : VOP3<PERMUTE_GROUPS, Op<gfx12=0x270>>;
  defm V_PERMLANE_UP_B32      : VOP3<PERMUTE_GROUPS, Op<gfx12=0x271>>;
  defm V_PERMLANE_DOWN_B32    : VOP3<PERMUTE_GROUPS, Op<gfx12=0x272>>;
  defm V_PERMLANE_XOR_B32     : VOP3<PERMUTE_GROUPS, Op<gfx12=0x273>>;
  defm V_PERMLANE_IDX_GEN_B32 : VOP3<Plain<i32, [InVgpr<i32>, InSgpr<i32>]>, Op<gfx12=0x314>>;
}
