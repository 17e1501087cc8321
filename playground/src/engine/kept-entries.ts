// The console's entries outlast a run. This decides which of them the next run repeats.

import type { Job } from "../protocol";

/** An entry that was made at the end of a run. */
export interface KeptEntry {
  text: string;
  /** The script that it continued. */
  script: string;
  /**
   * What else must be the same for it to apply: the route of a world file, or the input of another
   * script. It is null if the entry does not involve the walk.
   */
  scope: { route: string } | { input: string } | null;
}

type Texts = Omit<Job, "entries">;

function routeOf({ input, line }: Texts): string {
  return input.split("\n", line).at(-1) ?? "";
}

/** The scope of an entry that involves the walk. */
export function scopeOf(texts: Texts, isWorldFile: boolean): KeptEntry["scope"] {
  return isWorldFile ? { route: routeOf(texts) } : { input: texts.input };
}

function isInScope({ scope }: KeptEntry, texts: Texts): boolean {
  if (!scope) return true;
  return "route" in scope ? scope.route === routeOf(texts) : scope.input === texts.input;
}

/** The entries that a run of `texts` repeats. */
export function applicable(entries: readonly KeptEntry[], texts: Texts): KeptEntry[] {
  return entries.filter((entry) => entry.script === texts.script && isInScope(entry, texts));
}
