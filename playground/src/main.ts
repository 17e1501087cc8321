// The entry point. It connects the parts of the page: an edit is saved and run, and the panels show
// the engine's state.

import { formatDocument } from "@codemirror/lsp-client";
import { find, onClick, reducedMotion, setText } from "./dom";
import { acceptFiles } from "./editor/files";
import { Panes } from "./editor/panes";
import { offerStarters } from "./editor/starters";
import { Engine } from "./engine/engine";
import type { RunOptions } from "./engine/runner";
import { WorkerClient } from "./engine/worker-client";
import { Workers } from "./engine/workers";
import { Gallery } from "./gallery/gallery";
import { Tutorial } from "./gallery/tutorial";
import type { PageEngine } from "./page-engine";
import { showCallStack } from "./panels/call-stack";
import { Console } from "./panels/console";
import { dismissIfOutdated, notify, reportSearch } from "./panels/notice";
import { Output } from "./panels/output";
import { Player } from "./panels/player";
import { bindSplitters } from "./panels/splitters";
import { showStatus } from "./panels/status";
import { showValues } from "./panels/values";
import { Picture } from "./picture/picture";
import { BLANK, isEmbedded } from "./work/address";
import { EmbeddedWork } from "./work/embedded";
import { share } from "./work/share";
import { Workspace, type WorkspaceSurface } from "./work/workspace";

/** Keystrokes that are closer together than this start only one run. */
const TYPING_MS = 30;

document.body.classList.toggle("embedded", isEmbedded);
const workers = new Workers(
  (onCrash) => new WorkerClient(onCrash),
  (what, why) => {
    if (what === "run") output.end(`Walk crashed in this browser: ${why}`);
    else notify("The language server has stopped. Reload the page to restart it.");
  },
);
const panes = new Panes(isEmbedded ? undefined : workers, (line, isForward) => {
  void engine.navigator
    .search({ kind: "line", line }, isForward)
    .then((outcome) => reportSearch(outcome, isForward, `No statement on line ${line} runs.`));
});
const output: Output = new Output(panes, (line) => engine.navigator.goToOutput(line));
const engine: PageEngine = new Engine(workers, {
  output,
  mapPosition: (place, from, to) => from[place.pane].mapStart(place, to[place.pane]),
  chooseLine: (line) => panes.input.moveCursorTo(line),
  viewport: () => picture.viewport.request(),
});
const repl = new Console(engine, panes);
const picture: Picture = new Picture(engine, panes, repl, (opening) => run({ opening }));
const updateStarters = offerStarters(panes);
const surface: WorkspaceSurface = {
  display({ work, id, item }) {
    panes.script.open(work.script);
    panes.input.open(work.input);
    engine.runner.reset();
    picture.reset();
    repl.restart();
    output.clear();
    updateStarters();
    tutorial?.show(item?.name);
    const isOwn = id !== undefined;
    run({ opening: isOwn || reducedMotion.matches ? "end" : "play", choosesLine: item && !isOwn });
  },
  current: () => ({ script: panes.script.revision.text(), input: panes.input.revision.text() }),
  showTitle(title) {
    setText(find("title", HTMLElement), title);
    document.title = title ? `${title} - Walk playground` : "Walk playground";
  },
};
const workspace = isEmbedded ? new EmbeddedWork(surface) : new Workspace(surface);
const tutorial = workspace instanceof Workspace ? new Tutorial(workspace) : undefined;
let typing: ReturnType<typeof setTimeout> | undefined;

function run(options?: RunOptions): void {
  clearTimeout(typing);
  engine.runner.run(panes.source(), options);
}

function restart(): void {
  repl.restart();
  run({ opening: "end" });
}

panes.script.onEdit = panes.input.onEdit = () => {
  dismissIfOutdated();
  workspace.save();
  updateStarters();
  engine.runner.edit();
  clearTimeout(typing);
  typing = setTimeout(run, TYPING_MS);
};
panes.input.onMove = () => {
  const { source, recording } = engine.state;
  if (source && recording?.summary.choices && panes.input.line().number !== source.line)
    run({ needsAnswer: false, opening: "end" });
};
engine.subscribe(({ shown, stoppedAt, isPlaying, opening }, before) => {
  if (stoppedAt && stoppedAt !== before.stoppedAt)
    panes.highlight({ statement: stoppedAt.place, command: null }, stoppedAt.source);
  else if (shown && shown !== before.shown) {
    // A new recording comes from typing, which must not scroll the editor.
    const isStep = !isPlaying && shown.recording.job === before.shown?.recording.job && !opening;
    panes.highlight(shown.view.inspection, shown.recording.source, isStep);
  }
});

onClick("run", restart);
onClick("stop", () => {
  if (!engine.state.source) run();
  engine.runner.stop();
});
onClick("format", () => formatDocument(panes.script.view));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) restart();
});
showStatus(engine);
showCallStack(engine);
showValues(engine);
bindSplitters();
new Player(engine);
if (workspace instanceof Workspace) {
  onClick("share", () => share(surface.current(), workspace.title));
  onClick("new", () => {
    workspace.open(BLANK);
    panes.script.view.focus();
  });
  acceptFiles(workers, {
    script: (script, name, input = panes.input.revision.text()) =>
      workspace.openNew({ script, input }, name),
    input: (text) => panes.input.replaceAll(text),
  });
  new Gallery(workspace, workers);
}
void workspace.start();
