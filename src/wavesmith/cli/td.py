"""`wavesmith td`: tools for people who edit `.td` files."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wavesmith import cores, explore
from wavesmith.cli import td_reports as reports
from wavesmith.cli.progress import progress_bar
from wavesmith.diagnostics import Diagnostic, TableGenError
from wavesmith.explore.inputs.requests import request_for
from wavesmith.explore.inputs.root_files import root_at, root_of
from wavesmith.explore.model.evaluated import Tree, partial_tree, tree_of
from wavesmith.tablegen.database import Request
from wavesmith.tablegen.limits import room_to_work

_DIFF_FORMS = """\
OLD and NEW are each a root file, or REVISION:FILE in git. With ROOT, each is a folder or a git revision:
  wavesmith td diff old/X86.td new/X86.td
  wavesmith td diff old-llvm new-llvm lib/Target/X86/X86.td
  wavesmith td diff main HEAD llvm/lib/Target/X86/X86.td
  wavesmith td diff HEAD llvm/lib/Target/X86/X86.td      (against the working tree)"""


def configure(parser: argparse.ArgumentParser) -> None:
    # Subparsers would refuse options between a tool's positional arguments.
    parser.formatter_class = argparse.RawTextHelpFormatter
    tools = "\n".join([f"{name:5} {tool.summary}" for name, tool in _TOOLS.items()])
    parser.add_argument("tool", choices=_TOOLS, metavar="TOOL", help=tools)
    rest = parser.add_argument("rest", nargs=argparse.REMAINDER, metavar="...", help="see TOOL --help")
    rest.required = False


def run(arguments: argparse.Namespace) -> int:
    tool = _TOOLS[arguments.tool]
    parser = argparse.ArgumentParser(
        f"wavesmith td {arguments.tool}", description=tool.summary, allow_abbrev=False
    )
    parser.set_defaults(refuse=parser.error)
    tool.configure(parser)
    add = parser.add_argument
    add("-I", dest="include_dirs", action="append", default=[], metavar="DIR", help="search DIR for includes")
    add("-D", dest="defines", action="append", default=[], metavar="MACRO", help="define a macro")
    add("--no-cache", dest="cache", action="store_false", help="neither read nor fill the cache")
    try:
        return tool.run(parser.parse_intermixed_args(arguments.rest))
    except RecursionError:
        raise TableGenError("a value or a chain of classes is nested too deeply for this tool") from None


# What the tools share


def _add_root(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the root file, or its folder; - is standard input")


def _add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.add_argument("--all", action="store_true", help="cut no list or value short")


def _request(arguments: argparse.Namespace) -> Request:
    return request_for(root_at(arguments.file), arguments.include_dirs, arguments.defines)


def _tree(request: Request, arguments: argparse.Namespace) -> Tree:
    path = request.root.path
    try:
        with progress_bar(path) as progress:
            return tree_of(request, cache=arguments.cache, progress=progress, cores=cores.usable())
    except TableGenError as error:
        if os.path.isfile(path) and (root := root_of(path)) != os.path.abspath(path):
            hint = f"{path} is included by {os.path.relpath(root)}, which may be the root to name"
            error.diagnostics.append(Diagnostic(hint, severity="note"))
        raise


def _print(arguments: argparse.Namespace, result: Any, as_text: Callable[[Any, bool], Iterable[str]]) -> None:
    lines = [reports.as_json(result)] if arguments.json else as_text(result, arguments.all)
    sys.stdout.writelines(f"{line}\n" for line in lines)


# The tools


def _configure_show(parser: argparse.ArgumentParser) -> None:
    _add_root(parser)
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="a record, class, multiclass, defm or glob, or NAME.Field")
    add("--class", dest="classes", action="append", default=[], metavar="C", help="list records of C")
    _add_report_options(parser)


@room_to_work()
def _show(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.show import listed_records

    if not (arguments.name or arguments.classes):
        arguments.refuse("name a record, a class or a glob")
    tree, name, field = _tree(_request(arguments), arguments), arguments.name or "*", None
    if "." in name and name not in tree.records:
        name, _, field = name.rpartition(".")
    names = listed_records(tree, name, *arguments.classes)
    if names and field is None:
        _print(arguments, names, lambda names, _: names)
    elif names and field is not None:
        _print(arguments, explore.field_values(tree, names, field), reports.field_values)
    elif field is None:
        _print(arguments, explore.trace(tree, name), reports.trace)
    else:
        _print(arguments, explore.history(tree, name, field), reports.history)
    return 0


def _configure_refs(parser: argparse.ArgumentParser) -> None:
    _add_root(parser)
    parser.add_argument(
        "name", metavar="NAME", help="any name; also Class.field, Record.field or Class:argument"
    )
    _add_report_options(parser)


@room_to_work()
def _refs(arguments: argparse.Namespace) -> int:
    _print(
        arguments, explore.references(_tree(_request(arguments), arguments), arguments.name), reports.meanings
    )
    return 0


def _configure_diff(parser: argparse.ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = _DIFF_FORMS, argparse.RawDescriptionHelpFormatter
    add = parser.add_argument
    add("old", metavar="OLD")
    add("new", metavar="NEW")
    add("root", nargs="?", metavar="ROOT", help="the root file in each folder or revision")
    add("--strict", action="store_true", help="exit 1 for renames and all changes of classes too")
    _add_report_options(parser)


@room_to_work()
def _diff(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.diff.sides import evaluated_sides, side_requests

    old, new = side_requests(
        arguments.old, arguments.new, arguments.root, arguments.include_dirs, arguments.defines
    )
    with progress_bar(new.root.path) as progress:
        trees = evaluated_sides(old, new, cache=arguments.cache, progress=progress)
    difference = explore.diff(*trees)
    _print(arguments, difference, reports.difference)
    return int(difference.changes_meaning or (arguments.strict and not difference.is_empty))


def _configure_lint(parser: argparse.ArgumentParser) -> None:
    from wavesmith.explore.tools.lint import CHECKS

    _add_root(parser)
    parser.epilog = f"The checks are {', '.join(CHECKS)}."
    for option, summary in ("--only", "run only the checks named so"), ("--skip", "leave this check out"):
        parser.add_argument(
            option, action="append", default=[], choices=CHECKS, metavar="CHECK", help=summary
        )
    parser.add_argument(
        "--libraries", action="store_true", help="also report on files outside the root's folder"
    )
    parser.set_defaults(checks=CHECKS)
    _add_report_options(parser)


@room_to_work()
def _lint(arguments: argparse.Namespace) -> int:
    checks = [name for name in arguments.only or arguments.checks if name not in arguments.skip]
    request = _request(arguments)
    try:
        tree = _tree(request, arguments)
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


def _configure_site(parser: argparse.ArgumentParser) -> None:
    _add_root(parser)
    parser.add_argument(
        "-o", "--out", dest="output", default="td-site", metavar="DIR", help="default: td-site"
    )


@room_to_work()
def _site(arguments: argparse.Namespace) -> int:
    explore.write_site(_tree(_request(arguments), arguments), arguments.output, cores=cores.usable())
    print(os.path.join(arguments.output, "index.html"))
    return 0


def _configure_lsp(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("roots", nargs="*", metavar="ROOT", help="root files; by default they are found from the includes")
    add("--stdio", action="store_true", help=argparse.SUPPRESS)


def _lsp(arguments: argparse.Namespace) -> int:
    from wavesmith.explore.tools.lsp.projects import Settings
    from wavesmith.explore.tools.lsp.protocol import serve

    return serve(Settings(arguments.roots, arguments.include_dirs, arguments.defines, arguments.cache))


class _Tool(NamedTuple):
    configure: Callable[[argparse.ArgumentParser], None]
    run: Callable[[argparse.Namespace], int]
    summary: str


_TOOLS = {
    "show": _Tool(
        _configure_show, _show, "show a record and how it came to be, or each assignment to a field"
    ),
    "refs": _Tool(_configure_refs, _refs, "find what a name means, and where each meaning is used"),
    "diff": _Tool(
        _configure_diff, _diff, "show what really changed between two trees; exit 1 if a meaning did"
    ),
    "lint": _Tool(_configure_lint, _lint, "find likely mistakes; exit 1 if there are any"),
    "site": _Tool(_configure_site, _site, "write a cross-reference to read in a browser"),
    "lsp": _Tool(_configure_lsp, _lsp, "serve an editor over standard input and output"),
}
