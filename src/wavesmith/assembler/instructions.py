"""Instruction statements, encoded once for each distinct text.

The encoder is quickest on text that is spaced as usual and has no symbols. So each distinct word has its
constants put in first, and a branch takes the bytes of an earlier one with another label. If the result is
refused, the text is encoded as it was written, which is what decides and what messages quote.
"""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cache, lru_cache

from wavesmith.assembler.places import Problem
from wavesmith.assembler.source import NAME
from wavesmith.assembler.symbols import resolve
from wavesmith.diagnostics import AssemblyError
from wavesmith.encoding import Fixup, Unresolved
from wavesmith.encoding.slots import MOST_REMEMBERED
from wavesmith.encoding.syntaxes.register_names import register_names
from wavesmith.expressions import Deferred, ExpressionError, Scope, compile_expression, evaluate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from wavesmith.assembler.symbols import Symbols
    from wavesmith.assembler.usage import RegisterUsage
    from wavesmith.encoding import Target

    Folder = Callable[[Scope], str]

_NAMES = re.compile(rf"(?<![\w.$@'])(?>{NAME})(?![(\[@])")
# A quoted name needs a plain one in its place if it holds what could part operands.
_QUOTED = r'''("\w+")|(?<!')"([^"]+)"'''
_INDEXED = r"([a-z]+)\[([^][,:]+)(?::([^][,:]+))?\](,?)"


@lru_cache(maxsize=MOST_REMEMBERED)
def _shape(word: str) -> tuple[frozenset[str], Folder | None]:
    """The names in a word. For `v[x+1]`, however it is spelled, also the way to `v[5]`."""
    names = frozenset(_NAMES.findall(word))
    found = re.fullmatch(_INDEXED, word) if names else None
    if not found:
        return names, None
    try:
        indices = [compile_expression(text) for text in found.group(2, 3) if text]
    except ExpressionError:
        return names, None
    if any(each.is_real or not names.issuperset(each.names) for each in indices):
        return names, None
    file, comma, first, last = found[1], found[4], indices[0].run, indices[-1].run
    if len(indices) == 1:
        return names, lambda scope: f"{file}[{first(scope)}]{comma}"
    return names, lambda scope: f"{file}[{first(scope)}:{last(scope)}]{comma}"


@cache
def _encoded_for(gpu: Target) -> dict[str, bytes]:
    """Texts with no symbols. Variants of one kernel have most of them in common."""
    return {}


class _Words(dict[str, str]):
    """Each word with numbers in the place of its constants, and a blank after each comma between operands."""

    def __init__(self, gpu: Target, symbols: Symbols) -> None:
        self._symbols = symbols
        self.is_register = register_names(gpu.tables).is_register

    def __missing__(self, word: str) -> str:
        symbols, folded = self._symbols, word
        names, fold = _shape(word)
        if constants := symbols.keys() & names:
            for name in constants:
                symbols.users[name].append((self, word))
            try:
                folded = (
                    fold(symbols) if fold and len(constants) == len(names) else _NAMES.sub(self._value, word)
                )
            except ExpressionError:
                folded = word  # the encoder will say what is wrong
        if "," in folded[:-1] and ":[" not in folded and "'" not in folded:
            folded = folded.replace(",", ", ").rstrip()
        self[word] = folded
        return folded

    def _value(self, found: re.Match[str]) -> str:
        name, word = found[0], found.string
        value = self._symbols.get(name)
        is_index = word.count("[", 0, found.start()) > word.count("]", 0, found.start()) and word[0] != "["
        # A keyword, or its value: in `dst_sel:DWORD`, only the operand knows whether that is a symbol.
        is_keyed = word.startswith(":", found.end()) or (
            word.endswith(":", 0, found.start()) and found.end() == len(word)
        )
        if value is None or (not is_index and (is_keyed or self.is_register(name))):
            return name
        return str(value) if isinstance(value, int) and value >= 0 else f"({value})"


