"""Short programs, written with `|` between their lines."""

import wavesmith


def lines_of(text):
    return [line.strip() for line in text.split("|")]


def findings(gpu, text, **options):
    """The kind, line and cure of each. Putting the cures in must leave nothing to find."""
    lines = lines_of(text)
    report = wavesmith.check("\n".join(lines) + "\n", gpu, **options)
    if report and all(each.insert for each in report):
        for each in reversed(report):
            lines[each.line - 1 : each.line - 1] = each.insert
        assert not wavesmith.check("\n".join(lines) + "\n", gpu, **options)
    return [(each.kind, each.line, " | ".join(each.insert)) for each in report]
