// Access through a buffer descriptor: MUBUF and MTBUF, which gfx12 merges into VBUFFER.

//===--- Layouts ----------------------------------------------------------------------------===//

class BufferFields<string name, int op, int size> : Layout<name, op, size>, CachePolicyFields {
  bits<10> vdata;
  bits<8> vaddr;
  bits<7> srsrc;
  bits<8> soffset;
  bits<24> offset;
  bits<7> format;
  bit offen;
  bit idxen;
  bit addr64;
  bit lds;
  bit tfe;
  bits<96> Inst;
  let Ignored = ["vdata", "vaddr", "srsrc", "soffset"];
}

// What both formats share until gfx12. On gfx90a, the bit of `tfe` picks the register file instead.
class BufferWords<string name, Family family, int op> : BufferFields<name, op, 8> {
  let Inst{11-0} = offset{11-0};
  let Inst{14-12} = !if(!eq(family, RDNA3), {glc, dlc, slc}, {glc, idxen, offen});
  let Inst{47-32} = {vdata{7-0}, vaddr};
  let Inst{52-48} = srsrc{6-2};
  let Inst{55-53} = !if(!eq(family, RDNA3), {idxen, offen, tfe}, {tfe, slc, ?});
  let Inst{63-56} = soffset;
  bits<56> Shared;
  let Shared{55} = vdata{Acc};
}

class MUBUFLayout<Family family, bits<8> op> : BufferWords<"MUBUF", family, op> {
  let Inst{17-15} = !cond(!eq(family, SI) : {?, lds, addr64}, !eq(family, VI) : {slc, lds, scc},
                          !eq(family, RDNA) : {?, lds, dlc}, true : {?, ?, ?});
  let Inst{24-18} = op{6-0};
  let Inst{25} = !if(!ge(family.Index, RDNA.Index), op{7}, ?);
  let Inst{31-26} = 0b111000;
  let Inst{54} = !cond(!eq(family, VI) : ?, !eq(family, RDNA3) : offen, true : slc);
}

class MTBUFLayout<Family family, bits<4> op> : BufferWords<"MTBUF", family, op> {
  let Inst{18-15} = !cond(!eq(family, SI) : {op{2-0}, addr64}, !eq(family, RDNA) : {op{2-0}, dlc}, true : op);
  let Inst{25-19} = format;
  let Inst{31-26} = 0b111010;
  let Inst{53} = !cond(!eq(family, VI) : scc, !eq(family, RDNA) : op{3}, !eq(family, RDNA3) : tfe, true : ?);
}

class VBUFFERLayout<bits<8> op> : BufferFields<"VBUFFER", op, 12> {
  let Inst{7-0} = {nv, soffset{6-0}};
  let Inst{21-14} = op;
  let Inst{22} = tfe;
  let Inst{31-26} = 0b110001;
  let Inst{39-32} = vdata{7-0};
  let Inst{49-41} = {0b00, srsrc};
  let Inst{54-50} = {th, scope};
  let Inst{61-55} = format;
  let Inst{63-62} = {idxen, offen};
  let Inst{71-64} = vaddr;
  let Inst{95-72} = offset;
  let Inst{40, 25-23, 13-8} = ?;
}

//===--- Operands ---------------------------------------------------------------------------===//

def BufferFormatSyntax : AsmOperandClass<"buffer_format">;

defvar NumberFormats = ["UNORM", "SNORM", "USCALED", "SSCALED", "UINT", "SINT", "RESERVED_6", "FLOAT"];
defvar DataFormats = ["INVALID", "8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10",
                      "8_8_8_8", "32_32", "16_16_16_16", "32_32_32", "32_32_32_32", "RESERVED_15"];

// gfx10 numbers the pairs that make sense in one run. For each data format, the number formats it takes:
defvar AnyInteger = [0, 1, 2, 3, 4, 5];
defvar AnyNumber = [0, 1, 2, 3, 4, 5, 7];
defvar Unscaled = [4, 5, 7];
class UnifiedFormats<list<int> elevenBit, list<int> tenBit> {
  list<list<int>> ret = [[0], AnyInteger, AnyNumber, AnyInteger, Unscaled, AnyNumber, elevenBit, elevenBit, tenBit,
                         AnyInteger, AnyInteger, Unscaled, AnyNumber, Unscaled, Unscaled];
}

