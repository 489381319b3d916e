// The spacing that matrix and dot products need.

//===--- MFMA: units and passes -------------------------------------------------------------===//

def MFMAOp : InFormat<["VOP3P-MAI"]>;
def SparseMFMAOp : Called<["v_smfmac_*"]>;
def PlainVALUOp : Without<VALUOp, MFMAOp>;
def AccReadOp : Called<["v_accvgpr_read_b32"]>;
def AccWriteOp : Called<["v_accvgpr_write_b32"]>;

// Doubles, from gfx942 on singles, and the rest each have a unit: DGEMM, SGEMM and XDL in the manuals.
def DGEMMOp : Called<["v_mfma_f64_*"]>;
def SmallDGEMMOp : Called<["v_mfma_f64_4x4x4_*"]>;
def LargeDGEMMOp : Called<["v_mfma_f64_16x16x4_*"]>;
def SGEMMOp : OnlyOn<GFX940, Called<["v_mfma_f32_*_f32"]>>;
def XDLOp : Without<MFMAOp, Some<[DGEMMOp, SGEMMOp]>>;

// A pass is four cycles (CDNA 1-4 manuals, the tables of chapter 7). gfx942 halved the time of all but the
// products of singles and of several blocks.
def FormattedOp : Called<["v_mfma_*_f8f6f4"]>;
def Doubled : Some<[
  Every<[FormattedOp, Some<[FieldIn<"cbsz", [0, 1]>, FieldIn<"blgp", [0, 1]>]>]>,
  Called<["v_mfma_*_[24]b_*", "v_mfma_f32_*_f32"]>,
  OnlyOn<Not<GFX940>, AnyInstruction>]>;
def Of16x16 : Called<["v_*mfma*_?32_16x16x*"]>;
def Of32x32 : Called<["v_*mfma*_?32_32x32x*"]>;

class Passes<int count> : Every<[MFMAOp, !cond(
  !eq(count, 2) : Called<["v_mfma_?32_4x4x*"]>,
  !eq(count, 4) : Without<Of16x16, Doubled>,
  !eq(count, 8) : Some<[Every<[Of16x16, Doubled]>, Without<Of32x32, Doubled>]>,
  !eq(count, 16) : Every<[Of32x32, Doubled]>)]>;

class ResultOf<InstructionSet who> : Writes<who, InVectors>;
// A sparse product adds to its destination, and its `src2` is an index.
class FactorsOf<InstructionSet who> : Reads<who, InVectors, ["src0", "src1", "scale0", "scale1"]>;
class AddendsOf<InstructionSet who> {
  list<Touch> ret = [Reads<Without<who, SparseMFMAOp>, InVectors, ["src2"]>,
                     Reads<Every<[who, SparseMFMAOp]>, InVectors, ["vdst"]>];
}
defvar SparseIndex = Reads<SparseMFMAOp, InVectors, ["src2"]>;

//===--- gfx908 -----------------------------------------------------------------------------===//

defvar OnGfx908 = Between<GFX908, GFX90A>;
defvar CDNA1Table = "CDNA 1 manual, 7.2";
def IntoMatrixCoreOp : Some<[MFMAOp, AccWriteOp]>;

def : Spacing<"valu-mfma", Writes<VALUOp, InVGPRs>, Reads<IntoMatrixCoreOp, InVGPRs>, 2, OnGfx908, CDNA1Table>;
def : Spacing<"valu-exec-mfma", VALUWritesExec, Issues<IntoMatrixCoreOp>, 4, OnGfx908, CDNA1Table>;
let Condition = "overlaps_in_part" in
def : Spacing<"mfma-addend", ResultOf<MFMAOp>, Reads<MFMAOp, InAGPRs, ["src2"]>, 2, OnGfx908, CDNA1Table>;
def : Spacing<"mfma-factor", ResultOf<MFMAOp>, FactorsOf<MFMAOp>, 4, OnGfx908, CDNA1Table>;
def : Spacing<"accwrite-mfma", ResultOf<AccWriteOp>, Reads<MFMAOp, InAGPRs, ["src2"]>, 1, OnGfx908, CDNA1Table>;
def : Spacing<"accwrite-mfma", ResultOf<AccWriteOp>, FactorsOf<MFMAOp>, 3, OnGfx908, CDNA1Table>;
def : Spacing<"accwrite-accread", ResultOf<AccWriteOp>, Reads<AccReadOp, InAGPRs>, 3, OnGfx908, CDNA1Table>;
def : Spacing<"accread-memory", ResultOf<AccReadOp>, Reads<VectorMemoryOp, InVGPRs>, 2, OnGfx908, LLVMPractice>;
let Condition = "accumulator_move_between" in
def : Spacing<"valu-accmove-memory", Writes<Without<PlainVALUOp, Some<[AccReadOp, AccWriteOp]>>, InVGPRs>,
              Reads<VectorMemoryOp, InVGPRs>, 2, OnGfx908, LLVMPractice>;
