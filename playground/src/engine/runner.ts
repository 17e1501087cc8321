// Runs scripts. One worker holds the recording that is shown, while another runs the next. So the
// picture always answers, and stopping a run is ending its worker.

import type { Source } from "../editor/panes";
import type { Job, Summary, OutputItem } from "../protocol";
import { Channel } from "./channel";

/** A run that is no longer wanted gets so long to end, since a new worker takes time too. */
const GRACE_MS = 300;
/** A module never gives memory back, so a worker that has run longer is not used again. */
const WORN_MS = 2000;

export interface Recording {
  channel: Channel;
  summary: Summary;
  source: Source;
  job: Job;
}

export type Activity = "running" | "recording" | "idle";

interface Order {
  source: Source;
  job: Job;
  /** Without it, the output stays. */
  needsAnswer: boolean;
}

export interface Audience {
  answerBegins(source: Source): void;
  hear(said: OutputItem[]): void;
  answerEnds(remark?: string): void;
  /** Until then, the last one stays. */
  recorded(recording: Recording): void;
  activity(activity: Activity): void;
  crashed(why: string): void;
}

export class Runner {
  shown: Recording | undefined;

  private spare: Channel | undefined;
  private busy: { order: Order; channel: Channel; since: number } | undefined;
  private next: Order | undefined;
  private impatience: ReturnType<typeof setTimeout> | undefined;
  private working = Promise.resolve();
  private isShownBusy = false;
  private isShownWorn = false;

  constructor(private readonly audience: Audience) {}

  /** With `needsAnswer` false, it is only another line of the input that is wanted. */
  run(source: Source, needsAnswer: boolean, extra: Partial<Job> = {}): void {
    const job = { script: source.script.text(), input: source.input.text(), line: source.line };
    const isAnswerDue = [this.next, this.busy?.order].some((order) => order?.needsAnswer);
    this.next = { source, job: { ...job, ...extra }, needsAnswer: needsAnswer || isAnswerDue };
    if (!this.busy) {
      this.working = this.work();
      return;
    }
    const { channel, since } = this.busy;
    clearTimeout(this.impatience);
    this.impatience = setTimeout(() => channel.close(), since + GRACE_MS - performance.now());
  }

  /** Resolves when nothing runs any more. */
  async settled(): Promise<Recording | undefined> {
    while (this.busy) await this.working;
    return this.shown;
  }

  /** What has run so far is then recorded, so that an endless loop can be watched. */
  stop(): void {
    if (this.busy) {
      const { order, channel } = this.busy;
      const latest = this.next ?? order;
      if (latest.needsAnswer) this.audience.answerEnds("Stopped.");
      const job = { ...latest.job, entries: [], isStopped: true };
      this.next = order.job.isStopped ? undefined : { ...latest, job, needsAnswer: false };
      order.needsAnswer = false;
      channel.close();
    } else if (this.isShownBusy && this.shown) {
      // The entry is lost with its worker, and those before it are run again.
      const { channel, source, job } = this.shown;
      channel.close();
      this.run(source, false, job);
    }
  }

  /** An entry of the console. Undefined if it was stopped, or there is no run to go on from. */
  async enter(
    entry: string,
    hear: (said: OutputItem[]) => void,
  ): Promise<"done" | "unfinished" | undefined> {
    const shown = await this.settled();
    if (!shown) return undefined;
    this.isShownBusy = true;
    this.audience.activity("running");
    shown.channel.onSaid = hear;
    const summary = await shown.channel.ask("enter", { entry });
    this.isShownBusy = false;
    if (!this.busy) this.audience.activity("idle");
    if (summary === "unfinished") return summary;
    if (!summary || shown !== this.shown) return undefined;
    const entries = [...(shown.job.entries ?? []), entry];
    this.shown = { ...shown, summary, job: { ...shown.job, entries } };
    this.audience.recorded(this.shown);
    return "done";
  }

  private async work(): Promise<void> {
    for (let order = this.next; order; order = this.next) {
      const channel = this.spare && !this.spare.isClosed ? this.spare : new Channel();
      this.spare = this.next = undefined;
      const since = performance.now();
      this.busy = { order, channel, since };
      const summary = await this.carryOut(order, channel);
      clearTimeout(this.impatience);
      const isWorn = performance.now() - since > WORN_MS;
      if (summary) this.show({ channel, summary, source: order.source, job: order.job }, isWorn);
      else this.keep(channel, isWorn);
    }
    this.busy = undefined;
    this.audience.activity("idle");
  }

  private async carryOut(order: Order, channel: Channel): Promise<Summary | null | undefined> {
    channel.onSaid = (said) => this.audience.hear(said);
    channel.onCrash = (why) => this.audience.crashed(why);
    if (order.needsAnswer) {
      this.audience.activity("running");
      this.audience.answerBegins(order.source);
      const hasRun = await channel.ask("answer", order.job);
      if (hasRun === undefined) return undefined;
      order.needsAnswer = false;
      this.audience.answerEnds();
      if (!hasRun) return undefined;
    }
    this.audience.activity("recording");
    return channel.ask("record", order.job);
  }

  private show(recording: Recording, isWorn: boolean): void {
    if (this.shown) this.keep(this.shown.channel, this.isShownWorn || this.isShownBusy);
    else this.spare = new Channel();
    this.shown = recording;
    this.isShownWorn = isWorn;
    this.audience.recorded(recording);
  }

  private keep(channel: Channel, isWorn: boolean): void {
    if (isWorn) channel.close();
    this.spare = channel.isClosed ? new Channel() : channel;
  }
}
