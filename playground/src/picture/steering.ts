// Steering in a world file: buttons, arrow keys and double clicks append commands to the route at
// the cursor.

import { find, make } from "../dom";
import type { Pane } from "../editor/pane";
import { lastMoment } from "../engine/state";
import type { PageEngine } from "../page-engine";
import { notify } from "../panels/notice";
import type { CommandChoice, Pointer } from "../protocol";

const MAX_BUTTONS = 40;
const ARROWS: Record<string, string> = {
  ArrowUp: "↑",
  ArrowRight: "→",
  ArrowDown: "↓",
  ArrowLeft: "←",
};

export class Steering {
  private choices: CommandChoice[] = [];

  constructor(
    private readonly engine: PageEngine,
    private readonly input: Pane,
    private readonly onEdit: (pane: Pane) => void,
  ) {}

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
    this.extend("No route leads there from the end of this one.", async () => {
      const { scheduler } = this.engine;
      if ((await scheduler.settled())?.source.input !== this.input.revision) return undefined;
      return (
        await scheduler.query("lead", (recording) => ({
          ...pointer,
          moment: lastMoment(recording),
        }))
      )?.reply;
    });
  }

  private add(choice: number): void {
    this.extend(
      "Cannot extend this route, because it has an error.",
      async (route) =>
        (await this.engine.scheduler.query("steer", () => ({ route, choice })))?.reply,
    );
  }

  private extend(
    failureMessage: string,
    extendRoute: (route: string) => Promise<string | null | undefined>,
  ): void {
    // Each addition extends the result of the previous one.
    void this.engine.scheduler.enqueue(async () => {
      const [revision, { from, to, text }] = [this.input.revision, this.input.line()];
      const route = await extendRoute(text);
      if (route === null) notify(failureMessage, { isBrief: true });
      if (!route || revision !== this.input.revision) return;
      this.input.edit([{ from, to, insert: route }]);
      this.onEdit(this.input);
    });
  }
}
