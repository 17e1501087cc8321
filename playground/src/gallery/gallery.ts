// The dialog with one's own work, the tutorial and the examples.

import { darkTheme, find, make, onClick } from "../dom";
import { Channel } from "../engine/channel";
import type { Desk } from "../work/desk";
import * as store from "../work/store";
import { EXAMPLES, TUTORIAL } from "./catalogue";
import type { Exhibit } from "./exhibit";

/** Thumbnails are drawn at this size, and shown smaller. */
const THUMBNAIL = { x: 420, y: 280 };
const TITLE_LENGTH = 80;

export class Gallery {
  private readonly dialog = find("gallery", HTMLDialogElement);
  private readonly thumbnails = new Map<Exhibit, HTMLCanvasElement>();
  private drawnInDark: boolean | undefined;

  constructor(private readonly desk: Desk) {
    find("tutorial-list", HTMLElement).append(...TUTORIAL.map((step) => this.card(step)));
    find("example-list", HTMLElement).append(...EXAMPLES.map((example) => this.card(example)));
    onClick("open-gallery", () => {
      this.listOwn();
      this.dialog.showModal();
      void this.drawThumbnails();
    });
    onClick("close-gallery", () => this.dialog.close());
    // A click on the backdrop has the dialog itself as its target.
    this.dialog.addEventListener("click", ({ target }) => {
      if (target === this.dialog) this.dialog.close();
    });
  }

  private card(exhibit: Exhibit): HTMLElement {
    const thumbnail = make("canvas", {
      width: THUMBNAIL.x,
      height: THUMBNAIL.y,
      ariaHidden: "true",
    });
    this.thumbnails.set(exhibit, thumbnail);
    const onclick = () => {
      this.dialog.close();
      this.desk.openExhibit(exhibit.name);
    };
    const words = [
      make("strong", {}, exhibit.title),
      " ",
      make("span", { className: "hint" }, exhibit.summary.replaceAll("`", "")),
    ];
    return make("li", {}, make("button", { onclick }, thumbnail, ...words));
  }

  private listOwn(): void {
    const rows = store.loadAll().map((kept) => this.row(kept));
    find("own-list", HTMLElement).replaceChildren(...rows);
    find("own", HTMLElement).hidden = rows.length === 0;
  }

  private row(kept: store.Kept): HTMLElement {
    const title = /[^#\s].*/.exec(kept.script)?.[0].slice(0, TITLE_LENGTH) ?? "An empty script";
    const when = new Date(kept.saved).toLocaleString(undefined, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const open = () => {
      this.dialog.close();
      this.desk.openKept(kept);
    };
    const remove = () => {
      if (!confirm(`Delete “${title}” for good?`)) return;
      store.remove(kept.id);
      this.desk.retry();
      this.listOwn();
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

  /** By running each exhibit, so none can be out of date. */
  private async drawThumbnails(): Promise<void> {
    const isDark = darkTheme.matches;
    if (this.drawnInDark === isDark) return;
    this.drawnInDark = isDark;
    const channel = new Channel();
    const window = { size: THUMBNAIL, camera: null, isDark, bearing: null, glide: 1 };
    for (const [{ work }, canvas] of this.thumbnails) {
      const summary = await channel.ask("record", { ...work, line: 1 });
      const end =
        summary &&
        (await channel.ask("moment", { moment: summary.moments - 1, window, density: 1 }));
      if (end) canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(end.picture.bitmap);
      canvas.classList.toggle("drawn", Boolean(end));
    }
    channel.close();
  }
}
