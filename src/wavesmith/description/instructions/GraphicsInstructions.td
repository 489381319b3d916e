// What only shaders use: interpolating vertex attributes, and exporting results.

def AttributeSyntax : AsmOperandClass<"attribute">;
def ExportTargetSyntax : AsmOperandClass<"export_target">;
def ExportSourceSyntax : AsmOperandClass<"export_source">;

// `attr3.x`: six bits of attribute, then two of channel.
def Attribute : Operand<AttributeSyntax> { int Last = 32; }
def Vertex : Enumeration<"", ["p10", "p20", "p0"]> {
  let IsModifier = false;
  let IsOptional = false;
  let Keywords = [];
}

//===--- Interpolation from LDS, up to gfx10 ------------------------------------------------===//

class VINTRPLayout<Family family, bits<2> op> : Layout<"VINTRP", op, 4> {
  bits<8> vdst;
  bits<8> src1;
  bits<8> src0;
  bits<32> Inst;
  let Inst{7-0} = src1;
  let Inst{15-8} = src0{5-0, 7-6};
  let Inst{17-16} = op;
  let Inst{25-18} = vdst;
  let Inst{31-26} = !if(!eq(family, VI), 0b110101, 0b110010);
}

// In VOP3 the attribute takes the place of src0, whose top bit picks its upper half.
def UpperHalf : NamedBit<"high"> { let Borrows = (ins 8:$src0); }
def Coordinate : LongSource<InVgpr<f32>, Never, Never, false>;

class Interpolation<Operand first, dag others = (ins), Predicate omod = Always, Predicate opSel = Never>
    : Plain<f32, []> {
  let LongIns = !con((ins first:$src1, Attribute:$src0), others);
  let LongModifiers = (ins Clamp:$clamp, Only<omod, OutputModifier>:$omod, OpSel<3, opSel, 0b1101>:$op_sel);
}

multiclass VINTRP<Operand short, Operand long, int op> {
  def _e32 : VectorPseudo<NAME, "_e32", (outs VReg<1>:$vdst), (ins short:$src1, Attribute:$src0)>;
  foreach family = [SI, VI, RDNA] in
    def _e32 # family.Suffix : RealOf<NAME # "_e32", family>, VINTRPLayout<family, op> {
      let PrintsSuffix = GFX8;
    }
  defm "" : LongForms<NAME, Interpolation<long>, Op<vi=!add(0x270, op), gfx10=!add(0x200, op), gfx11=None>, Op<op>>;
}

defvar WithSum = (ins Coordinate:$src2, UpperHalf:$high);

let Predicates = [HasGraphics], Uses = [M0, EXEC] in {
  defm V_INTERP_P1_F32 : VINTRP<VReg<1>, Coordinate, 0>;
  let readsDestination = true in
  defm V_INTERP_P2_F32 : VINTRP<VReg<1>, Coordinate, 1>;
  defm V_INTERP_MOV_F32 : VINTRP<Vertex, Vertex, 2>;

  defm V_INTERP_P1LL_F16 : VOP3<Interpolation<Coordinate, (ins UpperHalf:$high)>,
                                Op<vi=0x274, gfx10=0x342, gfx11=None>>;
  defm V_INTERP_P1LV_F16 : VOP3<Interpolation<Coordinate, WithSum>, Op<vi=0x275, gfx10=0x343, gfx11=None>>;
  defm V_INTERP_P2_LEGACY_F16 : VOP3<Interpolation<Coordinate, WithSum, omod = Never>, Op<vi=0x276, gfx10=None>>;
  let Predicates = [HasGraphics, GFX9] in
  defm V_INTERP_P2_F16 : VOP3<Interpolation<Coordinate, WithSum, omod = Never, opSel = Before<GFX10>>,
                              Op<vi=0x277, gfx10=0x35a, gfx11=None>>;
}

//===--- From gfx11 on, parameters are loaded into registers and interpolated there ---------===//

class LDSDIRLayout<Family family, bits<2> op> : Layout<"LDSDIR", op, 4> {
  bits<8> vdst;
  bits<8> attr;
  bits<4> wait_vdst;
  bit wait_vm_vsrc;
  bits<32> Inst;
  let Inst{7-0} = vdst;
  let Inst{15-8} = attr{5-0, 7-6};
  let Inst{19-16} = wait_vdst;
  let Inst{21-20} = op;
  let Inst{23} = !if(!eq(family, RDNA4), wait_vm_vsrc, ?);
  let Inst{31-24} = 0b11001110;
  let Inst{22} = ?;
  let Ignored = ["attr"];
}

class WaitFor<string keyword, int width> : NamedInteger<keyword, width> { let AlwaysPrinted = true; }

multiclass LDSDIR<dag sources, int op> {
  def "" : Pseudo<NAME, (outs VReg<1>:$vdst),
                  !con(sources, (ins Either<GFX12, WaitFor<"wait_va_vdst", 4>, WaitFor<"wait_vdst", 4>>:$wait_vdst,
                                     Only<GFX12, WaitFor<"wait_vm_vsrc", 1>>:$wait_vm_vsrc))>;
  foreach family = [RDNA3, RDNA4] in
    def family.Suffix : RealOf<NAME, family>, LDSDIRLayout<family, op>;
}

