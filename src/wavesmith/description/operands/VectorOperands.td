// Sources and modifiers of vector arithmetic, and the profiles that gather them.

//===--- Sources and results ----------------------------------------------------------------===//

class Typed<ValueType type> : RegisterOperand<type.Dwords, type.Constants> {
  let TakesVgpr = When<type.InVector>;
  let HasHalves = When<type.IsHalf, GFX11>;
  let HalfConstants = type.HalfConstants;
}

class Result<ValueType type, bit short> : Typed<type> {
  let TakesSgpr = When<!not(type.InVector)>;
  let HalfInBit7 = short;
}

// Where a type may be scalar at all, `scalar` and `literal` say on which GPUs this format lets it be.
class Source<ValueType type, Predicate scalar, Predicate literal, bit first> : Typed<type> {
  let TakesSgpr = When<type.InScalar, scalar>;
  let TakesInline = When<type.InScalar, scalar>;
  let TakesLiteral = When<type.InScalar, literal>;
  let Excludes = !if(first, [], ["lds_direct"]);
  let ReadsConstantBus = true;
}

class ShortSource<ValueType type, bit first> : Source<type, When<first>, When<first>, first> {
  let HalfInBit7 = true;
  let FoldsModifiers = !and(type.IsFloat, !not(type.IsPacked));
}

class LongSource<ValueType type, Predicate scalar, Predicate literal, bit first>
    : Source<type, scalar, literal, first> {
  let TakesNeg = type.HasModifiers;
  let TakesAbs = type.HasModifiers;
  let HasLiteral64 = Never;
}

class DPPSource<ValueType type> : LongSource<type, Never, Never, false> { let HalfInBit7 = true; }

class SDWASource<ValueType type> : LongSource<type, GFX9, Never, false> {
  let TakesSext = !not(type.IsFloat);
}

//===--- op_sel and its kin -----------------------------------------------------------------===//

// An element for each source, then one for the result.
class OpSel<int sources, Predicate where, int settable = -1> : Array<"op_sel", !range(sources) # [3]> {
  let Predicates = [where];
  let Settable = settable;
}

// Modifiers that reuse the bits of `op_sel`.
def ResultByte : NamedInteger<"byte_sel", 2> {
  let Borrows = (ins 2:$op_sel, 3:$op_sel);
  let Predicates = [GFX12];
}
def SourceByte : NamedInteger<"byte_sel", 2> {
  let Borrows = (ins 1:$op_sel, 0:$op_sel);
  let Predicates = [GFX12];
}
def ScaleSelect : NamedInteger<"scale_sel", 4> {
  let Borrows = (ins 0:$op_sel, 1:$op_sel, 2:$op_sel, 3:$op_sel);
}
def LaneFetchInactive : NamedInteger<"fi", 1> { let Borrows = (ins 0:$op_sel); }

def TruthTable : NamedInteger<"bitop3", 8, "digit"> {
  let Borrows = (ins Neg:$src0, Neg:$src1, Neg:$src2, Abs:$src0, Abs:$src1, Abs:$src2, 0:$omod, 1:$omod);
}

//===--- DPP --------------------------------------------------------------------------------===//

def QuadPermute : Choice<"quad_perm", 0x000, 0, 255> { let Lanes = 4; }
def RowShare : Choice<"row_share", 0x150, 0, 15, GFX10>;
def RowNewBroadcast : Choice<"row_newbcast", 0x150, 0, 15, GFX90A>;

class DPPSelection<list<Choice> choices> : Selection<choices> { let IsOptional = false; }

def DPPControl : DPPSelection<[
  QuadPermute,
  Choice<"row_shl", 0x101, 1, 15>,
  Choice<"row_shr", 0x111, 1, 15>,
  Choice<"row_ror", 0x121, 1, 15>,
  Choice<"wave_shl", 0x130, 1, where = Between<GFX8, GFX10>>,
  Choice<"wave_rol", 0x134, 1, where = Between<GFX8, GFX10>>,
  Choice<"wave_shr", 0x138, 1, where = Between<GFX8, GFX10>>,
  Choice<"wave_ror", 0x13c, 1, where = Between<GFX8, GFX10>>,
  Choice<"row_mirror", 0x140>,
  Choice<"row_half_mirror", 0x141>,
  Choice<"row_bcast", 0x142, 15, where = Between<GFX8, GFX10>>,
  Choice<"row_bcast", 0x143, 31, where = Between<GFX8, GFX10>>,
  RowShare,
  RowNewBroadcast,
  Choice<"row_xmask", 0x160, 0, 15, GFX10>]>;

