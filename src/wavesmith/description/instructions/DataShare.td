// DS: the local and global data shares, and the operations that borrow their crossbar.

//===--- Format -----------------------------------------------------------------------------===//

class DSLayout<Family family, bits<8> op> : Layout<"DS", op, 8> {
  bits<16> offset;
  bit gds;
  bits<8> addr;
  bits<10> data0;
  bits<10> data1;
  bits<10> vdst;
  bits<64> Inst;
  let Inst{15-0} = offset;
  let Inst{25-16} = !if(!eq(family, VI), {vdst{Acc}, op, gds}, {op, gds, ?});
  let Inst{31-26} = 0b110110;
  let Inst{63-32} = {vdst{7-0}, data1{7-0}, data0{7-0}, addr};
  // One bit says for all the data whether it is in accumulation registers.
  bits<26> Shared;
  let Shared{25} = data0{Acc};
}

def SwizzleSyntax : AsmOperandClass<"swizzle">;

def DSOffset : NamedInteger<"offset", 16>;
class HalfOffset<int index> : NamedInteger<"offset" # index, 8> {
  let Borrows = !dag(ins, !range(!mul(index, 8), !mul(!add(index, 1), 8)), !listsplat("offset", 8));
}
def SwizzlePattern : NamedInteger<"offset", 16, "plain"> {
  let ParserMatchClass = SwizzleSyntax;
  Predicate HasRotations = GFX9;
}
def GDS : NamedBit<"gds"> { let Predicates = [HasGDS]; }
def AlwaysGDS : RequiredBit<"gds">;

// The second value is in the same register file as the first.
class SecondData<int dwords> : Data<dwords> {
  let Borrows = !con(!dag(ins, !range(9), !listsplat("data1", 9)), (ins Acc:$vdst));
}

defvar OneOffset = (ins DSOffset:$offset, GDS:$gds);
defvar TwoOffsets = (ins HalfOffset<0>:$offset0, HalfOffset<1>:$offset1, GDS:$gds);
defvar LocalOffset = (ins DSOffset:$offset);

// Widths are in dwords, and zero leaves the operand out.
class Access<int result, int data = 0, int second = 0, dag modifiers = OneOffset, bit address = true>
    : Signature<!if(result, (outs Data<result>:$vdst), (outs)),
                !con(!if(address, (ins VReg<1>:$addr), (ins)), !if(data, (ins Data<data>:$data0), (ins)),
                     !if(second, (ins SecondData<second>:$data1), (ins)), modifiers)>;

class Unaligned<int dwords> : Data<dwords> { let Aligned = Never; }
class Loads<int dwords> : Access<dwords>;
class Stores<int dwords> : Access<0, dwords>;

multiclass DS<Signature operands, Op op> {
  // Until gfx9, `m0` limits the addresses.
  def "" : Single<NAME, operands> { let Uses = [M0, EXEC]; }
  foreach family = op.Families in
    def family.Suffix : RealOf<NAME, family>, DSLayout<family, op.In[family.Index]>;
}

//===--- Loads and stores -------------------------------------------------------------------===//

