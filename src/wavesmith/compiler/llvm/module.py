"""Splits a module into its types, globals, functions, attributes and metadata.

Instructions stay as lines of text until a kernel needs them, so what no kernel calls is never refused.
The text is taken in the layout that LLVM prints, with one instruction to a line.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from wavesmith.compiler.generic.nodes import Unsupported
from wavesmith.compiler.limits import DEEPEST_CALLS
from wavesmith.compiler.llvm.tokens import END, Cursor, IRType, plain_name, tokenize

_ATTRIBUTE = re.compile(r'"([^"]*)"(?:="([^"]*)")?')
_NAME = re.compile(r'([%@!])("[^"]*"|[-\w.$]+)')
_IGNORED = ("source_filename", "declare", "$", "^", ";", "uselistorder")

Line = tuple[int, list[str]]


class Definition:
    """A function's header, and the numbers of the lines of its body."""

    def __init__(self, name: str, line: int, header: list[str], body: range) -> None:
        self.name = name
        self.line = line
        self.header = header
        self.body = body


class Module:
    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.functions: dict[str, Definition] = {}
        self.globals: dict[str, int] = {}
        self._type_lines: dict[str, int] = {}
        self._types: dict[str, IRType | None] = {}
        self._attribute_lines: dict[str, int] = {}
        self._metadata_lines: dict[str, int] = {}
        self._bodies: dict[str, dict[str, list[Line]]] = {}
        self._gpu = ""
        self._sizes: dict[str, int] = {}
        self._elements = functools.cache(self._read_elements)
        numbered = enumerate(self.lines, 1)
        for number, line in numbered:
            line = line.strip()
            if line and not line.startswith(_IGNORED):
                self._read_entity(number, line, numbered)

    def _read_entity(self, number: int, line: str, rest: Iterator[tuple[int, str]]) -> None:
        if named := _NAME.match(line):
            table = {"%": self._type_lines, "@": self.globals, "!": self._metadata_lines}[named[1]]
            table[named[0]] = number
        elif line.startswith("define"):
            header = self.tokens(number)
            name = next((token for token in header if token.startswith("@")), None)
            end = next((last for last, text in rest if text.lstrip().startswith("}")), None)
            if name is None or end is None or header[-2] != "{" or "(" not in header:
                raise Unsupported(
                    "a function needs a name, a `{` that ends its line, and a last line `}`", number
                )
            if name in self.functions:
                raise Unsupported(f"`{name}` is defined twice", number)
            self.functions[name] = Definition(name, number, header, range(number + 1, end))
        elif line.startswith("attributes #"):
            self._attribute_lines[line.split()[1]] = number
        elif line.startswith("target"):
            if "triple" in line:
                self._read_triple(number, line)
        elif line.startswith("module asm"):
            raise Unsupported("module-level assembly is not supported", number)
        else:
            raise Unsupported("this is not LLVM IR as text: expected a definition or a declaration", number)

    def _read_triple(self, number: int, line: str) -> None:
        """After LLVM 22 it names the GPU: `amdgpu9.42` is gfx942."""
        found = re.search(r'"(?:amdgcn|amdgpu(?:(\d+)\.(\w\w)|[\d.]*))-\w*-amdhsa', line)
        if not found:
            raise Unsupported("the target triple must be `amdgcn-amd-amdhsa`", number)
        self._gpu = f"gfx{found[1]}{found[2]}" if found[1] else ""

    def tokens(self, line: int) -> list[str]:
        return [*tokenize(self.lines[line - 1]), END]

    def cursor(self, tokens: list[str], position: int = 0) -> Cursor:
        return Cursor(tokens, self._named_type, position)

    def _named_type(self, name: str, depth: int) -> IRType:
        if name not in self._types and name in self._type_lines:
            self._types[name] = None
            tokens = self.tokens(self._type_lines[name])
            if "opaque" not in tokens:
                cursor = self.cursor(tokens, min(3, len(tokens) - 1))
                self._types[name] = cursor.type(depth + cursor.peek().startswith("%"))
        type = self._types.get(name)
        if type is None:
            raise Unsupported(f"the type `{name}` has no known layout")
        return type

    @property
    def kernels(self) -> list[Definition]:
        return [each for each in self.functions.values() if "amdgpu_kernel" in each.header]

    def target(self) -> dict[str, str]:
        """The GPU and features that its kernels were made for."""
        kernels = self.kernels
        if not kernels:
            raise Unsupported("the module defines no `amdgpu_kernel` function")
        written = [self.attributes(kernel) for kernel in kernels]
        features = [each.get("target-features", "") for each in written]
        for kernel, own in zip(kernels, features, strict=True):
            if ("+wavefrontsize64" in own) != ("+wavefrontsize64" in features[0]) and own and features[0]:
                raise Unsupported("the kernels of one module must have one wave size", kernel.line)
        return {"gpu": written[0].get("target-cpu", self._gpu), "features": features[0]}

    def attributes(self, function: Definition) -> dict[str, str]:
        """Its string attributes, among them the denormal modes that `denormal_fpenv` gives after LLVM 22."""
        groups = [self._attribute_lines[token] for token in function.header if token in self._attribute_lines]
        texts = [self.lines[number - 1] for number in (*groups, function.line)]
        attributes = {key: value for text in texts for key, value in _ATTRIBUTE.findall(text)}
        for text in texts:
            for mode in filter(None, text.partition("denormal_fpenv(")[2].partition(")")[0].split(",")):
                key = "denormal-fp-math-f32" if "float" in mode else "denormal-fp-math"
                attributes[key] = mode.rpartition(":")[2].strip().replace("preservesign", "preserve-sign")
        return attributes

    def metadata(self, tokens: list[str], kind: str) -> list[str]:
        """The last token of each element of the node that is attached as `kind`."""
        line = self._metadata_lines.get(tokens[tokens.index(kind) + 1]) if kind in tokens else None
        return [] if line is None else self._elements(line)

    def _read_elements(self, line: int) -> list[str]:
        tokens = self.tokens(line)
        return [
            tokens[at - 1] for at, token in enumerate(tokens) if token in (",", "}") and tokens[at - 1] != "{"
        ]

    def named_nodes(self, name: str) -> list[list[str]]:
        """The elements of each node that a name such as `!llvm.module.flags` lists."""
        line = self._metadata_lines.get(name)
        nodes = self._elements(line) if line else []
        return [self._elements(self._metadata_lines[node]) for node in nodes if node in self._metadata_lines]

    def flag(self, name: str) -> str | None:
        for elements in self.named_nodes("!llvm.module.flags"):
            if len(elements) == 3 and plain_name(elements[1]) == name:
                return elements[2]
        return None

    def inlined_size(self, function: Definition, depth: int = 0) -> int:
        """In lines. A recursive call counts for nothing here, since it is refused where it is met."""
        if function.name not in self._sizes:
            if depth > DEEPEST_CALLS:
                raise Unsupported(f"calls are nested more than {DEEPEST_CALLS} deep", function.line)
            self._sizes[function.name] = 0
            lines = self.lines[function.body.start - 1 : function.body.stop - 1]
            named = ("".join(found) for line in lines if "@" in line for found in _NAME.findall(line))
            callees = [self.functions[name] for name in named if name in self.functions]
            self._sizes[function.name] = len(lines) + sum(
                [self.inlined_size(each, depth + 1) for each in callees]
            )
        return self._sizes[function.name]

    def body(self, function: Definition, entry_label: str) -> dict[str, list[Line]]:
        """Its blocks by label, the entry first."""
        if function.name not in self._bodies:
            blocks: dict[str, list[Line]] = {}
            block: list[Line] = []
            for number, tokens in self._instructions(function):
                if tokens[1] == ":":
                    if "%" + tokens[0] in blocks:
                        raise Unsupported(f"the label `{tokens[0]}` is defined twice", number)
                    block = blocks["%" + tokens[0]] = []
                    if not tokens[2]:
                        continue
                    tokens = tokens[2:]
                elif not blocks:
                    blocks[entry_label] = block
                block.append((number, tokens))
            if not blocks or not all(blocks.values()):
                raise Unsupported(f"`{function.name}` has an empty block", function.line)
            self._bodies[function.name] = blocks
        return self._bodies[function.name]

    def _instructions(self, function: Definition) -> Iterator[Line]:
        numbers = iter(function.body)
        for number in numbers:
            tokens = tokenize(self.lines[number - 1])
            if not tokens or tokens[0].startswith("#dbg"):
                continue
            latest = tokens
            while tokens[0] == "switch" and "]" not in latest and (more := next(numbers, None)):
                tokens += (latest := tokenize(self.lines[more - 1]))
            tokens.append(END)
            yield number, tokens
