"""`wavesmith td`: tools for people who edit `.td` files."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any

from wavesmith import explore
from wavesmith.cli import td_reports as reports
from wavesmith.cli.progress import progress_bar
from wavesmith.diagnostics import TableGenError
from wavesmith.explore.model.evaluated import Tree, partial_tree, request_for, tree_of
from wavesmith.explore.tools.show import made_by_defm
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.limits import room_to_work

_DIFF_FORMS = """\
OLD and NEW are each a root file, or REVISION:FILE in git. With ROOT, each is a folder or a git revision:
  wavesmith td diff old/X86.td new/X86.td
  wavesmith td diff HEAD:X86.td X86.td
  wavesmith td diff main HEAD llvm/lib/Target/X86/X86.td -I llvm/include
  wavesmith td diff old-llvm new-llvm lib/Target/X86/X86.td -I include"""

_SUMMARIES = {
    "show": "show a record and how it came to be, or each assignment to a field",
    "refs": "find what a name means, and where each meaning is used",
    "diff": "show what really changed between two trees; exit 1 if a meaning did",
    "lint": "find likely mistakes; exit 1 if there are any",
    "site": "write a cross-reference to read in a browser",
    "lsp": "serve an editor over standard input and output",
}


def configure(parser: argparse.ArgumentParser) -> None:
    # Subparsers would refuse options between a tool's positional arguments.
    parser.formatter_class = argparse.RawTextHelpFormatter
    tools = "\n".join([f"{name:5} {summary}" for name, summary in _SUMMARIES.items()])
    parser.add_argument("tool", choices=_SUMMARIES, metavar="TOOL", help=tools)
    parser.add_argument(
        "rest", nargs=argparse.REMAINDER, metavar="...", help="see TOOL --help"
    ).required = False


def _parser(tool: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"wavesmith td {tool}", description=_SUMMARIES[tool], allow_abbrev=False)
    parser.set_defaults(usage_error=parser.error)
    add = parser.add_argument
    if tool not in ("diff", "lsp"):
        add("file", metavar="FILE", help="the root file; - is standard input")
    match tool:
        case "show":
            add(
                "name",
                nargs="?",
                metavar="NAME",
                help="a record, RECORD.Field, a class, or a glob: 'V_*.Size'",
            )
            add("--class", dest="classes", action="append", default=[], metavar="C", help="list records of C")
        case "refs":
            add("name", metavar="NAME", help="any name; also Class.field, Record.field or Class:argument")
        case "diff":
            parser.epilog, parser.formatter_class = _DIFF_FORMS, argparse.RawDescriptionHelpFormatter
            add("old", metavar="OLD")
            add("new", metavar="NEW")
            add("root", nargs="?", metavar="ROOT", help="the root file in each folder or revision")
            add("--strict", action="store_true", help="exit 1 for renames and all changes of classes too")
        case "lint":
            add("--only", action="append", default=[], metavar="CHECK", help="run only the checks named so")
            add("--skip", action="append", default=[], metavar="CHECK", help="leave this check out")
            add("--libraries", action="store_true", help="also report on files outside the root's folder")
        case "site":
            add("-o", "--out", dest="output", default="td-site", metavar="DIR", help="default: td-site")
        case "lsp":
            add(
                "roots",
                nargs="*",
                metavar="ROOT",
                help="root files; by default they are found from the includes",
            )
            add("--stdio", action="store_true", help=argparse.SUPPRESS)
    add("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="search DIR for includes")
    add("-D", dest="defines", action="append", default=[], metavar="MACRO", help="define a macro")
    add("--no-cache", action="store_true", help="neither read nor fill the cache")
    if tool not in ("site", "lsp"):
        add("--json", action="store_true", help="print the report as JSON")
        add("--all", action="store_true", help="cut no list or value short")
    return parser


def run(arguments: argparse.Namespace) -> int:
    own = _parser(arguments.tool).parse_intermixed_args(arguments.rest)
    if arguments.tool == "lsp":
        return _lsp(own)
    tool = {"show": _show, "refs": _refs, "diff": _diff, "lint": _lint, "site": _site}[arguments.tool]
    with room_to_work():
        try:
            status = tool(own)
        except RecursionError:
            raise TableGenError("a value is nested too deeply to show") from None
    return status


def _evaluated(request: Request, arguments: argparse.Namespace) -> Tree:
    with progress_bar(request.root.path) as progress:
        return tree_of(request, cache=not arguments.no_cache, progress=progress)


def _tree(arguments: argparse.Namespace) -> Tree:
    return _evaluated(request_for(arguments.file, arguments.include_dirs, arguments.defines), arguments)


def _print(arguments: argparse.Namespace, result: Any, as_text: Callable[[Any, bool], Iterable[str]]) -> None:
    lines = [reports.as_json(result)] if arguments.json else as_text(result, arguments.all)
    sys.stdout.writelines(f"{line}\n" for line in lines)


def _show(arguments: argparse.Namespace) -> int:
    if not (arguments.name or arguments.classes):
        arguments.usage_error("name a record, a class or a glob")
    tree, name, field = _tree(arguments), arguments.name or "*", None
    if "." in name and name not in tree.records:
        name, _, field = name.rpartition(".")
    classes = arguments.classes
    if name not in tree.records and name in tree.database.classes:
        name, classes = "*", [name, *classes]
    made = [] if name in tree.records else made_by_defm(tree, name)
    if made or classes or (name not in tree.records and set(name) & set("*?[")):
        names = made if made and not classes else explore.select(tree, name, *classes)
        if not names:
            raise explore.UnknownNameError(
                f"no record matches '{name}'" + "".join(f" of class {each}" for each in classes)
            )
        if field is None:
            _print(arguments, names, lambda names, _: names)
        else:
            _print(arguments, explore.field_values(tree, names, field), reports.field_values)
    elif field is None:
        _print(arguments, explore.trace(tree, name), reports.trace)
    else:
        _print(arguments, explore.history(tree, name, field), reports.history)
    return 0


def _refs(arguments: argparse.Namespace) -> int:
    _print(arguments, explore.references(_tree(arguments), arguments.name), reports.meanings)
    return 0


def _diff(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.diff.sides import side_requests

    requests = side_requests(
        arguments.old, arguments.new, arguments.root, arguments.include_dirs, arguments.defines
    )
    difference = explore.diff(*[_evaluated(request, arguments) for request in requests])
    _print(arguments, difference, reports.difference)
    return int(difference.changes_meaning or (arguments.strict and not difference.is_empty))


def _lint(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.lint import CHECKS

    if unknown := {*arguments.only, *arguments.skip} - CHECKS.keys():
        arguments.usage_error(f"there is no check '{min(unknown)}'; there are {', '.join(CHECKS)}")
    checks = [name for name in arguments.only or CHECKS if name not in arguments.skip]
    request = request_for(arguments.file, arguments.include_dirs, arguments.defines)
    try:
        tree = _evaluated(request, arguments)
    except TableGenError:
        # A shadowed record often shows first as a value that cannot be worked out.
        if "shadowed-record" in checks and (
            causes := explore.lint(partial_tree(request)[0], ["shadowed-record"])
        ):
            _print(arguments, causes, reports.findings)
        raise
    findings = explore.lint(tree, checks, libraries=arguments.libraries)
    _print(arguments, findings, reports.findings)
    return int(bool(findings))


def _site(arguments: argparse.Namespace) -> int:
    explore.write_site(_tree(arguments), arguments.output)
    print(os.path.join(arguments.output, "index.html"))
    return 0


def _lsp(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.lsp.projects import Settings
    from wavesmith.explore.tools.lsp.protocol import serve

    return serve(Settings(arguments.roots, arguments.include_dirs, arguments.defines, not arguments.no_cache))
