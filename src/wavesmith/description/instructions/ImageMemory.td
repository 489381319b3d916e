// Images: MIMG, which gfx12 splits into VIMAGE and VSAMPLE; ray tracing; and gfx1250's tensors.

//===--- Layouts ----------------------------------------------------------------------------===//

// `vaddr` is a byte for each address register that is named: one for a run, or more for a list.
class ImageFields<string format, int op, int size> : Layout<format, op, size>, CachePolicyFields {
  bits<10> vdata;
  bits<104> vaddr;
  bits<7> srsrc;
  bits<7> ssamp;
  bits<4> dmask;
  bits<3> dim;
  bit unorm;
  bit da;
  bit r128;
  bit a16;
  bit d16;
  bit tfe;
  bit lwe;
  bits<160> Inst;
}

// `extra` dwords of further addresses follow.
class MIMGWords<int op, int extra> : ImageFields<"MIMG", op, !add(8, !mul(extra, 4))> {
  let Inst{11-8} = dmask;
  let Inst{31-26} = 0b111100;
  let Inst{47-32} = {vdata{7-0}, vaddr{7-0}};
  let Inst{52-48} = srsrc{6-2};
  let Inst{95-64} = !if(!ge(extra, 1), vaddr{39-8}, ?);
  let Inst{127-96} = !if(!ge(extra, 2), vaddr{71-40}, ?);
  let Inst{159-128} = !if(!ge(extra, 3), vaddr{103-72}, ?);
}

// gfx9 gives the bit of `r128` to `a16`, and gfx90a that of `tfe` to the register file.
class MIMGLayout<Family family, bits<8> op, bits<2> extra> : MIMGWords<op, extra> {
  defvar rdna = !eq(family, RDNA);
  let Inst{7-0} = !if(rdna, {dlc, ?, dim, extra, op{7}}, {scc, ?, ?, ?, ?, ?, ?, op{7}});
  let Inst{17-12} = {lwe, tfe, r128, !if(rdna, ?, da), glc, unorm};
  let Inst{24-18} = op{6-0};
  let Inst{25} = slc;
  let Inst{57-53} = ssamp{6-2};
  let Inst{63-62} = {d16, !if(rdna, a16, ?)};
  let Inst{61-58} = ?;
  bits<17> Shared;
  let Shared{16-15} = {vdata{Acc}, !if(rdna, ?, a16)};
}

class MIMGLayoutRDNA3<bits<8> op, bit extra> : MIMGWords<op, extra> {
  let Inst{0} = extra;
  let Inst{4-2} = dim;
  let Inst{7} = unorm;
  let Inst{17-12} = {d16, a16, r128, glc, dlc, slc};
  let Inst{25-18} = op;
  let Inst{54-53} = {lwe, tfe};
  let Inst{62-58} = ssamp{6-2};
  let Inst{63, 57-55, 6-5, 1} = ?;
}

class RDNA4ImageWords<string format, bits<8> op> : ImageFields<format, op, 12> {
  let Inst{2-0} = dim;
  let Inst{7-4} = {nv, a16, d16, r128};
  let Inst{21-14} = op;
  let Inst{25-22} = dmask;
  let Inst{39-32} = vdata{7-0};
  let Inst{49-41} = {0b00, srsrc};
  let Inst{54-50} = {th, scope};
  let Inst{95-64} = vaddr{31-0};
  let Inst{12-8} = ?;
}

class VIMAGELayout<bits<8> op> : RDNA4ImageWords<"VIMAGE", op> {
  let Inst{31-26} = 0b110100;
  let Inst{55} = tfe;
  let Inst{63-56} = vaddr{39-32};
  let Inst{40, 13, 3} = ?;
}

class VSAMPLELayout<bits<8> op> : RDNA4ImageWords<"VSAMPLE", op> {
  let Inst{3} = tfe;
  let Inst{13} = unorm;
  let Inst{31-26} = 0b111001;
  let Inst{40} = lwe;
  let Inst{63-55} = {0b00, ssamp};
}

