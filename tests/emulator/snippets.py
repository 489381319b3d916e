"""Runs a few instructions in one wave, on registers that a test fills and reads."""

import functools
import re

import numpy as np

import wavesmith

_REGISTER = re.compile(r"\b([vs])(?:(\d+)|\[(\d+):(\d+)\])")


def kernel_source(gpu, body, wave64=False, vgprs=64, **directives):
    """A kernel `k` with no metadata. s[0:1] points to its arguments."""
    fields = {"user_sgpr_kernarg_segment_ptr": 1, "next_free_vgpr": vgprs, "next_free_sgpr": 64, **directives}
    if wavesmith.target(gpu).has("gfx90a-insts"):
        fields.setdefault("accum_offset", vgprs)
    if wavesmith.target(gpu).has("gfx10-insts") and gpu != "gfx1250":
        fields["wavefront_size32"] = int(not wave64)
    lines = "\n".join(f".amdhsa_{name} {value}" for name, value in fields.items())
    return (
        f".text\n.p2align 8\nk:\n{body}\n.rodata\n.p2align 6\n.amdhsa_kernel k\n{lines}\n.end_amdhsa_kernel\n"
    )


def kernel_of(gpu, body, wave64=False, **directives):
    source = kernel_source(gpu, body, wave64, **directives)
    return wavesmith.assemble(source, gpu, features="+wavefrontsize64" * wave64).kernels["k"]


@functools.cache
def _framed(gpu, text, names, wave64, directives):
    """Each named register has a row of 64 dwords in the first argument. s[60:61] is the second argument."""
    target = wavesmith.target(gpu, "+wavefrontsize64" * wave64)
    vcc, all_on = (
        ("vcc", "s_mov_b64 exec, -1") if target.wave_size == 64 else ("vcc_lo", "s_mov_b32 exec_lo, -1")
    )
    space, off = ("global", ", off") if target.has("gfx9-insts") else ("flat", "")

    def address(row):
        add = (
            "v_add_co_u32"
            if target.has("gfx9-insts")
            else "v_add_u32"
            if target.has("gfx8-insts")
            else "v_add_i32"
        )
        return [f"s_add_u32 s57, s58, {256 * row}", f"{add} v122, {vcc}, s57, v120", "v_mov_b32 v123, s59"]

    lines = [
        "s_load_dwordx2 s[58:59], s[0:1], 0",
        f"s_load_dwordx2 s[60:61], s[0:1], {8 if target.has('gfx8-insts') else 2}",
    ]
    lines += ["v_lshlrev_b32 v120, 2, v0"]
    for row, name in enumerate(names):
        lines += [*address(row), f"{space}_load_dword {name if name[0] == 'v' else 'v121'}, v[122:123]{off}"]
        lines += [f"v_readfirstlane_b32 {name}, v121"] * (name[0] == "s")
    lines += [text, all_on, *["s_set_vgpr_msb 0"] * (gpu == "gfx1250")]
    for row, name in enumerate(names):
        lines += [*address(row), f"v_mov_b32 v121, {name}", f"{space}_store_dword v[122:123], v121{off}"]
    return kernel_of(gpu, "\n".join([*lines, "s_endpgm"]), wave64, **{"vgprs": 128, **dict(directives)})


def as_dwords(value, lanes):
    """A row for each register. Python's floats are single, and 16-bit values fill low halves."""
    if not isinstance(value, np.ndarray | np.generic):
        value = np.array(value)
        value = value.astype(np.float32) if value.dtype.kind == "f" else (value % (1 << 32)).astype(np.uint32)
    value = np.resize(value, lanes)
    if value.itemsize < 4:
        return [value.view(f"u{value.itemsize}").astype(np.uint32)]
    return list(value.view(np.uint32).reshape(lanes, -1).T)


class Snippet:
    def __init__(self, gpu, text, wave64=False, directives=None, **registers):
        """`text` has `;` between instructions. A 64-bit value fills its register and the next."""
        self.lanes = 64 if wave64 else wavesmith.target(gpu).wave_size
        values = {}
        for name, value in registers.items():
            for offset, dwords in enumerate(as_dwords(value, self.lanes)):
                values[f"{name[0]}{int(name[1:]) + offset}"] = dwords
        for file, only, first, last in _REGISTER.findall(text):
            for number in range(int(only or first), int(only or last) + 1):
                if number < (120 if file == "v" else 56):
                    values.setdefault(f"{file}{number}", np.zeros(self.lanes, np.uint32))
        self.names = tuple(sorted(values))
        self.state = np.zeros((len(values) or 1, 64), np.uint32)
        for row, name in enumerate(self.names):
            self.state[row, : self.lanes] = values[name]
        lines = text.replace(";", "\n")
        self.kernel = _framed(gpu, lines, self.names, wave64, tuple((directives or {}).items()))

    def __getitem__(self, name):
        """All lanes of a vector register, or the number in a scalar one."""
        row = self.state[self.names.index(name), : self.lanes]
        return row if name[0] == "v" else int(row[0])

    def floats(self, name):
        return self[name].view(np.float32)

    def halves(self, name):
        """Low and high."""
        return self[name].view(np.float16).reshape(-1, 2).T

    def wide(self, name, dtype=np.uint64):
        return np.stack([self[name], self[f"v{int(name[1:]) + 1}"]], axis=1).view(dtype)[:, 0]


def run(gpu, text, memory=None, **options):
    snippet = Snippet(gpu, text, **options)
    snippet.kernel.run(snippet.state, memory, threads=snippet.lanes)
    return snippet


def samples(gpu):
    """For each form with a meaning: its row, and a text with plain registers that are all apart."""
    from wavesmith.emulator.steps.meanings import model_of

    for number in gpu.tables.form_numbers():
        row = gpu.forms.row(number)
        if not gpu.forms.exists(number) or row.half or row.mnemonic not in model_of(gpu).meanings:
            continue
        form, texts, taken = gpu.forms.form(number), [], {"v": 0, "s": 0, "a": 0}
        for part in form.plan.positionals:
            syntax = part.syntax
            if getattr(syntax, "only", ""):
                texts.append(syntax.only)
            elif hasattr(syntax, "dwords"):
                file = "v" if syntax.takes_vgpr else "a" if syntax.takes_agpr else "s"
                first, count = taken[file], syntax.dwords
                taken[file] += -(-count // 4) * 4 if file == "v" or count <= 4 else 16
                texts.append(f"{file}[{first}:{first + count - 1}]")
            else:
                texts.append(syntax.operand.get("Text") or "0x3c00")
        yield row, f"{form.mnemonic} {', '.join(texts)}"
