// Runs the console's entries: at the end of the run, which they extend, or at a past moment.

import type { Completions, Entry, EntryResult, FrameId, OutputItem } from "../protocol";
import { type KeptEntry, applicable, scopeOf } from "./kept-entries";
import type { Scheduler, Work } from "./scheduler";
import { type Recording, type Source, lastMoment, textsOf } from "./state";
import type { Store } from "./store";
import type { Workers } from "./workers";

export type EntryOutcome = "done" | "unfinished" | "stopped" | "noRun";

export interface EntryListener<S> {
  /**
   * Called when it is the entry's turn. If it `continues` the previous one, such as with an `else`,
   * `text` is both, and takes the place of that.
   */
  onStart(text: string, continues: boolean): void;
  onOutput(items: OutputItem[], source: S): void;
}

export class Entries<S extends Source> {
  /** The latest entry. `kept` is set if it became part of the run. */
  private previous: { text: string; kept: KeptEntry | undefined } | undefined;

  constructor(
    private readonly store: Store<S>,
    private readonly workers: Workers,
    private readonly scheduler: Scheduler<S>,
  ) {}

  /** It must be the caller's turn in the queue of commands. */
  async enter(typed: string, listener: EntryListener<S>): Promise<EntryOutcome> {
    const recording = await this.scheduler.settled();
    const continued = await this.entryContinuedBy(typed);
    const text = continued ? `${continued.text}\n${typed}` : typed;
    listener.onStart(text, continued !== undefined);
    if (!recording || recording.extent === "preview") return "noRun";
    const work: Work = { kind: "entering" };
    // A refill would replace the recording with one that lacks this entry.
    this.workers.cancel();
    this.scheduler.setWork(work);
    this.store.update({ isPlaying: false });
    const replacesLast =
      continued?.kept !== undefined && continued.kept === recording.entries.at(-1);
    const entry = { text, frame: this.frame(), replacesLast };
    const outcome = await this.run(entry, work, recording, (items) =>
      listener.onOutput(items, recording.source),
    );
    this.scheduler.finish(work);
    return outcome;
  }

  /** Whether entries that involve the walk come after the route or the script of `source`. */
  continuesWalk(source: S): boolean {
    const scoped = this.store.state.entries.filter(({ scope }) => scope);
    return scoped.length > 0 && applicable(scoped, textsOf(source)).length > 0;
  }

  /** Forgets these entries, so that no later run repeats them. */
  discard(discarded: readonly KeptEntry[]): void {
    const entries = this.store.state.entries.filter((entry) => !discarded.includes(entry));
    this.previous = undefined;
    this.store.update({ entries });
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

  private async entryContinuedBy(next: string): Promise<typeof this.previous> {
    const { previous } = this;
    if (!previous) return undefined;
    const found = await this.scheduler.query("continues", () => ({
      previous: previous.text,
      next,
    }));
    return found?.reply ? previous : undefined;
  }

  private async run(
    entry: Entry,
    work: Work,
    recording: Recording<S>,
    onOutput: (items: OutputItem[]) => void,
  ): Promise<EntryOutcome> {
    const result = await this.workers.ask("enter", entry, this.scheduler.tracker(work, onOutput));
    if (!result || work !== this.scheduler.work) return "stopped";
    if (result.kind === "unfinished") return "unfinished";
    const kept = result.kind === "done" ? this.extend(recording, entry, result) : undefined;
    this.previous = { text: entry.text, kept };
    if (result.kind === "done") return "done";
    const evaluation = { job: recording.job, outline: recording.summary.outline, entry };
    return (await this.scheduler.replay("evaluate", evaluation, onOutput)) ? "done" : "stopped";
  }

  /** Shows a run that an entry may have made longer or shorter. Returns the entry if it is kept. */
  private extend(
    earlier: Recording<S>,
    { text, replacesLast }: Entry,
    { summary, isIndependent }: EntryResult & { kind: "done" },
  ): KeptEntry | undefined {
    const { job } = earlier;
    const count = Math.min(job.entries.length - Number(replacesLast), summary.entries.length);
    const [remaining, removed] = [earlier.entries.slice(0, count), earlier.entries.slice(count)];
    // An entry may use what an earlier one has found out about the walk.
    const fitsAnyRoute = isIndependent && remaining.every(({ scope }) => !scope);
    const scope = fitsAnyRoute ? null : scopeOf(job, summary.choices !== null);
    const added = summary.entries.length > count ? [{ text, script: job.script, scope }] : [];
    if (added.length + removed.length === 0) {
      this.store.update({ recording: { ...earlier, summary } });
      return undefined;
    }
    const recording = {
      ...earlier,
      summary,
      job: { ...job, entries: summary.entries },
      entries: [...remaining, ...added],
    };
    this.store.update({
      recording,
      entries: [...this.store.state.entries.filter((entry) => !removed.includes(entry)), ...added],
      moment: lastMoment(recording),
      depth: null,
      isRefillAbandoned: false,
    });
    return added[0];
  }
}
