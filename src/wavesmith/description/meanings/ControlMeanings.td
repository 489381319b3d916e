// The meanings of branches, barriers, changes of mode, and the instructions that change no result.

//===--- Branches and calls -----------------------------------------------------------------===//

class BranchesOn<string condition, bit ifZero, string mnemonic> : Meaning<"branch", [mnemonic]> {
  string Condition = condition;
  bit IfZero = ifZero;
}

def : BranchesOn<"", true, "s_branch">;
def : BranchesOn<"scc", true, "s_cbranch_scc0">;
def : BranchesOn<"scc", false, "s_cbranch_scc1">;
def : BranchesOn<"vcc", true, "s_cbranch_vccz">;
def : BranchesOn<"vcc", false, "s_cbranch_vccnz">;
def : BranchesOn<"exec", true, "s_cbranch_execz">;
def : BranchesOn<"exec", false, "s_cbranch_execnz">;

def : Meaning<"jump", ["s_getpc_b64", "s_setpc_b64", "s_swappc_b64", "s_call_b64"]> { bit IsRelative = false; }
def : Meaning<"jump", ["s_add_pc_i64"]> { bit IsRelative = true; }
def : Meaning<"end", ["s_endpgm", "s_endpgm_saved", "s_endpgm_ordered_ps_done"]>;

// Unless the immediate is one of `unless`.
class Stops<string reason, list<string> mnemonics, list<int> unless = []> : Meaning<"stop", mnemonics> {
  string Reason = reason;
  list<int> Unless = unless;
}

// With no debugger, the runtime returns at once from the trap that is meant for one.
def : Stops<"the kernel trapped", ["s_trap"], [3]>;
def : Stops<"the wave ran into padding", ["s_code_end", "v_illegal"]>;

//===--- The exec mask ----------------------------------------------------------------------===//

class UpdatesExec<list<string> functions, string name, bit swapped = false, bit givesNew = false>
    : Meaning<"update_exec", ["s_" # name # "_b*"], ["32", "64"]> {
  list<string> Functions = functions;
  string Result = "u*";
  bit IsSwapped = swapped;
  bit GivesNew = givesNew;
}

def : UpdatesExec<["bit_and"], "and_saveexec">;
def : UpdatesExec<["bit_or"], "or_saveexec">;
def : UpdatesExec<["bit_xor"], "xor_saveexec">;
def : UpdatesExec<["bit_and", "invert"], "nand_saveexec">;
def : UpdatesExec<["bit_or", "invert"], "nor_saveexec">;
def : UpdatesExec<["bit_xor", "invert"], "xnor_saveexec">;
def : UpdatesExec<["and_not"], "andn2_saveexec">;
def : UpdatesExec<["or_not"], "orn2_saveexec">;
def : UpdatesExec<["and_not"], "andn1_saveexec", swapped = true>;
def : UpdatesExec<["or_not"], "orn1_saveexec", swapped = true>;
def : UpdatesExec<["and_not"], "andn2_wrexec", givesNew = true>;
def : UpdatesExec<["and_not"], "andn1_wrexec", swapped = true, givesNew = true>;

//===--- Barriers, modes and messages -------------------------------------------------------===//

class AtBarrier<bit signals, bit waits, list<string> mnemonics> : Meaning<"barrier", mnemonics> {
  bit Signals = signals;
  bit Waits = waits;
}

def : AtBarrier<true, true, ["s_barrier"]>;
def : AtBarrier<true, false, ["s_barrier_signal", "s_barrier_signal_isfirst"]>;
def : AtBarrier<false, true, ["s_barrier_wait"]>;

// To the immediate, or to zero if there is none.
class SetsModeField<int firstBit, int width, string mnemonic> : Meaning<"set_mode_field", [mnemonic]> {
  int FirstBit = firstBit;
  int Width = width;
}

def : SetsModeField<0, 4, "s_round_mode">;
def : SetsModeField<4, 4, "s_denorm_mode">;
def : SetsModeField<27, 1, "s_set_gpr_idx_off">;
def : Meaning<"set_indexing", ["s_set_gpr_idx_on", "s_set_gpr_idx_idx", "s_set_gpr_idx_mode"]>;
def : Meaning<"set_vector_skip", ["s_setvskip"]>;
def : Meaning<"set_vgpr_banks", ["s_set_vgpr_msb"]>;
def : Meaning<"read_hardware_register", ["s_getreg_b32"]>;
def : Meaning<"write_hardware_register", ["s_setreg_b32", "s_setreg_imm32_b32"]>;

def : Meaning<"read_clock", ["s_memtime", "s_memrealtime", "s_get_shader_cycles_u64"]>;
def : Meaning<"send_message", ["s_sendmsg"]> { list<string> Messages = ["MSG_DEALLOC_VGPRS"]; }
def : Meaning<"send_message", ["s_sendmsg_rtn_b32", "s_sendmsg_rtn_b64"]> { list<string> Messages = ["MSG_RTN_GET_REALTIME"]; }

//===--- Timing, caches and debugging -------------------------------------------------------===//

def : Meaning<"nothing", ["s_waitcnt", "s_wait_idle", "s_wait_event", "s_delay_alu", "s_clause", "s_nop", "v_nop", "ds_nop",
                          "v_pipeflush", "v_clrexcp", "s_sleep", "s_sleep_var", "s_monitor_sleep", "s_wakeup", "s_setprio",
                          "s_setprio_inc_wg", "s_version", "s_incperflevel", "s_decperflevel", "s_ttracedata",
                          "s_ttracedata_imm"]>;
def : Meaning<"nothing", ["s_waitcnt_*"], ["depctr", "vscnt", "vmcnt", "expcnt", "lgkmcnt"]>;
def : Meaning<"nothing", ["s_wait_*cnt"], ["load", "store", "ds", "km", "loadcnt_ds", "storecnt_ds", "sample", "bvh", "exp",
                                           "x", "async", "tensor"]>;
// No debugger is attached.
def : Meaning<"nothing", ["s_cbranch_cdbg*"], ["sys", "user", "sys_or_user", "sys_and_user"]>;

def : Meaning<"nothing", ["s_icache_inv", "s_gl1_inv", "s_inst_prefetch", "s_atc_probe", "s_atc_probe_buffer",
                          "s_buffer_prefetch_data", "flat_prefetch_b8", "global_prefetch_b8"]>;
def : Meaning<"nothing", ["s_prefetch_*", "s_prefetch_*_pc_rel"], ["inst", "data"]>;
def : Meaning<"nothing", ["s_dcache_*"], ["inv", "inv_vol", "wb", "wb_vol", "discard", "discard_x2"]>;
def : Meaning<"nothing", ["buffer_*", "global_*"], ["inv", "wb", "wbinv", "wbl2", "invl2", "wbinvl1", "wbinvl1_sc",
                                                    "wbinvl1_vol", "gl0_inv", "gl1_inv"]>;