let mayLoad = true in {
  defm DS_READ_I8  : DS<Loads<1>, Op<si=0x39>>;
  defm DS_READ_U8  : DS<Loads<1>, Op<si=0x3a>>;
  defm DS_READ_I16 : DS<Loads<1>, Op<si=0x3b>>;
  defm DS_READ_U16 : DS<Loads<1>, Op<si=0x3c>>;
  defm DS_READ_B32 : DS<Loads<1>, Op<si=0x36>>;
  defm DS_READ_B64 : DS<Loads<2>, Op<si=0x76>>;
  let Predicates = [GFX7] in {
    defm DS_READ_B96  : DS<Loads<3>, Op<si=0xfe>>;
    defm DS_READ_B128 : DS<Loads<4>, Op<si=0xff>>;
  }
  defm DS_READ2_B32     : DS<Access<2, modifiers = TwoOffsets>, Op<si=0x37>>;
  defm DS_READ2ST64_B32 : DS<Access<2, modifiers = TwoOffsets>, Op<si=0x38>>;
  defm DS_READ2_B64     : DS<Access<4, modifiers = TwoOffsets>, Op<si=0x77>>;
  defm DS_READ2ST64_B64 : DS<Access<4, modifiers = TwoOffsets>, Op<si=0x78>>;

  let Predicates = [GFX9] in {
    defm DS_READ_ADDTID_B32 : DS<Access<1, address = false>, Op<vi=0xb6, gfx10=0xb1>>;
    let readsDestination = true in {
      defm DS_READ_U8_D16     : DS<Loads<1>, Op<vi=0x56, gfx10=0xa2>>;
      defm DS_READ_U8_D16_HI  : DS<Loads<1>, Op<vi=0x57, gfx10=0xa3>>;
      defm DS_READ_I8_D16     : DS<Loads<1>, Op<vi=0x58, gfx10=0xa4>>;
      defm DS_READ_I8_D16_HI  : DS<Loads<1>, Op<vi=0x59, gfx10=0xa5>>;
      defm DS_READ_U16_D16    : DS<Loads<1>, Op<vi=0x5a, gfx10=0xa6>>;
      defm DS_READ_U16_D16_HI : DS<Loads<1>, Op<vi=0x5b, gfx10=0xa7>>;
    }
  }

  // These transpose a matrix as they load it.
  let Predicates = [GFX950] in {
    defm DS_READ_B64_TR_B4  : DS<Loads<2>, Op<vi=0xe0, gfx10=None>>;
    defm DS_READ_B64_TR_B8  : DS<Loads<2>, Op<vi=0xe2, gfx10=None>>;
    defm DS_READ_B64_TR_B16 : DS<Loads<2>, Op<vi=0xe3, gfx10=None>>;
    defm DS_READ_B96_TR_B6  : DS<Signature<(outs Unaligned<3>:$vdst), Loads<3>.Ins>, Op<vi=0xe1, gfx10=None>>;
  }
  let Predicates = [GFX1250] in {
    defm DS_LOAD_TR4_B64   : DS<Loads<2>, Op<gfx12=0xfa>>;
    defm DS_LOAD_TR6_B96   : DS<Signature<(outs Unaligned<3>:$vdst), Loads<3>.Ins>, Op<gfx12=0xfb>>;
    defm DS_LOAD_TR8_B64   : DS<Loads<2>, Op<gfx12=0xfd>>;
    defm DS_LOAD_TR16_B128 : DS<Loads<4>, Op<gfx12=0xfc>>;
  }
}

let mayStore = true in {
  defm DS_WRITE_B8  : DS<Stores<1>, Op<si=0x1e>>;
  defm DS_WRITE_B16 : DS<Stores<1>, Op<si=0x1f>>;
  defm DS_WRITE_B32 : DS<Stores<1>, Op<si=0x0d>>;
  defm DS_WRITE_B64 : DS<Stores<2>, Op<si=0x4d>>;
  let Predicates = [GFX7] in {
    defm DS_WRITE_B96  : DS<Stores<3>, Op<si=0xde>>;
    defm DS_WRITE_B128 : DS<Stores<4>, Op<si=0xdf>>;
  }
  defm DS_WRITE2_B32     : DS<Access<0, 1, 1, TwoOffsets>, Op<si=0x0e>>;
  defm DS_WRITE2ST64_B32 : DS<Access<0, 1, 1, TwoOffsets>, Op<si=0x0f>>;
  defm DS_WRITE2_B64     : DS<Access<0, 2, 2, TwoOffsets>, Op<si=0x4e>>;
  defm DS_WRITE2ST64_B64 : DS<Access<0, 2, 2, TwoOffsets>, Op<si=0x4f>>;

  let Predicates = [GFX9] in {
    defm DS_WRITE_ADDTID_B32 : DS<Access<0, 1, address = false>, Op<vi=0x1d, gfx10=0xb0>>;
    defm DS_WRITE_B8_D16_HI  : DS<Stores<1>, Op<vi=0x54, gfx10=0xa0>>;
    defm DS_WRITE_B16_D16_HI : DS<Stores<1>, Op<vi=0x55, gfx10=0xa1>>;
  }
}

