// The type of an example or a tutorial step in the gallery.

import type { Work } from "../work/work";

export interface GalleryItem {
  /** Identifies the item in the URL fragment. */
  name: string;
  title: string;
  summary: string;
  work: Work;
}
