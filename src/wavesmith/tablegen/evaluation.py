"""One evaluation, from the text of a root file to a `Database`."""

from __future__ import annotations

import functools
from collections.abc import Callable

from wavesmith.diagnostics import TableGenError
from wavesmith.tablegen.database import Database, Request
from wavesmith.tablegen.interning import fresh_tables
from wavesmith.tablegen.lexer import MACRO_NAME, TokenStream
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.parser import parse
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.statements import Interpreter
from wavesmith.tablegen.text_output import class_text
from wavesmith.tablegen.world import World

_MOST_ERRORS = 50


def evaluate(request: Request, progress: Callable[[float], None] | None = None) -> Database:
    """`progress` is told now and then what part of the input is done."""
    for macro in request.defines:
        if not MACRO_NAME.fullmatch(macro):
            raise TableGenError(f"'{macro}' cannot be the name of a macro")
    world = World()
    with room_to_work(), fresh_tables():
        stream = TokenStream(request.root, request.include_dirs, request.defines)
        interpreter = Interpreter(world)
        problems = world.failed_assertions
        try:
            for statement in parse(stream):
                interpreter.run(statement)
                if progress:
                    progress(statement.at / len(stream.tokens))
        except Problem as problem:
            problems.append(problem)
    messages = [stream.map.diagnostic(problem, severity) for severity, problem in world.messages]
    if problems:
        errors = [stream.map.diagnostic(problem) for problem in problems[:_MOST_ERRORS]]
        raise TableGenError(*errors, *messages)
    classes = {name: template.cls for name, template in world.classes.items()}

    @functools.cache
    def class_texts() -> dict[str, str]:
        return {name: class_text(template) for name, template in world.classes.items()}

    wanted = class_texts if request.with_class_texts else None
    return Database(stream.includes, stream.texts, stream.map, classes, wanted, world.defs, messages)
