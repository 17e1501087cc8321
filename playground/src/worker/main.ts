// The worker's entry point. It runs Walk's WebAssembly module, and paints pictures on an offscreen
// canvas.

import { Playground, decode, initSync } from "../../generated/walk";
import type { FromWorker, Params, Reply, ToWorker, Update } from "../protocol";
import type { Requests as LibraryRequests } from "../protocol.generated";
import { paint } from "./painter";

/**
 * Reading this much of a file is enough for the library to reject one that is too large, in any
 * encoding.
 */
const MAX_FILE_BYTES = 2 * (16 << 20) + 4;
/** The least time between two reports of progress, unless there has been output. */
const PROGRESS_MS = 30;

let playground: Playground | undefined;
let queue = Promise.resolve();
let progressSentAt = 0;

function send(message: FromWorker, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

function sendUpdate(update: Update): void {
  const now = performance.now();
  if (update.kind !== "output" && now - progressSentAt < PROGRESS_MS) return;
  progressSentAt = update.kind === "output" ? 0 : now;
  send({ update });
}

function askLibrary<Name extends keyof LibraryRequests>(
  name: Name,
  params: LibraryRequests[Name][0],
): LibraryRequests[Name][1] {
  const reply = playground?.handle(JSON.stringify({ name, params })) ?? "null";
  return JSON.parse(reply) as LibraryRequests[Name][1];
}

async function readFile(file: File): Promise<Reply<"decode">> {
  try {
    const bytes = new Uint8Array(await file.slice(0, MAX_FILE_BYTES).arrayBuffer());
    return { text: decode(file.name, bytes) };
  } catch (error) {
    return { report: typeof error === "string" ? error : `${file.name} cannot be read.` };
  }
}

function view({ request, density }: Params<"view">): Reply<"view"> {
  const view = askLibrary("view", request);
  if (!view?.map || !request.viewport) return view && { ...view, map: null };
  const { raster, figures, ...picture } = view.map.picture;
  const bitmap = paint({ camera: picture.camera, raster, figures }, request.viewport.size, density);
  return { ...view, map: { ...view.map, picture: { ...picture, bitmap } } };
}

async function handleMessage(message: ToWorker): Promise<void> {
  if (!("name" in message)) {
    initSync({ module: message });
    playground = new Playground({ onUpdate: (json) => sendUpdate(JSON.parse(json) as Update) });
  } else if (message.name === "decode") {
    send({ reply: await readFile(message.params) });
  } else if (message.name === "view") {
    const reply = view(message.params);
    send({ reply }, reply?.map ? [reply.map.picture.bitmap] : []);
  } else {
    send({ reply: askLibrary(message.name, message.params) });
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  queue = queue
    .then(() => handleMessage(data))
    .catch((error: unknown) => send({ crash: String(error) }));
});
