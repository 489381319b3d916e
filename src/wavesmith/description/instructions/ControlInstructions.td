// Branches, waits, barriers, and the state of the wave.

class Takes<Operand immediate> : Signature<(outs), (ins immediate:$simm16)>;
def TARGET : Takes<BranchTarget>;
def NUMBER : Takes<Imm16<"small">>;
def HEX : Takes<Imm16<"hex">>;

//===--- Branches and calls -----------------------------------------------------------------===//

class WithTarget<int dwords> : Signature<(outs SReg<dwords>:$sdst), (ins BranchTarget:$simm16)>;

let isBranch = true, isTerminator = true in {
  let isBarrier = true in
  defm S_BRANCH : SOPP<TARGET, Op<si=0x02, gfx11=0x20>>;
  let Uses = [SCC] in {
    defm S_CBRANCH_SCC0 : SOPP<TARGET, Op<si=0x04, gfx11=0x21>>;
    defm S_CBRANCH_SCC1 : SOPP<TARGET, Op<si=0x05, gfx11=0x22>>;
  }
  let Uses = [VCC] in {
    defm S_CBRANCH_VCCZ  : SOPP<TARGET, Op<si=0x06, gfx11=0x23>>;
    defm S_CBRANCH_VCCNZ : SOPP<TARGET, Op<si=0x07, gfx11=0x24>>;
  }
  let Uses = [EXEC] in {
    defm S_CBRANCH_EXECZ  : SOPP<TARGET, Op<si=0x08, gfx11=0x25>>;
    defm S_CBRANCH_EXECNZ : SOPP<TARGET, Op<si=0x09, gfx11=0x26>>;
  }
  defm S_CBRANCH_CDBGSYS          : SOPP<TARGET, Op<si=0x17, gfx11=0x27, gfx12=None>>;
  defm S_CBRANCH_CDBGUSER         : SOPP<TARGET, Op<si=0x18, gfx11=0x28, gfx12=None>>;
  defm S_CBRANCH_CDBGSYS_OR_USER  : SOPP<TARGET, Op<si=0x19, gfx11=0x29, gfx12=None>>;
  defm S_CBRANCH_CDBGSYS_AND_USER : SOPP<TARGET, Op<si=0x1a, gfx11=0x2a, gfx12=None>>;

  let Uses = [EXEC], Defs = [EXEC] in {
    let readsDestination = true in {
      defm S_SUBVECTOR_LOOP_BEGIN : SOPK<WithTarget<1>, Op<gfx10=0x1b, gfx11=0x16, gfx12=None>>;
      defm S_SUBVECTOR_LOOP_END   : SOPK<WithTarget<1>, Op<gfx10=0x1c, gfx11=0x17, gfx12=None>>;
    }
    defm S_CBRANCH_I_FORK : SOPK<Signature<(outs), (ins SReg<2>:$sdst, BranchTarget:$simm16)>,
                                 Op<si=0x11, vi=0x10, gfx10=None>>;
    let isIndirectBranch = true in {
      defvar NoLiteral64 = SSrc<i64, literal = Never>;
      defm S_CBRANCH_G_FORK : SOP2<Signature<(outs), (ins NoLiteral64:$src0, NoLiteral64:$src1)>,
                                   Op<si=0x2b, vi=0x29, gfx10=None>>;
      defm S_CBRANCH_JOIN : SOP1<Signature<(outs), (ins SReg<1, ["aperture"]>:$src0)>,
                                 Op<si=0x32, vi=0x2e, gfx10=None>>;
    }
  }

  let isIndirectBranch = true, isBarrier = true in {
    defm S_SETPC_B64       : SOP1<READS_ADDRESS, Op<si=0x20, vi=0x1d, gfx10=0x20, gfx11=0x48>>;
    defm S_RFE_B64         : SOP1<READS_ADDRESS, Op<si=0x22, vi=0x1f, gfx10=0x22, gfx11=0x4a>>;
    defm S_RFE_RESTORE_B64 : SOP2<READS_S64_S32, Op<vi=0x2b, gfx10=None>>;
    let Predicates = [GFX1250] in
    defm S_ADD_PC_I64 : SOP1<ScalarProfile<untyped, [i64]>, Op<gfx12=0x4b>>;
  }
}

let isCall = true in {
  defm S_SWAPPC_B64 : SOP1<S64_S64, Op<si=0x21, vi=0x1e, gfx10=0x21, gfx11=0x49>>;
  let Predicates = [GFX9] in
  defm S_CALL_B64 : SOPK<WithTarget<2>, Op<vi=0x15, gfx10=0x16, gfx11=0x14>>;
}

let readsPC = true in
defm S_GETPC_B64 : SOP1<WRITES_S64, Op<si=0x1f, vi=0x1c, gfx10=0x1f, gfx11=0x47>>;

def ExitCode : Immediate<16, "decimal"> { let IsOptional = true; }
let isReturn = true, isTerminator = true, isBarrier = true in {
  defm S_ENDPGM       : SOPP<Takes<ExitCode>, Op<si=0x01, gfx11=0x30>>;
  defm S_ENDPGM_SAVED : SOPP<NOTHING, Op<vi=0x1b, gfx11=0x31>>;
  let Predicates = [GFX9] in
  defm S_ENDPGM_ORDERED_PS_DONE : SOPP<NOTHING, Op<vi=0x1e, gfx11=0x32, gfx12=None>>;
}

