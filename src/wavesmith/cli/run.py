"""`wavesmith run`."""

from __future__ import annotations

import argparse
import contextlib
import dataclasses
import functools
import io
import os
import re
import sys
import warnings
from typing import Any

import numpy as np

from wavesmith import api, emulator
from wavesmith.diagnostics import LaunchError, counted
from wavesmith.files import read_input, replacing
from wavesmith.objects.containers import Container, is_container

_TYPED = re.compile(r"([iuf])(8|16|32|64):(.*)")
_NAMED = re.compile(r"(\w+)=(.+)")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a code object, bundle, host library or source; - is standard input")
    add("kernel", metavar="KERNEL", help="its symbol, its demangled name or a glob")
    add(
        "values",
        metavar="ARG",
        nargs="*",
        type=_argument,
        help="a .npy file, a number, a number with a type (u64:5, f64:0.1), local:BYTES or null; or NAME=ARG",
    )
    add("--groups", metavar="X[,Y,Z]", type=_numbers, default=(1,), help="work-groups; default: 1")
    add("--threads", metavar="X[,Y,Z]", type=_numbers, required=True, help="threads in each group")
    add("--out", metavar="DIR", help="write each buffer to DIR/<position>.npy, counting arguments from 0")
    add("--dynamic-lds", metavar="BYTES", type=_count, default=0, help="LDS beyond the kernel's own")
    add("--stack-size", metavar="BYTES", type=_count, help="scratch for each lane beyond the kernel's own")
    add(
        "--max-steps", metavar="N", type=_count, default=emulator.MAX_STEPS, help="for each wave: %(default)s"
    )
    add("--fill", metavar="BYTE", type=_count, default=emulator.FILL, help="what unwritten state holds")
    add(
        "--cooperative", action="store_true", help="run all groups together, so that they can wait for others"
    )
    add("--trace", action="store_true", help="print each step of one wave")
    add("--trace-group", metavar="X[,Y,Z]", type=_numbers, help="the group of that wave; default: 0")
    add("--trace-wave", metavar="N", type=_count, help="its number in the group; default: 0")
    add("--json", action="store_true", help="print the summary as JSON")
    add("--gpu", metavar="G", help="the code for this GPU, in a file that has several or in a source")
    add("--index", metavar="N", type=int, help="this code object, as `wavesmith bundle list` numbers it")
    add("--features", metavar="LIST", default="", help="such as +wavefrontsize64")
    add("--description", metavar="EXTRA.td", help="add these records to the description")
    parser.set_defaults(refuse=parser.error)
    parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
    # argparse would take -1e-3, -0x10 and -inf for options.
    parser._negative_number_matcher = re.compile(r"-(\.?\d|inf$|nan$)")


def _count(text: str) -> int:
    number = _number(text)
    if not isinstance(number, int) or number < 0:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number of 0 or more")
    return number


def _numbers(text: str) -> tuple[int, ...]:
    if text.count(",") > 2:
        raise argparse.ArgumentTypeError(f"`{text}` has more than three numbers")
    return tuple(map(_count, text.split(",")))


def _number(text: str) -> int | float | None:
    for read in (int, lambda text: int(text, 0), float):
        with contextlib.suppress(ValueError):
            number: int | float = read(text)
            return number
    return None


def _argument(text: str) -> tuple[str | None, Any]:
    named = None if os.path.exists(text) else _NAMED.fullmatch(text)
    return (named[1], _value(named[2])) if named else (None, _value(text))


def _value(text: str) -> Any:
    """A path stays a string."""
    if text == "null":
        return None
    if text.startswith("local:"):
        return emulator.Local(_count(text.removeprefix("local:")))
    if typed := _TYPED.fullmatch(text):
        number = _number(typed[3])
        with contextlib.suppress(TypeError, OverflowError, FloatingPointError), np.errstate(over="raise"):
            if isinstance(number, int) or (typed[1] == "f" and number is not None):
                return np.dtype(f"{typed[1]}{int(typed[2]) // 8}").type(number)
        raise argparse.ArgumentTypeError(f"`{typed[3]}` is not a value of the type {typed[1]}{typed[2]}")
    return text if (number := _number(text)) is None else number