//===--- Atomics ----------------------------------------------------------------------------===//

// DS_ADD_U32, and DS_ADD_RTN_U32, which gives the old value and is 0x20 opcodes later unless stated.
multiclass DSAtomic<string type, int dwords, Op op, int values = 1, Op returning = Next<op, 0x20>> {
  defvar second = !if(!eq(values, 2), dwords, 0);
  defm _ # type : DS<Access<0, dwords, second>, op>;
  defm _RTN_ # type : DS<Access<dwords, dwords, second>, returning>;
}

// Both widths, of which the 64-bit one is 0x40 opcodes later.
multiclass DSAtomics<string kind, Op op, int values = 1> {
  defm "" : DSAtomic<kind # "32", 1, op, values>;
  defm "" : DSAtomic<kind # "64", 2, Next<op, 0x40>, values>;
}

// Their second operand is in memory too.
multiclass MemoryToMemory<string kind, Op op> {
  defm _SRC2_ # kind # "32" : DS<Access<0>, op>;
  defm _SRC2_ # kind # "64" : DS<Access<0>, Next<op, 0x40>>;
}

let mayLoad = true, mayStore = true, isAtomic = true in {
  defm DS_ADD   : DSAtomics<"U", Op<si=0x00>>;
  defm DS_SUB   : DSAtomics<"U", Op<si=0x01>>;
  defm DS_RSUB  : DSAtomics<"U", Op<si=0x02>>;
  defm DS_INC   : DSAtomics<"U", Op<si=0x03>>;
  defm DS_DEC   : DSAtomics<"U", Op<si=0x04>>;
  defm DS_MIN   : DSAtomics<"I", Op<si=0x05>>;
  defm DS_MAX   : DSAtomics<"I", Op<si=0x06>>;
  defm DS_MIN   : DSAtomics<"U", Op<si=0x07>>;
  defm DS_MAX   : DSAtomics<"U", Op<si=0x08>>;
  defm DS_MIN   : DSAtomics<"F", Op<si=0x12>>;
  defm DS_MAX   : DSAtomics<"F", Op<si=0x13>>;
  defm DS_AND   : DSAtomics<"B", Op<si=0x09>>;
  defm DS_OR    : DSAtomics<"B", Op<si=0x0a>>;
  defm DS_XOR   : DSAtomics<"B", Op<si=0x0b>>;
  defm DS_MSKOR : DSAtomics<"B", Op<si=0x0c>, values = 2>;
  // gfx11 swapped the two values, and so took a new name.
  defm DS_CMPST    : DSAtomics<"B", Op<si=0x10, gfx11=None>, values = 2>;
  defm DS_CMPST    : DSAtomics<"F", Op<si=0x11, gfx11=None>, values = 2>;
  defm DS_CMPSTORE : DSAtomics<"B", Op<gfx11=0x10>, values = 2>;
  defm DS_CMPSTORE : DSAtomics<"F", Op<gfx11=0x11, gfx12=None>, values = 2>;

  defm DS_ADD       : DSAtomic<"F32", 1, Op<vi=0x15>, returning = Op<vi=0x35, gfx10=0x55, gfx11=0x79>>;
  defm DS_COND_SUB  : DSAtomic<"U32", 1, Op<gfx12=0x98>, returning = Op<gfx12=0xa8>>;
  defm DS_SUB_CLAMP : DSAtomic<"U32", 1, Op<gfx12=0x99>, returning = Op<gfx12=0xa9>>;
  let Predicates = [AnyOf<[GFX90A, GFX1250]>] in
  defm DS_ADD : DSAtomic<"F64", 2, Op<vi=0x5c, gfx10=None, gfx12=0x54>>;
  let Predicates = [AnyOf<[GFX940, GFX12]>] in {
    defm DS_PK_ADD : DSAtomic<"F16", 1, Op<vi=0x17, gfx10=None, gfx12=0x9a>,
                              returning = Op<vi=0xb7, gfx10=None, gfx12=0xaa>>;
    defm DS_PK_ADD : DSAtomic<"BF16", 1, Op<vi=0x18, gfx10=None, gfx12=0x9b>,
                              returning = Op<vi=0xb8, gfx10=None, gfx12=0xab>>;
  }

  defm DS_WRXCHG_RTN_B32      : DS<Access<1, 1>, Op<si=0x2d>>;
  defm DS_WRXCHG_RTN_B64      : DS<Access<2, 2>, Op<si=0x6d>>;
  defm DS_WRXCHG2_RTN_B32     : DS<Access<2, 1, 1, TwoOffsets>, Op<si=0x2e>>;
  defm DS_WRXCHG2ST64_RTN_B32 : DS<Access<2, 1, 1, TwoOffsets>, Op<si=0x2f>>;
  defm DS_WRXCHG2_RTN_B64     : DS<Access<4, 2, 2, TwoOffsets>, Op<si=0x6e>>;
  defm DS_WRXCHG2ST64_RTN_B64 : DS<Access<4, 2, 2, TwoOffsets>, Op<si=0x6f>>;
  defm DS_CONSUME             : DS<Access<1, address = false>, Op<si=0x3d, vi=0xbd, gfx10=0x3d>>;
  defm DS_APPEND              : DS<Access<1, address = false>, Op<si=0x3e, vi=0xbe, gfx10=0x3e>>;
  let Predicates = [GFX7] in {
    defm DS_WRAP_RTN_B32       : DS<Access<1, 1, 1>, Op<si=0x34, gfx12=None>>;
    defm DS_CONDXCHG32_RTN_B64 : DS<Access<2, 2>, Op<si=0x7e>>;
  }

  let Predicates = [Not<GFX90A>, Before<GFX1030>] in {
    defm DS_ADD          : MemoryToMemory<"U", Op<si=0x80, gfx11=None>>;
    defm DS_SUB          : MemoryToMemory<"U", Op<si=0x81, gfx11=None>>;
    defm DS_RSUB         : MemoryToMemory<"U", Op<si=0x82, gfx11=None>>;
    defm DS_INC          : MemoryToMemory<"U", Op<si=0x83, gfx11=None>>;
    defm DS_DEC          : MemoryToMemory<"U", Op<si=0x84, gfx11=None>>;
    defm DS_MIN          : MemoryToMemory<"I", Op<si=0x85, gfx11=None>>;
    defm DS_MAX          : MemoryToMemory<"I", Op<si=0x86, gfx11=None>>;
    defm DS_MIN          : MemoryToMemory<"U", Op<si=0x87, gfx11=None>>;
    defm DS_MAX          : MemoryToMemory<"U", Op<si=0x88, gfx11=None>>;
    defm DS_MIN          : MemoryToMemory<"F", Op<si=0x92, gfx11=None>>;
    defm DS_MAX          : MemoryToMemory<"F", Op<si=0x93, gfx11=None>>;
    defm DS_AND          : MemoryToMemory<"B", Op<si=0x89, gfx11=None>>;
    defm DS_OR           : MemoryToMemory<"B", Op<si=0x8a, gfx11=None>>;
    defm DS_XOR          : MemoryToMemory<"B", Op<si=0x8b, gfx11=None>>;
    defm DS_WRITE        : MemoryToMemory<"B", Op<si=0x8d, gfx11=None>>;
    defm DS_ADD_SRC2_F32 : DS<Access<0>, Op<vi=0x95, gfx11=None>>;
  }

  let Predicates = [GFX1250] in {
    defm DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64 : DS<Access<0>, Op<gfx12=0x56>>;
    defm DS_ATOMIC_BARRIER_ARRIVE_RTN_B64   : DS<Access<2, 2>, Op<gfx12=0x75>>;
  }
}

