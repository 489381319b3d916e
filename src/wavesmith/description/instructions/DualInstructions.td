// VOPD: two operations in one instruction of a wave32, written `x :: y`.
// Each half is described alone, and any X half pairs with any Y half of the same format.

def DualResultSyntax : AsmOperandClass<"dual_result">;

// Its lowest bit is not stored: it is the opposite of the X result's.
def ResultOfY : VReg<1> {
  let ParserMatchClass = DualResultSyntax;
  let Context = ["vdstX"];
}

class DualHalf<string format, string half, int op, int size> : Layout<format, op, size> {
  string Half = half;
  bits<8> vdst;
  bits<11> src0;
  bits<11> src1;
  bits<11> src2;
  bits<96> Inst;
}

class VOPDXLayout<bits<4> op> : DualHalf<"VOPD", "X", op, 8> {
  let Inst{8-0} = src0{8-0};
  let Inst{16-9} = src1{7-0};
  let Inst{25-22} = op;
  let Inst{31-26} = 0b110010;
  let Inst{63-56} = vdst;
  let Inst{55-32, 21-17} = ?;
}

class VOPDYLayout<bits<5> op> : DualHalf<"VOPD", "Y", op, 8> {
  let Inst{21-17} = op;
  let Inst{31-26} = 0b110010;
  let Inst{40-32} = src0{8-0};
  let Inst{48-41} = src1{7-0};
  let Inst{55-49} = vdst{7-1};
  let Inst{63-56, 25-22, 16-0} = ?;
}

class VOPD3XLayout<bits<6> op> : DualHalf<"VOPD3", "X", op, 12> {
  let Inst{8-0} = src0{8-0};
  let Inst{23-18} = op;
  let Inst{31-24} = 0b11001111;
  let Inst{43-41} = {src2{Neg}, src1{Neg}, src0{Neg}};
  let Inst{55-48} = src1{7-0};
  let Inst{63-56} = src2{7-0};
  let Inst{71-64} = vdst;
  let Inst{95-72, 47-44, 40-32, 17-9} = ?;
}

class VOPD3YLayout<bits<6> op> : DualHalf<"VOPD3", "Y", op, 12> {
  let Inst{17-12} = op;
  let Inst{31-24} = 0b11001111;
  let Inst{40-32} = src0{8-0};
  let Inst{46-44} = {src2{Neg}, src1{Neg}, src0{Neg}};
  let Inst{79-72} = src1{7-0};
  let Inst{87-80} = src2{7-0};
  let Inst{95-88} = vdst;
  let Inst{71-47, 43-41, 23-18, 11-0} = ?;
}

class DualPseudo<string name, dag results, dag sources, Rule banks>
    : VectorPseudo<name, "", results, sources, [WideBus, banks], Wave32>;

def NarrowBanks : DualBanks<[4, 4, 2], 2>;
def WideBanks : DualBanks<[4, 4, 4], 256>;

// Only opcodes below 16 fit the X half.
multiclass NarrowDual<Profile p, int op, list<Family> families = [RDNA3, RDNA4]> {
  if !lt(op, 16) then {
    def _X : DualPseudo<NAME, p.ShortOuts, p.ShortIns, NarrowBanks>;
    foreach family = families in
      def _X # family.Suffix : RealOf<NAME # "_X", family>, VOPDXLayout<op>;
  }
  def _Y : DualPseudo<NAME, (outs ResultOfY:$vdst), p.ShortIns, NarrowBanks>;
  foreach family = families in
    def _Y # family.Suffix : RealOf<NAME # "_Y", family>, VOPDYLayout<op>;
}

// gfx1250's longer format has negation and a third source, and no literal.
class WideDualSource<ValueType type, bit first> : Source<type, When<first>, Never, false> {
  let TakesNeg = type.HasModifiers;
}

