// Extracts the tutorial's steps from docs/tutorial.md. A step is the first `walk` command under a
// numbered heading, with the files that the page has shown so far.

import type { Work } from "../work/work";
import type { GalleryItem } from "./item";

/** The world that `walk` uses for routes when it is given no script. */
const NO_SCRIPT = "world warped\n";
const COMMENT_WIDTH = /\S.{0,58}(?=\s|$)/g;

type Files = Map<string, string>;

function workOfCommand(command: string, files: Files): Work | undefined {
  const [, old, replacement = "", from = "", to = ""] =
    /^sed 's\/(.*)\/(.*)\/' (\S+) > (\S+)$/.exec(command) ?? [];
  if (old) files.set(to, files.get(from)?.replace(old, replacement) ?? "");

  const call = /^(?:echo (.*) \| |printf '(.*)' \| )?walk\b(.*)$/.exec(command);
  if (!call) return undefined;
  const [, echoed, printed, rest = ""] = call;
  const named = (pattern: RegExp) => files.get(pattern.exec(rest)?.[1] ?? "");
  return {
    script: named(/(\S+\.walk)/) ?? NO_SCRIPT,
    input: echoed ?? printed?.replaceAll("\\n", "\n") ?? named(/< (\S+)/) ?? "",
  };
}

/** Returns the first paragraph as plain text, without any instruction to save a file. */
function introduction(text: string): string {
  const prose = text.replace(/^```[^]*?^```/gm, "").replace(/^!\[.*/gm, "");
  const paragraph = (prose.trim().split("\n\n")[0] ?? "").replaceAll("\n", " ");
  return paragraph
    .replace(/^Save this as \S+ /, "")
    .replace(/\[(.*?)\]\(.*?\)/g, "$1")
    .replace(/:$/, ".");
}

export function steps(page: string): GalleryItem[] {
  const files: Files = new Map();
  return [
    ...page.replaceAll("\r", "").matchAll(/^## (\d+)\. (.*)\n([^]*?)(?=^## |(?![^]))/gm),
  ].flatMap(([, number = "", heading = "", text = ""]) => {
    for (const [, name = "", content = ""] of text.matchAll(/^```\w+ (\S+)\n([^]*?)^```/gm)) {
      files.set(name, content);
    }
    const commands = [...text.matchAll(/^\$ (.*)/gm)].map(([, command = ""]) => command);
    const call = commands.map((command) => workOfCommand(command, files)).find(Boolean);
    if (!call) return [];
    const [title, summary] = [`${number}. ${heading}`, introduction(text)];
    const comment = [title, ...(summary.match(COMMENT_WIDTH) ?? [])].map((line) => `# ${line}\n`);
    const work = { script: comment.join("") + call.script, input: call.input };
    return [{ name: `tutorial-${number}`, title, summary, work }];
  });
}
