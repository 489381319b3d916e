// Scalar memory: SMRD on gfx6 and gfx7, and SMEM later.

//===--- Layouts ----------------------------------------------------------------------------===//

// How an instruction gives its offset.
class Offsets<string suffix, bit immediate> {
  string Suffix = suffix;
  bit HasImmediate = immediate;
}
def ByImmediate : Offsets<"_IMM", true>;
def ByRegister : Offsets<"_SGPR", false>;
def ByBoth : Offsets<"_SGPR_IMM", true>;

class ScalarMemoryFields<string format, int op, int size> : Layout<format, op, size>, CachePolicyFields {
  bits<7> sdata;
  bits<7> sbase;
  bits<8> soffset;
  bits<32> offset;
  bits<64> Inst;
  let Ignored = ["sdata", "sbase"];
}

// gfx7 adds an offset of 32 bits, as a literal.
class SMRDLayout<bits<5> op, Offsets how, bit literal = false> : ScalarMemoryFields<"SMRD", op, !if(literal, 8, 4)> {
  let Inst{8-0} = !cond(literal : {0, 0b11111111}, how.HasImmediate : {1, offset{7-0}}, true : {0, soffset});
  let Inst{14-9} = sbase{6-1};
  let Inst{21-15} = sdata;
  let Inst{26-22} = op;
  let Inst{31-27} = 0b11000;
  let Inst{63-32} = !if(literal, offset, ?);
}

class SMEMWords<int op> : ScalarMemoryFields<"SMEM", op, 8> {
  let Inst{5-0} = sbase{6-1};
  let Inst{12-6} = sdata;
}

class SMEMLayoutVI<bits<8> op, Offsets how> : SMEMWords<op> {
  let Inst{14} = !eq(how, ByBoth);
  let Inst{16} = glc;
  let Inst{17} = how.HasImmediate;
  let Inst{25-18} = op;
  let Inst{31-26} = 0b110000;
  let Inst{38-32} = !if(how.HasImmediate, offset{6-0}, soffset{6-0});
  let Inst{52-39} = !if(how.HasImmediate, offset{20-7}, ?);
  let Inst{63-57} = !if(!eq(how, ByBoth), soffset{6-0}, ?);
  let Inst{56-53, 15, 13} = ?;
}

// From gfx10 on there are always both, and `null` or zero stands for the one not wanted.
class SMEMLayoutRDNA<Family family, bits<8> op> : SMEMWords<op> {
  let Inst{16-13} = !if(!eq(family, RDNA), {glc, ?, dlc, ?}, {?, ?, glc, dlc});
  let Inst{25-18} = op;
  let Inst{31-26} = 0b111101;
  let Inst{52-32} = offset{20-0};
  let Inst{63-57} = soffset{6-0};
  let Inst{56-53, 17} = ?;
}

class SMEMLayoutRDNA4<bits<6> op> : SMEMWords<op> {
  bit scale_offset;
  let Inst{18-13} = op;
  let Inst{24-20} = {th{1-0}, scope, nv};
  let Inst{31-26} = 0b111101;
  let Inst{55-32} = offset{23-0};
  let Inst{56} = scale_offset;
  let Inst{63-57} = soffset{6-0};
  let Inst{25, 19} = ?;
}

//===--- Forms ------------------------------------------------------------------------------===//

// An offset into a buffer is never negative.
class SMEMOffset<bit buffer, Operand unsigned20, Operand signed21, Operand unsigned23, Operand signed24>
    : Either<GFX12, !if(buffer, unsigned23, signed24), Either<When<!not(buffer), GFX9>, signed21, unsigned20>>;

class OptionalOffset<int width, int min, int max> : Immediate<width, "hex", min, max> {
  let IsOptional = true;
  bit AlwaysPrinted = true;
}
class PlainOffset<bit buffer>
    : Either<GFX8, SMEMOffset<buffer, OptionalOffset<20, 0, 0xfffff>, OptionalOffset<21, -1048576, 0xfffff>,
                              OptionalOffset<23, 0, 0x7fffff>, OptionalOffset<24, -8388608, 0x7fffff>>,
             OptionalOffset<8, 0, 0xff>>;

// Before gfx12 the form without it has an encoding of its own.
class AddedOffset<int width, int min, int max> : NamedInteger<"offset", width, "hex", min, max> {
  let AlwaysPrinted = true;
  let IsOptional = !ge(width, 23);
}
class NamedOffset<bit buffer>
    : SMEMOffset<buffer, AddedOffset<20, 0, 0xfffff>, AddedOffset<21, -1048576, 0xfffff>,
                 AddedOffset<23, 0, 0x7fffff>, AddedOffset<24, -8388608, 0x7fffff>>;

