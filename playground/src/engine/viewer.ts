// Keeps the view up to date with the chosen moment, and with what the user looks at in it.

import type { CellKey, Pointer, Viewport } from "../protocol";
import { type Source, contains, hasPicture } from "./state";
import type { Store } from "./store";
import type { Workers } from "./workers";

/** The fields of the state that the view depends on. */
const VIEW_INPUTS = ["recording", "moment", "depth", "unfolded", "marked", "selectedCell"] as const;

/** What the viewer needs from the page. */
export interface ViewSurface {
  /** `density` is the number of device pixels in a CSS pixel. */
  viewport(): { viewport: Viewport; density: number };
}

/** Wraps `task` so that only one call runs at a time. Any calls made meanwhile are merged into one. */
function coalesced(task: () => Promise<void>): () => void {
  let isRunning = false;
  let isPending = false;
  const work = async () => {
    isRunning = true;
    // Let the caller finish, so that the task sees all that it changes.
    await Promise.resolve();
    while (isPending) {
      isPending = false;
      await task();
    }
    isRunning = false;
  };
  return () => {
    isPending = true;
    if (!isRunning) void work();
  };
}

export class Viewer<S extends Source> {
  private pointer: Pointer | undefined;

  constructor(
    private readonly store: Store<S>,
    private readonly workers: Workers,
    private readonly surface: ViewSurface,
  ) {
    store.subscribe((state, before) => {
      if (VIEW_INPUTS.some((field) => state[field] !== before[field])) this.refresh();
    });
  }

  /** Asks for the view again. The page calls this when the viewport has changed. */
  readonly refresh = coalesced(async () => {
    const { recording, moment, depth, unfolded, marked, selectedCell: selected } = this.store.state;
    if (!recording || !contains(recording.summary.window, moment)) return;
    const { viewport, density } = this.surface.viewport();
    const { shown } = this.store.state;
    const known =
      shown?.recording === recording && !shown.view.map?.picture.isGliding ? shown.view.map : null;
    const knownVersion = known?.version ?? null;
    const request = { moment, depth, unfolded: [...unfolded], marked, selected, knownVersion };
    const view = await this.workers.ask("view", {
      request: { ...request, viewport: hasPicture(recording) ? viewport : null },
      density,
    });
    if (view && recording === this.store.state.recording)
      this.store.update({
        shown: { view: { ...view, map: view.map ?? known }, moment, recording },
      });
  });

  chooseFrame(depth: number): void {
    this.store.update({ depth, isPlaying: false });
  }

  setUnfolded(id: string, isUnfolded: boolean): void {
    const others = this.store.state.unfolded.filter((other) => other !== id);
    this.store.update({ unfolded: isUnfolded ? [...others, id] : others });
  }

  /** Outlines the cells in the value with this id. */
  mark(marked: string | null): void {
    this.store.update({ marked });
  }

  selectCell(selectedCell: CellKey | null): void {
    this.store.update({ selectedCell });
  }

  /** Describes the cell under `pointer`. */
  point(pointer: Pointer | undefined): void {
    this.pointer = pointer;
    this.describePointedCell();
  }

  private readonly describePointedCell = coalesced(async () => {
    const cell = this.pointer && (await this.workers.ask("point", this.pointer));
    this.store.update({ pointedCell: (this.pointer && cell) ?? null });
  });
}
