// Describes and outlines the cell under the pointer.

import { find } from "../dom";
import type { Runner } from "../engine/runner";
import type { Vec2 } from "../protocol";
import { coalesced } from "./coalesced";
import type { Viewport } from "./viewport";

export class CellTooltip {
  private at: Vec2 | undefined;
  private readonly update = coalesced(() => this.ask());

  constructor(
    private readonly viewport: Viewport,
    private readonly runner: Runner,
  ) {}

  point(at: Vec2 | undefined): void {
    this.at = at;
    this.update();
  }

  /** Updates the tooltip after the picture has changed under a stationary pointer. */
  refresh(): void {
    if (this.at) this.update();
  }

  private async ask(): Promise<void> {
    const pointer = this.at && this.viewport.pointerAt(this.at);
    const cell = pointer && (await this.runner.shown?.worker.ask("point", pointer));
    Object.assign(find("pointed", HTMLElement), { textContent: cell?.text, hidden: !cell });
    this.viewport.highlight(cell?.outline ?? []);
  }
}
