// Suggests how to begin while the script is empty.

import { find, make } from "../dom";
import type { Work } from "../work/work";
import type { Panes } from "./panes";

const STARTERS: Record<string, Work> = {
  "A grid to draw on and steer through": {
    script: "world yard {\n  size 9, 6\n  edge block\n}\n",
    input: "3R2",
  },
  "A maze to solve": {
    script:
      'world maze {\n  map input\n  walls "#"\n  start "S"\n}\n' +
      'explore until here.label == "E"\nprint cost\n',
    input: "S..#...\n.#.#.#.\n.#...#E",
  },
  "A script that walks on hexagons": {
    script: "world hex\nrepeat 6 {\n  forward 2\n  right\n}\n",
    input: "",
  },
};

/** Returns the function that shows or hides the suggestions. */
export function offerStarters({ script, input }: Panes): () => void {
  const panel = find("starters", HTMLElement);
  for (const [title, work] of Object.entries(STARTERS)) {
    const onclick = () => {
      if (input.view.state.doc.length === 0) input.replaceAll(work.input);
      script.replaceAll(work.script);
      script.view.focus();
    };
    panel.append(make("button", { className: "link", onclick }, title));
  }
  script.view.dom.after(panel);
  return () => (panel.hidden = script.view.state.doc.length > 0);
}
