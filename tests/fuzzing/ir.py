"""Damaged LLVM IR."""

import re
from functools import cache

import wavesmith
from tests import kernels
from tests.fuzzing.mutating import mutated_text

SUFFIX = ".ll"
GPUS = ["gfx803", "gfx942", "gfx1100"]
# Exchanging two words of one class keeps the syntax, and so gets past the parser.
_CLASSES = [
    r"%[\w.]+",
    r"\b(?:i\d+|half|float|double|ptr)\b|<\d+ x \w+>",
    r"(?<![\w%#!.])-?\d+\b",
    r"(?<== )\w+",
    r"@[\w.]+",
]


@cache
def modules(gpu):
    """Each function that calls no other, with the suite's declarations."""
    text = kernels.build(gpu, *kernels.cases(gpu), output="ir").read_text()
    definition = re.compile(r"(?ms)^define .*?^}\n")
    shared = definition.sub("", text)
    bodies = [each for each in definition.findall(text) if "amdgpu_kernel" in each and len(each) < 6000]
    return [(body, shared) for body in bodies if not re.search(r"call .*@(?!llvm)", body)]


def damaged(rng):
    source = _damaged_module(rng)
    return source, lambda: wavesmith.compile(source)


def _damaged_module(rng):
    body, shared = rng.choice(modules(rng.choice(GPUS)))
    luck, lines = rng.random(), body.splitlines(keepends=True)
    if luck < 0.1:
        return body + mutated_text(shared, rng)
    if luck < 0.3:
        return mutated_text(body, rng) + shared
    if luck < 0.5:
        moved = lines.pop(rng.randrange(len(lines)))
        lines.insert(rng.randrange(len(lines)), moved * rng.randrange(3))
        return "".join(lines) + shared
    words = list(re.finditer(rng.choice(_CLASSES), body))
    old, new = rng.choice(words), rng.choice(words)
    return body[: old.start()] + new[0] + body[old.end() :] + shared
