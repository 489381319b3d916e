"""The Language Server Protocol, on pygls: requests become a `Cursor`, and places become ranges."""

from __future__ import annotations

import asyncio
import contextlib
import functools
import logging
import os
import re
import sys
from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Any

from lsprotocol import types as lsp
from pygls import uris
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from wavesmith.diagnostics import Diagnostic
from wavesmith.explore.tools.lsp import completions, hovers, navigation, renaming
from wavesmith.explore.tools.lsp.cursor import Cursor
from wavesmith.explore.tools.lsp.document import Document, Entry
from wavesmith.explore.tools.lsp.positions import column_of, edited, line_of, range_of
from wavesmith.explore.tools.lsp.projects import Settings, Workspace
from wavesmith.explore.tools.lsp.snapshot import Snapshot, Spot, line_map, spot_of
from wavesmith.tablegen.source import normalized, readable

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}
# The protocol's names for the kinds of symbols and of completions.
_KINDS = {
    **dict.fromkeys(["record", "def", "defm"], "Struct"),
    **dict.fromkeys(["type", "deftype", "argument"], "TypeParameter"),
    **{each: each.title() for each in ("class", "field", "keyword", "operator")},
    "multiclass": "Module",
}


class _Session:
    """Each method with the name of a request or notification handles it."""

    def __init__(self, server: LanguageServer, settings: Settings) -> None:
        self._server = server
        self._workspace = Workspace(settings, self._publish)
        self._buffers = self._workspace.buffers
        self._uris: dict[str, str] = {}
        self._sources: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._searches: set[asyncio.Task[None]] = set()
        self._published: set[str] = set()
        self.has_shut_down = False

    # Places

    def _text(self, path: str) -> str:
        with contextlib.suppress(OSError):
            return self._buffers.read(path)
        return ""

    def _uri(self, path: str) -> str:
        return self._uris.get(path) or uris.from_fs_path(path) or path

    def _range(self, spot: Spot, text: str) -> lsp.Range:
        return range_of(spot, text, self._server.workspace.position_codec)

    def _locations(self, snapshot: Snapshot, found: Iterable[int]) -> list[lsp.Location]:
        """In the files as they are now. On an edited line, the token is looked for again."""
        texts: dict[str, str] = {}
        locations = []
        for spot, token in {snapshot.spot(place): snapshot.tree.token(place) for place in found}.items():
            text = texts[spot.path] = texts.get(spot.path) or self._text(spot.path)
            line, is_same = line_map(snapshot.texts[spot.path], text).to_new(spot.line)
            if not is_same:
                moved = re.search(rf"(?<!\w){re.escape(token)}(?!\w)", line_of(text, line))
                spot = Spot(spot.path, line, *(moved.span() if moved else (0, 0)))
            locations.append(lsp.Location(self._uri(spot.path), self._range(spot._replace(line=line), text)))
        return locations

    async def _cursor(self, uri: str, position: lsp.Position, *, is_current: bool = False) -> Cursor | None:
        path, codec = _path(uri), self._server.workspace.position_codec
        project = await self._workspace.project_of(path)
        snapshot = await (project.current() if is_current else project.known())
        text = self._text(path)
        column = column_of(position, text, codec)
        return Cursor(snapshot, path, text, position.line, column) if snapshot else None

    # Documents

    def initialize(self, params: lsp.InitializeParams) -> None:
        options = params.initialization_options if isinstance(params.initialization_options, dict) else {}
        roots, include_dirs, defines = [
            _strings(options, name) for name in ("roots", "includeDirs", "defines")
        ]
        folder, settings = uris.to_fs_path(params.root_uri or "") or "", self._workspace.settings
        settings.roots.extend([os.path.join(folder, each) for each in roots])
        settings.include_dirs.extend([os.path.join(folder, each) for each in include_dirs])
        settings.defines.extend(defines)

    def _take(self, uri: str, source: str) -> Document:
        path, text = _path(uri), normalized(source.encode(errors="replace"))
        is_changed = text != self._text(path)
        self._uris[path], self._sources[path], self._buffers.texts[path] = uri, source, text
        self._documents[path] = Document(path, text, self._workspace.settings.defines)
        if is_changed:
            self._workspace.changed(path)
        return self._documents[path]

    def did_open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        """It is no coroutine, since pygls would run that after the edits that follow."""
        self._take(params.text_document.uri, params.text_document.text)
        search = asyncio.create_task(self._find_project(_path(params.text_document.uri)))
        self._searches.add(search)
        search.add_done_callback(self._searches.remove)

    async def _find_project(self, path: str) -> None:
        await self._workspace.project_of(path)
        self._publish()

    def did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        path = _path(params.text_document.uri)
        if path not in self._documents:
            return
        source, had_faults = self._sources[path], bool(self._documents[path].faults)
        for change in params.content_changes:
            source = edited(source, change, self._server.workspace.position_codec)
        if self._take(params.text_document.uri, source).faults or had_faults:
            self._publish()

    def did_save(self, params: lsp.DidSaveTextDocumentParams) -> None:
        self._workspace.changed(_path(params.text_document.uri))

    def did_change_watched_files(self, params: lsp.DidChangeWatchedFilesParams) -> None:
        for change in params.changes:
            self._workspace.changed(_path(change.uri))

    def did_close(self, params: lsp.DidCloseTextDocumentParams) -> None:
        path = _path(params.text_document.uri)
        self._documents.pop(path, None)
        self._sources.pop(path, None)
        if self._buffers.texts.pop(path, None) != self._text(path):
            self._workspace.changed(path)
        self._workspace.drop_unused()
        self._publish()

    async def shutdown(self, _: None) -> None:
        self.has_shut_down = True
        for search in self._searches:
            search.cancel()
        await asyncio.gather(
            *[each.close() for each in self._workspace.projects.values()], return_exceptions=True
        )

    # Diagnostics

    def _publish(self) -> None:
        """A file's own bad syntax is newer than what the last evaluation said of it."""
        found: dict[str, list[Diagnostic]] = {path: [] for path in (*self._published, *self._documents)}
        for project in self._workspace.projects.values():
            for each in project.diagnostics:
                path = spot_of(each.location).path if each.location else project.root
                found.setdefault(path, []).append(each)
        found |= {path: each.faults[:1] for path, each in self._documents.items() if each.faults}
        self._published = {path for path in found if found[path]}
        for path, diagnostics in found.items():
            params = lsp.PublishDiagnosticsParams(self._uri(path), [*map(self._diagnostic, diagnostics)])
            self._server.text_document_publish_diagnostics(params)

    def _location(self, diagnostic: Diagnostic) -> lsp.Location:
        spot = spot_of(diagnostic.location) if diagnostic.location else Spot("", 0, 0, 0)
        return lsp.Location(self._uri(spot.path), self._range(spot, self._text(spot.path)))

    def _diagnostic(self, diagnostic: Diagnostic) -> lsp.Diagnostic:
        notes = [
            lsp.DiagnosticRelatedInformation(self._location(note), note.message) for note in diagnostic.notes
        ]
        severity = _SEVERITIES.get(diagnostic.severity, lsp.DiagnosticSeverity.Information)
        at = self._location(diagnostic).range
        return lsp.Diagnostic(at, diagnostic.message, severity, source="wavesmith", related_information=notes)

    # Questions

    async def definition(self, params: lsp.DefinitionParams) -> list[lsp.Location]:
        cursor = await self._cursor(params.text_document.uri, params.position)
        if cursor and (included := navigation.included_path(cursor)):
            return [lsp.Location(self._uri(included), self._range(Spot(included, 0, 0, 0), ""))]
        return self._locations(cursor.snapshot, navigation.definitions(cursor)) if cursor else []

    async def references(self, params: lsp.ReferenceParams) -> list[lsp.Location]:
        cursor = await self._cursor(params.text_document.uri, params.position)
        if cursor is None:
            return []
        found = navigation.references(cursor, with_definitions=params.context.include_declaration)
        return self._locations(cursor.snapshot, found)

    async def hover(self, params: lsp.HoverParams) -> lsp.Hover | None:
        cursor = await self._cursor(params.text_document.uri, params.position)
        if not (cursor and (text := hovers.hover(cursor))):
            return None
        fence = "``" + max(re.findall("`+", text), default="`", key=len)
        markup = lsp.MarkupContent(lsp.MarkupKind.Markdown, f"{fence}tablegen\n{text}\n{fence}")
        return lsp.Hover(markup, self._range(cursor.spot, self._text(cursor.spot.path)))

    async def completion(self, params: lsp.CompletionParams) -> lsp.CompletionList:
        cursor = await self._cursor(params.text_document.uri, params.position)
        items = [
            lsp.CompletionItem(
                name,
                kind=lsp.CompletionItemKind[_KINDS.get(kind, "Variable")],
                detail=detail or kind,
                sort_text=f"{rank:04}",
            )
            for rank, (name, kind, detail) in enumerate(completions.completions(cursor) if cursor else ())
        ]
        return lsp.CompletionList(is_incomplete=len(items) == completions.MOST_COMPLETIONS, items=items)

    def document_symbol(self, params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
        path = _path(params.text_document.uri)
        text = self._text(path)

        def symbol(entry: Entry) -> lsp.DocumentSymbol:
            at, first, last = [self._range(each, text) for each in (entry.at, entry.first, entry.last)]
            kind, whole = lsp.SymbolKind[_KINDS.get(entry.kind, "Variable")], lsp.Range(first.start, last.end)
            children = [*map(symbol, entry.children)]
            return lsp.DocumentSymbol(readable(entry.name), kind, whole, at, entry.kind, children=children)

        return [*map(symbol, (self._documents.get(path) or Document(path, text, [])).entries)]

    async def workspace_symbol(self, params: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
        found = []
        for project in list(self._workspace.projects.values()):
            if snapshot := await project.known():
                for name, kind, place in navigation.search(snapshot, params.query):
                    (location,) = self._locations(snapshot, [place])
                    found.append(
                        lsp.SymbolInformation(location, name, lsp.SymbolKind[_KINDS.get(kind, "Variable")])
                    )
        return found

    async def rename(self, params: lsp.RenameParams) -> lsp.WorkspaceEdit:
        cursor = await self._cursor(params.text_document.uri, params.position, is_current=True)
        try:
            if cursor is None:
                raise renaming.RenameError("the tree has errors, so not all uses are known")
            found = renaming.renamed_places(cursor)
            renaming.check_new_name(cursor, params.new_name)
            if any(self._text(path) != text for path, text in cursor.snapshot.texts.items()):
                self._workspace.changed(cursor.spot.path)
                raise renaming.RenameError("files have changed on the disk; try again")
        except renaming.RenameError as error:
            raise JsonRpcException(error.message, lsp.LSPErrorCodes.RequestFailed) from None
        changes: dict[str, list[lsp.TextEdit]] = {}
        for location in self._locations(cursor.snapshot, found):
            changes.setdefault(location.uri, []).append(lsp.TextEdit(location.range, params.new_name))
        return lsp.WorkspaceEdit(changes=dict(changes))


def _strings(options: dict[str, object], name: str) -> list[str]:
    given = options.get(name, [])
    if not (isinstance(given, list) and all(isinstance(each, str) for each in given)):
        raise JsonRpcInvalidParams(f"the initialization option '{name}' must be a list of strings")
    return given


def _path(uri: str) -> str:
    try:
        return os.path.realpath(uris.to_fs_path(uri) or uri)
    except ValueError:
        raise JsonRpcInvalidParams(f"{uri!a} cannot name a file") from None


class _OneLine(logging.Formatter):
    """pygls logs each message that it cannot read with a traceback."""

    def format(self, record: logging.LogRecord) -> str:
        cause = f": {record.exc_info[1]!r}" if record.exc_info else ""
        return f"wavesmith td lsp: {record.getMessage().splitlines()[0]}{cause}"


def _log_failures() -> None:
    """A refusal is an answer, and no failure."""
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    handler.addFilter(
        lambda record: not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))
    )
    logging.basicConfig(level=logging.ERROR, handlers=[handler])


