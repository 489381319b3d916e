"""A GPU with its features: the way in to encoding and decoding."""

from __future__ import annotations

from wavesmith.diagnostics import TargetError
from wavesmith.encoding.forms import Forms
from wavesmith.isa import Tables, load_description

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Iterable
    from typing import Any

    from wavesmith.encoding.decoder import Decoder
    from wavesmith.encoding.encoder import Encoder
    from wavesmith.encoding.instruction import Instruction
    from wavesmith.isa import Description

_targets: dict[tuple[Description, str, str], Target] = {}


def target(
    name: str | Target, features: str | Iterable[str] = "", description: str | os.PathLike[str] | None = None
) -> Target:
    """The GPU `name`, which may be a code name (`fiji`) or a target ID (`gfx90a:xnack+`).

    `features` is a list such as `+wavefrontsize64,-xnack`. `description` is a `.td` file whose records are
    added to ours.
    """
    features = features if isinstance(features, str) else ",".join(features)
    if isinstance(name, Target):
        name, features, description = name.request_with(features, description)
    key = load_description(description), name, features
    if key not in _targets:
        _targets[key] = Target(*key)
        _targets[key].request = name, key[2], description
    return _targets[key]


def gpu_names() -> list[str]:
    return [processor.name for processor in load_description().processors]


def target_for_elf_machine(machine: int, description: str | os.PathLike[str] | None = None) -> str:
    """The name of the GPU that has this EF_AMDGPU_MACH."""
    for processor in load_description(description).processors:
        if processor.elf_machine == machine:
            return processor.name
    raise TargetError(f"no known GPU has the ELF machine number {machine:#x}")


class Target:
    # The arguments of `target` that give it.
    request: tuple[str, str, str | os.PathLike[str] | None]

    def __init__(self, description: Description, name: str, features: str) -> None:
        name, *identity = name.split(":")
        processor = description.processor(name)
        self._settings = {}
        for written, sign, feature in (
            *((each, each[-1:], each[:-1]) for each in identity),
            *((each, each[:1], each[1:]) for each in features.replace(",", " ").split()),
        ):
            if sign not in ("+", "-"):
                raise TargetError(f"`{written}` needs a + or a -, as in `+xnack` or `gfx90a:xnack+`")
            self._settings[feature] = sign == "+"
        self.tables = Tables(description, processor, description.features_of(processor, self._settings))
        self.forms = Forms(self.tables)
        self.name = processor.name
        self.version = processor.version
        self.elf_machine = processor.elf_machine
        self.generic_version = processor.generic_version
        self.wave_size = 32 if self.has("wavefrontsize32") else 64
        self._encoder: Encoder | None = None
        self._decoder: Decoder | None = None

    def __repr__(self) -> str:
        features = ",".join("-+"[wanted] + name for name, wanted in self._settings.items())
        return f"<Target {self.name} {features}".rstrip() + ">"

    def request_with(
        self, features: str, description: str | os.PathLike[str] | None
    ) -> tuple[str, str, str | os.PathLike[str] | None]:
        """Its `request`, with a caller's further features and description."""
        name, own_features, own_description = self.request
        return name, ",".join(filter(None, (own_features, features))), description or own_description

    def has(self, feature: str) -> bool:
        return feature in self.tables.features

    def setting(self, feature: str) -> bool | None:
        """What was asked for this feature, or None if it was left open."""
        return self._settings.get(feature)

    def rows(self, table: str) -> list[dict[str, Any]]:
        """The description's `TableRow`s of that name which hold for this GPU."""
        return [{field: row[field] for field in row} for row in self.tables.rows(table)]

    @property
    def encoder(self) -> Encoder:
        if self._encoder is None:
            from wavesmith.encoding.encoder import Encoder

            self._encoder = Encoder(self.forms)
        return self._encoder

    @property
    def decoder(self) -> Decoder:
        if self._decoder is None:
            from wavesmith.encoding.decoder import Decoder

            self._decoder = Decoder(self.forms)
        return self._decoder

    def encode(self, text: str) -> bytes:
        """The bytes of one instruction. Raises `AssemblyError`."""
        data = self.encoder.encode(text)
        assert isinstance(data, bytes), "with no symbols, nothing is left to resolve"
        return data

    def decode(self, data: bytes | bytearray | memoryview, offset: int = 0) -> Instruction:
        """The instruction that starts at `offset`. Raises `DecodeError`."""
        return self.decoder.decode(data, offset)
