// A small instruction set, for trying `wavesmith td`.

include "Formats.td"

def imm : Operand<4>;

class Commutative<string name, bits<4> op> : Binary<name, op, GPR> {
  let isCommutable = true;
}

multiclass Arithmetic<string name, bits<4> op> {
  def _rr : Commutative<name, op>;
  def _ri : Binary<name # "i", !add(op, 1), imm>;
}

defm ADD : Arithmetic<"add", 0x2>;
defm MUL : Arithmetic<"mul", 0x4>;
let Latency = 12 in
def DIV : Binary<"div", 0x6, GPR>;