// Four bits of data format and three of number format, unless it is `unified`.
class BufferFormat<list<list<int>> unified, string sixthNumber = "RESERVED_6">
    : NamedInteger<"format", 7, "plain"> {
  let ParserMatchClass = BufferFormatSyntax;
  let Default = 1;
  let MayComeEarly = true;
  list<string> DataNames = DataFormats;
  list<string> NumberNames = !foreach(name, NumberFormats, !if(!eq(name, "RESERVED_6"), sixthNumber, name));
  list<list<int>> Unified = unified;
}
def Format : Either<GFX11, BufferFormat<UnifiedFormats<[7], [0, 1, 4, 5]>.ret>,
                    Either<GFX10, BufferFormat<UnifiedFormats<AnyNumber, AnyInteger>.ret>,
                           Either<GFX8, BufferFormat<[]>, BufferFormat<[], "SNORM_OGL">>>>;

// The older spelling of the two parts, which is never printed.
class FormatPart<string keyword, list<int> positions> : NamedInteger<keyword, !size(positions), "never"> {
  let Borrows = !dag(ins, positions, !listsplat("format", !size(positions)));
  let MayComeEarly = true;
  let Predicates = [Before<GFX10>];
}
defvar FormatOperands = (ins Format:$format, FormatPart<"dfmt", [0, 1, 2, 3]>:$dfmt,
                         FormatPart<"nfmt", [4, 5, 6]>:$nfmt);
defvar NoFormat = (ins Only<GFX12, Hidden<1, 127>>:$format);

def BufferOffset : Either<GFX12, NamedInteger<"offset", 24, max = 0x7fffff>, NamedInteger<"offset", 12>>;
def ScalarOffset : Either<GFX12, SReg<1>, SSrc<i32, literal = Never>>;
def TFE : NamedBit<"tfe"> { let Predicates = [Not<GFX90A>]; }

// `tfe` adds a register for the status.
class BufferData<int dwords> : Data<dwords> {
  let WidthMethod = "with_status";
  let Context = ["tfe"];
}
class Channels16<int count> : Either<HasUnpackedD16, BufferData<count>, BufferData<!div(!add(count, 1), 2)>>;

class Addressing<string suffix, Operand address, dag flags, list<Family> families = AllFamilies> {
  string Suffix = suffix;
  dag Address = (ins address:$vaddr, Resource<4>:$srsrc, ScalarOffset:$soffset);
  dag Flags = !con(flags, (ins BufferOffset:$offset));
  list<Family> Families = families;
}

def Offen : RequiredBit<"offen">;
def Idxen : RequiredBit<"idxen">;
def NoAddress : Word<"off"> { let IgnoredBits = 255; }
defvar Addressings = [Addressing<"_OFFSET", NoAddress, (ins)>,
                      Addressing<"_OFFEN", VReg<1>, (ins Offen:$offen)>,
                      Addressing<"_IDXEN", VReg<1>, (ins Idxen:$idxen)>,
                      Addressing<"_BOTHEN", VReg<2>, (ins Idxen:$idxen, Offen:$offen)>,
                      Addressing<"_ADDR64", VReg<2>, (ins RequiredBit<"addr64">:$addr64), [SI]>];

//===--- Forms ------------------------------------------------------------------------------===//

class MemoryPseudo<string name, dag results, dag sources, Predicate where = Always>
    : Pseudo<name, results, sources> {
  let Uses = [EXEC];
  let Requires = [where];
}

multiclass BufferReals<string pseudo, list<Family> families, Op op, bit typed> {
  foreach family = families in {
    defvar number = op.In[family.Index];
    if !eq(family, RDNA4) then
      def _gfx12 : RealOf<pseudo, RDNA4>, VBUFFERLayout<!add(number, !if(typed, 0x80, 0))>;
    else if typed then
      def family.Suffix : RealOf<pseudo, family>, MTBUFLayout<family, number>;
    else
      def family.Suffix : RealOf<pseudo, family>, MUBUFLayout<family, number>;
  }
}

multiclass Buffer<string name, dag results, dag data, dag modifiers, Op op, bit typed = false,
                  Predicate where = Always> {
  foreach how = Addressings in {
    defvar families = !filter(family, how.Families, !ne(op.In[family.Index], None));
    if !not(!empty(families)) then {
      def how.Suffix : MemoryPseudo<name, results, !con(data, how.Address, !if(typed, FormatOperands, NoFormat),
                                                        how.Flags, modifiers), where>;
      defm how.Suffix : BufferReals<NAME # how.Suffix, families, op, typed>;
    }
  }
}

