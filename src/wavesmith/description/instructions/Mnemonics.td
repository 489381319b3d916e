// What generations renamed, and the other spellings that the assembler accepts.
// Operations go by the name they had in gfx9, or when they first appeared.

class Replace<string old, string new> : Rename<old, new> { let KeepsOldName = false; }

multiclass Renames<list<string> prefixes, list<list<string>> pairs> {
  foreach prefix = prefixes in
    foreach pair = pairs in
      def : Rename<prefix # pair[0], prefix # pair[1]>;
}

// `min` and `max` that return the number when one source is NaN are marked `num` from gfx12 on.
multiclass MarkNum<list<string> stems, list<string> types> {
  foreach stem = stems in
    foreach type = types in
      def : Rename<stem # "_" # type, stem # "_num_" # type>;
}

defvar VectorMemory = ["buffer_", "flat_", "global_", "scratch_"];
defvar Atomics = ["buffer_atomic_", "flat_atomic_", "global_atomic_"];

//===--- gfx6 to gfx8 -----------------------------------------------------------------------===//

foreach stem = ["v_add", "v_sub", "v_subrev"] in {
  let Predicates = [Before<GFX8>] in {
    def : Replace<stem # "_co_u32", stem # "_i32">;
    def : MnemonicAlias<stem # "_co_u32", stem # "_i32"> { let OnlySuffix = "_e64"; }
  }
  let Predicates = [Between<GFX8, GFX9>] in def : Replace<stem # "_co_u32", stem # "_u32">;
}

let Predicates = [Before<GFX9>] in {
  foreach stem = ["v_addc", "v_subb", "v_subbrev"] in
    def : Replace<stem # "_co_u32", stem # "_u32">;

  // gfx9 gave these names to new opcodes that keep the other half of their result.
  foreach pair = [["mad", "f16"], ["mad", "u16"], ["mad", "i16"], ["fma", "f16"], ["div_fixup", "f16"],
                  ["interp_p2", "f16"]] in
    def : Replace<"v_" # pair[0] # "_legacy_" # pair[1], "v_" # pair[0] # "_" # pair[1]>;
}

let Predicates = [Between<GFX8, GFX10>] in
def : MnemonicAlias<"v_mul_lo_i32", "v_mul_lo_u32">;

//===--- gfx908 to gfx950 -------------------------------------------------------------------===//

def : MnemonicAlias<"v_accvgpr_read", "v_accvgpr_read_b32">;
def : MnemonicAlias<"v_accvgpr_write", "v_accvgpr_write_b32">;

//===--- gfx10 ------------------------------------------------------------------------------===//

let Predicates = [GFX10] in {
  def : Replace<"v_addc_co_u32", "v_add_co_ci_u32">;
  def : Replace<"v_subb_co_u32", "v_sub_co_ci_u32">;
  def : Replace<"v_subbrev_co_u32", "v_subrev_co_ci_u32">;
  def : Replace<"v_subrev_u32", "v_subrev_nc_u32">;
  foreach stem = ["v_add", "v_sub"] in
    foreach type = ["u32", "i32", "u16", "i16"] in
      def : Replace<stem # "_" # type, stem # "_nc_" # type>;
}

//===--- gfx11 ------------------------------------------------------------------------------===//

