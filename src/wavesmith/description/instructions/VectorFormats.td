// The formats of vector arithmetic: VOP1, VOP2 and VOPC (the short ones) and VOP3, with SDWA and DPP.

//===--- Layouts ----------------------------------------------------------------------------===//

// The first dword, without src0. VOP1 and VOPC are the last two opcodes of VOP2.
class ShortWord<string format, bits<8> op, int size> : Layout<format, op, size> {
  bits<8> vdst;
  bits<15> src0;
  bits<15> src1;
  bits<64> Inst;
  let Inst{16-9} = !if(!eq(format, "VOP1"), op, src1{7-0});
  let Inst{24-17} = !if(!eq(format, "VOPC"), op, vdst);
  let Inst{30-25} = !cond(!eq(format, "VOP1") : 0b111111, !eq(format, "VOPC") : 0b111110, true : op{5-0});
  let Inst{31} = 0;
}

class ShortLayout<string format, bits<8> op> : ShortWord<format, op, 4> {
  let Inst{8-0} = src0{8-0};
  let Ignored = ["src0"];
}

// gfx8 has the same layout, without scalar sources, `omod` or a choice of result for compares.
class SDWALayout<string format, bits<8> op> : ShortWord<format, op, 8> {
  bits<3> dst_sel;
  bits<2> dst_unused;
  bit clamp;
  bits<2> omod;
  bits<16> sdst;
  bits<3> src0_sel;
  bits<3> src1_sel;
  let Inst{8-0} = 0xf9;
  let Inst{39-32} = src0{7-0};
  let Inst{47-40} = {omod, clamp, dst_unused, dst_sel};
  let Inst{50-48} = src0_sel;
  let Inst{53-51} = src0{Abs, Neg, Sext};
  let Inst{55} = src0{Scalar};
  let Inst{58-56} = src1_sel;
  let Inst{61-59} = src1{Abs, Neg, Sext};
  let Inst{63} = src1{Scalar};
  let Inst{62, 54} = ?;

  bits<64> Shared;
  let Shared{47-40} = !if(!eq(format, "VOPC"), sdst{Stated, 6-0}, ?);
}

class DPPFields {
  bits<9> dpp_ctrl;
  bit fi;
  bit bound_ctrl;
  bits<4> bank_mask;
  bits<4> row_mask;
}

class DPP8Fields {
  bits<24> dpp8;
  bits<2> fi;
}

class DPPLayout<string format, bits<8> op> : ShortWord<format, op, 8>, DPPFields {
  let Inst{8-0} = 0xfa;
  let Inst{39-32} = src0{7-0};
  let Inst{48-40} = dpp_ctrl;
  let Inst{50} = fi;
  let Inst{51} = bound_ctrl;
  let Inst{53-52} = src0{Abs, Neg};
  let Inst{55-54} = src1{Abs, Neg};
  let Inst{63-56} = {row_mask, bank_mask};
  let Inst{49} = ?;
}

class DPP8Layout<string format, bits<8> op> : ShortWord<format, op, 8>, DPP8Fields {
  let Inst{8-0} = {0b0111010, fi};
  let Inst{39-32} = src0{7-0};
  let Inst{63-40} = dpp8;
}

// The second dword of VOP3, without src0.
class LongSources<int opcode, int size> : Layout<"VOP3", opcode, size> {
  bits<14> vdst;
  bits<7> sdst;
  bits<14> src0;
  bits<14> src1;
  bits<14> src2;
  bit clamp;
  bits<2> omod;
  bits<96> Inst;
  let Inst{7-0} = vdst{7-0};
  let Inst{49-41} = src1{8-0};
  let Inst{58-50} = src2{8-0};
  let Inst{60-59} = omod;
  let Inst{63-61} = {src2{Neg}, src1{Neg}, src0{Neg}};
  let Ignored = ["src0", "src1", "src2"];  // AMD's assembler puts the constant 0 in those that are not read
}

class VOP3LayoutSI<bits<9> op, bit carry> : LongSources<op, 8> {
  let Inst{14-8} = !if(carry, sdst, {?, ?, ?, clamp, src2{Abs}, src1{Abs}, src0{Abs}});
  let Inst{25-17} = op;
  let Inst{31-26} = 0b110100;
  let Inst{40-32} = src0{8-0};
  let Inst{16-15} = ?;
}

