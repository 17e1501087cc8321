// The page's handle on one web worker: it sends requests and matches replies to them in order.

import moduleUrl from "../../generated/walk_bg.wasm?url";
import type { FromWorker, Params, Reply, RequestName, Update } from "../protocol";
import type { WorkerPort } from "./workers";

/** All workers share one compiled module, so the browser optimises its code only once. */
const module = fetch(moduleUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

interface PendingRequest {
  resolve(reply: unknown): void;
  onUpdate?: (update: Update) => void;
}

export class WorkerClient implements WorkerPort {
  isClosed = false;

  private readonly thread = new Worker(new URL("../worker/main.ts", import.meta.url));
  private readonly pending: PendingRequest[] = [];
  private readonly ready = module.then(
    (compiled) => this.thread.postMessage(compiled),
    (error: unknown) => this.crash(String(error)),
  );

  constructor(private readonly onCrash: (why: string) => void) {
    this.thread.onerror = () => this.crash("its worker could not be loaded");
    this.thread.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (this.isClosed) return;
      if ("update" in data) this.pending[0]?.onUpdate?.(data.update);
      else if ("reply" in data) this.pending.shift()?.resolve(data.reply);
      else this.crash(data.crash);
    };
  }

  ask<Name extends RequestName>(
    name: Name,
    params: Params<Name>,
    onUpdate?: (update: Update) => void,
  ): Promise<Reply<Name> | undefined> {
    if (this.isClosed) return Promise.resolve(undefined);
    void this.ready.then(() => this.thread.postMessage({ name, params }));
    // The worker is trusted to send the reply that the protocol declares for this request.
    return new Promise((resolve) => {
      this.pending.push({ resolve: (reply) => resolve(reply as Reply<Name>), onUpdate });
    });
  }

  close(): void {
    this.isClosed = true;
    this.thread.terminate();
    for (const request of this.pending.splice(0)) request.resolve(undefined);
  }

  private crash(why: string): void {
    this.onCrash(why);
    this.close();
  }
}
