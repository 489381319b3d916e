// The meanings of loads, stores and atomics.

// `space` names a locator in emulator/steps/memory/addressing.py, and `data` is what lies in memory.
class Accesses<string step, string space, string data, list<string> mnemonics, list<string> types = [""],
               string half = "", int stride = 0> : Meaning<step, mnemonics, types> {
  string Space = space;
  list<string> Sources = [data];
  // For a load that fills half a register, which half.
  string Result = half;
  // If not zero there are two accesses, whose offsets count this many elements.
  int Stride = stride;
}

//===--- Buffer, flat, global and scratch memory --------------------------------------------===//

// Their mnemonics start with the name of the space.
defvar VectorSpaces = ["buffer", "flat", "global", "scratch"];
defvar DwordRuns = [["dword", "u32"], ["dwordx2", "2xu32"], ["dwordx3", "3xu32"], ["dwordx4", "4xu32"]];

// A load with no result goes to LDS.
foreach size = [["ubyte", "u8"], ["sbyte", "i8"], ["ushort", "u16"], ["sshort", "i16"]] # DwordRuns in
  def : Accesses<"load", "*", size[1], ["*_load_" # size[0], "*_load_lds_" # size[0]], VectorSpaces>;
foreach size = [["ubyte", "u8"], ["sbyte", "i8"], ["short", "u16"]] in {
  def : Accesses<"load", "*", size[1], ["*_load_" # size[0] # "_d16"], VectorSpaces, "u16.0">;
  def : Accesses<"load", "*", size[1], ["*_load_" # size[0] # "_d16_hi"], VectorSpaces, "u16.1">;
}
foreach size = [["byte", "u8"], ["short", "u16"], ["byte_d16_hi", "u8.2"], ["short_d16_hi", "u16.1"]] # DwordRuns in
  def : Accesses<"store", "*", size[1], ["*_store_" # size[0]], VectorSpaces>;
def : Accesses<"*", "global", "u32", ["global_*_dword_addtid"], ["load", "store"]>;
def : Accesses<"move_block", "*", "u32", ["*_load_block", "*_store_block"], ["global", "scratch"]>;

foreach size = [["8", "u8"], ["32", "u32"], ["64", "2xu32"], ["128", "4xu32"]] in {
  def : Accesses<"copy", "global", size[1], ["global_load_async_to_lds_b*", "global_store_async_from_lds_b*"], [size[0]]>;
  if !ne(size[0], "8") then
    def : Accesses<"load", "*", size[1], ["*_load_monitor_b" # size[0]], ["flat", "global"]>;
}

// Channels that the buffer's format converts. They lie in registers as `data` says.
foreach channels = [["x", "1"], ["xy", "2"], ["xyz", "3"], ["xyzw", "4"]] in
  foreach width = [["", "32"], ["d16_", "16"]] in {
    defvar tail = "*_format_" # width[0] # channels[0];
    def : Accesses<"*_formatted", "buffer", channels[1] # "xu" # width[1], ["buffer_" # tail, "tbuffer_" # tail], ["load", "store"]>;
  }
def : Accesses<"*_formatted", "buffer", "1xu16.1", ["buffer_*_format_d16_hi_x"], ["load", "store"]>;

// How the formats are numbered and named.
def : TableRow<"BufferFormats"> { Operand Formats = Format; }

//===--- Scalar memory ----------------------------------------------------------------------===//

foreach space = [["scalar", "s_"], ["scalar_buffer", "s_buffer_"]] in {
  def : Accesses<"*", space[0], "u32", [space[1] # "*_dword"], ["load", "store"]>;
  def : Accesses<"load", space[0], "*xu32", [space[1] # "load_dwordx*"], ["2", "3", "4", "8", "16"]>;
  def : Accesses<"store", space[0], "*xu32", [space[1] # "store_dwordx*"], ["2", "4"]>;
  def : Accesses<"load", space[0], "*", [space[1] # "load_*"], ["i8", "u8", "i16", "u16"]>;
}

//===--- LDS --------------------------------------------------------------------------------===//

def : Accesses<"load", "local", "*", ["ds_read_*"], ["i8", "u8", "i16", "u16"]>;
def : Accesses<"load", "local", "*", ["ds_read_*_d16"], ["i8", "u8", "u16"], "u16.0">;
def : Accesses<"load", "local", "*", ["ds_read_*_d16_hi"], ["i8", "u8", "u16"], "u16.1">;
def : Accesses<"store", "local", "u*", ["ds_write_b*"], ["8", "16"]>;
def : Accesses<"store", "local", "u8.2", ["ds_write_b8_d16_hi"]>;
def : Accesses<"store", "local", "u16.1", ["ds_write_b16_d16_hi"]>;

foreach way = [["load", "ds_read"], ["store", "ds_write"]] in {
  def : Accesses<way[0], "local", "u*", [way[1] # "_b*", way[1] # "_addtid_b*"], ["32", "64"]>;
  def : Accesses<way[0], "local", "3xu32", [way[1] # "_b96"]>;
  def : Accesses<way[0], "local", "4xu32", [way[1] # "_b128"]>;
  def : Accesses<way[0], "local", "u*", [way[1] # "2_b*"], ["32", "64"], stride = 1>;
  def : Accesses<way[0], "local", "u*", [way[1] # "2st64_b*"], ["32", "64"], stride = 64>;
}

def : Accesses<"load_transposed", "local", "4xu16", ["ds_read_b64_tr_b16"]>;
def : Accesses<"load_transposed", "local", "8xu8", ["ds_read_b64_tr_b8"]>;
def : Accesses<"load_transposed", "local", "16xu4", ["ds_read_b64_tr_b4"]>;
def : Accesses<"load_transposed", "local", "16xu6", ["ds_read_b96_tr_b6"]>;

//===--- Atomics ----------------------------------------------------------------------------===//

// The functions take the value in memory, and then the data. With `IsSwapped`, the last of it comes first.
class Updates<list<string> functions, string space, string type, list<string> mnemonics, list<string> types = [""]>
    : Accesses<"atomic", space, type, mnemonics, types, type> {
  list<string> Functions = functions;
  bit IsSwapped = false;
}

// The integer atomics came to scalar memory too.
multiclass AtomicMeanings<string function, string kind, string name> {
  foreach width = [["32", ""], ["64", "_x2"]] in {
    defvar tail = "_atomic_" # name # width[1];
    def : Updates<[function], "*", kind # width[0], ["*" # tail], VectorSpaces>;
    if !ne(kind, "f") then
      foreach space = [["scalar", "s"], ["scalar_buffer", "s_buffer"]] in
        def : Updates<[function], space[0], kind # width[0], [space[1] # tail]>;
  }
}

class UpdatesLDS<list<string> functions, string kind, string name, string letter = kind>
    : Updates<functions, "local", kind # "*", ["ds_" # name # "_" # letter # "*", "ds_" # name # "_rtn_" # letter # "*"],
              ["32", "64"]>;

// The function, the kind of number, the name in memory instructions, and the name and type letter in LDS ones.
foreach atomic = [["add", "u", "add", "add", "u"], ["subtract", "u", "sub", "sub", "u"],
                  ["least", "i", "smin", "min", "i"], ["least", "u", "umin", "min", "u"],
                  ["greatest", "i", "smax", "max", "i"], ["greatest", "u", "umax", "max", "u"],
                  ["least_number", "f", "fmin", "min", "f"], ["greatest_number", "f", "fmax", "max", "f"],
                  ["bit_and", "u", "and", "and", "b"], ["bit_or", "u", "or", "or", "b"], ["bit_xor", "u", "xor", "xor", "b"],
                  ["increment", "u", "inc", "inc", "u"], ["decrement", "u", "dec", "dec", "u"],
                  ["swap_if_equal", "u", "cmpswap", "cmpstore", "b"], ["swap_if_equal", "f", "fcmpswap", "cmpstore", "f"]] in {
  defm : AtomicMeanings<atomic[0], atomic[1], atomic[2]>;
  def : UpdatesLDS<[atomic[0]], atomic[1], atomic[3], atomic[4]>;
}
defm : AtomicMeanings<"second", "u", "swap">;

foreach type = ["f32", "f64"] in
  def : Updates<["float_add"], "*", type, ["*_atomic_add_" # type], VectorSpaces>;
foreach type = ["f16", "bf16"] in
  def : Updates<["float_add"], "*", "2x" # type, ["*_atomic_pk_add_" # type], VectorSpaces>;
def : Updates<["least_number"], "*", "f64", ["*_atomic_min_f64"], VectorSpaces>;
def : Updates<["greatest_number"], "*", "f64", ["*_atomic_max_f64"], VectorSpaces>;
def : Updates<["subtract_down_to_zero"], "*", "u32", ["*_atomic_csub"], VectorSpaces>;
def : Updates<["subtract_if_enough"], "*", "u32", ["*_atomic_cond_sub_u32"], VectorSpaces>;

def : UpdatesLDS<["float_add"], "f", "add">;
def : UpdatesLDS<["subtract_from"], "u", "rsub">;
def : UpdatesLDS<["subtract_down_to_zero"], "u", "sub_clamp">;
def : UpdatesLDS<["subtract_if_enough"], "u", "cond_sub">;
def : UpdatesLDS<["and_not", "bit_or"], "u", "mskor", "b">;
let IsSwapped = true in {
  def : UpdatesLDS<["swap_if_equal"], "u", "cmpst", "b">;
  def : UpdatesLDS<["swap_if_equal"], "f", "cmpst">;
}
def : Updates<["float_add"], "local", "2x*", ["ds_pk_add_*", "ds_pk_add_rtn_*"], ["f16", "bf16"]>;
def : Updates<["subtract_or_wrap"], "local", "u32", ["ds_wrap_rtn_b32"]>;
def : Updates<["second"], "local", "u*", ["ds_wrxchg_rtn_b*"], ["32", "64"]>;
let Stride = 1 in
def : Updates<["second"], "local", "u*", ["ds_wrxchg2_rtn_b*"], ["32", "64"]>;
let Stride = 64 in
def : Updates<["second"], "local", "u*", ["ds_wrxchg2st64_rtn_b*"], ["32", "64"]>;
let Step = "count_lanes" in {
  def : Updates<["add"], "local", "u32", ["ds_append"]>;
  def : Updates<["subtract"], "local", "u32", ["ds_consume"]>;
}
