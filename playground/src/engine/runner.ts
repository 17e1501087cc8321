// Runs the script and records it, and chooses the moment at which the recording opens.

import type { OutputItem, PanePosition, PaneRange, RunEnd, Summary } from "../protocol";
import { type KeptEntry, applicable } from "./kept-entries";
import type { Scheduler, Work } from "./scheduler";
import {
  type Recording,
  type Source,
  hasPicture,
  initialState,
  lastMoment,
  textsOf,
} from "./state";
import type { Store } from "./store";
import type { Lease, Workers } from "./workers";

/** Stands in for the position of a run that was stopped before it sent one. */
const NO_PROGRESS: RunEnd = { work: 0, offset: null, cut: "stopped" };
/** The part of a run that is quick to record. */
const BEGINNING: RunEnd = { ...NO_PROGRESS, work: 1_000_000 };

/** What the runner needs from the page. */
export interface RunSurface<S extends Source> {
  /** The output is a stream, and too long to be part of the state. */
  output: {
    begin(source: S): void;
    append(items: OutputItem[]): void;
    end(remark?: string): void;
  };
  /** Where a place is after some edits, unless they have deleted it. */
  mapPosition(place: PaneRange, from: S, to: S): PanePosition | undefined;
  /** Puts the cursor on this line of the input. */
  chooseLine(line: number): void;
}

export interface RunOptions {
  /** False if only the cursor has moved to another line of the input. */
  needsAnswer?: boolean;
  opening?: "near" | "end" | "play";
  /** Whether to show the first route that can be steered, rather than the one at the cursor. */
  choosesLine?: boolean;
}

/** What is to be run. */
type Plan<S extends Source> = Pick<Recording<S>, "source" | "job" | "entries">;

function planOf<S extends Source>(source: S, kept: readonly KeptEntry[] = []): Plan<S> {
  const texts = textsOf(source);
  const entries = applicable(kept, texts);
  return { source, entries, job: { ...texts, entries: entries.map(({ text }) => text) } };
}

/** The run ends before an entry that fails, so `summary` may have fewer entries than the plan. */
function recordingOf<S extends Source>(
  { source, job, entries }: Plan<S>,
  summary: Summary,
  extent: Recording<S>["extent"],
): Recording<S> {
  const made = entries.slice(0, summary.entries.length);
  return { source, job: { ...job, entries: summary.entries }, entries: made, summary, extent };
}

export class Runner<S extends Source> {
  /** The source of the latest run, and whether only its beginning is being recorded. */
  private latest: { source: S; isBeginning: boolean } | undefined;

  constructor(
    private readonly store: Store<S>,
    private readonly workers: Workers,
    private readonly scheduler: Scheduler<S>,
    private readonly surface: RunSurface<S>,
  ) {}

  /** Notes that the editors no longer hold what was run. */
  edit(): void {
    this.chooseOpening("near");
    this.store.update({ source: undefined, isPlaying: false, stoppedAt: undefined });
  }

  /** Forgets all about the previous script, because another is being opened. */
  reset(): void {
    this.workers.cancel();
    if (this.scheduler.work?.kind === "entering") this.workers.closeDisplay();
    this.scheduler.setWork(undefined);
    this.store.update({ ...initialState(), jumps: this.store.state.jumps + 1 });
  }

  run(source: S, { needsAnswer = true, opening = "near", choosesLine }: RunOptions = {}): void {
    const previous = this.scheduler.work?.kind;
    const answers = needsAnswer || previous === "running";
    const work: Work = { kind: answers ? "running" : "recording" };
    let plan = planOf(source, this.store.state.entries);
    // A refill is of no use any more, so it gets no time to finish.
    if (previous === "refilling") this.workers.cancel();
    this.chooseOpening(opening);
    this.latest = { source, isBeginning: false };
    this.scheduler.start(work, async (lease) => {
      const answer = answers ? await this.answer(lease, work, plan) : null;
      if (answer === undefined) return;
      const line = answer?.steerableLine;
      if (choosesLine && line && source === this.store.state.source) {
        plan = planOf({ ...source, line });
        this.store.update({ source: plan.source });
        this.surface.chooseLine(line);
      }
      await this.survey(lease, work, plan, answer?.end ?? null);
    });
    if (previous === "entering") this.abortEntry();
    this.store.update({ source, isPlaying: false, stoppedAt: undefined });
  }