defvar WithStatus = (ins TFE:$tfe);

multiclass LoadInto<Operand data, Op op, bit typed = false> {
  let mayLoad = true in
  defm "" : Buffer<NAME, (outs data:$vdata), (ins), !con(LoadPolicy.Modifiers, !if(typed, (ins), WithStatus)), op,
                   typed>;
}

multiclass StoreFrom<Operand data, Op op, bit typed = false> {
  let mayStore = true in
  defm "" : Buffer<NAME, (outs), (ins data:$vdata), StorePolicy.Modifiers, op, typed>;
}

class UpToRDNA<Op op> : Op<op.In[0], op.In[1], op.In[2], None>;

// Where `toLDS` holds, `lds` sends the data to the address in `m0` instead of a register.
multiclass BufferLoad<int dwords, Op op, Predicate toLDS = Never> {
  defm "" : LoadInto<BufferData<dwords>, op>;
  if !ne(toLDS, Never) then
    let mayLoad = true, mayStore = true, Uses = [M0, EXEC] in
    defm _LDS : Buffer<NAME, (outs), (ins), !con(LoadPolicy.Modifiers, (ins RequiredBit<"lds">:$lds)),
                       UpToRDNA<op>, where = toLDS>;
}

multiclass BufferStore<int dwords, Op op> { defm "" : StoreFrom<BufferData<dwords>, op>; }

def BufferAtomicDLC : Only<GFX11, DLC>;

multiclass BufferAtomic<int dwords, Op op, Predicate returns = Always, bit floats = false> {
  let mayLoad = true, mayStore = true, isAtomic = true in {
    defm "" : Buffer<NAME, (outs), (ins Data<dwords>:$vdata), AtomicPolicies<floats, BufferAtomicDLC>.Plain, op>;
    let readsDestination = true in
    defm _RTN : Buffer<NAME, (outs Data<dwords>:$vdata), (ins), AtomicPolicies<floats, BufferAtomicDLC>.Returning, op,
                       where = returns>;
  }
}

// One to four channels, converted by the descriptor's format or, if `typed`, by the instruction's.
multiclass Formatted<bit loads, Op first, bit halves = false, bit typed = false> {
  foreach i = 0...3 in {
    defvar tail = ["_X", "_XY", "_XYZ", "_XYZW"][i];
    defvar data = !if(halves, !cast<Operand>(Channels16<!add(i, 1)>), BufferData<!add(i, 1)>);
    if !and(loads, !eq(i, 0), !not(halves), !not(typed)) then
      defm tail : BufferLoad<1, first, toLDS = Always>;
    else if loads then
      defm tail : LoadInto<data, Next<first, i>, typed>;
    else
      defm tail : StoreFrom<data, Next<first, i>, typed>;
  }
}

multiclass CacheControl<Op op, dag modifiers = (ins)> {
  def "" : Pseudo<NAME, (outs), modifiers> { let hasSideEffects = true; }
  // LLVM's code generator sets the scope bits on gfx90a too, which has no use for them.
  let Ignored = ["vdata", "vaddr", "srsrc", "soffset", "offset", "glc", "scc"] in
  defm "" : BufferReals<NAME, op.Families, op, false>;
}

//===--- Instructions -----------------------------------------------------------------------===//

let Predicates = [Before<GFX1250>] in {
  defm BUFFER_LOAD_FORMAT       : Formatted<true, Op<si=0x00>>;
  defm BUFFER_STORE_FORMAT      : Formatted<false, Op<si=0x04>>;
  defm BUFFER_LOAD_FORMAT_D16   : Formatted<true, Op<vi=0x08, gfx10=0x80, gfx11=0x08>, halves = true>;
  defm BUFFER_STORE_FORMAT_D16  : Formatted<false, Op<vi=0x0c, gfx10=0x84, gfx11=0x0c>, halves = true>;
  defm TBUFFER_LOAD_FORMAT      : Formatted<true, Op<si=0x00>, typed = true>;
  defm TBUFFER_STORE_FORMAT     : Formatted<false, Op<si=0x04>, typed = true>;
  defm TBUFFER_LOAD_FORMAT_D16  : Formatted<true, Op<vi=0x08>, halves = true, typed = true>;
  defm TBUFFER_STORE_FORMAT_D16 : Formatted<false, Op<vi=0x0c>, halves = true, typed = true>;
}
let Predicates = [Between<GFX9, GFX1250>] in {
  let readsDestination = true in
  defm BUFFER_LOAD_FORMAT_D16_HI_X  : BufferLoad<1, Op<vi=0x26>>;
  defm BUFFER_STORE_FORMAT_D16_HI_X : BufferStore<1, Op<vi=0x27>>;
}

