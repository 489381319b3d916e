// Rules that replace generic instructions by cheaper ones, and the three combiners that apply them.

//===--- Vocabulary -------------------------------------------------------------------------===//

def defs;
def match;
def apply;
def root;
// `(wip_match_opcode G_A, G_B):$root` matches either, whatever its operands.
def wip_match_opcode;
// `(GIReplaceReg $root, $other)`, where the other may be a number.
def GIReplaceReg;
defvar COPY = GIReplaceReg;

// A value that a helper in `match` finds, for `apply` to use.
class GIDefMatchData<string what = ""> { string What = what; }

// `method(combiner, operands...)`, a function that compiler/ registers with `@helper`.
// In `match` it must give true; or, if its last operand is match data, that data and not None.
// In `apply` it gives what replaces the root.
class Helper<string method> { string Method = method; }
def HasOneUse : Helper<"has_one_use">;
def InVGPR : Helper<"is_in_vector">;

// As an instruction's last operand in `match`: the flags that it must have.
def MIFlags;
class MIFlag<string name> { string Name = name; }
def FmContract : MIFlag<"contract">;
def FmAfn : MIFlag<"afn">;
def FmNsz : MIFlag<"nsz">;
def FmNoNans : MIFlag<"nnan">;
def NoUWrap : MIFlag<"nuw">;
def NoSWrap : MIFlag<"nsw">;

class GICombine { list<Predicate> Predicates = []; }

// An instruction is written `(G_ADD $result, $a, $b)`, and a fragment may stand for its opcode.
// What `apply` makes takes the floating-point flags that all the matched instructions have.
class GICombineRule<dag definitions, dag matched, dag applied> : GICombine {
  dag Defs = definitions;
  dag Match = matched;
  dag Apply = applied;
}

class GICombineGroup<list<GICombine> rules, list<GICombine> without = []> : GICombine {
  list<GICombine> Rules = rules;
  list<GICombine> Without = without;
}

// Adds its rules to the combiner of that stage, or takes them out of it. Those of a user's file come first.
class GICombiner<string stage, list<GICombine> rules, list<GICombine> without = []>
    : GICombineGroup<rules, without> {
  string Stage = stage;
}
defvar PreLegalizer = "prelegalizer-combiner";
defvar PostLegalizer = "postlegalizer-combiner";
defvar RegBank = "regbank-combiner";

class Becomes<dag matched, dag applied> : GICombineRule<(defs root:$d), matched, applied>;
class BecomesValue<dag matched, dag value>
    : Becomes<matched, (apply !con((GIReplaceReg $d), !setdagop(value, GIReplaceReg)))>;

