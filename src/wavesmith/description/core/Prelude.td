// The vocabulary of the description: conditions, operands, instructions and their encodings.
// The table builder reads records through the classes and fields of this file.

//===--- Conditions -------------------------------------------------------------------------===//

// Something that holds or not for a GPU with its chosen features. Any field of this type, in an
// operand or a table row, reaches Python as true or false.
class Predicate;

class AllOf<list<Predicate> terms> : Predicate { list<Predicate> Terms = terms; }
class AnyOf<list<Predicate> terms> : Predicate { list<Predicate> Terms = terms; }
class Not<Predicate term> : Predicate { list<Predicate> Terms = [term]; }
class When<bit condition, Predicate term = AllOf<[]>> : AllOf<[!if(condition, term, AnyOf<[]>)]>;

def Always : AllOf<[]>;
def Never : AnyOf<[]>;

class Feature<string name, string summary, list<Feature> implies = []> : Predicate {
  string Name = name;
  string Summary = summary;
  list<Feature> Implies = implies;
}

// A feature that users choose, on the GPUs where `offered` holds.
class Mode<string name, string summary, Predicate offered> : Feature<name, summary> {
  Predicate Offered = offered;
  // The mode that is on exactly when this one is off.
  string Opposite = "";
}

// A fact that Python looks up by table name. It sees the rows whose predicates hold, in order.
class TableRow<string table> {
  string Table = table;
  list<Predicate> Predicates = [];
}

//===--- Encoding families ------------------------------------------------------------------===//

// GPUs that share opcode numbers and bit layouts. Smaller differences are predicates.
class Family<string suffix, int index> {
  string Suffix = suffix;
  int Index = index;
}

def SI : Family<"_si", 0>;        // gfx6, gfx7
def VI : Family<"_vi", 1>;        // gfx8, gfx9
def RDNA : Family<"_gfx10", 2>;
def RDNA3 : Family<"_gfx11", 3>;
def RDNA4 : Family<"_gfx12", 4>;  // with gfx1250

defvar AllFamilies = [SI, VI, RDNA, RDNA3, RDNA4];
defvar None = -1;

// An operation's opcode in each family. A family that is not named keeps the opcode of the one
// before it, and `None` takes the operation away.
class Op<int si = None, int vi = si, int gfx10 = vi, int gfx11 = gfx10, int gfx12 = gfx11> {
  list<int> In = [si, vi, gfx10, gfx11, gfx12];
  list<Family> Families = !filter(family, AllFamilies, !ne(In[family.Index], None));
}

//===--- Operands ---------------------------------------------------------------------------===//

def outs;
def ins;

// A syntax. `ParserMethod` names the Python class that reads and prints it.
class AsmOperandClass<string parser> { string ParserMethod = parser; }

// Text on one side, an unsigned value on the other. The layout places the value's bits.
class Operand<AsmOperandClass syntax> {
  AsmOperandClass ParserMatchClass = syntax;
  // Which of the syntax's printers to use.
  string PrintMethod = "plain";
  // A modifier follows the comma-separated operands, and is known by its keyword.
  bit IsModifier = false;
  list<string> Keywords = [];
  bit IsOptional = false;
  int Default = 0;
  // Other operands of the instruction that this one's text depends on.
  list<string> Context = [];
  // For an operand with no field of its own: the bit of another field that each of its bits takes.
  dag Borrows = (ins);
  // Where these fail, the instruction does not have the operand.
  list<Predicate> Predicates = [];
}

def ChoiceSyntax : AsmOperandClass<"choice">;

// One operand on some GPUs and another elsewhere.
class Either<Predicate condition, Operand chosen, Operand otherwise> : Operand<ChoiceSyntax> {
  Predicate Condition = condition;
  Operand Chosen = chosen;
  Operand Otherwise = otherwise;
  let IsModifier = chosen.IsModifier;
}

class Only<Predicate condition, Operand operand> : Either<Always, operand, operand> {
  let Predicates = [condition];
}

//===--- Instructions -----------------------------------------------------------------------===//

// A register that instructions use or define without naming it.
class ImplicitRegister<string name> { string Name = name; }

