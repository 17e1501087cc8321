// The unit that is saved and shared: a script and its input.

export interface Work {
  script: string;
  input: string;
}

/** Checks the shape of a value that was parsed from a link or from storage. */
export function isWork(parsed: unknown): parsed is Work {
  if (typeof parsed !== "object" || parsed === null) return false;
  return (
    "script" in parsed &&
    typeof parsed.script === "string" &&
    "input" in parsed &&
    typeof parsed.input === "string"
  );
}

export function isSameWork(a: Work, b: Work): boolean {
  return a.script === b.script && a.input === b.input;
}
