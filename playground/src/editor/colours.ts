// Syntax highlighting, from the language server's semantic tokens.

import type { LSPPlugin } from "@codemirror/lsp-client";
import { RangeSetBuilder, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { SemanticTokens } from "vscode-languageserver-protocol";
import { request } from "./sync";

const INTEGERS_PER_TOKEN = 5;

const setColours = StateEffect.define<DecorationSet>();

export const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setColours))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export async function highlightTokens(plugin: LSPPlugin): Promise<void> {
  const tokens = await request<SemanticTokens>(plugin, "semanticTokens/full");
  const legend = plugin.client.serverCapabilities?.semanticTokensProvider?.legend;
  if (!tokens || !legend) return;
  const marks = new RangeSetBuilder<Decoration>();
  const position = { line: 0, character: 0 };
  for (let at = 0; at < tokens.data.length; at += INTEGERS_PER_TOKEN) {
    const [lines = 0, columns = 0, length = 0, type = 0, bits = 0] = tokens.data.slice(
      at,
      at + INTEGERS_PER_TOKEN,
    );
    position.line += lines;
    position.character = columns + (lines === 0 ? position.character : 0);
    const modifiers = legend.tokenModifiers.filter((_, bit) => bits & (1 << bit));
    const classes = [legend.tokenTypes[type] ?? "", ...modifiers].map((name) => `token-${name}`);
    const from = plugin.fromPosition(position);
    marks.add(from, from + length, Decoration.mark({ class: classes.join(" ") }));
  }
  plugin.view.dispatch({ effects: setColours.of(marks.finish()) });
}
