"""Seeded random TableGen programs, well typed for the most part, for comparison with llvm-tblgen.

They lean on what shows the order of evaluation: classes used as functions, defaults that call them,
fields that refer to other fields, and multiclasses, loops and lets nested in one another.
"""

import random
import re
from dataclasses import dataclass, field
from string import Formatter

PRELUDE = """\
class Node<int n = 0> { int id = n; string tag = "n" # n; bits<4> code4 = !and(n, 15); }
class Leaf<int n> : Node<n>;
class Common { int common = 0; int twice = !mul(common, 2); string own_name = NAME; }
class Extra<int n> { int extra = Node<n>.id; }
def op : Node;
def n1 : Node<1>;
def n2 : Leaf<2>;
"""

# Each form is a format string whose fields name the types of its operands.
FORMS = {
    "int": [
        "!add({int}, {int})",
        "!add({int}, {bit}, {bits4})",
        "!sub({int}, {int})",
        "!mul({int}, {int})",
        "!div({int}, !or({int}, 1))",
        "!and({int}, {int})",
        "!and({bit}, {int})",
        "!or({int}, {int})",
        "!xor({int}, {int})",
        "!shl({int}, !and({int}, 63))",
        "!sra({int}, !and({int}, 63))",
        "!srl({int}, !and({int}, 63))",
        "!logtwo(!or(!and({int}, 255), 1))",
        "!not({int})",
        "!size({string})",
        "!size({ints})",
        "!size({dag})",
        "!empty({nodes})",
        "!find({string}, {string})",
        "!cast<int>({bits4})",
        "!head(!listconcat({ints}, [7]))",
        "!cast<list<int>>(!listconcat({ints}, [1, 2]))[1]",
        "!isa<Leaf>({node})",
        '!exists<Node>("n" # {int})',
        "!initialized({string})",
        "!getdagarg<int>(!con((op 5:$five), {dag}), 0)",
        "!cast<Node>({node}).id",
    ],
    "bit": [
        "!eq({int}, {int})",
        "!ne({string}, {string})",
        "!eq({node}, {node})",
        "!lt({int}, {bits4})",
        "!le({string}, {string})",
        "!gt({int}, {int})",
        "!ge({bit}, {bit})",
        "!and({bit}, {bit})",
        "!or({bit}, {bit})",
        "!not({bit})",
        '!match({string}, "^[a-c[:digit:]]+|x$")',
    ],
    "bits4": [
        "{{ {bit}, {bit}, {bit}, {bit} }}",
        "{{ 0b10, {bit}, 1 }}",
        "!cast<bits<4>>(!and({int}, 15))",
        "!cast<bits<4>>({bits4}){{0-3}}",
        "!cast<bits<4>>({bits4}){{1...0, 3, 3}}",
        "!cast<Node>({node}).code4",
    ],
    "string": [
        "!strconcat({string}, {string}, {string})",
        '"p" # !add({int}, 0)',
        '!cast<string>({node}) # "q" # !tolower({string})',
        "!cast<string>({bits4})",
        "!toupper({string})",
        '!subst("a", {string}, {string})',
        '!substr({string} # "abc", 1, 3)',
        "!interleave({ints}, {string})",
        '!interleave({strings}, ", ")',
        "!repr({ints})",
        "!repr({dag})",
        "!cast<Node>({node}).tag",
    ],
    "node": [
        "Node<{int}>",
        "Leaf<{int}>",
        "Node<n = {int}>",
        '!cast<Node>("n" # !add(1, !and({int}, 1)))',
        "!getdagop<Node>({dag})",
        "!subst(n1, n2, !cast<Node>({node}))",
    ],
    "ints": [
        "[{int}, {int}]<int>",
        "!listconcat({ints}, {ints})",
        "!listsplat(!add({int}, 0), !and({int}, 3))",
        "!listremove({ints}, {ints})",
        "!range(!and({int}, 3))",
        "!range({strings})",
        "!range(5, !and({int}, 7), -2)",
        "!tail(!listconcat({ints}, [0]))",
        "!listconcat({ints}, [1, 2, 3])[2...0, 1]",
    ],
    "strings": ["[{string}]", "!listconcat({strings}, [{string}, {string}])"],
    "nodes": ["[{node}, {node}]", "!listconcat({nodes}, {nodes})"],
    "dag": [
        "(op {int}:$a, {string}, $b)",
        "(op {node}:$n, {dag})",
        "(op:$self {bit}, {ints})",
        "!con({dag}, {dag})",
        "!dag(op, {nodes}, ?)",
        "!dag(op, ?, {strings})",
        "!setdagop({dag}, op)",
        "!setdagarg(!con({dag}, (op ?)), 0, {int})",
        "!setdagname(!con({dag}, (op ?)), 0, {string})",
    ],
}
CONSTANTS = {
    "int": ["0", "1", "2", "3", "-1", "17", "0x7fffffffffffffff"],
    "bit": ["0", "1", "true", "false"],
    "bits4": ["0b0101", "0b1111", "0b0000"],
    "string": ['""', '"a"', '"ab1"', '"Xax"', "[{code}]"],
    "node": ["n1", "n2", "op"],
    "ints": ["[]<int>", "[1]", "[3, 1, 2]"],
    "strings": ["[]<string>", '["a", "b"]'],
    "nodes": ["[]<Node>", "[n1, op]"],
    "dag": ["(op)", "(op 1:$x, n2)"],
}
SPELLINGS = {"bits4": "bits<4>", "node": "Node", "ints": "list<int>", "strings": "list<string>"}
SPELLINGS |= {"nodes": "list<Node>"} | {kind: kind for kind in ("int", "bit", "string", "dag")}
ELEMENTS = {"ints": "int", "strings": "string", "nodes": "node"}
KINDS = [*CONSTANTS, "int", "int", "bit", "bits4", "string"]


