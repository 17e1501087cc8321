// A menu of the script's functions, worlds and keys.

import type { LSPPlugin } from "@codemirror/lsp-client";
import type { DocumentSymbol } from "vscode-languageserver-protocol";
import { find, make } from "../dom";
import { request } from "./sync";

const MAX_LISTED = 500;

function flatten(symbols: DocumentSymbol[]): DocumentSymbol[] {
  return symbols.flatMap((symbol) => [symbol, ...flatten(symbol.children ?? [])]);
}

export async function showOutline(plugin: LSPPlugin): Promise<void> {
  const tree = await request<DocumentSymbol[]>(plugin, "documentSymbol");
  if (!tree) return;
  const symbols = flatten(tree).slice(0, MAX_LISTED);
  const menu = find("outline", HTMLSelectElement);
  const titles = symbols.map(({ name, detail = "" }) =>
    detail.includes("(") ? detail : `${detail} ${name}`,
  );
  menu.replaceChildren(...["Go to…", ...titles].map((title) => make("option", {}, title)));
  menu.hidden = symbols.length === 0;
  menu.onchange = () => {
    const symbol = symbols[menu.selectedIndex - 1];
    menu.selectedIndex = 0;
    if (!symbol) return;
    const anchor = plugin.fromPosition(symbol.selectionRange.start);
    plugin.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    plugin.view.focus();
  };
}