defm BUFFER_LOAD_UBYTE   : BufferLoad<1, Op<si=0x08, vi=0x10, gfx10=0x08, gfx11=0x10>, toLDS = Always>;
defm BUFFER_LOAD_SBYTE   : BufferLoad<1, Op<si=0x09, vi=0x11, gfx10=0x09, gfx11=0x11>, toLDS = Always>;
defm BUFFER_LOAD_USHORT  : BufferLoad<1, Op<si=0x0a, vi=0x12, gfx10=0x0a, gfx11=0x12>, toLDS = Always>;
defm BUFFER_LOAD_SSHORT  : BufferLoad<1, Op<si=0x0b, vi=0x13, gfx10=0x0b, gfx11=0x13>, toLDS = Always>;
defm BUFFER_LOAD_DWORD   : BufferLoad<1, Op<si=0x0c, vi=0x14, gfx10=0x0c, gfx11=0x14>, toLDS = Always>;
defm BUFFER_LOAD_DWORDX2 : BufferLoad<2, Op<si=0x0d, vi=0x15, gfx10=0x0d, gfx11=0x15>>;
defm BUFFER_LOAD_DWORDX3 : BufferLoad<3, Op<si=0x0f, vi=0x16, gfx10=0x0f, gfx11=0x16>, toLDS = GFX950>;
defm BUFFER_LOAD_DWORDX4 : BufferLoad<4, Op<si=0x0e, vi=0x17, gfx10=0x0e, gfx11=0x17>, toLDS = GFX950>;

defm BUFFER_STORE_BYTE    : BufferStore<1, Op<si=0x18>>;
defm BUFFER_STORE_SHORT   : BufferStore<1, Op<si=0x1a, gfx11=0x19>>;
defm BUFFER_STORE_DWORD   : BufferStore<1, Op<si=0x1c, gfx11=0x1a>>;
defm BUFFER_STORE_DWORDX2 : BufferStore<2, Op<si=0x1d, gfx11=0x1b>>;
defm BUFFER_STORE_DWORDX3 : BufferStore<3, Op<si=0x1f, vi=0x1e, gfx10=0x1f, gfx11=0x1c>>;
defm BUFFER_STORE_DWORDX4 : BufferStore<4, Op<si=0x1e, vi=0x1f, gfx10=0x1e, gfx11=0x1d>>;

let Predicates = [GFX9] in {
  let readsDestination = true in {
    defm BUFFER_LOAD_UBYTE_D16    : BufferLoad<1, Op<vi=0x20, gfx11=0x1e>>;
    defm BUFFER_LOAD_UBYTE_D16_HI : BufferLoad<1, Op<vi=0x21>>;
    defm BUFFER_LOAD_SBYTE_D16    : BufferLoad<1, Op<vi=0x22, gfx11=0x1f>>;
    defm BUFFER_LOAD_SBYTE_D16_HI : BufferLoad<1, Op<vi=0x23, gfx11=0x22>>;
    defm BUFFER_LOAD_SHORT_D16    : BufferLoad<1, Op<vi=0x24, gfx11=0x20>>;
    defm BUFFER_LOAD_SHORT_D16_HI : BufferLoad<1, Op<vi=0x25, gfx11=0x23>>;
  }
  defm BUFFER_STORE_BYTE_D16_HI  : BufferStore<1, Op<vi=0x19, gfx11=0x24>>;
  defm BUFFER_STORE_SHORT_D16_HI : BufferStore<1, Op<vi=0x1b, gfx11=0x25>>;
}

def BUFFER_STORE_LDS_DWORD
    : MemoryPseudo<"buffer_store_lds_dword", (outs),
                   !con((ins Resource<4>:$srsrc, ScalarOffset:$soffset, BufferOffset:$offset, RequiredBit<"lds">:$lds),
                        StorePolicy.Modifiers), Not<GFX940>> {
  let Uses = [M0, EXEC];
  let mayLoad = true;
  let mayStore = true;
}
def BUFFER_STORE_LDS_DWORD_vi : Real<BUFFER_STORE_LDS_DWORD, VI>, MUBUFLayout<VI, 0x3d>;

