// The picture panel. It connects the viewport to the tools for steering, drawing and choosing cells.

import { download, find, onClick, setText } from "../dom";
import type { Pane } from "../editor/pane";
import type { Panes } from "../editor/panes";
import { hasPicture } from "../engine/state";
import type { PageEngine, Shown } from "../page-engine";
import { notify } from "../panels/notice";
import { CellTools } from "./cells";
import { Drawing } from "./drawing";
import { bindGestures } from "./gestures";
import { Steering } from "./steering";
import { Viewport } from "./viewport";

export class Picture {
  readonly viewport: Viewport;

  private readonly steering: Steering;
  private readonly drawing: Drawing;
  private readonly undoButton = find("undo", HTMLButtonElement);
  private lastEdited: Pane | undefined;

  /** `run` is called when a tool has edited the script or the input. */
  constructor(
    private readonly engine: PageEngine,
    panes: Panes,
    run: (opening: "near" | "end") => void,
  ) {
    const viewport = (this.viewport = new Viewport(engine.viewer.refresh));
    const onEdit = (opening: "near" | "end") => (pane: Pane) => {
      this.lastEdited = pane;
      this.undoButton.hidden = false;
      run(opening);
    };
    this.steering = new Steering(engine, panes.input, onEdit("end"));
    this.drawing = new Drawing(engine, panes, viewport, onEdit("near"));
    this.drawing.onChoice = () => this.hint();
    engine.subscribe(({ shown, recording }, before) => {
      // The canvas must have its size before the first picture is requested.
      const { classList } = find("stage", HTMLElement);
      classList.toggle("no-picture", recording !== undefined && !hasPicture(recording));
      classList.toggle("world-file", Boolean(recording?.summary.choices));
      if (shown && shown !== before.shown) this.show(shown);
    });
    const cells = new CellTools(engine, viewport);
    bindGestures(viewport, {
      point: (at) => cells.point(at),
      select: (at) => void cells.select(at),
      deselect: () => void cells.select(undefined),
      searchCell: (isForward) => void cells.search(isForward),
      beginStroke: (at) => this.drawing.begin(at),
      steer: (key) => this.steering.press(key),
      undo: () => this.lastEdited?.undo(),
      doubleClick: (at) => {
        const pointer = viewport.pointerAt(at);
        if (!pointer || !this.steering.isAvailable || this.drawing.isChosen) return;
        void cells.select(undefined);
        this.steering.extendTo(pointer);
      },
    });
    onClick("undo", () => this.lastEdited?.undo());
    onClick("save-svg", () => this.save());
    onClick("save-animation", () => engine.scheduler.enqueue(() => this.saveAnimation()));
  }

  /** Resets the tools and the zoom when another script is opened. */
  reset(): void {
    this.lastEdited = undefined;
    this.undoButton.hidden = true;
    this.drawing.choose(undefined);
    this.viewport.fit();
  }

  private show({ view: { map }, moment, recording }: Shown): void {
    setText(find("caption", HTMLElement), map?.picture.caption ?? "");
    if (map) this.viewport.show(map, moment);
    this.steering.setOptions(recording.summary.choices ?? []);
    this.drawing.setOptions(map?.brushes ?? null);
    this.hint();
  }

  private hint(): void {
    let hint = "Click a cell for its history";
    if (this.drawing.isChosen) hint = "Drag over cells";
    else if (this.steering.isAvailable) hint = "Press arrows, or double-click a cell";
    setText(find("tool-hint", HTMLElement), hint);
  }

  private async save(): Promise<void> {
    const svg = await this.engine.scheduler.query(
      "svg",
      () => this.engine.state.shown?.moment ?? 0,
    );
    if (svg?.reply) download("walk.svg", svg.reply);
    else notify(svg ? "This picture is too large to save." : "There is no picture yet.");
  }

  private async saveAnimation(): Promise<void> {
    const { scheduler } = this.engine;
    const recording = await scheduler.settled();
    if (!recording || recording.extent === "preview") {
      notify("There is no recorded run to animate. Press Run first.");
      return;
    }
    const { job, summary } = recording;
    const svg = await scheduler.replay("animation", { job, outline: summary.outline });
    if (svg) download("walk-animation.svg", svg);
    else if (svg === null)
      notify("This run is too long to animate here. Use walk --animate --svg.");
  }
}