let isTerminator = true, isBarrier = true in
defm S_CODE_END : SOPP<NOTHING, Op<gfx10=0x1f>>;

//===--- Waits and scheduling ---------------------------------------------------------------===//

// gfx11 dropped the register that could be added to the count.
def NullOnly : SReg<1> { let Implied = "null"; }
def COUNT : Signature<(outs), (ins Either<GFX11, NullOnly, SReg<1>>:$sdst, Imm16<"hex">:$simm16)>;

let hasSideEffects = true in {
  defm S_NOP            : SOPP<NUMBER, Op<si=0x00>>;
  defm S_DELAY_ALU      : SOPP<Takes<Delay>, Op<gfx11=0x07>>;
  defm S_WAITCNT_DEPCTR : SOPP<Takes<DependencyCounters>, Op<gfx10=0x23, gfx11=0x08>>;
  defm S_WAIT_IDLE      : SOPP<NOTHING, Op<gfx10=0x22, gfx11=0x0a>>;
  defm S_CLAUSE         : SOPP<HEX, Op<gfx10=0x21, gfx11=0x05>>;
  defm S_INST_PREFETCH  : SOPP<HEX, Op<gfx10=0x20, gfx11=0x04, gfx12=None>>;

  defm S_WAITCNT_VSCNT   : SOPK<COUNT, Op<gfx10=0x17, gfx11=0x18, gfx12=None>>;
  defm S_WAITCNT_VMCNT   : SOPK<COUNT, Op<gfx10=0x18, gfx11=0x19, gfx12=None>>;
  defm S_WAITCNT_EXPCNT  : SOPK<COUNT, Op<gfx10=0x19, gfx11=0x1a, gfx12=None>>;
  defm S_WAITCNT_LGKMCNT : SOPK<COUNT, Op<gfx10=0x1a, gfx11=0x1b, gfx12=None>>;

  defm S_WAIT_LOADCNT        : SOPP<HEX, Op<gfx12=0x40>>;
  defm S_WAIT_STORECNT       : SOPP<HEX, Op<gfx12=0x41>>;
  defm S_WAIT_DSCNT          : SOPP<HEX, Op<gfx12=0x46>>;
  defm S_WAIT_KMCNT          : SOPP<HEX, Op<gfx12=0x47>>;
  defm S_WAIT_LOADCNT_DSCNT  : SOPP<HEX, Op<gfx12=0x48>>;
  defm S_WAIT_STORECNT_DSCNT : SOPP<HEX, Op<gfx12=0x49>>;

  let Predicates = [Before<GFX1250>] in {
    defm S_WAITCNT        : SOPP<Takes<WaitCounters>, Op<si=0x0c, gfx11=0x09>>;
    defm S_WAIT_SAMPLECNT : SOPP<HEX, Op<gfx12=0x42>>;
    defm S_WAIT_BVHCNT    : SOPP<HEX, Op<gfx12=0x43>>;
    defm S_WAIT_EXPCNT    : SOPP<HEX, Op<gfx12=0x44>>;
    defm S_WAIT_EVENT     : SOPP<HEX, Op<gfx11=0x0b>>;
    defm S_SETKILL        : SOPP<NUMBER, Op<si=0x0b, gfx11=0x01>>;
  }

  let Predicates = [GFX1250] in {
    defm S_WAIT_XCNT      : SOPP<HEX, Op<gfx12=0x45>>;
    defm S_WAIT_ASYNCCNT  : SOPP<HEX, Op<gfx12=0x4a>>;
    defm S_WAIT_TENSORCNT : SOPP<HEX, Op<gfx12=0x4b>>;
    defm S_MONITOR_SLEEP  : SOPP<NUMBER, Op<gfx12=0x04>>;
    defm S_SETPRIO_INC_WG : SOPP<NUMBER, Op<gfx12=0x3e>>;
  }

  defm S_SLEEP     : SOPP<NUMBER, Op<si=0x0e, gfx11=0x03>>;
  defm S_SLEEP_VAR : SOP1<READS_S32, Op<gfx12=0x58>>;
  defm S_WAKEUP    : SOPP<NOTHING, Op<vi=0x03, gfx11=0x34>>;
  defm S_SETPRIO   : SOPP<NUMBER, Op<si=0x0f, gfx11=0x35>>;
  defm S_SETHALT   : SOPP<NUMBER, Op<si=0x0d, gfx11=0x02>>;
}

//===--- Barriers ---------------------------------------------------------------------------===//

// A constant, or `m0`.
def BarrierId : SSrc<i32, literal = Never> { let Implied = "m0"; }
def BARRIER : Signature<(outs), (ins BarrierId:$src0)>;

