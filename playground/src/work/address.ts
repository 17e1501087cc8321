// What the fragment of the page's URL names: an item of the gallery, a blank script or shared work.

import { findGalleryItem } from "../gallery/catalogue";
import type { GalleryItem } from "../gallery/item";
import { EMBED_SUFFIX, EXAMPLE_FRAGMENT, fromFragment } from "./link";
import type { Work } from "./work";

/** Work to open, and where it comes from. */
export interface Piece {
  work: Work;
  /** The fragment that names it while it is unedited. */
  fragment?: string;
  /** Its id, if it is stored. */
  id?: string;
  /** The item that it is, or that it was copied from. */
  item?: GalleryItem;
}

export const BLANK: Piece = { work: { script: "", input: "" }, fragment: "#new" };

export const isEmbedded = location.hash.endsWith(EMBED_SUFFIX);

export function pieceOf(item: GalleryItem): Piece {
  return { work: item.work, fragment: EXAMPLE_FRAGMENT + item.name, item };
}

/** Returns the piece that the URL names, or an error message. */
export async function pieceInUrl(): Promise<Piece | string> {
  // The page is set up as one or the other when it loads.
  if (location.hash.endsWith(EMBED_SUFFIX) !== isEmbedded) {
    location.reload();
    return new Promise(() => undefined);
  }
  const fragment = isEmbedded ? location.hash.slice(0, -EMBED_SUFFIX.length) : location.hash;
  if (fragment === BLANK.fragment) return BLANK;
  const item = findGalleryItem(fragment.replace(EXAMPLE_FRAGMENT, ""));
  if (item) return pieceOf(item);
  const work = await fromFragment(fragment);
  return typeof work === "string" ? work : { work, fragment };
}

/** The URL of the page with this fragment. */
export function urlWith(fragment: string): string {
  return location.origin + location.pathname + location.search + fragment;
}
