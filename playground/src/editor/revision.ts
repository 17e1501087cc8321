// One version of an editor's document. A range in it can be mapped through all later edits.

import type { ChangeDesc, Text } from "@codemirror/state";
import type { PanePosition, PaneRange } from "../protocol";

export interface Range {
  from: number;
  to: number;
}

export class Revision {
  private next: { changes: ChangeDesc; revision: Revision } | undefined;

  constructor(private readonly doc: Text) {}

  text(): string {
    return this.doc.toString();
  }

  edited(changes: ChangeDesc, doc: Text): Revision {
    this.next = { changes, revision: new Revision(doc) };
    return this.next.revision;
  }

  /**
   * Maps a range of this revision to `current`. Returns undefined if that does not descend from
   * this revision.
   */
  mapRange({ from, to }: PaneRange, current: Revision): Range | undefined {
    let range = { from: this.offset(from), to: this.offset(to) };
    let isCurrent = this === current;
    for (let step = this.next; step && !isCurrent; step = step.revision.next) {
      range = { from: step.changes.mapPos(range.from, -1), to: step.changes.mapPos(range.to, 1) };
      isCurrent = step.revision === current;
    }
    return isCurrent ? range : undefined;
  }

  private offset({ line, column }: PanePosition): number {
    const { from, to } = this.doc.line(Math.min(line, this.doc.lines));
    return Math.min(from + column, to);
  }
}
