"""Damaged LLVM IR, and damaged text of the generic IR. The samples are small, so that an input is cheap."""

import re
from functools import cache
from pathlib import Path

from tests.compiler.test_operations import SNIPPETS
from tests.compiler.test_patterns import LIKE_LLC
from tests.fuzzing.mutating import mutated_text
from wavesmith import CompileError
from wavesmith.compiler import Compilation, Options

SUFFIX = ".ll"
GPUS = ["gfx700", "gfx803", "gfx90a", "gfx942", "gfx1100", "gfx1201"]
TYPES = ["i1", "i7", "i8", "i16", "i32", "i64", "i96", "half", "bfloat", "float", "double", "void", "label"]
TYPES += ["ptr", "ptr addrspace(3)", "ptr addrspace(8)", "<1 x i32>", "<3 x i1>", "<2 x half>", "<2 x ptr>"]
TYPES += ["{}", "{ i32, i1 }", "[2 x i8]", "[4000000000 x {}]"]
NUMBERS = ["0", "-1", "3", "33", "4096", "4294967296", "9" * 30, "1.5", "undef", "null", "zeroinitializer"]
# Exchanging two words of one class keeps the syntax, and so gets past the parser.
_CLASSES = [
    (r"%[\w.]+", NUMBERS),
    (r"\b(?:i\d+|half|float|double|ptr(?: addrspace.\d.)?|s\d+)(?!\w)|<\d+ x \w+>", TYPES),
    (r"(?<![\w%#!.])-?\d+\b", NUMBERS),
    (r"(?<== )[a-z]\w*|G_\w+", []),
    (r"@[\w.]+|bb\.\d+", []),
]


@cache
def modules():
    return [path.read_text() for path in sorted((Path(__file__).parent / "ir_samples").glob("*.ll"))]


@cache
def generic_modules():
    return [
        Compilation(source, "gfx942", options=Options(stop_after=name)).stopped
        for source in modules()
        for name in ("translate", "uniformity", "regbankselect")
    ]


def _kernel(snippet):
    """Its operands are arguments, and those that are pointers lead to themselves."""
    result, lines = snippet.result or snippet.type, snippet.expanded()
    named = dict.fromkeys(re.findall(r"%(?:[abc]|(?:at|in)\.[abc])\b", lines))
    parameters = "".join(f", {'ptr addrspace(1)' if '.' in name else snippet.type} {name}" for name in named)
    row = "%row = call i32 @llvm.amdgcn.workitem.id.x()\n" * ("%row" in lines)
    return (
        f"define amdgpu_kernel void @k(ptr addrspace(1) %out{parameters}) {{\nentry:\n"
        f"{row}{lines}\nstore {result} %r, ptr addrspace(1) %out\nret void\n}}\n"
    )


@cache
def operations():
    return [_kernel(snippet) for snippet in (*SNIPPETS, *LIKE_LLC * 4)]


@cache
def _vocabulary(pattern):
    return sorted(set(re.findall(pattern, "".join([*operations(), *modules(), *generic_modules()]))))


def _damaged_once(source, rng):
    luck = rng.random()
    if luck < 0.25:
        return mutated_text(source, rng)
    if luck < 0.35:
        lines = source.splitlines(keepends=True) or [""]
        moved = lines.pop(rng.randrange(len(lines)))
        lines.insert(rng.randint(0, len(lines)), moved * rng.randrange(3))
        return "".join(lines)
    pattern, others = rng.choice(_CLASSES)
    if not (words := list(re.finditer(pattern, source))):
        return mutated_text(source, rng)
    old = rng.choice(words)
    new = rng.choice(rng.choice([[word[0] for word in words], others or _vocabulary(pattern)]))
    if luck < 0.55:
        return re.sub(pattern, lambda word: new if word[0] == old[0] else word[0], source)
    return source[: old.start()] + new + source[old.end() :]


def damaged(rng):
    source = rng.choice(rng.choice([operations(), operations(), modules(), modules(), generic_modules()]))
    for _ in range(rng.choice([1, 1, 2, 3])):
        source = _damaged_once(source, rng)
    gpu = None if '"gfx' in source else rng.choice(GPUS)
    return source, lambda: _feed(source, gpu, is_thorough=rng.random() < 0.25)


def _feed(source, gpu, is_thorough):
    """A pass that spoils the program, or source that does not assemble, is a fault and no refusal."""
    try:
        done = Compilation(source, gpu, options=Options(verify_each=is_thorough))
        if is_thorough:
            done.code_object()
    except CompileError as error:
        is_ours = error.message.startswith("after ") or "(compiled)" in error.report()
        assert not is_ours or source.startswith("generic") or " asm " in source, error.message
        raise
