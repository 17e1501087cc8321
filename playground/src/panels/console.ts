// The console: a REPL that continues from the end of the run, or evaluates at the chosen moment.

import { find, make, onClick, setText } from "../dom";
import type { Panes } from "../editor/panes";
import type { EntryOutcome } from "../engine/entries";
import type { KeptEntry } from "../engine/kept-entries";
import { isCurrent, lastMoment } from "../engine/state";
import type { PageEngine, State } from "../page-engine";
import { remark, render } from "./transcript";

/** The entries that were made after another script or route than the one on display. */
function entriesSetAside({ entries, recording }: State): KeptEntry[] {
  return entries.filter((entry) => !recording?.entries.includes(entry));
}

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
  /** The latest entry in the log, with its replies. */
  private latest: HTMLElement | undefined;

  constructor(
    private readonly engine: PageEngine,
    private readonly panes: Panes,
  ) {
    this.field.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.handleKey(event)) event.preventDefault();
    });
    this.field.addEventListener("input", () => this.fit());
    onClick("enter-again", () => {
      const entries = entriesSetAside(engine.state);
      engine.entries.discard(entries);
      for (const { text } of entries) void engine.scheduler.enqueue(() => this.enterAtEnd(text));
    });
    onClick("discard-entries", () => engine.entries.discard(entriesSetAside(engine.state)));
    engine.subscribe((state, before) => this.render(state, before));
  }

  /** Forgets the entries, except in the history. */
  restart(): void {
    this.log.replaceChildren();
    this.engine.entries.discard(this.engine.state.entries);
  }

  /** Continues the run with `text`. It must be the caller's turn in the queue of commands. */
  async enterAtEnd(text: string): Promise<void> {
    await this.engine.navigator.goToEnd();
    await this.enterNow(text);
  }

  private render(state: State, before: State): void {
    const count = entriesSetAside(state).length;
    if (count === 0 || isCurrent(state)) {
      const subject = count === 1 ? "1 entry was" : `${count} entries were`;
      setText(
        find("set-aside-text", HTMLElement),
        `${subject} made after another script or input.`,
      );
      find("set-aside", HTMLElement).hidden = count === 0;
    }
    const { shown } = state;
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
      if (value.trim()) void this.engine.scheduler.enqueue(() => this.enterTyped(value));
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

  private async enterTyped(text: string): Promise<void> {
    if ((await this.enterNow(text)) === "unfinished") this.setText(`${text}\n${this.field.value}`);
    else this.history.push(text);
  }

  private async enterNow(typed: string): Promise<EntryOutcome> {
    const block = make("div");
    let replaced: HTMLElement | undefined;
    const reply = (...elements: HTMLElement[]) => {
      block.append(...elements);
      this.add(block);
    };
    const outcome = await this.engine.entries.enter(typed, {
      onStart: (text, continues) => {
        const prompt = find("prompt", HTMLElement).textContent;
        if (continues) replaced = this.latest;
        reply(make("pre", { className: "entry" }, `${prompt} ${text}`));
      },
      onOutput: (items, source) => reply(...render(items, (at) => this.panes.goTo(at, source))),
    });
    if (outcome === "unfinished") {
      block.remove();
      return outcome;
    }
    replaced?.remove();
    this.latest = block;
    if (outcome === "stopped") reply(remark("Stopped. This entry changed nothing."));
    if (outcome === "noRun") reply(remark("There is no run to continue from."));
    return outcome;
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

  private add(element: HTMLElement): void {
    this.log.append(element);
    const results = find("results", HTMLElement);
    results.scrollTop = results.scrollHeight;
  }
}
