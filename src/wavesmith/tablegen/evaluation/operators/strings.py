"""Operators on strings."""

from __future__ import annotations

import string

from wavesmith.tablegen.evaluation.bindings import Bindings
from wavesmith.tablegen.evaluation.expressions import Binary
from wavesmith.tablegen.evaluation.operators.registry import folds
from wavesmith.tablegen.limits import STRING_LENGTH, check_characters
from wavesmith.tablegen.patterns import posix_pattern
from wavesmith.tablegen.printing.text import record_text
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.typesystem import STRING, Type
from wavesmith.tablegen.values import (
    TRUTH,
    Def,
    Int,
    List,
    String,
    Value,
    Variable,
    code_strings,
    integers,
    strings,
    variables,
)


class Concatenation(Binary):
    """`!strconcat`. A chain of them whose pieces all become known is joined in one step."""

    __slots__ = ()

    def resolve(self, bindings: Bindings) -> Value:
        mask, memo = bindings.mask, bindings.memo
        pieces, text, table, are_known = [], "", strings, True
        rest: Value | None = self
        while rest:
            piece, rest = rest.operands if type(rest) is Concatenation else (rest, None)
            if piece.free & mask:
                piece = memo.get(piece) or piece.resolve(bindings)
            pieces.append(piece)
            if type(piece) is String and len(text) < STRING_LENGTH:
                text += piece.text
                if piece.is_code:
                    table = code_strings
            else:
                are_known = False
        result = table[text] if are_known else pieces.pop()
        while pieces and not are_known:
            result = self.operator.apply(bindings, STRING, pieces.pop(), result)
        memo[self] = result
        return result


@folds("strconcat", Concatenation)
def _strconcat(_: Bindings, type: Type, left: Value, right: Value) -> Value | None:
    if isinstance(left, String) and isinstance(right, String):
        return (code_strings if left.is_code or right.is_code else strings)[left.text + right.text]
    return None


def _case_change(name: str, before: str, after: str) -> None:
    letters = str.maketrans(before, after)

    @folds(name)
    def fold(_: Bindings, type: Type, operand: Value) -> Value | None:
        return strings[operand.text.translate(letters)] if isinstance(operand, String) else None


_case_change("tolower", string.ascii_uppercase, string.ascii_lowercase)
_case_change("toupper", string.ascii_lowercase, string.ascii_uppercase)


def _start_in(name: str, text: String, start: Int) -> int:
    if not 0 <= start.number <= len(text.text):
        raise Problem(f"!{name} starts at {start}, outside 0...{len(text.text)}")
    return start.number


@folds("substr")
def _substr(_: Bindings, type: Type, text: Value, start: Value, length: Value) -> Value | None:
    if not (isinstance(text, String) and isinstance(start, Int) and isinstance(length, Int)):
        return None
    first = _start_in("substr", text, start)
    if length.number < 0:
        raise Problem(f"!substr cannot take {length} characters")
    return (code_strings if text.is_code else strings)[text.text[first : first + length.number]]


@folds("find")
def _find(_: Bindings, type: Type, text: Value, wanted: Value, start: Value) -> Value | None:
    if isinstance(text, String) and isinstance(wanted, String) and isinstance(start, Int):
        return integers[text.text.find(wanted.text, _start_in("find", text, start))]
    return None


@folds("match")
def _match(_: Bindings, type: Type, text: Value, pattern: Value) -> Value | None:
    if isinstance(text, String) and isinstance(pattern, String):
        return TRUTH[posix_pattern(pattern.text).search(text.text) is not None]
    return None


@folds("subst")
def _subst(_: Bindings, type: Type, target: Value, replacement: Value, subject: Value) -> Value | None:
    if isinstance(target, String) and isinstance(replacement, String) and isinstance(subject, String):
        if not target.text:
            raise Problem("!subst cannot replace the empty string")
        count = subject.text.count(target.text)
        if not count and not subject.is_code:
            return subject
        check_characters(len(subject.text) + count * (len(replacement.text) - len(target.text)))
        return strings[subject.text.replace(target.text, replacement.text)]
    if isinstance(target, Def) and isinstance(replacement, Def) and isinstance(subject, Def):
        return replacement if subject is target else subject
    if isinstance(target, Variable) and isinstance(replacement, Variable) and isinstance(subject, Variable):
        return variables[(replacement if subject.name == target.name else subject).name, type]
    return None


@folds("interleave", Binary)
def _interleave(_: Bindings, type: Type, items: Value, separator: Value) -> Value | None:
    if not (isinstance(items, List) and isinstance(separator, String)):
        return None
    is_code = False
    if items.type.element is STRING:
        known = [item for item in items.items if isinstance(item, String)]
        texts = [item.text for item in known]
        is_code = any(item.is_code for item in known[1:])
    else:
        texts = [str(item.number) for item in items.items if item.number is not None]
    if len(texts) < len(items.items):
        return None
    check_characters(len(separator.text) * (len(texts) - 1))
    return (code_strings if is_code else strings)[separator.text.join(texts)]


@folds("repr")
def _repr(_: Bindings, type: Type, operand: Value) -> Value | None:
    if operand.free:
        return None
    return strings[record_text(operand) if isinstance(operand, Def) else str(operand)]