//===--- Across lanes, without touching memory ----------------------------------------------===//

defm DS_SWIZZLE_B32 : DS<Access<1, modifiers = (ins SwizzlePattern:$offset, GDS:$gds)>,
                         Op<si=0x35, vi=0x3d, gfx10=0x35>>;
defm DS_PERMUTE_B32 : DS<Access<1, 1, modifiers = LocalOffset>, Op<vi=0x3e, gfx10=0xb2>>;
defm DS_BPERMUTE_B32 : DS<Access<1, 1, modifiers = LocalOffset>, Op<vi=0x3f, gfx10=0xb3>>;
defm DS_BPERMUTE_FI_B32 : DS<Access<1, 1, modifiers = LocalOffset>, Op<gfx12=0xcd>>;
let Predicates = [GFX7] in
defm DS_NOP : DS<NOTHING, Op<si=0x14>>;

//===--- Global wave sync, ordered counts, and the ray-tracing stack ------------------------===//

defvar GlobalOffset = (ins DSOffset:$offset, AlwaysGDS:$gds);
def SYNC : Access<0, modifiers = GlobalOffset, address = false>;
// The value goes in the field of the address.
def SyncValue : Data<1> { let Borrows = !con(!dag(ins, !range(9), !listsplat("addr", 9)), (ins Acc:$vdst)); }
def SYNC_VALUE : Signature<(outs), !con((ins SyncValue:$data0), GlobalOffset)>;

