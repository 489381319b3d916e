// The symbolic forms of the scalar formats' 16-bit immediate.

def BranchSyntax : AsmOperandClass<"branch">;
def CountersSyntax : AsmOperandClass<"counters">;
def HardwareRegisterSyntax : AsmOperandClass<"hardware_register">;
def MessageSyntax : AsmOperandClass<"message">;
def FlagListSyntax : AsmOperandClass<"flag_list">;
def VersionSyntax : AsmOperandClass<"version">;

class Imm16<string printer> : Immediate<16, printer, min = -32768>;
class Symbolic16<AsmOperandClass syntax, int min = 0> : Immediate<16, "plain", min> {
  let ParserMatchClass = syntax;
}

// A label, or the distance in dwords from the next instruction.
def BranchTarget : Symbolic16<BranchSyntax, min = -32768> { let PrintMethod = "decimal"; }

class Constant<string name, int value, Predicate where = Always> {
  string Name = name;
  int Value = value;
  list<Predicate> Predicates = [where];
}

//===--- vmcnt(0) lgkmcnt(1) ----------------------------------------------------------------===//

// `positions` are the field's bits, lowest first. With `names`, its values are written as names.
class Counter<string name, list<int> positions, Predicate where = Always, list<string> names = []> {
  string Name = name;
  list<int> Positions = positions;
  list<string> Names = names;
  list<Predicate> Predicates = [where];
}

// A counter that is left out has its greatest value, which waits for nothing; a named one is zero.
// The printer `exact` shows a number when bits outside the counters are set.
class Counters<list<Counter> counters, string separator = " "> : Symbolic16<CountersSyntax, -32768> {
  list<Counter> Counters = counters;
  string Separator = separator;
  bit Saturates = false;  // `vmcnt_sat(n)` is allowed
}

def WaitCounters : Counters<[
  Counter<"vmcnt", !range(0, 4), Before<GFX9>>,
  Counter<"vmcnt", !range(0, 4) # [14, 15], Between<GFX9, GFX11>>,
  Counter<"vmcnt", !range(10, 16), GFX11>,
  Counter<"expcnt", !range(4, 7), Before<GFX11>>,
  Counter<"expcnt", !range(0, 3), GFX11>,
  Counter<"lgkmcnt", !range(8, 12), Before<GFX10>>,
  Counter<"lgkmcnt", !range(8, 14), Between<GFX10, GFX11>>,
  Counter<"lgkmcnt", !range(4, 10), GFX11>]> {
  let Saturates = true;
}

def DependencyCounters : Counters<[
  Counter<"depctr_hold_cnt", [7], GFX1030>,
  Counter<"depctr_sa_sdst", [0]>,
  Counter<"depctr_va_vdst", !range(12, 16)>,
  Counter<"depctr_va_sdst", !range(9, 12)>,
  Counter<"depctr_va_ssrc", [8]>,
  Counter<"depctr_va_vcc", [1]>,
  Counter<"depctr_vm_vsrc", !range(2, 5)>]> {
  let PrintMethod = "exact";
}

defvar Dependencies = ["NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4", "TRANS32_DEP_1",
                       "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1", "SALU_CYCLE_1",
                       "SALU_CYCLE_2", "SALU_CYCLE_3"];
def Delay : Counters<[
  Counter<"instid0", !range(0, 4), names = Dependencies>,
  Counter<"instskip", !range(4, 7), names = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]>,
  Counter<"instid1", !range(7, 11), names = Dependencies>], " | "> {
  let PrintMethod = "exact";
}

//===--- hwreg(HW_REG_MODE, 0, 4) -----------------------------------------------------------===//

// Of the names that a register has on a GPU, the first is printed.
class HwReg<string name, int id, Predicate where = Always> : Constant<"HW_REG_" # name, id, where>;

