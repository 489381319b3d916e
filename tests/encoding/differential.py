"""Compares encoding and decoding with LLVM on generated instructions.

python -m tests.encoding.differential gfx942 gfx1100:+wavefrontsize64 --rounds 20
"""

import argparse
import collections
import random
import re

import wavesmith
from tests.encoding import generating, llvm
from tests.encoding.deliberate import is_deliberate

Difference = collections.namedtuple("Difference", "kind text ours theirs")


class Comparison:
    def __init__(self, name, features="", seed=0):
        self.gpu = wavesmith.target(name, features)
        self.name, self.features = name, features
        self.rng = random.Random(f"{name} {features} {seed}")
        self.counts = collections.Counter()
        self.differences = []

    def instances(self, rounds, share=1.0):
        forms = [form for form in generating.every_form(self.gpu, self.rng) if self.rng.random() < share]
        made = [[generating.instance(self.gpu, form, self.rng) for _ in range(rounds)] for form in forms]
        self.counts["forms"] += len(forms)
        return [found for some in made for found in some if found]

    def encode(self, text):
        try:
            return self.gpu.encode(text)
        except wavesmith.AssemblyError as error:
            return error.message

    def decode(self, data):
        try:
            found = self.gpu.decode(data)
        except wavesmith.DecodeError as error:
            return str(error), 0
        return str(found), found.size

    def texts(self, texts, kind):
        """Both assemblers refuse each text, or give the same bytes."""
        self.counts[kind] += len(texts)
        answers = llvm.assemble(self.name, self.features, texts)
        unequal = [
            Difference(kind, text, ours, theirs)
            for text, theirs in zip(texts, answers, strict=True)
            if (ours := self.encode(text)) != theirs and bytes in (type(ours), type(theirs))
        ]
        if self.gpu.version[0] >= 11:
            # We take either spelling of a 16-bit register in either mode.
            for mode in "+-":
                features = f"{self.features},{mode}real-true16"
                other = Comparison(self.name, features)
                lenient = [each for each in unequal if isinstance(each.theirs, str)]
                respelled = [other.decode(each.ours)[0] for each in lenient]
                respelled += [each.text for each in lenient]
                encoded = llvm.assemble(self.name, features, respelled)
                answers = zip(lenient * 2, respelled, encoded, strict=True)
                excused = {
                    each for each, text, data in answers if data == each.ours and _is_16_bit(each.text, text)
                }
                unequal = [each for each in unequal if each not in excused]
        for difference in unequal:
            self.note(difference)

    def note(self, difference):
        if is_deliberate(self.name, *difference[1:]):
            self.counts[f"deliberately different when {difference.kind}"] += 1
        else:
            self.differences.append(difference)

    def windows(self, windows, kind):
        """Where LLVM's text for some bytes assembles back to them, we agree both ways."""
        self.counts[kind] += len(windows)
        if self.gpu.version[0] < 8:
            return self.texts([text for text, size in map(self.decode, windows) if size], kind + " text")
        read = zip(windows, llvm.disassemble(self.name, self.features, windows), strict=True)
        found = [
            (window, *answer) for window, answer in read if answer and not re.search(r"/\*|;", answer[0])
        ]
        again = llvm.assemble(self.name, self.features, [text for _, text, _ in found])
        for (window, text, size), data in zip(found, again, strict=True):
            if data == window[:size]:
                self.counts["mapped both ways by LLVM"] += 1
                if (ours := self.encode(text)) != data:
                    self.note(Difference(kind, text, ours, data))
                elif (ours := self.decode(window)) != (text, size):
                    self.note(Difference(kind, text, ours[0], data))
        return None

    def sweep(self, instances):
        self.windows(list(generating.opcode_sweep(instances, self.rng)), "swept")

    def run(self, rounds, share=1.0, sweep=True, respell=False):
        instances = self.instances(rounds, share)
        self.texts(list(map(str, instances)), "generated")
        self.windows([bytes(found).ljust(llvm.WINDOW, b"\0") for found in instances], "decoded")
        self.windows([generating.flipped(bytes(found), self.rng) for found in instances], "flipped")
        if sweep:
            self.sweep(instances)
        if respell:
            self.texts([generating.respelled(found, self.rng) for found in instances], "respelled")
        return self.differences


def _is_16_bit(*texts):
    return bool(re.search(r"\.[lh]\b|_b16|op_sel", " ".join(texts)))


def _show(answer):
    return answer.hex() if isinstance(answer, bytes) else answer[:130]


def _sort_of(difference):
    ours, theirs = difference.ours, difference.theirs
    reasons = [
        each
        for each in (ours, theirs)
        if isinstance(each, str) and each.split()[0] != difference.text.split()[0]
    ]
    reason = re.sub(r"`[^`]*`|\w*\d\w*", "#", reasons[0])[:60] if reasons else type(ours).__name__
    return reason, re.match(r"[a-z]+(_cmp|_dual|_pk|_s?mfma|_s?wmma|_cvt)?", difference.text)[0]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("targets", nargs="+", metavar="GPU[:FEATURES]")
    parser.add_argument("--rounds", type=int, default=3, help="instances of each form")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", type=int, default=30, help="sorts of difference to print")
    parser.add_argument("--examples", type=int, default=5, help="to print for each sort")
    parser.add_argument(
        "--no-sweep", action="store_true", help="leave out the sweep of each format's opcodes"
    )
    parser.add_argument("--respell", action="store_true", help="also change operands and modifiers at random")
    arguments = parser.parse_args()
    sorts = collections.defaultdict(list)
    for written in arguments.targets:
        comparison = Comparison(*written.split(":"), seed=arguments.seed)
        for difference in comparison.run(
            arguments.rounds, sweep=not arguments.no_sweep, respell=arguments.respell
        ):
            sorts[_sort_of(difference)].append((written, difference))
        print(written, dict(comparison.counts), len(comparison.differences), "differ", flush=True)
    for found in sorted(sorts.values(), key=len, reverse=True)[: arguments.show]:
        found.sort(key=lambda each: len(each[1].text), reverse=True)
        shortest = list({each[1].text.split()[0]: each for each in found}.values())[::-1]
        kind, _, ours, theirs = shortest[0][1]
        print(f"{len(found)} in {len(shortest)} mnemonics, {kind}; we: {_show(ours)} | LLVM: {_show(theirs)}")
        for written, difference in shortest[:: 1 + len(shortest) // arguments.examples]:
            print(f"    [{written}] {difference.text}")
    return bool(sorts)


if __name__ == "__main__":
    raise SystemExit(main())
