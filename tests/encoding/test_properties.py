import contextlib
import functools
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith
from tests.encoding import generating
from wavesmith.expressions import Scope

GPUS = st.sampled_from(["gfx600", "gfx803", "gfx950", "gfx1010", "gfx1100", "gfx1201", "gfx1250"]).map(
    wavesmith.target
)
SEEDS = st.integers(0, 2**32).map(random.Random)


@functools.cache
def forms_of(gpu):
    return list(generating.every_form(gpu, random.Random(0)))


def some_instruction(gpu, rng):
    while not (found := generating.instance(gpu, rng.choice(forms_of(gpu)), rng)):
        pass
    return found


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except wavesmith.AssemblyError as error:
        return error.message


@given(GPUS, SEEDS)
def test_any_bytes_decode_or_raise_decode_error(gpu, rng):
    for _ in range(50):
        near = generating.flipped(bytes(some_instruction(gpu, rng)), rng)
        for data in rng.randbytes(rng.randrange(24)), near[: rng.randrange(25)]:
            with contextlib.suppress(wavesmith.DecodeError):
                found = gpu.decode(data)
                assert bytes(found) == data[: found.size]
                assert all(operand.text in str(found) for operand in found.operands)


@given(GPUS, SEEDS)
def test_printed_text_that_assembles_prints_the_same_again(gpu, rng):
    for _ in range(20):
        data = outcome(gpu.encode, str(some_instruction(gpu, rng)))
        if isinstance(data, bytes):
            assert gpu.encode(str(gpu.decode(data))) == data


@settings(max_examples=200)
@given(GPUS, SEEDS)
def test_the_quick_ways_agree_with_the_matcher_on_damaged_text(gpu, rng):
    for _ in range(20):
        text = generating.respelled(some_instruction(gpu, rng), rng)
        for _ in range(rng.choice([0, 0, 1, 2])):
            at = rng.randrange(len(text) + 1)
            text = (
                text[:at] + rng.choice(["", *" \t,:;[]()|-.0vé", "::", ", "]) + text[at + rng.randrange(2) :]
            )
        if rng.random() < 0.3:
            words = re.findall(r", [^, ]+|[^, ]+| ", text)
            words.insert(rng.randrange(len(words)), words.pop(rng.randrange(len(words))))
            text = "".join(words)
        expected = outcome(lambda text=text: gpu.encoder.match(text).result())
        assert [outcome(gpu.encode, text), outcome(gpu.encode, text)] == [expected, expected], text


@given(GPUS, SEEDS)
def test_symbols_and_spacing_leave_the_bytes_alone(gpu, rng):
    scope = Scope()
    scope["base"] = 3
    for _ in range(10):
        text = str(some_instruction(gpu, rng))
        expected = outcome(gpu.encode, text)
        if isinstance(expected, bytes):
            plus = rng.choice(["+", " + "])
            text = re.sub(r"\b([sv])(\d+)\b", rf"\1[\2{plus}base-3]", text)
            text = re.sub(r"\boffset:(\d+)\b", rf"offset:\1{plus}base-3", text)
            text = text.replace(", ", rng.choice([",", " ,\t", ",  "])).replace(
                " ", rng.choice([" ", "\t"]), 1
            )
            assert gpu.encoder.encode(text, scope) == expected, text
