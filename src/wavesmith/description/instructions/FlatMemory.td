// Access by address: `flat` may reach any memory, `global` and `scratch` only their own.

//===--- Layouts ----------------------------------------------------------------------------===//

class Segment<string prefix, int number, Predicate where> {
  string Prefix = prefix;
  bits<2> Number = number;
  Predicate Where = where;
}
def Flat : Segment<"FLAT", 0, GFX7>;
def Scratch : Segment<"SCRATCH", 1, GFX9>;
def Global : Segment<"GLOBAL", 2, GFX9>;

class FlatFields<string format, int op, int size> : Layout<format, op, size>, CachePolicyFields {
  bits<10> vdst;
  bits<10> vdata;
  bits<8> vaddr;
  bits<7> saddr;
  bits<24> offset;
  bit lds;
  bit sve;  // scratch: `vaddr` counts
  bits<96> Inst;
  let Ignored = ["vdst", "vdata", "vaddr"];
}

class FLATLayout<Family family, Segment segment, bits<7> op> : FlatFields<"FLAT", op, 8> {
  let Inst{11-0} = offset{11-0};
  let Inst{17-12} = !cond(!eq(family, RDNA3) : {segment.Number{1-0}, slc, glc, dlc, offset{12}},
                          !eq(family, RDNA) : {slc, glc, segment.Number{1-0}, lds, dlc},
                          true : {slc, glc, segment.Number{1-0}, lds, offset{12}});
  let Inst{24-18} = op;
  let Inst{25} = !if(!eq(family, VI), scc, ?);
  let Inst{31-26} = 0b110111;
  let Inst{47-32} = {vdata{7-0}, vaddr};
  let Inst{54-48} = saddr;
  let Inst{55} = !if(!eq(family, RDNA3), sve, vdst{Acc});
  let Inst{63-56} = vdst{7-0};
  bits<56> Shared;
  let Shared{13} = !if(!eq(family, VI), sve, ?);
  let Shared{55} = vdata{Acc};
}

class VFLATLayout<Segment segment, bits<8> op> : FlatFields<"VFLAT", op, 12> {
  bit scale_offset;
  let Inst{7-0} = {nv, saddr};
  let Inst{21-14} = op;
  let Inst{31-24} = {0b111011, segment.Number{1-0}};
  let Inst{39-32} = vdst{7-0};
  let Inst{54-48} = {th, scope, sve, scale_offset};
  let Inst{62-55} = vdata{7-0};
  let Inst{71-64} = vaddr;
  let Inst{95-72} = offset;
  let Inst{63, 47-40, 23-22, 13-8} = ?;
}

//===--- Ways to give an address ------------------------------------------------------------===//

class SignedOffset<int width> : SignedNamedInteger<"offset", width>;
def SegmentOffset : Either<GFX12, SignedOffset<24>, Either<Between<GFX10, GFX11>, SignedOffset<12>, SignedOffset<13>>>;
// Before gfx9 there is none, though `offset:0` may be written.
def FlatOffset : Either<GFX12, SignedOffset<24>,
                        Either<Between<GFX10, GFX11>, NamedInteger<"offset", 11>,
                               Either<GFX9, NamedInteger<"offset", 12>, NamedInteger<"offset", 0>>>>;

def HasScratchVectorBit : AnyOf<[GFX940, GFX11]>;

// The scalar address comes after the data, and the rest before it.
class Address<string suffix, Segment segment, Operand vector, Operand scalar, Predicate where = Always,
              bit scales = false> {
  string Suffix = suffix;
  Segment Space = segment;
  Predicate Where = AllOf<[segment.Where, where]>;
  dag Vector = (ins vector:$vaddr);
  dag Rest = !con((ins scalar:$saddr, !if(!eq(segment, Flat), FlatOffset, SegmentOffset):$offset),
                  !if(!and(!eq(segment, Scratch), !ne(vector, NoAddress)),
                      (ins Only<HasScratchVectorBit, Hidden<1, 0>>:$sve), (ins)),
                  !if(scales, (ins ScaleOffset:$scale_offset), (ins)));
}