//===--- Operands ---------------------------------------------------------------------------===//

def ImageAddressSyntax : AsmOperandClass<"image_address">;

class Dimension<int coordinates, int gradients, bit multisample = false> : TableRow<"Dimension"> {
  string Name = !substr(NAME, 4);
  int Coordinates = coordinates;
  int Gradients = gradients;
  bit IsMultisample = multisample;
}
def DIM_1D : Dimension<1, 2>;
def DIM_2D : Dimension<2, 4>;
def DIM_3D : Dimension<3, 6>;
def DIM_CUBE : Dimension<3, 4>;
def DIM_1D_ARRAY : Dimension<2, 2>;
def DIM_2D_ARRAY : Dimension<3, 4>;
def DIM_2D_MSAA : Dimension<3, 4, true>;
def DIM_2D_MSAA_ARRAY : Dimension<4, 4, true>;

def Dim : Enumeration<"dim", !foreach(dimension, [DIM_1D, DIM_2D, DIM_3D, DIM_CUBE, DIM_1D_ARRAY, DIM_2D_ARRAY,
                                                  DIM_2D_MSAA, DIM_2D_MSAA_ARRAY], dimension.Name)> {
  let Prefix = "SQ_RSRC_IMG_";
  let IsOptional = false;
  let Predicates = [GFX10];
}

def DMask : NamedInteger<"dmask", 4, "hex">;
def Unorm : NamedBit<"unorm">;
def DA : NamedBit<"da"> { let Predicates = [Before<GFX10>]; }
def R128 : NamedBit<"r128"> { let Predicates = [AnyOf<[Before<GFX9>, GFX10]>]; }
def A16 : NamedBit<"a16"> { let Predicates = [GFX9]; }
def D16 : NamedBit<"d16"> { let Predicates = [GFX8]; }
def LWE : NamedBit<"lwe">;

// What the address holds beside the coordinates, in the order that it holds them.
class Holds<int extras = 0, bit gradients = false, bit last = false, bit halfGradients = false,
            bit coordinates = true, bit samples = false> {
  int Extras = extras;  // an offset, a bias and a value to compare with take a register each
  bit HasGradients = gradients;
  bit HasHalfGradients = halfGradients;
  bit HasCoordinates = coordinates;
  bit HasLast = last;   // a level of detail, its lower limit, or a mip level
  // A sample has at most three coordinates, and a load four.
  int Most = !if(samples, !add(extras, !if(gradients, 6, 0), 3, last), 4);
}

// `room` registers can be named one by one. From gfx11 on, the last of them may start a run.
class ImageAddress<Holds holds, int least, int room> : VReg<0> {
  let ParserMatchClass = ImageAddressSyntax;
  let Context = ["dim", "a16"];
  Holds Contents = holds;
  int Least = least;
  int Room = room;
  Predicate HasLists = GFX10;
  Predicate EndsInRun = GFX11;
  // Ray tracing names fixed runs instead: these with `a16`, and these without.
  list<int> Runs = [];
  list<int> HalfRuns = [];
}

// One register for each channel of `dmask`, or for all four if it `gathers`.
class ImageData<bit gathers> : Data<0> {
  let WidthMethod = "by_channels";
  let Context = ["dmask", "d16", "tfe"];
  bit Gathers = gathers;
  Predicate PacksHalves = Not<HasUnpackedD16>;
}

//===--- Forms ------------------------------------------------------------------------------===//

multiclass ImageForm<string name, dag results, dag sources, Family family, int op, int extra, bit sampler> {
  def "" : MemoryPseudo<name, results, sources>;
  if !eq(family, RDNA3) then
    def _gfx11 : RealOf<NAME, RDNA3>, MIMGLayoutRDNA3<op, extra>;
  else if !ne(family, RDNA4) then
    def family.Suffix : RealOf<NAME, family>, MIMGLayout<family, op, extra>;
  else if sampler then
    def _gfx12 : RealOf<NAME, RDNA4>, VSAMPLELayout<op>;
  else
    def _gfx12 : RealOf<NAME, RDNA4>, VIMAGELayout<op>;
}