def serve(settings: Settings) -> int:
    """The exit status is 0 if the client asked to shut down before it left."""
    server = LanguageServer("wavesmith", version("wavesmith"))
    session = _Session(server, settings)
    handlers: dict[str, Callable[[Any], Any]] = {
        lsp.INITIALIZE: session.initialize,
        lsp.SHUTDOWN: session.shutdown,
        lsp.TEXT_DOCUMENT_DID_OPEN: session.did_open,
        lsp.TEXT_DOCUMENT_DID_SAVE: session.did_save,
        lsp.TEXT_DOCUMENT_DID_CLOSE: session.did_close,
        lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES: session.did_change_watched_files,
        lsp.TEXT_DOCUMENT_DEFINITION: session.definition,
        lsp.TEXT_DOCUMENT_REFERENCES: session.references,
        lsp.TEXT_DOCUMENT_HOVER: session.hover,
        lsp.TEXT_DOCUMENT_COMPLETION: session.completion,
        lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL: session.document_symbol,
        lsp.WORKSPACE_SYMBOL: session.workspace_symbol,
        lsp.TEXT_DOCUMENT_RENAME: session.rename,
    }
    options = {lsp.TEXT_DOCUMENT_COMPLETION: lsp.CompletionOptions(trigger_characters=[".", "!"])}
    for method, handler in handlers.items():
        # pygls marks each handler with attributes, which a bound method cannot take.
        server.feature(method, options.get(method))(functools.partial(handler))
    # pygls misplaces an edit after a form feed or U+2028, which it takes for ends of lines.
    server.protocol.fm.add_builtin_feature(lsp.TEXT_DOCUMENT_DID_CHANGE, session.did_change)
    _log_failures()
    # pygls closes the stream that it is given.
    server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    return int(not session.has_shut_down)
