// Sends edits to the language server, and refreshes what depends on them, such as highlighting.

import { LSPPlugin } from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";

const PAUSE_MS = 40;

/**
 * Sends a request about the script. Returns undefined if the script changes before the reply comes.
 */
export async function request<Reply>(
  plugin: LSPPlugin,
  method: string,
  params: object = {},
): Promise<Reply | undefined> {
  const { doc } = plugin.view.state;
  plugin.client.sync();
  const about = { textDocument: { uri: plugin.uri }, ...params };
  const reply = await plugin.client.request<object, Reply | null>(`textDocument/${method}`, about);
  return plugin.view.state.doc === doc ? (reply ?? undefined) : undefined;
}

/**
 * Runs each of `refreshers` at the start and after edits. At most one refresh is queued at a time.
 */
export function refreshOnEdits(refreshers: ((plugin: LSPPlugin) => Promise<void>)[]): Extension {
  return ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let queue: Promise<unknown> = Promise.resolve();
    let isPending = false;
    const refresh = () => {
      isPending = false;
      const plugin = LSPPlugin.get(view);
      return plugin && Promise.allSettled(refreshers.map((refresher) => refresher(plugin)));
    };
    const schedule = () => {
      if (isPending) return;
      isPending = true;
      timer = setTimeout(() => {
        queue = queue.then(refresh);
      }, PAUSE_MS);
    };
    schedule();
    return {
      update({ docChanged }) {
        if (docChanged) schedule();
      },
      destroy: () => clearTimeout(timer),
    };
  });
}