// Each way for a family to name the address: `Extra` dwords, with from `Least` to `Room` registers.
class Naming<string suffix, Family family, int extra = 0, int least = 1, int room = 1> {
  string Suffix = suffix;
  Family Where = family;
  int Extra = extra;
  int Least = least;
  int Room = room;
}
class Namings<bit sampler> {
  list<Naming> ret = [Naming<"_GCN1", SI>, Naming<"_GCN3", VI>, Naming<"_RUN", RDNA>, Naming<"_NSA1", RDNA, 1, 2, 5>,
                      Naming<"_NSA2", RDNA, 2, 6, 9>, Naming<"_NSA3", RDNA, 3, 10, 13>, Naming<"_RUN11", RDNA3>,
                      Naming<"_NSA", RDNA3, 1, 2, 5>, Naming<"_LIST", RDNA4, 0, 1, !if(sampler, 4, 5)>];
}

// `sampler` picks VSAMPLE on gfx12, whose modifiers VIMAGE partly lacks.
multiclass Image<Operand data, bit loads, Holds holds, dag descriptors, CachePolicy policy, Op op,
                 bit halves = true, bit sampler = false> {
  defvar sampling = !if(sampler, Always, Before<GFX12>);
  defvar modifiers = !con((ins DMask:$dmask, Dim:$dim, Only<sampling, Unorm>:$unorm), policy.Modifiers,
                          (ins R128:$r128, A16:$a16, TFE:$tfe, Only<sampling, LWE>:$lwe, DA:$da,
                               Only<When<halves>, D16>:$d16));
  foreach how = Namings<sampler>.ret in
    if !and(!ne(op.In[how.Where.Index], None), !le(how.Least, holds.Most)) then
      defm how.Suffix : ImageForm<NAME, !if(loads, (outs data:$vdata), (outs)),
                                  !con(!if(loads, (ins), (ins data:$vdata)),
                                       (ins ImageAddress<holds, how.Least, how.Room>:$vaddr), descriptors, modifiers),
                                  how.Where, op.In[how.Where.Index], how.Extra, sampler>;
}

defvar JustImage = (ins Resource<8>:$srsrc);
defvar WithSampler = (ins Resource<8>:$srsrc, Resource<4>:$ssamp);

multiclass ImageLoad<Op op, bit mip = false, bit halves = true> {
  let mayLoad = true in
  defm "" : Image<ImageData<false>, true, Holds<last = mip>, JustImage, LoadPolicy, op, halves>;
}

multiclass ImageStore<Op op, bit mip = false, bit halves = true> {
  let mayStore = true in
  defm "" : Image<ImageData<false>, false, Holds<last = mip>, JustImage, StorePolicy, op, halves>;
}

multiclass ImageAtomic<Op op, Rule channels = OneValue> {
  let mayLoad = true, mayStore = true, isAtomic = true, readsDestination = true, Rules = [channels] in
  defm "" : Image<ImageData<false>, true, Holds<>, JustImage, EitherAtomicPolicy, op, halves = false>;
}

// The parts of the name say what the address holds: `C` a value to compare with, `B` a bias, `O` an offset,
// `D` and `CD` gradients, `L` a level of detail and `CL` its limit.
class Sampling<string name> {
  defvar parts = name # "_";
  defvar has = !foreach(part, ["_C_", "_B_", "_O_", "_D_", "_CD_", "_L_", "_CL_", "_G16_"],
                        !ge(!find(parts, part), 0));
  Holds ret = Holds<!add(has[0], has[1], has[2]), !or(has[3], has[4]), !or(has[5], has[6]), has[7], samples = true>;
}

multiclass Sample<Op op> {
  let mayLoad = true in
  defm "" : Image<ImageData<false>, true, Sampling<NAME>.ret, WithSampler, LoadPolicy, op, sampler = true>;
}

