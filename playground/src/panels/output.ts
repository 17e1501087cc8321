// The output panel. The previous output stays until the next run produces some, so it does not
// flicker during typing. Each printed line leads to the moment that printed it.

import { find, make, onClick } from "../dom";
import type { Panes, SourceSnapshot } from "../editor/panes";
import type { SeekOutcome } from "../engine/navigator";
import type { Origin, OutputItem, Report } from "../protocol";
import { notify } from "./notice";
import { printedBlocks, remark, render } from "./transcript";

/** Only this many blocks are split into lines before they are used, because an element is costly. */
const EAGER_BLOCKS = 3;
/** This much of a report shows its message and the line that it is about. */
const MIN_VISIBLE_PIXELS = 70;

/** The origin of a block, and the index there of its first line. */
interface BlockOrigin {
  origin: Origin;
  offset: number;
}

/** Returns the lines of a block as elements. */
function linesOf(block: Element): Element[] {
  if (block.childElementCount === 0) {
    const lines = block.textContent.match(/[^\n]*\n|[^\n]+/g) ?? [];
    block.replaceChildren(...lines.map((line) => make("span", {}, line)));
  }
  return [...block.children];
}

export class Output {
  private readonly element = find("output", HTMLElement);
  private readonly body = make("div");
  /** They come last, so that they do not push the answer out of sight. */
  private readonly warnings = make("div");
  private readonly origins = new Map<Element, BlockOrigin>();
  private source: SourceSnapshot | undefined;
  private chosen: Element | undefined;
  private reports: Report[] = [];

  constructor(
    private readonly panes: Panes,
    private readonly goToMoment: (line: number) => Promise<SeekOutcome>,
  ) {
    this.element.append(this.body, this.warnings);
    onClick("warnings", () => (find("results", HTMLElement).scrollTop = this.warnings.offsetTop));
    this.element.addEventListener("pointerover", ({ target }) => {
      if (target instanceof Element && this.origins.has(target)) linesOf(target);
    });
    this.element.addEventListener("click", ({ target }) => {
      const line = target instanceof Element && target.closest(".printed > span");
      if (line && getSelection()?.isCollapsed) this.follow(line);
    });
    this.element.addEventListener("keydown", (event) => {
      if (event.target === this.element && this.handleKey(event.key)) event.preventDefault();
    });
  }

  begin(source: SourceSnapshot): void {
    this.source = source;
    this.element.ariaBusy = "true";
    this.element.classList.add("stale");
  }

  clear(): void {
    this.body.replaceChildren();
    this.warnings.replaceChildren();
    this.origins.clear();
    this.chosen = undefined;
    this.reports = [];
  }

  append(items: OutputItem[]): void {
    if (this.element.classList.contains("stale")) this.clear();
    this.element.classList.remove("stale");
    const { source } = this;
    for (const item of items) {
      if (item.kind === "printed") {
        this.appendPrinted(item.text, item.origin);
        continue;
      }
      const isWarning = item.kind === "report" && !item.isError;
      if (item.kind === "report") this.reports.push(item);
      const elements = render([item], (place) => source && this.panes.goTo(place, source));
      (isWarning ? this.warnings : this.body).append(...elements);
    }
  }

  end(why?: string): void {
    this.append([]);
    this.element.ariaBusy = "false";
    const ending = why ? this.body.appendChild(remark(why)) : this.body.querySelector(".error");
    const count = this.warnings.childElementCount;
    const textContent = count === 1 ? "1 warning" : `${count} warnings`;
    Object.assign(find("warnings", HTMLElement), { textContent, hidden: count === 0 });
    if (this.source) this.panes.markInput(this.reports, this.source);

    // An error must not be hidden below earlier output.
    const results = find("results", HTMLElement);
    const { offsetTop = 0, offsetHeight = 0 } = ending instanceof HTMLElement ? ending : {};
    const isInView = offsetTop + Math.min(offsetHeight, MIN_VISIBLE_PIXELS) <= results.clientHeight;
    results.scrollTop = isInView ? 0 : offsetTop - 4;
  }

  private appendPrinted(text: string, origin: Origin): void {
    let offset = 0;
    for (const block of printedBlocks(text)) {
      this.origins.set(block, { origin, offset });
      offset += block.textContent.split("\n").length - 1;
      if (this.origins.size <= EAGER_BLOCKS) linesOf(block);
      this.body.append(block);
    }
  }

  private handleKey(key: string): boolean {
    if (key === "Enter" && this.chosen) this.follow(this.chosen);
    else if (key === "ArrowDown" || key === "ArrowUp")
      this.choose(this.lineBeside(key === "ArrowDown"));
    else return false;
    return this.chosen !== undefined;
  }

  /** The line after or before the chosen one. If none is chosen, the first or the last. */
  private lineBeside(isForward: boolean): Element | undefined {
    const sibling = isForward
      ? this.chosen?.nextElementSibling
      : this.chosen?.previousElementSibling;
    const blocks = isForward ? [...this.origins.keys()] : [...this.origins.keys()].reverse();
    const block = blocks[blocks.findIndex((block) => block === this.chosen?.parentElement) + 1];
    return sibling ?? (block && linesOf(block).at(isForward ? 0 : -1));
  }

  private choose(line: Element | undefined): void {
    if (!line) return;
    this.chosen?.removeAttribute("aria-current");
    this.chosen = line;
    line.ariaCurrent = "true";
    const [results, { top, bottom }] = [find("results", HTMLElement), line.getBoundingClientRect()];
    const view = results.getBoundingClientRect();
    results.scrollTop += Math.min(top - view.top, 0) + Math.max(bottom - view.bottom, 0);
  }

  private follow(line: Element): void {
    const block = line.parentElement;
    const { origin, offset = 0 } = (block && this.origins.get(block)) ?? {};
    if (!block || !origin) return;
    const index = offset + linesOf(block).indexOf(line);
    this.choose(line);
    if (origin.kind === "routes") {
      this.panes.input.moveCursorTo(origin.inputLines[index]);
      return;
    }
    void this.goToMoment(origin.firstLine + index).then((outcome) => {
      if (outcome === "missing")
        notify("The timeline ends before this line was printed.", { isBrief: true });
    });
  }
}
