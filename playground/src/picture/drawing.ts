// The drawing tool. Dragging over a map edits the labels in its source text.

import { find, make } from "../dom";
import type { Panes } from "../editor/panes";
import type { Revision } from "../editor/revision";
import type { PageEngine } from "../page-engine";
import type { Brush, Palette, Pointer, Vec2 } from "../protocol";
import type { Step } from "./history";
import type { Viewport } from "./viewport";

/** A fast drag is interpolated with a point at this interval, in pixels. */
const SPACING = 2;

/** The state of one drag. */
interface Drag {
  brush: Brush;
  waiting: Pointer[];
  /** Whether the edits depend on the earlier ones, so that each must wait for the latest run. */
  needsLatestRun: boolean;
  /** The label under a unique one that is being moved. */
  covered: string | null;
  /** What the latest edit of this drag made. */
  revision: Revision | undefined;
}

export class Drawing {
  onChoice: () => void = () => undefined;

  private readonly other = find("other-label", HTMLInputElement);
  private brushes: Brush[] | null = null;
  private isBlank = false;
  private label: string | undefined;

  constructor(
    private readonly engine: PageEngine,
    private readonly panes: Panes,
    private readonly viewport: Viewport,
    private readonly onEdit: (step: Step, continues: boolean) => void,
  ) {
    this.other.addEventListener("focus", () => this.other.select());
    this.other.addEventListener("input", () => {
      const graphemes = [...new Intl.Segmenter().segment(this.other.value.trim())];
      this.other.value = graphemes.at(-1)?.segment ?? "";
      this.choose(this.other.value || undefined);
    });
  }

  get isAvailable(): boolean {
    return this.brushes !== null;
  }

  get isChosen(): boolean {
    return this.isAvailable && this.label !== undefined;
  }

  setOptions(palette: Palette | undefined): void {
    const brushes = palette?.kind === "brushes" ? palette.brushes : null;
    this.isBlank = palette?.kind === "brushes" && palette.isBlank;
    const labels = (brushes: Brush[] | null) =>
      brushes
        ?.map(({ label }) => label)
        .sort()
        .join(" ");
    const isSame = labels(brushes) === labels(this.brushes);
    this.brushes = brushes;
    // Keep the existing buttons, so that their order and the focus do not change while the user
    // draws.
    if (isSame) return;
    const buttons = (brushes ?? []).map(({ label, isWall }) => {
      const onclick = () => {
        const isTyped = this.other.value !== "";
        this.other.value = "";
        this.choose(label === this.label && !isTyped ? undefined : label);
      };
      const className = isWall ? "wall" : "";
      return make("button", { className, ariaLabel: `Draw ${label}`, onclick }, label);
    });
    find("brushes", HTMLElement).replaceChildren(...buttons);
    find("drawing", HTMLElement).hidden = !this.isAvailable;
    this.choose(this.label);
  }

  /** Selects the label to draw. With no label, dragging pans the picture. */
  choose(label: string | undefined): void {
    this.label = label;
    if (label !== this.other.value) this.other.value = "";
    for (const button of find("brushes", HTMLElement).children) {
      button.ariaPressed = String(button.textContent === label && !this.other.value);
    }
    this.viewport.canvas.classList.toggle("drawing", this.isChosen);
    this.onChoice();
  }

  /**
   * Starts a drag, and returns the handler for its moves. Returns undefined if no label is
   * selected.
   */
  begin(start: Vec2): ((to: Vec2) => void) | undefined {
    const { label } = this;
    if (label === undefined || !this.isAvailable) return undefined;
    // A label that was typed is never moved, so that the second of its kind can be drawn.
    const known = this.brushes?.find((brush) => brush.label === label && !this.other.value);
    const brush = known ?? { label, isWall: false, isUnique: false };
    const needsLatestRun = brush.isUnique || this.isBlank;
    const drag: Drag = { brush, waiting: [], needsLatestRun, covered: null, revision: undefined };
    let from = start;
    const dragTo = (to: Vec2) => {
      const points = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / SPACING) || 1;
      for (let index = 1; index <= points; index++) {
        const between = (a: number, b: number) => a + ((b - a) * index) / points;
        const pointer = this.viewport.pointerAt({
          x: between(from.x, to.x),
          y: between(from.y, to.y),
        });
        if (pointer) drag.waiting.push(pointer);
      }
      from = to;
      void this.engine.scheduler.enqueue(() => this.apply(drag));
    };
    dragTo(start);
    return dragTo;
  }

  private async apply(drag: Drag): Promise<void> {
    const { brush, waiting, covered } = drag;
    if (waiting.length === 0) return;
    const { scheduler } = this.engine;
    const latest = drag.needsLatestRun && (await scheduler.settled());
    if (latest && !this.panes.isCurrent(latest.source)) return;
    const points = waiting.splice(0);
    const painted = await scheduler.query("paint", ({ summary: { window } }) => {
      const moment = Math.min(Math.max(this.engine.state.moment, window.start), window.end - 1);
      return { pointers: points.map((pointer) => ({ ...pointer, moment })), brush, covered };
    });
    if (!painted?.reply) return;
    const [{ edits: textEdits }, { source }] = [painted.reply, painted.recording];
    drag.covered = painted.reply.covered;
    for (const name of ["script", "input"] as const) {
      const pane = this.panes[name];
      const edits = textEdits.flatMap(({ place, text }) => {
        const range = place.pane === name && this.panes.rangeOf(place, source);
        const isNew = range && pane.view.state.sliceDoc(range.from, range.to) !== text;
        return isNew ? [{ ...range, insert: text }] : [];
      });
      if (edits.length === 0) continue;
      const continues = pane.revision === drag.revision;
      const reversal = pane.edit(edits, !continues);
      drag.revision = reversal.revision;
      this.onEdit({ pane, reversal }, continues);
    }
  }
}
