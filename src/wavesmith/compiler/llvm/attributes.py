"""What a kernel's attributes and metadata say of it and of its arguments."""

from __future__ import annotations

from wavesmith.compiler.generic.nodes import Kernel, Unsupported
from wavesmith.compiler.llvm.module import Definition, Module
from wavesmith.compiler.llvm.tokens import plain_name
from wavesmith.objects.kernels import LARGEST_GROUP

_QUALIFIERS = ("const", "restrict", "volatile", "pipe")
_ACCESSES = {"readonly": "read_only", "readnone": "read_only", "writeonly": "write_only"}


def _numbers(words: list[str], what: str, counts: tuple[int, ...]) -> list[int]:
    if len(words) not in counts or not all(word.strip().isdecimal() and len(word) < 10 for word in words):
        raise Unsupported(f"`{what}` takes {' or '.join(map(str, counts))} numbers, not `{','.join(words)}`")
    return list(map(int, words))


def describe_kernel(module: Module, definition: Definition) -> Kernel:
    attributes, kernel = module.attributes(definition), Kernel(plain_name(definition.name))

    def numbers(name: str, default: str, *counts: int) -> list[int]:
        return _numbers(attributes.get(name, default).split(","), name, counts)

    def shape(name: str) -> list[int] | None:
        words = module.metadata(definition.header, name)
        return _numbers(words, name, (3,)) if words else None

    kernel.most_lanes = numbers("amdgpu-flat-work-group-size", f"1,{LARGEST_GROUP}", 1, 2)[-1]
    kernel.least_waves = max(1, numbers("amdgpu-waves-per-eu", "1", 1, 2)[0])
    (kernel.most_sgprs,) = numbers("amdgpu-num-sgpr", "0", 1)
    (kernel.most_vgprs,) = numbers("amdgpu-num-vgpr", "0", 1)
    if required := shape("!reqd_work_group_size"):
        x, y, z = kernel.group_shape = required
        kernel.most_lanes = x * y * z
    if not 0 < kernel.most_lanes <= LARGEST_GROUP:
        raise Unsupported(f"a work-group has from 1 to {LARGEST_GROUP} lanes")
    for words in module.named_nodes("!opencl.ocl.version")[:1]:
        version = _numbers(words, "!opencl.ocl.version", (2,))
        kernel.remarks |= {".language": "OpenCL C", ".language_version": version}
    if hint := shape("!work_group_size_hint"):
        kernel.remarks[".workgroup_size_hint"] = hint
    kernel.has_ieee_mode = attributes.get("amdgpu-ieee") != "false"
    mode = attributes.get("denormal-fp-math", "ieee")
    kernel.flushes_f16_f64 = mode.startswith("preserve-sign")
    kernel.flushes_f32 = attributes.get("denormal-fp-math-f32", mode).startswith("preserve-sign")
    kernel.has_uniform_groups = attributes.get("uniform-work-group-size") in ("true", "")
    return kernel


def describe_arguments(
    module: Module, definition: Definition, kernel: Kernel, words: list[list[str]]
) -> None:
    """Adds what OpenCL says of them, and what each one's attributes, its `words`, say."""

    def said(kind: str) -> list[str]:
        texts = module.metadata(definition.header, "!kernel_arg_" + kind)
        return [*map(plain_name, texts), *[""] * len(words)]

    columns = map(said, ("name", "type", "type_qual", "access_qual"))
    for entry, own, name, type, qualifiers, access in zip(kernel.arguments, words, *columns, strict=False):
        entry |= {key: text for key, text in ((".name", name), (".type_name", type)) if text}
        entry |= {f".is_{each}": True for each in qualifiers.split() if each in _QUALIFIERS}
        if access in ("read_only", "write_only", "read_write"):
            entry[".access"] = access
        if "noalias" in own and entry[".value_kind"] == "global_buffer":
            for word in _ACCESSES.keys() & own:
                entry[".actual_access"] = _ACCESSES[word]
