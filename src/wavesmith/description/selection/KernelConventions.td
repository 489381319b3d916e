// What compiled kernels must keep to: the memory model, the hidden arguments, and ways in which GPUs differ.
// The sequences follow "Memory Model" and "Initial Kernel Execution State" in LLVM's AMDGPU usage guide.

// Something that the compiler asks about by name.
class CompilerTrait<string name, Predicate where> : TableRow<"CompilerTrait"> {
  string Name = name;
  let Predicates = [where];
}

def : CompilerTrait<"supported", AllOf<[GFX7, Before<GFX1250>, Not<TgSplit>]>>;
def : CompilerTrait<"aperture_registers", GFX9>;
def : CompilerTrait<"packed_lane_ids", AnyOf<[GFX90A, GFX11]>>;
def : CompilerTrait<"group_ids_in_ttmps", GFX12>;
def : CompilerTrait<"aligned_vgprs", HasAlignedVGPRs>;
def : CompilerTrait<"agprs", AllOf<[GFX908, Before<GFX10>]>>;
def : CompilerTrait<"agprs_follow_vgprs", GFX90A>;
def : CompilerTrait<"ieee_mode", Before<GFX12>>;
def : CompilerTrait<"null_register", GFX10>;
def : CompilerTrait<"unextended_pc", GFX12>;  // s_getpc_b64 does not extend the address's sign
def : CompilerTrait<"paired_units", AllOf<[GFX10, Not<CuMode>]>>;
def : CompilerTrait<"scratch_instructions", HasArchitectedFlatScratch>;
def : CompilerTrait<"reads_past_shift_amounts", Between<GFX90A, GFX940>>;
def : CompilerTrait<"dual_issue", AllOf<[GFX11, Wave32]>>;
def : CompilerTrait<"fast_fma", GFX9>;
def : CompilerTrait<"reduces_angles", GFX9>;  // v_sin and v_cos take any number of turns
def : CompilerTrait<"global_instructions", GFX9>;
def : CompilerTrait<"scalar_offsets_in_dwords", Before<GFX8>>;
def : CompilerTrait<"scalar_high_products", GFX9>;
def : CompilerTrait<"wide_private_accesses", HasArchitectedFlatScratch>;
def : CompilerTrait<"wide_flat_accesses", AnyOf<[Between<GFX9, GFX10>, GFX1030]>>;  // whichever memory they reach
// The address in a register may be negative, so long as adding the offset makes up for it.
def : CompilerTrait<"negative_private_bases", AnyOf<[AllOf<[GFX9, SetsUpOwnScratch]>, GFX12]>>;
def : CompilerTrait<"denormal_atomic_add", AnyOf<[GFX940, GFX11]>>;
def : CompilerTrait<"fine_grained_atomics", AnyOf<[GFX940, GFX12]>>;

//===--- Fixed sequences --------------------------------------------------------------------===//

// Of the rows with one name, the last that applies wins. Waits for nothing are dropped later.
class FixedCode<string name, Predicate where, list<string> lines> : TableRow<"FixedCode"> {
  string Name = name;
  list<string> Lines = lines;
  let Predicates = [where];
}

defvar AfterLDS = ["s_waitcnt lgkmcnt(0)"];
defvar AfterAll = ["s_waitcnt vmcnt(0) lgkmcnt(0)"];
defvar AfterAll10 = AfterAll # ["s_waitcnt_vscnt null, 0x0"];
defvar AfterAll12 = ["s_wait_storecnt 0x0", "s_wait_loadcnt_dscnt 0x0"];

def : FixedCode<"release.group", Always, AfterLDS>;
def : FixedCode<"acquire.group", Always, AfterLDS>;
foreach scope = ["agent", "system"] in {
  def : FixedCode<"release." # scope, Always, AfterAll>;
  def : FixedCode<"acquire." # scope, Always, AfterAll # ["buffer_wbinvl1_vol"]>;
}
def : FixedCode<"release.system", GFX90A, ["buffer_wbl2"] # AfterAll>;
def : FixedCode<"acquire.system", GFX90A, AfterAll # ["buffer_invl2", "buffer_wbinvl1_vol"]>;
foreach scope = [["agent", "sc1"], ["system", "sc0 sc1"]] in {
  def : FixedCode<"release." # scope[0], GFX940, ["buffer_wbl2 " # scope[1]] # AfterAll>;
  def : FixedCode<"acquire." # scope[0], GFX940, AfterAll # ["buffer_inv " # scope[1]]>;
}
// From gfx10 on, a work-group may span two compute units, each with its own first cache.
foreach scope = [["group", "SE"], ["agent", "DEV"], ["system", "SYS"]] in {
  defvar outer = !if(!eq(scope[0], "group"), []<string>, ["buffer_gl1_inv"]);
  def : FixedCode<"release." # scope[0], GFX10, AfterAll10>;
  def : FixedCode<"acquire." # scope[0], GFX10, AfterAll10 # outer # ["buffer_gl0_inv"]>;
  def : FixedCode<"release." # scope[0], GFX12, AfterAll12>;
  def : FixedCode<"acquire." # scope[0], GFX12, AfterAll12 # ["global_inv scope:SCOPE_" # scope[1]]>;
}
def : FixedCode<"release.system", GFX12, ["global_wb scope:SCOPE_SYS"] # AfterAll12>;

