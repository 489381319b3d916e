// The GPUs.

class Processor<list<int> version, int elfMachine, list<Feature> features, list<string> codeNames = []> {
  string Name = !subst("_", "-", NAME);
  list<string> CodeNames = codeNames;
  list<int> Version = version;  // major, minor, stepping
  int ElfMachine = elfMachine;  // EF_AMDGPU_MACH
  list<Feature> Features = features;
  // Not zero for a target whose code runs on a whole range of GPUs.
  int GenericVersion = 0;
  Family EncodingFamily = !cond(!le(version[0], 7) : SI, !le(version[0], 9) : VI,
                                !eq(version[0], 10) : RDNA, !eq(version[0], 11) : RDNA3, true : RDNA4);
}

defvar Gfx6 = [Wave64];
def gfx600 : Processor<[6, 0, 0], 0x20, Gfx6, ["tahiti"]>;
def gfx601 : Processor<[6, 0, 1], 0x21, Gfx6, ["pitcairn", "verde"]>;
def gfx602 : Processor<[6, 0, 2], 0x3a, Gfx6, ["hainan", "oland"]>;

defvar Gfx7 = [GFX7, Wave64];
def gfx700 : Processor<[7, 0, 0], 0x22, Gfx7, ["kaveri"]>;
def gfx701 : Processor<[7, 0, 1], 0x23, Gfx7, ["hawaii"]>;
def gfx702 : Processor<[7, 0, 2], 0x24, Gfx7>;
def gfx703 : Processor<[7, 0, 3], 0x25, Gfx7, ["kabini", "mullins"]>;
def gfx704 : Processor<[7, 0, 4], 0x26, Gfx7, ["bonaire"]>;
def gfx705 : Processor<[7, 0, 5], 0x3b, Gfx7>;

defvar Gfx80 = [GFX8, Wave64, HasUnpackedD16];
def gfx801 : Processor<[8, 0, 1], 0x28, Gfx80 # [SupportsXnack], ["carrizo"]>;
def gfx802 : Processor<[8, 0, 2], 0x29, Gfx80 # [HasSgprInitBug], ["iceland", "tonga"]>;
def gfx803 : Processor<[8, 0, 3], 0x2a, Gfx80, ["fiji", "polaris10", "polaris11"]>;
def gfx805 : Processor<[8, 0, 5], 0x3c, Gfx80 # [HasSgprInitBug], ["tongapro"]>;
def gfx810 : Processor<[8, 1, 0], 0x2b, [GFX8, Wave64, SupportsXnack], ["stoney"]>;

defvar Gfx9 = [GFX9, Wave64, SupportsXnack];
defvar Gfx906 = Gfx9 # [HasFmaMix, HasDeepLearning, HasDotProducts, SupportsSramEcc];
defvar Gfx90a = Gfx906 # [GFX90A, HasDPP64, HasKernargPreload];
defvar Gfx94 = Gfx90a # [GFX940, HasArchitectedFlatScratch];
def gfx900 : Processor<[9, 0, 0], 0x2c, Gfx9 # [HasMadMix]>;
def gfx902 : Processor<[9, 0, 2], 0x2d, Gfx9 # [HasMadMix]>;
def gfx904 : Processor<[9, 0, 4], 0x2e, Gfx9 # [HasFmaMix]>;
def gfx906 : Processor<[9, 0, 6], 0x2f, Gfx906>;
def gfx908 : Processor<[9, 0, 8], 0x30, Gfx906 # [GFX908]>;
def gfx909 : Processor<[9, 0, 9], 0x31, Gfx9 # [HasMadMix]>;
def gfx90a : Processor<[9, 0, 10], 0x3f, Gfx90a>;
def gfx90c : Processor<[9, 0, 12], 0x32, Gfx9 # [HasMadMix]>;
def gfx942 : Processor<[9, 4, 2], 0x4c, Gfx94 # [HasFP8, HasXF32]>;
def gfx950 : Processor<[9, 5, 0], 0x4f, Gfx94 # [HasFP8, GFX950]>;

defvar Rdna = [Wave32, HasFmaMix, HasDeepLearning];
defvar Gfx101 = Rdna # [GFX10, SupportsXnack];
def gfx1010 : Processor<[10, 1, 0], 0x33, Gfx101>;
def gfx1011 : Processor<[10, 1, 1], 0x34, Gfx101 # [HasDotProducts]>;
def gfx1012 : Processor<[10, 1, 2], 0x35, Gfx101 # [HasDotProducts]>;
def gfx1013 : Processor<[10, 1, 3], 0x42, Gfx101 # [HasRayTracing]>;

defvar Gfx103 = Rdna # [GFX1030, HasDotProducts, HasRayTracing];
def gfx1030 : Processor<[10, 3, 0], 0x36, Gfx103>;
def gfx1031 : Processor<[10, 3, 1], 0x37, Gfx103>;
def gfx1032 : Processor<[10, 3, 2], 0x38, Gfx103>;
def gfx1033 : Processor<[10, 3, 3], 0x39, Gfx103>;
def gfx1034 : Processor<[10, 3, 4], 0x3e, Gfx103>;
def gfx1035 : Processor<[10, 3, 5], 0x3d, Gfx103>;
def gfx1036 : Processor<[10, 3, 6], 0x45, Gfx103>;

defvar Gfx11 = Gfx103 # [GFX11, HasArchitectedFlatScratch, True16];
def gfx1100 : Processor<[11, 0, 0], 0x41, Gfx11 # [HasLargeRegisterFile]>;
def gfx1101 : Processor<[11, 0, 1], 0x46, Gfx11 # [HasLargeRegisterFile]>;
def gfx1102 : Processor<[11, 0, 2], 0x47, Gfx11>;
def gfx1103 : Processor<[11, 0, 3], 0x44, Gfx11>;
def gfx1150 : Processor<[11, 5, 0], 0x43, Gfx11 # [GFX1150]>;
def gfx1151 : Processor<[11, 5, 1], 0x4a, Gfx11 # [GFX1150, HasLargeRegisterFile]>;
def gfx1152 : Processor<[11, 5, 2], 0x55, Gfx11 # [GFX1150]>;
def gfx1153 : Processor<[11, 5, 3], 0x58, Gfx11 # [GFX1150]>;

defvar Gfx12 = Rdna # [GFX12, HasDotProducts, HasFP8, HasArchitectedFlatScratch];
defvar Gfx120 = Gfx12 # [HasRayTracing, HasLargeRegisterFile];
defvar Gfx125 = Gfx12 # [GFX1250, HasKernargPreload, SupportsXnack, SupportsSramEcc, CuMode];
def gfx1200 : Processor<[12, 0, 0], 0x48, Gfx120>;
def gfx1201 : Processor<[12, 0, 1], 0x4e, Gfx120>;
def gfx1250 : Processor<[12, 5, 0], 0x49, Gfx125>;
def gfx1251 : Processor<[12, 5, 1], 0x5a, Gfx125 # [HasDPP64]>;

let GenericVersion = 1 in {
  def gfx9_generic : Processor<[9, 0, 0], 0x51, Gfx9>;
  def gfx9_4_generic : Processor<[9, 4, 0], 0x5f, Gfx94>;
  def gfx10_1_generic : Processor<[10, 1, 0], 0x52, Gfx101>;
  def gfx10_3_generic : Processor<[10, 3, 0], 0x53, Gfx103>;
  def gfx11_generic : Processor<[11, 0, 3], 0x54, Gfx11>;
  def gfx12_generic : Processor<[12, 0, 0], 0x59, Gfx120>;
}
