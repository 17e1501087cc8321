// The picture panel. It connects the viewport to the tools for steering, drawing and choosing cells.

import { download, find, onClick, setText } from "../dom";
import type { Panes } from "../editor/panes";
import { hasPicture } from "../engine/state";
import type { PageEngine, State } from "../page-engine";
import type { Console } from "../panels/console";
import { notify } from "../panels/notice";
import { isEmbedded } from "../work/address";
import { CellTools } from "./cells";
import { Drawing } from "./drawing";
import { bindGestures } from "./gestures";
import { ToolHistory } from "./history";
import { Steering } from "./steering";
import { Viewport } from "./viewport";

export class Picture {
  readonly viewport: Viewport;

  private readonly steering: Steering;
  private readonly drawing: Drawing;
  private readonly history: ToolHistory;

  /** `run` is called when a tool has edited the script or the input. */
  constructor(
    private readonly engine: PageEngine,
    panes: Panes,
    console: Console,
    run: (opening: "near" | "end") => void,
  ) {
    const viewport = (this.viewport = new Viewport(engine.viewer.refresh));
    const history = (this.history = new ToolHistory(engine, console, () => run("near")));
    this.steering = new Steering(engine, panes, console, (step) => {
      history.add(step);
      if ("pane" in step) run("end");
    });
    this.drawing = new Drawing(engine, panes, viewport, (step, continues) => {
      history.add(step, continues);
      run("near");
    });
    this.drawing.onChoice = () => this.hint();
    engine.subscribe(({ shown, recording, source, activity }, before) => {
      // The canvas must have its size before the first picture is requested.
      const { classList } = document.body;
      classList.toggle("no-picture", recording !== undefined && !hasPicture(recording));
      if (recording)
        document.body.dataset.kind = recording.summary.choices ? "world-file" : "script";
      find("no-run", HTMLElement).hidden = Boolean(recording ?? activity) || !source;
      if (shown !== before.shown) this.show(shown);
    });
    const cells = new CellTools(engine, viewport);
    bindGestures(viewport, {
      point: (at) => cells.point(at),
      select: (at) => void cells.select(isEmbedded ? undefined : at),
      deselect: () => void cells.select(undefined),
      searchCell: (isForward) => void cells.search(isForward),
      beginStroke: (at) => this.drawing.begin(at),
      steer: (key) => this.steering.press(key),
      undo: () => history.undo(),
      redo: () => history.redo(),
      doubleClick: (at) => {
        const pointer = viewport.pointerAt(at);
        if (!pointer || this.drawing.isChosen) return;
        if (!this.steering.isAvailable) {
          notify(engine.state.recording?.summary.steeringObstacle ?? "", { isBrief: true });
          return;
        }
        void cells.select(undefined);
        this.steering.extendTo(pointer);
      },
    });
    onClick("save-svg", () => this.save());
    onClick("save-animation", () => engine.scheduler.enqueue(() => this.saveAnimation()));
  }

  /** Resets the tools and the zoom when another script is opened. */
  reset(): void {
    this.history.clear();
    this.drawing.choose(undefined);
    this.viewport.fit();
  }

  private show(shown: State["shown"]): void {
    const [map, summary] = [shown?.view.map, shown?.recording.summary];
    setText(find("caption", HTMLElement), map?.picture.caption ?? "");
    if (!shown) this.viewport.clear();
    else if (map) this.viewport.show(map, shown.moment);
    this.steering.setOptions(summary?.choices ?? []);
    this.drawing.setOptions(isEmbedded ? undefined : map?.palette);

    const { isAvailable } = this.steering;
    const obstacle = summary?.steeringObstacle ?? "";
    const reasons = [
      isAvailable ? "" : obstacle,
      map?.palette.kind === "refused" ? map.palette.reason : "",
    ];
    setText(find("missing-tools", HTMLElement), reasons.join(" ").trim());
    setText(find("route-end-text", HTMLElement), isAvailable ? obstacle : "");
    find("route-end", HTMLElement).hidden = !isAvailable || !obstacle;
    find("history", HTMLElement).hidden = !isAvailable && !this.drawing.isAvailable;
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
