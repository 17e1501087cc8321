// The console: a REPL that continues from the end of the run, or evaluates at the chosen moment.

import { find, make, setText } from "../dom";
import type { Panes } from "../editor/panes";
import { lastMoment } from "../engine/state";
import type { PageEngine, State } from "../page-engine";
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

  constructor(
    private readonly engine: PageEngine,
    private readonly panes: Panes,
  ) {
    this.field.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.handleKey(event)) event.preventDefault();
    });
    this.field.addEventListener("input", () => this.fit());
    engine.subscribe((state, before) => this.render(state, before));
  }

  private render({ recording, shown }: State, before: State): void {
    if (recording?.source !== before.recording?.source) this.log.replaceChildren();
    if (!shown || shown === before.shown) return;
    const { stack, depth } = shown.view.inspection;
    const { outline, world } = shown.recording.summary;
    const isInterrupted = outline.ending !== "finished" && shown.moment === outline.scriptEnd;
    const isAtEnd = shown.moment === lastMoment(shown.recording) && !isInterrupted;
    const frame = stack.find((frame) => frame.depth === depth && depth > 0);
    setText(find("prompt", HTMLElement), `${frame?.title ?? world}>`);
    this.field.placeholder = isAtEnd
      ? "continue the run, or type :help"
      : "evaluate at this moment";
  }

  private handleKey({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const { value, selectionStart } = this.field;
    const [before, after] = [value.slice(0, selectionStart), value.slice(selectionStart)];
    if (shiftKey || ctrlKey || metaKey) return false;
    if (key === "Enter") {
      this.setText("");
      this.recalled = 0;
      if (value.trim()) void this.enter(value);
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
    const echo = make("pre", { className: "entry" });
    const outcome = await this.engine.entries.enter(entry, {
      onStart: () => {
        echo.textContent = `${find("prompt", HTMLElement).textContent} ${entry}`;
        this.add(echo);
      },
      onOutput: (items, source) =>
        this.add(...render(items, (place) => this.panes.goTo(place, source))),
    });
    if (outcome === "unfinished") {
      echo.remove();
      this.setText(`${entry}\n${this.field.value}`);
      return;
    }
    this.history.push(entry);
    if (outcome === "stopped") this.add(remark("Stopped. This entry changed nothing."));
    if (outcome === "noRun") this.add(remark("There is no run to continue from."));
  }

  private async complete(before: string, after: string): Promise<void> {
    const found = await this.engine.entries.complete(before, after);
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
