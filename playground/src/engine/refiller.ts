// Keeps the recording's window around the chosen moment, by replaying the run in the background.

import type { Scheduler, Work } from "./scheduler";
import {
  type PageState,
  type Recording,
  type Source,
  contains,
  isCurrent,
  usableWindow,
} from "./state";
import type { Store } from "./store";

/** A refill starts ahead of need when the moment is within this share of an edge of the window. */
const EDGE_SHARE = 1 / 5;
/** A refill that is under way is always kept if it is for a moment this near to the chosen one. */
const NEAR_MOMENTS = 1000;
/**
 * A survey records only the tail of a run. If the run has at most this many moments, the rest is
 * recorded once the user has not typed for this long.
 */
const MAX_COMPLETED_MOMENTS = 1_000_000;
const QUIET_MS = 300;

function isNearEdge(state: PageState<Source>, recording: Recording<Source>): boolean {
  const { start, end } = usableWindow(state, recording);
  const margin = (end - start) * EDGE_SHARE;
  const isNearStart = start > 0 && state.moment - start < margin && !state.isPlaying;
  const isNearEnd = end <= recording.summary.outline.scriptEnd && end - state.moment <= margin;
  return isNearStart || isNearEnd;
}

export class Refiller<S extends Source> {
  /** The moment that the latest refill was for. */
  private focus = 0;
  private quietTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly store: Store<S>,
    private readonly scheduler: Scheduler<S>,
  ) {
    store.subscribe((state, before) => {
      const { recording } = store.state;
      if (recording && this.shouldRefill(recording)) this.refill(recording);
      if (state.recording === before.recording) return;
      clearTimeout(this.quietTimer);
      this.quietTimer = setTimeout(() => this.completeWindow(), QUIET_MS);
    });
  }

  private completeWindow(): void {
    const { state } = this.store;
    if (!state.recording || this.scheduler.work || state.isRefillAbandoned || !isCurrent(state))
      return;
    const { focus, window, outline } = state.recording.summary;
    if (
      focus === null &&
      window.start > 0 &&
      outline.moments <= MAX_COMPLETED_MOMENTS &&
      state.recording.extent !== "preview"
    )
      this.refill(state.recording);
  }

  private shouldRefill(recording: Recording<S>): boolean {
    const { state } = this.store;
    const { work } = this.scheduler;
    if (recording.extent === "preview" || state.isRefillAbandoned) return false;
    if (recording.summary.focus === state.moment) return false;
    const window = usableWindow(state, recording);
    // Do not work ahead on a recording that an edit is about to replace.
    if (contains(window, state.moment))
      return !work && isCurrent(state) && isNearEdge(state, recording);
    const reach = Math.max(NEAR_MOMENTS, (window.end - window.start) / 2);
    return !work || (work.kind === "refilling" && Math.abs(state.moment - this.focus) > reach);
  }

  private refill(recording: Recording<S>): void {
    const work: Work = { kind: "refilling" };
    const { job, summary } = recording;
    const params = { job, outline: summary.outline, focus: (this.focus = this.store.state.moment) };
    this.scheduler.start(work, async (lease) => {
      const summary = await lease.ask("refill", params, this.scheduler.tracker(work));
      if (this.store.state.recording?.job !== job) return;
      if (summary && lease.display()) this.store.update({ recording: { ...recording, summary } });
      else if (work === this.scheduler.work) this.store.update({ isRefillAbandoned: true });
    });
  }
}
