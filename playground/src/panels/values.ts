// Shows the variables and the facts of the walk at the chosen moment, as rows that unfold.

import { find, make, setText } from "../dom";
import { hasPicture } from "../engine/state";
import type { PageEngine, Shown, State } from "../page-engine";
import type { ValueRow } from "../protocol";
import { bindListKeys, setChildren, setTabStop } from "./list-keys";

/** A script can have any number of variables, but a page cannot have any number of rows. */
const MAX_ROWS = 5000;

class RowElement {
  readonly element: HTMLElement;

  private readonly button = make("button");
  private readonly length = make("span", { className: "hint" });
  private readonly text = make("span");

  constructor(
    private row: ValueRow,
    { viewer }: PageEngine,
  ) {
    this.element = make(
      "div",
      {},
      make("dt", {}, this.button),
      make("dd", {}, this.length, this.text),
    );
    this.element.style.setProperty("--level", String(row.level));
    this.element.onpointerenter = this.button.onfocus = () => viewer.mark(row.id);
    this.element.onpointerleave = this.button.onblur = () => viewer.mark(null);
    this.element.onclick = () => {
      const { cell, isUnfolded } = this.row;
      if (getSelection()?.containsNode(this.text, true) && !getSelection()?.isCollapsed) return;
      if (isUnfolded !== null) viewer.setUnfolded(row.id, !isUnfolded);
      else if (cell !== null) viewer.selectCell(cell);
    };
    this.button.onkeydown = ({ key }) => {
      if (this.row.isUnfolded !== null && (key === "ArrowRight" || key === "ArrowLeft"))
        viewer.setUnfolded(row.id, key === "ArrowRight");
    };
  }

  update(row: ValueRow): this {
    this.row = row;
    setText(this.button, row.name);
    setText(this.text, row.text);
    setText(this.length, row.length ? `(${row.length}) ` : "");
    this.button.ariaExpanded = row.isUnfolded === null ? null : String(row.isUnfolded);
    this.button.ariaDescription = row.isChanged ? `${row.text}, just changed` : row.text;
    this.element.title = row.text;
    this.element.classList.toggle("changed", row.isChanged);
    return this;
  }
}

/** Returns a function that shows rows in a list. A row keeps its element, and so the focus. */
function valueList(id: string, engine: PageEngine): (rows: ValueRow[]) => void {
  const list = find(id, HTMLElement);
  let elements = new Map<string, RowElement>();
  bindListKeys(list);
  return (rows) => {
    const elementOf = (row: ValueRow) =>
      (elements.get(row.id) ?? new RowElement(row, engine)).update(row);
    elements = new Map(rows.slice(0, MAX_ROWS).map((row) => [row.id, elementOf(row)]));
    setChildren(
      list,
      [...elements.values()].map(({ element }) => element),
    );
    setTabStop(list);
  };
}

function whyNoVariables({ isPlaying, activity }: State, { view: { inspection } }: Shown): string {
  if (inspection.stack.length > 0) return inspection.variables.length > 0 ? "" : "No variables";
  if (isPlaying) return "Pause to see the variables";
  return activity ? "Being recorded…" : "Not recorded";
}

export function showValues(engine: PageEngine): void {
  const [showFacts, showVariables] = [valueList("facts", engine), valueList("variables", engine)];
  engine.subscribe((state, before) => {
    const { shown } = state;
    setText(find("no-variables", HTMLElement), shown ? whyNoVariables(state, shown) : "");
    if (shown === before.shown) return;
    showFacts(shown && hasPicture(shown.recording) ? shown.view.inspection.facts : []);
    showVariables(shown?.view.inspection.variables ?? []);
  });
}
