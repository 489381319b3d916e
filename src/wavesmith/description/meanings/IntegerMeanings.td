// The meanings of integer arithmetic, bit operations and moves, scalar and vector alike.

defvar IntegerTypes = ["i16", "u16", "i32", "u32", "i64", "u64"];

//===--- Adding and multiplying -------------------------------------------------------------===//

let Saturates = true in {
  let Flag = "carry" in {
    def : OfTwo<["add"], IntegerTypes, ["s_add_*", "v_add_*", "v_add_co_*", "v_add_nc_*", "v_dual_add_nc_*"], ["v_pk_add_*"]>;
    def : Computes<["add", "add"], "u32", ["u32", "u32", "bool"], [""], ["s_addc_u32", "v_addc_co_u32"]>;
  }
  let Flag = "borrow" in {
    def : OfTwo<["subtract"], IntegerTypes,
                ["s_sub_*", "v_sub_*", "v_subrev_*", "v_sub_co_*", "v_subrev_co_*", "v_sub_nc_*", "v_dual_sub_nc_*"],
                ["v_pk_sub_*"]>;
    def : Computes<["subtract", "subtract"], "u32", ["u32", "u32", "bool"], [""],
                   ["s_subb_u32", "v_subb_co_u32", "v_subbrev_co_u32"]>;
  }

  def : OfThree<["multiply", "add"], IntegerTypes, ["v_mad_*", "v_mad_legacy_*"], ["v_pk_mad_*"]>;
  foreach s = ["i", "u"] in {
    defvar wide = s # "32";
    defvar short = s # "24:" # wide;
    defvar half = s # "16:" # wide;
    defvar long = wide # ":" # s # "64";
    def : Computes<["multiply"], wide, [short, short], [s], ["v_mul_*32_*24"]>;
    def : Computes<["multiply", "add"], wide, [short, short, wide], [s], ["v_mad_*32_*24"]>;
    def : Computes<["multiply", "add"], wide, [half, half, wide], [s], ["v_mad_*32_*16"]>;
    let Flag = "product_sum_carries" in
    def : Computes<["multiply", "add"], "*64", [long, long, "*64"], [s], ["v_mad_*64_*32", "v_mad_nc_*64_*32"]>;
  }
}

let Flag = "sum_overflows" in {
  def : OfTwo<["add"], ["i32"], ["s_add_*"]>;
  def : Computes<["add"], "i32", ["i16:i32", "i32"], [""], ["s_addk_i32"]>;
}
let Flag = "difference_overflows" in
def : OfTwo<["subtract"], ["i32"], ["s_sub_*"]>;
let Flag = "shifted_sum_carries" in
def : Computes<["shift_left", "add"], "u32", ["u32", "*", "u32"], ["1", "2", "3", "4"], ["s_lshl*_add_u32"]>;

def : OfThree<["add", "add"], ["u32"], ["v_add3_*"]>;
def : OfThree<["bit_xor", "add"], ["u32"], ["v_xad_*"]>;
def : OfThree<["add", "shift_left"], ["u32"], ["v_add_lshl_*"]>;
def : OfThree<["shift_left", "add"], ["u32"], ["v_lshl_add_*"]>;
let Step = "shift_and_add" in {
  def : Computes<["shift_left", "add"], "u64", ["u64", "u32", "u64"], [""], ["v_lshl_add_u64"]>;
  let Predicates = [GFX940] in
  def : Computes<["shift_left_a_little", "add"], "u64", ["u64", "u32", "u64"], [""], ["v_lshl_add_u64"]>;
}

def : OfTwo<["multiply"], IntegerTypes, ["s_mul_*", "v_mul_*", "v_mul_lo_*"], ["v_pk_mul_lo_*"]>;
def : Computes<["multiply"], "i32", ["i16:i32", "i32"], [""], ["s_mulk_i32"]>;
def : Computes<["multiply", "high_dword"], "*32", ["*32:*64", "*32:*64"], ["i", "u"], ["s_mul_hi_*32", "v_mul_hi_*32"]>;
def : Computes<["multiply", "high_dword"], "*32", ["*24:*64", "*24:*64"], ["i", "u"], ["v_mul_hi_*32_*24"]>;

def : OfOne<["absolute"], ["i32"], ["s_abs_*"]>;
def : OfTwo<["subtract", "absolute"], ["i32"], ["s_absdiff_*"]>;

//===--- Least, greatest and median ---------------------------------------------------------===//

