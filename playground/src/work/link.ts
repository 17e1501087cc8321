// A link holds `#v1=`, then the JSON of a piece of work: in UTF-8, compressed in zlib's format, whose
// checksum shows damage, and written in the base 64 of URLs. Every later release must read that.

import { type Work, isWork } from "./work";

const VERSION = 1;
const FRAGMENT = /^#v(\d+)=?(.*)$/s;
/** A short link can unpack to very much. */
const MAX_BYTES = 64 << 20;

export async function toFragment({ script, input }: Work): Promise<string> {
  const json = new Blob([JSON.stringify({ script, input })]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  return `#v${VERSION}=${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(base64: string): Promise<unknown> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > MAX_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  return new Response(
    packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).json();
}

/** The work in a fragment, or else what is wrong with it. */
export async function fromFragment(fragment: string): Promise<Work | string> {
  const [, version, data = ""] = FRAGMENT.exec(fragment) ?? [];
  if (Number(version) > VERSION) return "This link was made by a later version of the playground.";
  // A sentence round a link often leaves its stop or its bracket on it.
  const parsed = await unpack(data.replace(/[.,;:!?)\]]+$/, "")).catch(() => undefined);
  if (Number(version) === VERSION && isWork(parsed))
    return { script: parsed.script, input: parsed.input };
  return "This link is damaged, or was cut short, so it cannot be opened.";
}