def array_in(data: bytes | memoryview, name: str) -> Any:
    """The contents of a .npy file, in the order of bytes and elements that a kernel sees."""
    try:
        with warnings.catch_warnings(action="ignore"):
            array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
            if not array.itemsize:
                raise ValueError("its elements have no size")
            return array.astype(array.dtype.newbyteorder("<"), order="C", copy=False)
    # NumPy reads the header as Python, and lets out whatever that raises.
    except Exception as error:
        raise LaunchError(f"{name} is not a .npy file of numbers: {error}") from None


def _load_array(path: str) -> Any:
    if not path.endswith(".npy") and not os.path.exists(path):
        raise LaunchError(f"the argument `{path}` is neither a number nor a file")
    with open(path, "rb") as file:
        return array_in(file.read(), path)


def _save(buffers: dict[int, Any], folder: str) -> None:
    """No file is replaced unless all were written."""
    os.makedirs(folder, exist_ok=True)
    with contextlib.ExitStack() as files:
        for position, buffer in buffers.items():
            # NumPy would write to a real file in a way that loses the error of a full disk.
            np.save(contents := io.BytesIO(), buffer)
            file = files.enter_context(replacing(os.path.join(folder, f"{position}.npy")))
            file.write(contents.getbuffer())
            file.flush()


def _kernel(arguments: argparse.Namespace) -> api.Kernel:
    name, data = read_input(arguments.file)
    if not is_container(data) and b"\0" not in bytes(data[:64]):
        options = {"features": arguments.features, "description": arguments.description}
        return api.assemble(bytes(data), arguments.gpu, name=name, **options).kernels[arguments.kernel]
    container = Container(data, name, arguments.features, arguments.description)
    entries = container.select(arguments.gpu, [arguments.kernel], arguments.index)
    code = api.code_object_of(container.only(entries, "choose one with --gpu or --index"))
    return code.kernels[arguments.kernel]


def run(arguments: argparse.Namespace) -> int:
    if 0 in arguments.groups + arguments.threads or arguments.fill > 0xFF:
        arguments.refuse("--groups and --threads must be 1 or more, and --fill at most 255")
    names = [name for name, _ in arguments.values if name]
    if len(set(names)) not in (0, len(arguments.values)):
        arguments.refuse("give every argument a name of its own, or none")
    kernel = _kernel(arguments)
    values = [_load_array(each) if isinstance(each, str) else each for _, each in arguments.values]
    buffers = {position: each for position, each in enumerate(values) if np.ndim(each)}
    before = {position: each.tobytes() for position, each in buffers.items()}
    result = kernel.run(
        *([dict(zip(names, values, strict=True))] if names else values), **_options(arguments)
    )
    changed = [position for position, each in buffers.items() if each.tobytes() != before.pop(position)]
    if arguments.out:
        _save(buffers, arguments.out)
    if arguments.json:
        import json

        print(json.dumps({"kernel": kernel.name, **dataclasses.asdict(result), "changed": changed}))
        return 0
    waves = counted(result.waves, "wave")
    print(f"{kernel.name}: {waves}, {result.instructions:,} instructions")
    for position in changed if not arguments.out else ():
        print(f"argument {position}: {np.array2string(buffers[position], threshold=256)}")
    return 0


def _options(arguments: argparse.Namespace) -> dict[str, Any]:
    names = ("groups", "threads", "dynamic_lds", "stack_size", "max_steps", "fill", "cooperative")
    options = {name: getattr(arguments, name) for name in names}
    if arguments.trace or arguments.trace_group is not None or arguments.trace_wave is not None:
        options["trace"] = functools.partial(print, file=sys.stderr if arguments.json else sys.stdout)
        options |= {"trace_group": arguments.trace_group or 0, "trace_wave": arguments.trace_wave or 0}
    return options
