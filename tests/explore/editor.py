"""pygls's language client, driving `wavesmith td lsp` as an editor would."""

import asyncio
import contextlib
import sys
from pathlib import Path

from lsprotocol import types as lsp
from pygls import uris
from pygls.lsp.client import LanguageClient


class Editor:
    """A point is given as a file's name and a piece of its text, with `|` for the cursor."""

    def __init__(self, folder):
        self.folder, self.texts = folder, {}
        self.client = LanguageClient("test", "1")
        self._diagnostics = {}

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def note(params):
            self._diagnostics[params.uri] = params.diagnostics

    def uri(self, name):
        return uris.from_fs_path(str(self.folder / name))

    def open(self, name):
        self.texts[name] = (self.folder / name).read_bytes().decode()
        item = lsp.TextDocumentItem(self.uri(name), "tablegen", 0, self.texts[name])
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))

    def edit(self, name, old, new):
        assert old in self.texts[name]
        start, end = [self.point(name, marked)["position"] for marked in (f"|{old}", f"{old}|")]
        self.texts[name] = self.texts[name].replace(old, new, 1)
        document = lsp.VersionedTextDocumentIdentifier(1, self.uri(name))
        change = lsp.TextDocumentContentChangePartial(lsp.Range(start, end), new)
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def point(self, name, marked):
        before = self.texts[name][: self.texts[name].index(marked.replace("|", "")) + marked.index("|")]
        column = len(before.rpartition("\n")[2].encode("utf-16-le")) // 2
        return {
            "text_document": lsp.TextDocumentIdentifier(self.uri(name)),
            "position": lsp.Position(before.count("\n"), column),
        }

    def described(self, uri, span):
        """The file's name, the line from 1, and the text of the range."""
        path = Path(uris.to_fs_path(uri))
        line = (
            (self.texts.get(path.name) or path.read_text()).split("\n")[span.start.line].encode("utf-16-le")
        )
        return (
            path.name,
            span.start.line + 1,
            line[2 * span.start.character : 2 * span.end.character].decode("utf-16-le"),
        )

    async def outline(self, name):
        params = lsp.DocumentSymbolParams(lsp.TextDocumentIdentifier(self.uri(name)))
        return await self.client.text_document_document_symbol_async(params)

    async def diagnostics(self, name, condition):
        """Waits until they meet the condition."""
        async with asyncio.timeout(60):
            while (found := self._diagnostics.get(self.uri(name))) is None or not condition(found):
                await asyncio.sleep(0.02)
        return found

    async def definition(self, *point):
        found = await self.client.text_document_definition_async(lsp.DefinitionParams(**self.point(*point)))
        return [self.described(each.uri, each.range) for each in found]

    async def references(self, *point):
        params = lsp.ReferenceParams(
            context=lsp.ReferenceContext(include_declaration=False), **self.point(*point)
        )
        return [
            self.described(each.uri, each.range)
            for each in await self.client.text_document_references_async(params)
        ]

    async def hover(self, *point):
        found = await self.client.text_document_hover_async(lsp.HoverParams(**self.point(*point)))
        return found and found.contents.value

    async def completion(self, *point):
        found = await self.client.text_document_completion_async(lsp.CompletionParams(**self.point(*point)))
        return [each.label for each in found.items]

    async def rename(self, name, marked, new_name):
        found = await self.client.text_document_rename_async(
            lsp.RenameParams(new_name=new_name, **self.point(name, marked))
        )
        return sorted(
            self.described(uri, each.range) for uri, edits in found.changes.items() for each in edits
        )


@contextlib.asynccontextmanager
async def editing(folder, *names, options=None):
    editor = Editor(folder)
    await editor.client.start_io(sys.executable, "-m", "wavesmith", "td", "lsp")
    try:
        params = lsp.InitializeParams(
            lsp.ClientCapabilities(), root_uri=editor.uri(""), initialization_options=options
        )
        await editor.client.initialize_async(params)
        editor.client.initialized(lsp.InitializedParams())
        for name in names:
            editor.open(name)
        yield editor
    finally:
        await editor.client.shutdown_async(None)
        editor.client.exit(None)
        await editor.client.stop()
    process = editor.client._server
    errors = await process.stderr.read()
    assert process.returncode == 0 and not errors, errors.decode()
