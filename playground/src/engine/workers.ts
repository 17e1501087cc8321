// The one owner of the page's workers. One worker holds the recording on display while another does
// the next task, so the picture stays responsive and a task can be stopped by terminating its
// worker. A reply that no longer applies comes back as undefined.

import type { Params, Reply, RequestName, Update } from "../protocol";

/**
 * A superseded task gets this long to finish before its worker is terminated, because starting a new
 * worker also takes time.
 */
const GRACE_MS = 300;
/** WebAssembly never releases memory, so a worker that was busy for longer than this is not reused. */
const MAX_REUSE_MS = 2000;

export type Ask = <Name extends RequestName>(
  name: Name,
  params: Params<Name>,
  onUpdate?: (update: Update) => void,
) => Promise<Reply<Name> | undefined>;

export interface WorkerPort {
  readonly isClosed: boolean;
  /** Resolves to undefined if the worker is closed before it replies. */
  ask: Ask;
  /** Terminates the worker, even in the middle of a request. */
  close(): void;
}

/** What a task can do in the background. */
export interface Lease {
  /** Resolves to undefined once the task has been cancelled. */
  ask: Ask;
  /**
   * Puts the worker's recording on display, and sends any further requests to another worker. Returns
   * false if the task has been cancelled.
   */
  display(): boolean;
}

export type Task = (lease: Lease) => Promise<void>;

interface RunningTask {
  startedAt: number;
  worker: WorkerPort | undefined;
  isCancelled: boolean;
}

export class Workers {
  private displayed: WorkerPort | undefined;
  /** Changes whenever the display does, even if the same worker returns to it. */
  private displayVersion = 0;
  private spare: WorkerPort | undefined;
  private languageServer: WorkerPort | undefined;
  private readonly worn = new WeakSet<WorkerPort>();

  private running: RunningTask | undefined;
  private next: Task | undefined;
  private graceTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly spawn: (onCrash: (why: string) => void) => WorkerPort,
    private readonly onCrash: (what: "run" | "languageServer", why: string) => void,
  ) {}

  /** Starts `task` when the running one has finished or been cancelled. It replaces a waiting one. */
  start(task: Task): void {
    this.next = task;
    if (!this.running) {
      void this.work();
      return;
    }
    const grace = this.running.startedAt + GRACE_MS - performance.now();
    clearTimeout(this.graceTimer);
    this.graceTimer = setTimeout(() => this.cancelRunning(), grace);
  }

  /** Ends the running task and any waiting one. */
  cancel(): void {
    this.next = undefined;
    this.cancelRunning();
  }

  /** Asks about the recording on display. The reply is discarded if another has replaced it. */
  readonly ask: Ask = async (name, params, onUpdate) => {
    const version = this.displayVersion;
    const reply = await this.displayed?.ask(name, params, onUpdate);
    return version === this.displayVersion ? reply : undefined;
  };

  /** Terminates the worker on display, in the middle of a request if necessary. */
  closeDisplay(): void {
    this.displayed?.close();
  }

  async askLanguageServer(message: string): Promise<string[]> {
    this.languageServer ??= this.spawn((why) => this.onCrash("languageServer", why));
    return (await this.languageServer.ask("language", message)) ?? [];
  }

  /** Lends `job` a new worker, for requests that have nothing to do with the run. */
  async withOwnWorker<T>(job: (ask: Ask) => Promise<T>): Promise<T> {
    const worker = this.spawn(() => undefined);
    const result = await job((name, params) => worker.ask(name, params));
    worker.close();
    return result;
  }

  private async work(): Promise<void> {
    for (let task = this.next; task; task = this.next) {
      const running: RunningTask = {
        startedAt: performance.now(),
        worker: undefined,
        isCancelled: false,
      };
      [this.running, this.next] = [running, undefined];
      await task(this.lease(running));
      clearTimeout(this.graceTimer);
      this.recycle(running.worker);
    }
    this.running = undefined;
  }

  private lease(running: RunningTask): Lease {
    return {
      ask: async (name, params, onUpdate) => {
        const isLive = () => !running.isCancelled;
        if (!isLive()) return undefined;
        const worker = (running.worker ??= this.takeSpare());
        const askedAt = performance.now();
        const reply = await worker.ask(name, params, onUpdate);
        if (performance.now() - askedAt > MAX_REUSE_MS) this.worn.add(worker);
        return isLive() ? reply : undefined;
      },
      display: () => {
        if (running.isCancelled) return false;
        this.recycle(this.displayed);
        [this.displayed, running.worker] = [running.worker, undefined];
        this.displayVersion++;
        return true;
      },
    };
  }

  private cancelRunning(): void {
    if (!this.running) return;
    this.running.isCancelled = true;
    this.running.worker?.close();
  }

  private takeSpare(): WorkerPort {
    const { spare } = this;
    this.spare = undefined;
    return spare && !spare.isClosed ? spare : this.spawn((why) => this.onCrash("run", why));
  }

  /** Makes sure that a worker is ready for the next task: this one, if it can be reused. */
  private recycle(worker: WorkerPort | undefined): void {
    if (worker && (this.spare || this.worn.has(worker))) worker.close();
    else this.spare ??= worker;
    this.spare = this.takeSpare();
  }
}
