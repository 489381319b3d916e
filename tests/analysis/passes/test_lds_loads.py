import pytest

import wavesmith
from tests import kernels
from tests.analysis.snippets import findings, lines_of

COPY, READ = "global_load_lds_dword v0, s[0:1]", "ds_read_b32 v1, v0"
WAIT = "s_waitcnt vmcnt(0)"


@pytest.mark.parametrize(
    ("gpu", "text", "cure"),
    [
        ("gfx942", f"{COPY} | {READ}", WAIT),
        ("gfx900", f"buffer_load_dword v0, s[0:3], 0 offen lds | s_barrier | {READ}", WAIT),
        ("gfx942", f"{COPY} | {COPY} | s_waitcnt vmcnt(2) | {READ}", WAIT),
        ("gfx942", f"{COPY} | s_waitcnt lgkmcnt(0) | {READ}", WAIT),
        ("gfx1250", f"global_load_async_to_lds_b32 v0, v2, s[0:1] | {READ}", "s_wait_asynccnt 0x0"),
        ("gfx1250", f"tensor_load_to_lds s[0:3], s[4:11] | {READ}", "s_wait_tensorcnt 0x0"),
        ("gfx1250", f"tensor_load_to_lds s[0:3], s[4:11] | s_wait_tensorcnt 0 | {READ}", None),
        ("gfx942", f"{COPY} | {WAIT} | {READ}", None),
        ("gfx942", f"{COPY} | global_load_dword v2, v0, s[0:1] | s_waitcnt vmcnt(1) | {READ}", None),
        # The read may be of another part of LDS, which is ready.
        ("gfx942", f"{COPY} | {COPY} | s_waitcnt vmcnt(1) | {READ}", None),
        ("gfx942", f"ds_write_b32 v0, v2 | {COPY} | {READ}", None),
        (
            "gfx942",
            f"top: | s_cbranch_scc0 on | ds_write_b32 v0, v2 | s_branch top | on: | {COPY} | {READ}",
            None,
        ),
    ],
)
def test_the_wait_before_the_first_read(gpu, text, cure):
    assert findings(gpu, text) == ([("lds-load-wait", len(lines_of(text)), cure)] if cure else [])


def test_a_wait_later_in_the_loop_does_not_serve_its_first_turn():
    text = f"top: | {COPY} | {READ} | s_waitcnt 0 | s_cbranch_scc0 top"
    assert findings("gfx942", text) == [("lds-load-wait", 3, WAIT)]


def test_clangs_wait_is_asked_for():
    source = """kernel void k(global int *g) {
      local int tile[64];
      int i = __builtin_amdgcn_workitem_id_x();
      __builtin_amdgcn_global_load_lds(g + i, tile, 4, 0, 0);
      __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
      __builtin_amdgcn_s_barrier();
      g[i] = tile[63 - i];
    }"""
    assembly = kernels.clang(source, [*kernels.clang_options("gfx942", "O2", "assembly"), "-w"]).read_text()
    assert not wavesmith.check(assembly)
    (finding,) = wavesmith.check(assembly.replace("vmcnt(0) lgkmcnt(0)", "lgkmcnt(0)"))
    assert (finding.kind, finding.insert) == ("lds-load-wait", [WAIT])