def WholeAddress : VReg<2> { let WidthCause = "with no scalar base, this is the whole 64-bit address"; }
def AddressOffset : VReg<1> { let WidthCause = "with a scalar base, this is a 32-bit offset from it"; }
def Off : NoSgpr<"off">;
def ScalarBase64 : SReg<2, ["null", "exec"]>;
// The last code, `exec_hi`, says that there is no address at all.
def ScalarBase32 : SReg<1, ["exec_hi"]>;
def NeitherAddress : Either<Between<GFX10, GFX11>, Word<"off", 127>, Off>;

defvar FlatAddresses = [Address<"", Flat, WholeAddress, NoOffsetRegister>,
                        Address<"_SADDR", Flat, AddressOffset, ScalarBase64, GFX1250, scales = true>];
defvar GlobalAddresses = [Address<"", Global, WholeAddress, Off>,
                          Address<"_SADDR", Global, AddressOffset, ScalarBase64, scales = true>];
defvar ScratchAddresses = [Address<"", Scratch, VReg<1>, Off, scales = true>,
                           Address<"_SADDR", Scratch, NoAddress, ScalarBase32>,
                           Address<"_SVS", Scratch, VReg<1>, ScalarBase32, HasScratchVectorBit, scales = true>,
                           Address<"_ST", Scratch, NoAddress, NeitherAddress, AnyOf<[GFX940, GFX1030]>>];
// The lane's number is the address.
defvar LaneAddresses = [Address<"", Global, Only<Never, NoAddress>, Off>,
                        Address<"_SADDR", Global, Only<Never, NoAddress>, SReg<2>>];

class AddressesIn<list<Segment> segments> {
  list<Address> ret = !filter(how, FlatAddresses # GlobalAddresses # ScratchAddresses,
                              !not(!empty(!filter(segment, segments, !eq(segment, how.Space)))));
}
defvar Anywhere = AddressesIn<[Flat, Global, Scratch]>.ret;
defvar FlatOrGlobal = AddressesIn<[Flat, Global]>.ret;

//===--- Forms ------------------------------------------------------------------------------===//

// The mnemonic is the segment's prefix, or `prefix`, and `operation`. `variant` ends the records' names.
multiclass FlatForms<string operation, list<Address> addresses, dag results, dag data, dag modifiers, Op op,
                     string variant = "", Predicate where = Always, string prefix = ""> {
  foreach how = addresses in {
    defvar name = !if(!empty(prefix), how.Space.Prefix, prefix) # "_" # operation;
    defvar pseudo = name # how.Suffix # variant;
    // Only `flat` reaches back to gfx7, and only gfx1250 gives it a scalar address.
    defvar families = !filter(family, op.Families,
                              !cond(!ne(how.Space, Flat) : !ne(family, SI), !empty(how.Suffix) : true,
                                    true : !eq(family, RDNA4)));
    if !not(!empty(families)) then
      def NAME # pseudo : MemoryPseudo<name, results, !con(how.Vector, data, how.Rest, modifiers),
                                       AllOf<[how.Where, where]>>;
    foreach family = families in
      if !eq(family, RDNA4) then
        def NAME # pseudo # _gfx12 : RealOf<pseudo, RDNA4>, VFLATLayout<how.Space, op.In[RDNA4.Index]>;
      else
        def NAME # pseudo # family.Suffix : RealOf<pseudo, family>, FLATLayout<family, how.Space, op.In[family.Index]>;
  }
}

multiclass FlatLoad<string operation, int dwords, Op op, list<Address> addresses = Anywhere, string prefix = ""> {
  let mayLoad = true in
  defm "" : FlatForms<operation, addresses, (outs Data<dwords>:$vdst), (ins), LoadPolicy.Modifiers, op,
                      prefix = prefix>;
}

multiclass FlatStore<string operation, int dwords, Op op, list<Address> addresses = Anywhere> {
  let mayStore = true in
  defm "" : FlatForms<operation, addresses, (outs), (ins Data<dwords>:$vdata), StorePolicy.Modifiers, op>;
}

// With two `values`, the second is what to compare with.
multiclass FlatAtomic<string operation, int dwords, Op op, list<Address> addresses = FlatOrGlobal, int values = 1,
                      Predicate returns = Always, bit floats = false> {
  defvar data = (ins Data<!mul(dwords, values)>:$vdata);
  let mayLoad = true, mayStore = true, isAtomic = true in {
    defm "" : FlatForms<"ATOMIC_" # operation, addresses, (outs), data, AtomicPolicies<floats>.Plain, op>;
    defm "" : FlatForms<"ATOMIC_" # operation, addresses, (outs Data<dwords>:$vdst), data,
                        AtomicPolicies<floats>.Returning, op,
                        "_RTN", returns>;
  }
}

