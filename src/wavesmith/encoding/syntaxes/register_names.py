"""The names of one GPU's registers, and their source codes."""

from __future__ import annotations

import re

from wavesmith.encoding.syntaxes.base import Refusal, Undecodable, arguments, inside, integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from wavesmith.expressions import Scope
    from wavesmith.isa import Entry, Tables

VECTOR = 1 << 8
ACCUMULATOR = 1 << 9
CODE = (1 << 10) - 1

_NUMBERED = re.compile(r"([a-z]+)(?:([0-9]{1,9})|\s*\[(.*)\])", re.DOTALL)

_by_gpu: dict[Tables, RegisterNames] = {}


def register_names(tables: Tables) -> RegisterNames:
    if tables not in _by_gpu:
        _by_gpu[tables] = RegisterNames(tables)
    return _by_gpu[tables]


class Register:
    """`count` registers from the source code `code`. `file` is a prefix such as `v`, or "" for `vcc`."""

    __slots__ = ("code", "count", "file", "group", "index", "name", "widths")

    def __init__(self, file: str, index: int, count: int, code: int, named: Entry | None = None) -> None:
        self.file = file
        self.index = index
        self.count = count
        self.code = code
        self.widths: list[int] = named["Widths"] if named else [count]
        self.group: str = named["Group"] if named else ""
        numbers = str(index) if count == 1 else f"[{index}:{index + count - 1}]"
        self.name: str = named["Names"][0] if named else file + numbers

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Register {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Register) and (self.code, self.count) == (other.code, other.count)

    def __hash__(self) -> int:
        return hash((self.code, self.count))

    def overlaps(self, other: Register) -> bool:
        return self.code < other.code + other.count and other.code < self.code + self.count

    @property
    def alignment(self) -> int:
        """What the index of a run of scalar registers is a multiple of."""
        return 1 if self.code & VECTOR else min(4, 1 << (self.count - 1).bit_length())


class RegisterNames:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        self._files = {prefix: row for row in tables.rows("RegisterFile") for prefix in row["Prefixes"]}
        self._ranges = [
            (row["Prefixes"][0], row["FirstCode"], row["Count"], row["End"]) for row in self._files.values()
        ]
        named = tables.rows("NamedRegister")
        self._by_code = {
            (row["Code"], width): Register("", 0, width, row["Code"], row)
            for row in named
            for width in row["Widths"]
        }
        self._by_name = {
            name: self._by_code[row["Code"], row["Widths"][0]] for row in named for name in row["Names"]
        }
        self._runs: dict[tuple[str, int, int], Register] = {}
        self._elsewhere: dict[str, list[int]] = {}
        for table, field in ("NamedRegister", "Names"), ("RegisterFile", "Prefixes"):
            for row in tables.rows(table, everywhere=True):
                for name in row[field] if not row.is_present else ():
                    self._elsewhere.setdefault(name + "0" * (field == "Prefixes"), []).append(row.condition)

    def parse(self, text: str, scope: Scope | None) -> Register | None:
        """The register, or None if the text is not shaped like one."""
        if named := self._by_name.get(text):
            return named
        numbered = _NUMBERED.fullmatch(text)
        if numbered and numbered[1] in self._files:
            if numbered[2]:
                return self._run(numbered[1], int(numbered[2]), 1, text)
            first, colon, last = numbered[3].partition(":")
            start = integer(first, scope)
            return self._run(numbered[1], start, integer(last, scope) - start + 1 if colon else 1, text)
        if conditions := self._elsewhere.get(numbered[1] + "0" if numbered else text):
            raise Refusal(lambda: f"`{text}` exists on {self._tables.where(*conditions)} only")
        if text.count("[") > text.count("]"):
            raise Refusal(f"`{text}` has a `[` that is not closed")
        listed = inside(text, "", "[]")
        return None if listed is None else self._joined(listed, scope)

    def is_register(self, text: str) -> bool:
        numbered = _NUMBERED.match(text)
        return text in self._by_name or bool(numbered and numbered[1] in self._files)

    def decode(self, code: int, count: int) -> Register:
        if known := self._by_code.get((code, count)):
            return known
        for prefix, first, size, end in self._ranges:
            if first <= code < first + size and code + count <= first + end:
                register = Register(prefix, code - first, count, code)
                if register.index % register.alignment:
                    raise Undecodable(f"{register} is not aligned")
                self._by_code[code, count] = register
                return register
        raise Undecodable(f"no {32 * count}-bit register has the code {code & 511}")

    def _run(self, prefix: str, start: int, count: int, text: str) -> Register:
        if known := self._runs.get((prefix, start, count)):
            return known
        row = self._files[prefix]
        if count < 1:
            raise Refusal(f"`{text}` ends before it starts")
        if not 0 <= start < row["Count"] or start + count > row["End"]:
            gpu = self._tables.processor.name
            raise Refusal(f"`{text}` is out of range: {gpu} has {prefix}0 to {prefix}{row['Count'] - 1}")
        register = Register(row["Prefixes"][0], start, count, row["FirstCode"] + start)
        if count not in row["Widths"]:
            raise Refusal(f"`{text}` is a run of {count} registers, and no instruction takes that many")
        if start % register.alignment:
            raise Refusal(f"`{text}` must start at a multiple of {register.alignment}")
        self._runs[prefix, start, count] = register
        return register

    def _joined(self, text: str, scope: Scope | None) -> Register:
        """`[s0, s1]`, or `[vcc_lo, vcc_hi]`."""
        parts = [None if part.startswith("[") else self.parse(part, scope) for part in arguments(text)]
        first = parts[0]
        for offset, part in enumerate(parts):
            if (
                not first
                or not part
                or (part.file, part.code, part.count) != (first.file, first.code + offset, 1)
            ):
                raise Refusal("a list of registers holds single registers of one kind, in order")
        assert first
        if first.file:
            return self._run(first.file, first.index, len(parts), f"[{text}]")
        whole = self._by_code.get((first.code, len(parts)))
        if not whole or (len(parts) > 1 and len(whole.widths) > 1):
            raise Refusal(f"`[{text}]` does not make up one register")
        return whole
