// The tutorial's panel, which explains the step that is open and leads to the next.

import { find, onClick, setText } from "../dom";
import type { Workspace } from "../work/workspace";
import { TUTORIAL } from "./catalogue";

export class Tutorial {
  private index = -1;

  constructor(workspace: Workspace) {
    const open = (index: number) => {
      const step = TUTORIAL[index];
      if (step) workspace.openItem(step);
    };
    onClick("open-tutorial", () => open(0));
    onClick("step-back", () => open(this.index - 1));
    onClick("step-next", () => {
      if (this.index + 1 < TUTORIAL.length) open(this.index + 1);
      else find("open-gallery", HTMLElement).click();
    });
    onClick("close-tutorial", () => this.show(undefined));
  }

  /** Shows the step with this name, or else hides the panel. */
  show(name: string | undefined): void {
    this.index = TUTORIAL.findIndex((step) => step.name === name);
    const step = TUTORIAL[this.index];
    find("tutorial", HTMLElement).hidden = !step;
    if (!step) return;
    setText(find("step-title", HTMLElement), step.title);
    Object.assign(find("step-text", HTMLElement), { innerHTML: step.html, scrollTop: 0 });
    find("step-back", HTMLElement).ariaDisabled = String(this.index === 0);
    setText(find("step-next", HTMLElement), step === TUTORIAL.at(-1) ? "Examples" : "Next");
  }
}
