// What code objects say about a kernel: the fields of its descriptor, and the limits that they answer to.
// Bit positions follow "Kernel Descriptor" in LLVM's AMDGPU usage guide.

//===--- The kernel descriptor --------------------------------------------------------------===//

// A field of the 64-byte descriptor, written as `.amdhsa_<name> value`. A GPU has at most one available
// field of each name. The others are kept so that a message can tell a wrong GPU from a misspelling.
class DescriptorField<string name, int firstBit, int width, Predicate available = Always>
    : TableRow<"DescriptorField"> {
  string Name = name;
  int FirstBit = firstBit;
  int Width = width;
  Predicate Available = available;
  int Default = 0;
  Predicate DefaultsToOne = Never;
  // How many user SGPRs each unit of the value takes.
  int UserSGPRs = 0;
  // False for a field that is computed from other directives.
  bit HasDirective = true;
}

// A directive with no field of its own, from which a field is computed.
class DescriptorInput<string name, Predicate available = Always> : DescriptorField<name, 0, 0, available>;

class Rsrc3<string name, int position, int width, Predicate available = Always>
    : DescriptorField<name, !add(352, position), width, available>;
class Rsrc1<string name, int position, int width, Predicate available = Always>
    : DescriptorField<name, !add(384, position), width, available>;
class Rsrc2<string name, int position, int width, Predicate available = Always>
    : DescriptorField<name, !add(416, position), width, available>;
class KernelProperty<string name, int position, int width, Predicate available = Always>
    : DescriptorField<name, !add(448, position), width, available>;

class UserSGPR<string name, int position, int registers, Predicate available = Always>
    : KernelProperty<"user_sgpr_" # name, position, 1, available> {
  let UserSGPRs = registers;
}

defvar SetsUpOwnScratch = Not<HasArchitectedFlatScratch>;

def : DescriptorField<"group_segment_fixed_size", 0, 32>;
def : DescriptorField<"private_segment_fixed_size", 32, 32>;
def : DescriptorField<"kernarg_size", 64, 32>;

def : Rsrc2<"user_sgpr_count", 1, 5, Before<GFX1250>>;
def : Rsrc2<"user_sgpr_count", 1, 6, GFX1250>;

// In the order in which they fill s0 and up.
def : UserSGPR<"private_segment_buffer", 0, 4, SetsUpOwnScratch>;
def : UserSGPR<"dispatch_ptr", 1, 2>;
def : UserSGPR<"queue_ptr", 2, 2>;
def : UserSGPR<"kernarg_segment_ptr", 3, 2>;
def : UserSGPR<"dispatch_id", 4, 2>;
def : UserSGPR<"flat_scratch_init", 5, 2, SetsUpOwnScratch>;
def : UserSGPR<"private_segment_size", 6, 1>;
let UserSGPRs = 1 in
def : DescriptorField<"user_sgpr_kernarg_preload_length", 464, 7, HasKernargPreload>;
def : DescriptorField<"user_sgpr_kernarg_preload_offset", 471, 9, HasKernargPreload>;

let DefaultsToOne = Wave32 in
def : KernelProperty<"wavefront_size32", 10, 1, GFX10>;
def : KernelProperty<"uses_dynamic_stack", 11, 1>;

def : Rsrc2<"system_sgpr_private_segment_wavefront_offset", 0, 1, SetsUpOwnScratch>;
def : Rsrc2<"enable_private_segment", 0, 1, HasArchitectedFlatScratch>;
let Default = 1 in
def : Rsrc2<"system_sgpr_workgroup_id_x", 7, 1>;
def : Rsrc2<"system_sgpr_workgroup_id_y", 8, 1>;
def : Rsrc2<"system_sgpr_workgroup_id_z", 9, 1>;
def : Rsrc2<"system_sgpr_workgroup_info", 10, 1>;
def : Rsrc2<"system_vgpr_workitem_id", 11, 2>;

def : DescriptorInput<"next_free_vgpr">;
def : DescriptorInput<"next_free_sgpr">;
def : Rsrc3<"accum_offset", 0, 6, GFX90A>;
def : Rsrc3<"named_barrier_count", 14, 3, GFX1250>;
let Default = 1 in {
  def : DescriptorInput<"reserve_vcc">;
  def : DescriptorInput<"reserve_flat_scratch", AllOf<[GFX7, SetsUpOwnScratch]>>;
}
def : DescriptorInput<"reserve_xnack_mask", GFX8>;
let HasDirective = false in {
  def : Rsrc1<"granulated_workitem_vgpr_count", 0, 6>;
  def : Rsrc1<"granulated_wavefront_sgpr_count", 6, 4>;
}

