// The entry point. It connects the parts of the page: an edit is saved and run, and the run is
// displayed.

import { formatDocument } from "@codemirror/lsp-client";
import { find, onClick, reducedMotion } from "./dom";
import { acceptFiles } from "./editor/files";
import { Panes } from "./editor/panes";
import { type Activity, Runner } from "./engine/runner";
import { Gallery } from "./gallery/gallery";
import { Console } from "./panels/console";
import { inspect } from "./panels/inspector";
import { Output } from "./panels/output";
import { Player } from "./panels/player";
import { Picture } from "./picture/picture";
import { Workspace } from "./work/workspace";

/** Keystrokes that are closer together than this start only one run. */
const TYPING_MS = 30;
/** The status line appears only for a run that takes longer than this. */
const SLOW_MS = 400;
const STATUS: Record<Activity, string> = { running: "Running…", recording: "Recording…", idle: "" };

const panes = new Panes();
const output = new Output();
const player = new Player();
let typing: ReturnType<typeof setTimeout> | undefined;
let slow: ReturnType<typeof setTimeout> | undefined;
let autoplayNext = false;
let requestedLine = 1;

const runner = new Runner({
  onRunStart(source) {
    output.begin((place) => panes.goTo(place, source));
  },
  onOutput: (items) => output.append(items),
  onRunEnd: (remark) => output.end(remark),
  onCrash: (why) => output.end(`Walk crashed in this browser: ${why}`),
  onRecorded(recording) {
    if (!recording.job.entries?.length) repl.clear();
    repl.setWorld(recording.summary.world);
    player.load(recording.summary, autoplayNext && !reducedMotion.matches);
    autoplayNext = false;
  },
  onActivity(activity) {
    const status = find("status", HTMLElement);
    document.body.dataset.activity = activity;
    clearTimeout(slow);
    const showStatus = () => (status.textContent = STATUS[activity]);
    if (status.textContent) showStatus();
    else slow = setTimeout(showStatus, SLOW_MS);
  },
});
const repl = new Console(runner, panes);
const picture = new Picture(runner, panes);
const workspace = new Workspace(
  ({ script, input }, autoplay) => {
    panes.script.open(script);
    panes.input.open(input);
    picture.reset();
    run();
    autoplayNext = autoplay;
  },
  () => ({ script: panes.script.revision.text(), input: panes.input.revision.text() }),
);

function run(needsAnswer = true): void {
  clearTimeout(typing);
  typing = undefined;
  player.pause();
  picture.viewport.dim(true);
  requestedLine = panes.input.line().number;
  runner.run(panes.source(), needsAnswer);
}

panes.script.onEdit = panes.input.onEdit = () => {
  workspace.save();
  autoplayNext = false;
  picture.viewport.dim(true);
  clearTimeout(typing);
  typing = setTimeout(run, TYPING_MS);
};
panes.input.onMove = () => {
  const isWorldFile = Boolean(runner.shown?.summary.choices);
  if (isWorldFile && typing === undefined && panes.input.line().number !== requestedLine)
    run(false);
};
picture.onEdit = () => run();
player.onMove = () => {
  if (runner.shown) picture.viewport.show({ recording: runner.shown, moment: player.moment });
};
picture.onFrame = (moment, { recording, moment: number }) => {
  const { source } = recording;
  const isOfThisLine = !recording.summary.choices || source.line === requestedLine;
  picture.viewport.dim(!panes.isCurrent(source) || !isOfThisLine);
  panes.highlight(moment, source);
  player.describe(number, moment.action);
  inspect(moment);
};

onClick("run", () => run());
onClick("stop", () => {
  if (typing !== undefined) run();
  autoplayNext = false;
  player.pause();
  runner.stop();
});
onClick("share", () => workspace.share());
onClick("format", () => formatDocument(panes.script.view));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) run();
});
acceptFiles({
  script: (script) => workspace.openNew({ script, input: panes.input.revision.text() }),
  input: (text) => panes.input.replaceAll(text),
});
new Gallery(workspace);
void workspace.start();
