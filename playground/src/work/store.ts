// Saves work in the browser's local storage. Each entry has the key `walk-playground/work/ID` and
// is the JSON of `Stored`. Every later release must read this format.

import { type Work, isWork } from "./work";

const PREFIX = "walk-playground/work/";
const VERSION = 1;

interface Stored extends Work {
  version: typeof VERSION;
  /** In milliseconds since 1970. */
  saved: number;
  name?: unknown;
}

export interface SavedWork extends Work {
  id: string;
  saved: number;
  name: string | undefined;
}

/** Work that did not fit in storage. It lasts as long as the tab. */
const unsaved = new Map<string, SavedWork>();

/**
 * Runs `useStorage`, or returns undefined if it throws. A browser that forbids storage throws on
 * any access.
 */
function attempt<T>(useStorage: () => T): T | undefined {
  try {
    return useStorage();
  } catch {
    return undefined;
  }
}

function isStored(parsed: unknown): parsed is Stored {
  return (
    isWork(parsed) &&
    "version" in parsed &&
    parsed.version === VERSION &&
    "saved" in parsed &&
    typeof parsed.saved === "number"
  );
}

export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join();
}

/** Loads an entry. One that cannot be parsed is ignored, but not deleted. */
export function load(id: string): SavedWork | undefined {
  const parsed = attempt((): unknown => JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
  if (unsaved.has(id) || !isStored(parsed)) return unsaved.get(id);
  const { saved, script, input, name } = parsed;
  return { id, saved, script, input, name: typeof name === "string" ? name : undefined };
}

/** Loads all entries, newest first. */
export function loadAll(): SavedWork[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  const all = [...new Set([...ids, ...unsaved.keys()])].flatMap((id) => load(id) ?? []);
  return all.sort((a, b) => b.saved - a.saved);
}

function write(id: string, stored: Stored): boolean {
  const written = attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify(stored));
    return true;
  });
  return written ?? false;
}

/**
 * Saves work, and returns whether all of it fitted. If not, it tries to save the new script with
 * the previous input.
 */
export function save(
  id: string,
  { script, input }: Work,
  name: string | undefined,
  saved = Date.now(),
): boolean {
  const stored: Stored = { version: VERSION, saved, script, input, name };
  unsaved.delete(id);
  if (write(id, stored)) return true;
  write(id, { ...stored, input: load(id)?.input ?? "" });
  unsaved.set(id, { id, saved, script, input, name });
  return false;
}

/** An empty name brings back the title that comes from the script. */
export function rename(id: string, name: string): void {
  const stored = load(id);
  if (stored) save(id, stored, name.trim() || undefined, stored.saved);
}

export function remove(id: string): void {
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

export function hasUnsaved(): boolean {
  return unsaved.size > 0;
}