let Predicates = [GFX11] in {
  foreach type = ["b32", "b64"] in {
    foreach stem = ["and", "or"] in
      defm : Renames<["s_" # stem], [["n2_" # type, "_not1_" # type],
                                     ["n1_saveexec_" # type, "_not0_saveexec_" # type],
                                     ["n2_saveexec_" # type, "_not1_saveexec_" # type]]>;
    def : Rename<"s_andn1_wrexec_" # type, "s_and_not0_wrexec_" # type>;
    def : Rename<"s_andn2_wrexec_" # type, "s_and_not1_wrexec_" # type>;
    def : Rename<"s_ff1_i32_" # type, "s_ctz_i32_" # type>;
  }
  defm : Renames<["s_"], [["flbit_i32_b32", "clz_i32_u32"], ["flbit_i32_b64", "clz_i32_u64"],
                          ["flbit_i32", "cls_i32"], ["flbit_i32_i64", "cls_i32_i64"],
                          ["inst_prefetch", "set_inst_prefetch_distance"]]>;

  defm : Renames<["v_"], [
    ["cvt_rpi_i32_f32", "cvt_nearest_i32_f32"], ["cvt_flr_i32_f32", "cvt_floor_i32_f32"],
    ["ffbh_u32", "clz_i32_u32"], ["ffbl_b32", "ctz_i32_b32"], ["ffbh_i32", "cls_i32"],
    ["mul_legacy_f32", "mul_dx9_zero_f32"], ["fmac_legacy_f32", "fmac_dx9_zero_f32"],
    ["fma_legacy_f32", "fma_dx9_zero_f32"], ["dot2c_f32_f16", "dot2acc_f32_f16"],
    ["cvt_pkrtz_f16_f32", "cvt_pk_rtz_f16_f32"],
    ["cvt_pknorm_i16_f32", "cvt_pk_norm_i16_f32"], ["cvt_pknorm_u16_f32", "cvt_pk_norm_u16_f32"],
    ["cvt_pknorm_i16_f16", "cvt_pk_norm_i16_f16"], ["cvt_pknorm_u16_f16", "cvt_pk_norm_u16_f16"]]>;
  foreach stem = ["v_cmp", "v_cmpx"] in {
    foreach type = ["f16", "f32", "f64"] in
      def : Rename<stem # "_tru_" # type, stem # "_t_" # type>;
    foreach type = ["i32", "u32", "i64", "u64"] in
      def : MnemonicAlias<stem # "_tru_" # type, stem # "_t_" # type>;
  }
  def : MnemonicAlias<"v_xor_add_u32", "v_xad_u32">;
  def : MnemonicAlias<"v_dot4_i32_i8", "v_dot4_i32_iu8">;
  def : MnemonicAlias<"v_dot8_i32_i4", "v_dot8_i32_iu4">;
  def : MnemonicAlias<"v_interp_p2_new_f32", "v_interp_p2_f32">;

  // Memory instructions give their size in bits.
  defm : Renames<["s_load_", "s_buffer_load_"], [["dword", "b32"], ["dwordx2", "b64"], ["dwordx3", "b96"],
                                                 ["dwordx4", "b128"], ["dwordx8", "b256"], ["dwordx16", "b512"]]>;
  foreach access = ["load_", "store_"] in {
    defm : Renames<!foreach(space, VectorMemory, space # access),
                   [["dword", "b32"], ["dwordx2", "b64"], ["dwordx3", "b96"], ["dwordx4", "b128"]]>;
    defm : Renames<["buffer_" # access, "tbuffer_" # access],
                   !foreach(channels, ["x", "xy", "xyz", "xyzw"],
                            ["format_d16_" # channels, "d16_format_" # channels])>;
    def : Rename<"buffer_" # access # "format_d16_hi_x", "buffer_" # access # "d16_hi_format_x">;
    def : Rename<"global_" # access # "dword_addtid", "global_" # access # "addtid_b32">;
  }
  defm : Renames<VectorMemory, [
    ["load_ubyte", "load_u8"], ["load_sbyte", "load_i8"], ["load_ushort", "load_u16"], ["load_sshort", "load_i16"],
    ["load_ubyte_d16", "load_d16_u8"], ["load_ubyte_d16_hi", "load_d16_hi_u8"],
    ["load_sbyte_d16", "load_d16_i8"], ["load_sbyte_d16_hi", "load_d16_hi_i8"],
    ["load_short_d16", "load_d16_b16"], ["load_short_d16_hi", "load_d16_hi_b16"],
    ["store_byte", "store_b8"], ["store_byte_d16_hi", "store_d16_hi_b8"],
    ["store_short", "store_b16"], ["store_short_d16_hi", "store_d16_hi_b16"]]>;
  foreach pair = [["swap", "swap_b"], ["cmpswap", "cmpswap_b"], ["add", "add_u"], ["sub", "sub_u"],
                  ["smin", "min_i"], ["umin", "min_u"], ["smax", "max_i"], ["umax", "max_u"], ["and", "and_b"],
                  ["or", "or_b"], ["xor", "xor_b"], ["inc", "inc_u"], ["dec", "dec_u"]] in
    defm : Renames<Atomics, [[pair[0], pair[1] # "32"], [pair[0] # "_x2", pair[1] # "64"]]>;
  defm : Renames<Atomics, [["fcmpswap", "cmpswap_f32"], ["fmin", "min_f32"], ["fmax", "max_f32"]]>;
  defm : Renames<["buffer_atomic_", "global_atomic_"], [["csub", "csub_u32"]]>;
  def : Replace<"flat_atomic_csub", "flat_atomic_csub_u32">;

  foreach what = ["b8", "b16", "b32", "b64", "b96", "b128", "b8_d16_hi", "b16_d16_hi", "addtid_b32"] in
    def : Rename<"ds_write_" # what, "ds_store_" # what>;
  foreach what = ["i8", "u8", "i16", "u16", "b32", "b64", "b96", "b128", "addtid_b32", "u8_d16", "u8_d16_hi",
                  "i8_d16", "i8_d16_hi", "u16_d16", "u16_d16_hi"] in
    def : Rename<"ds_read_" # what, "ds_load_" # what>;
  foreach type = ["_b32", "_b64"] in {
    def : Rename<"ds_wrxchg_rtn" # type, "ds_storexchg_rtn" # type>;
    foreach pair = [["2", "_2addr"], ["2st64", "_2addr_stride64"]] in {
      def : Rename<"ds_read" # pair[0] # type, "ds_load" # pair[1] # type>;
      def : Rename<"ds_write" # pair[0] # type, "ds_store" # pair[1] # type>;
      def : Rename<"ds_wrxchg" # pair[0] # "_rtn" # type, "ds_storexchg" # pair[1] # "_rtn" # type>;
    }
  }
}

//===--- gfx12 ------------------------------------------------------------------------------===//

let Predicates = [GFX12] in {
  defm : Renames<["s_"], [["add_u32", "add_co_u32"], ["sub_u32", "sub_co_u32"], ["add_i32", "add_co_i32"],
                          ["sub_i32", "sub_co_i32"], ["addc_u32", "add_co_ci_u32"], ["subb_u32", "sub_co_ci_u32"],
                          ["addk_i32", "addk_co_i32"], ["add_u64", "add_nc_u64"], ["sub_u64", "sub_nc_u64"],
                          ["waitcnt_depctr", "wait_alu"]]>;
  defm : Renames<["v_mad_"], [["u64_u32", "co_u64_u32"], ["i64_i32", "co_i64_i32"]]>;

  defm : MarkNum<["s_min", "s_max", "v_min3", "v_max3", "v_med3", "v_minmax", "v_maxmin"], ["f16", "f32"]>;
  defm : MarkNum<["v_min", "v_max"], ["f16", "f32", "f64"]>;
  defm : MarkNum<["v_pk_min", "v_pk_max"], ["f16"]>;
  def : Replace<"v_dual_min_f32", "v_dual_min_num_f32">;
  def : Replace<"v_dual_max_f32", "v_dual_max_num_f32">;
  defm : MarkNum<["ds_min", "ds_max"], ["f32", "f64", "rtn_f32", "rtn_f64"]>;
  defm : Renames<Atomics, [["fmin", "min_num_f32"], ["fmax", "max_num_f32"], ["min_f64", "min_num_f64"],
                           ["max_f64", "max_num_f64"], ["csub", "sub_clamp_u32"]]>;

  defm : Renames<["image_atomic_"], [["add", "add_uint"], ["sub", "sub_uint"], ["smin", "min_int"],
                                     ["umin", "min_uint"], ["smax", "max_int"], ["umax", "max_uint"],
                                     ["inc", "inc_uint"], ["dec", "dec_uint"], ["fmin", "min_flt"],
                                     ["fmax", "max_flt"]]>;
  foreach stem = ["image_atomic_min", "image_atomic_max"] in
    def : MnemonicAlias<stem # "_num_flt", stem # "_flt">;
  foreach kind = ["bvh", "bvh64", "bvh8", "bvh_dual"] in
    def : MnemonicAlias<kind # "_intersect_ray", "image_" # kind # "_intersect_ray">;

  def : Rename<"exp", "export">;
  def : Rename<"lds_param_load", "ds_param_load">;
  def : Rename<"lds_direct_load", "ds_direct_load">;
  def : Rename<"ds_bvh_stack_rtn_b32", "ds_bvh_stack_push4_pop1_rtn_b32">;
  foreach type = ["u32", "u64", "rtn_u32", "rtn_u64"] in
    def : MnemonicAlias<"ds_subrev_" # type, "ds_rsub_" # type>;
}

let Predicates = [GFX1250] in {
  defm : Renames<["s_"], [["getpc_b64", "get_pc_i64"], ["setpc_b64", "set_pc_i64"], ["swappc_b64", "swap_pc_i64"],
                          ["rfe_b64", "rfe_i64"], ["call_b64", "call_i64"]]>;
  defm : Renames<["global_load_"], [["tr_b64", "tr8_b64"], ["tr_b128", "tr16_b128"]]>;
  def : MnemonicAlias<"ds_load_tr_b64", "ds_load_tr8_b64">;
  def : MnemonicAlias<"ds_load_tr_b128", "ds_load_tr16_b128">;
}
