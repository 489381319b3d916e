"""Encodes a stretch of a long source without knowing what comes before it.

A *run* is a series of instructions that have no symbols, with the labels among them and the branches to
those. Its bytes are the same wherever it stands. Every other line is left as it is.
"""

from __future__ import annotations

import struct
from operator import itemgetter

from wavesmith.assembler.directives.data import plain_integers
from wavesmith.assembler.source import is_name
from wavesmith.encoding.encoder.shortcuts import no_shortcut
from wavesmith.encoding.syntaxes.register_names import register_names
from wavesmith.objects.linking.linker import branch_field
from wavesmith.objects.resources import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from wavesmith.encoding import Target
    from wavesmith.encoding.encoder.shortcuts import Shortcut

    # Its offset and size, its line, and what it leads to.
    Branch = tuple[int, int, str, str]

_store_distance = struct.Struct("<h").pack_into


class OutOfOrder(Exception):
    """The source has to be read in order, to give its bytes or to place a message."""


class Run:
    """`branches` are those whose distance is not known yet; `reached` has the labels of the others."""

    def __init__(self, first: bytes) -> None:
        self.data = bytearray(first)
        self.labels: dict[str, int] = {}
        self.branches: list[Branch] = []
        self.reached: set[str] = set()
        # The names that are not temporary, in the order in which the symbol table is to have them.
        self.mentioned: list[str] = []

    def settle(self) -> None:
        labels, data, branches, self.branches = self.labels, self.data, self.branches, []
        if any(label[:2] != ".L" for label in labels):
            mentions = [(offset, label) for label, offset in labels.items()]
            mentions += [(branch[0], branch[3]) for branch in branches]
            names = dict.fromkeys(map(itemgetter(1), sorted(mentions, key=itemgetter(0))))
            self.mentioned = [name for name in names if name[0] != "." and (name in labels or is_name(name))]
        for branch in branches:
            offset, _, _, label = branch
            try:
                _store_distance(data, offset, branch_field(labels[label] - offset))
                self.reached.add(label)
            except (KeyError, ValueError):
                self.branches.append(branch)


class StretchReader:
    """It remembers the bytes of each line that it has met."""

    def __init__(self, gpu: Target) -> None:
        self._gpu = gpu
        self._known: dict[str, bytes] = {}
        self._shortcuts: dict[str, Shortcut] = {}
        # By mnemonic, the bytes of a branch before its distance is put in.
        self._branches: dict[str, bytes] = {}
        # The first words that are not worth trying.
        self._others: set[str] = set()
        # Where some branches need padding, no distance is known yet.
        self._takes_labels = limits(gpu).get("faulty_branch_offset") is None
        self._is_register = register_names(gpu.tables).is_register

    def read(self, lines: list[str]) -> list[str | Run]:
        items: list[str | Run] = []
        unread = iter(lines)
        for line in unread:
            first = self._encode(line)
            if first is None:
                items.append(line)
            else:
                items.append(run := Run(first))
                items += self._extend(run, unread)
                run.settle()
        return items

    def _extend(self, run: Run, unread: Iterator[str]) -> list[str]:
        """Up to a line of another kind, which is given back."""
        data, labels, branches = run.data, run.labels, run.branches
        known, shortcuts, blank_branches = self._known, self._shortcuts, self._branches
        remembered = known.get
        for line in unread:
            piece = remembered(line)
            if piece is None:
                word, _, rest = line.strip().partition(" ")
                if word in blank_branches and rest[:1] not in "-0123456789":
                    piece = blank_branches[word]
                    branches.append((len(data), len(piece), line, rest))
                elif word in shortcuts and "@" not in rest and (piece := shortcuts[word](rest)):
                    known[line] = piece
                elif not word:
                    piece = known[line] = b""
                elif word[-1] == ":" and not rest and self._is_label(label := word[:-1]):
                    if label in labels:
                        raise OutOfOrder
                    labels[label] = len(data)
                    continue
                elif (piece := self._encode(line)) is None:
                    return [line]
            data += piece
        return []

    def _is_label(self, name: str) -> bool:
        if not (self._takes_labels and is_name(name)):
            return False
        return name[:2] == ".L" or not (name[0] == "." or self._is_register(name))

    def _encode(self, line: str) -> bytes | None:
        """The slower way, which also learns what a word is from its first use."""
        word, _, rest = line.strip().partition(" ")
        if word == ".long":
            return plain_integers(4, rest)
        if not word[:1].isalpha() or word in self._others or word[-1] == ":" or "@" in rest:
            return None
        encoder = self._gpu.encoder
        piece = encoder.attempt(line)
        if word not in self._shortcuts:
            blank = encoder.attempt(f"{word} 0") if self._takes_labels and "," not in rest else None
            if blank and self._gpu.decoder.is_branch(blank):
                self._branches[word] = blank
            elif piece is None:
                self._others.add(word)
                return None
        self._shortcuts[word] = encoder.shortcuts.get(word, no_shortcut)
        if piece is not None:
            self._known[line] = piece
        return piece
