// Vector compares. Each type has a run of opcodes, one for each condition, and a second run for
// `v_cmpx`, which writes `exec`.

// How far the `v_cmpx` run lies past the `v_cmp` run.
defvar ExecDistance = [0x10, 0x10, 0x10, 0x80, 0x80];

class Moved<Op op, list<int> steps> : Op {
  let In = !foreach(i, !range(steps), !if(!or(!eq(op.In[i], None), !eq(steps[i], None)), None,
                                          !add(op.In[i], steps[i])));
}

// `tail` is the name after `V_CMP` or `V_CMPX`.
multiclass CompareAndMask<string tail, list<ValueType> sources, Op op, list<int> distance = ExecDistance,
                          string signals = "", Predicate clamp = When<sources[0].IsFloat, GFX8>> {
  let isCompare = true in {
    defm signals # tail : VOPC<Compare<sources, false, clamp>, op>;
    let Defs = [EXEC] in
    defm signals # X # tail : VOPC<Compare<sources, true, clamp>, Moved<op, distance>>;
  }
}

// gfx12 dropped the conditions that are always false or true.
class Trivial<Op op, int step, bit inRDNA = true>
    : Moved<op, [step, step, !if(inRDNA, step, None), !if(inRDNA, step, None), None]>;

// On gfx10, the upper eight conditions of f16 lie `gap` further on.
multiclass FloatCompares<string name, ValueType type, Op first, string signals = "", int gap = 0> {
  defvar sources = [type, type];
  defm "" : CompareAndMask<"_F_" # name, sources, Trivial<first, 0>, signals = signals>;
  foreach i = !range(FloatConditions) in {
    defvar step = !add(i, 1);
    defvar condition = FloatConditions[i];
    defm "" : CompareAndMask<"_" # condition # "_" # name, sources,
                             Moved<first, [step, step, !add(step, !if(!ge(step, 8), gap, 0)), step, step]>,
                             signals = signals>;
  }
  defm "" : CompareAndMask<"_TRU_" # name, sources, Moved<first, [15, 15, !add(15, gap), 15, None]>,
                           signals = signals>;
}

defvar IntegerConditions = ["LT", "EQ", "LE", "GT", "NE", "GE"];

multiclass IntegerCompares<string name, ValueType type, Op first> {
  defvar sources = [type, type];
  defm "" : CompareAndMask<"_F_" # name, sources, Trivial<first, 0, !not(type.IsHalf)>>;
  foreach i = !range(IntegerConditions) in {
    defvar condition = IntegerConditions[i];
    defm "" : CompareAndMask<"_" # condition # "_" # name, sources, Next<first, !add(i, 1)>>;
  }
  defm "" : CompareAndMask<"_T_" # name, sources, Trivial<first, 7, !not(type.IsHalf)>>;
}

let Uses = [MODE, EXEC] in {
  defm V_CMP : FloatCompares<"F16", f16, Op<vi=0x20, gfx10=0xc8, gfx11=0x00>, gap = 0x18>;
  defm V_CMP : FloatCompares<"F32", f32, Op<si=0x00, vi=0x40, gfx10=0x00, gfx11=0x10>>;
  defm V_CMP : FloatCompares<"F64", f64, Op<si=0x20, vi=0x60, gfx10=0x20>>;
  // These signal on any NaN.
  defm V_CMP : FloatCompares<"F32", f32, Op<si=0x40, vi=None>, signals = "S">;
  defm V_CMP : FloatCompares<"F64", f64, Op<si=0x60, vi=None>, signals = "S">;
}

defm V_CMP : IntegerCompares<"I16", i16, Op<vi=0xa0, gfx10=0x88, gfx11=0x30>>;
defm V_CMP : IntegerCompares<"U16", i16, Op<vi=0xa8, gfx11=0x38>>;
defm V_CMP : IntegerCompares<"I32", i32, Op<si=0x80, vi=0xc0, gfx10=0x80, gfx11=0x40>>;
defm V_CMP : IntegerCompares<"U32", i32, Op<si=0xc0, vi=0xc8, gfx10=0xc0, gfx11=0x48>>;
defm V_CMP : IntegerCompares<"I64", i64, Op<si=0xa0, vi=0xe0, gfx10=0xa0, gfx11=0x50>>;
defm V_CMP : IntegerCompares<"U64", i64, Op<si=0xe0, vi=0xe8, gfx10=0xe0, gfx11=0x58>>;

// Whether src0 is of one of the classes (NaN, infinity, zero and so on) that the bits of src1 pick.
multiclass ClassTest<string name, list<ValueType> sources, Op op> {
  defm "" : CompareAndMask<"_CLASS_" # name, sources, op, [0x10, 1, 0x10, 0x80, 0x80], clamp = Never>;
}
def half_mask : Narrowed<"f16"> { let HasModifiers = GFX11; }
defm V_CMP : ClassTest<"F16", [f16, half_mask], Op<vi=0x14, gfx10=0x8f, gfx11=0x7d>>;
defm V_CMP : ClassTest<"F32", [f32, i32], Op<si=0x88, vi=0x10, gfx10=0x88, gfx11=0x7e>>;
defm V_CMP : ClassTest<"F64", [f64, i32], Op<si=0xa8, vi=0x12, gfx10=0xa8, gfx11=0x7f>>;