  /**
   * Stops whatever is being done. A run is then recorded up to where it was. If that or any other
   * recording is stopped, the beginning of the run is recorded instead.
   */
  stop(): void {
    const { latest } = this;
    const { work } = this.scheduler;
    const { recording, shown, moment, jumps } = this.store.state;
    this.workers.cancel();
    this.store.update({ isPlaying: false, jumps: jumps + 1 });
    if (work?.kind === "running" && latest) {
      const place = work.position?.running;
      this.surface.output.end("Stopped.");
      this.store.update({ stoppedAt: place ? { place, source: latest.source } : undefined });
      this.recordUpTo(latest.source, work.position?.end ?? NO_PROGRESS);
    } else if (work?.kind === "recording" && latest && !latest.isBeginning) {
      latest.isBeginning = true;
      this.recordUpTo(latest.source, BEGINNING);
    } else if (work?.kind === "entering") {
      this.abortEntry();
      this.scheduler.setWork(undefined);
    } else if (work) {
      // Go back to the moment that is still on the screen.
      const isShown = shown !== undefined && shown.recording.job === recording?.job;
      this.store.update({ moment: isShown ? shown.moment : moment, isRefillAbandoned: true });
      this.scheduler.setWork(undefined);
    }
  }

  private recordUpTo(source: S, end: RunEnd): void {
    const work: Work = { kind: "recording" };
    this.store.update({ opening: { kind: "end" } });
    this.scheduler.start(work, (lease) => this.survey(lease, work, planOf(source), end));
  }

  /** Ends a console entry by terminating the worker on display. A refill then replaces that. */
  private abortEntry(): void {
    const { recording } = this.store.state;
    if (!recording) return;
    const empty = { start: 0, end: 0 };
    const summary = { ...recording.summary, window: empty, windowWithFrames: empty, focus: null };
    this.workers.closeDisplay();
    this.store.update({ recording: { ...recording, summary }, isRefillAbandoned: false });
  }

  private async answer(lease: Lease, work: Work, plan: Plan<S>) {
    const { output } = this.surface;
    output.begin(plan.source);
    const onUpdate = this.scheduler.tracker(work, (items) => output.append(items));
    const answer = await lease.ask("answer", plan.job, onUpdate);
    if (answer !== undefined) output.end();
    if (!answer) return undefined;
    work.kind = "recording";
    if (work === this.scheduler.work) this.scheduler.setWork(work);
    if (answer.preview && lease.display())
      this.show(recordingOf(plan, answer.preview, "preview"), Infinity);
    return answer;
  }

  private async survey(lease: Lease, work: Work, plan: Plan<S>, end: RunEnd | null): Promise<void> {
    const { source, job } = plan;
    if (end?.cut && end.offset !== null) {
      const sample = await lease.ask("sample", {
        job: { ...job, entries: [] },
        end,
        isFromStart: false,
      });
      if (sample && lease.display()) this.show(recordingOf(plan, sample, "preview"), Infinity);
    }
    const isFromStart = this.store.state.opening?.kind !== "end" || end === BEGINNING;
    const summary = await lease.ask(
      "survey",
      { job, end, isFromStart },
      this.scheduler.tracker(work),
    );
    if (!summary) return;
    const isBeginning = end === BEGINNING && summary.outline.ending === "stopped";
    const recording = recordingOf(plan, summary, isBeginning ? "beginning" : "whole");
    const moment = await this.openingMoment(lease, source);
    if (!lease.display()) return;
    const { opening } = this.store.state;
    const isLatest = work === this.scheduler.work;
    const isPlaying = isLatest && opening?.kind === "play" && hasPicture(recording);
    this.show(recording, isPlaying ? 0 : moment, isPlaying);
    if (isLatest && opening?.kind !== "near") this.store.update({ opening: undefined });
  }

  private show(recording: Recording<S>, wanted: number, isPlaying = false): void {
    const moment = Math.min(wanted, lastMoment(recording));
    const cleared = { depth: null, stoppedAt: undefined, isRefillAbandoned: false };
    this.store.update({ ...cleared, recording, moment, isPlaying });
  }

  private chooseOpening(kind: NonNullable<RunOptions["opening"]>): void {
    const { recording, moment, isPlaying, opening } = this.store.state;
    if (kind === "near" && opening && opening.kind !== "play") return;
    if (kind !== "near" || opening || isPlaying || !recording || moment === lastMoment(recording)) {
      this.store.update({ opening: { kind: kind === "play" ? "play" : "end" } });
      return;
    }
    const near = { kind, moment, anchor: null, source: recording.source };
    this.store.update({ opening: near });
    void this.workers.ask("anchor", moment).then((anchor) => {
      if (anchor && this.store.state.opening === near)
        this.store.update({ opening: { ...near, anchor } });
    });
  }

  /** The moment at which the recording in the leased worker opens. Infinity stands for its end. */
  private async openingMoment(lease: Lease, source: S): Promise<number> {
    const { opening } = this.store.state;
    if (opening?.kind !== "near") return Infinity;
    if (!opening.anchor) return opening.moment;
    const position = this.surface.mapPosition(opening.anchor.statement, opening.source, source);
    if (!position) return Infinity;
    const target = { kind: "anchor", position, count: opening.anchor.count } as const;
    const result = await lease.ask("seek", { target, from: null, isForward: true });
    return result?.kind === "found" ? result.moment : opening.moment;
  }
}
