// Registers, constants, and the operands that hold them.
//
// Every such operand has the same value, whose low nine bits are the hardware's source code: scalar
// registers and constants below 256, and VGPRs from there. A layout places the bits it has room for.

defvar Acc = 9;      // an accumulation register
defvar Neg = 10;
defvar Abs = 11;
defvar Sext = 12;
defvar High = 13;    // the upper half of a VGPR
defvar Scalar = 14;  // the opposite of bit 8
defvar Stated = 15;  // the text names a register where it might have left it out

//===--- Registers --------------------------------------------------------------------------===//

class RegisterFile<list<string> prefixes, int firstCode, int count, Predicate where = Always>
    : TableRow<"RegisterFile"> {
  list<string> Prefixes = prefixes;
  int FirstCode = firstCode;
  int Count = count;
  int End = count;  // a run stops before this number
  list<int> Widths = !range(1, 13) # [16, 32];  // of a run
  let Predicates = [where];
}

def : RegisterFile<["v"], 256, 256, Before<GFX1250>>;
// A mode register gives the upper bits of the number, so a run may cross into the next 256.
def : RegisterFile<["v"], 256, 256, GFX1250> { let End = 1024; }
def : RegisterFile<["a", "acc"], !or(256, !shl(1, Acc)), 256, GFX908>;
def : RegisterFile<["s"], 0, 104, Before<GFX8>>;
def : RegisterFile<["s"], 0, 102, Between<GFX8, GFX10>>;
def : RegisterFile<["s"], 0, 106, GFX10>;
let Widths = [1, 2, 4, 8, 16] in {
  def : RegisterFile<["ttmp"], 112, 12, Before<GFX9>>;
  def : RegisterFile<["ttmp"], 108, 16, GFX9>;
}

class NamedRegister<list<string> names, int code_, list<int> widths, Predicate where, string group = "">
    : TableRow<"NamedRegister"> {
  list<string> Names = names;  // the first is printed
  int Code = code_;
  list<int> Widths = widths;   // of the operands that it fits, in dwords
  string Group = group;        // an operand's `Excludes` holds names and groups
  let Predicates = [where];
}

