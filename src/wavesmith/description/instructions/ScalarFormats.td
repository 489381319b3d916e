// The formats of scalar arithmetic and program control. They are the same in every family.

class SOP2Layout<bits<7> op> : Layout<"SOP2", op, 4> {
  bits<7> sdst;
  bits<8> src0;
  bits<8> src1;
  bits<32> Inst;
  let Inst{7-0} = src0;
  let Inst{15-8} = src1;
  let Inst{22-16} = sdst;
  let Inst{29-23} = op;
  let Inst{31-30} = 0b10;
  let Ignored = ["sdst"];
}

class SOPKLayout<bits<5> op> : Layout<"SOPK", op, 4> {
  bits<7> sdst;
  bits<16> simm16;
  bits<32> Inst;
  let Inst{15-0} = simm16;
  let Inst{22-16} = sdst;
  let Inst{27-23} = op;
  let Inst{31-28} = 0b1011;
  let Ignored = ["sdst"];
}

class SOP1Layout<bits<8> op> : Layout<"SOP1", op, 4> {
  bits<7> sdst;
  bits<8> src0;
  bits<32> Inst;
  let Inst{7-0} = src0;
  let Inst{15-8} = op;
  let Inst{22-16} = sdst;
  let Inst{31-23} = 0b101111101;
  let Ignored = ["sdst", "src0"];
}

class SOPCLayout<bits<7> op> : Layout<"SOPC", op, 4> {
  bits<8> src0;
  bits<8> src1;
  bits<32> Inst;
  let Inst{7-0} = src0;
  let Inst{15-8} = src1;
  let Inst{22-16} = op;
  let Inst{31-23} = 0b101111110;
}

class SOPPLayout<bits<7> op> : Layout<"SOPP", op, 4> {
  bits<16> simm16;
  bits<32> Inst;
  let Inst{15-0} = simm16;
  let Inst{22-16} = op;
  let Inst{31-23} = 0b101111111;
}

// The operands of an instruction that has one form.
class Signature<dag results, dag sources> {
  dag Outs = results;
  dag Ins = sources;
}

class Sources<list<Operand> operands> {
  dag ret = !dag(ins, operands, !foreach(i, !range(operands), "src" # i));
}

class ScalarProfile<ValueType result, list<ValueType> sources>
    : Signature<!if(result.Dwords, (outs SReg<result.Dwords>:$sdst), (outs)),
                Sources<!foreach(type, sources, !cast<Operand>(SSrc<type>))>.ret>;

class Single<string name, Signature operands> : Pseudo<name, operands.Outs, operands.Ins>;

multiclass SOP2<Signature operands, Op op> {
  def "" : Single<NAME, operands>;
  foreach family = op.Families in
    def family.Suffix : Real<!cast<Pseudo>(NAME), family>, SOP2Layout<op.In[family.Index]>;
}

multiclass SOPK<Signature operands, Op op> {
  def "" : Single<NAME, operands>;
  foreach family = op.Families in
    def family.Suffix : Real<!cast<Pseudo>(NAME), family>, SOPKLayout<op.In[family.Index]>;
}

multiclass SOP1<Signature operands, Op op> {
  def "" : Single<NAME, operands>;
  foreach family = op.Families in
    def family.Suffix : Real<!cast<Pseudo>(NAME), family>, SOP1Layout<op.In[family.Index]>;
}

multiclass SOPC<Signature operands, Op op> {
  def "" : Single<NAME, operands>;
  foreach family = op.Families in
    def family.Suffix : Real<!cast<Pseudo>(NAME), family>, SOPCLayout<op.In[family.Index]>;
}

multiclass SOPP<Signature operands, Op op> {
  def "" : Single<NAME, operands>;
  foreach family = op.Families in
    def family.Suffix : Real<!cast<Pseudo>(NAME), family>, SOPPLayout<op.In[family.Index]>;
}
