import type { Work } from "../work/work";

export interface Exhibit {
  /** In the address. */
  name: string;
  title: string;
  summary: string;
  work: Work;
}
