// Moves along the timeline: jumps, steps, searches and playback.

import type { Seek, Target } from "../protocol";
import type { Scheduler } from "./scheduler";
import { type Recording, type Source, contains, hasPicture, lastMoment } from "./state";
import type { Store } from "./store";

export type SeekOutcome = "found" | "wrapped" | "missing" | "cancelled";

export class Navigator<S extends Source> {
  constructor(
    private readonly store: Store<S>,
    private readonly scheduler: Scheduler<S>,
  ) {}

  jump(moment: number, isPlaying = false): void {
    this.store.update({ jumps: this.store.state.jumps + 1 });
    this.moveTo(moment, isPlaying);
  }

  /** Goes to the last moment of the latest run, and returns its recording when that is there. */
  async goToEnd(): Promise<Recording<S> | undefined> {
    await this.scheduler.settled();
    this.moveTo(Infinity, false);
    return this.scheduler.settled();
  }

  step(isForward: boolean): Promise<SeekOutcome> {
    return this.seek(() => this.find({ kind: "step" }, isForward));
  }

  /** Steps over the calls that the chosen frame makes. */
  stepOver(isForward: boolean): Promise<SeekOutcome> {
    return this.seek(() => this.find({ kind: "over", depth: this.store.state.depth }, isForward));
  }

  /** Goes to the next or previous match. If there is none, it searches from the other end. */
  async search(target: Target, isForward: boolean): Promise<SeekOutcome> {
    const search = { hasWrapped: false };
    const outcome = await this.seek(async () => {
      const ahead = await this.find(target, isForward);
      search.hasWrapped = ahead === null;
      return ahead === null ? this.find(target, isForward, null) : ahead;
    });
    return outcome === "found" && search.hasWrapped ? "wrapped" : outcome;
  }

  /** Goes to the moment that printed a line of the output, counted from 0. */
  goToOutput(line: number): Promise<SeekOutcome> {
    return this.seek(() => this.find({ kind: "output", line }, true, null));
  }

  play(): void {
    const { recording, moment } = this.store.state;
    if (recording && recording.extent !== "preview")
      this.jump(moment < lastMoment(recording) ? moment : 0, true);
  }

  pause(): void {
    this.store.update({ isPlaying: false });
  }

  /**
   * Plays `count` changes of the picture, or as many moments if there is no picture. It does nothing
   * while the window is being refilled.
   */
  async advance(count: number): Promise<void> {
    const { recording, moment: from } = this.store.state;
    if (!recording || !contains(recording.summary.window, from)) return;
    const moment = hasPicture(recording)
      ? await this.find({ kind: "changes", count }, true)
      : from + count;
    const { isPlaying, moment: current } = this.store.state;
    if (typeof moment === "number" && isPlaying && current === from)
      this.moveTo(moment, moment < lastMoment(recording));
  }

  /** Goes to the moment that `find` returns, once the earlier commands are done. */
  private seek(find: () => Promise<number | null | undefined>): Promise<SeekOutcome> {
    const { jumps } = this.store.state;
    const isWanted = () => jumps === this.store.state.jumps;
    this.pause();
    return this.scheduler.enqueue(async () => {
      const recording = await this.scheduler.settled();
      const moment = isWanted() && recording?.extent !== "preview" ? await find() : undefined;
      const isSameRun = recording?.job === this.store.state.recording?.job;
      if (moment === undefined || !isWanted() || !isSameRun) return "cancelled";
      if (moment === null) return "missing";
      this.moveTo(moment, false);
      return "found";
    });
  }

  /** Returns null if there is no such moment, and undefined if the search was cancelled. */
  private async find(
    target: Target,
    isForward: boolean,
    from: Seek["from"] = this.store.state.moment,
  ): Promise<number | null | undefined> {
    const { reply, recording } =
      (await this.scheduler.query("seek", () => ({ target, from, isForward }))) ?? {};
    if (!reply || !recording) return undefined;
    if (reply.kind !== "outside") return reply.kind === "found" ? reply.moment : null;
    const { job, summary } = recording;
    return this.scheduler.replay("search", { job, outline: summary.outline, seek: reply.seek });
  }

  private moveTo(wanted: number, isPlaying: boolean): void {
    const { recording } = this.store.state;
    if (!recording) return;
    const moment = Math.max(0, Math.min(wanted, lastMoment(recording)));
    this.store.update({
      moment,
      isPlaying,
      depth: null,
      opening: undefined,
      isRefillAbandoned: false,
    });
  }
}
