// Restrictions on several operands together. The methods are in encoding/rules.py.

class ScalarRule<string method, string summary> : Rule<method, summary> { let ChecksEveryUse = false; }

// Different SGPRs and literals count, and so do an implied `vcc` or `m0`.
class ConstantBus<int limit, Predicate where>
    : ScalarRule<"constant_bus", "at most " # limit # " of the sources may be scalar registers or literals"> {
  int Limit = limit;
  list<string> Exempt = ["null", "lds_direct"];
  list<string> ExemptInSrc1 = [];
  list<ImplicitRegister> Implied = [VCC, M0];
  let Predicates = [where];
}

def NarrowBus : ConstantBus<1, Before<GFX10>>;
def WideBus : ConstantBus<2, GFX10>;
class ShiftBus<Predicate where> : ConstantBus<1, where>;  // 64-bit shifts keep the old limit
def LaneSelectBus : ConstantBus<1, Before<GFX10>> { let ExemptInSrc1 = ["m0"]; }

def LdsDirectUnreversed : ScalarRule<"no_lds_direct", "an operation with swapped sources cannot read lds_direct"> {
  let OnlyWith = "isReversed";
  let Predicates = [Before<GFX11>, Not<GFX90A>];
}

def ScalarPairsSplat : ScalarRule<"scalars_read_low",
    "both results read the lower half of a scalar source, so its op_sel and op_sel_hi are 0"> {
  int Limit = 0;
  list<string> Exempt = ["null", "ttmp"];
  let Predicates = [GFX1250];
}

def AccumulatorWholeOrApart
    : Rule<"accumulator_whole_or_apart", "a wide src2 is the destination, or does not overlap it">;

// Where the two halves of a dual instruction would want the same bank of VGPRs.
class DualBanks<list<int> sourceBanks, int destinationBanks>
    : Rule<"dual_banks", "the halves read and write different banks of VGPRs"> {
  list<int> SourceBanks = sourceBanks;
  int DestinationBanks = destinationBanks;
  Predicate MayShareRegister = GFX1250;
  Predicate MovesReadApart = GFX12;  // two moves use different read ports
}

def EvenData : Rule<"even_data", "the data register is even"> { let Predicates = [GFX90A]; }

class ChannelMask<list<int> masks, string summary> : Rule<"channel_mask", summary> {
  list<int> Masks = masks;
  list<int> WithStatus = masks;  // with `tfe`
}
def OneChannel : ChannelMask<[1, 2, 4, 8], "dmask selects exactly one channel">;
def OneValue : ChannelMask<[1, 3], "dmask is 0x1, or 0x3 for 64 bits">;
def TwoValues : ChannelMask<[3, 15], "dmask is 0x3, or 0xf for 64 bits"> { let WithStatus = [1, 3, 15]; }

def MultisampleOnly : Rule<"multisample_only", "dim is a multisample one">;
