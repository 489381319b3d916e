// A target on LLVM's own Target.td, with one case of each thing that a descriptor is made from.
include "llvm/Target/Target.td"

def ToyInstrInfo : InstrInfo;
def Toy : Target { let InstructionSet = ToyInstrInfo; }

let Namespace = "Toy" in {
  foreach i = 0...3 in def R#i : Register<"r"#i>;
  def F0 : Register<"f0">;
  def FLAGS : Register<"flags">;
}
def GPR : RegisterClass<"Toy", [i32], 32, (sequence "R%u", 0, 3)>;
def FPR : RegisterClass<"Toy", [f32], 32, (add F0)>;
defm : RemapAllTargetPseudoPointerOperands<GPR>;
def Wrapped : RegisterOperand<GPR>;
def Address : Operand<i32> { let MIOperandInfo = (ops GPR:$base, i32imm:$offset); }
def Condition : PredicateOperand<i32, (ops i32imm), (ops (i32 0))>;
def Label : Operand<OtherVT> { let OperandType = "OPERAND_PCREL"; }

def WriteALU : SchedWrite;
def WriteSlow : SchedWrite;
def Model : SchedMachineModel { let CompleteModel = false; }
def : ProcessorModel<"toy", Model, []>;

class Op<dag results, dag sources, list<dag> pattern = []> : Instruction {
  let Namespace = "Toy";
  let OutOperandList = results;
  let InOperandList = sources;
  let Pattern = pattern;
  let Size = 4;
}

class Form<string base, string form> {
  string Base = base;
  string Variant = form;
}

let Defs = [FLAGS], SchedRW = [WriteALU], isCommutable = true in
def ADD : Op<(outs GPR:$d), (ins GPR:$a, Wrapped:$b), [(set GPR:$d, (add GPR:$a, Wrapped:$b))]>, Form<"add", "real">;
let isPseudo = true, TSFlags = 0x8000000000000005 in
def ADD_P : Op<(outs GPR:$d), (ins GPR:$a, GPR:$b)>, Form<"add", "pseudo">;
let Constraints = "$a = $d,@earlyclobber $t", Uses = [FLAGS], Defs = [FLAGS], SchedRW = [WriteALU] in
def ACC : Op<(outs GPR:$d, GPR:$t), (ins GPR:$a, Condition:$p)>;
def LOAD : Op<(outs GPR:$d), (ins GPR:$a), [(set GPR:$d, (load GPR:$a))]>;
def STORE : Op<(outs), (ins GPR:$v, GPR:$a)>;
def : Pat<(store GPR:$v, GPR:$a), (STORE GPR:$v, GPR:$a)>;
def LEA : Op<(outs GPR:$d), (ins Address:$a)>;
def TO_FLOAT : Op<(outs FPR:$d), (ins GPR:$a), [(set FPR:$d, (bitconvert GPR:$a))]>;
def SAME_TYPE : Op<(outs GPR:$d), (ins Operand<i32>:$a), [(set GPR:$d, (bitconvert Operand<i32>:$a))]>;
def TRAP : Op<(outs), (ins), [(trap)]>;
let isCall = true, hasSideEffects = false in
def CALL : Op<(outs), (ins Label:$to, variable_ops)>;

let SchedModel = Model in {
  def : WriteRes<WriteALU, []>;
  def : WriteRes<WriteSlow, []>;
  def : InstRW<[WriteSlow], (instregex "(LOAD|STORE)$")>;
}

def getReal : InstrMapping {
  let FilterClass = "Form";
  let RowFields = ["Base"];
  let ColFields = ["Variant"];
  let KeyCol = ["pseudo"];
  let ValueCols = [["real"]];
}
