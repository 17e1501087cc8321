// Describes stored pieces so that they can be told apart.

import type { SavedWork } from "./store";
import type { Work } from "./work";

const MAX_LENGTH = 80;

export function titleOf({ name, script }: Work & { name?: string | undefined }): string {
  return name ?? /[^#\s].*/.exec(script)?.[0].slice(0, MAX_LENGTH) ?? "An empty script";
}

function linesOf({ script, input }: Work): string[] {
  return `${input}\n${script}`.split("\n").filter((line) => line.trim());
}

/**
 * For each piece, the line that is rarest among those with its title. That is the first line of the
 * input if nothing else has the title.
 */
export function distinguishingLines(pieces: SavedWork[]): string[] {
  const counts = new Map<string, number>();
  const described = pieces.map((piece) => {
    const [title, lines] = [titleOf(piece), [...new Set(linesOf(piece))]];
    for (const line of lines)
      counts.set(`${title}\n${line}`, (counts.get(`${title}\n${line}`) ?? 0) + 1);
    return { title, lines: lines.filter((line) => line.replace(/^[#\s]*/, "") !== title) };
  });
  return described.map(({ title, lines }) => {
    const count = (line: string) => counts.get(`${title}\n${line}`) ?? 0;
    const rarest = lines.reduce((a, b) => (count(b) < count(a) ? b : a), lines[0] ?? "");
    return rarest.trim().slice(0, MAX_LENGTH);
  });
}
