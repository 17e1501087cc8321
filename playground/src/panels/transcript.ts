// Converts printed output and error reports to DOM elements, for the output panel and the console.

import { download, make } from "../dom";
import type { PaneRange, OutputItem } from "../protocol";

/** Long output is split into blocks, because the browser lays out only those that are visible. */
const BLOCK = /(?:[^\n]{0,20000}\n){1,200}|[^]{1,20000}/gu;

export function remark(text: string): HTMLElement {
  return make("pre", { className: "remark" }, text);
}

export function printedBlocks(text: string): HTMLElement[] {
  return (text.match(BLOCK) ?? []).map((block) => make("pre", { className: "printed" }, block));
}

function report(
  { isError, text, places }: OutputItem & { kind: "report" },
  goTo: (place: PaneRange) => void,
): HTMLElement {
  const [first] = places;
  const body = make("pre", {}, text.trimEnd());
  body.onclick = () => {
    if (first && getSelection()?.isCollapsed) goTo(first);
  };
  const links = places.map((place) =>
    make(
      "button",
      { className: "link", onclick: () => goTo(place) },
      `Go to line ${place.from.line}${place.pane === "input" ? " of the input" : ""}`,
    ),
  );
  return make("div", { className: isError ? "report error" : "report warning" }, body, ...links);
}

export function render(items: OutputItem[], goTo: (place: PaneRange) => void): HTMLElement[] {
  return items.flatMap((item) => {
    switch (item.kind) {
      case "printed":
        return printedBlocks(item.text);
      case "remark":
        return [remark(item.text)];
      case "report":
        return [report(item, goTo)];
      case "download":
        download(item.name, item.text);
        return [remark(`Saved ${item.name}.`)];
    }
  });
}