multiclass Gather<Op op> {
  let mayLoad = true, Rules = [OneChannel] in
  defm "" : Image<ImageData<true>, true, Sampling<NAME>.ret, WithSampler, LoadPolicy, op, sampler = true>;
}

//===--- Instructions -----------------------------------------------------------------------===//

let Predicates = [HasImages] in {
  defm IMAGE_LOAD             : ImageLoad<Op<si=0x00>>;
  defm IMAGE_LOAD_PCK         : ImageLoad<Op<si=0x02>, halves = false>;
  defm IMAGE_LOAD_PCK_SGN     : ImageLoad<Op<si=0x03>, halves = false>;
  defm IMAGE_LOAD_MIP         : ImageLoad<Op<si=0x01>, mip = true>;
  defm IMAGE_LOAD_MIP_PCK     : ImageLoad<Op<si=0x04>, mip = true, halves = false>;
  defm IMAGE_LOAD_MIP_PCK_SGN : ImageLoad<Op<si=0x05>, mip = true, halves = false>;
  defm IMAGE_STORE            : ImageStore<Op<si=0x08, gfx11=0x06>>;
  defm IMAGE_STORE_PCK        : ImageStore<Op<si=0x0a, gfx11=0x08>, halves = false>;
  defm IMAGE_STORE_MIP        : ImageStore<Op<si=0x09, gfx11=0x07>, mip = true>;
  defm IMAGE_STORE_MIP_PCK    : ImageStore<Op<si=0x0b, gfx11=0x09>, mip = true, halves = false>;
  defm IMAGE_GET_RESINFO : Image<ImageData<false>, true, Holds<last = true, coordinates = false>, JustImage, LoadPolicy,
                                 Op<si=0x0e, gfx11=0x17>, halves = false>;

  defm IMAGE_ATOMIC_SWAP        : ImageAtomic<Op<si=0x0f, vi=0x10, gfx10=0x0f, gfx11=0x0a>>;
  defm IMAGE_ATOMIC_CMPSWAP     : ImageAtomic<Op<si=0x10, vi=0x11, gfx10=0x10, gfx11=0x0b>, TwoValues>;
  defm IMAGE_ATOMIC_ADD         : ImageAtomic<Op<si=0x11, vi=0x12, gfx10=0x11, gfx11=0x0c>>;
  defm IMAGE_ATOMIC_SUB         : ImageAtomic<Op<si=0x12, vi=0x13, gfx10=0x12, gfx11=0x0d>>;
  defm IMAGE_ATOMIC_RSUB        : ImageAtomic<Op<si=0x13, vi=None>>;
  defm IMAGE_ATOMIC_SMIN        : ImageAtomic<Op<si=0x14, gfx11=0x0e>>;
  defm IMAGE_ATOMIC_UMIN        : ImageAtomic<Op<si=0x15, gfx11=0x0f>>;
  defm IMAGE_ATOMIC_SMAX        : ImageAtomic<Op<si=0x16, gfx11=0x10>>;
  defm IMAGE_ATOMIC_UMAX        : ImageAtomic<Op<si=0x17, gfx11=0x11>>;
  defm IMAGE_ATOMIC_AND         : ImageAtomic<Op<si=0x18, gfx11=0x12>>;
  defm IMAGE_ATOMIC_OR          : ImageAtomic<Op<si=0x19, gfx11=0x13>>;
  defm IMAGE_ATOMIC_XOR         : ImageAtomic<Op<si=0x1a, gfx11=0x14>>;
  defm IMAGE_ATOMIC_INC         : ImageAtomic<Op<si=0x1b, gfx11=0x15>>;
  defm IMAGE_ATOMIC_DEC         : ImageAtomic<Op<si=0x1c, gfx11=0x16>>;
  defm IMAGE_ATOMIC_FCMPSWAP    : ImageAtomic<Op<si=0x1d, vi=None, gfx10=0x1d, gfx11=None>, TwoValues>;
  defm IMAGE_ATOMIC_FMIN        : ImageAtomic<Op<si=0x1e, vi=None, gfx10=0x1e, gfx11=None, gfx12=0x84>>;
  defm IMAGE_ATOMIC_FMAX        : ImageAtomic<Op<si=0x1f, vi=None, gfx10=0x1f, gfx11=None, gfx12=0x85>>;
  defm IMAGE_ATOMIC_ADD_FLT     : ImageAtomic<Op<gfx12=0x83>>;
  defm IMAGE_ATOMIC_PK_ADD_F16  : ImageAtomic<Op<gfx12=0x86>>;
  defm IMAGE_ATOMIC_PK_ADD_BF16 : ImageAtomic<Op<gfx12=0x87>>;

  defm IMAGE_SAMPLE : Sample<Op<si=0x20, gfx11=0x1b>>;
}

