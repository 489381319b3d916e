"""Seeded kernels that chain the operations which hazards are about, for clang to put its spacing in."""

import random
import re

from tests import kernels

_PRELUDE = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" + "".join(
    f"typedef {kind} {kind[0]}{count} __attribute__((ext_vector_type({count})));\n"
    for kind in ("float", "int", "half", "short", "double")
    for count in (2, 4, 8, 16, 32)
)
_PRELUDE += """
typedef unsigned short ushort2 __attribute__((ext_vector_type(2)));
#define B(name) __builtin_amdgcn_##name
#define AS(type, x) __builtin_astype(x, type)
#define F(x) AS(float, x)
#define I(x) AS(int, x)
#define FENCE(order) __builtin_amdgcn_fence(order, "workgroup")
"""

# For the GPUs that have them. A and B are values that differ between lanes, U is one that does not, D is set.
_STATEMENTS = {
    ".*": [
        *("D = A * B + U", "D = A < B ? U : A", "D = A / (B | 1)", "D = I(F(A) / F(B))", "U = U * 3 + 1"),
        *("D = ((long)A * B + ((long)B << 7)) >> 29", "D = I(B(rcpf)(F(A)))", "D = I(B(sinf)(F(A)) * F(B))"),
        *("D = (int)(B(rsq)((double)A) / B)", "D = g[A]", "g[A] = B", "D = g[U] + A", "U = c[U]"),
        *(
            "((global i4 *)g)[A] = (i4)(A, B, U, 1)",
            "D = ((global i2 *)g)[A].y",
            "D = ((global short *)g)[A]",
        ),
        *(
            "D = l[A & 255]",
            "l[A & 255] = B",
            "D = p[A & 31]",
            "p[A & 31] = B",
            "D = *(A & 1 ? (int *)l : g)",
        ),
        *("D = __sync_fetch_and_add(g + A, B)", "D = __sync_fetch_and_or(l + (A & 255), B)"),
        *(
            "U = B(readfirstlane)(A)",
            "U = B(readlane)(A, U)",
            "U = B(uicmp)(A, B, 36)",
            "U = B(s_getreg)(2049)",
        ),
        *("B(s_setreg)(2049, B(readfirstlane)(A))", "D = B(ds_swizzle)(A, 31)"),
        "FENCE(__ATOMIC_RELEASE); B(s_barrier)(); FENCE(__ATOMIC_ACQUIRE)",
    ],
    "gfx(?![67]).*": [
        *("D = B(mov_dpp)(A, 0x111, 15, 15, 1) + B", "D = B(update_dpp)(B, A, 0x1b, 15, 3, 0)"),
        *("D = B(ds_bpermute)(A, B)", "D = I(AS(h2, A) * AS(h2, B).yx)", "D = (A & 0xffff) | (A + B) << 16"),
    ],
    "gfx(90[8a]|94|95|103).*": [
        "D = B(sdot4)(A, B, A, 0)",
        "D = B(udot2)(AS(ushort2, A), AS(ushort2, B), B, 0)",
    ],
    "gfx1...": ["D = B(permlane16)(A, B, U, 5, 0, 0)", "D = B(permlanex16)(A, A, 1, U, 0, 0)"],
    "gfx950": [
        "D = B(permlane32_swap)(A, B, 0, 0)[1]",
        "D = B(cvt_scalef32_pk_fp4_f32)(A, F(B), F(A), 2.0f, 1)",
    ],
    "gfx9[45].": ["D = B(cvt_pk_fp8_f32)(F(A), F(B), A, 1)", "D = B(cvt_sr_fp8_f32)(F(A), B, A, 1)"],
}
# The builtin, and the types of its factors and its result.
_PRODUCTS = {
    "gfx9(0[8a]|4.|5.)": "mfma_f32_4x4x1f32 float f4, mfma_f32_16x16x1f32 float f16,"
    "mfma_f32_16x16x4f32 float f4,"
    "mfma_f32_32x32x2f32 float f16, mfma_f32_4x4x4f16 h4 f4, mfma_f32_16x16x4f16 h4 f16,"
    "mfma_f32_16x16x16f16 h4 f4, mfma_f32_32x32x8f16 h4 f16, mfma_f32_32x32x4f16 h4 f32,"
    "mfma_i32_4x4x4i8 int i4, mfma_i32_16x16x4i8 int i16",
    "gfx90[8a]": "mfma_i32_16x16x16i8 int i4, mfma_f32_32x32x4bf16 s2 f16",
    "gfx9(0a|4.|5.)": "mfma_f64_16x16x4f64 double d4, mfma_f64_4x4x4f64 double double,"
    "mfma_f32_16x16x16bf16_1k s4 f4",
    "gfx9[45].": "mfma_i32_16x16x32_i8 long i4, mfma_f32_32x32x16_fp8_fp8 long f16",
    "gfx942": "mfma_f32_16x16x8_xf32 f2 f4, mfma_f32_32x32x4_xf32 f2 f16",
    "gfx950": "mfma_f32_16x16x32_f16 h8 f4, mfma_f32_32x32x16_f16 h8 f16, mfma_i32_16x16x64_i8 i4 i4",
    "gfx11..": "wmma_f32_16x16x16_f16_w32 h16 f8",
    "gfx120.": "wmma_f32_16x16x16_f16_w32_gfx12 h8 f8",
}