defvar GlobalOrScratch = AddressesIn<[Global, Scratch]>.ret;

// A load into LDS, at the address in `m0`. It is a modifier at first, and an opcode from gfx942 on.
multiclass LoadToLDS<string size, Op op, Op later = Op<>, list<Address> addresses = GlobalOrScratch> {
  let mayLoad = true, mayStore = true, Uses = [M0, EXEC] in {
    defm "" : FlatForms<"LOAD_" # size, addresses, (outs), (ins),
                        !con(LoadPolicy.Modifiers, (ins RequiredBit<"lds">:$lds)),
                        UpToRDNA<op>, "_LDS", Not<GFX940>>;
    defm "" : FlatForms<"LOAD_LDS_" # size, addresses, (outs), (ins), LoadPolicy.Modifiers, later, where = GFX940>;
  }
}

multiclass LoadOrToLDS<string size, Op op, Op later> {
  defm "" : FlatLoad<"LOAD_" # size, 1, op>;
  defm "" : LoadToLDS<size, op, later>;
}

// gfx1250 copies between global memory and LDS while the wave goes on. The data operand is the LDS address.
multiclass AsyncLoads<string prefix, int first> {
  foreach i = 0...3 in
    let mayLoad = true, mayStore = true in
    defm "" : FlatForms<"LOAD_ASYNC_TO_LDS_" # ["B8", "B32", "B64", "B128"][i], GlobalAddresses, (outs VReg<1>:$vdst),
                        (ins), LoadPolicy.Modifiers, Op<gfx12=!add(first, i)>, prefix = prefix>;
}

multiclass GlobalControl<dag sources, Op op> {
  def "" : Pseudo<NAME, (outs), sources> { let hasSideEffects = true; }
  def _gfx12 : RealOf<NAME, RDNA4>, VFLATLayout<Global, op.In[RDNA4.Index]>;
}

//===--- Instructions -----------------------------------------------------------------------===//

defm "" : LoadOrToLDS<"UBYTE", Op<si=0x08, vi=0x10, gfx10=0x08, gfx11=0x10>, Op<vi=0x26, gfx10=None>>;
defm "" : LoadOrToLDS<"SBYTE", Op<si=0x09, vi=0x11, gfx10=0x09, gfx11=0x11>, Op<vi=0x27, gfx10=None>>;
defm "" : LoadOrToLDS<"USHORT", Op<si=0x0a, vi=0x12, gfx10=0x0a, gfx11=0x12>, Op<vi=0x28, gfx10=None>>;
defm "" : LoadOrToLDS<"SSHORT", Op<si=0x0b, vi=0x13, gfx10=0x0b, gfx11=0x13>, Op<vi=0x29, gfx10=None>>;
defm "" : LoadOrToLDS<"DWORD", Op<si=0x0c, vi=0x14, gfx10=0x0c, gfx11=0x14>, Op<vi=0x2a, gfx10=None>>;
defm "" : FlatLoad<"LOAD_DWORDX2", 2, Op<si=0x0d, vi=0x15, gfx10=0x0d, gfx11=0x15>>;
defm "" : FlatLoad<"LOAD_DWORDX3", 3, Op<si=0x0f, vi=0x16, gfx10=0x0f, gfx11=0x16>>;
defm "" : FlatLoad<"LOAD_DWORDX4", 4, Op<si=0x0e, vi=0x17, gfx10=0x0e, gfx11=0x17>>;
let Predicates = [GFX950] in {
  defm "" : LoadToLDS<"DWORDX3", Op<>, Op<vi=0x7e, gfx10=None>, GlobalAddresses>;
  defm "" : LoadToLDS<"DWORDX4", Op<>, Op<vi=0x7d, gfx10=None>, GlobalAddresses>;
}

