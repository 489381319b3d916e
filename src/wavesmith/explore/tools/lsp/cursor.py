"""What the word at a point of a file means, and which names are in scope there."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable

from wavesmith.explore.index.outline import NOWHERE, Role, Statement, Symbol
from wavesmith.explore.tools.lsp.snapshot import Snapshot, Spot, line_map
from wavesmith.tablegen.source import STRING
from wavesmith.tablegen.typesystem import lineage
from wavesmith.tablegen.values import Def

# Comments, strings and code fragments, closed or not.
_NO_CODE = re.compile(rf'//.*|/\*(?s:.*?)(?:\*/|\Z)|{STRING}|".*|\[\{{(?s:.*?)(?:\}}\]|\Z)')
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_"
# The parents of the record whose body is open at the end of a text.
_HEAD = re.compile(r"\b(?:class|def|defm)\b[^;{}:]*+:([^;{}]*+)\{(?:[^{}]++|\{[^{}]*+\})*+\Z")
# Before a dot at the end of a text: the class of a `!cast` or else a name, and the fields taken from it.
_CHAIN = re.compile(r"(?:!cast<(\w+)>\([^()]*+\)|\b(\w++)(?:<[^<>]*+>)?)((?:\.\w++)*+)\.\Z")
_NEARBY = 4_000
_GLOBAL_KINDS = ("class", "multiclass", "record", "variable", "type")


class Cursor:
    """`before` is the code that leads up to `word`, with comments and strings blanked out.

    `is_exact` says that `place` is the word's own token, which holds on every line that was not edited.
    """

    def __init__(self, snapshot: Snapshot, path: str, text: str, line: int, column: int) -> None:
        self.snapshot, self.tree, self.index = snapshot, snapshot.tree, snapshot.index
        lines = text.split("\n")
        line = min(line, len(lines) - 1)
        self.line = lines[line]
        before, after = self.line[:column], self.line[column:]
        left = before.removeprefix(before.rstrip(_WORD_CHARACTERS))
        right = after.removesuffix(after.lstrip(_WORD_CHARACTERS))
        self.typed, self.word = left, left + right
        self.spot = Spot(path, line, column - len(left), column + len(right))
        # The letter at the end stands for the word, and is blanked with the comment or string that it is in.
        code = _NO_CODE.sub(" ", "\n".join([*lines[:line], self.line[: self.spot.start] + "x"]))
        self.is_in_code, self.before = code.endswith("x"), code[-_NEARBY:-1]
        old_line, is_same = line_map(snapshot.texts.get(path, ""), text).to_old(line)
        self.place = snapshot.place(path, old_line, self.spot.start)
        own = Spot(path, old_line, self.spot.start, self.spot.end)
        self.is_exact = is_same and self.place is not None and snapshot.spot(self.place) == own

    def statements(self) -> list[Statement]:
        """The statements around the point, from the innermost outward."""
        return [] if self.place is None else self.index.statements_over(self.place)

    def symbols(self) -> list[Symbol]:
        if self.is_exact and self.place is not None:
            uses = self.index.uses_in(self.place, self.place + 1)
            return [
                *dict.fromkeys([self.index.symbol(use.symbol) for use in uses if use.role is not Role.LOOKUP])
            ]
        if not self.is_in_code or self.before.endswith(("$", "!")):
            return []
        named = self.index.symbols_named(self.word)
        if self.before.endswith("."):
            return self.among_members(named)
        return self.among_locals(named) or [each for each in named if is_global(each)]

    def records(self) -> list[Def]:
        """The records that the word names; or on the name of a `def` or `defm`, those that it makes."""
        defs, symbols = self.tree.database.defs, self.symbols()
        statements = self.statements()
        if self.is_exact and not symbols and statements and statements[0].kind in ("def", "defm"):
            statement, place = statements[0], self.place or 0
            if place < (statement.parents[0].at if statement.parents else statement.head_end):
                return [defs[self.tree.names[row]] for row in self.index.products(statement)]
        is_record = any(each.kind == "record" for each in symbols) or not (symbols or self.is_exact)
        return [defs[self.word]] if is_record and self.word in defs else []

    def _own_classes(self) -> set[str]:
        """Of the record whose body this is, as it is written now or as it was evaluated."""
        head = _HEAD.search(self.before)
        written = re.findall(r"(?:\A|,)\s*(\w+)", head[1]) if head else []
        statements = [statement for statement in self.statements()[:1] if statement.kind in ("class", "def")]
        return self.tree.with_ancestors(
            [*written, *(parent.name for statement in statements for parent in statement.parents)]
        )

    def among_locals(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """The arguments, variables and fields that are in scope, the innermost first."""
        place, owners = NOWHERE if self.place is None else self.place, self._own_classes()
        bodies = [
            range(statement.first, statement.end)
            for statement in self.statements()[:1]
            if statement.kind in ("class", "def")
        ]

        def is_in_scope(symbol: Symbol) -> bool:
            if symbol.kind == "field":
                return symbol.owner in owners or any(symbol.at in body for body in bodies)
            return symbol.at <= place < symbol.until

        return sorted(filter(is_in_scope, symbols), key=lambda each: -each.at)

    def among_members(self, symbols: Iterable[Symbol]) -> list[Symbol]:
        """The fields of what stands before the dot; all fields, if its type is not known."""
        chain = _CHAIN.search(self.before)
        fields = [each for each in symbols if each.kind == "field"]
        if chain is None:
            return fields
        name = chain[1] or chain[2]
        named = self.index.symbols_named(name)
        types = [each.type for each in self.among_locals(named)[:1] or filter(is_global, named) if each.type]
        record = None if types else self.tree.database.defs.get(name)
        owners = {name, *lineage(record.parents)} if record else self.tree.with_ancestors(types or [name])
        for member in chain[3].split(".")[1:]:
            owners = self.tree.with_ancestors(
                [each.type for each in self.index.symbols_named(member) if each.owner in owners]
            )
        return [each for each in fields if each.owner in owners] if owners else fields


def is_global(symbol: Symbol) -> bool:
    return symbol.kind in _GLOBAL_KINDS and symbol.until == NOWHERE