def found : GIDefMatchData;
// The helper `match_<name>` finds something, from which `apply_<name>` builds the replacement.
class ByHelpers<dag opcodes, string name = NAME>
    : GICombineRule<(defs root:$root, found:$info),
                    (match !setdagop(opcodes, wip_match_opcode):$root, (Helper<"match_" # name> $root, $info)),
                    (apply (Helper<"apply_" # name> $root, $info))>;
// The helper `match_<name>` finds the node or the number that the root equals.
class EqualsFound<dag opcodes, string name = NAME>
    : GICombineRule<(defs root:$root, found:$info),
                    (match !setdagop(opcodes, wip_match_opcode):$root, (Helper<"match_" # name> $root, $info)),
                    (apply (GIReplaceReg $root, $info))>;

//===--- Identities -------------------------------------------------------------------------===//

// x + 0 = x
def right_identity_zero : BecomesValue<
  (match (EitherOf<[G_ADD, G_PTR_ADD, G_SUB, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR], 2> $d, $x, 0)), (ops $x)>;
// x * 1 = x
def right_identity_one : BecomesValue<(match (EitherOf<[G_MUL, G_UDIV, G_SDIV], 2> $d, $x, 1)), (ops $x)>;
// x * 0 = 0
def absorb_zero : BecomesValue<
  (match (EitherOf<[G_MUL, G_AND, G_UMULH, G_UMUL_WIDE], 2> $d, $x, 0)), (ops 0)>;
// x | -1 = -1
def absorb_ones : BecomesValue<(match (G_OR $d, $x, -1)), (ops -1)>;
// x & x = x
def same_operands : BecomesValue<
  (match (EitherOf<[G_AND, G_OR, G_SMIN, G_SMAX, G_UMIN, G_UMAX], 2> $d, $x, $x)), (ops $x)>;
// x - x = 0
def self_cancel : BecomesValue<(match (EitherOf<[G_SUB, G_XOR], 2> $d, $x, $x)), (ops 0)>;
// c ? x : x = x
def select_same : BecomesValue<(match (G_SELECT $d, $c, $x, $x)), (ops $x)>;
// true ? x : y = x
def select_constant : EqualsFound<(ops G_SELECT)>;
// x & mask = x or 0, where the bits that x may have decide it
def redundant_and : EqualsFound<(ops G_AND)>;
def redundant_sext_inreg : EqualsFound<(ops G_SEXT_INREG)>;
// x < 8 = true, where x has three bits
def known_compare : EqualsFound<(ops G_ICMP)>;

def identity_combines : GICombineGroup<[
  right_identity_zero, right_identity_one, absorb_zero, absorb_ones, same_operands, self_cancel, select_same,
  select_constant, redundant_and, redundant_sext_inreg, known_compare]>;

//===--- Undefined values -------------------------------------------------------------------===//

def undef_to_zero : BecomesValue<(match (G_IMPLICIT_DEF $u), (EitherOf<[G_AND, G_MUL], 2> $d, $x, $u)), (ops 0)>;
def undef_to_ones : BecomesValue<(match (G_IMPLICIT_DEF $u), (G_OR $d, $x, $u)), (ops -1)>;
def propagate_undef : BecomesValue<
  (match (G_IMPLICIT_DEF $u), (EitherOf<[G_ADD, G_SUB, G_XOR], 2> $d, $x, $u)), (ops $u)>;
def select_undef : EqualsFound<(ops G_SELECT)>;

def undef_combines : GICombineGroup<[undef_to_zero, undef_to_ones, propagate_undef, select_undef]>;

//===--- Conditions -------------------------------------------------------------------------===//

// !(a < b) = a >= b
def not_compare : ByHelpers<(ops G_XOR)>;
// (c ? 1 : 0) != 0 = c
def compare_of_select : ByHelpers<(ops G_ICMP)>;
// !c ? a : b = c ? b : a
def select_not : Becomes<(match (G_XOR $n, $c, -1), (G_SELECT $d, $n, $a, $b)), (apply (G_SELECT $d, $c, $b, $a))>;
// A branch on !c is one on c with its targets swapped.
def invert_branch : ByHelpers<(ops G_BRCOND)>;

def condition_combines : GICombineGroup<[not_compare, compare_of_select, select_not, invert_branch]>;

//===--- Integers ---------------------------------------------------------------------------===//

// (x + 1) + 2 = x + 3
def constant_chain : ByHelpers<(ops G_ADD, G_MUL, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR)>;
// x * 8 = x << 3
def mul_to_shl : GICombineRule<(defs root:$d, found:$n),
  (match (G_MUL $d, $x, $c), (Helper<"match_power_of_two"> $c, $n)), (apply (G_SHL $d, $x, $n))>;
// (x << 20) >> 24, signed, is a field of x
def shifts_to_field : ByHelpers<(ops G_ASHR)>;
// (x >> 16) << 16 = x & 0xffff0000
def shifts_to_mask : Becomes<
  (match (G_CONSTANT $n), (G_LSHR $high, $x, $n), (G_SHL i32:$d, $high, $n)),
  (apply (G_SHL i32:$mask, -1, $n), (G_AND $d, $x, $mask))>;
// (x & 0xffff) << 16 = x << 16
def shifted_out_mask : Becomes<
  (match (G_AND $low, $x, $mask), (G_SHL $d, $low, $n), (Helper<"keeps_unshifted_bits"> $mask, $n)),
  (apply (G_SHL $d, $x, $n))>;
// The hardware reads only the low bits of an amount, and a narrow store only those of its value.
def unread_bits : ByHelpers<(ops G_SHL, G_LSHR, G_ASHR, G_FSHR, G_STORE)>;
// A 64-bit shift by a constant, of which half is known or not needed
def narrow_shift : ByHelpers<(ops G_SHL, G_LSHR, G_ASHR)>;
// The low dword of a sum, product or shift needs only 32 bits.
def narrow_low_dword : ByHelpers<(ops G_EXTRACT)>;
// A 64-bit sum with no carry between its dwords
def narrow_sum : ByHelpers<(ops G_ADD)>;
// 64-bit numbers that fit 32 bits compare as those.
def narrow_compare : ByHelpers<(ops G_ICMP)>;

def integer_combines : GICombineGroup<[constant_chain, mul_to_shl]>;
def narrowing_combines : GICombineGroup<[shifts_to_field, shifts_to_mask, shifted_out_mask, narrow_shift,
                                         narrow_low_dword, narrow_sum, narrow_compare]>;

// A product of 24-bit numbers is four times as fast.
def mul_to_mul24 : ByHelpers<(ops G_MUL)>;
// min(max(x, 1), 9) = med3(x, 1, 9)
def int_minmax_to_med3 : ByHelpers<(ops G_SMIN, G_SMAX, G_UMIN, G_UMAX)>;

//===--- Addresses and loads ----------------------------------------------------------------===//

// (p + 4) + 8 = p + 12
def ptr_add_immed_chain : Becomes<
  (match (G_CONSTANT $a), (G_CONSTANT $b), (G_PTR_ADD $q, $p, $a), (G_PTR_ADD $d, $q, $b)),
  (apply (G_ADD $sum, $a, $b), (G_PTR_ADD $d, $p, $sum))>;
// p + ((i + 1) * 4 + j) = (p + (i * 4 + j)) + 4, so that the constant becomes an instruction's offset
def ptr_add_constant_last : ByHelpers<(ops G_PTR_ADD)>;
// A load extends the sign by itself.
def extending_load : ByHelpers<(ops G_SEXT_INREG)>;

def ptr_add_combines : GICombineGroup<[ptr_add_immed_chain, ptr_add_constant_last]>;

//===--- Floating point ---------------------------------------------------------------------===//

// a < b ? a : b, with the operand that NaN picks in second place
def fcmp_select_to_fmin_fmax_legacy : ByHelpers<(ops G_SELECT)> { let Predicates = [Before<GFX8>]; }

// (float)x, where x is below 256
def uchar_to_float : Becomes<
  (match (EitherOf<[G_UITOFP, G_SITOFP], 1> f32:$d, i32:$x), (Helper<"is_byte"> $x)),
  (apply (G_AMDGPU_CVT_F32_UBYTE0 $d, $x))>;
// ubyte0(x >> 8) = ubyte1(x)
def cvt_f32_ubyteN : ByHelpers<(ops G_AMDGPU_CVT_F32_UBYTE0, G_AMDGPU_CVT_F32_UBYTE1, G_AMDGPU_CVT_F32_UBYTE2,
                                    G_AMDGPU_CVT_F32_UBYTE3)>;

// 1 / sqrt(x), where both may be approximate
def div_sqrt_to_rsq : Becomes<
  (match (G_FSQRT $s, $x, (MIFlags FmAfn)), (G_FDIV $d, FPImm<"1.0">, $s, (MIFlags FmAfn)), (Helper<"has_rsq"> $d)),
  (apply (G_AMDGPU_RSQ $d, $x))>;
def rcp_sqrt_to_rsq : Becomes<
  (match (EitherOf<[G_FSQRT, G_AMDGPU_SQRT], 1> $s, $x, (MIFlags FmContract)), (AMDGPUrcp $d, $s, (MIFlags FmContract)),
         (Helper<"has_rsq"> $d)),
  (apply (G_AMDGPU_RSQ $d, $x))>;

// What is no signalling NaN needs no quieting.
def redundant_canonicalize : BecomesValue<(match (G_FCANONICALIZE $d, $x), (Helper<"is_canonical"> $x)), (ops $x)>;

def fneg_fneg : BecomesValue<(match (G_FNEG $n, $x), (G_FNEG $d, $n)), (ops $x)>;
def fabs_of_sign : Becomes<(match (EitherOf<[G_FNEG, G_FABS], 1> $n, $x), (G_FABS $d, $n)), (apply (G_FABS $d, $x))>;
// -(a * b) = a * -b, which a source modifier does for nothing
def fneg_fmul : Becomes<
  (match (G_FMUL $p, $a, $b), (G_FNEG $d, $p), (HasOneUse $p)), (apply (G_FNEG $n, $b), (G_FMUL $d, $a, $n))>;
// -(a + b) = -a - b, but for the sign of zero
def fneg_fadd : Becomes<
  (match (G_FADD $s, $a, $b, (MIFlags FmNsz)), (G_FNEG $d, $s), (HasOneUse $s)),
  (apply (G_FNEG $n, $a), (G_FSUB $d, $n, $b))>;
def fneg_fma : Becomes<
  (match (G_FMA $s, $a, $b, $c, (MIFlags FmNsz)), (G_FNEG $d, $s), (HasOneUse $s)),
  (apply (G_FNEG $nb, $b), (G_FNEG $nc, $c), (G_FMA $d, $a, $nb, $nc))>;

// a * b + c, rounded once
class Contraction<dag sum, dag applied> : Becomes<
  (match (G_FMUL $p, $a, $b, (MIFlags FmContract)), !con(sum, !setdagop((ops (MIFlags FmContract)), !getdagop(sum))),
         (HasOneUse $p), (Helper<"has_fast_fma"> $d)), applied>;
def fadd_fmul_to_fma : Contraction<(G_FADD $d, $p, $c), (apply (G_FMA $d, $a, $b, $c))>;
def fsub_fmul_to_fma : Contraction<(G_FSUB $d, $p, $c), (apply (G_FNEG $n, $c), (G_FMA $d, $a, $b, $n))>;
def fsub_from_fmul_to_fma : Contraction<(G_FSUB $d, $c, $p), (apply (G_FNEG $n, $a), (G_FMA $d, $n, $b, $c))>;
// v_mad_f32 rounds twice, so it is exact wherever denormals are flushed.
def fadd_fmul_to_mad : Becomes<
  (match (G_FMUL $p, $a, $b), (G_FADD f32:$d, $p, $c), (HasOneUse $p), (Helper<"flushes_denormals"> $d)),
  (apply (G_AMDGPU_FMAD_FTZ $d, $a, $b, $c))> { let Predicates = [HasMadMac]; }

// min(max(x, 0), 1) = clamp(x), and min(max(x, a), b) = med3(x, a, b)
def fp_minmax_to_clamp : GICombineRule<(defs root:$d, found:$x),
  (match (wip_match_opcode G_FMINNUM, G_FMAXNUM, G_AMDGPU_FMED3, int_amdgcn_fmed3):$d, (Helper<"match_clamp"> $d, $x)),
  (apply (G_AMDGPU_CLAMP $d, $x))>;
def fp_minmax_to_med3 : ByHelpers<(ops G_FMINNUM, G_FMAXNUM)>;

def rsq_combines : GICombineGroup<[div_sqrt_to_rsq, rcp_sqrt_to_rsq]>;
def fneg_combines : GICombineGroup<[fneg_fneg, fabs_of_sign, fneg_fmul, fneg_fadd, fneg_fma]>;
def fma_combines : GICombineGroup<[fadd_fmul_to_fma, fsub_fmul_to_fma, fsub_from_fmul_to_fma]>;

//===--- The combiners ----------------------------------------------------------------------===//

def common_combines : GICombineGroup<[identity_combines, undef_combines, condition_combines, integer_combines,
                                      fneg_combines, fma_combines]>;

def : GICombiner<PreLegalizer, [common_combines, ptr_add_combines, rsq_combines]>;
def : GICombiner<PostLegalizer, [common_combines, narrowing_combines, extending_load, uchar_to_float, cvt_f32_ubyteN,
                                 redundant_canonicalize, fcmp_select_to_fmin_fmax_legacy, fadd_fmul_to_mad]>;
def : GICombiner<RegBank, [unread_bits, mul_to_mul24, int_minmax_to_med3, fp_minmax_to_clamp, fp_minmax_to_med3]>;
