// The state of the page, and the questions about it that need no worker. Only the engine changes it.

import type {
  Anchor,
  CellKey,
  Job,
  PaintedView,
  PaneRange,
  PointedCell,
  Summary,
} from "../protocol";
import type { KeptEntry } from "./kept-entries";

/** The contents of both editors at one time. */
export interface Source {
  readonly script: { text(): string };
  readonly input: { text(): string };
  /** The line of the input that has the cursor. */
  readonly line: number;
}

/** A run, with the window of its moments that the worker on display has. */
export interface Recording<S extends Source> {
  source: S;
  job: Job;
  /** The console's entries that the job repeats. */
  entries: readonly KeptEntry[];
  summary: Summary;
  /**
   * A preview is a single moment, which stands in while the run is being recorded. If that is
   * stopped, only the beginning is recorded.
   */
  extent: "whole" | "preview" | "beginning";
}

export type ActivityKind =
  /** The run that gives the output, or a console entry at its end. */
  | "running"
  | "entering"
  /** The replays: the first, and those for another window, for a search and for the console. */
  | "recording"
  | "refilling"
  | "searching"
  | "evaluating"
  | "animating";

export interface Activity {
  kind: ActivityKind;
  /** From 0 to 1, if it is known. */
  progress: number | null;
}

/** Where on the timeline the next recording opens. */
export type Opening<S extends Source> =
  | { kind: "end" | "play" }
  /** Near the moment that the user was at. If its anchor is known, that is used instead. */
  | { kind: "near"; moment: number; anchor: Anchor | null; source: S };

export interface PageState<S extends Source> {
  /** What was last given to be run, or undefined while the user is typing. */
  source: S | undefined;
  activity: Activity | undefined;
  recording: Recording<S> | undefined;
  /** All the console's entries that have not been undone. The recording may lack some. */
  entries: readonly KeptEntry[];
  /** Where the run was stopped, until its recording is ready. */
  stoppedAt: { place: PaneRange; source: S } | undefined;

  /** The chosen moment, and the depth of the chosen frame. Null chooses the running frame. */
  moment: number;
  depth: number | null;
  isPlaying: boolean;
  /** Counts the jumps on the timeline. A jump discards the result of any earlier seek. */
  jumps: number;
  /** It is kept through a series of edits, until the user moves on the timeline. */
  opening: Opening<S> | undefined;
  /** Set when a refill was stopped or failed, so that it is not started again at once. */
  isRefillAbandoned: boolean;

  /** The ids of the unfolded values, and of the one that the user points at. */
  unfolded: readonly string[];
  marked: string | null;
  selectedCell: CellKey | null;
  pointedCell: PointedCell | null;

  /** The latest view. It lags behind the fields above. */
  shown: { view: PaintedView; moment: number; recording: Recording<S> } | undefined;
}

export function initialState<S extends Source>(): PageState<S> {
  return {
    source: undefined,
    activity: undefined,
    recording: undefined,
    entries: [],
    stoppedAt: undefined,
    moment: 0,
    depth: null,
    isPlaying: false,
    jumps: 0,
    opening: undefined,
    isRefillAbandoned: false,
    unfolded: [],
    marked: null,
    selectedCell: null,
    pointedCell: null,
    shown: undefined,
  };
}

export function textsOf({ script, input, line }: Source): Omit<Job, "entries"> {
  return { script: script.text(), input: input.text(), line };
}

export function lastMoment({ summary }: Recording<Source>): number {
  return summary.outline.moments - 1;
}

/** A script that never walks or chooses a world has nothing to show in a picture. */
export function hasPicture({ summary }: Recording<Source>): boolean {
  return summary.outline.visualMoments > 0;
}

export function contains({ start, end }: Summary["window"], moment: number): boolean {
  return start <= moment && moment < end;
}

/** Whether the script is being run or recorded, so that a new recording is about to replace this one. */
export function isRunning({ activity }: PageState<Source>): boolean {
  return activity?.kind === "running" || activity?.kind === "recording";
}

/** Whether the recording is of what the editors now hold. */
export function isCurrent({ source, recording }: PageState<Source>): boolean {
  if (!source || !recording) return false;
  const isSameLine = !recording.summary.choices || recording.source.line === source.line;
  return (
    recording.source.script === source.script &&
    recording.source.input === source.input &&
    isSameLine
  );
}

/** The moments that can be shown as the user needs them: playback can do without variables. */
export function usableWindow(
  { isPlaying }: PageState<Source>,
  { summary }: Recording<Source>,
): Summary["window"] {
  return isPlaying ? summary.window : summary.windowWithFrames;
}
