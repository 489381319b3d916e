// What instructions do, for the emulator: the vocabulary, and the ways in which GPUs differ.
//
// A meaning lists the mnemonics of pseudo records, which are the same on every GPU, so it holds for all
// families and encodings. It is repeated for each of its `Types`, which takes the place of `*` in every
// string. A name that no instruction has is ignored, and of two meanings the later wins.
//
// A source or a result is written `[count x]type[.part][:wide]`:
//   `i24`      a type: i or u with 4, 8, 16, 24, 32 or 64; f16, bf16, f32, f64, fp8, bf8, fp6, bf6, fp4; bool
//   `4xu8`     that many elements, packed into as many registers as they need
//   `u16.1`    that half or byte of the register, whatever the modifiers say
//   `u32:u64`  read as the first type, and widened to the second
// A source may also be a number, `$name` for a modifier's value, `lane` for the lane's number, or `f16?`
// for a half or a float as `op_sel_hi` chooses.

// `step` names a builder in emulator/steps/.
class Meaning<string step, list<string> mnemonics, list<string> types = [""]> : TableRow<"Meaning"> {
  string Step = step;
  list<string> Types = types;
  list<string> Mnemonics = mnemonics;
  // These do the same to each element of a pair.
  list<string> PackedMnemonics = [];
  // The operands whose register number has `m0` added, or with `HasTwoOffsets` one half of it each.
  list<string> Relative = [];
  bit HasTwoOffsets = false;
}

// `functions` are from emulator/functions/. Each after the first takes the result so far, and the next sources.
// Sources beyond the instruction's operands are SCC or VCC if they are `bool`, and else, if it
// `readsDestination`, the result's old value.
class Computes<list<string> functions, string result, list<string> sources, list<string> types,
               list<string> mnemonics, list<string> packed = []> : Meaning<"compute", mnemonics, types> {
  let PackedMnemonics = packed;
  list<string> Functions = functions;
  string Result = result;
  list<string> Sources = sources;
  // The first two sources change places, as they do for any instruction that `isReversed`.
  bit IsSwapped = false;
  // The function that gives SCC or the carry, for those of the instructions that write one.
  string Flag = "nonzero";
  // `clamp` saturates the integer result.
  bit Saturates = false;
  // "mode", "kept", "flushed", "flushed_in_f32", "kept_on_input", or "selected" for a choice among the sources.
  string Denormals = "mode";
  // As the mode register numbers them, or `None` to follow it.
  int Rounding = None;
  // On gfx9, where other 16-bit results without `op_sel` clear the upper half.
  bit KeepsOtherHalf = false;
}

defvar ToNearest = 0;
defvar TowardZero = 3;

// The sources and the result are all of one type.
class OfOne<list<string> functions, list<string> types, list<string> mnemonics, list<string> packed = []>
    : Computes<functions, "*", ["*"], types, mnemonics, packed>;
class OfTwo<list<string> functions, list<string> types, list<string> mnemonics, list<string> packed = []>
    : Computes<functions, "*", ["*", "*"], types, mnemonics, packed>;
class OfThree<list<string> functions, list<string> types, list<string> mnemonics, list<string> packed = []>
    : Computes<functions, "*", ["*", "*", "*"], types, mnemonics, packed>;

//===--- How GPUs differ --------------------------------------------------------------------===//

class Trait<string name, Predicate where> : TableRow<"Trait"> {
  string Name = name;
  let Predicates = [where];
}

// At launch.
def : Trait<"packed_thread_ids", AnyOf<[GFX90A, GFX11]>>;  // ten bits each, in v0
def : Trait<"ids_in_ttmps", GFX12>;                        // the group's, and the wave's
def : Trait<"skips_preload_prologue", GFX90A>;

// Arithmetic.
def : Trait<"keeps_other_half", GFX10>;   // of the register that takes a 16-bit result
def : Trait<"gfx9_halves", GFX9>;         // see `KeepsOtherHalf`
def : Trait<"selection_flushes", GFX9>;   // `min` and its kin obey the denormal mode
def : Trait<"always_scales", GFX12>;      // no mode turns off `omod`, or lets a NaN through `clamp`
def : Trait<"fnuz_floats", AllOf<[GFX940, Not<GFX950>]>>;  // 8-bit floats have no infinity and no -0
def : Trait<"clamp_changes_fp8", GFX1250>;
def : Trait<"scalar_pairs_splat", GFX1250>;  // a packed source in SGPRs is its first one, twice
def : Trait<"vgpr_indexing", Before<GFX10>>;
def : Trait<"vgpr_banks", GFX1250>;

