"""Seeded kernels with tangled control flow and no undefined behaviour, compiled by us and run on the host."""

import itertools
import random

import numpy as np

import wavesmith
from tests import kernels
from tests.emulator.random_programs import FLOATS, GROUPS, INTEGERS, PAIRS, THREADS, VARIABLES, Program
from tests.kernels.building import run_on_host
from tests.kernels.case import assert_same

HEADER = '#include "common.h"\n'
_DEPTH, _TYPES = 3, 3


class Kernel(Program):
    """The expressions are `Program`'s. Every loop has a bound, and barriers lie where all threads go."""

    def __init__(self, seed, with_halves=True):
        self.seed, self.name = seed, f"random_{seed}"
        self._random = random.Random(seed)
        others = {*INTEGERS, *FLOATS, *PAIRS} - {"u32"} - (set() if with_halves else {"f16", "f16x2"})
        self.types = ["u32", *self._random.sample(sorted(others), _TYPES - 1)]
        self._weighted = ["u32", *self.types]
        self._variables = [(type, number) for type in self.types for number in range(VARIABLES)]
        self._is_uniform = self._has_returned = False
        self._labels = itertools.count()
        parameters = (f"GLOBAL {type} *{type}s, GLOBAL const {type} *restrict {type}k" for type in self.types)
        lines = [
            f"KERNEL {self.name}({', '.join(parameters)}) {{",
            f"SHARED u32 shared[{THREADS}];",
            "u32 i = INDEX(x), me = THREAD(x), n1 = 0, n2 = 0, n3 = 0, own[6] = {1, 2, 3, i};",
            "shared[me] = i;",
            *(f"{type} {type}_{n} = {type}s[{VARIABLES} * i + {n}];" for type, n in self._variables),
            *(self._outermost() for _ in range(4)),
            "u32_0 += own[u32_1 % 6] + shared[me] + n1 + 3 * n2 + 5 * n3;",
            *map(self._store, self._variables),
        ]
        self.source = "\n".join([*lines, "}\n"])

    @staticmethod
    def _store(variable):
        return f"{variable[0]}s[{VARIABLES} * i + {variable[1]}] = {variable[0]}_{variable[1]};"

    def _outermost(self):
        if not self._has_returned and self._random.random() < 0.1:
            return f"BARRIER(); u32_2 += shared[{self._expression('u32', 1)} % {THREADS}]; BARRIER();"
        return self._control(_DEPTH, [])

    def _block(self, depth, exits):
        """`exits` are the statements that may leave it."""
        parts = []
        for _ in range(self._random.randint(1, 2)):
            luck = self._random.random()
            if depth and luck < 0.35:
                parts.append(self._control(depth, exits))
            elif luck < 0.55:
                parts.append(f"if ({self._test()}) {{ {self._simple()} {self._exit(exits)} }}")
            else:
                parts.append(self._simple())
        return "\n".join(parts)

    def _exit(self, exits):
        if exits and self._random.random() < 0.9:
            return self._random.choice(exits)
        self._has_returned = True
        return f"{self._store(self._random.choice(self._variables))} return;"

    def _maybe_uniform(self, make):
        self._is_uniform = self._random.random() < 0.3
        text, self._is_uniform = make(), False
        return text

    def _test(self):
        def bit():
            return f"{self._leaf('u32')} >> {self._random.randrange(3)} & 1"

        def one():
            return f"({self._maybe_uniform(self._random.choice([bit, lambda: self._condition(0)]))})"

        return (
            one()
            if self._random.random() < 0.7
            else f"{one()} {self._random.choice(['&&', '||', '^'])} {one()}"
        )

    def _control(self, depth, exits):
        form = self._random.choice(["if", "else", "for", "for", "do", "switch", "goto", "tangle"])
        counter, label = f"n{depth}", f"label{next(self._labels)}"
        count = f"({self._maybe_uniform(lambda: self._expression('u32', 1))} & 3)"

        def block(*more):
            return f"{{\n{self._block(depth - 1, [*exits, *more])}\n}}"

        if form in ("if", "else"):
            return f"if ({self._test()}) {block()}" + (f" else {block()}" if form == "else" else "")
        if form == "for":
            return f"for ({counter} = 0; {counter} < {count}; {counter}++) {block('break;', 'continue;')}"
        if form == "do":
            body = block("break;", "continue;")
            return f"{counter} = 0; do {body} while (++{counter} < 4 && ({self._test()}));"
        if form == "switch":
            cases = [f"case {each}" for each in self._random.sample(range(4), 2)] + ["default"]
            arms = (f"{case}: {block('break;')} {self._random.choice(['break;', ''])}" for case in cases)
            return f"switch ({count}) {{ {' '.join(arms)} }}"
        if form == "goto":
            return f"{block(f'goto {label};')} {block(f'goto {label};')} {label}:;"
        # A loop with two ways in.
        loop = f"do {{ {block()} {label}: {block()} }} while (++{counter} < {count});"
        return f"{counter} = 0; if ({self._test()}) goto {label}; {loop}"

    def _simple(self):
        luck, value = self._random.random(), self._expression("u32", 1)
        if luck < 0.1:
            return f"own[{self._leaf('u32')} % 6] = {value};"
        if luck < 0.2:
            return f"shared[me] += {value};"
        if luck < 0.25:
            return self._store(self._random.choice(self._variables))
        type, number = self._random.choice(self._variables)
        return f"{type}_{number} = {self._expression(type, self._random.randint(1, 2))};"

    def _leaf(self, type):
        """A counter is the same in all lanes within its loop, and differs after it."""
        if type == "u32" and (luck := self._random.random()) < 0.25:
            if luck < 0.15 or self._is_uniform:
                return f"n{self._random.randint(1, _DEPTH)}"
            return self._random.choice(["shared[me]", "own[u32_1 % 6]", "u32k[u32_2 & 15]"])
        return super()._leaf(type) if type in self.types else f"(({type}){self._leaf('u32')})"


class Batch:
    """Kernels that clang compiles together, because starting it takes longer than one of them."""

    def __init__(self, seeds, gpu, level="O2", wave64=False):
        self.kernels = [Kernel(seed, with_halves=not gpu.startswith("gfx7")) for seed in seeds]
        source = HEADER + "".join(kernel.source for kernel in self.kernels)
        self.ir = kernels.clang(source, [*kernels.clang_options(gpu, level, "ir", wave64), "-w"])
        names = [f"array{number}" for number in range(2 * _TYPES)]
        calls = "".join(
            f"if (seed == {each.seed}) {each.name}({', '.join(names)});\n" for each in self.kernels
        )
        self._host = f"{source}void chosen(u32 seed, void *{', void *'.join(names)}) {{\n{calls}}}\n"

    def compile(self, verify_each=True):
        return wavesmith.compile(self.ir, verify_each=verify_each)

    def compare(self, code, kernel):
        actual, expected = kernel.arguments(), kernel.arguments()
        code.kernels[kernel.name].run(*actual, groups=GROUPS, threads=THREADS)
        run_on_host(self._host, "chosen", [np.uint32(kernel.seed), *expected], GROUPS, THREADS)
        for type, ours, theirs in zip(kernel.types, actual[::2], expected[::2], strict=True):
            assert_same(ours, theirs, f"{type} of {kernel.name}")
        report = wavesmith.check(code.kernels[kernel.name], strict=True)
        assert not report, str(report)