class LongWords<Family family, bits<10> op, bit carry, int size> : LongSources<op, size> {
  bits<4> op_sel;
  let Inst{14-8} = !if(carry, sdst, {op_sel, src2{Abs}, src1{Abs}, src0{Abs}});
  let Inst{15} = clamp;
  let Inst{25-16} = op;
  let Inst{31-26} = !if(!eq(family, VI), 0b110100, 0b110101);

  bits<15> Shared;
  let Shared{14-11} = {vdst{High}, src2{High}, src1{High}, src0{High}};
}

class VOP3Layout<Family family, bits<10> op, bit carry = false> : LongWords<family, op, carry, 8> {
  let Inst{40-32} = src0{8-0};
}

class VOP3DPPLayout<Family family, bits<10> op, bit carry> : LongWords<family, op, carry, 12>, DPPFields {
  let Inst{40-32} = 0xfa;
  let Inst{71-64} = src0{7-0};
  let Inst{80-72} = dpp_ctrl;
  let Inst{83-82} = {bound_ctrl, fi};
  let Inst{95-88} = {row_mask, bank_mask};
  let Inst{87-84, 81} = ?;
}

class VOP3DPP8Layout<Family family, bits<10> op, bit carry> : LongWords<family, op, carry, 12>, DPP8Fields {
  let Inst{40-32} = {0b0111010, fi};
  let Inst{71-64} = src0{7-0};
  let Inst{95-72} = dpp8;
}

//===--- Forms ------------------------------------------------------------------------------===//

class DPPModifiers<Operand control> {
  dag ret = (ins control:$dpp_ctrl, RowMask:$row_mask, BankMask:$bank_mask, BoundControl:$bound_ctrl,
                 FetchInactive:$fi);
}
defvar DPP8Modifiers = (ins DPP8Lanes:$dpp8, DPP8FetchInactive:$fi);

class VectorPseudo<string name, string suffix, dag results, dag sources, list<Rule> bus = [NarrowBus, WideBus],
                   Predicate where = Always> : Pseudo<name, results, sources, suffix> {
  let Requires = [where];
  let FormatRules = bus # [LdsDirectUnreversed];
  let Uses = [EXEC];
}

class ShortPseudo<string name, string suffix, Profile p, dag results, dag sources, dag modifiers,
                  Predicate where>
    : VectorPseudo<name, suffix, results, !con(sources, p.ShortCarryIn, modifiers), p.BusRules, where> {
  let Uses = !if(!empty(p.ShortCarryIn), [EXEC], [EXEC, VCC]);
}

class RealOf<string pseudo, Family family> : Real<!cast<Pseudo>(pseudo), family>;

// The families from `first` on that have the operation.
class Since<Op op, Family first> {
  list<Family> ret = !filter(family, op.Families, !ge(family.Index, first.Index));
}

// `suffixed` says where the plain form is printed with `_e32`.
multiclass ShortForms<string name, string format, Profile p, Op op, Predicate suffixed = Always> {
  def _e32 : ShortPseudo<name, "_e32", p, p.ShortOuts, p.ShortIns, (ins), Always>;
  foreach family = op.Families in
    def _e32 # family.Suffix : RealOf<NAME # "_e32", family>, ShortLayout<format, op.In[family.Index]> {
      let PrintsSuffix = suffixed;
    }

  if !ne(p.HasSDWA, Never) then {
    def _sdwa : ShortPseudo<name, "_sdwa", p, p.SDWAOuts, p.SDWAIns, p.SDWAModifiers, p.HasSDWA>;
    foreach family = !listremove(Since<op, VI>.ret, [RDNA3, RDNA4]) in
      def _sdwa # family.Suffix : RealOf<NAME # "_sdwa", family>, SDWALayout<format, op.In[family.Index]> {
        // gfx8's compares, and an operation with no operands, are printed without it.
        let PrintsSuffix = !if(!eq(format, "VOPC"), GFX9, When<!not(!empty(p.ShortIns))>);
      }
  }

  if !ne(p.HasDPP, Never) then {
    defvar printed = When<!and(!ne(format, "VOPC"), !not(!empty(p.ShortIns)))>;
    def _dpp : ShortPseudo<name, "_dpp", p, p.ShortOuts, p.DPPIns, DPPModifiers<p.Control>.ret, p.HasDPP>;
    foreach family = Since<op, !if(!eq(format, "VOPC"), RDNA3, VI)>.ret in
      def _dpp # family.Suffix : RealOf<NAME # "_dpp", family>, DPPLayout<format, op.In[family.Index]> {
        let PrintsSuffix = printed;
      }

    if !not(p.IsWide) then {
      def _dpp8 : ShortPseudo<name, "_dpp", p, p.ShortOuts, p.DPP8Ins, DPP8Modifiers, p.HasDPP>;
      foreach family = Since<op, !if(!eq(format, "VOPC"), RDNA3, RDNA)>.ret in
        def _dpp8 # family.Suffix : RealOf<NAME # "_dpp8", family>, DPP8Layout<format, op.In[family.Index]> {
          let PrintsSuffix = printed;
        }
    }
  }
}

