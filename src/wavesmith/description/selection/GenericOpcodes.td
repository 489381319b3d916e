// The opcodes of the compiler's generic machine IR. A node has at most one result.

//===--- Types ------------------------------------------------------------------------------===//

def i1 : ValueType<1, "b32">;
def i8 : ValueType<1, "b32">;
def i128 : ValueType<4, "b32">;
// What a comparison asks: a constant that is its first operand.
def predicate : ValueType<0, "b32">;

// Stands for one type throughout a node. Before legalization, that and any fixed type may be a vector.
class TypeVariable<string kind> : ValueType<0, "b32"> { string Kind = kind; }
def anyT : TypeVariable<"">;
def anyU : TypeVariable<"">;
def anyV : TypeVariable<"">;
def intT : TypeVariable<"integer">;
def intU : TypeVariable<"integer">;
def fpT : TypeVariable<"float">;
def fpU : TypeVariable<"float">;

//===--- Opcodes ----------------------------------------------------------------------------===//

class SDPatternOperator;

class GenericInstruction<ValueType result, list<ValueType> sources, list<string> intrinsics = []>
    : SDPatternOperator {
  ValueType ResultType = result;
  list<ValueType> SourceTypes = sources;
  // The LLVM intrinsics that become this opcode, without `llvm.` and the types that end their names.
  list<string> Intrinsics = intrinsics;
  // How its sources are extended if it must be done in a wider type: "any", "zero", "sign" or "float".
  string Widening = "";
  // The sources that must be the same in every lane. If they are not, a loop serves the lanes in turn.
  list<int> ScalarSources = [];

  bit isVariadic = false;    // the last source repeats
  bit isCommutable = false;  // in its first two sources
  bit mayLoad = false;
  bit mayStore = false;
  bit hasSideEffects = false;
  bit loadsToLDS = false;
  bit isConvergent = false;  // its result depends on which lanes are active
  bit readsOtherLanes = false;
  bit isDivergent = false;   // even if its sources are uniform
  bit isUniform = false;     // even if they are not
  bit isFree = false;        // it only renames registers
}

class IntegerOp<int sources, string widening, list<string> intrinsics = []>
    : GenericInstruction<intT, !listsplat(intT, sources), intrinsics> { let Widening = widening; }
class FloatOp<int sources, list<string> intrinsics = []>
    : GenericInstruction<fpT, !listsplat(fpT, sources), intrinsics> { let Widening = "float"; }

def G_CONSTANT : GenericInstruction<anyT, []>;
def G_IMPLICIT_DEF : GenericInstruction<anyT, []>;
def G_GLOBAL_VALUE : GenericInstruction<i64, []>;
// A register that is set when the kernel starts. Its source has the bits that it may have.
def G_KERNEL_INPUT : GenericInstruction<anyT, [anyT]>;
def G_PHI : GenericInstruction<anyT, [anyT]> { let isVariadic = true; }
// Carries a value out of a loop that lanes leave at different times.
def G_LANE_COPY : GenericInstruction<anyT, [anyT]> { let isDivergent = true; }

let hasSideEffects = true in {
  def G_BR : GenericInstruction<untyped, []>;
  def G_BRCOND : GenericInstruction<untyped, [i1]>;
  def G_RETURN : GenericInstruction<untyped, []>;
  def G_FENCE : GenericInstruction<untyped, []>;
  def G_TRAP : GenericInstruction<untyped, [], ["trap", "ubsantrap"]>;
  def G_DEBUGTRAP : GenericInstruction<untyped, [], ["debugtrap"]>;
  def G_READCYCLECOUNTER : GenericInstruction<i64, [], ["readcyclecounter"]>;
  // Inline assembly has any sources. Its results are joined, and are in VGPRs or else in SGPRs.
  let isVariadic = true, readsOtherLanes = true in {
    def G_INLINE_ASM : GenericInstruction<anyT, []> { let isDivergent = true; }
    def G_INLINE_ASM_SCALAR : GenericInstruction<anyT, []> { let isUniform = true; }
  }
  // Emits nothing, but no memory access moves across it.
  def G_ORDER : GenericInstruction<untyped, [], ["amdgcn.wave.barrier", "amdgcn.sched.barrier", "amdgcn.asyncmark"]>;
}

//===--- Changes of shape -------------------------------------------------------------------===//

