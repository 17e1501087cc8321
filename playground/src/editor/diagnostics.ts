// Shows errors and warnings in the editor, with their related locations and quick fixes.

import { type Action, type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type LSPClient, LSPPlugin } from "@codemirror/lsp-client";
import type * as lsp from "vscode-languageserver-protocol";
import type { Range } from "./revision";
import { request } from "./sync";

const ERROR = 1;

function rangeOf(plugin: LSPPlugin, { start, end }: lsp.Range): Range {
  return { from: plugin.fromPosition(start), to: plugin.fromPosition(end) };
}

async function toEditorDiagnostic(plugin: LSPPlugin, found: lsp.Diagnostic): Promise<Diagnostic> {
  const { doc } = plugin.view.state;
  const range = rangeOf(plugin, found.range);
  // An action's positions refer to this version of the document, so it does nothing after an edit.
  const action = (name: string, change: () => void): Action => ({
    name,
    apply(view) {
      if (view.state.doc === doc) change();
      view.focus();
    },
  });
  const related = (found.relatedInformation ?? []).map(({ location, message }) => {
    const { from, to } = rangeOf(plugin, location.range);
    return action(`Line ${location.range.start.line + 1}: ${message}`, () =>
      plugin.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true }),
    );
  });
  const codeActions = await request<lsp.CodeAction[]>(plugin, "codeAction", { range: found.range });
  const fixes = (codeActions ?? [])
    .filter((codeAction) => codeAction.diagnostics?.[0]?.code === found.code)
    .map(({ title, edit }) => {
      const edits = edit?.changes?.[plugin.uri] ?? [];
      const changes = edits.map((edit) => ({
        ...rangeOf(plugin, edit.range),
        insert: edit.newText,
      }));
      return action(title, () => plugin.view.dispatch({ changes }));
    });
  return {
    ...range,
    severity: found.severity === ERROR ? "error" : "warning",
    source: String(found.code),
    message: typeof found.message === "string" ? found.message : "",
    actions: [...fixes, ...related],
  };
}

export function showDiagnostics(
  client: LSPClient,
  { uri, version, diagnostics }: lsp.PublishDiagnosticsParams,
): boolean {
  const file = client.workspace.getFile(uri);
  const view = file?.getView();
  const plugin = view && LSPPlugin.get(view);
  // These diagnostics are stale. The server will send new ones for the edited text.
  if (!file || !plugin || version !== file.version || !plugin.unsyncedChanges.empty) return true;
  const { doc } = view.state;
  Promise.all(diagnostics.map((found) => toEditorDiagnostic(plugin, found))).then(
    (described) => {
      if (view.state.doc === doc) view.dispatch(setDiagnostics(view.state, described));
    },
    () => undefined,
  );
  return true;
}
