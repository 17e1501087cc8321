// The picture panel. It connects the viewport to the steering, drawing and tooltip tools.

import { download, find, onClick } from "../dom";
import type { Pane } from "../editor/pane";
import type { Panes } from "../editor/panes";
import type { Runner } from "../engine/runner";
import { notify } from "../panels/notice";
import type { Moment } from "../protocol";
import { Drawing } from "./drawing";
import { bindGestures } from "./gestures";
import { CellTooltip } from "./tooltip";
import { Steering } from "./steering";
import { type ViewTarget, Viewport } from "./viewport";

export class Picture {
  readonly viewport = new Viewport();
  onFrame: (moment: Moment, target: ViewTarget) => void = () => undefined;
  /** Called when a tool has edited the script or the input. */
  onEdit: () => void = () => undefined;

  private readonly steering: Steering;
  private readonly drawing: Drawing;
  private readonly undoButton = find("undo", HTMLButtonElement);
  private lastEdited: Pane | undefined;
  private shown: ViewTarget | undefined;

  constructor(runner: Runner, panes: Panes) {
    const { viewport } = this;
    const tooltip = new CellTooltip(viewport, runner);
    this.steering = new Steering(runner, panes.input);
    this.drawing = new Drawing(runner, panes, viewport);
    this.drawing.onChoice = () => this.hint();
    this.steering.onEdit = this.drawing.onEdit = (pane) => {
      this.lastEdited = pane;
      this.undoButton.hidden = false;
      this.onEdit();
    };
    viewport.onFrame = (moment, target) => {
      this.shown = target;
      find("caption", HTMLElement).textContent = moment.picture.caption;
      this.steering.setOptions(target.recording.summary.choices ?? []);
      this.drawing.setOptions(moment.brushes);
      this.hint();
      tooltip.refresh();
      this.onFrame(moment, target);
    };
    bindGestures(viewport, {
      point: (at) => tooltip.point(at),
      beginStroke: (at) => this.drawing.begin(at),
      steer: (key) => this.steering.press(key),
      undo: () => this.lastEdited?.undo(),
      doubleClick: (at) => {
        const pointer = viewport.pointerAt(at);
        if (pointer && this.steering.isAvailable && !this.drawing.isChosen)
          this.steering.extendTo(pointer);
      },
    });
    onClick("undo", () => this.lastEdited?.undo());
    onClick("save-svg", () => this.save());
  }

  /** Resets the tools and the zoom when another script is opened. */
  reset(): void {
    this.lastEdited = undefined;
    this.undoButton.hidden = true;
    this.drawing.choose(undefined);
    this.viewport.fit();
  }

  private hint(): void {
    let hint = "Drag to pan, scroll to zoom, point at a cell";
    if (this.drawing.isChosen) hint = "Drag over cells";
    else if (this.steering.isAvailable) hint = "Use the arrow keys, or double-click a cell";
    const element = find("tool-hint", HTMLElement);
    if (element.textContent !== hint) element.textContent = hint;
  }

  private async save(): Promise<void> {
    const svg = await this.shown?.recording.worker.ask("svg", { moment: this.shown.moment });
    if (svg) download("walk.svg", svg);
    else notify(this.shown ? "This picture is too large to save." : "There is no picture yet.");
  }
}