def _for(gpu, table):
    return [value for pattern, value in table.items() if re.fullmatch(pattern, gpu)]


def _product(gpu, chance):
    name, factor, result = chance.choice(",".join(_for(gpu, _PRODUCTS)).split(",")).split()
    sums = f"sum_{result}"
    first = f"*({factor} *)&{sums}" if chance.random() < 0.3 and result != "double" else f"({factor})A"
    options = ", 0, 0, 0" if name.startswith("mfma") else ""
    use = chance.choice(["", "", f"D = *(int *)&{sums} + B", f"((global {result} *)g)[B] = {sums}"])
    return f"{sums} = B({name})({first}, ({factor})B, {sums}{options}); {use}"


def _block(gpu, chance, length, depth):
    statements = [each for some in _for(gpu, _STATEMENTS) for each in some]
    for _ in range(length):
        draw = chance.random()
        if draw < 0.1 and depth:
            head = chance.choice(
                ["if (A > B)", "if (U & 1)", "for (int i = 0; i < U; i++)", "for (int i = A; i < B; i++)"]
            )
            yield f"{head} {{"
            yield from _block(gpu, chance, 4, depth - 1)
            yield "}"
        else:
            yield (
                _product(gpu, chance) if draw < 0.3 and _for(gpu, _PRODUCTS) else chance.choice(statements)
            ) + ";"


def source(gpu, seed):
    chance = random.Random(seed)
    body = "\n".join(_block(gpu, chance, 24, 2))
    body = re.sub(r"\b[ABD]\b(?!\()", lambda _: f"x{chance.randrange(3)}", body)
    sums = sorted(set(re.findall(r"sum_(\w+)", body)))
    return f"""
kernel void random_{seed}(global int *g, constant int *c, int U) {{
  local int l[256];
  int p[32], x0 = B(workitem_id_x)(), x1 = g[x0], x2 = g[x1];
  {"".join(f"{each} sum_{each} = ((global {each} *)g)[x0];" for each in sums)}
  {body}
  {"".join(f"((global {each} *)g)[x1] = sum_{each};" for each in sums)}
  g[x0] = x1 + x2 + U;
}}"""


def assembly(gpu, seeds, level="O2"):
    text = _PRELUDE + "".join(source(gpu.partition(":")[0], seed) for seed in seeds)
    return kernels.clang(text, [*kernels.clang_options(gpu, level, "assembly"), "-w"]).read_text()
