// The counters of unfinished memory operations: what raises them, and what waits for them.
//
// Sources: "Data Dependency Resolution", section 4.4 of the Vega, CDNA 1-4 and RDNA 1-2 manuals, 5.6 of
// RDNA 3 and 5.7 of RDNA 4 and CDNA 5.

//===--- Counters ---------------------------------------------------------------------------===//

class WaitCounter<string name, int width, list<Predicate> where> : TableRow<"WaitCounter"> {
  string Name = name;
  int Width = width;
  let Predicates = where;
}

defvar BeforeGfx12 = Before<GFX12>;
defvar OnGfx120 = Between<GFX12, GFX1250>;

foreach counter = WaitCounters.Counters in
  def : WaitCounter<counter.Name, !size(counter.Positions), counter.Predicates # [BeforeGfx12]>;
foreach counter = DependencyCounters.Counters in
  def : WaitCounter<counter.Name, !size(counter.Positions), counter.Predicates # [GFX10]>;
def : WaitCounter<"vscnt", 6, [GFX10, BeforeGfx12]>;
def : WaitCounter<"loadcnt", 6, [GFX12]>;
def : WaitCounter<"storecnt", 6, [GFX12]>;
def : WaitCounter<"dscnt", 6, [GFX12]>;
def : WaitCounter<"kmcnt", 5, [GFX12]>;
def : WaitCounter<"samplecnt", 6, [OnGfx120]>;
def : WaitCounter<"bvhcnt", 3, [OnGfx120]>;
def : WaitCounter<"expcnt", 3, [OnGfx120]>;
def : WaitCounter<"xcnt", 6, [GFX1250]>;
def : WaitCounter<"asynccnt", 6, [GFX1250]>;
def : WaitCounter<"tensorcnt", 6, [GFX1250]>;

//===--- Waits ------------------------------------------------------------------------------===//

// A cure takes the first rows that serve, so those that wait for several counters come first.
class WaitOperand<InstructionSet who, string operand, string text> : TableRow<"WaitOperand"> {
  InstructionSet Who = who;
  string Operand = operand;
  // What goes before the operand in a cure. If it is empty, the row is never proposed.
  string Text = text;
  list<string> Counters = [];
  // Where each count lies in the operand. If it is empty, the operand's syntax names them.
  list<int> Shifts = [];
}

class WaitByName<string mnemonic, Counters operand, Predicate where>
    : WaitOperand<Called<[mnemonic]>, "simm16", mnemonic # " "> {
  let Counters = !foreach(counter, operand.Counters, counter.Name);
  let Predicates = [where];
}

class WaitByNumber<string mnemonic, list<string> counters, Predicate where, string first = "">
    : WaitOperand<Called<[mnemonic]>, "simm16", mnemonic # " " # first> {
  let Counters = counters;
  let Shifts = !if(!eq(!size(counters), 2), [8, 0], [0]);
  let Predicates = [where];
}

def : WaitByName<"s_waitcnt", WaitCounters, BeforeGfx12>;
def : WaitByName<"s_waitcnt_depctr", DependencyCounters, GFX10>;
def : WaitByNumber<"s_wait_loadcnt_dscnt", ["loadcnt", "dscnt"], GFX12>;
def : WaitByNumber<"s_wait_storecnt_dscnt", ["storecnt", "dscnt"], GFX12>;

// A register in place of `null` is added to the count, which is then not known.
foreach counter = ["vscnt", "vmcnt", "expcnt", "lgkmcnt"] in
  def : WaitByNumber<"s_waitcnt_" # counter, [counter], Between<GFX10, GFX12>, "null, "> {
    let Who = Without<Called<["s_waitcnt_" # counter]>, Some<[ReadingSGPR, ReadingVCC]>>;
  }
foreach counter = ["loadcnt", "storecnt", "dscnt", "kmcnt"] in
  def : WaitByNumber<"s_wait_" # counter, [counter], GFX12>;
foreach counter = ["samplecnt", "bvhcnt", "expcnt"] in
  def : WaitByNumber<"s_wait_" # counter, [counter], OnGfx120>;
