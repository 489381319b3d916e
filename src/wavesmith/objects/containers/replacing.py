"""Puts a new code object in the place of an old one, if the host code will still find what it needs."""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError
from wavesmith.objects import elf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.objects.containers import Container, Entry
    from wavesmith.objects.image import Image


def replace(
    container: Container, entries: list[Entry], new: Image, force: bool, advice: str
) -> tuple[Entry, Iterator[elf.Bytes]]:
    """The one of `entries` that `new` stands for, and the pieces of the file with `new` in its place."""
    fitting = [entry for entry in entries if entry.target_id.agrees_with(new.target_id)]
    if not fitting:
        present = ", ".join(dict.fromkeys(str(entry.target_id) for entry in entries))
        raise ObjectError(f"{new.name} is for {new.target_id}, so it cannot replace code for {present}")
    exported = _exported(new)
    if len(fitting) > 1:
        alike = {entry: names for entry in fitting if (names := _exported(entry.image())) & exported}
        fitting = [entry for entry, names in alike.items() if names == exported] or list(alike) or fitting
    entry = container.only(fitting, advice)
    old = entry.image()
    if new.is_relocatable and not old.is_relocatable:
        raise ObjectError(f"{new.name} is relocatable, and cannot be loaded: assemble it without -c")
    if open_settings := sorted(new.target_id.settings.keys() - entry.target_id.settings.keys()):
        cause = f"{entry.name} must run whether {open_settings[0]} is on or off"
        raise ObjectError(f"{new.name} is only for {new.target_id}, but {cause}")
    if not force and (lost := sorted(_exported(old) - exported)):
        shown = f"`{lost[0]}`" + (f" and {len(lost) - 1} more symbols" if lost[1:] else "")
        cure = f"edit the source of the whole object (--index {entry.index}), or use --force"
        raise ObjectError(f"{new.name} lacks {shown}, which {entry.name} has: {cure}")
    passed = _argument_layouts(old)
    for name, layout in () if force else _argument_layouts(new).items():
        if passed.get(name, layout) != layout:
            cause = "the host code still passes the old ones; use --force if that is meant"
            raise ObjectError(f"the arguments of `{name}` have other offsets or sizes in {new.name}: {cause}")
    return entry, container.replaced(entry, new.data)


def _exported(image: Image) -> set[str]:
    return {symbol.name for symbol in image.symbols if symbol.section and symbol.binding != elf.STB_LOCAL}


def _argument_layouts(image: Image) -> dict[str, list[tuple[int, int]]]:
    return {
        kernel.name: [(each.offset, each.size) for each in kernel.arguments if not each.is_hidden]
        for kernel in image.kernel_entries
    }
