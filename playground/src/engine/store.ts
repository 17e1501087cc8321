// Holds the page's state, and tells its listeners about each change.

import { type PageState, type Source, initialState } from "./state";

export type Listener<S extends Source> = (state: PageState<S>, before: PageState<S>) => void;

export class Store<S extends Source> {
  state = initialState<S>();

  private readonly listeners: Listener<S>[] = [];
  private readonly waiting: (() => void)[] = [];
  private published = this.state;
  private isPublishing = false;

  /** A listener may change the state. All listeners still see the changes in the same order. */
  subscribe(listener: Listener<S>): void {
    this.listeners.push(listener);
  }

  update(changes: Partial<PageState<S>>): void {
    this.state = { ...this.state, ...changes };
    if (this.isPublishing) return;
    this.isPublishing = true;
    try {
      while (this.published !== this.state) {
        const [state, before] = [this.state, this.published];
        this.published = state;
        for (const listener of this.listeners) listener(state, before);
      }
    } finally {
      this.isPublishing = false;
    }
    for (const resolve of this.waiting.splice(0)) resolve();
  }

  /** Waits until `isReady` is true. It is tested after each change. */
  async until(isReady: (state: PageState<S>) => boolean): Promise<void> {
    while (!isReady(this.state)) await new Promise<void>((resolve) => this.waiting.push(resolve));
  }
}
