// A worker: Walk itself, and a canvas for what it draws.

import { Playground, decode, initSync } from "../../generated/walk";
import type {
  Dialogue,
  DrawnMoment,
  FromWorker,
  Moment,
  Question,
  ToWorker,
  OutputItem,
} from "../protocol";
import { paint } from "./painter";

/** One byte past the library's limit is enough for it to refuse a file, in any encoding. */
const MOST_READ = 2 * (16 << 20) + 4;

let playground: Playground | undefined;
let turn = Promise.resolve();

function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function handle(question: Question): unknown {
  return JSON.parse(playground?.handle(JSON.stringify(question)) ?? "null");
}

async function read(file: File): Promise<Dialogue["decode"][1]> {
  try {
    const bytes = new Uint8Array(await file.slice(0, MOST_READ).arrayBuffer());
    return { text: decode(file.name, bytes) };
  } catch (error) {
    return { report: typeof error === "string" ? error : `${file.name} cannot be read.` };
  }
}

function show(question: Question & { ask: "moment" }): void {
  const drawn = handle(question) as DrawnMoment | null;
  if (!drawn) {
    send({ reply: null });
    return;
  }
  const { camera, bearing, isGliding, caption } = drawn.picture;
  const bitmap = paint(drawn.picture, question.window.size, question.density);
  const reply: Moment = { ...drawn, picture: { camera, bearing, isGliding, caption, bitmap } };
  send({ reply }, [bitmap]);
}

async function take(message: ToWorker): Promise<void> {
  if (!("ask" in message)) {
    initSync({ module: message });
    playground = new Playground({
      hear: (json) => send({ said: JSON.parse(json) as OutputItem[] }),
    });
    return;
  }
  if (message.ask === "decode") send({ reply: await read(message.file) });
  else if (message.ask === "moment") show(message);
  else send({ reply: handle(message) });
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  turn = turn.then(() => take(data)).catch((error: unknown) => send({ crash: String(error) }));
});
