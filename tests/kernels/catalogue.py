"""The kernels of `source/`, each with its arguments. Unless it says otherwise, a launch has N threads."""

import numpy as np
from ml_dtypes import bfloat16
from numpy import float16 as f16
from numpy import float32 as f32
from numpy import float64 as f64
from numpy import int8 as i8
from numpy import int16 as i16
from numpy import int32 as i32
from numpy import int64 as i64
from numpy import uint8 as u8
from numpy import uint16 as u16
from numpy import uint32 as u32
from numpy import uint64 as u64
from numpy import zeros

from tests.kernels.case import Case

GPUS = ["gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]
N = 192
SINCE_GFX8 = "gfx(?![67]).*"
MFMA = "gfx(90a|942|950)"
WMMA = "gfx(11..|120.)"


def mapping(dtype, results, sources, kind="bits", width=1, count=N):
    """An output with `results` elements for each thread, then inputs of the same type with `width`."""
    return lambda r: [
        zeros(results * count, dtype),
        *(getattr(r, kind)(dtype, width * count) for _ in range(sources)),
    ]


def square_product(r):
    return [zeros((32, 32), f32), r.normal(f32, (32, 32)), r.normal(f32, (32, 32)), u32(32)]


def whole_matrices(result, dtype, rows, depth, limit=8):
    """Small whole numbers, whose products and sums are exact in any order."""
    return lambda r: [
        zeros((rows, rows), result),
        *(r.between(dtype, (rows, depth), -limit, limit) for _ in range(2)),
    ]


def times_transpose(a, b, *_):
    return a.astype(f64) @ b.astype(f64).T


def sparse_matrix(r):
    starts = np.cumsum(r.between(i32, N + 1, 0, 6), dtype=i32)
    return [
        zeros(N, f32),
        starts,
        r.between(i32, starts[-1], 0, 50),
        r.normal(f32, starts[-1]),
        r.normal(f32, 50),
    ]


def particles(r):
    words = r.normal(f32, (N, 5)).view(u32)
    return [words, f32(0.125)]


def odd_before(values):
    runs = values.reshape(-1, 32)
    return np.cumsum(runs & 1, axis=1, dtype=u32) - (runs & 1) + runs[:, :1]


_CASES = [
    Case("saxpy", lambda r: [r.normal(f32, 170), r.normal(f32, 170), f32(2.5), u32(170)]),
    Case("vector_add", mapping(i32, 1, 2)),
    Case("grid_stride", lambda r: [zeros(700, f32), r.normal(f32, 700), u64(700)], threads=50),
    Case("grid_3d", lambda r: [zeros(12 * 90, u32)], groups=(2, 3, 2), threads=(6, 5, 3)),
    Case(
        "scalar_arguments",
        lambda r: [zeros(N), i8(-7), u16(60000), i32(-12345), i64(-(3**30)), f32(0.1), f64(1e9 / 7), u8(201)],
    ),
    Case("wide_copy", mapping(u32, 4, 1, width=4)),
    Case("narrow_integers", lambda r: [zeros(N, i8), zeros(N, u16), *(r.bits(t, N) for t in (i8, u8, i16))]),
    Case("bit_tricks", mapping(u32, 6, 1)),
    Case("hash", lambda r: [zeros(N, u32), r.bits(u32, N), u32(5)]),
    Case("divide_32", mapping(u32, 5, 2)),
    Case("divide_64", mapping(u64, 3, 2)),
    Case("integers_64", mapping(u64, 4, 2)),
    Case("saturate", mapping(i32, 4, 2)),
    Case("packed_shorts", mapping(i16, 2, 2, width=2)),
    Case("uniform_arithmetic", lambda r: [zeros(N, u64), r.bits(u32, 9), u64(3**39), u32(9)]),
    Case("collatz", lambda r: [zeros(N, u32), r.between(u32, N, 1, 200)]),
    Case("gcd", lambda r: [zeros(N, u32), r.between(u32, N, 0, 5000), r.between(u32, N, 0, 5000)]),
    Case("mandelbrot", lambda r: [zeros((16, 24), u8), f32(0.125), u32(20)], groups=(3, 2), threads=(8, 8)),
    Case("nested_loops", mapping(u32, 1, 1)),
    Case("switch_cases", mapping(u32, 1, 1)),
    Case("binary_search", lambda r: [zeros(N, u32), np.sort(r.normal(f32, 77)), r.normal(f32, N), u32(77)]),
    Case("sparse_product", sparse_matrix),
    Case("float_arithmetic", mapping(f32, 4, 2, "normal")),
    Case("float_divide", mapping(f32, 2, 2, "extreme")),
    Case("rounding", mapping(f32, 5, 1, "normal")),
    Case("classify", lambda r: [zeros(N, u32), r.extreme(f32, N), r.extreme(f32, N)]),
    Case("conversions", lambda r: [zeros(4 * N, f32), zeros(3 * N, i64), r.normal(f32, N), r.bits(i64, N)]),
    Case("double_arithmetic", mapping(f64, 3, 2, "normal")),
    Case("double_divide", mapping(f64, 2, 2, "extreme")),
    # Before gfx8, clang keeps halves as floats from one operation to the next.
    Case("half_arithmetic", mapping(f16, 3, 2, "normal"), gpus=SINCE_GFX8),
    Case("packed_halves", mapping(f16, 2, 2, "normal", width=2), gpus=SINCE_GFX8),
    Case("complex_multiply", mapping(f32, 2, 2, "normal", width=2)),
    Case(
        "stencil",
        lambda r: [zeros((13, 30), f32), r.normal(f32, (13, 30)), i32(30), i32(13)],
        groups=(2, 4),
        threads=(16, 4),
    ),
    Case("lookup_table", mapping(u32, 1, 1)),
    Case("structures", particles),
    Case("private_sort", mapping(i32, 8, 1, width=8)),
    Case("private_counts", lambda r: [zeros(N, u32), r.bits(u32, 6 * N), u32(37)]),
    Case("calls", mapping(u32, 1, 1)),
    Case("many_registers", lambda r: [zeros(24 * N, f32), r.normal(f32, 24 * N), u32(2)]),
    Case("reduce_sum", lambda r: [zeros(3, f32), r.normal(f32, 768)], threads=256),
    Case("arg_max", lambda r: [zeros(3, u32), r.normal(f64, 384)], threads=128),
    Case("prefix_scan", mapping(u32, 1, 1, count=384), threads=128),
    Case("bitonic_sort", lambda r: [r.bits(i32, 256)], groups=2, threads=128),
    Case("transpose", mapping(u16, 1, 1, count=32 * 48), groups=(2, 3), threads=(16, 16)),
    Case("matrix_product", square_product, groups=(2, 2), threads=(16, 16)),
    Case("tiled_product", square_product, groups=(2, 2), threads=(16, 16)),
    Case("histogram", lambda r: [zeros(32, u32), r.bits(u8, 384)], threads=128),
    Case("global_atomics", lambda r: [zeros(6, i32), zeros(1, u64), r.bits(i32, N)]),
    Case("compare_exchange", lambda r: [np.ones(16, u32), r.bits(u32, N)]),
    Case("tickets", lambda r: [zeros(1, u32), zeros(N, u32), r.bits(u32, N)]),
    Case("float_atomics", lambda r: [zeros(8, f32), r.between(f32, N, -50, 50)]),
    Case("generic_pointers", lambda r: [r.bits(u32, N), r.bits(u32, N)]),
    Case(
        "wave_shuffle",
        mapping(i32, 1, 1),
        answer=lambda x: x.reshape(-1, 32).sum(axis=1, dtype=i32).repeat(32),
        gpus=SINCE_GFX8,
    ),
    Case(
        "row_scan",
        mapping(i32, 1, 1),
        answer=lambda x: x.reshape(-1, 16).cumsum(axis=1, dtype=i32),
        gpus=SINCE_GFX8,
    ),
    Case("ballot", mapping(u32, 1, 1), answer=odd_before),
    Case(
        "mfma_f32",
        lambda r: [*whole_matrices(f32, f32, 16, 24)(r), u32(24)],
        groups=1,
        answer=lambda a, b, n: a @ b.reshape(n, 16),
        gpus=MFMA,
    ),
    Case("mfma_f16", lambda r: [*whole_matrices(f32, f16, 32, 24)(r), u32(24)], 1, 64, times_transpose, MFMA),
    Case("mfma_bf16", whole_matrices(f32, bfloat16, 16, 16), 1, 64, times_transpose, MFMA),
    Case("mfma_i8", whole_matrices(i32, i8, 16, 32, 128), 1, 64, times_transpose, "gfx(942|950)"),
    Case("wmma_f16", whole_matrices(f32, f16, 16, 16), 1, 32, times_transpose, WMMA),
    Case("wmma_i8", whole_matrices(i32, i8, 16, 16, 128), 1, 32, times_transpose, WMMA),
]
CASES = {case.name: case for case in _CASES}


def cases(gpu, wave64=False):
    """Those that this GPU can run. `wave64` is for GPUs whose waves otherwise have 32 lanes."""
    return [case for case in _CASES if case.runs_on(gpu) and not (wave64 and case.gpus == WMMA)]