defm BUFFER_ATOMIC_SWAP    : BufferAtomic<1, Op<si=0x30, vi=0x40, gfx10=0x30, gfx11=0x33>>;
defm BUFFER_ATOMIC_CMPSWAP : BufferAtomic<2, Op<si=0x31, vi=0x41, gfx10=0x31, gfx11=0x34>>;
defm BUFFER_ATOMIC_ADD     : BufferAtomic<1, Op<si=0x32, vi=0x42, gfx10=0x32, gfx11=0x35>>;
defm BUFFER_ATOMIC_SUB     : BufferAtomic<1, Op<si=0x33, vi=0x43, gfx10=0x33, gfx11=0x36>>;
defm BUFFER_ATOMIC_SMIN    : BufferAtomic<1, Op<si=0x35, vi=0x44, gfx10=0x35, gfx11=0x38>>;
defm BUFFER_ATOMIC_UMIN    : BufferAtomic<1, Op<si=0x36, vi=0x45, gfx10=0x36, gfx11=0x39>>;
defm BUFFER_ATOMIC_SMAX    : BufferAtomic<1, Op<si=0x37, vi=0x46, gfx10=0x37, gfx11=0x3a>>;
defm BUFFER_ATOMIC_UMAX    : BufferAtomic<1, Op<si=0x38, vi=0x47, gfx10=0x38, gfx11=0x3b>>;
defm BUFFER_ATOMIC_AND     : BufferAtomic<1, Op<si=0x39, vi=0x48, gfx10=0x39, gfx11=0x3c>>;
defm BUFFER_ATOMIC_OR      : BufferAtomic<1, Op<si=0x3a, vi=0x49, gfx10=0x3a, gfx11=0x3d>>;
defm BUFFER_ATOMIC_XOR     : BufferAtomic<1, Op<si=0x3b, vi=0x4a, gfx10=0x3b, gfx11=0x3e>>;
defm BUFFER_ATOMIC_INC     : BufferAtomic<1, Op<si=0x3c, vi=0x4b, gfx10=0x3c, gfx11=0x3f>>;
defm BUFFER_ATOMIC_DEC     : BufferAtomic<1, Op<si=0x3d, vi=0x4c, gfx10=0x3d, gfx11=0x40>>;

defm BUFFER_ATOMIC_SWAP_X2    : BufferAtomic<2, Op<si=0x50, vi=0x60, gfx10=0x50, gfx11=0x41>>;
defm BUFFER_ATOMIC_CMPSWAP_X2 : BufferAtomic<4, Op<si=0x51, vi=0x61, gfx10=0x51, gfx11=0x42>>;
defm BUFFER_ATOMIC_ADD_X2     : BufferAtomic<2, Op<si=0x52, vi=0x62, gfx10=0x52, gfx11=0x43>>;
defm BUFFER_ATOMIC_SUB_X2     : BufferAtomic<2, Op<si=0x53, vi=0x63, gfx10=0x53, gfx11=0x44>>;
defm BUFFER_ATOMIC_SMIN_X2    : BufferAtomic<2, Op<si=0x55, vi=0x64, gfx10=0x55, gfx11=0x45>>;
defm BUFFER_ATOMIC_UMIN_X2    : BufferAtomic<2, Op<si=0x56, vi=0x65, gfx10=0x56, gfx11=0x46>>;
defm BUFFER_ATOMIC_SMAX_X2    : BufferAtomic<2, Op<si=0x57, vi=0x66, gfx10=0x57, gfx11=0x47>>;
defm BUFFER_ATOMIC_UMAX_X2    : BufferAtomic<2, Op<si=0x58, vi=0x67, gfx10=0x58, gfx11=0x48>>;
defm BUFFER_ATOMIC_AND_X2     : BufferAtomic<2, Op<si=0x59, vi=0x68, gfx10=0x59, gfx11=0x49>>;
defm BUFFER_ATOMIC_OR_X2      : BufferAtomic<2, Op<si=0x5a, vi=0x69, gfx10=0x5a, gfx11=0x4a>>;
defm BUFFER_ATOMIC_XOR_X2     : BufferAtomic<2, Op<si=0x5b, vi=0x6a, gfx10=0x5b, gfx11=0x4b>>;
defm BUFFER_ATOMIC_INC_X2     : BufferAtomic<2, Op<si=0x5c, vi=0x6b, gfx10=0x5c, gfx11=0x4c>>;
defm BUFFER_ATOMIC_DEC_X2     : BufferAtomic<2, Op<si=0x5d, vi=0x6c, gfx10=0x5d, gfx11=0x4d>>;