class VINTERPLayout<bits<7> op> : Layout<"VINTERP", op, 8> {
  bits<14> vdst;
  bits<14> src0;
  bits<14> src1;
  bits<14> src2;
  bits<3> wait_exp;
  bits<4> op_sel;
  bit clamp;
  bits<64> Inst;
  let Inst{15-0} = {clamp, op_sel, wait_exp, vdst{7-0}};
  let Inst{22-16} = op;
  let Inst{31-23} = 0b110011010;
  let Inst{58-32} = {src2{8-0}, src1{8-0}, src0{8-0}};
  let Inst{63-61} = {src2{Neg}, src1{Neg}, src0{Neg}};
  let Inst{60-59} = ?;
  bits<15> Shared;
  let Shared{14-11} = {vdst{High}, src2{High}, src1{High}, src0{High}};
}

class Parameter<ValueType type> : Typed<type> { let TakesNeg = Always; }

multiclass VINTERP<string name, ValueType result, list<ValueType> sources, int op> {
  def "" : Pseudo<name, (outs Result<result, false>:$vdst),
                  !con(Sources<!foreach(type, sources, !cast<Operand>(Parameter<type>))>.ret,
                       (ins Clamp:$clamp, OpSel<3, When<sources[0].IsHalf>>:$op_sel,
                            WaitFor<"wait_exp", 3>:$wait_exp))>;
  foreach family = [RDNA3, RDNA4] in
    def family.Suffix : RealOf<NAME, family>, VINTERPLayout<op>;
}

let Predicates = [HasGraphics], Uses = [M0, EXEC] in {
  let mayLoad = true in {
    defm LDS_PARAM_LOAD : LDSDIR<(ins Attribute:$attr), 0>;
    defm LDS_DIRECT_LOAD : LDSDIR<(ins), 1>;
  }
  defm V_INTERP_P10_F32_inreg : VINTERP<"v_interp_p10_f32", f32, [f32, f32, f32], 0>;
  defm V_INTERP_P2_F32_inreg : VINTERP<"v_interp_p2_f32", f32, [f32, f32, f32], 1>;
  defm V_INTERP_P10_F16_F32_inreg : VINTERP<"v_interp_p10_f16_f32", f32, [f16, f32, f16], 2>;
  defm V_INTERP_P2_F16_F32_inreg : VINTERP<"v_interp_p2_f16_f32", f16, [f16, f32, f32], 3>;
  defm V_INTERP_P10_RTZ_F16_F32_inreg : VINTERP<"v_interp_p10_rtz_f16_f32", f32, [f16, f32, f16], 4>;
  defm V_INTERP_P2_RTZ_F16_F32_inreg : VINTERP<"v_interp_p2_rtz_f16_f32", f16, [f16, f32, f32], 5>;
}

//===--- Exports ----------------------------------------------------------------------------===//

def ExportTarget : Operand<ExportTargetSyntax> {
  list<Constant> Targets =
      !foreach(i, !range(8), Constant<"mrt" # i, i>)
      # [Constant<"mrtz", 8>, Constant<"null", 9, Before<GFX11>>]
      # !foreach(i, !range(4), Constant<"pos" # i, !add(12, i)>)
      # [Constant<"pos4", 16, GFX10>, Constant<"prim", 20, GFX10>, Constant<"dual_src_blend0", 21, GFX11>,
         Constant<"dual_src_blend1", 22, GFX11>]
      # !foreach(i, !range(32), Constant<"param" # i, !add(32, i), Before<GFX11>>);
}

// A VGPR, which sets the `Stated` bit, or `off`.
class Exported<bit repeats = false> : VReg<1> {
  let ParserMatchClass = ExportSourceSyntax;
  bit Repeats = repeats;  // the source before it, so that `off` says nothing
}

// Compressed, each register holds two channels, and is written twice.
class EXPLayout<Family family, bit compressed> : Layout<"EXP", 0, 8> {
  bits<6> tgt;
  bits<16> src0;
  bits<16> src1;
  bits<16> src2;
  bits<16> src3;
  bit compr;
  bit done;
  bit vm;
  bit row_en;
  bits<64> Inst;
  let Inst{3-0} = !if(compressed, {src2{Stated}, src2{Stated}, src0{Stated}, src0{Stated}},
                      {src3{Stated}, src2{Stated}, src1{Stated}, src0{Stated}});
  let Inst{9-4} = tgt;
  let Inst{13-10} = {row_en, vm, done, compr};
  let Inst{31-26} = !if(!eq(family, VI), 0b110001, 0b111110);
  let Inst{39-32} = src0{7-0};
  let Inst{47-40} = !if(compressed, src2{7-0}, src1{7-0});
  let Inst{63-48} = !if(compressed, 0, {src3{7-0}, src2{7-0}});
  let Inst{25-14} = ?;
  bits<48> Shared;
  let Shared{3-0} = !if(compressed, {src3{Stated}, ?, src1{Stated}, ?}, ?);
  let Shared{47-32} = !if(compressed, {src3{7-0}, src1{7-0}}, ?);
}

multiclass Export<bit compressed, list<Family> families> {
  def "" : Pseudo<"exp", (outs),
                  (ins ExportTarget:$tgt, Exported<>:$src0, Exported<compressed>:$src1, Exported<>:$src2,
                       Exported<compressed>:$src3,
                       NamedBit<"done">:$done, Only<When<compressed>, RequiredBit<"compr">>:$compr,
                       Only<Before<GFX11>, NamedBit<"vm">>:$vm, Only<GFX11, NamedBit<"row_en">>:$row_en)> {
    let AsmString = "exp $tgt $src0, $src1, $src2, $src3$done$compr$vm$row_en";
  }
  foreach family = families in
    def family.Suffix : RealOf<NAME, family>, EXPLayout<family, compressed>;
}

let Predicates = [HasGraphics], Uses = [EXEC], mayStore = true, hasSideEffects = true in {
  defm EXP : Export<false, AllFamilies>;
  defm EXP_COMPR : Export<true, [SI, VI, RDNA]>;
}
