// A small instruction set, for trying `wavesmith td`.

include "Formats.td"

def UImm4 : Operand<4>;

multiclass Arithmetic<string name, bits<4> op> {
  let isCommutable = true in {
    def _rr : Binary<name, op, GPR>;
    def _ri : Binary<name # "i", !add(op, 1), UImm4>;
  }
}

let Latency = 12 in
def DIV : Binary<"div", 0x6, GPR>;

defm ADD : Arithmetic<"add", 0x2>;
defm MUL : Arithmetic<"mul", 0x4>;
