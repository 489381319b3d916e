"""A few lines of LLVM IR as a kernel, and as a function for the host, so that clang's x86 code is the judge.

A snippet computes `%r` from `%a`, `%b` and `%c`. In its lines `T` is their type, `R` the result's, and `;`
ends a line. The kernel does it for each row of edge values: one row in each lane, or one in each work-group
if the values are to be uniform.
"""

import ctypes
import functools
import itertools
import re
from dataclasses import dataclass

import numpy as np

import wavesmith
from tests import kernels
from tests.kernels.case import Inputs, assert_same

ROWS, UNIFORM_ROWS, STRIDE = 1024, 24, 32
FLOATS = {"half": np.float16, "float": np.float32, "double": np.float64}
_EDGES = [0.0, 1.0, 0.5, 2.5, 3.0, 0.3, 1e-7, 255.0, 65504.0, 2.0**31, 1e30, np.inf]


def _shape(type):
    found = re.fullmatch(r"<(\d+) x (\w+)>", type)
    return (int(found[1]), found[2]) if found else (1, type)


def _bits(element):
    return 8 * np.dtype(FLOATS[element]).itemsize if element in FLOATS else int(element[1:])


def _edge_values(element, random):
    if element in FLOATS:
        limits = np.finfo(FLOATS[element])
        with np.errstate(over="ignore"):
            sizes = np.array(
                [*_EDGES, limits.max, limits.smallest_normal, limits.smallest_subnormal], limits.dtype
            )
        values = np.concatenate(
            [sizes, -sizes, [np.nan], Inputs(1).normal(limits.dtype, 12) * 100], dtype=limits.dtype
        )
        return values.view(f"u{limits.dtype.itemsize}").tolist()
    bits = _bits(element)
    near = [(1 << at) + step for at in (0, 3, 8, 16, 24, 32, bits // 2, bits - 1) for step in (-1, 0, 1)]
    scattered = [int.from_bytes(random.bytes(16)) >> int(random.integers(128 - bits, 128)) for _ in range(16)]
    return [number % (1 << bits) for each in near + scattered for number in (each, -each)]


@functools.cache
def inputs(type):
    """Three columns of bytes. Equal values, and both zeros, meet in the first rows."""
    count, element = _shape(type)
    random = np.random.default_rng(0)
    values, bits = _edge_values(element, random), _bits(element)
    picks = random.integers(0, len(values), (3, ROWS, count))
    picks[1, 4:200:4] = picks[0, 4:200:4]
    if element in FLOATS:
        picks[:2, :4, 0] = np.array([*itertools.product((0, len(_EDGES) + 3), repeat=2)]).T
    rows = (
        sum(values[at] << bits * lane for lane, at in enumerate(row))
        for column in picks.tolist()
        for row in column
    )
    return (
        np.frombuffer(b"".join(row.to_bytes(STRIDE, "little") for row in rows), np.uint8)
        .reshape(3, -1)
        .copy()
    )


@dataclass(frozen=True)
class Snippet:
    type: str
    lines: str
    result: str = ""

    def expanded(self):
        typed = re.sub(r"\bT\b", self.type, self.lines)
        return re.sub(r"\bR\b", self.result or self.type, typed).replace("; ", "\n")

    def _body(self, space):
        result, lines = self.result or self.type, self.expanded()
        loads = "".join(
            f"%at.{name} = getelementptr [{STRIDE} x i8], ptr {space} %in.{name}, i32 %row\n"
            f"%{name} = load {self.type}, ptr {space} %at.{name}, align 16\n"
            for name in "abc"
        )
        place = f"%at.r = getelementptr [{STRIDE} x i8], ptr {space} %out, i32 %row"
        return f"{loads}{lines}\n{place}\nstore {result} %r, ptr {space} %at.r, align 16\nret void\n}}\n"

    def kernel(self, name="snippet", is_uniform=False, attributes=""):
        parameters = ", ".join(
            f"ptr addrspace(1) noalias %{each}" for each in ("out", "in.a", "in.b", "in.c")
        )
        row = f"%row = call i32 @llvm.amdgcn.{'workgroup' if is_uniform else 'workitem'}.id.x()"
        return (
            f"define amdgpu_kernel void @{name}({parameters}) "
            f"{attributes} {{\nentry:\n{row}\n{self._body('addrspace(1)')}"
        )

    def function(self, name):
        return (
            f"define void @{name}(ptr %out, ptr %in.a, ptr %in.b, "
            f"ptr %in.c, i32 %row) {{\nentry:\n{self._body('')}"
        )

    def values(self, data):
        """The results in a buffer, without the bytes between them."""
        count, element = _shape(self.result or self.type)
        rows = data.reshape(-1, STRIDE)[:, : (count * _bits(element) + 7) // 8].copy()
        if spare := -count * _bits(element) % 8:
            rows[:, -1] &= 0xFF >> spare
        return rows.view(FLOATS[element]) if element in FLOATS else rows

    def run(self, kernel, is_uniform=False):
        out = np.zeros(ROWS * STRIDE, np.uint8)
        launch = {"groups": UNIFORM_ROWS, "threads": 1} if is_uniform else {"groups": 1, "threads": ROWS}
        kernel.run(out, *inputs(self.type).copy(), **launch)
        return self.values(out)[: UNIFORM_ROWS if is_uniform else ROWS]

    def compile(self, gpu, attributes="", **options):
        return wavesmith.compile(
            self.kernel(attributes=attributes), gpu, verify_each=True, **options
        ).kernels["snippet"]


def host_answers(snippets):
    source = "".join(snippet.function(f"snippet{number}") for number, snippet in enumerate(snippets))
    options = ["-x", "ir", "-O0", "-fPIC", "-shared", "-Wno-override-module", "-lm"]
    library = ctypes.CDLL(str(kernels.clang(source, options)))
    answers = []
    for number, snippet in enumerate(snippets):
        out, columns = np.zeros(ROWS * STRIDE, np.uint8), inputs(snippet.type)
        pointers = [ctypes.c_void_p(each.ctypes.data) for each in (out, *columns)]
        function = library[f"snippet{number}"]
        for row in range(ROWS):
            function(*pointers, row)
        answers.append(snippet.values(out))
    return answers


def assert_gives(snippet, kernel, expected, is_uniform=False):
    actual = snippet.run(kernel, is_uniform)
    assert_same(actual, expected[: len(actual)], f"{snippet} on {kernel.gpu.name}, uniform: {is_uniform}")
