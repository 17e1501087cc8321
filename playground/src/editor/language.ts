// The script editor's help. All of it comes from the language server, in a worker of its own.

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
import { WorkerClient } from "../engine/worker-client";
import { notify } from "../panels/notice";
import { colours, highlightTokens } from "./colours";
import { showDiagnostics } from "./diagnostics";
import { indentation } from "./indentation";
import { showOutline } from "./outline";
import { refreshOnEdits } from "./sync";

const URI = "untitled:script.walk";
/** The server may have to wait for its module on a slow line. */
const TIMEOUT_MS = 120_000;

function transport(): Transport {
  const worker = new WorkerClient();
  const handlers = new Set<(message: string) => void>();
  worker.onCrash = () =>
    notify("The editor's help has stopped. Reloading the page starts it again.");
  return {
    subscribe: (handler) => handlers.add(handler),
    unsubscribe: (handler) => handlers.delete(handler),
    send(message) {
      void worker.ask("language", { message: JSON.parse(message) }).then((replies = []) => {
        for (const reply of replies) handlers.forEach((handler) => handler(JSON.stringify(reply)));
      });
    },
  };
}

/** Braille often comes from another font than the space, and a picture in dots would be out of line. */
function alignBraille(html: string): string {
  return html.replace(/[ \u2800-\u28ff]+/g, (run) =>
    run.trim() ? run.replaceAll(" ", "\u2800") : run,
  );
}

export function language(): Extension {
  const client = new LSPClient({
    timeout: TIMEOUT_MS,
    sanitizeHTML: (html) => DOMPurify.sanitize(alignBraille(html), { FORBID_TAGS: ["a", "img"] }),
    notificationHandlers: { "textDocument/publishDiagnostics": showDiagnostics },
    extensions: [serverCompletion(), hoverTooltips(), signatureHelp()],
  }).connect(transport());
  return [
    client.plugin(URI, "walk"),
    refreshOnEdits([highlightTokens, showOutline]),
    colours,
    // Enter is for a new line, also after a word such as `left` that begins longer ones.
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

/** Without a list of completions, Tab moves the focus. */
function completeFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}