class Instructions:
    def __init__(self, gpu: Target, symbols: Symbols, usage: RegisterUsage) -> None:
        self._gpu = gpu
        self.shortcuts = gpu.encoder.shortcuts
        self._symbols = symbols
        self._words = _Words(gpu, symbols)
        self._encoded = _encoded_for(gpu)
        if len(self._encoded) > MOST_REMEMBERED:
            self._encoded.clear()
        self._usage = usage
        # Texts that still have symbols, with the values that those had.
        self._dependent: dict[str, tuple[dict[str, int | Deferred], bytes]] = {}
        # Instructions whose last operand is filled in later, by the text before it.
        self._patterns: dict[str, Unresolved] = {}
        self._refused: dict[str, Problem] = {}
        # Whether the last text had no symbols but constants, and whether it had none of those either.
        self.was_constant = self.was_literal = False

    def encode(self, statement: str, words: list[str]) -> bytes | Unresolved:
        if '"' in statement:
            statement = re.sub(_QUOTED, lambda found: found[1] or self._symbols.alias(found[2]), statement)
            words = statement.split()
        plain = " ".join(words)
        # Within `hwreg(...)` and its kin, a name need not be a symbol.
        has_call = "(" in plain and re.search(r"\w ?\(", plain)
        text = plain
        if not (has_call or "'" in plain or '"' in plain):
            text = " ".join(map(self._words.__getitem__, words))
        self.was_constant, self.was_literal = True, text == plain
        data = self._encoded.get(text)
        if data is None:
            return self._encode_new(statement, text)
        self._usage.texts.append(text)
        return data

    def branch(self, mnemonic: str, label: str) -> tuple[bytes, Deferred] | None:
        """The bytes and the target, if this is like a branch that has been seen."""
        pattern = self._patterns.get(mnemonic)
        if pattern is None:
            return None
        name = self._symbols.names.get(label)
        if name and name.value is None and label[0] == ".":
            return pattern.data, name
        if not (
            name
            or _NAMES.fullmatch(label)
            or (label[-1] in "bf" and label[0] != "0" and label[:-1].isdigit())
        ):
            return None
        if label[0] != "." and self._words.is_register(label):
            return None
        target = self._symbols[label]
        return None if isinstance(target, int) else (pattern.data, target)

    def check_width(self, data: bytes, value: Deferred) -> None:
        """For a literal that was not known when its instruction was read. The operand may have 16 bits."""
        number = resolve(value)
        if isinstance(number, int) and not -0x8000 <= number <= 0xFFFF:
            texts = (self._gpu.decoder.text(data[:-4] + literal) for literal in (b"\1\2\3\4", b"\1\2\5\6"))
            if len(set(texts)) == 1:
                raise Problem(f"the value is {number:#x}, which does not fit this operand's 16 bits")

    def _encode_new(self, statement: str, text: str) -> bytes | Unresolved:
        symbols = self._symbols
        result: bytes | Unresolved | None = None
        if text in self._dependent:
            values, data = self._dependent[text]
            result = data if values.items() <= symbols.items() else None
        elif "@" in text:
            result = self._like_earlier(text)
        if result is None:
            symbols.consulted.clear()
            result = self._ask_encoder(statement, text)
            if not symbols.consulted and type(result) is bytes:
                self._encoded[text] = result
                self._usage.texts.append(text)
                return result
            self._remember(text, result)
        self.was_constant = self.was_literal = False
        self._usage.add_symbolic(text)
        return result

    def _ask_encoder(self, statement: str, text: str) -> bytes | Unresolved:
        if statement in self._refused:
            raise self._refused[statement].with_traceback(None)
        encoder, symbols = self._gpu.encoder, self._symbols
        tidied = statement if "'" in text else text
        if result := encoder.quickly(tidied, symbols):
            return result
        if tidied != statement:
            with suppress(AssemblyError):
                return encoder.match(tidied, symbols).result()
            symbols.consulted.append("")  # keeps the result from being filed under `text`
        try:
            return encoder.match(statement, symbols).result()
        except AssemblyError as error:
            where = error.location
            start, length = (where.column - 1, where.length) if where else (0, 1)
            problem = Problem(error.message, statement, start, length)
            if not any(self._symbols.consulted):
                self._refused[statement] = problem
            raise problem from None

    def _remember(self, text: str, result: bytes | Unresolved) -> None:
        symbols = self._symbols
        if isinstance(result, bytes):
            if all(name in symbols for name in symbols.consulted):
                self._dependent[text] = {name: symbols[name] for name in symbols.consulted}, result
            return
        head, _, last = text.rpartition(" ")
        is_last = result.fixups[0].column == len(head) + 2 and last not in head
        if is_last and all(name in last for name in symbols.consulted if name) and all(symbols.consulted):
            self._patterns[head] = result

    def _like_earlier(self, text: str) -> Unresolved | None:
        head, _, last = text.rpartition(" ")
        pattern = self._patterns.get(head)
        if pattern is None:
            return None
        try:
            value = evaluate(last, self._symbols)
        except ExpressionError:
            return None
        model = pattern.fixups[0]
        fixup = Fixup(model.offset, model.kind, value, model.column) if isinstance(value, Deferred) else None
        return Unresolved(pattern.data, [fixup]) if fixup else None
