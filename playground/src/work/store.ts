// Saves work in the browser's local storage. Each entry has the key `walk-playground/work/ID` and
// is the JSON of `Stored`. Every later release must read this format.

import { type Work, isWork } from "./work";

const PREFIX = "walk-playground/work/";
const VERSION = 1;

interface Stored extends Work {
  version: typeof VERSION;
  /** In milliseconds since 1970. */
  saved: number;
}

export interface SavedWork extends Work {
  id: string;
  saved: number;
}

/** Work that did not fit in storage. It lasts as long as the tab. */
const unsaved = new Map<string, SavedWork>();

/**
 * Runs `useStorage`, or returns undefined if it throws. A browser that forbids storage throws on
 * any access.
 */
export function attempt<T>(useStorage: () => T): T | undefined {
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
  const stored = isStored(parsed)
    ? { id, saved: parsed.saved, script: parsed.script, input: parsed.input }
    : undefined;
  return unsaved.get(id) ?? stored;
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
export function save(id: string, { script, input }: Work): boolean {
  const stored: Stored = { version: VERSION, saved: Date.now(), script, input };
  unsaved.delete(id);
  if (write(id, stored)) return true;
  write(id, { ...stored, input: load(id)?.input ?? "" });
  unsaved.set(id, { id, ...stored });
  return false;
}

export function remove(id: string): void {
  unsaved.delete(id);
  attempt(() => localStorage.removeItem(PREFIX + id));
}

export function hasUnsaved(): boolean {
  return unsaved.size > 0;
}
