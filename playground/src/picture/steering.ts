// Steering in a world file: buttons, arrow keys and double clicks append commands to the route at
// the cursor. Once the console has continued the walk, they continue it there.

import { find, make, onClick } from "../dom";
import type { Edit } from "../editor/pane";
import type { Panes } from "../editor/panes";
import { isCurrent, lastMoment } from "../engine/state";
import type { PageEngine } from "../page-engine";
import type { Console } from "../panels/console";
import { notify } from "../panels/notice";
import type { CommandChoice, Extension, Pointer } from "../protocol";
import type { Step } from "./history";

const MAX_BUTTONS = 40;
const ARROWS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowRight: "→",
  ArrowDown: "↓",
  ArrowLeft: "←",
};

/** The smallest edit that turns `before`, which starts at the offset `from`, into `after`. */
function difference(from: number, before: string, after: string): Edit {
  const shortest = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shortest && before[start] === after[start]) start++;
  while (start + end < shortest && before.at(-1 - end) === after.at(-1 - end)) end++;
  const insert = after.slice(start, after.length - end);
  return { from: from + start, to: from + before.length - end, insert };
}

export class Steering {
  private choices: CommandChoice[] = [];

  constructor(
    private readonly engine: PageEngine,
    private readonly panes: Panes,
    private readonly console: Console,
    private readonly onStep: (step: Step) => void,
  ) {
    onClick("new-route", () => {
      const { input } = panes;
      const { doc } = input.view.state;
      const from = doc.length;
      const reversal =
        doc.line(doc.lines).length > 0 && input.edit([{ from, to: from, insert: "\n" }]);
      input.moveCursorTo(input.view.state.doc.lines);
      if (reversal) onStep({ pane: input, reversal });
    });
  }

  get isAvailable(): boolean {
    return this.choices.length > 0;
  }

  setOptions(choices: CommandChoice[]): void {
    // Recreating the buttons would lose the focus.
    if (JSON.stringify(choices) === JSON.stringify(this.choices)) return;
    this.choices = choices;
    const buttons = choices.slice(0, MAX_BUTTONS).map(({ text, meaning, key }, choice) => {
      const arrow = make(
        "span",
        { className: "hint", ariaHidden: "true" },
        ARROWS[key ?? ""] ?? "",
      );
      const ariaLabel = meaning ? `${text}, ${meaning}` : text;
      const properties = { ariaLabel, title: ariaLabel, ariaKeyShortcuts: key };
      return make("button", { ...properties, onclick: () => this.add(choice) }, text, arrow);
    });
    const group = find("steering", HTMLElement);
    group.replaceChildren(make("span", { className: "hint" }, "Steer"), ...buttons);
    group.hidden = !this.isAvailable;
  }

  /** Appends the command that is bound to `key`. Returns whether there is one. */
  press(key: string): boolean {
    const choice = this.choices.findIndex((choice) => choice.key === key);
    if (choice >= 0) this.add(choice);
    return choice >= 0;
  }

  extendTo(pointer: Pointer): void {
    const { scheduler, navigator } = this.engine;
    this.extend(async (_, isForConsole) => {
      const recording = await navigator.goToEnd();
      if (!recording || !isCurrent(this.engine.state)) return undefined;
      const lead = { pointer: { ...pointer, moment: lastMoment(recording) }, isForConsole };
      return (await scheduler.query("lead", () => lead))?.reply;
    });
  }

  private add(choice: number): void {
    this.extend(async (route) => {
      const { state, scheduler } = this.engine;
      const reason = isCurrent(state) && state.recording?.summary.steeringObstacle;
      if (reason) return { kind: "refused", reason };
      return (await scheduler.query("steer", () => ({ route, choice })))?.reply;
    });
  }

  private extend(
    extendRoute: (route: string, isForConsole: boolean) => Promise<Extension | null | undefined>,
  ): void {
    const { input } = this.panes;
    // Each addition extends the result of the previous one.
    void this.engine.scheduler.enqueue(async () => {
      const [revision, { from, text }] = [input.revision, input.line()];
      const isForConsole = this.engine.entries.continuesWalk(this.panes.source());
      const extension = await extendRoute(isForConsole ? "" : text, isForConsole);
      if (extension?.kind === "refused") notify(extension.reason, { isBrief: true });
      if (extension?.kind !== "route" || revision !== input.revision) return;
      const { route } = extension;
      if (isForConsole) {
        await this.console.enterAtEnd(route);
        this.onStep({ route, isUndone: false });
      } else {
        this.onStep({ pane: input, reversal: input.edit([difference(from, text, route)]) });
      }
    });
  }
}
