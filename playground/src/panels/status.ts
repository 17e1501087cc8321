// Shows what the page is waiting for, and how far that has got.

import { find, setText } from "../dom";
import { type ActivityKind, contains, isCurrent, usableWindow } from "../engine/state";
import type { PageEngine, State } from "../page-engine";

/** The status appears only for work that takes longer than this. */
const SLOW_MS = 300;

const TEXTS: Record<ActivityKind, string> = {
  running: "Running…",
  entering: "Running…",
  recording: "Recording…",
  refilling: "Going to the moment…",
  searching: "Searching…",
  evaluating: "Evaluating…",
  animating: "Making the animation…",
};

/** The activity, unless it only refills the window ahead of need. */
function awaitedActivity(state: State): State["activity"] {
  const { activity, recording, moment } = state;
  const isAhead =
    activity?.kind === "refilling" && recording && contains(usableWindow(state, recording), moment);
  return isAhead ? undefined : activity;
}

/** Explains what the timeline lacks. */
function omission({ recording, activity }: State): string {
  if (recording?.extent === "preview") {
    const { start, end } = recording.summary.windowWithFrames;
    const what = start < end ? "an earlier time at which this line ran" : "only the final picture";
    return `${activity ? "Until the recording is ready, this" : "This"} is ${what}.`;
  }
  if (recording?.extent === "beginning")
    return "The recording was stopped, so the timeline has only the beginning of the run.";
  if (recording?.summary.outline.endsEarly)
    return "Recording this run exceeds the limits, so the timeline ends before the run did.";
  if (recording?.summary.outline.ending !== "tooLong") return "";
  const end = recording.summary.outline.scriptEnd.toLocaleString("en");
  return `Recording this run exceeds the limits. The timeline skips from moment ${end} to the end, which has no paths or variables.`;
}

export function showStatus(engine: PageEngine): void {
  const [status, bar] = [find("status", HTMLElement), find("progress", HTMLProgressElement)];
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isSlow = false;

  const render = () => {
    const activity = isSlow ? awaitedActivity(engine.state) : undefined;
    const text = activity ? TEXTS[activity.kind] : "";
    setText(status, text);
    bar.hidden = typeof activity?.progress !== "number";
    bar.value = activity?.progress ?? 0;
  };
  engine.subscribe((state) => {
    const activity = awaitedActivity(state);
    const { shown, recording, moment } = state;
    if (!activity) {
      clearTimeout(timer);
      [timer, isSlow] = [undefined, false];
    } else {
      timer ??= setTimeout(() => {
        isSlow = true;
        render();
      }, SLOW_MS);
    }
    render();
    document.body.dataset.activity = activity?.kind ?? "idle";

    const isOutside = recording !== undefined && !contains(recording.summary.window, moment);
    const isStale = !isCurrent(state) || shown?.recording.job !== recording?.job || isOutside;
    for (const id of ["picture", "moment"])
      find(id, HTMLElement).classList.toggle("stale", isStale);
    const [note, textContent] = [find("omission", HTMLElement), omission(state)];
    if (note.textContent !== textContent)
      Object.assign(note, { textContent, hidden: !textContent });
  });
}
