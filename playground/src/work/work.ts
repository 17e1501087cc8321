export interface Work {
  script: string;
  input: string;
}

/** Whether what has been read from a link or from storage holds a piece of work. */
export function isWork(parsed: unknown): parsed is Work {
  if (typeof parsed !== "object" || parsed === null) return false;
  return (
    "script" in parsed &&
    typeof parsed.script === "string" &&
    "input" in parsed &&
    typeof parsed.input === "string"
  );
}
