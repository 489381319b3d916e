"""Code object metadata as MessagePack, and its schema.

Packing follows LLVM to the byte: keys are sorted, and each value takes its shortest form.
"""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TypeAlias

    # A type, the words that are allowed, or a structure.
    Schema: TypeAlias = "type | tuple[str, ...] | Sequence | Mapping"
    Path = tuple[Any, ...]

NOTE_OWNER = "AMDGPU"
NOTE_TYPE = 32
DEEPEST_NESTING = 100


class Sequence:
    __slots__ = ("item", "length")

    def __init__(self, item: Schema, length: int | None = None) -> None:
        self.item = item
        self.length = length


class Mapping:
    """Keys that are not listed are allowed, and may hold anything."""

    __slots__ = ("keys", "required", "title")

    def __init__(self, title: str, required: dict[str, Schema], optional: dict[str, Schema]) -> None:
        self.title = title
        self.required = required
        self.keys = required | optional


_HIDDEN = (
    *(
        f"{name}_{axis}"
        for name in ("block_count", "group_size", "remainder", "global_offset")
        for axis in "xyz"
    ),
    *("none", "grid_dims", "printf_buffer", "hostcall_buffer", "heap_v1", "default_queue", "queue_ptr"),
    *("completion_action", "multigrid_sync_arg", "dynamic_lds_size", "private_base", "shared_base"),
)
_VALUE_KINDS = ("by_value", "global_buffer", "dynamic_shared_pointer", "sampler", "image", "pipe", "queue")
_ACCESS = ("read_only", "write_only", "read_write")

_ARGUMENT = Mapping(
    "an argument",
    {".size": int, ".offset": int, ".value_kind": (*_VALUE_KINDS, *(f"hidden_{name}" for name in _HIDDEN))},
    {
        ".name": str,
        ".type_name": str,
        ".pointee_align": int,
        ".address_space": ("private", "global", "constant", "local", "generic", "region"),
        ".access": _ACCESS,
        ".actual_access": _ACCESS,
        **dict.fromkeys((".is_const", ".is_restrict", ".is_volatile", ".is_pipe"), bool),
    },
)
_KERNEL = Mapping(
    "a kernel",
    {
        ".name": str,
        ".symbol": str,
        **dict.fromkeys((".kernarg_segment_size", ".kernarg_segment_align", ".wavefront_size"), int),
        **dict.fromkeys((".group_segment_fixed_size", ".private_segment_fixed_size"), int),
        **dict.fromkeys((".sgpr_count", ".vgpr_count", ".max_flat_workgroup_size"), int),
    },
    {
        ".args": Sequence(_ARGUMENT),
        ".language": ("OpenCL C", "OpenCL C++", "HCC", "HIP", "OpenMP", "Assembler"),
        ".language_version": Sequence(int, 2),
        ".reqd_workgroup_size": Sequence(int, 3),
        ".workgroup_size_hint": Sequence(int, 3),
        ".cluster_dims": Sequence(int, 3),
        ".vec_type_hint": str,
        ".device_enqueue_symbol": str,
        ".uses_dynamic_stack": bool,
        **dict.fromkeys((".sgpr_spill_count", ".vgpr_spill_count"), int),
        **dict.fromkeys((".workgroup_processor_mode", ".uniform_work_group_size"), int),
    },
)
SCHEMA = Mapping(
    "the metadata",
    {"amdhsa.version": Sequence(int, 2), "amdhsa.kernels": Sequence(_KERNEL)},
    {"amdhsa.printf": Sequence(str)},
)
_TYPE_NAMES: dict[object, str] = {int: "an integer", str: "text", bool: "true or false"}


def violations(value: Any, schema: Schema = SCHEMA, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each breach of the schema, with the keys and indices that lead to it."""
    if isinstance(schema, Mapping):
        if not isinstance(value, dict):
            yield path, f"{schema.title} must be a mapping of keys to values"
            return
        if not schema.required.keys() <= value.keys():
            missing = (f"`{key}`" for key in schema.required if key not in value)
            yield path, f"{schema.title} needs {', '.join(missing)}"
        for key, item in value.items():
            expected = schema.keys.get(key)
            if expected is None or type(item) is expected or (type(expected) is tuple and item in expected):
                continue
            yield from violations(item, expected, (*path, key))
    elif isinstance(schema, Sequence):
        if not isinstance(value, list) or schema.length not in (None, len(value)):
            yield (
                path,
                f"{_name(path)} must be a list{f' of {schema.length} integers' if schema.length else ''}",
            )
            return
        for index, item in enumerate(value):
            yield from violations(item, schema.item, (*path, index))
    elif isinstance(schema, tuple):
        from difflib import get_close_matches

        close = get_close_matches(str(value), schema, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"it is one of {', '.join(schema)}"
        yield path, f"{_name(path)} cannot be `{value}`: {hint}"
    elif type(value) is not schema:
        yield path, f"{_name(path)} must be {_TYPE_NAMES[schema]}, not `{value}`"


def _name(path: Path) -> str:
    return next((f"`{key}`" for key in reversed(path) if isinstance(key, str)), "the metadata")


def key_order(key: object) -> tuple[int, Any]:
    """Sorts by kind, then by value."""
    if isinstance(key, str):
        return 5, key.encode("utf-8", "surrogateescape")
    if isinstance(key, bool | float):
        return 3 + isinstance(key, float), key
    return (int(key >= 0), key) if isinstance(key, int) else (2, 0)


def in_order(value: Any) -> Any:
    """A copy whose mappings are all in `key_order`."""
    if isinstance(value, dict):
        return {key: in_order(value[key]) for key in sorted(value, key=key_order)}
    return [in_order(item) for item in value] if isinstance(value, list) else value


def pack(document: Any) -> bytes:
    """Mappings must already be in `key_order`. Floats, which no schema has, get single precision."""
    import msgpack  # type: ignore[import-untyped]

    packed: bytes = msgpack.packb(document, unicode_errors="surrogateescape", use_single_float=True)
    return packed


def unpack(data: bytes, file: str) -> Any:
    import msgpack

    try:
        return msgpack.unpackb(data, strict_map_key=False, unicode_errors="surrogateescape")
    except (ValueError, TypeError, msgpack.UnpackException):
        raise ObjectError(f"{file} is damaged: its metadata is not valid MessagePack") from None