// The double-precision unit can only broadcast.
def DPP64Control : DPPSelection<[RowShare, RowNewBroadcast]>;

let Default = 15, AlwaysPrinted = true in {
  def RowMask : NamedInteger<"row_mask", 4, "hex">;
  def BankMask : NamedInteger<"bank_mask", 4, "hex">;
}

// Before gfx11, AMD's assembler wrote the set bit as `bound_ctrl:0`.
defvar BoundChoices = [Choice<"bound_ctrl", 1, 1>, Choice<"bound_ctrl", 1, 0, where = Before<GFX11>>,
                       Choice<"bound_ctrl", 0, 0, where = GFX11>];
def BoundControl : Selection<BoundChoices>;
def LaneBoundControl : Selection<BoundChoices> { let Borrows = (ins 1:$op_sel); }
def FetchInactive : NamedInteger<"fi", 1> { let Predicates = [GFX10]; }

def DPP8Lanes : Array<"dpp8", !range(0, 24, 3), elementWidth = 3> { let IsOptional = false; }
// It picks between the source codes 0xe9 and 0xea, which both announce DPP8.
def DPP8FetchInactive : Selection<[Choice<"fi", 0b01, 0, 1>]> { let Default = 0b01; }

//===--- SDWA -------------------------------------------------------------------------------===//

class SDWASelector<string keyword>
    : Enumeration<keyword, ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"]> {
  let Default = 6;
  let AlwaysPrinted = true;
}

def DstSel : SDWASelector<"dst_sel">;
def WholeDstSel : SDWASelector<"dst_sel"> { let Names = !listsplat("", 6) # ["DWORD"]; }
def Src0Sel : SDWASelector<"src0_sel">;
def Src1Sel : SDWASelector<"src1_sel">;
def DstUnused : Enumeration<"dst_unused", ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"]> {
  let Default = 2;
  let AlwaysPrinted = true;
}

// `vcc`, which is all zeros, or any other register with the `Stated` bit.
def SDWAResultSyntax : AsmOperandClass<"sdwa_result">;
class SDWAMask<int dwords, string usual> : SReg<dwords> {
  let ParserMatchClass = SDWAResultSyntax;
  string Usual = usual;
}
def SDWACompareResult : Either<GFX9, ByWave<SDWAMask<1, "vcc_lo">, SDWAMask<2, "vcc">>, Vcc<>>;

//===--- Profiles ---------------------------------------------------------------------------===//

class Any<list<bit> terms> { bit ret = !foldl(false, terms, found, term, !or(found, term)); }

// Where each source may be scalar. DPP moves src0 between lanes, so that is a VGPR. Until gfx1150, so is src1.
defvar ScalarInDPP = [Never, GFX1150, Always, Always];

