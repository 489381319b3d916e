"""Directives for the HSA runtime: the target, and kernel descriptors."""

from __future__ import annotations

from functools import partial
from itertools import islice

from wavesmith.assembler.directives import operands
from wavesmith.assembler.places import Fatal, Problem, line_index
from wavesmith.assembler.sections import contents
from wavesmith.assembler.symbols import number
from wavesmith.diagnostics import did_you_mean
from wavesmith.expressions import ExpressionError
from wavesmith.expressions.values import Operation, Specified, subtract
from wavesmith.objects import descriptor, elf
from wavesmith.objects.target_id import HSA, WRITTEN_VERSIONS, has_both_sizes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.assembler.assembly import Assembly, Directive
    from wavesmith.assembler.places import Place
    from wavesmith.assembler.symbols import Name
    from wavesmith.expressions import Deferred

_PREFIX = ".amdhsa_"
_END = ".end_amdhsa_kernel"
_RETIRED = (
    *(".amd_kernel_code_t", ".amdgpu_hsa_kernel", ".amd_amdgpu_hsa_metadata", ".amd_amdgpu_isa"),
    *(".hsa_code_object_version", ".hsa_code_object_isa"),
)


def _target(assembly: Assembly, text: str) -> None:
    assembly.platform.state_target(operands.text_string(text))
    assembly.instructions()


def _version(assembly: Assembly, text: str) -> None:
    version = assembly.number(text)
    if version not in WRITTEN_VERSIONS:
        raise Problem(f"the code object versions that can be written are 4, 5 and 6, not {version}", text)
    assembly.platform.version = version


def _wave_size(assembly: Assembly, text: str) -> None:
    lanes, gpu = assembly.number(text), assembly.platform.gpu
    if lanes != gpu.wave_size:
        if lanes not in (32, 64) or not has_both_sizes(gpu):
            raise Problem(f"{gpu.name} has no waves of {lanes} lanes", text)
        assembly.platform.set_wave_size(lanes)
        assembly.forget_lines(gpu_changed=True)


class _Descriptor:
    """An `.amdhsa_kernel` block. Its values may come from symbols that are defined after it."""

    def __init__(self, assembly: Assembly) -> None:
        self.assembly = assembly
        self.layout = descriptor.layout_of(assembly.platform.gpu)
        self.section, self.offset = assembly.sections.current, len(assembly.sections.data)
        self.values: dict[str, int | Deferred] = {}
        self.patches: list[tuple[int, int, int]] = []
        self.is_sound = True

    def read(self) -> bool:
        """Whether the block has an end."""
        assembly, known, values = self.assembly, self.layout.directives, self.values
        frame, settings = assembly.frame, assembly.descriptor_lines
        for line in frame.unread:
            if (setting := settings.get(line)) and setting[0] not in values:
                values[setting[0]] = setting[1]
                continue
            words = line.split(None, 1)
            if not words or words[0][0] == "#":
                continue
            if words[0] == _END:
                return True
            name, text = words[0].removeprefix(_PREFIX), words[1].strip() if words[1:] else ""
            try:
                if name in known and name not in self.values and name != words[0]:
                    values[name] = assembly.value(text)
                    if text.isdigit():
                        settings[line] = name, values[name]
                elif words[0] == ".wavesmith_bits":
                    self._patch(text)
                elif words[0] == ".amdhsa_kernel" or not words[0].startswith("."):
                    return False
                else:
                    raise Problem(self._refusal(name, words[0]), words[0])
            except Problem as problem:
                assembly.report(problem, frame.place())
                self.is_sound = False
        return False

    def _refusal(self, name: str, word: str) -> str:
        if name in self.values:
            return f"this descriptor has `{word}` twice"
        if name in self.layout.elsewhere:
            return f"{self.layout.gpu.name} has no `{word}`"
        hint = did_you_mean(word, (_PREFIX + each for each in self.layout.directives))
        return f"`{word}` is no directive of a kernel descriptor{hint}"

    def _patch(self, text: str) -> None:
        first, width, value = map(
            self.assembly.number, operands.operands(text, 3, 3, "a bit, a width and a value")
        )
        if not (first >= 0 and 0 < width <= min(32, 8 * descriptor.SIZE - first) and 0 <= value < 1 << width):
            raise Problem("the value must fit its width, and its bits must lie within the descriptor", text)
        self.patches.append((first, width, value))

    def write(self, start: Place) -> None:
        given, name = {}, ""
        try:
            for name, value in self.values.items():
                given[name] = value if type(value) is int else number(value)
            bits = self.layout.encode(given, self.assembly.platform.may_use_xnack)
        except (descriptor.DescriptorError, ExpressionError) as error:
            culprit = error.directive if isinstance(error, descriptor.DescriptorError) else name
            self.assembly.report(Problem(str(error)), _place_of(_PREFIX + culprit, start))
            return
        for first, width, value in self.patches:
            bits = bits & ~((1 << width) - 1 << first) | value << first
        contents(self.section)[self.offset : self.offset + descriptor.SIZE] = bits.to_bytes(
            descriptor.SIZE, "little"
        )


