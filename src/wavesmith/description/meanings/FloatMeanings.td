// The meanings of floating-point arithmetic and conversions, scalar and vector alike.

defvar FloatTypes = ["f16", "bf16", "f32", "f64"];

//===--- Adding and multiplying -------------------------------------------------------------===//

def : OfTwo<["float_add"], FloatTypes, ["s_add_*", "v_add_*", "v_dual_add_*"], ["v_pk_add_*"]>;
def : OfTwo<["float_subtract"], FloatTypes, ["s_sub_*", "v_sub_*", "v_subrev_*", "v_dual_sub_*"]>;
let IsSwapped = true in
def : OfTwo<["float_subtract"], FloatTypes, ["v_dual_subrev_*"]>;
def : OfTwo<["float_multiply"], FloatTypes, ["s_mul_*", "v_mul_*", "v_dual_mul_*"], ["v_pk_mul_*"]>;
def : OfTwo<["legacy_multiply"], ["f32"], ["v_mul_legacy_*", "v_dual_mul_dx9_zero_*"]>;
def : OfThree<["lighting_multiply"], ["f32"], ["v_mullit_*"]>;
def : Computes<["scale"], "*", ["*", "i32"], ["f32", "f64"], ["v_ldexp_*"]>;
def : Computes<["scale"], "f16", ["f16", "i16"], [""], ["v_ldexp_f16"]>;

def : OfThree<["fused_multiply_add"], FloatTypes,
              ["v_fma_*", "v_fmac_*", "v_fmaak_*", "v_fmamk_*", "s_fmac_*", "s_fmaak_*", "s_fmamk_*",
               "v_dual_fma_*", "v_dual_fmac_*", "v_dual_fmaak_*", "v_dual_fmamk_*"],
              ["v_pk_fma_*", "v_pk_fmac_*"]>;
def : OfThree<["fused_multiply_add"], ["f16"], ["v_fma_legacy_*"]>;

defvar Unfused = ["float_multiply", "flush", "float_add"];
let Denormals = "flushed" in {
  def : OfThree<Unfused, ["f16"], ["v_mad_legacy_*"]>;
  let KeepsOtherHalf = true in
  def : OfThree<Unfused, ["f16", "f32"], ["v_mad_*", "v_mac_*", "v_madak_*", "v_madmk_*"]>;
  def : OfThree<["legacy_multiply", "flush", "float_add"], ["f32"], ["v_mad_legacy_*", "v_mac_legacy_*"]>;
  def : OfThree<["legacy_fused_multiply_add"], ["f32"], ["v_fma_legacy_*", "v_fmac_legacy_*"]>;
}