multiclass WideDual<ValueType type, int sources, int op, string halves = "XY", dag extra = (ins)> {
  defvar operands = !con(Sources<!foreach(i, !range(sources),
                                          !cast<Operand>(WideDualSource<type, !eq(i, 0)>))>.ret, extra);
  def _wide : DualPseudo<NAME, (outs VReg<type.Dwords>:$vdst), operands, WideBanks> { let Requires = [GFX1250]; }
  if !ne(halves, "Y") then
    def _wide_X_gfx12 : RealOf<NAME # "_wide", RDNA4>, VOPD3XLayout<op>;
  if !ne(halves, "X") then
    def _wide_Y_gfx12 : RealOf<NAME # "_wide", RDNA4>, VOPD3YLayout<op>;
}

multiclass Dual<ValueType type, int op, list<Family> families = [RDNA3, RDNA4], string halves = "XY"> {
  defm "" : NarrowDual<Profile<type, !listsplat(NoModifiers<type>, 2)>, op, families>;
  defm "" : WideDual<type, 2, op, halves>;
}

let Uses = [MODE, EXEC] in {
  let readsDestination = true in {
    defm V_DUAL_FMAC_F32 : Dual<f32, 0>;
    defm V_DUAL_DOT2ACC_F32_F16 : Dual<v2f16, 12>;
    defm V_DUAL_DOT2ACC_F32_BF16 : Dual<v2bf16, 13>;
  }
  defm V_DUAL_FMAAK_F32 : NarrowDual<AddsConstant<f32>, 1>;
  defm V_DUAL_FMAMK_F32 : NarrowDual<TimesConstant<f32>, 2>;
  defm V_DUAL_MUL_F32 : Dual<f32, 3>;
  defm V_DUAL_ADD_F32 : Dual<f32, 4>;
  defm V_DUAL_SUB_F32 : Dual<f32, 5>;
  defm V_DUAL_SUBREV_F32 : Dual<f32, 6>;
  defm V_DUAL_MUL_DX9_ZERO_F32 : Dual<f32, 7>;
  defm V_DUAL_MAX_F32 : Dual<f32, 10>;
  defm V_DUAL_MIN_F32 : Dual<f32, 11>;
  defm V_DUAL_FMA_F32 : WideDual<f32, 3, 19>;
  defm V_DUAL_FMA_F64 : WideDual<f64, 3, 32, "X">;
  defm V_DUAL_ADD_F64 : WideDual<f64, 2, 33, "X">;
  defm V_DUAL_MUL_F64 : WideDual<f64, 2, 34, "X">;
  defm V_DUAL_MAX_NUM_F64 : WideDual<f64, 2, 35, "X">;
  defm V_DUAL_MIN_NUM_F64 : WideDual<f64, 2, 36, "X">;
}

defm V_DUAL_MOV_B32 : NarrowDual<I32_I32, 8>, WideDual<i32, 1, 8>;
let Uses = [VCC, EXEC] in
defm V_DUAL_CNDMASK_B32 : NarrowDual<I32_I32_I32, 9>;
defm V_DUAL_CNDMASK_B32 : WideDual<f32, 2, 9, extra = (ins LaneMaskIn:$src2)>;

defm V_DUAL_ADD_NC_U32 : Dual<i32, 16>;
defm V_DUAL_LSHLREV_B32 : Dual<i32, 17>;
let Predicates = [Before<GFX1250>] in
defm V_DUAL_AND_B32 : NarrowDual<I32_I32_I32, 18>;

let Predicates = [GFX1250] in {
  defm V_DUAL_BITOP2_B32 : WideDual<i32, 2, 18, "Y", (ins NamedInteger<"bitop3", 8, "digit">:$src2)>;
  defm V_DUAL_SUB_NC_U32 : Dual<i32, 20, [RDNA4]>;
  defm V_DUAL_LSHRREV_B32 : Dual<i32, 21, [RDNA4]>;
  defm V_DUAL_ASHRREV_I32 : Dual<i32, 22, [RDNA4]>;
  defm V_DUAL_MAX_I32 : Dual<i32, 23, [RDNA4], "Y">;
  defm V_DUAL_MIN_I32 : Dual<i32, 24, [RDNA4], "Y">;
}