let Flag = "first_is_less" in
def : OfTwo<["least"], IntegerTypes, ["s_min_*", "v_min_*", "v_dual_min_*"], ["v_pk_min_*"]>;
let Flag = "first_is_greater" in
def : OfTwo<["greatest"], IntegerTypes, ["s_max_*", "v_max_*", "v_dual_max_*"], ["v_pk_max_*"]>;
let Flag = "first_is_not_less", Predicates = [AnyOf<[GFX940, GFX12]>] in
def : OfTwo<["greatest"], ["i32", "u32"], ["s_max_*"]>;
def : OfThree<["least", "least"], IntegerTypes, ["v_min3_*"], ["v_pk_min3_*"]>;
def : OfThree<["greatest", "greatest"], IntegerTypes, ["v_max3_*"], ["v_pk_max3_*"]>;
def : OfThree<["least", "greatest"], IntegerTypes, ["v_minmax_*"]>;
def : OfThree<["greatest", "least"], IntegerTypes, ["v_maxmin_*"]>;
def : OfThree<["median"], IntegerTypes, ["v_med3_*"]>;
// The sum saturates.
foreach pick = [["least", "min"], ["greatest", "max"]] in
  def : Computes<["add", "convert", pick[0]], "*", ["*:i64", "*", "*"], IntegerTypes, ["v_add_" # pick[1] # "_*"],
                 ["v_pk_add_" # pick[1] # "_*"]>;

//===--- Dot products, and sums of differences ----------------------------------------------===//

let Saturates = true in {
  foreach shape = [["2", "16"], ["4", "8"], ["8", "4"]] in {
    defvar factor = shape[0] # "x*" # shape[1] # ":*32";
    defvar types = "_*32_*" # shape[1];
    def : Computes<["dot", "add"], "*32", [factor, factor, "*32"], ["i", "u"],
                   ["v_dot" # shape[0] # types, "v_dot" # shape[0] # "c" # types]>;
  }
  def : Computes<["dot_by_signs", "add"], "i32", ["4xu8", "4xu8", "$neg_lo", "i32"], [""], ["v_dot4_i32_iu8"]>;
  def : Computes<["dot_by_signs", "add"], "i32", ["8xu4", "8xu4", "$neg_lo", "i32"], [""], ["v_dot8_i32_iu4"]>;

  def : OfThree<["distance", "add"], ["u32"], ["v_sad_*"]>;
  def : Computes<["distances", "add"], "u32", ["2xu16", "2xu16", "u32"], [""], ["v_sad_u16"]>;
  def : Computes<["distances", "add"], "u32", ["4xu8", "4xu8", "u32"], [""], ["v_sad_u8"]>;
  def : Computes<["distances", "shift_left", "add"], "u32", ["4xu8", "4xu8", "16", "u32"], [""], ["v_sad_hi_u8"]>;
  def : Computes<["masked_distances", "add"], "u32", ["4xu8", "4xu8", "u32"], [""], ["v_msad_u8"]>;
  def : Computes<["sliding_distances", "add"], "4xu16", ["8xu8", "4xu8", "4xu16"], [""], ["v_qsad_pk_u16_u8"]>;
  def : Computes<["sliding_masked_distances", "add"], "4x*", ["8xu8", "4xu8", "4x*"], ["u16", "u32"],
                 ["v_mqsad_pk_*_u8", "v_mqsad_*_u8"]>;
}
def : Computes<["average"], "4xu8", ["4xu8", "4xu8", "4xu8"], [""], ["v_lerp_u8"]>;

//===--- Logic and shifts -------------------------------------------------------------------===//

class OnBits<list<string> functions, int sources, list<string> mnemonics, list<string> packed = []>
    : Computes<functions, "u*", !listsplat("u*", sources), ["16", "32", "64"], mnemonics, packed>;

def : OnBits<["invert"], 1, ["s_not_b*", "v_not_b*"]>;
def : OnBits<["bit_and"], 2, ["s_and_b*", "v_and_b*", "v_dual_and_b*"]>;
def : OnBits<["bit_or"], 2, ["s_or_b*", "v_or_b*"]>;
def : OnBits<["bit_xor"], 2, ["s_xor_b*", "v_xor_b*"]>;
def : OnBits<["bit_and", "invert"], 2, ["s_nand_b*"]>;
def : OnBits<["bit_or", "invert"], 2, ["s_nor_b*"]>;
def : OnBits<["bit_xor", "invert"], 2, ["s_xnor_b*", "v_xnor_b*"]>;
def : OnBits<["and_not"], 2, ["s_andn2_b*"]>;
def : OnBits<["or_not"], 2, ["s_orn2_b*"]>;
def : OnBits<["bit_and", "bit_or"], 3, ["v_and_or_b*"]>;
def : OnBits<["bit_or", "bit_or"], 3, ["v_or3_b*"]>;
def : OnBits<["bit_xor", "bit_xor"], 3, ["v_xor3_b*"]>;
def : OnBits<["shift_left", "bit_or"], 3, ["v_lshl_or_b*"]>;
def : OnBits<["blend"], 3, ["v_bfi_b*"]>;
def : Computes<["truth_table"], "u*", ["u*", "u*", "u*", "$bitop3"], ["16", "32"], ["v_bitop3_b*"]>;
def : Computes<["truth_table"], "u32", ["u32", "u32", "0", "$src2"], [""], ["v_dual_bitop2_b32"]>;

foreach shift = [["shift_left", "lshl", "u", "b"], ["shift_right", "lshr", "u", "b"], ["shift_right", "ashr", "i", "i"]] in {
  defvar type = shift[2] # "*";
  defvar name = shift[1] # "_" # shift[3] # "*";
  defvar reversed = shift[1] # "rev_" # shift[3] # "*";
  def : Computes<[shift[0]], type, [type, "u32"], ["32", "64"], ["s_" # name, "v_" # name]>;
  let IsSwapped = true in {
    def : Computes<[shift[0]], type, ["u32", type], ["32", "64"], ["v_" # reversed, "v_dual_" # reversed]>;
    def : Computes<[shift[0]], type, ["u16", type], ["16"], ["v_" # reversed], ["v_pk_" # reversed]>;
  }
}
let Step = "shift_and_add", IsSwapped = true in
def : Computes<["shift_left"], "u64", ["u32", "u64"], [""], ["v_lshlrev_b64"]>;

def : Computes<["funnel_bits"], "u32", ["u32", "u32", "u16:u32"], [""], ["v_alignbit_b32"]>;
def : Computes<["funnel_bytes"], "u32", ["u32", "u32", "u16:u32"], [""], ["v_alignbyte_b32"]>;
def : OnBits<["permute_bytes"], 3, ["v_perm_b*"]>;
def : OnBits<["next_random"], 1, ["v_prng_b*"]>;

//===--- Bit fields and counts --------------------------------------------------------------===//

def : Computes<["extract"], "*", ["*", "u32", "u32"], ["i32", "u32"], ["v_bfe_*"]>;
def : Computes<["extract_as_described"], "*", ["*", "u32"], IntegerTypes, ["s_bfe_*"]>;
def : Computes<["field_mask"], "u*", ["u32", "u32"], ["32", "64"], ["s_bfm_b*", "v_bfm_b*"]>;
def : Computes<["clear_bit"], "u*", ["u32", "u*"], ["32", "64"], ["s_bitset0_b*"]>;
def : Computes<["set_bit"], "u*", ["u32", "u*"], ["32", "64"], ["s_bitset1_b*"]>;
def : OnBits<["reverse"], 1, ["s_brev_b*", "v_bfrev_b*"]>;
def : OnBits<["whole_quads"], 1, ["s_wqm_b*"]>;
def : OnBits<["quad_mask"], 1, ["s_quadmask_b*"]>;
def : Computes<["double_bits"], "u64", ["u32"], [""], ["s_bitreplicate_b64_b32"]>;

class CountsBits<list<string> functions, list<string> mnemonics, string source = "u*">
    : Computes<functions, "u32", [source], ["32", "64"], mnemonics>;

def : CountsBits<["count_ones"], ["s_bcnt1_i32_b*"]>;
def : CountsBits<["invert", "count_ones"], ["s_bcnt0_i32_b*"]>;
def : CountsBits<["trailing_zeros"], ["s_ff1_i32_b*", "v_ffbl_b*"]>;
def : CountsBits<["invert", "trailing_zeros"], ["s_ff0_i32_b*"]>;
def : CountsBits<["leading_zeros"], ["s_flbit_i32_b*", "v_ffbh_u*"]>;
def : CountsBits<["leading_signs"], ["s_flbit_i*", "s_flbit_i32_i*", "v_ffbh_i*"], "i*">;
def : OnBits<["count_ones", "add"], 2, ["v_bcnt_u32_b*"]>;
def : Computes<["count_below_lane", "add"], "u32", ["u32", "lane", "0", "u32"], [""], ["v_mbcnt_lo_u32_b32"]>;
def : Computes<["count_below_lane", "add"], "u32", ["u32", "lane", "32", "u32"], [""], ["v_mbcnt_hi_u32_b32"]>;

//===--- Compares ---------------------------------------------------------------------------===//

class Compares<list<string> functions, string condition, list<string> types>
    : Computes<functions, "bool", ["*", "*"], types,
               !foreach(prefix, ["s_cmp_", "v_cmp_", "v_cmpx_", "v_cmps_", "v_cmpsx_"], prefix # condition # "_*")>;

defvar Orders = [["less", "lt"], ["less_or_equal", "le"], ["equal", "eq"], ["greater", "gt"], ["greater_or_equal", "ge"]];
foreach order = Orders # [["unequal", "lg"]] in {
  def : Compares<[order[0]], order[1], IntegerTypes>;
  def : Computes<[order[0]], "bool", ["*32", "*16:*32"], ["i", "u"], ["s_cmpk_" # order[1] # "_*32"]>;
}
def : Compares<["unequal"], "ne", IntegerTypes>;
def : Compares<["never"], "f", IntegerTypes>;
def : Compares<["never", "invert"], "t", IntegerTypes>;
def : Computes<["bit_is_set"], "bool", ["u*", "u32"], ["32", "64"], ["s_bitcmp1_b*"]>;
def : Computes<["bit_is_set", "invert"], "bool", ["u*", "u32"], ["32", "64"], ["s_bitcmp0_b*"]>;

//===--- Moves ------------------------------------------------------------------------------===//

def : OnBits<["move"], 1, ["s_mov_b*", "v_mov_b*", "v_dual_mov_b*", "v_accvgpr_read_b*", "v_accvgpr_write_b*",
                           "v_accvgpr_mov_b*"]>;
def : Computes<["move"], "i32", ["i16:i32"], [""], ["s_movk_i32", "s_sext_i32_i16", "v_cvt_i32_i16"]>;
def : Computes<["move"], "i32", ["i8:i32"], [""], ["s_sext_i32_i8"]>;
def : Computes<["move"], "u32", ["u16:u32"], [""], ["v_cvt_u32_u16"]>;
def : Computes<["pair_of_firsts"], "2xu32", ["2xu32", "2xu32"], [""], ["v_pk_mov_b32"]>;
foreach halves = [["ll", "0", "0"], ["lh", "0", "1"], ["hl", "1", "0"], ["hh", "1", "1"]] in
  def : Computes<["pair"], "2xu16", ["u16." # halves[1], "u16." # halves[2]], [halves[0]], ["s_pack_*_b32_b16"]>;

def : Computes<["choose"], "u*", ["u*", "u*", "bool"], ["32", "64"], ["s_cselect_b*", "s_cmov_b*"]>;
def : Computes<["choose"], "i32", ["i16:i32", "i32", "bool"], [""], ["s_cmovk_i32"]>;
let IsSwapped = true in
def : Computes<["choose"], "u*", ["u*", "u*", "bool"], ["16", "32"], ["v_cndmask_b*", "v_dual_cndmask_b*"]>;

let Relative = ["src0"] in
def : OnBits<["move"], 1, ["s_movrels_b*", "v_movrels_b*"]>;
let Relative = ["sdst", "vdst"] in
def : OnBits<["move"], 1, ["s_movreld_b*", "v_movreld_b*"]>;
let Relative = ["src0", "sdst", "vdst"] in {
  def : OnBits<["move"], 1, ["v_movrelsd_b*"]>;
  let HasTwoOffsets = true in
  def : OnBits<["move"], 1, ["s_movrelsd_2_b*", "v_movrelsd_2_b*"]>;
}

class Exchanges<list<string> mnemonics> : Meaning<"exchange", mnemonics, ["16", "32"]> { string Result = "u*"; }
def : Exchanges<["v_swap_b*"]>;
let Relative = ["src0", "vdst"], HasTwoOffsets = true in
def : Exchanges<["v_swaprel_b*"]>;

//===--- Across lanes -----------------------------------------------------------------------===//

def : Meaning<"read_lane", ["v_readlane_b32"]>;
def : Meaning<"read_first_lane", ["v_readfirstlane_b32"]>;
def : Meaning<"write_lane", ["v_writelane_b32"]>;
def : Meaning<"exchange_halves", ["v_permlane64_b32"]>;
def : Meaning<"permute_rows", ["v_permlane16_b32", "v_permlane16_var_b32"]> { int Distance = 0; }
def : Meaning<"permute_rows", ["v_permlanex16_b32", "v_permlanex16_var_b32"]> { int Distance = 16; }
def : Meaning<"exchange_rows", ["v_permlane16_swap_b32"]> { int Distance = 16; }
def : Meaning<"exchange_rows", ["v_permlane32_swap_b32"]> { int Distance = 32; }
def : Meaning<"permute_groups", ["v_permlane_*_b32"], ["bcast", "up", "down", "xor"]> { string Way = "*"; }
def : Computes<["lane_in_group", "shift_left"], "u32", ["u32", "u32", "lane", "2"], [""], ["v_permlane_idx_gen_b32"]>;
def : Meaning<"swizzle", ["ds_swizzle_b32"]>;
def : Meaning<"scatter_lanes", ["ds_permute_b32"]>;
def : Meaning<"gather_lanes", ["ds_bpermute_b32"]> { bit FetchesInactive = false; }
def : Meaning<"gather_lanes", ["ds_bpermute_fi_b32"]> { bit FetchesInactive = true; }