// A restriction on several operands together. `Method` names the Python function that checks it.
class Rule<string method, string summary> {
  string Method = method;
  string Summary = summary;
  list<Predicate> Predicates = [];
  // False if only scalar sources and unusual operands can break it, which saves checking the rest.
  bit ChecksEveryUse = true;
  // If it holds only for instructions with some flag, that flag's name.
  string OnlyWith = "";
}

class Instruction {
  dag OutOperandList;
  dag InOperandList;
  string AsmString;
  int Size = 0;
  list<Predicate> Predicates = [];
  list<Rule> Rules = [];
  list<ImplicitRegister> Uses = [];
  list<ImplicitRegister> Defs = [];
  // What the compiler selects it for, as in `(set i32:$vdst, (add i32:$src0, i32:$src1))`.
  list<dag> Pattern = [];

  bit isPseudo = false;
  bit isCommutable = false;
  bit isCompare = false;
  bit isBranch = false;
  bit isIndirectBranch = false;
  bit isCall = false;
  bit isReturn = false;
  bit isTerminator = false;
  bit isBarrier = false;  // control never reaches the next instruction
  bit mayLoad = false;
  bit mayStore = false;
  bit hasSideEffects = false;
  bit isAtomic = false;
  bit isReversed = false;        // the `rev` twin of an operation, with its sources swapped
  bit readsDestination = false;  // accumulates into it, or keeps a part of it
  bit readsPC = false;
}

// " $a, $b$modifier" for an operand list.
class AsmOperands<dag operands> {
  string ret = !foldl("", !range(!size(operands)), text, i,
                      text # !cond(!getdagarg<Operand>(operands, i).IsModifier : "",
                                   !empty(text) : " ", true : ", ")
                           # "$" # !getdagname(operands, i));
}

// One form of an operation, apart from any encoding.
class Pseudo<string mnemonic, dag results, dag sources, string suffix = ""> : Instruction {
  string Mnemonic = !tolower(mnemonic);
  // What may be added to the mnemonic to ask for this form, such as `_e64`.
  string Suffix = suffix;
  // Conditions and rules of this form alone; `Predicates` and `Rules` hold those of the whole operation.
  list<Predicate> Requires = [];
  list<Rule> FormatRules = [];

  let isPseudo = true;
  let OutOperandList = results;
  let InOperandList = sources;
  let AsmString = Mnemonic # AsmOperands<!con(!setdagop(results, ins), sources)>.ret;
}

// A pseudo in one family. Its `Inst` comes from a layout class.
class Real<Pseudo pseudo, Family family> : Instruction {
  Pseudo Operation = pseudo;
  Family EncodingFamily = family;
  Predicate PrintsSuffix = Always;
  list<Predicate> Requires = [];

  let OutOperandList = pseudo.OutOperandList;
  let InOperandList = pseudo.InOperandList;
  let AsmString = pseudo.AsmString;
  let Uses = pseudo.Uses;
  let Defs = pseudo.Defs;
  let isCompare = pseudo.isCompare;
  let mayLoad = pseudo.mayLoad;
  let mayStore = pseudo.mayStore;
  let isAtomic = pseudo.isAtomic;
}

// A layout class derives from this and assigns `Inst` from fields named after operands.
//  - A field that no operand fills is zero, and must be zero to decode unless `Ignored` lists it.
//  - A bit left `?` is written as zero and ignored when decoding.
//  - A second field, `Shared`, places bits that two operands both state. They must agree.
class Layout<string format, int opcode, int size> {
  string Format = format;
  int Opcode = opcode;
  int Size = size;  // in bytes, without a literal
  list<string> Ignored = [];
}

//===--- Spellings --------------------------------------------------------------------------===//

// Another name that the assembler accepts for the operation whose mnemonic is `to`.
class MnemonicAlias<string from, string to> {
  string FromMnemonic = from;
  string ToMnemonic = to;
  string OnlySuffix = "";    // if it stands for one form alone
  Predicate Where = Always;  // for use inside multiclasses, whose `Predicates` are set from outside
  list<Predicate> Predicates = [];
}

// Where its predicates hold, the operation `old` is printed as `new`. A later record wins.
class Rename<string old, string new> : MnemonicAlias<new, old> {
  bit KeepsOldName = true;
}