// A 16-bit result is rounded to a float first.
multiclass MixedMeanings<list<string> functions, string prefix, string half, string whole> {
  defvar sources = !listsplat(half # "?", 3);
  def : Computes<functions, "f32", sources, [""], [prefix # "_" # whole]>;
  def : Computes<functions # ["convert"], half # ".0", sources, [""], [prefix # "lo_" # half]>;
  def : Computes<functions # ["convert"], half # ".1", sources, [""], [prefix # "hi_" # half]>;
}
defm : MixedMeanings<["fused_multiply_add"], "v_fma_mix", "f16", "f32">;
defm : MixedMeanings<["fused_multiply_add"], "v_fma_mix", "bf16", "f32_bf16">;
let Denormals = "flushed_in_f32" in
defm : MixedMeanings<Unfused, "v_mad_mix", "f16", "f32">;

let Rounding = ToNearest, Denormals = "kept" in {
  def : Computes<["float_dot", "convert"], "f32", ["2x*", "2x*", "f32"], ["f16", "bf16"],
                 ["v_dot2_f32_*", "v_dot2c_f32_*", "v_dual_dot2acc_f32_*"]>;
  def : Computes<["float_dot", "convert"], "*", ["2x*", "2x*", "*"], ["f16", "bf16"], ["v_dot2_*_*"]>;
  foreach first = ["fp8", "bf8"] in
    def : Computes<["float_dot", "convert"], "f32", ["4x" # first, "4x*", "f32"], ["fp8", "bf8"],
                   ["v_dot4_f32_" # first # "_*"]>;
}

//===--- Least, greatest and median ---------------------------------------------------------===//

let Denormals = "selected" in {
  foreach way = [["min", "least_number", "minimum", "max", "greatest_number", "maximum"],
                 ["max", "greatest_number", "maximum", "min", "least_number", "minimum"]] in {
    defvar short = way[0];
    defvar long = way[2];
    def : OfTwo<[way[1]], FloatTypes,
                ["s_" # short # "_*", "v_" # short # "_*", "v_dual_" # short # "_*", "v_dual_" # short # "_num_*"],
                ["v_pk_" # short # "_*", "v_pk_" # short # "_num_*"]>;
    def : OfThree<[way[1], way[1]], FloatTypes, ["v_" # short # "3_*"], ["v_pk_" # short # "3_num_*"]>;
    def : OfThree<[way[1], way[4]], FloatTypes, ["v_" # short # way[3] # "_*"]>;
    def : OfTwo<[long], FloatTypes, ["s_" # long # "_*", "v_" # long # "_*"], ["v_pk_" # long # "_*"]>;
    def : OfThree<[long, long], FloatTypes, ["v_" # long # "3_*"], ["v_pk_" # long # "3_*"]>;
    def : OfThree<[long, way[5]], FloatTypes, ["v_" # long # way[5] # "_*"]>;
  }
  def : OfThree<["median_number"], FloatTypes, ["v_med3_*"]>;
  def : OfTwo<["legacy_least"], ["f32"], ["v_min_legacy_*"]>;
  def : OfTwo<["legacy_greatest"], ["f32"], ["v_max_legacy_*"]>;
}

//===--- Compares ---------------------------------------------------------------------------===//

foreach order = Orders # [["less_or_greater", "lg"]] in {
  def : Compares<[order[0]], order[1], FloatTypes>;
  def : Compares<[order[0], "invert"], "n" # order[1], FloatTypes>;
}
def : Compares<["ordered"], "o", FloatTypes>;
def : Compares<["ordered", "invert"], "u", FloatTypes>;
def : Compares<["never"], "f", FloatTypes>;
def : Compares<["never", "invert"], "tru", FloatTypes>;
let Denormals = "kept" in {
  def : Computes<["is_of_class"], "bool", ["*", "u32"], ["f32", "f64"], ["v_cmp_class_*", "v_cmpx_class_*"]>;
  def : Computes<["is_of_class"], "bool", ["*", "u16"], ["f16"], ["v_cmp_class_*", "v_cmpx_class_*"]>;
}

//===--- Rounding, and the parts of a number ------------------------------------------------===//

def : OfOne<["truncate"], FloatTypes, ["s_trunc_*", "v_trunc_*"]>;
def : OfOne<["floor"], FloatTypes, ["s_floor_*", "v_floor_*"]>;
def : OfOne<["ceiling"], FloatTypes, ["s_ceil_*", "v_ceil_*"]>;
def : OfOne<["nearest_whole"], FloatTypes, ["s_rndne_*", "v_rndne_*"]>;
def : OfOne<["fraction"], FloatTypes, ["v_fract_*"]>;
def : OfOne<["mantissa"], FloatTypes, ["v_frexp_mant_*"]>;
def : Computes<["exponent"], "i32", ["*"], ["f32", "f64"], ["v_frexp_exp_i32_*"]>;
def : Computes<["exponent"], "i16", ["*"], ["f16"], ["v_frexp_exp_i16_*"]>;

//===--- Transcendental functions, division and cube maps -----------------------------------===//

let Denormals = "flushed_in_f32" in {
  def : OfOne<["reciprocal"], FloatTypes, ["v_rcp_*", "v_rcp_iflag_*", "v_s_rcp_*"]>;
  def : OfOne<["square_root"], FloatTypes, ["v_sqrt_*", "v_s_sqrt_*"]>;
  def : OfOne<["reciprocal_square_root"], FloatTypes, ["v_rsq_*", "v_s_rsq_*"]>;
  def : OfOne<["power_of_two"], FloatTypes, ["v_exp_*", "v_exp_legacy_*", "v_s_exp_*"]>;
  def : OfOne<["logarithm"], FloatTypes, ["v_log_*", "v_log_legacy_*", "v_s_log_*"]>;
  def : OfOne<["logarithm", "infinity_to_largest"], FloatTypes, ["v_log_clamp_*"]>;
  def : OfOne<["reciprocal", "infinity_to_largest"], FloatTypes, ["v_rcp_clamp_*"]>;
  def : OfOne<["reciprocal_square_root", "infinity_to_largest"], FloatTypes, ["v_rsq_clamp_*"]>;
  def : OfOne<["reciprocal", "infinity_to_zero"], FloatTypes, ["v_rcp_legacy_*"]>;
  def : OfOne<["reciprocal_square_root", "infinity_to_zero"], FloatTypes, ["v_rsq_legacy_*"]>;

  def : OfThree<["cube_face"], ["f32"], ["v_cubeid_*"]>;
  def : OfThree<["cube_s"], ["f32"], ["v_cubesc_*"]>;
  def : OfThree<["cube_t"], ["f32"], ["v_cubetc_*"]>;
  def : OfThree<["cube_major_axis"], ["f32"], ["v_cubema_*"]>;
}
def : OfOne<["sine"], FloatTypes, ["v_sin_*"]>;
def : OfOne<["cosine"], FloatTypes, ["v_cos_*"]>;
def : OfOne<["hyperbolic_tangent"], FloatTypes, ["v_tanh_*"]>;
def : Computes<["segment_of_two_over_pi"], "f64", ["f64", "u32"], [""], ["v_trig_preop_f64"]>;

let Flag = "quotient_is_scaled" in
def : OfThree<["division_scale"], FloatTypes, ["v_div_scale_*"]>;
let Denormals = "kept_on_input" in
def : Computes<["division_multiply_add"], "*", ["*", "*", "*", "bool"], FloatTypes, ["v_div_fmas_*"]>;
def : OfThree<["division_fix_up"], FloatTypes, ["v_div_fixup_*", "v_div_fixup_legacy_*"]>;

//===--- Conversions ------------------------------------------------------------------------===//

def : Computes<["convert"], "*", ["f32"], ["f16", "f64", "i32", "u32"], ["v_cvt_*_f32", "s_cvt_*_f32"]>;
def : Computes<["convert"], "*", ["f64"], ["f32", "i32", "u32"], ["v_cvt_*_f64"]>;
def : Computes<["convert"], "*", ["f16"], ["i16", "u16"], ["v_cvt_*_f16"]>;
def : Computes<["convert"], "f32", ["*"], ["i32", "u32", "f16", "bf16", "fp8", "bf8"], ["v_cvt_f32_*", "s_cvt_f32_*"]>;
def : Computes<["convert"], "f64", ["*"], ["i32", "u32"], ["v_cvt_f64_*"]>;
def : Computes<["convert"], "f16", ["*"], ["i16", "u16", "fp8", "bf8"], ["v_cvt_f16_*"]>;
def : Computes<["convert"], "f32", ["f16.1"], [""], ["s_cvt_hi_f32_f16"]>;
def : Computes<["convert"], "f32", ["u8.*"], ["0", "1", "2", "3"], ["v_cvt_f32_ubyte*"]>;
def : Computes<["sixteenths"], "f32", ["i4"], [""], ["v_cvt_off_f32_i4"]>;
def : Computes<["floor", "convert"], "i32", ["f32"], [""], ["v_cvt_flr_i32_f32"]>;
def : Computes<["nearest_upward", "convert"], "i32", ["f32"], [""], ["v_cvt_rpi_i32_f32"]>;
def : Computes<["normalize"], "*", ["f16"], ["i16", "u16"], ["v_cvt_norm_*_f16"]>;

//===--- Packing ----------------------------------------------------------------------------===//

def : Computes<["pair"], "2xf16", ["f16", "f16"], [""], ["v_pack_b32_f16"]>;
def : Computes<["pair", "convert"], "2x*16", ["*32", "*32"], ["i", "u"], ["v_cvt_pk_*16_*32"]>;
def : Computes<["pair", "shift_right", "convert"], "2x*", ["i32", "i32", "u32"], ["i8", "u8"], ["v_ashr_pk_*_i32"]>;
def : Computes<["convert"], "2xu8", ["2xi16"], [""], ["v_sat_pk_u8_i16"]>;
def : Computes<["convert"], "4x*4", ["4x*8"], ["i", "u"], ["v_sat_pk4_*4_*8"]>;
def : Computes<["insert_as_byte"], "u32", ["f32", "u32", "u32"], [""], ["v_cvt_pk_u8_f32", "v_cvt_pkaccum_u8_f32"]>;
foreach from = ["f16", "f32"] in
  def : Computes<["pair", "normalize"], "2x*", [from, from], ["i16", "u16"], ["v_cvt_pknorm_*_" # from]>;
def : Computes<["pair", "convert"], "2x*", ["f32", "f32"], ["i16", "u16", "f16"], ["v_cvt_pk_*_f32"]>;
let Rounding = TowardZero in
def : Computes<["pair", "convert"], "2xf16", ["f32", "f32"], [""], ["v_cvt_pkrtz_f16_f32", "s_cvt_pk_rtz_f16_f32"]>;

//===--- 8-, 6- and 4-bit floats ------------------------------------------------------------===//

defvar ByteFloats = ["fp8", "bf8"];

let Rounding = ToNearest in {
  def : Computes<["pair", "convert"], "2x*", ["f32", "f32"], ByteFloats # ["bf16"], ["v_cvt_pk_*_f32"]>;
  def : Computes<["convert"], "2x*", ["2xf16"], ByteFloats, ["v_cvt_pk_*_f16"]>;
  def : Computes<["convert_stochastically"], "*", ["f32", "u32"], ByteFloats, ["v_cvt_sr_*_f32"]>;
  foreach wide = ["f16", "f32"] in {
    def : Computes<["convert"], "2x" # wide, ["2x*"], ByteFloats, ["v_cvt_pk_" # wide # "_*"]>;
    def : Computes<["times_scale", "convert"], wide, ["*", "u32"], ByteFloats, ["v_cvt_scalef32_" # wide # "_*"]>;
  }

  def : Computes<["pair", "over_scale", "convert"], "2x*", ["f32", "f32", "u32"], ByteFloats # ["fp4"],
                 ["v_cvt_scalef32_pk_*_f32"]>;
  def : Computes<["interleave", "over_scale", "convert"], "32x*", ["16xf32", "16xf32", "u32"], ["fp6", "bf6"],
                 ["v_cvt_scalef32_2xpk16_*_f32"]>;
}

multiclass ScaledConversions<string count, string tag, list<string> types, list<string> narrowed, bit widens> {
  let Rounding = ToNearest in {
    foreach wide = narrowed in
      def : Computes<["over_scale", "convert"], count # "x*", [count # "x" # wide, "u32"], types,
                     ["v_cvt_scalef32_" # tag # "_*_" # wide]>;
    foreach wide = !if(widens, ["f16", "bf16", "f32"], []<string>) in
      def : Computes<["times_scale", "convert"], count # "x" # wide, [count # "x*", "u32"], types,
                     ["v_cvt_scalef32_" # tag # "_" # wide # "_*"]>;
  }
}
defm : ScaledConversions<"2", "pk", ByteFloats # ["fp4"], ["f16", "bf16"], true>;
defm : ScaledConversions<"8", "pk8", ByteFloats # ["fp4"], ["f16", "bf16", "f32"], false>;
defm : ScaledConversions<"16", "pk16", ["fp6", "bf6"], ["f16", "bf16", "f32"], false>;
defm : ScaledConversions<"32", "pk32", ["fp6", "bf6"], ["f16", "bf16"], true>;
