// Runs scripts. One worker holds the recording that is shown, while another runs the next. So the
// picture always answers, and stopping a run is ending its worker.

import type { SourceSnapshot } from "../editor/panes";
import type { Job, Summary, OutputItem } from "../protocol";
import { WorkerClient } from "./worker-client";

/** A run that is no longer wanted gets so long to end, since a new worker takes time too. */
const GRACE_MS = 300;
/** A module never gives memory back, so a worker that has run longer is not used again. */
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
  /** Without it, the output stays. */
  needsAnswer: boolean;
}

export interface RunListener {
  onRunStart(source: SourceSnapshot): void;
  onOutput(items: OutputItem[]): void;
  onRunEnd(remark?: string): void;
  /** Until then, the last one stays. */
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

  /** With `needsAnswer` false, it is only another line of the input that is wanted. */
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

  /** Resolves when nothing runs any more. */
  async settled(): Promise<Recording | undefined> {
    while (this.busy) await this.working;
    return this.shown;
  }

  /** What has run so far is then recorded, so that an endless loop can be watched. */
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
      // The entry is lost with its worker, and those before it are run again.
      const { worker, source, job } = this.shown;
      worker.close();
      this.run(source, false, job);
    }
  }

  /** An entry of the console. Undefined if it was stopped, or there is no run to go on from. */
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
