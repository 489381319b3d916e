// What GPUs can have. Where LLVM has the same feature, its name here is LLVM's.

// As a predicate, a generation means "this one or a later one".
def GFX7 : Feature<"ci-insts", "gfx7 or later">;
def GFX8 : Feature<"gfx8-insts", "gfx8 or later", [GFX7]>;
def GFX9 : Feature<"gfx9-insts", "gfx9 or later", [GFX8]>;
def GFX10 : Feature<"gfx10-insts", "gfx10 or later", [GFX9]>;
def GFX1030 : Feature<"gfx10-3-insts", "gfx1030 or later", [GFX10]>;
def GFX11 : Feature<"gfx11-insts", "gfx11 or later", [GFX1030]>;
def GFX1150 : Feature<"salu-float", "gfx1150 or later", [GFX11]>;
def GFX12 : Feature<"gfx12-insts", "gfx12 or later", [GFX1150]>;
def GFX1250 : Feature<"gfx1250-insts", "gfx1250 or later", [GFX12]>;

// The compute line branches off at gfx9, and gfx10 does not continue it.
def GFX908 : Feature<"mai-insts", "matrix cores and accumulation registers", [GFX9]>;
def GFX90A : Feature<"gfx90a-insts", "gfx90a or a later gfx9", [GFX908]>;
def GFX940 : Feature<"gfx940-insts", "gfx942 or a later gfx9", [GFX90A]>;
def GFX950 : Feature<"gfx950-insts", "gfx950", [GFX940]>;

class Before<Feature generation> : Not<generation>;
// From `first` up to, and not with, `end`.
class Between<Feature first, Feature end> : AllOf<[first, Not<end>]>;

//===--- Instructions that some GPUs of a generation lack -----------------------------------===//

def HasMadMix : Feature<"mad-mix-insts", "mixed-precision multiply-add">;
def HasFmaMix : Feature<"fma-mix-insts", "mixed-precision fused multiply-add">;
def HasDeepLearning : Feature<"dl-insts", "v_fmac_f32 and v_xnor_b32">;
def HasDotProducts : Feature<"dot-insts", "dot products of packed values">;
def HasFP8 : Feature<"fp8-insts", "8-bit floating point">;
def HasXF32 : Feature<"xf32-insts", "matrix products of reduced-precision floats">;
def HasRayTracing : Feature<"gfx10_a-encoding", "ray intersection and multisample loads">;
def HasUnpackedD16 : Feature<"unpacked-d16-vmem", "a whole register for each 16-bit channel">;
def HasDPP64 : Feature<"dpp-64bit", "DPP on 64-bit operands">;

def HasMadMac : AllOf<[Not<GFX940>, Before<GFX1030>]>;
def HasGraphics : AllOf<[Not<GFX90A>, Before<GFX1250>]>;
def HasImages : AllOf<[Not<GFX940>, Before<GFX1250>]>;
def HasGDS : AllOf<[Not<GFX90A>, Before<GFX12>]>;
def HasAlignedVGPRs : AnyOf<[GFX90A, GFX1250]>;

//===--- What code objects record -----------------------------------------------------------===//

def SupportsXnack : Feature<"xnack-support", "can replay an access after a page fault">;
def SupportsSramEcc : Feature<"sramecc-support", "can correct errors in on-chip memory">;
def HasSgprInitBug : Feature<"sgpr-init-bug", "a kernel must ask for a fixed number of SGPRs">;
def HasArchitectedFlatScratch : Feature<"architected-flat-scratch", "the hardware sets up flat scratch">;
def HasKernargPreload : Feature<"kernarg-preload", "arguments can arrive in SGPRs">;
def HasLargeRegisterFile : Feature<"1536-vgprs", "half as many VGPRs again">;

//===--- Modes ------------------------------------------------------------------------------===//

let Opposite = "wavefrontsize64" in
def Wave32 : Mode<"wavefrontsize32", "32 lanes in a wave", GFX10>;
let Opposite = "wavefrontsize32" in
def Wave64 : Mode<"wavefrontsize64", "64 lanes in a wave", Before<GFX1250>>;

def True16 : Mode<"real-true16", "16-bit operands are printed as register halves", GFX11>;
def Xnack : Mode<"xnack", "accesses are replayed after a page fault", SupportsXnack>;
def SramEcc : Mode<"sramecc", "on-chip memory corrects errors", SupportsSramEcc>;
def CuMode : Mode<"cumode", "a work-group stays on one compute unit", Always>;
def TgSplit : Mode<"tgsplit", "a work-group may span compute units", GFX90A>;