def : Rsrc1<"float_round_mode_32", 12, 2>;
def : Rsrc1<"float_round_mode_16_64", 14, 2>;
def : Rsrc1<"float_denorm_mode_32", 16, 2>;
let Default = 3 in
def : Rsrc1<"float_denorm_mode_16_64", 18, 2>;
let Default = 1 in {
  def : Rsrc1<"dx10_clamp", 21, 1, Before<GFX12>>;
  def : Rsrc1<"ieee_mode", 23, 1, Before<GFX12>>;
}
def : Rsrc1<"fp16_overflow", 26, 1, GFX9>;

let DefaultsToOne = TgSplit in
def : Rsrc3<"tg_split", 16, 1, GFX90A>;
let DefaultsToOne = Not<CuMode> in
def : Rsrc1<"workgroup_processor_mode", 29, 1, Between<GFX10, GFX1250>>;
let Default = 1 in {
  def : Rsrc1<"memory_ordered", 30, 1, GFX10>;
  def : Rsrc1<"forward_progress", 31, 1, GFX10>;
}
def : Rsrc3<"shared_vgpr_count", 0, 4, Between<GFX10, GFX12>>;
def : Rsrc3<"inst_pref_size", 4, 6, Between<GFX11, GFX12>>;
def : Rsrc3<"inst_pref_size", 4, 8, GFX12>;
def : Rsrc1<"round_robin_scheduling", 21, 1, GFX12>;

def : Rsrc2<"exception_fp_ieee_invalid_op", 24, 1>;
def : Rsrc2<"exception_fp_denorm_src", 25, 1>;
def : Rsrc2<"exception_fp_ieee_div_zero", 26, 1>;
def : Rsrc2<"exception_fp_ieee_overflow", 27, 1>;
def : Rsrc2<"exception_fp_ieee_underflow", 28, 1>;
def : Rsrc2<"exception_fp_ieee_inexact", 29, 1>;
def : Rsrc2<"exception_int_div_zero", 30, 1>;

//===--- Limits -----------------------------------------------------------------------------===//

// A number that depends on the GPU. Of the rows with one name, the last that applies wins.
class Limit<string name, int value, Predicate where = Always> : TableRow<"Limit"> {
  string Name = name;
  int Value = value;
  let Predicates = [where];
}

// VGPRs are counted for wave64. A wave32 is half as wide, so its figures are twice these.
def : Limit<"vgpr_encoding_granule", 4>;
def : Limit<"vgpr_encoding_granule", 8, AnyOf<[GFX90A, GFX1250]>>;
def : Limit<"vgpr_allocation_granule", 4>;
def : Limit<"vgpr_allocation_granule", 8, AnyOf<[GFX90A, GFX1030]>>;
def : Limit<"vgpr_allocation_granule", 12, HasLargeRegisterFile>;
def : Limit<"vgprs_per_simd", 256>;
def : Limit<"vgprs_per_simd", 512, AnyOf<[GFX90A, GFX10]>>;
def : Limit<"vgprs_per_simd", 768, HasLargeRegisterFile>;

// From gfx10 on every wave has all SGPRs, and the descriptor does not count them.
def : Limit<"sgpr_encoding_granule", 8>;
def : Limit<"sgpr_encoding_granule", 0, GFX10>;
// The most that `.amdhsa_next_free_sgpr` may be, and the most with the reserved ones after them.
def : Limit<"numbered_sgprs", 104>;
def : Limit<"numbered_sgprs", 102, GFX8>;
def : Limit<"total_sgprs", 104>;
def : Limit<"total_sgprs", 128, GFX8>;
def : Limit<"total_sgprs", 96, HasSgprInitBug>;
def : Limit<"user_sgprs", 16>;
def : Limit<"user_sgprs", 32, GFX1250>;

// How many SGPRs follow the numbered ones if this is in use. They are stacked, so only the largest counts.
def : Limit<"sgprs_with_vcc", 2>;
def : Limit<"sgprs_with_xnack", 0>;
def : Limit<"sgprs_with_xnack", 4, Between<GFX8, GFX10>>;
def : Limit<"sgprs_with_flat_scratch", 4>;
def : Limit<"sgprs_with_flat_scratch", 6, GFX8>;
def : Limit<"sgprs_with_flat_scratch", 0, GFX10>;

def : Limit<"waves_per_simd", 10>;
def : Limit<"waves_per_simd", 8, GFX90A>;
def : Limit<"waves_per_simd", 20, GFX10>;
def : Limit<"waves_per_simd", 16, GFX1030>;

