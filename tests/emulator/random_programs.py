"""Seeded random programs with no undefined behaviour, which run both on the host and as kernels."""

import random

import numpy as np

import wavesmith
from tests import kernels
from tests.kernels.building import run_on_host
from tests.kernels.case import Inputs, assert_same

THREADS, GROUPS, VARIABLES = 64, 2, 3
INTEGERS = ["u8", "i8", "u16", "i16", "u32", "i32", "u32", "i32", "u64", "i64"]
FLOATS = ["f16", "f32", "f32", "f64"]
PAIRS = ["i16x2", "f16x2", "f32x2"]
_INTEGER_FORMS = [
    *(f"{{a}} {operator} {{b}}" for operator in "+-*&|^"),
    *("{a} * {b} + {c}", "{a} + {b} + {c}", "({a} & {b}) | (~{a} & {c})", "~({a} ^ {b})", "-{a}"),
    *("({U}){a} << ({b} & {top})", "{a} >> ({b} & {top})", "(({U}){a} << {k}) + {b}", "{a} >> {k} & 0xff"),
    *("{a} / (({b} & {largest}) | 1)", "{a} % (({b} & {largest}) | 1)", "{a} / 7", "{a} % 10"),
    *("MIN({a}, {b})", "MAX({a}, {b})", "MIN(MAX({a}, {b}), {c})", "MAX(MAX({a}, {b}), {c})"),
    *("__builtin_rotateleft{bits}({a}, {b})", "__builtin_bitreverse{bits}({a})", "__builtin_bswap32({a})"),
    *("__builtin_popcountg(({U}){a})", "__builtin_clzg(({U}){a}, 99)", "__builtin_ctz({a} | 1 << 30)"),
    *(
        "({a} & 0xffffff) * ({b} & 0xffff)",
        "(i64)(i32){a} * (i32){b} >> 32",
        "(u64)(u32){a} * (u32){b} >> 32",
    ),
    *("({a} & 0xff00) | ({b} >> 16 & 0xff) | (u32){c} << 24", "{a} > {b} ? {a} - {b} : {b} - {a}"),
]
_WIDE_INTEGER_FORMS = ["__builtin_elementwise_add_sat({a}, {b})", "__builtin_elementwise_sub_sat({a}, {b})"]
_ARITHMETIC = [*(f"{{a}} {operator} {{b}}" for operator in "+-*"), "-{a}"]
_FLOAT_FORMS = [
    *(*_ARITHMETIC, *_ARITHMETIC, "{a} / {b}", "__builtin_elementwise_abs({a}) * {b}"),
    *(f"__builtin_elementwise_{name}({{a}})" for name in ("floor", "ceil", "trunc", "roundeven", "sqrt")),
    # Which zero `min` gives is not fixed, and adding one hides that.
    *("MIN({a} * 3, {b} * 3) + 0", "MAX({a} * 3, {b} * 3) + 0", "MIN(MAX({a} * 3, ({T})0), ({T})1) + 0"),
]
# The host has no fused multiply-add for halves.
_WIDE_FLOAT_FORMS = [
    *("__builtin_elementwise_fma({a}, {b}, {c})", "__builtin_elementwise_fma(-{a}, {b}, -({a} * {b}))"),
    "__builtin_ldexp{suffix}({a}, (i8){count})",
]
_PAIR_FORMS = [*_ARITHMETIC, "{a}.yx + {b}", "{a}.xx * {b}.yy", "{a} - {b}.yx"]


