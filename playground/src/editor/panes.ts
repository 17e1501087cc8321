// The script and the input, and the way from a place in a run to a place in them.

import { placeholder } from "@codemirror/view";
import { find } from "../dom";
import type { TextPlace, Moment, PaneName } from "../protocol";
import { language } from "./language";
import { type Light, Pane } from "./pane";
import type { Range, Revision } from "./revision";

/** What a run is given. */
export interface Source extends Record<PaneName, Revision> {
  /** Of the cursor in the input. */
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

  source(): Source {
    return {
      script: this.script.revision,
      input: this.input.revision,
      line: this.input.line().number,
    };
  }

  isCurrent(source: Source): boolean {
    return NAMES.every((name) => source[name] === this[name].revision);
  }

  rangeOf(place: TextPlace, source: Source): Range | undefined {
    return source[place.pane].follow(place, this[place.pane].revision);
  }

  goTo(place: TextPlace, source: Source): void {
    const range = this.rangeOf(place, source);
    if (range) this[place.pane].select(range);
  }

  /** Lights what acted in `moment`, and nothing else. */
  light(moment: Moment, source: Source): void {
    for (const name of NAMES) {
      const lit = (["statement", "command"] as const).flatMap((kind): Light[] => {
        const place = moment[kind];
        const range = place?.pane === name && this.isCurrent(source) && this.rangeOf(place, source);
        return range ? [{ ...range, kind }] : [];
      });
      this[name].light(lit);
    }
  }
}
