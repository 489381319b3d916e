"""Damaged `.td` files, for the evaluator, the cache's format and the printers, and now and then `td`."""

import re
from functools import cache, partial

from tests.explore.exercise import exercise_tools
from tests.fuzzing import outcome
from tests.references import ROOT
from tests.tablegen import random_programs
from wavesmith import TableGenError
from wavesmith.tablegen import storage
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.evaluation import evaluate
from wavesmith.tablegen.evaluation.operators import OPERATORS
from wavesmith.tablegen.printing import joined
from wavesmith.tablegen.printing.json import json_parts
from wavesmith.tablegen.printing.text import text_parts
from wavesmith.tablegen.source import TOKEN, SourceFile, normalized

SUFFIX = ".td"
_PATH = "/nowhere/Root.td"
_SHARE_FOR_THE_TOOLS = 0.05  # they take many times as long as the evaluator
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
    return [tokens for tokens in small if outcome(partial(_evaluate, _text(tokens))) == "accepted"]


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
    with_tools = rng.random() < _SHARE_FOR_THE_TOOLS

    def feed():
        if with_tools:
            is_accepted = outcome(partial(_evaluate, text)) == "accepted"
            exercise_tools(_request(original), _request(text), is_accepted)
        _evaluate(text)

    return text.encode("latin-1"), feed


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


def _evaluate(text):
    """An error has a place, and records print the same after a trip through the cache's format."""
    try:
        database = evaluate(_request(text))
    except TableGenError as error:
        assert error.location, error.report()
        raise
    restored = storage.from_bytes(storage.to_bytes(database), database.includes, database.texts)
    for parts in (text_parts, json_parts):
        assert joined(parts(database)) == joined(parts(restored))
