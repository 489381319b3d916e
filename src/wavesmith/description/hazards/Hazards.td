// Dependencies that the hardware does not see, each with its cause and its cure.

//===--- Vocabulary -------------------------------------------------------------------------===//

defvar LLVMPractice = "LLVM's code generator";

class HazardRow<string table, string name, string source, Predicate where> : TableRow<table> {
  string Name = name;      // findings are grouped and ignored by it
  string Source = source;  // where it is written down
  // A hazard that no manual has is a warning.
  string Severity = !if(!eq(source, LLVMPractice), "warning", "error");
  // LLVM keeps to it, and AMD's own handwritten kernels do not. Unless the check is strict, a function that
  // breaks it throughout is taken to follow the manual, and only a stray lapse is reported.
  bit IsPrecaution = false;
  // An instruction, or the counter whose draining is the cure. `{src0}` is the second instruction's operand.
  string Cure = "";
  list<string> CureByDraining = [];
  let Predicates = [where];
}

// Where `first` and `second` have a register in common, `distance` wait states must lie between them.
// Any instruction is one wait state, and `s_nop n` is n + 1.
class Spacing<string name, Touch first, Touch second, int distance, Predicate where, string source>
    : HazardRow<"Spacing", name, source, where> {
  Touch First = first;
  Touch Second = second;
  int Distance = distance;
  // What makes up the distance, if not wait states. The cure is then repeated, unless it ends the hazard.
  InstructionSet Counting = AnyInstruction;
  string Unit = "wait state";
  InstructionSet EndedBy = NoInstruction;
  // A further condition: the name of a function in analysis/passes/conditions.py.
  string Condition = "";
}

class VALUSpacing<string name, Touch first, Touch second, int distance, Predicate where, string source>
    : Spacing<name, first, second, distance, where, source> {
  let Counting = VALUOp;
  let Unit = "VALU instruction";
  let Cure = "v_nop";
}

// A mark on registers that stays, however long, until an instruction of `until` wipes it from all of them.
class Latch<Touch setter, InstructionSet until> {
  Touch Setter = setter;
  InstructionSet Until = until;
  // Only registers that have this other mark can take it.
  Latch After = ?;
  // Whether they lose that other mark in return.
  bit TakesOver = false;
  bit MarksPairs = false;
  // Takes the mark off the registers that it touches.
  Touch Eraser = ?;
  // Whether code that the analysis does not see may have left it on every register.
  bit IsSetByCallers = false;
}

class LatchAfter<Latch after, Touch setter, InstructionSet until> : Latch<setter, until> { let After = after; }
class LatchInstead<Latch after, Touch setter, InstructionSet until> : LatchAfter<after, setter, until> {
  let TakesOver = true;
}

// `second` must not meet a register that has the mark.
class Latched<string name, Latch mark, Touch second, Predicate where, string source>
    : HazardRow<"Latched", name, source, where> {
  Latch Mark = mark;
  Touch Second = second;
}

// `who` loads into LDS through no register, and `counter` shows when the data is there.
class LDSLoad<InstructionSet who, string counter, Predicate where, string source>
    : HazardRow<"LDSLoad", "lds-load-wait", source, where> {
  InstructionSet Who = who;
  string Counter = counter;
  let Severity = "warning";  // the read may be of no use
}
def : LDSLoad<Without<CopyingOp, Called<["buffer_store_lds_*"]>>, "vmcnt", Before<GFX12>, "CDNA 3 manual, 4.4 and 9.1.9">;
def : LDSLoad<Called<["*_load_async_to_lds_*"]>, "asynccnt", GFX1250, "CDNA 5 manual, 5.7.1">;
def : LDSLoad<Called<["tensor_load_to_lds"]>, "tensorcnt", GFX1250, "CDNA 5 manual, 5.7.1">;
def : KnownSet<"reads_lds", Every<[LDSOp, Loading, Except<Storing>]>>;
def : KnownSet<"may_write_lds", Every<[Storing, Some<[DSOp, GenericOp, CopyingOp]>]>>;

// The most wait states that one `s_nop` gives.
class LongestNop<int states, Predicate where> : TableRow<"LongestNop"> {
  int States = states;
  let Predicates = [where];
}
def : LongestNop<8, Before<GFX8>>;
def : LongestNop<16, Between<GFX8, GFX12>>;
def : LongestNop<128, GFX12>;