foreach counter = ["xcnt", "asynccnt", "tensorcnt"] in
  def : WaitByNumber<"s_wait_" # counter, [counter], GFX1250>;

// Waits that are a modifier of another instruction.
class WaitByModifier<string operand, string counter> : WaitOperand<HasField<operand>, operand, ""> {
  let Counters = [counter];
  let Shifts = [0];
}
def : WaitByModifier<"wait_exp", "expcnt">;
def : WaitByModifier<"wait_vdst", "depctr_va_vdst">;
def : WaitByModifier<"wait_vm_vsrc", "depctr_vm_vsrc">;

def : KnownSet<"waits_for_everything", Some<[Called<["s_wait_idle"]>, OnlyOn<GFX12, Called<["s_waitcnt"]>>]>>;

//===--- Operations in flight ---------------------------------------------------------------===//

// One kind of operation that a counter counts.
class CountedEvent<string counter, InstructionSet who, Predicate where = Always> : TableRow<"CountedEvent"> {
  string Counter = counter;
  InstructionSet Who = who;
  // Events with one counter and one `Order` finish in the order of issue. With none, only a count of zero
  // shows that the event is over.
  string Order = "";
  // Its results cannot be read or written until it is over. With `HoldsSources`, it is those sources that
  // cannot be written.
  list<string> HoldsSources = [];
  // These may write the registers at once, because they reach them later still.
  InstructionSet MayOverwrite = NoInstruction;
  // A counter that is lowered later, so that waiting for it does as well.
  string EndsBefore = "";
  // An instruction that waits for it unasked.
  InstructionSet EndedBy = NoInstruction;
  // Whether a function may start with results of it on their way. Stores have none.
  bit IsLeftByCallers = true;
  // A full counter holds up the next instruction until the oldest is over. Earlier manuals do not say so.
  Predicate StallsWhenFull = GFX12;
  // It matters only after a page fault.
  bit IsForReplay = false;
  let Predicates = [where];
}

def SamplingOp : Every<[ImageOp, Some<[HasField<"ssamp">, OnlyOn<GFX12, Called<["image_msaa_load"]>>]>]>;
def TracingOp : Called<["image_bvh*"]>;
def BackgroundCopyOp : Called<["*_async_to_lds_*", "*_async_from_lds_*", "ds_atomic_async_barrier_arrive_b64"]>;
def TensorCopyOp : Called<["tensor_load_to_lds", "tensor_store_from_lds"]>;
def CountedVMEMOp : Without<VMEMOp, Some<[BackgroundCopyOp, TensorCopyOp]>>;
def VMEMLoadOp : Every<[CountedVMEMOp, Some<[Returning, CopyingOp]>]>;
def VMEMStoreOp : Every<[CountedVMEMOp, Storing, Except<VMEMLoadOp>]>;

// A flat instruction goes both ways, and counts on both sides. gfx7 and gfx8 have nothing else with which
// to reach global memory, and their code waits as if LDS were never meant.
def TwoWayOp : Every<[GenericOp, Some<[Loading, Storing]>, Some<[OnlyOn<GFX9, AnyInstruction>, FlatReachesLDS]>]>;
def PlainLoadOp : Without<VMEMLoadOp, Some<[TwoWayOp, SamplingOp, TracingOp]>>;
def LDSOp : Without<DSOp, Some<[GDSOp, BackgroundCopyOp, Called<["ds_nop"]>]>>;
def ScalarAccessOp : Some<[Without<SMEMOp, Called<["s_*prefetch_*"]>>,
                           Called<["s_barrier_signal_isfirst", "s_get_barrier_state"]>]>;
def MessageOp : Called<["s_sendmsg*"]>;

class InOrder<string counter, InstructionSet who, Predicate where, string order = "issue">
    : CountedEvent<counter, who, where> {
  let Order = order;
}

// Until gfx12, loads of one kind write their registers in order too.
class OrderedLoad<InstructionSet who, Predicate where> : InOrder<"vmcnt", who, where> {
  let MayOverwrite = who;
}

defvar BeforeGfx10 = Before<GFX10>;
defvar OnGfx10And11 = Between<GFX10, GFX12>;

