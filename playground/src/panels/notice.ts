// A message from the page itself. There is one at a time.

import { find, make } from "../dom";

const BRIEF_MS = 4000;

interface NoticeOptions {
  /** It is good news, and goes by itself. */
  isBrief?: boolean;
  /** It is laid out in columns. */
  isReport?: boolean;
  /** A text for the reader to copy. */
  copyable?: string;
}

let timer: ReturnType<typeof setTimeout> | undefined;

export function dismiss(): void {
  clearTimeout(timer);
  find("notice", HTMLElement).replaceChildren();
}

export function notify(text: string, { isBrief, isReport, copyable }: NoticeOptions = {}): void {
  dismiss();
  const notice = find("notice", HTMLElement);
  notice.append(make(isReport ? "pre" : "p", {}, text));
  if (copyable !== undefined) {
    const field = make("input", { value: copyable, readOnly: true, ariaLabel: "Link" });
    notice.append(field);
    field.select();
  }
  if (isBrief) timer = setTimeout(dismiss, BRIEF_MS);
  else notice.append(make("button", { onclick: dismiss }, "Close"));
}