defm "" : FlatStore<"STORE_BYTE", 1, Op<si=0x18, vi=0x18>>;
defm "" : FlatStore<"STORE_SHORT", 1, Op<si=0x1a, vi=0x1a, gfx11=0x19>>;
defm "" : FlatStore<"STORE_DWORD", 1, Op<si=0x1c, vi=0x1c, gfx11=0x1a>>;
defm "" : FlatStore<"STORE_DWORDX2", 2, Op<si=0x1d, vi=0x1d, gfx11=0x1b>>;
defm "" : FlatStore<"STORE_DWORDX3", 3, Op<si=0x1f, vi=0x1e, gfx10=0x1f, gfx11=0x1c>>;
defm "" : FlatStore<"STORE_DWORDX4", 4, Op<si=0x1e, vi=0x1f, gfx10=0x1e, gfx11=0x1d>>;

let Predicates = [GFX9] in {
  let readsDestination = true in {
    defm "" : FlatLoad<"LOAD_UBYTE_D16", 1, Op<vi=0x20, gfx11=0x1e>>;
    defm "" : FlatLoad<"LOAD_UBYTE_D16_HI", 1, Op<vi=0x21>>;
    defm "" : FlatLoad<"LOAD_SBYTE_D16", 1, Op<vi=0x22, gfx11=0x1f>>;
    defm "" : FlatLoad<"LOAD_SBYTE_D16_HI", 1, Op<vi=0x23, gfx11=0x22>>;
    defm "" : FlatLoad<"LOAD_SHORT_D16", 1, Op<vi=0x24, gfx11=0x20>>;
    defm "" : FlatLoad<"LOAD_SHORT_D16_HI", 1, Op<vi=0x25, gfx11=0x23>>;
  }
  defm "" : FlatStore<"STORE_BYTE_D16_HI", 1, Op<vi=0x19, gfx11=0x24>>;
  defm "" : FlatStore<"STORE_SHORT_D16_HI", 1, Op<vi=0x1b, gfx11=0x25>>;
}

let Predicates = [GFX1030] in {
  defm "" : FlatLoad<"LOAD_DWORD_ADDTID", 1, Op<gfx10=0x16, gfx11=0x28>, LaneAddresses>;
  defm "" : FlatStore<"STORE_DWORD_ADDTID", 1, Op<gfx10=0x17, gfx11=0x29>, LaneAddresses>;
}

// `m0` says which of 32 registers take part.
let Uses = [M0, EXEC] in {
  defm "" : FlatLoad<"LOAD_BLOCK", 32, Op<gfx12=0x53>, GlobalOrScratch>;
  defm "" : FlatStore<"STORE_BLOCK", 32, Op<gfx12=0x54>, GlobalOrScratch>;
}

// These transpose a matrix as they load it.
multiclass Transposing<string operation, Operand data, Op op> {
  let mayLoad = true in
  defm "" : FlatForms<operation, GlobalAddresses, (outs data:$vdst), (ins), LoadPolicy.Modifiers, op>;
}
defm "" : Transposing<"LOAD_TR_B64", Spread<2>, Op<gfx12=0x58>>;
defm "" : Transposing<"LOAD_TR_B128", Spread<4>, Op<gfx12=0x57>>;

let Predicates = [GFX1250] in {
  defm "" : Transposing<"LOAD_TR4_B64", VReg<2>, Op<gfx12=0x73>>;
  defm "" : Transposing<"LOAD_TR6_B96", Unaligned<3>, Op<gfx12=0x74>>;
  defm "" : FlatLoad<"LOAD_MONITOR_B32", 1, Op<gfx12=0x70>, FlatOrGlobal>;
  defm "" : FlatLoad<"LOAD_MONITOR_B64", 2, Op<gfx12=0x71>, FlatOrGlobal>;
  defm "" : FlatLoad<"LOAD_MONITOR_B128", 4, Op<gfx12=0x72>, FlatOrGlobal>;
  let hasSideEffects = true in
  defm "" : FlatForms<"PREFETCH_B8", FlatOrGlobal, (outs), (ins), LoadPolicy.Modifiers, Op<gfx12=0x5d>>;

  defm "" : AsyncLoads<"GLOBAL", 0x5f>;
  foreach i = 0...3 in
    let mayLoad = true in
    defm "" : FlatStore<"STORE_ASYNC_FROM_LDS_" # ["B8", "B32", "B64", "B128"][i], 1, Op<gfx12=!add(0x63, i)>,
                        GlobalAddresses>;

  // `m0` says which work-groups of the cluster get the data.
  let Uses = [M0, EXEC] in {
    defm "" : FlatLoad<"LOAD_B32", 1, Op<gfx12=0x67>, GlobalAddresses, "CLUSTER">;
    defm "" : FlatLoad<"LOAD_B64", 2, Op<gfx12=0x68>, GlobalAddresses, "CLUSTER">;
    defm "" : FlatLoad<"LOAD_B128", 4, Op<gfx12=0x69>, GlobalAddresses, "CLUSTER">;
    defm "" : AsyncLoads<"CLUSTER", 0x6a>;
  }
}

