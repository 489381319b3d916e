"""On gfx1250 a mode adds to the numbers of VGPRs. This notes the registers that they then stand for.

Like llvm-objdump, it follows the mode only within straight-line code that it can decode.
"""

from __future__ import annotations

import re
from functools import lru_cache

from wavesmith.analysis.flow.banks import operand_offsets
from wavesmith.analysis.model.machine import model_of
from wavesmith.disassembler.listing.lines import TEXT_WIDTH
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.encoding.syntaxes.register_names import Register

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.encoding import Target

_LINE = re.compile(rb"(?m)^\t([a-z].*?|\.long .*?)// (\w+: )((?:\w{8} ?)+)")


def with_banks(lines: bytes, gpu: Target) -> bytes:
    mode = 0

    def annotated(line: re.Match[bytes]) -> bytes:
        nonlocal mode
        text, mode = (b"", 0) if line[1].startswith(b".") else _step(gpu, line[3], mode)
        return b"\t%b// %b%b" % (text, line[2], line[3]) if text else line[0]

    return _LINE.sub(annotated, lines)


@lru_cache(maxsize=MOST_REMEMBERED)
def _step(gpu: Target, dwords: bytes, mode: int) -> tuple[bytes, int]:
    """The instruction's text, if that changes, and the mode after it."""
    model = model_of(gpu, strict=False, replay=False)
    data = b"".join(int(each, 16).to_bytes(4, "little") for each in dwords.split())
    effect = model[data]
    if model.is_in("sets_banks", effect):
        return b"", effect.field("simm16") & 0xFF
    if not mode or "isTerminator" in effect.shape.flags:
        return b"", 0
    instruction, offsets = gpu.decode(data), operand_offsets(model, effect.shape, mode)
    done, rest = "", str(instruction)
    for operand in instruction.operands:
        if (register := operand.register) and (
            found := re.search(rf"\b{re.escape(register.name)}(?!\d)", rest)
        ):
            done, rest = done + rest[: found.end()], rest[found.end() :]
            if register.file == "v" and (offset := offsets.get(operand.name)):
                half = rest[:2] if rest.startswith(".") else ""
                meant = Register("v", register.index + offset, register.count, register.code)
                done, rest = f"{done}{half} /*{meant}{half}*/", rest.removeprefix(half)
    return (done + rest).ljust(TEXT_WIDTH).encode() if "/*" in done else b"", mode