def : KnownSet<"accumulator_move", Some<[AccReadOp, AccWriteOp]>>;

foreach n = [2, 8, 16] in {
  def : Spacing<"mfma-valu", ResultOf<Passes<n>>, Reads<AccReadOp, InAGPRs>, !add(n, 2), OnGfx908, CDNA1Table>;
  def : Spacing<"mfma-overwrite", ResultOf<Passes<n>>, ResultOf<AccWriteOp>, !sub(n, 1), OnGfx908, CDNA1Table>;
  if !gt(n, 2) then
    def : Spacing<"mfma-addend-overwrite", Reads<Passes<n>, InAGPRs, ["src2"]>, ResultOf<AccWriteOp>, !sub(n, 3), OnGfx908, CDNA1Table>;
}

//===--- gfx90a to gfx950 -------------------------------------------------------------------===//

defvar OnGfx90a = Between<GFX90A, GFX940>;
defvar OnGfx942 = Between<GFX940, GFX950>;
defvar MatrixTable = "CDNA 2 manual, 7.2; CDNA 3, 7.5; CDNA 4, 7.6";

def : Spacing<"valu-mfma", ResultOf<Without<PlainVALUOp, DotOp>>, Reads<MFMAOp, InVectors>, 2, GFX90A, MatrixTable>;
def : Spacing<"valu-exec-mfma", VALUWritesExec, Issues<MFMAOp>, 4, GFX90A, MatrixTable>;

// Only a chain of one dot product through its addend is forwarded.
def : Spacing<"dot-result", ResultOf<DotOp>, Reads<DotOp, InVectors, ["src0", "src1"]>, 3, GFX90A, MatrixTable>;
let Condition = "operations_differ" in
def : Spacing<"dot-result", ResultOf<DotOp>, ReadsOrWrites<Without<VectorOp, MFMAOp>, InVectors>, 3, GFX90A, MatrixTable>;

// What holds of a result until it is in its registers. `memory` is for instructions that send it away.
let Condition = "not_superseded" in
multiclass UnfinishedResult<InstructionSet who, Predicate where, int distance, int memory = distance, int overwrite = distance> {
  def : Spacing<"mfma-factor", ResultOf<who>, FactorsOf<MFMAOp>, distance, where, MatrixTable>;
  def : Spacing<"mfma-factor", ResultOf<who>, SparseIndex, distance, AllOf<[where, GFX940]>, MatrixTable>;
  def : Spacing<"mfma-valu", ResultOf<who>, Reads<PlainVALUOp, InVectors>, distance, where, MatrixTable>;
  def : Spacing<"mfma-memory", ResultOf<who>, Reads<VectorMemoryOp, InVectors>, memory, where, MatrixTable>;
  def : Spacing<"mfma-overwrite", ResultOf<who>, ResultOf<PlainVALUOp>, overwrite, where, MatrixTable>;
  def : Spacing<"mfma-load", ResultOf<who>, ResultOf<Every<[Strictly, VectorMemoryOp]>>, overwrite, where, LLVMPractice>;
}

// The result of `first` is added to by `second`, in the same registers or in some of them.
multiclass Accumulation<InstructionSet first, InstructionSet second, Predicate where, int distance,
                        string condition = "overlaps_in_part"> {
  foreach addend = AddendsOf<second>.ret in
    let Condition = condition in
    def : Spacing<"mfma-addend", ResultOf<first>, addend, distance, where, MatrixTable>;
}

foreach n = [2, 4, 8, 16] in {
  defvar xdl = Every<[XDLOp, Passes<n>]>;
  defvar sgemm = Every<[SGEMMOp, Passes<n>]>;
  defvar slower = !if(!eq(n, 2), 0, 1);  // on gfx950

  defm : UnfinishedResult<xdl, Between<GFX90A, GFX950>, !add(n, 3)>;
  defm : UnfinishedResult<xdl, GFX950, !add(n, 3, slower)>;
  defm : UnfinishedResult<sgemm, GFX940, !add(n, 2)>;

  defm : Accumulation<xdl, XDLOp, OnGfx90a, n>;
  defm : Accumulation<xdl, DGEMMOp, OnGfx90a, !add(n, 1)>;
  defm : Accumulation<xdl, MFMAOp, OnGfx942, !add(n, 1)>;
  defm : Accumulation<xdl, XDLOp, GFX950, !add(n, 2)>;
  defm : Accumulation<xdl, Some<[SGEMMOp, DGEMMOp]>, GFX950, !add(n, 1, slower)>;
  defm : Accumulation<sgemm, Some<[SGEMMOp, DGEMMOp]>, GFX940, n>;

  foreach addend = AddendsOf<xdl>.ret in {
    def : Spacing<"mfma-addend-overwrite", addend, ResultOf<PlainVALUOp>, !sub(n, 1), GFX90A, MatrixTable>;
    def : Spacing<"mfma-load", addend, ResultOf<Every<[Strictly, VectorMemoryOp]>>, !sub(n, 1), GFX90A, LLVMPractice>;
  }
}
defm : Accumulation<Passes<2>, MFMAOp, GFX940, 2, "overlaps_exactly">;

