// The vocabulary of selection patterns, and the nodes and fragments that they are written with.
// A `Method` names a function that compiler/ registers with `@helper`.

//===--- What a pattern matches -------------------------------------------------------------===//

def ops;
def node;
def set;

class SDNode<GenericInstruction opcode> : SDPatternOperator { GenericInstruction Opcode = opcode; }

// It is called by its record's name, as `int_amdgcn_rcp` is `llvm.amdgcn.rcp`. Vectors reach it as integers.
class Intrinsic<ValueType result, list<ValueType> sources>
    : GenericInstruction<result, sources, [!subst("_", ".", !substr(NAME, 4))]>;

// A test of one node: `method(context, node, arguments...)`.
class NodeTest<string method, list<int> arguments = []> {
  string Method = method;
  list<int> Arguments = arguments;
}

// Matches any one of its fragments, whose root must then pass the tests.
class PatFrags<dag operands, list<dag> fragments, list<NodeTest> tests = []> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
  list<NodeTest> Tests = tests;
}
class PatFrag<dag operands, dag fragment, list<NodeTest> tests = []> : PatFrags<operands, [fragment], tests>;
class PatLeaf<dag fragment, list<NodeTest> tests> : PatFrag<(ops), fragment, tests>;

// `method(selector, node)` gives what stands for the node in the output, or None if it does not match.
class ComplexPattern<string method, bit alwaysMatches = true> : SDPatternOperator {
  string Method = method;
  bit AlwaysMatches = alwaysMatches;
}

class FPImm<string text> { string Text = text; }

// A comparison's first operand. Bits 0 to 3 stand for equal, greater, less, and unordered or signed.
class CondCode<int value> { int Value = value; }
foreach i = 1...14 in
  def FCMP_#["", "OEQ", "OGT", "OGE", "OLT", "OLE", "ONE", "ORD", "UNO", "UEQ", "UGT", "UGE", "ULT", "ULE",
             "UNE"][i] : CondCode<i>;
foreach i = 1...6 in def ICMP_#["", "EQ", "UGT", "UGE", "ULT", "ULE", "NE"][i] : CondCode<!add(16, i)>;
foreach i = 0...3 in def ICMP_#["SGT", "SGE", "SLT", "SLE"][i] : CondCode<!add(26, i)>;

//===--- What it emits ----------------------------------------------------------------------===//

// An instruction's operands are its sources in order. One that reads its destination takes that last.
// A string is a modifier.
class Pat<dag pattern, dag result> {
  dag PatternToMatch = pattern;
  dag ResultInstr = result;
  // It also holds only on GPUs that have every instruction of the result.
  list<Predicate> Predicates = [];
  // Larger patterns are tried first, and this counts towards the size. A node counts 3.
  int AddedComplexity = 0;
  // Its inner nodes may have other users, or be in another bank or loop.
  bit FoldsShared = false;
  // Where the result may not share a register with a source.
  Predicate EarlyClobber = Never;
}

class GCNPat<dag pattern, dag result> : Pat<pattern, result>;

// `method(selector, texts..., operands...)` gives an operand, and may emit instructions for it.
class SDNodeXForm<string method, list<string> texts = []> {
  string Method = method;
  list<string> Texts = texts;
}

// The same at the root of a result. `needs` say which GPUs have it, and the first one gives its bank.
class CustomInstruction<string method, list<Instruction> needs, list<string> texts = []>
    : SDNodeXForm<method, texts> {
  list<Instruction> Needs = needs;
}

def REG_SEQUENCE : SDNodeXForm<"sequence">;
def Lo : SDNodeXForm<"low_dword">;
def Hi : SDNodeXForm<"high_dword">;
def Tied : SDNodeXForm<"tied">;  // shares the result's registers
def InSCC : SDNodeXForm<"in_scc">;
def InVCC : SDNodeXForm<"in_vcc">;
def FromFirstLane : SDNodeXForm<"from_first_lane">;
def Negated : SDNodeXForm<"negated">;
def CountOnes : SDNodeXForm<"count_ones">;
def FieldOperand : SDNodeXForm<"field_operand">;  // an offset and a width, as s_bfe takes them
// The value of the instruction's modifier of that name.
class Field<string name> : SDNodeXForm<"modifier_field", [name]>;
// `keyword:[a,b,...]`
class BitList<string keyword> : SDNodeXForm<"bit_list", [keyword]>;

