// Joins the parts of the page: an edit is kept and run, and a run is shown.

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
import { Desk } from "./work/desk";

/** Keys that come quicker than this start one run. */
const TYPING_MS = 30;
/** A shorter run is not worth a word. */
const SLOW_MS = 400;
const STATUS: Record<Activity, string> = { running: "Running…", recording: "Recording…", idle: "" };

const panes = new Panes();
const output = new Output();
const player = new Player();
let typing: ReturnType<typeof setTimeout> | undefined;
let slow: ReturnType<typeof setTimeout> | undefined;
let playsNext = false;
let lineAsked = 1;

const runner = new Runner({
  answerBegins(source) {
    output.begin((place) => panes.goTo(place, source));
  },
  hear: (said) => output.hear(said),
  answerEnds: (remark) => output.end(remark),
  crashed: (why) => output.end(`Walk has broken down in this browser: ${why}`),
  recorded(recording) {
    if (!recording.job.entries?.length) repl.clear();
    repl.setWorld(recording.summary.world);
    player.load(recording.summary, playsNext && !reducedMotion.matches);
    playsNext = false;
  },
  activity(activity) {
    const status = find("status", HTMLElement);
    document.body.dataset.activity = activity;
    clearTimeout(slow);
    const say = () => (status.textContent = STATUS[activity]);
    if (status.textContent) say();
    else slow = setTimeout(say, SLOW_MS);
  },
});
const repl = new Console(runner, panes);
const picture = new Picture(runner, panes);
const desk = new Desk(
  ({ script, input }, plays) => {
    panes.script.open(script);
    panes.input.open(input);
    picture.reset();
    run();
    playsNext = plays;
  },
  () => ({ script: panes.script.revision.text(), input: panes.input.revision.text() }),
);

function run(needsAnswer = true): void {
  clearTimeout(typing);
  typing = undefined;
  player.pause();
  picture.viewport.dim(true);
  lineAsked = panes.input.line().number;
  runner.run(panes.source(), needsAnswer);
}

panes.script.onEdit = panes.input.onEdit = () => {
  desk.keep();
  playsNext = false;
  picture.viewport.dim(true);
  clearTimeout(typing);
  typing = setTimeout(run, TYPING_MS);
};
panes.input.onMove = () => {
  const isWorldFile = Boolean(runner.shown?.summary.choices);
  if (isWorldFile && typing === undefined && panes.input.line().number !== lineAsked) run(false);
};
picture.onEdit = () => run();
player.onMove = () => {
  if (runner.shown) picture.viewport.show({ recording: runner.shown, moment: player.moment });
};
picture.onFrame = (moment, { recording, moment: number }) => {
  const { source } = recording;
  const isOfThisLine = !recording.summary.choices || source.line === lineAsked;
  picture.viewport.dim(!panes.isCurrent(source) || !isOfThisLine);
  panes.light(moment, source);
  player.describe(number, moment.action);
  inspect(moment);
};

onClick("run", () => run());
onClick("stop", () => {
  if (typing !== undefined) run();
  playsNext = false;
  player.pause();
  runner.stop();
});
onClick("share", () => desk.share());
onClick("format", () => formatDocument(panes.script.view));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) run();
});
acceptFiles({
  script: (script) => desk.openNew({ script, input: panes.input.revision.text() }),
  input: (text) => panes.input.replaceAll(text),
});
new Gallery(desk);
void desk.start();