// For one compute unit. In work-group processor mode, two of them pool their SIMDs, LDS and barriers.
def : Limit<"simds_per_cu", 4>;
def : Limit<"simds_per_cu", 2, Between<GFX10, GFX1250>>;
def : Limit<"barriers_per_cu", 16>;
def : Limit<"lds_per_cu", 32768>;
def : Limit<"lds_per_cu", 65536, GFX7>;
def : Limit<"lds_per_cu", 163840, GFX950>;
def : Limit<"lds_per_cu", 327680, GFX1250>;

// On gfx101x a branch over exactly this many dwords goes astray, so one to a label is padded with a no-op.
def : Limit<"faulty_branch_offset", 0x3f, Between<GFX10, GFX1030>>;

// A SIMD holds at most `Waves` waves that each use more than `SGPRs` scalar registers.
class SgprOccupancy<int sgprs, int waves, Predicate where> : TableRow<"SgprOccupancy"> {
  int SGPRs = sgprs;
  int Waves = waves;
  let Predicates = [where];
}

foreach step = [[48, 9], [56, 8], [64, 7], [72, 6], [80, 5]] in
  def : SgprOccupancy<step[0], step[1], Before<GFX8>>;
foreach step = [[80, 9], [88, 8], [100, 7]] in
  def : SgprOccupancy<step[0], step[1], Between<GFX8, GFX10>>;

//===--- Generic targets --------------------------------------------------------------------===//

// Code for the target `Name` runs on each of its `Members` ("Generic Processors" in the usage guide).
class GenericTarget<string name, list<string> members> : TableRow<"GenericTarget"> {
  string Name = name;
  list<string> Members = !foreach(member, members, "gfx" # member);
}

def : GenericTarget<"gfx9-generic", ["900", "902", "904", "906", "909", "90c"]>;
def : GenericTarget<"gfx9-4-generic", ["942", "950"]>;
def : GenericTarget<"gfx10-1-generic", ["1010", "1011", "1012", "1013"]>;
def : GenericTarget<"gfx10-3-generic", ["1030", "1031", "1032", "1033", "1034", "1035", "1036"]>;
def : GenericTarget<"gfx11-generic", ["1100", "1101", "1102", "1103", "1150", "1151", "1152", "1153"]>;
def : GenericTarget<"gfx12-generic", ["1200", "1201"]>;

//===--- Code that whole files rely on ------------------------------------------------------===//

// Instructions, by their printed names, with a part to play:
//  - "padding" fills the gap that aligning code leaves;
//  - "low" and "high" add the halves of an offset to a pair of registers that holds the program counter,
//    "whole" adds all of it at once, and "extend" may come between them without changing the address;
//  - "offset" puts such an offset in a register first, and to go back, "backwards" subtracts its "magnitude";
//  - "filler" follows the end of the code, where instructions are fetched but never run.
class Idiom<string role, string text> : TableRow<"Idiom"> {
  string Role = role;
  string Text = text;
}

def : Idiom<"padding", "s_nop 0">;
def : Idiom<"low", "s_add_u32">;
def : Idiom<"low", "s_add_co_u32">;
def : Idiom<"high", "s_addc_u32">;
def : Idiom<"high", "s_add_co_ci_u32">;
def : Idiom<"whole", "s_add_nc_u64">;
def : Idiom<"extend", "s_sext_i32_i16">;
def : Idiom<"offset", "s_mov_b32">;
def : Idiom<"offset", "s_add_i32">;
def : Idiom<"offset", "s_add_co_i32">;
def : Idiom<"magnitude", "s_abs_i32">;
def : Idiom<"backwards", "s_sub_u32">;
def : Idiom<"backwards", "s_sub_co_u32">;
let Predicates = [GFX10] in
def : Idiom<"filler", "s_code_end">;

// Constants that every source file may use, for `s_version`.
class PredefinedSymbol<string name, int value> : TableRow<"PredefinedSymbol"> {
  string Name = name;
  int Value = value;
}

def : PredefinedSymbol<"UC_VERSION_GFX7", 0>;
def : PredefinedSymbol<"UC_VERSION_GFX10", 4>;
def : PredefinedSymbol<"UC_VERSION_GFX11", 6>;
def : PredefinedSymbol<"UC_VERSION_GFX12", 9>;
def : PredefinedSymbol<"UC_VERSION_W64_BIT", 0x2000>;
def : PredefinedSymbol<"UC_VERSION_W32_BIT", 0x4000>;
def : PredefinedSymbol<"UC_VERSION_MDP_BIT", 0x8000>;
