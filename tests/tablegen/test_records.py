"""The Python API."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.references import ROOT
from wavesmith import tablegen
from wavesmith.tablegen import BitRef, Bits, Unresolved

SOURCE = """\
class Reg<int n> { int number = n; }
def ops; def R0 : Reg<0>;
class Inst<bits<4> opcode> {
  field bits<8> Encoding;
  bits<3> src; bit flag;
  let Encoding{7-4} = opcode; let Encoding{2-0} = src; let Encoding{3} = flag;
  bits<70> Wide = { 0b100000, 0b1000000000000000000000000000000000000000000000000000000000000001 };
  string Text = "né"; code Body = [{ x }]; int Size = -4; bit Pure = true; Reg Base = ?;
  list<list<Reg>> Uses = [[R0], [Reg<1>]];
  dag Operands = (ops:$all R0:$dst, (ops 1), $src);
  field int Later = !add(flag, 1);
}
multiclass Pair<bits<4> opcode> {
  def _b : Inst<opcode>;
  foreach i = [0] in def _a : Inst<i>;
}
defm ADD : Pair<9>;
dump "done";
"""


@pytest.fixture(params=["evaluated", "cached"])
def records(request, tmp_path):
    path = tmp_path / "isa.td"
    path.write_text(SOURCE)
    first = tablegen.load(path)
    return tablegen.load(path) if request.param == "cached" else first


def test_fields_are_python_values(records):
    add = records["ADD_b"]
    assert [add[name] for name in ("Text", "Body", "Size", "Pure", "Base")] == ["né", " x ", -4, 1, None]
    assert add["Wide"] == 1 << 69 | 1 << 63 | 1
    assert add["Uses"] == [[records["R0"]], [records["anonymous_0"]]]
    assert add["Later"] == Unresolved("!add(flag, 1)")
    assert add.type_of("Uses") == "list<list<Reg>>"


def test_unknown_bits_name_their_fields(records):
    encoding = records["ADD_b"]["Encoding"]
    assert isinstance(encoding, Bits)
    assert list(encoding) == [*(BitRef("src", index) for index in range(3)), BitRef("flag", 0), 1, 0, 0, 1]
    assert list(records["ADD_b"]["src"]) == [None] * 3


def test_dags(records):
    dag = records["ADD_b"]["Operands"]
    assert (dag.operator, dag.name, dag.names) == (records["ops"], "all", ("dst", None, "src"))
    assert (dag["dst"], dag[1].args, dag["src"]) == (records["R0"], (1,), None)
    assert [str(each) for each in dag.walk()] == ["(ops:$all R0:$dst, (ops 1), ?:$src)", "(ops 1)"]
    assert next(iter(dag)) == (records["R0"], "dst")


def test_records_come_in_the_order_of_definition(records):
    assert list(records) == ["ops", "R0", "anonymous_0", "ADD_b", "ADD_a"]
    assert records.instances("Inst") == [records["ADD_b"], records["ADD_a"]]
    assert [each.is_anonymous for each in records.instances("Reg")] == [False, True]
    assert records.classes == ["Reg", "Inst"]


def test_a_record_describes_itself(records):
    register = records["R0"]
    assert (register.classes, register.fields, dict(register.items())) == (
        ("Reg",),
        ("number",),
        {"number": 0},
    )
    assert register.is_a("Reg")
    assert not register.is_a("Inst")
    assert ("number" in register, "other" in register, register.get("other", 5)) == (True, False, 5)
    assert register.text() == "def R0 {\t// Reg\n  int number = 0;\n}\n"


def test_locations_lead_from_the_def_to_the_defm(records):
    assert [(each.line, each.column) for each in records["ADD_a"].locations] == [(15, 26), (17, 12)]
    assert records["ADD_b"].location.text == "  def _b : Inst<opcode>;"
    assert [(each.message, each.location.line) for each in records.messages] == [("done", 18)]


def test_what_is_missing_is_named(records):
    assert "SUB" not in records
    for read in (lambda: records["SUB"], lambda: records.instances("SUB"), lambda: records["R0"]["SUB"]):
        with pytest.raises(KeyError, match="SUB"):
            read()


def test_a_list_is_the_readers_own(records):
    records["ADD_b"]["Uses"][0].clear()
    assert records["ADD_b"]["Uses"][0] == [records["R0"]]


def test_includes_and_macros(tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/far.td").write_text("#ifdef WANTED\ndef far;\n#endif\n")
    (tmp_path / "near.td").write_text("def near;")
    (tmp_path / "root.td").write_text('include "far.td" include "near.td"')
    records = tablegen.load(tmp_path / "root.td", [tmp_path / "lib"], ["WANTED"])
    assert list(records) == ["far", "near"]
    assert records.files == [str(tmp_path / name) for name in ("root.td", "lib/far.td", "near.td")]


def test_a_file_from_windows_gives_the_same_records(tmp_path):
    text = "// café\n#ifndef A\ndef d { code c = [{a\nb}]; }\n#endif"
    (tmp_path / "windows.td").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert tablegen.load(tmp_path / "windows.td")["d"]["c"] == "a\nb"


def test_threads_may_load_at_once():
    def total(count):
        records = tablegen.loads(f"class C<int n> {{ int v = n; }} foreach i = 0...{count} in def : C<i>;")
        return sum(each["v"] for each in records.instances("C"))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(2000, 2008))) == [sum(range(n + 1)) for n in range(2000, 2008)]


def test_the_back_end_in_the_manual(tmp_path, monkeypatch, capsys):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/tablegen.md").read_text(), re.DOTALL)[1:4])
    monkeypatch.chdir(tmp_path)
    (tmp_path / "toy.td").write_text(blocks["tablegen"])
    exec(blocks["python"], {})
    assert capsys.readouterr().out == blocks["text"]


def test_a_lone_macro_or_folder_is_one_item(tmp_path):
    (tmp_path / "a.td").write_text("#ifdef FOO\ndef a;\n#endif\n")
    assert list(tablegen.loads('include "a.td"', include_dirs=str(tmp_path), defines="FOO")) == ["a"]