let Predicates = [HasGraphics] in {
  defm IMAGE_GET_LOD : Image<ImageData<false>, true, Holds<samples = true>, WithSampler, LoadPolicy,
                             Op<si=0x60, gfx11=0x38>, halves = false, sampler = true>;

  defm IMAGE_SAMPLE_CL        : Sample<Op<si=0x21, gfx11=0x40>>;
  defm IMAGE_SAMPLE_D         : Sample<Op<si=0x22, gfx11=0x1c>>;
  defm IMAGE_SAMPLE_D_CL      : Sample<Op<si=0x23, gfx11=0x41>>;
  defm IMAGE_SAMPLE_L         : Sample<Op<si=0x24, gfx11=0x1d>>;
  defm IMAGE_SAMPLE_B         : Sample<Op<si=0x25, gfx11=0x1e>>;
  defm IMAGE_SAMPLE_B_CL      : Sample<Op<si=0x26, gfx11=0x42>>;
  defm IMAGE_SAMPLE_LZ        : Sample<Op<si=0x27, gfx11=0x1f>>;
  defm IMAGE_SAMPLE_CD        : Sample<Op<si=0x68, gfx11=None>>;
  defm IMAGE_SAMPLE_CD_CL     : Sample<Op<si=0x69, gfx11=None>>;
  defm IMAGE_SAMPLE_C         : Sample<Op<si=0x28, gfx11=0x20>>;
  defm IMAGE_SAMPLE_C_CL      : Sample<Op<si=0x29, gfx11=0x43>>;
  defm IMAGE_SAMPLE_C_D       : Sample<Op<si=0x2a, gfx11=0x21>>;
  defm IMAGE_SAMPLE_C_D_CL    : Sample<Op<si=0x2b, gfx11=0x44>>;
  defm IMAGE_SAMPLE_C_L       : Sample<Op<si=0x2c, gfx11=0x22>>;
  defm IMAGE_SAMPLE_C_B       : Sample<Op<si=0x2d, gfx11=0x23>>;
  defm IMAGE_SAMPLE_C_B_CL    : Sample<Op<si=0x2e, gfx11=0x45>>;
  defm IMAGE_SAMPLE_C_LZ      : Sample<Op<si=0x2f, gfx11=0x24>>;
  defm IMAGE_SAMPLE_C_CD      : Sample<Op<si=0x6a, gfx11=None>>;
  defm IMAGE_SAMPLE_C_CD_CL   : Sample<Op<si=0x6b, gfx11=None>>;
  defm IMAGE_SAMPLE_O         : Sample<Op<si=0x30, gfx11=0x25>>;
  defm IMAGE_SAMPLE_CL_O      : Sample<Op<si=0x31, gfx11=0x46>>;
  defm IMAGE_SAMPLE_D_O       : Sample<Op<si=0x32, gfx11=0x26>>;
  defm IMAGE_SAMPLE_D_CL_O    : Sample<Op<si=0x33, gfx11=0x47>>;
  defm IMAGE_SAMPLE_L_O       : Sample<Op<si=0x34, gfx11=0x27>>;
  defm IMAGE_SAMPLE_B_O       : Sample<Op<si=0x35, gfx11=0x28>>;
  defm IMAGE_SAMPLE_B_CL_O    : Sample<Op<si=0x36, gfx11=0x48>>;
  defm IMAGE_SAMPLE_LZ_O      : Sample<Op<si=0x37, gfx11=0x29>>;
  defm IMAGE_SAMPLE_CD_O      : Sample<Op<si=0x6c, gfx11=None>>;
  defm IMAGE_SAMPLE_CD_CL_O   : Sample<Op<si=0x6d, gfx11=None>>;
  defm IMAGE_SAMPLE_C_O       : Sample<Op<si=0x38, gfx11=0x2a>>;
  defm IMAGE_SAMPLE_C_CL_O    : Sample<Op<si=0x39, gfx11=0x49>>;
  defm IMAGE_SAMPLE_C_D_O     : Sample<Op<si=0x3a, gfx11=0x2b>>;
  defm IMAGE_SAMPLE_C_D_CL_O  : Sample<Op<si=0x3b, gfx11=0x4a>>;
  defm IMAGE_SAMPLE_C_L_O     : Sample<Op<si=0x3c, gfx11=0x2c>>;
  defm IMAGE_SAMPLE_C_B_O     : Sample<Op<si=0x3d, gfx11=0x2d>>;
  defm IMAGE_SAMPLE_C_B_CL_O  : Sample<Op<si=0x3e, gfx11=0x4b>>;
  defm IMAGE_SAMPLE_C_LZ_O    : Sample<Op<si=0x3f, gfx11=0x2e>>;
  defm IMAGE_SAMPLE_C_CD_O    : Sample<Op<si=0x6e, gfx11=None>>;
  defm IMAGE_SAMPLE_C_CD_CL_O : Sample<Op<si=0x6f, gfx11=None>>;

  defm IMAGE_SAMPLE_D_G16         : Sample<Op<gfx10=0xa2, gfx11=0x39>>;
  defm IMAGE_SAMPLE_D_CL_G16      : Sample<Op<gfx10=0xa3, gfx11=0x5f>>;
  defm IMAGE_SAMPLE_CD_G16        : Sample<Op<gfx10=0xe8, gfx11=None>>;
  defm IMAGE_SAMPLE_CD_CL_G16     : Sample<Op<gfx10=0xe9, gfx11=None>>;
  defm IMAGE_SAMPLE_C_D_G16       : Sample<Op<gfx10=0xaa, gfx11=0x3a>>;
  defm IMAGE_SAMPLE_C_D_CL_G16    : Sample<Op<gfx10=0xab, gfx11=0x54>>;
  defm IMAGE_SAMPLE_C_CD_G16      : Sample<Op<gfx10=0xea, gfx11=None>>;
  defm IMAGE_SAMPLE_C_CD_CL_G16   : Sample<Op<gfx10=0xeb, gfx11=None>>;
  defm IMAGE_SAMPLE_D_O_G16       : Sample<Op<gfx10=0xb2, gfx11=0x3b>>;
  defm IMAGE_SAMPLE_D_CL_O_G16    : Sample<Op<gfx10=0xb3, gfx11=0x55>>;
  defm IMAGE_SAMPLE_CD_O_G16      : Sample<Op<gfx10=0xec, gfx11=None>>;
  defm IMAGE_SAMPLE_CD_CL_O_G16   : Sample<Op<gfx10=0xed, gfx11=None>>;
  defm IMAGE_SAMPLE_C_D_O_G16     : Sample<Op<gfx10=0xba, gfx11=0x3c>>;
  defm IMAGE_SAMPLE_C_D_CL_O_G16  : Sample<Op<gfx10=0xbb, gfx11=0x56>>;
  defm IMAGE_SAMPLE_C_CD_O_G16    : Sample<Op<gfx10=0xee, gfx11=None>>;
  defm IMAGE_SAMPLE_C_CD_CL_O_G16 : Sample<Op<gfx10=0xef, gfx11=None>>;

  defm IMAGE_GATHER4          : Gather<Op<si=0x40, gfx11=0x2f>>;
  defm IMAGE_GATHER4_CL       : Gather<Op<si=0x41, gfx11=0x60>>;
  defm IMAGE_GATHER4_L        : Gather<Op<si=0x44, gfx11=0x30>>;
  defm IMAGE_GATHER4_B        : Gather<Op<si=0x45, gfx11=0x31>>;
  defm IMAGE_GATHER4_B_CL     : Gather<Op<si=0x46, gfx11=0x61>>;
  defm IMAGE_GATHER4_LZ       : Gather<Op<si=0x47, gfx11=0x32>>;
  defm IMAGE_GATHER4_C        : Gather<Op<si=0x48, gfx11=0x33>>;
  defm IMAGE_GATHER4_C_CL     : Gather<Op<si=0x49, gfx11=0x62>>;
  defm IMAGE_GATHER4_C_L      : Gather<Op<si=0x4c, gfx11=0x63>>;
  defm IMAGE_GATHER4_C_B      : Gather<Op<si=0x4d, gfx11=0x64>>;
  defm IMAGE_GATHER4_C_B_CL   : Gather<Op<si=0x4e, gfx11=0x65>>;
  defm IMAGE_GATHER4_C_LZ     : Gather<Op<si=0x4f, gfx11=0x34>>;
  defm IMAGE_GATHER4_O        : Gather<Op<si=0x50, gfx11=0x35>>;
  defm IMAGE_GATHER4_CL_O     : Gather<Op<si=0x51, gfx11=None>>;
  defm IMAGE_GATHER4_L_O      : Gather<Op<si=0x54, gfx11=None>>;
  defm IMAGE_GATHER4_B_O      : Gather<Op<si=0x55, gfx11=None>>;
  defm IMAGE_GATHER4_B_CL_O   : Gather<Op<si=0x56, gfx11=None>>;
  defm IMAGE_GATHER4_LZ_O     : Gather<Op<si=0x57, gfx11=0x36>>;
  defm IMAGE_GATHER4_C_O      : Gather<Op<si=0x58, gfx11=None>>;
  defm IMAGE_GATHER4_C_CL_O   : Gather<Op<si=0x59, gfx11=None>>;
  defm IMAGE_GATHER4_C_L_O    : Gather<Op<si=0x5c, gfx11=None>>;
  defm IMAGE_GATHER4_C_B_O    : Gather<Op<si=0x5d, gfx11=None>>;
  defm IMAGE_GATHER4_C_B_CL_O : Gather<Op<si=0x5e, gfx11=None>>;
  defm IMAGE_GATHER4_C_LZ_O   : Gather<Op<si=0x5f, gfx11=0x37>>;
}
let Predicates = [HasGraphics, GFX9] in
defm IMAGE_GATHER4H : Gather<Op<vi=0x42, gfx10=0x61, gfx11=0x90>>;

