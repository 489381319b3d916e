"""Bad source gets every error with its place and cause, and runaway source is stopped."""

import re

import pytest

import wavesmith
from tests.references import ROOT

SAXPY = (ROOT / "examples/saxpy.s").read_text()


def errors(source, gpu="gfx942", **options):
    with pytest.raises(wavesmith.AssemblyError) as raised:
        wavesmith.assemble(source, gpu, name="in.s", **options)
    return raised.value.diagnostics


def test_every_bad_line_is_reported_with_a_caret():
    first, second, third = errors(
        "s_nop 0\n  v_mov_b32 v0, v999 ; why\ns_nop 0\n.lnog 1\n  v_mov_b32 v0, v999\n"
    )
    assert str(first).splitlines()[1:] == ["  v_mov_b32 v0, v999 ; why", "                ^~~~"]
    assert [str(each.location) for each in (first, second, third)] == ["in.s:2:17", "in.s:4:1", "in.s:5:17"]
    assert "did you mean `.long`" in second.message


def test_an_error_in_a_macro_shows_how_it_was_reached(tmp_path):
    (tmp_path / "inner.inc").write_text(".macro inner r\n  v_mov_b32 \\r, 0\n.endm\n")
    source = '.include "inner.inc"\n.macro outer\n.irp r, v1, s2\ninner \\r\n.endr\n.endm\n\nouter\n'
    (error,) = errors(source, include=str(tmp_path))
    assert (error.location.file, error.location.line) == (str(tmp_path / "inner.inc"), 2)
    assert error.location.text.strip() == "v_mov_b32 s2, 0"
    assert [(note.location.line, note.message) for note in error.notes] == [
        (4, "in the macro `inner`, used here"),
        (3, "in round 2 of this `.irp`"),
        (8, "in the macro `outer`, used here"),
    ]


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("loop:\ns_branch lop", 2, "`lop` is not defined; did you mean `loop`"),
        (".bss\n.zero 8\n.long 0\ns_nop 1", 4, "can hold only zeros"),
        ('.section x, "aw", @nobits\n.long 0\n.quad elsewhere', 3, "can hold only zeros"),
        (".bss\n.fill 2, 1, 7", 2, "can hold only zeros"),
        (".macro m\n.endm\nM", 3, "did you mean the macro `m`"),
        ("v_add_f16 v0, x, v0\nv_add_f32 v0, x, v0\nx = 0x12345", 1, "16 bits"),
        ("a:\na:", 2, "already defined"),
        ("s_branch far\n.zero 140000\nfar:", 1, "a branch reaches"),
        (".byte 256", 1, "does not fit in 8 bits"),
        (".long 1/0", 1, "division by zero"),
        (".long 09", 1, "a leading 0 makes it octal"),
        ("a = b\nb = a\n.long a", None, "in terms of itself"),
        (".if 1\ns_nop 0", 1, "no `.endif`"),
        (".macro m\ns_nop 0", 1, "no `.endm`"),
        (".macro m a:req\n.endm\nm", 3, "needs a value for `a`"),
        ('.include "absent.inc"', 1, "add its folder with -I"),
        ('\n.error "too wide"', 2, "too wide"),
        ("/* open", 1, "no `*/`"),
        ('.amdgcn_target "amdgcn-amd-amdhsa--gfx900"', 1, "this source is for gfx900"),
        ("s_mov_b32 s0, absent@rel32@lo", 1, "assemble with -c"),
        ("here: s_mov_b32 s0, here@abs32@lo", 1, "32-bit absolute address"),
        (".amd_kernel_code_t", 1, "version 2"),
    ],
)
def test_causes(source, line, cause):
    error = errors(source)[0]
    assert cause in error.message
    assert line in (None, error.location.line)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (".amdhsa_accum_offset 4", ".amdhsa_accum_offset 6", "a multiple of 4"),
        (".amdhsa_kernarg_size 24", ".amdhsa_wavefront_size32 1", "gfx942 has no"),
        (".amdhsa_kernarg_size 24", ".amdhsa_kernarg_sise 24", "did you mean `.amdhsa_kernarg_size`"),
        (".sgpr_count: 16", ".sgpr_count: many", "`.sgpr_count` must be an integer"),
        ("by_value, .type_name: float", "by_valve", "did you mean `by_value`"),
        (".vgpr_count: 3", ".vgpr_count: 3: 4", "invalid YAML"),
    ],
)
def test_descriptor_and_metadata_errors_point_at_their_line(old, new, cause):
    (error,) = errors(SAXPY.replace(old, new))
    assert cause in error.message
    assert error.location.line == SAXPY[: SAXPY.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        (".macro m\nm\n.endm\nm", "nest at most"),
        (".macro m a\nm \\a\\a\\a\\a\n.endm\nm x", "characters"),
        (".rept 1000000000\ns_nop 0\n.endr", "lines"),
        (".rept 100000\n.rept 10000\nx = 1\n.endr\n.endr", "lines"),
        (".macro m n\n.if \\n\nm \\n-1\nm \\n-1\n.endif\n.endm\nm 40", "within themselves"),
        (f'.rept 100000\n.ascii "{"x" * 9000}"\n.endr', "characters"),
        (".zero 1 << 40", "at most 256 MiB"),
        (f".rept 1000000\n.long {'a,' * 90}a\n.endr", "lines"),
        (f".rept 1000000\n.octa {'1,' * 90}1\n.endr", "lines"),
        (".fill 1 << 26, 8, 1", "at most 256 MiB"),
        (".lcomm a, 1 << 62", "at most 1 TiB"),
        (".p2align 40", "must be 0 to"),
        (".long " + "(" * 5000 + "1", "nest at most"),
        (".amdgpu_metadata\n" + "[" * 5000 + "\n.end_amdgpu_metadata", "nest"),
        (".amdgpu_metadata\na: &a [1]\nb: *a\n.end_amdgpu_metadata", "aliases"),
        ("a: .fill 1 + b - a, 1\nb:", "never settle"),
    ],
    ids=lambda text: text[:24],
)
@pytest.mark.usefixtures("two_gibibytes")
def test_limits(source, limit):
    assert limit in errors(source)[0].message


@pytest.mark.usefixtures("two_gibibytes")
def test_a_file_that_includes_itself(tmp_path):
    (tmp_path / "self.s").write_text('.include "self.s"\n')
    assert "nest at most" in errors(tmp_path / "self.s")[0].message


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"; café\n{text}".encode("latin-1"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: re.sub(r"(?m)^  ([sv]_\w+) ", lambda found: f"\t{found[1].upper()}\t", text).encode(),
    ],
)
def test_files_as_people_save_them(save):
    assert bytes(wavesmith.assemble(save(SAXPY))) == bytes(wavesmith.assemble(SAXPY))


def test_symbols_are_integers():
    assert "must be an integer, not 1.5" in errors("s_nop X", symbols={"X": 1.5})[0].message


@pytest.mark.parametrize(
    ("old", "new", "cure"),
    [
        (".p2align 8", "s_nop 0", ".p2align 8"),
        (".p2align 6", ".long 0", ".p2align 6"),
        (".globl saxpy", "", ".globl saxpy"),
        ("saxpy.kd", "other.kd", "names no descriptor"),
    ],
)
def test_a_kernel_that_cannot_be_launched_gets_a_warning(old, new, cure):
    assert not wavesmith.assemble(SAXPY).remarks
    (warning,) = wavesmith.assemble(SAXPY.replace(old, new)).remarks
    assert cure in warning.message
