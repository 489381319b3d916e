"""The preprocessor and the lexer: a root file becomes one list of tokens, with its includes spliced in.

A token is its own text. Only directives, includes and block comments need Python's attention; all that
lies between them is split by one `findall`. The stream ends with `END`. A fault ends it early with
`BROKEN`, and is reported when the parser gets there, so that faults come in the order of the source.
"""

from __future__ import annotations

import os
import re

from wavesmith.tablegen import limits
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.source import CODE, STRING, TOKEN, SourceFile, SourceMap, as_source

END = "<end of input>"
BROKEN = "<broken input>"
MACRO_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)

_DIRECTIVE = r"#(ifdef|ifndef|else|endif|define)(?=\s|/[/*]|\Z)"
_ORDINARY_TEXT = re.compile(
    rf'(?:[^"/\[#i]++|(?<=[\w$!])i|i(?!nclude\b)|//.*+|{STRING}|{CODE}|\[\{{(?s:.*)|".*+|\[|/(?!\*)'
    rf"|(?!{_DIRECTIVE})#)*+",
    re.ASCII,
)
_DIRECTIVE_WORD = re.compile(_DIRECTIVE, re.ASCII)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_BLANKS = re.compile(r"[ \t]*")
_SPACE = re.compile(r"\s*", re.ASCII)
_SPACE_AND_LINE_COMMENTS = re.compile(r"(?:\s+|//.*)*+", re.ASCII)
_LINES_WITHOUT_DIRECTIVES = re.compile(r"(?:\s*+(?!#|/\*).++)*+", re.ASCII)
_REST_OF_LINE = re.compile(r".*")
_QUOTED = re.compile(STRING)


class _Fault(Exception):
    def __init__(self, message: str, file: SourceFile, offset: int) -> None:
        self.message = message
        self.file = file
        self.offset = offset


class TokenStream:
    """`includes` maps each name asked for to the path found, and `texts` each path to what was read."""

    def __init__(self, request: Request) -> None:
        root = request.root
        self.tokens: list[str] = []
        self.map = SourceMap()
        self.includes: dict[str, str] = {}
        self.texts = {root.path: root.text}
        self.fault = ""
        self.macros = set(request.defines)
        self._request = request
        self._open_files: list[tuple[str, int]] = []
        self._inclusions = 0
        try:
            _FileScanner(self, root).scan()
            self._finish(END, root, len(root.text))
        except _Fault as fault:
            self.fault = fault.message
            self._finish(BROKEN, fault.file, fault.offset)

    def _finish(self, token: str, file: SourceFile, offset: int) -> None:
        self.map.add(len(self.tokens), file, offset, offset)
        self.tokens.append(token)

    def split(self, file: SourceFile, start: int, end: int) -> None:
        found = TOKEN.findall(file.text, start, end)
        while found and not found[-1]:
            found.pop()
        if found:
            self.map.add(len(self.tokens), file, start, end)
            self.tokens += found

    def include(self, name: str, parent: SourceFile, offset: int) -> None:
        path = self.includes.get(name) or self._request.files.find(name, self._request.search_path)
        if path is None:
            folder = os.path.dirname(parent.path)
            hint = f"; add -I {folder}" if self._request.files.find(name, [folder]) else ""
            raise _Fault(as_source(f"could not find include file '{name}'{hint}"), parent, offset)
        # Macros are never undefined, so a file that meets itself with no new one will do so for ever.
        state = (path, len(self.macros))
        if state in self._open_files:
            raise _Fault(f"'{as_source(name)}' includes itself without end", parent, offset)
        if len(self._open_files) >= limits.INCLUDE_DEPTH:
            raise _Fault(f"includes nest more than {limits.INCLUDE_DEPTH} deep", parent, offset)
        self._inclusions += 1
        if self._inclusions > limits.INCLUDES or len(self.tokens) > limits.TOKENS:
            # Running all that came before, to report its faults first, would take minutes.
            self.tokens, self.map = [], SourceMap()
            limit = f"{limits.INCLUDES:,} includes or {limits.TOKENS:,} tokens"
            raise _Fault(f"the input has more than {limit}", parent, offset)
        if path not in self.texts:
            try:
                self.texts[path] = self._request.files.read(path)
            except OSError as error:
                raise _Fault(f"cannot read '{as_source(path)}': {error.strerror}", parent, offset) from None
        self.includes[name] = path
        self._open_files.append(state)
        _FileScanner(self, SourceFile(path, self.texts[path], (parent, offset))).scan()
        self._open_files.pop()


