// The output panel. The previous output stays until the next run produces some, so it does not
// flicker during typing.

import { find } from "../dom";
import type { PaneRange, OutputItem } from "../protocol";
import { remark, render } from "./transcript";

export class Output {
  private readonly element = find("output", HTMLElement);
  private goTo: (place: PaneRange) => void = () => undefined;

  begin(goTo: (place: PaneRange) => void): void {
    this.goTo = goTo;
    this.element.ariaBusy = "true";
    this.element.classList.add("stale");
  }

  append(items: OutputItem[]): void {
    if (this.element.classList.contains("stale")) this.element.replaceChildren();
    this.element.classList.remove("stale");
    this.element.append(...render(items, this.goTo));
  }

  end(why?: string): void {
    this.append([]);
    this.element.ariaBusy = "false";
    if (why) this.element.append(remark(why));
    // Scroll to an error, so that it is not hidden below earlier output.
    const firstProblem = this.element.querySelector<HTMLElement>(
      why ? ":scope > :last-child" : ".error",
    );
    find("results", HTMLElement).scrollTop = firstProblem ? firstProblem.offsetTop - 4 : 0;
  }
}