def _place_of(directive: str, start: Place) -> Place:
    """Of its line in the block that starts there, or else of the start."""
    frame, unread = start
    for count, line in enumerate(islice(frame.lines, line_index(start) + 1, None), 1):
        words = line.split()[:1]
        if words == [directive]:
            return frame, unread - count
        if words == [_END]:
            break
    return start


def _kernel(assembly: Assembly, text: str) -> None:
    place, block = assembly.frame.place(), _Descriptor(assembly)
    if not block.read():
        assembly.report(Fatal("this has no `.end_amdhsa_kernel`"), place)
    try:
        require_hsa(assembly)
        code = assembly.symbols.name(operands.name(text))
        label = assembly.symbols.define_label(f"{code.name}.kd")
    except Problem as problem:
        assembly.report(problem, place)
        return
    label.binding = elf.STB_GLOBAL if code.binding is None and not code.is_defined else code.binding
    label.visibility, label.type = code.visibility, elf.STT_OBJECT
    label.size = (descriptor.SIZE, place)
    # The entry offset is fixed at link time, so no other object may take the kernel's place.
    code.visibility = code.visibility or elf.STV_PROTECTED
    assembly.leave_hole(
        descriptor.ENTRY_OFFSET, 8, Operation(subtract, (Specified(code, "rel64"), label)), place
    )
    assembly.sections.data += bytes(descriptor.SIZE)
    assembly.postponed.append((partial(_warn_if_unusable, assembly, code, label, place), place))
    if block.is_sound:
        assembly.postponed.append((partial(block.write, place), place))


def _warn_if_unusable(assembly: Assembly, code: Name, label: Name, place: Place) -> None:
    """llvm-mc takes these without a word, but the kernel cannot be launched."""
    for name, size in (code, descriptor.ENTRY_ALIGNMENT), (label, descriptor.SIZE):
        if name.section and (name.offset % size or name.section.align < size):
            cure = f"put `.p2align {size.bit_length() - 1}` just before it"
            assembly.remark(f"`{name.name}` must start on a multiple of {size} bytes: {cure}", place)
    if label.binding in (None, elf.STB_LOCAL):
        assembly.remark(f"the loader will not find this kernel: put `.globl {code.name}` before it", place)


def require_hsa(assembly: Assembly) -> None:
    if assembly.options.system != HSA:
        raise Problem("this directive needs the target triple amdgcn-amd-amdhsa")


def _misplaced(_: Assembly, __: str) -> None:
    raise Problem("this belongs between `.amdhsa_kernel` and `.end_amdhsa_kernel`")


def _retired(_: Assembly, __: str) -> None:
    raise Fatal("this is of code object version 2; use `.amdhsa_kernel` and `.amdgpu_metadata`")


DIRECTIVES: dict[str, Directive] = {
    ".amdgcn_target": _target,
    ".amdhsa_code_object_version": _version,
    ".wavesmith_wave_size": _wave_size,
    ".amdhsa_kernel": _kernel,
    ".amdhsa_*": _misplaced,
    **dict.fromkeys(_RETIRED, _retired),
}