def HardwareRegister : Symbolic16<HardwareRegisterSyntax> {
  list<Constant> Registers = [
    HwReg<"WAVE_MODE", 1, GFX12>,
    HwReg<"WAVE_STATUS", 2, GFX12>,
    HwReg<"WAVE_STATE_PRIV", 4, GFX12>,
    HwReg<"WAVE_GPR_ALLOC", 5, GFX12>,
    HwReg<"WAVE_LDS_ALLOC", 6, GFX12>,
    HwReg<"PERF_SNAPSHOT_DATA", 10, GFX12>,
    HwReg<"PERF_SNAPSHOT_PC_LO", 11, GFX12>,
    HwReg<"PERF_SNAPSHOT_PC_HI", 12, GFX12>,
    HwReg<"PERF_SNAPSHOT_DATA1", 15, GFX12>,
    HwReg<"PERF_SNAPSHOT_DATA2", 16, GFX12>,
    HwReg<"WAVE_EXCP_FLAG_PRIV", 17, GFX12>,
    HwReg<"WAVE_EXCP_FLAG_USER", 18, GFX12>,
    HwReg<"WAVE_TRAP_CTRL", 19, GFX12>,
    HwReg<"WAVE_SCRATCH_BASE_LO", 20, GFX12>,
    HwReg<"WAVE_SCRATCH_BASE_HI", 21, GFX12>,
    HwReg<"WAVE_HW_ID1", 23, GFX12>,
    HwReg<"WAVE_HW_ID2", 24, GFX12>,
    HwReg<"WAVE_SCHED_MODE", 26, GFX12>,
    HwReg<"IB_STS2", 28, GFX1250>,
    HwReg<"SHADER_CYCLES_LO", 29, GFX12>,
    HwReg<"SHADER_CYCLES_HI", 30, GFX12>,
    HwReg<"WAVE_DVGPR_ALLOC_LO", 31, GFX12>,
    HwReg<"WAVE_DVGPR_ALLOC_HI", 32, GFX12>,
    HwReg<"XNACK_STATE_PRIV", 33, GFX1250>,
    HwReg<"XNACK_MASK", 34, GFX1250>,

    // gfx12 still takes these without `WAVE_`.
    HwReg<"STATE_PRIV", 4, GFX12>,
    HwReg<"EXCP_FLAG_PRIV", 17, GFX12>,
    HwReg<"EXCP_FLAG_USER", 18, GFX12>,
    HwReg<"TRAP_CTRL", 19, GFX12>,
    HwReg<"SCRATCH_BASE_LO", 20, GFX12>,
    HwReg<"SCRATCH_BASE_HI", 21, GFX12>,
    HwReg<"DVGPR_ALLOC_LO", 31, GFX12>,
    HwReg<"DVGPR_ALLOC_HI", 32, GFX12>,

    HwReg<"MODE", 1>,
    HwReg<"STATUS", 2>,
    HwReg<"TRAPSTS", 3, Before<GFX12>>,
    HwReg<"HW_ID", 4, Before<GFX10>>,
    HwReg<"GPR_ALLOC", 5>,
    HwReg<"LDS_ALLOC", 6>,
    HwReg<"IB_STS", 7>,
    HwReg<"SH_MEM_BASES", 15, Between<GFX9, GFX12>>,
    HwReg<"TBA_LO", 16, Between<GFX9, GFX11>>,
    HwReg<"TBA_HI", 17, Between<GFX9, GFX11>>,
    HwReg<"TMA_LO", 18, Between<GFX9, GFX11>>,
    HwReg<"TMA_HI", 19, Between<GFX9, GFX11>>,
    HwReg<"PERF_SNAPSHOT_PC_LO", 18, Between<GFX11, GFX12>>,
    HwReg<"PERF_SNAPSHOT_PC_HI", 19, Between<GFX11, GFX12>>,
    HwReg<"FLAT_SCR_LO", 20, Between<GFX10, GFX12>>,
    HwReg<"FLAT_SCR_HI", 21, Between<GFX10, GFX12>>,
    HwReg<"XNACK_MASK", 22, Between<GFX10, GFX1030>>,
    HwReg<"HW_ID1", 23, GFX10>,
    HwReg<"HW_ID", 23, Between<GFX10, GFX11>>,
    HwReg<"HW_ID2", 24, GFX10>,
    HwReg<"POPS_PACKER", 25, Between<GFX10, GFX11>>,
    HwReg<"PERF_SNAPSHOT_DATA", 27, Between<GFX11, GFX12>>,
    HwReg<"SHADER_CYCLES", 29, Between<GFX1030, GFX12>>,

    HwReg<"XCC_ID", 20, GFX940>,
    HwReg<"SQ_PERF_SNAPSHOT_DATA", 21, GFX940>,
    HwReg<"SQ_PERF_SNAPSHOT_DATA1", 22, GFX940>,
    HwReg<"SQ_PERF_SNAPSHOT_PC_LO", 23, GFX940>,
    HwReg<"SQ_PERF_SNAPSHOT_PC_HI", 24, GFX940>];
}

