// Immediates and modifiers. Each syntax is one generic class, so a new modifier is one line.

def IntegerSyntax : AsmOperandClass<"integer">;
def NamedBitSyntax : AsmOperandClass<"named_bit">;
def EnumerationSyntax : AsmOperandClass<"enumeration">;
def ArraySyntax : AsmOperandClass<"array">;
def SelectionSyntax : AsmOperandClass<"selection">;
def TemporalHintSyntax : AsmOperandClass<"temporal_hint">;

class Modifier<AsmOperandClass syntax, string keyword> : Operand<syntax> {
  let IsModifier = true;
  let IsOptional = true;
  let Keywords = [keyword];
  // Otherwise it is left out when it has its default.
  bit AlwaysPrinted = false;
  // It may also be written among the comma-separated operands.
  bit MayComeEarly = false;
}

//===--- Syntaxes ---------------------------------------------------------------------------===//

// The printers are `decimal`, `hex`, and `small`, which is decimal up to 64.
// With `Min` below zero and `Max` past the sign bit, the field may be written either way.
class Range<int width, int min, int max> {
  int Width = width;
  int Min = min;
  int Max = max;
}

class Immediate<int width, string printer, int min = 0, int max = !sub(!shl(1, width), 1)>
    : Operand<IntegerSyntax>, Range<width, min, max> {
  let PrintMethod = printer;
}

// `offset:16`
class NamedInteger<string keyword, int width, string printer = "decimal", int min = 0,
                   int max = !sub(!shl(1, width), 1)>
    : Modifier<IntegerSyntax, keyword>, Range<width, min, max> {
  let PrintMethod = printer;
}

class SignedNamedInteger<string keyword, int width, string printer = "decimal">
    : NamedInteger<keyword, width, printer, !sub(0, !shl(1, !sub(width, 1))),
                   !sub(!shl(1, !sub(width, 1)), 1)>;

// `glc`, or `noglc`
class NamedBit<string keyword> : Modifier<NamedBitSyntax, keyword> {
  let Keywords = [keyword, "no" # keyword];
  // It may be written, but the hardware has no such variant of the instruction.
  bit IsInert = false;
}

// A named bit that is part of the form, and so must be there.
class RequiredBit<string keyword> : NamedBit<keyword> { let IsOptional = false; }

// `dst_sel:WORD_1`. A name's value is its place in the list; "" leaves a value out.
class Enumeration<string keyword, list<string> names> : Modifier<EnumerationSyntax, keyword> {
  list<string> Names = names;
  string Prefix = "";  // printed before each name, and optional in source
}

// `op_sel:[0,1]`. Element i goes to bit `positions[i]` of the value.
class Array<string keyword, list<int> positions, int elementWidth = 1> : Modifier<ArraySyntax, keyword> {
  list<int> Positions = positions;
  int ElementWidth = elementWidth;
  int Settable = -1;  // the bits of the value that may be 1
  int RepeatsLast = None;  // an element with no bit of its own, which may repeat the last one
  int Filler = 0;     // bits outside the array, which are written as 1 and ignored when decoding
}

// `keyword:first` is `value`, and so on up to `keyword:last`. With no `first`, the keyword stands alone.
class Choice<string keyword, int value, int first = None, int last = first, Predicate where = Always> {
  string Keyword = keyword;
  int Value = value;
  int First = first;
  int Last = last;
  list<Predicate> Predicates = [where];
  int Lanes = 0;  // if not zero, the number is written as that many two-bit lane numbers
}

// One of several choices that share a field. The first that has a value is the one printed.
class Selection<list<Choice> choices> : Modifier<SelectionSyntax, ""> {
  list<Choice> Choices = choices;
  let Keywords = !foreach(choice, choices, choice.Keyword);
}

//===--- Results of vector arithmetic -------------------------------------------------------===//

def Clamp : NamedBit<"clamp">;
def OutputModifier : Selection<[Choice<"mul", 0, 1, 2>, Choice<"mul", 2, 4>, Choice<"div", 0, 1>,
                                Choice<"div", 3, 2>]>;

//===--- Cache policies ---------------------------------------------------------------------===//

// gfx942 gives the same bits other names and meanings.
def GLC : Either<GFX940, NamedBit<"sc0">, NamedBit<"glc">> { let Predicates = [Before<GFX12>]; }
def SLC : Either<GFX940, NamedBit<"nt">, NamedBit<"slc">> { let Predicates = [Before<GFX12>]; }
def SCCBit : Either<GFX940, NamedBit<"sc1">, NamedBit<"scc">> { let Predicates = [GFX90A]; }
def DLC : NamedBit<"dlc"> { let Predicates = [Between<GFX10, GFX12>]; }

// On an atomic, `glc` asks for the old value.
def ReturnGLC : Either<GFX940, RequiredBit<"sc0">, RequiredBit<"glc">> { let Predicates = [Before<GFX12>]; }

def Scope : Enumeration<"scope", ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"]> {
  let Predicates = [GFX12];
}
def NonVolatile : NamedBit<"nv"> { let Predicates = [GFX1250]; }
def ScaleOffset : NamedBit<"scale_offset"> { let Predicates = [GFX1250]; }

