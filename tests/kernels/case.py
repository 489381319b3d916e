"""One kernel of the suite, with its launch and its right answer."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tests.kernels.building import run_on_host, source_of


class Inputs:
    """Seeded arrays."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def bits(self, dtype, count):
        return np.frombuffer(self.random.bytes(count * np.dtype(dtype).itemsize), dtype).copy()

    def between(self, dtype, shape, low, high):
        return self.random.integers(low, high, shape).astype(dtype)

    def normal(self, dtype, shape):
        return self.random.standard_normal(shape).astype(dtype)

    def extreme(self, dtype, count):
        """Floats of every size, a quarter of them zeros, infinities, NaNs and the ends of the range."""
        limits = np.finfo(dtype)
        ends = [0, 1, np.inf, np.nan, limits.max, limits.smallest_normal, limits.smallest_subnormal]
        special = self.random.choice(np.array(ends + [-end for end in ends], dtype), count)
        return np.where(self.random.random(count) < 0.25, special, self.bits(dtype, count))


def assert_same(actual, expected, what=""):
    """Bit for bit, except that any NaN equals any other."""
    if expected.dtype.kind == "f":
        actual, expected = (np.where(np.isnan(each), np.nan, each) for each in (actual, expected))
        np.testing.assert_array_equal(np.signbit(actual), np.signbit(expected), f"signs of {what}")
    np.testing.assert_array_equal(actual, expected, what)


@dataclass(frozen=True)
class Case:
    name: str
    make: Callable[[Inputs], list]
    groups: int | tuple[int, ...] = 3
    threads: int | tuple[int, ...] = 64
    # Gives the first argument from the others. Without it, the same source runs on the host.
    answer: Callable[..., np.ndarray] | None = None
    gpus: str = ".*"

    def runs_on(self, gpu):
        return re.fullmatch(self.gpus, gpu) is not None

    def arguments(self, seed=0):
        """Fresh arrays and NumPy scalars, in the kernel's order."""
        return self.make(Inputs([seed, zlib.crc32(self.name.encode())]))

    def expected(self, seed=0):
        """The arguments as a right run leaves them."""
        arguments = self.arguments(seed)
        if self.answer:
            arguments[0].flat = self.answer(*arguments[1:])
        else:
            run_on_host(source_of(self), self.name, arguments, self.groups, self.threads)
        return arguments

    def verify(self, arguments, seed=0):
        for position, pair in enumerate(zip(arguments, self.expected(seed), strict=True)):
            assert_same(*pair, f"argument {position} of {self.name}")

    def check(self, code):
        """Runs its kernel in a code object, and verifies the outcome."""
        arguments = self.arguments()
        code.kernels[self.name].run(*arguments, groups=self.groups, threads=self.threads)
        self.verify(arguments)