defm "" : FlatAtomic<"SWAP", 1, Op<si=0x30, vi=0x40, gfx10=0x30, gfx11=0x33>>;
defm "" : FlatAtomic<"CMPSWAP", 1, Op<si=0x31, vi=0x41, gfx10=0x31, gfx11=0x34>, values = 2>;
defm "" : FlatAtomic<"ADD", 1, Op<si=0x32, vi=0x42, gfx10=0x32, gfx11=0x35>>;
defm "" : FlatAtomic<"SUB", 1, Op<si=0x33, vi=0x43, gfx10=0x33, gfx11=0x36>>;
defm "" : FlatAtomic<"SMIN", 1, Op<si=0x35, vi=0x44, gfx10=0x35, gfx11=0x38>>;
defm "" : FlatAtomic<"UMIN", 1, Op<si=0x36, vi=0x45, gfx10=0x36, gfx11=0x39>>;
defm "" : FlatAtomic<"SMAX", 1, Op<si=0x37, vi=0x46, gfx10=0x37, gfx11=0x3a>>;
defm "" : FlatAtomic<"UMAX", 1, Op<si=0x38, vi=0x47, gfx10=0x38, gfx11=0x3b>>;
defm "" : FlatAtomic<"AND", 1, Op<si=0x39, vi=0x48, gfx10=0x39, gfx11=0x3c>>;
defm "" : FlatAtomic<"OR", 1, Op<si=0x3a, vi=0x49, gfx10=0x3a, gfx11=0x3d>>;
defm "" : FlatAtomic<"XOR", 1, Op<si=0x3b, vi=0x4a, gfx10=0x3b, gfx11=0x3e>>;
defm "" : FlatAtomic<"INC", 1, Op<si=0x3c, vi=0x4b, gfx10=0x3c, gfx11=0x3f>>;
defm "" : FlatAtomic<"DEC", 1, Op<si=0x3d, vi=0x4c, gfx10=0x3d, gfx11=0x40>>;

defm "" : FlatAtomic<"SWAP_X2", 2, Op<si=0x50, vi=0x60, gfx10=0x50, gfx11=0x41>>;
defm "" : FlatAtomic<"CMPSWAP_X2", 2, Op<si=0x51, vi=0x61, gfx10=0x51, gfx11=0x42>, values = 2>;
defm "" : FlatAtomic<"ADD_X2", 2, Op<si=0x52, vi=0x62, gfx10=0x52, gfx11=0x43>>;
defm "" : FlatAtomic<"SUB_X2", 2, Op<si=0x53, vi=0x63, gfx10=0x53, gfx11=0x44>>;
defm "" : FlatAtomic<"SMIN_X2", 2, Op<si=0x55, vi=0x64, gfx10=0x55, gfx11=0x45>>;
defm "" : FlatAtomic<"UMIN_X2", 2, Op<si=0x56, vi=0x65, gfx10=0x56, gfx11=0x46>>;
defm "" : FlatAtomic<"SMAX_X2", 2, Op<si=0x57, vi=0x66, gfx10=0x57, gfx11=0x47>>;
defm "" : FlatAtomic<"UMAX_X2", 2, Op<si=0x58, vi=0x67, gfx10=0x58, gfx11=0x48>>;
defm "" : FlatAtomic<"AND_X2", 2, Op<si=0x59, vi=0x68, gfx10=0x59, gfx11=0x49>>;
defm "" : FlatAtomic<"OR_X2", 2, Op<si=0x5a, vi=0x69, gfx10=0x5a, gfx11=0x4a>>;
defm "" : FlatAtomic<"XOR_X2", 2, Op<si=0x5b, vi=0x6a, gfx10=0x5b, gfx11=0x4b>>;
defm "" : FlatAtomic<"INC_X2", 2, Op<si=0x5c, vi=0x6b, gfx10=0x5c, gfx11=0x4c>>;
defm "" : FlatAtomic<"DEC_X2", 2, Op<si=0x5d, vi=0x6c, gfx10=0x5d, gfx11=0x4d>>;

