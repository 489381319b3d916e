"""Lets a branch that cannot reach its label get there in hops, which need no register."""

from __future__ import annotations

from wavesmith.compiler.machine.target import Machine

# A branch reaches 2**15 dwords, and no instruction has more than three. The rest is room for the hops.
_LINES_BETWEEN_STOPS = 4000


def bring_branches_within_reach(lines: list[str], machine: Machine) -> list[str]:
    """The code is cut into stretches, with a stop between each two. A branch passes at most one stop."""
    if len(lines) <= 2 * _LINES_BETWEEN_STOPS:
        return lines
    jump = machine.operations["S_BRANCH"].mnemonic
    stretches = [lines[at : at + _LINES_BETWEEN_STOPS] for at in range(0, len(lines), _LINES_BETWEEN_STOPS)]
    homes = {
        line[:-1]: number for number, stretch in enumerate(stretches) for line in stretch if line[-1] == ":"
    }
    # Before each stretch: from a hop's label to its target.
    stops: list[dict[str, str]] = [{} for _ in stretches]

    def towards(label: str, number: int) -> str:
        home = homes[label]
        if abs(home - number) <= 1:
            return label
        stop = number + (1 if home > number else -1)
        hop = f"{label}_hop{stop}"
        if hop not in stops[stop]:
            stops[stop][hop] = towards(label, stop)
        return hop

    for number, stretch in enumerate(stretches):
        for position, line in enumerate(stretch):
            mnemonic, _, label = line.partition(" ")
            if label in homes:
                stretch[position] = f"{mnemonic} {towards(label, number)}"
    result = []
    for stretch, hops in zip(stretches, stops, strict=True):
        if hops:
            past = f"{next(iter(hops))}_past"
            result += [
                f"{jump} {past}",
                *(each for hop, to in hops.items() for each in (f"{hop}:", f"{jump} {to}")),
                f"{past}:",
            ]
        result += stretch
    return result
