// Selection patterns for loads, stores and atomics, and what the memory model asks of them.

//===--- Addresses --------------------------------------------------------------------------===//

// Each gives an instruction's address operands, and the part of its name that goes with them.
def SMEMAddress : ComplexPattern<"scalar_address">;
def FlatAddress : ComplexPattern<"flat_address">;
def GlobalAddress : ComplexPattern<"global_segment_address">;
def ScratchAddress : ComplexPattern<"scratch_address">;
def StackAddress : ComplexPattern<"stack_address">;  // private memory through a buffer descriptor
def LDSAddress : ComplexPattern<"lds_address">;

// The instruction `head`, then the address's part, then `tail`. Its operands are the address and any data.
class MemoryInstruction<string head, string usual = "", string tail = "">
    : CustomInstruction<"memory", [!cast<Instruction>(head # usual # tail)], [head, tail]>;

class InSpaces<list<int> spaces> : NodeTest<"in_spaces", spaces>;
class OfSize<int bytes> : NodeTest<"has_size", [bytes]>;
def Unused : NodeTest<"is_unused">;

class LoadOf<GenericInstruction opcode, list<NodeTest> tests> : PatFrag<(ops node:$p), (opcode node:$p), tests>;
class AccessOf<GenericInstruction opcode, list<NodeTest> tests>
    : PatFrag<(ops node:$a, node:$b), (opcode node:$a, node:$b), tests>;
class ExchangeOf<list<NodeTest> tests>
    : PatFrag<(ops node:$p, node:$old, node:$new), (G_ATOMIC_CMPXCHG node:$p, node:$old, node:$new), tests>;

class Reach<string prefix, list<int> spaces, ComplexPattern address, Predicate where, string usual = ""> {
  string Prefix = prefix;
  NodeTest Spaces = InSpaces<spaces>;
  ComplexPattern Mode = address;
  Predicate Where = where;
  string Usual = usual;
}
def ByFlat : Reach<"FLAT_", [0], FlatAddress, Always>;
def GlobalByFlat : Reach<"FLAT_", [1, 4], FlatAddress, Before<GFX9>>;
def ByGlobal : Reach<"GLOBAL_", [1, 4], GlobalAddress, GFX9>;
def ByScratch : Reach<"SCRATCH_", [5], ScratchAddress, HasArchitectedFlatScratch>;
def ByStack : Reach<"BUFFER_", [5], StackAddress, SetsUpOwnScratch, "_OFFEN">;
def ByLDS : Reach<"DS_", [3], LDSAddress, Always>;
def ByScalar : Reach<"S_", [1, 4], SMEMAddress, Always, "_IMM">;

//===--- Loads and stores -------------------------------------------------------------------===//

class LoadPat<Reach reach, GenericInstruction opcode, int bytes, string name, list<NodeTest> tests = []>
    : Pat<(LoadOf<opcode, [reach.Spaces, OfSize<bytes>] # tests> reach.Mode:$p),
          (MemoryInstruction<reach.Prefix # name, reach.Usual> $p)> { let Predicates = [reach.Where]; }
class StorePat<Reach reach, int bytes, string name, list<NodeTest> tests = [], dag value = (node node:$v)>
    : Pat<(AccessOf<G_STORE, [reach.Spaces, OfSize<bytes>] # tests> value,
              reach.Mode:$p),
          (MemoryInstruction<reach.Prefix # name, reach.Usual> $p, $v)> { let Predicates = [reach.Where]; }

class Dwords<int count> { string ret = "DWORD" # !if(!eq(count, 1), "", "X" # count); }
defvar StoredHigh = (i32 (srl i32:$v, (i32 16)));

foreach reach = [ByFlat, GlobalByFlat, ByGlobal, ByScratch, ByStack] in {
  foreach bytes = [1, 2] in {
    defvar name = !if(!eq(bytes, 1), "BYTE", "SHORT");
    def : LoadPat<reach, G_ZEXTLOAD, bytes, "LOAD_U" # name>;
    def : LoadPat<reach, G_SEXTLOAD, bytes, "LOAD_S" # name>;
    def : StorePat<reach, bytes, "STORE_" # name>;
    if !ne(reach, GlobalByFlat) then
      def : StorePat<reach, bytes, "STORE_" # name # "_D16_HI", [], StoredHigh>;
  }
  foreach count = 1...4 in {
    def : LoadPat<reach, G_LOAD, !mul(4, count), "LOAD_" # Dwords<count>.ret>;
    def : StorePat<reach, !mul(4, count), "STORE_" # Dwords<count>.ret>;
  }
}
foreach count = [1, 2, 3, 4, 8, 16] in
  def : LoadPat<ByScalar, G_LOAD, !mul(4, count), "LOAD_" # Dwords<count>.ret>;

foreach bytes = [1, 2] in {
  def : LoadPat<ByLDS, G_ZEXTLOAD, bytes, "READ_U" # !mul(8, bytes)>;
  def : LoadPat<ByLDS, G_SEXTLOAD, bytes, "READ_I" # !mul(8, bytes)>;
  def : StorePat<ByLDS, bytes, "WRITE_B" # !mul(8, bytes)>;
  def : StorePat<ByLDS, bytes, "WRITE_B" # !mul(8, bytes) # "_D16_HI", [], StoredHigh>;
}
foreach bytes = [4, 8, 12, 16] in {
  def : LoadPat<ByLDS, G_LOAD, bytes, "READ_B" # !mul(8, bytes)>;
  def : StorePat<ByLDS, bytes, "WRITE_B" # !mul(8, bytes)>;
}

// The distances are in elements, or in 64 of them.
class PairInstruction<string head, int bytes>
    : CustomInstruction<"lds_pair", [!cast<Instruction>(head # "_B" # !mul(8, bytes))],
                        [head # "_B" # !mul(8, bytes), head # "ST64_B" # !mul(8, bytes)]>;
foreach type = [i32, i64] in {
  defvar bytes = !mul(4, type.Dwords);
  defvar both = !if(!eq(type, i32), i64, i128);
  def : Pat<(both (G_AMDGPU_LOAD_PAIR i32:$p, imm:$first, imm:$second)),
            (PairInstruction<"DS_READ2", bytes> bytes, $p, $first, $second)>;
  def : Pat<(G_AMDGPU_STORE_PAIR type:$a, type:$b, i32:$p, imm:$first, imm:$second),
            (PairInstruction<"DS_WRITE2", bytes> bytes, $p, $first, $second, $a, $b)>;
}

foreach pair = [["4_b64", "B64_TR_B4"], ["6_b96", "B96_TR_B6"], ["8_b64", "B64_TR_B8"], ["16_b64", "B64_TR_B16"]] in {
  let mayLoad = true, isConvergent = true, isDivergent = true in
  def int_amdgcn_ds_read_tr#pair[0] : Intrinsic<anyT, [i32]>;
  def : Pat<(!cast<Intrinsic>("int_amdgcn_ds_read_tr" # pair[0]) LDSAddress:$p),
            (MemoryInstruction<"DS_READ_" # pair[1]> $p)>;
}

// From global memory to LDS, through no register: each lane's data goes after that of the lane before.
// The source awaits those that are `async`, and the compiler the others.
class LoadToLDS<int bytes> {
  string Size = !cond(!eq(bytes, 1) : "UBYTE", !eq(bytes, 2) : "USHORT", true : Dwords<!srl(bytes, 2)>.ret);
}
foreach mode = ["", "async."] in {
  defvar intrinsic = "int_amdgcn_global_load_" # !subst(".", "_", mode) # "lds";
  def !strconcat(intrinsic, "") : Intrinsic<untyped, [i64, i32, i32, i32, i32]> {
    let Intrinsics = ["amdgcn.global.load." # mode # "lds", "amdgcn.load." # mode # "to.lds"];
    let hasSideEffects = true;
    let loadsToLDS = !empty(mode);
  }
  foreach bytes = [1, 2, 4, 12, 16] in
    foreach name = ["GLOBAL_LOAD_LDS_" # LoadToLDS<bytes>.Size, "GLOBAL_LOAD_" # LoadToLDS<bytes>.Size # "_LDS"] in
      if !exists<Instruction>(name) then
        def : Pat<(!cast<Intrinsic>(intrinsic) i64:$from, i32:$to, bytes, imm:$offset, imm:$policy),
                  (CustomInstruction<"load_to_lds", [!cast<Instruction>(name)], [name]>
                      $from, (FromFirstLane $to), $offset, $policy)>;
}
// It waits for all loads, although the latest marks need not be reached yet.
def int_amdgcn_wait_asyncmark : Intrinsic<untyped, [i16]> { let hasSideEffects = true; }
def : Pat<(int_amdgcn_wait_asyncmark imm), (CustomInstruction<"fixed_code", [S_NOP], ["after_loads"]>)>;

//===--- Atomics ----------------------------------------------------------------------------===//

multiclass AtomicPats<Reach reach, string operation, ValueType type, string plain, string returning,
                      string tail = ""> {
  defvar opcode = !cast<GenericInstruction>("G_ATOMICRMW_" # operation);
  let Predicates = [reach.Where] in {
    def : Pat<(type (AccessOf<opcode, [reach.Spaces]> reach.Mode:$p, type:$v)),
              (MemoryInstruction<reach.Prefix # returning, "", tail> $p, $v)>;
    if !exists<Instruction>(reach.Prefix # plain) then
      def : Pat<(type (AccessOf<opcode, [reach.Spaces, Unused]> reach.Mode:$p, type:$v)),
                (MemoryInstruction<reach.Prefix # plain> $p, $v)>;
  }
}
multiclass VectorAtomicPats<Reach reach, string operation, ValueType type, string name> {
  defm : AtomicPats<reach, operation, type, "ATOMIC_" # name, "ATOMIC_" # name, "_RTN">;
}
multiclass LDSAtomicPats<string operation, ValueType type, string name, string kind> {
  defvar width = kind # !mul(32, type.Dwords);
  defm : AtomicPats<ByLDS, operation, type, name # width, name # "_RTN" # width>;
}

// The generic opcode, the name in vector memory, and the name and type in LDS.
defvar IntegerAtomics = [
  ["XCHG", "SWAP", "WRXCHG", "_B"], ["ADD", "ADD", "ADD", "_U"], ["SUB", "SUB", "SUB", "_U"],
  ["AND", "AND", "AND", "_B"], ["OR", "OR", "OR", "_B"], ["XOR", "XOR", "XOR", "_B"],
  ["MIN", "SMIN", "MIN", "_I"], ["MAX", "SMAX", "MAX", "_I"], ["UMIN", "UMIN", "MIN", "_U"],
  ["UMAX", "UMAX", "MAX", "_U"], ["UINC_WRAP", "INC", "INC", "_U"], ["UDEC_WRAP", "DEC", "DEC", "_U"]];

foreach type = [i32, i64] in {
  defvar X2 = !if(!eq(type, i64), "_X2", "");
  defvar B = "_RTN_B" # !mul(32, type.Dwords);
  foreach reach = [ByFlat, GlobalByFlat, ByGlobal] in {
    foreach atomic = IntegerAtomics in
      defm : VectorAtomicPats<reach, atomic[0], type, atomic[1] # X2>;
    let Predicates = [reach.Where] in
    def : Pat<(type (ExchangeOf<[reach.Spaces]> reach.Mode:$p, type:$old, type:$new)),
              (MemoryInstruction<reach.Prefix # "ATOMIC_CMPSWAP" # X2, "", "_RTN"> $p, (REG_SEQUENCE $new, $old))>;
  }
  foreach atomic = IntegerAtomics in
    defm : LDSAtomicPats<atomic[0], type, atomic[2], atomic[3]>;
  foreach name = ["ADD", "MIN", "MAX"] in
    defm : LDSAtomicPats<"F" # name, type, name, "_F">;
  def : Pat<(type (ExchangeOf<[ByLDS.Spaces]> LDSAddress:$p, type:$old, type:$new)),
            (MemoryInstruction<"DS_CMPST" # B> $p, $old, $new)>;
  def : Pat<(type (ExchangeOf<[ByLDS.Spaces]> LDSAddress:$p, type:$old, type:$new)),
            (MemoryInstruction<"DS_CMPSTORE" # B> $p, $new, $old)>;
}
foreach reach = [ByFlat, ByGlobal] in {
  defm : VectorAtomicPats<reach, "FADD", i32, "ADD_F32">;
  foreach name = ["ADD", "MIN", "MAX"] in
    defm : VectorAtomicPats<reach, "F" # name, i64, name # "_F64">;
  foreach name = ["FMIN", "FMAX"] in
    defm : VectorAtomicPats<reach, name, i32, name>;
}
foreach half = ["F16", "BF16"] in {
  foreach reach = [ByFlat, ByGlobal] in
    defm : VectorAtomicPats<reach, "FADD_V2" # half, i32, "PK_ADD_" # half>;
  defm : AtomicPats<ByLDS, "FADD_V2" # half, i32, "PK_ADD_" # half, "PK_ADD_RTN_" # half>;
}

//===--- Buffers ----------------------------------------------------------------------------===//

// Its operands are any data, the descriptor, any index, the two offsets and the cache policy.
class BufferInstruction<string name> : CustomInstruction<"buffer", [!cast<Instruction>(name # "_OFFEN")], [name]>;

class BufferIntrinsic<string kind, string name, ValueType result, list<ValueType> data>
    : Intrinsic<result, data # [i128] # !listsplat(i32, !if(!eq(kind, "raw"), 3, 4))> {
  let Intrinsics = ["amdgcn." # kind # ".buffer." # name, "amdgcn." # kind # ".ptr.buffer." # name];
  let ScalarSources = [!size(data), !add(!size(data), !if(!eq(kind, "raw"), 2, 3))];
}
class Sized<GenericInstruction opcode, dag operands, int bytes>
    : PatFrag<!setdagop(operands, ops), !setdagop(operands, opcode), [OfSize<bytes>]>;
class BufferPat<GenericInstruction opcode, dag operands, int bytes, string name>
    : Pat<!setdagop(operands, Sized<opcode, operands, bytes>), !setdagop(operands, BufferInstruction<name>)>;

foreach kind = ["raw", "struct"] in {
  defvar stem = "int_amdgcn_" # kind # "_buffer_";
  defvar where = !con((ops node:$resource), !if(!eq(kind, "raw"), (ops), (ops node:$index)),
                      (ops node:$offset, node:$base, node:$policy));
  defvar what = !con((ops node:$data), where);
  def stem # "load" : BufferIntrinsic<kind, "load", anyT, []> { let mayLoad = true; }
  def stem # "store" : BufferIntrinsic<kind, "store", untyped, [anyT]> { let mayStore = true; }
  foreach bytes = [1, 2, 4, 8, 12, 16] in {
    defvar name = !cond(!eq(bytes, 1) : "BYTE", !eq(bytes, 2) : "SHORT", true : Dwords<!srl(bytes, 2)>.ret);
    def : BufferPat<!cast<Intrinsic>(stem # "load"), where, bytes, "BUFFER_LOAD_" # !if(!lt(bytes, 4), "U", "") # name>;
    def : BufferPat<!cast<Intrinsic>(stem # "store"), what, bytes, "BUFFER_STORE_" # name>;
  }
  // Its name in LLVM, and the instructions for four bytes and for eight.
  defvar atomics = !foreach(row, IntegerAtomics, [!tolower(row[1]), row[1], row[1] # "_X2"]) #
      [["fadd", "ADD_F32", "ADD_F64"], ["fmin", "FMIN", "MIN_F64"], ["fmax", "FMAX", "MAX_F64"],
       ["fadd.v2f16", "PK_ADD_F16"], ["fadd.v2bf16", "PK_ADD_BF16"]];
  let mayLoad = true, mayStore = true, isDivergent = true in {
    foreach atomic = atomics in {
      defvar type = !cond(!eq(!size(atomic), 2) : i32, !eq(!substr(atomic[0], 0, 1), "f") : fpT, true : anyT);
      def stem # "atomic_" # !subst(".", "_", atomic[0]) : BufferIntrinsic<kind, "atomic." # atomic[0], type, [type]>;
    }
    def stem # "atomic_cmpswap" : BufferIntrinsic<kind, "atomic.cmpswap", anyT, [anyT, anyT]>;
  }
  foreach atomic = atomics # [["cmpswap", "CMPSWAP", "CMPSWAP_X2"]] in
    foreach dwords = !range(1, !size(atomic)) in
      def : BufferPat<!cast<Intrinsic>(stem # "atomic_" # !subst(".", "_", atomic[0])),
                      !if(!eq(atomic[0], "cmpswap"), !con((ops node:$new), what), what), !mul(4, dwords),
                      "BUFFER_ATOMIC_" # atomic[dwords] # "_RTN">;

  // The descriptor, the place in LDS, the size, any index, the two offsets, a third for both sides, the policy.
  defvar index = !if(!eq(kind, "raw"), (ops), (ops node:$index));
  foreach mode = ["", "async."] in {
    defvar intrinsic = stem # "load_" # !subst(".", "_", mode) # "lds";
    def !strconcat(intrinsic, "") : BufferIntrinsic<kind, "load." # mode # "lds", untyped, []> {
      let SourceTypes = [i128] # !listsplat(i32, !add(6, !size(index)));
      let ScalarSources = [0, !add(4, !size(index))];
      let hasSideEffects = true;
      let loadsToLDS = !empty(mode);
    }
    foreach bytes = [1, 2, 4, 12, 16] in {
      defvar name = "BUFFER_LOAD_" # LoadToLDS<bytes>.Size # "_LDS";
      defvar rest = !con(index, (ops node:$offset, node:$base, imm:$distance, imm:$policy));
      def : Pat<!setdagop(!con((ops node:$resource, node:$to, bytes), rest), !cast<Intrinsic>(intrinsic)),
                !setdagop(!con((ops (FromFirstLane $to), $resource), rest),
                          CustomInstruction<"buffer_to_lds", [!cast<Instruction>(name # "_OFFEN")], [name]>)>;
    }
  }
}