class _Conditional:
    """`is_reached` says that all the tests around it hold."""

    __slots__ = ("has_else", "holds", "is_reached", "offset")

    def __init__(self, offset: int, holds: bool, is_reached: bool) -> None:
        self.offset = offset
        self.holds = holds
        self.is_reached = is_reached
        self.has_else = False


class _FileScanner:
    """Walks one file. Each method takes an offset, and returns the offset after what it dealt with."""

    def __init__(self, stream: TokenStream, file: SourceFile) -> None:
        self._stream = stream
        self._file = file
        self._text = file.text
        self._conditionals: list[_Conditional] = []

    def scan(self) -> None:
        text = self._text
        if text.startswith(("\xff\xfe", "\xfe\xff")):
            raise self._fault("the file is in UTF-16; save it as UTF-8", 0)
        offset, line_is_blank = 0, True
        while offset < len(text):
            stop = self._skip(_ORDINARY_TEXT, offset)
            self._stream.split(self._file, offset, stop)
            _, newline, last_line = text[offset:stop].rpartition("\n")
            line_is_blank = (line_is_blank or bool(newline)) and not last_line.strip()
            if stop == len(text):
                break
            if text[stop] == "/":
                offset = self._comment(stop)
            elif text[stop] == "i":
                offset, line_is_blank = self._include(stop), False
            elif line_is_blank:
                offset = self._skip_disabled(self._directive(stop))
            else:
                offset, line_is_blank = stop + 1, False
                self._stream.split(self._file, stop, offset)
        if self._conditionals:
            line = self._file.line_number(self._conditionals[-1].offset)
            raise self._fault(f"the file ends without an #endif for the test on line {line}", len(text))

    def _fault(self, message: str, offset: int) -> _Fault:
        return _Fault(message, self._file, offset)

    def _skip(self, pattern: re.Pattern[str], offset: int) -> int:
        match = pattern.match(self._text, offset)
        return match.end() if match else offset

    def _skip_with_comments(self, pattern: re.Pattern[str], offset: int) -> int:
        while self._text.startswith("/*", offset := self._skip(pattern, offset)):
            offset = self._comment(offset)
        return offset

    def _comment(self, start: int) -> int:
        depth = 0
        for mark in _COMMENT_MARK.finditer(self._text, start):
            depth += 1 if mark[0] == "/*" else -1
            if depth == 0:
                return mark.end()
        raise self._fault("this comment is never closed", start)

    def _include(self, start: int) -> int:
        offset = self._skip_with_comments(_SPACE_AND_LINE_COMMENTS, start + len("include"))
        quoted = _QUOTED.match(self._text, offset)
        if quoted is None:
            raise self._fault("expected a file name in quotes after 'include'", offset)
        name = quoted[0][1:-1].replace("\\\\", "\\")
        self._stream.include(os.fsdecode(name.encode("latin-1")), self._file, start)
        return quoted.end()

    def _is_enabled(self) -> bool:
        return all(innermost.is_reached and innermost.holds for innermost in self._conditionals[-1:])

    def _directive(self, start: int) -> int:
        offset = self._skip(_DIRECTIVE_WORD, start)
        word = self._text[start:offset]
        if word in ("#else", "#endif"):
            if not self._conditionals:
                raise self._fault(f"{word} without #ifdef or #ifndef", start)
            innermost = self._conditionals[-1]
            if word == "#endif":
                self._conditionals.pop()
            elif innermost.has_else:
                raise self._fault("a second #else for one test", start)
            else:
                innermost.has_else, innermost.holds = True, not innermost.holds
        elif word == "#define" and not self._is_enabled():
            return self._skip(_REST_OF_LINE, offset)
        else:
            name_start = self._skip(_BLANKS, offset)
            offset = self._skip(MACRO_NAME, name_start)
            name = self._text[name_start:offset]
            if not name:
                raise self._fault(f"expected a macro name after {word}", name_start)
            if word == "#define":
                self._stream.macros.add(name)
            else:
                holds = (name in self._stream.macros) == (word == "#ifdef")
                self._conditionals.append(_Conditional(start, holds, self._is_enabled()))
        offset = self._skip_with_comments(_BLANKS, offset)
        if offset < len(self._text) and not self._text.startswith(("\n", "//"), offset):
            raise self._fault(f"only comments may follow {word} on its line", offset)
        return self._skip(_REST_OF_LINE, offset)

    def _skip_disabled(self, offset: int) -> int:
        while offset < len(self._text) and not self._is_enabled():
            offset = self._skip_with_comments(_SPACE, self._skip(_LINES_WITHOUT_DIRECTIVES, offset))
            if _DIRECTIVE_WORD.match(self._text, offset):
                offset = self._directive(offset)
            else:
                offset = self._skip(_REST_OF_LINE, offset)
        return offset
