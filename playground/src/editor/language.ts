// Connects the script editor to the language server, which runs in its own worker.

import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletionIndex,
} from "@codemirror/autocomplete";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import {
  LSPClient,
  type Transport,
  findReferencesKeymap,
  formatKeymap,
  hoverTooltips,
  jumpToDefinitionKeymap,
  renameKeymap,
  serverCompletion,
  signatureHelp,
} from "@codemirror/lsp-client";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import DOMPurify from "dompurify";
import type { Workers } from "../engine/workers";
import { colours, highlightTokens } from "./colours";
import { showDiagnostics } from "./diagnostics";
import { indentation } from "./indentation";
import { showOutline } from "./outline";
import { refreshOnEdits } from "./sync";

const URI = "untitled:script.walk";
/**
 * This is long because the server may be waiting for the WebAssembly module on a slow connection.
 */
const TIMEOUT_MS = 120_000;

function transport(workers: Workers): Transport {
  const handlers = new Set<(message: string) => void>();
  return {
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
    send(message) {
      void workers.askLanguageServer(message).then((replies) => {
        for (const reply of replies) handlers.forEach((handler) => handler(reply));
      });
    },
  };
}

/**
 * Replaces spaces in Braille pictures by blank Braille characters. The two often come from fonts of
 * different widths.
 */
function alignBraille(html: string): string {
  return html.replace(/[ \u2800-\u28ff]+/g, (run) =>
    run.trim() ? run.replaceAll(" ", "\u2800") : run,
  );
}

export function language(workers: Workers): Extension {
  const client = new LSPClient({
    timeout: TIMEOUT_MS,
    sanitizeHTML: (html) => DOMPurify.sanitize(alignBraille(html), { FORBID_TAGS: ["a", "img"] }),
    notificationHandlers: { "textDocument/publishDiagnostics": showDiagnostics },
    extensions: [serverCompletion(), hoverTooltips(), signatureHelp()],
  }).connect(transport(workers));
  return [
    client.plugin(URI, "walk"),
    refreshOnEdits([highlightTokens, showOutline]),
    colours,
    // No completion is preselected, so Enter inserts a new line even after a word such as `left`
    // that is a prefix of others.
    autocompletion({ selectOnOpen: false }),
    indentation,
    bracketMatching(),
    EditorView.lineWrapping,
    tooltips({ parent: document.body }),
    EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
    keymap.of([
      { key: "Tab", run: completeFirst },
      ...formatKeymap,
      ...renameKeymap,
      ...jumpToDefinitionKeymap,
      ...findReferencesKeymap,
      ...lintKeymap,
    ]),
  ];
}

/** Accepts the selected or the first completion. If there is none, Tab moves the focus as usual. */
function completeFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
