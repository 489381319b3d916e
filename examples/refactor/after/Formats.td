def outs;
def ins;

class DAGOperand;
class RegisterClass : DAGOperand;
class Operand<int width> : DAGOperand { int Width = width; }

def GPR : RegisterClass;

class Instruction {
  dag OutOperandList;
  dag InOperandList;
  string AsmString;
  int Size = 2;
  int Latency = 1;
  bit isCommutable = false;
  bit hasSideEffects = false;
}

class Binary<string name, bits<4> op, DAGOperand second> : Instruction {
  let OutOperandList = (outs GPR:$dst);
  let InOperandList = (ins GPR:$a, second:$b);
  let AsmString = name # " $dst, $a, $b";
  bits<4> dst;
  bits<4> a;
  bits<4> b;
  bits<16> Inst;
  let Inst{15-12} = op;
  let Inst{11-0} = {dst, a, b};
}
