// The gallery dialog, which lists the user's saved work, the tutorial and the examples.

import { darkTheme, find, make, onClick } from "../dom";
import type { Ask, Workers } from "../engine/workers";
import { type Piece, pieceOf } from "../work/address";
import type { Workspace } from "../work/workspace";
import { EXAMPLES, TUTORIAL } from "./catalogue";
import type { GalleryItem } from "./item";
import { listOwnWork } from "./own-work";

/** Thumbnails are drawn at this size, and shown smaller. */
const THUMBNAIL = { x: 420, y: 280 };
/** The usual longest time between the clicks of a double click. */
const DOUBLE_CLICK_MS = 500;

/** Covers the place of a click for a moment, so that a second one does not hit what was under it. */
function absorbSecondClick({ clientX, clientY, detail }: MouseEvent): void {
  if (detail === 0) return;
  const cover = make("div", { className: "click-cover" });
  Object.assign(cover.style, { left: `${clientX}px`, top: `${clientY}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), DOUBLE_CLICK_MS);
}

export class Gallery {
  private readonly dialog = find("gallery", HTMLDialogElement);
  private readonly thumbnails = new Map<GalleryItem, HTMLCanvasElement>();
  private drawnInDark: boolean | undefined;

  constructor(
    private readonly workspace: Workspace,
    workers: Workers,
  ) {
    find("tutorial-list", HTMLElement).append(...TUTORIAL.map((step) => this.card(step)));
    find("example-list", HTMLElement).append(...EXAMPLES.map((example) => this.card(example)));
    onClick("open-gallery", () => {
      listOwnWork(workspace, (piece) => this.open(piece));
      this.dialog.showModal();
      if (this.drawnInDark !== darkTheme.matches)
        void workers.withOwnWorker((ask) => this.drawThumbnails(ask));
    });
    onClick("close-gallery", () => this.dialog.close());
    // A click on the backdrop has the dialog itself as its target.
    this.dialog.addEventListener("click", (event) => {
      if (event.target === this.dialog && event.detail < 2) this.dialog.close();
      if (!this.dialog.open) absorbSecondClick(event);
    });
  }

  private open(piece: Piece): void {
    this.dialog.close();
    this.workspace.open(piece);
  }

  private card(item: GalleryItem): HTMLElement {
    const thumbnail = make("canvas", {
      width: THUMBNAIL.x,
      height: THUMBNAIL.y,
      ariaHidden: "true",
    });
    this.thumbnails.set(item, thumbnail);
    const onclick = () => this.open(pieceOf(item));
    const words = [
      make("strong", {}, item.title),
      " ",
      make("span", { className: "hint" }, item.summary.replaceAll("`", "")),
    ];
    return make("li", {}, make("button", { onclick }, thumbnail, ...words));
  }

  /** Draws each thumbnail by running its script, so that none can be out of date. */
  private async drawThumbnails(ask: Ask): Promise<void> {
    const isDark = (this.drawnInDark = darkTheme.matches);
    const viewport = {
      size: THUMBNAIL,
      camera: null,
      walker: null,
      isDark,
      bearing: null,
      glide: 1,
    };
    const request = {
      viewport,
      depth: null,
      unfolded: [],
      marked: null,
      selected: null,
      knownVersion: null,
    };
    for (const [{ work }, canvas] of this.thumbnails) {
      const summary = await ask("survey", {
        job: { ...work, line: 1, entries: [] },
        end: null,
        isFromStart: false,
      });
      const moment = (summary?.outline.moments ?? 0) - 1;
      const end = summary && (await ask("view", { request: { ...request, moment }, density: 1 }));
      const bitmap = end?.map?.picture.bitmap;
      if (bitmap) canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
      canvas.classList.toggle("drawn", Boolean(bitmap));
    }
  }
}