let isFree = true in {
  def G_TRUNC : GenericInstruction<anyT, [anyU]>;
  def G_ANYEXT : GenericInstruction<anyT, [anyU]>;
  def G_BITCAST : GenericInstruction<anyT, [anyU]>;
  def G_EXTRACT : GenericInstruction<i32, [anyU, i32]>;  // one dword
  def G_MERGE_VALUES : GenericInstruction<anyT, [i32]> { let isVariadic = true; }
  def G_ASSERT_BITS : GenericInstruction<anyT, [anyT, anyT]>;  // it has no bits but those of the constant
  def G_SECOND_RESULT : GenericInstruction<i1, [anyU]>;
}
def G_ZEXT : GenericInstruction<intT, [intU]>;
def G_SEXT : GenericInstruction<intT, [intU]>;
def G_SEXT_INREG : GenericInstruction<intT, [intT, i32]>;
def G_PACK : GenericInstruction<i32, [anyU, anyU]>;  // two halves, the lower first
def G_BUILD_VECTOR : GenericInstruction<anyT, [anyU]> { let isVariadic = true; }
def G_EXTRACT_VECTOR_ELT : GenericInstruction<anyT, [anyU, i32]>;
def G_INSERT_VECTOR_ELT : GenericInstruction<anyT, [anyT, anyU, i32]>;
def G_SELECT : GenericInstruction<anyT, [i1, anyT, anyT]>;

//===--- Integers ---------------------------------------------------------------------------===//

let isCommutable = true in {
  foreach name = ["ADD", "PTR_ADD", "MUL", "AND", "OR", "XOR"] in def G_#name : IntegerOp<2, "any">;
  foreach name = ["UMIN", "UMAX"] in def G_#name : IntegerOp<2, "zero", [!tolower(name)]>;
  foreach name = ["SMIN", "SMAX"] in def G_#name : IntegerOp<2, "sign", [!tolower(name)]>;
  def G_UMULH : IntegerOp<2, "">;
  def G_SMULH : IntegerOp<2, "">;
  def G_UADDSAT : IntegerOp<2, "", ["uadd.sat"]>;
  def G_SADDSAT : IntegerOp<2, "", ["sadd.sat"]>;
  def G_UMUL_WIDE : GenericInstruction<i64, [i32, i32]>;
  def G_SMUL_WIDE : GenericInstruction<i64, [i32, i32]>;
}
def G_SUB : IntegerOp<2, "any">;
def G_USUBSAT : IntegerOp<2, "zero", ["usub.sat"]>;
def G_SSUBSAT : IntegerOp<2, "", ["ssub.sat"]>;
def G_UDIV : IntegerOp<2, "zero">;
def G_UREM : IntegerOp<2, "zero">;
def G_SDIV : IntegerOp<2, "sign">;
def G_SREM : IntegerOp<2, "sign">;
def G_ABS : IntegerOp<1, "sign", ["abs"]>;
def G_CTPOP : IntegerOp<1, "zero", ["ctpop"]>;
foreach name = ["CTLZ", "CTTZ", "CTLZ_ZERO_UNDEF", "CTTZ_ZERO_UNDEF"] in def G_#name : IntegerOp<1, "">;
def G_BSWAP : IntegerOp<1, "", ["bswap"]>;
def G_BITREVERSE : IntegerOp<1, "", ["bitreverse"]>;
def G_FSHL : IntegerOp<3, "", ["fshl"]>;
def G_FSHR : IntegerOp<3, "", ["fshr"]>;

// A scalar's amount is 32 bits wide.
class ShiftOp<string widening> : GenericInstruction<intT, [intT, intU]> { let Widening = widening; }
def G_SHL : ShiftOp<"any">;
def G_LSHR : ShiftOp<"zero">;
def G_ASHR : ShiftOp<"sign">;

def G_ICMP : GenericInstruction<i1, [predicate, intU, intU]>;

//===--- Floating point ---------------------------------------------------------------------===//

let isCommutable = true in {
  def G_FADD : FloatOp<2>;
  def G_FMUL : FloatOp<2>;
  foreach name = ["MINNUM", "MAXNUM", "MINIMUM", "MAXIMUM", "MINIMUMNUM", "MAXIMUMNUM"] in
    def G_F#name : FloatOp<2, [!tolower(name)]>;
}
def G_FSUB : FloatOp<2>;
def G_FDIV : FloatOp<2>;
def G_FREM : FloatOp<2>;
def G_FPOW : FloatOp<2, ["pow"]>;
foreach name = ["SQRT", "FLOOR", "CEIL", "EXP", "EXP2", "EXP10", "LOG", "LOG2", "LOG10", "SIN", "COS",
                "CANONICALIZE"] in
  def G_F#name : FloatOp<1, [!tolower(name)]>;
def G_FRINT : FloatOp<1, ["rint", "nearbyint", "roundeven"]>;
def G_INTRINSIC_TRUNC : FloatOp<1, ["trunc"]>;
def G_INTRINSIC_ROUND : FloatOp<1, ["round"]>;
def G_FREXP_MANTISSA : FloatOp<1, ["amdgcn.frexp.mant"]>;
// Doing these in a wider type would round twice, or change a NaN.
let Widening = "" in {
  def G_FMA : FloatOp<3, ["fma"]> { let isCommutable = true; }
  def G_FNEG : FloatOp<1>;
  def G_FABS : FloatOp<1, ["fabs"]>;
  def G_FCOPYSIGN : FloatOp<2, ["copysign"]>;
}
let Widening = "float" in {
  def G_FLDEXP : GenericInstruction<fpT, [fpT, i32]>;
  def G_FREXP_EXPONENT : GenericInstruction<intT, [fpU], ["amdgcn.frexp.exp"]>;
  def G_FCMP : GenericInstruction<i1, [predicate, fpU, fpU]>;
}
def G_IS_FPCLASS : GenericInstruction<i1, [fpU, i32], ["is.fpclass"]>;

