"""Random damage to text and to bytes."""

import re

_EXTREMES = [0, 1, 2, 7, 8, 0x40, 0xFF, 0xFF00, 0xFFF1, 0xFFF2, 0xFFFF]
_EXTREMES += [1 << 31, (1 << 32) - 1, 1 << 63, (1 << 64) - 1]
_WORDS = [*"()[]{}<>,:;=\"'\\@%&|!#*/-+.$?\n\t \0é²٣"]
_WORDS += ["-1", "0", "64", "0x", "1e999", "9" * 30, "1<<63", "1f", "0b", "..."]


def mutated_text(text, rng):
    tokens = re.findall(r"[\w.]+|[ \t]+|.|\n", text)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randrange(len(tokens))
        new = rng.choice([[], [rng.choice(_WORDS)], [rng.choice(tokens)], tokens[at : at + 9] * 2])
        tokens[at : at + rng.choice([0, 1, 1, 4])] = new
    return "".join(tokens)


def mutated_number(old, rng):
    near = [old + rng.randint(-9, 9), rng.randrange(16), old ^ 1 << rng.randrange(16), 1 << rng.randrange(64)]
    return rng.choice([rng.choice(_EXTREMES), rng.getrandbits(64), *near])


def mutate_field(data, at, width, rng):
    value = mutated_number(int.from_bytes(data[at : at + width], "little"), rng)
    data[at : at + width] = (value % (1 << 8 * width)).to_bytes(width, "little")


def mutated_bytes(data, rng, start=0, end=None):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 6])):
        width = rng.choice([1, 1, 2, 4, 8])
        mutate_field(data, rng.randrange(start, (end or len(data)) - width) // width * width, width, rng)
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.02 else data)