// gfx10 loads the channels of one sample, and gfx11 one channel of four samples.
def OneSampledChannel : ChannelMask<OneChannel.Masks, OneChannel.Summary> { let Predicates = [GFX11]; }
let Predicates = [HasRayTracing], mayLoad = true in {
  let Rules = [MultisampleOnly, OneSampledChannel] in
  defm IMAGE_MSAA_LOAD : Image<Either<GFX11, ImageData<true>, ImageData<false>>, true, Holds<>, JustImage, LoadPolicy,
                               Op<gfx10=0x80, gfx11=0x18>, sampler = true>;
}

//===--- Ray tracing ------------------------------------------------------------------------===//

class RayAddress<list<int> runs, list<int> halfRuns, Naming how> : ImageAddress<Holds<>, how.Least, how.Room> {
  let Context = ["a16"];
  let Runs = runs;
  let HalfRuns = halfRuns;
}

// The fields that describe an image have fixed values.
multiclass Ray<int results, list<int> runs, list<int> halfRuns, Op op> {
  foreach how = Namings<false>.ret in
    if !and(!ne(op.In[how.Where.Index], None), !ne(how.Suffix, "_NSA1")) then
      defm how.Suffix : ImageForm<NAME, (outs VReg<results>:$vdata),
                                  (ins RayAddress<runs, halfRuns, how>:$vaddr, Resource<4>:$srsrc, Hidden<15, 0>:$dmask,
                                       Only<Before<GFX12>, Hidden<1, 0>>:$unorm, Hidden<1, 0>:$r128,
                                       Only<When<!not(!empty(halfRuns))>, A16>:$a16),
                                  how.Where, op.In[how.Where.Index], how.Extra, false>;
}