def G_FPEXT : GenericInstruction<fpT, [fpU]>;
def G_FPTRUNC : GenericInstruction<fpT, [fpU]>;
// Rounds towards the neighbour whose last bit is set, so that rounding again is as good as rounding once.
def G_FPTRUNC_ODD : GenericInstruction<f32, [f64]>;
def G_FPTRUNC_BF16 : GenericInstruction<i16, [f32]>;
def G_UITOFP : GenericInstruction<fpT, [intU]>;
def G_SITOFP : GenericInstruction<fpT, [intU]>;
def G_FPTOUI : GenericInstruction<intT, [fpU]>;
def G_FPTOSI : GenericInstruction<intT, [fpU]>;
def G_FPTOUI_SAT : GenericInstruction<intT, [fpU], ["fptoui.sat"]>;
def G_FPTOSI_SAT : GenericInstruction<intT, [fpU], ["fptosi.sat"]>;

//===--- Memory -----------------------------------------------------------------------------===//

let mayLoad = true in {
  def G_LOAD : GenericInstruction<anyT, [anyU]>;
  def G_ZEXTLOAD : GenericInstruction<i32, [anyU]>;
  def G_SEXTLOAD : GenericInstruction<i32, [anyU]>;
  // Two elements of LDS, at these distances from one address.
  def G_AMDGPU_LOAD_PAIR : GenericInstruction<anyT, [i32, i32, i32]>;
}
let mayStore = true in {
  def G_STORE : GenericInstruction<untyped, [anyT, anyU]>;
  def G_AMDGPU_STORE_PAIR : GenericInstruction<untyped, [anyT, anyT, i32, i32, i32]>;
}
let mayLoad = true, mayStore = true, isDivergent = true in {
  foreach name = ["XCHG", "ADD", "SUB", "AND", "OR", "XOR", "MIN", "MAX", "UMIN", "UMAX", "UINC_WRAP",
                  "UDEC_WRAP", "FADD", "FMIN", "FMAX", "FADD_V2F16", "FADD_V2BF16"] in
    def G_ATOMICRMW_#name : GenericInstruction<anyT, [anyU, anyT]>;
  def G_ATOMIC_CMPXCHG : GenericInstruction<anyT, [anyU, anyT, anyT]>;
}

//===--- What only these GPUs have ----------------------------------------------------------===//

def G_AMDGPU_RCP_IFLAG : GenericInstruction<f32, [f32]>;
def G_AMDGPU_SQRT : GenericInstruction<fpT, [fpT], ["amdgcn.sqrt"]>;
def G_AMDGPU_EXP2 : GenericInstruction<fpT, [fpT], ["amdgcn.exp2"]>;
def G_AMDGPU_LOG2 : GenericInstruction<fpT, [fpT], ["amdgcn.log"]>;
def G_AMDGPU_CLAMP : GenericInstruction<fpT, [fpT]>;
// `a < b ? a : b`, and `a >= b ? a : b`.
def G_AMDGPU_FMIN_LEGACY : GenericInstruction<f32, [f32, f32]>;
def G_AMDGPU_FMAX_LEGACY : GenericInstruction<f32, [f32, f32]>;
def G_AMDGPU_SMED3 : IntegerOp<3, "">;
def G_AMDGPU_UMED3 : IntegerOp<3, "">;
foreach byte = 0...3 in def G_AMDGPU_CVT_F32_UBYTE#byte : GenericInstruction<f32, [i32]>;
// Its G_SECOND_RESULT says whether it scaled.
def G_AMDGPU_DIV_SCALE : GenericInstruction<fpT, [fpT, fpT, fpT]>;
// A division's scaled numerator, denominator, reciprocal and flag to its quotient, with denormals on.
def G_AMDGPU_DIV_REFINE : GenericInstruction<f32, [f32, f32, f32, i1]>;
def G_AMDGPU_INVERSE_BALLOT : GenericInstruction<i1, [intU]> { let isDivergent = true; }
// A uniform value, moved to an SGPR if it is not in one.
def G_AMDGPU_TO_SCALAR : GenericInstruction<i32, [i32]> { let isUniform = true; }
let isConvergent = true, isUniform = true in {
  def G_AMDGPU_BALLOT : GenericInstruction<intT, [i1]>;
  def G_AMDGPU_READFIRSTLANE : GenericInstruction<i32, [i32], ["amdgcn.readfirstlane"]>;
}
