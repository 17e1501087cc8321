// Automatic indentation: a new line copies the indent of the line above, plus one level after an
// opening bracket.

import { indentOnInput, indentService } from "@codemirror/language";
import { EditorState } from "@codemirror/state";

const OPENS = /[{[(]\s*$/;
const CLOSES = /^\s*[}\])]/;

export const indentation = [
  indentService.of((context, offset) => {
    const line = context.lineAt(offset, 1);
    const isBreak = context.simulatedBreak === offset;
    if (!isBreak && line.from === 0) return 0;
    const above = context.lineAt(isBreak ? offset : line.from - 1, -1);
    const levels = Number(OPENS.test(above.text)) - Number(CLOSES.test(line.text));
    return Math.max(0, context.lineIndent(above.from, -1) + levels * context.unit);
  }),
  indentOnInput(),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*[}\])]$/ }]),
];
