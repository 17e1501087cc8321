// Undo and redo for what steering and drawing do. Whatever was typed in between stays.

import { find, onClick } from "../dom";
import type { Pane, Reversal } from "../editor/pane";
import type { PageEngine } from "../page-engine";
import type { Console } from "../panels/console";

/** An edit of a pane, or a route that was entered in the console or undone there. */
export type Step = { pane: Pane; reversal: Reversal } | { route: string; isUndone: boolean };

export class ToolHistory {
  private done: Step[] = [];
  private undone: Step[] = [];

  /** `onEdit` is called when a pane has been edited. */
  constructor(
    private readonly engine: PageEngine,
    private readonly console: Console,
    private readonly onEdit: () => void,
  ) {
    onClick("undo", () => this.undo());
    onClick("redo", () => this.redo());
  }

  /** An edit that `continues` the previous step, in the revision that it made, is joined to it. */
  add(step: Step, continues = false): void {
    const last = this.done.at(-1);
    if (continues && last && "pane" in last && "pane" in step) {
      const { revision, changes } = step.reversal;
      last.reversal = { revision, changes: changes.compose(last.reversal.changes) };
    } else {
      this.done.push(step);
    }
    this.undone = [];
    this.render();
  }

  undo(): void {
    void this.engine.scheduler.enqueue(() => this.revertLast(this.done, this.undone));
  }

  redo(): void {
    void this.engine.scheduler.enqueue(() => this.revertLast(this.undone, this.done));
  }

  clear(): void {
    [this.done, this.undone] = [[], []];
    this.render();
  }

  /** Reverts the last step in `from` of which anything is left. */
  private async revertLast(from: Step[], to: Step[]): Promise<void> {
    for (let step = from.pop(); step; step = from.pop()) {
      const opposite = await this.revert(step);
      if (!opposite) continue;
      to.push(opposite);
      break;
    }
    this.render();
  }

  private async revert(step: Step): Promise<Step | undefined> {
    if ("pane" in step) {
      const reversal = step.pane.revert(step.reversal);
      if (reversal) this.onEdit();
      return reversal && { pane: step.pane, reversal };
    }
    const { route, isUndone } = step;
    const recording = await this.engine.scheduler.settled();
    if (!isUndone && recording?.job.entries.at(-1) !== route) return undefined;
    await this.console.enterAtEnd(isUndone ? route : ":undo");
    return { route, isUndone: !isUndone };
  }

  /** The buttons are never `disabled`, which would take the focus from them. */
  private render(): void {
    find("undo", HTMLElement).ariaDisabled = String(this.done.length === 0);
    find("redo", HTMLElement).ariaDisabled = String(this.undone.length === 0);
  }
}