// The operands of an operation in each of its forms, worked out from its types.
// `clamp`, `omod`, `opSel`, `dpp` and `sdwa` say on which GPUs it has each; `extra` adds modifiers.
class Profile<ValueType result, list<ValueType> sources,
              Predicate clamp = When<Any<!foreach(type, [result] # sources, type.IsFloat)>.ret,
                                     !if(result.IsFloat, Always, GFX8)>,
              Predicate omod = When<result.IsFloat>,
              Predicate opSel = When<Any<!foreach(type, [result] # sources, type.IsHalf)>.ret, GFX11>,
              Predicate dpp = Always, Predicate sdwa = Always, dag extra = (ins)> {
  ValueType ResultType = result;
  list<ValueType> SourceTypes = sources;
  defvar indices = !range(SourceTypes);
  bit IsWide = Any<!foreach(type, [result] # SourceTypes, !gt(type.Dwords, 1))>.ret;
  Predicate HasDPP = !if(!and(IsWide, !ne(dpp, Never)), AllOf<[dpp, HasDPP64]>, dpp);
  Predicate HasSDWA = !if(IsWide, Never, sdwa);
  Operand Control = !if(IsWide, DPP64Control, DPPControl);
  // The carry, in VOP3, takes the place of `abs` and `op_sel`.
  bit HasCarryOut = false;
  bit PrintsSuffix = true;  // `_e32` or `_e64`, where it has both
  list<Rule> BusRules = [NarrowBus, WideBus];

  dag ShortOuts = !if(result.Dwords, (outs Result<result, true>:$vdst), (outs));
  dag LongOuts = !if(result.Dwords, (outs Result<result, false>:$vdst), (outs));
  dag SDWAOuts = ShortOuts;
  // After the sources of every short form.
  dag ShortCarryIn = (ins);

  dag ShortIns = Sources<!foreach(i, indices, !cast<Operand>(ShortSource<SourceTypes[i], !eq(i, 0)>))>.ret;
  dag DPPIns = Sources<!foreach(type, SourceTypes, !cast<Operand>(DPPSource<type>))>.ret;
  dag DPP8Ins = Sources<!foreach(type, SourceTypes, !cast<Operand>(DPPSource<NoModifiers<type>>))>.ret;
  dag SDWAIns = Sources<!foreach(type, SourceTypes, !cast<Operand>(SDWASource<type>))>.ret;
  dag LongIns = Sources<!foreach(i, indices,
                                 !cast<Operand>(LongSource<SourceTypes[i], Always, GFX10, !eq(i, 0)>))>.ret;
  dag LongDPPIns = Sources<!foreach(i, indices,
                                    !cast<Operand>(LongSource<SourceTypes[i], ScalarInDPP[i], Never, false>))>.ret;

  dag LongModifiers = !con(extra, (ins OpSel<!size(SourceTypes), opSel>:$op_sel, Only<clamp, Clamp>:$clamp,
                                       Only<omod, OutputModifier>:$omod));
  dag LongDPPModifiers = LongModifiers;
  dag SourceSelectors = !dag(ins, !foreach(i, indices, !if(i, Src1Sel, Src0Sel)),
                             !foreach(i, indices, "src" # i # "_sel"));
  dag SDWAModifiers = !if(result.Dwords,
      !con((ins Clamp:$clamp, Only<When<result.IsFloat, GFX9>, OutputModifier>:$omod, DstSel:$dst_sel,
                DstUnused:$dst_unused), SourceSelectors),
      (ins));
}

// Integer results could not saturate before gfx8.
class Saturating<ValueType result, list<ValueType> sources> : Profile<result, sources, clamp = GFX8>;

// 16-bit operations that were made for VOP3, and have had `op_sel` from the start.
class Selecting<ValueType result, list<ValueType> sources, Predicate omod = When<result.IsFloat>>
    : Profile<result, sources, clamp = Always, omod = omod, opSel = GFX9>;

class AccumulatorOpSel<ValueType result> : OpSel<3, When<result.IsHalf, GFX11>, 0b1011> { let RepeatsLast = 2; }
class Accumulating<ValueType result, list<ValueType> sources>
    : Profile<result, sources, sdwa = Before<GFX9>> {
  // The result is the third source too.
  let LongModifiers = (ins AccumulatorOpSel<result>:$op_sel, Clamp:$clamp, OutputModifier:$omod);
  let SDWAModifiers = !con((ins Clamp:$clamp, WholeDstSel:$dst_sel, DstUnused:$dst_unused), SourceSelectors);
}

// Source modifiers without `abs`, whose bits a carry takes.
class NegatedOnly<ValueType type, Predicate scalar, Predicate literal, bit first>
    : LongSource<type, scalar, literal, first> {
  let TakesAbs = Never;
}

class WithCarryOut<ValueType result, list<ValueType> sources, Predicate clamp = GFX8>
    : Profile<result, sources, clamp = clamp> {
  let HasCarryOut = true;
  let ShortOuts = (outs Result<result, true>:$vdst, Either<GFX10, Vcc<true>, Vcc<>>:$sdst);
  let LongOuts = (outs Result<result, false>:$vdst, LaneMaskOut:$sdst);
  let LongIns = Sources<!foreach(i, !range(SourceTypes),
                                 !cast<Operand>(NegatedOnly<SourceTypes[i], Always, GFX10, !eq(i, 0)>))>.ret;
  let LongDPPIns = Sources<!foreach(i, !range(SourceTypes),
                                    !cast<Operand>(NegatedOnly<SourceTypes[i], ScalarInDPP[i], Never, false>))>.ret;
}

// The third source is a lane mask, which the short forms take from `vcc`.
class WithMask<Profile base, Predicate optional> : Profile<untyped, []> {
  let HasCarryOut = base.HasCarryOut;
  let ShortOuts = base.ShortOuts;
  let LongOuts = base.LongOuts;
  let ShortCarryIn = (ins Either<optional, Vcc<true>, Vcc<>>:$src2);
  let ShortIns = base.ShortIns;
  let DPPIns = base.DPPIns;
  let DPP8Ins = base.DPP8Ins;
  let SDWAIns = base.SDWAIns;
  let LongIns = !con(base.LongIns, (ins LaneMaskIn:$src2));
  let LongDPPIns = !con(base.LongDPPIns, (ins LaneMaskIn:$src2));
  let LongModifiers = base.LongModifiers;
  let SDWAModifiers = base.SDWAModifiers;
}

// From gfx10 on, a compare that writes `exec` writes nothing else.
class Compare<list<ValueType> sources, bit writesExec, Predicate clamp = When<sources[0].IsFloat, GFX8>>
    : Profile<untyped, sources, dpp = GFX11> {
  defvar hasResult = !if(writesExec, Before<GFX10>, Always);
  let ShortOuts = (outs Only<hasResult, Vcc<true>>:$sdst);
  let SDWAOuts = (outs Only<hasResult, SDWACompareResult>:$sdst);
  let LongOuts = (outs Either<hasResult, LaneMaskOut, Hidden<126, ignored = 255>>:$vdst);
  defvar hasHalves = When<sources[0].IsHalf, GFX11>;
  let LongDPPModifiers = (ins Only<hasHalves, Array<"op_sel", [0, 1]>>:$op_sel, Only<clamp, Clamp>:$clamp);
  // Only this form shows an element for the result, which is always zero.
  let LongModifiers = !if(writesExec, LongDPPModifiers,
                          (ins OpSel<2, hasHalves, 0b0011>:$op_sel, Only<clamp, Clamp>:$clamp));
  let SDWAModifiers = !con((ins Only<Before<GFX9>, Clamp>:$clamp), SourceSelectors);
  let HasDPP = !if(IsWide, Never, When<true, GFX11>);
}

def I32_I32 : Profile<i32, [i32]>;
def I32_I32_I32 : Profile<i32, [i32, i32]>;
def I32_I32_I32_I32 : Profile<i32, [i32, i32, i32]>;
def I32_I32_I32_SAT : Saturating<i32, [i32, i32]>;
def I32_I32_I32_I32_SAT : Saturating<i32, [i32, i32, i32]>;
def I64_I64_I64 : Profile<i64, [i64, i64]>;
def I16_I16 : Profile<i16, [i16]>;
def I16_I16_I16 : Profile<i16, [i16, i16], clamp = Between<GFX10, GFX11>, opSel = GFX10>;
def I16_I16_I16_SEL : Selecting<i16, [i16, i16]>;
def I16_I16_I16_I16_SEL : Selecting<i16, [i16, i16, i16]>;

def F32_F32 : Profile<f32, [f32]>;
def F32_F32_F32 : Profile<f32, [f32, f32]>;
def F32_F32_F32_F32 : Profile<f32, [f32, f32, f32]>;
def F64_F64 : Profile<f64, [f64]>;
def F64_F64_F64 : Profile<f64, [f64, f64]>;
def F64_F64_F64_F64 : Profile<f64, [f64, f64, f64]>;
def F16_F16 : Profile<f16, [f16]>;
def F16_F16_F16 : Profile<f16, [f16, f16]>;
def F16_F16_F16_F16 : Profile<f16, [f16, f16, f16]>;
def F16_F16_F16_F16_SEL : Selecting<f16, [f16, f16, f16]>;
def BF16_BF16 : Profile<bf16, [bf16], clamp = Never, omod = Never>;

def F32_I32 : Profile<f32, [i32]>;
def I32_F32 : Profile<i32, [f32]>;
def I32_F32_F32 : Profile<i32, [f32, f32]>;
// Conversions that scale their source by the output modifier.
def I32_F32_OMOD : Profile<i32, [f32], omod = Always>;
def I32_F64_OMOD : Profile<i32, [f64], omod = Always>;
def I16_F16_OMOD : Profile<i16, [f16], omod = Always>;
