export interface Work {
  script: string;
  input: string;
}

/** Whether what has been read from a link or from storage holds a piece of work. */
export function isWork(read: unknown): read is Work {
  if (typeof read !== "object" || read === null) return false;
  return (
    "script" in read &&
    typeof read.script === "string" &&
    "input" in read &&
    typeof read.input === "string"
  );
}
