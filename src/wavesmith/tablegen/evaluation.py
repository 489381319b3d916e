"""One evaluation, from the text of a root file to a `Database`."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wavesmith.diagnostics import TableGenError
from wavesmith.tablegen.database import Database
from wavesmith.tablegen.interning import fresh_tables
from wavesmith.tablegen.lexer import MACRO_NAME, TokenStream
from wavesmith.tablegen.limits import room_to_work
from wavesmith.tablegen.parser import parse
from wavesmith.tablegen.problems import Problem
from wavesmith.tablegen.source import SourceFile
from wavesmith.tablegen.statements import Interpreter
from wavesmith.tablegen.text_output import class_text
from wavesmith.tablegen.world import World

_MOST_ERRORS = 50


def evaluate(
    root: SourceFile,
    include_dirs: Sequence[str],
    defines: Sequence[str],
    progress: Callable[[float], None] | None = None,
) -> Database:
    for macro in defines:
        if not MACRO_NAME.fullmatch(macro):
            raise TableGenError(f"'{macro}' cannot be the name of a macro")
    world = World()
    with fresh_tables(), room_to_work():
        stream = TokenStream(root, include_dirs, defines)
        interpreter = Interpreter(world)
        problems = world.failed_assertions
        try:
            for statement in parse(stream):
                interpreter.run(statement)
                if progress:
                    progress(statement.at / len(stream.tokens))
        except Problem as problem:
            problems.append(problem)
    if problems:
        errors = [stream.map.diagnostic(problem) for problem in problems[:_MOST_ERRORS]]
        raise TableGenError(*errors, *[stream.map.diagnostic(dump, "note") for dump in world.dumps])
    templates = world.classes
    classes = {name: template.cls for name, template in templates.items()}
    return Database(
        root.path,
        stream.includes,
        stream.map,
        classes,
        lambda name: class_text(templates[name]),
        world.defs,
        world.dumps,
    )
