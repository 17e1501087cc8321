// The script's gutter. A click on a line number goes to the next time that the line runs, and with
// Shift to the previous. F9 does the same for the line at the cursor.

import type { Extension } from "@codemirror/state";
import { type EditorView, keymap, lineNumbers } from "@codemirror/view";

export type LineSearch = (line: number, isForward: boolean) => void;

const HINT = "Click for the next time that this line runs, and Shift-click for the previous";

export function lineSearch(search: LineSearch): Extension {
  const fromCursor = (isForward: boolean) => (view: EditorView) => {
    search(view.state.doc.lineAt(view.state.selection.main.head).number, isForward);
    return true;
  };
  const gutter = lineNumbers({
    domEventHandlers: {
      mousedown(view, { from }, event) {
        if (!(event instanceof MouseEvent) || event.button !== 0) return false;
        // The buttons for the line at the cursor then repeat the search.
        view.dispatch({ selection: { anchor: from } });
        return fromCursor(!event.shiftKey)(view);
      },
      mouseover(_view, _line, { target }) {
        if (target instanceof HTMLElement) target.title = HINT;
        return false;
      },
    },
  });
  return [gutter, keymap.of([{ key: "F9", run: fromCursor(true), shift: fromCursor(false) }])];
}