// A fence that is marked as being for LDS alone.
def : FixedCode<"fence.lds", Always, AfterLDS>;
def : FixedCode<"fence.lds", GFX12, ["s_wait_dscnt 0x0"]>;

def : FixedCode<"after_loads", Always, ["s_waitcnt vmcnt(0)"]>;
def : FixedCode<"after_loads", GFX12, ["s_wait_loadcnt 0x0"]>;
def : FixedCode<"after_volatile", Always, ["s_waitcnt vmcnt(0)"]>;
def : FixedCode<"after_volatile", GFX10, ["s_waitcnt vmcnt(0)", "s_waitcnt_vscnt null, 0x0"]>;
def : FixedCode<"after_volatile", GFX12, ["s_wait_loadcnt 0x0", "s_wait_storecnt 0x0"]>;
def : FixedCode<"before_system_store", GFX12, ["s_wait_loadcnt 0x0", "s_wait_kmcnt 0x0", "s_wait_storecnt 0x0"]>;

// Older GPUs cannot leave a barrier to handle a fault, so nothing may be in flight at one.
def : FixedCode<"barrier", Always, ["s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)", "s_barrier"]>;
def : FixedCode<"barrier", AnyOf<[GFX90A, GFX10]>, ["s_barrier"]>;
def : FixedCode<"barrier", GFX12, ["s_barrier_signal -1", "s_barrier_wait -1"]>;

// `{mode}` has the denormal mode of floats, and `{modes}` that of the other types above it.
def : FixedCode<"set_denormals", Always, ["s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), {mode}"]>;
def : FixedCode<"set_denormals", GFX10, ["s_denorm_mode {modes}"]>;

// Instruction fetch runs ahead of the last kernel's end, where it must find s_nop or s_code_end.
def : FixedCode<"end_of_code", GFX90A, [".p2alignl 6, 0xbf800000", ".fill 256, 4, 0xbf800000"]>;
def : FixedCode<"end_of_code", GFX10, [".p2alignl 7, 0xbf9f0000", ".fill 96, 4, 0xbf9f0000"]>;

def : FixedCode<"start_lds", Before<GFX9>, ["s_mov_b32 m0, -1"]>;
// `{wave}` holds the wave's offset in the dispatch's private memory; `{low}` and `{high}`, flat_scratch_init.
def : FixedCode<"start_scratch", SetsUpOwnScratch, ["s_add_u32 s0, s0, {wave}", "s_addc_u32 s1, s1, 0"]>;
def : FixedCode<"start_flat_scratch", Before<GFX9>,
                ["s_mov_b32 flat_scratch_lo, {high}", "s_add_i32 {low}, {low}, {wave}",
                 "s_lshr_b32 flat_scratch_hi, {low}, 8"]>;
def : FixedCode<"start_flat_scratch", AllOf<[GFX9, SetsUpOwnScratch]>,
                ["s_add_u32 flat_scratch_lo, {low}, {wave}", "s_addc_u32 flat_scratch_hi, {high}, 0"]>;
def : FixedCode<"start_flat_scratch", Between<GFX10, GFX11>,
                ["s_add_u32 {low}, {low}, {wave}", "s_addc_u32 {high}, {high}, 0",
                 "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_LO), {low}", "s_setreg_b32 hwreg(HW_REG_FLAT_SCR_HI), {high}"]>;

//===--- Cache policies ---------------------------------------------------------------------===//

// The modifiers of a load, a store, an atomic, and an atomic that returns, when they are `name`.
class AccessPolicy<string name, Predicate where, list<string> modifiers> : TableRow<"AccessPolicy"> {
  string Name = name;
  list<string> Modifiers = modifiers;
  let Predicates = [where];
}

foreach name = ["plain", "group"] in
  def : AccessPolicy<name, Always, ["", "", "", "glc"]>;
def : AccessPolicy<"group", GFX10, ["glc", "", "", "glc"]>;
foreach name = ["agent", "system", "volatile"] in {
  def : AccessPolicy<name, Always, ["glc", "", "", "glc"]>;
  def : AccessPolicy<name, Between<GFX10, GFX11>, ["glc dlc", "", "", "glc"]>;
}
def : AccessPolicy<"volatile", GFX11, ["glc dlc", "dlc", "", "glc"]>;
def : AccessPolicy<"nontemporal", Always, ["glc slc", "glc slc", "", "glc"]>;
def : AccessPolicy<"nontemporal", GFX10, ["slc", "glc slc", "", "glc"]>;
def : AccessPolicy<"nontemporal", GFX11, ["slc dlc", "glc slc dlc", "", "glc"]>;

