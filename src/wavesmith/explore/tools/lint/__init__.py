"""`td lint`: likely mistakes that the language allows."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable

from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.lint import collisions, instructions, lets, names
from wavesmith.explore.tools.lint.finding import Finding, Note, Suspicion
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.source import readable

__all__ = ["CHECKS", "Finding", "lint"]

CHECKS: dict[str, Callable[[Tree], Iterable[Suspicion]]] = {
    "shadowed-record": names.shadowed_records,
    "unused-class": names.unused_classes,
    "unused-argument": names.unused_arguments,
    "overridden-let": lets.overridden_lets,
    "unknown-operand": instructions.unknown_operands,
    "unset-bits": instructions.unset_bits,
    "encoding-collision": collisions.encoding_collisions,
}

_ALLOWANCE = re.compile(r"//.*\btd-lint: allow ([\w, -]+)")


def lint(tree: Tree, checks: Iterable[str] = CHECKS, *, libraries: bool = False) -> list[Finding]:
    """The findings in the order of the source.

    Files outside the root's folder are libraries, whose other users this tree cannot see. A line that ends in
    `// td-lint: allow CHECK` is exempt from that check.
    """
    home = os.path.join(os.path.dirname(os.path.abspath(tree.request.root.path)), "")
    findings = {}
    with room_to_work():
        for check in checks:
            if check not in CHECKS:
                raise tree.unknown("check", check, CHECKS)
            for message, at, notes, records in CHECKS[check](tree):
                location = tree.location(at)
                allowed = _ALLOWANCE.search(location.text)
                if allowed and check in re.split("[, ]", allowed[1]):
                    continue
                if libraries or os.path.abspath(location.file).startswith(home):
                    located = [Note(readable(text), tree.location(place)) for text, place in notes]
                    finding = Finding(check, readable(message), location, located, [*map(readable, records)])
                    findings[check, location, message] = at, finding
    return [finding for _, finding in sorted(findings.values(), key=lambda each: each[0])]