defm BUFFER_ATOMIC_FCMPSWAP     : BufferAtomic<2, Op<si=0x3e, vi=None, gfx10=0x3e, gfx11=0x50, gfx12=None>>;
defm BUFFER_ATOMIC_FMIN         : BufferAtomic<1, Op<si=0x3f, vi=None, gfx10=0x3f, gfx11=0x51>>;
defm BUFFER_ATOMIC_FMAX         : BufferAtomic<1, Op<si=0x40, vi=None, gfx10=0x40, gfx11=0x52>>;
defm BUFFER_ATOMIC_FCMPSWAP_X2  : BufferAtomic<4, Op<si=0x5e, vi=None, gfx10=0x5e, gfx11=None>>;
defm BUFFER_ATOMIC_FMIN_X2      : BufferAtomic<2, Op<si=0x5f, vi=None, gfx10=0x5f, gfx11=None>>;
defm BUFFER_ATOMIC_FMAX_X2      : BufferAtomic<2, Op<si=0x60, vi=None, gfx10=0x60, gfx11=None>>;
defm BUFFER_ATOMIC_COND_SUB_U32 : BufferAtomic<1, Op<gfx12=0x50>>;
let Predicates = [GFX1030] in
defm BUFFER_ATOMIC_CSUB : BufferAtomic<1, Op<gfx10=0x34, gfx11=0x37>>;

// gfx908 adds floats, but cannot return the old value.
defvar ReturnsFloats = AnyOf<[GFX90A, GFX11]>;
let Predicates = [AnyOf<[GFX908, GFX11]>] in {
  defm BUFFER_ATOMIC_ADD_F32    : BufferAtomic<1, Op<vi=0x4d, gfx10=None, gfx11=0x56>, returns = ReturnsFloats,
                                               floats = true>;
  defm BUFFER_ATOMIC_PK_ADD_F16 : BufferAtomic<1, Op<vi=0x4e, gfx10=None, gfx12=0x59>, returns = ReturnsFloats,
                                               floats = true>;
}
let Predicates = [AnyOf<[GFX950, GFX12]>] in
defm BUFFER_ATOMIC_PK_ADD_BF16 : BufferAtomic<1, Op<vi=0x52, gfx10=None, gfx12=0x5a>>;
let Predicates = [AnyOf<[GFX90A, GFX1250]>] in {
  defm BUFFER_ATOMIC_ADD_F64 : BufferAtomic<2, Op<vi=0x4f, gfx10=None, gfx12=0x55>, floats = true>;
  defm BUFFER_ATOMIC_MIN_F64 : BufferAtomic<2, Op<vi=0x50, gfx10=None, gfx12=0x5b>, floats = true>;
  defm BUFFER_ATOMIC_MAX_F64 : BufferAtomic<2, Op<vi=0x51, gfx10=None, gfx12=0x5c>, floats = true>;
}

defvar Coherence = (ins Only<GFX940, GLC>:$glc, Only<GFX940, SCCBit>:$scc);
defm BUFFER_GL0_INV : CacheControl<Op<gfx10=0x71, gfx11=0x2b, gfx12=None>>;
defm BUFFER_GL1_INV : CacheControl<Op<gfx10=0x72, gfx11=0x2c, gfx12=None>>;
let Predicates = [Not<GFX940>] in
defm BUFFER_WBINVL1 : CacheControl<Op<si=0x71, vi=0x3e, gfx10=None>>;
let Predicates = [Before<GFX7>] in
defm BUFFER_WBINVL1_SC : CacheControl<Op<si=0x70, vi=None>>;
let Predicates = [Between<GFX7, GFX940>] in
defm BUFFER_WBINVL1_VOL : CacheControl<Op<si=0x70, vi=0x3f, gfx10=None>>;
let Predicates = [GFX90A] in
defm BUFFER_WBL2 : CacheControl<Op<vi=0x28, gfx10=None>, Coherence>;
let Predicates = [Between<GFX90A, GFX940>] in
defm BUFFER_INVL2 : CacheControl<Op<vi=0x29, gfx10=None>>;
let Predicates = [GFX940] in
defm BUFFER_INV : CacheControl<Op<vi=0x29, gfx10=None>, Coherence>;