def NoOffsetRegister : Either<GFX11, Hidden<124, 0>, Hidden<125, 0>> { let Predicates = [GFX10]; }

def ScalarGLC : NamedBit<"glc"> { let Predicates = [Between<GFX8, GFX12>]; }
def ScalarHint : TemporalHint<!filter(hint, LoadHints, !lt(hint.Value, 4))>;
defvar ScalarPolicy = (ins ScalarGLC:$glc, DLC:$dlc, ScalarHint:$th, Scope:$scope, NonVolatile:$nv);

class ScalarBase<bit buffer> { dag ret = (ins !if(buffer, Resource<4>, SReg<2>):$sbase); }
class ScalarData<int dwords> : SReg<dwords, ["m0", "exec"]>;

multiclass SMEMReal<string pseudo, Family family, int op, Offsets how> {
  if !eq(family, SI) then
    def _si : RealOf<pseudo, SI>, SMRDLayout<op, how>;
  else if !eq(family, VI) then
    def _vi : RealOf<pseudo, VI>, SMEMLayoutVI<op, how>;
  else if !eq(family, RDNA4) then
    def _gfx12 : RealOf<pseudo, RDNA4>, SMEMLayoutRDNA4<op>;
  else
    def family.Suffix : RealOf<pseudo, family>, SMEMLayoutRDNA<family, op>;
}

multiclass SMEM<string name, dag results, dag first, bit buffer, dag modifiers, Op op, bit scales = false> {
  defvar address = !con(first, ScalarBase<buffer>.ret);
  defvar scaling = !if(scales, (ins ScaleOffset:$scale_offset), (ins));
  def _IMM : Pseudo<name, results,
                    !con(address, (ins PlainOffset<buffer>:$offset, NoOffsetRegister:$soffset), scaling, modifiers)>;
  def _SGPR : Pseudo<name, results, !con(address, (ins SReg<1>:$soffset), modifiers)>;
  def _SGPR_IMM : Pseudo<name, results,
                         !con(address, (ins SReg<1>:$soffset, NamedOffset<buffer>:$offset), scaling, modifiers)> {
    let Requires = [GFX9];
  }
  foreach family = op.Families in
    foreach how = !cond(!eq(family, SI) : [ByImmediate, ByRegister], !eq(family, RDNA4) : [ByImmediate, ByBoth],
                        true : [ByImmediate, ByRegister, ByBoth]) in
      defm how.Suffix : SMEMReal<NAME # how.Suffix, family, op.In[family.Index], how>;

  if !ne(op.In[SI.Index], None) then {
    def _IMM32 : Pseudo<name, results, !con(address, (ins Immediate<32, "hex">:$offset))> { let Requires = [GFX7]; }
    def _IMM32_si : RealOf<NAME # "_IMM32", SI>, SMRDLayout<op.In[SI.Index], ByImmediate, literal = true>;
  }
}

multiclass ScalarLoad<int dwords, Op op, bit buffer = false> {
  let mayLoad = true in
  defm "" : SMEM<NAME, (outs ScalarData<dwords>:$sdata), (ins), buffer, ScalarPolicy, op, scales = !not(buffer)>;
}
multiclass ScalarBufferLoad<int dwords, Op op> { defm "" : ScalarLoad<dwords, op, true>; }

multiclass ScalarStore<int dwords, Op op, bit buffer = false> {
  let mayStore = true in
  defm "" : SMEM<NAME, (outs), (ins ScalarData<dwords>:$sdata), buffer, ScalarPolicy, op>;
}

// With `glc`, the data registers get the old value. The buffer forms come 0x40 opcodes earlier, and the
// 64-bit forms 0x20 later.
multiclass ScalarAtomic<string operation, int op, int values = 1> {
  foreach buffer = [false, true] in
    foreach wide = [false, true] in {
      defvar tail = !if(buffer, "_BUFFER", "") # "_ATOMIC_" # operation # !if(wide, "_X2", "");
      defvar data = ScalarData<!shl(values, wide)>;
      defvar opcodes = Op<vi=!add(op, !if(buffer, -64, 0), !if(wide, 0x20, 0)), gfx11=None>;
      let mayLoad = true, mayStore = true, isAtomic = true in {
        defm tail : SMEM<NAME # tail, (outs), (ins data:$sdata), buffer, (ins DLC:$dlc), opcodes>;
        let readsDestination = true in
        defm tail # _RTN : SMEM<NAME # tail, (outs data:$sdata), (ins), buffer,
                                (ins RequiredBit<"glc">:$glc, DLC:$dlc), opcodes>;
      }
    }
}

