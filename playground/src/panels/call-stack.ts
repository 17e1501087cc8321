// Lists the frames of the chosen moment. Choosing one shows its line and its variables.

import { find, make, setText } from "../dom";
import type { PageEngine } from "../page-engine";
import { bindListKeys, setChildren, setTabStop } from "./list-keys";

interface Row {
  item: HTMLLIElement;
  button: HTMLButtonElement;
  title: HTMLElement;
  line: HTMLElement;
}

export function showCallStack(engine: PageEngine): void {
  const list = find("stack", HTMLElement);
  let rows = new Map<number, Row>();

  const makeRow = (depth: number): Row => {
    const [title, line] = [make("span"), make("span", { className: "hint" })];
    const button = make(
      "button",
      { onclick: () => engine.viewer.chooseFrame(depth) },
      title,
      " ",
      line,
    );
    return { item: make("li", {}, button), button, title, line };
  };

  bindListKeys(list);
  engine.subscribe(({ shown }, before) => {
    if (shown === before.shown) return;
    const { stack = [], depth: chosen = 0 } = shown?.view.inspection ?? {};
    const earlier = rows;
    rows = new Map();
    const items = stack.flatMap(({ depth, title, statement }, index) => {
      const row = earlier.get(depth) ?? makeRow(depth);
      rows.set(depth, row);
      setText(row.title, title);
      setText(row.line, statement ? `line ${statement.from.line}` : "");
      row.button.ariaCurrent = depth === chosen ? "true" : null;
      const hidden = depth - (stack[index + 1]?.depth ?? -1) - 1;
      const gap = () => make("li", { className: "hint" }, `${hidden.toLocaleString("en")} more`);
      return hidden > 0 ? [row.item, gap()] : [row.item];
    });
    setChildren(list, items);
    setTabStop(list, list.contains(document.activeElement) ? undefined : rows.get(chosen)?.button);
  });
}
