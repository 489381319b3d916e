"""Matrix products against NumPy. Each case states its layout as the manual's tables give it."""

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from tests.emulator.snippets import run

RANDOM = np.random.default_rng(0)


def registers(first, lanes):
    """`lanes` has a row of elements for each lane."""
    dwords = np.ascontiguousarray(lanes).view(np.uint32)
    return {f"v{first + number}": column.copy() for number, column in enumerate(dwords.T)}


def gathered(result, first, count, dtype):
    return np.stack([result[f"v{first + number}"] for number in range(count)], axis=1).view(dtype)


def small(dtype, *shape):
    return RANDOM.integers(-3, 4, shape).astype(dtype)


def by_runs(matrix, groups):
    """A row in each lane, with the depth cut into one run for each group of lanes."""
    return np.concatenate(np.split(matrix, groups, axis=1))


def test_mfma_blocks_and_broadcasts():
    a, b = small("f4", 2, 32), small("f4", 2, 32)
    text = "v_mfma_f32_32x32x1_2b_f32 v[0:31], v32, v33, 1.0 cbsz:1 abid:1 blgp:1"
    result = gathered(run("gfx942", text, v32=a.ravel(), v33=b.ravel()), 0, 32, "f4")
    block, i, j = np.indices((2, 32, 32))
    assert_array_equal(
        result[j + 32 * (i // 4 % 2), 16 * block + 4 * (i // 8) + i % 4], a[1, i] * b[0, j] + 1
    )


def test_mfma_of_doubles_negates():
    a, b = small("f8", 16, 4), small("f8", 16, 4)
    text = "v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[10:11], 2.0 neg:[1,0,1]"
    result = gathered(run("gfx942", text, v8=a.T.ravel(), v10=b.T.ravel()), 0, 8, "f8")
    i, j = np.indices((16, 16))
    assert_array_equal(result[j + 16 * (i % 4), i // 4], -a @ b.T - 2)


def four_rows_in_a_lane(result):
    i, j = np.indices((16, 16))
    return result[j + 16 * (i // 4), i % 4]


def test_sparse_mfma():
    values, b, chosen = small("f2", 16, 16), small("f2", 16, 32), np.array([0, 3, 1, 2])
    a = np.zeros((16, 32))
    a[:, np.arange(16) // 2 * 4 + np.tile(chosen, 4)] = values
    inputs = registers(4, by_runs(values, 4)) | registers(8, by_runs(b, 4)) | {"v12": 0b10_01_11_00 << 8}
    result = run("gfx942", "v_smfmac_f32_16x16x32_f16 v[0:3], v[4:5], v[8:11], v12 abid:1", **inputs)
    assert_array_equal(four_rows_in_a_lane(gathered(result, 0, 4, "f4")), a @ b.T)


def test_scaled_mfma_of_two_formats():
    a, b = small(ml_dtypes.float8_e4m3fn, 16, 128), small(ml_dtypes.float4_e2m1fn, 16, 128)
    exponents = RANDOM.integers(125, 130, (16, 4), np.uint32)
    nibbles = b.view(np.uint8)[:, 0::2] | b.view(np.uint8)[:, 1::2] << 4
    inputs = registers(4, by_runs(a[:, :64], 4)) | registers(8, by_runs(a[:, 64:], 4))
    inputs |= registers(12, by_runs(nibbles, 4)) | {"v16": exponents.T.ravel() << 8, "v17": 127}
    text = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[4:11], v[12:15], 0, v16, v17"
    text += " op_sel:[1,0,0] op_sel_hi:[0,0,0] blgp:4"
    expected = (a.astype("f8") * 2.0 ** (exponents - 127.0).repeat(32, axis=1)) @ b.astype("f8").T
    assert_array_equal(four_rows_in_a_lane(gathered(run("gfx950", text, **inputs), 0, 4, "f4")), expected)


@pytest.mark.parametrize("lanes", [32, 64])
def test_wmma_into_the_upper_halves(lanes):
    a, b, count = small("f2", 16, 16), small("f2", 16, 16), 256 // lanes
    inputs = (
        registers(8, np.tile(a, (lanes // 16, 1)))
        | registers(16, np.tile(b, (lanes // 16, 1)))
        | {"v0": 0x3C00_0007}
    )
    text = f"v_wmma_f16_16x16x16_f16 v[0:{count - 1}], v[8:15], v[16:23], v[0:{count - 1}] op_sel:[0,0,1]"
    result = gathered(run("gfx1100", text, wave64=lanes == 64, **inputs), 0, count, "f2")
    i, j = np.indices((16, 16))
    register = i // (lanes // 16)
    assert_array_equal(result[j + 16 * (i % (lanes // 16)), 2 * register + 1], a @ b.T + (register == 0))
    assert (result.view(np.uint16)[:, 0] == 7).all()


def test_wmma_of_integers_takes_signs_and_saturates():
    a, b = small("i1", 16, 16), small("i1", 16, 16).view(np.uint8)
    inputs = (
        registers(8, by_runs(a, 2)) | registers(10, by_runs(b, 2)) | {f"v{n}": 2**31 - 9 for n in range(8)}
    )
    result = run(
        "gfx1201", "v_wmma_i32_16x16x16_iu8 v[0:7], v[8:9], v[10:11], v[0:7] neg_lo:[1,0,0] clamp", **inputs
    )
    i, j = np.indices((16, 16))
    expected = np.minimum(a.astype("i8") @ b.T + 2**31 - 9, 2**31 - 1)
    assert_array_equal(gathered(result, 0, 8, "i4")[j + 16 * (i // 8), i % 8], expected)
