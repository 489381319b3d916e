"""`td lsp`, through pygls's client and through Neovim."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from tests.explore.editor import editing
from tests.references import ROOT, missing
from wavesmith.explore.tools.lsp.snapshot import LineMap

FILES = {
    "Root.td": 'include "Classes.td"\ninclude "Ops.td"\n',
    "Classes.td": """\
class Inst<int op> { int Opcode = op; int Size = 2; }
class Other { int Size = 0; }
multiclass Forms<int op> {
  def _e32 : Inst<op>;
  def _e64 : Inst<!add(op, 256)> { let Size = 8; }
}
defvar Base = !shl(1, 4);
""",
    "Ops.td": """\
defm ADD : Forms<Base>;
def NOP : Inst<0>;
def Alias { /* é😀 */ Inst To = ADD_e64; int Bytes = NOP.Size; }
def Found { Inst To = !cast<Inst>("N" # "OP"); }
""",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_bytes(text.replace("\n", "\r\n" if name == "Ops.td" else "\n").encode())
    return tmp_path


def session(folder, steps, **options):
    async def run():
        async with asyncio.timeout(120), editing(folder, "Ops.td", "Classes.td", **options) as editor:
            await steps(editor)

    asyncio.run(run())


def test_questions_in_an_included_file(folder):
    async def steps(editor):
        assert await editor.definition("Ops.td", "ADD_|e64") == [
            ("Ops.td", 1, "Forms"),
            ("Classes.td", 5, "_e64"),
        ]
        assert await editor.definition("Ops.td", "NOP.|Size") == [("Classes.td", 1, "Size")]
        assert await editor.references("Classes.td", "op; int S|ize") == [
            ("Classes.td", 5, "Size"),
            ("Ops.td", 3, "Size"),
        ]
        assert await editor.references("Ops.td", "def |NOP") == [("Ops.td", 3, "NOP"), ("Ops.td", 4, "!cast")]
        assert "int Opcode = 272;" in await editor.hover("Ops.td", "ADD_|e64")
        assert "ADD_e32, ADD_e64" in await editor.hover("Ops.td", "defm A|DD")
        assert "= 16" in await editor.hover("Ops.td", "<B|ase>")
        assert "= 8 in ADD_e64" in await editor.hover("Classes.td", "let S|ize")
        assert await editor.hover("Ops.td", "/* |é") is None
        editor.open("Root.td")
        assert await editor.definition("Root.td", '"O|ps') == [("Ops.td", 1, "")]

        outline = await editor.outline("Classes.td")
        assert {each.name: [child.name for child in each.children] for each in outline} == {
            "Inst": ["Opcode", "Size"],
            "Other": ["Size"],
            "Forms": ["_e32", "_e64"],
            "Base": [],
        }
        found = await editor.client.workspace_symbol_async(lsp.WorkspaceSymbolParams("add_"))
        assert [each.name for each in found] == ["ADD_e32", "ADD_e64"]

    session(folder, steps)


def test_broken_input_is_reported_and_survived(folder):
    async def steps(editor):
        await editor.definition("Ops.td", "|NOP")
        editor.edit("Ops.td", "defm ADD", "\n\ndef New : Inst<1> { let S\ndefm ADD")
        (fault,) = await editor.diagnostics("Ops.td", bool)
        assert (fault.range.start.line, fault.message) == (
            3,
            "expected '=' after the field's name, found 'defm'",
        )
        assert await editor.completion("Ops.td", "let S|") == ["Size"]
        assert await editor.definition("Ops.td", "New : I|nst") == [("Classes.td", 1, "Inst")]
        assert await editor.definition("Ops.td", "= N|OP") == [("Ops.td", 5, "NOP")]
        with pytest.raises(JsonRpcException, match="has errors"):
            await editor.rename("Ops.td", "|Alias", "Other2")

        editor.edit("Ops.td", "let S", 'let Size = "big"; }')
        (fault,) = await editor.diagnostics("Ops.td", lambda found: found and "big" in found[0].message)
        assert editor.described(editor.uri("Ops.td"), fault.range) == ("Ops.td", 3, "Size")
        editor.edit("Ops.td", '"big"', "4")
        await editor.diagnostics("Ops.td", lambda found: not found)
        assert await editor.rename("Ops.td", "|New", "Newer") == [("Ops.td", 3, "New")]

        editor.edit("Classes.td", "class Inst", "/* class Inst")
        await editor.diagnostics("Classes.td", bool)
        with pytest.raises(JsonRpcException, match="has errors"):
            await editor.rename("Ops.td", "|Alias", "Other2")
        assert "int Size = 4;" in await editor.hover("Ops.td", "def N|ew")

    session(folder, steps)


def test_answers_do_not_wait_for_an_evaluation(folder):
    """The edit makes the evaluation wait for ever, on a pipe that nobody writes to."""

    async def steps(editor):
        await editor.definition("Ops.td", "|NOP")
        (folder / "Root.td").unlink()
        os.mkfifo(folder / "Root.td")
        editor.edit(
            "Ops.td",
            "def NOP",
            "defm SUB : Fo\ndef X : In { int y = !ad; int z = NOP.O; int w = Ba; }\ndef NOP",
        )
        await asyncio.sleep(0.6)
        assert await editor.completion("Ops.td", "SUB : Fo|") == ["Forms"]
        assert await editor.completion("Ops.td", "X : In|") == ["Inst"]
        assert (await editor.completion("Ops.td", "!ad|"))[0] == "add"
        assert await editor.completion("Ops.td", "NOP.O|") == ["Opcode"]
        assert await editor.completion("Ops.td", "= Ba|") == ["Base"]
        assert await editor.definition("Ops.td", "z = N|OP") == [("Ops.td", 4, "NOP")]

    session(folder, steps)


def test_rename_goes_by_meaning_or_refuses(folder):
    async def steps(editor):
        assert await editor.rename("Ops.td", "NOP.S|ize", "Length") == [
            ("Classes.td", 1, "Size"),
            ("Classes.td", 5, "Size"),
            ("Ops.td", 3, "Size"),
        ]
        assert await editor.rename("Classes.td", "Opcode = o|p", "number") == [("Classes.td", 1, "op")] * 2
        for point, name, reason in [
            ("def N|OP", "Idle", "found from a string"),
            ("ADD_|e64", "Long", "not written out"),
            ("NOP.S|ize", "Opcode", "already in use"),
            ("def A|lias", "def", "cannot be a name"),
        ]:
            with pytest.raises(JsonRpcException, match=reason):
                await editor.rename("Ops.td", point, name)

    session(folder, steps)


def test_an_edit_after_a_form_feed_lands_on_its_line(folder):
    async def steps(editor):
        editor.edit("Ops.td", "defm ADD", "// \f \u2028\r\ndefm ADD")
        editor.edit("Ops.td", "ADD_e64; int Bytes", "ADD_e32; int Length")
        (alias,) = [each for each in await editor.outline("Ops.td") if each.name == "Alias"]
        assert [each.name for each in alias.children] == ["To", "Length"]

    session(folder, steps)


def test_a_record_of_a_class_that_is_defined_twice_has_a_hover(folder):
    (folder / "Ops.td").write_text("class A { int b = 1; } class A; def early : A;")

    async def steps(editor):
        assert "int b = 1;" in await editor.hover("Ops.td", "e|arly")

    session(folder, steps)


def test_degenerate_documents_are_answered(folder):
    texts = [
        "",
        "a" * 300_000,
        "[{ " * 60_000,
        "def : " * 700,
        "defset list<int> a = {" * 500 + "}" * 500,
        "\0",
    ]

    async def steps(editor):
        for text in texts:
            editor.edit("Ops.td", editor.texts["Ops.td"], f"{text} ~")
            assert await editor.hover("Ops.td", "~|") is None
            await editor.completion("Ops.td", "~|")
            await editor.outline("Ops.td")
        assert await editor.definition("Classes.td", "_e32 : I|nst") == [("Classes.td", 1, "Inst")]

    session(folder, steps)


def test_malformed_messages_are_refused_and_survived(folder):
    def message(method, params, **rest):
        return json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()

    def outline(uri, number):
        return message("textDocument/documentSymbol", {"textDocument": {"uri": uri}}, id=number)

    bodies = [
        message("initialize", {"capabilities": {}, "initializationOptions": {"roots": 5}}, id=1),
        message("initialize", {"capabilities": {}}, id=2),
        *(b"{", b"[]", b"\xff", b"[" * 100_000, message("textDocument/hover", {}, id=3)),
        outline("file:///a%00b.td", 4),
        outline((folder / "Ops.td").as_uri(), 5),
    ]
    sent = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
    command = [sys.executable, "-m", "wavesmith", "td", "lsp"]
    done = subprocess.run(command, input=b"no header\r\n\r\n" + sent, capture_output=True, timeout=120)
    replies = map(json.loads, re.split(rb"Content-Length.*?\r\n\r\n", done.stdout, flags=re.DOTALL)[1:])
    answers = {each.get("id"): each for each in replies}
    assert "'roots' must be a list of strings" in answers[1]["error"]["message"]
    assert "cannot name a file" in answers[4]["error"]["message"]
    assert [each["name"] for each in answers[5]["result"]] == ["ADD", "NOP", "Alias", "Found"]
    assert b"Traceback" not in done.stderr


def test_a_named_root_with_its_includes_and_macros(folder):
    (folder / "far").mkdir()
    (folder / "Root.td").unlink()
    (folder / "far/Top.td").write_text(f"#ifdef ON\n{FILES['Root.td']}#endif\n")

    async def steps(editor):
        assert await editor.definition("Ops.td", ": I|nst") == [("Classes.td", 1, "Inst")]

    session(folder, steps, options={"roots": ["far/Top.td"], "includeDirs": ["."], "defines": ["ON"]})


def test_neovim_with_the_documented_set_up(folder):
    nvim = shutil.which("nvim") or missing("neovim is not installed")
    (set_up,) = re.findall(r"```lua\n(.*?)```", (ROOT / "docs/td.md").read_text(), re.DOTALL)
    (folder / "init.lua").write_text(set_up)
    (folder / "steps.lua").write_text("""
        vim.cmd("edit Ops.td")
        vim.wait(60000, function()
          local _, client = next(vim.lsp.buf_get_clients(0))
          return client and client.initialized
        end)
        vim.api.nvim_win_set_cursor(0, {2, 11})
        vim.lsp.buf.definition()
        vim.wait(60000, function() return vim.fn.expand("%:t") == "Classes.td" end)
        io.stdout:write(vim.fn.expand("%:t"), ":", vim.fn.line("."), ":", vim.fn.expand("<cword>"))
    """)
    homes = {f"XDG_{each}_HOME": str(folder / "home") for each in ("CACHE", "CONFIG", "DATA", "STATE")}
    environment = {
        **os.environ,
        **homes,
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
    }
    command = [nvim, "--headless", "-n", "-u", "init.lua", "-c", "luafile steps.lua", "-c", "qa!"]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=150)
    assert done.stdout == "Classes.td:1:Inst", done.stderr


def test_lines_are_matched_across_edits():
    lines = LineMap("a\nb\nc\nd\ne", "a\nx\ny\nb\nC\nd")
    assert [lines.to_new(line) for line in range(5)] == [
        (0, True),
        (3, True),
        (4, False),
        (5, True),
        (5, False),
    ]
    assert [lines.to_old(line)[0] for line in range(6)] == [0, 0, 0, 1, 2, 3]
