// Converts printed output and error reports to DOM elements, for the output panel and the console.

import { download, make } from "../dom";
import type { PaneRange, OutputItem } from "../protocol";

/** Long output is split into blocks, because the browser lays out only those that are visible. */
const BLOCK = /(?:[^\n]{0,20000}\n){1,200}|[^]{1,20000}/gu;

export function remark(text: string): HTMLElement {
  return make("pre", { className: "remark" }, text);
}

function report(
  { severity, text, places }: OutputItem & { kind: "report" },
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
  return make("div", { className: `report ${severity}` }, body, ...links);
}

export function render(items: OutputItem[], goTo: (place: PaneRange) => void): HTMLElement[] {
  return items.flatMap((item) => {
    switch (item.kind) {
      case "printed":
        return (item.text.match(BLOCK) ?? []).map((block) =>
          make("pre", { className: "printed" }, block),
        );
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