//===--- sendmsg(MSG_GS, GS_OP_EMIT, 0) -----------------------------------------------------===//

class MessageOperation<string name, int id, bit hasStream = false, Predicate where = Always>
    : Constant<name, id, where> {
  bit HasStream = hasStream;
}

class Message<string name, int id, Predicate where = Always, list<MessageOperation> operations = []>
    : Constant<"MSG_" # name, id, where> {
  list<MessageOperation> Operations = operations;
}

defvar GeometryOperations = [MessageOperation<"GS_OP_CUT", 1, true>, MessageOperation<"GS_OP_EMIT", 2, true>,
                             MessageOperation<"GS_OP_EMIT_CUT", 3, true>];

def SendMessage : Symbolic16<MessageSyntax> {
  // Otherwise the message has four bits, and an operation and a stream follow.
  Predicate HasWideId = GFX11;
  list<Message> Messages = [
    Message<"INTERRUPT", 1>,
    Message<"GS", 2, Before<GFX11>, GeometryOperations>,
    Message<"GS_DONE", 3, Before<GFX11>, [MessageOperation<"GS_OP_NOP", 0>] # GeometryOperations>,
    Message<"HS_TESSFACTOR", 2, GFX11>,
    Message<"DEALLOC_VGPRS", 3, GFX11>,
    Message<"SAVEWAVE", 4, Between<GFX8, GFX11>>,
    Message<"STALL_WAVE_GEN", 5, Between<GFX9, GFX12>>,
    Message<"HALT_WAVES", 6, Between<GFX9, GFX12>>,
    Message<"ORDERED_PS_DONE", 7, Between<GFX9, GFX11>>,
    Message<"EARLY_PRIM_DEALLOC", 8, Between<GFX9, GFX11>>,
    Message<"GS_ALLOC_REQ", 9, GFX9>,
    Message<"GET_DOORBELL", 10, Between<GFX9, GFX11>>,
    Message<"SAVEWAVE_HAS_TDM", 10, GFX1250>,
    Message<"GET_DDID", 11, Between<GFX10, GFX11>>,
    Message<"SYSMSG", 15, Before<GFX11>, [
      MessageOperation<"SYSMSG_OP_ECC_ERR_INTERRUPT", 1>,
      MessageOperation<"SYSMSG_OP_REG_RD", 2>,
      MessageOperation<"SYSMSG_OP_HOST_TRAP_ACK", 3, where = Before<GFX9>>,
      MessageOperation<"SYSMSG_OP_TTRACE_PC", 4>]>,
    Message<"RTN_GET_DOORBELL", 128, GFX11>,
    Message<"RTN_GET_DDID", 129, GFX11>,
    Message<"RTN_GET_TMA", 130, GFX11>,
    Message<"RTN_GET_REALTIME", 131, GFX11>,
    Message<"RTN_SAVE_WAVE", 132, GFX11>,
    Message<"RTN_GET_TBA", 133, GFX11>,
    Message<"RTN_GET_TBA_TO_PC", 134, GFX11>,
    Message<"RTN_GET_SE_AID_ID", 135, GFX12>,
    Message<"RTN_GET_CLUSTER_BARRIER_STATE", 136, GFX1250>];
}

//===--- gpr_idx(SRC0,DST) and UC_VERSION_GFX11|UC_VERSION_W32_BIT --------------------------===//

def IndexedOperands : Immediate<4, "plain"> {
  let ParserMatchClass = FlagListSyntax;
  string Function = "gpr_idx";
  list<string> Names = ["SRC0", "SRC1", "SRC2", "DST"];
}

def MicrocodeVersion : Symbolic16<VersionSyntax, min = -32768> {
  list<Constant> Versions = [Constant<"UC_VERSION_GFX7", 0>, Constant<"UC_VERSION_GFX10", 4>,
                             Constant<"UC_VERSION_GFX11", 6>, Constant<"UC_VERSION_GFX12", 9>];
  list<Constant> Flags = [Constant<"UC_VERSION_W64_BIT", 0x2000>, Constant<"UC_VERSION_W32_BIT", 0x4000>,
                          Constant<"UC_VERSION_MDP_BIT", 0x8000>];
}