let hasSideEffects = true in {
  let Rules = [EvenData] in {
    defm DS_GWS_INIT    : DS<SYNC_VALUE, Op<si=0x19, vi=0x99, gfx10=0x19, gfx12=None>>;
    defm DS_GWS_SEMA_BR : DS<SYNC_VALUE, Op<si=0x1b, vi=0x9b, gfx10=0x1b, gfx12=None>>;
    defm DS_GWS_BARRIER : DS<SYNC_VALUE, Op<si=0x1d, vi=0x9d, gfx10=0x1d, gfx12=None>>;
  }
  defm DS_GWS_SEMA_V : DS<SYNC, Op<si=0x1a, vi=0x9a, gfx10=0x1a, gfx12=None>>;
  defm DS_GWS_SEMA_P : DS<SYNC, Op<si=0x1c, vi=0x9c, gfx10=0x1c, gfx12=None>>;
  let Predicates = [GFX7] in
  defm DS_GWS_SEMA_RELEASE_ALL : DS<SYNC, Op<si=0x18, vi=0x98, gfx10=0x18, gfx12=None>>;

  let mayLoad = true, mayStore = true in {
    let Predicates = [HasGDS] in {
      defm DS_ORDERED_COUNT  : DS<Access<1, modifiers = GlobalOffset>, Op<si=0x3f, vi=0xbf, gfx10=0x3f, gfx12=None>>;
      defm DS_ADD_GS_REG_RTN : DS<Access<2, 1, modifiers = GlobalOffset, address = false>, Op<gfx11=0x7a, gfx12=None>>;
      defm DS_SUB_GS_REG_RTN : DS<Access<2, 1, modifiers = GlobalOffset, address = false>, Op<gfx11=0x7b, gfx12=None>>;
    }
    let Predicates = [HasRayTracing] in {
      defm DS_BVH_STACK_RTN_B32            : DS<Access<1, 1, 4, LocalOffset>, Op<gfx11=0xad, gfx12=0xe0>>;
      defm DS_BVH_STACK_PUSH8_POP1_RTN_B32 : DS<Access<1, 1, 8, LocalOffset>, Op<gfx12=0xe1>>;
      defm DS_BVH_STACK_PUSH8_POP2_RTN_B64 : DS<Access<2, 1, 8, LocalOffset>, Op<gfx12=0xe2>>;
    }
  }
}
