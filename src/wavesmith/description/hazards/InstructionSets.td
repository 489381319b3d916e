// The terms in which Counters.td and Hazards.td speak of instructions and their registers.

//===--- Sets of instructions ---------------------------------------------------------------===//

// `Test` names a function in analysis/model/sets.py. Where its predicates fail, a set is empty.
class InstructionSet<string test> {
  string Test = test;
  list<Predicate> Predicates = [];
}

class Every<list<InstructionSet> sets> : InstructionSet<"every"> { list<InstructionSet> Sets = sets; }
class Some<list<InstructionSet> sets> : InstructionSet<"some"> { list<InstructionSet> Sets = sets; }
class Except<InstructionSet set> : InstructionSet<"except"> { InstructionSet Set = set; }
class Without<InstructionSet set, InstructionSet others> : Every<[set, Except<others>]>;
class OnlyOn<Predicate where, InstructionSet set> : Every<[set]> { let Predicates = [where]; }

def AnyInstruction : Every<[]>;
def NoInstruction : Some<[]>;

class InFormat<list<string> formats> : InstructionSet<"format"> { list<string> Formats = formats; }
// By the mnemonic of the pseudo record, which is the same on every GPU. `*` and `[ab]` are wildcards.
class Called<list<string> patterns> : InstructionSet<"mnemonic"> { list<string> Patterns = patterns; }
class Flagged<string flag> : InstructionSet<"flag"> { string Flag = flag; }
class HasField<string name> : InstructionSet<"has_field"> { string Field = name; }
class AtLeastBytes<int size> : InstructionSet<"size"> { int Size = size; }
def WithLiteral : InstructionSet<"literal">;

// The operand's bits under `mask` have one of the values.
class FieldIn<string name, list<int> values, int mask = -1> : InstructionSet<"field"> {
  string Field = name;
  list<int> Values = values;
  int Mask = mask;
}

// The operand names `dwords` registers or more.
class Spans<string name, int dwords = 1> : InstructionSet<"spans"> {
  string Field = name;
  int Dwords = dwords;
}

// It waits until the counter is zero.
class Drains<string counter> : InstructionSet<"drains"> { string Counter = counter; }

// Every instruction if the analysis was asked to assume this, and otherwise none.
class Assuming<string name> : InstructionSet<"assumption"> { string Name = name; }

// What LLVM keeps to as a precaution, though no manual asks for it. The compiler always assumes it.
def Strictly : Assuming<"strict">;
// An access may be issued again after a page fault: the code is not marked `xnack-`.
def Replaying : Assuming<"replay">;
// Where flat instructions are the only way to global memory, they may reach LDS as well.
def FlatReachesLDS : Assuming<"generic-flat">;

//===--- Sets of registers ------------------------------------------------------------------===//

// The names are those of analysis/model/registers.py.
defvar InVGPRs = ["vgpr"];
defvar InAGPRs = ["agpr"];
defvar InVectors = ["vgpr", "agpr"];
defvar InSGPRs = ["sgpr"];
defvar InScalars = ["sgpr", "vcc", "m0", "exec"];
defvar InAnything = InVectors # InScalars # ["scc"];

class Reading<list<string> files> : InstructionSet<"reads"> { list<string> Files = files; }
class Writing<list<string> files> : InstructionSet<"writes"> { list<string> Files = files; }
def ReadingSGPR : Reading<InSGPRs>;
def ReadingVCC : Reading<["vcc"]>;

// Some of the registers that some instructions access. With no `operands`, it is all of them, implicit
// ones too.
class Touch<string side, InstructionSet who, list<string> files, list<string> operands> {
  string Side = side;
  InstructionSet Who = who;
  list<string> Files = files;
  list<string> Operands = operands;
}

class Reads<InstructionSet who, list<string> files, list<string> operands = []>
    : Touch<"reads", who, files, operands>;
class Writes<InstructionSet who, list<string> files, list<string> operands = []>
    : Touch<"writes", who, files, operands>;
class ReadsOrWrites<InstructionSet who, list<string> files> : Touch<"both", who, files, []>;
// Stands for all the registers of the files, whichever the instruction names.
class Issues<InstructionSet who, list<string> files = InScalars> : Touch<"issues", who, files, []>;

//===--- The units of the machine -----------------------------------------------------------===//

def SOPPOp : InFormat<["SOPP"]>;
def SALUOp : InFormat<["SOP1", "SOP2", "SOPC", "SOPK", "SOPP"]>;
def SMEMOp : InFormat<["SMRD", "SMEM"]>;
def VALUOp : InFormat<["VOP1", "VOP2", "VOPC", "VOP3", "VOP3P", "VOP3P-MAI", "VOPD", "VOPD3", "VINTRP", "VINTERP"]>;
def DSOp : InFormat<["DS"]>;
def DirectOp : InFormat<["LDSDIR"]>;
def ExportOp : InFormat<["EXP"]>;
def BufferOp : InFormat<["MUBUF", "MTBUF", "VBUFFER"]>;
def ImageOp : InFormat<["MIMG", "VIMAGE", "VSAMPLE"]>;
def FlatFormatOp : InFormat<["FLAT", "VFLAT"]>;
def VMEMOp : Some<[BufferOp, ImageOp, FlatFormatOp]>;
def VectorMemoryOp : Some<[VMEMOp, DSOp, ExportOp]>;
def VectorOp : Some<[VALUOp, VectorMemoryOp]>;

