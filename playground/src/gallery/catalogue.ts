// The gallery's items: the examples and the tutorial, imported from their files at build time.

import steps from "virtual:tutorial";
import warped from "../../../src/check/worlds/warped.walk?raw";
import type { Work } from "../work/work";
import type { GalleryItem } from "./item";

const scripts = import.meta.glob<string>("../../../examples/*.walk", {
  query: "?raw",
  import: "default",
  eager: true,
});
const samples = import.meta.glob<string>("../../../samples/*.txt", {
  query: "?raw",
  import: "default",
  eager: true,
});

export const EXAMPLES = Object.entries(scripts).map(([path, script]): GalleryItem => {
  const name = path.replace(/.*\/|\.walk$/g, "");
  const input = samples[`../../../samples/${name}.txt`]?.trimEnd() ?? "";
  const summary = script.slice(0, script.indexOf("\n")).replace(/^# /, "");
  return { name, title: name, summary, work: { script, input } };
});

export const TUTORIAL = steps;

export function findGalleryItem(name: string): GalleryItem | undefined {
  return [...EXAMPLES, ...TUTORIAL].find((item) => item.name === name);
}

/** What a new visitor sees. */
export const DEFAULT_WORK: Work = { script: warped, input: "5R1R2L1" };