// Across lanes.
def : Trait<"swizzle_rotations", GFX9>;
def : Trait<"permutes_within_32", Between<GFX10, GFX12>>;
def : Trait<"matrix_factors_repeat", Between<GFX11, GFX12>>;  // in each row of 16 lanes
def : Trait<"wide_wmma_runs", GFX1250>;
def : Trait<"matrix_cores_flush_halves", Between<GFX90A, GFX940>>;

// Memory.
def : Trait<"scalar_offsets_in_dwords", Before<GFX8>>;
def : Trait<"m0_limits_lds", Before<GFX9>>;
def : Trait<"scratch_base_is_address", GFX9>;  // and not an offset in units of 256 bytes
def : Trait<"records_are_bytes", AnyOf<[Between<GFX8, GFX9>, GFX1250]>>;
def : Trait<"half_loads_clear", AnyOf<[SramEcc, GFX940]>>;  // the other half, where ECC is on
def : Trait<"unpacked_halves", HasUnpackedD16>;
def : Trait<"signed_lane_offsets", GFX1250>;
def : Trait<"private_address_names_lane", GFX1250>;

// A field of a buffer descriptor.
class ResourceField<string name, int firstBit, int width, Predicate where = Before<GFX1250>>
    : TableRow<"ResourceField"> {
  string Name = name;
  int FirstBit = firstBit;
  int Width = width;
  let Predicates = [where];
}

def : ResourceField<"base", 0, 48>;
def : ResourceField<"stride", 48, 14>;
def : ResourceField<"swizzle", 63, 1, Before<GFX11>>;
def : ResourceField<"swizzle", 62, 2, Between<GFX11, GFX1250>>;  // and the size of an element
def : ResourceField<"records", 64, 32>;
def : ResourceField<"selectors", 96, 12>;  // of the four channels
def : ResourceField<"number_format", 108, 3, Before<GFX10>>;
def : ResourceField<"data_format", 111, 4, Before<GFX10>>;
def : ResourceField<"format", 108, 7, Between<GFX10, GFX11>>;
def : ResourceField<"format", 108, 6, Between<GFX11, GFX1250>>;
def : ResourceField<"stride_extension", 111, 4, Between<GFX8, GFX10>>;
def : ResourceField<"element_size", 115, 2, Before<GFX9>>;
def : ResourceField<"index_stride", 117, 2>;
def : ResourceField<"add_lane", 119, 1>;
def : ResourceField<"range_check", 124, 2, Between<GFX10, GFX1250>>;
def : ResourceField<"base", 0, 57, GFX1250>;
def : ResourceField<"records", 57, 45, GFX1250>;
def : ResourceField<"stride", 108, 14, GFX1250>;

// The part that hardware registers play, by their names without `HW_REG_`. Others are not emulated.
class HardwareRole<string role, list<string> names> : TableRow<"HardwareRole"> {
  string Role = role;
  list<string> Names = names;
}

def : HardwareRole<"mode", ["MODE", "WAVE_MODE"]>;
def : HardwareRole<"apertures", ["SH_MEM_BASES"]>;
def : HardwareRole<"scratch_low", ["FLAT_SCR_LO", "WAVE_SCRATCH_BASE_LO"]>;
def : HardwareRole<"scratch_high", ["FLAT_SCR_HI", "WAVE_SCRATCH_BASE_HI"]>;
def : HardwareRole<"clock_low", ["SHADER_CYCLES", "SHADER_CYCLES_LO"]>;
def : HardwareRole<"clock_high", ["SHADER_CYCLES_HI"]>;
def : HardwareRole<"scheduling", ["WAVE_SCHED_MODE"]>;
// Every wave runs in the first slot of the first compute unit, and in no cluster.
def : HardwareRole<"zero", ["HW_ID", "HW_ID1", "HW_ID2", "WAVE_HW_ID1", "WAVE_HW_ID2", "XCC_ID", "IB_STS2"]>;

include "meanings/IntegerMeanings.td"
include "meanings/FloatMeanings.td"
include "meanings/ControlMeanings.td"
include "meanings/MemoryMeanings.td"
include "meanings/MatrixMeanings.td"
