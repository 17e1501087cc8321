import type { Work } from "../work/work";

export interface GalleryItem {
  /** In the address. */
  name: string;
  title: string;
  summary: string;
  work: Work;
}
