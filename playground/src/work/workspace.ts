// Tracks which piece this tab has open, saves its edits, and gives each piece an entry in the
// browser's history. The first edit of an example or a link makes a stored copy. So does that of a
// stored piece that another tab has open or has changed.

import { DEFAULT_WORK, findGalleryItem } from "../gallery/catalogue";
import type { GalleryItem } from "../gallery/item";
import { dismiss, notify } from "../panels/notice";
import { type Piece, pieceInUrl, pieceOf, urlWith } from "./address";
import { PieceLock } from "./lock";
import * as store from "./store";
import { titleOf } from "./titles";
import { type Work, isSameWork } from "./work";

/** The state of an entry in the history, which survives a reload. */
interface Visit {
  id: string | undefined;
  itemName: string | undefined;
}

export interface WorkspaceSurface {
  display(piece: Piece): void;
  current(): Work;
  showTitle(title: string): void;
}

export class Workspace {
  /** Its work is what this tab last opened or saved. */
  private piece: Piece = { work: DEFAULT_WORK };
  private lock: PieceLock | undefined;
  private isStorageFull = false;

  constructor(private readonly surface: WorkspaceSurface) {
    addEventListener("beforeunload", (event) => {
      if (store.hasUnsaved()) event.preventDefault();
    });
    addEventListener("popstate", () => void this.openFromHistory(false));
  }

  get openId(): string | undefined {
    return this.piece.id;
  }

  get title(): string {
    const { id, item } = this.piece;
    const stored = id === undefined ? undefined : store.load(id);
    return stored ? titleOf(stored) : (item?.title ?? "");
  }

  start(): Promise<void> {
    return this.openFromHistory(true);
  }

  /** Opens a piece as a new entry in the history. */
  open(piece: Piece): void {
    const isOpen = piece.id === this.piece.id && piece.fragment === this.piece.fragment;
    this.show(piece, isOpen && Boolean(piece.id ?? piece.fragment) ? "replaceState" : "pushState");
  }

  openItem(item: GalleryItem): void {
    this.open(pieceOf(item));
  }

  /** Opens new work, such as a dropped script, and saves it at once. */
  openNew(work: Work, name: string): void {
    this.open({ work });
    this.save(name);
  }

  /** Saves the open work. It is called after each edit. */
  save(newName = this.piece.item?.title): void {
    const [work, before] = [this.surface.current(), this.piece];
    const stored = before.id === undefined ? undefined : store.load(before.id);
    const ownId = this.lock?.isHeld && (!stored || isSameWork(stored, before.work)) && before.id;
    const id = ownId || store.newId();
    const name = stored ? stored.name : newName;
    const isSaved = store.save(id, work, name);
    this.piece = { work, id, item: before.item };
    if (!ownId) {
      this.lock?.release();
      this.lock = new PieceLock(id, true);
      this.record("replaceState");
    }
    this.surface.showTitle(titleOf({ ...work, name }));
    if (!isSaved && !this.isStorageFull) {
      notify(
        "The browser's storage is full or switched off, so only this tab has all of this work. " +
          "Delete older work in the gallery, or download this under Share.",
      );
    }
    if (isSaved && this.isStorageFull) dismiss();
    this.isStorageFull = !isSaved;
  }

  rename(id: string, name: string): void {
    store.rename(id, name);
    this.surface.showTitle(this.title);
  }

  /** The open piece stays in the editors, and another edit stores it again. */
  remove(id: string): void {
    store.remove(id);
    if (id === this.piece.id) {
      this.piece = { work: this.piece.work };
      this.record("replaceState");
    } else if (this.isStorageFull) {
      this.save();
    }
    this.surface.showTitle(this.title);
  }

  /** Opens what the current entry of the history names. A new visit opens the latest work. */
  private async openFromHistory(isFirst: boolean): Promise<void> {
    const { hash } = location;
    const { id, itemName = "" } = (history.state ?? {}) as Partial<Visit>;
    const linked = hash ? await pieceInUrl() : undefined;
    if (hash !== location.hash) return;
    if (typeof linked === "object") {
      this.show(linked, "replaceState");
      return;
    }
    const visited = id === undefined ? undefined : store.load(id);
    const stored = visited ?? (isFirst ? store.loadAll()[0] : undefined);
    const item = visited && findGalleryItem(itemName);
    // After a damaged link, whatever is open stays open.
    if (linked && !isFirst) this.record("replaceState");
    else this.show({ work: stored ?? DEFAULT_WORK, id: stored?.id, item }, "replaceState");
    if (linked) notify(linked);
    else if (id !== undefined && !visited) notify("That work has been deleted.", { isBrief: true });
  }

  private show(piece: Piece, method: "pushState" | "replaceState"): void {
    const earlier = this.piece.id;
    const isKept = earlier !== undefined && !this.isStorageFull && store.load(earlier);
    dismiss();
    if (isKept && piece.id === undefined)
      notify("Your earlier work is kept in the gallery.", { isBrief: true });
    this.piece = piece;
    this.isStorageFull = false;
    this.lock?.release();
    this.lock = piece.id === undefined ? undefined : new PieceLock(piece.id, false);
    this.record(method);
    this.surface.display(piece);
    this.surface.showTitle(this.title);
  }

  private record(method: "pushState" | "replaceState"): void {
    const { id, item, fragment = "" } = this.piece;
    const visit: Visit = { id, itemName: item?.name };
    history[method](visit, "", urlWith(fragment));
  }
}
