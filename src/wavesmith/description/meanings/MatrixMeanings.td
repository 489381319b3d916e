// The meanings of matrix products.

// A `rows` x `depth` factor times a `depth` x `rows` one, `blocks` times over. The mnemonic is the prefix,
// the shape, and `tail`. The sources are the two factors and the addend; `any` leaves a factor's format to
// a modifier, and unsigned factors are signed where `neg_lo` says so.
class MultipliesMatrices<string prefix, int rows, int depth, int blocks, string tail, string result,
                         list<string> sources, list<string> types, bit sparse>
    : Meaning<"multiply_matrices", [prefix # rows # "x" # rows # "x" # depth # tail], types> {
  list<int> Shape = [rows, depth, blocks];
  string Result = result;
  list<string> Sources = sources;
  bit IsSparse = sparse;
  string Denormals = "mode";
}

//===--- gfx908 to gfx950 -------------------------------------------------------------------===//

// Each shape is rows, depth and blocks.
multiclass MFMAMeanings<string result, list<string> types, list<list<int>> shapes, string tail = "_*",
                        string first = "*", bit sparse = false, bit countsBlocks = true> {
  foreach shape = shapes in
    def : MultipliesMatrices<!if(sparse, "v_smfmac_", "v_mfma_") # result # "_", shape[0], shape[1], shape[2],
                             !if(!and(countsBlocks, !gt(shape[2], 1)), "_" # shape[2] # "b", "") # tail,
                             result, [first, "*", result], types, sparse>;
}

defvar FourDeepBlocks = [[32, 4, 2], [16, 4, 4], [4, 4, 16]];
defvar HalfShapes = [[32, 8, 1], [16, 16, 1]];
defvar ByteShapes = [[32, 16, 1], [16, 32, 1]];
defvar DeepShapes = [[32, 32, 1], [16, 64, 1]];
defvar DeepestShapes = [[32, 64, 1], [16, 128, 1]];

defm : MFMAMeanings<"f32", ["f32"], [[32, 1, 2], [16, 1, 4], [4, 1, 16], [32, 2, 1], [16, 4, 1]]>;
defm : MFMAMeanings<"f32", ["xf32"], [[32, 4, 1], [16, 8, 1]]>;
defm : MFMAMeanings<"f64", ["f64"], [[16, 4, 1], [4, 4, 4]]>;
defm : MFMAMeanings<"f32", ["f16", "bf16"], FourDeepBlocks # HalfShapes # ByteShapes>;
defm : MFMAMeanings<"i32", ["i8"], FourDeepBlocks # ByteShapes # DeepShapes>;
defm : MFMAMeanings<"f32", ["f16", "bf16"], ByteShapes # DeepShapes, sparse = true>;
defm : MFMAMeanings<"i32", ["i8"], DeepShapes # DeepestShapes, sparse = true>;
foreach first = ByteFloats in {
  defm : MFMAMeanings<"f32", ByteFloats, ByteShapes, "_" # first # "_*", first>;
  defm : MFMAMeanings<"f32", ByteFloats, DeepShapes # DeepestShapes, "_" # first # "_*", first, sparse = true>;
}
foreach shape = DeepestShapes in
  def : MultipliesMatrices<"v_mfma_*f32_", shape[0], shape[1], 1, "_f8f6f4", "f32", ["any", "any", "f32"], ["", "scale_"], false>;

// Those that gfx942 dropped or renumbered keep their older names.
defm : MFMAMeanings<"i32", ["i8"], HalfShapes, "*">;
defm : MFMAMeanings<"f32", ["bf16"], [[32, 2, 2], [16, 2, 4], [4, 2, 16], [32, 4, 1], [16, 8, 1]], "*", countsBlocks = false>;
defm : MFMAMeanings<"f32", ["bf16"], FourDeepBlocks # HalfShapes, "*_1k", countsBlocks = false>;

//===--- gfx11 and later --------------------------------------------------------------------===//

multiclass WMMAMeanings<string result, list<string> types, list<int> dense, list<int> sparse, string tail = "_*",
                        list<string> factors = ["*", "*"]> {
  foreach depth = dense in
    def : MultipliesMatrices<"v_wmma_" # result # "_", 16, depth, 1, tail, result, factors # [result], types, false>;
  foreach depth = sparse in
    def : MultipliesMatrices<"v_swmmac_" # result # "_", 16, depth, 1, tail, result, factors # [result], types, true>;
}

defm : WMMAMeanings<"f32", ["f32"], [4], []>;
defm : WMMAMeanings<"f32", ["f16", "bf16"], [16, 32], [32]>;
defm : WMMAMeanings<"*", ["f16", "bf16"], [16, 32], [32]>;
defm : WMMAMeanings<"i32", ["u8"], [16, 64], [32], "_i*">;
defm : WMMAMeanings<"i32", ["u4"], [16, 32], [32, 64], "_i*">;
foreach first = ByteFloats in {
  defm : WMMAMeanings<"f32", ByteFloats, [16, 64, 128], [32], "_" # first # "_*", [first, "*"]>;
  defm : WMMAMeanings<"f16", ByteFloats, [64, 128], [], "_" # first # "_*", [first, "*"]>;
}
def : MultipliesMatrices<"v_wmma_bf16f32_", 16, 32, 1, "_*", "bf16", ["*", "*", "f32"], ["bf16"], false>;
