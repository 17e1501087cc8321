// The page inside another one. It opens only what its URL names, and stores nothing.

import { find } from "../dom";
import { dismiss, notify } from "../panels/notice";
import { pieceInUrl, urlWith } from "./address";
import { linkTo } from "./share";
import type { WorkspaceSurface } from "./workspace";

export class EmbeddedWork {
  private readonly link = find("whole-playground", HTMLAnchorElement);

  constructor(private readonly surface: WorkspaceSurface) {
    addEventListener("hashchange", () => void this.start());
  }

  async start(): Promise<void> {
    const piece = await pieceInUrl();
    dismiss();
    if (typeof piece === "string") {
      notify(piece);
      return;
    }
    this.link.href = urlWith(piece.fragment ?? "");
    this.surface.display(piece);
  }

  /** Makes the link to the whole playground carry the edits. */
  save(): void {
    const work = this.surface.current();
    void linkTo(work).then((link) => {
      if (link && work.input === this.surface.current().input) this.link.href = link;
    });
  }
}
