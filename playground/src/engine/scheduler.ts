// Decides when requests are made. It tracks the one piece of slow work that the page is waiting for,
// and has the one queue of commands that depend on each other.

import type { OutputItem, Params, Reply, Update } from "../protocol";
import { type ActivityKind, type Recording, type Source, contains, isRunning } from "./state";
import type { Store } from "./store";
import type { Lease, Workers } from "./workers";

/** A run, a replay or a console entry. Once other work has started, it is stale. */
export interface Work {
  kind: ActivityKind;
  /** Where a run was last heard from. */
  position?: Update & { kind: "position" };
}

type QuickRequest =
  "svg" | "point" | "paint" | "steer" | "lead" | "complete" | "continues" | "seek";

/** The requests that need a replay, with the activity that each is. */
const REPLAYS = { search: "searching", evaluate: "evaluating", animation: "animating" } as const;

export class Scheduler<S extends Source> {
  work: Work | undefined;

  private commands: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly store: Store<S>,
    private readonly workers: Workers,
  ) {}

  setWork(work: Work | undefined): void {
    this.work = work;
    this.store.update({ activity: work && { kind: work.kind, progress: null } });
  }

  finish(work: Work): void {
    if (work === this.work) this.setWork(undefined);
  }

  /** Does `work` in the background, in place of any other. */
  start(work: Work, task: (lease: Lease) => Promise<void>): void {
    this.setWork(work);
    this.workers.start(async (lease) => {
      await task(lease);
      this.finish(work);
    });
  }

  /** Returns the handler for the updates that a worker sends during `work`. */
  tracker(work: Work, onOutput?: (items: OutputItem[]) => void): (update: Update) => void {
    return (update) => {
      if (update.kind === "output") onOutput?.(update.items);
      else if (update.kind === "position") work.position = update;
      else if (work === this.work)
        this.store.update({ activity: { kind: work.kind, progress: update.fraction } });
    };
  }

  /** Makes one request that needs a replay. Resolves to undefined if it is stopped or superseded. */
  async replay<Name extends keyof typeof REPLAYS>(
    name: Name,
    params: Params<Name>,
    onOutput?: (items: OutputItem[]) => void,
  ): Promise<Reply<Name> | undefined> {
    if (isRunning(this.store.state)) return undefined;
    const work: Work = { kind: REPLAYS[name] };
    let reply: Reply<Name> | undefined;
    this.start(work, async (lease) => {
      reply = await lease.ask(name, params, this.tracker(work, onOutput));
    });
    await this.store.until(() => this.work !== work);
    return reply;
  }

  /** Asks about the recording on display. If another replaces it meanwhile, that one is asked. */
  async query<Name extends QuickRequest>(
    name: Name,
    params: (recording: Recording<S>) => Params<Name>,
  ): Promise<{ reply: Reply<Name>; recording: Recording<S> } | undefined> {
    const { recording } = this.store.state;
    if (!recording) return undefined;
    const reply = await this.workers.ask(name, params(recording));
    if (reply !== undefined) return { reply, recording };
    return recording === this.store.state.recording ? undefined : this.query(name, params);
  }

  /** Runs `command` after all earlier ones. */
  enqueue<T>(command: () => Promise<T>): Promise<T> {
    const result = this.commands.then(command);
    this.commands = result.catch(() => undefined);
    return result;
  }

  /** Waits for the latest run and for the chosen moment, and returns the recording on display. */
  async settled(): Promise<Recording<S> | undefined> {
    await this.store.until((state) => {
      const isInWindow = state.recording && contains(state.recording.summary.window, state.moment);
      return !state.activity || (isInWindow === true && !isRunning(state));
    });
    return this.store.state.recording;
  }
}
