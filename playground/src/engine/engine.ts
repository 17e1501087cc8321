// The page's state machine. Each thing that the user does is a method of one of its parts, which
// changes the state and starts what the workers must do. The panels only display the state. Nothing
// here needs a browser.

import { Entries } from "./entries";
import { Navigator } from "./navigator";
import { Refiller } from "./refiller";
import { type RunSurface, Runner } from "./runner";
import { Scheduler } from "./scheduler";
import type { PageState, Source } from "./state";
import { type Listener, Store } from "./store";
import { type ViewSurface, Viewer } from "./viewer";
import type { Workers } from "./workers";

export class Engine<S extends Source> {
  readonly scheduler: Pick<Scheduler<S>, "enqueue" | "query" | "replay" | "settled">;
  readonly runner: Runner<S>;
  readonly navigator: Navigator<S>;
  readonly viewer: Viewer<S>;
  readonly entries: Entries<S>;

  private readonly store = new Store<S>();

  constructor(workers: Workers, surface: RunSurface<S> & ViewSurface) {
    const { store } = this;
    const scheduler = (this.scheduler = new Scheduler(store, workers));
    this.runner = new Runner(store, workers, scheduler, surface);
    new Refiller(store, scheduler);
    this.navigator = new Navigator(store, scheduler);
    this.viewer = new Viewer(store, workers, surface);
    this.entries = new Entries(store, workers, scheduler);
  }

  get state(): PageState<S> {
    return this.store.state;
  }

  subscribe(listener: Listener<S>): void {
    this.store.subscribe(listener);
  }
}
