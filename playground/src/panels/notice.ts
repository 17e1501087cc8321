// Shows a message from the page itself, as opposed to the script's output. A new message replaces
// the previous one.

import { find, make } from "../dom";
import type { SeekOutcome } from "../engine/navigator";

const BRIEF_MS = 4000;

interface NoticeOptions {
  /** The message disappears by itself. */
  isBrief?: boolean;
  /** The message is preformatted, like an error report. */
  isReport?: boolean;
  /** What to show under the message. They are about the work as it is now. */
  controls?: HTMLElement[];
}

let timer: ReturnType<typeof setTimeout> | undefined;
let hasControls = false;

export function dismiss(): void {
  clearTimeout(timer);
  hasControls = false;
  find("notice", HTMLElement).replaceChildren();
}

/** Removes a message whose controls an edit has outdated. */
export function dismissIfOutdated(): void {
  if (hasControls) dismiss();
}

export function notify(
  text: string,
  { isBrief, isReport, controls = [] }: NoticeOptions = {},
): void {
  dismiss();
  const notice = find("notice", HTMLElement);
  notice.append(make(isReport ? "pre" : "p", {}, text));
  if (isBrief) timer = setTimeout(dismiss, BRIEF_MS);
  else notice.append(make("button", { onclick: dismiss }, "Close"));
  notice.append(...controls);
  hasControls = controls.length > 0;
}

/** Says so if a search on the timeline found nothing, or had to start again from the other end. */
export function reportSearch(outcome: SeekOutcome, isForward: boolean, ifMissing: string): void {
  const wrapped = isForward
    ? "There is no later time, so this is the first."
    : "There is no earlier time, so this is the last.";
  if (outcome === "missing" || outcome === "wrapped")
    notify(outcome === "missing" ? ifMissing : wrapped, { isBrief: true });
}
