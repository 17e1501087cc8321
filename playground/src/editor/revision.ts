// One version of an editor's document. A range in it can be mapped through all later edits.

import type { ChangeDesc, Text } from "@codemirror/state";
import type { PanePosition, PaneRange } from "../protocol";

export interface Range {
  from: number;
  to: number;
}

export class Revision {
  private next: { changes: ChangeDesc; revision: Revision } | undefined;

  constructor(readonly doc: Text) {}

  text(): string {
    return this.doc.toString();
  }

  edited(changes: ChangeDesc, doc: Text): Revision {
    this.next = { changes, revision: new Revision(doc) };
    return this.next.revision;
  }

  /**
   * Maps a range of this revision to `current`. Returns undefined if that does not descend from
   * this revision. Text that is inserted at its ends becomes part of it, unless `excludesEnds`.
   */
  mapRange({ from, to }: PaneRange, current: Revision, excludesEnds = false): Range | undefined {
    return this.mapOffsets({ from: this.offset(from), to: this.offset(to) }, current, excludesEnds);
  }

  /** Like `mapRange`, for offsets. */
  mapOffsets(range: Range, current: Revision, excludesEnds: boolean): Range | undefined {
    const side = excludesEnds ? 1 : -1;
    let isCurrent = this === current;
    for (let step = this.next; step && !isCurrent; step = step.revision.next) {
      range = {
        from: step.changes.mapPos(range.from, side),
        to: step.changes.mapPos(range.to, -side),
      };
      isCurrent = step.revision === current;
    }
    return isCurrent ? range : undefined;
  }

  /** Where the text of `place` starts in a `later` revision, unless all of it has been deleted. */
  mapStart(place: PaneRange, later: Revision): PanePosition | undefined {
    const range = this.mapRange(place, later, true);
    if (!range || range.from >= range.to) return undefined;
    const line = later.doc.lineAt(range.from);
    return { line: line.number, column: range.from - line.from };
  }

  private offset({ line, column }: PanePosition): number {
    const { from, to } = this.doc.line(Math.min(line, this.doc.lines));
    return Math.min(from + column, to);
  }
}
