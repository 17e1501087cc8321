// The types of an example and of a tutorial step in the gallery.

import type { Work } from "../work/work";

export interface GalleryItem {
  /** Identifies the item in the URL fragment. */
  name: string;
  title: string;
  summary: string;
  work: Work;
}

export interface TutorialStep extends GalleryItem {
  /** The explanation, which is converted from the manual when the site is built. */
  html: string;
}
