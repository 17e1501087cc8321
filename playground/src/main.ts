// The entry point. It connects the parts of the page: an edit is saved and run, and the panels show
// the engine's state.

import { formatDocument } from "@codemirror/lsp-client";
import { onClick, reducedMotion } from "./dom";
import { acceptFiles } from "./editor/files";
import { Panes } from "./editor/panes";
import { Engine } from "./engine/engine";
import type { RunOptions } from "./engine/runner";
import { WorkerClient } from "./engine/worker-client";
import { Workers } from "./engine/workers";
import { Gallery } from "./gallery/gallery";
import type { PageEngine } from "./page-engine";
import { showCallStack } from "./panels/call-stack";
import { Console } from "./panels/console";
import { notify, reportSearch } from "./panels/notice";
import { Output } from "./panels/output";
import { Player } from "./panels/player";
import { bindSplitters } from "./panels/splitters";
import { showStatus } from "./panels/status";
import { showValues } from "./panels/values";
import { Picture } from "./picture/picture";
import { Workspace } from "./work/workspace";

/** Keystrokes that are closer together than this start only one run. */
const TYPING_MS = 30;

const workers = new Workers(
  (onCrash) => new WorkerClient(onCrash),
  (what, why) => {
    if (what === "run") output.end(`Walk crashed in this browser: ${why}`);
    else notify("The language server has stopped. Reload the page to restart it.");
  },
);
const panes = new Panes(workers, (line, isForward) => {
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
const workspace = new Workspace(
  ({ script, input }, autoplay) => {
    panes.script.open(script);
    panes.input.open(input);
    engine.runner.reset();
    picture.reset();
    repl.restart();
    output.clear();
    run({
      opening: autoplay && !reducedMotion.matches ? "play" : "end",
      choosesLine: location.hash.startsWith("#example"),
    });
  },
  () => ({ script: panes.script.revision.text(), input: panes.input.revision.text() }),
);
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
  workspace.save();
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
onClick("share", () => workspace.share());
onClick("format", () => formatDocument(panes.script.view));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) restart();
});
acceptFiles(workers, {
  script: (script) => workspace.openNew({ script, input: panes.input.revision.text() }),
  input: (text) => panes.input.replaceAll(text),
});
showStatus(engine);
showCallStack(engine);
showValues(engine);
bindSplitters();
new Player(engine);
new Gallery(workspace, workers);
void workspace.start();
