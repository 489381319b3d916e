"""Damaged inputs, and a run of each through the evaluator and the tools, where only our errors may come."""

import contextlib
import random
import re
from functools import cache

from tests.references import ROOT
from tests.tablegen import random_programs
from wavesmith import DescriptionError, TableGenError, explore
from wavesmith.explore.model.evaluated import partial_tree
from wavesmith.explore.tools.lsp import answers
from wavesmith.explore.tools.lsp.cursor import Cursor
from wavesmith.explore.tools.lsp.document import Document
from wavesmith.explore.tools.lsp.snapshot import Snapshot
from wavesmith.explore.tools.site import site_files
from wavesmith.tablegen import storage
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.evaluation import evaluate
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.printing import joined
from wavesmith.tablegen.printing.json import json_parts
from wavesmith.tablegen.printing.text import text_parts
from wavesmith.tablegen.source import TOKEN, SourceFile, normalized, readable

SUFFIX = ".td"
_PATH = "/nowhere/Root.td"
_ODDITIES = [
    *("?", "NAME", "-1", "0", "64", "65", "9223372036854775807", "-9223372036854775808", "0b1", "true"),
    *('""', "[]", "{}", "[?]", "{?}", "(?)", "[{}]", "[]<int>", "bits<0>", "list<dag>", "field", "#", "..."),
    *("/*", '"', "[{", "\0", "\xe9", "\n#ifdef X\n", "\n#else\n", "\n#endif\n", 'include "x"', "$a", "."),
]


@cache
def samples():
    """The valid pieces of a file, cut at each `//---`, and some random programs; each as its tokens."""
    corners = normalized((ROOT / "tests/tablegen/corners.td").read_bytes())
    texts = re.split("^(?=//--- )", corners, flags=re.M)
    texts += map(random_programs.program, range(20))
    small = [tokens for text in texts if 3 < len(tokens := TOKEN.findall(text)) < 1500]
    return [tokens for tokens in small if not partial_tree(_request(_text(tokens)))[1]]


def _text(tokens):
    return normalized(" ".join(tokens).replace("; ", ";\n").encode("latin-1"))


def _is_alike(first, second):
    return (
        (first[:1].isalpha() and second[:1].isalpha())
        or first[:1] == second[:1]
        or (first + second).isdigit()
    )


def damaged(rng):
    original, text = mutated(samples(), rng)
    with_tools = rng.random() < 0.25
    return text.encode("latin-1"), lambda: exercise(original, text, with_tools=with_tools)


def mutated(samples, rng):
    """A sample's text, and that text damaged. Half of the changes keep the syntax, and so reach further."""
    original = rng.choice(samples)
    tokens = original.copy()
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, length, other = rng.randrange(len(tokens)), rng.randint(1, 8), rng.choice(samples)
        words = [position for position, token in enumerate(tokens) if re.match(r'[\w"!]', token)] or [at]
        word, start = rng.choice(words), rng.randrange(len(other))
        match rng.randrange(8):
            case 0:
                tokens[at : at + length] = [""]
            case 1:
                tokens[at:at] = rng.choice([tokens[at : at + length], other[start : start + length]])
            case 2:
                tokens[at] = rng.choice([*_ODDITIES, tokens[at][:-1], chr(rng.randrange(256))])
            case 3 | 4:
                tokens[word] = (
                    f"!{rng.choice(list(OPERATORS))}"
                    if tokens[word][:1] == "!"
                    else rng.choice(_ODDITIES[:20])
                )
            case _:
                tokens[word] = rng.choice([each for each in tokens if _is_alike(each, tokens[word])])
    return _text(original), _text(tokens)


def _request(text):
    return Request(SourceFile(_PATH, text), [], [], with_class_texts=True)


def exercise(original, damaged, *, with_tools):
    try:
        database = evaluate(_request(damaged))
        restored = storage.from_bytes(storage.to_bytes(database), database.includes, database.texts)
        for parts in (text_parts, json_parts):
            assert joined(parts(database)) == joined(parts(restored))
        refusal = None
    except TableGenError as error:
        assert error.location, error.report()
        refusal = error
    if with_tools:
        tree, errors = partial_tree(_request(damaged))
        assert bool(errors) == bool(refusal)
        _edit(tree, original, damaged)
        explore.lint(tree, ["shadowed-record"])
        if not errors:
            _explore(tree, original)
    if refusal:
        raise refusal


def _edit(tree, *texts):
    """What the language server does, also for a text that is not the evaluated one."""
    rng, snapshot = random.Random(0), Snapshot(tree)
    Document(_PATH, texts[-1], [])
    for text in texts * 3:
        before = text[: rng.randrange(len(text) + 1)].split("\n")
        cursor = Cursor(snapshot, _PATH, text, len(before) - 1, len(before[-1]))
        answers.hover(cursor), answers.completions(cursor), answers.references(cursor, with_definitions=True)
        with contextlib.suppress(answers.RenameError):
            answers.renamed_places(cursor), answers.check_new_name(cursor, "other")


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
    assert explore.diff(tree, tree).is_empty
    before, errors = partial_tree(_request(original))
    if not errors:
        explore.diff(before, tree)
