"""Whether a kernel's metadata agrees with itself and with its descriptor. The runtime reads both."""

from __future__ import annotations

import math
from itertools import pairwise

from wavesmith.analysis.checks.findings import Finding, Site
from wavesmith.objects.kernels import LARGEST_GROUP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.analysis.checks.functions import Function
    from wavesmith.objects.image import Image
    from wavesmith.objects.kernels import Argument, KernelEntry

_POINTER_KINDS = {"global_buffer": 8, "dynamic_shared_pointer": 4}


def stated(kernel: KernelEntry, key: str) -> int | None:
    value = kernel.metadata.get(key)
    return value if isinstance(value, int) else None


def orphan_findings(image: Image) -> Iterator[Finding]:
    defined = {symbol.name for symbol in image.symbols if symbol.section}
    for symbol in [each for each in image.kernel_metadata if each not in defined]:
        site = Site(image, image.sections[0], symbol.removesuffix(".kd"), 0, 0, "")
        message = f"the metadata describes `{symbol}`, and there is no such descriptor"
        yield Finding("metadata", message, site, "make `.symbol` the kernel's name with `.kd` after it")


def metadata_findings(function: Function, kernel: KernelEntry) -> Iterator[Finding]:
    site = function.site()
    if not kernel.metadata:
        if kernel.image.metadata:
            message = f"no `.symbol` in the metadata is `{kernel.symbol.name}`, so it cannot be launched"
            yield Finding("metadata", message, site, "add it to `amdhsa.kernels`")
        return
    descriptor = kernel.descriptor
    for key, field, value in (
        (".group_segment_fixed_size", "group_segment_fixed_size", kernel.lds_size),
        (".private_segment_fixed_size", "private_segment_fixed_size", kernel.scratch_size),
        # A descriptor may leave this out.
        (".kernarg_segment_size", "kernarg_size", descriptor["kernarg_size"] or None),
    ):
        if value is not None and stated(kernel, key) not in (None, value):
            message = f"`{key}` is {stated(kernel, key)} in the metadata, and `.amdhsa_{field}` is {value}"
            yield Finding("metadata", message, site, "make them equal")
    if (lanes := stated(kernel, ".wavefront_size")) not in (None, descriptor.wave_size):
        message = f"`.wavefront_size` is {lanes}, and the descriptor asks for wave{descriptor.wave_size}"
        yield Finding("metadata", message, site, "make them agree")
    for message, cure in (*_group_faults(kernel), *_argument_faults(kernel)):
        yield Finding("metadata", message, site, cure)


def _group_faults(kernel: KernelEntry) -> Iterator[tuple[str, str]]:
    if kernel.largest_group > LARGEST_GROUP:
        yield f"`.max_flat_workgroup_size` is {kernel.largest_group}", f"make it {LARGEST_GROUP} or less"
    required = kernel.metadata.get(".reqd_workgroup_size")
    if isinstance(required, list) and all(isinstance(each, int) for each in required):
        lanes = math.prod(required)
        if lanes > kernel.largest_group:
            message = f"`.reqd_workgroup_size` has {lanes} work-items, and {kernel.largest_group} are allowed"
            yield message, f"set `.max_flat_workgroup_size: {lanes}`"


def _argument_faults(kernel: KernelEntry) -> Iterator[tuple[str, str]]:
    arguments = sorted(kernel.arguments, key=lambda each: each.offset)
    for this, following in pairwise(arguments):
        if (end := this.offset + this.size) > following.offset:
            yield f"{_called(this)} overlaps {_called(following)}", f"move the second to {end} or later"
    for argument in arguments:
        size = _POINTER_KINDS.get(argument.kind)
        if size and argument.size < size:
            yield f"{_called(argument)} is a pointer of {argument.size} bytes", f"set its `.size` to {size}"
    size = stated(kernel, ".kernarg_segment_size")
    end = max((each.offset + each.size for each in arguments), default=0)
    if size is not None and end > size:
        yield f"the arguments take {end} bytes, and `.kernarg_segment_size` is {size}", f"set it to {end}"


def _called(argument: Argument) -> str:
    name = f" `{argument.name}`" if argument.name else ""
    return f"the argument{name} at offset {argument.offset}"