multiclass RegisterPair<string name, int code_, Predicate where = Always> {
  def "" : NamedRegister<[name], code_, [2], where, name>;
  def _lo : NamedRegister<[name # "_lo"], code_, [1], where, name>;
  def _hi : NamedRegister<[name # "_hi"], !add(code_, 1), [1], where, name>;
}

defm : RegisterPair<"flat_scratch", 104, Between<GFX7, GFX8>>;
defm : RegisterPair<"flat_scratch", 102, Between<GFX8, GFX10>>;
defm : RegisterPair<"xnack_mask", 104, AllOf<[SupportsXnack, Before<GFX10>]>>;
defm : RegisterPair<"vcc", 106>;
defm : RegisterPair<"tba", 108, Before<GFX9>>;
defm : RegisterPair<"tma", 110, Before<GFX9>>;
defm : RegisterPair<"exec", 126>;

// gfx11 swaps these two.
defvar NullWidths = [1, 2, 3, 4, 8, 16];
def : NamedRegister<["m0"], 124, [1], Before<GFX11>, "m0">;
def : NamedRegister<["m0"], 125, [1], GFX11, "m0">;
def : NamedRegister<["null"], 125, NullWidths, Between<GFX10, GFX11>, "null">;
def : NamedRegister<["null"], 124, NullWidths, GFX11, "null">;

// State that can be read as a source.
class ReadOnly<string name, int code_, Predicate where, list<int> widths = [1, 2], string group = "state">
    : NamedRegister<["src_" # name, name], code_, widths, where, group>;

def : ReadOnly<"flat_scratch_base_lo", 230, GFX1250>;
def : ReadOnly<"flat_scratch_base_hi", 231, GFX1250, [1]>;
def : ReadOnly<"shared_base", 235, GFX9, group = "aperture">;
def : ReadOnly<"shared_limit", 236, GFX9, group = "aperture">;
def : ReadOnly<"private_base", 237, GFX9, group = "aperture">;
def : ReadOnly<"private_limit", 238, GFX9, group = "aperture">;
def : ReadOnly<"pops_exiting_wave_id", 239, Between<GFX9, GFX11>>;
def : ReadOnly<"vccz", 251, Before<GFX11>>;
def : ReadOnly<"execz", 252, Before<GFX11>>;
def : ReadOnly<"scc", 253, Always>;
def : ReadOnly<"lds_direct", 254, AllOf<[Before<GFX11>, Not<GFX90A>]>, [1], "lds_direct">;

def EXEC : ImplicitRegister<"exec">;
def VCC : ImplicitRegister<"vcc">;
def SCC : ImplicitRegister<"scc">;
def M0 : ImplicitRegister<"m0">;
def MODE : ImplicitRegister<"mode">;
def FLAT_SCRATCH : ImplicitRegister<"flat_scratch">;

//===--- Constants --------------------------------------------------------------------------===//

// Codes 128 to 208 are the integers 0 to 64 and -1 to -16. These are the others.
class InlineFloat<int code_, string text, Predicate where = Always> : TableRow<"InlineFloat"> {
  int Code = code_;
  string Text = text;
  string DoubleText = text;
  let Predicates = [where];
}

foreach i = 0...3 in {
  defvar magnitude = ["0.5", "1.0", "2.0", "4.0"][i];
  def : InlineFloat<!add(240, i, i), magnitude>;
  def : InlineFloat<!add(241, i, i), "-" # magnitude>;
}
def InverseTwoPi : InlineFloat<248, "0.15915494", GFX8> { let DoubleText = "0.15915494309189532"; }

//===--- Types ------------------------------------------------------------------------------===//

// `constants` says how numbers are read for the type: a key of the table in encoding/syntaxes/constants.py.
class ValueType<int dwords, string constants, bit isFloat = false, bit isHalf = false> {
  int Dwords = dwords;
  string Constants = constants;
  string HalfConstants = constants;  // where it is half a VGPR
  bit IsFloat = isFloat;
  Predicate HasModifiers = When<IsFloat>;  // `-` and `|...|`
  bit IsHalf = isHalf;    // is half a VGPR from gfx11 on
  bit IsPacked = false;   // holds two values
  bit InVector = true;
  bit InScalar = true;
}

def untyped : ValueType<0, "b32">;
def i16 : ValueType<1, "i16", isHalf = true>;
def f16 : ValueType<1, "f16", true, true>;
def bf16 : ValueType<1, "bf16", true, true>;
def i32 : ValueType<1, "b32">;
def f32 : ValueType<1, "b32", true>;
def i64 : ValueType<2, "i64">;
def f64 : ValueType<2, "f64", true>;
let IsPacked = true in {
  def v2i16 : ValueType<1, "v2i16">;
  def v2f16 : ValueType<1, "v2f16", true>;
  def v2bf16 : ValueType<1, "v2bf16", true>;
  def v2i32 : ValueType<2, "v2b32">;
  def v2f32 : ValueType<2, "v2b32", true>;
}

// Halves for which only `0.5` itself, and not its bits, is an inline constant.
def scalar_f16 : ValueType<1, "f16_as_i16">;
def scalar_f16_in_b32 : ValueType<1, "f16_as_b32">;
// A pair for which an inline float fills both halves.
def splat_v2f16 : ValueType<1, "v2f16_splat">;

// A dword of which only 16 bits matter, which gfx11 makes a half.
class Narrowed<string constants> : ValueType<1, "b32", isHalf = true> { let HalfConstants = constants; }

// A run of VGPRs whose elements do not matter to the syntax.
class Vgprs<int dwords> : ValueType<dwords, "b32"> { let InScalar = false; }

class Like<ValueType type> : ValueType<type.Dwords, type.Constants, type.IsFloat, type.IsHalf> {
  let HalfConstants = type.HalfConstants;
  let IsPacked = type.IsPacked;
}
class InVgpr<ValueType type> : Like<type> { let InScalar = false; }
class InSgpr<ValueType type> : Like<type> { let InVector = false; let IsHalf = false; }
class NoModifiers<ValueType type> : Like<type> { let IsFloat = false; }
class WithModifiers<ValueType type> : Like<type> { let IsFloat = true; }
class WholeRegister<ValueType type> : Like<type> { let IsHalf = false; }

//===--- Operands ---------------------------------------------------------------------------===//

def RegisterSyntax : AsmOperandClass<"register">;
def LiteralSyntax : AsmOperandClass<"literal">;
def WordSyntax : AsmOperandClass<"word">;
def HiddenSyntax : AsmOperandClass<"hidden">;

class RegisterOperand<int dwords, string constants = "b32"> : Operand<RegisterSyntax> {
  int Dwords = dwords;
  string Constants = constants;
  // The Python function that gives the widths allowed, when they depend on the `Context`.
  string WidthMethod = "";
  string WidthCause = "";  // for the message about another width

  // What it may be.
  Predicate TakesVgpr = Never;
  Predicate TakesAgpr = Never;
  Predicate TakesSgpr = Never;
  Predicate TakesInline = Never;
  Predicate TakesLiteral = Never;
  list<string> Excludes = ["lds_direct"];
  Predicate Aligned = HasAlignedVGPRs;  // a run of VGPRs starts at an even one
  Predicate HasLiteral64 = GFX1250;
  bit SharesLiteral = false;  // with a `Literal`, and so is stored as that is

  // What may be put around it.
  Predicate TakesNeg = Never;
  Predicate TakesAbs = Never;
  bit TakesSext = false;
  bit IgnoresSext = false;
  // There are no bits for `-` and `|...|`, but a constant may have them worked into it.
  bit FoldsModifiers = false;

  // `.l` or `.h`. In the short formats the half takes bit 7, which leaves 128 VGPRs.
  Predicate HasHalves = Never;
  string HalfConstants = constants;
  Predicate PrintsHalves = True16;
  bit HalfInBit7 = false;

  bit ReadsConstantBus = false;
  // If only one register is allowed, its name, and whether the instruction holds its code all the same.
  string Implied = "";
  bit StoresImplied = true;
}

class VReg<int dwords> : RegisterOperand<dwords> { let TakesVgpr = Always; }
class AReg<int dwords> : RegisterOperand<dwords> { let TakesAgpr = Always; }

// What memory instructions load and store.
class Data<int dwords> : VReg<dwords> { let TakesAgpr = GFX90A; }

class SReg<int dwords, list<string> excludes = []> : RegisterOperand<dwords> {
  let TakesSgpr = Always;
  let Excludes = ["lds_direct"] # excludes;
}

// A buffer, image or sampler descriptor.
class Resource<int dwords> : SReg<dwords, ["null"]>;

class SSrc<ValueType type, Predicate literal = Always> : RegisterOperand<type.Dwords, type.Constants> {
  let TakesSgpr = Always;
  let TakesInline = Always;
  let TakesLiteral = literal;
}

// A constant that always follows the instruction, and that any other literal must equal.
class Literal<ValueType type> : Operand<LiteralSyntax> { string Constants = type.Constants; }

// A fixed word, such as `off`, that stands for `value`.
class Word<string text, int value = 0> : Operand<WordSyntax> {
  string Text = text;
  int IgnoredBits = 0;
  let Default = value;
}

// Has no text. The field gets `value`, and decoding does not look at its `ignored` bits.
class Hidden<int value, int ignored = value> : Operand<HiddenSyntax> {
  int IgnoredBits = ignored;
  let IsModifier = true;
  let IsOptional = true;
  let Default = value;
}

// One bit for each lane.
class ByWave<Operand wave32, Operand wave64> : Either<Wave64, wave64, wave32>;

class ImpliedVcc<int dwords, string name, bit optional> : SReg<dwords> {
  let Implied = name;
  let StoresImplied = false;
  let IsOptional = optional;
}
class Vcc<bit optional = false> : ByWave<ImpliedVcc<1, "vcc_lo", optional>, ImpliedVcc<2, "vcc", optional>>;

class MaskSource<int dwords> : SReg<dwords> { let ReadsConstantBus = true; }
def LaneMaskOut : ByWave<SReg<1>, SReg<2>>;
def LaneMaskIn : ByWave<MaskSource<1>, MaskSource<2>>;

// The code that says "no scalar register" where one is optional.
class NoSgpr<string text> : Either<GFX11, Word<text, 124>, Either<GFX10, Word<text, 125>, Word<text, 127>>>;
