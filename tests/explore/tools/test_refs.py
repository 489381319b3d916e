"""`td refs`."""

import re

from tests.explore.installed import include_dir
from wavesmith import explore

SOURCE = """\
def ops; // ops
class Frag<dag operands> { dag Operands = operands; string Note = "ops"; }
def one : Frag<(ops 1)>;
class Other<int ops> { int Note = ops; }
class Derived : Frag<(ops)> { let Note = "x"; }
multiclass Pair { def _a : Derived; }
defm P : Pair;
def user { Frag F = !cast<Frag>("P" # "_a"); string S = one.Note; }
def named : Other<ops = 3>;
"""


def lines(references):
    return [(each.location.line, each.role) for each in references]


def test_one_name_with_two_meanings(tree_of):
    record, argument = explore.references(tree_of(SOURCE), "ops")
    assert lines(record.references) == [(3, "dag operator"), (5, "dag operator")]
    assert record.used_by == ["one", "P_a"]
    assert (argument.name, lines(argument.references)) == ("Other:ops", [(4, "value"), (9, "named argument")])


def test_fields_of_unrelated_classes_are_apart(tree_of):
    tree = tree_of(SOURCE)
    assert len(explore.references(tree, "Note")) == 2
    (field,) = explore.references(tree, "Derived.Note")
    assert (lines(field.overrides), lines(field.references)) == ([(5, "assignment")], [(8, "member")])


def test_pasted_names_and_derived_classes(tree_of):
    tree = tree_of(SOURCE)
    (record,) = explore.references(tree, "P_a")
    assert lines(record.definitions) == [(6, "definition"), (7, "instantiation")]
    assert lines(record.references) == [(8, "lookup")]
    (frag,) = explore.references(tree, "Frag")
    assert (frag.derived_classes, frag.records) == (["Derived"], ["one", "P_a"])
    assert explore.references(tree, "Pair")[0].records == ["P_a"]


def test_an_instruction_has_its_patterns_and_siblings(target):
    store, load = explore.references(target, "STORE")[0], explore.references(target, "LOAD")[0]
    assert [each.source for each in store.patterns] == ["(store GPR:$v, GPR:$a)"]
    assert [each.record for each in load.patterns] == ["LOAD"]
    assert explore.references(target, "TRAP")[0].same_operands != []
    assert "LOAD" not in store.same_operands


def test_ops_in_llvms_files_is_found_exactly_where_it_is_code(target):
    path = include_dir() / "llvm/Target/TargetSelectionDAG.td"
    code = re.sub(
        r'//.*|"[^"\n]*"|\[\{(?s:.*?)\}\]', lambda match: "\n" * match[0].count("\n"), path.read_text()
    )
    written = {number for number, line in enumerate(code.split("\n"), 1) if re.search(r"\(ops\b", line)}
    record = explore.references(target, "ops")[0]
    assert {each.location.line for each in record.references if each.location.file == str(path)} == written
    fragments = {each.name for each in target.records.instances("PatFrags")}
    assert len(fragments) > 300
    assert fragments <= set(record.used_by)


def test_a_long_chain_of_classes(tree_of):
    chain = "".join(f"class C{n + 1} : C{n};" for n in range(1000))
    tree = tree_of(f"class C0 {{ int x = 0; }} {chain} def A : C1000;")
    (base,) = explore.references(tree, "C0")
    assert (len(base.derived_classes), base.records) == (1000, ["A"])
    assert len(explore.trace(tree, "A").classes) == 1001
