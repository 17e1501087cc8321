// The console: a REPL that continues from the end of the run.

import { find, make } from "../dom";
import type { Panes } from "../editor/panes";
import type { Runner } from "../engine/runner";
import type { OutputItem } from "../protocol";
import { remark, render } from "./transcript";

export class Console {
  private readonly field = find("console", HTMLTextAreaElement);
  private readonly log = find("console-log", HTMLElement);
  private readonly history: string[] = [];
  /**
   * How many entries back in the history the field is. `draft` holds the text from before the
   * recall.
   */
  private recalled = 0;
  private draft = "";
  private queue = Promise.resolve();

  constructor(
    private readonly runner: Runner,
    private readonly panes: Panes,
  ) {
    this.field.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.handleKey(event)) event.preventDefault();
    });
    this.field.addEventListener("input", () => this.fit());
  }

  setWorld(name: string): void {
    find("prompt", HTMLElement).textContent = `${name}>`;
  }

  clear(): void {
    this.log.replaceChildren();
  }

  private handleKey({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const { value, selectionStart } = this.field;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    if (shiftKey || ctrlKey || metaKey) return false;
    if (key === "Enter") {
      this.setText("");
      this.recalled = 0;
      if (value.trim()) this.queue = this.queue.then(() => this.enter(value));
    } else if (key === "Tab" && /[\w.:]$/.test(before)) {
      void this.complete(before, after);
    } else if (key === "ArrowUp" && !before.includes("\n")) {
      this.recall(1);
    } else if (key === "ArrowDown" && !after.includes("\n")) {
      this.recall(-1);
    } else {
      return false;
    }
    return true;
  }

  private async enter(entry: string): Promise<void> {
    const echo = make(
      "pre",
      { className: "entry" },
      `${find("prompt", HTMLElement).textContent} ${entry}`,
    );
    const onOutput = (items: OutputItem[]) => {
      const source = this.runner.shown?.source;
      this.add(...render(items, (place) => source && this.panes.goTo(place, source)));
    };
    await this.runner.settled();
    this.add(echo);
    const outcome = await this.runner.enter(entry, onOutput);
    if (outcome === "unfinished") {
      echo.remove();
      this.setText(`${entry}\n${this.field.value}`);
      return;
    }
    this.history.push(entry);
    if (outcome) return;
    this.add(
      remark(
        this.runner.shown
          ? "Stopped. This entry changed nothing."
          : "There is no run to continue from.",
      ),
    );
  }

  private async complete(before: string, after: string): Promise<void> {
    const found = await this.runner.shown?.worker.ask("complete", { before, after });
    if (!found || this.field.value !== before + after) return;
    // The words are sorted, so the common prefix of the first and the last is common to all.
    const [first = "", last = ""] = [found.words[0], found.words.at(-1)];
    let shared = 0;
    while (shared < first.length && first[shared] === last[shared]) shared++;
    this.field.setRangeText(first.slice(found.typed, shared), before.length, before.length, "end");
    if (found.words.length > 1 && shared === found.typed) this.add(remark(found.words.join("  ")));
  }

  private recall(steps: number): void {
    if (this.recalled === 0) this.draft = this.field.value;
    this.recalled = Math.max(0, Math.min(this.recalled + steps, this.history.length));
    this.setText(this.history[this.history.length - this.recalled] ?? this.draft);
  }

  private setText(text: string): void {
    this.field.value = text;
    this.fit();
  }

  private fit(): void {
    this.field.rows = Math.min(this.field.value.split("\n").length, 6);
  }

  private add(...elements: HTMLElement[]): void {
    this.log.append(...elements);
    const results = find("results", HTMLElement);
    results.scrollTop = results.scrollHeight;
  }
}