defvar GCN = Before<GFX10>;
defvar Gfx8And9 = Between<GFX8, GFX10>;
defvar OnGfx9 = Between<GFX9, GFX10>;
defvar VegaTable = "Vega manual, 4.5";
defvar CDNA3Table = "CDNA 3 manual, 4.5";
defvar MesaNotes = "Mesa's notes on the ISA";
defvar ValueOperands = ["src0", "src1", "src2"];

//===--- gfx6 to gfx950: hardware registers -------------------------------------------------===//

def SetRegOp : Called<["s_setreg_*"]>;
def GetRegOp : Called<["s_getreg_b32"]>;
class OfHardwareRegister<InstructionSet who, list<int> ids> : Every<[who, FieldIn<"simm16", ids, 0x3f>]>;
defvar SetsHardwareRegister = Writes<SetRegOp, ["hwreg"]>;

def : Spacing<"setreg-getreg", SetsHardwareRegister, Reads<GetRegOp, ["hwreg"]>, 2, GCN, VegaTable>;
def : Spacing<"setreg-setreg", SetsHardwareRegister, SetsHardwareRegister, 1, Before<GFX8>, LLVMPractice>;
def : Spacing<"setreg-setreg", SetsHardwareRegister, SetsHardwareRegister, 2, Gfx8And9, VegaTable>;
def : Spacing<"setvskip-getreg", Issues<Called<["s_setvskip"]>>, Issues<OfHardwareRegister<GetRegOp, [1]>>, 2, GCN, VegaTable>;
let Condition = "sets_vskip" in
def : Spacing<"vskip-vector", Issues<OfHardwareRegister<SetRegOp, [1]>>, Issues<VectorOp>, 2, GCN, VegaTable>;
def : Spacing<"trapsts-rfe", Issues<OfHardwareRegister<SetRegOp, [3]>>, Issues<Called<["s_rfe_*"]>>, 1, Gfx8And9, VegaTable>;

//===--- gfx6 to gfx950: scalar results of the vector unit ----------------------------------===//

def LaneOp : Called<["v_readlane_b32", "v_writelane_b32"]>;
def ReadLaneOp : Called<["v_readlane_b32", "v_readfirstlane_b32"]>;
defvar VALUWritesScalar = Writes<VALUOp, InScalars>;
defvar VALUWritesExec = Writes<VALUOp, ["exec"]>;
defvar VALUWritesVector = Writes<VALUOp, InVectors>;

def : Spacing<"valu-vccz", Writes<VALUOp, ["vcc"]>, Issues<Every<[VALUOp, Reading<["vccz"]>]>>, 5, GCN, VegaTable>;
def : Spacing<"valu-execz", VALUWritesExec, Issues<Every<[VALUOp, Reading<["execz"]>]>>, 5, GCN, VegaTable>;
def : Spacing<"valu-lane-select", VALUWritesScalar, Reads<LaneOp, InScalars, ["src1"]>, 4, GCN, VegaTable>;
def : Spacing<"valu-div-fmas", Writes<VALUOp, ["vcc"]>, Issues<Called<["v_div_fmas_*"]>>, 4, GCN, VegaTable>;
let Condition = "not_rewritten" in
def : Spacing<"valu-sgpr-vmem", VALUWritesScalar, Reads<VMEMOp, ["sgpr", "vcc", "m0"]>, 5, Gfx8And9, VegaTable>;
def : Spacing<"valu-exec-vmem", VALUWritesExec, Reads<Every<[Strictly, VMEMOp]>, ["exec"]>, 5, Gfx8And9, LLVMPractice>;
def : Spacing<"valu-sgpr-smem", VALUWritesScalar, Reads<SMEMOp, InScalars>, 4, Before<GFX7>, LLVMPractice>;
def : Spacing<"salu-buffer-smem", Writes<SALUOp, InScalars>, Reads<Called<["s_buffer_load_*"]>, InScalars>, 4, Before<GFX7>, LLVMPractice>;

