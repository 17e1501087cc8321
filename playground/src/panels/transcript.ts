// Converts printed output and error reports to DOM elements, for the output panel and the console.

import { download, make } from "../dom";
import type { OutputItem, PaneRange, Report } from "../protocol";

/** Long output is split into blocks, because the browser lays out only those that are visible. */
const BLOCK = /(?:[^\n]{0,20000}\n){1,200}|[^]{1,20000}/gu;

/** The lines of a report that quote the source, from the top of their frame to its bottom. */
const EXCERPT = /(^ *╭─\[[^]*^ *╰────(?:\n|$))/m;
const CARETS = /(?<=^ *·[^\n^]*)(\^+)/m;

export function remark(text: string): HTMLElement {
  return make("pre", { className: "remark" }, text);
}

export function printedBlocks(text: string): HTMLElement[] {
  return (text.match(BLOCK) ?? []).map((block) => make("pre", { className: "printed" }, block));
}

/** An excerpt scrolls, because wrapping would separate a line from the carets under it. */
function excerpt(text: string): HTMLElement {
  const [before = "", carets = ""] = text.split(CARETS);
  const marker = make("span", {}, carets);
  const after = text.slice(before.length + carets.length);
  const element = make("span", { className: "excerpt", tabIndex: 0 }, before, marker, after);
  requestAnimationFrame(() => {
    const isInView = marker.offsetLeft < 0.8 * element.clientWidth;
    if (!isInView) element.scrollLeft = marker.offsetLeft - element.clientWidth / 2;
  });
  return element;
}

function report({ isError, text, places }: Report, goTo: (place: PaneRange) => void): HTMLElement {
  const [first] = places;
  const parts = text.trimEnd().split(EXCERPT);
  const body = make("pre", {}, ...parts.map((part, index) => (index % 2 ? excerpt(part) : part)));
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
