// The engine's types, for the sources that the page's editors provide.

import type { SourceSnapshot } from "./editor/panes";
import type { Engine } from "./engine/engine";
import type { PageState } from "./engine/state";

export type PageEngine = Engine<SourceSnapshot>;
export type State = PageState<SourceSnapshot>;
export type Shown = NonNullable<State["shown"]>;