// The manual exempts a carry, which like any lane mask is forwarded. LLVM spaces those too.
def MaskedOp : Called<["v_cndmask_*", "v_addc_co_u32", "v_subb_co_u32", "v_subbrev_co_u32"]>;
foreach reading = [Reads<Without<VALUOp, MaskedOp>, InScalars, ValueOperands>, Reads<MaskedOp, InScalars, ["src0", "src1"]>] in
  let Condition = "not_rewritten" in
  def : Spacing<"valu-sgpr-valu", VALUWritesScalar, reading, 2, GFX940, CDNA3Table>;
let Condition = "not_rewritten", IsPrecaution = true in
def : Spacing<"valu-lane-mask", VALUWritesScalar, Reads<MaskedOp, InScalars, ["src2"]>, 2, GFX940, LLVMPractice>;
def : Spacing<"valu-exec-lane", VALUWritesExec, Issues<Some<[LaneOp, ReadLaneOp]>>, 4, GFX940, CDNA3Table>;
def : Spacing<"valu-exec-permlane", VALUWritesExec, Issues<PermuteOp>, 4, GFX950, "CDNA 4 manual, 4.5">;

//===--- gfx6 to gfx950: m0 -----------------------------------------------------------------===//

defvar SALUWritesM0 = Writes<SALUOp, ["m0"]>;
def BufferLoadOp : Called<["buffer_load_*"]>;
def : Spacing<"m0-message", SALUWritesM0, Issues<Some<[GDSOp, MessageOp, Called<["s_ttracedata"]>]>>, 1, Gfx8And9, VegaTable>;
def : Spacing<"m0-lds", SALUWritesM0, Issues<Some<[Called<["ds_*_addtid_b32", "v_interp_*"]>, Without<CopyingOp, BufferLoadOp>,
                                                   Every<[VALUOp, Reading<["lds_direct"]>]>]>>, 1, OnGfx9, VegaTable>;
let IsPrecaution = true in
def : Spacing<"m0-buffer-lds", SALUWritesM0, Issues<Every<[CopyingOp, BufferLoadOp]>>, 1, OnGfx9, LLVMPractice>;
def : Spacing<"m0-movrel", SALUWritesM0, Issues<Called<["s_movrel*"]>>, 1, OnGfx9, VegaTable>;

//===--- gfx6 to gfx950: vector registers ---------------------------------------------------===//

// A buffer store whose offset is in an SGPR takes a cycle longer to issue, and is safe.
defvar WideStore = Reads<Every<[Some<[FlatFormatOp, Without<BufferOp, Spans<"soffset">>]>, Storing, Spans<"vdata", 3>]>,
                         InVectors, ["vdata"]>;
def : Spacing<"store-data", WideStore, VALUWritesVector, 1, AllOf<[GFX7, GCN, Not<GFX940>]>, VegaTable>;
def : Spacing<"store-data", WideStore, VALUWritesVector, 2, GFX940, CDNA3Table>;

def : Spacing<"valu-dpp", VALUWritesVector, Reads<DPPOp, InVGPRs, ["src0"]>, 2, Gfx8And9, VegaTable>;
let IsPrecaution = true in
def : Spacing<"valu-dpp-operand", VALUWritesVector, ReadsOrWrites<DPPOp, InVGPRs>, 2, Gfx8And9, LLVMPractice>;
def : Spacing<"valu-exec-dpp", VALUWritesExec, Issues<DPPOp>, 5, Gfx8And9, VegaTable>;
def : Spacing<"interp-readlane", Writes<Called<["v_interp_*"]>, InVGPRs>, Reads<ReadLaneOp, InVGPRs>, 1, Before<GFX7>, MesaNotes>;

def : Spacing<"valu-readlane", VALUWritesVector, Reads<ReadLaneOp, InVGPRs>, 1, GFX940, CDNA3Table>;
def : Spacing<"valu-permlane", VALUWritesVector, Reads<PermuteOp, InVGPRs>, 2, GFX950, "CDNA 4 manual, 4.5">;
def : Spacing<"trans-valu", Writes<TransOp, InVGPRs>, Reads<Without<VALUOp, TransOp>, InVGPRs>, 1, GFX940, CDNA3Table>;