// Until gfx10 the halves of a flat instruction may report early (Vega manual, 9.2.2).
def : OrderedLoad<Without<VMEMLoadOp, TwoWayOp>, BeforeGfx10>;
def : InOrder<"vmcnt", Without<VMEMStoreOp, TwoWayOp>, BeforeGfx10>;
let MayOverwrite = Without<VMEMLoadOp, TwoWayOp> in
def : CountedEvent<"vmcnt", Some<[TwoWayOp, Called<["buffer_wbl2"]>]>, BeforeGfx10>;
def : CountedEvent<"lgkmcnt", TwoWayOp, BeforeGfx10>;

def : OrderedLoad<PlainLoadOp, OnGfx10And11>;
def : OrderedLoad<SamplingOp, OnGfx10And11>;
def : OrderedLoad<TracingOp, OnGfx10And11>;
let MayOverwrite = PlainLoadOp in
def : InOrder<"vmcnt", Every<[TwoWayOp, VMEMLoadOp]>, OnGfx10And11>;
let IsLeftByCallers = false in
def : InOrder<"vscnt", VMEMStoreOp, OnGfx10And11>;
def : InOrder<"lgkmcnt", TwoWayOp, OnGfx10And11>;

def : InOrder<"loadcnt", Some<[Without<VMEMLoadOp, Some<[SamplingOp, TracingOp]>>, Called<["global_inv"]>]>, GFX12>;
def : InOrder<"samplecnt", SamplingOp, OnGfx120>;
def : InOrder<"bvhcnt", TracingOp, OnGfx120>;
let IsLeftByCallers = false in
def : InOrder<"storecnt", Some<[VMEMStoreOp, Called<["global_wb", "global_wbinv"]>]>, GFX12>;
def : InOrder<"dscnt", TwoWayOp, GFX12>;

let MayOverwrite = LDSOp in {
  def : InOrder<"lgkmcnt", LDSOp, BeforeGfx12>;
  def : InOrder<"dscnt", LDSOp, GFX12>;
}
def : InOrder<"lgkmcnt", GDSOp, HasGDS, "gds">;

def : CountedEvent<"lgkmcnt", Some<[ScalarAccessOp, MessageOp]>, BeforeGfx12>;
def : CountedEvent<"kmcnt", Some<[ScalarAccessOp, MessageOp]>, GFX12>;

// Exports stay in order within one kind of target. They and GDS read their data, and exec, late.
let HoldsSources = InVectors # ["exec"] in {
  foreach kind = [[0, 12], [12, 20], [20, 32], [32, 64]] in
    def : InOrder<"expcnt", FieldIn<"tgt", !range(kind[0], kind[1])>, HasGraphics, "export" # kind[0]>;
  def : InOrder<"expcnt", GDSOp, HasGDS, "gds">;
}
let HoldsSources = InVectors in
def : InOrder<"expcnt", Every<[VMEMOp, Storing]>, Before<GFX7>, "store">;
let MayOverwrite = DirectOp in
def : InOrder<"expcnt", DirectOp, Between<GFX11, GFX1250>, "direct">;

// Without this, the hardware itself keeps the sources of an access until it cannot be replayed.
let Predicates = [GFX1250] in
def : Idiom<"allow_replay_groups", "s_setreg_imm32_b32 hwreg(1, 25, 1), 1">;

// Until its address is translated, an access of gfx1250 may be replayed from its sources. Changing between
// scalar and vector accesses waits for those of the other kind.
let HoldsSources = InAnything, IsForReplay = true in {
  let MayOverwrite = VMEMOp, EndedBy = SMEMOp in {
    let EndsBefore = "loadcnt" in
    def : InOrder<"xcnt", Every<[Replaying, VMEMLoadOp]>, GFX1250>;
    let EndsBefore = "storecnt" in
    def : InOrder<"xcnt", Every<[Replaying, VMEMStoreOp]>, GFX1250>;
  }
  let EndsBefore = "kmcnt", EndedBy = VMEMOp in
  def : CountedEvent<"xcnt", Every<[Replaying, SMEMOp, ScalarAccessOp]>, GFX1250>;
}
