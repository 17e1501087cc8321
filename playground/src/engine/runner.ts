// Runs scripts in workers. One worker holds the recording on display while another runs the next
// script, so the picture stays responsive and a run can be stopped by terminating its worker.

import type { SourceSnapshot } from "../editor/panes";
import type { Job, Summary, OutputItem } from "../protocol";
import { WorkerClient } from "./worker-client";

/**
 * A superseded run gets this long to finish before its worker is terminated, because starting a new
 * worker also takes time.
 */
const GRACE_MS = 300;
/** WebAssembly never releases memory, so a worker whose run took longer than this is not reused. */
const MAX_REUSE_MS = 2000;

export interface Recording {
  worker: WorkerClient;
  summary: Summary;
  source: SourceSnapshot;
  job: Job;
}

export type Activity = "running" | "recording" | "idle";

interface RunRequest {
  source: SourceSnapshot;
  job: Job;
  /** If false, the run is only recorded, and the output panel keeps its contents. */
  needsAnswer: boolean;
}

export interface RunListener {
  onRunStart(source: SourceSnapshot): void;
  onOutput(items: OutputItem[]): void;
  onRunEnd(remark?: string): void;
  /** A new recording is ready. The previous one is displayed until then. */
  onRecorded(recording: Recording): void;
  onActivity(activity: Activity): void;
  onCrash(why: string): void;
}

export class Runner {
  shown: Recording | undefined;

  private spare: WorkerClient | undefined;
  private busy: { request: RunRequest; worker: WorkerClient; since: number } | undefined;
  private next: RunRequest | undefined;
  private cancelTimer: ReturnType<typeof setTimeout> | undefined;
  private working = Promise.resolve();
  private isShownBusy = false;
  private mustRetireShown = false;

  constructor(private readonly listener: RunListener) {}

  /**
   * Starts a run. `needsAnswer` is false when only the cursor has moved to another line of the
   * input.
   */
  run(source: SourceSnapshot, needsAnswer: boolean, extra: Partial<Job> = {}): void {
    const job = { script: source.script.text(), input: source.input.text(), line: source.line };
    const isAnswerPending = [this.next, this.busy?.request].some((request) => request?.needsAnswer);
    this.next = { source, job: { ...job, ...extra }, needsAnswer: needsAnswer || isAnswerPending };
    if (!this.busy) {
      this.working = this.processRequests();
      return;
    }
    const { worker, since } = this.busy;
    clearTimeout(this.cancelTimer);
    this.cancelTimer = setTimeout(() => worker.close(), since + GRACE_MS - performance.now());
  }

  /** Waits until no run is in progress, and returns the recording on display. */
  async settled(): Promise<Recording | undefined> {
    while (this.busy) await this.working;
    return this.shown;
  }

  /** Stops the run, and then records its beginning, so that an infinite loop can be inspected. */
  stop(): void {
    if (this.busy) {
      const { request, worker } = this.busy;
      const latest = this.next ?? request;
      if (latest.needsAnswer) this.listener.onRunEnd("Stopped.");
      const job = { ...latest.job, entries: [], isStopped: true };
      this.next = request.job.isStopped ? undefined : { ...latest, job, needsAnswer: false };
      request.needsAnswer = false;
      worker.close();
    } else if (this.isShownBusy && this.shown) {
      // The running console entry is lost with its worker, so the earlier entries are replayed.
      const { worker, source, job } = this.shown;
      worker.close();
      this.run(source, false, job);
    }
  }

  /**
   * Runs a console entry. Resolves to undefined if it was stopped, or if there is no run to
   * continue.
   */
  async enter(
    entry: string,
    onOutput: (items: OutputItem[]) => void,
  ): Promise<"done" | "unfinished" | undefined> {
    const shown = await this.settled();
    if (!shown) return undefined;
    this.isShownBusy = true;
    this.listener.onActivity("running");
    shown.worker.onOutput = onOutput;
    const summary = await shown.worker.ask("enter", { entry });
    this.isShownBusy = false;
    if (!this.busy) this.listener.onActivity("idle");
    if (summary === "unfinished") return summary;
    if (!summary || shown !== this.shown) return undefined;
    const entries = [...(shown.job.entries ?? []), entry];
    this.shown = { ...shown, summary, job: { ...shown.job, entries } };
    this.listener.onRecorded(this.shown);
    return "done";
  }

  private async processRequests(): Promise<void> {
    for (let request = this.next; request; request = this.next) {
      const worker = this.spare && !this.spare.isClosed ? this.spare : new WorkerClient();
      this.spare = this.next = undefined;
      const since = performance.now();
      this.busy = { request, worker, since };
      const summary = await this.execute(request, worker);
      clearTimeout(this.cancelTimer);
      const mustRetire = performance.now() - since > MAX_REUSE_MS;
      if (summary)
        this.show({ worker, summary, source: request.source, job: request.job }, mustRetire);
      else this.recycle(worker, mustRetire);
    }
    this.busy = undefined;
    this.listener.onActivity("idle");
  }

  private async execute(
    request: RunRequest,
    worker: WorkerClient,
  ): Promise<Summary | null | undefined> {
    worker.onOutput = (items) => this.listener.onOutput(items);
    worker.onCrash = (why) => this.listener.onCrash(why);
    if (request.needsAnswer) {
      this.listener.onActivity("running");
      this.listener.onRunStart(request.source);
      const hasRun = await worker.ask("answer", request.job);
      if (hasRun === undefined) return undefined;
      request.needsAnswer = false;
      this.listener.onRunEnd();
      if (!hasRun) return undefined;
    }
    this.listener.onActivity("recording");
    return worker.ask("record", request.job);
  }

  private show(recording: Recording, mustRetire: boolean): void {
    if (this.shown) this.recycle(this.shown.worker, this.mustRetireShown || this.isShownBusy);
    else this.spare = new WorkerClient();
    this.shown = recording;
    this.mustRetireShown = mustRetire;
    this.listener.onRecorded(recording);
  }

  private recycle(worker: WorkerClient, mustRetire: boolean): void {
    if (mustRetire) worker.close();
    this.spare = worker.isClosed ? new WorkerClient() : worker;
  }
}
