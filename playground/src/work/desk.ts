// Which piece of work this tab has open, and where its edits go. A tab writes only to pieces that it
// has made. The first edit of anything else, be it an example, a link or another tab's, makes a copy.

import { FIRST_WORK, findExhibit } from "../gallery/catalogue";
import { dismiss, notify } from "../panels/notice";
import { fromFragment, toFragment } from "./link";
import * as store from "./store";
import type { Work } from "./work";

/** In session storage, which outlasts a reload: the piece that is open, and those that the tab has made. */
const OPEN = "walk-playground/open";
const OWNED = "walk-playground/owned";
const EXHIBIT = "#example=";

export class Desk {
  private id: string | undefined;
  private readonly owned = new Set<string>();
  private isStorageFull = false;

  constructor(
    private readonly present: (work: Work, plays: boolean) => void,
    private readonly current: () => Work,
  ) {
    // The list is there only between two pages, or a duplicate of the tab would get it too.
    const takeOwned = () =>
      store.attempt(() => {
        for (const id of sessionStorage.getItem(OWNED)?.split(" ") ?? []) this.owned.add(id);
        sessionStorage.removeItem(OWNED);
      });
    takeOwned();
    addEventListener("pageshow", takeOwned);
    addEventListener("pagehide", () =>
      store.attempt(() => sessionStorage.setItem(OWNED, [...this.owned].join(" "))),
    );
    addEventListener("beforeunload", (event) => {
      if (store.hasUnsaved()) event.preventDefault();
    });
    addEventListener("hashchange", () => void this.openAddress());
  }

  async start(): Promise<void> {
    if (await this.openAddress()) return;
    const last =
      store.load(store.attempt(() => sessionStorage.getItem(OPEN)) ?? "") ?? store.loadAll()[0];
    if (last) this.openKept(last);
    else this.open(FIRST_WORK, undefined, true);
  }

  openExhibit(name: string): boolean {
    const exhibit = findExhibit(name);
    if (!exhibit) return false;
    setFragment(EXHIBIT + name);
    this.open(exhibit.work, undefined, true);
    return true;
  }

  openKept(kept: store.Kept): void {
    setFragment("");
    this.open(kept, kept.id, false);
  }

  /** Such as a script that is dropped. It is kept at once. */
  openNew(work: Work): void {
    this.open(work, undefined, true);
    this.keep();
  }

  /** After each edit. */
  keep(): void {
    if (this.id === undefined || !this.owned.has(this.id)) {
      this.id = store.newId();
      this.owned.add(this.id);
      this.remember();
    }
    setFragment("");
    const isKept = store.save(this.id, this.current());
    if (!isKept && !this.isStorageFull) {
      notify(
        "The browser's storage is full or switched off, so only this tab has all of this work. " +
          "Delete older work in the gallery, or keep a link from Share.",
      );
    }
    if (isKept && this.isStorageFull) dismiss();
    this.isStorageFull = !isKept;
  }

  /** Storage may have room again. */
  retry(): void {
    if (this.isStorageFull && this.id !== undefined && store.load(this.id)) this.keep();
  }

  async share(): Promise<void> {
    const link = new URL(await toFragment(this.current()), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      notify("The link is copied. It holds the script and the input.", { isBrief: true });
    } catch {
      notify("The browser would not copy the link. Here it is:", { offered: link });
    }
  }

  /** Says whether the address named something to open. */
  private async openAddress(): Promise<boolean> {
    const { hash } = location;
    if (hash === "") return false;
    if (hash.startsWith(EXHIBIT) && this.openExhibit(hash.slice(EXHIBIT.length))) return true;
    const work = await fromFragment(hash);
    if (typeof work === "string") notify(work);
    else this.open(work, undefined, true);
    return typeof work !== "string";
  }

  private open(work: Work, id: string | undefined, plays: boolean): void {
    if (this.id !== undefined && id === undefined && !this.isStorageFull) {
      notify("Your earlier work is kept in the gallery.", { isBrief: true });
    }
    this.id = id;
    this.isStorageFull = false;
    this.remember();
    this.present(work, plays);
  }

  private remember(): void {
    const { id } = this;
    if (id !== undefined) store.attempt(() => sessionStorage.setItem(OPEN, id));
  }
}

/** The address names an example or a link only for as long as that is what is open. */
function setFragment(fragment: string): void {
  if (location.hash !== fragment)
    history.replaceState(null, "", location.pathname + location.search + fragment);
}