defm : UnfinishedResult<SmallDGEMMOp, GFX90A, 6, 9>;
defm : UnfinishedResult<LargeDGEMMOp, Between<GFX90A, GFX950>, 11, 18>;
defm : UnfinishedResult<LargeDGEMMOp, GFX950, 19, 18, 11>;
defm : Accumulation<SmallDGEMMOp, SmallDGEMMOp, GFX90A, 4, "overlaps_exactly">;
defm : Accumulation<SmallDGEMMOp, Some<[SGEMMOp, DGEMMOp]>, GFX90A, 4>;
defm : Accumulation<LargeDGEMMOp, Some<[SGEMMOp, DGEMMOp]>, Between<GFX90A, GFX950>, 9>;
defm : Accumulation<LargeDGEMMOp, Some<[SGEMMOp, DGEMMOp]>, GFX950, 17>;

def : Spacing<"dgemm-fma", Issues<DGEMMOp>, Issues<Called<["v_fma_f64", "v_fmac_f64"]>>, 2, GFX90A, LLVMPractice>;
let Condition = "dgemm_between" in
def : Spacing<"valu-dgemm-memory", ResultOf<PlainVALUOp>, Reads<VectorMemoryOp, InVectors>, 2, OnGfx90a, LLVMPractice>;
def : KnownSet<"dgemm", DGEMMOp>;
def : KnownSet<"mfma", MFMAOp>;

//===--- WMMA -------------------------------------------------------------------------------===//

def SparseWMMAOp : Called<["v_swmmac_*"]>;
def WMMAOp : Some<[Called<["v_wmma_[bfi]*", "v_wmma_scale*"]>, SparseWMMAOp]>;
defvar WMMAInputs = [FactorsOf<WMMAOp>, Reads<SparseWMMAOp, InVGPRs, ["src2"]>];

foreach input = WMMAInputs in
  def : VALUSpacing<"wmma-factor", ResultOf<WMMAOp>, input, 1, GFX11, "RDNA 4 manual, 7.12.1">;

// On gfx1250 other instructions run beside a product, for as many slots as it lasts.
def SlowWMMAOp : Some<[Called<["v_*wmma*_iu[48]"]>, FieldIn<"matrix_a_fmt", [0, 1]>, FieldIn<"matrix_b_fmt", [0, 1]>]>;
def DenseWMMAOp : Without<WMMAOp, Some<[SparseWMMAOp, Called<["v_wmma_f32_16x16x4_f32"]>]>>;
def BesideWMMAOp : Without<VALUOp, Some<[WMMAOp, TransOp]>>;

// Until this bit of the scheduling mode is set, a wave issues nothing during its own product (CDNA 5 manual,
// 5.7.2.1 and 7.12.1). LLVM 22 spaces the instructions all the same.
def OfLowTwoBits : FieldIn<"simm16", [0, 0x800], 0xffc0>;
def : KnownSet<"may_end_matrix_stall", Without<OnlyOn<GFX1250, OfHardwareRegister<SetRegOp, [26]>>, OfLowTwoBits>>;

multiclass RunsBeside<InstructionSet who, int slots> {
  defvar source = LLVMPractice;  // the cases are in the CDNA 5 manual, 7.12.1, but the distances are LLVM's
  foreach input = WMMAInputs in
    def : VALUSpacing<"wmma-factor", ResultOf<who>, input, !add(slots, 1), GFX1250, source>;
  // The next product starts only when this one is over, though LLVM counts it as one slot.
  foreach isStalled = [false, true] in
  let EndedBy = Without<WMMAOp, Strictly>, IsPrecaution = isStalled, Condition = !if(isStalled, "", "co_executes") in {
    def : VALUSpacing<"wmma-valu", ResultOf<who>, ReadsOrWrites<BesideWMMAOp, InVGPRs>, slots, GFX1250, source>;
    foreach input = [Reads<who, InVGPRs, ["src0", "src1"]>, Reads<Every<[who, SparseWMMAOp]>, InVGPRs, ["src2"]>] in
      def : VALUSpacing<"wmma-source", input, ResultOf<BesideWMMAOp>, slots, GFX1250, source>;
  }
}

// These last half as long from the B0 stepping on (ROCm/llvm-project, pull request 3197). LLVM 22 knows only A0.
def QuickWMMAOp : Without<Called<["v_wmma_f*_16x16x64_??8_??8"]>, Strictly>;

defm : RunsBeside<QuickWMMAOp, 1>;
defm : RunsBeside<Without<DenseWMMAOp, Some<[SlowWMMAOp, QuickWMMAOp]>>, 4>;
defm : RunsBeside<Every<[DenseWMMAOp, SlowWMMAOp]>, 8>;
defm : RunsBeside<Without<SparseWMMAOp, SlowWMMAOp>, 2>;
defm : RunsBeside<Every<[SparseWMMAOp, SlowWMMAOp]>, 4>;