def : AccessPolicy<"plain", GFX940, ["", "", "", "sc0"]>;
def : AccessPolicy<"group", GFX940, ["sc0", "sc0", "", "sc0"]>;
def : AccessPolicy<"agent", GFX940, ["sc1", "sc1", "", "sc0"]>;
def : AccessPolicy<"nontemporal", GFX940, ["nt", "nt", "", "sc0"]>;
foreach name = ["system", "volatile"] in
  def : AccessPolicy<name, GFX940, ["sc0 sc1", "sc0 sc1", "sc1", "sc0 sc1"]>;

def : AccessPolicy<"plain", GFX12, ["", "", "", "th:TH_ATOMIC_RETURN"]>;
def : AccessPolicy<"nontemporal", GFX12, ["th:TH_LOAD_NT", "th:TH_STORE_NT", "", "th:TH_ATOMIC_RETURN"]>;
foreach scope = [["group", "SE"], ["agent", "DEV"], ["system", "SYS"], ["volatile", "SYS"]] in {
  defvar text = "scope:SCOPE_" # scope[1];
  def : AccessPolicy<scope[0], GFX12, [text, text, text, "th:TH_ATOMIC_RETURN " # text]>;
}

// Where the last argument of a buffer intrinsic holds the value of an instruction's modifier.
class PolicyBits<string operand, int shift, int width, Predicate where> : TableRow<"PolicyBits"> {
  string OperandName = operand;
  int Shift = shift;
  int Width = width;
  let Predicates = [where];
}
def : PolicyBits<"glc", 0, 1, Before<GFX12>>;
def : PolicyBits<"slc", 1, 1, Before<GFX12>>;
def : PolicyBits<"dlc", 2, 1, Between<GFX10, GFX12>>;
def : PolicyBits<"scc", 4, 1, GFX90A>;
def : PolicyBits<"th", 0, 3, GFX12>;
def : PolicyBits<"scope", 3, 2, GFX12>;

//===--- Hidden arguments -------------------------------------------------------------------===//

// It is left out of the metadata of a kernel with the attribute `unless`. One with no kind only takes room.
class HiddenArgument<list<int> versions, int offset, int size, string kind, string unless = "">
    : TableRow<"HiddenArgument"> {
  list<int> Versions = versions;
  int Offset = offset;
  int Size = size;
  string Kind = !if(!empty(kind), "", "hidden_" # kind);
  string Unless = "amdgpu-no-" # unless;
}

foreach i = 0...2 in {
  defvar axis = ["x", "y", "z"][i];
  def : HiddenArgument<[4], !mul(8, i), 8, "global_offset_" # axis>;
  def : HiddenArgument<[5, 6], !mul(4, i), 4, "block_count_" # axis>;
  def : HiddenArgument<[5, 6], !add(12, i, i), 2, "group_size_" # axis>;
  def : HiddenArgument<[5, 6], !add(18, i, i), 2, "remainder_" # axis>;
  def : HiddenArgument<[5, 6], !add(40, !mul(8, i)), 8, "global_offset_" # axis>;
}
def : HiddenArgument<[4], 24, 8, "hostcall_buffer", "hostcall-ptr">;
def : HiddenArgument<[4], 32, 8, "default_queue", "default-queue">;
def : HiddenArgument<[4], 40, 8, "completion_action", "completion-action">;
def : HiddenArgument<[4], 48, 8, "multigrid_sync_arg", "multigrid-sync-arg">;
def : HiddenArgument<[5, 6], 64, 2, "grid_dims">;
def : HiddenArgument<[5, 6], 80, 8, "hostcall_buffer", "hostcall-ptr">;
def : HiddenArgument<[5, 6], 88, 8, "multigrid_sync_arg", "multigrid-sync-arg">;
def : HiddenArgument<[5, 6], 96, 8, "heap_v1", "heap-ptr">;
def : HiddenArgument<[5, 6], 104, 8, "default_queue", "default-queue">;
def : HiddenArgument<[5, 6], 112, 8, "completion_action", "completion-action">;
def : HiddenArgument<[5, 6], 120, 4, "dynamic_lds_size">;
let Predicates = [Before<GFX9>] in {
  def : HiddenArgument<[5, 6], 192, 4, "private_base">;
  def : HiddenArgument<[5, 6], 196, 4, "shared_base">;
}
def : HiddenArgument<[5, 6], 200, 8, "queue_ptr", "queue-ptr">;
def : HiddenArgument<[5, 6], 208, 48, "">;
