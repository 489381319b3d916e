"""Arguments, grids, scheduling, errors and traces, as a caller meets them."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import wavesmith
from tests import kernels
from tests.emulator.snippets import kernel_of
from tests.references import ROOT
from wavesmith.emulator import Local, variable

SOURCE = """
#include "common.h"
typedef struct { u8 tag; GLOBAL u32 *values; f64 factor; } Job;
GLOBAL u32 launches = 40;
KERNEL by_value(Job job, __local u32 *first, __local u32 *second, u32 last) {
  first[THREAD(x)] = job.tag;
  second[THREAD(x)] = job.factor * THREAD(x);
  BARRIER();
  job.values[THREAD(x)] = first[last - THREAD(x)] + second[last - THREAD(x)];
  if (!THREAD(x)) launches++;
}
KERNEL add_by_swapping(GLOBAL u32 *total) {
  u32 seen = 0;
  while (!__atomic_compare_exchange_n(total, &seen, seen + 1, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}
KERNEL wait_for_last_group(GLOBAL volatile u32 *flag, u32 last) {
  if (GROUP(x) != last) while (!flag[0]) {}
  flag[0] = 1;
}
KERNEL wait_for_slow_group(GLOBAL volatile u32 *counts, u32 slow) {
  if (THREAD(x)) return;
  __atomic_fetch_add(counts, 1, __ATOMIC_RELAXED);
  if (GROUP(x) == slow) for (u32 i = 0; i < 1000; i++) counts[1] = i;
  while (counts[1] != 999) {}
}
typedef float float4 __attribute__((ext_vector_type(4)));
typedef u8 uchar3 __attribute__((ext_vector_type(3)));
KERNEL vectors(GLOBAL float *out, float4 a, uchar3 b) { *out = a.y + b.z; }
__attribute__((visibility("default"))) void elsewhere(void);
KERNEL calls_elsewhere(void) { elsewhere(); }
__attribute__((noinline)) u32 fibonacci(u32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
KERNEL recursion(GLOBAL u32 *out) { out[THREAD(x)] = fibonacci(THREAD(x)); }
"""


@pytest.fixture
def code():
    return wavesmith.load(kernels.clang(SOURCE, [*kernels.clang_options("gfx1100"), "-Wl,-z,undefs"]))


@pytest.fixture(scope="module")
def saxpy():
    return wavesmith.assemble(ROOT / "examples/saxpy.s").kernels["saxpy"]


def test_structures_local_pointers_and_variables(code):
    values = np.zeros(64, np.uint32)
    for _ in range(2):
        code.kernels["by_value"].run((np.uint8(3), values, np.float64(2)), Local(256), 256, 63, threads=64)
    assert_array_equal(values, 3 + 2 * np.arange(64)[::-1])
    assert variable(code, "launches", np.uint32).tolist() == [42]


def test_a_vector_s_elements_take_the_declared_type(code):
    out = np.zeros(1, np.float32)
    code.kernels["vectors"].run(out, (1, 2, 3, 4), [1, 2, 250], threads=1)
    assert out[0] == 252
    with pytest.raises(wavesmith.LaunchError, match="a vector of 3 numbers of the type uint8"):
        code.kernels["vectors"].run(out, np.ones(4), (1, 2, 2.5), threads=1)


def test_an_undefined_symbol_stops_the_kernel_that_uses_it(code):
    with pytest.raises(wavesmith.EmulationError, match=r"s_swappc_b64.* is undefined \(`elsewhere`\)"):
        code.kernels["calls_elsewhere"].run(threads=1)


def test_many_batches_and_a_partial_last_wave(saxpy):
    count = 300_001
    y, x = np.ones(count, np.float32), np.arange(count, dtype=np.float32)
    run = saxpy.run(y, x, 2, count, groups=-(-count // 64), threads=64)
    assert_array_equal(y, 2 * x + 1)
    assert (run.waves, run.instructions) == (4688, 4688 * 12)


def test_views_named_arguments_and_aliases(saxpy):
    table = np.ones((5, 2), np.float32)
    saxpy.run({"y": table[:, 1], "x": np.ones(5, np.float32), "a": 2.0, "n": 5}, threads=64)
    saxpy.run(table, table, 1.0, 10, threads=64)
    assert table.tolist() == [[2, 6]] * 5


def test_a_view_that_was_only_read_does_not_undo_writes(saxpy):
    values = np.ones(8, np.float32)
    saxpy.run(values, values[::2], 2.0, 4, threads=64)
    saxpy.run(values, values[:0], 2.0, 0, threads=64)
    assert values.tolist() == [3] * 4 + [1] * 4


def test_a_relocatable_object_is_linked_first():
    y = np.ones(3, np.float32)
    wavesmith.assemble(ROOT / "examples/saxpy.s", relocatable=True).kernels["saxpy"].run(
        y, y, 1.0, 3, threads=64
    )
    assert y.tolist() == [2, 2, 2]


def test_preloaded_arguments():
    source = '#include "common.h"\nKERNEL k(GLOBAL u32 *out, u32 value) { out[GROUP(x)] = value; }'
    options = [*kernels.clang_options("gfx942"), "-mllvm", "-amdgpu-kernarg-preload-count=2"]
    kernel, out = wavesmith.load(kernels.clang(source, options)).kernels["k"], np.zeros(2, np.uint32)
    assert kernel.descriptor["user_sgpr_kernarg_preload_length"]
    kernel.run(out, 9, groups=2, threads=1)
    assert out.tolist() == [9, 9]


def test_recursion_uses_the_stack(code):
    out = np.zeros(10, np.uint32)
    code.kernels["recursion"].run(out, threads=10, stack_size=512)
    assert out.tolist() == [0, 1, 1, 2, 3, 5, 8, 13, 21, 34]
    with pytest.raises(wavesmith.EmulationError, match="out of bounds of scratch"):
        code.kernels["recursion"].run(out, threads=10, stack_size=16)


def test_contention_does_not_take_quadratic_work(code):
    total = np.zeros(1, np.uint32)
    run = code.kernels["add_by_swapping"].run(total, groups=16, threads=256)
    assert total[0] == 4096
    assert run.instructions < 2 * 4096 * run.waves  # in lockstep, twice that


def test_a_spinning_wave_does_not_starve_the_one_it_waits_for(code):
    flag = np.zeros(1, np.uint32)
    code.kernels["wait_for_last_group"].run(flag, 2, groups=3, threads=32, cooperative=True)
    assert flag[0] == 1


FLOATS = np.zeros(64, np.float32)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((FLOATS, FLOATS, 1.0), {}, r"takes 4 arguments \(y, x, a, n\), not 3"),
        ((FLOATS, 3, 1.0, 1), {}, r"argument 1 \(x\) of saxpy is a buffer.* not the number 3"),
        (([1.0], FLOATS, 1.0, 1), {}, "needs a NumPy array, not a list"),
        ((FLOATS, FLOATS, FLOATS, 1), {}, r"is a value of 4 bytes \(float\), not an array"),
        ((FLOATS, FLOATS, 1.0, 1.5), {}, r"is an integer \(uint\), not 1.5"),
        ((FLOATS, FLOATS, 1.0, 1 << 32), {}, "cannot hold 4294967296"),
        ((FLOATS, FLOATS, 1e39, 1), {}, "cannot hold 1e"),
        ((FLOATS.astype(">f4"), FLOATS, 1.0, 1), {}, "which a GPU cannot read"),
        (({"z": 1},), {}, "no arguments named `z`"),
        ((FLOATS, FLOATS, 1.0, 1), {"threads": (8, 9)}, "allows 64 threads in a group, not 72"),
        ((FLOATS, FLOATS, 1.0, 1), {"groups": 0}, "`groups` is one to three whole numbers"),
        ((FLOATS, FLOATS, 1.0, 1), {"groups": 1.5}, "`groups` is one to three whole numbers"),
        ((FLOATS, FLOATS, 1.0, 1), {"groups": 1 << 26}, r"fewer than 2\*\*32 threads"),
        ((FLOATS, FLOATS, 1.0, 1), {"dynamic_lds": 1 << 17}, "gfx942 has 65,536"),
        ((FLOATS, FLOATS, 1.0, 1), {"stack_size": 1 << 33}, "the limit is 1 GiB"),
        ((FLOATS, FLOATS, 1.0, 1), {"groups": 1 << 25, "cooperative": True}, "the limit is 1 GiB"),
        ((FLOATS, FLOATS, 1.0, 1), {"groups": (1 << 13, 1 << 13), "threads": 1}, "counting the idle lanes"),
        ((np.zeros(1, [("a", ">f4")]), FLOATS, 1.0, 1), {}, "which a GPU cannot read"),
        ((FLOATS, FLOATS, 1.0, 1), {"trace": print, "trace_wave": 1}, "cannot trace wave 1"),
    ],
)
def test_bad_launches(saxpy, arguments, options, message):
    with pytest.raises(wavesmith.LaunchError, match=message):
        saxpy.run(*arguments, **{"threads": 64, **options})


def test_numpy_s_default_type_is_caught():
    kernel = wavesmith.load(kernels.build("gfx1100", kernels.CASES["saxpy"])).kernels["saxpy"]
    with pytest.raises(wavesmith.LaunchError, match=r"is a float\*, and the array is of float64"):
        kernel.run(np.zeros(64), FLOATS, 1.0, 64, threads=64)


def test_a_stray_access_names_its_place(saxpy):
    with pytest.raises(wavesmith.EmulationError) as caught:
        saxpy.run(np.zeros(200, np.float32), np.zeros(133, np.float32), 1.0, 200, groups=4, threads=64)
    error = caught.value
    assert (error.kernel, error.group, error.wave, error.lane) == ("saxpy", (2, 0, 0), 0, 5)
    assert error.instruction == "global_load_dword v2, v0, s[6:7]"
    assert "at offset 532 is out of bounds of argument 1 (x), which has 532 bytes" in error.message
    assert "global_load_dword v2" in error.location.text


def test_a_read_only_array_is_not_written(saxpy):
    with pytest.raises(wavesmith.EmulationError, match=r"argument 0 \(y\) is read-only"):
        saxpy.run(np.frombuffer(bytes(4), np.float32), FLOATS, 1.0, 1, threads=64)


SECOND_WAVE_SPINS = "v_cmp_lt_u32 vcc, 63, v0\nagain: s_cbranch_vccnz again\ns_barrier"


@pytest.mark.parametrize(
    ("gpu", "body", "message"),
    [
        (
            "gfx900",
            "s_mov_b64 exec, 8\nimage_load v1, v0, s[8:15] dmask:1",
            r"k\+0x4: `image_load .*not emulated.*lane 3",
        ),
        ("gfx900", "ds_read_b32 v1, v0 offset:4", "at offset 4 is out of bounds of LDS, which has 0 bytes"),
        ("gfx900", "v_mov_b32 v64, 0", "v64 is out of range: the kernel's descriptor allocates 64 VGPRs"),
        ("gfx900", "global_load_dword v1, v[2:3], off", "at 0xcdcdcdcdcdcdcdcd is out of bounds"),
        ("gfx900", "s_mov_b64 s[2:3], 0\ns_setpc_b64 s[2:3]", "the wave has left the code"),
        ("gfx900", ".long 0xffffffff", r"k\+0x0: 0xffffffff starts no instruction"),
        ("gfx1201", "v_s_exp_f32 s2, v0", "a scalar result from a vector source is not emulated"),
        ("gfx900", "s_trap 2", "the kernel trapped"),
        ("gfx900", SECOND_WAVE_SPINS, "budget of 500 .* a barrier that holds 1 .*wave 1"),
        ("gfx1201", "s_barrier_wait -1", "`s_barrier_wait 0xffff`: the barrier cannot complete"),
    ],
)
def test_what_stops_a_run(gpu, body, message):
    with pytest.raises(wavesmith.EmulationError, match=message):
        kernel_of(gpu, f"{body}\ns_endpgm").run(threads=128, max_steps=500)


def test_one_group_goes_ahead_to_find_an_endless_loop():
    kernel, steps = kernel_of("gfx900", "again: s_branch again"), []
    with pytest.raises(wavesmith.EmulationError, match="budget of 20,000"):
        kernel.run(groups=1000, threads=64, max_steps=20_000, trace=steps.append, trace_group=999)
    assert len(steps) < 5_000


def test_a_group_does_not_go_ahead_of_one_that_may_hold_a_lock(code):
    counts = np.zeros(2, np.uint32)
    code.kernels["wait_for_slow_group"].run(counts, 255, groups=256, threads=32, max_steps=400_000)
    assert counts[0] == 256


def test_a_barrier_does_not_wait_for_waves_that_have_ended():
    kernel = kernel_of("gfx900", "v_cmp_lt_u32 vcc, 63, v0\ns_cbranch_vccnz end\ns_barrier\nend: s_endpgm")
    assert kernel.run(threads=128).instructions == 7


def test_a_trace_follows_one_wave(saxpy):
    steps, y = [], np.ones(70, np.float32)
    saxpy.run(y, y.copy(), 2.0, 70, groups=2, threads=64, trace=steps.append, trace_group=1)
    assert [step.instruction for step in steps] == [instruction for _, instruction in saxpy.instructions()]
    assert_array_equal(steps[2].written["v0"], np.arange(64, 128))
    assert steps[4].written == {"vcc_lo": 63, "vcc_hi": 0, "exec_lo": 63, "exec_hi": 0}
    assert str(steps[5]).endswith("v0=[0x100..0x114/4 -*58]")
    assert str(steps[9]).endswith("v1=[0x40400000*6 -*58]")
    assert (y == 3).all()