// The result is moved to another place in its register.
def ShiftedResultOp : Every<[VALUOp, Some<[
  FieldIn<"dst_sel", !range(6)>,
  Every<[InFormat<["VOP3"]>, FieldIn<"op_sel", [8], 8>]>,
  Every<[Called<["v_cvt_sr_[bf][fp]8_f32", "v_cvt_scalef32_sr_[bf][fp]8_*", "v_cvt_scalef32_*pk_fp4_*"]>,
         FieldIn<"op_sel", [4], 4>]>]>]>;
def : Spacing<"shifted-result", Writes<ShiftedResultOp, InVGPRs>, Reads<VALUOp, InVGPRs>, 1, GFX940, CDNA3Table>;
def : Spacing<"shifted-result", Writes<ShiftedResultOp, InVGPRs>, Writes<Every<[Strictly, VALUOp]>, InVGPRs>, 1, GFX940, LLVMPractice>;
let IsPrecaution = true in
def : Spacing<"fp4-result", Writes<Called<["v_cvt_scalef32_*pk_fp4_*"]>, InVGPRs>, Reads<VALUOp, InVGPRs>, 1, GFX950, LLVMPractice>;

//===--- Replay after a page fault ----------------------------------------------------------===//

// Neighbouring accesses of one kind are a clause, which is replayed whole. So none of them may overwrite a
// source of the clause. Any other instruction ends it.
class ReplayedClause<InstructionSet who, Predicate where, string source>
    : HazardRow<"ReplayedClause", "replayed-clause", source, where> {
  InstructionSet Who = Every<[Replaying, who]>;
  // These may not follow a load either, in case they change what it read.
  InstructionSet Stores = Every<[Strictly, Storing]>;
  // How many instructions back LLVM looks. Only a strict check looks farther than it does.
  int Reach = 5;
  let Cure = "s_nop 0";
}
def : ReplayedClause<SMEMOp, Before<GFX1250>, "Vega manual, 7.2.1, and RDNA manual, 7.4">;
def : ReplayedClause<VMEMOp, GCN, LLVMPractice>;

//===--- gfx6 and gfx7: vccz ----------------------------------------------------------------===//

// A scalar load that ends may leave vccz wrong, until vcc is written again.
defvar WritesVCC = Writes<AnyInstruction, ["vcc"]>;
def WritingVCC : Writing<["vcc"]>;
def ScalarLoadInFlight : Latch<Issues<SMEMOp, ["vcc"]>, Drains<"lgkmcnt">>;
class StaleVCCZ<Latch mark> : Latched<"smem-vccz", mark, Reads<Flagged<"isBranch">, ["vcc"]>, Before<GFX8>, MesaNotes>;
let CureByDraining = ["lgkmcnt"] in
def : StaleVCCZ<ScalarLoadInFlight>;
let Cure = "s_mov_b64 vcc, vcc" in {
  def : StaleVCCZ<Latch<Issues<SMEMOp, ["vcc"]>, WritingVCC>>;
  def : StaleVCCZ<LatchAfter<ScalarLoadInFlight, WritesVCC, WritingVCC>>;
}

//===--- gfx1010 to gfx1013 -----------------------------------------------------------------===//

defvar OnGfx101 = Between<GFX10, GFX1030>;
def VNopOp : Called<["v_nop"]>;
def WritingScalar : Writing<InScalars>;
def AllDrained : Every<[Drains<"vmcnt">, Drains<"lgkmcnt">, Drains<"expcnt">]>;

let CureByDraining = ["depctr_vm_vsrc"] in
def : Latched<"vmem-scalar-write",
              Latch<Reads<Some<[VMEMOp, DSOp]>, InScalars>, Some<[VALUOp, AllDrained, Drains<"depctr_vm_vsrc">]>>,
              Writes<Some<[SALUOp, SMEMOp]>, InScalars, ["sdst", "sdata"]>, OnGfx101, MesaNotes>;

let Cure = "s_mov_b32 null, 0" in
def : Latched<"smem-vector-write",
              Latch<Reads<SMEMOp, InScalars>,
                    Some<[Without<SALUOp, Some<[SOPPOp, Called<["s_version", "s_waitcnt_*"]>]>>, Drains<"lgkmcnt">]>>,
              VALUWritesScalar, OnGfx101, MesaNotes>;

let CureByDraining = ["depctr_sa_sdst"] in
def : Latched<"exec-read-write",
              Latch<Reads<Except<VALUOp>, ["exec"]>, Some<[Every<[VALUOp, WritingScalar]>, Drains<"depctr_sa_sdst">]>>,
              VALUWritesExec, OnGfx101, MesaNotes>;

