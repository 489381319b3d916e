"""Runs every tool on a damaged input, for `tests/fuzzing`. Only our own errors may come."""

import contextlib
import pickle
import random

from wavesmith import DescriptionError, explore
from wavesmith.explore.model.evaluated import partial_tree
from wavesmith.explore.tools.lsp import completions, hovers, navigation, renaming
from wavesmith.explore.tools.lsp.cursor import Cursor
from wavesmith.explore.tools.lsp.document import Document
from wavesmith.explore.tools.lsp.snapshot import Snapshot
from wavesmith.explore.tools.site import site_files
from wavesmith.tablegen.source import readable


def exercise_tools(original, damaged, is_accepted):
    """The first two are requests: for a valid sample, and for what was made of it."""
    tree, errors = partial_tree(damaged)
    assert bool(errors) != is_accepted
    _edit(tree, damaged.root.path, original.root.text, damaged.root.text)
    explore.lint(tree, ["shadowed-record"])
    if is_accepted:
        _explore(tree, original)


def _edit(tree, path, *texts):
    """What the language server does, also for a text that is not the evaluated one."""
    rng, snapshot = random.Random(0), Snapshot(tree)
    Document(path, texts[-1], [])
    for text in texts * 3:
        before = text[: rng.randrange(len(text) + 1)].split("\n")
        cursor = Cursor(snapshot, path, text, len(before) - 1, len(before[-1]))
        hovers.hover(cursor)
        completions.completions(cursor)
        navigation.references(cursor, with_definitions=True)
        with contextlib.suppress(renaming.RenameError):
            renaming.renamed_places(cursor)
            renaming.check_new_name(cursor, "other")


def _explore(tree, original):
    for name in map(readable, tree.names[-3:]):
        for field in explore.trace(tree, name).fields[:5]:
            explore.history(tree, name, field.name)
    for name in tree.index.symbol_names[-5:]:
        with contextlib.suppress(explore.UnknownNameError):
            explore.references(tree, name)
    explore.lint(tree)
    with contextlib.suppress(DescriptionError):
        explore.instruction_table(tree)
    for make in site_files(tree).values():
        make()
    before, errors = partial_tree(original)
    if not errors:
        _compare(before, tree)


def _compare(old, new):
    """Also against the API's values, and with a tree that has been through its stored form."""
    difference, stored = explore.diff(old, new), pickle.loads(pickle.dumps(new))
    assert explore.diff(new, stored).is_empty
    assert explore.diff(old, stored) == difference
    reported = {name for cause in difference.causes for name in cause.records}
    for name in () if difference.renames else old.records.keys() & new.records.keys():
        before, after = [_fields(each.records[name]) for each in (old, new)]
        if before != after and "anonymous_" not in f"{name}{before}{after}":
            assert name in reported


def _fields(record):
    return {name: str(value) for name, value in record.items() if "Record" not in repr(value)}