// A node, the ray's extent, its origin, its direction and that direction's inverse.
let Predicates = [HasRayTracing], mayLoad = true in {
  defm IMAGE_BVH_INTERSECT_RAY      : Ray<4, [1, 1, 3, 3, 3], [1, 1, 3, 3], Op<gfx10=0xe6, gfx11=0x19>>;
  defm IMAGE_BVH64_INTERSECT_RAY    : Ray<4, [2, 1, 3, 3, 3], [2, 1, 3, 3], Op<gfx10=0xe7, gfx11=0x1a>>;
  defm IMAGE_BVH_DUAL_INTERSECT_RAY : Ray<10, [2, 2, 3, 3, 2], [], Op<gfx12=0x80>>;
  defm IMAGE_BVH8_INTERSECT_RAY     : Ray<10, [2, 2, 3, 3, 1], [], Op<gfx12=0x81>>;
}

//===--- Tensors ----------------------------------------------------------------------------===//

// VIMAGE, with groups of SGPRs that describe the tensor in the fields of the address.
class TensorLayout<bits<8> op> : Layout<"VIMAGE", op, 12>, CachePolicyFields {
  bits<7> group0;
  bits<7> group1;
  bits<7> group2;
  bits<7> group3;
  bit unread_dim;
  bit unread_dmask;
  bits<8> unread_group;
  bits<96> Inst;
  let Inst{7-0} = {nv, 0b000, ?, 0b00, unread_dim};
  let Inst{21-14} = op;
  let Inst{39-22} = {0b00000000, 0b110100, 0b000, unread_dmask};
  let Inst{63-41} = {unread_group, 0, th, scope, 0b000000000};
  let Inst{95-64} = {0, group3, 0, group2, 0, group1, 0, group0};
  let Inst{40, 13-8} = ?;
}

// A tensor of two dimensions needs only the first two groups.
multiclass Tensor<CachePolicy policy, int op> {
  defvar first = (ins Resource<4>:$group0, Resource<8>:$group1);
  // LLVM fills the fields that are not read in this way, and AMD's assembler with zeros.
  defvar modifiers = !con(policy.Modifiers, (ins Hidden<1>:$unread_dim, Hidden<1>:$unread_dmask, Hidden<0x7c>:$unread_group));
  def "" : Pseudo<NAME, (outs), !con(first, (ins Resource<4>:$group2, Resource<4>:$group3), modifiers)>;
  def _D2 : Pseudo<NAME, (outs), !con(first, (ins NoOffsetRegister:$group2, NoOffsetRegister:$group3), modifiers)>;
  def _gfx12 : RealOf<NAME, RDNA4>, TensorLayout<op>;
  def _D2_gfx12 : RealOf<NAME # "_D2", RDNA4>, TensorLayout<op>;
}

let Predicates = [GFX1250], mayLoad = true, mayStore = true in {
  defm TENSOR_LOAD_TO_LDS : Tensor<LoadPolicy, 0xc4>;
  defm TENSOR_STORE_FROM_LDS : Tensor<StorePolicy, 0xc5>;
}