class E64<string name> { Instruction ret = !cast<Instruction>(name # "_e64"); }

// The first gives the second's result if its first two sources change places.
class SwappedForm<string first, string second> : TableRow<"SwappedForm"> {
  string First = first # "_e64";
  string Second = second # "_e64";
}

//===--- Nodes, under LLVM's names ----------------------------------------------------------===//

def imm : SDNode<G_CONSTANT>;
def undef : SDNode<G_IMPLICIT_DEF>;
foreach name = ["sub", "mul", "and", "or", "xor", "shl", "smin", "smax", "umin", "umax", "abs", "ctpop", "bswap",
                "bitreverse", "fshr", "uaddsat", "usubsat", "saddsat", "ssubsat", "select", "trunc", "sext_inreg",
                "fadd", "fsub", "fmul", "fma", "fneg", "fabs", "fcopysign", "fminnum", "fmaxnum", "fminimum",
                "fmaximum", "ffloor", "fceil", "frint", "fcanonicalize"] in
  def !strconcat(name, "") : SDNode<!cast<GenericInstruction>("G_" # !toupper(name))>;
def srl : SDNode<G_LSHR>;
def sra : SDNode<G_ASHR>;
def mulhu : SDNode<G_UMULH>;
def mulhs : SDNode<G_SMULH>;
def ftrunc : SDNode<G_INTRINSIC_TRUNC>;
def fpextend : SDNode<G_FPEXT>;
def fpround : SDNode<G_FPTRUNC>;
def uint_to_fp : SDNode<G_UITOFP>;
def sint_to_fp : SDNode<G_SITOFP>;
def fp_to_uint : SDNode<G_FPTOUI>;
def fp_to_sint : SDNode<G_FPTOSI>;

class EitherOf<list<SDPatternOperator> operators, int count> : PatFrags<
    !dag(ops, !listsplat(node, count), !foreach(i, !range(count), "s" # i)),
    !foreach(operator, operators, !dag(operator, !listsplat(node, count), !foreach(i, !range(count), "s" # i)))>;

def add : EitherOf<[G_ADD, G_PTR_ADD], 2>;
def not : PatFrag<(ops node:$a), (xor node:$a, -1)>;
def high_half : PatFrag<(ops node:$a), (trunc (i32 (srl node:$a, 16)))>;

class ImmIn<int least, int most> : PatLeaf<(imm), [NodeTest<"constant_between", [least, most]>]>;
def low_mask : PatLeaf<(imm), [NodeTest<"is_low_mask">]>;
def u24 : PatLeaf<(i32 node), [NodeTest<"fits_unsigned", [24]>]>;
def i24 : PatLeaf<(i32 node), [NodeTest<"fits_signed", [24]>]>;
def not_literal : PatLeaf<(node), [NodeTest<"is_not_literal">]>;

// `-x` and `|x|`.
def VOP3Mods : ComplexPattern<"source_modifiers">;
// The same for each half, and which half of a register each comes from.
def VOP3PMods : ComplexPattern<"packed_modifiers">;
def VOP3PSelects : ComplexPattern<"packed_selects">;
// A float, or either half of a register converted to one.
def VOP3PMix : ComplexPattern<"mixed_modifiers">;

//===--- An intrinsic and its target node ---------------------------------------------------===//

// `defm rcp` gives the opcode G_AMDGPU_RCP that the compiler makes, its node AMDGPUrcp_impl, the intrinsic
// int_amdgcn_rcp, and the fragment AMDGPUrcp, which matches both and any `others`.
multiclass TargetNode<ValueType result, list<ValueType> sources, list<SDPatternOperator> others = [],
                      string intrinsic = NAME> {
  defvar opcode = "G_AMDGPU_" # !toupper(NAME);
  def "G_AMDGPU_" # !toupper(NAME) : GenericInstruction<result, sources>;
  def AMDGPU#NAME#_impl : SDNode<!cast<GenericInstruction>(opcode)>;
  def AMDGPU#NAME : EitherOf<
      !listconcat([!cast<SDPatternOperator>("AMDGPU" # NAME # "_impl")], others,
                  !if(!empty(intrinsic), []<SDPatternOperator>, [!cast<SDPatternOperator>("int_amdgcn_" # intrinsic)])),
      !size(sources)>;
}

multiclass Spelled<ValueType result, list<ValueType> sources, list<SDPatternOperator> others = []> {
  def int_amdgcn_#NAME : Intrinsic<result, sources> { let Intrinsics = ["amdgcn." # !subst("_", ".", NAME)]; }
  defm NAME : TargetNode<result, sources, others>;
}

defm rcp : Spelled<fpT, [fpT]>;
defm rcp_legacy : Spelled<f32, [f32]>;
defm rsq : Spelled<fpT, [fpT]>;
defm rsq_clamp : Spelled<fpT, [fpT]>;
defm sin : Spelled<fpT, [fpT]>;
defm cos : Spelled<fpT, [fpT]>;
defm fract : Spelled<fpT, [fpT]>;
defm ldexp : Spelled<fpT, [fpT, i32], [G_FLDEXP]>;
defm "class" : Spelled<i1, [fpU, i32], [G_IS_FPCLASS]>;
defm fmed3 : Spelled<fpT, [fpT, fpT, fpT]>;
defm div_fixup : Spelled<fpT, [fpT, fpT, fpT]>;
defm div_fmas : Spelled<fpT, [fpT, fpT, fpT, i1]>;
defm sffbh : Spelled<intT, [intT]>;
defm ffbh_u32 : TargetNode<intT, [intT], [G_CTLZ_ZERO_UNDEF], "">;
defm ffbl_b32 : TargetNode<intT, [intT], [G_CTTZ_ZERO_UNDEF], "">;
defm cvt_pkrtz : Spelled<i32, [f32, f32]>;
defm cvt_pknorm_i16 : Spelled<i32, [f32, f32]>;
defm cvt_pknorm_u16 : Spelled<i32, [f32, f32]>;
defm cvt_pk_i16 : Spelled<i32, [i32, i32]>;
defm cvt_pk_u16 : Spelled<i32, [i32, i32]>;
defm fmad_ftz : Spelled<fpT, [fpT, fpT, fpT]>;
defm mul_i24 : Spelled<i32, [i32, i32]>;
defm mul_u24 : Spelled<i32, [i32, i32]>;
defm mulhi_i24 : Spelled<i32, [i32, i32]>;
defm mulhi_u24 : Spelled<i32, [i32, i32]>;
defm sbfe : Spelled<intT, [intT, i32, i32]>;
defm ubfe : Spelled<intT, [intT, i32, i32]>;
defm fmul_legacy : Spelled<f32, [f32, f32]>;
defm fdot2 : Spelled<f32, [i32, i32, f32, i1]>;
defm perm : Spelled<i32, [i32, i32, i32]>;
