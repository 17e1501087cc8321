// Describes the cell under the pointer, and lets the user select a cell and go to the moments at which
// it changes or is entered.

import { find, onClick, setText } from "../dom";
import type { PageEngine, State } from "../page-engine";
import { reportSearch } from "../panels/notice";
import type { Vec2 } from "../protocol";
import type { Viewport } from "./viewport";

export class CellTools {
  private at: Vec2 | undefined;

  constructor(
    private readonly engine: PageEngine,
    private readonly viewport: Viewport,
  ) {
    onClick("cell-earlier", () => this.search(false));
    onClick("cell-later", () => this.search(true));
    onClick("cell-clear", () => engine.viewer.selectCell(null));
    engine.subscribe((state, before) => this.render(state, before));
  }

  point(at: Vec2 | undefined): void {
    this.at = at;
    this.engine.viewer.point(at && this.viewport.pointerAt(at));
  }

  /** Selects the cell at a point of the canvas, or else none. */
  async select(at: Vec2 | undefined): Promise<void> {
    const { scheduler, viewer } = this.engine;
    const pointer = at && this.viewport.pointerAt(at);
    await scheduler.enqueue(async () => {
      const found = pointer && (await scheduler.query("point", () => pointer));
      viewer.selectCell(found?.reply?.key ?? null);
    });
  }

  /** Goes to the next or previous change of the selected cell, or visit to it. */
  async search(isForward: boolean): Promise<void> {
    const { scheduler, navigator } = this.engine;
    const cell = await scheduler.enqueue(() => Promise.resolve(this.engine.state.selectedCell));
    if (cell === null) return;
    const outcome = await navigator.search({ kind: "cell", cell }, isForward);
    reportSearch(outcome, isForward, "This cell is never entered or changed.");
  }

  private render({ shown, pointedCell, selectedCell }: State, before: State): void {
    // The picture may have changed under a stationary pointer.
    if (shown !== before.shown && this.at) this.point(this.at);
    if (pointedCell !== before.pointedCell) this.viewport.highlight(pointedCell?.outline ?? []);
    const pointed = find("pointed", HTMLElement);
    setText(pointed, pointedCell?.text ?? "");
    pointed.hidden = !pointedCell;
    const selected = selectedCell === null ? "" : (shown?.view.map?.selected ?? "");
    setText(find("selected-text", HTMLElement), selected);
    find("selected", HTMLElement).hidden = selectedCell === null;
  }
}
