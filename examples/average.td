// An instruction, its selection pattern, and a combine rule that makes work for it.
//   wavesmith compile average.ll --gpu gfx1100 --description average.td -S --trace-rules

// (a + b) / 2, with no overflow
def G_UAVERAGE : IntegerOp<2, "zero"> { let isCommutable = true; }

// No GPU has this instruction. Its opcode is one that gfx11 leaves free.
let Pattern = [(set i32:$vdst, (G_UAVERAGE i32:$src0, i32:$src1))] in
defm V_AVG_U32 : VOP3<I32_I32_I32, Op<gfx11=0x3f0, gfx12=None>>;

// (a & b) + ((a ^ b) >> 1) = (a + b) / 2
def bits_to_average : GICombineRule<
  (defs root:$sum),
  (match (G_AND $both, $a, $b), (G_XOR $either, $a, $b), (G_LSHR $half, $either, 1),
         (G_ADD i32:$sum, $both, $half)),
  (apply (G_UAVERAGE $sum, $a, $b))> {
  let Predicates = [Between<GFX11, GFX12>];
}
def : GICombiner<PreLegalizer, [bits_to_average]>;
