"""Target ids such as `gfx90a:xnack-`, and how the ELF header records them."""

from __future__ import annotations

from wavesmith.diagnostics import ObjectError, TargetError
from wavesmith.encoding import target, target_for_elf_machine
from wavesmith.objects.elf import SHT_NOTE, Identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target
    from wavesmith.objects.elf.reader import ElfFile

HSA = "amdhsa"
OS_ABIS = {"unknown": 0, HSA: 64, "amdpal": 65, "mesa3d": 66}
WRITTEN_VERSIONS = (4, 5, 6)

# In the order of a target id. From version 4 on each has two bits at this shift; before, one.
_SETTINGS = {"sramecc": (10, 0x200), "xnack": (8, 0x100)}
_TWO_BIT_CODES = {None: 1, False: 2, True: 3}
_GENERIC_VERSION_SHIFT = 24
# Lower numbers are of GPUs before GCN. Old files use those bits for other things.
_FIRST_MACHINE = 0x20
_ISA_NOTE = ("AMD", 3)


class TargetId:
    """A GPU, and the settings that code insists on. One that is not named may be on or off."""

    __slots__ = ("name", "settings")

    def __init__(self, name: str, settings: dict[str, bool]) -> None:
        self.name = name
        self.settings = settings

    @classmethod
    def parse(cls, text: str) -> TargetId:
        """With or without the triple before it. The name is not checked, as a bundle may hold any."""
        name, *words = text.rpartition("--")[2].split(":")
        for word in words:
            if word[:-1] not in _SETTINGS or word[-1] not in "+-":
                raise TargetError(
                    f"`{word}` in `{text}` should be one of xnack+, xnack-, sramecc+ and sramecc-"
                )
        return cls(name, {word[:-1]: word[-1] == "+" for word in words})

    @classmethod
    def of(cls, gpu: Target) -> TargetId:
        chosen = {name: gpu.setting(name) for name in _SETTINGS if gpu.has(f"{name}-support")}
        return cls(gpu.name, {name: value for name, value in chosen.items() if value is not None})

    def __str__(self) -> str:
        settings = (f":{name}{'-+'[self.settings[name]]}" for name in _SETTINGS if name in self.settings)
        return self.name + "".join(settings)

    def allows_xnack(self, gpu: Target) -> bool:
        return gpu.has("xnack-support") and self.settings.get("xnack", True)

    def agrees_with(self, other: TargetId) -> bool:
        """Whether one device could run code for both."""
        same = (other.settings.get(name, value) == value for name, value in self.settings.items())
        return self.name == other.name and all(same)


def code_object_version(identity: Identity) -> int | None:
    """None for code that is not for the HSA runtime."""
    return identity.abi_version + 2 if identity.os_abi == OS_ABIS[HSA] else None


def stated_target(file: ElfFile) -> TargetId | None:
    """Code object version 2 may name the GPU only in a note, or not at all."""
    if file.identity.flags & 0xFF >= _FIRST_MACHINE or code_object_version(file.identity) != 2:
        return _from_header(file.identity, file.name) if file.identity.flags & 0xFF else None
    for section in file.sections:
        for owner, kind, contents in file.notes(section) if section.type == SHT_NOTE else ():
            if (owner, kind) == _ISA_NOTE and len(contents) >= 16:
                major, minor, stepping = memoryview(contents[4:16]).cast("I")
                return TargetId(f"gfx{major}{minor}{stepping:x}", {})
    return None


def _from_header(identity: Identity, file: str) -> TargetId:
    try:
        name = target_for_elf_machine(identity.flags & 0xFF)
    except TargetError:
        raise ObjectError(f"{file} is for an unknown GPU (ELF machine {identity.flags & 0xFF:#x})") from None
    if (code_object_version(identity) or 0) >= 4:
        codes = {setting: identity.flags >> shift & 3 for setting, (shift, _) in _SETTINGS.items()}
        return TargetId(name, {setting: code == 3 for setting, code in codes.items() if code >= 2})
    offered = [setting for setting in _SETTINGS if target(name).has(f"{setting}-support")]
    return TargetId(name, {setting: bool(identity.flags & _SETTINGS[setting][1]) for setting in offered})


def make_identity(gpu: Target, settings: dict[str, bool], system: str, version: int) -> Identity:
    flags = gpu.elf_machine
    for name, (shift, single_bit) in _SETTINGS.items():
        if not gpu.has(f"{name}-support"):
            continue
        if system == HSA:
            flags |= _TWO_BIT_CODES[settings.get(name)] << shift
        elif settings.get(name, True):
            flags |= single_bit
    if system != HSA:
        return Identity(OS_ABIS[system], 0, flags)
    return Identity(OS_ABIS[HSA], version - 2, flags | gpu.generic_version << _GENERIC_VERSION_SHIFT)


def has_both_sizes(gpu: Target) -> bool:
    """Whether each kernel chooses between wave32 and wave64."""
    return gpu.has("gfx10-insts") and not gpu.has("gfx1250-insts")


def with_wave_size(features: str, wave_size: int) -> str:
    return f"{features},+wavefrontsize{wave_size}".lstrip(",")
