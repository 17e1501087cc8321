// The worker's entry point. It runs Walk's WebAssembly module, and paints pictures on an offscreen
// canvas.

import { Playground, decode, initSync } from "../../generated/walk";
import type {
  Requests,
  DrawnMoment,
  FromWorker,
  Moment,
  WorkerRequest,
  ToWorker,
  OutputItem,
} from "../protocol";
import { paint } from "./painter";

/**
 * Reading this much of a file is enough for the library to reject one that is too large, in any
 * encoding.
 */
const MAX_FILE_BYTES = 2 * (16 << 20) + 4;

let playground: Playground | undefined;
let queue = Promise.resolve();

function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function handle(params: WorkerRequest): unknown {
  return JSON.parse(playground?.handle(JSON.stringify(params)) ?? "null");
}

async function readFile(file: File): Promise<Requests["decode"][1]> {
  try {
    const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer());
    return { text: decode(file.name, bytes) };
  } catch (error) {
    return { report: typeof error === "string" ? error : `${file.name} cannot be read.` };
  }
}

function sendMoment(params: WorkerRequest & { ask: "moment" }): void {
  const drawn = handle(params) as DrawnMoment | null;
  if (!drawn) {
    send({ reply: null });
    return;
  }
  const { camera, bearing, isGliding, caption } = drawn.picture;
  const bitmap = paint(drawn.picture, params.window.size, params.density);
  const reply: Moment = { ...drawn, picture: { camera, bearing, isGliding, caption, bitmap } };
  send({ reply }, [bitmap]);
}

async function handleMessage(message: ToWorker): Promise<void> {
  if (!("ask" in message)) {
    initSync({ module: message });
    playground = new Playground({
      onOutput: (json) => send({ items: JSON.parse(json) as OutputItem[] }),
    });
    return;
  }
  if (message.ask === "decode") send({ reply: await readFile(message.file) });
  else if (message.ask === "moment") sendMoment(message);
  else send({ reply: handle(message) });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  queue = queue
    .then(() => handleMessage(data))
    .catch((error: unknown) => send({ crash: String(error) }));
});