// A name of a `th` value, in the scopes listed.
class Hint<string name, int value, list<int> scopes = [0, 1, 2, 3]> {
  string Name = name;
  int Value = value;
  list<int> Scopes = scopes;
}

class TemporalHint<list<Hint> hints, bit optional = true> : Modifier<TemporalHintSyntax, "th"> {
  list<Hint> Hints = hints;
  let IsOptional = optional;
  let Context = ["scope"];
  let Predicates = [GFX12];
}

class AccessHints<string prefix, string third> {
  list<Hint> ret = [Hint<"TH_DEFAULT", 0>, Hint<prefix # "RT", 0>, Hint<prefix # "NT", 1>,
                    Hint<prefix # "HT", 2>, Hint<prefix # third, 3, [0, 1, 2]>,
                    Hint<prefix # "BYPASS", 3, [3]>, Hint<prefix # "NT_RT", 4>,
                    Hint<prefix # "RT_NT", 5>, Hint<prefix # "NT_HT", 6>];
}
defvar LoadHints = AccessHints<"TH_LOAD_", "LU">.ret;
defvar StoreHints = AccessHints<"TH_STORE_", "WB">.ret # [Hint<"TH_STORE_NT_WB", 7>];
defvar AtomicHints = [Hint<"TH_DEFAULT", 0>, Hint<"TH_ATOMIC_RT", 0>, Hint<"TH_ATOMIC_NT", 2>,
                      Hint<"TH_ATOMIC_CASCADE_RT", 4>, Hint<"TH_ATOMIC_CASCADE_NT", 6>];
defvar ReturnHints = [Hint<"TH_ATOMIC_RETURN", 1>, Hint<"TH_ATOMIC_RT_RETURN", 1>,
                      Hint<"TH_ATOMIC_NT_RETURN", 3, [0, 1, 2]>];

class CachePolicy<dag first, Operand hint, Operand scc = SCCBit, Operand dlc = DLC> {
  dag Modifiers = !con(first, (ins SLC:$slc, dlc:$dlc, scc:$scc, hint:$th, Scope:$scope, NonVolatile:$nv));
}

def LoadPolicy : CachePolicy<(ins GLC:$glc), TemporalHint<LoadHints>>;
def StorePolicy : CachePolicy<(ins GLC:$glc), TemporalHint<StoreHints>>;

// gfx90a's floating-point atomics have no system-coherent variant, and so no bit for `scc`.
def InertSCC : NamedBit<"scc"> { let IsInert = true; }
def FloatSCC : Either<Between<GFX90A, GFX940>, InertSCC, SCCBit>;
class AtomicPolicies<bit floats, Operand dlc = DLC> {
  defvar scc = !if(floats, FloatSCC, SCCBit);
  dag Plain = CachePolicy<(ins), TemporalHint<AtomicHints>, scc, dlc>.Modifiers;
  dag Returning = CachePolicy<(ins ReturnGLC:$glc), TemporalHint<ReturnHints, optional = false>, scc, dlc>.Modifiers;
}

// For the atomics whose operands are the same whether or not they return.
def EitherAtomicPolicy : CachePolicy<(ins GLC:$glc), TemporalHint<AtomicHints # ReturnHints>>;

class CachePolicyFields {
  bit glc;
  bit slc;
  bit dlc;
  bit scc;
  bit nv;
  bits<3> th;
  bits<2> scope;
}
