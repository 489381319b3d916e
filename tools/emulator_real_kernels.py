"""Runs other people's prebuilt kernels, and compares their results with NumPy's.

From the project's root: `python -m tools.emulator_real_kernels [--mgpusim DIR] [--aiter DIR] [NAME ...]`,
where each DIR is a checkout. The arguments follow each project's own launcher.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from ml_dtypes import bfloat16, float4_e2m1fn
from numpy.testing import assert_allclose, assert_array_equal

import wavesmith
from wavesmith.emulator import Local

RANDOM = np.random.default_rng(0)
MGPUSIM, AITER = [], []


def floats(*shape):
    """Small whole numbers, whose sums are exact in any order."""
    return RANDOM.integers(-4, 5, shape).astype(np.float32)


def in_mgpusim(folder, name, files=("kernels.hsaco", "kernels_gfx942.hsaco")):
    """The first file is for gfx803 and the second for gfx942."""

    def register(check):
        MGPUSIM.extend((f"amd/benchmarks/{folder}/{file}", name, check) for file in files)
        return check

    return register


def in_aiter(*files):
    return lambda check: AITER.extend((f"hsa/{file}", "*", check) for file in files)


@in_mgpusim("amdappsdk/bitonicsort", "BitonicSort")
def bitonic_sort(kernel):
    values = RANDOM.integers(0, 1 << 32, 512, np.uint32)
    expected = np.sort(values)
    for stage in range(9):
        for step in range(stage + 1):
            kernel.run(values, stage, step, 1, groups=4, threads=64)
    assert_array_equal(values, expected)


@in_mgpusim("amdappsdk/fastwalshtransform", "fastWalshTransform")
def walsh_transform(kernel):
    values, index = floats(256), np.arange(256)
    expected = (-1.0) ** np.bitwise_count(index[:, None] & index) @ values
    for step in range(8):
        kernel.run(values, 1 << step, groups=2, threads=64)
    assert_array_equal(values, expected)


@in_mgpusim("amdappsdk/floydwarshall", "floydWarshallPass")
def shortest_paths(kernel):
    distances = RANDOM.integers(1, 100, (32, 32), np.uint32) * (1 - np.eye(32, dtype=np.uint32))
    expected = distances.copy()
    for k in range(32):
        kernel.run(distances, np.zeros_like(distances), 32, k, groups=(4, 4), threads=(8, 8))
        expected = np.minimum(expected, expected[:, k, None] + expected[k])
    assert_array_equal(distances, expected)


@in_mgpusim("amdappsdk/matrixtranspose", "matrixTranspose")
def transpose(kernel):
    matrix, result, is_hip = floats(128, 128), floats(128, 128), kernel.gpu.name == "gfx942"
    block, dynamic = (None, 16384) if is_hip else (Local(16384), 0)
    kernel.run(result, matrix, block, 32, 32, 2, 0, 0, groups=(2, 2), threads=(16, 16), dynamic_lds=dynamic)
    assert_array_equal(result, matrix.T)


@in_mgpusim("heteromark/fir", "FIR")
def fir_filter(kernel):
    taps, history, signal, result = floats(16), floats(16), floats(512), floats(512)
    kernel.run(result, taps, signal, history, 16, groups=2, threads=256)
    assert_array_equal(result, np.convolve(np.concatenate([history, signal]), taps)[16:528])


@in_mgpusim("heteromark/kmeans", "kmeans_kernel_compute")
def nearest_cluster(kernel):
    features, clusters, result = floats(6, 200), floats(5, 6), np.zeros(200, np.int32)
    kernel.run(features, clusters, result, 200, 5, 6, 0, 0, groups=4, threads=64)
    assert_array_equal(result, ((features.T[:, None] - clusters) ** 2).sum(axis=2).argmin(axis=1))


def sparse_matrix(rows):
    dense = floats(rows, rows) * (RANDOM.random((rows, rows)) < 0.6)
    starts = np.concatenate([[0], np.count_nonzero(dense, axis=1).cumsum()]).astype(np.int32)
    return dense, starts, dense.nonzero()[1].astype(np.int32), dense[dense != 0]


@in_mgpusim("shoc/spmv", "spmv_csr_scalar_kernel", ("spmv.hsaco", "kernels_gfx942.hsaco"))
def sparse_product(kernel):
    (dense, starts, columns, values), vector, result = sparse_matrix(150), floats(150), floats(150)
    kernel.run(values, vector, columns, starts, 150, result, groups=2, threads=128)
    assert_array_equal(result, dense @ vector)


@in_mgpusim("polybench/atax", "atax_kernel1")
@in_mgpusim("polybench/bicg", "bicgKernel1")
def matrix_times_vector(kernel):
    matrix, vector, result = floats(100, 60), floats(60), np.zeros(100, np.float32)
    kernel.run(matrix, vector, result, 100, 60, groups=2, threads=64)
    assert_array_equal(result, matrix @ vector)


@in_mgpusim("polybench/bicg", "bicgKernel2")
def vector_times_matrix(kernel):
    matrix, vector, result = floats(100, 60), floats(100), floats(60)
    kernel.run(matrix, vector, result, 100, 60, groups=1, threads=64)
    assert_array_equal(result, vector @ matrix)


@in_mgpusim("dnn/layer_benchmarks/relu", "ReLUForward")
def relu(kernel):
    values, result = floats(1000), floats(1000)
    kernel.run(1000, values, result, groups=16, threads=64)
    assert_array_equal(result, np.maximum(values, 0))


@in_mgpusim("shoc/fft", "fft1D_512", ("fft.hsaco", "kernels_gfx942.hsaco"))
def fourier_transform(kernel):
    values = floats(3, 1024).view(np.complex64)
    expected = np.fft.fft(values)
    block = [Local(2304)] if kernel.gpu.name == "gfx803" else []
    kernel.run(values, *block, groups=3, threads=64)
    assert_allclose(values, expected, atol=0.02)


@in_mgpusim("dnn/gputensor", "softmax_exp", ("operator.hsaco", "operator_gfx942.hsaco"))
def exponential(kernel):
    values, result = floats(200) * 1.7, floats(200)
    kernel.run(values, result, 200, groups=4, threads=64)
    assert_allclose(result, np.exp(values), rtol=1e-6)


@in_aiter("gfx942/topksoftmax/topksoftmax_4x128x4.co", "gfx950/topksoftmax/topksoftmax_4x128x4.co")
def top_k_softmax(kernel):
    scores = RANDOM.standard_normal((10, 128), np.float32)
    experts, weights = np.zeros((10, 4), np.int32), floats(10, 4)
    sizes = {"batch": 10, "expert": 128, "topk": 4, "out_stride": 16}
    kernel.run({"T": experts, "W": weights, "A": scores, **sizes}, groups=3, threads=256)
    softmax = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    assert_array_equal(experts, np.argsort(-scores)[:, :4])
    assert_allclose(weights, -np.sort(-softmax)[:, :4], rtol=1e-5)


def gemm_arguments(a, b, result, depth, stride_a, stride_result):
    sizes = {"Mdim": len(a), "Ndim": len(b), "Kdim": depth, "strideA0": stride_a, "strideB0": stride_a}
    return {"D": result, "A": a, "B": b, "alpha": np.float32(1), "strideC0": stride_result, **sizes}


@in_aiter(*(f"{gpu}/bf16gemm/bf16gemm_fp32bf16_tn_32x64_pf3_splitk.co" for gpu in ("gfx942", "gfx950")))
def bf16_gemm(kernel):
    a, b, result = floats(64, 512), floats(128, 512), np.zeros((64, 128), np.float32)
    arguments = gemm_arguments(a.astype(bfloat16), b.astype(bfloat16), result, 512, 1024, 512)
    kernel.run({**arguments, "strideD0": 512, "splitk": 1}, groups=(2, 2), threads=256)
    assert_array_equal(result, a @ b.T)


@in_aiter("gfx950/f4gemm/f4gemm_bf16_per1x32Fp4_noBpreShuffle_256x256.co")
def scaled_fp4_gemm(kernel):
    size, depth = 256, 512
    codes = RANDOM.integers(0, 16, (2, size, depth), np.uint8)
    exponents = RANDOM.integers(126, 129, (2, size, depth // 32), np.uint8)
    a, b = codes.view(float4_e2m1fn).astype(np.float64) * 2.0 ** (exponents - 127.0).repeat(32, axis=2)
    packed, result = codes[..., 0::2] | codes[..., 1::2] << 4, np.zeros((size, size), bfloat16)
    scales = [
        each.reshape(-1, 2, 16, depth // 256, 2, 4).transpose(0, 3, 5, 2, 4, 1).copy() for each in exponents
    ]
    arguments = gemm_arguments(*packed, result, depth, depth, size)
    arguments |= {"ScaleA": scales[0], "ScaleB": scales[1], "strideScaleA0": 16, "strideScaleB0": 16}
    kernel.run(arguments, threads=256)
    assert_allclose(result.astype(np.float64), a @ b.T, rtol=2**-7)


@in_aiter("gfx950/fmha_v3_fwd/fwd_hd128_bf16.co", "gfx942/fmha_v3_fwd/MI300/fwd_hd128_bf16_rtne.co")
def flash_attention(kernel):
    length, width = 256, 128
    q, k, v = RANDOM.standard_normal((3, length, width)).astype(bfloat16)
    result, row, whole = np.zeros_like(q), 2 * width, q.nbytes
    arguments = {"R": result, "Q": q, "K": k, "V": v, "scalar": np.float32(width**-0.5), "Ts": whole}
    arguments |= {"seq_len": length, "kv_seq_len": length, "gqa": 1, "q_head_num": 1}
    arguments |= {"qk_head_dim": width, "v_head_dim": width}
    for prefix in ("", "k_", "v_", "r_"):
        arguments |= {f"{prefix}Seqs": row, f"{prefix}Hs": whole, f"{prefix}Bs": whole}
    kernel.run(arguments, threads=512)
    weights = np.exp(q.astype(np.float64) @ k.astype(np.float64).T * width**-0.5)
    expected = weights / weights.sum(axis=1, keepdims=True) @ v.astype(np.float64)
    assert_allclose(result.astype(np.float64), expected, atol=0.01)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", metavar="NAME", nargs="*", help="only these checks")
    parser.add_argument("--mgpusim", type=Path, metavar="DIR")
    parser.add_argument("--aiter", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    failures = 0
    for root, checks in (arguments.mgpusim, MGPUSIM), (arguments.aiter, AITER):
        for file, name, check in checks if root else ():
            if arguments.names and check.__name__ not in arguments.names:
                continue
            start, verdict = time.process_time(), "right"
            try:
                check(wavesmith.load(root / file).kernels[name])
            except (AssertionError, wavesmith.WavesmithError) as error:
                verdict, failures = " ".join(str(error).split())[:400], failures + 1
            print(f"{check.__name__}, {file}: {verdict} ({time.process_time() - start:.1f} s)", flush=True)
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