defm "" : FlatAtomic<"FCMPSWAP", 1, Op<si=0x3e, vi=None, gfx10=0x3e, gfx11=0x50, gfx12=None>, values = 2>;
defm "" : FlatAtomic<"FMIN", 1, Op<si=0x3f, vi=None, gfx10=0x3f, gfx11=0x51>>;
defm "" : FlatAtomic<"FMAX", 1, Op<si=0x40, vi=None, gfx10=0x40, gfx11=0x52>>;
defm "" : FlatAtomic<"FCMPSWAP_X2", 2, Op<si=0x5e, vi=None, gfx10=0x5e, gfx11=None>, values = 2>;
defm "" : FlatAtomic<"FMIN_X2", 2, Op<si=0x5f, vi=None, gfx10=0x5f, gfx11=None>>;
defm "" : FlatAtomic<"FMAX_X2", 2, Op<si=0x60, vi=None, gfx10=0x60, gfx11=None>>;
defm "" : FlatAtomic<"COND_SUB_U32", 1, Op<gfx12=0x50>>;
let Predicates = [Before<GFX1250>] in
defm "" : FlatAtomic<"ORDERED_ADD_B64", 2, Op<gfx12=0x73>, GlobalAddresses>;
let Predicates = [AnyOf<[GFX90A, GFX1250]>] in {
  defm "" : FlatAtomic<"ADD_F64", 2, Op<vi=0x4f, gfx10=None, gfx12=0x55>, floats = true>;
  defm "" : FlatAtomic<"MIN_F64", 2, Op<vi=0x50, gfx10=None, gfx12=0x5b>, floats = true>;
  defm "" : FlatAtomic<"MAX_F64", 2, Op<vi=0x51, gfx10=None, gfx12=0x5c>, floats = true>;
}

// These came to `global` before they came to `flat`.
multiclass GlobalFirst<string operation, Op op, Predicate global, Predicate flat, Predicate returns = Always,
                       bit floats = true> {
  let Predicates = [global] in
  defm "" : FlatAtomic<operation, 1, op, GlobalAddresses, returns = returns, floats = floats>;
  let Predicates = [flat] in
  defm "" : FlatAtomic<operation, 1, op, FlatAddresses>;
}
defm "" : GlobalFirst<"CSUB", Op<gfx10=0x34, gfx11=0x37>, GFX1030, GFX12, floats = false>;
defm "" : GlobalFirst<"ADD_F32", Op<vi=0x4d, gfx10=None, gfx11=0x56>, AnyOf<[GFX908, GFX11]>, AnyOf<[GFX940, GFX11]>,
                      ReturnsFloats>;
defm "" : GlobalFirst<"PK_ADD_F16", Op<vi=0x4e, gfx10=None, gfx12=0x59>, AnyOf<[GFX908, GFX12]>,
                      AnyOf<[GFX940, GFX12]>, ReturnsFloats>;
let Predicates = [AnyOf<[GFX940, GFX12]>] in
defm "" : FlatAtomic<"PK_ADD_BF16", 1, Op<vi=0x52, gfx10=None, gfx12=0x5a>>;

defvar Unaddressed = (ins NoOffsetRegister:$saddr);
defm GLOBAL_INV   : GlobalControl<!con(Unaddressed, LoadPolicy.Modifiers), Op<gfx12=0x2b>>;
defm GLOBAL_WB    : GlobalControl<!con(Unaddressed, LoadPolicy.Modifiers), Op<gfx12=0x2c>>;
defm GLOBAL_WBINV : GlobalControl<!con(Unaddressed, LoadPolicy.Modifiers), Op<gfx12=0x4f>>;
let Predicates = [GFX1250] in {
  defm TENSOR_SAVE : GlobalControl<!con((ins SReg<2>:$saddr, SegmentOffset:$offset), StorePolicy.Modifiers),
                                   Op<gfx12=0x6e>>;
  defm TENSOR_STOP : GlobalControl<!con(Unaddressed, StorePolicy.Modifiers), Op<gfx12=0x6f>>;
}