let hasSideEffects = true in {
  defm S_BARRIER        : SOPP<NOTHING, Op<si=0x0a, gfx11=0x3d, gfx12=None>>;
  defm S_BARRIER_SIGNAL : SOP1<BARRIER, Op<gfx12=0x4e>>;
  let Defs = [SCC] in {
    defm S_BARRIER_SIGNAL_ISFIRST : SOP1<BARRIER, Op<gfx12=0x4f>>;
    defm S_BARRIER_LEAVE          : SOPP<NOTHING, Op<gfx12=0x15>>;
  }
  defm S_BARRIER_WAIT      : SOPP<NUMBER, Op<gfx12=0x14>>;
  defm S_BARRIER_INIT      : SOP1<BARRIER, Op<gfx12=0x51>>;
  defm S_BARRIER_JOIN      : SOP1<BARRIER, Op<gfx12=0x52>>;
  defm S_GET_BARRIER_STATE : SOP1<Signature<S32_S32.Outs, BARRIER.Ins>, Op<gfx12=0x50>>;
  let Predicates = [GFX1250] in
  defm S_WAKEUP_BARRIER : SOP1<BARRIER, Op<gfx12=0x57>>;
}

//===--- Modes and hardware registers -------------------------------------------------------===//

def RegisterBits : Literal<i32> { let PrintMethod = "short"; }

let hasSideEffects = true in {
  defm S_GETREG_B32 : SOPK<Signature<S32_S32.Outs, (ins HardwareRegister:$simm16)>,
                           Op<si=0x12, vi=0x11, gfx10=0x12, gfx11=0x11>>;

  let Defs = [MODE] in {
    defm S_SETREG_B32 : SOPK<Signature<(outs), (ins HardwareRegister:$simm16, SReg<1>:$sdst)>,
                             Op<si=0x13, vi=0x12, gfx10=0x13, gfx11=0x12>>;
    defm S_SETREG_IMM32_B32 : SOPK<Signature<(outs), (ins HardwareRegister:$simm16, RegisterBits:$imm)>,
                                   Op<si=0x15, vi=0x14, gfx10=0x15, gfx11=0x13>>;
    defm S_ROUND_MODE : SOPP<HEX, Op<gfx10=0x24, gfx11=0x11>>;
    defm S_DENORM_MODE : SOPP<NUMBER, Op<gfx10=0x25, gfx11=0x12>>;
    defm S_SETVSKIP : SOPC<READS_S32_S32, Op<si=0x10, gfx10=None>>;
    defm S_SET_GPR_IDX_OFF : SOPP<NOTHING, Op<vi=0x1c, gfx10=None>>;
    let Predicates = [GFX1250] in
    defm S_SET_VGPR_MSB : SOPP<NUMBER, Op<gfx12=0x06>>;
  }

  let Uses = [M0], Defs = [M0, MODE] in {
    defm S_SET_GPR_IDX_ON : SOPC<Signature<(outs), (ins SSrc<i32>:$src0, IndexedOperands:$src1)>,
                                 Op<vi=0x11, gfx10=None>>;
    defm S_SET_GPR_IDX_IDX : SOP1<READS_S32, Op<vi=0x32, gfx10=None>>;
    defm S_SET_GPR_IDX_MODE : SOPP<Takes<IndexedOperands>, Op<vi=0x1d, gfx10=None>>;
  }

  let Defs = [SCC] in
  defm S_ALLOC_VGPR : SOP1<READS_S32, Op<gfx12=0x53>>;
  defm S_VERSION    : SOPK<Takes<MicrocodeVersion>, Op<gfx10=0x01>>;
  defm S_ICACHE_INV : SOPP<NOTHING, Op<si=0x13, gfx11=0x3c>>;
}

//===--- Messages, traps and tracing --------------------------------------------------------===//

class Asks<int dwords> : Signature<(outs SReg<dwords>:$sdst), (ins SendMessage:$src0)>;

let hasSideEffects = true in {
  let Uses = [M0, EXEC] in {
    defm S_SENDMSG     : SOPP<Takes<SendMessage>, Op<si=0x10, gfx11=0x36>>;
    defm S_SENDMSGHALT : SOPP<Takes<SendMessage>, Op<si=0x11, gfx11=0x37>>;
  }

  defm S_SENDMSG_RTN_B32 : SOP1<Asks<1>, Op<gfx11=0x4c>>;
  defm S_SENDMSG_RTN_B64 : SOP1<Asks<2>, Op<gfx11=0x4d>>;

  defm S_TRAP           : SOPP<NUMBER, Op<si=0x12, gfx11=0x10>>;
  defm S_INCPERFLEVEL   : SOPP<NUMBER, Op<si=0x14, gfx11=0x38>>;
  defm S_DECPERFLEVEL   : SOPP<NUMBER, Op<si=0x15, gfx11=0x39>>;
  defm S_TTRACEDATA_IMM : SOPP<HEX, Op<gfx10=0x28, gfx11=0x3b>>;
  let Uses = [M0] in
  defm S_TTRACEDATA : SOPP<NOTHING, Op<si=0x16, gfx11=0x3a>>;
  let Predicates = [GFX1250] in
  defm S_GET_SHADER_CYCLES_U64 : SOP1<WRITES_S64, Op<gfx12=0x06>>;
}
