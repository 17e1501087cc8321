// The script and input editors, and the mapping from source ranges of a run to ranges in them.

import { setDiagnostics } from "@codemirror/lint";
import { highlightActiveLine, lineNumbers, placeholder } from "@codemirror/view";
import { find, onClick } from "../dom";
import type { Workers } from "../engine/workers";
import type { Inspection, PaneName, PaneRange, Report } from "../protocol";
import { language } from "./language";
import { type LineSearch, lineSearch } from "./line-search";
import { type Highlight, Pane } from "./pane";
import type { Range, Revision } from "./revision";

/** The contents of both editors when a run started. */
export interface SourceSnapshot extends Record<PaneName, Revision> {
  /** The line of the input that has the cursor. */
  line: number;
}

const NAMES: PaneName[] = ["script", "input"];

export class Panes {
  readonly script: Pane;
  readonly input = new Pane(find("input", HTMLElement), "Input", [
    lineNumbers(),
    highlightActiveLine(),
    placeholder("Type, paste or drop a file"),
  ]);

  /** Without `workers` the script has no language server. */
  constructor(workers: Workers | undefined, searchLine: LineSearch) {
    const extensions = [workers ? language(workers) : [], lineSearch(searchLine)];
    this.script = new Pane(find("script", HTMLElement), "Script", extensions);
    onClick("line-earlier", () => searchLine(this.script.line().number, false));
    onClick("line-later", () => searchLine(this.script.line().number, true));
  }

  source(): SourceSnapshot {
    return {
      script: this.script.revision,
      input: this.input.revision,
      line: this.input.line().number,
    };
  }

  isCurrent(source: SourceSnapshot): boolean {
    return NAMES.every((name) => source[name] === this[name].revision);
  }

  rangeOf(place: PaneRange, source: SourceSnapshot): Range | undefined {
    return source[place.pane].mapRange(place, this[place.pane].revision);
  }

  goTo(place: PaneRange, source: SourceSnapshot): void {
    const range = this.rangeOf(place, source);
    if (range) this[place.pane].select(range);
  }

  /** Marks where reports point in the input. The language server marks the script. */
  markInput(reports: Report[], source: SourceSnapshot): void {
    const marks = reports.flatMap(({ isError, text, places }) => {
      const place = places.find(({ pane }) => pane === "input");
      const range = place && this.rangeOf(place, source);
      const [message = ""] = text.split("\n", 1);
      return range ? [{ ...range, message, severity: isError ? "error" : "warning" } as const] : [];
    });
    this.input.view.dispatch(setDiagnostics(this.input.view.state, marks));
  }

  /** Highlights the statement and the route command of a moment. */
  highlight(
    moment: Pick<Inspection, "statement" | "command">,
    source: SourceSnapshot,
    followsUser = false,
  ): void {
    for (const name of NAMES) {
      const highlighted = (["statement", "command"] as const).flatMap((kind): Highlight[] => {
        const place = moment[kind];
        const range = place?.pane === name && this.isCurrent(source) && this.rangeOf(place, source);
        return range ? [{ ...range, kind }] : [];
      });
      this[name].highlight(highlighted, followsUser);
    }
  }
}
