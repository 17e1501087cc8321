// Tracks which work this tab has open, and saves its edits. A tab writes only to entries that it
// created. The first edit of anything else, such as an example, a link or another tab's work, makes
// a copy.

import { DEFAULT_WORK, findGalleryItem } from "../gallery/catalogue";
import { dismiss, notify } from "../panels/notice";
import { fromFragment, toFragment } from "./link";
import * as store from "./store";
import type { Work } from "./work";

/**
 * Keys in session storage, which survives a reload: the id of the open work, and the ids that this
 * tab created.
 */
const OPEN = "walk-playground/open";
const OWNED = "walk-playground/owned";
const EXAMPLE_FRAGMENT = "#example=";

export class Workspace {
  private id: string | undefined;
  private readonly owned = new Set<string>();
  private isStorageFull = false;

  constructor(
    private readonly display: (work: Work, autoplay: boolean) => void,
    private readonly current: () => Work,
  ) {
    // The list is stored only while the page reloads. Otherwise a duplicated tab would inherit it.
    const restoreOwned = () =>
      store.attempt(() => {
        for (const id of sessionStorage.getItem(OWNED)?.split(" ") ?? []) this.owned.add(id);
        sessionStorage.removeItem(OWNED);
      });
    restoreOwned();
    addEventListener("pageshow", restoreOwned);
    addEventListener("pagehide", () =>
      store.attempt(() => sessionStorage.setItem(OWNED, [...this.owned].join(" "))),
    );
    addEventListener("beforeunload", (event) => {
      if (store.hasUnsaved()) event.preventDefault();
    });
    addEventListener("hashchange", () => void this.openFragment());
  }

  async start(): Promise<void> {
    if (await this.openFragment()) return;
    const last =
      store.load(store.attempt(() => sessionStorage.getItem(OPEN)) ?? "") ?? store.loadAll()[0];
    if (last) this.openSaved(last);
    else this.open(DEFAULT_WORK, undefined, true);
  }

  openGalleryItem(name: string): boolean {
    const item = findGalleryItem(name);
    if (!item) return false;
    setFragment(EXAMPLE_FRAGMENT + name);
    this.open(item.work, undefined, true);
    return true;
  }

  openSaved(savedWork: store.SavedWork): void {
    setFragment("");
    this.open(savedWork, savedWork.id, false);
  }

  /** Opens new work, such as a dropped script, and saves it at once. */
  openNew(work: Work): void {
    this.open(work, undefined, true);
    this.save();
  }

  /** Saves the open work. It is called after each edit. */
  save(): void {
    if (this.id === undefined || !this.owned.has(this.id)) {
      this.id = store.newId();
      this.owned.add(this.id);
      this.rememberOpenId();
    }
    setFragment("");
    const isSaved = store.save(this.id, this.current());
    if (!isSaved && !this.isStorageFull) {
      notify(
        "The browser's storage is full or switched off, so only this tab has all of this work. " +
          "Delete older work in the gallery, or keep a link from Share.",
      );
    }
    if (isSaved && this.isStorageFull) dismiss();
    this.isStorageFull = !isSaved;
  }

  /** Tries again to save work that did not fit, after the user has freed some storage. */
  retrySave(): void {
    if (this.isStorageFull && this.id !== undefined && store.load(this.id)) this.save();
  }

  async share(): Promise<void> {
    const link = new URL(await toFragment(this.current()), location.href).href;
    try {
      await navigator.clipboard.writeText(link);
      notify("The link is copied. It holds the script and the input.", { isBrief: true });
    } catch {
      notify("The browser would not copy the link. Here it is:", { copyable: link });
    }
  }

  /** Opens the example or the shared work in the URL fragment. Returns whether there was one. */
  private async openFragment(): Promise<boolean> {
    const { hash } = location;
    if (hash === "") return false;
    if (
      hash.startsWith(EXAMPLE_FRAGMENT) &&
      this.openGalleryItem(hash.slice(EXAMPLE_FRAGMENT.length))
    )
      return true;
    const work = await fromFragment(hash);
    if (typeof work === "string") notify(work);
    else this.open(work, undefined, true);
    return typeof work !== "string";
  }

  private open(work: Work, id: string | undefined, autoplay: boolean): void {
    if (this.id !== undefined && id === undefined && !this.isStorageFull) {
      notify("Your earlier work is kept in the gallery.", { isBrief: true });
    }
    this.id = id;
    this.isStorageFull = false;
    this.rememberOpenId();
    this.display(work, autoplay);
  }

  private rememberOpenId(): void {
    const { id } = this;
    if (id !== undefined) store.attempt(() => sessionStorage.setItem(OPEN, id));
  }
}

/**
 * Sets the URL fragment, which names an example or shared work only while that is open and
 * unedited.
 */
function setFragment(fragment: string): void {
  if (location.hash !== fragment)
    history.replaceState(null, "", location.pathname + location.search + fragment);
}