// For instructions with no address. Their offset fields hold nothing.
multiclass ScalarControl<Signature operands, Op op> {
  def "" : Single<NAME, operands> { let hasSideEffects = true; }
  foreach family = op.Families in
    let Ignored = ["sdata", "sbase", "soffset", "offset", "glc", "dlc", "th", "scope"] in
    defm "" : SMEMReal<NAME, family, op.In[family.Index], ByRegister>;
}

//===--- Instructions -----------------------------------------------------------------------===//

defm S_LOAD_DWORD    : ScalarLoad<1, Op<si=0x00>>;
defm S_LOAD_DWORDX2  : ScalarLoad<2, Op<si=0x01>>;
defm S_LOAD_DWORDX3  : ScalarLoad<3, Op<gfx12=0x05>>;
defm S_LOAD_DWORDX4  : ScalarLoad<4, Op<si=0x02>>;
defm S_LOAD_DWORDX8  : ScalarLoad<8, Op<si=0x03>>;
defm S_LOAD_DWORDX16 : ScalarLoad<16, Op<si=0x04>>;
defm S_LOAD_I8       : ScalarLoad<1, Op<gfx12=0x08>>;
defm S_LOAD_U8       : ScalarLoad<1, Op<gfx12=0x09>>;
defm S_LOAD_I16      : ScalarLoad<1, Op<gfx12=0x0a>>;
defm S_LOAD_U16      : ScalarLoad<1, Op<gfx12=0x0b>>;

defm S_BUFFER_LOAD_DWORD    : ScalarBufferLoad<1, Op<si=0x08, gfx12=0x10>>;
defm S_BUFFER_LOAD_DWORDX2  : ScalarBufferLoad<2, Op<si=0x09, gfx12=0x11>>;
defm S_BUFFER_LOAD_DWORDX3  : ScalarBufferLoad<3, Op<gfx12=0x15>>;
defm S_BUFFER_LOAD_DWORDX4  : ScalarBufferLoad<4, Op<si=0x0a, gfx12=0x12>>;
defm S_BUFFER_LOAD_DWORDX8  : ScalarBufferLoad<8, Op<si=0x0b, gfx12=0x13>>;
defm S_BUFFER_LOAD_DWORDX16 : ScalarBufferLoad<16, Op<si=0x0c, gfx12=0x14>>;
defm S_BUFFER_LOAD_I8       : ScalarBufferLoad<1, Op<gfx12=0x18>>;
defm S_BUFFER_LOAD_U8       : ScalarBufferLoad<1, Op<gfx12=0x19>>;
defm S_BUFFER_LOAD_I16      : ScalarBufferLoad<1, Op<gfx12=0x1a>>;
defm S_BUFFER_LOAD_U16      : ScalarBufferLoad<1, Op<gfx12=0x1b>>;

let Predicates = [Before<GFX1030>] in {
  defm S_STORE_DWORD          : ScalarStore<1, Op<vi=0x10, gfx11=None>>;
  defm S_STORE_DWORDX2        : ScalarStore<2, Op<vi=0x11, gfx11=None>>;
  defm S_STORE_DWORDX4        : ScalarStore<4, Op<vi=0x12, gfx11=None>>;
  defm S_BUFFER_STORE_DWORD   : ScalarStore<1, Op<vi=0x18, gfx11=None>, buffer = true>;
  defm S_BUFFER_STORE_DWORDX2 : ScalarStore<2, Op<vi=0x19, gfx11=None>, buffer = true>;
  defm S_BUFFER_STORE_DWORDX4 : ScalarStore<4, Op<vi=0x1a, gfx11=None>, buffer = true>;
  defm S_DCACHE_WB            : ScalarControl<NOTHING, Op<vi=0x21, gfx11=None>>;
}

multiclass Discard<Op op> {
  let hasSideEffects = true in
  defm "" : SMEM<NAME, (outs), (ins), false, (ins), op>;
}

