// The ways to take work out of the page: a link, a frame for another page, and files.

import { download, make } from "../dom";
import { notify } from "../panels/notice";
import { urlWith } from "./address";
import { EMBED_SUFFIX, MAX_LINK_LENGTH, toFragment } from "./link";
import type { Work } from "./work";

const MAX_FILE_NAME_LENGTH = 40;

/** Returns undefined if the link would be too long for a browser to open. */
export async function linkTo(work: Work): Promise<string | undefined> {
  const link = urlWith(await toFragment(work));
  return link.length <= MAX_LINK_LENGTH ? link : undefined;
}

function copyableField(label: string, value: string): HTMLElement {
  const field = make("input", { value, readOnly: true, onfocus: () => field.select() });
  return make("label", {}, label, field);
}

function downloads({ script, input }: Work, title: string): HTMLElement {
  const words = title.slice(0, MAX_FILE_NAME_LENGTH).match(/[\p{L}\p{N}]+/gu) ?? ["script"];
  const button = (what: string, extension: string, text: string) =>
    make(
      "button",
      { onclick: () => download(words.join("-") + extension, text) },
      `Download the ${what}`,
    );
  const buttons = [button("script", ".walk", script), input && button("input", ".txt", input)];
  return make("div", {}, ...buttons);
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export async function share(work: Work, title: string): Promise<void> {
  const [link, files] = [await linkTo(work), downloads(work, title)];
  if (!link) {
    notify("This work is too large for a link. Download it instead.", { controls: [files] });
    return;
  }
  const frame = make("iframe", { title: "Walk", width: "600", height: "420", loading: "lazy" });
  frame.setAttribute("src", link + EMBED_SUFFIX);
  // Both forms mean the same in HTML, and the plain one also works when only the URL is copied.
  const html = frame.outerHTML.replace("&amp;embed", EMBED_SUFFIX);
  const message = (await copy(link))
    ? "The link is copied. It holds the script and the input."
    : "The browser would not copy the link, so copy it from here.";
  notify(message, { controls: [copyableField("Link", link), copyableField("Embed", html), files] });
}
