// Runs the console's entries: at the end of the run, which they extend, or at a past moment.

import type { Completions, FrameId, OutputItem, Summary } from "../protocol";
import type { Scheduler, Work } from "./scheduler";
import { type Recording, type Source, lastMoment } from "./state";
import type { Store } from "./store";
import type { Workers } from "./workers";

export type EntryOutcome = "done" | "unfinished" | "stopped" | "noRun";

export interface EntryListener<S> {
  /** Called when it is the entry's turn. */
  onStart(): void;
  onOutput(items: OutputItem[], source: S): void;
}

export class Entries<S extends Source> {
  constructor(
    private readonly store: Store<S>,
    private readonly workers: Workers,
    private readonly scheduler: Scheduler<S>,
  ) {}

  enter(text: string, listener: EntryListener<S>): Promise<EntryOutcome> {
    return this.scheduler.enqueue(async () => {
      const recording = await this.scheduler.settled();
      listener.onStart();
      if (!recording || recording.extent === "preview") return "noRun";
      const work: Work = { kind: "entering" };
      // A refill would replace the recording with one that lacks this entry.
      this.workers.cancel();
      this.scheduler.setWork(work);
      this.store.update({ isPlaying: false });
      const outcome = await this.run(text, work, recording, (items) =>
        listener.onOutput(items, recording.source),
      );
      this.scheduler.finish(work);
      return outcome;
    });
  }

  async complete(before: string, after: string): Promise<Completions | undefined> {
    const found = await this.scheduler.query("complete", () => ({
      before,
      after,
      frame: this.frame(),
    }));
    return found?.reply ?? undefined;
  }

  private frame(): FrameId {
    const { moment, depth } = this.store.state;
    return { moment, depth };
  }

  private async run(
    text: string,
    work: Work,
    recording: Recording<S>,
    onOutput: (items: OutputItem[]) => void,
  ): Promise<EntryOutcome> {
    const entry = { text, frame: this.frame() };
    const result = await this.workers.ask("enter", entry, this.scheduler.tracker(work, onOutput));
    if (!result || work !== this.scheduler.work) return "stopped";
    if (result.kind === "done") this.extend(recording, result.summary);
    if (result.kind !== "inThePast") return result.kind;
    const evaluation = { job: recording.job, outline: recording.summary.outline, entry };
    return (await this.scheduler.replay("evaluate", evaluation, onOutput)) ? "done" : "stopped";
  }

  /** Shows a run that an entry may have made longer or shorter. */
  private extend(earlier: Recording<S>, summary: Summary): void {
    if (summary.entries.length === earlier.job.entries.length) {
      this.store.update({ recording: { ...earlier, summary } });
      return;
    }
    const recording = { ...earlier, summary, job: { ...earlier.job, entries: summary.entries } };
    this.store.update({
      recording,
      moment: lastMoment(recording),
      depth: null,
      isRefillAbandoned: false,
    });
  }
}
