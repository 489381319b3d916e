"""Random instances of the description's instructions, and near misses made from them."""

import collections
import functools
import operator
import re

import wavesmith
from tests.encoding.llvm import WINDOW
from wavesmith.encoding.syntaxes.base import Undecodable
from wavesmith.encoding.syntaxes.registers import RegisterOperand

LITERALS = [
    0,
    1,
    65,
    0x3C00,
    0x3F80,
    0x8000,
    0xFFFF,
    0x3F800000,
    0x3FF00000,
    0x80000000,
    0xFFFFFFEF,
    0xFFFFFFFF,
]

OPERANDS = """
    v1 v2 v255 v130 v1.l v2.h v200.h v[2:3] v[3:4] v[4:6] v[4:7] v[8:15] a1 a[2:3] a[4:7] s1 s2 s101 s103
    s[2:3] s[4:7] s[8:15] ttmp1 ttmp[2:3] ttmp[4:7] vcc vcc_lo vcc_hi exec exec_lo exec_hi m0 null off
    flat_scratch flat_scratch_lo xnack_mask tba_lo src_scc src_vccz src_shared_base lds_direct 0 1 -1 64 65
    -16 -17 255 256 0x3c00 0x3f80 0xffff 0x10000 -32768 -32769 0x3f800000 0x3ff00000 0xffffffff 0x123456789
    0x3ff0000000000000 0.0 0.5 -4.0 1.5 0.1 65536.0 1e-10 1e40 0.15915494 0.15915494309189532 -v1 |v1| -|v2|
    sext(v1) -s1 -v[2:3] |s[2:3]| neg(1.0) neg(1) abs(-1) -|0.5| neg(0x1234)
""".split()  # noqa: SIM905 (a list would take a line for each)

MODIFIERS = """
    clamp mul:2 div:2 op_sel:[1,0] op_sel:[0,1] op_sel:[0,0,1] op_sel:[0,0,0,1] op_sel_hi:[0,1] neg_lo:[1,0]
    neg_hi:[0,0,1] glc slc dlc scc sc0 sc1 nt nv tfe lwe lds gds d16 a16 r128 da unorm offen idxen offset:1
    offset:-1 offset:2048 offset:4096 offset:65536 offset1:3 th:TH_LOAD_NT th:TH_STORE_NT th:TH_ATOMIC_NT
    th:TH_ATOMIC_RETURN scope:SCOPE_SYS scale_offset byte_sel:1 row_shl:1 row_share:1 row_newbcast:1
    row_bcast:15 dpp8:[7,6,5,4,3,2,1,0] fi:1 bound_ctrl:0 dst_sel:BYTE_1 src0_sel:BYTE_1 cbsz:1 abid:1
    blgp:1 high
""".split()  # noqa: SIM905 (a list would take a line for each)


def every_form(gpu, rng):
    """Each form of the GPU; each half of a dual instruction comes with a partner."""
    forms = gpu.forms
    numbers = [number for number in gpu.tables.form_numbers() if forms.exists(number)]
    halves = collections.defaultdict(list)
    for number in numbers:
        halves[forms.row(number).format, forms.row(number).half].append(number)
    for number in numbers:
        row = forms.row(number)
        if row.half == "X":
            yield forms.form(number, rng.choice(halves[row.format, "Y"]))
        elif row.half == "Y":
            yield forms.form(rng.choice(halves[row.format, "X"]), number)
        else:
            yield forms.form(number)


def instance(gpu, form, rng, attempts=30):
    """A decoded instruction of this form with random operands, which may still break a rule."""
    for _ in range(attempts):
        word = form.bits
        values = {}
        for part in sorted(
            form.plan.parts, key=lambda part: (bool(part.syntax.context), not part.syntax.is_modifier)
        ):
            word |= _random_bits(part, values, rng) & ~form.mask
        literal = rng.choice(LITERALS) if rng.random() < 0.5 else rng.getrandbits(rng.choice([16, 32, 64]))
        try:
            found = gpu.decode((word | literal << 8 * form.plan.size).to_bytes(WINDOW + 8, "little"))
        except wavesmith.DecodeError:
            continue
        if found.form is form:
            return found
    return None


def _random_bits(part, values, rng):
    syntax = part.syntax
    for _ in range(40):
        value = rng.getrandbits(104)
        if (not syntax.keywords and syntax.is_modifier) or (syntax.is_optional and rng.random() < 0.6):
            value = syntax.default
        elif isinstance(syntax, RegisterOperand):
            value &= ~0x3C00 if rng.random() < 0.6 else -1
            value = value & ~0x1FF | 0xFF if rng.random() < 0.05 else value
        elif rng.random() < 0.5:
            value &= (1 << rng.randrange(1, 16)) - 1
        bits = part.placement.place(value)
        values[part.name] = part.slot.read(bits)
        try:
            syntax.show(values[part.name], values)
        except (Undecodable, KeyError):
            continue
        break
    return bits


def flipped(data, rng):
    """With one or two bits flipped, and random bytes after it in case that makes it longer."""
    word = int.from_bytes(data + rng.randbytes(WINDOW - len(data)), "little")
    for _ in range(rng.choice([1, 1, 2])):
        word ^= 1 << rng.randrange(8 * len(data))
    return word.to_bytes(WINDOW, "little")


def opcode_sweep(instances, rng, samples=24):
    """Some instructions of each format, each with every value of the bits that tell its opcodes apart."""
    by_format = collections.defaultdict(list)
    for found in instances:
        by_format[found.format, found.form.row.layout].append(found)
    for members in by_format.values():
        first = members[0].form.row.bits
        varying = functools.reduce(operator.or_, (each.form.row.bits ^ first for each in members))
        positions = [bit for bit in range(varying.bit_length()) if varying >> bit & 1][:11]
        shapes = {len(each.operands): each for each in members}.values()
        for found in [*shapes, *rng.sample(members, min(len(members), samples // 8))]:
            word = int.from_bytes(bytes(found), "little") & ~sum(1 << bit for bit in positions)
            for opcode in range(1 << len(positions)):
                bits = sum((opcode >> index & 1) << bit for index, bit in enumerate(positions))
                yield (word | bits).to_bytes(WINDOW, "little")


def respelled(found, rng):
    """The text with one thing changed: an operand, a modifier, or the mnemonic's suffix."""
    text = str(found)
    mnemonic, _, rest = text.partition(" ")
    if rng.random() < 0.4:
        mnemonic = re.sub(r"(_e32|_e64|_dpp|_sdwa)+$", "", mnemonic)
    operands = [each.text for each in found.operands if each.text]
    modifiers = [each.text for each in found.modifiers.values() if each.text]
    choice = rng.random()
    if len(found.form.rows) > 1 or found.format == "EXP" or choice < 0.1:
        return f"{mnemonic} {rest}"
    if choice < 0.7 and operands:
        operands[rng.randrange(len(operands))] = rng.choice(OPERANDS)
    elif choice < 0.8 and modifiers:
        modifiers.pop(rng.randrange(len(modifiers)))
    else:
        # LLVM wants modifiers in one order, so the new one comes alone.
        required = {part.name for part in found.form.modifiers.required}
        modifiers = modifiers if required else [rng.choice(MODIFIERS)]
    return f"{mnemonic} {', '.join(operands)} {' '.join(modifiers)}".strip()