class Program:
    """A kernel that changes some variables of each type, which it reads from and writes to its arguments."""

    def __init__(self, seed, with_floats, with_halves=True):
        self.seed = seed
        self.name = f"random_{seed}"
        self._random = random.Random(seed)
        types = INTEGERS + (2 * FLOATS + PAIRS if with_floats else PAIRS[:1])
        self._weighted = [type for type in types if with_halves or not type.startswith("f16")]
        self.types = sorted(set(self._weighted))
        self._is_uniform = False
        parameters = ", ".join(
            f"GLOBAL {type} *{type}s, GLOBAL const {type} *restrict {type}k" for type in self.types
        )
        variables = [(type, number) for type in self.types for number in range(VARIABLES)]
        lines = [f"{type} {type}_{n} = {type}s[{VARIABLES} * i + {n}];" for type, n in variables]
        lines += [self._statement(2) for _ in range(14)]
        lines += [f"{type}s[{VARIABLES} * i + {n}] = {type}_{n};" for type, n in variables]
        self.source = f"KERNEL {self.name}({parameters}) {{\nu32 i = INDEX(x);\n" + "\n".join(lines) + "\n}\n"

    def _statement(self, depth):
        choose, luck = self._random.choice, self._random.random()
        if depth and luck < 0.3:
            body = " ".join(self._statement(depth - 1) for _ in range(2))
            if luck < 0.2:
                return f"if ({self._condition(1)}) {{ {body} }} else {{ {self._statement(depth - 1)} }}"
            return f"for (u32 n{depth} = {self._expression('u32', 1)} & 3; n{depth}; n{depth}--) {{ {body} }}"
        type = choose(self._weighted)
        return f"{type}_{choose(range(VARIABLES))} = {self._expression(type, 2)};"

    def _condition(self, depth):
        type = self._random.choice([type for type in self._weighted if type not in PAIRS])
        operator = self._random.choice(["<", "<=", "==", "!=", ">", ">="])
        return f"{self._expression(type, depth)} {operator} {self._expression(type, depth)}"

    def _leaf(self, type):
        choose, luck = self._random.choice, self._random.random()
        if luck < 0.15 and type not in PAIRS:
            numbers = [0.5, -1, 2, 4, 0.1, -3.75] if type in FLOATS else [0, 1, -1, 17, 64, -100, 0x12345678]
            return f"(({type}){choose(numbers)})"
        if luck < 0.3 or self._is_uniform:
            return f"{type}k[GROUP(x) + {choose(range(VARIABLES))}]"
        return f"{type}_{choose(range(VARIABLES))}"

    def _expression(self, type, depth):
        if not depth:
            return self._leaf(type)
        was_uniform, luck = self._is_uniform, self._random.random()
        self._is_uniform |= self._random.random() < 0.15  # for the scalar unit
        a, b, c = (self._expression(type, self._random.randrange(depth)) for _ in range(3))
        if luck < 0.1 and type not in PAIRS:
            text = f"{self._condition(depth - 1)} ? {a} : {b}"
        elif luck < 0.25 and type not in PAIRS:
            text = self._conversion(type, depth - 1)
        else:
            bits = int(type[1:].removesuffix("x2"))
            forms = _PAIR_FORMS if type in PAIRS else _FLOAT_FORMS if type in FLOATS else _INTEGER_FORMS
            if bits >= 32 and type not in PAIRS:
                forms = forms + (_WIDE_FLOAT_FORMS if type in FLOATS else _WIDE_INTEGER_FORMS)
            text = self._random.choice(forms).format(
                a=a,
                b=b,
                c=c,
                T=type,
                U=f"u{bits}",
                bits=bits,
                top=bits - 1,
                k=self._random.randrange(bits),
                largest=f"{(1 << bits - 1) - 1}",
                suffix="f" * (bits == 32),
                count=self._leaf("i8"),
            )
        self._is_uniform = was_uniform
        return f"(({type})({text}))"

    def _conversion(self, type, depth):
        # LLVM goes through a float on the way from these to a half, and so rounds twice.
        avoided = PAIRS + (["f64"] if type == "f16" else [])
        source = self._random.choice([each for each in self._weighted if each not in avoided])
        value = self._expression(source, depth)
        if source in FLOATS and type not in FLOATS:
            limit = 2.0 ** min(int(type[1:]) - 1, 15 if source == "f16" else 64)
            return f"{value} > {-limit * (type[0] == 'i')} && {value} < {limit} ? {value} : 0"
        return value

    def arguments(self):
        inputs, arrays = Inputs(self.seed), []
        for type in self.types:
            dtype = np.dtype(f"{type[0]}{int(type[1:].removesuffix('x2')) // 8}")
            for count in (THREADS * GROUPS * VARIABLES, 16):
                count *= 1 + (type in PAIRS)
                if dtype.kind == "f":
                    rare, usual = inputs.extreme(dtype.type, count), inputs.normal(dtype, count) * 8
                else:
                    rare, usual = inputs.between(dtype, count, -3, 4), inputs.bits(dtype, count)
                arrays.append(np.where(inputs.random.random(count) < 0.3, rare, usual))
        return arrays


def compare(programs, gpu, level="O2", wave64=False):
    """Asserts that each program gives the host's answer."""
    header = '#include "common.h"\n'
    source = header + "".join(program.source for program in programs)
    code = wavesmith.load(kernels.clang(source, [*kernels.clang_options(gpu, level, wave64=wave64), "-w"]))
    for program in programs:
        actual, expected = program.arguments(), program.arguments()
        code.kernels[program.name].run(*actual, groups=GROUPS, threads=THREADS)
        run_on_host(header + program.source, program.name, expected, GROUPS, THREADS)
        for type, ours, theirs in zip(program.types, actual[::2], expected[::2], strict=True):
            assert_same(ours, theirs, f"{type} of {program.name} on {gpu}")
