// The picture with its tools.

import { download, find, onClick } from "../dom";
import type { Pane } from "../editor/pane";
import type { Panes } from "../editor/panes";
import type { Runner } from "../engine/runner";
import { notify } from "../panels/notice";
import type { Moment } from "../protocol";
import { Drawing } from "./drawing";
import { followGestures } from "./gestures";
import { Pointing } from "./pointing";
import { Steering } from "./steering";
import { type Subject, Viewport } from "./viewport";

export class Picture {
  readonly viewport = new Viewport();
  onFrame: (moment: Moment, subject: Subject) => void = () => undefined;
  /** A tool has changed the script or the input. */
  onEdit: () => void = () => undefined;

  private readonly steering: Steering;
  private readonly drawing: Drawing;
  private readonly undoButton = find("undo", HTMLButtonElement);
  private lastEdited: Pane | undefined;
  private shown: Subject | undefined;

  constructor(runner: Runner, panes: Panes) {
    const { viewport } = this;
    const pointing = new Pointing(viewport, runner);
    this.steering = new Steering(runner, panes.input);
    this.drawing = new Drawing(runner, panes, viewport);
    this.drawing.onChoice = () => this.hint();
    this.steering.onEdit = this.drawing.onEdit = (pane) => {
      this.lastEdited = pane;
      this.undoButton.hidden = false;
      this.onEdit();
    };
    viewport.onFrame = (moment, subject) => {
      this.shown = subject;
      find("caption", HTMLElement).textContent = moment.picture.caption;
      this.steering.offer(subject.recording.summary.choices ?? []);
      this.drawing.offer(moment.brushes);
      this.hint();
      pointing.refresh();
      this.onFrame(moment, subject);
    };
    followGestures(viewport, {
      point: (at) => pointing.point(at),
      beginStroke: (at) => this.drawing.begin(at),
      steer: (key) => this.steering.press(key),
      undo: () => this.lastEdited?.undo(),
      doubleClick: (at) => {
        const pointer = viewport.pointerAt(at);
        if (pointer && this.steering.isOffered && !this.drawing.isChosen)
          this.steering.leadTo(pointer);
      },
    });
    onClick("undo", () => this.lastEdited?.undo());
    onClick("save-svg", () => this.save());
  }

  /** For another piece of work. */
  reset(): void {
    this.lastEdited = undefined;
    this.undoButton.hidden = true;
    this.drawing.choose(undefined);
    this.viewport.fit();
  }

  private hint(): void {
    let hint = "Drag to pan, scroll to zoom, point at a cell";
    if (this.drawing.isChosen) hint = "Drag over cells";
    else if (this.steering.isOffered) hint = "Use the arrow keys, or double-click a cell";
    const element = find("tool-hint", HTMLElement);
    if (element.textContent !== hint) element.textContent = hint;
  }

  private async save(): Promise<void> {
    const svg = await this.shown?.recording.channel.ask("svg", { moment: this.shown.moment });
    if (svg) download("walk.svg", svg);
    else notify(this.shown ? "This picture is too large to save." : "There is no picture yet.");
  }
}
