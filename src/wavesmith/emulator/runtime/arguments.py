"""Lays out the caller's arguments as the kernel expects them, and checks them against its metadata."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from wavesmith.diagnostics import LaunchError, did_you_mean
from wavesmith.emulator.state.memory import MOST_BUFFERS, Memory
from wavesmith.integers import align_up

if TYPE_CHECKING:
    from wavesmith.emulator.numerics.formats import Array
    from wavesmith.objects.kernels import Argument, KernelEntry

_FLOAT_NAMES = re.compile(r"(float|double|half|_Float16|f16|f32|f64)(_t)?")
_INTEGER_NAMES = re.compile(
    r"(unsigned ?|signed |u)?(char|short|int|long|long long)?|bool|u?int\d+_t|size_t|[iu]\d+"
)
_SCALARS = {name: np.dtype(code) for name, code in (("half", "f2"), ("float", "f4"), ("double", "f8"))} | {
    prefix + name: np.dtype(f"{prefix or 'i'}{size}")
    for prefix in ("", "u")
    for name, size in (("char", 1), ("short", 2), ("int", 4), ("long", 8))
}
_VECTOR_NAMES = re.compile(f"({'|'.join(_SCALARS)})(2|3|4|8|16)")
_LARGEST_SEGMENT = 1 << 20
# Room for the queue, the packet and the like.
_OWN_BUFFERS = 8


@dataclass(frozen=True)
class Local:
    """For an OpenCL `__local` pointer: how many bytes of LDS it points to."""

    size: int


class Arguments:
    """`segment` is the kernel's argument segment, and `lds_size` the LDS with what the arguments add."""

    def __init__(self, kernel: KernelEntry, values: Sequence[Any], memory: Memory, lds_size: int) -> None:
        self.lds_size = lds_size
        self._kernel = kernel
        self._memory = memory
        self._copies: list[tuple[Array, Array, Array]] = []
        self._addresses: dict[int, int] = {}
        declared = [each for each in kernel.arguments if not each.is_hidden]
        stated = kernel.metadata.get(".kernarg_segment_size")
        size = max(
            kernel.descriptor["kernarg_size"],
            stated if isinstance(stated, int) else 0,
            *(each.offset + each.size for each in kernel.arguments),
        )
        if size > _LARGEST_SEGMENT:
            raise LaunchError(
                f"{kernel.name} declares {size:,} bytes of arguments; the limit is {_LARGEST_SEGMENT:,}"
            )
        self.segment = bytearray(size)
        if len(values) == 1 and isinstance(values[0], Mapping):
            self._put_named(declared, values[0])
        elif not kernel.arguments and not (kernel.metadata and size == 0):
            self._put(0, self._undeclared(values, size))
        elif len(values) != len(declared):
            listed = ", ".join(each.name or each.type_name or each.kind for each in declared)
            raise LaunchError(f"{kernel.name} takes {len(declared)} arguments ({listed}), not {len(values)}")
        else:
            for position, (argument, value) in enumerate(zip(declared, values, strict=True)):
                label = f"argument {position}" + (f" ({argument.name})" if argument.name else "")
                self._put(argument.offset, self._declared(argument, value, label))

    def _put_named(self, declared: list[Argument], values: Mapping[str, Any]) -> None:
        """Hand-written kernels declare their padding as arguments, so those not named are zero."""
        names = [each.name for each in declared if each.name]
        for name, value in values.items():
            if names.count(name) != 1:
                problem = f"has {names.count(name) or 'no'} arguments named `{name}`"
                raise LaunchError(
                    f"{self._kernel.name} {problem}{did_you_mean(str(name), set(names) - {name})}"
                )
            position, argument = next((i, each) for i, each in enumerate(declared) if each.name == name)
            self._put(argument.offset, self._declared(argument, value, f"argument {position} ({name})"))

    def fill_hidden(self, values: dict[str, int]) -> None:
        """`values` is by kind, without `hidden_`. Other kinds stay zero."""
        for argument in self._kernel.arguments:
            if argument.is_hidden:
                value = values.get(argument.kind.removeprefix("hidden_"), 0)
                self._put(
                    argument.offset, (value % (1 << 8 * argument.size)).to_bytes(argument.size, "little")
                )

    def write_back(self) -> None:
        """Only what the kernel changed, since a view may overlap another argument."""
        for array, copy, original in self._copies:
            raw = f"V{array.itemsize}"
            np.copyto(array, copy, where=copy.view(raw) != original.view(raw))

    def _put(self, offset: int, data: bytes) -> None:
        self.segment[offset : offset + len(data)] = data

    def _refusal(self, label: str, problem: str) -> LaunchError:
        return LaunchError(f"{label} of {self._kernel.name} {problem}")

    def _undeclared(self, values: Sequence[Any], size: int) -> bytes:
        data, _ = self._members(values, [f"argument {position}" for position in range(len(values))])
        if size and len(data) > align_up(size, 16):
            raise LaunchError(
                f"{self._kernel.name} takes {size} bytes of arguments, and those given are {len(data)}"
            )
        return data

    def _declared(self, argument: Argument, value: Any, label: str) -> bytes:
        if argument.kind == "global_buffer":
            if value is not None and not _is_buffer(value):
                raise self._refusal(label, f"is a buffer, so it needs a NumPy array, not {_describe(value)}")
            if value is not None:
                self._check_elements(argument, value.dtype, label)
            return self._natural(value, label)[0]
        if argument.kind == "dynamic_shared_pointer":
            size = value.size if isinstance(value, Local) else value
            if not isinstance(size, int | np.integer) or size < 0:
                raise self._refusal(
                    label, f"points to LDS, so it needs a size in bytes, not {_describe(value)}"
                )
            alignment = argument.metadata.get(".pointee_align")
            return self._local(int(size), alignment if isinstance(alignment, int) and alignment > 0 else 16)
        if argument.kind != "by_value":
            raise self._refusal(label, f"is of the kind `{argument.kind}`, which is not emulated")
        return self._by_value(argument, value, label)

    def _check_elements(self, argument: Argument, dtype: np.dtype[Any], label: str) -> None:
        """An array may hold raw bits. But NumPy's default types, or another size of float, are a slip."""
        pointee = _SCALARS.get(str(argument.type_name).rstrip("* 0123456789"))
        if pointee is None or pointee.itemsize in (1, dtype.itemsize):
            return
        if dtype in (np.float64, np.int64) or dtype.kind == pointee.kind == "f":
            advice = f"convert it with `astype(np.{pointee})`, or `view` it if its bits are meant"
            raise self._refusal(label, f"is a {argument.type_name}, and the array is of {dtype}: {advice}")

    def _by_value(self, argument: Argument, value: Any, label: str) -> bytes:
        # The older `.value_type` says `i32` for anything in hand-written metadata, so believe only a float.
        older = str(argument.metadata.get(".value_type"))
        name = str(argument.type_name or (older if _FLOAT_NAMES.fullmatch(older) else ""))
        if (vector := _VECTOR_NAMES.fullmatch(name)) and isinstance(value, tuple | list | np.ndarray):
            return self._vector(value, _SCALARS[vector[1]], int(vector[2]), argument.size, label)
        kind = "f" if _FLOAT_NAMES.fullmatch(name) else "i" if name and _INTEGER_NAMES.fullmatch(name) else ""
        wanted = f"{argument.size} bytes" + (f" ({name})" if name else "")
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value[()]
        if isinstance(value, np.integer | np.floating) and (kind or value.itemsize != argument.size):
            value = value.item()
        if isinstance(value, float) and kind == "i":
            raise self._refusal(label, f"is an integer ({name}), not {value}")
        if isinstance(value, int | float):
            if isinstance(value, float) or kind == "f":
                if argument.size not in (2, 4, 8):
                    raise self._refusal(label, f"has {wanted}, which no float has")
                return self._float(value, argument.size, label)
            return self._integer(value, argument.size, label)
        if isinstance(value, np.ndarray) and (kind or (value.nbytes != argument.size and argument.size != 8)):
            raise self._refusal(label, f"is a value of {wanted}, not {_describe(value)}")
        self._require_readable(value, label)
        # HIP marks a pointer that it cannot prove to be global as a plain value.
        is_contents = isinstance(value, np.ndarray) and argument.size != 8
        data = value.tobytes() if is_contents else self._natural(value, label)[0]
        if len(data) != argument.size:
            raise self._refusal(label, f"has {wanted}, and the value given has {len(data)}")
        return data

    def _vector(self, value: Any, element: np.dtype[Any], count: int, size: int, label: str) -> bytes:
        """A vector of three has room for four, and may be given with either."""
        numbers = np.asarray(value, object).reshape(-1).tolist()
        kinds = (int, np.integer, *(float, np.floating) * (element.kind == "f"))
        if len(numbers) not in (count, size // element.itemsize) or not all(
            isinstance(each, kinds) for each in numbers
        ):
            raise self._refusal(label, f"is a vector of {count} numbers of the type {element}, not {value!r}")
        if element.kind == "f":
            data = [self._float(float(each), element.itemsize, label) for each in numbers]
        else:
            data = [self._integer(int(each), element.itemsize, label) for each in numbers]
        return b"".join(data)[:size].ljust(size, b"\0")

    def _natural(self, value: Any, label: str) -> tuple[bytes, int]:
        """The bytes and alignment that C gives the value, going by its own type alone."""
        self._require_readable(value, label)
        if value is None or _is_buffer(value):
            return (0 if value is None else self._buffer(value, label)).to_bytes(8, "little"), 8
        if isinstance(value, Local):
            return self._local(value.size, 16), 4
        if isinstance(value, np.generic | np.ndarray):
            return value.tobytes(), value.dtype.alignment
        if isinstance(value, int):
            return self._integer(value, 4, label), 4
        if isinstance(value, float):
            return self._float(value, 4, label), 4
        if isinstance(value, bytes | bytearray):
            return bytes(value), 1
        if isinstance(value, tuple):
            data, alignment = self._members(value, [f"member {i} of {label}" for i in range(len(value))])
            return data.ljust(align_up(len(data), alignment), b"\0"), alignment
        raise self._refusal(
            label, f"must be a NumPy array, a number, a tuple or bytes, not {_describe(value)}"
        )

    def _require_readable(self, value: Any, label: str) -> None:
        dtype = getattr(value, "dtype", None)
        if isinstance(dtype, np.dtype) and (dtype.hasobject or not dtype.isnative or not dtype.itemsize):
            raise self._refusal(label, f"has the type {dtype}, which a GPU cannot read")

    def _members(self, values: Sequence[Any], labels: list[str]) -> tuple[bytes, int]:
        data, strictest = b"", 1
        for value, label in zip(values, labels, strict=True):
            member, alignment = self._natural(value, label)
            data = data.ljust(align_up(len(data), alignment), b"\0") + member
            strictest = max(strictest, alignment)
        return data, strictest

    def _integer(self, value: int, size: int, label: str) -> bytes:
        if not -(1 << 8 * size) <= 2 * value < 2 << 8 * size:
            raise self._refusal(label, f"has {size} bytes, which cannot hold {value}")
        return value.to_bytes(size, "little", signed=value < 0)

    def _float(self, value: float, size: int, label: str) -> bytes:
        if float(np.finfo(f"f{size}").max) * (1 + 2.0**-26) < abs(value) < np.inf:
            raise self._refusal(label, f"is a float of {size} bytes, which cannot hold {value}")
        return np.array(value, f"<f{size}").tobytes()

    def _local(self, size: int, alignment: int) -> bytes:
        start = align_up(self.lds_size, alignment)
        self.lds_size = start + size
        return (start & 0xFFFFFFFF).to_bytes(4, "little")

    def _buffer(self, array: Array, label: str) -> int:
        if len(self._addresses) >= MOST_BUFFERS - _OWN_BUFFERS:
            raise self._refusal(label, f"is one buffer too many: the limit is {len(self._addresses)}")
        if id(array) not in self._addresses:
            dense = np.asarray(array, order="C")
            if not array.flags.c_contiguous:
                dense.flags.writeable = array.flags.writeable
                if array.flags.writeable:
                    self._copies.append((array, dense, dense.copy()))
            self._addresses[id(array)] = self._memory.map(label, dense.reshape(-1).view(np.uint8))
        return self._addresses[id(array)]


def _is_buffer(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim > 0


def _describe(value: Any) -> str:
    if _is_buffer(value):
        return f"an array of {value.nbytes:,} bytes"
    return (
        f"the number {value}" if isinstance(value, int | float | np.number) else f"a {type(value).__name__}"
    )
