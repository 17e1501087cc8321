// The gallery dialog, which lists the user's saved work, the tutorial and the examples.

import { darkTheme, find, make, onClick } from "../dom";
import type { Ask, Workers } from "../engine/workers";
import type { Workspace } from "../work/workspace";
import * as store from "../work/store";
import { EXAMPLES, TUTORIAL } from "./catalogue";
import type { GalleryItem } from "./item";

/** Thumbnails are drawn at this size, and shown smaller. */
const THUMBNAIL = { x: 420, y: 280 };
const TITLE_LENGTH = 80;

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
      this.listSavedWork();
      this.dialog.showModal();
      if (this.drawnInDark !== darkTheme.matches)
        void workers.withOwnWorker((ask) => this.drawThumbnails(ask));
    });
    onClick("close-gallery", () => this.dialog.close());
    // A click on the backdrop has the dialog itself as its target.
    this.dialog.addEventListener("click", ({ target }) => {
      if (target === this.dialog) this.dialog.close();
    });
  }

  private card(item: GalleryItem): HTMLElement {
    const thumbnail = make("canvas", {
      width: THUMBNAIL.x,
      height: THUMBNAIL.y,
      ariaHidden: "true",
    });
    this.thumbnails.set(item, thumbnail);
    const onclick = () => {
      this.dialog.close();
      this.workspace.openGalleryItem(item.name);
    };
    const words = [
      make("strong", {}, item.title),
      " ",
      make("span", { className: "hint" }, item.summary.replaceAll("`", "")),
    ];
    return make("li", {}, make("button", { onclick }, thumbnail, ...words));
  }

  private listSavedWork(): void {
    const rows = store.loadAll().map((savedWork) => this.row(savedWork));
    find("own-list", HTMLElement).replaceChildren(...rows);
    find("own", HTMLElement).hidden = rows.length === 0;
  }

  private row(savedWork: store.SavedWork): HTMLElement {
    const title =
      /[^#\s].*/.exec(savedWork.script)?.[0].slice(0, TITLE_LENGTH) ?? "An empty script";
    const when = new Date(savedWork.saved).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const open = () => {
      this.dialog.close();
      this.workspace.openSaved(savedWork);
    };
    const remove = () => {
      if (!confirm(`Delete “${title}” permanently?`)) return;
      store.remove(savedWork.id);
      this.workspace.retrySave();
      this.listSavedWork();
      find("close-gallery", HTMLElement).focus();
    };
    return make(
      "li",
      {},
      make(
        "button",
        { onclick: open },
        make("strong", {}, title),
        " ",
        make("span", { className: "hint" }, when),
      ),
      make(
        "button",
        { className: "quiet", ariaLabel: `Delete ${title}`, onclick: remove },
        "Delete",
      ),
    );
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
