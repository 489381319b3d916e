"""A source file as lines of HTML. Pygments gives the colours, and the index gives the links."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from urllib.parse import quote

from pygments.lexers.tablegen import TableGenLexer
from pygments.token import (
    Comment,
    Keyword,
    Name,
    Number,
    Operator,
    Punctuation,
    String,
    _TokenType,
    is_token_subtype,
)

from wavesmith.explore.index.outline import Role
from wavesmith.explore.model.evaluated import Tree
from wavesmith.explore.tools.site.places import Places
from wavesmith.memo import Memo
from wavesmith.tablegen.source import CODE, readable

_STYLES = {Comment: "c", Keyword: "k", Name.Variable: "v", Number: "n", Operator: "o", String: "s"}
_style: Memo[_TokenType, str] = Memo(
    lambda token: next((name for kind, name in _STYLES.items() if is_token_subtype(token, kind)), "")
)


class _Lexer(TableGenLexer):
    """Code fragments are plain text: they need not be C++, and reading them so takes most of the time."""

    tokens = {  # noqa: RUF012
        **TableGenLexer.tokens,
        "root": [(CODE, String), (r"[][(){}<>,=:]", Punctuation), *TableGenLexer.tokens["root"]],
    }


def _links(tree: Tree, places: Places, path: str) -> dict[int, str]:
    """By offset. A use leads to the definition, a definition to its uses, and a record to its own page."""
    index, source_map, links = tree.index, tree.database.source_map, {}
    for first, end in source_map.ranges_of(path):
        for use in index.uses_in(first, end):
            symbol = index.symbol(use.symbol)
            if use.role is Role.LOOKUP:
                continue
            if symbol.kind == "record" and symbol.name in tree.database.defs:
                link = f"../index.html#record/{quote(readable(symbol.name))}"
            elif use.role is Role.DEFINITION:
                link = f"../index.html#symbol/{symbol.number}"
            else:
                file, line = places.of(symbol.at)
                link = f"../{places.pages[file]}#L{line}"
            links[source_map.span(use.at)[1]] = link
        for statement in index.statements(first, end):
            if statement.kind in ("def", "defm") and index.products(statement):
                for place in range(statement.first, statement.first + 1 + statement.name.isidentifier()):
                    links.setdefault(source_map.span(place)[1], f"../index.html#statement/{statement.number}")
    return links


def highlighted_lines(tree: Tree, places: Places, path: str) -> list[str]:
    links = _links(tree, places, path)

    def pieces() -> Iterator[str]:
        for offset, token, text in _Lexer().get_tokens_unprocessed(tree.database.texts[path]):
            text, style = escape(text, quote=False), _style[token]
            if offset in links:
                opening = f"<a class={style}" if style else "<a"
                yield f'{opening} href="{links[offset]}">{text}</a>'
            elif style:
                yield "\n".join([f"<i class={style}>{line}</i>" for line in text.split("\n")])
            else:
                yield text

    return readable("".join(pieces())).removesuffix("\n").split("\n")
