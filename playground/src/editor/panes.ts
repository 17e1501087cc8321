// The script and input editors, and the mapping from source ranges of a run to ranges in them.

import { placeholder } from "@codemirror/view";
import { find } from "../dom";
import type { PaneRange, Moment, PaneName } from "../protocol";
import { language } from "./language";
import { type Highlight, Pane } from "./pane";
import type { Range, Revision } from "./revision";

/** The contents of both editors when a run started. */
export interface SourceSnapshot extends Record<PaneName, Revision> {
  /** The line of the input that has the cursor. */
  line: number;
}

const NAMES: PaneName[] = ["script", "input"];

export class Panes {
  readonly script = new Pane(find("script", HTMLElement), "Script", language());
  readonly input = new Pane(
    find("input", HTMLElement),
    "Input",
    placeholder("Type, paste or drop a file"),
  );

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

  /** Highlights the statement and the route command that ran at `moment`. */
  highlight(moment: Moment, source: SourceSnapshot): void {
    for (const name of NAMES) {
      const highlighted = (["statement", "command"] as const).flatMap((kind): Highlight[] => {
        const place = moment[kind];
        const range = place?.pane === name && this.isCurrent(source) && this.rangeOf(place, source);
        return range ? [{ ...range, kind }] : [];
      });
      this[name].highlight(highlighted);
    }
  }
}
