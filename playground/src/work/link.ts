// Shareable links. The fragment is `#v1=` and then the work as UTF-8 JSON, compressed in zlib
// format (whose checksum detects damage) and encoded in URL-safe base64. Every later release must
// read this format.

import { type Work, isWork } from "./work.ts";

export const EXAMPLE_FRAGMENT = "#example=";
/** Any fragment may end with this, for a page that is shown inside another. */
export const EMBED_SUFFIX = "&embed";
/** Firefox opens no URL of over 1 MiB, and Chromium none of over 2 MiB. */
export const MAX_LINK_LENGTH = 1_000_000;

const VERSION = 1;
const FRAGMENT = /^#v(\d+)=?(.*)$/s;
/** Limits the decompressed size, because a short link can expand to a huge one. */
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

/** Decodes a fragment. Returns the work, or an error message. */
export async function fromFragment(fragment: string): Promise<Work | string> {
  const [, version, data = ""] = FRAGMENT.exec(fragment) ?? [];
  if (Number(version) > VERSION) return "This link was made by a later version of the playground.";
  // A link that is copied from a sentence often ends with that sentence's punctuation.
  const parsed = await unpack(data.replace(/[.,;:!?)\]]+$/, "")).catch(() => undefined);
  if (Number(version) === VERSION && isWork(parsed))
    return { script: parsed.script, input: parsed.input };
  return "This link is damaged, or was cut short, so it cannot be opened.";
}
