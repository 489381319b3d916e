"""One evaluation, from the text of a root file to a `Database`.

`statements` runs the syntax tree, with `analysis` and `signatures` to turn its expressions into values.
What is not known yet waits as one of `expressions`, until `bindings` give its variables values and
`operators` fold it. `prototypes` and `expansion` copy classes and multiclasses, and `world` and `completion`
make records of the copies.
"""

from __future__ import annotations

import functools

from wavesmith.diagnostics import Diagnostic, TableGenError
from wavesmith.tablegen.database import Database, Progress, Request
from wavesmith.tablegen.evaluation.statements import Interpreter
from wavesmith.tablegen.evaluation.world import World
from wavesmith.tablegen.interning import fresh_tables
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.parsing.lexer import MACRO_NAME, TokenStream
from wavesmith.tablegen.printing.text import check_class_texts, class_texts
from wavesmith.tablegen.problems import Problem

_MOST_ERRORS = 50


def evaluate(request: Request, progress: Progress = None, interpreter: Interpreter | None = None) -> Database:
    database, errors = attempt(request, progress, interpreter or Interpreter(World()))
    if errors:
        raise TableGenError(*errors, *database.messages)
    return database


def attempt(
    request: Request, progress: Progress, interpreter: Interpreter
) -> tuple[Database, list[Diagnostic]]:
    """What a new interpreter makes of the input, however far it gets, and the errors."""
    for macro in request.defines:
        if not MACRO_NAME.fullmatch(macro):
            raise TableGenError(f"'{macro}' cannot be the name of a macro")
    world = interpreter.world
    problems = world.failed_assertions
    with room_to_work(), fresh_tables():
        stream = TokenStream(request)
        interpreter.run_all(stream, progress, problems)
        if request.with_class_texts and not problems:
            try:
                check_class_texts(world.classes.values())
            except Problem as problem:
                problems.append(problem)

    database = Database(
        stream.includes,
        stream.texts,
        stream.map,
        {name: template.cls for name, template in world.classes.items()},
        functools.cache(lambda: class_texts(world.classes.values())) if request.with_class_texts else None,
        world.defs,
        lambda: (record.parents for record in world.defs.values()),
        [stream.map.diagnostic(problem, severity) for severity, problem in world.messages],
    )
    return database, [stream.map.diagnostic(problem) for problem in problems[:_MOST_ERRORS]]