def GenericOp : Every<[FlatFormatOp, Called<["flat_*"]>]>;
def GDSOp : Every<[DSOp, Some<[FieldIn<"gds", [1]>, Called<["ds_gws_*", "ds_ordered_count", "ds_*_gs_reg_rtn"]>]>]>;
def Returning : InstructionSet<"has_result">;
def Loading : Flagged<"mayLoad">;
def Storing : Flagged<"mayStore">;
def AtomicOp : Flagged<"isAtomic">;
// Between memory and LDS, through no register.
def CopyingOp : Every<[VMEMOp, Loading, Storing, Except<AtomicOp>]>;

def DPPOp : HasField<"dpp_ctrl">;
def DotOp : Called<["v_dot*"]>;
def PermuteOp : Called<["v_permlane*"]>;
def CompareOp : Every<[VALUOp, Flagged<"isCompare">]>;
// CDNA3 manual, table 12, and the later additions to that unit.
def TransOp : Called<["v_exp_*", "v_log_*", "v_rcp_*", "v_rsq_*", "v_sqrt_*", "v_sin_*", "v_cos_*", "v_tanh_*", "v_s_*"]>;

//===--- What an operand list does not show -------------------------------------------------===//

// A set that the analysis asks for by name.
class KnownSet<string name, InstructionSet set> : TableRow<"KnownSet"> {
  string Name = name;
  InstructionSet Set = set;
}

def : KnownSet<"swaps", Called<["v_swap*", "v_permlane*_swap_b32"]>>;
// A load of half a register merges it when the data comes, and reads nothing when it is issued.
def : KnownSet<"merges_late", Without<Loading, AtomicOp>>;
// Its `vdst` is an address in LDS.
def : KnownSet<"has_no_result", Called<["*_load_async_to_lds_*"]>>;
// gfx9 dropped the limit that m0 set on LDS addresses.
def : KnownSet<"ignores_m0", OnlyOn<GFX9, Without<DSOp, Some<[GDSOp, Called<["ds_*_addtid_b32", "ds_append", "ds_consume"]>]>>>>;
def : KnownSet<"names_hardware_register", Called<["s_getreg_b32", "s_setreg_*"]>>;
// After a barrier, other waves count on seeing what this one has put in LDS.
def : KnownSet<"stores_to_lds", Every<[Without<DSOp, GDSOp>, Storing]>>;
def : KnownSet<"signals_barrier", Called<["s_barrier", "s_barrier_signal*"]>>;
def : KnownSet<"nop", Called<["s_nop"]>>;

//===--- What a kernel must have asked for --------------------------------------------------===//

def : KnownSet<"accesses_lds", Some<[Every<[Without<DSOp, GDSOp>, Some<[Loading, Storing]>]>, CopyingOp]>>;
def : KnownSet<"accesses_scratch", Called<["scratch_*"]>>;
def : KnownSet<"loads_scalars", Called<["s_load_*"]>>;
def : KnownSet<"copies_scalars", Called<["s_mov_b32", "s_mov_b64"]>>;
def : KnownSet<"selects_scalars", Called<["s_cselect_*"]>>;
def : KnownSet<"adds_scalars", Called<["s_add_[iu]32", "s_add_u64"]>>;
def : KnownSet<"subtracts_scalars", Called<["s_sub_[iu]32", "s_sub_u64"]>>;
def : KnownSet<"compares_scalars", Called<["s_cmp_*", "s_cmpk_*", "s_bitcmp*"]>>;
def : KnownSet<"branches_on_scc", Called<["s_cbranch_scc?"]>>;
def : KnownSet<"branches_if_set", Called<["s_cbranch_scc1"]>>;
def : KnownSet<"masks_32_lanes", Called<["s_*_saveexec_b32", "s_*_wrexec_b32"]>>;
def : KnownSet<"masks_64_lanes", Called<["s_*_saveexec_b64", "s_*_wrexec_b64"]>>;
// These reach registers that they do not name.
def : KnownSet<"indexes_registers", Called<["?_movrel*", "v_swaprel_b32", "s_set_gpr_idx_on"]>>;
def : KnownSet<"may_not_go_on", Called<["s_trap", "s_sethalt", "s_setkill", "s_sendmsghalt"]>>;
// gfx90a reads a second register with the amount, and may find none there.
def : KnownSet<"reads_past_amount", OnlyOn<Between<GFX90A, GFX940>, Called<["v_lsh[lr]rev_b64", "v_ashrrev_i64"]>>>;

//===--- gfx1250: VGPRs from v256 on (CDNA 5 manual, 3.3.2.3) -------------------------------===//

// The mode has two more bits of the register's number for each of src0, src1, src2 and the destination.
// The first row that an instruction is in lists the operands that take each.
class VGPRBanks<InstructionSet who, list<list<string>> operands> : TableRow<"VGPRBanks"> {
  InstructionSet Who = who;
  list<list<string>> Operands = operands;
  let Predicates = [GFX1250];
}

def : VGPRBanks<Called<["v_*fmamk_*"]>, [["src0"], [], ["src1"], ["vdst"]]>;
def : VGPRBanks<VALUOp, [["src0"], ["src1"], ["src2"], ["vdst"]]>;
def : VGPRBanks<DSOp, [["addr"], ["data0"], ["data1"], ["vdst"]]>;
def : VGPRBanks<FlatFormatOp, [["vaddr"], ["vdata"], [], ["vdst"]]>;
def : VGPRBanks<BufferOp, [["vaddr"], [], [], ["vdata"]]>;
def : KnownSet<"sets_banks", Called<["s_set_vgpr_msb"]>>;