// `short` has the families where a short form exists, which makes `_e64` worth printing.
multiclass LongForms<string name, Profile p, Op op, Op short = Op<>> {
  def _e64 : VectorPseudo<name, "_e64", p.LongOuts, !con(p.LongIns, p.LongModifiers), p.BusRules>;
  foreach family = op.Families in
    let PrintsSuffix = When<!and(!ne(short.In[family.Index], None), p.PrintsSuffix)> in {
      if !eq(family, SI) then
        def _e64_si : RealOf<NAME # "_e64", SI>, VOP3LayoutSI<op.In[0], p.HasCarryOut>;
      else
        def _e64 # family.Suffix : RealOf<NAME # "_e64", family>,
                                   VOP3Layout<family, op.In[family.Index], p.HasCarryOut>;
    }

  defvar withDPP = Since<op, RDNA3>.ret;
  if !and(!ne(p.HasDPP, Never), !not(!empty(withDPP)), !not(!empty(p.LongIns))) then {
    defvar sources = !con(p.LongDPPIns, p.LongDPPModifiers);
    def _e64_dpp : VectorPseudo<name, "_e64_dpp", p.LongOuts, !con(sources, DPPModifiers<p.Control>.ret),
                                p.BusRules, p.HasDPP>;
    foreach family = withDPP in
      def _e64_dpp # family.Suffix : RealOf<NAME # "_e64_dpp", family>,
                                     VOP3DPPLayout<family, op.In[family.Index], p.HasCarryOut>;

    if !not(p.IsWide) then {
      def _e64_dpp8 : VectorPseudo<name, "_e64_dpp", p.LongOuts, !con(sources, DPP8Modifiers), p.BusRules,
                                   p.HasDPP>;
      foreach family = withDPP in
        def _e64_dpp8 # family.Suffix : RealOf<NAME # "_e64_dpp8", family>,
                                        VOP3DPP8Layout<family, op.In[family.Index], p.HasCarryOut>;
    }
  }
}

// In a short format's row, an opcode from 0x100 up means that the family has only the VOP3 form.
class ShortOpcodes<Op op> : Op { let In = !foreach(number, op.In, !if(!lt(number, 0x100), number, None)); }

class LongOpcodes<Op op, list<int> bases> : Op {
  let In = !foreach(i, !range(bases),
                    !if(!and(!ne(op.In[i], None), !lt(op.In[i], 0x100)), !add(op.In[i], bases[i]), op.In[i]));
}

multiclass AllForms<string name, string format, Profile p, Op op, list<int> bases> {
  defm "" : ShortForms<name, format, p, ShortOpcodes<op>, When<p.PrintsSuffix>>;
  defm "" : LongForms<name, p, LongOpcodes<op, bases>, ShortOpcodes<op>>;
}

multiclass VOP1<Profile p, Op op> {
  defm "" : AllForms<NAME, "VOP1", p, op, [0x180, 0x140, 0x180, 0x180, 0x180]>;
}
multiclass VOP2<Profile p, Op op> { defm "" : AllForms<NAME, "VOP2", p, op, !listsplat(0x100, 5)>; }
multiclass VOPC<Profile p, Op op> { defm "" : AllForms<NAME, "VOPC", p, op, !listsplat(0, 5)>; }
multiclass VOP3<Profile p, Op op> { defm "" : LongForms<NAME, p, op>; }

// For operations that have no VOP3 form.
multiclass VOP1Only<Profile p, Op op> { defm "" : ShortForms<NAME, "VOP1", p, op, Never>; }
multiclass VOP2Only<Profile p, Op op> { defm "" : ShortForms<NAME, "VOP2", p, op, Never>; }
