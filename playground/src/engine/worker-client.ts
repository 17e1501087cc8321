// The page's handle on one web worker: it sends requests and matches replies to them in order.

import moduleUrl from "../../generated/walk_bg.wasm?url";
import type { Requests, FromWorker, RequestName, OutputItem } from "../protocol";

/** All workers share one compiled module, so the browser optimises its code only once. */
const module = fetch(moduleUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

export class WorkerClient {
  onOutput: (items: OutputItem[]) => void = () => undefined;
  onCrash: (why: string) => void = () => undefined;
  isClosed = false;

  private readonly thread = new Worker(new URL("../worker/main.ts", import.meta.url));
  private readonly waiting: ((reply: unknown) => void)[] = [];
  private readonly ready = module.then(
    (compiled) => this.thread.postMessage(compiled),
    (error: unknown) => this.crash(String(error)),
  );

  constructor() {
    this.thread.onerror = () => this.crash("its worker could not be loaded");
    this.thread.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (this.isClosed) return;
      if ("items" in data) this.onOutput(data.items);
      else if ("reply" in data) this.waiting.shift()?.(data.reply);
      else this.crash(data.crash);
    };
  }

  /** Sends a request. Resolves to undefined if the worker is closed before it replies. */
  ask<T extends RequestName>(ask: T, params: Requests[T][0]): Promise<Requests[T][1] | undefined> {
    if (this.isClosed) return Promise.resolve(undefined);
    void this.ready.then(() => this.thread.postMessage({ ask, ...params }));
    return new Promise((resolve) => this.waiting.push(resolve as (reply: unknown) => void));
  }

  /** Terminates the worker, even in the middle of a request. */
  close(): void {
    this.isClosed = true;
    this.thread.terminate();
    for (const resolve of this.waiting.splice(0)) resolve(undefined);
  }

  private crash(why: string): void {
    this.onCrash(why);
    this.close();
  }
}