let Predicates = [Between<GFX9, GFX1030>] in {
  let Uses = [FLAT_SCRATCH] in {
    defm S_SCRATCH_LOAD_DWORD    : ScalarLoad<1, Op<vi=0x05, gfx11=None>>;
    defm S_SCRATCH_LOAD_DWORDX2  : ScalarLoad<2, Op<vi=0x06, gfx11=None>>;
    defm S_SCRATCH_LOAD_DWORDX4  : ScalarLoad<4, Op<vi=0x07, gfx11=None>>;
    defm S_SCRATCH_STORE_DWORD   : ScalarStore<1, Op<vi=0x15, gfx11=None>>;
    defm S_SCRATCH_STORE_DWORDX2 : ScalarStore<2, Op<vi=0x16, gfx11=None>>;
    defm S_SCRATCH_STORE_DWORDX4 : ScalarStore<4, Op<vi=0x17, gfx11=None>>;
  }

  defm S : ScalarAtomic<"SWAP", 0x80>;
  defm S : ScalarAtomic<"CMPSWAP", 0x81, values = 2>;
  defm S : ScalarAtomic<"ADD", 0x82>;
  defm S : ScalarAtomic<"SUB", 0x83>;
  defm S : ScalarAtomic<"SMIN", 0x84>;
  defm S : ScalarAtomic<"UMIN", 0x85>;
  defm S : ScalarAtomic<"SMAX", 0x86>;
  defm S : ScalarAtomic<"UMAX", 0x87>;
  defm S : ScalarAtomic<"AND", 0x88>;
  defm S : ScalarAtomic<"OR", 0x89>;
  defm S : ScalarAtomic<"XOR", 0x8a>;
  defm S : ScalarAtomic<"INC", 0x8b>;
  defm S : ScalarAtomic<"DEC", 0x8c>;

  defm S_DCACHE_DISCARD : Discard<Op<vi=0x28, gfx11=None>>;
  defm S_DCACHE_DISCARD_X2 : Discard<Op<vi=0x29, gfx11=None>>;
  defm S_GET_WAVEID_IN_WORKGROUP : ScalarControl<Signature<(outs ScalarData<1>:$sdata), (ins)>,
                                                 Op<gfx10=0x2a, gfx11=None>>;
}

def READS_CLOCK : Signature<(outs ScalarData<2>:$sdata), (ins)>;
defm S_MEMTIME       : ScalarControl<READS_CLOCK, Op<si=0x1e, vi=0x24, gfx11=None>>;
defm S_MEMREALTIME   : ScalarControl<READS_CLOCK, Op<vi=0x25, gfx11=None>>;
defm S_DCACHE_INV    : ScalarControl<NOTHING, Op<si=0x1f, vi=0x20, gfx11=0x21>>;
defm S_GL1_INV       : ScalarControl<NOTHING, Op<gfx10=0x1f, gfx11=0x20, gfx12=None>>;
defm S_DCACHE_WB_VOL : ScalarControl<NOTHING, Op<vi=0x23, gfx10=None>>;
let Predicates = [GFX7] in
defm S_DCACHE_INV_VOL : ScalarControl<NOTHING, Op<si=0x1d, vi=0x22, gfx10=None>>;

multiclass Probe<Op op, bit buffer = false> {
  let hasSideEffects = true in
  defm "" : SMEM<NAME, (outs), (ins Either<GFX12, Immediate<5, "small">, Immediate<7, "small">>:$sdata), buffer,
                 (ins), op>;
}
defm S_ATC_PROBE        : Probe<Op<vi=0x26, gfx11=0x22>>;
defm S_ATC_PROBE_BUFFER : Probe<Op<vi=0x27, gfx11=0x23>, buffer = true>;

// The length is the register plus the last number.
multiclass Prefetch<dag base, Op op, int lowest = -8388608> {
  def "" : Pseudo<NAME, (outs), !con(base, (ins Immediate<24, "hex", lowest, 0x7fffff>:$offset, SReg<1>:$soffset,
                                                Immediate<5, "small">:$sdata))> {
    let hasSideEffects = true;
  }
  def _gfx12 : RealOf<NAME, RDNA4>, SMEMLayoutRDNA4<op.In[RDNA4.Index]>;
}
defm S_PREFETCH_INST        : Prefetch<ScalarBase<false>.ret, Op<gfx12=0x24>>;
defm S_PREFETCH_INST_PC_REL : Prefetch<(ins), Op<gfx12=0x25>>;
defm S_PREFETCH_DATA        : Prefetch<ScalarBase<false>.ret, Op<gfx12=0x26>>;
defm S_PREFETCH_DATA_PC_REL : Prefetch<(ins), Op<gfx12=0x28>>;
defm S_BUFFER_PREFETCH_DATA : Prefetch<ScalarBase<true>.ret, Op<gfx12=0x27>, lowest = 0>;