// An access to LDS and one to memory, in either order, with a branch between them.
def OneWayVMEMOp : Without<VMEMOp, GenericOp>;
foreach pair = [[DSOp, OneWayVMEMOp], [OneWayVMEMOp, DSOp]]<list<InstructionSet>> in
  let CureByDraining = ["vscnt"] in
  def : Latched<"lds-branch-vmem",
                LatchAfter<Latch<Issues<pair[0]>, Some<[pair[1], Drains<"vscnt">]>>, Issues<Flagged<"isBranch">>,
                           Some<[DSOp, VMEMOp, Drains<"vscnt">]>>,
                Issues<pair[1]>, OnGfx101, MesaNotes>;

def : Spacing<"image-list-buffer", Issues<Every<[ImageOp, AtLeastBytes<16>]>>,
              Issues<Every<[BufferOp, FieldIn<"offset", [2, 4, 6], 6>]>>, 1, OnGfx101, LLVMPractice>;

//===--- gfx10 and later --------------------------------------------------------------------===//

let EndedBy = Some<[VALUOp, Called<["s_waitcnt", "s_waitcnt_*cnt", "s_wait_idle"]>]> in
def : Spacing<"atomic-denorm-mode", Issues<Every<[VMEMOp, Called<["*_atomic_fm[ia][nx]*", "*_atomic_fcmpswap*"]>]>>,
              Issues<Called<["s_denorm_mode"]>>, 3, Between<GFX10, GFX11>, LLVMPractice>;

// `v_nop` is dropped before it reaches the vector unit, and does not count.
let Cure = "v_mov_b32 {src0}, {src0}" in
def : Latched<"cmpx-permlane", Latch<Writes<CompareOp, ["exec"]>, Without<VALUOp, VNopOp>>, Issues<PermuteOp>,
              AnyOf<[OnGfx101, GFX11]>, MesaNotes>;

//===--- gfx11 ------------------------------------------------------------------------------===//

defvar OnGfx11 = Between<GFX11, GFX12>;
// Memory instructions wait for every VALU result themselves.
def VALUResultsLanded : Some<[VectorMemoryOp, Drains<"depctr_va_vdst">]>;

let Cure = "", CureByDraining = ["depctr_va_vdst"], EndedBy = VALUResultsLanded in {
  let Condition = "few_transcendentals_between" in
  def : VALUSpacing<"trans-use", Writes<TransOp, InVGPRs>, Reads<VALUOp, InVGPRs>, 6, Between<GFX11, GFX1150>, MesaNotes>;

  let Condition = "forwards_across_exec" in
  def : VALUSpacing<"partial-forwarding", Writes<SALUOp, ["exec"]>, Issues<VALUOp>, 8, AllOf<[OnGfx11, Wave64]>, MesaNotes>;

  let Condition = "outlasts_own_wait" in
  def : VALUSpacing<"valu-lds-direct", ReadsOrWrites<VALUOp, InVGPRs>, Writes<DirectOp, InVGPRs>, 15, GFX11, MesaNotes>;
}
def : KnownSet<"valu", VALUOp>;
def : KnownSet<"lands_valu_results", VALUResultsLanded>;
def : KnownSet<"transcendental", TransOp>;

let CureByDraining = ["depctr_vm_vsrc"] in
def : Latched<"vmem-lds-direct",
              Latch<ReadsOrWrites<Some<[VMEMOp, DSOp]>, InVGPRs>, Some<[VALUOp, ExportOp, AllDrained, Drains<"depctr_vm_vsrc">]>>,
              Writes<Without<DirectOp, Drains<"depctr_vm_vsrc">>, InVGPRs>, GFX11, MesaNotes>;

// A lane mask is read in two halves, and the first write after that may be lost to the next reader.
def ALUOp : Some<[SALUOp, VALUOp]>;

// A scalar load's write is waited for in any case.
class MaskLatch<Touch reading> : Latch<reading, NoInstruction> { let Eraser = Writes<SMEMOp, InScalars>; }