@dataclass
class Declared:
    """A class or multiclass. Each parameter is a name, a kind, and whether it has a default."""

    name: str
    parameters: list
    fields: dict = field(default_factory=dict)
    ancestors: set = field(default_factory=set)


class Generator:
    """`scope` maps the names that an expression may use to their kinds."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.classes = []
        self.multiclasses = []
        self.names = 0

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, probability):
        return self.random.random() < probability

    def value(self, kind, scope, depth=2):
        choice = self.random.choice
        if depth <= 0 or self.chance(0.2):
            names = [name for name, each in scope.items() if each == kind]
            return choice(names) if names and self.chance(0.8) else choice(CONSTANTS[kind])

        def inner(kind, **more):
            return self.value(kind, scope | more, depth - 1)

        roll = self.random.random()
        callees = [
            (each, name) for each in self.classes for name, held in each.fields.items() if held == kind
        ]
        if roll < 0.2 and callees:
            callee, name = choice(callees)
            return f"{self.reference(callee, scope, depth - 1)}.{name}"
        if roll < 0.33:
            return f"!if({inner('bit')}, {inner(kind)}, {inner(kind)})"
        if roll < 0.4:
            # LLVM crashes on arms of different types.
            arms = [
                f"{test}: !cast<{SPELLINGS[kind]}>({inner(kind)})"
                for test in (inner("bit"), inner("bit"), "true")
            ]
            return f"!cond({', '.join(arms)})"
        if roll < 0.55 and (kind in ELEMENTS or kind == "int"):
            item, total, source = self.fresh("x"), self.fresh("t"), choice(list(ELEMENTS))
            if kind == "int":
                step = inner(kind, **{item: ELEMENTS[source], total: kind})
                return f"!foldl(0, {inner(source)}, {total}, {item}, !add({total}, {step}))"
            if self.chance(0.3):
                return f"!filter({item}, {inner(kind)}, {inner('bit', **{item: ELEMENTS[kind]})})"
            return f"!foreach({item}, {inner(source)}, {inner(ELEMENTS[kind], **{item: ELEMENTS[source]})})"
        pieces = Formatter().parse(choice(FORMS[kind]))
        return "".join(text + (inner(operand) if operand else "") for text, operand, _, _ in pieces)

    def reference(self, declared, scope, depth=1):
        arguments, by_name = [], False
        for name, kind, has_default in declared.parameters:
            by_name = by_name or self.chance(0.15)
            if has_default and self.chance(0.5):
                by_name = True
            else:
                arguments.append(f"{name} = " * by_name + self.value(kind, scope, depth))
        return f"{declared.name}<{', '.join(arguments)}>"

    def signature(self, prefix, scope):
        declared, texts = Declared(self.fresh(prefix), []), []
        for _ in range(self.random.randrange(4)):
            name, kind, has_default = self.fresh("a"), self.random.choice(KINDS), self.chance(0.4)
            texts.append(
                f"{SPELLINGS[kind]} {name}" + (f" = {self.value(kind, scope)}" if has_default else "")
            )
            declared.parameters.append((name, kind, has_default))
            scope[name] = kind
        return declared, declared.name + (f"<{', '.join(texts)}>" if texts else "")

    def record(self, declared, scope, *fixed_parents):
        """The parents and the body. A `let` uses only earlier fields, so that they form no cycle."""
        parents = list(fixed_parents)
        for parent in self.random.sample(self.classes, min(len(self.classes), self.random.randrange(3))):
            if parent.name not in declared.ancestors:
                parents.append(self.reference(parent, scope))
                declared.fields |= parent.fields
                declared.ancestors |= {parent.name} | parent.ancestors
        items, variables = [], {}
        for _ in range(self.random.randrange(5)):
            kind = self.random.choice(KINDS)
            if declared.fields and self.chance(0.4):
                name, kind = self.random.choice(list(declared.fields.items()))
                earlier = {
                    other: each for other, each in declared.fields.items() if int(other[1:]) < int(name[1:])
                }
                if kind == "bits4" and self.chance(0.6):
                    name, kind = f"{name}{{{self.random.randrange(4)}}}", "bit"
                items.append(f"let {name} = {self.value(kind, scope | earlier)};")
                continue
            value = self.value(kind, scope | declared.fields | variables)
            if self.chance(0.15):
                variables[name := self.fresh("v")] = kind
                items.append(f"defvar {name} = {value};")
            else:
                declared.fields[name := self.fresh("f")] = kind
                items.append(f"{SPELLINGS[kind]} {name} = {value};")
        if self.chance(0.2):
            operand, word = self.fresh("u"), self.fresh("w")
            source = (
                f"!if({self.value('bit', scope | declared.fields)}, {operand}, {self.value('bits4', scope)})"
            )
            items.append(f"bits<4> {operand}; field bits<8> {word}; let {word}{{6-3}} = {source};")
        body = "".join(f"\n  {item}" for item in items)
        return (f" : {', '.join(parents)}" if parents else "") + f" {{{body}\n}}"

    def object_name(self, suffix):
        return "" if self.chance(0.25) else self.fresh("r") + suffix

    def statement(self, scope, suffix="", depth=2):
        """`suffix` pastes the variables of the enclosing loops onto names, to keep them apart."""

        def block(scope, suffix=suffix):
            scope = dict(scope)
            count = self.random.randint(1, 2)
            return "{\n" + "\n".join(self.statement(scope, suffix, depth - 1) for _ in range(count)) + "\n}"

        roll = self.random.random() if depth > 0 else self.random.uniform(0.4, 1)
        if roll < 0.15:
            name = self.fresh("i")
            items = self.random.choice(["0...1", "{2-1}", f"!range(!and({self.value('int', scope, 1)}, 3))"])
            return f"foreach {name} = {items} in {block(scope | {name: 'int'}, f'{suffix} # _ # {name}')}"
        if roll < 0.28:
            otherwise = f" else {block(scope)}" if self.chance(0.5) else ""
            return f"if {self.value('bit', scope)} then {block(scope)}{otherwise}"
        if roll < 0.4:
            return f"let common = {self.value('int', scope)} in {block(scope)}"
        if roll < 0.48:
            name, kind = self.fresh("v"), self.random.choice(KINDS)
            text = f"defvar {name} = {self.value(kind, scope)};"
            scope[name] = kind
            return text
        if roll < 0.72 and self.multiclasses:
            parents = [self.reference(self.random.choice(self.multiclasses), scope)]
            if self.chance(0.2):
                parents.append(f"Extra<{self.value('int', scope)}>")
            return f"defm {self.object_name(suffix)} : {', '.join(parents)};"
        return f"def {self.object_name(suffix)}{self.record(Declared('', []), scope, 'Common')}"

    def class_(self, scope):
        declared, heading = self.signature("C", scope)
        text = f"class {heading}{self.record(declared, scope)}"
        self.classes.append(declared)
        return text

    def multiclass(self, scope):
        declared, heading = self.signature("M", scope)
        if self.multiclasses and self.chance(0.3):
            heading += f" : {self.reference(self.random.choice(self.multiclasses), scope)}"
        body = [self.statement(scope) for _ in range(self.random.randint(1, 3))]
        self.multiclasses.append(declared)
        return f"multiclass {heading} {{\n" + "\n".join(body) + "\n}"

    def program(self):
        scope, parts = {}, [PRELUDE]
        for _ in range(self.random.randint(4, 10)):
            roll = self.random.random()
            if roll < 0.35:
                parts.append(self.class_(dict(scope)))
            else:
                parts.append(self.multiclass(dict(scope)) if roll < 0.55 else self.statement(scope))
        return "\n".join(parts) + "\n"


def program(seed):
    return Generator(seed).program()


def damaged_program(seed):
    """A program with one token dropped, doubled or replaced, which is mostly no longer valid."""
    generator = Generator(seed)
    tokens = re.findall(r'\s*(?:"[^"]*"|[!$]?\w+|\.\.\.|\S)', generator.program().removeprefix(PRELUDE))
    position, other = generator.random.randrange(len(tokens)), generator.random.choice(tokens)
    alike = [each for each in tokens if each.strip()[0].isalnum() == tokens[position].strip()[0].isalnum()]
    similar = " " + generator.random.choice(alike).strip()
    tokens[position] = generator.random.choice(["", tokens[position] + " " + other, similar, similar, " ?"])
    return PRELUDE + "".join(tokens) + "\n"