class WriteAfterMask<Latch mask, InstructionSet writer, list<string> files, string counter, string source = LLVMPractice>
    : Latched<"mask-write", ?, Reads<ALUOp, files>, AllOf<[OnGfx11, Wave64]>, source> {
  let Mark = LatchInstead<mask, Writes<writer, files>, Drains<counter>>;
  let CureByDraining = [counter];
}

foreach reading = [Reads<MaskedOp, ["sgpr", "vcc"], ["src2"]>, Reads<Called<["v_div_fmas_*"]>, ["vcc"]>] in {
  defvar mask = MaskLatch<reading>;
  def : WriteAfterMask<mask, SALUOp, ["sgpr", "vcc"], "depctr_sa_sdst", MesaNotes>;
  def : WriteAfterMask<mask, VALUOp, ["sgpr"], "depctr_va_sdst">;
  def : WriteAfterMask<mask, VALUOp, ["vcc"], "depctr_va_vcc">;
}

//===--- gfx1200 and gfx1201 ----------------------------------------------------------------===//

// Once the vector unit has read from a pair of SGPRs, it keeps a copy, and later writes must be waited for.
let MarksPairs = true, IsSetByCallers = true in
def ReadByVALU : Latch<Reads<VALUOp, ["sgpr", "vcc"]>, NoInstruction>;
// These wait for scalar results themselves.
def ScalarResultsLanded : Some<[SMEMOp, BufferOp, ImageOp]>;

multiclass GuardedWrite<string name, InstructionSet writer, string file, InstructionSet reader, string counter,
                        InstructionSet alsoEnds = NoInstruction> {
  defvar mark = LatchAfter<ReadByVALU, Writes<writer, [file]>, Some<[Drains<counter>, ScalarResultsLanded, alsoEnds]>>;
  // A function that is called may read anything.
  foreach reading = [Reads<reader, [file]>, Issues<Without<Flagged<"isCall">, alsoEnds>>]<Touch> in
    let CureByDraining = [counter] in
    def : Latched<name, mark, reading, OnGfx120, "RDNA 4 manual, 5.7">;
}

// The scalar unit waits unasked for what the vector unit is writing.
defm : GuardedWrite<"salu-sgpr-read", SALUOp, "sgpr", ALUOp, "depctr_sa_sdst">;
defm : GuardedWrite<"salu-sgpr-read", SALUOp, "vcc", ALUOp, "depctr_sa_sdst", Every<[VALUOp, WritingVCC]>>;
defm : GuardedWrite<"valu-sgpr-read", VALUOp, "sgpr", VALUOp, "depctr_va_sdst", Every<[SALUOp, ReadingSGPR]>>;
defm : GuardedWrite<"valu-sgpr-read", VALUOp, "vcc", VALUOp, "depctr_va_vcc", Every<[SALUOp, Some<[ReadingVCC, WritingVCC]>]>>;

//===--- gfx12 and gfx1250 ------------------------------------------------------------------===//

defvar DependencyCases = "RDNA 4 and CDNA 5 manuals, 5.7.2";
def : Spacing<"state-getreg", Issues<Called<["s_sethalt"]>>, Issues<OfHardwareRegister<GetRegOp, [2, 4]>>, 1, GFX12, DependencyCases>;
def : Spacing<"state-getreg", Issues<Called<["s_setprio"]>>, Issues<OfHardwareRegister<GetRegOp, [4]>>, 1, GFX12, DependencyCases>;

defvar CDNA5Cases = "CDNA 5 manual, 5.7.2";
def : Spacing<"mode-vgpr-msb", Issues<OfHardwareRegister<SetRegOp, [1]>>, Issues<Called<["s_set_vgpr_msb"]>>, 1, GFX1250, CDNA5Cases>;

// The unit for transcendentals runs beside the others. Those on doubles are not in it.
def SingleTransOp : Without<TransOp, Called<["v_*_f64"]>>;
def BesideTransOp : Without<VALUOp, SingleTransOp>;
def : VALUSpacing<"trans-valu", Writes<SingleTransOp, InAnything>, Reads<BesideTransOp, InAnything>, 1, GFX1250, CDNA5Cases>;
def : VALUSpacing<"trans-source", Reads<SingleTransOp, InVGPRs>, Writes<BesideTransOp, InVGPRs>, 1, GFX1250, CDNA5Cases>;
